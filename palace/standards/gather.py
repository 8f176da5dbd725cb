"""Collect the facts that checks need: from a command line, a file or git."""

import os

from palace import files, project
from palace.checks.engine import Subject
from palace.checks.shell import effects
from palace.checks.shell.commands import Command
from palace.checks.subjects import File
from palace.errors import PalaceError, Unreadable

_MAX_GLOB_MATCHES = 200


class Place:
    """Where a command runs, in which project."""

    def __init__(self, root: str | None, cwd: str) -> None:
        self.root, self.cwd = root, cwd

    def absolute(self, path: str) -> str:
        return os.path.normpath(os.path.join(self.cwd, os.path.expanduser(path).replace("\0", "?")))

    def locate(self, path: str) -> str | None:
        """The path from the project's root; None outside it."""
        if not self.root:
            return None
        absolute = self.absolute(path)
        resolved = os.path.join(os.path.realpath(os.path.dirname(absolute)), os.path.basename(absolute))
        return project.relative(self.root, resolved) or project.relative(self.root, absolute)

    def touched(self, commands: list[Command]) -> list[tuple[str, str]]:
        """Each (absolute path, action) that the commands name."""
        found = []
        for command in commands:
            for path, action in effects.touched(command, lambda path: os.path.isdir(self.absolute(path))):
                paths = [self.absolute(path)]
                if "*" in path or "?" in path:
                    from glob import iglob
                    from itertools import islice

                    paths = list(islice(iglob(paths[0]), _MAX_GLOB_MATCHES)) or paths
                found += [(each, action) for each in paths]
        return found

    def subjects_of(self, commands: list[Command], touched: list[tuple[str, str]] | None = None) -> list[Subject]:
        subjects: list[Subject] = [command for command in commands if command.words]
        for absolute, action in self.touched(commands) if touched is None else touched:
            if path := self.locate(absolute):
                folder = os.path.isdir(absolute) or (
                    action == "delete" and not os.path.lexists(absolute) and "." not in os.path.basename(path)
                )
                done = action if action != "write" else "modify" if os.path.lexists(absolute) else "create"
                subjects += [File(path + "/", done)] * folder + [File(path, done)] * (not os.path.isdir(absolute))
        return subjects + list(
            effects.git_subjects(
                commands,
                lambda path: files.text_or_none(self.absolute(path)),
                lambda folder: project.current_branch(self.absolute(folder)),
            )
        )


def with_content(path: str, action: str | None, data: bytes | str | None, before: bytes | str | None = None) -> File:
    """A file whose content should be checked. None stands for content over the size limit."""

    def text_of(content: bytes | str | None) -> str:
        if content is None or len(content) > files.MAX_FILE_BYTES:
            raise Unreadable(f"it is larger than the limit of {files.MAX_FILE_BYTES:,} bytes")
        return files.normalise(content) if isinstance(content, str) else files.decode(content)

    file = File(path, action)
    try:
        file.text, file.before = text_of(data), None if before is None else text_of(before)
    except Unreadable as error:
        file.text, file.unreadable = None, str(error)
    return file


def from_disk(root: str, path: str, action: str | None, before: bytes | None = None) -> File:
    try:
        return with_content(path, action, files.read_bytes(os.path.join(root, path)), before)
    except Unreadable as error:
        file = File(path, action)
        file.unreadable = str(error)
        return file


def project_file(root: str, given: str, content: str | None) -> File:
    """A file named from outside: as it is on disk, or as it would be with `content`."""
    absolute = os.path.realpath(os.path.join(root, given.replace("\\", "/").replace("\0", "")))
    if not (path := project.relative(root, absolute)):
        raise PalaceError(f"{given} is outside the project {root}. Give a file inside it.")
    exists = os.path.isfile(absolute)
    if content is not None:
        return with_content(path, "modify" if exists else "create", content, files.text_or_none(absolute))
    if not exists:
        raise PalaceError(f"There is no file {path} in {root}. Mend the path, or give its content.")
    from palace.git import Git

    # A file as it stands was not necessarily written: only one that git sees as changed was.
    status = Git(root).maybe("status", "--porcelain", "-uall", "--", path)
    action = "create" if status is None or status[:1] in ("?", "A") else "modify" if status else None
    return from_disk(root, path, action)


def from_git(root: str, revision: str | None) -> list[File]:
    """What changed since a revision, or between two; with None, what is staged."""
    from palace.git import Git, GitFailed

    # In a pre-commit hook, `git commit -a` stages into an index of its own.
    index = os.environ.get("GIT_INDEX_FILE")
    git = Git(root, GIT_INDEX_FILE=os.path.abspath(index)) if index and revision is None else Git(root)
    try:
        if revision is not None and revision.strip()[:1] in ("", "-"):
            raise GitFailed("it is not a revision")
        git("rev-parse", "--git-dir")
        if revision and ".." not in revision:  # What the other branch has done since is not this change.
            revision = git.maybe("merge-base", revision, "HEAD") or revision
        fields = git.fields(
            "diff", "--raw", "-z", "-M", "--no-abbrev", "--cached" if revision is None else revision, "--"
        )
    except GitFailed as error:
        what = "the staged changes" if revision is None else f"the revision {revision!r}"
        raise PalaceError(f"Cannot read {what}: {error}. Give a revision such as HEAD or main...HEAD.") from error
    rows, names = [], iter(fields)
    for header in names:
        _, mode, old, new, status = header.split()
        source = next(names)
        path = next(names) if status[0] in "RC" else source
        if mode not in ("160000", "120000"):
            rows.append((old, new, status[0], source, path))
    blobs = git.blobs([blob for row in rows for blob in row[:2]], files.MAX_FILE_BYTES)
    found = []
    for (_, new, status, source, path), before, after in zip(rows, blobs[::2], blobs[1::2], strict=True):
        if status in "RD":
            found.append(
                File(source, "delete", before=with_content(source, None, before).text if status == "D" else None)
            )
        if status != "D":
            action = "modify" if status in "MTU" else "create"
            in_tree = not new.strip("0")
            found.append(
                from_disk(root, path, action, before) if in_tree else with_content(path, action, after, before)
            )
            found += [File(path, "stage")] * (revision is None or not in_tree)
    if revision is not None and ".." not in revision:
        found += [
            from_disk(root, path, "create") for path in git.fields("ls-files", "-z", "--others", "--exclude-standard")
        ]
    return found
