//! What forms do to the land, before it is eroded.

use super::form::{FAR, Form, Kind, Measure, WIDEST_SPREAD};
use crate::base::batch::Batch;
use crate::base::eroded::courses::INCISION;
use crate::base::eroded::solve::SEA_DEPTH;
use crate::base::water::RiverPoint;
use crate::field::Field;
use crate::seed::Seed;
use crate::toolbox::math::{self, mix, ramp};

/// Natural water ends this many metres outside a dry area. That leaves room for its banks, or for a pond.
const DRY_MARGIN: f32 = 35.0;
/// A natural river gives way where the land under it is raised by this many metres.
const DAMMED: f32 = 1.2;
/// New land blends with the sea floor where they are within so many metres of height.
const SILT: f32 = 7.0;
/// The most metres that a drawn lake is deep, and a drawn sea.
pub(super) const DEEPEST: f32 = 45.0;

/// All that shaping needs besides the forms.
#[derive(Clone, Copy)]
pub(super) struct Setting {
    pub seed: Seed,
    /// The sea's level, and minus infinity in a dry world.
    pub sea: f32,
}

/// The land at some points, once the forms have shaped it.
pub(super) struct Shaped {
    pub ground: Field,
    /// The metres that erosion may cut into that.
    pub depth: Field,
    /// About how high its slopes are in metres, and their rise over run.
    pub relief: Field,
    pub steepness: Field,
    /// 1 along the crest of a range, which no valley lowers, falling to 0 on its flanks.
    pub crest: Field,
    /// How much bare rock breaks it, from 0 to 1.
    pub rock: Field,
    /// 1 on the floor of a drawn valley, falling to 0 at its rim.
    pub valley: Field,
    /// Metres outside all that natural water gives way to.
    pub clear: Field,
    /// Metres outside any dry area.
    pub dry: Field,
}

impl Setting {
    /// `natural` is the height of the land at each point.
    pub(super) fn shape(&self, forms: &[Form], batch: &Batch, natural: Field) -> Shaped {
        let plane = |value: f32| Field::constant(batch.x.count(), value);
        let [depth, relief, steepness, crest, rock, valley] = [0.0; 6].map(plane);
        let (ground, clear, dry) = (natural, plane(FAR), plane(FAR));
        let mut land = Shaped { ground, depth, relief, steepness, crest, rock, valley, clear, dry };
        let measured = Vec::from_iter(forms.iter().filter_map(|form| Some((form, form.measure(batch)?))));
        let of = |is: fn(&Form) -> bool| measured.iter().filter(move |(form, _)| is(form));
        for (form, measure) in of(|form| matches!(form.kind, Kind::Land | Kind::Sea)) {
            self.coast(&mut land, batch, form, measure);
        }
        self.ridges(&mut land, batch, &mut of(|form| form.kind == Kind::Ridge));
        self.valleys(&mut land, batch, &mut of(Form::is_water));
        for (_, measure) in of(|form| form.kind == Kind::Dry) {
            land.dry = land.dry.min(&measure.edge);
        }
        land.clear = land.clear.min(&(&land.dry - DRY_MARGIN));
        land.depth.update(&land.ground, |depth, ground| math::min(depth, 0.7 * math::max(ground - self.sea, 0.0)));
        land
    }

    /// Whether a stretch of a natural river gives way to some forms.
    pub(super) fn buries(&self, forms: &[Form], stretch: &[RiverPoint]) -> bool {
        let batch = Batch::of(&Vec::from_iter(stretch.iter().map(|it| it.point)));
        let floor =
            Field::of(stretch, |it| if it.level > self.sea { it.level + INCISION } else { self.sea - SEA_DEPTH });
        let drawn = forms.partition_point(|form| !matches!(form.kind, Kind::Pond | Kind::Diversion));
        let land = self.shape(&forms[..drawn], &batch, floor.clone());
        (0..stretch.len()).any(|n| land.clear[n] < stretch[n].half_width + 4.0 || land.ground[n] > floor[n] + DAMMED)
    }

    /// Raises the sea floor to low hills, or drowns the land. The shore strays outwards from the figure.
    fn coast(&self, land: &mut Shaped, batch: &Batch, form: &Form, measure: &Measure) {
        let (seed, sea, spread) = (self.seed.named("coast"), self.sea, form.stations[0].spread);
        // Each size has its own share, or the shore would run straight wherever the largest is at its end.
        let bays = |size: f32, share: f32| batch.noise(seed, size).ramp(-0.75, 0.75) * share;
        let bays = bays(520.0, 0.38) + bays(170.0, 0.47) + bays(60.0, 0.15);
        let edge = &measure.edge - bays * ((WIDEST_SPREAD - 1.0) * spread);
        let made = if form.kind == Kind::Sea {
            land.clear = land.clear.min(&(&edge - spread));
            edge.zip(&land.ground, |edge, ground| {
                let bed = sea - 3.0 + math::max(0.1 * math::min(edge, 0.0), 3.0 - DEEPEST) + 0.3 * math::max(edge, 0.0);
                math::min(ground, bed)
            })
        } else {
            let hills = batch.noise(seed, 610.0) + batch.noise(seed, 230.0) * 0.4;
            edge.zip3(&hills, &land.ground, |edge, hill, ground| {
                let inland = ramp(edge, 0.0, -400.0) * ramp(ground, sea, sea - 12.0) * 24.0 * ramp(hill, -1.3, 1.3);
                let raised = sea + 3.0 + inland - 0.07 * math::max(edge, 0.0);
                // Silt rounds the corner where the new shore meets an old one.
                let both = math::max(1.0 - (ground - raised).abs() / SILT, 0.0);
                math::max(ground, raised) + 0.25 * SILT * both * both * ramp(ground, sea + 3.0, sea)
            })
        };
        land.ground = land.ground.mix(&made, &edge.ramp(spread, 0.1 * spread));
    }

    /// Each range brings the land to its crest. Erosion cuts between a full profile and a lean one, which meet there.
    fn ridges(&self, land: &mut Shaped, batch: &Batch, ridges: &mut dyn Iterator<Item = &(&Form, Measure)>) {
        let (natural, mut floor) = (land.ground.clone(), land.ground.clone());
        for (form, Measure { share, level, spread, .. }) in ridges {
            let size = math::max(form.stations.iter().fold(0.0, |most, it| math::max(most, it.spread)), 120.0);
            let share = self.ragged(share, batch, 0.7 * size).clamp(0.0, FAR);
            let (mut pinned, rise) = (Field::constant(natural.count(), 1.0), level - &natural);
            for [x, z] in form.pins.iter().map(|pin| pin.relative_to(batch.origin)) {
                pinned =
                    pinned.zip3(&batch.x, &batch.z, |free, a, b| free * ramp(math::length(a - x, b - z), 12.0, 70.0));
            }
            let inside = share.map(|share| math::max(1.0 - share, 0.0));
            let full = inside.map(|t| t * mix(0.8, 1.0, t) * ramp(t, -0.15, 0.35));
            // Buttresses keep the flanks rugged even where erosion has cut all that it may.
            let ribs =
                |size: f32| batch.noise(self.seed.named("ribs"), size).map(|noise| ramp(noise.abs(), 0.75, -0.25));
            let ribs = ribs(0.42 * size) * 0.62 + ribs(math::max(0.17 * size, 30.0)) * 0.38;
            let lean = inside.zip3(&full, &ribs, |t, full, rib| {
                mix(t * t * mix(0.35, 1.0, t), full, math::max(rib * t, ramp(t, 0.82, 1.05)))
            });
            // Gentle flanks, as under a pass, are cut less.
            let lean = full
                .mix(&lean, &rise.zip(spread, |rise, run| mix(0.3, 1.0, ramp(rise / math::max(run, 1.0), 0.2, 0.55))));
            for (heights, profile) in [(&mut land.ground, &full), (&mut floor, &lean)] {
                let own =
                    rise.zip3(&full, profile, |rise, full, profile| rise * if rise > 0.0 { profile } else { full });
                // Where ranges meet, the higher holds.
                *heights = heights.zip3(&natural, &own, |height, natural, own| {
                    natural
                        + math::max(math::max(height - natural, own), 0.0)
                        + math::min(math::min(height - natural, own), 0.0)
                });
            }
            let (relief, is_in) = (rise.abs(), inside.ramp(0.0, 0.15));
            land.steepness =
                land.steepness.max(&relief.zip3(spread, &is_in, |it, run, is| is * it / math::max(run, 1.0)));
            land.relief = land.relief.max(&(&relief * &is_in));
            land.rock = land.rock.max(&(relief.zip(&full, |relief, full| ramp(relief * full, 20.0, 160.0)) * pinned));
            land.crest = land.crest.max(&share.ramp(0.3, 0.08));
            land.clear = land.clear.min(&share.zip(spread, |share, spread| outside(share - 0.9, spread)));
        }
        land.depth = &land.ground - floor;
    }

    /// Brings the land to the floor of each valley, and to the shore and the bed of each lake.
    fn valleys(&self, land: &mut Shaped, batch: &Batch, waters: &mut dyn Iterator<Item = &(&Form, Measure)>) {
        let [mut weights, mut floors] = [1e-30, 0.0].map(|start| Field::constant(batch.x.count(), start));
        for (form, Measure { edge, share, level, spread }) in waters {
            let share = self.ragged(share, batch, 170.0);
            let strength = share.zip3(edge, &land.crest, |share, edge, crest| {
                // The sides steepen from the floor, and round off at the rim.
                let side = math::clamp(share, 0.0, 1.0);
                (1.0 - ramp(side * mix(0.75, 1.0, side), 0.0, 1.0)) * (1.0 - crest * ramp(edge, 10.0, 60.0))
            });
            let deepest = if form.is_still() { DEEPEST } else { 0.0 };
            let floor = edge.zip3(level, &land.ground, |edge, level, ground| {
                let (out, inside) = (math::clamp(edge, 0.0, 300.0), math::max(-edge, 0.0));
                let floor = level + INCISION + 0.012 * out - deepest * inside / (inside + 400.0);
                // A river builds no land across its own mouth.
                mix(math::min(floor, ground), floor, ramp(level - self.sea, 0.1, 0.5))
            });
            let weight = edge.zip(&strength, |edge, strength| {
                let closeness = 1.0 / (math::clamp(edge, 0.0, 1e4) + 3.0);
                strength * closeness * closeness * closeness
            });
            (floors, weights) = (floors + &weight * floor, weights + weight);
            land.valley = land.valley.max(&strength);
            if form.buries() {
                land.clear = land.clear.min(&share.zip(spread, |share, spread| outside(share - 0.9, spread)));
            }
        }
        let (floor, before) = (floors / weights, land.ground.clone());
        land.ground = before.zip3(&floor, &land.valley, mix);
        let cut =
            before.zip3(&floor, &land.valley, |before, floor, it| math::max(before - floor, 0.0) * ramp(it, 0.0, 0.1));
        // Gullies score the sides of a deep valley, but none cuts under its floor.
        let room = land.ground.zip(&floor, |ground, floor| math::max(ground - floor, 0.0));
        let sides =
            room.zip3(&land.valley, &land.crest, |room, it, crest| 0.45 * room * ramp(it, 0.0, 0.5) * (1.0 - crest));
        let held = land
            .depth
            .zip3(&room, &land.valley, |depth, room, it| mix(depth, math::min(depth, 0.6 * room), ramp(it, 0.0, 0.4)));
        land.depth = held.max(&sides.zip(&cut, |sides, cut| sides * ramp(cut, 4.0, 25.0)));
        land.steepness = land.steepness.max(&(cut.ramp(0.0, 60.0) * 0.45));
        land.relief = land.relief.max(&cut);
        land.rock = land.rock.max(&(cut.ramp(25.0, 110.0) * 0.7).zip(&land.crest, |rock, crest| rock * (1.0 - crest)));
    }

    /// A share of a spread, with spurs and coves about so many metres apart.
    fn ragged(&self, share: &Field, batch: &Batch, size: f32) -> Field {
        let seed = self.seed.named("spurs");
        let spurs = batch.noise(seed, size) * 0.3 + batch.noise(seed, 0.37 * size) * 0.13;
        share.zip(&spurs, |share, spur| share * math::clamp(1.08 + spur, 1.0 / WIDEST_SPREAD, 1.6))
    }
}

/// The metres that are so many spreads. Out of reach, no spread is known.
#[inline(always)]
fn outside(share: f32, spread: f32) -> f32 {
    math::min(share * math::max(spread, 20.0), FAR)
}
