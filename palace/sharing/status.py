"""Each vault's state, for palace_vaults and `palace vault list`."""

import time
from collections import Counter
from typing import Any

from palace.config import VaultConfig
from palace.errors import Problem
from palace.journal import Journal
from palace.standards.library import Library
from palace.standards.rulebook import Scope


def _age(seconds: float) -> str:
    for unit, length in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds // length:.0f} {unit}"
    return f"{seconds:.0f} seconds"


def sync_state(journal: Journal, vault: VaultConfig) -> dict[str, Any]:
    if not vault.sync:
        return {"state": "off"}
    known = journal.marks.get("sync", vault.path, {})
    age = time.time() - known["at"] if known.get("at") else None
    return {
        "state": known.get("state", "not fetched yet"),
        "age_seconds": age and round(age),
        "age": age and _age(age),
        "message": known.get("message", ""),
        "last_change": known.get("last_change", ""),
    }


def sync_problems(library: Library) -> list[Problem]:
    states = {alias: sync_state(library.journal, vault) for alias, vault in library.config.vaults.items() if vault.sync}
    return [
        Problem(
            alias,
            "",
            None,
            f"{each['message']} What is served is {each['age'] + ' old' if each['age'] else 'of unknown age'}.",
        )
        for alias, each in states.items()
        if each["message"]
    ]


def describe_vaults(library: Library, scope: Scope, unindexed: list[str] | None = None) -> list[dict[str, Any]]:
    standards = Counter(each.vault for each in library.rulebook.standards if each.active)
    waiting = Counter(key.partition(":")[0] for key in unindexed or ())
    return [
        {
            "alias": alias,
            "path": vault.root,
            "description": vault.config.description,
            "mode": "rw" if vault.writable else "ro",
            "default": alias == library.config.default,
            "binds": alias in scope.vaults,
            "expose": vault.config.expose,
            "available": vault.available,
            "notes": len(vault.notes),
            "standards": standards[alias],
            **({} if unindexed is None else {"index": {"complete": not waiting[alias], "pending": waiting[alias]}}),
            "sync": sync_state(library.journal, vault.config),
        }
        for alias, vault in library.vaults.items()
    ]
