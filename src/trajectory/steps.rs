//! The length of a run of fixes, and the speed of each.

use super::{Fix, Time};

pub(super) struct Steps {
    pub length_m: f64,
    /// A fix's distance from the latest earlier fix that has another time, over that time. Fixes with no
    /// such fix take the first known speed, or 0.
    pub speeds_mps: Vec<f64>,
}

impl Steps {
    pub fn of(fixes: &[Fix]) -> Self {
        let (mut steps_m, mut speeds) = (vec![0.0; fixes.len()], vec![f64::NAN; fixes.len()]);
        measure_plain(fixes, &mut steps_m, &mut speeds);
        let (mut length_m, mut earlier, mut unknown) = (0.0, None, fixes.len().min(1));
        for (i, [previous, fix]) in (1..).zip(fixes.array_windows()) {
            if previous.time != fix.time {
                earlier = Some(previous);
            }
            if speeds[i].is_nan() {
                steps_m[i] = previous.position.distance_m(fix.position);
                let speed = earlier.and_then(|earlier| {
                    Some(
                        fix.position.distance_m(earlier.position)
                            / fix.time.seconds_since(earlier.time)?,
                    )
                });
                unknown += usize::from(speed.is_none());
                speeds[i] = speed.unwrap_or(0.0);
            }
            length_m += steps_m[i];
        }
        let first_known = speeds.get(unknown).copied().unwrap_or(0.0);
        speeds[..unknown].fill(first_known);
        Self { length_m, speeds_mps: speeds }
    }
}

/// The steps that are short and take time, in vector instructions. The others get NaN as their speed.
#[multiversion::multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
fn measure_plain(fixes: &[Fix], steps_m: &mut [f64], speeds_mps: &mut [f64]) {
    let Some(later) = fixes.get(1..) else { return };
    let results = steps_m[1..].iter_mut().zip(&mut speeds_mps[1..]);
    for ((from, to), (step_m, speed_mps)) in fixes.iter().zip(later).zip(results) {
        let seconds = Time::seconds_since(to.time, from.time).unwrap_or(0.0);
        *step_m = from.position.short_distance_m(to.position);
        *speed_mps = if seconds > 0.0 { *step_m / seconds } else { f64::NAN };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::trajectory::track::tests::northward;

    #[test]
    fn a_repeated_time_gives_no_infinite_speed() {
        let fixes = northward([(0, 0.0), (0, 10.0), (10, 30.0), (10, 60.0), (20, 70.0)]);
        let speeds: Vec<_> = Steps::of(&fixes).speeds_mps.iter().map(|v| v.round()).collect();
        assert_eq!(speeds, [2.0, 2.0, 2.0, 5.0, 1.0]);
        assert_eq!(Steps::of(&northward([(0, 0.0)])).speeds_mps, [0.0]);
    }

    #[test]
    fn short_and_long_steps_are_the_plain_distances_to_the_bit() {
        let fixes = northward((0..60).map(|n| (2 * n, 1.3f64.powi(n as i32))));
        let steps_m = fixes.array_windows().map(|[a, b]| a.position.distance_m(b.position));
        let Steps { length_m, speeds_mps } = Steps::of(&fixes);
        assert_eq!(length_m, steps_m.clone().sum::<f64>());
        assert_eq!(speeds_mps[1..], Vec::from_iter(steps_m.map(|step_m| step_m / 2.0)));
    }
}
