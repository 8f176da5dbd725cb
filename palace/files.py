"""Read text however it was saved, and write files whole or not at all."""

import marshal
import os
import stat
import time
import zlib
from contextlib import suppress
from typing import Any

from palace.errors import PalaceError, Unreadable

MAX_FILE_BYTES = 2_000_000

Stamp = tuple[int, int, int] | None

_BYTE_ORDER_MARKS = (
    (b"\xff\xfe\0\0", "utf-32-le"),
    (b"\0\0\xfe\xff", "utf-32-be"),
    (b"\xff\xfe", "utf-16-le"),
    (b"\xfe\xff", "utf-16-be"),
)


def stamp_of(status: os.stat_result) -> Stamp:
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size


def stamp(path: str) -> Stamp:
    """A value that changes when the file does; None if there is no file."""
    try:
        return stamp_of(os.stat(path))
    except (OSError, ValueError):
        return None


def settle(latest: Stamp) -> None:
    """Wait out the file clock's tick, so that a write after the coming read gets another stamp."""
    if latest and 0 <= (age := time.time() - latest[0] / 1e9) < 0.012:
        time.sleep(0.012 - age)


def fingerprint(*parts: object) -> str:
    """Twelve stable hex digits. Not cryptographic: hashlib costs the hook too much to import."""
    data = "\0".join(map(str, parts)).encode("utf-8", "backslashreplace")
    return f"{zlib.crc32(data):08x}{zlib.crc32(data[::-1]) & 0xFFFF:04x}"


def _decode_exactly(data: bytes) -> tuple[str, str]:
    codecs = [codec for mark, codec in _BYTE_ORDER_MARKS if data.startswith(mark)][:1]
    head = data[:400]
    if not codecs and head.count(0) > len(head) // 3:
        codecs = ["utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"]
    for codec in codecs or ["utf-8", "cp1252"]:
        with suppress(UnicodeDecodeError):
            if "\0" not in (text := data.decode(codec)):
                return text, codec
    raise Unreadable("it is binary, or in an unknown encoding; save it as UTF-8")


def normalise(text: str) -> str:
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def decode(data: bytes) -> str:
    """The text, with no byte order mark and with plain line ends."""
    return normalise(_decode_exactly(data)[0])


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


def respell(original: bytes, text: str) -> bytes:
    """Encode `text` as `original` was saved. Lines that did not change keep their very bytes."""
    import difflib
    import re

    exact, codec = _decode_exactly(original)
    mark = exact[: len(exact) - len(exact.lstrip("\ufeff"))]
    line = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
    old, new = line.findall(exact[len(mark) :]), line.findall(text)
    ending = found[0] if (found := re.search(r"\r\n|\r|\n", exact)) else "\n"
    spelled = [each.replace("\n", ending) for each in new]
    matcher = difflib.SequenceMatcher(None, [normalise(each) for each in old], new)
    for old_start, new_start, size in matcher.get_matching_blocks():
        spelled[new_start : new_start + size] = old[old_start : old_start + size]
    try:
        return (mark + "".join(spelled)).encode(codec)
    except UnicodeEncodeError as error:
        lost = error.object[error.start : error.end]
        raise PalaceError(f"A file saved as {codec} cannot hold {lost!r}. Save it as UTF-8.") from error


def write_atomically(path: str, data: bytes, mode: int | None = None, *, durable: bool = True) -> None:
    """Replace the file in one step, keeping its permissions. A link is written through, not replaced."""
    path = os.path.realpath(path)
    folder = os.path.dirname(path)
    temporary = os.path.join(folder, f".palace-{os.urandom(6).hex()}.tmp")
    try:
        os.makedirs(folder, exist_ok=True)
        if mode is None and os.path.exists(path):
            mode = stat.S_IMODE(os.stat(path).st_mode)
        with open(temporary, "xb") as file:
            if mode is not None:
                os.chmod(temporary, mode)
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        _replace(temporary, path)
    except OSError as error:
        with suppress(OSError):
            os.unlink(temporary)
        raise PalaceError(
            f"Cannot write {path}: {error.strerror}. It is unchanged; free some space or mend "
            "the folder's permissions, then try again."
        ) from error


def _replace(source: str, target: str) -> None:
    # Windows refuses to rename over a file while a reader has it open.
    for _ in range(20 if os.name == "nt" else 0):
        with suppress(PermissionError):
            return os.replace(source, target)
        time.sleep(0.025)
    return os.replace(source, target)


def save_cached(path: str, value: Any) -> None:
    """Keep plain data in a cache file. A cache that cannot be written only costs time."""
    data = marshal.dumps(value)
    with suppress(PalaceError):
        write_atomically(path, zlib.crc32(data).to_bytes(4) + data, 0o600, durable=False)


def load_cached(path: str) -> Any:
    """What `save_cached` kept; None if it is missing or damaged."""
    try:
        with open(path, "rb") as file:
            checksum, data = file.read(4), file.read()
        return marshal.loads(data) if zlib.crc32(data).to_bytes(4) == checksum else None
    except (OSError, ValueError, EOFError):
        return None
