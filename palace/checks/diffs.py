"""Collect subjects from git: a file as it stands, or what a range of changes adds."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from palace import files, project, spelling
from palace.checks.gather import from_disk, is_binary, with_content
from palace.checks.subjects import Commit, File, FileAction
from palace.errors import PalaceError
from palace.git import Git, GitFailed

_MAX_PROJECT_FILES = 100_000
_MAX_FILES_A_COMMIT = 40
_NOT_FILES = ("160000", "120000")  # The modes of a submodule and of a link.


class _DiffRow(NamedTuple):
    old_blob: str
    new_blob: str
    status: str
    source: str
    path: str

    @property
    def is_in_work_tree(self) -> bool:
        return not self.new_blob.strip("0")


class PastCommit(NamedTuple):
    name: str
    message: str
    files: list[File]


def project_files(root: str) -> list[str]:
    listed = Git(root).maybe("ls-files", "-z", "--cached", "--others", "--exclude-standard")
    if listed is not None:
        return listed.split("\0")[:_MAX_PROJECT_FILES]
    walked = (os.path.relpath(os.path.join(folder, name), root) for folder, _, names in os.walk(root) for name in names)
    return [path.replace(os.sep, "/") for path, _ in zip(walked, range(_MAX_PROJECT_FILES), strict=False)]


def tracked_files(root: str) -> list[str]:
    """With nothing tracked yet, whatever is there."""
    return list(filter(None, (Git(root).maybe("ls-files", "-z") or "").split("\0"))) or list(
        filter(None, project_files(root))
    )


def recent_commits(root: str, limit: int) -> Iterator[PastCommit]:
    """Without merges. Of a very large commit, only the first files are read."""
    git = Git(root)
    log = (
        git.maybe("log", f"-{limit}", "--no-merges", "--no-show-signature", "-z", "--format=%H %P%n%B")
        if limit
        else None
    )
    is_shallow = bool(log) and git("rev-parse", "--is-shallow-repository") == "true"
    for entry in filter(None, (log or "").split("\0")):
        names, _, message = entry.partition("\n")
        name, *parents = names.split()
        # Where a shallow clone's history ends, a commit seems to add every file.
        fields = (
            []
            if is_shallow and not parents
            else git.fields("diff-tree", "-r", "--root", "--no-commit-id", "--raw", "-z", "-M", name)
        )
        changed = _files_in(git, _read_rows(fields)[:_MAX_FILES_A_COMMIT], files.decode_utf8)
        yield PastCommit(name, message, _of_unknown_hand(changed))


def project_file(root: str, given: str, content: str | None) -> File:
    """A file named from outside: as it is on disk, or as it would be with `content`."""
    absolute = spelling.real(os.path.join(root, spelling.native(given.replace("\\", "/").replace("\0", ""))))
    if not (path := project.relative(root, absolute)):
        raise PalaceError(f"{given} is outside the project {root}. Give a file inside it.")
    exists = os.path.isfile(absolute)
    if content is not None:
        return with_content(path, "modify" if exists else "create", content, files.text_or_none(absolute))
    if not exists:
        raise PalaceError(f"There is no file {path} in {root}. Mend the path, or give its content.")
    return from_disk(root, path, _action_so_far(root, path))


def _action_so_far(root: str, path: str) -> FileAction | None:
    """What has been done to a file since the last commit. Outside a repository, every file is new."""
    try:
        changed = Git(root).status(path).files
    except GitFailed:
        return "create"
    return changed[0].edit if changed else None


def changed_files(root: str, revision: str | None) -> list[File]:
    """What changed since a revision, or between two; with None, what is staged."""
    # In a pre-commit hook, `git commit -a` stages into an index of its own.
    index = os.environ.get("GIT_INDEX_FILE")
    git = Git(root, variables={"GIT_INDEX_FILE": os.path.abspath(index)}) if index and revision is None else Git(root)
    found = _files_in(git, _rows(git, revision), files.decode)
    if revision is not None and ".." not in revision:
        untracked = git.fields("ls-files", "-z", "--others", "--exclude-standard")
        found += [from_disk(root, path, "create") for path in untracked]
    return _of_unknown_hand(found)


def _of_unknown_hand(changed: list[File]) -> list[File]:
    for file in changed:
        file.is_from_a_diff = True
    return changed


def commits_since(root: str, revision: str) -> list[Commit]:
    """Those of the change that `changed_files` reads, without merges."""
    span = revision.replace("...", "..") if ".." in revision else f"{revision}..HEAD"
    log = Git(root).fields("log", "--no-merges", "--no-show-signature", "--reverse", "-z", "--format=%h %B", span, "--")
    return [Commit(files.normalise(message), name) for name, _, message in (entry.partition(" ") for entry in log)]


def _files_in(git: Git, rows: list[_DiffRow], decode: files.Decoder) -> list[File]:
    blobs = git.blobs([blob for row in rows for blob in (row.old_blob, row.new_blob)], files.MAX_FILE_BYTES)
    versions = zip(rows, blobs[::2], blobs[1::2], strict=True)
    return [file for row, before, after in versions for file in _files_of(git.folder, row, before, after, decode)]


def _start_of_the_change(git: Git, revision: str) -> str:
    """Where the two lines of history part. What the other branch has done since is not this change."""
    base, _, tip = revision.partition("...")
    if ".." in base:
        return revision
    common = git.maybe("merge-base", base or "HEAD", tip or "HEAD")
    if not common and git("rev-parse", "--is-shallow-repository") == "true":
        raise PalaceError(
            f"This checkout is shallow, so what was changed since {base} cannot be told, and nothing was checked. "
            "Run `git fetch --unshallow`; in GitHub Actions, check out with `fetch-depth: 0`."
        )
    return common if common and base == revision else revision


def _rows(git: Git, revision: str | None) -> list[_DiffRow]:
    try:
        if revision is not None and revision.strip()[:1] in ("", "-"):
            raise GitFailed("it is not a revision")
        git("rev-parse", "--git-dir")
        compared = _start_of_the_change(git, revision) if revision else "--cached"
        return _read_rows(git.fields("diff", "--raw", "-z", "-M", "--no-abbrev", compared, "--"))
    except GitFailed as error:
        what = "the staged changes" if revision is None else f"the revision {revision!r}"
        raise PalaceError(f"Cannot read {what}: {error}. Give a revision such as HEAD or main...HEAD.") from error


def _read_rows(raw_diff: list[str]) -> list[_DiffRow]:
    rows, fields = [], iter(raw_diff)
    for header in fields:
        _, mode, old, new, status = header.split()
        source = next(fields)
        path = next(fields) if status[0] in "RC" else source
        if mode not in _NOT_FILES:
            rows.append(_DiffRow(old, new, status[0], source, path))
    return rows


def _files_of(root: str, row: _DiffRow, before: bytes | None, after: bytes | None, decode: files.Decoder) -> list[File]:
    if row.status == "D":
        return [File(row.source, "delete", before=with_content(row.source, None, before, decode=decode).text)]
    found = [File(row.source, "delete")] if row.status == "R" else []
    action: FileAction = "modify" if row.status in "MTU" else "create"
    if row.is_in_work_tree:
        return [*found, from_disk(root, row.path, action, before)]
    is_large_binary = after is None and is_binary(os.path.join(root, row.path))
    file = File(row.path, action) if is_large_binary else with_content(row.path, action, after, before, decode)
    return [*found, file, File(row.path, "stage")]
