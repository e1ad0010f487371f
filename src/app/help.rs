//! The pages of the help: each workspace's method, the keys, and About.

use egui::{Context, Label, RichText, ScrollArea, Ui};

use super::commands::{self, Page};
use super::theme::{GAP_XL, GAP_XS, TEXT, bold, tokens};
use super::widgets::{answers, fact, note, wide_dialog};
use crate::core::scene::Workspace;

/// Titles, each with its paragraph.
type Text = &'static [(&'static str, &'static str)];

fn method(workspace: Workspace) -> Text {
    match workspace {
        Workspace::Trips => &[
            (
                "From fixes to trips",
                "A fix is one recorded position. Repeats and short leaps are dropped. Where the file has no trips of its own, a recording is cut at long gaps and around stays, so that a trip ends where something came to rest. What lies between trips is a pause, drawn in grey.",
            ),
            (
                "Selecting",
                "Every other workspace sees only what is selected here. Press Start, End, Pass or Stay and drag a box or draw a zone to keep such trips, or Clip to keep the fixes inside it. The file itself is never changed.",
            ),
            (
                "Time",
                "Drag over the bars or the week under the map to show only that time, in every workspace. Shift adds hours. Play moves every object, also with all days folded onto one. Over time and Days are about the selected trip and its object.",
            ),
            (
                "Checking",
                "The right panel lists all that was skipped or assumed. Click a reason to see its fixes.",
            ),
        ],
        Workspace::Places => &[
            (
                "DBSCAN",
                "A fix with MinPts fixes within Eps is a core fix, and core fixes within Eps of each other form a place. A busy road is as dense as a car park, so places run together into strips.",
            ),
            (
                "D-DBSCAN",
                "Fixes are divided by speed into regions ω wide, and each region is clustered alone with the radius ε divided by its mean speed. Fast fixes get a small radius, so roads fall away and stops remain. The bands are ours: the paper divides at gaps between speeds, which dense data does not have.",
            ),
            (
                "The other methods",
                "Either side can show any method. HDBSCAN needs no radius: it keeps the clusters that last over many. Stay points are each time that an object kept within a radius for long enough, and stay clusters join those at one spot. A least dwell drops places where nothing stays, such as traffic lights.",
            ),
            (
                "Choosing values",
                "Behind each slider stand the number of places and the strip share along its range, and a bar marks where they are stable. A good result has a high silhouette, and few fixes in strips: places over 500 m across.",
            ),
            (
                "Comparing",
                "Swipe and Difference lay the two sides over each other, and Grid draws many values at once. N flies to the next largest strip. A bookmark keeps a side's values with the camera. Click a place to name it, and to see when someone is there.",
            ),
        ],
        Workspace::Routes => &[
            (
                "Steps",
                "Each step splits every cluster of the step before: by the trips' paths, their starting hour or weekday, where they start or end, or any column. Their order matters.",
            ),
            (
                "Paths",
                "SSPD is the mean distance from each trip's fixes to the other's path, and is blind to direction. The Fréchet distance and DTW compare the fixes in order, so they tell the two ways apart. Ward's linkage merges the most alike trips first, and the slider says at how many clusters to stop.",
            ),
            (
                "Reading the map",
                "Each line is the central trip of a cluster, as wide as it has trips. The largest that go different ways are coloured arrows. Click one, or its card, to see that cluster's trips. Grid draws several values of a step at once.",
            ),
            (
                "Flows",
                "A flow is all trips from one place or zone to another. Click an arrow for its trips and their durations, or a disc for only its flows. They follow the timeline, by when each trip starts.",
            ),
        ],
        Workspace::Predict => &[
            (
                "The replay",
                "The models learn from most of the trips, and then follow one that they never saw. The flag is its true end, and each marker one predictor's guess from the way so far.",
            ),
            (
                "BDP and DPTS",
                "BDP clusters trips by their paths, fits a Gaussian mixture to each cluster, and answers with the destination of the cluster that explains the trip best. DPTS does so with the finer clusters of Routes, and falls back to BDP while its confidence is under the threshold.",
            ),
            (
                "neighbours",
                "Ours. Randomised trees find past trips in like situations, and the guess is the geometric median of where those ended. Its shaded regions hold the destination half of the time, and nine times in ten. The bars and the time of arrival come from the same trips. Click a guess or a bar to see them.",
            ),
            (
                "The other modes",
                "Evaluate scores every trip, fold by fold. Search finds the steps or the threshold that predict best. Ask predicts a trip that you draw, or a file of unfinished ones.",
            ),
        ],
        Workspace::NextPlace => &[
            (
                "Visits",
                "Each object's places are found in the first 80% of its fixes, and its history becomes a list of visits. The last 20% are scored, by the distance from the guess to the next place.",
            ),
            (
                "The attention RNN",
                "It reads a window of past visits with their times, and weighs them by attention and by how sharply the way turns there. The switches take out either part.",
            ),
            (
                "Its rivals",
                "markov answers with what most often came next, and stay with where the object is. auto is ours: for each object it takes the model that did best on held-back visits.",
            ),
        ],
        Workspace::Figure => &[
            (
                "On paper",
                "The preview is the page at its printed size: 89 mm for one column, 183 mm for two.  In PDF and SVG, text stays text and fonts are embedded.",
            ),
            (
                "Composing",
                "A template follows the other workspaces. Add to figure puts what any workspace shows on your own page, with the settings that it has then. Click a panel to title, move, resize or link it, and use the tools above the page for call-outs, labels and arrows.",
            ),
            (
                "Making it again",
                "Save the project, and Copy as command gives the line that draws this figure without a window. The methods paragraph has the values, and where whither departs from the papers.",
            ),
        ],
    }
}

/// Keys that are no commands, as they depend on where the focus is.
const OTHER_KEYS: [(&str, &str); 8] = [
    ("Go to the next or last control", "Tab, Shift+Tab"),
    ("Press it; leave it", "Enter; Esc"),
    ("Move a slider or a map", "Arrows"),
    ("Zoom a map", "+, −"),
    ("Copy or save a map or a plot", "Shift+F10"),
    ("Play or pause", "Space"),
    ("Step what is played", "←, →"),
    ("Enlarge or shrink everything", "Ctrl++, Ctrl+−"),
];

const PAPERS: [(&str, &str, &str); 3] = [
    (
        "D-DBSCAN and the attention RNN",
        "Pan, Li and Chong (2020). Location Extraction and Prediction Method Based on Floating Car Spatial-Temporal Trajectory.",
        "https://doi.org/10.3390/ijgi9050302",
    ),
    (
        "DPTS",
        "Van Hinsbergh, Griffiths, Taylor, Xu and Mouzakitis (2022). Using Trajectory Subclustering to Improve Destination Prediction.",
        "https://www.hindawi.com/journals/misy/2022/3623881/",
    ),
    (
        "BDP",
        "Besse, Guillouet, Loubes and Royer (2017). Destination Prediction by Trajectory Distribution-Based Model.",
        "https://doi.org/10.1109/TITS.2017.2749413",
    ),
];

/// Returns whether it stays open.
pub(super) fn show(ctx: &Context, page: Page, workspace: Workspace) -> bool {
    let title = match page {
        Page::Method => format!("{}: {}", workspace.title(), workspace.question()),
        Page::Keys => "Keys".into(),
        Page::About => concat!("whither ", env!("CARGO_PKG_VERSION")).into(),
    };
    wide_dialog(ctx, &title, if page == Page::Keys { 720.0 } else { 560.0 }, |ui| {
        let room = ctx.content_rect().height() - 8.0 * GAP_XL;
        let area = ScrollArea::vertical().max_height(room).min_scrolled_height(room);
        area.show(ui, |ui| match page {
            Page::Method => method(workspace)
                .iter()
                .for_each(|(title, text)| paragraph(ui, title, text, |_| {})),
            Page::Keys => keys(ui),
            Page::About => about(ui),
        });
        answers::<()>(ui, "Close", &[]);
    })
}

fn paragraph(ui: &mut Ui, title: &str, text: &str, more: impl FnOnce(&mut Ui)) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = GAP_XS;
        ui.label(RichText::new(title).font(bold(TEXT)).color(tokens(ui).strong));
        ui.add(Label::new(text).wrap());
        more(ui);
    });
}

fn keys(ui: &mut Ui) {
    let others = OTHER_KEYS.map(|(name, keys)| (name, keys.to_owned()));
    let commands = commands::all().filter_map(|command| Some((command.name, command.keys()?)));
    let all: Vec<_> = commands.chain(others).collect();
    ui.spacing_mut().item_spacing = egui::vec2(2.0 * GAP_XL, GAP_XS);
    ui.columns_const(|columns: &mut [Ui; 2]| {
        for (ui, half) in columns.iter_mut().zip(all.chunks(all.len().div_ceil(2))) {
            half.iter().for_each(|(name, keys)| drop(fact(ui, name.trim_end_matches('…'), keys)));
        }
    });
}

fn about(ui: &mut Ui) {
    ui.label("Please cite the papers whose methods you use.");
    for (methods, citation, address) in PAPERS {
        paragraph(ui, methods, citation, |ui| {
            let copy = ui.link(address).on_hover_text("Copies the citation.");
            copy.clicked().then(|| ui.copy_text(format!("{citation} {address}")));
        });
    }
    note(
        ui,
        "whither is under the MIT licence. Maps and time zones © OpenStreetMap contributors (ODbL); coasts from Natural Earth; the harbour's ships from the US Coast Guard. Inter is under the SIL Open Font License, and the Phosphor icons under the MIT licence.",
    );
}
