//! Random world files of the bundled kits, most of them on steep or imported elevation.

use std::fmt;

use proptest::prelude::*;
use proptest::sample::select;
use seamkit_contract::{ChunkPos, Contract, Knob, KnobKind, math};
use seamkit_world::World;

/// Chunks along the side of a world. Rivers need about this much land to rise and meet.
const SIDE: i32 = 6;
/// Samples along the side of an imported image.
const PIXELS: usize = 48;

/// The text of a world file, and the 16-bit image that it may name.
#[derive(Clone)]
pub(crate) struct WorldFile {
    text: String,
    image: Vec<u8>,
}

impl WorldFile {
    pub(crate) fn world(&self) -> World {
        let read = |_: &str| Ok(self.image.clone());
        World::from_toml_with(&self.text, "world.toml", &seamkit_kits::bundled(), &read).unwrap()
    }
}

impl fmt::Debug for WorldFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

pub(crate) fn world_file() -> impl Strategy<Value = WorldFile> {
    let rivers = (select(&[1.0, 2.0, 3.0, 3.0][..]), select(&[0.5, 1.0, 1.0, 1.0, 1.4, 2.0][..]));
    // The metres of the lowest ground, and from there to the highest.
    let span = (select(&[-40.0, 5.0, 5.0, 3000.0][..]), select(&[60.0, 150.0, 400.0, 1600.0][..]));
    let elevation = span.prop_flat_map(|(low, span)| {
        prop_oneof![1 => Just((String::new(), Vec::new())), 3 => given(low, span), 4 => imported(low, span)]
    });
    (any::<u32>(), select(&["0", "'none'"][..]), 0.0..=4.0, rivers, layout(), elevation).prop_map(
        |(seed, sea, relief, (amount, size), layout, (elevation, image))| {
            let text = format!(
                "seed = {seed}\nsea_level = {sea}\nrelief = {relief:.1}\n\
                 rivers = {{ amount = {amount}, size = {size} }}\n{layout}\n{elevation}"
            );
            WorldFile { text, image }
        },
    )
}

/// An automatic layout, or two blocks that each have a pitch of their own.
fn layout() -> impl Strategy<Value = String> {
    let axis = || prop_oneof![4 => -200..200, 1 => Just(ChunkPos::LIMIT - SIDE)];
    let pitch = || prop_oneof![1 => Just(0.5), 3 => Just(1.0), 8 => Just(2.0), 12 => Just(4.0)];
    (
        axis(),
        axis(),
        [pitch(), pitch()],
        [kit(Contract::One), kit(Contract::One)],
        prop::option::weighted(0.7, 2..SIDE - 1),
    )
        .prop_map(|(x, z, [pitch, east_pitch], [kit, east_kit], west)| match west {
            Some(west) => format!(
                "block = [\n  {{ at = [{x}, {z}], size = [{west}, {SIDE}], pitch = {pitch}, {kit} }},\n  \
                 {{ at = [{}, {z}], size = [{}, {SIDE}], pitch = {east_pitch}, {east_kit} }},\n]",
                x + west,
                SIDE - west
            ),
            None => format!(
                "pitch = {pitch}\n[auto]\nat = [{x}, {z}]\nsize = {SIDE}\nkits = [{{ {kit} }}, {{ {east_kit} }}]"
            ),
        })
}

/// The keys `kit` and `knobs`. Half of the kit's own knobs are turned, and most of those to an end of their range.
pub(super) fn kit(contract: Contract) -> impl Strategy<Value = String> {
    let mut kits = Vec::from_iter(seamkit_kits::bundled().iter().map(|kit| kit.description().clone()));
    kits.retain(|kit| kit.contract <= contract);
    let turn = prop::option::of(prop_oneof![Just(0.0), Just(1.0), 0.0..1.0]);
    (select(kits), prop::collection::vec(turn, 24)).prop_map(|(kit, turns)| {
        let turned = kit.knobs[3..].iter().zip(turns).filter_map(|(knob, turn)| Some(setting(knob, turn?)));
        format!("kit = '{}', knobs = {{ {} }}", kit.name, Vec::from_iter(turned).join(", "))
    })
}

/// A knob at this share of its range.
fn setting(knob: &Knob, turn: f64) -> String {
    let value = match (&knob.kind, knob.kind.range()) {
        (KnobKind::Choice(options), _) => {
            format!("'{}'", options[(turn * (options.len() - 1) as f64).round() as usize])
        }
        (_, None) => (turn > 0.5).to_string(),
        (kind, Some(range)) => {
            let decimals = if matches!(kind, KnobKind::Whole(_)) { 0 } else { 3 };
            format!("{:.decimals$}", range.start() + turn * (range.end() - range.start()))
        }
    };
    format!("{} = {value}", knob.name)
}

/// A table of `heights` that have nothing to do with their neighbours, and no image.
fn given(low: f32, span: f32) -> impl Strategy<Value = (String, Vec<u8>)> {
    let heights = move |side| prop::collection::vec(prop::collection::vec(low as i32..(low + span) as i32, side), side);
    (2..7_usize).prop_flat_map(heights).prop_map(|rows| (format!("[elevation]\nheights = {rows:?}"), Vec::new()))
}

/// A table that names an image, and that image: waves that cross, some of them sharpened into cliffs.
fn imported(low: f32, span: f32) -> impl Strategy<Value = (String, Vec<u8>)> {
    let wave = (prop::array::uniform3(-1.0_f32..1.0), select(&[1.0_f32, 1.0, 4.0, 50.0][..]));
    (prop::collection::vec(wave, 1..5), select(&[384, 800, 1500][..]), 0..=2).prop_map(move |(waves, size, detail)| {
        let grey = |n: usize| {
            let [x, z] = [n % PIXELS, n / PIXELS].map(|pixel| pixel as f32 / PIXELS as f32);
            let height = |&([east, south, phase], sharpness): &([f32; 3], f32)| {
                math::clamp(sharpness * math::sin(12.0 * (east * x + south * z + phase)), -1.0, 1.0)
            };
            (32767.0 * (1.0 + waves.iter().map(height).sum::<f32>() / waves.len() as f32)) as u16
        };
        let range = [low, low + span];
        let table = format!("[elevation]\nfile = 'ground.r16'\nrange = {range:?}\nsize = {size}\ndetail = {detail}");
        (table, (0..PIXELS * PIXELS).flat_map(|n| grey(n).to_le_bytes()).collect())
    })
}
