"""The habits that keep the source readable, where no linter knows them."""

import ast
import re
from collections import Counter

import pytest
from box import ROOT

SOURCES = [path for folder in ("palace", "tools", "benchmarks") for path in sorted((ROOT / folder).rglob("*.py"))]
TESTS = sorted((ROOT / "tests").rglob("*.py"))


def is_a_condition(node):
    called = node.func if isinstance(node, ast.Call) else None
    named = getattr(called, "id", "") in ("bool", "any", "all")
    return named or isinstance(node, ast.Compare | ast.BoolOp) or isinstance(getattr(node, "op", None), ast.Not)


def multiplies_by_a_condition(node):
    product = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult)
    return product and (is_a_condition(node.left) or is_a_condition(node.right))


def nests_conditional_expressions(node):
    return isinstance(node, ast.IfExp) and any(isinstance(part, ast.IfExp) for part in (node.body, node.orelse))


def names_a_variable_each(node):
    return "each" in (getattr(node, "id", None), getattr(node, "arg", None))


def asserts_two_things(node):
    return isinstance(node, ast.Assert) and isinstance(getattr(node.test, "op", None), ast.And)


def holds_sql(node):
    text = node.value if isinstance(node, ast.Constant) else None
    return isinstance(text, str) and bool(re.match(r"(SELECT|INSERT|UPDATE|DELETE FROM|PRAGMA|CREATE) ", text))


def places(habit, paths):
    trees = {path: ast.parse(path.read_text(encoding="utf-8")) for path in paths}
    return [f"{path.name}:{node.lineno}" for path, tree in trees.items() for node in ast.walk(tree) if habit(node)]


@pytest.mark.parametrize("habit", [multiplies_by_a_condition, nests_conditional_expressions, names_a_variable_each])
def test_the_source_is_written_out(habit):
    assert places(habit, SOURCES) == []


def test_a_test_asserts_one_thing_a_line():
    assert places(asserts_two_things, TESTS) == []


def test_only_the_journal_holds_sql():
    others = [path for path in (ROOT / "palace").rglob("*.py") if path.parent.name != "journal"]
    assert places(holds_sql, others) == []
    assert places(holds_sql, (ROOT / "palace/journal").glob("*.py"))


def type_names(path):
    for node in ast.parse(path.read_text(encoding="utf-8")).body:
        name = getattr(node.targets[0], "id", "") if isinstance(node, ast.Assign) else getattr(node, "name", "")
        if re.fullmatch(r"_?[A-Z]\w*[a-z]\w*", name):
            yield name.lstrip("_")


def test_a_types_name_has_one_meaning():
    names = Counter(name for path in (ROOT / "palace").rglob("*.py") for name in type_names(path))
    assert [name for name, times in names.items() if times > 1] == []
