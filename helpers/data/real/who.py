"""WHO's Disease Outbreak News, with the counts that Carlson and colleagues coded from it."""

from typing import Any

import pandas as pd

from helpers.data.downloads import fetch_file
from helpers.data.labels import read_labels

COUNT_COLUMNS = {
    "CasesTotal": "total",
    "CasesSuspected": "suspected",
    "CasesProbable": "probable",
    "CasesConfirmed": "confirmed",
    "Deaths": "deaths",
}


def load_reports() -> pd.DataFrame:
    """Load the date and text of each report from 1996 to 2026, indexed by its ID in WHO's URL."""
    import rdata  # imported lazily, because it loads xarray

    date_constructor: dict[str | bytes, Any] = {
        "Date": lambda days, _: pd.to_datetime(days, unit="D")
    }
    [table] = rdata.read_rda(
        fetch_file("who_reports", "dons_raw_13052026.RData"),
        constructor_dict={**rdata.conversion.DEFAULT_CLASS_MAP, **date_constructor},
    ).values()
    table = table.rename(columns={"Date": "date", "Description": "text"})
    table = table.set_index(_extract_report_ids(table["Link"]))[["date", "text"]].dropna()
    return table[~table.index.duplicated()].sort_values(["date", "report"])


def load_coded_reports() -> pd.DataFrame:
    """Load the coded counts of the reports up to 2019.

    Returns
    -------
    DataFrame
        One row per report, disease and country, indexed by report ID. The columns are disease,
        country, total, suspected, probable, confirmed and deaths. ">3000" is parsed as 3,000.
    """
    path = fetch_file("who_reports", "DONdatabase.csv")
    table = pd.read_csv(path, dtype=str, encoding_errors="replace")
    counts = (
        table[list(COUNT_COLUMNS)].rename(columns=COUNT_COLUMNS).replace(r"[<>,*]", "", regex=True)
    )
    descriptors = table[["DiseaseLevel1", "Country"]].set_axis(["disease", "country"], axis=1)
    counts = counts.apply(pd.to_numeric, errors="coerce").astype(float)  # a range becomes NaN
    return descriptors.join(counts).set_index(_extract_report_ids(table["Link"]))


def load_labels(part: str) -> pd.DataFrame:
    """Load one set of model-labelled sentences.

    Parameters
    ----------
    part : {"corpus", "development", "later"}
        Name of the label set.

    Returns
    -------
    DataFrame
        One row per sentence, with the columns report, hash and label (1 for a case sentence).
    """
    return read_labels(part)


def _extract_report_ids(urls: pd.Series) -> pd.Index:
    return pd.Index(urls.str.lower().str.split("/item/").str[-1].str.strip("/ "), name="report")
