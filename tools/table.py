"""Writing gzipped files, byte for byte the same on every run."""

import gzip
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
HEADER = "object,trip,time,lat,lon"


class Fix(NamedTuple):
    """A row of a sample. An empty trip marks a pause."""

    object: str
    trip: str
    unix_s: int
    lat: float
    lon: float


def write_gzip(relative: str, text: str) -> None:
    (ROOT / relative).write_bytes(gzip.compress(text.encode(), 9, mtime=0))


def row(fix: Fix, decimals: int) -> str:
    return f"{fix.object},{fix.trip},{fix.unix_s},{fix.lat:.{decimals}f},{fix.lon:.{decimals}f}"


def write_sample(name: str, fixes: Iterable[Fix], decimals: int) -> None:
    write_gzip(
        f"sample-data/{name}.csv.gz", f"{HEADER}\n" + "".join(f"{row(fix, decimals)}\n" for fix in fixes)
    )
