"""Files whose form is ordinary and whose meaning is not, with their right readings."""

import json
from pathlib import Path

import numpy as np
import pytest

from helpers import tables
from helpers.data import own
from helpers.tables import TableError

DIRECTORY = Path(__file__).parent / "inputs/meaning"
CASES = json.loads((DIRECTORY / "expected.json").read_text())
# Nothing in this file shows whether 2023 is its season's first or second year.
ANSWERS = {"season_year.csv": {"year_type": "season_start"}}


def read_sample(case, **options):
    reader = own.weekly if case["call"] == "weekly" else getattr(tables, case["call"])
    return reader(DIRECTORY / case["file"], **case["options"], **options)


@pytest.mark.parametrize("case", [c for c in CASES if "result" in c], ids=lambda c: c["file"])
def test_sample_gives_expected_result(case):
    expected = case["result"]
    actual = read_sample(case, **ANSWERS.get(case["file"], {}))[expected["column"]]
    dates = actual.index.get_level_values("date")
    assert len(actual) == expected["rows"]
    assert (f"{dates.min():%F}", f"{dates.max():%F}") == (expected["first"], expected["last"])
    assert actual.sum() == pytest.approx(expected["sum"])
    if "regions" in expected:
        assert len(actual.index.unique("region")) == expected["regions"]
    for date, value in expected.get("values", {}).items():
        np.testing.assert_equal(actual[date], np.nan if value is None else value)


@pytest.mark.parametrize(
    "case", [c for c in CASES if "result" not in c or c["file"] in ANSWERS], ids=lambda c: c["file"]
)
def test_ambiguous_sample_raises_expected_question(case):
    with pytest.raises(TableError, match=case["error"]):
        read_sample(case)
