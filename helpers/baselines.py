"""The forecasts that any model has to beat. Each function returns a method for `backtest`."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge

from helpers.backtest import Forecaster, Method
from helpers.panels import find_complete_rows, make_panel_windows, make_targets
from helpers.quantiles import LEVELS
from helpers.transforms import compute_log_offset

YEAR_DURATION = np.timedelta64(8766, "h")  # 365.25 days
MAX_CHANGE_COUNT = 156  # 3 years of weekly rows


def persistence(target: str = "cases") -> Method:
    """Forecast the last reported value at every horizon.

    Parameters
    ----------
    target : str
        Variable to forecast.

    Returns
    -------
    Method
        Gives point forecasts.
    """

    def fit_forecaster(train: pd.DataFrame, horizons: Sequence[int]) -> Forecaster:
        def make_forecast(history: pd.DataFrame) -> np.ndarray:
            last_values = history[target].ffill().iloc[-1]
            return np.outer(last_values, np.ones(len(horizons)))  # regions × horizons

        return make_forecast

    return fit_forecaster


def persistence_with_quantiles(target: str = "cases") -> Method:
    """Forecast the last reported value as the median, with quantiles from past changes.

    Parameters
    ----------
    target : str
        Variable to forecast.

    Returns
    -------
    Method
        Gives quantiles, from the log changes of the last 156 rows, each taken with both signs.
    """

    def fit_forecaster(train: pd.DataFrame, horizons: Sequence[int]) -> Forecaster:
        offsets = train[target].apply(compute_log_offset).to_numpy()
        log_level = np.log(train[target] + offsets)
        changes = make_targets(log_level, horizons) - log_level.ffill().to_numpy()[..., None]
        changes = changes[np.isfinite(changes).any(axis=(1, 2))][-MAX_CHANGE_COUNT:]
        factors = np.exp(np.nanquantile(np.concatenate([changes, -changes]), LEVELS, axis=0))
        forecast_median = persistence(target)(train, horizons)

        def make_forecast(history: pd.DataFrame) -> np.ndarray:
            values = (forecast_median(history) + offsets[:, None]) * factors - offsets[:, None]
            return np.moveaxis(values, 0, -1).clip(0)  # regions × horizons × levels

        return make_forecast

    return fit_forecaster


def seasonal_average(target: str = "cases") -> Method:
    """Forecast the mean of the rows nearest to the same date in earlier years.

    Parameters
    ----------
    target : str
        Variable to forecast.

    Returns
    -------
    Method
        Gives point forecasts; NaN where no earlier year has a value.
    """

    def fit_forecaster(train: pd.DataFrame, horizons: Sequence[int]) -> Forecaster:
        def make_forecast(history: pd.DataFrame) -> np.ndarray:
            dates, values = history.index, history[target].to_numpy(float)
            target_dates = pd.DatetimeIndex([dates[-1] + step * dates.freq for step in horizons])
            lag_years = (target_dates.to_numpy()[:, None] - dates.to_numpy()) / YEAR_DURATION
            half_row_years = (dates[-1] - dates[0]) / (len(dates) - 1) / 2 / YEAR_DURATION
            is_same_season = np.abs(lag_years - lag_years.round()) <= half_row_years
            row_mask = is_same_season & (lag_years > 0.5)  # horizons × dates
            totals = row_mask @ np.nan_to_num(values)
            value_counts = row_mask.astype(float) @ np.isfinite(values)
            return (totals / np.where(value_counts, value_counts, np.nan)).T

        return make_forecast

    return fit_forecaster


def autoregression(
    others: Sequence[str] = (), lags: int = 4, alpha: float = 1.0, target: str = "cases"
) -> Method:
    """Forecast by one ridge regression on recent values, pooled over all regions.

    Features are log(1 + value) minus the window's last such value, so regions of any size pool.

    Parameters
    ----------
    others : sequence of str
        Input variables besides `target`.
    lags : int
        Window length, in rows.
    alpha : float
        Ridge penalty.
    target : str
        Variable to forecast.

    Returns
    -------
    Method
        Gives point forecasts. It raises ValueError if no training window is complete.
    """

    def build_features(panel: pd.DataFrame) -> np.ndarray:
        log_tables = [np.log1p(panel[variable].ffill()) for variable in [target, *others]]
        log_windows = make_panel_windows(log_tables, lags)
        return (log_windows - log_windows[:, :, -1:]).reshape(*log_windows.shape[:2], -1)

    def fit_forecaster(train: pd.DataFrame, horizons: Sequence[int]) -> Forecaster:
        log_level = np.log1p(train[target])
        features = build_features(train)
        growth = make_targets(log_level, horizons) - log_level.to_numpy()[..., None]
        is_complete = find_complete_rows(features, growth)
        if not is_complete.any():
            raise ValueError(
                f"train has no complete sample in its {len(train)} rows; lags={lags} and "
                f"horizons={horizons} need {lags + max(horizons)} or more rows with values."
            )
        model = Ridge(alpha, fit_intercept=False).fit(features[is_complete], growth[is_complete])

        def make_forecast(history: pd.DataFrame) -> np.ndarray:
            last_features = np.nan_to_num(build_features(history)[-1])
            predicted_growth = model.predict(last_features).reshape(-1, len(horizons))
            last_log_level = np.log1p(history[target].ffill().iloc[-1].to_numpy())
            return np.expm1(last_log_level[:, None] + predicted_growth).clip(0)

        return make_forecast

    return fit_forecaster
