"""The peers' side. `python -m bench.peers NAME ARGUMENT…` prints the seconds that the work itself took."""

import datetime
import importlib
import json
import sys
import time
from collections.abc import Callable
from typing import Any

import duckdb
import numpy as np

EARTH_RADIUS_M = 6_371_008.8
PLT = "{lat: DOUBLE, lon: DOUBLE, zero: TEXT, feet: TEXT, days: TEXT, day: DATE, clock: TIME}"

Seconds = dict[str, float]


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def metres(path: str) -> "np.ndarray":
    """East and north of the median fix. Right for a city, and as fast for more."""

    columns = duckdb.sql(f"SELECT lon, lat FROM '{path}'").fetchnumpy()
    degrees = np.column_stack([columns.pop("lon"), columns.pop("lat")])
    middle = np.median(degrees[::100], axis=0)
    degrees -= middle
    degrees *= np.radians(EARTH_RADIUS_M) * np.array([np.cos(np.radians(middle[1])), 1])
    return degrees


def dbscan(path: str, eps_m: str, min_pts: str) -> Seconds:
    from dbscan import DBSCAN

    points = metres(path)
    return {"cluster": timed(lambda: DBSCAN(points, float(eps_m), int(min_pts)))[1]}


def hdbscan(path: str, package: str, min_cluster_size: str, min_pts: str) -> Seconds:
    """A first run on a few points leaves compiling out of the time."""
    model, points = importlib.import_module(package).HDBSCAN, metres(path)

    def cluster(some: "np.ndarray") -> None:
        model(min_cluster_size=int(min_cluster_size), min_samples=int(min_pts)).fit_predict(some)

    cluster(points[:20_000])
    return {"cluster": timed(lambda: cluster(points))[1]}


def trips_in_metres(path: str) -> "list[np.ndarray]":
    ids = duckdb.sql(f"SELECT trip_id FROM '{path}'").fetchnumpy()["trip_id"]
    return np.split(metres(path), np.flatnonzero(np.diff(ids)) + 1)


def distances(path: str, name: str) -> Seconds:
    import traj_dist_rs

    trips, metric = trips_in_metres(path), getattr(traj_dist_rs.Metric, name)(type_d="euclidean")
    return {"distances": timed(lambda: traj_dist_rs.pdist(trips, metric=metric))[1]}


def bdp(path: str) -> Seconds:
    import fastcluster
    import traj_dist_rs
    from scipy.cluster.hierarchy import fcluster
    from sklearn.mixture import GaussianMixture

    trips = trips_in_metres(path)
    sspd = traj_dist_rs.Metric.sspd(type_d="euclidean")
    matrix, distances_s = timed(lambda: traj_dist_rs.pdist(trips, metric=sspd))

    def train() -> None:
        labels = fcluster(fastcluster.linkage(matrix, "ward"), 25, "maxclust")
        for label in set(labels):
            fixes = np.concatenate([trip for trip, own in zip(trips, labels, strict=True) if own == label])
            fixes = fixes[np.random.default_rng(0).permutation(len(fixes))[:10_000]]
            for components in range(1, min(len(fixes), 20) + 1):
                GaussianMixture(components, reg_covar=900, random_state=0).fit(fixes).bic(fixes)

    return {"distances": distances_s, "all": distances_s + timed(train)[1]}


def duckdb_csv(path: str) -> Seconds:
    return {"load": timed(lambda: duckdb.sql(f"CREATE TABLE fixes AS FROM '{path}'"))[1]}


def duckdb_geolife(folder: str) -> Seconds:
    files = f"read_csv('{folder}/*/Trajectory/*.plt', skip=6, header=false, auto_detect=false, columns={PLT})"
    return {
        "load": timed(lambda: duckdb.sql(f"CREATE TABLE t AS SELECT lat, lon, day + clock FROM {files}"))[1]
    }


def execute(statements: str) -> Seconds:
    """Inputs are made here too, since a child's peak memory counts from that of its parent."""
    return {"all": timed(lambda: duckdb.sql(statements))[1]}


def pyarrow_csv(path: str) -> Seconds:
    from pyarrow import csv

    return {"load": min(timed(lambda: csv.read_csv(path))[1] for _ in range(2))}


def pyarrow_parquet(path: str) -> Seconds:
    """The first call also loads libraries."""
    from pyarrow import parquet

    return {"load": min(timed(lambda: parquet.read_table(path))[1] for _ in range(2))}


def pyarrow_convert(text: str, path: str) -> Seconds:
    from pyarrow import csv, parquet

    return {"all": timed(lambda: parquet.write_table(csv.read_csv(text), path))[1]}


def dtaidistance(path: str) -> Seconds:
    dtw, trips = importlib.import_module("dtaidistance.dtw_ndim"), trips_in_metres(path)
    return {"distances": timed(lambda: dtw.distance_matrix_fast(trips, compact=True))[1]}


def recordings(path: str, names: list[str]) -> Any:  # noqa: ANN401
    """A pandas frame with these names for the object, the time, the latitude and the longitude."""
    frame = duckdb.sql(f"SELECT object, time::TIMESTAMP, lat, lon FROM '{path}'").df()
    return frame.set_axis(names, axis=1)


def fastmob(path: str) -> Seconds:
    package, frame = importlib.import_module("fastmob"), recordings(path, ["uid", "datetime", "lat", "lng"])
    steps = package.preprocessing
    return {
        "stays": min(timed(lambda: steps.stay_locations(frame, 20, 0.2))[1] for _ in range(2)),
        "trips": timed(lambda: steps.segment(frame, "stop", stop_radius_km=0.2, minutes_for_a_stop=20))[1],
    }


def trackintel(path: str) -> Seconds:
    package, frame = (
        importlib.import_module("trackintel"),
        recordings(path, ["user_id", "tracked_at", "y", "x"]),
    )
    geopandas, frame["tracked_at"] = (
        importlib.import_module("geopandas"),
        frame.tracked_at.dt.tz_localize("UTC"),
    )
    points = geopandas.points_from_xy(frame.x, frame.y, crs=4326)
    fixes = package.Positionfixes(geopandas.GeoDataFrame(frame, geometry=points))
    (fixes, stays), stays_s = timed(lambda: fixes.generate_staypoints(dist_threshold=200, time_threshold=20))
    return {"stays": stays_s, "trips": stays_s + timed(lambda: fixes.generate_triplegs(stays))[1]}


def movingpandas(path: str) -> Seconds:
    package, frame = importlib.import_module("movingpandas"), recordings(path, ["id", "t", "y", "x"])
    tracks = package.TrajectoryCollection(frame, "id", t="t", x="x", y="y")
    stay = {"max_diameter": 200, "min_duration": datetime.timedelta(minutes=20)}
    return {
        "stays": timed(lambda: package.TrajectoryStopDetector(tracks).get_stop_time_ranges(**stay))[1],
        "trips": timed(lambda: package.StopSplitter(tracks).split(**stay))[1],
    }


def agreement(first: str, second: str) -> dict[str, float]:
    """The adjusted Rand index of two files of labels, over the trips that both have."""
    from sklearn.metrics import adjusted_rand_score

    both = duckdb.sql(
        f"SELECT a.cluster AS a, b.cluster AS b FROM '{first}' a JOIN '{second}' b USING (trip)"
    )
    return {"rand": adjusted_rand_score(*both.fetchnumpy().values())}


if __name__ == "__main__":
    duckdb.sql("SET enable_progress_bar = false")
    print(json.dumps({"seconds": globals()[sys.argv[1]](*sys.argv[2:])}))
