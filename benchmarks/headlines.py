"""Time the training and the keyword scan of chapter 4."""

import time
from typing import Any

import numpy as np

from benchmarks.chapter_cells import time_cells
from benchmarks.timing import Timing
from helpers.data import downloads, practice, real
from helpers.headlines.keywords import find_keywords, match_with_spacy

EPOCH_COUNT = 6  # fixed for every network, so that early stopping favours neither implementation


def time_training(use_peer: bool) -> Timing:
    """Time the study's 4 networks. The peer computes all 100 time steps of every headline."""
    overrides: dict[str, Any] = {
        "FEW_EPOCHS": EPOCH_COUNT,
        "ALL_EPOCHS": EPOCH_COUNT,
        "PATIENCE": None,
    }
    if use_peer:
        overrides["trim"] = lambda token_ids: token_ids
    timing = time_cells("04_headline_attention", overrides, use_peer)
    return Timing(timing.seconds, f"{EPOCH_COUNT} epochs of {timing.size}")


def time_keyword_scan(headline_count: int, use_peer: bool) -> Timing:
    """Time the keyword rule on the data set, repeated cyclically to `headline_count` rows."""
    is_real = downloads.should_use_real_data("auto", ["nyt_headlines"])
    data_package = real if is_real else practice
    headlines = data_package.news.load_nyt_headlines()["headline"].dropna()
    headlines = headlines.iloc[np.arange(headline_count) % len(headlines)]
    scan_headlines = match_with_spacy if use_peer else find_keywords
    match_with_spacy([])  # warm-up: excludes the import of spaCy from both timings
    start_time = time.perf_counter()
    keywords = scan_headlines(headlines)
    seconds = time.perf_counter() - start_time
    if use_peer and list(keywords) != list(find_keywords(headlines)):
        raise AssertionError("find_keywords and match_with_spacy returned different keywords.")
    data_source = "real" if is_real else "simulated"
    return Timing(seconds, f"{headline_count:,} headlines, {data_source} data")
