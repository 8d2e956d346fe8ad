"""Extract one conda-forge package, without its dependencies, and with no conda installed.

Usage: python fetch_conda_package.py SPEC OUTPUT_DIRECTORY
"""

import asyncio
import sys
from pathlib import Path

from rattler import Client, Gateway, Platform
from rattler.package_streaming import download_and_extract


async def fetch_package(spec: str, output_directory: Path) -> None:
    """Extract the newest package that matches `spec` into `output_directory`."""
    platforms = [Platform.current(), Platform("noarch")]
    results = await Gateway().query(["conda-forge"], platforms, [spec], recursive=False)
    records = [record for platform_records in results for record in platform_records]
    if not records:
        sys.exit(f"conda-forge has no package that matches {spec!r}.")
    newest = max(records, key=lambda record: (record.version, record.build_number))
    await download_and_extract(Client(), newest.url, output_directory)


if __name__ == "__main__":
    asyncio.run(fetch_package(sys.argv[1], Path(sys.argv[2])))
