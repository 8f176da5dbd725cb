"""Local changes that ask less than the team's required standards do."""

from collections.abc import Iterator
from contextlib import suppress

from palace import files
from palace.errors import PalaceError, Problem
from palace.standards import frontmatter
from palace.standards.compile import compile_standard
from palace.standards.library import Library
from palace.standards.model import Standard
from palace.sync.repository import Repository
from palace.vault.note import Note


def _how_weaker(theirs: Standard, ours: Standard | None) -> str:
    if not ours:
        return "removes it"
    if not (ours.required and ours.active):
        return f"makes it {ours.binding if ours.active else ours.status}"
    if (ours.contexts, ours.languages, ours.paths) not in (
        (theirs.contexts, theirs.languages, theirs.paths),
        ((), (), ()),
    ):
        return "changes where it applies"
    own = {rule.id: rule for rule in ours.rules}
    for rule in theirs.rules:
        if rule.id not in own:
            return f"drops or rewords “{rule.text[:100]}”"
        if any(check not in own[rule.id].checks for check in rule.checks):
            return f"changes the check of “{rule.text[:100]}”"
    return ""


def _in_vault(library: Library, alias: str) -> Iterator[Problem]:
    repository = Repository(library.vault(alias))
    last_fetched = repository.commit_of(repository.tracking) if repository.branch else repository.commit_of("HEAD")
    if not (base := last_fetched and repository.git.maybe("merge-base", "HEAD", last_fetched)):
        return
    # What differs from only one of the two is on its way from the team.
    changed = (
        set(repository.git.fields("diff-index", "--name-only", "--no-renames", "-z", at, "--"))
        for at in (base, last_fetched)
    )
    tree, digests = (
        repository.tree(last_fetched),
        {standard.digest for standard in library.rulebook.standards if standard.required and standard.active},
    )
    for path in sorted(path for path in set.intersection(*changed) & tree.keys() if path.lower().endswith(".md")):
        note = Note(path.removeprefix(repository.prefix), files.decode(repository.content(path, tree[path])))
        if frontmatter.binding_of(note) != "required" or repository.vault.is_template(note.path):
            continue
        theirs, ours = (
            compile_standard(repository.vault, note, "required").standard,
            library.rulebook.find(f"{alias}:{note.path}"),
        )
        is_only_moved = not ours and theirs.digest in digests
        if theirs.active and not is_only_moved and (how := _how_weaker(theirs, ours)):
            message = (
                f"A local change weakens this required standard of the team: it {how}. "
                "Undo it, or offer it with `palace sync --branch`."
            )
            yield Problem(alias, note.path, None, message)


def weakened(library: Library) -> list[Problem]:
    found: list[Problem] = []
    for alias, vault in library.config.vaults.items():
        with suppress(PalaceError):  # The sync's own state names a repository that cannot be read.
            found += _in_vault(library, alias) if vault.sync else ()
    return found
