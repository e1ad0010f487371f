//! The sentences on how the data was read, prepared and selected, from the table of parameters.

use crate::engine::Analysis;
use crate::numbers::listed;
use crate::parameters::Parameter;
use crate::scene::View;

/// In the order in which it was done.
pub(super) fn sentences(analysis: &Analysis) -> Vec<String> {
    let view = &View::default();
    let said = |parameters: &mut dyn Iterator<Item = &Parameter>| {
        let words = |one: &Parameter| Some((one.phrase[0], one.words(analysis.settings(), view)?));
        let parts: Vec<_> = parameters.filter_map(words).collect();
        let sentences = parts.chunk_by(|a, b| a.0 == b.0 && !a.0.is_empty()).map(|same| {
            let words: Vec<_> = same.iter().map(|(_, words)| words).collect();
            format!("{} {}.", same[0].0, listed(&words, "and")).trim_start().to_owned()
        });
        sentences.collect::<Vec<_>>()
    };
    // The values that the data gave for cleaning and cutting go between the others.
    let is_before = |parameter: &&Parameter| parameter.name != "cut-by";
    let data = analysis.data();
    let marks: Vec<_> =
        data.report.skipped.keys().filter_map(|why| why.strip_prefix("is marked ")).collect();
    let marked = format!("We dropped the fixes that their file marks {}.", listed(&marks, "and"));
    let before = said(&mut Parameter::all().take_while(is_before));
    let own = (!marks.is_empty()).then_some(marked).into_iter().chain(data.scales.sentences());
    [before, own.collect(), said(&mut Parameter::all().skip_while(is_before))].concat()
}
