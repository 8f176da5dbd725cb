"""An ast-grep rule object, in words."""

from typing import Any

from palace.checks.rule_objects import RuleObject

# How each key reads where it holds, and where it must not.
_VERBS = {
    "kind": ("is", "is not"),
    "pattern": ("is like", "is not like"),
    "regex": ("matches", "does not match"),
    "nthChild": ("is at position", "is not at position"),
    "has": ("has", "lacks"),
    "inside": ("is inside", "is not inside"),
    "follows": ("follows", "does not follow"),
    "precedes": ("precedes", "does not precede"),
}


def _clause(key: str, value: Any, negated: bool) -> str:
    if key == "not":
        return _clauses(value, not negated)
    if key in ("all", "any"):
        joiner = " and " if (key == "all") != negated else " or "
        return f"({joiner.join(_clauses(part, negated) for part in value)})"
    verb = _VERBS[key][negated]
    if key == "pattern" and isinstance(value, dict):
        return f"{verb} `{value.get('context')}`"
    return f"{verb} {in_words(value)}" if isinstance(value, dict) and key != "nthChild" else f"{verb} `{value}`"


def _clauses(rule: RuleObject, negated: bool) -> str:
    return (" or " if negated else " and ").join(_clause(key, value, negated) for key, value in rule.items())


def in_words(rule: RuleObject) -> str:
    kind = rule.get("kind", "").replace("_", " ")
    article = "an" if kind.startswith(tuple("aeio")) else "a"
    noun = f"{article} {kind}" if kind else "code"
    if "field" in rule:
        noun += f" as its {rule['field'].replace('_', ' ')}"
    rest = {key: value for key, value in rule.items() if key not in ("kind", "field", "stopBy")}
    return f"{noun} that {_clauses(rest, negated=False)}" if rest else noun
