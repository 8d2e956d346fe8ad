"""The scores, predictions and claims that a chapter records."""

import pandas as pd
import pytest

from helpers.page.records import NO_VERDICT, Results
from helpers.scores import Estimate

ESTIMATE = Estimate(0.9, 0.8, 1)


@pytest.mark.parametrize(("is_real", "expected"), [(True, "holds"), (False, NO_VERDICT)])
def test_record_claim_gives_a_verdict_only_on_real_data(is_real, expected):
    results = Results("01_a", is_real, "book", 0)
    results.record_claim("It works", "F1", ESTIMATE, above=0.5)
    assert results.get_claims()["verdict"].tolist() == [expected]


def test_record_claim_is_inconclusive_if_a_replication_disagrees(monkeypatch):
    replications = pd.DataFrame(
        [
            ("01_a", "Stable", "holds"),
            ("01_a", "Unstable", "does not hold"),
            ("02_b", "Stable", ""),
        ],
        columns=["chapter", "claim", "verdict"],
    )
    monkeypatch.setattr("helpers.page.records.read_replications", lambda: replications)
    results = Results("01_a", True, "book", 0)
    for claim in ("Stable", "Unstable"):
        results.record_claim(claim, "F1", ESTIMATE, above=0.5)
    assert results.get_claims()["verdict"].tolist() == ["holds", "cannot tell"]


@pytest.mark.parametrize(
    ("protocol", "role", "parameter_name"),
    [("invalid", "study", "protocol"), ("strict", "invalid", "role")],
)
def test_record_score_rejects_an_unknown_protocol_or_role(protocol, role, parameter_name):
    results = Results("01_a", True, "book", 0)
    with pytest.raises(ValueError, match=parameter_name):
        results.record_score(ESTIMATE, "flu", protocol, role, "LSTM", "F1")


def test_record_predictions_requires_a_truth_column():
    results = Results("01_a", True, "book", 0)
    with pytest.raises(ValueError, match="truth"):
        results.record_predictions(pd.DataFrame({"forecast": [1.0]}), "flu", "strict")
