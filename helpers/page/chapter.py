"""The settings, data source and results of one run of a chapter."""

import os
import time
from collections.abc import Sequence

from helpers import parallel
from helpers.data import downloads, practice, real
from helpers.page import theme
from helpers.page.display import Display
from helpers.page.records import Results
from helpers.page.verdicts import format_verdicts
from helpers.runtime import paths
from helpers.runtime.backend import configure_tensorflow

PROFILES = ("quick", "book", "paper")


class Chapter(Display):
    """Configure one run of a chapter, and collect its results.

    The constructor applies the plot theme, configures TensorFlow, connects to a Dask scheduler if
    the environment names one, and displays a banner that states the data source. The ``show_*``
    methods for text, figures, tables and controls are inherited from `Display`.

    Parameters
    ----------
    name : str
        The file stem of the result files. During a build the notebook's own file stem overrides
        it, so that a copy of a notebook cannot overwrite the results of the original.
    profile : {"quick", "book", "paper"}
        Selects the values that `select_setting` returns.
    seed : int
        The random seed, which is recorded with the results.
    data : {"auto", "real", "practice"}
        The data source. "auto" uses simulated data only if the real data are unavailable.
    datasets : sequence of str
        The registered data sets that the chapter loads. If it is empty, no banner is displayed.

    Attributes
    ----------
    is_real : bool
        Whether the run uses real data.
    data : module
        `helpers.data.real` or `helpers.data.practice`, which have the same loaders.
    results : Results
        The scores, predictions and claims recorded so far.

    Raises
    ------
    ValueError
        If `profile` is unknown.
    """

    def __init__(
        self, name: str, profile: str, seed: int, data: str, datasets: Sequence[str]
    ) -> None:
        if profile not in PROFILES:
            raise ValueError(f"profile must be one of {', '.join(PROFILES)}; got {profile!r}.")
        self._start_time = time.perf_counter()
        super().__init__(downloads.should_use_real_data(data, datasets))
        self.name = os.environ.get(paths.CHAPTER_VARIABLE) or name
        self.profile = profile
        self.datasets = list(datasets)
        self.data = real if self.is_real else practice
        self.results = Results(self.name, self.is_real, profile, seed)
        theme.apply_theme()
        configure_tensorflow()
        if scheduler_address := os.environ.get(parallel.SCHEDULER_VARIABLE):
            parallel.connect(scheduler_address)
        if datasets:
            description = _describe_data_source(self.is_real, data)
            self.show_text(f"{description} Profile `{profile}`, seed {seed}.", quoted=True)

    def select_setting[T](self, *, quick: T, book: T, paper: T) -> T:
        """Select a value by profile.

        Parameters
        ----------
        quick, book, paper : object
            The value for each profile.

        Returns
        -------
        object
            The argument named by this run's profile.
        """
        return {"quick": quick, "book": book, "paper": paper}[self.profile]

    def show_verdicts(self) -> None:
        """Display the recorded claims and their verdicts as a table."""
        self.show_table(format_verdicts(self.results.get_claims()), "The claims, on our data.")

    def write_results(self) -> None:
        """Write the result files to ``results`` in the build directory."""
        metadata = {
            "datasets": self.datasets,
            "seconds": round(time.perf_counter() - self._start_time),
            "slowest_views": self._max_view_seconds,
        }
        self.results.write_files(paths.get_build_directory() / "results", metadata)


def _describe_data_source(is_real: bool, requested_source: str) -> str:
    """Return the banner's Markdown. `requested_source` is the chapter's `data` argument."""
    if is_real:
        return "**This run uses real data.**"
    reason = "The real data could not be reached. " if requested_source == "auto" else ""
    return (
        f"**This run uses simulated data.** {reason}Its figures show how the methods work. They "
        "say nothing about any real place, and pass no verdict on the study."
    )
