"""Tell a check that covers no file of a project. Its rule is then left to judgement."""

import os
import re
from typing import Any, cast

from palace import globs
from palace.checks import engine
from palace.checks.kinds import kind_of
from palace.checks.kinds.base import Check
from palace.languages import language_of
from palace.standards.model import Rule


def _may_fit(glob: str, root: str, languages: frozenset[str]) -> bool:
    """Going by its ending, and by the folder that it starts with."""
    folder = re.split(r"[*?[]", glob.lstrip("/"))[0].rpartition("/")[0] if "/" in glob.rstrip("/") else ""
    return language_of(glob) in (None, *languages) and os.path.exists(os.path.join(root, folder))


def _covers_a_file(check: Check, root: str, languages: frozenset[str]) -> bool:
    keys = cast(dict[str, Any], check)
    if not engine.reads_content(check):
        return True
    if languages.isdisjoint(keys.get("language", languages)) and "language" in keys:
        return False
    wanted = [plain for glob in keys.get("paths", ()) if glob[0] != "!" for plain in globs.expand_braces(glob)]
    return not wanted or any(_may_fit(glob, root, languages) for glob in wanted)


def covers_no_file(rule: Rule, root: str, languages: frozenset[str]) -> bool:
    """Whether a rule has checks, and all of them are about files of which the project has none."""
    parts = (part for check in rule.checks for part in kind_of(check).expand(check))
    return bool(root and rule.checks) and not any(_covers_a_file(part, root, languages) for part in parts)
