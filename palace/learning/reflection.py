"""Group the waiting observations, and point each group at something that could be updated."""

import json
import os
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

from palace import files
from palace.errors import PalaceError, Problem
from palace.learning import observations
from palace.learning.observations import Observation
from palace.standards import changes
from palace.standards.library import Library
from palace.standards.rulebook import Scope
from palace.vault import write
from palace.vault.properties import set_properties
from palace.words import STOP_WORDS, keywords, stem, tokens

_CLAUDE_FILES = {"rule": ("CLAUDE.md", "rules/**/*.md"), "skill": ("skills/*/SKILL.md",), "agent": ("agents/*.md",)}


def _artifacts(scope: Scope) -> list[tuple[dict[str, str], set[str]]]:
    """What exists already, each with its words. The user's Claude files are only read."""
    found = [
        (
            {"type": "standard", "vault": each.vault, "path": each.path},
            keywords(f"{each.title} {' '.join(each.domain)} {each.content[:4000]}"),
        )
        for each in scope.standards
    ]
    homes = [Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")]
    for home in homes + ([Path(scope.project.root, ".claude")] if scope.project else []):
        for kind, patterns in _CLAUDE_FILES.items():
            for path in [path for pattern in patterns for path in sorted(home.glob(pattern))][:200]:
                text = f"{path.parent.name} {path.stem} {(files.text_or_none(str(path)) or '')[:4000]}"
                found.append(({"type": kind, "path": str(path)}, keywords(text)))
        with suppress(ValueError, AttributeError, TypeError, KeyError):
            for groups in json.loads(files.text_or_none(str(home / "settings.json")) or "{}").get("hooks", {}).values():
                commands = [hook.get("command", "") for group in groups for hook in group["hooks"]]
                found += [
                    ({"type": "hook", "path": str(home / "settings.json")}, keywords(each))
                    for each in commands
                    if "palace-hook" not in each
                ]
    return found


def _grouped(pending: list[Observation]) -> list[list[Observation]]:
    groups: list[list[Observation]] = []
    for observation in pending:
        words, tags = keywords(observation.summary), {*observation.shown()["tags"]}
        for group in groups:
            theirs, their_tags = keywords(group[0].summary), {*group[0].shown()["tags"]}
            if len(words & theirs) * 2 >= max(min(len(words), len(theirs)), 3) or len(tags & their_tags) * 2 >= max(
                len(tags), len(their_tags), 1
            ):
                group.append(observation)
                break
        else:
            groups.append([observation])
    return sorted(groups, key=len, reverse=True)


def _described(group: list[Observation], artifacts: list[tuple[dict[str, str], set[str]]]) -> dict[str, Any]:
    shown = [each.shown() for each in group]
    tags = [tag for tag, _ in Counter(tag for each in shown for tag in each["tags"]).most_common(5)]
    said = Counter(
        word
        for each in group
        for word in dict.fromkeys(tokens(each.summary))
        if word.isalpha() and word not in STOP_WORDS
    )
    core = {stem(word) for word, _ in said.most_common(8)} | keywords(" ".join(tags))
    scored = sorted(((len(core & words), at) for at, (_, words) in enumerate(artifacts)), reverse=True)
    targets = [artifacts[at][0] for shared, at in scored[:3] if shared >= max(2, len(core) // 3)]
    return {
        "suggested_name": "-".join(list(dict.fromkeys([*tags[:2], *(word for word, _ in said.most_common(3))]))[:3]),
        "artifact_type": Counter(each["artifact_type"] for each in shown).most_common(1)[0][0],
        "tags": tags,
        "action": "update" if targets else "create",
        "update_targets": targets,
        "observations": [{"id": each["id"], "summary": each["summary"]} for each in shown],
    }


def reflect(library: Library, scope: Scope, query: str, limit: int) -> tuple[dict[str, Any], list[Problem]]:
    if not 1 <= limit <= 30:
        raise PalaceError("`limit` must be from 1 to 30. Call again for more.")
    known = observations.stored(library, scope)
    if query.strip():
        scored = [
            (len(keywords(query) & keywords(f"{each.note.body} {' '.join(each.note.tags)}")), each) for each in known
        ]
        return {
            "matches": [each.shown() for shared, each in sorted(scored, key=lambda pair: -pair[0]) if shared][:limit]
        }, []
    pending = [each for each in known if each.pending][:limit]
    if not pending:
        by_type = Counter(each.shown()["artifact_type"] for each in known)
        return {"stats": {"total": len(known), "processed": len(known), "unprocessed": 0, "by_type": by_type}}, []
    artifacts, problems = _artifacts(scope), []
    groups = [_described(group, artifacts) for group in _grouped(pending)]
    for each in pending:
        vault, path = library.vault(each.vault), each.note.path
        try:
            text, version = changes.open_note(vault, path)
            write.write_note(vault, path, set_properties(text, {"status": "processed"}, path), version)
        except PalaceError as error:
            problems.append(Problem(each.vault, path, None, f"It is not marked as processed: {error}"))
    return {"groups": groups, "backlog": observations.count_backlog(library, scope)}, problems
