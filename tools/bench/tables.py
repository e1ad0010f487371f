"""What is measured, as the tables of docs/performance.md."""

import argparse
from collections.abc import Callable, Iterator
from pathlib import Path

from . import inputs
from .inputs import BEIJING, FOLDER, Inputs
from .processes import Run, Word, peer, whither, window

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


def kernels(data: Inputs) -> Rows:
    yield ["work", "whither", "peer", "times as fast"]
    stack = peer("bdp", data.caltrain())
    own = whither("routes", data.caltrain(), "--raw", "--steps", "sspd:25", runs=3)
    yield versus(
        "SSPD matrix of Caltrain", own.stage_s("distances"), "traj-dist-rs", stack.stage_s("distances")
    )
    for title, step, metric in [("Fréchet", "frechet", "discret_frechet"), ("DTW", "dtw", "dtw")]:
        own = whither("routes", data.caltrain(), "--raw", "--steps", f"{step}:25", runs=3)
        peer_s = peer("distances", data.caltrain(), metric, runs=3).stage_s("distances")
        yield versus(f"{title} matrix of Caltrain", own.stage_s("distances"), "traj-dist-rs", peer_s)
    own = predict(data.caltrain(), data, "--raw", "--predictor", "bdp", "--bdp-clusters", 25, runs=3)
    name = "that, fastcluster and scikit-learn"
    yield versus("training BDP on Caltrain, whole process", own.wall_s, name, stack.stage_s("all"))
    for eps_m, min_pts in [(5, 20), (20, 50), (100, 50)]:
        own, other = (
            dbscan(data.cars(), eps_m, min_pts, runs=3),
            peer("dbscan", data.cars(), eps_m, min_pts, runs=3),
        )
        work = f"DBSCAN of GeoLife's cars, Eps {eps_m} m, MinPts {min_pts}"
        yield versus(work, own.stage_s("cluster"), "`dbscan`", other.stage_s("cluster"))
    own, other = (
        dbscan(data.geolife, 20, 50, "--bbox", BEIJING, runs=3),
        peer("dbscan", data.beijing(), 20, 50, runs=3),
    )
    row = versus(
        "DBSCAN of GeoLife in Beijing, Eps 20 m, MinPts 50",
        own.stage_s("cluster"),
        "`dbscan`",
        other.stage_s("cluster"),
    )
    yield [row[0], f"{row[1]}, {own.peak_gb:.2f} GB", f"{row[2]}, {other.peak_gb:.2f} GB", row[3]]
    own, other = whither("info", data.geolife, "--raw", runs=3), peer("duckdb_geolife", data.geolife, runs=3)
    yield versus("reading all of GeoLife", own.stage_s("load"), "DuckDB", other.stage_s("load"))
    table = data.first_fixes(3_200_000)
    own = whither("info", table, "--raw", runs=3)
    for name, reader in [("DuckDB", "duckdb_csv"), ("pyarrow", "pyarrow_csv")]:
        other = peer(reader, table, runs=3)
        yield versus("reading a CSV of 3.2 million fixes", own.stage_s("load"), name, other.stage_s("load"))


def hdbscan(data: Inputs) -> Rows:
    yield ["HDBSCAN of GeoLife's cars", "whither", "peer", "times as fast"]
    for size, min_pts in [(50, 20), (200, 10)]:
        values: list[Word] = ["--method", "hdbscan", "--min-cluster-size", size, "--min-pts", min_pts]
        own_s = whither("places", data.cars(), "--raw", *values, runs=3).stage_s("cluster")
        for name in ["hdbscan-rs", "fast_hdbscan"]:
            other = peer("hdbscan", data.cars(), name.replace("-", "_"), size, min_pts, runs=3)
            work = f"least size {size}, MinPts {min_pts}"
            yield versus(work, own_s, f"`{name}`", other.stage_s("cluster"))


def moved(name: str, move: dict[str, float], peer_s: float) -> list[str]:
    return [name, took(move["median_s"]), took(move["slowest_s"]), f"{move['median_s'] / peer_s:.2f}"]


def in_time(data: Inputs) -> Rows:
    yield ["with all of Cabspotting", "median", "slowest", "median, in runs of `dbscan`"]
    peer_s = peer("dbscan", data.cars(), 20, 50, runs=3).stage_s("cluster")
    result = window("time", "Trips", data.cabspotting).result
    for name, move in result["moves"].items():
        yield moved(name, move, peer_s)
    yield ["repaints in 60 paused frames", str(result["idle_repaints"]), "", ""]


def first_replay(data: Inputs) -> Rows:
    yield ["data", "until the first replay", "training `neighbours` alone", "ratio"]
    for name, source in [("Caltrain", data.caltrain()), ("all of Cabspotting", data.cabspotting)]:
        result = window("replay", "Predict", source).result
        replay_s, training_s = result["replay_s"], result["training_s"]
        yield [name, took(replay_s), took(training_s), f"{replay_s / training_s:.2f}"]


def in_the_window(data: Inputs) -> Rows:
    yield ["slider", "median", "slowest", "median, in runs of `dbscan`"]
    peer_s = peer("dbscan", data.cars(), 20, 50, runs=3).stage_s("cluster")
    for name, workspace, source in [("cars", "Places", data.cars()), ("Caltrain", "Routes", data.caltrain())]:
        for slider, move in window("sliders", workspace, source, "--raw").result["moves"].items():
            yield moved(f"{slider} ({name})", move, peer_s)
    yield []
    yield ["data", "until the picture", "frame, 99th percentile", "longest Cancel", "idle repaints", "peak"]
    for name, workspaces, source in [
        ("Caltrain", "Places,Figure,Routes,Predict", data.caltrain()),
        ("GeoLife's cars", "Places,Figure,Routes,Predict", data.cars()),
        ("all of Cabspotting", "Places,Routes", data.cabspotting),
        ("all of GeoLife", "Places", data.geolife),
    ]:
        tour, waits = (
            window("tour", workspaces, source),
            window("cancel", workspaces, source).result["longest_wait_s"],
        )
        steps = ", ".join(f"{step} {took(seconds)}" for step, seconds in tour.result["steps_s"].items())
        frame, idle = took(tour.result["frames"]["p99_s"]), str(tour.result["idle_repaints"])
        yield [name, steps, frame, took(max(waits.values())), idle, f"{tour.peak_gb:.2f} GB"]


def scale(data: Inputs) -> Rows:
    yield ["fixes", "reading and preparing", "with DBSCAN", "with D-DBSCAN", "DuckDB and `dbscan`"]
    for fixes in [600_000, 6_000_000, 24_000_000]:
        table = data.first_fixes(fixes)
        own = [
            whither("info", table, "--raw", runs=3),
            dbscan(table, 20, 50, runs=3),
            whither("places", table, "--raw", runs=3),
        ]
        yield [f"{fixes:,}", *map(cost, [*own, peer("dbscan", table, 20, 50)])]


def hard(data: Inputs) -> Rows:
    yield ["work", "whole process"]
    sspd = ["--steps", "sspd:25"]
    yield ["routes of 20,000 fares, exact", cost(whither("routes", data.fares(20_000), "--raw", *sspd))]
    yield ["routes of all fares, from a sample", cost(whither("routes", data.cabspotting, *sspd))]
    yield [
        "routes of all of GeoLife, simplified and from a sample",
        cost(whither("routes", data.geolife, *sspd)),
    ]
    yield [
        "`neighbours` trained on all fares",
        cost(predict(data.cabspotting, data, "--predictor", "neighbours")),
    ]
    yield [
        "DBSCAN of 12 simulated blobs of 15,000 points, σ 15 m, Eps 40 m",
        cost(dbscan(inputs.blobs(), 40, 10)),
    ]
    yield [
        "first values and D-DBSCAN, a million simulated fixes on one spot",
        cost(whither("places", inputs.one_spot(), "--raw")),
    ]
    for eps_m in [1, 10_000]:
        yield [
            f"DBSCAN of all of GeoLife, Eps {eps_m:,} m, MinPts 500",
            cost(dbscan(data.geolife, eps_m, 500)),
        ]


PARTS: dict[str, Callable[[Inputs], Rows]] = {
    "kernels": kernels,
    "hdbscan": hdbscan,
    "window": in_the_window,
    "time": in_time,
    "replay": first_replay,
    "scale": scale,
    "hard": hard,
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
