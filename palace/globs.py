"""Globs as .gitignore reads them, with braces. Glob libraries cost the hook too much to import."""

import posixpath
import re
from collections.abc import Iterable
from functools import lru_cache

_MAX_BRACES = 8
_MAX_ALTERNATIVES = 256


def matches(path: str, globs: Iterable[str]) -> bool:
    """Whether a relative path, or a folder above it, fits one of the globs.

    A glob with no inner slash fits at any depth. A path that ends in a slash names a folder.
    A glob that starts with ! takes back what it fits.
    """
    return _matches(path, tuple(globs))


@lru_cache(maxsize=512)  # Many checks ask the same of one file, such as whether it is a test.
def _matches(path: str, globs: tuple[str, ...]) -> bool:
    fits = None
    for glob in globs:
        negated = glob.startswith("!")
        fits = negated if fits is None else fits
        if fits == negated and any(_fits(path, plain) for plain in expand_braces(glob.removeprefix("!"))):
            fits = not negated
    return bool(fits)


@lru_cache(maxsize=4096)
def expand_braces(glob: str) -> tuple[str, ...]:
    live = glob.replace("[{]", "___").replace("[}]", "___")
    end = live.find("}")
    start = live.rfind("{", 0, end)
    if start < 0 or end < 0 or live.count("{") > _MAX_BRACES:
        return (glob,)
    found: dict[str, None] = {}
    for option in glob[start + 1 : end].split(","):
        found.update(dict.fromkeys(expand_braces(glob[:start] + option.strip() + glob[end + 1 :])))
        if len(found) >= _MAX_ALTERNATIVES:
            break
    return tuple(found)[:_MAX_ALTERNATIVES]


@lru_cache(maxsize=4096)
def _segments(glob: str) -> tuple[str, ...]:
    glob = glob.replace("\\", "/")
    anchored = "/" in glob.rstrip("/")
    parts = [part for part in glob.split("/") if part not in ("", ".")]
    if parts and parts[-1] == "**":
        parts[-1] = "*"
    elif glob.endswith("/"):
        parts.append("*")
    return tuple(parts if anchored else ["**", *parts])


@lru_cache(maxsize=4096)
def _needed_text(glob: str) -> str:
    """Text that every fitting path holds. It rules out most paths at a glance."""
    pieces = (piece for segment in _segments(glob) if {*"?["}.isdisjoint(segment) for piece in segment.split("*"))
    return max(pieces, key=len, default="")


def _fits(path: str, glob: str) -> bool:
    if _needed_text(glob) not in path:
        return False
    names = path.split("/")
    reached = {0}
    for segment in _segments(glob):
        if segment == "**":
            reached = set(range(min(reached), len(names)))
        else:
            reached = {at + 1 for at in reached if at < len(names) and fits_name(names[at], segment)}
        if not reached:
            return False
    return True


def fixed_name(glob: str) -> str:
    """A file or folder name that every fitting path has; empty if there is none."""
    if glob.startswith("!") or "{" in glob:
        return ""
    plain = [segment for segment in _segments(glob) if {*"*?["}.isdisjoint(segment)]
    return plain[-1] if plain else ""


def fits_name(name: str, pattern: str) -> bool:
    if pattern == name:  # Also keeps a folder named `[id]` literal.
        return True
    if "?" in pattern or "[" in pattern or pattern.count("*") > 1:
        from fnmatch import fnmatchcase

        return fnmatchcase(name, pattern)
    head, star, tail = pattern.partition("*")
    return bool(star) and name.startswith(head) and name[len(head) :].endswith(tail)


def escape(name: str) -> str:
    """A glob that fits just this name, also in a list with commas."""
    return re.sub(r"([*?[{},])", r"[\1]", name)


def below(folder: str, glob: str) -> str:
    """A glob that was written for a folder, as the root sees it. The folder's name is taken literally."""
    sign = "!" if glob.startswith("!") else ""
    glob = glob.removeprefix(sign)
    start = ("/" if folder.startswith("!") else "") + escape(folder)
    inner = glob.lstrip("/") if "/" in glob.rstrip("/") else f"**/{glob}"
    return sign + posixpath.normpath(f"{start}/{inner}") + ("/" if glob.endswith("/") else "")


def split_list(text: str) -> list[str]:
    """Split at commas, except inside braces and links."""
    return [item for part in re.findall(r"(?:\[[,{}[]\]|\[\[.*?\]\]|\{[^{}]*\}|[^,])+", text) if (item := part.strip())]


def samples(glob: str) -> list[str]:
    """A few paths that fit."""
    plains = [re.sub(r"/$", "/*", plain).lstrip("/") for plain in expand_braces(glob if glob[:1] != "!" else "**")]
    deep = [plain.replace("**", folders) for plain in plains for folders in ("q", "z/q")]
    shallow = [plain.replace("**/", "") for plain in plains]
    return [re.sub(r"\*+|\?", "q", path) for path in deep + shallow]
