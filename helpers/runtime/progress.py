"""Progress bars that fit on one line of a notebook."""

from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from typing import Any

from tqdm import tqdm

_label_prefix = ContextVar("label_prefix", default="")  # the enclosing loops, as "Seeds 2/3, "


def create_progress_bar(label: str, items: Iterable[Any] | None = None, **options: Any) -> tqdm:
    """Create a bar that appears after 2 seconds and is cleared when it closes.

    A notebook cannot redraw an earlier line, so a nested bar reuses the same line, and its label
    starts with the position of each enclosing loop.

    Parameters
    ----------
    label : str
        The text before the bar.
    items : iterable, optional
        What the bar iterates over.
    **options
        Passed to `tqdm`.

    Returns
    -------
    tqdm
    """
    settings = {"delay": 2, "leave": False, "position": 0} | options
    return tqdm(items, desc=_label_prefix.get() + label, **settings)


def track_progress[T](items: Iterable[T], label: str, **options: Any) -> Iterator[T]:
    """Iterate over `items` with a progress bar.

    Parameters
    ----------
    items, label, **options
        As for `create_progress_bar`.

    Yields
    ------
    object
        Each of `items`.
    """
    outer_prefix = _label_prefix.get()
    with create_progress_bar(label, items, **options) as progress_bar:
        total = progress_bar.total or "?"
        try:
            # Set the prefix before fetching an item, because a generator works while it is fetched.
            _label_prefix.set(f"{outer_prefix}{label} 1/{total}, ")
            for next_number, item in enumerate(progress_bar, start=2):
                yield item
                _label_prefix.set(f"{outer_prefix}{label} {next_number}/{total}, ")
        finally:
            _label_prefix.set(outer_prefix)
