"""The docs' examples run, and what is generated has not drifted."""

import json
import re
import shlex

import generate
import jsonschema
import pytest
import yaml
from box import ROOT, block, write

from palace import languages
from palace.checks.blocks import read_block
from palace.checks.kinds import KINDS
from palace.checks.schema import model_of
from palace.config_file import ConfigFile, Settings, VaultFile
from palace.standards.frontmatter import Frontmatter

PAGES = {path.name: path.read_text("utf-8") for path in [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]}
SOURCE = "".join(path.read_text("utf-8") for path in (ROOT / "palace").rglob("*.py"))


def examples(page, language):
    return [found[2] for found in re.finditer(rf"(?ms)^(`{{3,}}){language}\n(.*?)^\1$", PAGES[page])]


def test_generated_files_are_current():
    assert [path.name for path, text in generate.generated().items() if path.read_text("utf-8") != text] == []


def test_the_readmes_note_causes_the_readmes_block(open_box):
    open_box.note("Python tooling.md", examples("README.md", "markdown")[0])
    assert open_box.bash("cd api && pip install flask").refusal.startswith(examples("README.md", "text")[0])


def test_the_example_check_blocks_pass_their_examples_and_fit_the_schema(box):
    listed = [
        keys for page in ("checks.md", "gates.md") for text in examples(page, "yaml") for keys in yaml.safe_load(text)
    ]
    box.standard(
        "A",
        examples("checks.md", "markdown")[0]
        + "".join(f"\n- Rule {at}.{block(**keys)}" for at, keys in enumerate(listed)),
    )
    assert {rule["how"] for rule in box.cli("lint", "--json").json["standards"][0]["rules"]} == {"explicit"}
    for keys in listed:
        jsonschema.validate(keys, json.loads((ROOT / "schemas/check.schema.json").read_text()))


@pytest.mark.parametrize(
    ("pattern", "bad", "good"), re.findall(r"(?m)^\| `([^`]+ .+)` \| `(.+)` \| `(.+)` \|$", PAGES["checks.md"])
)
def test_the_table_of_command_patterns_is_true(pattern, bad, good):
    assert read_block({"check": "command", "forbid": pattern, "bad": bad, "good": good})


@pytest.mark.parametrize(
    ("rule", "bad", "good"), re.findall(r"(?m)^\| ([A-Z].*\.) \| `(.+)` \| `(.+)` \|$", PAGES["writing-rules.md"])
)
def test_the_table_of_rules_is_true(box, rule, bad, good):
    box.standard("A", f"- {rule}")
    assert [box.cli("check", "--command", line, code=None).code for line in (bad, good)] == [1, 0]


def test_the_example_configs_load_fit_their_schemas_and_show_the_defaults(box):
    config, vault = examples("reference.md", "yaml")
    write(box.config, config)
    assert len(box.cli("vault", "list", "--json").json["vaults"]) == 2
    for name, text in (("config", config), ("vault", vault)):
        jsonschema.validate(yaml.safe_load(text), json.loads((ROOT / f"schemas/{name}.schema.json").read_text()))
    assert yaml.safe_load(config)["settings"] == Settings().model_dump()
    assert VaultFile.model_validate(yaml.safe_load(vault)).ignore == VaultFile().ignore
    assert yaml.safe_load(config).keys() == ConfigFile.model_fields.keys()


def test_every_command_line_in_the_docs_uses_real_commands_and_flags():
    commands = generate.commands()
    lines = [line for text in PAGES.values() for line in re.findall(r"(?m)(?:^ *|`)(palace [a-z][^`\n#]*)", text)]
    for line in lines:
        words = shlex.split(re.sub(r"[\[\]]", "", line).partition(" -- ")[0])
        command = commands.get(" ".join(words[:3])) or commands[" ".join(words[:2])]
        flags = {flag for parameter in command.params for flag in parameter.opts}
        assert {word for word in words if word.startswith("--")} <= flags, line
    assert len(lines) > len(commands)
    assert [each.name for command in commands.values() for each in command.params if not each.help] == []
    assert all("Example: " in command.help for command in commands.values())


def test_the_reference_names_every_property_key_language_and_tool():
    keys = {
        field.alias or name
        for model in (Frontmatter, *map(model_of, KINDS))
        for name, field in model.model_fields.items()
    }
    words = keys - {"title"} | {*KINDS, *languages.NAMES}
    assert [
        word
        for word in words
        if not re.search(rf"`{re.escape(word)}[`:]", PAGES["writing-rules.md"] + PAGES["checks.md"])
    ] == []
    assert [tool.name for tool in generate.tools() if f"| `{tool.name}` |" not in PAGES["reference.md"]] == []


def test_troubleshooting_quotes_real_messages_and_links_lead_somewhere():
    joined = re.sub(r'"\s*\n\s*f?"', "", SOURCE)
    assert [text for text in re.findall(r"(?m)^## `(.+)`$", PAGES["troubleshooting.md"]) if text not in joined] == []
    for name, text in PAGES.items():
        for link, anchor in re.findall(r"\]\((?!http)([^)#]+)#?([^)]*)", text):
            target = (ROOT if (ROOT / name).exists() else ROOT / "docs") / link
            assert target.exists(), (name, link)
            headings = re.findall(r"(?m)^#+ (.+)$", PAGES.get(target.name, ""))
            assert anchor in ("", *(heading.lower().replace(" ", "-") for heading in headings)), (name, anchor)
