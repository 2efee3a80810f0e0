"""A small sentence encoder, fetched on first use and run on the CPU with ONNX Runtime."""

from __future__ import annotations

import hashlib
import logging
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from extractor.errors import ExtractorError

logger = logging.getLogger(__name__)

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
WEIGHTS, TOKENIZER = "onnx/model_quantized.onnx", "tokenizer.json"
DIGESTS = {
    WEIGHTS: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    TOKENIZER: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
}

_MAX_TOKENS = 16
_MAX_CACHED = 20_000


class EncoderUnavailable(ExtractorError):
    """The encoder's files or libraries cannot be had."""


class SentenceEncoder:
    """all-MiniLM-L6-v2 at 8 bits. Each text is encoded once."""

    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER)).compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(folder / WEIGHTS, options, providers=["CPUExecutionProvider"])
        self._vectors: dict[str, Any] = {}
        self._lock = threading.Lock()

    def similarities(self, queries: Sequence[str], texts: Sequence[str]) -> list[list[float]]:
        """The cosine of each query with each text."""
        with self._lock:
            if len(self._vectors) > _MAX_CACHED:
                self._vectors.clear()
            rows, columns = ([self._vector(text) for text in group] for group in (queries, texts))
        return [[float(row @ column) for column in columns] for row in rows]

    def _vector(self, text: str) -> Any:
        """One text a run: the model quantizes by batch, so in a batch a text's vector would depend on the others."""
        import numpy

        if text not in self._vectors:
            *words, end = self._tokenizer.encode(text, padding=None).ids
            ids = numpy.array([[*words[:_MAX_TOKENS], end]], dtype=numpy.int64)
            inputs = {"input_ids": ids, "attention_mask": numpy.ones_like(ids), "token_type_ids": numpy.zeros_like(ids)}
            vector = self._session.run(None, inputs)[0][0].mean(axis=0)
            self._vectors[text] = vector / numpy.linalg.norm(vector)
        return self._vectors[text]


def load_encoder(source: str) -> SentenceEncoder:
    """From a folder; or, for "auto", from Hugging Face's cache, fetched if need be. Raises EncoderUnavailable."""
    try:
        folder = _fetched() if source == "auto" else Path(source).expanduser()
        for name, digest in DIGESTS.items():
            if hashlib.sha256((folder / name).read_bytes()).hexdigest() != digest:
                raise EncoderUnavailable(f"{folder / name} is not the expected file; delete it to fetch it again")
        return SentenceEncoder(folder)
    except (ImportError, OSError) as error:
        raise EncoderUnavailable(" ".join(str(error).split())[:200]) from error


def _fetched() -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.utils.tqdm import disable_progress_bars

    for name in DIGESTS:
        if not isinstance(path := try_to_load_from_cache(REPOSITORY, name, revision=REVISION), str):
            logger.info("Fetching %s of %s, to match fields to slots by their meaning", name, REPOSITORY)
            with disable_progress_bars():
                path = hf_hub_download(REPOSITORY, name, revision=REVISION, token=False)
    return Path(str(path)).parent
