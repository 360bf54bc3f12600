//! The land and its water as the forms so far leave them, for planning the next.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::form::{FAR, Form, Kind};
use super::remnants::Remnants;
use super::shape::{Setting, Shaped};
use crate::base::batch::Batch;
use crate::base::cache::Key;
use crate::base::eroded::courses::INCISION;
use crate::base::eroded::erosion::Erosion;
use crate::base::eroded::sampler::Sampler;
use crate::base::eroded::source::Source;
use crate::base::water::{RiverPoint, between};
use crate::field::Field;
use crate::grid::Grid;
use crate::position::Point;
use crate::toolbox::math::{self, Segment, mix};

/// Metres between cells.
pub(super) const CELL: f32 = 16.0;
/// Cells along the side of a square that is surveyed together.
const SIDE: i32 = 24;
/// A cell knows of water within this many metres.
const SIGHT: f32 = 130.0;
/// Drawn water sinks by at most this many metres to gather a natural river.
const GATHERING: f32 = 16.0;
/// Within this many metres of a lake, a cell knows of that and of no river.
const LAKESIDE: f32 = 20.0;

/// The natural land, and the forms that are on it so far.
pub(super) struct Survey {
    pub natural: Arc<Erosion>,
    pub setting: Setting,
    /// Those that natural water gives way to come first.
    pub forms: Vec<Form>,
    pub remnants: Remnants,
    /// Cells know of no natural river with a smaller half width.
    least_half: f32,
    squares: BTreeMap<Key, Vec<Cell>>,
}

#[derive(Clone, Copy)]
pub(super) struct Cell {
    /// The height of the ground, or of the bank of a lake that covers it.
    pub ground: f32,
    /// Metres outside any dry area.
    pub dry: f32,
    /// Metres to the edge of the nearest water, and the nearest place on its centre line, if it is a river.
    pub away: f32,
    pub water: RiverPoint,
    pub is_lake: bool,
    /// Metres to the nearest centre line of a river, in a lake too.
    pub midstream: f32,
}

/// The natural ground at points that lie `pitch` metres apart, and a sampler of its other planes, if it has any there.
pub(super) fn natural_land(natural: &Arc<Erosion>, batch: &Batch, pitch: f32) -> (Field, Option<Sampler>) {
    match &natural.source {
        // A wide form on a small grid would have its finest tiles made all over.
        Source::Given(given) if given.is_untouched(batch.origin, batch.bounds(0.0)) => (given.heights(batch), None),
        _ => {
            let sampler = Sampler::new(natural, natural.level_for(pitch), &natural.warp.apply(batch));
            (sampler.ground(batch), Some(sampler))
        }
    }
}

/// The middle of a cell.
pub(super) fn point_of([i, j]: Key) -> Point {
    Point::from_ticks(i * 2 * CELL as i32, j * 2 * CELL as i32)
}

/// The cell that a point is in.
pub(super) fn key_of(point: Point) -> Key {
    point.ticks().map(|ticks| (ticks + CELL as i32).div_euclid(2 * CELL as i32))
}

impl Survey {
    pub(super) fn new(natural: &Arc<Erosion>) -> Survey {
        let setting = Setting { seed: natural.seed.named("drawn"), sea: natural.waterways.sea };
        Survey {
            natural: natural.clone(),
            setting,
            forms: Vec::new(),
            remnants: Remnants::default(),
            least_half: 0.0,
            squares: BTreeMap::new(),
        }
    }

    pub(super) fn add(&mut self, form: Form) {
        let line = Vec::from_iter(form.stations.iter().map(|it| it.water()));
        self.squares.retain(|&square, cells| {
            let batch = batch_of(square);
            let is_touched = form.touches(&batch, 0.0);
            // A diversion hardly moves the ground.
            if is_touched && form.kind == Kind::Diversion {
                offer(cells, &batch, &line);
            }
            !is_touched || form.kind == Kind::Diversion
        });
        self.forms.push(form);
    }

    /// From now on, cells know only of natural rivers that have at least this half width.
    pub(super) fn overlook(&mut self, least_half: f32) {
        if std::mem::replace(&mut self.least_half, least_half) != least_half {
            self.squares.clear();
        }
    }

    /// From now on, cells know of every natural river that is left.
    pub(super) fn look_again(&mut self) {
        self.least_half = 0.0;
        self.squares.clear();
    }

    /// One value of the shaped land at each place along a line, with no form finer than `pitch` metres.
    pub(super) fn along(&self, points: &[Point], pitch: f32, read: fn(Shaped) -> Field) -> Vec<f32> {
        let mut values = Vec::with_capacity(points.len());
        while let Some(&first) = points.get(values.len()) {
            let rest = &points[values.len()..];
            let is_near = |point: &&Point| point.relative_to(first).iter().all(|it| it.abs() < 400.0);
            values
                .extend(read(self.shaped(&Batch::of(&rest[..rest.iter().take_while(is_near).count()]), pitch)).iter());
        }
        values
    }

    /// The height of the shaped land at each place along a line.
    pub(super) fn ground(&self, points: &[Point]) -> Vec<f32> {
        self.along(points, CELL, |land| land.ground)
    }

    /// The same, but lower beside a natural river, so that water which lies under it gathers that river.
    pub(super) fn bed(&mut self, points: &[Point]) -> Vec<f32> {
        self.overlook(0.0);
        let mut heights = self.ground(points);
        for (height, &point) in heights.iter_mut().zip(points) {
            let Cell { away, water, is_lake, .. } = self.cell(key_of(point));
            if away < SIGHT && !is_lake && water.level > self.setting.sea {
                *height = math::clamp(water.level, *height - GATHERING, *height);
            }
        }
        heights
    }

    pub(super) fn cell(&mut self, key: Key) -> Cell {
        let (square, [i, j]) = (key.map(|it| it.div_euclid(SIDE)), key.map(|it| it.rem_euclid(SIDE)));
        if let Some(cells) = self.squares.get(&square) {
            return cells[(j * SIDE + i) as usize];
        }
        self.squares.insert(square, self.cells(&batch_of(square)));
        self.cell(key)
    }

    fn shaped(&self, batch: &Batch, pitch: f32) -> Shaped {
        self.setting.shape(&self.forms, batch, natural_land(&self.natural, batch, pitch).0)
    }

    fn cells(&self, batch: &Batch) -> Vec<Cell> {
        let Shaped { mut ground, clear, dry, .. } = self.shaped(batch, CELL);
        let mut near = self.natural.waters_near(batch, &self.natural.warp.apply(batch), SIGHT, 0.0);
        near.lines.retain(|(_, line)| line[0].half_width >= self.least_half && !self.setting.buries(&self.forms, line));
        near.lines.retain_mut(|(_, line)| self.remnants.keeps(line));
        near.lakes.iter_mut().for_each(|(distance, ..)| *distance = distance.max(&-&clear));
        let mut waters = self.natural.fill(near, &mut ground);
        for form in self.forms.iter().filter(|form| form.is_water() && form.touches(batch, 0.0)) {
            if form.is_channel() {
                waters.lines.push(([0; 2], form.stations.iter().map(|it| it.water()).collect()));
            } else {
                waters.lakes.extend(form.measure(batch).map(|it| (it.edge, form.stations[0].level)));
            }
        }
        let cell = |n: usize| {
            let water = RiverPoint { point: batch.origin.offset(batch.x[n], batch.z[n]), half_width: 0.0, level: 0.0 };
            Cell { ground: ground[n], dry: dry[n], away: FAR, water, is_lake: false, midstream: FAR }
        };
        let mut cells = Vec::from_iter((0..ground.count()).map(cell));
        waters.lines.iter().for_each(|(_, line)| offer(&mut cells, batch, line));
        for (distance, level) in &waters.lakes {
            for (n, cell) in cells.iter_mut().enumerate().filter(|&(n, _)| distance[n] < LAKESIDE) {
                let water = RiverPoint { point: grid_at(batch.origin).point(n), half_width: 0.0, level: *level };
                let ground = math::max(cell.ground, level + INCISION);
                *cell = Cell { ground, away: distance[n], water, is_lake: true, ..*cell };
            }
        }
        cells
    }
}

/// Tells the cells of a square of a river, wherever that is the nearest water so far.
fn offer(cells: &mut [Cell], batch: &Batch, line: &[RiverPoint]) {
    let (grid, xs, zs) = (grid_at(batch.origin), &batch.x[..], &batch.z[..]);
    for &[from, to] in line.array_windows() {
        let segment = Segment::new(from.point.relative_to(batch.origin), to.point.relative_to(batch.origin));
        for n in grid.within(from.point, SIGHT + from.half_width) {
            let (squared, along) = segment.nearest(xs[n], zs[n]);
            let half_width = mix(from.half_width, to.half_width, along);
            cells[n].midstream = math::min(cells[n].midstream, squared.sqrt());
            if squared.sqrt() - half_width < cells[n].away && !cells[n].is_lake {
                let (point, level) = (between(from.point, to.point, along), mix(from.level, to.level, along));
                (cells[n].away, cells[n].water) =
                    (squared.sqrt() - half_width, RiverPoint { point, half_width, level });
            }
        }
    }
}

fn grid_at(origin: Point) -> Grid {
    let [x, z] = origin.ticks();
    Grid { x, z, step: 2 * CELL as i32, width: SIDE as usize, depth: SIDE as usize }
}

fn batch_of(square: Key) -> Batch {
    let local = grid_at(Point::default());
    Batch::new(point_of(square.map(|it| it * SIDE)), Field::of_places(local, 0), Field::of_places(local, 1))
}
