//! One drawn thing, fitted to the land: a line or a ring, and how far it is felt.

use multiversion::multiversion;

use crate::base::batch::Batch;
use crate::base::drawing::{DrawnItem, Figure, is_west_of};
use crate::base::water::RiverPoint;
use crate::field::Field;
use crate::fingerprint::{Fingerprint, Sink};
use crate::position::Point;
use crate::toolbox::math::{self, Segment, mix};

/// Noise moves the foot of a slope out to at most this many times its spread.
pub(super) const WIDEST_SPREAD: f32 = 1.34;
/// The metres beyond that to which the distance is still known. They are more than half of any river.
const KNOWN: f32 = 200.0;
/// Metres from what is out of reach.
pub(super) const FAR: f32 = 1e6;

/// In the order in which they shape the land.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Land,
    Sea,
    Ridge,
    Lake,
    River,
    Dry,
    /// Where a river ends that can find no way on. Like a diversion, it leaves natural water where that is.
    Pond,
    /// The way from a loose end of any river to other water.
    Diversion,
}

#[derive(Clone, Copy)]
pub(super) struct Station {
    pub point: Point,
    /// The height of a crest, or of water.
    pub level: f32,
    /// Metres from here to the edge of the water, or of a figure.
    pub half: f32,
    /// The metres beyond that edge over which it meets the land.
    pub spread: f32,
}

#[derive(Clone)]
pub(super) struct Form {
    pub kind: Kind,
    /// What was drawn, for errors to name.
    pub item: Option<DrawnItem>,
    pub stations: Vec<Station>,
    pub is_closed: bool,
    /// A ridge's peaks and passes, which nothing roughens.
    pub pins: Vec<Point>,
    /// The half width that a river was told to keep within.
    pub widest: Option<f32>,
    /// The corners of the box round all that it reaches.
    pub bounds: [Point; 2],
}

/// What a form is to some points.
pub(super) struct Measure {
    /// Metres to its edge, negative inside it.
    pub edge: Field,
    /// Those as a share of the spread.
    pub share: Field,
    /// The level and the spread of its nearest parts. The nearest alone would leave steps inside each bend.
    pub level: Field,
    pub spread: Field,
}

impl Station {
    pub(super) fn reach(&self) -> f32 {
        self.half + WIDEST_SPREAD * self.spread + KNOWN
    }

    pub(super) fn water(&self) -> RiverPoint {
        RiverPoint { point: self.point, half_width: self.half, level: self.level }
    }
}

impl Form {
    pub(super) fn new(kind: Kind, item: Option<DrawnItem>, stations: Vec<Station>, is_closed: bool) -> Form {
        let reach = stations.iter().fold(0.0, |most, it| math::max(most, it.reach()));
        let bounds = Figure::Stroke(Vec::from_iter(stations.iter().map(|it| it.point)), reach).bounds();
        Form { kind, item, stations, is_closed, pins: Vec::new(), widest: None, bounds }
    }

    /// A figure just as it was drawn.
    pub(super) fn of_figure(kind: Kind, item: DrawnItem, figure: &Figure, spread: f32) -> Form {
        let (points, half) = figure.parts();
        let stations = points.iter().map(|&point| Station { point, level: 0.0, half, spread });
        Form::new(kind, Some(item), stations.collect(), figure.is_closed())
    }

    pub(super) fn is_water(&self) -> bool {
        self.is_still() || self.is_channel()
    }

    pub(super) fn is_still(&self) -> bool {
        matches!(self.kind, Kind::Lake | Kind::Pond)
    }

    pub(super) fn is_channel(&self) -> bool {
        matches!(self.kind, Kind::River | Kind::Diversion)
    }

    /// Whether natural water gives way to it.
    pub(super) fn buries(&self) -> bool {
        !matches!(self.kind, Kind::Land | Kind::Pond | Kind::Diversion)
    }

    /// Each straight piece. A lone station is one of no length.
    pub(super) fn pieces(&self) -> impl Iterator<Item = [&Station; 2]> {
        let count = self.stations.len();
        let first = usize::from(!self.is_closed && count > 1);
        (first..count).map(move |n| [&self.stations[(n + count - 1) % count], &self.stations[n]])
    }

    /// Whether it may reach within `margin` metres of the box round some points.
    pub(super) fn touches(&self, batch: &Batch, margin: f32) -> bool {
        let bounds = batch.bounds(margin);
        let is_near = |piece| is_near(piece, batch.origin, bounds);
        self.box_meets(batch.origin, bounds) && (self.is_closed || self.pieces().any(is_near))
    }

    /// Whether the ground that it shapes may come within so many metres of the ground that another does.
    pub(super) fn comes_near(&self, other: &Form, metres: f32) -> bool {
        let is_near = |a: &Form, b: &Form| {
            let ring = b.is_closed.then(|| Figure::Outline(b.stations.iter().map(|it| it.point).collect()));
            let is_inside = ring.is_some_and(|ring| ring.distance(a.stations[0].point) < 0.0);
            is_inside
                || a.stations.iter().any(|station| {
                    let reach = station.reach() + metres - 2.0 * KNOWN;
                    b.box_meets(station.point, [[-reach - KNOWN, reach + KNOWN]; 2])
                        && b.pieces().any(|[from, to]| {
                            let segment = Segment::new(
                                from.point.relative_to(station.point),
                                to.point.relative_to(station.point),
                            );
                            segment.nearest(0.0, 0.0).0.sqrt() < reach + math::max(from.reach(), to.reach())
                        })
                })
        };
        // Two long sides of figures can cross with no corner of either near the other.
        let is_figure = |form: &Form| !form.is_water() && form.kind != Kind::Ridge && form.stations.len() > 1;
        (is_figure(self) && is_figure(other)) || is_near(self, other) || is_near(other, self)
    }

    fn box_meets(&self, origin: Point, bounds: [[f32; 2]; 2]) -> bool {
        let [low, high] = self.bounds.map(|corner| corner.relative_to(origin));
        (0..2).all(|axis| low[axis] <= bounds[axis][1] && high[axis] >= bounds[axis][0])
    }

    /// It is `None` if every point is out of reach. A piece adds exactly nothing to a point that is out of its own.
    pub(super) fn measure(&self, batch: &Batch) -> Option<Measure> {
        let bounds = batch.bounds(0.0);
        if !self.box_meets(batch.origin, bounds) {
            return None;
        }
        let mut sums = [FAR, FAR, 1e-30, 0.0, 0.0].map(|start| vec![start; batch.x.count()]);
        let mut is_any = self.is_closed;
        for piece in self.pieces().filter(|&piece| is_near(piece, batch.origin, bounds)) {
            offer(&mut sums, batch, piece);
            is_any = true;
        }
        let [mut edge, mut share, weight, level, spread] = sums.map(|sum| Field::of(&sum, |value| value));
        let (mut level, mut spread) = (level / &weight, spread / &weight);
        if self.is_closed {
            let (sign, half) = (self.sign(batch), self.stations[0].half);
            (edge, share) = ((edge + half).clamp(0.0, self.stations[0].reach()) * &sign - half, share * &sign);
            level = Field::constant(batch.x.count(), self.stations[0].level);
            spread = spread.clamp(1.0, FAR);
        }
        is_any.then_some(Measure { edge, share, level, spread })
    }

    /// -1 inside a ring, and 1 outside it.
    fn sign(&self, batch: &Batch) -> Field {
        let ([_, [north, south]], mut sign) = (batch.bounds(0.0), Field::constant(batch.x.count(), 1.0));
        for [from, to] in self.pieces().map(|piece| piece.map(|it| it.point.relative_to(batch.origin))) {
            if math::min(from[1], to[1]) <= south && math::max(from[1], to[1]) >= north {
                sign =
                    sign.zip3(&batch.x, &batch.z, |sign, x, z| if is_west_of(from, to, [x, z]) { -sign } else { sign });
            }
        }
        sign
    }
}

fn is_near([from, to]: [&Station; 2], origin: Point, bounds: [[f32; 2]; 2]) -> bool {
    let (a, b) = (from.point.relative_to(origin), to.point.relative_to(origin));
    let reach = math::max(from.reach(), to.reach());
    (0..2).all(|n| math::min(a[n], b[n]) - reach <= bounds[n][1] && math::max(a[n], b[n]) + reach >= bounds[n][0])
}

/// Adds one piece to the least edge and share, the sum of weights, and the weighted sums of levels and spreads.
#[multiversion(targets("x86_64+avx2"))]
fn offer([edges, shares, weights, levels, spreads]: &mut [Vec<f32>; 5], batch: &Batch, [from, to]: [&Station; 2]) {
    let segment = Segment::new(from.point.relative_to(batch.origin), to.point.relative_to(batch.origin));
    let (reach, count, from, to) = (math::max(from.reach(), to.reach()), edges.len(), *from, *to);
    let (xs, zs, shares) = (&batch.x[..count], &batch.z[..count], &mut shares[..count]);
    let (weights, levels, spreads) = (&mut weights[..count], &mut levels[..count], &mut spreads[..count]);
    for n in 0..count {
        let (squared, along) = segment.nearest(xs[n], zs[n]);
        let (away, spread) = (squared.sqrt(), mix(from.spread, to.spread, along));
        let edge = if away < reach { away - mix(from.half, to.half, along) } else { FAR * spread };
        let closeness = math::max(1.0 - away / reach, 0.0) / (squared + 25.0);
        let weight = closeness * closeness;
        (edges[n], shares[n]) = (math::min(edges[n], edge), math::min(shares[n], edge / spread));
        weights[n] += weight;
        levels[n] += weight * mix(from.level, to.level, along);
        spreads[n] += weight * spread;
    }
}

impl Fingerprint for Form {
    fn feed(&self, sink: Sink) {
        (self.kind as u8, &self.stations, self.is_closed, &self.pins).feed(sink);
    }
}

crate::fingerprint_fields!(Station { point, level, half, spread });
