//! Points and lines with properties, gathered as a table whose columns are then recognised.

use crate::error::{Message, Result};
use crate::import::tables::{self, GROUP_COLUMN, LINE_COLUMN, TIME_COLUMN, X_COLUMN, Y_COLUMN};
use crate::import::{Crs, FileTracks, Loader, Source, fields};
use crate::trajectory::Block;

pub(super) type Properties = Vec<(String, String)>;

/// East and north as written, and the time if there is one.
pub(super) struct Vertex {
    pub x: String,
    pub y: String,
    pub time: String,
}

#[derive(Default)]
pub(super) struct Features {
    points: Block,
    lines: Block,
    line_count: usize,
    has_timed_lines: bool,
    /// Some lines have times for their ends alone.
    has_spans: bool,
    /// Areas, and what is no feature at all.
    pub others: usize,
    pub crs: Option<Crs>,
}

impl Features {
    /// Points of different `groups` are different recordings.
    pub fn point(&mut self, Vertex { x, y, time }: &Vertex, properties: &Properties, group: usize) {
        self.add_point([x, y, time, &group.to_string()], fields::pairs(properties));
    }

    /// From its x, y, time and group.
    pub fn add_point<'a>(
        &mut self,
        own: [&'a str; 4],
        properties: impl Iterator<Item = (&'a str, &'a str)>,
    ) {
        let own = [X_COLUMN, Y_COLUMN, TIME_COLUMN, GROUP_COLUMN].into_iter().zip(own);
        self.points.push(own.chain(properties));
    }

    /// `series` are properties with a value for each vertex.
    pub fn line(
        &mut self,
        vertices: impl ExactSizeIterator<Item = Vertex>,
        properties: &Properties,
        series: &[(String, Vec<String>)],
    ) {
        self.line_count += 1;
        let number = self.line_count.to_string();
        let (count, span) = (vertices.len(), tables::span(properties));
        for (place, Vertex { x, y, mut time }) in vertices.enumerate() {
            self.has_timed_lines |= !time.is_empty();
            if let Some(ends) =
                span.filter(|_| time.is_empty() && (place == 0 || place + 1 == count))
            {
                time = ends[usize::from(place > 0)].into();
                self.has_spans |= count > 2;
            }
            let own =
                [(X_COLUMN, &*x), (Y_COLUMN, &y), (TIME_COLUMN, &time), (LINE_COLUMN, &number)];
            let series =
                series.iter().filter_map(|(name, values)| Some((&**name, &**values.get(place)?)));
            self.lines.push(own.into_iter().chain(series).chain(fields::pairs(properties)));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.points.is_empty() && self.lines.is_empty()
    }

    /// Lines with times are the tracks; else points with times or trip ids; else lines without times.
    pub fn finish(
        self,
        source: &Source,
        loader: &Loader,
        is_cut_short: bool,
    ) -> Result<FileTracks> {
        let Self { points, lines, has_timed_lines, has_spans, others, crs, .. } = self;
        // A few pins on a long line mark its start and its end.
        let are_points_tracks = !has_timed_lines
            && 5 * points.len() >= lines.len()
            && tables::has_times_or_trips(&points, loader);
        let (block, unused, what) = match are_points_tracks {
            true => (points, lines, "Lines without times are"),
            false => (lines, points, "Single points are"),
        };
        if block.is_empty() {
            return Err(source.no_tracks(match unused.is_empty() {
                true if is_cut_short => "the file ends before its first point.".into(),
                true => "it has no points or lines.".into(),
                false => Message::new("its points have no times, so they are no track.").remedy(
                    "If a property has them, name it",
                    "columns",
                    "time=NAME",
                ),
            }));
        }
        let mut part = tables::read_block(source, &block, crs, loader)?;
        part.report.skip("is no point or line", others);
        if !unused.is_empty() {
            part.report.assume(format!("{what} not part of any track."));
        }
        if has_spans && !are_points_tracks {
            part.report.warn(fields::SPANNED);
        }
        if is_cut_short {
            part.report.warn(fields::ends_early(&source.name));
        }
        Ok(part)
    }
}
