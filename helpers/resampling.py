"""The circular block bootstrap behind `scores.bootstrap`, as weights on precomputed totals."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

MAX_DRAWS_PER_CHUNK = 100_000  # limits peak memory


def sum_by_unit(parts: pd.DataFrame, unit: str) -> np.ndarray:
    """Sum the rows that are always drawn together.

    Parameters
    ----------
    parts : DataFrame
        Additive columns. The index may have a level "seed".
    unit : str
        Index level to group by.

    Returns
    -------
    ndarray
        Units × columns × seeds.
    """
    if "seed" in parts.index.names:
        seeds = np.asarray(parts.index.get_level_values("seed"))
    else:
        seeds = np.zeros(len(parts), int)
    totals = parts.groupby([parts.index.get_level_values(unit), seeds]).sum()
    return (
        totals.unstack(fill_value=0).to_numpy().reshape(-1, parts.shape[1], len(pd.unique(seeds)))
    )


def resample_totals(totals: np.ndarray, block: int, repeats: int, seed: int) -> np.ndarray:
    """Resample the units in blocks and the seeds singly, and sum each resample.

    Parameters
    ----------
    totals : ndarray
        Units × columns × seeds.
    block, repeats, seed : int
        Block length in units, number of resamples, and random seed.

    Returns
    -------
    ndarray
        Resamples × columns.
    """
    unit_count, _, seed_count = totals.shape
    rng = np.random.default_rng(seed)
    units_last = np.moveaxis(totals, 0, -1).copy()  # the memory layout that einsum sums fastest
    # Subscripts: r is the resample, u the unit, c the column and s the seed.
    chunks = [
        np.einsum("ru,csu->rcs", unit_weights, units_last)
        for unit_weights in _draw_weights(unit_count, block, repeats, rng)
    ]
    seed_weights = np.concatenate(list(_draw_weights(seed_count, 1, repeats, rng)))
    return np.einsum("rcs,rs->rc", np.concatenate(chunks), seed_weights)


def _draw_weights(
    unit_count: int, block: int, repeats: int, rng: np.random.Generator
) -> Iterator[np.ndarray]:
    """Yield how often each unit is drawn, in chunks of resamples × units."""
    max_chunk_size = max(1, MAX_DRAWS_PER_CHUNK // unit_count)
    block_count = math.ceil(unit_count / block)
    for offset in range(0, repeats, max_chunk_size):
        chunk_size = min(max_chunk_size, repeats - offset)
        block_starts = rng.integers(unit_count, size=(chunk_size, block_count, 1))
        blocks = (block_starts + np.arange(block)) % unit_count
        resamples = blocks.reshape(chunk_size, -1)[:, :unit_count]
        yield np.array([np.bincount(indices, minlength=unit_count) for indices in resamples], float)
