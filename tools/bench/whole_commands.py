"""The tables of whole commands, with their time and memory."""

from collections.abc import Iterator
from pathlib import Path

from . import inputs
from .inputs import FOLDER, Inputs
from .processes import Word, first_release, peer, whither
from .rows import Rows, cost, dbscan, predict, took, versus

PLACE_METHODS = ["dbscan", "d-dbscan", "hdbscan", "stay-points", "stay-clusters"]
FORMATS = ["csv", "parquet", "geojson", "gpx"]

Work = Iterator[tuple[str, list[Word]]]


def figure(source: Path, kind: str, ending: str) -> tuple[str, list[Word]]:
    words: list[Word] = ["figure", source, "--kind", kind, "--out", FOLDER / f"figure.{ending}"]
    return f"`figure`: {kind}, {ending.upper()}", words


def on_fixes(source: Path) -> Work:
    for ending in FORMATS:
        yield f"`convert` to {ending}", ["convert", source, "--out", FOLDER / f"converted.{ending}"]
        yield f"`info` of that {ending}", ["info", FOLDER / f"converted.{ending}"]
    for method in PLACE_METHODS:
        yield f"`places`: {method}", ["places", source, "--method", method]
    yield "`flows`", ["flows", source]
    yield "`sweep --over omega`", ["sweep", source, "--over", "omega"]
    for kind, ending in [
        ("map", "png"),
        ("map", "svg"),
        ("strips", "pdf"),
        ("grid", "pdf"),
        ("difference", "pdf"),
    ]:
        yield figure(source, kind, ending)
    for kind, ending in [("flows", "pdf"), ("k-distance", "pdf"), ("playback", "gif")]:
        yield figure(source, kind, ending)


def on_trips(source: Path, unfinished: Path) -> Work:
    for step in ["sspd", "frechet", "dtw"]:
        yield f"`routes`: {step}", ["routes", source, "--steps", step]
    asking: list[Word] = ["predict", source, "--trips", unfinished, "--out", FOLDER / "guess.csv"]
    yield "`predict`: dpts", [*asking, "--predictor", "dpts"]
    yield "`predict --areas`", [*asking, "--areas", FOLDER / "areas.geojson"]
    yield "`evaluate --split date`", ["evaluate", source, "--split", "date"]
    yield "`next-place`: precedents", ["next-place", source, "--models", "precedents"]
    yield figure(source, "replay", "pdf")
    yield figure(source, "replay", "gif")


def every_command(data: Inputs) -> Rows:
    few, many, unfinished = data.cabs(1), data.cabs(10), data.unfinished()
    for title, small, large in [
        (["work", "5 cabs", "50 cabs"], on_fixes(data.cabs(5)), on_fixes(data.cabs(50))),
        (["work", "1 cab", "10 cabs"], on_trips(few, unfinished), on_trips(many, unfinished)),
    ]:
        yield title
        # One size after the other, since each reads what it has just written.
        costs = [(name, cost(whither(*words))) for name, words in small]
        for (name, own), (_, words) in zip(costs, large, strict=True):
            yield [name, own, cost(whither(*words))]
        yield []


def since_first_release(data: Inputs) -> Rows:
    yield ["whole process", "whither", "peer", "times as fast"]
    caltrain, cars = data.caltrain(), data.cars()
    work: list[tuple[str, list[Word]]] = [
        ("`evaluate` of Caltrain", ["evaluate", caltrain]),
        ("`next-place` of GeoLife's cars", ["next-place", cars]),
        ("`sweep --over steps` of Caltrain", ["sweep", caltrain, "--over", "steps"]),
        ("a replay of Caltrain as a GIF", figure(caltrain, "replay", "gif")[1]),
    ]
    for name, words in work:
        yield versus(name, whither(*words).wall_s, "0.1.0", first_release(*words).wall_s)
    peer_s = peer("dbscan", cars, 20, 50, runs=3).stage_s("cluster")
    yield []
    yield ["routes of GeoLife's cars", "whole process", "in runs of `dbscan`"]
    for name, steps in [("the default steps", []), ("`hour,sspd`", ["--steps", "hour,sspd"])]:
        own_s = whither("routes", cars, *steps, runs=2).wall_s
        yield [name, took(own_s), f"{own_s / peer_s:.1f}"]


def from_a_sample(data: Inputs) -> Rows:
    """One more trip than is clustered exactly brings in the sample. Another seed shows what chance does."""
    yield ["steps", "sample against exact", "two samples"]
    for steps in ["sspd:5", "sspd:25"]:
        labels = [FOLDER / f"labels-{number}.csv" for number in range(3)]
        for out, trips, seed in zip(labels, [20_000, 20_001, 20_001], [0, 0, 1], strict=True):
            whither("routes", data.fares(trips), "--raw", "--steps", steps, "--seed", seed, "--labels", out)
        agreements = (peer("agreement", labels[1], other).stage_s("rand") for other in labels[::2])
        yield [f"`{steps}`", *(f"{rand:.2f}" for rand in agreements)]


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
