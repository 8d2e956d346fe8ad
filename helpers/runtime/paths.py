"""The directories of the book, its outputs and its cache."""

import os
from pathlib import Path

import platformdirs

BUILD_VARIABLE = "OUTBREAK_SIGNALS_BUILD"  # the runner passes its output directory to the kernel
CHAPTER_VARIABLE = "OUTBREAK_SIGNALS_CHAPTER"  # and the file stem of the notebook that it executes
CACHE_VARIABLE = "OUTBREAK_SIGNALS_CACHE"


def find_book_root() -> Path | None:
    """Return the working directory or its nearest ancestor that holds `_toc.yml`, if any."""
    working_directory = Path.cwd()
    candidates = (working_directory, *working_directory.parents)
    return next((path for path in candidates if (path / "_toc.yml").exists()), None)


def get_book_source() -> Path:
    """Return the root of the book that came with this package: the clone, or the wheel's copy."""
    package_parent = Path(__file__).parents[2]
    is_clone = (package_parent / "_toc.yml").exists()
    return package_parent if is_clone else package_parent / "outbreak_signals_book"


def is_building() -> bool:
    """Return whether the runner started this kernel, so that its outputs become a static page."""
    return BUILD_VARIABLE in os.environ


def get_build_directory() -> Path:
    """Return the runner's output directory, or `_build` in the book's root outside a build."""
    if is_building():
        return Path(os.environ[BUILD_VARIABLE])
    return (find_book_root() or Path.cwd()) / "_build"


def get_cache_directory() -> Path:
    """Return the directory for downloads, embeddings and trained models."""
    default = platformdirs.user_cache_dir("outbreak-signals")
    return Path(os.environ.get(CACHE_VARIABLE) or default).expanduser()
