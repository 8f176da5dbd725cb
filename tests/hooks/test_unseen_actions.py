"""Actions that reach a rule by a side door: other tools for git, embedded code, links, and files elsewhere."""

import json
import os

import pytest
from box import block, write


@pytest.mark.parametrize(
    ("line", "is_refused"),
    [
        ("gt create -am stuff", True),
        ("gt create -am 'fix: a'", False),
        ("jj describe -m stuff", True),
        ("jj git push -b main", True),
        ("jj git push -b topic", False),
        ("jj log", False),
    ],
)
def test_graphite_and_jujutsu_are_held_to_gits_rules(open_box, line, is_refused):
    open_box.standard("A", "- Use Conventional Commits.\n- Never push to `main`.")
    open_box.commit()
    assert bool(open_box.bash(line).refusal) == is_refused


@pytest.mark.parametrize(
    ("source", "is_refused"), [("y = eval(text)", True), ("y = 'eval(text)'", False), ("%%js\neval(text)", False)]
)
def test_a_notebooks_cell_is_code(open_box, source, is_refused):
    open_box.standard("A", "- No eval." + block(check="recipe", use="no-eval"))
    cell = {"cell_type": "code", "id": "c1", "metadata": {}, "outputs": [], "source": ["x = 1\n"]}
    book = open_box.file("n.ipynb", json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4}, indent=1))
    answer = open_box.before("NotebookEdit", notebook_path=str(book), cell_id="c1", new_source=source)
    assert bool(answer.refusal) == is_refused


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.vue", '<script setup lang="ts">\nlet a: any\n</script>'),
        ("a.svelte", '<script lang="ts">\nlet a: any\n</script>'),
        ("a.astro", "---\nlet a: any\n---\n<p>Hi</p>"),
    ],
)
def test_a_components_script_is_code(open_box, name, text):
    open_box.standard("A", "- No `any`.")
    path = str(open_box.project / name)
    assert f"{name}:2" in open_box.before("Write", file_path=path, content=text).refusal
    assert not open_box.before("Write", file_path=path, content=f"<!-- {text} --><p>let a: any</p>").refusal


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege, and Wine makes none")
def test_a_write_through_a_link_is_a_write_to_its_target(open_box):
    open_box.standard("A", "- Never edit `vendor/`.")
    (open_box.project / "short.c").symlink_to(open_box.file("vendor/a.c", ""))
    assert open_box.bash("echo 1 > short.c").refusal
    assert not open_box.bash("rm short.c").refusal


def test_a_file_outside_the_project_can_be_protected(open_box):
    open_box.standard("A", "- Keep out." + block(check="path", forbid="~/.ssh/**", actions="read, modify"))
    config = write(open_box.home / ".ssh/config", "Host *\n")
    assert open_box.bash("cat ~/.ssh/config").refusal
    assert open_box.before("Write", file_path=str(config), content="x").refusal
    assert not open_box.bash("cat ~/.gitconfig").refusal


def test_finishing_a_merge_is_not_blamed_for_the_other_branchs_files(open_box):
    open_box.standard("A", "- Never commit `dist/`.")
    open_box.commit()
    open_box.git("switch", "-qc", "release")
    open_box.file("dist/app.js", "1")
    open_box.commit()
    open_box.git("switch", "-q", "main")
    open_box.git("merge", "--no-ff", "--no-commit", "release")
    assert not open_box.bash("git commit --no-edit").refusal
    open_box.file("dist/mine.js", "1")
    open_box.git("add", ".")
    assert "dist/mine.js" in open_box.bash("git commit --no-edit").refusal


def test_a_check_on_part_of_a_rule_or_on_no_file_here_leaves_it_to_judgement(box, server):
    box.standard("A", "- Name each file that you stage, and never push to `main`.\n- Avoid relative imports.")
    box.file("a.ts", "import { b } from '../b'\n")
    assert len(server("standards_validate", file="a.ts")["unchecked"]) == 2
    assert "covers no file" in box.cli("lint", "A", code=None).out


def test_look_ups_that_find_nothing_draw_no_nudge(open_box):
    assert [open_box.run(line).context for line in ("ls nothing", "grep zebra nothing", "ls nothing")] == [""] * 3
