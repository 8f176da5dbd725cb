import pytest
from box import block

from palace.checks import blocks, recipes
from palace.checks.code import Code, grammars_of


@pytest.mark.parametrize("name", recipes.names())
def test_a_recipe_passes_its_own_examples(name):
    data = recipes.named(name).data
    written = {"check": "recipe", "use": name, "bad": data["bad"], "good": data["good"], **data.get("tried with", {})}
    assert blocks.read_block(written)["bad"]


@pytest.mark.parametrize("name", recipes.names())
def test_a_recipe_stands_for_valid_blocks_with_a_fix_in_words(name):
    checks = recipes.named(name).checks({}, [], {})
    for check in checks:
        assert blocks.read_block({key: value for key, value in check.items() if key != "also_within"})
        assert check["fix"].endswith(".")
        for language in check.get("language", ()) if "rule" in check else ():
            assert [Code("", grammar).fault_in(check["rule"]) for grammar in grammars_of(language)][-1] == ""
    assert checks


def test_the_command_lists_every_recipe(box):
    listed = box.cli("recipes", "--json").json["recipes"]
    assert [recipe["name"] for recipe in listed] == recipes.names()
    assert len(listed) >= 60
    assert "over 120 characters" in box.cli("recipes").out


def test_the_callers_paths_narrow_the_recipes_own(box, server):
    box.standard(
        "A", "- No sleeping." + block(check="recipe", use="no-sleep-in-tests", paths="api/**", except_="*slow*")
    )
    names = ("api/test_a.py", "api/a.py", "web/test_a.py", "api/test_slow.py")
    verdicts = [server("standards_validate", file=name, content="time.sleep(1)\n")["compliant"] for name in names]
    assert verdicts == [False, True, True, True]


@pytest.mark.parametrize(
    ("keys", "before", "after"),
    [
        ({"use": "return-types"}, "def f():\n    a()\n", "def f():\n    b()\n"),
        ({"use": "function-length", "max": 2}, "def f():\n    a()\n    b()\n", "def f():\n    c()\n    a()\n    b()\n"),
        ({"use": "file-length", "max": 1}, "a()\nb()\n", "c()\na()\nb()\n"),
        ({"use": "final-newline"}, "a()", "a()\nb()"),
    ],
)
def test_an_edit_to_code_that_already_broke_a_recipe_is_not_new(box, server, keys, before, after):
    box.standard("A", "- The rule." + block(check="recipe", **keys))
    box.file("old.py", before)
    assert server("standards_validate", file="old.py", content=after)["compliant"]
    assert not server("standards_validate", file="new.py", content=after)["compliant"]
