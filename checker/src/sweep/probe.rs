//! A few small scenes of one kit, which are built in two ways and compared.

use seamkit_contract::{ChunkPos, Contract, Pitch, Recipe};

use super::atlas::{Atlas, Land, Place, REGIONS};
use super::contracts;
use super::countries;
use super::scene::{Kind, Scene, Slot};
use super::setting::Setting;

/// The most that a kit has.
pub(crate) const PROBES: usize = 10;

/// Each differs from the first in one thing. So whichever of those a cache leaves out of its key, it matters which of
/// the two is built before the other.
pub(crate) fn probes(kit: &Recipe, only: Option<Contract>, atlas: &Atlas) -> Vec<Scene> {
    let mut contracts = contracts(kit, only);
    let Some(lowest) = contracts.next() else { return Vec::new() };
    let suiting = |contract, n: usize| match contract {
        Contract::One => atlas.suiting(kit.description(), 1, REGIONS[1 + n]),
        // Each of the processes makes its own bases, and given ground is far cheaper than endless land.
        _ => Place { at: ChunkPos::new(0, 5 * n as i32), ..Atlas::on(kit.description(), Land::Cliff, contract, 1) },
    };
    let place = suiting(lowest, 0);
    let scene = |setting, size, place| Scene::lone(Kind::Lone, Slot::new(kit, setting, [size; 2]), Pitch::Four, place);
    let first = scene(Setting::Default, 3, place);
    let mut probes = vec![
        first.clone(),
        scene(Setting::Default, 3, atlas.reseeded(place, 2)),
        scene(Setting::Default, 3, Place { sea: place.sea.map(|sea| sea - 1), ..place }),
        scene(Setting::Default, 2, place),
        scene(Setting::Most, 3, place),
        scene(Setting::Random(1), 3, place),
        Scene { pitches: [Pitch::Two; 2], ..first.clone() },
        Scene { forces_sites: true, ..first },
        scene(Setting::Default, 3, suiting(lowest, 1)),
    ];
    probes.extend(contracts.map(|contract| scene(Setting::Default, 3, suiting(contract, 0))));
    probes
}

/// The scenes of a snapshot, in the lowest contract that the kit works in. Each spells out its knobs, so that it means the
/// same once the kit has more.
pub(crate) fn landmarks(kit: &Recipe, atlas: &Atlas) -> Vec<Scene> {
    let scene = |setting, n: usize| {
        let place = match kit.description().contract {
            Contract::One => atlas.suiting(kit.description(), 1 + n as u64 % 2, REGIONS[n % REGIONS.len()]),
            _ => countries::place(kit.description(), 0, n, atlas),
        };
        Scene::lone(Kind::Lone, Slot::new(kit, setting, [4; 2]), Pitch::Two, place)
    };
    let mut scenes = Vec::from_iter((1..=4).map(|n| scene(Setting::Default, n)));
    scenes.push(Scene { forces_sites: true, ..scenes[0].clone() });
    scenes.push(Scene { pitches: [Pitch::Half; 2], ..scenes[1].clone() });
    let turned = Setting::all(kit, 0).into_iter().filter(|setting| matches!(setting, Setting::Only(..)));
    scenes.extend(turned.enumerate().map(|(n, setting)| scene(setting, n)));
    scenes
}
