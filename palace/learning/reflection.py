"""Group the waiting observations, and point each group at something that could be updated."""

import json
import os
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple, NotRequired, TypedDict

from palace import files
from palace.english.stems import keywords, stem
from palace.english.words import STOP_WORDS, tokens
from palace.errors import PalaceError, Problem
from palace.learning import observations
from palace.learning.observations import Observation
from palace.standards import changes
from palace.standards.library import Library
from palace.standards.scope import Scope
from palace.vault import write
from palace.vault.properties import set_properties

_COMPARED_CHARACTERS = 20_000
_CLAUDE_FILES = {"rule": ("CLAUDE.md", "rules/**/*.md"), "skill": ("skills/*/SKILL.md",), "agent": ("agents/*.md",)}


class UpdateTarget(TypedDict):
    type: str
    vault: NotRequired[str]
    path: str


class Group(TypedDict):
    suggested_name: str
    artifact_type: str
    tags: list[str]
    action: Literal["update", "create"]
    update_targets: list[UpdateTarget]
    observations: list[dict[str, str]]  # Each one's `id` and `summary`.


class _ExistingArtifact(NamedTuple):
    target: UpdateTarget
    text: str

    def words_shared_with(self, core: set[str]) -> int:
        """By its closest line: a long file shares some words with anything."""
        return max(len(core & keywords(line)) for line in self.text[:_COMPARED_CHARACTERS].split("\n"))


def _hook_commands(settings: Path) -> list[str]:
    with suppress(ValueError, AttributeError, TypeError, KeyError):
        events = json.loads(files.text_or_none(str(settings)) or "{}").get("hooks", {})
        return [hook.get("command", "") for groups in events.values() for group in groups for hook in group["hooks"]]
    return []


def _artifacts_in(folder: Path) -> Iterator[_ExistingArtifact]:
    for kind, patterns in _CLAUDE_FILES.items():
        for path in [path for pattern in patterns for path in sorted(folder.glob(pattern))][:200]:
            yield _ExistingArtifact({"type": kind, "path": str(path)}, files.text_or_none(str(path)) or "")
    for command in _hook_commands(settings := folder / "settings.json"):
        if "palace-hook" not in command:
            yield _ExistingArtifact({"type": "hook", "path": str(settings)}, command)


def _artifacts(scope: Scope) -> Iterator[_ExistingArtifact]:
    """What exists already. The user's Claude files are only read."""
    for standard in scope.standards:
        yield _ExistingArtifact({"type": "standard", "vault": standard.vault, "path": standard.path}, standard.content)
    yield from _artifacts_in(Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude"))
    if scope.project:
        yield from _artifacts_in(Path(scope.project.root, ".claude"))


def _belong_together(first: Observation, second: Observation) -> bool:
    """They share half of the shorter one's words, or half of their tags."""
    words, other_words = keywords(first.summary), keywords(second.summary)
    if len(words & other_words) * 2 >= max(min(len(words), len(other_words)), 3):
        return True
    return len({*first.tags} & {*second.tags}) * 2 >= max(len(first.tags), len(second.tags), 1)


def _grouped(pending: list[Observation]) -> list[list[Observation]]:
    groups: list[list[Observation]] = []
    for observation in pending:
        if home := next((group for group in groups if _belong_together(observation, group[0])), None):
            home.append(observation)
        else:
            groups.append([observation])
    return sorted(groups, key=len, reverse=True)


def _commonest(values: list[str], limit: int) -> list[str]:
    return [value for value, _ in Counter(values).most_common(limit)]


def _described(group: list[Observation], artifacts: list[_ExistingArtifact]) -> Group:
    tags = _commonest([tag for observation in group for tag in observation.tags], 5)
    said = [word for observation in group for word in dict.fromkeys(tokens(observation.summary))]
    words = _commonest([word for word in said if word.isalpha() and word not in STOP_WORDS], 8)
    core = set(map(stem, words)) | keywords(" ".join(tags))
    fitting = (artifact for artifact in artifacts if artifact.words_shared_with(core) >= max(3, len(core) // 3))
    targets = [artifact.target for artifact in islice(fitting, 3)]
    return {
        "suggested_name": "-".join(list(dict.fromkeys([*tags[:2], *words[:3]]))[:3]),
        "artifact_type": _commonest([observation.artifact_type for observation in group], 1)[0],
        "tags": tags,
        "action": "update" if targets else "create",
        "update_targets": targets,
        "observations": [{"id": observation.id, "summary": observation.summary[:300]} for observation in group],
    }


def _matching(known: list[Observation], query: str) -> list[Observation]:
    def shared_words(observation: Observation) -> int:
        return len(keywords(query) & keywords(f"{observation.note.body} {' '.join(observation.note.tags)}"))

    return sorted(filter(shared_words, known), key=shared_words, reverse=True)


def _mark_processed(library: Library, pending: list[Observation]) -> Iterator[Problem]:
    for observation in pending:
        vault, path = library.vault(observation.vault), observation.note.path
        try:
            text, version = changes.open_note(vault, path)
            write.write_note(vault, path, set_properties(text, {"status": "processed"}, path), version)
        except PalaceError as error:
            yield Problem(vault.alias, path, None, f"It is not marked as processed: {error}")


def reflect(library: Library, scope: Scope, query: str, limit: int) -> tuple[dict[str, object], list[Problem]]:
    if not 1 <= limit <= 30:
        raise PalaceError("`limit` must be from 1 to 30. Call again for more.")
    known = observations.stored(library, scope)
    if query.strip():
        return {"matches": [observation.shown() for observation in _matching(known, query)[:limit]]}, []
    if not (pending := [observation for observation in known if observation.pending][:limit]):
        by_type = Counter(observation.artifact_type for observation in known)
        return {"stats": {"total": len(known), "processed": len(known), "unprocessed": 0, "by_type": by_type}}, []
    artifacts = list(_artifacts(scope))
    groups = [_described(group, artifacts) for group in _grouped(pending)]
    problems = list(_mark_processed(library, pending))
    return {"groups": groups, "backlog": observations.count_backlog(library, scope)}, problems
