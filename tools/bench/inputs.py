"""The benchmarks' inputs, cut once from GeoLife and Cabspotting into target/bench."""

from pathlib import Path

from .processes import ROOT, peer, whither

FOLDER = ROOT / "target" / "bench"
BEIJING = "115.70,39.40,117.37,41.03"
TRIP = "dense_rank() OVER (ORDER BY object, trip) AS trip_id"
TEXT_TIME = "strftime(time::TIMESTAMP, '%Y-%m-%dT%H:%M:%SZ') AS timestamp"


def made(name: str, query: str) -> Path:
    path = FOLDER / name
    if not path.exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        peer("execute", f"SET TimeZone = 'UTC'; COPY ({query}) TO '{path}'")
    return path


def converted(name: str, source: Path, *options: str) -> Path:
    path = FOLDER / f"{name}.parquet"
    if not path.exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        whither("convert", source, *options, "--out", path)
    return path


def table(name: str, fixes: Path, limit: str = "", condition: str = "true") -> Path:
    """A CSV of `trip_id,timestamp,lat,lon`."""
    some = f"(FROM '{fixes}' WHERE trip <> '' {limit})"
    return made(
        f"{name}.csv", f"SELECT {TRIP}, {TEXT_TIME}, lat, lon FROM {some} QUALIFY {condition} ORDER BY 1, 2"
    )


def as_parquet(text: Path) -> Path:
    """As pyarrow writes it."""
    path = text.with_suffix(".pyarrow.parquet")
    if not path.exists():
        peer("pyarrow_convert", text, path)
    return path


def written(source: Path, ending: str) -> Path:
    path = source.with_suffix(f".{ending}")
    if not path.exists():
        whither("convert", source, "--raw", "--out", path)
    return path


class Inputs:
    def __init__(self, geolife: Path, cabspotting: Path) -> None:
        self.geolife, self.cabspotting = geolife, cabspotting

    def cars(self) -> Path:
        return table("cars", converted("cars", self.geolife, "--preset", "geolife-cars"))

    def beijing(self) -> Path:
        return converted("beijing", self.geolife, "--raw", "--bbox", BEIJING)

    def first_fixes(self, fixes: int) -> Path:
        return table(f"geolife-{fixes}", converted("geolife", self.geolife, "--raw"), limit=f"LIMIT {fixes}")

    def some_fixes(self, fixes: int) -> Path:
        return made(f"recordings-{fixes}.parquet", f"FROM '{self.all_fixes()}' LIMIT {fixes}")

    def all_fixes(self) -> Path:
        """Each user's recording, not yet cut into trips."""
        fixes = converted("geolife", self.geolife, "--raw")
        return made("recordings.parquet", f"SELECT object, time, lat, lon FROM '{fixes}' ORDER BY 1, 2")

    def four_times_over(self) -> Path:
        """Not real: three of the four copies are moved by whole degrees, and are other objects."""
        fixes = converted("geolife", self.geolife, "--raw")
        moved = "object || '-' || {0} AS object, trip, time, lat, round(lon + {0}, 7) AS lon"
        kept = f"SELECT object, trip, time, lat, lon FROM '{fixes}'"
        copies = [kept, *(f"SELECT {moved.format(copy)} FROM '{fixes}'" for copy in [1, 2, 3])]
        return made("geolife-four-times.parquet", " UNION ALL ".join(copies))

    def cabs(self, count: int) -> Path:
        fixes = converted("cabs", self.cabspotting)
        some = f"SELECT DISTINCT object FROM '{fixes}' ORDER BY 1 LIMIT {count}"
        query = f"SELECT object, trip, time, lat, lon FROM '{fixes}' WHERE object IN ({some}) ORDER BY 1, 3"
        return made(f"cabs-{count}.parquet", query)

    def caltrain(self) -> Path:
        return table("caltrain", converted("caltrain", self.cabspotting, "--preset", "caltrain"))

    def unfinished(self) -> Path:
        return made("unfinished.csv", f"FROM '{self.caltrain()}' LIMIT 3")

    def fares(self, trips: int) -> Path:
        return table(f"fares-{trips}", converted("cabs", self.cabspotting), condition=f"trip_id <= {trips}")


def blobs() -> Path:
    """Simulated: 12 blobs of 15,000 points with a deviation of 15 m, by Box and Muller."""
    uniform = "((hash(i, {}) % 1000000 + 1) / 1000001)"
    reach, angle = f"15 / 111195 * sqrt(-2 * ln({uniform.format(1)}))", f"2 * pi() * {uniform.format(2)}"
    position = f"{reach} * sin({angle}) AS lat, 10 + i % 12 / 100 + {reach} * cos({angle}) AS lon"
    return made("blobs.csv", f"SELECT {position} FROM range(180000) AS points(i)")


def one_spot() -> Path:
    """Simulated."""
    return made("spot.csv", "SELECT 47.1 AS lat, 8.2 AS lon FROM range(1000000)")
