"""Sentence embeddings from an ONNX model, for the `semantic` extra. Nothing else needs its libraries."""

import hashlib
import os
import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import closing
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import platformdirs

from aligner import token_pooling
from aligner.scoring import inverse_root
from aligner.selection import Progress
from common.errors import InputError

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
MODEL_VARIABLE = "MONALIGN_SEMANTIC_MODEL"
_LIBRARIES = ("onnxruntime", "tokenizers", "huggingface_hub")
_NETWORKS = ("onnx/model.onnx", "model.onnx")
# A network of over 2 GB keeps its weights beside it, as model.onnx_data, model.onnx.data or several such.
_WEIGHTS = tuple(f"{name}?data*" for name in _NETWORKS)
_MOST_TOKENS = 256
_BATCH = 16
# Texts embedded between two writes to the cache, so that a job that is stopped loses little.
_STRETCH = 512


class EmbeddingCache(Protocol):
    """Keys are 64 hexadecimal digits that stand for a model and a text. `get_many` omits unknown keys."""

    def get_many(self, keys: Sequence[str]) -> Mapping[str, bytes]: ...

    def set_many(self, vectors: Mapping[str, bytes]) -> object: ...


class FolderCache:
    """One SQLite file in a folder, by default the user's cache folder."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder or platformdirs.user_cache_path("monalign")

    def get_many(self, keys: Sequence[str]) -> dict[str, bytes]:
        with closing(self._connect()) as database:
            query = "SELECT key, vector FROM embedding WHERE key = ?"
            return dict(row for key in keys for row in database.execute(query, [key]))

    def set_many(self, vectors: Mapping[str, bytes]) -> None:
        with closing(self._connect()) as database, database:
            database.executemany("INSERT OR REPLACE INTO embedding VALUES (?, ?)", vectors.items())

    def _connect(self) -> sqlite3.Connection:
        self._folder.mkdir(parents=True, exist_ok=True)
        database = sqlite3.connect(self._folder / "embeddings.sqlite3", timeout=60)
        database.execute("CREATE TABLE IF NOT EXISTS embedding (key TEXT PRIMARY KEY, vector BLOB)")
        return database


def semantic_installed() -> bool:
    return all(find_spec(library) for library in _LIBRARIES)


class Embedder:
    """The model is a name on the Hugging Face Hub or a folder. It is loaded only for a text not cached."""

    def __init__(self, cache: EmbeddingCache | None = None, model: str | None = None) -> None:
        self.model = model or os.environ.get(MODEL_VARIABLE) or DEFAULT_MODEL
        self._cache = FolderCache() if cache is None else cache

    def embed(self, texts: Sequence[str], progress: Progress | None = None) -> np.ndarray:
        """A unit vector for each text."""
        # Texts of like length share a batch, which saves padding.
        distinct = sorted(dict.fromkeys(texts), key=len)
        vectors: dict[str, bytes] = {}
        for start in range(0, len(distinct), _STRETCH):
            vectors |= self._through_cache(distinct[start : start + _STRETCH])
            if progress:
                progress(len(vectors) / len(distinct))
        if not texts:
            return np.empty((0, 1), np.float32)
        matrix = np.array([np.frombuffer(vectors[text], "<f4") for text in texts], np.float64)
        return matrix * inverse_root(np.einsum("ij,ij->i", matrix, matrix))[:, None]

    def _through_cache(self, texts: list[str]) -> dict[str, bytes]:
        keys = {text: hashlib.sha256(f"{self._identity}\0{text}".encode()).hexdigest() for text in texts}
        known = dict(self._cache.get_many(list(keys.values())))
        missing = [text for text in texts if keys[text] not in known]
        new = {}
        for start in range(0, len(missing), _BATCH):
            batch = missing[start : start + _BATCH]
            for text, vector in zip(batch, self._network.run(batch), strict=True):
                new[keys[text]] = vector.astype("<f4").tobytes()
        if new:
            self._cache.set_many(new)
        known |= new
        return {text: known[key] for text, key in keys.items()}

    @cached_property
    def _identity(self) -> str:
        """A folder's content may be replaced under the same name, so its files' digests stand for it."""
        folder = Path(self.model)
        if not folder.is_dir():
            # Under the bare name, older versions cached averages for models that ask for another pooling.
            return self.model if self.model == DEFAULT_MODEL else f"{self.model} pooled"
        network = _network_file(folder)
        parts = [_digest(file) for file in (network, *sorted(network.parent.glob(f"{network.name}?data*")))]
        modes = token_pooling.pooling_modes(folder)
        return " ".join(parts if modes == token_pooling.MEAN else [*parts, *modes])

    @cached_property
    def _network(self) -> "_Network":
        if not semantic_installed():
            raise InputError(
                "The semantic method needs an extra that is not installed: "
                "run `pip install '.[semantic]'` in Monalign's folder, or choose another method."
            )
        return _Network(Path(self.model) if Path(self.model).is_dir() else _download(self.model))


class _Network:
    def __init__(self, folder: Path) -> None:
        import onnxruntime
        import tokenizers

        network = _network_file(folder)
        try:
            tokenizer = tokenizers.Tokenizer.from_file(folder / "tokenizer.json")
            tokenizer.padding, tokenizer.truncation = None, tokenizers.Truncation(_MOST_TOKENS)
            self._tokenizer = tokenizer.compile()
            self._session = onnxruntime.InferenceSession(network, providers=["CPUExecutionProvider"])
        except Exception as error:  # Neither library has a narrower base class for its errors.
            raise InputError(f"The model in {folder} can't be loaded: {error}") from error
        self._modes = token_pooling.pooling_modes(folder)

    def run(self, texts: list[str]) -> np.ndarray:
        rows = [self._tokenizer.encode(text).ids for text in texts]
        lengths = np.array([len(row) for row in rows])
        mask = np.arange(max(lengths.max(), 1)) < lengths[:, None]
        ids = np.zeros(mask.shape, np.int64)
        ids[mask] = np.concatenate(rows)
        given = {"input_ids": ids, "attention_mask": mask.astype(np.int64), "token_type_ids": ids * 0}
        inputs: dict[str, Any] = {each.name: given[each.name] for each in self._session.get_inputs()}
        output = self._session.run(None, inputs)[0]
        if output.ndim == 2:
            return output
        return np.array(
            [token_pooling.pooled(output[n, :length], self._modes) for n, length in enumerate(lengths)]
        )


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _network_file(folder: Path) -> Path:
    for name in _NETWORKS:
        if (folder / name).is_file() and (folder / "tokenizer.json").is_file():
            return folder / name
    raise InputError(
        f"{folder} is not an embedding model: it needs tokenizer.json and {' or '.join(_NETWORKS)}."
    )


def _download(model: str) -> Path:
    from huggingface_hub import snapshot_download

    wanted = ["tokenizer.json", token_pooling.CONFIG, *_NETWORKS, *_WEIGHTS]
    try:
        return Path(snapshot_download(model, allow_patterns=wanted))
    except Exception as error:  # The client passes on the errors of whichever HTTP library it uses.
        raise InputError(
            f"The model {model} is not a folder and could not be downloaded ({type(error).__name__}). "
            f"Check its name and the network, or set {MODEL_VARIABLE} to a folder that holds "
            "tokenizer.json and model.onnx."
        ) from error
