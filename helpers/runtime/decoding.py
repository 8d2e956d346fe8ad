"""Decode the bytes of a user's file."""

import chardet

ENCODINGS = (
    "ascii",
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "cp1250",
    "cp1251",
    "cp1252",
    "cp1253",
    "cp1254",
    "cp1256",
)
_SEPARATORS = b"0123456789,;|\t.-/"
_TO_SPACES = bytes.maketrans(_SEPARATORS, b" " * len(_SEPARATORS))


def decode_text(content: bytes, encoding: str | None = None) -> tuple[str, str]:
    """Decode bytes, without their byte-order mark.

    Parameters
    ----------
    content : bytes
        A whole file.
    encoding : str, optional
        Any codec of Python. By default chardet chooses among `ENCODINGS`.

    Returns
    -------
    text, encoding : str

    Raises
    ------
    ValueError
        If the encoding is unknown, or does not fit the bytes.
    """
    if encoding is None:
        # A table's digits and repeated labels would outweigh the evidence of its few words.
        words = b" ".join(dict.fromkeys(content.translate(_TO_SPACES).split()))
        encoding = chardet.detect(words, include_encodings=ENCODINGS, max_bytes=len(words) + 1)[
            "encoding"
        ]
    try:
        return content.decode(encoding or "utf-8").removeprefix("\ufeff"), encoding or "utf-8"
    except (LookupError, UnicodeError):
        raise ValueError(
            f"it cannot be decoded as {encoding or 'text'}. Save it as UTF-8, or name its code "
            'page, as in encoding="cp1251".'
        ) from None
