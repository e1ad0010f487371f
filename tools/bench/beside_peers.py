"""The tables in which each row has another tool."""

from . import inputs
from .inputs import BEIJING, Inputs
from .processes import Word, peer, whither
from .rows import Rows, dbscan, predict, versus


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
    peer_s = peer("dtaidistance", data.caltrain(), runs=3).stage_s("distances")
    yield versus("DTW matrix of Caltrain", own.stage_s("distances"), "`dtaidistance`", peer_s)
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


def hdbscan(data: Inputs) -> Rows:
    yield ["HDBSCAN of GeoLife's cars", "whither", "peer", "times as fast"]
    for size, min_pts in [(50, 20), (200, 10)]:
        values: list[Word] = ["--method", "hdbscan", "--min-cluster-size", size, "--min-pts", min_pts]
        own_s = whither("places", data.cars(), "--raw", *values, runs=3).stage_s("cluster")
        for name in ["hdbscan-rs", "fast_hdbscan"]:
            other = peer("hdbscan", data.cars(), name.replace("-", "_"), size, min_pts, runs=3)
            work = f"least size {size}, MinPts {min_pts}"
            yield versus(work, own_s, f"`{name}`", other.stage_s("cluster"))


def reading(data: Inputs) -> Rows:
    yield ["`info`, whole process", "whither", "peer", "times as fast"]
    own, other = whither("info", data.geolife, "--raw", runs=2), peer("duckdb_geolife", data.geolife, runs=2)
    yield versus("all of GeoLife", own.wall_s, "DuckDB", other.stage_s("load"))
    text = data.first_fixes(3_200_000)
    for work, table, peers in [
        ("a CSV of 3.2 million fixes", text, [("DuckDB", "duckdb_csv"), ("pyarrow", "pyarrow_csv")]),
        ("the same as Parquet", inputs.as_parquet(text), [("pyarrow", "pyarrow_parquet")]),
    ]:
        own = whither("info", table, "--raw", runs=5)
        for name, reader in peers:
            yield versus(work, own.wall_s, name, peer(reader, table, runs=5).stage_s("load"))
    geojson, gpx = (
        whither("info", inputs.written(data.cars(), ending), "--raw", runs=3) for ending in ["geojson", "gpx"]
    )
    yield versus("GeoLife's cars as GeoJSON points", geojson.wall_s, "our own of GPX", gpx.wall_s)


def stays(data: Inputs) -> Rows:
    yield ["stays of 20 min within 200 m", "whither", "peer", "times as fast"]
    for name, table, packages in [
        ("all of GeoLife", data.all_fixes(), ["fastmob"]),
        ("its first 100,000 fixes", data.some_fixes(100_000), ["trackintel", "movingpandas"]),
    ]:
        values: list[Word] = ["--method", "stay-points", "--stay-radius", 200, "--stay-minutes", 20]
        points_s = whither("places", table, "--raw", *values, runs=2).stage_s("cluster")
        cutting: list[Word] = ["--no-clean", "--cut-radius", 200, "--cut-stay", 20]
        trips_s = whither("info", table, *cutting, runs=2).stage_s("prepare")
        for package in packages:
            other = peer(package, table)
            yield versus(f"stay points of {name}", points_s, f"`{package}`", other.stage_s("stays"))
            yield versus(f"trips of {name}", trips_s, f"`{package}`", other.stage_s("trips"))
