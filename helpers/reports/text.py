"""Read a report from a file, and validate its text and publication date."""

import datetime
from pathlib import Path

import py3langid
from bs4 import BeautifulSoup

from helpers.runtime.decoding import decode_text

MAX_CHARACTERS = 200_000  # four times WHO's longest report
MAX_BYTES = 5_000_000  # a saved web page is mostly markup
MIN_WORD_COUNT = 5  # language identification is unreliable on fewer words
# The log-likelihood by which another language may exceed English, which names and tables lower.
LANGUAGE_MARGIN = 25


class ReportError(ValueError):
    """A report cannot be read. The message names the cause and the remedy."""


def read_report(path: str | Path, encoding: str | None = None) -> str:
    """Read the text of a report.

    Parameters
    ----------
    path : str or Path
        A plain-text file, or a saved ``.html`` or ``.htm`` page.
    encoding : str, optional
        Its text encoding. UTF-8, UTF-16 and six Windows code pages are detected.

    Returns
    -------
    str
        The text. For a web page, it excludes the markup, head, navigation and footer.

    Raises
    ------
    ReportError
        If the file is unreadable, empty, not plain text, over 5 MB or 200,000 characters, or not
        English.
    """
    path = Path(path).expanduser()
    try:
        return check_text(_decode_file(path, encoding))
    except OSError as error:
        raise ReportError(f"{path}: {error.strerror}. Pass the path of a text file.") from None
    except ReportError as error:
        raise ReportError(f"{path.name}: {error}") from None


def check_text(text: str) -> str:
    """Validate the type, length and language of a report.

    Parameters
    ----------
    text : str
        The report. Empty text is valid.

    Returns
    -------
    str
        `text`, unchanged.

    Raises
    ------
    TypeError
        If `text` is not a string.
    ReportError
        If `text` is longer than `MAX_CHARACTERS` or is not English.
    """
    if not isinstance(text, str):
        raise TypeError(f"text must be a string; got {type(text).__name__}.")
    if len(text) > MAX_CHARACTERS:
        raise ReportError(
            f"The text has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}. "
            "Pass one report at a time."
        )
    if not _is_english(text[:20_000]):
        raise ReportError("The text was not identified as English. Translate it first.")
    return text


def parse_publication_date(published: datetime.date | str) -> datetime.date:
    """Convert a publication date to a `datetime.date`.

    Parameters
    ----------
    published : datetime.date or str
        A date, a datetime, or ISO 8601 text.

    Returns
    -------
    datetime.date
        The date, without a time of day.

    Raises
    ------
    ReportError
        If `published` has any other format.
    """
    try:
        return datetime.date.fromisoformat(str(published)[:10])
    except ValueError:
        raise ReportError(
            f"published must be a date as year-month-day, such as 2023-08-01; got {published!r}."
        ) from None


def _decode_file(path: Path, encoding: str | None) -> str:
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise ReportError(f"The file is over {MAX_BYTES / 1e6:g} MB. Save one report as text.")
    try:
        text, _ = decode_text(content, encoding)
    except ValueError as error:
        raise ReportError(f"This is not plain text, or {error}") from None
    if "\0" in text or text.startswith(("%PDF", "{\\rtf")):
        raise ReportError("This is not plain text. Copy the report into a .txt file.")
    if path.suffix.lower() in (".html", ".htm"):
        text = _extract_html_text(text)
    if not text.strip():
        raise ReportError("The file contains no text.")
    return text


def _extract_html_text(markup: str) -> str:
    """Return the text of `markup`, with a blank line after each block element."""
    document = BeautifulSoup(markup, "html.parser")
    for element in document(["head", "nav", "footer"]):
        element.decompose()
    for element in document(["p", "div", "li", "br", "td", "th", "h1", "h2", "h3", "h4", "h5"]):
        element.insert_after("\n\n")
    return document.get_text()


def _is_english(text: str) -> bool:
    letters = [character for character in text if character.isalpha()]
    ascii_letter_count = sum(map(str.isascii, letters))
    if 2 * ascii_letter_count < len(letters):
        return False
    if not letters or len(text.split()) < MIN_WORD_COUNT:
        return True
    log_likelihoods = dict(py3langid.rank(text.lower()))
    return bool(max(log_likelihoods.values()) - log_likelihoods["en"] < LANGUAGE_MARGIN)
