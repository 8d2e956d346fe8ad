"""Stage 1: from a path to bytes."""

import gzip
import zlib
from dataclasses import dataclass
from pathlib import Path

from helpers.tables import limits
from helpers.tables.errors import TableError


@dataclass(frozen=True)
class FileBytes:
    """A file in memory: its `file_name` without the directory, and its `content`."""

    file_name: str
    content: bytes


def read_bytes(path: str | Path) -> FileBytes:
    """Read a whole file.

    Parameters
    ----------
    path : str or Path
        The file. A leading ``~`` is expanded, and a .gz file is decompressed.

    Returns
    -------
    FileBytes

    Raises
    ------
    TableError
        If the file exceeds the size limit, or its compression is damaged.
    OSError
        If it cannot be read.
    """
    path = Path(path).expanduser()
    byte_count = path.stat().st_size
    limits.check_byte_count(byte_count)
    if not byte_count:  # a pipe or a device reports a size of 0, and reading it may never end
        return FileBytes(path.name, b"")
    if path.suffix.lower() != ".gz":
        return FileBytes(path.name, path.read_bytes())
    try:
        with gzip.open(path) as stream:
            content = stream.read(limits.MAX_BYTE_COUNT + 1)
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise TableError("its gzip compression is damaged. Download it again.") from None
    limits.check_byte_count(len(content))
    return FileBytes(path.name, content)
