//! The cases that kits are put through.
//!
//! Pairs, axes and pitches run in full. Seeds, regions, sizes, shores, blends and settings rotate: each is picked by a number,
//! the step, from lists of unlike lengths, so that they meet in ever new mixtures.
//!
//! Each contract has a sweep of its own, of the kits that work in it.

mod atlas;
mod case;
mod countries;
mod probe;
mod scene;
mod setting;
mod sides;
#[cfg(test)]
mod tests;
mod trial;

pub(crate) use atlas::Atlas;
pub(crate) use case::{Case, parse_pos};
pub(crate) use probe::{PROBES, landmarks, probes};
use rayon::prelude::*;
pub(crate) use scene::Scene;
use seamkit_contract::{Blend, Contract, Habitat, Knob, Pitch, Recipe, Registry, Seed};
use seamkit_world::Solid;
pub(crate) use trial::Turn;

use self::atlas::{Land, Place, REGIONS};
use self::scene::{Kind, Slot};
use self::setting::Setting;
use self::sides::Sides;
use crate::checks::asset;

/// The seeds of the first round. Each later round has as many of its own.
const SEEDS: [u64; 4] = [0, 1, 1234, u64::MAX];
/// The sizes of two blocks in chunks, each as `[away from their seam, along it]`. Only chunks on the seam are built.
const SIZES: [[[u32; 2]; 2]; 7] = [
    [[1, 1], [1, 1]],
    [[2, 2], [1, 1]],
    [[1, 1], [4, 4]],
    [[3, 1], [2, 1]],
    [[2, 2], [3, 3]],
    [[4, 3], [1, 1]],
    [[1, 1], [4, 1]],
];
/// Whether the world has a sea. Without one, land kits and sea kits are both at work.
const SEA: [bool; 5] = [true, true, false, true, true];
/// The sizes of closed solids. The smallest is the quickest to build, and has the finest pitch.
const SOLIDS: [u32; 7] = [1, 2, 1, 3, 1, 4, 1];
/// How the colours of a case's blocks meet.
const BLENDS: [Blend; 3] = [Blend::Straight, Blend::Organic, Blend::Straight];
const AXES: [Kind; 2] = [Kind::AlongX, Kind::AlongZ];
/// The seams of a pair: one on each axis at each pitch.
const SEAMS: usize = AXES.len() * Pitch::ALL.len();
/// Up to so many ordered pairs are each built joined, in contract 1 and in later ones. Any more make a catalogue, whose
/// pairs are compared by [`Sides`].
const MOST_JOINED: [usize; 2] = [256, 64];
/// In a catalogue, a kit is joined with itself and with so many others.
const PARTNERS: usize = 2;
/// How many metres above the sea, and below it, a kit is also built: an automatic layout may put it anywhere.
const ASTRAY: i32 = 3000;

/// The contracts that a kit is checked in: all that it works in, or `only` one of those.
pub(crate) fn contracts(kit: &Recipe, only: Option<Contract>) -> impl Iterator<Item = Contract> + use<> {
    let lowest = kit.description().contract;
    Contract::ALL.iter().copied().filter(move |&contract| contract >= lowest && only.is_none_or(|it| it == contract))
}

/// The cases of the `chosen` kits that go through the contracts themselves.
pub(crate) fn trials(
    registry: &Registry,
    twins: &Registry,
    chosen: &dyn Fn(&str) -> bool,
    only: Option<Contract>,
) -> Vec<Case> {
    let mut cases = Vec::new();
    for kit in registry.iter().filter(|kit| chosen(kit.name()) && contracts(kit, only).next().is_some()) {
        cases.extend(trial::own_knobs(kit).map(|knob| Case::Knob(kit.clone(), knob.clone())));
        cases.extend(Case::portable(kit, twins));
        cases.extend(asset::applies_to(kit).then(|| Case::Assets(kit.clone())));
    }
    cases
}

/// Every scene of one contract that has a `chosen` kit in it. Unless they make a catalogue, none depends on which others
/// were chosen.
pub(crate) fn plan(
    registry: &Registry,
    chosen: &(dyn Fn(&str) -> bool + Sync),
    rounds: usize,
    contract: Contract,
    atlas: &Atlas,
) -> Vec<Case> {
    let kits = &Vec::from_iter(registry.iter().filter(|kit| kit.description().contract <= contract))[..];
    let unchosen = kits.iter().filter(|kit| !chosen(kit.name())).count();
    let is_catalogue = kits.len().pow(2) - unchosen.pow(2) > MOST_JOINED[usize::from(contract != Contract::One)];
    let of_kit = |(round, kit): (usize, &Recipe)| {
        let planner = Planner { kits, kit, round, contract, atlas };
        let is_partner = |&(n, other): &(usize, &&Recipe)| {
            let away = (n + kits.len() - planner.own_place()) % kits.len();
            let is_near =
                away == 0 || (away + kits.len() - 1 - (round * PARTNERS) % kits.len()) % kits.len() < PARTNERS;
            (chosen(kit.name()) || chosen(other.name())) && (is_near || !is_catalogue)
        };
        let partners = kits.iter().enumerate().filter(is_partner).map(|(_, other)| other);
        let mut cases: Vec<Case> = partners.flat_map(|other| planner.pairs(other)).map(Case::Scene).collect();
        if chosen(kit.name()) {
            cases.extend(
                [
                    planner.settings(),
                    planner.rivers(),
                    planner.corners(),
                    planner.repeats(),
                    planner.stitches(),
                    planner.rarities(),
                    planner.kin(),
                ]
                .into_iter()
                .flatten()
                .map(Case::Scene),
            );
        }
        cases
    };
    let shares: Vec<_> = (0..rounds).flat_map(|round| kits.iter().map(move |&kit| (round, kit))).collect();
    let mut cases: Vec<Case> = shares.into_par_iter().flat_map_iter(of_kit).collect();
    let seams = (0..rounds).filter(|_| is_catalogue).flat_map(|round| (0..SEAMS).map(move |n| (round, n)));
    cases.extend(
        seams.map(|(round, n)| Case::Sides(sides(Planner { kits, kit: kits[0], round, contract, atlas }, chosen, n))),
    );
    cases
}

/// The `n`th seam of a catalogue. Its world is dry, so that land kits and sea kits are all at work.
fn sides(planner: Planner, chosen: &dyn Fn(&str) -> bool, n: usize) -> Sides {
    let Planner { kits, round, contract, .. } = planner;
    let place = match contract {
        Contract::One => Place { sea: None, ..planner.place(kits[0], n + round) },
        _ => planner.place(kits[n % kits.len()], 2),
    };
    let setting = |kit| if n < 2 { Setting::Default } else { planner.setting(kit, n + round) };
    Sides {
        axis: AXES[n % 2],
        pitch: Pitch::ALL[3 - n / 2],
        place,
        kits: kits.iter().map(|&kit| (Slot::new(kit, setting(kit), [1; 2]), chosen(kit.name()))).collect(),
    }
}

/// Plans one kit's share of one round.
struct Planner<'a> {
    kits: &'a [&'a Recipe],
    kit: &'a Recipe,
    round: usize,
    contract: Contract,
    atlas: &'a Atlas,
}

impl Planner<'_> {
    /// The kit and then `other`, on both axes at every pitch. They take turns to have the ground suit them.
    fn pairs(&self, other: &Recipe) -> Vec<Scene> {
        let start = self.start(other.name());
        let scene = |n: usize| {
            let (kits, step) = ([self.kit, other], start + n);
            // The coarsest pitch is at default knobs, so that the plainest case is the first to be reported.
            let settings = kits.map(|kit| if n < 2 { Setting::Default } else { self.setting(kit, step) });
            let (pitch, suited) = (Pitch::ALL[3 - n / 2], kits[(n + n / 2) % 2]);
            // Each new place of contract 2 is costly, and a run of one kit would need all five of every other.
            let place =
                if self.contract == Contract::One { self.place(suited, step) } else { self.place(suited, start) };
            self.pair(AXES[n % 2], kits, settings, pitch, place, step)
        };
        (0..SEAMS).map(scene).collect()
    }

    /// Each setting of the kit, on ground that suits it: beside a partner, and alone, and as a closed solid.
    fn settings(&self) -> Vec<Scene> {
        let mut scenes = Vec::new();
        for (n, setting) in Setting::all(self.kit, self.round).into_iter().enumerate() {
            let step = n + self.round;
            let partner = self.kits[step % self.kits.len()];
            let (mut kits, mut settings) = ([self.kit, partner], [setting.clone(), self.setting(partner, step)]);
            if step / 2 % 2 == 1 {
                kits.reverse();
                settings.reverse();
            }
            let pitch = Pitch::ALL[(step + step / 4) % 4];
            scenes.push(self.pair(AXES[step % 2], kits, settings, pitch, self.place(self.kit, step), step));
            // Wide fades leave a feature whole only in the middle of a large block.
            let large = if matches!(setting, Setting::Only(..)) { 3 } else { 4 };
            for (kind, size) in [(Kind::Lone, large), (Kind::Solid, SOLIDS[step % SOLIDS.len()])] {
                // A solid has the same triangles in every contract.
                if kind == Kind::Solid && self.is_again() {
                    continue;
                }
                let slot = Slot::new(self.kit, setting.clone(), [size; 2]);
                let pitch = if self.is_again() { Pitch::Two } else { finest(size) };
                scenes.push(Scene::lone(kind, slot, pitch, self.place(self.kit, step)));
            }
        }
        scenes
    }

    /// The kit on a river that crosses its seam, on both axes at every pitch. A sea kit has no rivers.
    fn rivers(&self) -> Vec<Scene> {
        let kit = self.kit.description();
        let scene = |n: usize| {
            let (step, kind) = (self.start("river") + n, AXES[n % 2]);
            let crossing = |step| self.atlas.river_near(kit, self.place(self.kit, step), n % 2);
            let place = (step..step + REGIONS.len()).find_map(crossing)?;
            let partner = self.kits[step % self.kits.len()];
            let own = [Setting::Default, Setting::Most, Setting::Random(step as u32)][n % 3].clone();
            let mut slots =
                vec![Slot::new(self.kit, own, [2, 2]), Slot::new(partner, self.setting(partner, step), [2, 2])];
            slots.rotate_left(n / 2 % 2);
            Some(Scene::new(kind, [Pitch::ALL[3 - n / 2]; 2], place, BLENDS[step % BLENDS.len()], slots))
        };
        let count = if kit.habitat == Habitat::Sea { 0 } else { SEAMS };
        (0..count).filter_map(scene).collect()
    }

    /// The kit in each quarter of a corner, at each pitch once, with three kits that differ as far as there are any.
    fn corners(&self) -> Vec<Scene> {
        let own = self.own_place();
        let scene = |(n, pitch): (usize, Pitch)| {
            let step = self.start("corner") + n;
            let others = (self.kits.len() - 1).max(1);
            let slot = |quarter: usize| {
                let away = if quarter == 0 { 0 } else { 1 + (3 * (n + self.round) + quarter) % others };
                let kit = self.kits[(own + away) % self.kits.len()];
                Slot::new(kit, self.setting(kit, step + quarter), [1 + u32::from(quarter == n); 2])
            };
            let mut slots: Vec<Slot> = (0..4).map(slot).collect();
            slots.rotate_right((n + self.round) % 4);
            Scene::new(Kind::Corner, [pitch; 2], self.place(self.kit, step), BLENDS[step % BLENDS.len()], slots)
        };
        Pitch::ALL.into_iter().enumerate().map(scene).collect()
    }

    /// The kit and then a partner at each of the 12 pairs of unlike pitches, every third on a river; and such a corner.
    fn stitches(&self) -> Vec<Scene> {
        let (kit, start) = (self.kit.description(), self.start("stitch"));
        let all = Pitch::ALL.into_iter().rev().flat_map(|own| Pitch::ALL.map(|other| [own, other]));
        let pairs = Vec::from_iter(all.filter(|[own, other]| own != other));
        let scene = |(n, &pitches): (usize, &[Pitch; 2])| {
            let (step, axis) = (start + n, (start + n) % 2);
            let place = self.place(self.kit, step);
            let wet = kit.habitat != Habitat::Sea && step % 3 == 0;
            let place = wet.then(|| self.atlas.river_near(kit, place, axis)).flatten().unwrap_or(place);
            // A river crosses just past the place, where a block of one chunk lies too.
            let kits = [self.kit, self.kits[step % self.kits.len()]];
            let slots = kits.map(|kit| Slot::new(kit, self.setting(kit, step), [1, 1])).into();
            Scene::new(AXES[axis], pitches, place, BLENDS[step / 2 % BLENDS.len()], slots)
        };
        let corner = Scene { pitches: pairs[start % pairs.len()], ..self.corners().swap_remove(start % 4) };
        pairs.iter().enumerate().map(scene).chain([corner]).collect()
    }

    /// Blocks that are built over and over: at each pitch with default knobs, and with all of them raised or random.
    fn repeats(&self) -> Vec<Scene> {
        let scene = |n: usize| {
            let step = self.start("purity") + n;
            let setting = [Setting::Default, Setting::Most, Setting::Default, Setting::Random(step as u32)];
            let slot = Slot::new(self.kit, setting[(n % 2) + 2 * (n / 4)].clone(), [2, 2]);
            Scene::lone(Kind::Purity, slot, Pitch::ALL[3 - n / 2], self.place(self.kit, step))
        };
        (0..2 * Pitch::ALL.len()).filter(|n| n % 2 == 1 || !self.is_again()).map(scene).collect()
    }

    /// What a world seldom has: the kit's rare sites, the middle of a wide region, level ground, a cliff, and ground far
    /// above and below its own.
    fn rarities(&self) -> Vec<Scene> {
        let (kit, start) = (self.kit.description(), self.start("rarity"));
        let lone = |kind, setting, size, pitch, place| {
            Scene::lone(kind, Slot::new(self.kit, setting, [size; 2]), pitch, place)
        };
        let place = |n: usize| self.place(self.kit, start + n);
        let forced = [
            lone(Kind::Lone, Setting::Default, 4, Pitch::Two, place(0)),
            lone(Kind::Lone, Setting::Most, 4, Pitch::Four, place(1)),
            lone(Kind::Inner, Setting::Random(2 * start as u32), 4, Pitch::Four, place(2)),
            lone(Kind::Inner, Setting::Default, 2, Pitch::One, place(3)),
            lone(Kind::Purity, Setting::Default, 3, Pitch::Four, place(4)),
        ];
        let drawn = |land| Atlas::on(kit, land, self.contract, place(5).seed);
        // The noise of contract 2 would rise and fall with the sea.
        let ground = if self.contract == Contract::One { place(6) } else { drawn(Land::Cliff) };
        let astray = |sea| lone(Kind::Lone, Setting::Most, 2, Pitch::Four, Place { sea: Some(sea), ..ground });
        let others = [
            lone(Kind::Inner, Setting::Most, 2, Pitch::Two, place(7)),
            lone(Kind::Lone, Setting::Default, 3, Pitch::Four, drawn(Land::Level)),
            lone(Kind::Inner, Setting::Most, 2, Pitch::Two, drawn(Land::Level)),
            lone(Kind::Lone, Setting::Most, 3, Pitch::Four, drawn(Land::Cliff)),
            astray(ASTRAY),
            astray(-ASTRAY),
        ];
        forced.into_iter().map(|scene| Scene { forces_sites: true, ..scene }).chain(others).collect()
    }

    /// Blocks that differ only in cosmetic knobs, and so meet with no skirt: each such knob from end to end, all of them
    /// at random with and without a clearing, and a corner with another kit in it.
    fn kin(&self) -> Vec<Scene> {
        let cosmetic = trial::own_knobs(self.kit).filter(|knob| !knob.geometry && self.contract != Contract::One);
        let ends = |knob: &Knob| {
            let values = setting::extremes(knob);
            [0, values.len() - 1].map(|n| Setting::Only(knob.name.clone(), values[n].clone()))
        };
        let (mut pairs, start) = (Vec::from_iter(cosmetic.map(ends)), self.start("kin"));
        if pairs.is_empty() {
            return Vec::new();
        }
        let restyled = |n: usize| [Setting::Random(n as u32), Setting::Restyled(n as u32)];
        pairs.extend([start, start + 1].map(restyled));
        let scene = |(n, settings): (usize, [Setting; 2])| {
            let (step, slots) = (start + n, settings.map(|setting| Slot::new(self.kit, setting, [2, 2])));
            let (pitches, blend) = ([Pitch::ALL[3 - n % 4]; 2], BLENDS[step % 2]);
            Scene::new(AXES[step / 2 % 2], pitches, self.place(self.kit, step), blend, slots.into())
        };
        let ([one, other], stranger) = (restyled(start + 2), self.kits[(self.own_place() + 1) % self.kits.len()]);
        let quarters = [(self.kit, one.clone()), (self.kit, other), (stranger, Setting::Most), (self.kit, one)];
        let slots = quarters.map(|(kit, setting)| Slot::new(kit, setting, [2, 2])).into();
        let corner = Scene::new(Kind::Corner, [Pitch::Two; 2], self.place(self.kit, start), Blend::Organic, slots);
        pairs.into_iter().enumerate().map(scene).chain([corner]).collect()
    }

    /// Whether the kit has a sweep in an earlier contract too, so that this one can be lighter.
    fn is_again(&self) -> bool {
        self.contract != self.kit.description().contract
    }

    /// The kit's place among all.
    fn own_place(&self) -> usize {
        self.kits.iter().position(|kit| kit.name() == self.kit.name()).unwrap_or_default()
    }

    fn pair(
        &self,
        kind: Kind,
        kits: [&Recipe; 2],
        settings: [Setting; 2],
        pitch: Pitch,
        place: Place,
        step: usize,
    ) -> Scene {
        let sizes = SIZES[step % SIZES.len()]
            .map(|[away, along]| if kind == Kind::AlongX { [away, along] } else { [along, away] });
        let slots =
            kits.into_iter().zip(settings).zip(sizes).map(|((kit, setting), size)| Slot::new(kit, setting, size));
        Scene::new(kind, [pitch; 2], place, BLENDS[step % BLENDS.len()], slots.collect())
    }

    /// Where the steps of one family of cases start.
    fn start(&self, family: &str) -> usize {
        (Seed::new(self.round as u64).named(self.kit.name()).named(family).bits() % 10_000) as usize
    }

    fn setting(&self, kit: &Recipe, step: usize) -> Setting {
        let mut all = Setting::all(kit, self.round);
        all.swap_remove(step % all.len())
    }

    fn place(&self, suited: &Recipe, step: usize) -> Place {
        if self.contract != Contract::One {
            return countries::place(suited.description(), self.round, step, self.atlas);
        }
        let n = step % SEEDS.len();
        let seed = if self.round == 0 { SEEDS[n] } else { (self.round * SEEDS.len() + n) as u64 };
        let place = self.atlas.suiting(suited.description(), seed, REGIONS[step % REGIONS.len()]);
        Place { sea: place.sea.filter(|_| SEA[step % SEA.len()]), ..place }
    }
}

/// The finest pitch that a lone block of this size may have.
fn finest(size: u32) -> Pitch {
    Solid::fit(size, None).expect("every size of the sweep is one that a lone block may have")
}
