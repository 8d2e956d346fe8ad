"""Time the public readers and text functions.

Each peer does only a part of the function's work, so its time is a reference and not a target.
"""

import tempfile
import uuid
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.timing import Timing, measure_seconds
from helpers.data import real

EUROPEAN_CSV_FORMAT = {"sep": ";", "decimal": ",", "date_format": "%d.%m.%Y"}


def time_read_series(row_count: int, use_peer: bool) -> Timing:
    """Time `read_series` on a long-format table with 2,500 days per region."""
    from helpers.tables import read_series

    dates = pd.date_range("2010", periods=2500)
    regions = [f"R{index}" for index in range(row_count // len(dates))]
    keys = pd.MultiIndex.from_product([regions, dates])
    rng = np.random.default_rng(row_count)
    table = keys.to_frame(index=False, name=["region", "date"]).assign(
        cases=rng.poisson(300, row_count), rain=rng.exponential(3, row_count).round(1)
    )
    return _time_reader(table, partial(read_series, region="R1"), use_peer)


def time_read_headlines(row_count: int, use_peer: bool) -> Timing:
    """Time `read_headlines` on the latest `row_count` real headlines."""
    from helpers.tables.headlines import read_headlines

    table = real.news.load_nyt_headlines()[["date", "headline"]].dropna().tail(row_count)
    return _time_reader(table, read_headlines, use_peer)


def time_score(headline_count: int, use_peer: bool) -> Timing:
    """Time `headlines.score`. Both implementations include the time to load the encoder."""
    from helpers import embeddings, headlines

    latest_headlines = real.news.load_nyt_headlines()["headline"].dropna().tail(headline_count)
    random_suffix = uuid.uuid4().hex[:3]  # makes every headline a miss in the embedding cache
    texts = list(latest_headlines + " " + random_suffix)

    def encode_texts() -> None:
        from sentence_transformers import SentenceTransformer

        SentenceTransformer(embeddings.MINILM).encode(texts)

    headlines.threshold()  # trains the classifier if it is not cached
    seconds = measure_seconds(encode_texts if use_peer else partial(headlines.score, texts))
    return Timing(seconds, f"{headline_count:,} headlines")


def time_summarise(character_count: int, use_peer: bool) -> Timing:
    """Time `reports.summarise` on `character_count` characters."""
    from helpers import reports

    return _time_text_function(reports.summarise, character_count, use_peer)


def time_extract_counts(character_count: int, use_peer: bool) -> Timing:
    """Time `reports.extract_counts` on `character_count` characters."""
    from helpers import reports

    return _time_text_function(reports.extract_counts, character_count, use_peer)


def _time_reader(table: pd.DataFrame, reader: Callable[[Path], object], use_peer: bool) -> Timing:
    """Time `reader`, or `pandas.read_csv`, on `table` written in `EUROPEAN_CSV_FORMAT`."""
    if use_peer:
        reader = partial(pd.read_csv, parse_dates=["date"], **EUROPEAN_CSV_FORMAT)
    with tempfile.TemporaryDirectory() as temporary_directory:
        path = Path(temporary_directory, "table.csv")
        table.to_csv(path, index=False, **EUROPEAN_CSV_FORMAT)
        seconds = measure_seconds(partial(reader, path))
    return Timing(seconds, f"{len(table):,} rows")


def _time_text_function(
    function: Callable[[str], object], character_count: int, use_peer: bool
) -> Timing:
    """Time `function`, or spaCy's pipeline, on WHO reports dated 2021 or later."""
    if use_peer:
        import spacy

        function = spacy.load("en_core_web_md")
    report_texts = real.who.load_reports().query("date >= '2021'")["text"]
    text = "\n\n".join(report_texts)[:character_count]
    function("On 3 May 2019 the ministry reported 12 cases in Lima.")  # warm-up: loads the models
    return Timing(measure_seconds(partial(function, text)), f"{character_count:,} characters")
