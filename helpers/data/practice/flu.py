"""Simulated flu seasons. Cold anomalies raise ILI, and searches and tweets track it."""

from functools import cache
from itertools import product

import numpy as np
import pandas as pd

from helpers.data.real.flu import GREEK_MEASURES

WEEKS = pd.date_range("1997-01-04", "2019-09-14", freq="W-SAT", name="date")
SEASONAL_CYCLE = np.cos(2 * np.pi * (WEEKS.day_of_year.to_numpy() - 25) / 365.25)
COLD_ANOMALIES = np.random.default_rng(0).normal(size=len(WEEKS))
PLANTED_COLD_EFFECT = 0.06  # on next week's log ILI, for one standard deviation of cold
EUROPE_DATE_SHIFT = "1828D"  # moves the end of WEEKS to 2024, and each week's end to a Sunday

SYMPTOMS = ["flu", "fever", "cough", "cold", "influenza", "pneumonia", "throat", "sneeze"]
TOPICS = ["remedy", "test", "medicine", "child", "doctor", "vaccine", "symptom", "season", "school"]
TOPICS += ["hospital", "winter"]


@cache
def _simulate_ili() -> pd.Series:
    """Return weekly ILI (%): a seasonal cycle plus an AR(2) anomaly, on the log scale."""
    shocks = np.random.default_rng(1).normal(0, 0.06, len(WEEKS))
    log_anomaly = np.zeros(len(WEEKS))
    for index in range(2, len(WEEKS)):
        autoregressive_term = 1.4 * log_anomaly[index - 1] - 0.5 * log_anomaly[index - 2]
        cold_term = PLANTED_COLD_EFFECT * COLD_ANOMALIES[index - 1]
        log_anomaly[index] = autoregressive_term + cold_term + shocks[index]
    return pd.Series(1.6 * np.exp(0.6 * SEASONAL_CYCLE + log_anomaly), WEEKS)


def load_us_ili() -> pd.DataFrame:
    """Simulate national weeks: "ili" (% of visits) and "visits" (all visits)."""
    visits = np.linspace(1e5, 1e6, len(WEEKS)) * (1 + 0.2 * SEASONAL_CYCLE)
    return pd.DataFrame({"ili": _simulate_ili(), "visits": visits.round()}).loc["1997-10-04":]


def _simulate_weather(columns: list[str]) -> pd.DataFrame:
    """Return weeks × `columns`: noise in the rain columns, noisy temperature in all others."""
    noise = np.random.default_rng(2).normal(size=(len(WEEKS), len(columns)))
    temperature = 15 - 10 * SEASONAL_CYCLE - 2 * COLD_ANOMALIES
    table = pd.DataFrame(temperature[:, None] + noise, WEEKS, columns)
    rain_columns = [column for column in columns if column.endswith(("prcp", "Ac_R"))]
    table[rain_columns] = np.abs(noise[:, : len(rain_columns)]) * 3
    return table


def load_us_weather() -> pd.DataFrame:
    """Simulate weekly temperature (°C) and rain (mm/day), for ten regions and the nation."""
    regions = [*(f"R{number:02}" for number in range(1, 11)), "USA"]
    columns = [f"{region}.{measure}" for region in regions for measure in ("Tmax", "Tmin", "prcp")]
    return _simulate_weather(columns).loc[:"2017-01-21"]


def load_us_searches() -> pd.DataFrame:
    """Simulate search interest (0–100), weeks × 86 terms."""
    ili = _simulate_ili().loc["2004-01-10":"2015-11-14"]
    terms = [" ".join(pair) for pair in product(SYMPTOMS, TOPICS)][:86]
    noise = np.random.default_rng(3).lognormal(0, 0.2, (len(ili), len(terms)))
    table = pd.DataFrame(ili.to_numpy()[:, None] * noise, ili.index, terms)
    return (100 * table / table.max()).round()


def load_us_tweet_counts() -> pd.Series:
    """Simulate the weekly national count of tweets about flu."""
    ili = _simulate_ili().loc["2013-08-10":"2016-06-04"]
    return (4000 * ili * np.random.default_rng(4).lognormal(0, 0.2, len(ili))).round()


def load_tweets() -> pd.DataFrame:
    """Simulate the account, date and text of 25 tweets a week. The share on flu tracks ILI."""
    rng = np.random.default_rng(5)
    ili = _simulate_ili().loc["2011-08-27":"2015-04-11"].repeat(25)
    is_about_flu = rng.random(len(ili)) < 0.05 * ili
    subjects = np.where(is_about_flu, rng.choice(SYMPTOMS, len(ili)), "diet")
    texts = [f"New {subject} {' and '.join(rng.choice(TOPICS, 2))} report" for subject in subjects]
    dates = ili.index - pd.to_timedelta(rng.integers(7, size=len(ili)), unit="D")
    table = pd.DataFrame({"account": "simulated", "date": dates, "text": texts})
    return table.sort_values("date", ignore_index=True)


def _shift_to_iso_weeks(table: pd.DataFrame) -> pd.DataFrame:
    return table.shift(freq="1D")  # ISO weeks end a day later


def load_greece_ili() -> pd.DataFrame:
    """Simulate weekly ILI cases ("ili") and all visits ("visits")."""
    table = pd.DataFrame(
        {"ili": 90 * _simulate_ili(), "visits": 11_000 + 3000 * SEASONAL_CYCLE}
    ).round()
    return _shift_to_iso_weeks(table).loc["2004-07-11":"2014-09-28"]


def load_greece_weather() -> pd.DataFrame:
    """Simulate weekly means of the seven `GREEK_MEASURES` at nine stations."""
    columns = [f"station{number}.{measure}" for number in range(9) for measure in GREEK_MEASURES]
    return _shift_to_iso_weeks(_simulate_weather(columns)).loc["2010-01-10":]


def load_athens_weather() -> pd.DataFrame:
    """Simulate daily temperature and humidity, on the same calendar as `load_europe_ili`."""
    weekly_table = _simulate_weather(["temperature", "humidity"]).shift(freq=EUROPE_DATE_SHIFT)
    return weekly_table.asfreq("D", method="bfill").loc["2010":]


def load_europe_ili() -> pd.DataFrame:
    """Simulate weekly ILI rates, weeks × 3 countries."""
    ili = _simulate_ili().shift(freq=EUROPE_DATE_SHIFT).loc["2014-10":]
    noise = np.random.default_rng(8).lognormal(0, 0.03, (len(ili), 3))
    table = pd.DataFrame(300 * ili.to_numpy()[:, None] * noise, ili.index, ["A", "B", "GR"])
    return table.round(1).asfreq("W-SUN")


def us_ili_as_known() -> pd.DataFrame:
    """Simulate revisions of ILI (%) in 2015/16, weeks × origins. The error decays with the lag."""
    final_ili = _simulate_ili().loc["2015-08-01":"2016-07-23"]
    lag_weeks = np.arange(len(final_ili)) - np.arange(len(final_ili))[:, None]
    initial_error = np.random.default_rng(6).normal(0, 0.05, (len(final_ili), 1))
    values = final_ili.to_numpy()[:, None] * (1 + initial_error * 0.6 ** lag_weeks.clip(0))
    table = pd.DataFrame(values, final_ili.index, final_ili.index.rename("origin"))
    return table.where(lag_weeks >= 0)


def load_flusight() -> pd.DataFrame:
    """Simulate one team per season, whose forecast is the truth times log-normal noise."""
    rng, rows = np.random.default_rng(7), []
    for model, first_origin in {"Team A": "2015-10-24", "Team B": "2018-10-20"}.items():
        origins = pd.date_range(first_origin, periods=29, freq="7D")
        for origin, horizon in product(origins, (1, 2, 3, 4)):
            truth = _simulate_ili()[origin + pd.Timedelta(weeks=horizon)]
            rows.append((horizon, truth * rng.lognormal(0, 0.1 * horizon), model, origin))
    return pd.DataFrame(rows, columns=["horizon", "forecast", "model", "origin"])
