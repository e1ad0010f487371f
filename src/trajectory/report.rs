//! What reading and preparing left out or took for granted.

use std::collections::BTreeMap;

use crate::error::{Error, Message};
use crate::numbers::{count, counted};

/// Shown with the data, so that nothing is dropped or guessed in silence.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// Rows or fixes left out, by reason.
    pub skipped: BTreeMap<&'static str, usize>,
    /// A sentence for each assumption.
    pub assumed: Vec<Message>,
    /// Those of them that every command repeats, since a result may surprise without them.
    pub warnings: Vec<Message>,
}

impl Report {
    pub fn skip(&mut self, reason: &'static str, count: usize) {
        if count > 0 {
            *self.skipped.entry(reason).or_default() += count;
        }
    }

    pub fn assume(&mut self, sentence: impl Into<Message>) {
        let sentence = sentence.into();
        if !self.assumed.contains(&sentence) {
            self.assumed.push(sentence);
        }
    }

    pub fn warn(&mut self, sentence: impl Into<Message>) {
        let sentence = sentence.into();
        if !self.warnings.contains(&sentence) {
            self.warnings.push(sentence.clone());
        }
        self.assume(sentence);
    }

    pub fn note_filled_times(&mut self, fixes: usize) {
        if fixes > 0 {
            let fixes = counted(fixes, "fix");
            self.assume(format!(
                "{fixes} without a time, or at a clock's zero, got one from the fixes around."
            ));
        }
    }

    /// The error for when everything was skipped.
    pub fn nothing_selected(&self) -> Error {
        let reasons = self.skipped.iter().map(|(reason, &n)| format!("{} {reason}", count(n)));
        let reasons = reasons.collect::<Vec<_>>().join("; ");
        Error::unsuitable(format!(
            "The selection leaves no fix ({reasons}). Widen it, or check that the preset suits this data."
        ))
    }

    pub fn absorb(&mut self, other: Self) {
        other.skipped.into_iter().for_each(|(reason, count)| self.skip(reason, count));
        other.assumed.into_iter().for_each(|sentence| self.assume(sentence));
        other.warnings.into_iter().for_each(|sentence| self.warn(sentence));
    }
}
