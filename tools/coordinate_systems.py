"""Makes the table of coordinate systems from the EPSG register that comes with pyproj.

usage: coordinate_systems.py

A row has, between tabs: the code; its PROJ definition; how many metres the definition's one datum
shift lies from the best for some part of the system's area, or `?` if no shift is known; and control
points as `x y longitude latitude`. whither refuses a system whose control points it does not reproduce.
"""

import math
import warnings
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from pyproj import CRS, Geod, Transformer
from pyproj.aoi import AreaOfUse
from pyproj.database import get_codes
from pyproj.enums import PJType
from pyproj.exceptions import CRSError, ProjError
from pyproj.transformer import TransformerGroup

from table import write_gzip

Point = tuple[float, float]

KINDS = (PJType.GEOGRAPHIC_2D_CRS, PJType.GEOGRAPHIC_3D_CRS, PJType.PROJECTED_CRS, PJType.COMPOUND_CRS)
CONTROL_SHARES = ((0.5, 0.5), (0.15, 0.2), (0.85, 0.8))
GRID_SHARES = tuple((across / 6, up / 6) for across in range(1, 6) for up in range(1, 6))
PLAIN_STEPS = {"pipeline", "noop", "unitconvert", "axisswap", "push", "pop", "cart", "longlat"}
WGS_84 = Geod(ellps="WGS84")


@dataclass(frozen=True)
class Shift:
    """A way from a datum to WGS 84. `helmert` is None if `+towgs84` cannot express it."""

    transformer: Transformer
    helmert: tuple[float, ...] | None

    def covers(self, point: Point) -> bool:
        if self.transformer.area_of_use is None:
            return False
        area = AreaOfUse(*self.transformer.area_of_use.bounds)
        return area.south <= point[1] <= area.north and (point[0] - area.west) % 360 <= width(area)

    def accuracy_m(self) -> float:
        return self.transformer.accuracy if self.transformer.accuracy >= 0 else math.inf


def width(area: AreaOfUse) -> float:
    return area.east - area.west + (360 if area.west > area.east else 0)


def within(area: AreaOfUse, shares: Point) -> Point:
    lon = area.west + shares[0] * width(area)
    return (lon + 180) % 360 - 180, area.south + shares[1] * (area.north - area.south)


def helmert_of(pipeline: str) -> tuple[float, ...] | None:
    """The seven parameters of all its steps together. They are so small that they add up."""
    total = [0.0] * 7
    for step in pipeline.replace("+", "").split("step"):
        words = {name: value for name, _, value in (word.partition("=") for word in step.split())}
        if words.get("proj") in PLAIN_STEPS:
            continue
        if words.get("proj") not in ("helmert", "molobadekas"):
            return None
        x, y, z, rx, ry, rz, s, px, py, pz = (
            float(words.get(name, 0)) for name in ("x", "y", "z", "rx", "ry", "rz", "s", "px", "py", "pz")
        )
        if words.get("convention") == "coordinate_frame":
            rx, ry, rz = -rx, -ry, -rz
        # Molodensky-Badekas turns and scales about a point, which is another translation about the centre.
        a, b, c = (math.radians(seconds / 3600) for seconds in (rx, ry, rz))
        x -= b * pz - c * py + s * 1e-6 * px
        y -= c * px - a * pz + s * 1e-6 * py
        z -= a * py - b * px + s * 1e-6 * pz
        sign = -1 if "inv" in words else 1
        total = [old + sign * new for old, new in zip(total, (x, y, z, rx, ry, rz, s), strict=True)]
    return tuple(round(value, 6) + 0.0 for value in total)


@cache
def shifts_of(geodetic_wkt: str) -> list[Shift]:
    """Those that need no grid file, the most accurate first."""
    found: list[Transformer] = []
    # pyproj 3.7 raises an IndexError where PROJ lacks the method of the best shift.
    with suppress(IndexError):
        found = TransformerGroup(geodetic_wkt, 4326, always_xy=True, allow_ballpark=False).transformers
    # Where all direct shifts need grids, only a single transformer looks for a way through a third datum.
    with suppress(ProjError):
        found = found or [Transformer.from_crs(geodetic_wkt, 4326, always_xy=True, allow_ballpark=False)]
    shifts = [Shift(one, helmert_of(one.definition)) for one in found]
    return sorted(shifts, key=Shift.accuracy_m)


def own_angles(geodetic: CRS, point: Point) -> Point:
    """Degrees from Greenwich in the system's own unit, and from its own meridian."""
    meridian = geodetic.prime_meridian
    start = math.degrees(meridian.longitude * float(meridian.unit_conversion_factor)) if meridian else 0
    unit = math.degrees(geodetic.axis_info[0].unit_conversion_factor)
    return (point[0] - start) / unit, point[1] / unit


def best_shift(geodetic: CRS, area: AreaOfUse) -> tuple[Shift, float] | None:
    """The one shift that is nearest to each part's best on average, and its worst miss in metres."""
    shifts, grid = shifts_of(geodetic.to_wkt()), [within(area, shares) for shares in GRID_SHARES]
    wanted = []
    for point in grid:
        best = next((shift for shift in shifts if shift.covers(point)), None)
        if best:
            angles = own_angles(geodetic, point)
            wanted.append((angles, best.transformer.transform(*angles)))
    candidates = [shift for shift in shifts if shift.helmert and any(map(shift.covers, grid))]

    def misses_m(shift: Shift) -> list[float]:
        return [WGS_84.inv(*shift.transformer.transform(*angles), *goal)[2] for angles, goal in wanted]

    chosen = min(candidates, key=lambda shift: sum(misses_m(shift)), default=None)
    return (chosen, max(misses_m(chosen))) if chosen else None


def row(code: int) -> str | None:
    whole = CRS.from_epsg(code)
    crs = (whole.sub_crs_list[0] if whole.is_compound else whole).to_2d()
    geodetic = crs.geodetic_crs
    if geodetic is None or geodetic.ellipsoid is None or whole.area_of_use is None:
        return None
    area = AreaOfUse(*whole.area_of_use.bounds)
    words = [word for word in crs.to_proj4().split() if word not in ("+no_defs", "+type=crs")]
    if not words:
        return None
    axes = "".join(axis.direction[0] for axis in crs.axis_info)
    # PROJ leaves the axes out of some definitions that count south and west.
    if axes in ("sw", "ws") and not any(word.startswith("+axis=") for word in words):
        words.append(f"+axis={axes}u")
    if area.south < -90:  # Some deprecated systems name no area. Take that around the grid's origin.
        x, y = (float(crs.to_dict().get(name, 0)) for name in ("x_0", "y_0"))
        lon, lat = Transformer.from_crs(crs, 4326, always_xy=True).transform(x, y, errcheck=True)
        area = AreaOfUse(lon - 1, max(lat - 1, -80), lon + 1, max(lat + 1, -78))
    found = best_shift(geodetic, area)
    # Web Mercator has a sphere of its own, which its null grid keeps from being shifted.
    if "+nadgrids=@null" not in words:
        ellipsoid = geodetic.ellipsoid
        replaced = ("+datum=", "+towgs84=")
        if any(word.startswith("+datum=") for word in words):
            words += [f"+a={ellipsoid.semi_major_metre}", f"+rf={ellipsoid.inverse_flattening}"]
        words = [word for word in words if not word.startswith(replaced)]
        if found and found[0].helmert:
            words.append("+towgs84=" + ",".join(f"{value:.10g}" for value in found[0].helmert))
    # A datum on today's ellipsoid is centred on the Earth, so it is WGS 84 to a metre or two.
    is_modern = abs(geodetic.ellipsoid.semi_major_metre - WGS_84.a) < 0.5
    doubt = f"{found[1]:.0f}" if found else "0" if is_modern else "?"

    project, controls = Transformer.from_crs(geodetic, crs, always_xy=True), []
    for shares in CONTROL_SHARES:
        point = within(area, shares)
        angles = own_angles(geodetic, point)
        x, y = project.transform(*angles, errcheck=True)
        lon, lat = found[0].transformer.transform(*angles, errcheck=True) if found else point
        digits = 6 if crs.is_geographic else 1
        controls.append(f"{x:.{digits}f} {y:.{digits}f} {lon:.6f} {lat:.6f}")
    return "\t".join([str(code), " ".join(words), doubt, *controls])


def main() -> None:
    # pyproj warns of each grid file that it lacks, and that a PROJ definition says less than WKT.
    warnings.simplefilter("ignore")
    codes = sorted({int(code) for kind in KINDS for code in get_codes("EPSG", kind, allow_deprecated=True)})
    rows = []
    for code in codes:
        try:
            rows.append(row(code))
        except (CRSError, ProjError) as error:
            print(f"EPSG:{code} is left out: {str(error)[:100]}")
    write_gzip("assets/crs/systems.tsv.gz", "".join(f"{text}\n" for text in rows if text))
    print(f"{sum(map(bool, rows))} of {len(codes)} systems")


if __name__ == "__main__":
    main()
