"""Simulated Indian tables, with planted flaws in the study's and a rain effect on outbreaks."""

import numpy as np
import pandas as pd

from helpers.data.real.india import (
    DISEASE_PATTERNS,
    MONTHS,
    WEATHER_COLUMNS,
    WEATHER_MONTHS,
    YEARLY_FILES,
)

STATES = [f"State {letter}" for letter in "ABCDEFGHIJKL"]
PLANTED_RAIN_EFFECT = 0.4  # on log outbreaks, for one standard deviation of rain two months before
RAIN_ANOMALIES = pd.DataFrame(
    np.random.default_rng(0).normal(size=(len(WEATHER_MONTHS), len(STATES))), WEATHER_MONTHS, STATES
)
MONSOON_CYCLE = pd.Series(np.cos(2 * np.pi * (WEATHER_MONTHS.month - 8) / 12), WEATHER_MONTHS)

DAYS = pd.date_range("2012", "2019-12-31", name="date")
SYMPTOMS = ["Fever", "Cough", "Headache", "Nausea", "Rash", "Fatigue", "Chills", "Cramps"]
SYMPTOMS += ["Vomiting", "Dizziness", "Back pain", "Sore throat"]
DEATHS_ONLY_DISEASES = ["Diarrhea", "Pneumonia", "Unsafe Sanitation"]


def load_delhi_weather() -> pd.DataFrame:
    """Simulate seasonal weather, days × the values of `WEATHER_COLUMNS`."""
    rng = np.random.default_rng(1)
    seasonal_cycle = np.cos(2 * np.pi * (DAYS.day_of_year.to_numpy() - 180) / 365.25)
    means_and_amplitudes = [
        (25, 10),
        (9, 2),
        (210, 40),
        (29, -0.2),
        (60, 15),
        (80, 20),
        (1.3, 0.4),
        (1, 1),
    ]
    values = [
        mean + amplitude * rng.normal(seasonal_cycle, 0.25)
        for mean, amplitude in means_and_amplitudes
    ]
    phrases = np.where(
        seasonal_cycle < -0.7, "Fog", rng.choice(["Haze", "Fair", "Cloudy"], len(DAYS))
    )
    columns = dict(zip(WEATHER_COLUMNS.values(), [*values, phrases], strict=True))
    return pd.DataFrame(columns, DAYS)


def load_yearly_sources() -> pd.DataFrame:
    """Simulate totals that fall by 3% a year, years × diseases."""
    years = pd.Index(DAYS.year.unique(), name="year")
    initial_totals = [4e3, 2e7, 8e5, 4e5, 250, 1e6, 3e5]
    totals = np.outer(0.97 ** np.arange(len(years)), initial_totals)
    return pd.DataFrame(totals, years, list(YEARLY_FILES))


def load_study_rows() -> pd.DataFrame:
    """Simulate the study's rows: yearly totals split at random, weather joined on swapped dates.

    The join swaps day and month wherever the result is a valid date.
    """
    rng, days = np.random.default_rng(2), DAYS[DAYS.day % 4 == 1]
    series_by_disease = {}
    for disease, totals in load_yearly_sources().items():
        shares = pd.Series(rng.gamma(4, size=len(days)), days)
        shares /= shares.groupby(days.year).transform("sum")
        series_by_disease[disease] = (shares * totals[days.year].to_numpy()).round()
    covid_cases = pd.Series(rng.gamma(2, 2e4, len(days)), days)
    series_by_disease["Covid-19"] = covid_cases.round().loc["2018":]
    months = days[days.day == 1]
    waves = np.convolve(rng.normal(size=len(months) + 3), np.full(4, 0.4), "valid")
    series_by_disease["Influenza"] = pd.Series(4e4 * np.exp(waves), months)

    tables = []
    for disease, values in series_by_disease.items():
        table = values.to_frame(
            "deaths" if disease in DEATHS_ONLY_DISEASES else "cases"
        ).reset_index()
        symptoms = "; ".join(rng.choice(SYMPTOMS, 4, replace=False))
        tables.append(table.assign(disease=disease, symptoms=symptoms))
    rows = pd.concat(tables, ignore_index=True)[["date", "disease", "cases", "deaths", "symptoms"]]
    swapped_dates = [
        date.replace(month=date.day, day=date.month) if date.day <= 12 else date
        for date in rows["date"]
    ]
    return rows.join(load_delhi_weather().loc[swapped_dates].reset_index(drop=True))


def load_conditions() -> pd.DataFrame:
    """Simulate 60 medical conditions, with random lists of symptoms and high-risk groups."""
    rng = np.random.default_rng(3)
    options_by_column = {
        "symptoms": (SYMPTOMS, 4),
        "age": (["< 1", "1-4", "5-14", "15-29", "30-44", "45-59", "60-74", "75+"], 2),
        "gender": (["female", "male"], 1),
        "race": (["group A", "group B", "group C"], 1),
    }
    names = pd.Index([f"Condition {number}" for number in range(60)], name="name")
    columns = {
        column: [rng.choice(options, sample_size, replace=False).tolist() for _ in names]
        for column, (options, sample_size) in options_by_column.items()
    }
    return pd.DataFrame(columns, names)


def load_outbreaks(rain_effect: float = PLANTED_RAIN_EFFECT) -> pd.DataFrame:
    """Simulate seasonal outbreak counts that depend on earlier rain, but not on temperature.

    Parameters
    ----------
    rain_effect : float
        Change in the log rate per standard deviation of the rain anomaly two months earlier.

    Returns
    -------
    DataFrame
        Counts, months × (disease, state).
    """
    rng = np.random.default_rng(4)
    log_rate = (rain_effect * RAIN_ANOMALIES.shift(2)).add(0.8 * MONSOON_CYCLE, axis=0).loc[MONTHS]
    counts = {}
    for disease in DISEASE_PATTERNS:
        rate = np.exp(log_rate + rng.normal(-0.7, 0.8, len(STATES)))
        counts[disease] = pd.DataFrame(rng.poisson(rate), MONTHS, STATES)
    return pd.concat(counts, axis=1, names=["disease", "state"])


def load_rain() -> pd.DataFrame:
    """Simulate rain (mm), months × states."""
    return 60 * np.exp((0.4 * RAIN_ANOMALIES).add(1.5 * MONSOON_CYCLE, axis=0))


def load_temperature() -> pd.DataFrame:
    """Simulate mean temperature (°C), months × states."""
    noise = np.random.default_rng(5).normal(26, 0.8, RAIN_ANOMALIES.shape)
    return pd.DataFrame(noise, WEATHER_MONTHS, STATES).add(5 * MONSOON_CYCLE, axis=0)
