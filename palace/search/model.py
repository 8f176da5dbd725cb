"""The embedding model, its download, and the worker process that serves it."""

import hashlib
import json
import os
import sys
import threading
from typing import Any

import numpy
import onnxruntime
from tokenizers import Tokenizer

from palace import saving
from palace.errors import PalaceError
from palace.journal.vectors import Vectors, opened
from palace.search.meaning import model_folder

_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx")
_IDLE_SECONDS = 60
_CLOSE_ENOUGH = 0.3
_NEAREST = 50


class Model:
    def __init__(self, name: str) -> None:
        folder = model_folder(name)
        weights = next(path for file in _WEIGHTS if os.path.exists(path := os.path.join(folder, file)))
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
        inputs = {wanted.name: numpy.array([given[wanted.name]], numpy.int64) for wanted in self._session.get_inputs()}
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
    saving.write(os.path.join(folder, "verified"), name.encode())
    return folder


class Worker:
    def __init__(self, name: str, vectors: Vectors) -> None:
        self._model, self._vectors = Model(name), vectors
        self._loaded: tuple[object, list[tuple[str, int]], Any] = (None, [], None)

    def _vector(self, text: str) -> tuple[str, Any]:
        digest = hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()
        if stored := self._vectors.get(digest):
            return digest, numpy.frombuffer(stored, numpy.float32)
        vector = self._model.embed(text)
        self._vectors.add(digest, vector.tobytes())
        return digest, vector

    def outdated(self, wanted: dict[str, str]) -> list[str]:
        known = self._vectors.signatures()
        self._vectors.drop_notes(known.keys() - wanted.keys())
        return [key for key, signature in wanted.items() if known.get(key) != signature]

    def store(self, notes: list[tuple[str, str, list[str]]]) -> bool:
        for key, signature, texts in notes:
            self._vectors.set_note(key, signature, [self._vector(text)[0] for text in texts])
        return True

    def nearest(self, query: str) -> list[tuple[str, int]]:
        if (version := self._vectors.version) != self._loaded[0]:
            stored = self._vectors.of_notes()
            matrix = numpy.array([numpy.frombuffer(vector, numpy.float32) for vector in stored.values()])
            self._loaded = (version, list(stored), matrix)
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
    with opened(store) as vectors:
        worker = Worker(name, vectors)
        for line in sys.stdin.buffer:
            asked.set()
            task, *arguments = json.loads(line)
            print(json.dumps(getattr(worker, task)(*arguments)), flush=True)


if __name__ == "__main__":
    _serve(*sys.argv[1:])
