"""One spelling for a path, of the many that a disk or a shell may accept."""

import os
from functools import lru_cache

from palace import files

# What Finder and Explorer leave in any folder that they show.
_FILE_MANAGERS_FILES = (".ds_store", "thumbs.db", "desktop.ini")


def is_a_file_managers(path: str) -> bool:
    name = path.rpartition("/")[2].lower()
    return name in _FILE_MANAGERS_FILES or name.startswith("._")


def with_drive(path: str) -> str:
    """Git Bash writes `C:/x` as `/c/x`, Cygwin as `/cygdrive/c/x`, a URL as `/c:/x`, and VS Code as `c:/x`."""
    if path[1:2] == ":":
        return path[0].upper() + path[1:]
    drive, _, rest = path.removeprefix("/cygdrive")[1:].partition("/")
    letter = drive.removesuffix(":")
    return f"{letter.upper()}:/{rest}" if path.startswith("/") and len(letter) == 1 and letter.isalpha() else path


def native(path: str) -> str:
    return with_drive(path) if os.name == "nt" else path


def _composed(name: str) -> str:
    import unicodedata

    return unicodedata.normalize("NFC", name)


@lru_cache(maxsize=64)
def _names_in(folder: str, _stamp: files.Stamp) -> dict[str, list[str]]:
    """By the form that all their spellings share."""
    names: dict[str, list[str]] = {}
    for name in os.listdir(folder):
        names.setdefault(_composed(name).casefold(), []).append(name)
    return names


def _name_on_disk(folder: str, name: str) -> str:
    """A listing is needed only where the disk also answers to another spelling."""
    if name.isascii() and (name.swapcase() == name or not os.path.lexists(os.path.join(folder, name.swapcase()))):
        return name
    try:
        alike = _names_in(folder, files.stamp(folder)).get(_composed(name).casefold(), [])
    except (OSError, ValueError):
        return name
    if not alike or not os.path.lexists(os.path.join(folder, name)):
        return name
    listed = name if name in alike else alike[0]
    # Rules are written with composed accents, and a Mac opens a file by either form.
    composed = _composed(listed)
    return composed if composed not in alike and os.path.lexists(os.path.join(folder, composed)) else listed


def as_on_disk(absolute: str) -> str:
    """In the letter case of the files and folders that are there."""
    drive, rest = os.path.splitdrive(absolute)
    spelled = drive + os.sep
    for name in filter(None, rest.split(os.sep)):
        spelled = os.path.join(spelled, _name_on_disk(spelled, name))
    return spelled


def real(path: str) -> str:
    """With links resolved, too."""
    return as_on_disk(os.path.realpath(native(path)))


def from_folder(folder: str, path: str) -> str:
    """The way from a folder to a path, with forward slashes. To another drive, that is the whole path."""
    is_on_the_same_drive = os.path.splitdrive(folder)[0].lower() == os.path.splitdrive(path)[0].lower()
    return (os.path.relpath(path, folder) if is_on_the_same_drive else path).replace(os.sep, "/")
