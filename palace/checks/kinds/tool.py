"""`tool`: the agent's own tools, by name."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from palace.checks.kinds.base import Check, Kind, Names, listed
from palace.checks.subjects import Finding, ToolUse
from palace.globs import expand_braces, fits_name

if TYPE_CHECKING:
    from palace.checks.examples import Example


class ToolCheck(Check, total=False):
    forbid: Names
    allow: Names


def _named(name: str, patterns: list[str]) -> bool:
    return any(fits_name(name.lower(), plain.lower()) for pattern in patterns for plain in expand_braces(pattern))


class ToolKind(Kind[ToolCheck, ToolUse]):
    keys = ToolCheck
    needs = ("forbid",)
    tried_on = ()
    looks_at = "tool"

    def triggers(self, check: ToolCheck) -> list[str]:
        """A glob is filed under what comes before its first wildcard, if that ends where a server's name does."""
        names = []
        for glob in map(str.lower, check["forbid"]):
            fixed = glob.removesuffix("*") if glob.endswith("__*") else glob
            names.append(f"tool {fixed}" if {*"*?[{"}.isdisjoint(fixed) else "tool")
        return names

    def find(self, check: ToolCheck, use: ToolUse) -> list[Finding]:
        banned = _named(use.name, check["forbid"]) and not _named(use.name, check.get("allow", []))
        return [Finding(f"the tool {use.name}")] if banned else []

    def describe(self, check: ToolCheck) -> str:
        allowed = f", but allows {listed(check['allow'], 'and')}" if "allow" in check else ""
        return f"forbids the tool {listed(check['forbid'])}{allowed}"

    def advice(self, check: ToolCheck, finding: Finding) -> str:
        return "Do the work without this tool."

    def examples(self, check: ToolCheck, example: "Example", default_languages: Sequence[str]) -> list[ToolUse]:
        return [ToolUse(example.text)]

    def switched_off(self, check: ToolCheck) -> str:
        excused = all(_named(glob, check.get("allow", [])) for glob in check["forbid"])
        return "`allow` excuses every tool that `forbid` names" if excused else ""


KIND = ToolKind()
