"""Run the studies with three seeds and on the paper profile, and record every claim's verdict.

Name chapters, such as 04, to repeat only those. All five take about two hours on two cores. An
interrupted run resumes.
"""

import sys
from pathlib import Path

import pandas as pd

from helpers.page.records import REPLICATIONS_PATH, read_replications
from helpers.runtime import paths
from helpers.runtime.contents import list_chapters
from helpers.tooling.runner import Runner

RUNS = [("book", 0), ("book", 10), ("book", 20), ("paper", 0)]  # a run also uses the next seeds
COLUMNS = ["chapter", "claim", "profile", "seed", "value", "low", "high", "verdict"]


def record_runs(runs_directory: Path, chapter: str) -> None:
    """Replace the chapter's rows by its runs, each with the verdict of its own interval."""
    claim_paths = [
        runs_directory / f"{profile}-{seed}/results/{chapter}.claims.csv" for profile, seed in RUNS
    ]
    claims = pd.concat(map(pd.read_csv, claim_paths))
    new_rows = claims.assign(chapter=chapter, verdict=claims["this_run"])[COLUMNS]
    other_rows = read_replications().query("chapter != @chapter")
    table = pd.concat([other_rows, new_rows]).sort_values("chapter", kind="stable")
    table.to_csv(REPLICATIONS_PATH, index=False, float_format="%.4g")


def main(names: list[str]) -> None:
    root = paths.get_book_source()
    runs_directory = paths.get_build_directory() / "replications"
    studies = [Runner(root, runs_directory).find_notebook(name) for name in names]
    studies = studies or [entry.path for entry in list_chapters(root) if entry.is_study]
    for profile, seed in RUNS:
        runner = Runner(root, runs_directory / f"{profile}-{seed}")
        for study in studies:
            runner.update_chapter(study, {"profile": profile, "seed": seed, "data": "real"})
    for study in studies:  # last, because a change to the file would make every run stale
        record_runs(runs_directory, study.stem)


if __name__ == "__main__":
    main(sys.argv[1:])
