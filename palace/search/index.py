"""The Whoosh index over all vaults. It is only a cache: whatever is wrong with it, it is built again."""

import os
import shutil
import sys
import threading
import time
import warnings
from array import array
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from palace import files
from palace.errors import PalaceError
from palace.progress import Progress
from palace.search.passages import passages_of, sections_with_terms
from palace.search.terms import terms
from palace.standards.access import Access
from palace.standards.model import INERT_STATUSES
from palace.standards.rulebook import cache_path
from palace.standards.status import status_of
from palace.vault.folder import Vault
from palace.vault.note import Note, fold
from palace.vault.properties import as_list, as_text

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # Whoosh's sources warn when they are first compiled.
    import whoosh.codec.whoosh3
    import whoosh.filedb.filestore
    import whoosh.searching
    import whoosh.writing
    from whoosh import fields

_FIRST_BATCH = 300  # Committed early, so that search has something to answer with.
_BATCH = 10_000
_HEADING_REPEATS = 1  # A word counts for more in a passage's own heading.


class Damaged(PalaceError):
    """The index could not be read, and has been dropped."""


class StoredSections(NamedTuple):
    keys: dict[int, str]  # Each document's note. A note's documents follow each other.
    firsts: dict[str, int]
    signatures: dict[str, str]


def label(text: str) -> str:
    """A name as one term."""
    return "_".join(fold(text).split())[:120].encode("utf-8", "replace").decode()


def _schema() -> Any:
    return fields.Schema(
        key=fields.ID(stored=True),
        signature=fields.STORED,
        passage=fields.STORED,
        sections=fields.STORED,  # Of a note that is one passage, so that a search need not parse it.
        title=fields.KEYWORD(scorable=True),
        body=fields.KEYWORD(scorable=True),
        labels=fields.KEYWORD,
    )


def _labels(vault: Vault, note: Note, names: list[str], binding: str) -> str:
    labels = {
        "vault": [vault.alias],
        "encoding": [] if vault.holds_as_utf8(note) else ["other"],
        "name": names,
        "tag": [tag.rsplit("/", depth)[0] for tag in note.tags for depth in range(tag.count("/") + 1)],
        "domain": as_list(note.get("domain")),
        "kind": [as_text(note.get("kind"))],
        "binding": [binding, "all"] if binding else [],
        "link": [link.target.rpartition("/")[2].removesuffix(".md") for link in note.links],
        "force": ["out"] if status_of(note) in INERT_STATUSES else [],
    }
    return " ".join({f"{name}:{label(value)}" for name, values in labels.items() for value in values if value})


def _documents(vault: Vault, note: Note, binding: str) -> Iterator[dict[str, object]]:
    """One for each passage. The first also stands for the note, with its names, properties and labels."""
    names = list(dict.fromkeys([note.title, note.name, *note.aliases]))
    title = list(dict.fromkeys(terms(" ".join(names))))
    for number, (passage, text) in enumerate(passages_of(note)):
        headings = terms(" ".join([*passage.headings, *passage.headings[-1:] * _HEADING_REPEATS]))
        words = [*title, *headings, *terms(text)]
        document: dict[str, object] = {"passage": (passage.section, passage.start, passage.end)}
        if (passage.start, passage.end) == (0, len(note.lines)):
            document["sections"] = sections_with_terms(note)
        if not number:
            words += terms(" ".join(item for value in note.properties.values() for item in as_list(value)))
            document |= {"title": " ".join(title), "labels": _labels(vault, note, names, binding)}
        yield document | {"body": " ".join(words)}


class Index:
    def __init__(self) -> None:
        self.folder = cache_path("index")
        self._lock = threading.RLock()
        self._searcher: Any = None
        self._generation: object = None
        self._stored: StoredSections | None = None
        self._lengths: dict[str, array[float]] = {}
        self._compared: tuple[object, object, list[str]] = (None, None, [])

    def _open(self) -> Any:
        # With mmap, Whoosh copies each part of a segment into memory.
        return whoosh.filedb.filestore.FileStorage(self.folder, supports_mmap=False).open_index()

    @contextmanager
    def reading(self) -> Iterator[Any]:
        """A searcher on the latest commit; None if there is none yet."""
        with self._lock:
            try:
                self._reopen()
                yield self._searcher
            except PalaceError:
                raise
            except Exception as error:  # A damaged file can fail in any way inside Whoosh.
                with suppress(Exception):
                    self._searcher.close()  # Windows cannot delete an open file.
                self._searcher = self._generation = self._stored = None
                with suppress(Timeout, OSError), FileLock(self.folder + ".lock", timeout=0):
                    shutil.rmtree(self.folder)
                raise Damaged(f"The search index was damaged ({error!r:.80}) and is being rebuilt.") from error

    def _reopen(self) -> None:
        for tries_left in reversed(range(5)):
            names = os.listdir(self.folder) if os.path.isdir(self.folder) else []
            generation = [files.stamp(os.path.join(self.folder, name)) for name in names if name.endswith(".toc")]
            if generation == self._generation:
                return
            try:
                searcher = self._open().searcher() if generation else None
            except OSError:  # A writer has just replaced the files.
                if not tries_left:
                    raise
                time.sleep(0.02)
                continue
            if self._searcher:
                self._searcher.close()
            self._searcher, self._generation, self._stored, self._lengths = searcher, generation, None, {}
            return

    def stored(self, searcher: Any) -> StoredSections:
        if self._stored is None:
            self._stored = StoredSections({}, {}, {})
            for number, fields in searcher.reader().iter_docs() if searcher else ():
                key = self._stored.keys[number] = sys.intern(fields["key"])
                if "signature" in fields:
                    self._stored.firsts[key] = number
                    self._stored.signatures[key] = fields["signature"]
        return self._stored

    def scored(self, searcher: Any, field: str, term: str) -> dict[int, float]:
        """How strongly each document holds the term, by BM25, before the term's own weight."""
        scores = {}
        for segment, offset in searcher.reader().leaf_readers():
            if (field, term) not in segment:
                continue
            lengths = self._lengths_of(searcher, field)
            postings = segment.postings(field, term)
            while postings.is_active():
                number, count = offset + postings.id(), postings.weight()
                scores[number] = 2.2 * count / (count + lengths[number])
                postings.next()
        return scores

    def _lengths_of(self, searcher: Any, field: str) -> "array[float]":
        """BM25's allowance for each document's length."""
        if field not in self._lengths:
            average = searcher.avg_field_length(field) or 1
            lengths = (
                segment.doc_field_length(number, field) or 0
                for segment, _ in searcher.reader().leaf_readers()
                for number in range(segment.doc_count_all())
            )
            self._lengths[field] = array("f", (0.3 + 0.9 * length / average for length in lengths))
        return self._lengths[field]

    def is_locked(self) -> bool:
        with suppress(Timeout):
            with suppress(FileNotFoundError, PermissionError), FileLock(self.folder + ".lock", timeout=0):
                pass
            return False
        return True

    def pending(self, access: Access) -> list[str]:
        """The keys of notes that were added, changed or removed since they were indexed; standards first."""
        with self.reading() as searcher:
            if self._compared[:2] != (access, self._generation):
                wanted, known = access.signatures, self.stored(searcher).signatures
                keys = {key for key, _ in wanted.items() ^ known.items()}
                self._compared = (
                    access,
                    self._generation,
                    sorted(keys, key=lambda key: (key not in access.standards, key)),
                )
            return self._compared[2]

    def update(self, access: Access, wait: float = 0, progress: Progress | None = None) -> bool:
        """Index what changed. False if another process holds the writer's lock for longer than `wait`."""
        try:
            os.makedirs(os.path.dirname(self.folder), exist_ok=True)
            with FileLock(self.folder + ".lock", timeout=wait):
                try:
                    self._write(access, progress)
                except OSError:
                    raise
                except Exception:
                    shutil.rmtree(self.folder, ignore_errors=True)
                    self._write(access, progress)
        except Timeout:
            return False
        except OSError as error:
            raise PalaceError(f"Cannot write the search index in {self.folder}: {error.strerror}.") from error
        return True

    def _write(self, access: Access, progress: Progress | None) -> None:
        keys = self.pending(access)
        with self.reading() as searcher:
            known = self.stored(searcher).signatures
        if not searcher:
            shutil.rmtree(self.folder, ignore_errors=True)
            os.makedirs(self.folder, 0o700)
            whoosh.filedb.filestore.FileStorage(self.folder).create_index(_schema())
        starts = [0, *range(_FIRST_BATCH, len(keys), _BATCH)] if keys else []
        for start, end in zip(starts, [*starts[1:], len(keys)], strict=False):
            with self._open().writer(timeout=10, limitmb=64) as writer:
                with writer.searcher() as searcher:
                    for key in known.keys() & keys[start:end]:
                        writer.delete_by_term("key", key, searcher)
                for done, key in enumerate(keys[start:end], start + 1):
                    if key in access.signatures:
                        first, *others = self._fields(access, key)
                        writer.add_document(key=key, signature=access.signatures[key], **first)
                        for fields in others:
                            writer.add_document(key=key, **fields)
                    if progress:
                        progress(done, len(keys))

    @staticmethod
    def _fields(access: Access, key: str) -> list[dict[str, object]]:
        """Nothing for a note that is ignored or unreadable: it is recorded, so that it is not read again."""
        note = access.peek(key)
        standard = access.standards.get(key)
        vault = access.vaults[key.partition(":")[0]]
        return list(_documents(vault, note, standard.binding if standard else "")) if note else [{}]
