"""The embedding model, its download, and the worker process that serves it."""

import hashlib
import json
import os
import sqlite3
import sys
import threading
from contextlib import suppress
from typing import Any

import numpy
import onnxruntime
from tokenizers import Tokenizer

from palace import files
from palace.errors import PalaceError
from palace.search.meaning import model_folder

_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx")
_IDLE_SECONDS = 60
_CLOSE_ENOUGH = 0.3
_NEAREST = 50


class Model:
    def __init__(self, name: str) -> None:
        folder = model_folder(name)
        weights = next(path for each in _WEIGHTS if os.path.exists(path := os.path.join(folder, each)))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        onnxruntime.disable_telemetry_events()
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        self._tokenizer = Tokenizer.from_file(os.path.join(folder, "tokenizer.json"))
        self._tokenizer.enable_truncation(128)
        self._tokenizer.no_padding()

    def embed(self, text: str) -> Any:
        encoded = self._tokenizer.encode(text.encode("utf-8", "replace").decode())
        given = {"input_ids": encoded.ids, "attention_mask": encoded.attention_mask, "token_type_ids": encoded.type_ids}
        inputs = {each.name: numpy.array([given[each.name]], numpy.int64) for each in self._session.get_inputs()}
        vector = self._session.run(None, inputs)[0][0].mean(axis=0)
        return (vector / numpy.linalg.norm(vector)).astype(numpy.float32)


def download(name: str) -> str:
    """Fetch the model, and prove that it puts a paraphrase nearer than an unrelated sentence."""
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError

    folder = model_folder(name)
    try:
        hf_hub_download(name, "tokenizer.json", local_dir=folder)
        try:
            hf_hub_download(name, _WEIGHTS[0], local_dir=folder)
        except EntryNotFoundError:
            hf_hub_download(name, _WEIGHTS[1], local_dir=folder)
        rule, same, other = map(Model(name).embed, ("Keep answers short.", "Reply briefly.", "The cat sleeps."))
    except Exception as error:  # The hub's client and the runtime each raise many kinds.
        cause = str(error).strip().partition("\n")[0]
        raise PalaceError(f"Cannot fetch or load {name}: {cause}. Check the network and `embedding_model`.") from error
    if rule @ same <= rule @ other:
        raise PalaceError(f"{name} does not tell paraphrases apart. Set another `embedding_model`.")
    files.write_atomically(os.path.join(folder, "verified"), name.encode())
    return folder


class Worker:
    """Vectors are kept by the hash of their text, in one file for each model."""

    def __init__(self, name: str, store: str) -> None:
        self._model = Model(name)
        os.makedirs(os.path.dirname(store), exist_ok=True)
        self._db = sqlite3.connect(store, timeout=10, isolation_level=None)
        self._db.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;"
            "CREATE TABLE IF NOT EXISTS vectors (text PRIMARY KEY, vector);"
            "CREATE TABLE IF NOT EXISTS notes (key PRIMARY KEY, signature, text)"
        )
        self._loaded: tuple[object, list[str], Any] = (None, [], None)

    def _vector(self, text: str) -> tuple[str, Any]:
        digest = hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()
        row = self._db.execute("SELECT vector FROM vectors WHERE text = ?", (digest,)).fetchone()
        if row:
            return digest, numpy.frombuffer(row[0], numpy.float32)
        vector = self._model.embed(text)
        self._db.execute("INSERT OR IGNORE INTO vectors VALUES (?, ?)", (digest, vector.tobytes()))
        return digest, vector

    def outdated(self, wanted: dict[str, str]) -> list[str]:
        known = dict(self._db.execute("SELECT key, signature FROM notes"))
        self._db.executemany("DELETE FROM notes WHERE key = ?", [(key,) for key in known.keys() - wanted.keys()])
        return [key for key, signature in wanted.items() if known.get(key) != signature]

    def store(self, notes: list[list[str]]) -> bool:
        rows = [(key, signature, text and self._vector(text)[0]) for key, signature, text in notes]
        self._db.executemany("INSERT OR REPLACE INTO notes VALUES (?, ?, ?)", rows)
        return True

    def nearest(self, query: str) -> list[str]:
        version = (self._db.execute("PRAGMA data_version").fetchone(), self._db.total_changes)
        if version != self._loaded[0]:
            rows = self._db.execute("SELECT key, vector FROM notes JOIN vectors USING (text)").fetchall()
            matrix = numpy.array([numpy.frombuffer(vector, numpy.float32) for _, vector in rows])
            self._loaded = (version, [key for key, _ in rows], matrix)
        _, keys, matrix = self._loaded
        scores = matrix @ self._model.embed(query) if keys else numpy.zeros(0)
        return [keys[at] for at in numpy.argsort(-scores)[:_NEAREST] if scores[at] >= _CLOSE_ENOUGH]

    def similarities(self, text: str, others: list[str]) -> list[float]:
        vector = self._vector(text)[1]
        return [float(vector @ self._vector(other)[1]) for other in others]


def _serve(name: str, store: str) -> None:
    asked = threading.Event()

    def leave_when_idle() -> None:
        while asked.wait(_IDLE_SECONDS):
            asked.clear()
        os._exit(0)

    threading.Thread(target=leave_when_idle, daemon=True).start()
    try:
        worker = Worker(name, store)
        for line in sys.stdin.buffer:
            asked.set()
            task, *arguments = json.loads(line)
            print(json.dumps(getattr(worker, task)(*arguments)), flush=True)
    except sqlite3.DatabaseError as error:
        if not isinstance(error, sqlite3.OperationalError):  # It is damaged, and only a cache.
            with suppress(OSError):
                os.unlink(store)
        raise


if __name__ == "__main__":
    _serve(*sys.argv[1:])
