"""The book's own quantile forecaster for a weekly, seasonal series.

It predicts growth, the change in a logarithm, from three kinds of feature: the target's recent
changes, its changes at this time in other years, and the recent changes of other sources. One
robust regression per horizon gives the median, and its residuals give the other quantiles.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.linalg import matmul_toeplitz
from sklearn.linear_model import HuberRegressor

from helpers.backtest import Forecaster, Method
from helpers.quantiles import LEVELS
from helpers.transforms import compute_log_offset

MIN_TRAINING_WEEKS = 12  # with a known growth, for each horizon
HALF_LIFE_WEEKS = 312  # age at which a training week has half the sample weight
MEDIAN_WEEKS = 104  # window of the rolling median that the relative level is measured from
CONTEXT_WEEKS = 110  # rows of history that one forecast reads
NARROW_BANDWIDTH_DAYS = 3  # a seasonal mean that resolves a holiday
WIDE_BANDWIDTH_DAYS = 12  # a seasonal mean that resolves only the season
SOURCE_CHANGE_STD = 0.15  # each source's weekly changes are scaled to this standard deviation
MAX_WEEKLY_CHANGE = 0.5  # larger log changes are clipped in the features
HOLIDAY_FEATURE_VALUE = 0.3
DAYS_PER_YEAR = 365.25
LATEST_CHANGE_COLUMNS = slice(1, None, 3)  # of the recent features: lag 0 of each variable


class TooFewWeeksError(ValueError):
    """The series is too short, or has too many gaps, to fit the forecaster."""


def seasonal_growth(target: str = "cases", sources: Sequence[str] = ()) -> Method:
    """Forecast from recent and seasonal growth, with one model per region.

    Parameters
    ----------
    target : str
        Variable to forecast.
    sources : sequence of str
        Further input variables. Only their weekly differences are used, so pass a logarithm (see
        `search_index`) where relative change is what matters.

    Returns
    -------
    Method
        Gives quantiles. It raises ValueError unless the rows are weekly, and `TooFewWeeksError`
        if a horizon has fewer than 12 usable training weeks.
    """

    def fit_forecaster(train: pd.DataFrame, horizons: Sequence[int]) -> Forecaster:
        region_models = []
        for region in train[target]:
            column_indices = [train.columns.get_loc((name, region)) for name in (target, *sources)]
            model = _RegionModel(train.iloc[:, column_indices], horizons)
            region_models.append((model, column_indices))

        def make_forecast(history: pd.DataFrame) -> np.ndarray:
            values = history.to_numpy(float)
            week_index = (history.index[-1] - train.index[0]).days // 7
            forecasts = [
                model.predict_quantiles(values[:, column_indices], week_index)
                for model, column_indices in region_models
            ]
            return np.array(forecasts)

        return make_forecast

    return fit_forecaster


def search_index(terms: pd.DataFrame) -> pd.Series:
    """Combine search terms into one series by chaining their mean weekly log change.

    Parameters
    ----------
    terms : DataFrame
        Search volumes, weeks × terms. Google Trends prints 0 for "too few to report", so a change
        to or from 0 is excluded.

    Returns
    -------
    Series
        One value per week, on a natural-log scale.
    """
    return np.log(terms.where(terms > 0)).diff().mean(axis=1).cumsum()


class _RegionModel:
    """The model of one region. Column 0 of `train` is the target, and row 0 is week index 0."""

    def __init__(self, train: pd.DataFrame, horizons: Sequence[int]) -> None:
        if (np.diff(train.index) != np.timedelta64(7, "D")).any():
            raise ValueError(
                f"train must have weekly rows; got freq={train.index.freqstr!r}. "
                "Convert it with helpers.weeks.to_weeks."
            )
        target = train.iloc[:, 0]
        self.horizons = horizons
        self.start_date = train.index[0]
        self.log_offset = compute_log_offset(target)
        self.source_std = train.iloc[:, 1:].diff().std().replace(0, np.nan).to_numpy(float)
        _, self.recent_features = self._build_recent_features(train.to_numpy(float))
        log_level = np.log(target + self.log_offset)
        self.growth = np.column_stack([log_level.shift(-step) - log_level for step in horizons])
        sample_count = np.isfinite(self.growth).sum(axis=0).min()
        if sample_count < MIN_TRAINING_WEEKS:
            raise TooFewWeeksError(
                f"train has {sample_count} usable weeks for horizons={horizons}; "
                f"the forecaster needs {MIN_TRAINING_WEEKS}. Add earlier data."
            )

        week_count = len(train) + 52  # precompute the seasonal terms for one more year
        self.calendar_features = self._build_calendar_features(week_count)
        features = _build_features(self.recent_features, self.calendar_features[:, : len(train)])
        self.coefficients = _fit_coefficients(features, self.growth)
        self.residuals = self.growth - (features @ self.coefficients)[..., 0].T
        self.residual_scale = self._compute_residual_scale(week_count)

        # The last few years' residuals, in units of their mean size at that time of year.
        standardised = (self.residuals / self.residual_scale[: len(train)])[-HALF_LIFE_WEEKS:]
        quantiles = np.nanquantile(standardised, LEVELS, axis=0).T
        medians = np.nanmedian(standardised, axis=0)[:, None]
        # In-sample residuals underestimate the error, more so with fewer samples per feature.
        inflation_factor = 1 + features.shape[-1] / sample_count
        self.residual_quantiles = (quantiles - medians) * inflation_factor

    def predict_quantiles(self, history: np.ndarray, week_index: int) -> np.ndarray:
        """Return horizons × levels from `history`, whose last row is week `week_index`."""
        if week_index >= len(self.residual_scale):
            self.calendar_features = self._build_calendar_features(2 * week_index)
            self.residual_scale = self._compute_residual_scale(2 * week_index)
        log_level, recent_features = self._build_recent_features(history[-CONTEXT_WEEKS:])
        features = _build_features(recent_features[-1:], self.calendar_features[:, [week_index]])
        log_median = log_level[-1] + (features @ self.coefficients)[:, 0]
        deviations = self.residual_scale[week_index, :, None] * self.residual_quantiles
        return (np.exp(log_median + deviations) - self.log_offset).clip(0)

    def _build_recent_features(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the target's log level, and weeks × features.

        The features are the relative level, then each variable's changes at lags 0, 1 and 2.
        """
        log_level = pd.Series(np.log(values[:, 0] + self.log_offset)).ffill()
        relative_level = log_level - log_level.rolling(MEDIAN_WEEKS, min_periods=8).median()
        scaled = np.column_stack([log_level, SOURCE_CHANGE_STD * values[:, 1:] / self.source_std])
        padding = np.full((3, values.shape[1]), np.nan)
        changes = np.diff(scaled, axis=0, prepend=padding)
        changes = changes.clip(-MAX_WEEKLY_CHANGE, MAX_WEEKLY_CHANGE)
        lagged_changes = np.stack([changes[2:], changes[1:-1], changes[:-2]], axis=-1)
        features = np.column_stack([relative_level, lagged_changes.reshape(len(values), -1)])
        return log_level.to_numpy(), features

    def _build_calendar_features(self, week_count: int) -> np.ndarray:
        """Return the features that depend on the date alone: horizons × weeks × features."""
        dates = pd.date_range(self.start_date, periods=week_count + max(self.horizons), freq="7D")
        holidays = _encode_holidays(dates)
        current_holidays = holidays[:week_count]
        previous_holidays = _encode_holidays(dates[:week_count] - pd.Timedelta(weeks=1))
        latest_changes = self.recent_features[:, LATEST_CHANGE_COLUMNS]
        level_and_change = self.recent_features[:, :2]
        shared_columns = [
            _compute_seasonal_mean(latest_changes, week_count, NARROW_BANDWIDTH_DAYS),
            _compute_seasonal_mean(level_and_change, week_count, WIDE_BANDWIDTH_DAYS),
            current_holidays - previous_holidays,
        ]
        max_growth = 0.2 + 0.4 * np.sqrt(self.horizons)
        clipped_growth = self.growth.clip(-max_growth, max_growth)
        narrow_growth = _compute_seasonal_mean(clipped_growth, week_count, NARROW_BANDWIDTH_DAYS)
        wide_growth = _compute_seasonal_mean(clipped_growth, week_count, WIDE_BANDWIDTH_DAYS)
        features = []
        for index, horizon in enumerate(self.horizons):
            holiday_change = holidays[horizon : horizon + week_count] - current_holidays
            horizon_columns = [holiday_change, narrow_growth[:, index], wide_growth[:, index]]
            features.append(np.column_stack(shared_columns + horizon_columns))
        return np.array(features)

    def _compute_residual_scale(self, week_count: int) -> np.ndarray:
        """Return the seasonal mean absolute residual, shrunk to the overall: weeks × horizons."""
        magnitudes = np.abs(self.residuals)
        overall_mean = np.nanmean(magnitudes, axis=0)
        excess = _compute_seasonal_mean(magnitudes - overall_mean, week_count, WIDE_BANDWIDTH_DAYS)
        return overall_mean + 0.7 * excess + 1e-9


def _build_features(recent_features: np.ndarray, calendar_features: np.ndarray) -> np.ndarray:
    """Return the regression inputs, horizons × weeks × features, with 0 for a missing value."""
    relative_level, target_changes = recent_features[:, :1], recent_features[:, 1:3]
    # An interaction term: a rise predicts more during an epidemic, when the level is high.
    shared = np.column_stack([recent_features, target_changes * relative_level.clip(0, 1)])
    per_horizon = np.broadcast_to(shared, (len(calendar_features), *shared.shape))
    features = np.dstack([per_horizon, calendar_features])
    # The calendar features start with each variable's seasonal change. Set it to 0 where that
    # variable's latest change is missing.
    has_change = np.isfinite(recent_features[:, LATEST_CHANGE_COLUMNS])
    features[..., shared.shape[1] : shared.shape[1] + has_change.shape[1]] *= has_change
    return np.nan_to_num(features)


def _fit_coefficients(features: np.ndarray, growth: np.ndarray) -> np.ndarray:
    """Fit one Huber regression per horizon, and return horizons × features × 1."""
    age_weeks = np.arange(len(growth))[::-1]
    weights = 0.5 ** (age_weeks / HALF_LIFE_WEEKS)
    coefficients = []
    for horizon_features, horizon_growth in zip(features, growth.T, strict=True):
        is_known = np.isfinite(horizon_growth)
        sample_weights = weights[is_known] / weights[is_known].mean()
        regression = HuberRegressor(epsilon=1.1, alpha=3, fit_intercept=False, max_iter=1000)
        regression.fit(horizon_features[is_known], horizon_growth[is_known], sample_weights)
        coefficients.append(regression.coef_)
    return np.array(coefficients)[..., None]


def _compute_seasonal_mean(values: np.ndarray, week_count: int, bandwidth_days: int) -> np.ndarray:
    """Return, for `week_count` weeks, the mean of `values` near the same day in *other* years.

    The Gaussian-weighted mean shrinks towards 0 where there are few values. A weight depends only
    on the lag between two weeks, so the weight matrix is Toeplitz and is never materialised.
    """
    half_year = DAYS_PER_YEAR / 2
    lag_days = 7 * np.arange(week_count)
    seasonal_distance = (lag_days + half_year) % DAYS_PER_YEAR - half_year
    weights = np.exp(-0.5 * (seasonal_distance / bandwidth_days) ** 2) * (lag_days > half_year)
    values_and_mask = np.hstack([np.nan_to_num(values), np.isfinite(values)])
    weighted_sums = matmul_toeplitz((weights, weights[: len(values)]), values_and_mask)
    value_totals, weight_totals = np.hsplit(weighted_sums, 2)
    return value_totals / (weight_totals + 0.5)


def _encode_holidays(week_ends: pd.DatetimeIndex) -> np.ndarray:
    """Return weeks × 3 flags for Christmas, New Year and US Thanksgiving: routine visits drop."""
    thursdays = week_ends - pd.to_timedelta((week_ends.day_of_week - 3) % 7, unit="D")
    has_christmas = (week_ends.month == 12) & (week_ends.day >= 25)
    has_new_year = (week_ends.month == 1) & (week_ends.day <= 7)
    has_thanksgiving = (thursdays.month == 11) & thursdays.day.isin(range(22, 29))
    return HOLIDAY_FEATURE_VALUE * np.column_stack([has_christmas, has_new_year, has_thanksgiving])
