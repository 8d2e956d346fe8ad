"""Headlines, with labels that are independent of any keyword rule."""

import pandas as pd

from helpers.data import downloads, registry


def load_nyt_headlines() -> pd.DataFrame:
    """Load New York Times headlines of 2016 to 2020, sorted by date, duplicates included.

    Returns
    -------
    DataFrame
        The columns date, headline and tags (the newspaper's subject tags, joined by "|").
    """
    paths = downloads.fetch_files(registry.list_files(["nyt_headlines"]))
    table = pd.concat(pd.read_csv(path, usecols=["date", "headline", "keywords"]) for path in paths)
    # "keywords" is a Python list literal with either quote character. A regular expression parses
    # it ten times as fast as `ast.literal_eval`.
    tags = table["keywords"].str.slice(2, -2).str.replace(r"""['"], ['"]""", "|", regex=True)
    table = table.assign(date=pd.to_datetime(table["date"]), tags=tags)
    table = table[table["date"].between("2016-01-01", "2020-12-31")]
    return table[["date", "headline", "tags"]].sort_values("date", kind="stable", ignore_index=True)


def load_labelled_articles() -> pd.DataFrame:
    """Load English titles from many publishers, mostly on animal disease.

    Returns
    -------
    DataFrame
        The columns headline and relevant (bool).
    """
    tables = []
    for label in ("relevant", "irrelevant"):
        path = downloads.fetch_file("labelled_articles", f"articles_{label}.csv")
        rows = pd.read_csv(path, usecols=["title", "url", "lang"], dtype=str)
        # Some rows are malformed.
        is_valid = (rows["lang"] == "EN") & rows["url"].str.startswith("http")
        titles = rows.loc[is_valid, "title"].str.replace(r"\\(['\"])", r"\1", regex=True)
        headlines = titles.str.rsplit(" - ", n=1).str[0]  # strip the publisher suffix
        tables.append(pd.DataFrame({"headline": headlines, "relevant": label == "relevant"}))
    return pd.concat(tables, ignore_index=True)
