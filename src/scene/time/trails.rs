//! One moment of a playback: where each object is, and the fading trail behind it.

use super::playback::{Playback, Stretch};
use crate::basemap::Tone;
use crate::geo::WorldPoint;
use crate::scene::palette::{self, HUES};
use crate::scene::{Layer, Line};

/// The shades of each hue, from the end of a trail to its head.
const AGES: usize = 32;
/// A trail has at least this many pieces, so that it fades smoothly between few fixes.
const LEAST_PIECES: i64 = 10;
/// Dense tracks are thinned to about this many fixes in all.
const MOST_FIXES: usize = 100_000;

pub struct PlaybackFrame {
    pub layer: Layer,
    pub movers: Vec<Mover>,
}

/// An object at one moment. Folded time shows it once for each day or week.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mover {
    pub at: WorldPoint,
    /// The last that it has passed.
    pub fix: usize,
    pub object: usize,
}

impl Playback {
    pub fn frame(&self, at_ms: i64, trail_s: f64, tone: Tone) -> PlaybackFrame {
        let period = self.fold.period_ms();
        let trail_ms = ((trail_s * 1000.0) as i64).clamp(1, period.unwrap_or(1 << 45));
        let mut seen = Vec::new();
        for stretch in &self.stretches {
            let [start, end] = stretch.span_ms;
            let first = period.map_or(at_ms, |period| start + (at_ms - start).rem_euclid(period));
            let laps = std::iter::successors(Some(first), |now| Some(now + period?));
            let laps = laps.take_while(|now| (start..end + trail_ms).contains(now));
            seen.extend(laps.map(|now| (stretch, now - stretch.shift_ms)));
        }
        let (width_points, opacity) = Line::weight(seen.len());
        let most_fixes = (MOST_FIXES / seen.len().max(1)).max(8);
        let (mut points, mut shades, mut lines, mut movers) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (stretch, now_ms) in seen {
            let (first, hue) = (points.len(), stretch.object % HUES);
            for (ms, point) in self.trail(stretch, [now_ms - trail_ms, now_ms], most_fixes) {
                let age = ((now_ms - ms) * AGES as i64 / (trail_ms + 1)) as usize;
                points.push(point);
                shades.push((hue * AGES + age) as u8);
            }
            lines.push(Line { fixes: first..points.len(), colour: None, width_points });
            if now_ms + stretch.shift_ms <= stretch.span_ms[1] {
                let (fix, at) = self.locate(stretch, now_ms);
                movers.push(Mover { at, fix, object: stretch.object });
            }
        }
        let shade = |shade: usize| {
            let freshness = 1.0 - (shade % AGES) as f32 / AGES as f32;
            palette::hue(shade / AGES, tone)
                .with_opacity(freshness.powf(0.8) * (0.1 + 1.2 * opacity).min(1.0))
        };
        let trails = Layer::Lines { lines, shades, palette: (0..HUES * AGES).map(shade).collect() };
        let discs =
            movers.iter().map(|mover| (mover.at, palette::hue(mover.object, tone))).collect();
        let heads = Layer::Discs { discs, radius_points: 2.6 * width_points - 1.2 };
        PlaybackFrame {
            layer: Layer::Stack(vec![Layer::Own(points, trails.into()), heads]),
            movers,
        }
    }

    fn ms(&self, fix: usize) -> i64 {
        self.projected.data.times[fix].ms().unwrap_or(0)
    }

    /// The last fix up to a time within the stretch, and where the object then is.
    fn locate(&self, Stretch { fixes, .. }: &Stretch, ms: i64) -> (usize, WorldPoint) {
        let (times, points) = (&self.projected.data.times[fixes.clone()], &self.projected.points);
        let fix = fixes.start + times.partition_point(|time| time.ms() <= Some(ms)).max(1) - 1;
        let next = (fix + 1).min(fixes.end - 1);
        let share = (ms - self.ms(fix)) as f64 / (self.ms(next) - self.ms(fix)).max(1) as f64;
        (fix, between(points[fix], points[next], share))
    }

    /// The way that the object went in a span, with the time of each point.
    fn trail(
        &self,
        stretch: &Stretch,
        [start, end]: [i64; 2],
        most_fixes: usize,
    ) -> Vec<(i64, WorldPoint)> {
        let [from_ms, to_ms] =
            [start.max(self.ms(stretch.fixes.start)), end.min(self.ms(stretch.fixes.end - 1))];
        let [(first, from), (last, to)] = [from_ms, to_ms].map(|ms| self.locate(stretch, ms));
        let passed = (first + 1..=last).step_by((last - first) / most_fixes + 1);
        let corners = passed.map(|fix| (self.ms(fix), self.projected.points[fix]));
        let mut trail = vec![(from_ms, from)];
        for (ms, point) in corners.chain([(to_ms, to)]) {
            let (before_ms, before) = trail[trail.len() - 1];
            let pieces = (ms - before_ms) * LEAST_PIECES / (end - start) + 1;
            trail.extend((1..=pieces).map(|piece| {
                let share = piece as f64 / pieces as f64;
                (before_ms + (ms - before_ms) * piece / pieces, between(before, point, share))
            }));
        }
        trail
    }
}

fn between(from: WorldPoint, to: WorldPoint, share: f64) -> WorldPoint {
    from.shifted(to.offset_from(from).map(|units| units as f64 * share))
}
