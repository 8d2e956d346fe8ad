"""Quantile forecasts: the levels, their scores, and the forecast hubs' file format."""

import numpy as np
import pandas as pd
import scoringrules

LEVELS = np.round([0.01, 0.025, *np.arange(1, 20) / 20, 0.975, 0.99], 3)  # those of the CDC's hubs
COLUMNS = [f"q{level:g}" for level in LEVELS]


def wis(forecasts: pd.DataFrame) -> pd.Series:
    """Compute the weighted interval score, which equals twice the mean pinball loss.

    Parameters
    ----------
    forecasts : DataFrame
        Output of `backtest`, with quantiles.

    Returns
    -------
    Series
        One score per row, in the unit of the target. Lower is better.
    """
    truth, quantiles = forecasts["truth"].to_numpy(), forecasts[COLUMNS].to_numpy()
    return pd.Series(scoringrules.crps_quantile(truth, quantiles, LEVELS), forecasts.index)


def covered(forecasts: pd.DataFrame, percent: int) -> pd.Series:
    """Test whether each central prediction interval contains the truth.

    Parameters
    ----------
    forecasts : DataFrame
        Output of `backtest`, with quantiles.
    percent : int
        Nominal coverage: 10, 20, ..., 90, 95 or 98.

    Returns
    -------
    Series
        1 or 0 per row; NaN where the truth is missing.
    """
    lower_bound = forecasts[f"q{(100 - percent) / 200:g}"]
    upper_bound = forecasts[f"q{(100 + percent) / 200:g}"]
    truth = forecasts["truth"]
    return truth.between(lower_bound, upper_bound).astype(float).where(truth.notna())


def hubverse(forecasts: pd.DataFrame, target: str) -> pd.DataFrame:
    """Convert one model's forecasts to a hubverse model-output table.

    Parameters
    ----------
    forecasts : DataFrame
        Output of `backtest`, with quantiles.
    target : str
        The hub's name for the target, such as "ili perc".

    Returns
    -------
    DataFrame
        One row per origin, location, horizon and quantile level.

    Raises
    ------
    ValueError
        If `forecasts` holds more than one model.
    """
    hub_names = {"origin": "origin_date", "region": "location", "date": "target_end_date"}
    keys = ["origin_date", "location", "target", "horizon", "target_end_date", "output_type"]
    table = forecasts.rename(columns=hub_names | dict(zip(COLUMNS, LEVELS, strict=True)))
    table = table.assign(target=target, output_type="quantile")
    if duplicate_count := table.duplicated(keys).sum():
        raise ValueError(
            f"forecasts must have one row per origin, region and horizon; got {duplicate_count} "
            "duplicates. Select one model first."
        )
    table = table.melt(keys, list(LEVELS), var_name="output_type_id")
    return table.sort_values([*keys, "output_type_id"], ignore_index=True)
