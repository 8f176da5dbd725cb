"""One module for each kind of check, imported only when the hook needs it."""

import sys
from typing import Any

from palace.checks.kinds.base import Check, Kind

# Each name is a value of `check`, and the module here that has its `KIND`.
KINDS = (
    "command", "path", "filename", "text", "syntax", "data", "commit", "branch", "pr", "tool", "note", "ran", "changed",
    "kept", "own", "read", "recipe",
)  # fmt: skip


def kind_named(name: str) -> Kind[Any, Any]:
    module = f"{__name__}.{name}"
    __import__(module)
    kind: Kind[Any, Any] = sys.modules[module].KIND
    return kind


def kind_of(check: Check) -> Kind[Any, Any]:
    return kind_named(check["check"])
