//! Random world files of contract 2, each with a range, a river, a lake, a dry area, a zone, sites, a route and an edit.

use proptest::prelude::*;
use proptest::sample::select;
use seamkit_contract::{CHUNK_SIZE, ChunkPos, Contract};

use super::random::kit;

/// Chunks along the side of a world.
const SIDE: i32 = 8;
/// Where each thing lies, in metres from the world's north-west corner, before it strays.
const PLACES: [[i32; 2]; 10] = [
    [130, 40],
    [380, 50],
    [250, 170],
    [260, 290],
    [250, 470],
    [80, 300],
    [430, 360],
    [420, 220],
    [120, 430],
    [330, 400],
];

pub(super) fn world_file() -> impl Strategy<Value = String> {
    let axis = || prop_oneof![3 => -200..200, 1 => Just(ChunkPos::LIMIT - SIDE), 1 => Just(-ChunkPos::LIMIT)];
    let land = (any::<u32>(), select(&[0.05, 0.25, 1.0][..]), 0.0..=3.0, select(&["0", "'none'"][..]));
    let elevation = select(&["'noise'", "'map'", "{ heights = [[45, 50], [25, 20], [4, 6]] }"][..]);
    let kits = [(); 3].map(|()| kit(Contract::Two));
    (land, elevation, kits, [axis(), axis()]).prop_flat_map(|((seed, scale, rivers, sea), elevation, kits, at)| {
        let [one, other, zone] = kits;
        let layout = if elevation == "'map'" {
            let legend = format!("{{ F = 'forest', A = {{ {one} }}, B = {{ {other} }} }}");
            format!("map = {{ at = {at:?}, cell = 2, rows = \"FFAA\\nFFFA\\nFFFF\\nFFFB\", legend = {legend} }}")
        } else {
            format!("auto = {{ at = {at:?}, size = {SIDE}, kits = [{{ {one} }}, {{ {other} }}] }}")
        };
        drawing(at, zone).prop_map(move |drawing| {
            format!(
                "contract = 2\nseed = {seed}\npitch = 4\nsea_level = {sea}\nrivers = {rivers:.1}\nland.scale = {scale}\n\
                 elevation = {elevation}\n{layout}\n{drawing}"
            )
        })
    })
}

/// The tables of a world that starts at the chunk `corner`. The water runs south from the range.
fn drawing(corner: [i32; 2], zone: String) -> impl Strategy<Value = String> {
    let places = PLACES.map(|place| {
        [0, 1].map(|axis| (-20..=20).prop_map(move |stray| corner[axis] * CHUNK_SIZE + place[axis] + stray))
    });
    let edit = select(&["'raise', height = 12", "'lower', depth = 9", "'flatten'", "'smooth'", "'hole'"][..]);
    let crossing = select(&["bridge", "ford"][..]);
    (places, [90..160, 90..160], 6..30, 15..45, crossing, edit).prop_map(
        move |(places, [west_height, east_height], width, radius, crossing, edit)| {
            let [west, east, source, lake, mouth, mill, market, dry, wood, field] = places;
            format!(
                "range = [{{ width = 200, points = [{{ at = {west:?}, height = {west_height} }}, \
                 {{ at = {east:?}, height = {east_height} }}] }}]\n\
                 river = [{{ points = {:?}, width = {width} }}]\n\
                 lake = [{{ at = {lake:?}, radius = {radius} }}]\n\
                 dry = [{{ at = {dry:?}, radius = 40 }}]\n\
                 zone = [{{ {zone}, at = {wood:?}, radius = 30 }}]\n\
                 site = [{{ name = 'mill', at = {mill:?}, radius = 12 }}, {{ name = 'market', at = {market:?}, radius = 20 }}]\n\
                 route = [{{ between = ['mill', 'market'], grade = 0.4, crossing = '{crossing}' }}]\n\
                 edit = [{{ kind = {edit}, points = {:?}, radius = 14 }}]",
                [source, lake, mouth],
                [wood, field],
            )
        },
    )
}
