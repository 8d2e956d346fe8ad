"""Cached embeddings, from a tiny encoder that needs no download."""

import numpy as np
import pytest

from helpers.data import downloads
from helpers.embeddings import HASHING_ENCODER, embed
from helpers.runtime import encoders, paths
from helpers.runtime.subprocesses import run_in_subprocess

TEXTS = ["flu spreads", "cup final flu", "flu spreads", "", "secret"]


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv(paths.CACHE_VARIABLE, str(tmp_path / "cache"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")


def test_embed_returns_normalised_token_means_and_caches_them(tmp_path, monkeypatch):
    def save_encoder_and_pool_tokens(directory, texts):
        import torch
        from transformers import BertConfig, BertModel, BertTokenizer

        words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "flu", "spreads", "cup", "final"]
        tokenizer = BertTokenizer(vocab={word: index for index, word in enumerate(words)})
        torch.manual_seed(0)
        shape = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
        model = BertModel(BertConfig(vocab_size=len(words), **shape)).eval()
        tokenizer.save_pretrained(directory)
        model.save_pretrained(directory)
        states = (model(**tokenizer(text, return_tensors="pt"))[0][0] for text in texts)
        return np.array([state.mean(0).detach().numpy() for state in states])

    model_directory = str(tmp_path / "encoder")
    means = run_in_subprocess(save_encoder_and_pool_tokens, model_directory, TEXTS)
    expected = means / np.linalg.norm(means, axis=1, keepdims=True)
    actual = embed(TEXTS, model_directory)
    np.testing.assert_allclose(actual, expected, atol=0.02)  # bfloat16, where it is supported
    assert np.abs(actual[0] - actual[1]).max() > 0.1

    monkeypatch.setattr(encoders, "run_in_subprocess", lambda *_: pytest.fail("Encoded again."))
    np.testing.assert_array_equal(embed(TEXTS[::-1], model_directory), actual[::-1])
    cache_files = [path for path in paths.get_cache_directory().rglob("*") if path.is_file()]
    assert cache_files
    assert not any(b"secret" in path.read_bytes() for path in cache_files)


def test_unreachable_model_error_names_the_remedy():
    with pytest.raises(downloads.UnreachableError, match=r"no-such-model.*HF_HOME"):
        embed(["flu"], "outbreak-signals/no-such-model")


def test_hashing_encoder_reflects_spelling():
    virus, viruses, budget = embed(["virus", "Viruses", "budget"], HASHING_ENCODER)
    assert virus @ virus == pytest.approx(1)
    assert virus @ viruses > 0.5 > abs(virus @ budget)


@pytest.mark.parametrize("texts", ["one string", [], ["flu", None]])
def test_invalid_texts_raise(texts):
    with pytest.raises((TypeError, ValueError), match="texts must"):
        embed(texts)
