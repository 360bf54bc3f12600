//! A kit's own water lies level.

use seamkit_contract::{Base, Chunk, Pitch};

use crate::finding::{Flaw, height_reading, metres_above};

/// Water that falls by this much for each metre, at every step over [`RUN`] metres, lies on a slope. A step between two
/// pools, however tall, does not.
const GRADE: f64 = 0.05;
const RUN: f32 = 4.0;
/// At a coarser pitch, each vertex may lie in another pool of a flight of them.
const COARSEST: Pitch = Pitch::One;
/// Within this many metres of a river or a lake the water is theirs, and no pool is dug.
const RIVERSIDE: f32 = 16.0;

/// Finds the steepest run of sloping water along x or z.
pub(crate) fn inspect(chunk: &Chunk, base: &Base) -> Option<Flaw> {
    let (side, pitch, sea) = (chunk.side(), chunk.pitch.metres(), base.sea_level());
    let (steps, least) = ((RUN / pitch) as usize, GRADE * f64::from(pitch));
    let is_inland = |index: usize| chunk.is_wet(index) && Some(chunk.water[index]) != sea;
    let fall = |[from, to]: [usize; 2]| metres_above(chunk.water[from], chunk.water[to]);
    let run = |start: usize, stride: usize| {
        let fits = (start / stride) % side + steps < side;
        let way = fits.then(|| fall([start, start + stride]).signum())?;
        let falls = |n: usize| {
            is_inland(start + (n + 1) * stride) && way * fall([n, n + 1].map(|n| start + n * stride)) >= least
        };
        let is_pool = || base.water_distance_at(chunk.point(start)) > RIVERSIDE;
        ((0..steps).all(falls) && is_pool()).then_some([start, start + steps * stride])
    };
    // Nearly all water is level, so no run starts there.
    let water = &chunk.water[..if chunk.pitch <= COARSEST { side * side } else { 0 }];
    let is_uneven =
        |index: usize| [1, side].iter().any(|by| water.get(index + by).is_some_and(|&it| it != water[index]));
    let starts = (0..water.len()).filter(|&index| Some(water[index]) != sea && is_uneven(index) && is_inland(index));
    let runs = starts.flat_map(|start| [run(start, 1), run(start, side)]).flatten();
    let ends = runs.max_by(|&a, &b| fall(a).abs().total_cmp(&fall(b).abs()))?;
    let message = format!("the water of a pool of `{}` falls {:.2} m in {RUN} m", chunk.kit(), fall(ends).abs());
    let values = ends.map(|end| height_reading(format_args!("the water at {}", chunk.point(end)), chunk.water[end]));
    Some(Flaw::new(message, chunk.point(ends[0]), values))
}
