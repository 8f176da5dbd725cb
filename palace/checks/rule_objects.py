"""ast-grep rule objects: what one may hold, and how to run it within a time limit."""

import json
import re
import sys
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from palace.checks.patterns import may_hold, needed_text
from palace.checks.subjects import CannotCheck

MAX_DEPTH = 12
MAX_PARTS = 200
TIMEOUT_SECONDS = 2
_SAFE_STEPS = 30_000_000
_TREE_DEPTH = 30

_ATOMS = ("pattern", "kind", "regex", "nthChild")
_RELATIONS = ("has", "inside", "follows", "precedes")
_KEYS = (*_ATOMS, *_RELATIONS, "not", "all", "any")

RuleObject = dict[str, Any]
Span = tuple[int, int]


def _parts(rule: RuleObject) -> Iterator[tuple[str, Any]]:
    """The rules directly inside one, each with its key."""
    for key, value in rule.items():
        if key in ("all", "any"):
            yield from ((key, part) for part in (value if isinstance(value, list) else [None]))
        elif key in (*_RELATIONS, "not") or (key == "stopBy" and isinstance(value, dict)):
            yield key, value


def _size(rule: Any, key: str, depth: int) -> int:
    if not isinstance(rule, dict) or not rule:
        shape = "a list of rule objects" if key in ("all", "any") else "a rule object, such as {kind: call}"
        raise CannotCheck(f"`{key}` must be {shape}")
    if depth > MAX_DEPTH:
        raise CannotCheck(f"the rule nests deeper than the limit of {MAX_DEPTH}")
    known = (*_KEYS, "stopBy", "field") if key in _RELATIONS else _KEYS
    if unknown := rule.keys() - {*known}:
        raise CannotCheck(f"`{key}` has the unknown key {min(unknown)!r}; use {', '.join(known)}")
    return 1 + sum(_size(part, inner, depth + 1) for inner, part in _parts(rule))


def verify_shape(rule: RuleObject) -> None:
    """ast-grep itself passes over a key that it does not know."""
    if _size(rule, "rule", 1) > MAX_PARTS:
        raise CannotCheck(f"the rule has more than the limit of {MAX_PARTS} parts")


@lru_cache(maxsize=4096)
def longest_word(pattern: str) -> str:
    return max(re.findall(r"(?<![\w$])[A-Za-z_]\w*", pattern), key=len, default="")


def may_fit(rule: RuleObject, text: str) -> bool:
    """Whether the text has the letters that a match needs. Most rules are ruled out by them without a parse."""
    pattern, regex = rule.get("pattern"), rule.get("regex")
    if isinstance(pattern, str) and not may_hold(text, longest_word(pattern)):
        return False
    if isinstance(regex, str) and not regex.startswith("(?") and not may_hold(text, needed_text(regex)):
        return False
    if "any" in rule and not any(may_fit(part, text) for part in rule["any"]):
        return False
    return all(may_fit(part, text) for key, part in _parts(rule) if key in ("all", *_RELATIONS))


def _steps(rule: RuleObject, nodes: int, lines: int, from_above: bool = False) -> int:
    """A rough bound on the work for one node. Only a relation with `stopBy` looks beyond its neighbour."""
    reach = {"inside": _TREE_DEPTH, "has": nodes if from_above else _TREE_DEPTH, "follows": lines, "precedes": lines}
    total = 1
    for key, part in _parts(rule):
        far = key in reach and part.get("stopBy", "neighbor") != "neighbor"
        total += (reach[key] if far else 1) * _steps(part, nodes, lines, from_above or key == "inside")
    return total


def may_be_slow(rule: RuleObject, text: str) -> bool:
    nodes = len(text) // 5 + 1
    return nodes * _steps(rule, nodes, text.count("\n") + 1) > _SAFE_STEPS


def parse(text: str, grammar: str) -> Any:
    from ast_grep_py import SgRoot

    return SgRoot(text.encode("utf-8", "replace").decode(), grammar).root()


def span_of(node: Any) -> Span:
    place = node.range()
    return place.start.index, place.end.index


def spans_in(root: Any, rule: RuleObject) -> list[Span]:
    return list(map(span_of, root.find_all({"rule": rule})))


def spans_in_time(text: str, grammar: str, rule: RuleObject) -> list[Span]:
    """ast-grep cannot be interrupted, so this runs it in a process that can be."""
    import subprocess

    request = json.dumps([text, grammar, rule]).encode()
    try:
        command = [sys.executable, "-P", "-m", __name__]
        done = subprocess.run(command, input=request, capture_output=True, timeout=TIMEOUT_SECONDS, check=True)
    except subprocess.TimeoutExpired as error:
        raise CannotCheck(f"the rule took over {TIMEOUT_SECONDS} s; use fewer `stopBy: end`") from error
    except (OSError, subprocess.CalledProcessError) as error:
        raise CannotCheck("the parser failed on this file") from error
    return [(start, end) for start, end in json.loads(done.stdout)]


if __name__ == "__main__":
    source, language, wanted = json.load(sys.stdin.buffer)
    json.dump(spans_in(parse(source, language), wanted), sys.stdout)
