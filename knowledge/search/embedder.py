"""Texts to unit vectors, through sentence-transformers."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from knowledge.search.model_files import HubModel

DEFAULT_EMBEDDER = "ibm-granite/granite-embedding-97m-multilingual-r2"
DEFAULT_REVISION = "d0638e6c9b1f30388df3fd3187951b547c422883"
MAX_TOKENS = 96
BATCH_SIZE = 16
_UNRELATED = (
    "How do I resume training from a checkpoint?",
    "The installer hangs on Windows",
    "Please publish the evaluation data",
    "Is there a dark theme for the dashboard?",
    "Audio output has a clicking noise",
    "Which licence covers the weights?",
)

Vectors = NDArray[np.float32]


class EmbedderError(RuntimeError):
    """The model could not be loaded."""


class Embedder:
    """A model from the Hugging Face hub or a folder, as `NAME` or `NAME@REVISION`. Loads at the first use."""

    def __init__(self, name: str, max_tokens: int = MAX_TOKENS) -> None:
        self.name = name
        self.model_name, self._wanted_revision = _split(name)
        self.max_tokens = max_tokens
        self._model: Any = None
        self._digest = ""
        self._lock = threading.Lock()
        # A new issue is embedded to be answered and again, moments apart, to be indexed.
        self._embed_one = lru_cache(maxsize=64)(lambda text: self._encode([text]))

    @cached_property
    def tag(self) -> str:
        """`NAME@REVISION`, stored with all that is made from its vectors. A folder must load to have one."""
        if _is_folder(self.model_name):
            with self._lock:
                self._load()
            return f"{self.model_name}@{self._digest}"
        with self._naming_faults():
            return f"{self.model_name}@{self._on_hub.commit}"

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One unit row per text, from its first `max_tokens` tokens."""
        if not texts:
            return np.empty((0, 0), np.float32)
        if len(texts) == 1:
            return self._embed_one(texts[0]).copy()
        by_length = sorted(range(len(texts)), key=lambda position: len(texts[position]))
        rows = np.concatenate(
            [
                self._encode([texts[position] for position in by_length[start : start + BATCH_SIZE]])
                for start in range(0, len(texts), BATCH_SIZE)
            ]
        )
        vectors: Vectors = rows[np.argsort(by_length)]
        return vectors

    def closeness(self, cosine: float) -> float:
        """A cosine on a scale that holds for any model: 0 for unrelated texts, 1 for the same text."""
        return (cosine - self._unrelated) / (1 - self._unrelated)

    @cached_property
    def _unrelated(self) -> float:
        vectors = self.embed(_UNRELATED)
        return float((vectors @ vectors.T)[np.triu_indices(len(vectors), 1)].mean())

    def _encode(self, batch: list[str]) -> Vectors:
        # Locked per batch, so that a new issue gets its turn during an import.
        with self._lock:
            self._load()
            rows = _run(self._model, batch)
        vectors: Vectors = rows / np.linalg.norm(rows, axis=1, keepdims=True)
        return vectors

    @cached_property
    def _on_hub(self) -> "HubModel":
        from knowledge.search.model_files import HubModel  # slow to load, and the webhook has no use for it

        return HubModel.resolve(self.model_name, self._wanted_revision)

    def _load(self) -> None:
        if self._model is None:
            with self._naming_faults():
                _silence_libraries()
                model = self._from_folder() if _is_folder(self.model_name) else self._from_hub()
            model.max_seq_length = min(self.max_tokens, model.max_seq_length or self.max_tokens)
            self._model = model.eval()

    def _from_folder(self) -> Any:
        from knowledge.search.model_files import check_folder, folder_digest

        folder = Path(self.model_name)
        check_folder(folder)
        self._digest = folder_digest(folder)
        if self._wanted_revision not in (None, self._digest):
            raise ValueError(f"the folder holds another revision, {self._digest}")
        return _open(folder)

    def _from_hub(self) -> Any:
        if folder := self._on_hub.cached():
            with suppress(Exception):  # a file may be cut short; any other cause is met again below
                return _open(folder)
        return _open(self._on_hub.download())

    @contextmanager
    def _naming_faults(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # the errors of the hub, the tokenizer and the weights share no class
            cause = " ".join(str(error).split())
            raise EmbedderError(f"cannot load the embedding model {self.name}: {cause}") from error


@cache
def load_embedder(name: str) -> Embedder:
    return Embedder(name)


def _split(name: str) -> tuple[str, str | None]:
    model, at, revision = name.rpartition("@")
    if at and not Path(name).is_dir():
        return model, revision or None
    return name, DEFAULT_REVISION if name == DEFAULT_EMBEDDER else None


def _is_folder(name: str) -> bool:
    return Path(name).is_dir() or name.startswith(("/", ".")) or name.count("/") > 1


def _silence_libraries() -> None:
    from transformers.utils import logging

    logging.disable_progress_bar()
    logging.set_verbosity_error()


def _open(folder: Path) -> Any:
    """Opens a folder. Given a name, the library would take a lost file for one that the model lacks."""
    # Imported late: torch takes seconds to load.
    import torch
    from sentence_transformers import SentenceTransformer

    if torch.cuda.is_available():
        has_bfloat16 = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        has_bfloat16 = torch.cpu.get_capabilities().get("avx512_bf16")
    options = {"dtype": torch.bfloat16 if has_bfloat16 else torch.float32}
    return SentenceTransformer(str(folder), model_kwargs=options, local_files_only=True)


def _run(model: Any, texts: list[str]) -> Vectors:
    """What `encode` does, less its checks of every layer at every call: a fifth of one text's time."""
    import torch
    from sentence_transformers.util import batch_to_device

    with torch.inference_mode():
        output = model(batch_to_device(model.preprocess(texts), model.device))
    return np.asarray(output["sentence_embedding"].float().cpu(), np.float32)
