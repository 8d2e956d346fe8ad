"""The registry of every public file that the book uses, stored in registry.csv."""

import csv
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

REGISTRY_PATH = Path(__file__).with_suffix(".csv")


class DataError(Exception):
    """Data are unavailable or corrupt. The message names the files and the remedy."""


@dataclass(frozen=True)
class RegisteredFile:
    """One row of registry.csv.

    Attributes
    ----------
    dataset, file : str
        Name of the data set, and the file name within it.
    bytes : int
        File size in bytes.
    sha256 : str
        Expected checksum, in hexadecimal.
    licence, publisher : str
        Terms of use and attribution.
    url : str
        Download URL.
    """

    dataset: str
    file: str
    bytes: int
    sha256: str
    licence: str
    publisher: str
    url: str

    @property
    def name(self) -> str:
        """The path relative to the cache directory, and to a mirror directory."""
        return f"{self.dataset}/{self.file}"


def list_files(datasets: Iterable[str] | None = None) -> list[RegisteredFile]:
    """List the registered files of `datasets`.

    Parameters
    ----------
    datasets : iterable of str, optional
        Data set names. None selects all data sets.

    Returns
    -------
    list of RegisteredFile
        In the order of registry.csv.

    Raises
    ------
    DataError
        If a name in `datasets` is not registered.
    """
    with REGISTRY_PATH.open(encoding="utf-8", newline="") as stream:
        files = [_parse_row(row) for row in csv.DictReader(stream)]
    registered_names = {file.dataset for file in files}
    requested_names = registered_names if datasets is None else set(datasets)
    if unknown_names := requested_names - registered_names:
        raise DataError(
            f"Unknown data set: {', '.join(sorted(unknown_names))}. "
            f"Choose from {', '.join(sorted(registered_names))}."
        )
    return [file for file in files if file.dataset in requested_names]


def _parse_row(row: dict[str, str]) -> RegisteredFile:
    fields: dict[str, Any] = {**row, "bytes": int(row["bytes"])}
    return RegisteredFile(**fields)
