"""Each vault's state, for palace_vaults and `palace vault list`."""

import time
from collections import Counter
from typing import NotRequired, TypedDict

from palace.config import Config, VaultConfig
from palace.errors import Problem
from palace.journal import slots
from palace.journal.database import Journal
from palace.journal.records import SyncRecord, SyncState
from palace.standards.library import Library
from palace.standards.scope import Scope

_DAY = 86400


class SyncStatus(TypedDict, total=False):
    state: str
    age_seconds: int | None
    age: str | None
    message: str
    last_change: str


class IndexStatus(TypedDict):
    complete: bool
    pending: int


class VaultStatus(TypedDict):
    alias: str
    path: str
    description: str
    mode: str
    default: bool
    binds: bool
    expose: str
    available: bool
    notes: int
    standards: int
    sync: SyncStatus
    index: NotRequired[IndexStatus]


def note_success(journal: Journal, root: str, state: SyncState, last_change: str) -> None:
    """The vault is now as new as its remote."""
    known = slots.SYNC.get(journal, root)
    last_change = last_change or (known.get("last_change", "") if known else "")
    slots.SYNC.put(journal, root, SyncRecord(state=state, message="", at=time.time(), last_change=last_change))


def note_failure(journal: Journal, root: str, state: SyncState, message: str) -> None:
    failure = SyncRecord(state=state, message=message)
    slots.SYNC.put(journal, root, (slots.SYNC.get(journal, root) or failure) | failure)


def _age(seconds: float) -> str:
    for unit, length in (("days", _DAY), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds // length:.0f} {unit}"
    return f"{seconds:.0f} seconds"


def sync_status(journal: Journal, vault: VaultConfig) -> SyncStatus:
    if not vault.sync:
        return {"state": "off"}
    status = SyncStatus(state="not fetched yet", age_seconds=None, age=None, message="", last_change="")
    if known := slots.SYNC.get(journal, vault.path):
        status |= {"state": known["state"], "message": known["message"], "last_change": known.get("last_change", "")}
        if "at" in known:
            age = time.time() - known["at"]
            status |= {"age_seconds": round(age), "age": _age(age)}
    return status


def stalled(journal: Journal, vault: VaultConfig) -> str:
    """Why the team's changes do not arrive; empty if they do. A day without a network is no news."""
    status = sync_status(journal, vault)
    is_brief = status["state"] != "stopped" and (status.get("age_seconds") or 0) < _DAY
    return (
        "" if is_brief or not status.get("message") else f"vault {vault.alias} is not up to date. {status['message']}"
    )


def sync_problems(journal: Journal, config: Config) -> list[Problem]:
    problems = []
    for alias, vault in config.vaults.items():
        status = sync_status(journal, vault)
        if status.get("message"):
            age = f"{status['age']} old" if status["age"] else "of unknown age"
            problems.append(Problem(alias, "", None, f"{status['message']} What is served is {age}."))
    return problems


def describe_vaults(library: Library, scope: Scope, unindexed: list[str] | None = None) -> list[VaultStatus]:
    standards = Counter(standard.vault for standard in library.rulebook.standards if standard.active)
    described = [
        VaultStatus(
            alias=alias,
            path=vault.root,
            description=vault.config.description,
            mode="rw" if vault.writable else "ro",
            default=alias == library.config.default,
            binds=alias in scope.vaults,
            expose=vault.config.expose,
            available=vault.available,
            notes=len(vault.notes),
            standards=standards[alias],
            sync=sync_status(library.journal, vault.config),
        )
        for alias, vault in library.vaults.items()
    ]
    if unindexed is not None:
        waiting = Counter(key.partition(":")[0] for key in unindexed)
        for status in described:
            status["index"] = {"complete": not waiting[status["alias"]], "pending": waiting[status["alias"]]}
    return described
