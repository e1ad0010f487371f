//! Where gone fixes go: all are counted, and those of one reason may be kept to be shown.

use super::{Fix, Report, StoredTrack};
use crate::cancel::CancelToken;

pub(super) struct DroppedFixes {
    pub report: Report,
    /// Once it is cancelled, sifting drops the rest uncounted.
    token: CancelToken,
    wanted: Option<&'static str>,
    /// In runs, each from one track.
    pub kept: Vec<Vec<Fix>>,
}

impl DroppedFixes {
    pub fn keeping(wanted: Option<&'static str>, token: &CancelToken) -> Self {
        Self { wanted, token: token.clone(), report: Report::default(), kept: Vec::new() }
    }

    pub fn drop_all(&mut self, reason: &'static str, fixes: &[Fix]) {
        self.report.skip(reason, fixes.len());
        self.kept
            .extend((self.wanted == Some(reason) && !fixes.is_empty()).then(|| fixes.to_vec()));
    }

    pub fn drop_track(&mut self, reason: &'static str, track: &StoredTrack) {
        self.report.skip(reason, track.fix_count());
        self.kept.extend((self.wanted == Some(reason)).then(|| track.fixes()));
    }

    /// `drops` gets the last fix that stays, and those still ahead. It says how many of them go.
    pub fn sift(
        &mut self,
        reason: &'static str,
        fixes: &mut Vec<Fix>,
        mut drops: impl FnMut(Option<&Fix>, &[Fix]) -> usize,
    ) {
        let (mut kept, mut next, mut gone) = (0, 0, Vec::new());
        while next < fixes.len() && self.token.check().is_ok() {
            let count = drops(fixes[..kept].last(), &fixes[next..]);
            if count == 0 {
                fixes[kept] = fixes[next];
                kept += 1;
            } else {
                gone.extend_from_slice(&fixes[next..next + count]);
            }
            next += count.max(1);
        }
        fixes.truncate(kept);
        self.drop_all(reason, &gone);
    }

    pub fn retain(
        &mut self,
        reason: &'static str,
        fixes: &mut Vec<Fix>,
        stays: impl Fn(&Fix) -> bool,
    ) {
        self.sift(reason, fixes, |_, ahead| usize::from(!stays(&ahead[0])));
    }

    pub fn absorb(&mut self, other: Self) {
        self.report.absorb(other.report);
        self.kept.extend(other.kept);
    }
}
