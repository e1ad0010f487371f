"""Makes sample:harbour: a week of AIS tracks, cut at berths. No fix is changed or dropped.

Names and kinds come from the same package's reports of June, where those have the ship.

usage: harbour.py NYHarbor_2020_12_first_week.traj NYHarbor_2020_06_30_first_hour.csv
"""

import csv
import sys
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from itertools import groupby, pairwise
from pathlib import Path

from streets import distance_m
from table import HEADER, Fix, row, write_gzip

MOORED_MPS = 0.5
"""A ship that is slower between two fixes lies at a berth or at anchor."""
SHORTEST_TRIP_M = 400
"""A ship that stays nearer to where it started is only shifting berth."""
HEADER_CELLS = 11
KINDS = {"passenger": range(60, 70), "tug": (31, 32, 52), "cargo": range(70, 80), "tanker": range(80, 90)}
"""By AIS's code for the type of a ship."""


def read_ships(path: str) -> dict[str, str]:
    """The cells `ship,kind` of each MMSI."""
    ships = {}
    for report in csv.DictReader(Path(path).read_text().splitlines()):
        code = int(float(report["VesselType"] or 0))
        kind = next((kind for kind, codes in KINDS.items() if code in codes), "other" if code else "")
        ships[report["MMSI"]] = f"{report['VesselName'].replace(',', '')},{kind}"
    return ships


def read_track(line: str) -> list[Fix]:
    cells = line.split(",")[HEADER_CELLS:]
    rows = zip(cells[0::4], cells[1::4], cells[2::4], cells[3::4], strict=True)
    return [
        Fix(ship, "", int(datetime.fromisoformat(time + "Z").timestamp()), float(lat), float(lon))
        for ship, time, lon, lat in rows
    ]


def apart_m(a: Fix, b: Fix) -> float:
    return distance_m((a.lon, a.lat), (b.lon, b.lat))


def voyages(track: list[Fix]) -> Iterator[range]:
    """From the last fix at one berth to the first at the next."""
    moving = [apart_m(a, b) > MOORED_MPS * (b.unix_s - a.unix_s) for a, b in pairwise(track)]
    for is_moving, run in groupby(range(len(moving)), moving.__getitem__):
        steps = list(run)
        fixes = range(steps[0], steps[-1] + 2)
        if (
            is_moving
            and len(fixes) > 2
            and max(apart_m(track[fixes[0]], track[i]) for i in fixes) > SHORTEST_TRIP_M
        ):
            yield fixes


def main(source: str, reports: str) -> None:
    tracks = sorted(read_track(line) for line in Path(source).read_text().splitlines())
    trips: Counter[str] = Counter()
    for track in tracks:
        for fixes in list(voyages(track)):
            trips[track[0].object] += 1
            for i in fixes:
                track[i] = track[i]._replace(trip=str(trips[track[0].object]))
    ships = read_ships(reports)
    rows = (f"{row(fix, decimals=5)},{ships.get(fix.object, ',')}\n" for track in tracks for fix in track)
    write_gzip("sample-data/harbour.csv.gz", f"{HEADER},ship,kind\n" + "".join(rows))


if __name__ == "__main__":
    main(*sys.argv[1:])
