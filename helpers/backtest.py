"""The book's one back-test: rolling origin, over one series or a panel.

A *method* is a function ``method(train, horizons)`` that fits a model on the panel `train` and
returns a forecaster. A *forecaster* is a function of the panel up to an origin. It returns an array
of regions × horizons, or of regions × horizons × `quantiles.LEVELS`. Neither receives a row after
its origin.
"""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pandas as pd

from helpers import parallel, quantiles
from helpers.panels import ensure_panel

type Forecaster = Callable[[pd.DataFrame], np.ndarray]
type Method = Callable[[pd.DataFrame, Sequence[int]], Forecaster]


def backtest(
    data: pd.DataFrame,
    methods: Mapping[str, Method],
    *,
    start: str | pd.Timestamp,
    horizons: Sequence[int] = (1, 2, 3, 4),
    refit_every: int = 1,
    target: str = "cases",
) -> pd.DataFrame:
    """Forecast `target` with each method, from every date from `start` on.

    Parameters
    ----------
    data : DataFrame
        A panel, or a table of dates × variables.
    methods : mapping of str to method
        The keys become the model names.
    start : str or Timestamp
        First origin.
    horizons : sequence of int
        Numbers of rows ahead.
    refit_every : int
        Number of origins per fold. Each fold is one fit, and one job for `parallel.each`.
    target : str
        Variable to forecast.

    Returns
    -------
    DataFrame
        Columns model, origin, region, horizon, date, forecast and truth (NaN after the end of
        `data`). Quantiles add the columns q0.01 to q0.99, and their median is the forecast.

    Raises
    ------
    ValueError
        If the dates are unsorted, unevenly spaced or all before `start`, a horizon or
        `refit_every` is below 1, or a forecast has the wrong shape.
    """
    panel = _ensure_frequency(ensure_panel(data))
    origins = panel.loc[start:].index
    if origins.empty:
        raise ValueError(f"data ends on {panel.index[-1]:%Y-%m-%d}, before start={start}.")
    if min(horizons) < 1 or refit_every < 1:
        raise ValueError(f"horizons and refit_every must be >= 1; got {horizons}, {refit_every}.")

    folds = [origins[index : index + refit_every] for index in range(0, len(origins), refit_every)]
    jobs = [
        (model_name, method, panel.loc[: fold[-1]], fold, horizons, target)
        for model_name, method in methods.items()
        for fold in folds
    ]
    forecasts = pd.concat(parallel.each(_run_fold, jobs, "Back-test"))
    truth = panel[target].melt(ignore_index=False, var_name="region", value_name="truth")
    truth = truth.rename_axis("date").reset_index()
    return forecasts.merge(truth, how="left", on=["date", "region"])


def _run_fold(
    model_name: str,
    method: Method,
    panel: pd.DataFrame,
    origins: pd.DatetimeIndex,
    horizons: Sequence[int],
    target: str,
) -> pd.DataFrame:
    """Fit `method` at the first of `origins`, and return its forecasts from all of them."""
    # Pass copies, so that a method that mutates its input cannot affect another forecast.
    forecaster = method(panel.loc[: origins[0]].copy(), horizons)
    forecasts = np.array([forecaster(panel.loc[:origin].copy()) for origin in origins], float)
    regions = panel[target].columns
    expected_shape = (len(regions), len(horizons))
    if forecasts.shape[1:3] != expected_shape:
        raise ValueError(
            f"methods[{model_name!r}] must forecast regions × horizons = {expected_shape}; "
            f"got shape {forecasts.shape[1:]}."
        )
    index = pd.MultiIndex.from_product([[model_name], origins, regions, horizons])
    table = index.to_frame(index=False, name=["model", "origin", "region", "horizon"])
    dates = np.stack([origins.shift(horizon, panel.index.freq) for horizon in horizons], axis=-1)
    table["date"] = np.broadcast_to(dates[:, None], forecasts.shape[:3]).ravel()
    if forecasts.ndim == 3:
        return table.assign(forecast=forecasts.ravel())
    quantile_table = pd.DataFrame(forecasts.reshape(len(table), -1), columns=quantiles.COLUMNS)
    return table.assign(forecast=quantile_table["q0.5"]).join(quantile_table)


def _ensure_frequency(panel: pd.DataFrame) -> pd.DataFrame:
    """Return `panel` with `index.freq` set. Horizons count rows, so rows must be evenly spaced."""
    if isinstance(panel.index, pd.DatetimeIndex) and panel.index.freq is None:
        panel = panel.set_axis(pd.DatetimeIndex(panel.index, freq="infer"))
    frequency = getattr(panel.index, "freq", None)
    is_sorted = panel.index.is_monotonic_increasing
    if not (frequency and is_sorted):
        raise ValueError(
            f"data must have sorted, evenly spaced dates; got freq={frequency}, "
            f"sorted={is_sorted}. helpers.tables.read_panel(data) gives evenly spaced weeks."
        )
    return panel
