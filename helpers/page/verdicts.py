"""Format claims and their verdicts for display."""

from typing import Any

import pandas as pd

from helpers.scores import Estimate


def format_verdicts(claims: pd.DataFrame) -> pd.DataFrame:
    """Format recorded claims as a verdict table.

    Parameters
    ----------
    claims : pandas.DataFrame
        Rows of `Results.get_claims`, or of a chapter's ".claims.csv" file.

    Returns
    -------
    pandas.DataFrame
        One row per claim, indexed by its statement, with the measure, the published value, the
        estimate and the verdict.
    """
    rows = {}
    for claim in claims.itertuples():
        statement = claim.claim
        if claim.implied:
            statement += " (our question)"
        verdict = claim.verdict
        if verdict != claim.this_run:
            verdict += " (runs differ)"
        rows[statement] = {
            "Measure": f"{claim.measure}; claimed {claim.bound}",
            "Published": claim.published,
            "Our rebuild (95% interval)": _format_estimate(claim),
            "Verdict": verdict,
        }
    return pd.DataFrame.from_dict(rows, orient="index")


def _format_estimate(claim: Any) -> str:
    """Return the claim's estimate and interval as text.

    Use 3 decimals if an endpoint is within 0.005 of the bound, where 2 would hide its side.
    """
    bound = float(claim.bound.split()[1])
    is_near_bound = any(0 < abs(endpoint - bound) < 0.005 for endpoint in (claim.low, claim.high))
    return format(Estimate(claim.value, claim.low, claim.high), ".3f" if is_near_bound else "")
