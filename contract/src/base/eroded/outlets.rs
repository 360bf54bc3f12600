//! The valleys of the coarser levels, as the nodes of a finer one see them.

use multiversion::multiversion;

use super::nodes::{Nodes, ROW};
use super::valley::Valley;
use crate::field::{Field, run, run_mut};
use crate::position::Point;
use crate::toolbox::math::{self, Segment, mix};
use crate::units::Coordinate;

/// A node can drain straight to a valley from this many spacings. Any further node then has a neighbour that is nearer.
pub(super) const REACH: f32 = 1.45;
/// Metres outside a valley's flat floor at which it is forgotten.
pub(super) const FAR_FROM_PLAIN: f32 = 48.0;
const RUN: usize = 8;

/// The nearest valley to each node, going by the edge of its water. Ways to the nearest valley never cross each other.
pub(super) struct Outlets<'a> {
    valleys: Vec<&'a Valley>,
    /// Metres to the edge of its water, or to its middle if it is dry. They stop at the [`REACH`].
    pub away: Field,
    /// Its place in `valleys`, and how far along it the nearest point lies.
    nearest: [Field; 2],
    /// How many metres inside any valley's flat floor a node lies: negative outside.
    pub plain: Field,
    /// The nearest valley's level at that point, the metres of its flat floor, and its length; or zeros.
    pub levels: Field,
    pub flats: Field,
    pub lengths: Field,
}

impl<'a> Outlets<'a> {
    /// Nodes that carry water drain to a valley from high enough to meet its river anywhere on its flood plain.
    pub(super) fn new(nodes: Nodes, valleys: Vec<&'a Valley>, carry_water: bool) -> Outlets<'a> {
        let plane = |value: f32| Field::constant(nodes.len(), value);
        let outside = -FAR_FROM_PLAIN - nodes.spacing;
        let mut outlets = Outlets {
            valleys: Vec::new(),
            away: plane(REACH * nodes.spacing),
            nearest: [plane(-1.0), plane(0.0)],
            plain: plane(outside),
            levels: plane(0.0),
            flats: plane(0.0),
            lengths: plane(0.0),
        };
        for (index, valley) in valleys.iter().enumerate() {
            // A chord strays from the curve by under a tenth of a spacing, and none is longer than a few.
            let spacings = valley.length / nodes.spacing;
            let bends = if valley.sway > 0.3 * nodes.spacing || valley.lake > 0.0 { 9.0 } else { 1.0 };
            let pieces = math::max((bends * spacings).sqrt(), spacings / 6.0).ceil().max(1.0);
            let shows_plain = valley.breadth() >= 0.3 * nodes.spacing || (valley.is_wet() && nodes.spacing <= 16.0);
            let mut from = (0.0, snapped(valley.points[0], nodes));
            for n in 1..=pieces as usize {
                let t = n as f32 / pieces;
                let to = (t, snapped(valley.point(t), nodes));
                let ts = [from.0, to.0];
                let plain = shows_plain.then(|| ts.map(|t| valley.flat(t)));
                let piece =
                    Piece { index: index as f32, ends: [from.1, to.1], ts, water: ts.map(|t| valley.water(t)), plain };
                offer(&mut outlets, nodes, &piece);
                from = to;
            }
        }
        let ([places, ts], Outlets { levels, flats, lengths, .. }) = (&outlets.nearest.clone(), &mut outlets);
        let out = levels.iter_mut().zip(&mut flats[..]).zip(&mut lengths[..]);
        for ((&place, &t), ((level, flat), length)) in
            places.iter().zip(&ts[..]).zip(out).filter(|((place, _), _)| **place >= 0.0)
        {
            let valley = valleys[place as usize];
            (*level, *flat, *length) =
                (valley.level(t) + if carry_water { valley.backwater() } else { 0.0 }, valley.flat(t), valley.length);
        }
        Outlets { valleys, ..outlets }
    }

    /// A node's nearest valley within the [`REACH`], and how far along it the nearest point lies.
    #[inline]
    pub(super) fn of(&self, index: usize) -> Option<(&'a Valley, f32)> {
        let place = self.nearest[0][index];
        (place >= 0.0).then(|| (self.valleys[place as usize], self.nearest[1][index]))
    }
}

/// A straight piece of a valley.
struct Piece {
    index: f32,
    ends: [Point; 2],
    ts: [f32; 2],
    water: [f32; 2],
    /// The valley's flat floor, unless that is too narrow for these nodes.
    plain: Option<[f32; 2]>,
}

/// The metres from such a point to any node near it are exact in an `f32`, and so the same in every parallelogram.
fn snapped(point: Point, nodes: Nodes) -> Point {
    // An eighth of a metre, and more on the coarsest levels.
    let bits = (nodes.spacing as u32).ilog2().max(12) + 1;
    let snap = |axis: Coordinate| Coordinate::from_bits(axis.to_bits() >> bits << bits);
    Point { x: snap(point.x), z: snap(point.z) }
}

#[multiversion(targets("x86_64+avx512bw+avx512vl", "x86_64+avx2"))]
fn offer(outlets: &mut Outlets, nodes: Nodes, piece: &Piece) {
    let (spacing, row) = (nodes.spacing, ROW * nodes.spacing);
    let (end, [first_x, first_z]) =
        (piece.ends[1].relative_to(piece.ends[0]), nodes.point(nodes.first).relative_to(piece.ends[0]));
    let beyond = piece.plain.map_or(0.0, |[from, to]| math::max(from, to) + FAR_FROM_PLAIN + spacing);
    let reach = math::max(piece.water[0], piece.water[1]) + math::max(REACH * spacing, beyond);
    let span = |axis: usize, first: f32, step: f32, count: usize| {
        let index = |metres: f32| (((metres - first) / step + 1.0) as usize).min(count);
        index(math::min(end[axis], 0.0) - reach)..index(math::max(end[axis], 0.0) + reach)
    };
    let (segment, plain) = (Segment::new([0.0; 2], end), piece.plain.unwrap_or([-1e9; 2]));
    let [indices, ts] = outlets.nearest.each_mut().map(Field::padded_mut);
    let (aways, plains) = (outlets.away.padded_mut(), outlets.plain.padded_mut());
    for j in span(1, first_z, row, nodes.depth) {
        let (start, z) = (first_x + 0.5 * j as f32 * spacing, first_z + j as f32 * row);
        let columns = span(0, start, spacing, nodes.width);
        for i in columns.clone().step_by(RUN) {
            let at = j * nodes.width + i;
            let (mut away, mut inside) = (*run::<_, RUN>(aways, at), *run::<_, RUN>(plains, at));
            let (mut index, mut t) = (*run::<_, RUN>(indices, at), *run::<_, RUN>(ts, at));
            for n in 0..RUN {
                let column = i as i32 + n as i32;
                let (squared, along) = segment.nearest(start + column as f32 * spacing, z);
                let offered = squared.sqrt() - mix(piece.water[0], piece.water[1], along);
                let offered = if column < columns.end as i32 { offered } else { f32::INFINITY };
                let is_nearer = offered < away[n];
                index[n] = if is_nearer { piece.index } else { index[n] };
                t[n] = if is_nearer { mix(piece.ts[0], piece.ts[1], along) } else { t[n] };
                away[n] = math::min(away[n], offered);
                inside[n] = math::max(inside[n], mix(plain[0], plain[1], along) - offered);
            }
            (*run_mut(aways, at), *run_mut(plains, at)) = (away, inside);
            (*run_mut(indices, at), *run_mut(ts, at)) = (index, t);
        }
    }
}
