"""Weekly counts from the Robert Koch Institute, with the weeks of known outbreaks marked."""

import pandas as pd

from helpers.data.downloads import fetch_file
from helpers.panels import make_panel
from helpers.tables import read_series

WEEKS = pd.date_range("2001-01-07", "2004-09-26", freq="W-SUN", name="date")
SERIES_NAMES = {  # as the R package `surveillance` documents them
    "m1": "Measles, Nordfriesland",
    "m2": "Measles, Coburg",
    "m3": "Measles, Leer",
    "m4": "Measles, Aachen",
    "m5": "Measles, Verden",
    "q1_nrwh": "Q fever, Hochsauerland",
    "q2": "Q fever, Munich",
    "s1": "Salmonella Oranienburg",
    "s2": "Salmonella Agona",
    "s3": "Salmonella Anatum",
    "k1": "Cryptosporidiosis",
    "n1": "Norovirus, Berlin-Mitte",
    "n2": "Norovirus, Torgau",
    "h1_nrwrp": "Hepatitis A",
}


def load_outbreaks() -> pd.DataFrame:
    """Load a weekly panel of 14 series: "cases", and "outbreak" (True in the marked weeks)."""
    tables = {}
    for code, name in SERIES_NAMES.items():
        rows = pd.read_csv(fetch_file("rki_outbreaks", f"{code}.txt"), sep="\t")
        # Each year has 53 rows, and row 53 is part of week 52. The end of 2004 is zero-padded.
        year_index, week_of_year = divmod(rows["week"] - 1, 53)
        week_index = 52 * year_index + week_of_year.clip(upper=51)
        tables[name] = rows.groupby(week_index).sum().head(len(WEEKS))
    table = pd.concat(tables, axis=1).set_axis(WEEKS).swaplevel(axis=1)
    return make_panel({"cases": table["observed"], "outbreak": table["state"] > 0})


def load_salmonella() -> pd.DataFrame:
    """Load weekly Salmonella Newport cases, and the EARS alarms (C1–C3) of R's `surveillance`."""
    paths = [fetch_file("salmonella", f"salmonella_{split}.csv") for split in ("train", "test")]
    table = pd.concat([read_series(path) for path in paths])["n_cases"].to_frame("cases")
    for variant in ("C1", "C2", "C3"):
        table[variant] = read_series(fetch_file("salmonella", f"Ears{variant}_pred.csv"))["alarm"]
    return table.shift(freq="6D")  # the files date a week by its Monday
