import random
import re

import pytest
import yaml
from box import write

from palace.yaml_edit.splicing import edited_yaml

SCALARS = [1, None, True, "a: b", "é # no comment", "two\nlines\n", "plain", "", "- x"]
LAYOUTS = {
    "only comments": "# one\n# two",
    "a start marker": "--- # one\n# two\n...\n",
    "nulls": "vaults: # one\nprojects: ~ # two\n",
    "empty lists": "vaults: [] # one\nprojects: [ # two\n  ]\n",
    "no indent": "vaults:\n# one\n- path: a # two\n  alias: a\n- {path: b}\n",
    "flow over lines": "{vaults: [ # one\n  {path: a, # two\n   alias: a},\n  {path: b}, ], version: 1}\n",
    "aliases": "usual: &usual\n  mode: ro # one\nvaults:\n  - *usual\n  - <<: *usual # two\n    path: b\n",
    "an anchor that goes": "vaults:\n  - &first {path: a} # one\n  - {<<: [*first], alias: b}\n# two\n",
    "a key twice": "vaults: [a] # one\nvaults:\n  - path: b # two\n",
    "a header's comment": "vaults:\n  - path: >- # one\n      a\n# two\n",
    "a long text": "vaults:\n  - description: |+ \n      text\n\n# one\nversion: .nan # two\n",
}


def some_value(chance, depth):
    kind = chance.randrange(4 if depth else 2)
    if kind < 2:
        return chance.choice(SCALARS)
    items = [some_value(chance, depth - 1) for _ in range(chance.randrange(4))]
    return items if kind == 2 else dict(zip(chance.sample("abcde", len(items)), items, strict=True))


def disturb(chance, data):
    """Add, replace or remove one member, at any depth."""
    keys = list(data) if isinstance(data, dict) else list(range(len(data)))
    key, roll = chance.choice(keys) if keys else None, chance.random()
    if key is not None and isinstance(data[key], dict | list) and roll < 0.6:
        disturb(chance, data[key])
    elif key is not None and roll < 0.75:
        del data[key]
    elif key is not None and roll < 0.9:
        data[key] = some_value(chance, 2)
    elif isinstance(data, dict):
        data[chance.choice("xyz")] = some_value(chance, 2)
    else:
        data.append(some_value(chance, 2))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_palaces_own_file_takes_any_change_and_keeps_every_comment(layout):
    chance = random.Random(layout)
    for _ in range(40):
        text = LAYOUTS[layout].encode()
        for _ in range(4):
            wanted = {}

            def change(data, wanted=wanted):
                disturb(chance, data)
                wanted.update(data)

            text = edited_yaml("config.yaml", text, change, is_own=True)
            assert (yaml.safe_load(text) or {}) == wanted, text
            assert sorted(re.findall(rb"# (one|two)", text)) == [b"one", b"two"], text


def test_a_vault_is_added_in_lines_to_a_config_that_has_none_yet(box):
    write(box.config, "# Mine.\nvaults:  # None yet.\n")
    box.cli("vault", "add", box.vault, "--alias", "a")
    assert box.config.read_text().startswith(f"# Mine.\nvaults:  # None yet.\n  - path: {box.vault}\n    alias: a\n")


@pytest.mark.parametrize(
    "text",
    [
        "# Ours.\npre-push: &usual\n  commands: {lint: {run: make lint}}\npre-commit: *usual\n",
        "# Ours.\npre-commit: &usual\n  commands: {lint: {run: make lint}}\npre-push: *usual\n",
        "# Ours.\npre-push: &usual\n  commands: {lint: {run: make lint}}\npre-commit:\n  <<: *usual\n",
    ],
)
def test_another_tools_file_that_cannot_be_spliced_stays_and_the_lines_to_add_are_printed(box, text):
    settings = box.file("lefthook.yml", text)
    said = box.cli("install", "git", code=2).err
    assert settings.read_text() == text
    assert "--staged" in yaml.safe_load(said.partition("yourself:")[2])["pre-commit"]["commands"]["palace"]["run"]


def test_another_tools_file_of_only_comments_is_left_as_it_was_found(box):
    settings = box.file("lefthook.yml", "# Ours.\n")
    box.cli("install", "git")
    assert settings.read_text().startswith("# Ours.\npre-commit:\n")
    box.cli("uninstall", "git")
    assert settings.read_text() == "# Ours.\n"
