//! Taking keys out of a tile address before it is saved.
//!
//! A short key looks like any other word, so only what is known to be harmless stays.

pub(super) const KEY: &str = "{key}";

/// The parameters of a query that choose the map.
const HARMLESS_PARAMETERS: &str =
    "service request version layer layers lyrs style styles format tilematrixset scale lang hl";
/// The words of tile servers' paths.
const HARMLESS_WORDS: &str = "\
    tile tiles map maps mapserver basemap basemaps style styles layer layers data api rest service \
    services arcgis geoserver gwc wmts tms xyz raster rastertiles static default cache epsg \
    googlemapscompatible webmercator mapbox osm osmfr hot cyclosm world street streets topo terrain \
    imagery satellite hybrid outdoor outdoors ocean canvas base basic bright light dark gray grey all \
    labels nolabels positron voyager toner lite stamen alidade smooth cycle transport landscape \
    png jpg jpeg 2x 256 512 3857 900913";

/// `template` with [`KEY`] for its password, for random labels of its `host`, and for all in its path
/// and its query that is not known to choose the map.
pub(super) fn hidden(template: &str, host: &str) -> String {
    let (address, query) = template.split_once('?').unzip();
    let address = address.unwrap_or(template);
    let parts = address.split('/').enumerate().map(|(number, part)| match number {
        0 | 1 => part.to_owned(),
        2 => {
            let labels: Vec<_> = host.split('.').map(|label| hide(label, looks_random)).collect();
            if part == host { labels.join(".") } else { format!("{KEY}@{}", labels.join(".")) }
        }
        _ => hide(part, has_unknown_word),
    });
    let pair = |pair: &str| {
        let (name, value) = pair.split_at(pair.find('=').map_or(0, |sign| sign + 1));
        if is_among(name.trim_end_matches('='), HARMLESS_PARAMETERS) {
            return pair.to_owned();
        }
        name.to_owned() + &hide(value, |piece| !value.contains('{') || has_unknown_word(piece))
    };
    let query =
        query.map(|query| format!("?{}", query.split('&').map(pair).collect::<Vec<_>>().join("&")));
    parts.collect::<Vec<_>>().join("/") + &query.unwrap_or_default()
}

/// Placeholders, which are every second piece, stay.
fn hide(text: &str, is_secret: impl Fn(&str) -> bool) -> String {
    let piece = |(number, piece): (usize, &str)| match number % 2 {
        1 => format!("{{{piece}}}"),
        _ if !piece.is_empty() && is_secret(piece) => KEY.into(),
        _ => piece.into(),
    };
    text.split(['{', '}']).enumerate().map(piece).collect()
}

fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|known| word.eq_ignore_ascii_case(known))
}

fn has_unknown_word(text: &str) -> bool {
    let is_version = |word: &str| match word.as_bytes() {
        [b'v', digits @ ..] => digits.len() <= 2 && digits.iter().all(u8::is_ascii_digit),
        digits => digits.len() <= 1 && digits.iter().all(u8::is_ascii_digit),
    };
    let mut words = text.split(['-', '_', '.', '@', ':']);
    !words.all(|word| is_version(word) || is_among(word, HARMLESS_WORDS))
}

/// The user must be told which host a project names, so only a long label can be taken for a key.
fn looks_random(label: &str) -> bool {
    let is_mixed = |word: &str| {
        word.contains(|c: char| c.is_ascii_digit()) && word.contains(char::is_alphabetic)
    };
    let mut words = label.split(|c: char| !c.is_ascii_alphanumeric());
    label.len() >= 16 && words.any(|word| word.len() >= 18 || word.len() >= 8 && is_mixed(word))
}
