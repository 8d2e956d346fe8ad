"""Simulated epidemics whose searches lead their cases by a known number of weeks."""

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from helpers.panels import make_panel

PLANTED_LEAD = 2  # weeks by which simulated searches lead simulated cases


def load_saudi_cases() -> pd.DataFrame:
    """Simulate daily cases, days × 13 regions, with one wave per region."""
    days = pd.date_range("2020-03-02", "2020-08-05", name="date")
    regions = ["Riyadh", *(f"Region {number}" for number in range(2, 14))]
    rng = np.random.default_rng(1)
    peak_days = rng.normal(110, 15, len(regions))
    wave = np.exp(-(((np.arange(len(days))[:, None] - peak_days) / 35) ** 2))
    cases = rng.poisson(wave * np.geomspace(1500, 40, len(regions)))
    return pd.DataFrame(cases, days, pd.Index(regions, name="region"), dtype=float)


def load_saudi_searches() -> pd.DataFrame:
    """Simulate national search interest (0–100), 52 weeks × 3 terms."""
    weeks = pd.date_range("2019-11-23", periods=52, freq="W-SAT", name="date")
    wave = np.exp(-(((np.arange(52)[:, None] - 30 + PLANTED_LEAD) / 5) ** 2))
    searches = 10 + 80 * wave + np.random.default_rng(2).uniform(0, 10, (52, 3))
    return pd.DataFrame(searches.round(), weeks, ["COVID-19 symptoms", "fever", "dry cough"])


def load_country_days() -> pd.DataFrame:
    """Simulate a daily panel of five countries: cases, symptom searches and time at home."""
    days = pd.date_range("2020-01-01", "2022-09-17", name="date")
    regions = ["Australia", "Ireland", "New Zealand", "Singapore", "United Kingdom"]
    terms = ["fever", "cough", "anosmia", "at home"]
    panel = _simulate_epidemics(days, regions, terms, PLANTED_LEAD)
    panel.loc["2021-05-01":"2021-06-15", ("anosmia", "Ireland")] = np.nan  # a gap to interpolate
    return panel


def load_us_weeks(lead: int | None = PLANTED_LEAD) -> pd.DataFrame:
    """Simulate a weekly panel of 50 regions: cases, tests and searches.

    Parameters
    ----------
    lead : int or None
        Weeks by which searches lead cases. With None, searches have the same variance but follow
        an independent epidemic.

    Returns
    -------
    DataFrame
        A panel, weeks × (variable, region).
    """
    weeks = pd.date_range("2020-01-25", "2021-04-17", freq="W-SAT", name="date")
    regions = [f"S{number:02}" for number in range(1, 51)]
    terms = ["fever", "cough", "breathlessness", "low fever"]
    panel = _simulate_epidemics(weeks, regions, terms, lead)
    cases, rng = panel["cases"], np.random.default_rng(3)
    test_counts = {
        "positive tests": (cases * rng.lognormal(0, 0.1, cases.shape)).round(),
        "tests": (200 * cases**0.7 * rng.lognormal(0, 0.1, cases.shape)).round(),
    }
    return panel[["cases"]].join(make_panel(test_counts)).join(panel.drop(columns="cases", level=0))


def _simulate_epidemics(
    dates: pd.DatetimeIndex, regions: list[str], terms: list[str], lead: int | None
) -> pd.DataFrame:
    """Return a panel of "cases" and of `terms`, which lead the cases by `lead` weeks."""
    rng = np.random.default_rng(0)
    elapsed_weeks = np.asarray((dates - dates[0]).days) / 7
    simulated_week_count, burn_in_weeks = 300, 50

    def simulate_log_incidence() -> np.ndarray:
        """Return regions × weeks of a damped oscillator with a period of about six months."""
        shocks = rng.normal(0, 0.12, (len(regions), simulated_week_count))
        return lfilter([1], [1, -1.65, 0.73], shocks)

    def interpolate_at_dates(weekly_values: np.ndarray, offset_weeks: int) -> np.ndarray:
        """Return dates × regions of `weekly_values`, sampled `offset_weeks` after each date."""
        sample_weeks = elapsed_weeks + burn_in_weeks + offset_weeks
        week_grid = np.arange(simulated_week_count)
        return np.array([np.interp(sample_weeks, week_grid, row) for row in weekly_values]).T

    log_incidence = simulate_log_incidence()
    case_signal = interpolate_at_dates(log_incidence, 0)
    if lead is None:
        search_signal = interpolate_at_dates(simulate_log_incidence(), 0)
    else:
        search_signal = interpolate_at_dates(log_incidence, lead)
    noise = rng.normal(0, 1, (len(terms) + 1, len(dates), len(regions)))
    arrays = {"cases": rng.poisson(3000 * np.exp(case_signal + 0.05 * noise[-1]))}
    for term_index, term in enumerate(terms):
        arrays[term] = 5 * np.exp(0.3 * search_signal + 0.02 * noise[term_index])
    return make_panel(
        {name: pd.DataFrame(array, dates, regions, dtype=float) for name, array in arrays.items()}
    )
