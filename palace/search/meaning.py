"""Search by meaning, where the extra `semantic` is installed and `palace warmup` has run.

The model runs in a process of its own that leaves when idle, so a resting server does not hold it.
"""

import importlib.util
import json
import logging
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from palace import cache, files, folders
from palace.config import Config
from palace.search.passages import passages_of
from palace.standards.access import Access
from palace.standards.rulebook import cache_path
from palace.vault.note import Note

log = logging.getLogger(__name__)

_NOTES_AT_ONCE = 8
_PASSAGE_CHARACTERS = 600


def is_installed() -> bool:
    return all(importlib.util.find_spec(name) for name in ("onnxruntime", "tokenizers", "huggingface_hub"))


def model_folder(name: str) -> str:
    return folders.data("models", name.replace("/", "--").replace("\\", "--").strip("."))


def is_ready(name: str) -> bool:
    return os.path.exists(os.path.join(model_folder(name), "verified")) and is_installed()


def _texts_of(note: Note) -> list[str]:
    return [
        f"{': '.join([note.title, *passage.headings[-1:]])}\n{text[:_PASSAGE_CHARACTERS]}"
        for passage, text in passages_of(note)
    ]


class Meaning:
    def __init__(self, name: str) -> None:
        self.name = name
        self._lock = threading.Lock()
        self._worker: subprocess.Popen[bytes] | None = None
        self._done: Access | None = None

    @classmethod
    def if_ready(cls, config: Config) -> "Meaning | None":
        name = config.settings["embedding_model"]
        return cls(name) if is_ready(name) else None

    def _ask(self, task: str, *arguments: Any) -> Any:
        """The worker's answer; None if it cannot give one, and then keywords serve alone."""
        with self._lock:
            for _ in range(2):  # The first try may meet a worker that has just left.
                if not self._worker or self._worker.poll() is not None:
                    command = [sys.executable, "-P", "-m", "palace.search.model", self.name, self._store]
                    self._worker = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
                assert self._worker.stdin and self._worker.stdout
                with suppress(OSError, ValueError):
                    self._worker.stdin.write(json.dumps([task, *arguments]).encode() + b"\n")
                    self._worker.stdin.flush()
                    return json.loads(self._worker.stdout.readline())
                self._worker.kill()
                self._worker.wait()
        log.warning("The embedding model did not answer. Run `palace warmup` again.")
        return None

    @property
    def _store(self) -> str:
        return cache_path(f"vectors-{files.fingerprint(self.name)}.db")

    def nearest(self, query: str) -> list[tuple[str, int]]:
        """The passages that are close to the query, closest first: each as its note's key, and its number there."""
        return self._ask("nearest", query[:1000]) or []

    def similarities(self, text: str, others: list[str]) -> list[float]:
        return self._ask("similarities", text, others) or [0.0] * len(others)

    def update(self, access: Access, interrupted: Callable[[], bool] = bool) -> None:
        """Embed the notes that changed."""
        wanted = access.signatures
        finished = self._store + ".done"
        if self._done is access or (os.path.exists(self._store) and cache.load(finished) == wanted):
            self._done = access
            return
        keys = self._ask("outdated", wanted)
        for start in range(0, len(keys or ()), _NOTES_AT_ONCE):
            notes = {key: access.peek(key) for key in keys[start : start + _NOTES_AT_ONCE]}
            texts = {key: _texts_of(note) if note else [] for key, note in notes.items()}
            if interrupted() or self._ask("store", [(key, wanted[key], text) for key, text in texts.items()]) is None:
                return
        self._done = access
        if keys is not None:
            cache.save(finished, wanted)

    def __enter__(self) -> "Meaning":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._worker:
            self._worker.kill()
            self._worker.wait()
