"""Influenza-like illness (ILI), the sources that might predict it, and FluSight's forecasts."""

import json

import pandas as pd

from helpers.data import registry
from helpers.data.downloads import fetch_file, fetch_files
from helpers.tables import read_regions, read_series
from helpers.weeks import to_weeks, week_end

GREEK_MEASURES = ["T_mean", "T_max", "T_min", "RH_mean", "Prs_mean", "WS_mean", "Ac_R"]


def load_us_ili() -> pd.DataFrame:
    """Load ILINet's national weeks: "ili" (weighted % of visits) and "visits" (all visits)."""
    table = read_series(fetch_file("us_ili", "ILINet.csv"))
    return pd.DataFrame({"ili": table["% WEIGHTED ILI"], "visits": table["TOTAL PATIENTS"]})


def load_us_weather() -> pd.DataFrame:
    """Load weekly maximum and minimum temperature (°C) and rain (mm/day), regional and national."""
    return read_series(fetch_file("us_weather", "USA-weather.csv"), week_system="mmwr")


def load_us_searches() -> pd.DataFrame:
    """Load Google Trends interest (0–100), weeks × 86 terms."""
    return read_series(fetch_file("us_flu_searches", "GTdata.csv"))


def load_us_tweet_counts() -> pd.Series:
    """Load the weekly national count of US tweets about flu."""
    path = fetch_file("us_flu_tweet_counts", "USA-tweets.csv")
    counts = read_series(path, week_system="mmwr")["USA"]
    return counts.mask(counts.index == week_end(2015, 30, "mmwr"))  # collection was interrupted


def load_tweets() -> pd.DataFrame:
    """Load the account, date and text of each tweet of seven health-news accounts."""
    rows = []
    for path in fetch_files(registry.list_files(["health_tweets"])):
        # Some files are not UTF-8. Only non-ASCII characters are replaced, and those are unused.
        for line in path.read_text(encoding="utf-8", errors="replace").split("\n"):
            if line.count("|") >= 2:
                _tweet_id, timestamp, text = line.split("|", 2)
                rows.append((path.stem, timestamp, text))
    table = pd.DataFrame(rows, columns=["account", "date", "text"])
    timestamps = pd.to_datetime(table["date"], format="%a %b %d %H:%M:%S +0000 %Y")
    table = table.assign(date=timestamps.dt.normalize())
    return table.sort_values("date", kind="stable", ignore_index=True)


def load_greece_ili() -> pd.DataFrame:
    """Load weekly ILI cases ("ili") and all visits ("visits") at Greece's sentinel doctors."""
    table = read_series(fetch_file("greece_ili", "ratechart.csv"), week_system="iso")
    return table.iloc[:, 1:3].set_axis(["ili", "visits"], axis=1)


def load_greece_weather() -> pd.DataFrame:
    """Load weekly means of the seven `GREEK_MEASURES`, at stations that reported from 2010 on."""
    paths = fetch_files(registry.list_files(["greece_weather"]))
    daily_tables = {path.stem: read_series(path) for path in paths}
    weekly_tables = [
        to_weeks(table[GREEK_MEASURES], "mean", "SUN").add_prefix(f"{station}.")
        for station, table in daily_tables.items()
        if table["T_mean"].dropna().index[0].year <= 2010
    ]
    return pd.concat(weekly_tables, axis=1)


def load_athens_weather() -> pd.DataFrame:
    """Load daily mean temperature (°C) and relative humidity (%)."""
    table = read_series(fetch_file("greece_weather", "athens.csv"))
    return table[["T_mean", "RH_mean"]].set_axis(["temperature", "humidity"], axis=1)


def load_europe_ili() -> pd.DataFrame:
    """Load ECDC's weekly ILI rates, weeks × countries. Their definition varies by country."""
    path = fetch_file("europe_ili", "latest-ILI_incidence.csv")
    return read_regions(path)["value"].unstack("region").asfreq("W-SUN")


def us_ili_as_known() -> pd.DataFrame:
    """Load each revision of national ILI (%) in 2015/16, weeks × origins.

    An origin is the last week of the report that published the value.
    """
    script = fetch_file("flusight_2015", "revisions.json").read_text(encoding="utf-8")
    regions = json.loads(script.removeprefix("module.exports =").strip().rstrip(";"))["regions"]
    [nation] = [region for region in regions if region["id"] == "nat"]
    rows = []
    for observation in nation["actual"]:
        year, week_number = divmod(observation["week"], 100)
        date = week_end(year, week_number, "mmwr")
        for revision in observation["lagData"]:
            rows.append((date, date + pd.Timedelta(weeks=revision["lag"]), revision["value"]))
    table = pd.DataFrame(rows, columns=["date", "origin", "ili"])
    return table.pivot(index="date", columns="origin", values="ili")


def load_flusight() -> pd.DataFrame:
    """Load the national point forecasts that three entrants sent to the CDC in 2015/16 and 2018/19.

    Returns
    -------
    DataFrame
        The columns horizon (weeks), forecast (% ILI), model and origin.
    """
    submissions = []
    for path in fetch_files(registry.list_files(["flusight_2015", "flusight_2018"])):
        if path.suffix != ".csv":
            continue
        table = pd.read_csv(path).query("location == 'US National'")
        if path.parent.name == "flusight_2018":
            table = table.query("output_type_id == 0.5")
            model, origin = "LANL", pd.Timestamp(table["origin_date"].iloc[0])
        else:
            table = table[table["target"].str.endswith("wk ahead") & (table["type"] == "Point")]
            table = table.assign(horizon=table["target"].str[0].astype(int))
            week_label, team, _ = path.stem.split("_")
            week_number = int(week_label.removeprefix("EW"))
            model = "Ensemble" if team == "UnwghtAvg" else team
            origin = week_end(2015 if week_number >= 40 else 2016, week_number, "mmwr")
        submissions.append(table[["horizon", "value"]].assign(model=model, origin=origin))
    return pd.concat(submissions, ignore_index=True).rename(columns={"value": "forecast"})
