"""Read files, and tell when they have changed."""

import os
import stat
import time
import zlib
from collections.abc import Callable
from contextlib import suppress

from palace.errors import NotText, PalaceError, Unreadable

MAX_FILE_BYTES = 2_000_000
NOT_UTF8 = "the hook reads only UTF-8, which this file is not; `palace check` reads it"
_NO_TEXT = "it is binary, or in an unknown encoding; save it as UTF-8"
_TERMINAL_CODES_AS_SPACES = bytes.maketrans(b"\a\b\x0e\x0f\x1b", b" " * 5)

Stamp = tuple[int, int, int] | None
Decoder = Callable[[bytes], str]


def stamp_of(status: os.stat_result) -> Stamp:
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size


def stamp(path: str) -> Stamp:
    """A value that changes when the file does; None if there is no file."""
    try:
        return stamp_of(os.stat(path))
    except (OSError, ValueError):
        return None


def changed_at(stamp: tuple[int, int, int]) -> float:
    """When a file with this stamp last changed, by the clock. On Windows the second time is that of its creation."""
    written, changed_or_created, _ = stamp
    is_in_the_future = written > time.time_ns()
    return (changed_or_created if is_in_the_future else max(written, changed_or_created)) / 1e9


def settle(latest: Stamp) -> None:
    """Wait out the file clock's tick, so that a write after the coming read gets another stamp."""
    if latest and 0 <= (age := time.time() - latest[0] / 1e9) < 0.012:
        time.sleep(0.012 - age)


def fingerprint(*parts: object) -> str:
    """Twelve stable hex digits. Not cryptographic: hashlib costs the hook too much to import."""
    data = "\0".join(map(str, parts)).encode("utf-8", "backslashreplace")
    return f"{zlib.crc32(data):08x}{zlib.crc32(data[::-1]) & 0xFFFF:04x}"


def line_hashes(text: str | None) -> list[int] | None:
    """All that is kept of a file's text. Indentation does not count."""
    return None if text is None else [zlib.crc32(line.strip().encode("utf-8", "replace")) for line in text.split("\n")]


def _encoding_of(data: bytes) -> str:
    """Raises `NotText`."""
    import chardet  # It is slow to import, and a hook that passes a command needs none of it.

    # chardet takes a terminal's codes for a sign of a binary file, and `+` or `~{` in plain text for a 7-bit escape.
    sample = data.translate(_TERMINAL_CODES_AS_SPACES)
    encoding = chardet.detect(sample, max_bytes=len(data) + 1, exclude_encodings=("utf-7", "hz"))["encoding"]
    if not encoding:
        raise NotText(_NO_TEXT)
    return encoding


def normalise(text: str) -> str:
    """With no byte order mark, and with plain line ends."""
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def with_blank_line(text: str) -> str:
    """The text, ready for a paragraph to follow it."""
    return text.removesuffix("\n") + "\n\n" if text else ""


def decode(data: bytes) -> str:
    """The text of a note, a rule file or a setting, however it was saved."""
    with suppress(UnicodeDecodeError):
        if "\0" not in (text := data.decode(_encoding_of(data))):
            return normalise(text)
    raise NotText(_NO_TEXT)


def decode_utf8(data: bytes) -> str:
    """For the project's files and git's, on the hook's way, and for a note that is known to be UTF-8."""
    if b"\0" in data:
        raise NotText("it is binary, or not UTF-8")
    return normalise(data.decode("utf-8", "replace"))


def is_utf8(data: bytes, text: str) -> bool:
    """Whether a program that knows only UTF-8, as Obsidian does, reads the bytes as this text."""
    return normalise(data.decode("utf-8", "surrogateescape")) == text


def read_bytes(path: str, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable("it is not a regular file")
        if status.st_size > limit:
            raise Unreadable(f"it is larger than the limit of {limit:,} bytes; split it")
        with open(path, "rb") as file:
            return file.read()
    except (OSError, ValueError) as error:
        raise Unreadable(f"it cannot be read ({getattr(error, 'strerror', error)})") from error


def read_text(path: str) -> str:
    return decode(read_bytes(path))


def text_or_none(path: str) -> str | None:
    try:
        return read_text(path)
    except Unreadable:
        return None


def utf8_or_none(path: str) -> str | None:
    try:
        return decode_utf8(read_bytes(path))
    except Unreadable:
        return None


def bytes_or_none(path: str, limit: int = MAX_FILE_BYTES) -> bytes | None:
    """None only if there is no such file."""
    return read_bytes(path, limit) if os.path.exists(path) else None


def is_within(path: str, folder: str) -> bool:
    """Whether the path is the folder, or lies below it."""
    return os.path.normcase(os.path.join(path, "")).startswith(os.path.normcase(os.path.join(folder, "")))


def _exact_codec(original: bytes) -> str:
    """A codec that reads a byte order mark as a character, and so writes it back as it was."""
    order = "be" if original.startswith((b"\xfe\xff", b"\0\0\xfe\xff")) else "le"
    exact = {"ascii": "utf-8", "utf-8-sig": "utf-8", "utf-16": f"utf-16-{order}", "utf-32": f"utf-32-{order}"}
    encoding = _encoding_of(original).lower()
    return exact.get(encoding, encoding)


def respell(original: bytes, text: str) -> bytes:
    """Encode `text` as `original` was saved. Lines that did not change keep their very bytes."""
    import difflib
    import re

    codec = _exact_codec(original)
    exact = original.decode(codec)
    body = exact.lstrip("\ufeff")
    lines_in = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+").findall
    old, new = lines_in(body), lines_in(text)
    ending = found[0] if (found := re.search(r"\r\n|\r|\n", body)) else "\n"
    spelled = [line.replace("\n", ending) for line in new]
    matcher = difflib.SequenceMatcher(None, [normalise(line) for line in old], new)
    for old_start, new_start, size in matcher.get_matching_blocks():
        spelled[new_start : new_start + size] = old[old_start : old_start + size]
    try:
        return (exact.removesuffix(body) + "".join(spelled)).encode(codec)
    except UnicodeEncodeError as error:
        lost = error.object[error.start : error.end]
        raise PalaceError(f"A file saved as {codec} cannot hold {lost!r}. Save it as UTF-8.") from error
