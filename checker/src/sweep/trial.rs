//! Turning one knob, to see what it changes.

use std::sync::Arc;

use seamkit_contract::{Chunk, Contract, Fault, Knob, KnobValue, Layer, Pitch, Recipe};
use seamkit_report::seam_checks;

use super::atlas::{Atlas, LARGEST, REGIONS};
use super::contracts;
use super::countries::COUNTRIES;
use super::scene::{Kind, Scene, Slot};
use super::setting::{self, Setting};
use crate::checks::idle_knob::Effect;
use crate::checks::{cosmetic_knob, idle_knob, scatter_spacing, unless_faulty};
use crate::process::within;
use crate::struck::Struck;
use crate::survey::build;
use crate::tally::Tally;

/// A knob is called idle only after this many places in each contract, since its landform may be rare or need other knobs raised.
const PLACES: usize = 60;
/// A cosmetic knob is watched for moving the ground at no fewer places than this.
const COSMETIC_PLACES: usize = 4;
/// Where in the kit's elevations the places lie, from 0 to 1. Snow may need the top, and a beach the bottom.
const SHARES: [f32; 7] = [0.5, 0.75, 0.25, 1.0, 0.0, 0.9, 0.1];
const PITCHES: [Pitch; 5] = [Pitch::Two, Pitch::Two, Pitch::One, Pitch::Two, Pitch::Half];
/// A share of a knob's range that is no simple fraction: the two ends of an angle give the same ground.
const ODD_SHARE: f64 = 0.382;

/// One chunk, built at two values of one knob.
pub(crate) struct Turn<'a> {
    pub knob: &'a Knob,
    pub values: [&'a KnobValue; 2],
    pub chunks: [&'a Chunk; 2],
    pub layers: [&'a [Arc<Layer>]; 2],
}

/// The knobs that the kit itself answers for.
pub(super) fn own_knobs(kit: &Recipe) -> impl Iterator<Item = &Knob> {
    kit.knobs().iter().map(|(knob, _)| knob).filter(|knob| knob.name != "clearing")
}

/// Runs the checks on one knob. It need only do something in one contract. A kit's fault ends the trial.
pub(super) fn run(
    kit: &Recipe,
    knob: &Knob,
    case: &str,
    only: Option<Contract>,
    atlas: &Atlas,
    struck: &Struck,
    tally: &mut Tally,
) -> Option<()> {
    let (values, mut seen) = (values(knob), Effect::Nothing);
    let contracts = Vec::from_iter(contracts(kit, only));
    for (n, &contract) in (0..PLACES).flat_map(|n| contracts.iter().map(move |contract| (n, contract))) {
        if seen.satisfies(knob) && (knob.geometry || n >= COSMETIC_PLACES) {
            break;
        }
        let scene = scene(kit, n, contract, atlas);
        let base = scene.base(atlas);
        let mut builds = Vec::new();
        for value in &values {
            let mut scene = scene.clone();
            scene.slots[0].recipe = setting::turned(scene.slots[0].recipe.clone(), knob, value.clone());
            let context = scene.context(case, &base);
            builds.push(unless_faulty(struck.noting(within(&context, || diagonal(&scene, atlas))), &context, tally)?);
        }
        for (value, (layers, chunks)) in values.iter().zip(&builds).skip(1) {
            for (before, after) in builds[0].1.iter().zip(chunks) {
                let turn =
                    Turn { knob, values: [&values[0], value], chunks: [before, after], layers: [&builds[0].0, layers] };
                tally.note(
                    &seam_checks::SCATTER_SPACING,
                    &scene.context(case, &base),
                    scatter_spacing::under_knob(&turn),
                );
                seen = seen.max(Effect::of(&turn));
                if !knob.geometry {
                    tally.note(&seam_checks::COSMETIC_KNOB, &scene.context(case, &base), cosmetic_knob::inspect(&turn));
                }
            }
        }
    }
    let first = scene(kit, 0, *contracts.first()?, atlas);
    let flaw = idle_knob::inspect(kit.name(), knob, &values, seen, PLACES * contracts.len(), first.place.at.origin());
    tally.note(&seam_checks::IDLE_KNOB, &first.context(case, &first.base(atlas)), flaw);
    Some(())
}

/// The values to turn a knob through: its extremes, and one between them.
fn values(knob: &Knob) -> Vec<KnobValue> {
    let (mut values, inner) = (setting::extremes(knob), setting::between(knob, ODD_SHARE));
    if !values.contains(&inner) {
        values.insert(1, inner);
    }
    values
}

/// The `n`th place and setting of the other knobs. Even random seeds have no clearing.
fn scene(kit: &Recipe, n: usize, contract: Contract, atlas: &Atlas) -> Scene {
    let others = [Setting::Default, Setting::Most, Setting::Random(2 * n as u32), Setting::Random(2 * n as u32)];
    let (seed, region) = (1 + (n / REGIONS.len()) as u64, REGIONS[(n + 1) % REGIONS.len()]);
    let place = match contract {
        Contract::One => atlas.at_share(kit.description(), seed, region, SHARES[n % SHARES.len()]),
        // The later spots suit the kit less and less, and so have other climates.
        _ => COUNTRIES[n % COUNTRIES.len()].spot(kit.description(), (n / COUNTRIES.len()).pow(2), atlas),
    };
    Scene::lone(
        Kind::Lone,
        Slot::new(kit, others[n % others.len()].clone(), [LARGEST; 2]),
        PITCHES[n % PITCHES.len()],
        place,
    )
}

/// A block's layers, and the chunks on its diagonal: they run from its edge to its middle, where faded features are whole.
fn diagonal(scene: &Scene, atlas: &Atlas) -> Result<(Vec<Arc<Layer>>, Vec<Chunk>), Fault> {
    let world = scene.joined(&scene.base(atlas))?;
    let chunks = (0..LARGEST as i32).map(|n| build::chunk(&world, world.extent().at.offset(n, n)));
    Ok((world.blocks().flat_map(|(block, _)| block.layers()).cloned().collect(), chunks.collect::<Result<_, _>>()?))
}
