"""COVID-19 cases and symptom searches."""

import pandas as pd

from helpers.data.downloads import fetch_file
from helpers.panels import make_panel
from helpers.tables import read_regions, read_series
from helpers.weeks import mask_corrections


def load_saudi_cases() -> pd.DataFrame:
    """Load daily COVID-19 cases, days × 13 regions, March to August 2020."""
    cases = read_regions(fetch_file("saudi_covid", "SA_data.csv"))["Cases"]
    # The file omits a region on days with 0 cases: its rows sum to the total that it states.
    return cases.unstack("region", fill_value=0).asfreq("D", fill_value=0)


def load_saudi_searches() -> pd.DataFrame:
    """Load national Google Trends interest (0–100), weeks × terms."""
    searches = read_series(fetch_file("saudi_searches", "Saudi_Arabia.csv"))
    terms = ["COVID-19 symptoms", "fever", "dry cough"]
    return _select_columns(searches, {f"{term}: (Saudi Arabia)": term for term in terms})


def load_country_days() -> pd.DataFrame:
    """Load a daily panel of five countries: cases, symptom searches and time spent at home."""
    table = read_regions(fetch_file("symptom_searches", "covid19AndGoogleSearchProject.csv"))
    table["new_confirmed"] = mask_corrections(table["new_confirmed"])
    column_names = {
        "new_confirmed": "cases",
        "fever_score": "fever",
        "cough_score": "cough",
        "anosmia_score": "anosmia",
        "mobility_residential": "at home",
    }
    panel = _select_columns(table, column_names).unstack("region")
    return panel.rename_axis(columns=["variable", "region"])


def load_us_weeks() -> pd.DataFrame:
    """Load a weekly panel of 49 US states and DC, 2020w04 to 2021w15: cases, tests, searches."""
    surveillance = read_regions(
        fetch_file("us_state_covid", "covid-hospitalization-all-state-merged_vEW202239.csv")
    )
    searches = read_regions(fetch_file("us_state_searches", "flu_state_data.csv"))
    column_names = {
        "positiveIncr": "cases",
        "cdc_positiveIncr": "positive tests",
        "cdc_total_resultsIncr": "tests",
        "symptom:Fever": "fever",
        "symptom:Cough": "cough",
        "symptom:Shortness of breath": "breathlessness",
        "symptom:Low-grade fever": "low fever",
    }
    table = mask_corrections(
        _select_columns(surveillance.join(searches, how="inner"), column_names)
    )
    panel = make_panel({name: table[name].unstack("region") for name in table})
    # Region "X" is the national aggregate.
    return panel.loc["2020-01-25":].drop(columns="X", level="region", errors="ignore")


def _select_columns(table: pd.DataFrame, column_names: dict[str, str]) -> pd.DataFrame:
    """Return the columns that are keys of `column_names`, renamed to its values."""
    return table[list(column_names)].rename(columns=column_names)
