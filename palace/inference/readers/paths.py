"""Read rules that protect files from being edited, made, deleted, committed or read."""

import re

from palace.checks.subjects import Block
from palace.inference.directive import Directive
from palace.inference.idioms import take_idioms
from palace.inference.limits import Reach, inside
from palace.inference.things import as_command, as_glob
from palace.inference.wordings import names

_ACTIONS = ("create", "modify", "delete", "stage", "read")
_CHANGES = ["create", "modify", "delete"]


def _globs(directive: Directive) -> list[str]:
    subject = directive.subject
    subject.take("@files-ending")
    listed = subject.find("@list").named
    own = [glob for token in listed if (glob := as_glob(token, surely=subject.has("(file|folder|directory)")))]
    if len(own) == len(listed):
        subject.take("@list")
    is_short_for_a_path = any(f"/{glob}" in directive.earlier_words for glob in own)
    if directive.scope.is_tests or is_short_for_a_path:
        return []
    is_listed = directive.clause.phrase.has("^ [never edit] ¶ $") and directive.setting.is_a_list_of_paths
    if is_listed or (directive.earlier and directive.earlier[0].phrase.has("^ ¶ $")):
        # A list of the repository's folders names each from the root.
        own = [
            f"/{glob}" if glob.find("/") == len(glob) - 1 and glob[:-1] not in names("build folders") else glob
            for glob in own
        ]
    return (
        inside(directive.scope.places, own or directive.scope.language_globs()) if own or directive.scope.places else []
    )


def _spares_new_files(directive: Directive) -> bool:
    """It is about existing files, or advises a new one and names no other place for it."""
    advises_one = any(clause.phrase.has("@make-a-new-one") and not clause.phrase.has("¶") for clause in directive.rule)
    return advises_one or directive.clause.phrase.has("existing")


def _actions(directive: Directive) -> list[str]:
    subject = directive.subject
    if subject.take_all("@protecting") or (directive.clause.phrase.has("@off-limits") and not subject.has("@using")):
        actions = [*_CHANGES]
    else:
        actions = []
    if actions and _spares_new_files(directive):
        actions.remove("create")
    actions += [action for action in _ACTIONS if subject.take_all(f"@to-{action}")]
    return list(dict.fromkeys(actions))


def _by_hand(directive: Directive, globs: list[str]) -> Block:
    """Where the rule expects a program to write the files."""
    is_said = any(clause.phrase.has("@written-by-a-program") for clause in directive.rule)
    is_named_so = all(re.search(r"\.(?:lockb?|snap|sum)$|-lock\.|generated", glob) for glob in globs)
    names_the_program = any(map(as_command, directive.advice))
    return {"by_hand": True} if is_said or is_named_so or names_the_program else {}


def _ban(directive: Directive, globs: list[str], actions: list[str]) -> Block:
    check: Block = {"check": "path", "forbid": globs} | ({} if actions == _CHANGES else {"actions": actions})
    if "modify" in actions:
        check |= _by_hand(directive, globs)
    templates = [
        f"{glob.rstrip('*')}*.{ending}"
        for glob in globs
        if ".env" in glob and "*" in glob
        for ending in ("example", "sample")
    ]
    return Reach(exceptions=directive.scope.exceptions + templates).on(check)


def read(directive: Directive) -> list[Block]:
    if not directive.bans:
        is_redirected = any(clause.phrase.has("@edit-elsewhere") for clause in directive.rule)
        said = directive.subject.take("@is-generated") if is_redirected else None
        globs = [glob for token in said.named[:1] if (glob := as_glob(token))] if said else []
        return [{"check": "path", "forbid": globs, "actions": ["create", "modify"], "by_hand": True}] if globs else []
    kinds = [glob for idiom in take_idioms(directive, "files") for glob in idiom["forbid"]]
    globs = _globs(directive) or kinds
    actions = _actions(directive)
    if not actions:
        return []
    # Clearing a build folder is not editing it.
    clearable = [glob for glob in globs if actions == _CHANGES and glob.strip("/*") in names("build folders")]
    others = [glob for glob in globs if glob not in clearable]
    bans = ((others, actions), (clearable, ["create", "modify"]))
    return [_ban(directive, some, banned) for some, banned in bans if some]
