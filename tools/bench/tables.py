"""What is measured, as the tables of docs/performance.md."""

import argparse
from collections.abc import Callable
from pathlib import Path

from . import beside_peers, in_window, whole_commands
from .inputs import Inputs
from .rows import Rows

PARTS: dict[str, Callable[[Inputs], Rows]] = {
    "kernels": beside_peers.kernels,
    "hdbscan": beside_peers.hdbscan,
    "reading": beside_peers.reading,
    "stays": beside_peers.stays,
    "sliders": in_window.sliders,
    "previews": in_window.previews,
    "tours": in_window.tours,
    "huge": in_window.hundred_million,
    "cancel": in_window.cancelling,
    "time": in_window.in_time,
    "replay": in_window.first_replay,
    "first-release": whole_commands.since_first_release,
    "commands": whole_commands.every_command,
    "sample": whole_commands.from_a_sample,
    "scale": whole_commands.scale,
    "hard": whole_commands.hard,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="benches/run", description=__doc__)
    parser.add_argument("geolife", type=Path, help="the folder of GeoLife's users")
    parser.add_argument("cabspotting", type=Path, help="the folder of Cabspotting's cabs")
    parser.add_argument("parts", nargs="*", help=f"some of: {', '.join(PARTS)}")
    asked = parser.parse_args()
    if unknown := set(asked.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}")
    for part in asked.parts or PARTS:
        is_header = True
        for row in PARTS[part](Inputs(asked.geolife, asked.cabspotting)):
            if row:
                line = f"| {' | '.join(row)} |"
                print(f"\n{line}\n{'|---' * len(row)}|" if is_header else line, flush=True)
            is_header = not row


if __name__ == "__main__":
    main()
