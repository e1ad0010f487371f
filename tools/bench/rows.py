"""The cells of the tables, and the runs that several of them share."""

from collections.abc import Iterator
from pathlib import Path

from .inputs import FOLDER, Inputs
from .processes import Run, Word, whither

Rows = Iterator[list[str]]


def took(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def cost(run: Run) -> str:
    return f"{took(run.wall_s)}, {run.peak_gb:.2f} GB"


def versus(work: str, own_s: float, name: str, peer_s: float) -> list[str]:
    return [work, took(own_s), f"{name}, {took(peer_s)}", f"{peer_s / own_s:.1f}"]


def dbscan(source: Path, eps_m: int, min_pts: int, *options: Word, runs: int = 1) -> Run:
    values: list[Word] = ["--method", "dbscan", "--eps", eps_m, "--min-pts", min_pts]
    return whither("places", source, "--raw", *values, *options, runs=runs)


def predict(source: Path, data: Inputs, *options: Word, runs: int = 1) -> Run:
    return whither(
        "predict", source, "--trips", data.unfinished(), "--out", FOLDER / "guess.csv", *options, runs=runs
    )
