//! The names that columns go by. Each list has the surest first, without case, punctuation or units.

pub const LAT: &str = "lat latitude locationlat latitudee7 late7 latitudens latdeg latdd gpslat gpslatitude positionlat \
    decimallatitude breitengrad breite latitud latitudine breedtegraad 纬度 緯度 широта";
pub const LON: &str = "lon longitude lng long locationlong longitudee7 lnge7 lone7 longitudeew londeg londd gpslon gpslongitude \
    positionlong decimallongitude längengrad länge longitud longitudine lengtegraad 经度 経度 долгота";
/// Degrees or projected.
pub const Y: &str = "y northing utmnorthing north ycoord pointy geometryy geomy utmy utmn";
pub const X: &str = "x easting utmeasting east xcoord pointx geometryx geomx utmx utme";
/// A word of a longer name, which counts if one column alone has it.
pub const LAT_WORDS: &str = "lat latitude";
pub const LON_WORDS: &str = "lon lng long longitude";
/// With WKT, or WKB as hexadecimal digits.
pub const SHAPE: &str = "geometry geom wkt thegeom wkbgeometry geog shape point position location";
/// With a latitude and a longitude in one cell, in that order or in the other.
pub const PAIR: &str = "latlon latlng latlong latitudelongitude";
pub const TURNED_PAIR: &str = "lonlat lnglat longlat longitudelatitude xy";
/// The same, with the order open.
pub const ANY_PAIR: &str =
    "position pos location loc coordinates coordinate coords coord gps geolocation geo point";

pub const TIME: &str = "timestamp datetime basedatetime trackedat time timestamputc datetimeutc timeutc utctime utc timestampms \
    unixtime epoch recordedat gpstime localtime zeit uhrzeit zeitstempel timeofday fixtime devicetime tst ts t hhmm hhmmss heure hora 时间";
/// Of a whole line. MovingPandas has `prev_t` and `t` for a single step.
pub const START_TIME: &str = "startedat startt starttime prevt begin";
pub const END_TIME: &str = "finishedat endt endtime end t";
/// Words for when a row was handled, not when its fix was taken.
pub const BOOKKEEPING: &str = "server creat updat receiv upload insert import export modif eta";
pub const DATE: &str = "date dateutc utcdate localdate yyyymmdd yymmdd ddmmyy datum fecha 日期";
pub const ZONE: &str = "timezone tz utcoffset tzoffset tzname";
/// A date and a time, spread over columns.
pub const CLOCK_PARTS: [&str; 6] = [
    "year yr yyyy",
    "month mon mo",
    "day dd",
    "hour hh hours",
    "minute min minutes",
    "second sec ss seconds",
];

pub const TRIP: &str = "trip tripid trajectoryid trajid trackid tid trajectory journeyid tripno triplegid shapeid flightid rideid trackfid";
pub const OBJECT: &str = "object objectid vehicleid vehicle taxiid taxi cabid userid user uid mmsi icao24 individuallocalidentifier \
    animalid animal individual individualid deviceid device driverid personid participantid participant shipid vesselid busid carid \
    truckid unitid trackerid bikeid birdid collarid tagid taglocalidentifier imei devicetag callsign";
pub const MODE: &str = "mode transportmode transportationmode travelmode";
/// Columns of AIS and Movebank exports, whose times are UTC without saying so.
pub const SIGNS_OF_UTC: &str =
    "mmsi basedatetime locationlat individuallocalidentifier taglocalidentifier";
/// Columns of AIS exports, in which a longitude of 181 means none.
pub const SIGNS_OF_AIS: &str = "mmsi basedatetime";
/// Words for what an id or a name is called.
const ID_WORDS: &str =
    "id ids name names ident identifier tag serial plate registration reg ring band sid uuid guid";
/// Words for what changes along the track of one object.
const NO_OBJECT_WORDS: &str = "day date dt ds year yr month week weekday hour hr minute time session segment seg lap leg file \
    filename street road stop station cell zone place location poi city country region provider source src accuracy hdop satellites \
    sats quality status state fix valid speed heading course altitude event route line direction activity behaviour behavior type \
    tile h geohash quadkey bucket shard batch part partition version";

/// Whether a column is called as ids and names are.
pub fn is_id(name: &str) -> bool {
    has_word(name, ID_WORDS) || key(name).ends_with("name")
}

/// Whether a column's name says that it is something else than the object.
pub fn is_no_object(name: &str) -> bool {
    let key = key(name);
    has_word(name, NO_OBJECT_WORDS)
        || [TRIP, MODE].iter().flat_map(|list| list.split_whitespace()).any(|known| known == key)
}

/// A capital after a small letter begins a word too, as in `CollarID`.
fn has_word(name: &str, list: &str) -> bool {
    let letters: Vec<_> = name.chars().collect();
    let parts =
        letters.chunk_by(|a, b| !(a.is_lowercase() && b.is_uppercase())).map(String::from_iter);
    let spaced = parts.collect::<Vec<_>>().join(" ");
    words(&spaced).any(|word| list.split_whitespace().any(|wanted| wanted == word))
}

/// A header, ready to be searched.
pub struct Names<'a> {
    pub header: &'a [String],
    keys: Vec<String>,
}

impl<'a> Names<'a> {
    pub fn new(names: &'a [String]) -> Self {
        // ArcGIS numbers the rows under the first, and the others are a geometry's own.
        let key = |name: &String| {
            if name == "OBJECTID" || name.starts_with('\0') { String::new() } else { key(name) }
        };
        Self { header: names, keys: names.iter().map(key).collect() }
    }

    pub fn key(&self, column: usize) -> &str {
        &self.keys[column]
    }

    pub fn exactly(&self, name: &str) -> Option<usize> {
        self.header.iter().position(|own| own == name)
    }

    pub fn known(&self, list: &str) -> Option<usize> {
        self.all_known(list).next()
    }

    /// Every column on `list`, the surest first.
    pub fn all_known(&self, list: &str) -> impl Iterator<Item = usize> {
        list.split_whitespace().filter_map(|wanted| self.keys.iter().position(|key| key == wanted))
    }

    /// A column's place in `list`.
    pub fn rank(&self, list: &str, column: usize) -> Option<usize> {
        list.split_whitespace().position(|name| name == self.keys[column])
    }

    pub fn with_word(&self, list: &str) -> Option<usize> {
        let has_word = |&column: &usize| {
            words(&self.header[column])
                .any(|word| list.split_whitespace().any(|wanted| wanted == word))
        };
        let mut columns = (0..self.header.len()).filter(has_word);
        columns.next().filter(|_| columns.next().is_none())
    }

    /// The column that the user chose; an empty name chooses none.
    pub fn chosen(&self, name: &str) -> Result<Option<usize>, String> {
        let in_any_case = self.header.iter().position(|own| own.eq_ignore_ascii_case(name));
        let by_number = (0..self.header.len()).find(|column| name.parse() == Ok(column + 1));
        match self.exactly(name).or(in_any_case).or(by_number) {
            _ if name.is_empty() => Ok(None),
            None => {
                let own = self.header.iter().filter(|name| !name.starts_with('\0')).cloned();
                let own = super::table::shortened(&own.collect::<Vec<_>>().join(", "));
                Err(format!("there is no column \"{name}\". Found: {own}."))
            }
            found => Ok(found),
        }
    }
}

pub fn words(name: &str) -> impl Iterator<Item = String> {
    name.split(|c: char| !c.is_alphabetic()).map(str::to_lowercase)
}

/// `Latitude (deg)` as `latitude`.
fn key(name: &str) -> String {
    let bare = name.split(['(', '[']).find(|part| !part.trim().is_empty()).unwrap_or(name);
    bare.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
