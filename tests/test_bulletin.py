"""The bulletin command, its input files and its output files. All series are simulated."""

import datetime
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from helpers.bulletin.inputs import read_inputs
from helpers.data import practice
from helpers.page.upload import create_upload_box, run_bulletin_command
from helpers.reports import ReportError
from helpers.tables import TableError
from helpers.tooling.bulletin import make_bulletin
from helpers.tooling.cli import main
from helpers.tooling.errors import ChapterError

WEEKS = pd.date_range("2015-01-03", periods=260, freq="W-SAT", name="date")
MARKUP_REGION = '=A1 <b>$x$</b> [a](b) "{c}"'
CASES_FILE_NAME = "it's {my} cases.csv"
REPORT_TEXT = "=As of 3 May 2019, Peru has reported 412 cases <b>and</b> 7 deaths. Drain your pots."


def write_csv(path, index=WEEKS, **columns):
    """Write `columns` to `path`, and return the path as a string."""
    pd.DataFrame(columns, index).to_csv(path)
    return str(path)


def read_directory(directory):
    """Return the content of each file in `directory`, by file name."""
    return {path.name: path.read_bytes() for path in directory.iterdir()}


@pytest.fixture(scope="module")
def bulletin_directory(tmp_path_factory):
    """The bulletin of regions with known properties. Searches lead "Led" by 2 weeks."""
    directory = tmp_path_factory.mktemp("bulletin")
    rng = np.random.default_rng(0)
    random_walk = np.exp(rng.normal(0, 0.1, 262).cumsum())
    rare_counts = pd.Series(rng.poisson(0.3, 260), dtype=float)
    rare_counts = rare_counts.mask(rng.random(260) < 0.1).fillna({259: 0})
    counts_by_region = {
        "Led": (900 * random_walk[:-2]).round(),
        "Random walk": (900 * np.exp(rng.normal(0, 0.1, 260).cumsum())).round(),
        MARKUP_REGION: [*rng.poisson(20, 259), 90],
        "Zeros": 0,
        "Rare": rare_counts.to_numpy(),
        "First outbreak": [0] * 257 + [2, 6, 15],
        "Stopped": [*rng.poisson(20, 199), 90] + [np.nan] * 60,
        "Decayed": (1e6 * np.exp(-np.arange(260) / 12) * rng.lognormal(0, 0.1, 260)).round() + 5,
        "Short": [np.nan] * 250 + [1] * 10,
    }
    cases = pd.DataFrame(counts_by_region, WEEKS).melt(ignore_index=False, var_name="region")
    cases.to_csv(directory / CASES_FILE_NAME)
    (directory / "reports").mkdir()
    (directory / "reports/one.txt").write_text(REPORT_TEXT)
    options = {
        "--cases": directory / CASES_FILE_NAME,
        "--searches": write_csv(directory / "searches.csv", flu=random_walk[2:]),
        "--weather": write_csv(directory / "weather.csv", noise=rng.normal(size=260)),
        "--reports": directory / "reports",
        "--out": directory / "output",
    }
    arguments = ["bulletin"]
    for option, path in options.items():
        arguments += [option, str(path)]
    main(arguments)
    return directory / "output"


def test_backtest_selects_leading_source_and_otherwise_baseline(bulletin_directory):
    scores = pd.read_csv(bulletin_directory / "bulletin-backtest.csv").set_index("location")
    selected_models = scores.loc[scores["picked"], "model"]
    assert selected_models["Led"] == "With searches"
    assert selected_models["Random walk"] == selected_models["Zeros"] == "Persistence"
    improved_scores = scores[scores["source"] == "helped"]
    assert set(improved_scores.index) == {"Led"}
    assert "With weather" not in set(improved_scores["model"])


def test_forecast_quantiles_are_sorted_non_negative_integers(bulletin_directory):
    forecasts = pd.read_csv(bulletin_directory / "bulletin-forecasts.csv")
    quantiles = forecasts.pivot(
        index=["location", "horizon"], columns="output_type_id", values="value"
    )
    assert quantiles.shape == (8 * 4, 23)
    assert ((quantiles >= 0) & (quantiles % 1 == 0)).all(axis=None)
    assert (np.diff(quantiles) >= 0).all()
    assert quantiles.loc["Zeros"].max(axis=None) == 0
    assert 1 <= quantiles.loc["Rare", 0.95].max() <= 4
    assert forecasts.query("horizon == 2")["target_end_date"].max() == "2020-01-04"
    outbreak_quantiles = quantiles.loc["First outbreak"]
    assert (outbreak_quantiles[0.95] - outbreak_quantiles[0.05]).min() >= 10
    assert quantiles.loc["Decayed", 0.95].max() < 30


def test_alarms_trigger_on_spike_but_not_on_zero_or_rare_counts(bulletin_directory):
    latest_rows = pd.read_csv(bulletin_directory / "bulletin-alarms.csv").groupby("location").last()
    alarms = latest_rows[["alarm_recent", "alarm_season"]]
    assert alarms.loc[f"'{MARKUP_REGION}"].all()
    assert not alarms.loc[["Zeros", "Rare"]].any(axis=None)


def test_outputs_are_self_contained_and_escape_user_text(bulletin_directory):
    page_html = (bulletin_directory / "bulletin.html").read_text(encoding="utf-8")
    page = BeautifulSoup(page_html, "html.parser")
    assert not page.find_all(["script", "link", "a", "b"])
    assert all(image["src"].startswith("data:") and image["alt"] for image in page.find_all("img"))
    assert MARKUP_REGION in page.blockquote.text
    assert "Stopped" not in page.blockquote.text  # its last alarm is more than 52 weeks old
    for expected_text in (CASES_FILE_NAME, "10 complete weeks", "412 cases <b>and</b>"):
        assert expected_text in page.text
    assert "Drain your pots" not in page.text
    summaries = pd.read_csv(bulletin_directory / "bulletin-summaries.csv")
    assert summaries["text"][0].startswith("'=As of")
    assert pd.read_csv(bulletin_directory / "bulletin-counts.csv")["value"].tolist() == [412, 7]


def test_failed_command_reports_cause_and_preserves_previous_bulletin(bulletin_directory):
    expected_files = read_directory(bulletin_directory)
    cases_path = Path(__file__).with_name("inputs") / "ambiguous_dates.csv"
    expected_message = r"ambiguous_dates.csv: .*--set cases date_order"
    with pytest.raises(SystemExit, match=expected_message) as exit_info:
        main(["bulletin", "--cases", str(cases_path), "--out", str(bulletin_directory)])
    assert "\n" not in str(exit_info.value)
    assert read_directory(bulletin_directory) == expected_files


def test_make_bulletin_rolls_back_partial_replacement(bulletin_directory, tmp_path, monkeypatch):
    expected_files = read_directory(bulletin_directory)
    cases_file = write_csv(tmp_path / "cases.csv", WEEKS[-30:], cases=1)
    original_replace = Path.replace

    def replace_unless_locked(path, target):
        if path.name == "bulletin-counts.csv":
            raise PermissionError
        return original_replace(path, target)

    monkeypatch.setattr(Path, "replace", replace_unless_locked)
    with pytest.raises(PermissionError):
        make_bulletin({"cases_file": cases_file}, bulletin_directory)
    assert read_directory(bulletin_directory) == expected_files


def test_make_bulletin_refuses_to_overwrite_unrelated_or_input_files(bulletin_directory, tmp_path):
    (tmp_path / "bulletin.html").write_text("An unrelated page")
    with pytest.raises(ChapterError, match="not from an earlier bulletin"):
        make_bulletin({}, tmp_path)
    cases_file = str(bulletin_directory / "bulletin-alarms.csv")
    with pytest.raises(ChapterError, match="is an input"):
        make_bulletin({"cases_file": cases_file}, bulletin_directory)


def test_run_bulletin_command_scores_uploaded_headlines(real_data, tmp_path):
    cases_content = practice.flu.load_us_ili()["ili"].tail(30).to_csv().encode()
    headlines_content = b"Cholera Outbreak Sickens Hundreds <i>\n=Senate Passes the Budget\n"
    uploads = {"cases": {"a.csv": cases_content}, "headlines": {"news.txt": headlines_content}}
    output = BeautifulSoup(run_bulletin_command(uploads, [], tmp_path), "html.parser")
    assert "Cholera Outbreak Sickens Hundreds &lt;i&gt;" in output.iframe["srcdoc"]
    headlines = pd.read_csv(tmp_path / "bulletin-headlines.csv")
    assert headlines["flagged"].tolist() == [True, False]
    assert headlines["headline"][1].startswith("'=")


def test_upload_box_requires_cases_file():
    _, option_row, output = create_upload_box().children
    submit_button = option_row.children[-1]
    submit_button.click()
    assert "Upload a file of cases" in output.value


@pytest.mark.parametrize(
    ("kind", "content", "expected_message"),
    [
        ("cases", None, "bad.csv: No such file"),
        ("cases", "date,cases\n2020-01-04,1\n2020-01-11,0", "bad.csv: it has 2 complete weeks"),
        ("searches", "date,flu\n2001-01-06,1\n2001-01-13,2", "bad.csv: it shares under 26.*2001"),
        ("weather", "date,region,t\n2015-01-03,A,1\n2015-01-03,B,2", "bad.csv: its regions"),
        ("headlines", "date,story\n2020-01-04,Flu", 'bad.csv: no column is named "headline"'),
        ("headlines", "title\nDie Zahl der Kranken ist wieder stark gestiegen", "bad.csv.*English"),
        ("reports", "%PDF-1.7", "bad.csv: This is not plain text"),
    ],
)
def test_read_inputs_error_names_file_and_cause(tmp_path, kind, content, expected_message):
    invalid_path = tmp_path / "bad.csv"
    if content:
        invalid_path.write_text(content)
    files = {"cases": write_csv(tmp_path / "good.csv", cases=1), kind: str(invalid_path)}
    with pytest.raises((TableError, ReportError), match=expected_message):
        read_inputs(files)


def test_read_inputs_excludes_incomplete_current_week(tmp_path):
    future_date = datetime.date.today() + datetime.timedelta(days=3)
    weeks = pd.date_range(end=future_date, periods=40, freq="7D", name="week ending")
    cases_file = write_csv(tmp_path / "cases.csv", weeks, cases=[9] * 39 + [2])
    inputs = read_inputs({"cases": cases_file})
    assert inputs.tables[""].index[-1] == weeks[-2]
    assert "were not used" in inputs.warnings[0]


def test_read_inputs_does_not_treat_outbreak_onset_as_cumulative(tmp_path):
    cases_file = write_csv(tmp_path / "cases.csv", cases=[0] * 257 + [1, 4, 12])
    assert read_inputs({"cases": cases_file}).tables[""]["cases"].sum() == 17


@pytest.mark.parametrize(("column_name", "expected_value"), [("Positive (%)", 20), ("cases", 140)])
def test_read_inputs_averages_daily_percentages_and_sums_daily_counts(
    tmp_path, column_name, expected_value
):
    days = pd.date_range("2020", periods=300, name="date")
    cases_file = write_csv(tmp_path / "cases.csv", days, **{column_name: 20})
    assert set(read_inputs({"cases": cases_file}).tables[""]["cases"]) == {expected_value}


def test_read_inputs_detects_small_cumulative_series_with_correction(tmp_path):
    cumulative_counts = [0] * 60 + [3] * 100 + [2] * 50 + [4] * 50
    cases_file = write_csv(tmp_path / "cases.csv", cumulative=cumulative_counts)
    assert read_inputs({"cases": cases_file}).tables[""]["cases"].sum() == 5


def test_read_inputs_error_names_date_on_wrong_weekday(tmp_path):
    weeks = WEEKS.where(WEEKS != "2015-01-17", pd.Timestamp("2015-01-18"))
    cases_file = write_csv(tmp_path / "cases.csv", weeks, cases=1)
    with pytest.raises(TableError, match="2015-01-18 is on another weekday"):
        read_inputs({"cases": cases_file})
