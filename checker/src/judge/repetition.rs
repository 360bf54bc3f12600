//! Landforms that repeat like pimples: all of one size, and evenly spread.

use std::f32::consts::TAU;

use super::blur::blur;
use super::moments::Moments;
use super::plot::Plot;

/// Bumps finer than about so many metres are no landforms.
const GRAIN: f32 = 2.0;
/// A landform is where the ground stands out by over this share of the most that it does.
const FOOT: f32 = 0.35;
/// The least metres that a landform stands out there, and the least square metres that it covers.
const LEAST: (f32, f32) = (0.5, 40.0);
/// The eye passes over a landform with less than this share of the volume that is usual.
const MINOR: f32 = 0.15;
/// So many of the others in one plot make a pattern.
const PATTERN: usize = 12;
/// Most of them must be this round, as an oval of 5 by 2 is. Dunes, ledges and banks may well be regular.
const ROUND: f32 = 0.7;
/// The metres between the points at which the nearest landform is found.
const STRIDE: f32 = 8.0;

/// What has been seen of the landforms so far.
#[derive(Default)]
pub(super) struct Repetition {
    /// Of each plot that has a pattern.
    variety: Moments,
    /// How many more plots have one than have none.
    lead: i32,
}

struct Landform {
    /// Its column and row.
    middle: [f32; 2],
    /// The cubic metres that it adds or takes away.
    volume: f32,
    /// 1 for a disc, and less the further its ground lies from its middle.
    roundness: f32,
}

impl Repetition {
    pub(super) fn add(&mut self, plot: &Plot) {
        let landforms = prominent(landforms(plot));
        let round = landforms.iter().filter(|it| it.roundness >= ROUND).count();
        let is_pattern = landforms.len() >= PATTERN && 2 * round > landforms.len();
        self.lead += if is_pattern { 1 } else { -1 };
        if is_pattern {
            self.variety.add(variety_of_size(&landforms).max(variety_of_room(plot, &landforms)));
        }
    }

    /// None unless most plots have a pattern: one field of mounds does not make a world repeat.
    pub(super) fn variety(&self) -> Option<f64> {
        self.variety.mean().filter(|_| self.lead > 0)
    }
}

/// The mounds or the hollows that lie wholly in the plot, whichever stand out more.
fn landforms(plot: &Plot) -> Vec<Landform> {
    let added = Vec::from_iter(plot.samples.iter().map(|sample| sample.map_or(0.0, |sample| sample.added)));
    let ([width, depth], added) = (plot.size, blur(&added, plot.size[0], GRAIN / plot.step));
    let mut sorted = Vec::from_iter(added.iter().copied().step_by(7));
    sorted.sort_unstable_by(f32::total_cmp);
    let [low, usual, high] = [1, 100, 199].map(|share| sorted[sorted.len() * share / 200]);
    let most = if high - usual >= usual - low { high - usual } else { low - usual };
    let stands_out = |index: usize| (added[index] - usual) * most.signum();
    let mut left = Vec::from_iter((0..added.len()).map(|index| stands_out(index) > (FOOT * most.abs()).max(LEAST.0)));
    let (area, mut found) = (plot.step * plot.step, Vec::new());
    for first in 0..left.len() {
        let (mut members, mut done) = (Vec::from_iter(std::mem::take(&mut left[first]).then_some(first)), 0);
        let mut is_whole = true;
        while let Some(&index) = members.get(done) {
            let (i, j) = (index % width, index / width);
            let beside = [
                (i > 0, index.wrapping_sub(1)),
                (i + 1 < width, index + 1),
                (j > 0, index.wrapping_sub(width)),
                (j + 1 < depth, index + width),
            ];
            is_whole &= beside.iter().all(|(is_inside, _)| *is_inside);
            members.extend(
                beside
                    .into_iter()
                    .filter(|&(is_inside, next)| is_inside && std::mem::take(&mut left[next]))
                    .map(|it| it.1),
            );
            done += 1;
        }
        if is_whole && members.len() as f32 * area >= LEAST.1 {
            let sum = |of: &dyn Fn(usize) -> f32| members.iter().map(|&index| of(index)).sum::<f32>();
            let middle = [sum(&|index| (index % width) as f32), sum(&|index| (index / width) as f32)];
            let (count, middle) = (members.len() as f32, middle.map(|sum| sum / members.len() as f32));
            let spread = sum(&|at| squared_distance([(at % width) as f32, (at / width) as f32], middle));
            found.push(Landform { middle, volume: sum(&stands_out) * area, roundness: count * count / (TAU * spread) });
        }
    }
    found
}

/// Those that are not [`MINOR`]. The usual volume is that of the landform which has half of all the volume below it.
fn prominent(mut landforms: Vec<Landform>) -> Vec<Landform> {
    landforms.sort_by(|a, b| a.volume.total_cmp(&b.volume));
    let mut left = 0.5 * landforms.iter().map(|it| it.volume).sum::<f32>();
    let usual = landforms.iter().map(|it| it.volume).find(|volume| {
        left -= volume;
        left <= 0.0
    });
    landforms.retain(|it| usual.is_some_and(|usual| it.volume >= MINOR * usual));
    landforms
}

/// How much the volumes differ: the gap between their quartiles, as a share of the sum of those.
fn variety_of_size(landforms: &[Landform]) -> f64 {
    quartile_spread(landforms.iter().map(|it| it.volume).collect())
}

/// The same for the ground that lies nearer to each landform than to any other.
fn variety_of_room(plot: &Plot, landforms: &[Landform]) -> f64 {
    let (mut rooms, stride) = (vec![0.0; landforms.len()], (STRIDE / plot.step) as i32);
    for ([i, j], _) in plot.iter().filter(|([i, j], _)| i % stride == 0 && j % stride == 0) {
        let away = |it: &Landform| squared_distance(it.middle, [i as f32, j as f32]);
        let nearest = landforms.iter().map(away).enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
        nearest.into_iter().for_each(|(index, _)| rooms[index] += 1.0);
    }
    quartile_spread(rooms)
}

fn squared_distance(a: [f32; 2], b: [f32; 2]) -> f32 {
    (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1])
}

fn quartile_spread(mut values: Vec<f32>) -> f64 {
    values.sort_unstable_by(f32::total_cmp);
    let (low, high) = (values[values.len() / 4], values[values.len() - 1 - values.len() / 4]);
    f64::from((high - low) / (high + low).max(f32::MIN_POSITIVE))
}
