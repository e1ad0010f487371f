//! Telling the user when the fixes of one object leap to and fro, as those of several do.

use foldhash::HashMap;

use super::{Report, StoredTrack};
use crate::error::{Error, Message, Result};
use crate::numbers::{counted, percent};

/// `leaping` has the fixes that do so, by object. It is an error where that is so of the whole data.
pub(super) fn check(
    leaping: &HashMap<&str, usize>,
    tracks: &[&StoredTrack],
    report: &mut Report,
) -> Result<()> {
    let (to_and_fro, all): (usize, usize) =
        (leaping.values().sum(), tracks.iter().map(|track| track.fix_count()).sum());
    if to_and_fro >= 10 && to_and_fro > all / 5 {
        let cause = format!(
            "About {to_and_fro} of {all} fixes leap to and fro, so several objects seem to be mixed."
        );
        let message = Message::new(cause)
            .remedy("Name the column that tells them apart", "columns", "object=NAME")
            .remedy("keep all fixes", "raw", "");
        return Err(Error::unsuitable(message));
    }
    let mut fixes = HashMap::<&str, usize>::default();
    for own in tracks.chunk_by(|a, b| a.label.object == b.label.object) {
        *fixes.entry(&own[0].label.object).or_default() +=
            own.iter().map(|track| track.fix_count()).sum::<usize>();
    }
    let many = leaping.iter().filter(|&(_, &count)| count >= 100);
    let shares = many.map(|(&object, &count)| (count as f64 / fixes[object] as f64, object));
    let mixed = Vec::from_iter(shares.filter(|&(share, _)| share > 0.1));
    if let Some((share, object)) =
        mixed.iter().max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(b.1)))
    {
        let others = match mixed.len() - 1 {
            0 => String::new(),
            more => format!(" So may {}.", counted(more, "other")),
        };
        report.warn(format!(
            "{} of the fixes of {object} leap to and fro, so it may be several objects under one id.{others}",
            percent(*share)
        ));
    }
    Ok(())
}
