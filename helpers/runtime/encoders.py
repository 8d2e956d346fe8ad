"""Run a pretrained sentence encoder in a subprocess, and cache its vectors on disk."""

import hashlib
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from diskcache import Cache
from sklearn.preprocessing import normalize

from helpers.runtime.paths import get_cache_directory
from helpers.runtime.progress import track_progress
from helpers.runtime.subprocesses import run_in_subprocess


class EncoderUnavailableError(Exception):
    """The encoder is not on this machine and cannot be downloaded."""


def encode_with_cache(texts: list[str], model: str) -> np.ndarray:
    """Return each text's vector, encoding only those that are not in the cache.

    Parameters
    ----------
    texts : list of str
        At least one text.
    model : str
        A name on the Hugging Face hub, or a directory.

    Returns
    -------
    ndarray of shape (texts, dimensions)
        Rows of unit length, as float32.
    """
    directory = get_cache_directory() / "embeddings" / _hash_text(model).hex()[:16]
    vectors = _read_vectors(directory, texts)
    if new_texts := [text for text in dict.fromkeys(texts) if text not in vectors]:
        run_in_subprocess(_encode_and_store, new_texts, model, directory)
        vectors |= _read_vectors(directory, new_texts)
    return np.stack([vectors[text] for text in texts])


def _hash_text(text: str) -> bytes:
    """Return the cache key. It is a digest, so that the cache holds no copy of a reader's text."""
    return hashlib.sha256(text.encode()).digest()


def _open_cache(directory: Path) -> Cache:
    return Cache(str(directory), eviction_policy="none")


def _read_vectors(directory: Path, texts: list[str]) -> dict[str, np.ndarray]:
    with _open_cache(directory) as cache, cache.transact():  # one file lock for all the reads
        return {
            text: np.frombuffer(content, "float32")
            for text in texts
            if (content := cache.get(_hash_text(text))) is not None
        }


def _encode_and_store(texts: list[str], model: str, directory: Path) -> None:
    encoder = _load_encoder(model)
    texts_by_token_count = defaultdict(list)  # a batch of equal lengths needs no padding
    for text in texts:
        texts_by_token_count[len(encoder.tokenizer.tokenize(text))].append(text)
    with _open_cache(directory) as cache:
        for group in track_progress(texts_by_token_count.values(), "Embedding"):
            vectors = normalize(encoder.encode(group, batch_size=64).astype("float32"))
            with cache.transact():  # one commit per group, so an interrupted run resumes
                for text, vector in zip(group, vectors, strict=True):
                    cache.add(_hash_text(text), vector.tobytes())


def _load_encoder(model: str) -> Any:
    import torch
    import transformers
    from sentence_transformers import SentenceTransformer

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    # bfloat16 is three times as fast on processors that support it, and slower on others.
    dtype = torch.bfloat16 if _has_bfloat16(torch.cpu) else torch.float32
    try:
        return SentenceTransformer(model, model_kwargs={"dtype": dtype})
    except OSError as error:
        raise EncoderUnavailableError(str(error)) from None


def _has_bfloat16(cpu: Any) -> bool:
    if hasattr(cpu, "get_capabilities"):
        return bool(cpu.get_capabilities().get("avx512_bf16"))
    return cpu._is_avx512_bf16_supported()  # PyTorch 2.10 has no public equivalent
