//! Prints the busiest places and routes of the harbour sample, or of the files that are named.
//!
//!     cargo run --release --no-default-features --example harbour

use whither::{Data, PlaceMethod};

fn main() -> whither::Result<()> {
    let named: Vec<_> = std::env::args().skip(1).collect();
    let data = if named.is_empty() { Data::open(&["sample:harbour"]) } else { Data::open(&named) }?;

    let found = data.places(PlaceMethod::DDbscan)?;
    println!(
        "{} places by {} ({})",
        found.places.len(),
        found.method.label(),
        found.method.values()
    );
    for place in found.places.iter().take(5) {
        println!("  {:.5}, {:.5}: {} fixes", place.centre.lat, place.centre.lon, place.fixes);
    }

    let sizes: Vec<_> = data.routes("sspd:8")?.clusters.iter().map(Vec::len).collect();
    println!("{} trips in routes of {sizes:?}", data.trips().len());
    Ok(())
}
