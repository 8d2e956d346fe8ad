"""Execute each chapter with papermill, and again only when one of its inputs has changed."""

import hashlib
import json
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from sphinx_external_toc.parsing import MalformedError
from yaml import YAMLError

import helpers
from helpers.data import downloads
from helpers.runtime.contents import ChapterEntry, list_chapters
from helpers.tooling.errors import ChapterError
from helpers.tooling.execute import execute_notebook
from helpers.tooling.notebooks import Parameters, has_tag, read_notebook, resolve_parameters


@dataclass(frozen=True)
class Runner:
    """Keeps the executed copies and results of one book current.

    Parameters
    ----------
    root : Path
        The directory that holds `_toc.yml`.
    build_directory : Path
        The directory that receives `executed/` and `results/`.
    """

    root: Path
    build_directory: Path

    def list_notebooks(self) -> list[Path]:
        """Return the chapters in the order of `_toc.yml`, with those that read results last."""
        return sorted((entry.path for entry in self._list_entries()), key=_reads_results)

    def find_notebook(self, name: str) -> Path:
        """Return the notebook in `chapters/` with this name, number ("05b") or unique prefix."""
        notebooks = sorted(self.root.glob("chapters/*.ipynb"))
        prefix = Path(name).stem
        matches = (
            [path for path in notebooks if path.stem == prefix]
            or [path for path in notebooks if path.stem.startswith(f"{prefix}_")]
            or [path for path in notebooks if path.stem.startswith(prefix)]
        )
        if len(matches) != 1:
            names = ", ".join(path.stem for path in notebooks)
            raise ChapterError(f"{name!r} does not name one chapter. Choose from {names}.")
        return matches[0]

    def get_executed_path(self, chapter: Path) -> Path:
        """Return the path of the executed copy of the notebook `chapter`."""
        return self.build_directory / "executed" / chapter.name

    def update_chapter(self, chapter: Path, overrides: Parameters) -> bool:
        """Execute a chapter, unless its executed copy is current.

        Parameters
        ----------
        chapter : Path
            The notebook.
        overrides : mapping
            Values that replace the defaults of its `parameters` cell.

        Returns
        -------
        bool
            Whether it was executed.
        """
        parameters = resolve_parameters(chapter, overrides)
        input_hash = _hash_inputs(chapter, parameters) + self._hash_other_chapters(chapter)
        stamp = self.get_executed_path(chapter).with_suffix(".stamp")
        is_current = stamp.exists() and stamp.read_text() == input_hash + self._hash_outputs(
            chapter
        )
        if is_current and not self._has_real_data_become_available(chapter, parameters):
            return False
        stamp.unlink(missing_ok=True)
        self._execute_chapter(chapter, parameters)
        # The stamp is written last, so an interrupted run is repeated.
        stamp.write_text(input_hash + self._hash_outputs(chapter))
        return True

    def _list_entries(self) -> list[ChapterEntry]:
        try:
            return list_chapters(self.root)
        except (ValueError, MalformedError, YAMLError) as error:
            raise ChapterError(f"Cannot list the chapters of _toc.yml: {error}") from None

    def _list_result_files(self, chapter: Path) -> list[Path]:
        return sorted(self.build_directory.glob(f"results/{chapter.stem}.*"))

    def _get_run_report_path(self, chapter: Path) -> Path:
        return self.build_directory / "results" / f"{chapter.stem}.run.json"

    def _hash_outputs(self, chapter: Path) -> str:
        return _hash_files([self.get_executed_path(chapter), *self._list_result_files(chapter)])

    def _hash_other_chapters(self, chapter: Path) -> str:
        """Hash the other chapters' results and declarations, if `chapter` reads them."""
        if not _reads_results(chapter):
            return ""
        all_results = set(self.build_directory.glob("results/*"))
        other_results = sorted(all_results.difference(self._list_result_files(chapter)))
        declarations = [(entry.name, entry.declaration) for entry in self._list_entries()]
        return _hash_files(other_results) + json.dumps(declarations)

    def _has_real_data_become_available(self, chapter: Path, parameters: Parameters) -> bool:
        report_path = self._get_run_report_path(chapter)
        if parameters.get("data") != "auto" or not report_path.exists():
            return False
        report = json.loads(report_path.read_text())
        is_simulated = report["data"] == "simulated"
        return is_simulated and downloads.should_use_real_data("auto", report["datasets"])

    def _execute_chapter(self, chapter: Path, parameters: Parameters) -> None:
        print(f"{chapter.stem}: running", flush=True)
        notebook, usage = execute_notebook(
            read_notebook(chapter), chapter.stem, parameters, self.build_directory
        )
        _check_solutions(chapter, notebook)
        executed_path = self.get_executed_path(chapter)
        executed_path.parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, executed_path)
        if (report_path := self._get_run_report_path(chapter)).exists():
            report = json.loads(report_path.read_text()) | usage
            report_path.write_text(json.dumps(report, indent=2))
        print(f"{chapter.stem}: done in {usage['seconds']} s, {usage['peak_memory_mb']} MB at most")


def _reads_results(chapter: Path) -> bool:
    """Return whether a cell of `chapter` is tagged "reads-results"."""
    return '"reads-results"' in chapter.read_text(encoding="utf-8")


def _check_solutions(chapter: Path, notebook: NotebookNode) -> None:
    """Raise if a self-check fails after a solution. After a student's answer it only advises."""
    for solution, self_check in pairwise(notebook.cells):
        if has_tag(solution, "solution") and has_tag(self_check, "self-check"):
            message = "".join(output.get("text", "") for output in self_check.outputs)
            if "✓" not in message:
                raise ChapterError(
                    f"{chapter.stem}: a solution fails its check:\n\n{solution.source}\n\n{message}"
                )


def _hash_inputs(chapter: Path, parameters: Parameters) -> str:
    """Hash the notebook, `helpers`, the parameters and each file that a `*_file` parameter names.

    Registered data count through their checksums, which are part of `helpers`.
    """
    package = Path(helpers.__file__).parent
    package_files = sorted(
        path
        for pattern in ("*.py", "*.csv")
        for path in package.rglob(pattern)
        if not path.is_relative_to(package / "tooling")
    )
    user_paths = [
        Path(value).expanduser() for name, value in parameters.items() if name.endswith("_file")
    ]
    nested_paths = [file for path in user_paths if path.name for file in sorted(path.rglob("*"))]
    file_hash = _hash_files([chapter, *package_files, *user_paths, *nested_paths])
    return file_hash + json.dumps(parameters, sort_keys=True)


def _hash_files(paths: list[Path]) -> str:
    digest = hashlib.sha256()
    for path in filter(Path.is_file, paths):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()
