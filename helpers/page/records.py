"""Record a chapter's scores, predictions and verdicts, and write them to result files."""

import json
import platform
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pandas as pd

from helpers.results import verdict
from helpers.scores import Estimate

PROTOCOLS = ("paper", "strict")
ROLES = ("baseline", "study", "ours")
SCORE_KEY_COLUMNS = ["dataset", "protocol", "role", "model", "variant", "metric", "horizon"]
CLAIM_COLUMNS = [
    "claim",
    "measure",
    "published",
    "bound",
    "value",
    "low",
    "high",
    "baseline",
    "best",
    "implied",
    "this_run",
    "verdict",
]
REPLICATIONS_PATH = Path(__file__).with_name("replications.csv")  # written by `make replicate`
NO_VERDICT = "none: simulated data"
VERSIONED_PACKAGES = ("outbreak-signals", "keras", "numpy", "pandas", "scikit-learn")


def read_replications() -> pd.DataFrame:
    """Return each claim's estimate, interval and verdict, one row per recorded run on real data."""
    return pd.read_csv(REPLICATIONS_PATH)


class Results:
    """Collect the results of one run. A record replaces any earlier one with the same key.

    Parameters
    ----------
    chapter_name : str
        The file stem of the result files, and the chapter's key in `read_replications`.
    is_real : bool
        Whether the run uses real data. If not, every verdict is `NO_VERDICT`.
    profile : str
        The run's profile.
    seed : int
        The run's random seed.
    """

    def __init__(self, chapter_name: str, is_real: bool, profile: str, seed: int) -> None:
        self.chapter_name = chapter_name
        self.is_real = is_real
        self.run_parameters = {
            "data": "real" if is_real else "simulated",
            "profile": profile,
            "seed": seed,
        }
        self._scores: dict[tuple[object, ...], Estimate] = {}
        self._claims: dict[str, dict[str, object]] = {}
        self._predictions: dict[tuple[str, str], pd.DataFrame] = {}

    def record_score(
        self,
        estimate: Estimate,
        dataset: str,
        protocol: str,
        role: str,
        model: str,
        metric: str,
        horizon: int | None = None,
        variant: str = "",
    ) -> None:
        """Record a score. All parameters except `estimate` form its key.

        Parameters
        ----------
        estimate : Estimate
            The score and its 95% interval.
        dataset : str
            The name of the test data.
        protocol : {"paper", "strict"}
            The evaluation protocol.
        role : {"baseline", "study", "ours"}
            The model's role in the comparison.
        model, metric : str
            The names of the model and the metric.
        horizon : int, optional
            The forecast horizon, in periods.
        variant : str
            Any other setting that distinguishes the score, such as a search term.

        Raises
        ------
        ValueError
            If `protocol` or `role` is unknown.
        """
        if protocol not in PROTOCOLS:
            raise ValueError(f"protocol must be one of {', '.join(PROTOCOLS)}; got {protocol!r}.")
        if role not in ROLES:
            raise ValueError(f"role must be one of {', '.join(ROLES)}; got {role!r}.")
        self._scores[dataset, protocol, role, model, variant, metric, horizon] = estimate

    def record_predictions(self, table: pd.DataFrame, dataset: str, protocol: str) -> None:
        """Record the predictions from which scores were computed, so that they can be rescored.

        Parameters
        ----------
        table : pandas.DataFrame
            One row per prediction, with a "truth" column. The index is not stored.
        dataset, protocol : str
            The key of the table, as in `record_score`.

        Raises
        ------
        ValueError
            If `table` has no "truth" column.
        """
        if "truth" not in table:
            raise ValueError(f'table must have a "truth" column for rescoring; got {list(table)}.')
        self._predictions[dataset, protocol] = table.assign(
            dataset=dataset, protocol=protocol, data=self.run_parameters["data"]
        )

    def record_claim(
        self,
        claim: str,
        measure: str,
        estimate: Estimate,
        published: float = np.nan,
        baseline: float = np.nan,
        best: float = np.nan,
        implied: bool = False,
        **bound: float,
    ) -> None:
        """Record a claim that a measure is above or below a bound, with its verdict.

        The verdict is "cannot tell" if a recorded run with another seed or profile reached a
        different verdict from this run.

        Parameters
        ----------
        claim : str
            The statement, which is also its key.
        measure : str
            The description of the quantity that tests the claim.
        estimate : Estimate
            This run's value of the measure and its 95% interval.
        published : float
            The study's value of the measure.
        baseline, best : float
            The same measure for a simple method and for the book's own method.
        implied : bool
            Whether the claim is the book's question rather than the study's statement.
        **bound : float
            Exactly one of ``above=`` and ``below=``.
        """
        run_verdict = verdict(estimate, **bound)
        replications = read_replications()
        is_same_chapter = replications["chapter"] == self.chapter_name
        is_same_claim = is_same_chapter & (replications["claim"] == claim)
        if not self.is_real:
            run_verdict = overall_verdict = NO_VERDICT
        elif (replications.loc[is_same_claim, "verdict"] != run_verdict).any():
            overall_verdict = "cannot tell"
        else:
            overall_verdict = run_verdict
        [(direction, bound_value)] = bound.items()
        value, low, high = estimate
        self._claims[claim] = {
            "claim": claim,
            "measure": measure,
            "published": published,
            "bound": f"{direction} {bound_value:g}",
            "value": value,
            "low": low,
            "high": high,
            "baseline": baseline,
            "best": best,
            "implied": implied,
            "this_run": run_verdict,
            "verdict": overall_verdict,
        }

    def get_claims(self) -> pd.DataFrame:
        """Return one row per recorded claim, with the columns `CLAIM_COLUMNS`."""
        return pd.DataFrame(list(self._claims.values()), columns=CLAIM_COLUMNS)

    def write_files(self, output_directory: Path, metadata: Mapping[str, object]) -> None:
        """Write the scores, claims, predictions and run metadata.

        The files are named `chapter_name` plus ".csv", ".claims.csv", ".parquet" and ".run.json".

        Parameters
        ----------
        output_directory : pathlib.Path
            The destination, which is created if it does not exist.
        metadata : mapping
            JSON-serialisable entries to add to the ".run.json" file.
        """
        output_directory.mkdir(parents=True, exist_ok=True)
        stem = self.chapter_name

        score_rows = [(*key, *estimate) for key, estimate in self._scores.items()]
        scores = pd.DataFrame(score_rows, columns=[*SCORE_KEY_COLUMNS, *Estimate._fields])
        scores = scores.astype({"horizon": "Int64"}).assign(**self.run_parameters)
        scores.to_csv(output_directory / f"{stem}.csv", index=False)

        claims = self.get_claims().assign(**self.run_parameters)
        claims.to_csv(output_directory / f"{stem}.claims.csv", index=False)

        predictions = pd.concat(self._predictions.values()) if self._predictions else pd.DataFrame()
        predictions.to_parquet(output_directory / f"{stem}.parquet", index=False)

        versions = {"python": platform.python_version()}
        versions |= {package: version(package) for package in VERSIONED_PACKAGES}
        run_json = json.dumps({**self.run_parameters, **metadata, "versions": versions}, indent=2)
        (output_directory / f"{stem}.run.json").write_text(run_json, encoding="utf-8")
