"""Write the example bulletin's inputs to files, so that they are parsed like a reader's own."""

from pathlib import Path
from types import ModuleType

DATASETS = ["europe_ili", "greece_weather", "nyt_headlines", "who_reports"]
FIRST_HEADLINE_DAY = "2019-12-02"
LAST_DAY = "2020-02-02"  # later than the headline classifier's training period


def write_example(data_package: ModuleType, output_directory: Path) -> dict[str, str]:
    """Write Greek ILI rates, Athens weather, headlines and WHO reports up to `LAST_DAY`.

    Parameters
    ----------
    data_package : module
        `helpers.data.real` or `helpers.data.practice`.
    output_directory : pathlib.Path
        An existing directory.

    Returns
    -------
    dict of str to str
        The paths of the CSV files "cases", "weather" and "headlines", and of the directory
        "reports".
    """
    paths = {kind: output_directory / f"{kind}.csv" for kind in ("cases", "weather", "headlines")}
    paths["reports"] = output_directory / "reports"

    ili_rates = data_package.flu.load_europe_ili()["GR"].loc[:LAST_DAY].dropna()
    ili_rates.rename("ILI rate").to_csv(paths["cases"])

    data_package.flu.load_athens_weather().loc[:LAST_DAY].to_csv(paths["weather"])

    headlines = data_package.news.load_nyt_headlines().dropna(subset="headline")
    is_in_period = headlines["date"].between(FIRST_HEADLINE_DAY, LAST_DAY)
    headlines.loc[is_in_period, ["date", "headline"]].to_csv(paths["headlines"], index=False)

    # Use the 3 shortest of the 6 latest reports, because the page quotes from them.
    paths["reports"].mkdir(exist_ok=True)
    latest_reports = data_package.who.load_reports().query("date <= @LAST_DAY")["text"].tail(6)
    for report_id in latest_reports.str.len().nsmallest(3).index:
        report_path = paths["reports"] / f"{report_id}.txt"
        report_path.write_text(latest_reports[report_id], encoding="utf-8")
    return {kind: str(path) for kind, path in paths.items()}
