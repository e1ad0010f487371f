"""The tables of the window, which `benches/window.rs` drives."""

from typing import Any

from .inputs import Inputs
from .processes import peer, whither, window
from .rows import Rows, took


def unit_s(data: Inputs) -> float:
    return peer("dbscan", data.cars(), 20, 50, runs=3).stage_s("cluster")


def moved(name: str, move: dict[str, float], peer_s: float) -> list[str]:
    return [name, took(move["median_s"]), took(move["slowest_s"]), f"{move['median_s'] / peer_s:.2f}"]


def in_time(data: Inputs) -> Rows:
    yield ["with all of Cabspotting", "median", "slowest", "median, in runs of `dbscan`"]
    peer_s = unit_s(data)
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


def sliders(data: Inputs) -> Rows:
    yield ["slider", "median", "slowest", "median, in runs of `dbscan`"]
    peer_s = unit_s(data)
    for name, wanted, source, options in [
        ("cars", "Places", data.cars(), ["--raw"]),
        ("Caltrain", "Routes,K", data.caltrain(), ["--raw"]),
        ("all of GeoLife, preview", "Eps,ε", data.geolife, []),
    ]:
        for slider, move in window("sliders", wanted, source, *options).result["moves"].items():
            yield moved(f"{slider} ({name})", move, peer_s)


def previews(data: Inputs) -> Rows:
    yield ["preview of all of GeoLife", "takes one in", "fixes that it judges as the exact places do"]
    for method, own in window("preview", "Places", data.geolife).result.items():
        yield [method, str(own["stride"]), f"{own['agreement']:.1%}"]


def tours(data: Inputs) -> Rows:
    yield ["data", "until the picture, and in runs of `dbscan`", "frame, 99th percentile", "bytes a fix"]
    peer_s = unit_s(data)
    for name, workspaces, source in [
        ("Caltrain", "Places,Figure,Routes,Predict", data.caltrain()),
        ("GeoLife's cars", "Places,Figure,Routes,Predict", data.cars()),
        ("all of Cabspotting", "Places", data.cabspotting),
        ("all of GeoLife", "Places", data.geolife),
    ]:
        fixes, tour = whither("info", source).result["fixes"], window("tour", workspaces, source).result
        yield [name, *toured(tour, fixes, peer_s)]


def toured(tour: dict[str, Any], fixes: int, peer_s: float) -> list[str]:
    timed = [(step, own_s) for step, own_s in tour["steps_s"].items() if step != "back to Trips"]
    steps = [f"{step} {took(own_s)} ({own_s / peer_s:.2f})" for step, own_s in timed]
    peak_gb = tour["peak_before_filter_gb"] or float("nan")
    memory = f"{peak_gb * 1e9 / fixes:,.0f} ({peak_gb:.2f} GB)"
    return [", ".join(steps), took(tour["frames"]["p99_s"]), memory]


def hundred_million(data: Inputs) -> Rows:
    yield ["data", "until the picture, and in runs of `dbscan`", "frame, 99th percentile", "bytes a fix"]
    source, peer_s = data.four_times_over(), unit_s(data)
    fixes, tour = whither("info", source).result["fixes"], window("tour", "Places", source).result
    yield [f"GeoLife four times over, shifted: {fixes:,} fixes", *toured(tour, fixes, peer_s)]


def cancelling(data: Inputs) -> Rows:
    yield ["data", "longest Cancel"]
    for name, workspaces, source in [
        ("Caltrain", "Places,Figure,Routes,Predict", data.caltrain()),
        ("all of GeoLife", "Places", data.geolife),
    ]:
        yield [name, took(max(window("cancel", workspaces, source).result["longest_wait_s"].values()))]
