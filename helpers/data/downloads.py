"""Fetch registered files from the cache, else a mirror directory, else the network."""

import logging
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pooch
import requests

from helpers.data import registry
from helpers.data.registry import DataError, RegisteredFile
from helpers.runtime.paths import get_cache_directory
from helpers.runtime.progress import create_progress_bar, track_progress

MIRROR_VARIABLE = "OUTBREAK_SIGNALS_MIRROR"
TIMEOUT_SECONDS = 5


class UnreachableError(DataError):
    """A file is in neither the cache nor the mirror, and its download failed."""


def fetch_file(dataset: str, file: str) -> Path:
    """Fetch one registered file, as `fetch_files` does.

    Parameters
    ----------
    dataset, file : str
        The file's values in the registry columns of the same names.

    Returns
    -------
    Path
        The verified copy in the cache.
    """
    [entry] = [entry for entry in registry.list_files([dataset]) if entry.file == file]
    return fetch_files([entry])[0]


def fetch_files(files: list[RegisteredFile]) -> list[Path]:
    """Fetch `files` into the cache and verify their checksums.

    Parameters
    ----------
    files : list of RegisteredFile
        Entries from `registry.list_files`.

    Returns
    -------
    list of Path
        The cached copies, in the order of `files`.

    Raises
    ------
    UnreachableError
        At the first failed download, so that an offline call fails fast.
    DataError
        If a checksum does not match.
    """
    for file in track_progress(files, "Fetching data", unit="file"):
        try:
            _retrieve_file(file)
        except requests.RequestException as error:
            missing_names = [entry.name for entry in files if not _find_local_copy(entry)]
            raise UnreachableError(
                f"Cannot download {file.name} ({_describe_request_error(error)}). "
                f"Still missing: {', '.join(missing_names)}. "
                f"Connect to the internet and try again, or set {MIRROR_VARIABLE} to a directory "
                "written by `outbreak-signals data --mirror DIR`."
            ) from None
    return [get_cache_directory() / file.name for file in files]


def should_use_real_data(data: str, datasets: Iterable[str]) -> bool:
    """Resolve a chapter's `data` parameter, and fetch `datasets` unless it is "practice".

    Parameters
    ----------
    data : {"auto", "real", "practice"}
        Only "auto" falls back to practice data, and only if a file is unreachable.
    datasets : iterable of str
        Names of the data sets that the chapter needs.

    Returns
    -------
    bool
        True for real data, False for practice data.

    Raises
    ------
    ValueError
        If `data` has any other value.
    DataError
        If a checksum does not match, or if `data` is "real" and a file is unreachable.
    """
    if data not in ("auto", "real", "practice"):
        raise ValueError(f'data must be "auto", "real" or "practice"; got {data!r}.')
    if data == "practice":
        return False
    try:
        fetch_files(registry.list_files(datasets))
    except UnreachableError:
        if data == "real":
            raise
        return False
    return True


def write_mirror(files: list[RegisteredFile], mirror_directory: Path) -> None:
    """Fetch `files` and copy them to a mirror.

    Parameters
    ----------
    files : list of RegisteredFile
        Entries from `registry.list_files`.
    mirror_directory : Path
        Receives each file as ``<dataset>/<file>``. It is created if missing.
    """
    for file, cache_path in zip(files, fetch_files(files), strict=True):
        mirror_path = mirror_directory / file.name
        mirror_path.parent.mkdir(parents=True, exist_ok=True)
        temporary_path = mirror_path.with_name(mirror_path.name + ".part")
        # copyfile drops the cached file's owner-only mode, so other users can read the mirror.
        shutil.copyfile(cache_path, temporary_path)
        temporary_path.replace(mirror_path)


def _find_local_copy(file: RegisteredFile) -> Path | None:
    """Return the path of `file` in the cache, else in the mirror, else None."""
    mirror_directory = Path(os.environ.get(MIRROR_VARIABLE) or get_cache_directory()).expanduser()
    candidates = (get_cache_directory() / file.name, mirror_directory / file.name)
    return next((path for path in candidates if path.is_file()), None)


def _retrieve_file(file: RegisteredFile) -> None:
    """Ensure that the cache holds a copy of `file` with the registered checksum."""
    cache_path = get_cache_directory() / file.name
    local_path = _find_local_copy(file)
    if local_path == cache_path:
        if pooch.file_hash(cache_path) == file.sha256:
            return
        cache_path.unlink(missing_ok=True)
        raise DataError(
            f"The cached {file.name} had a wrong checksum and was removed. Run again to fetch it."
        )

    def copy_from_mirror(_url: str, destination: str, _pooch: object) -> None:
        shutil.copyfile(str(local_path), destination)

    def download_url(url: str, destination: str, _pooch: object) -> None:
        progress_bar = create_progress_bar(file.file, unit="B", unit_scale=True, total=file.bytes)
        with progress_bar:
            pooch.HTTPDownloader(progress_bar, timeout=TIMEOUT_SECONDS)(url, destination, None)

    cache_path.parent.mkdir(parents=True, exist_ok=True)  # pooch's mkdir races between processes
    try:
        # pooch verifies a temporary file before it moves the file into the cache.
        with _suppress_pooch_info_logs():
            pooch.retrieve(
                file.url,
                file.sha256,
                cache_path.name,
                cache_path.parent,
                downloader=copy_from_mirror if local_path else download_url,
            )
    except ValueError as error:
        if isinstance(error, requests.RequestException):
            raise
        if local_path:
            remedy = f"Delete or replace the mirror's copy, {local_path}."
        else:
            remedy = (
                f"{file.url} returned different content. "
                "If the network has a log-in page, log in first."
            )
        raise DataError(f"{file.name} has a wrong checksum and was discarded. {remedy}") from None


@contextmanager
def _suppress_pooch_info_logs() -> Iterator[None]:
    """Drop pooch's log records below WARNING for the duration of the block."""

    def is_warning_or_higher(record: logging.LogRecord) -> bool:
        return record.levelno >= logging.WARNING

    # A level could not be restored: pooch's logger is not registered with `logging`, so
    # `setLevel` does not invalidate its cache of enabled levels.
    logger = pooch.get_logger()
    logger.addFilter(is_warning_or_higher)
    try:
        yield
    finally:
        logger.removeFilter(is_warning_or_higher)


def _describe_request_error(error: requests.RequestException) -> str:
    if error.response is not None:
        return f"HTTP status {error.response.status_code}"
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "the transfer was interrupted"
    return "no connection"
