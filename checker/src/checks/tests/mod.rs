//! Each check at the very line between right and wrong, on chunks whose values are set one by one.

mod scatter;
mod water;

use seamkit_contract::{Base, Chunk, ChunkPos, Description, Height, Knob, KnobValue, Lod, Pitch, Recipe, rgb};
use seamkit_report::Severity;
use seamkit_world::{Extent, Mesh, Placement, Shading, World};

use super::idle_knob::Effect;
use super::*;
use crate::finding::Flaw;
use crate::sweep::Turn;

const STEP: Height = Height::DELTA;

/// A chunk of a kit with scatter, as it is built.
fn built(pitch: Pitch) -> Chunk {
    let (forest, pos) = (Recipe::new(seamkit_kits::Forest).unwrap(), ChunkPos::new(-2, 3));
    let mut settings = seamkit_contract::BaseSettings::new(3);
    (settings.sea_level, settings.rivers) = (None, seamkit_contract::Rivers::NONE);
    let block = Placement::new(forest, Extent::new(pos, [1, 1]), pitch);
    World::from_blocks(Base::new(settings).unwrap(), vec![block]).unwrap().chunk(pos).unwrap()
}

/// A chunk whose ground and base lie at 10 m, with no water.
fn level(pitch: Pitch) -> Chunk {
    let mut chunk = built(pitch);
    chunk.heights.fill(metres(10));
    chunk.base.fill(metres(10));
    chunk.water.fill(Height::MIN);
    chunk
}

fn metres(whole: i32) -> Height {
    Height::from_num(whole)
}

fn changed(chunk: &Chunk, change: impl FnOnce(&mut Chunk)) -> Chunk {
    let mut chunk = chunk.clone();
    change(&mut chunk);
    chunk
}

fn values(flaw: &Flaw) -> [&str; 2] {
    flaw.values.each_ref().map(|reading| reading.value.as_str())
}

#[test]
fn reach_allows_just_what_is_declared_and_names_the_worst_vertex() {
    let (chunk, kit) = (level(Pitch::Four), Description::new("kit", "").reach(2.0, 3.0));
    let inspect = |heights: [Height; 2]| {
        reach::inspect(&changed(&chunk, |it| it.heights[5..7].copy_from_slice(&heights)), &chunk.base, &kit)
    };
    assert!(inspect([metres(12), metres(7)]).is_none());
    assert_eq!(inspect([metres(12) + STEP, metres(7)]).unwrap().part, "rise");
    assert_eq!(inspect([metres(12), metres(7) - STEP]).unwrap().part, "drop");
    let worst = inspect([metres(13), metres(5)]).unwrap();
    assert_eq!((worst.at, values(&worst)), (chunk.point(6), ["5 m", "3 m"]));
}

#[test]
fn independence_reads_the_whole_grid() {
    let chunk = level(Pitch::Four);
    assert!(independence::inspect(&chunk, &chunk).is_none());
    let joined = changed(&chunk, |it| it.heights[17 * 17 - 1] += STEP);
    assert_eq!(independence::inspect(&chunk, &joined).unwrap().at, chunk.point(17 * 17 - 1));
}

#[test]
fn purity_compares_every_vertex_that_two_pitches_share_and_no_other() {
    let (coarse, fine) = (level(Pitch::Four), level(Pitch::Two));
    for index in (0..33 * 33).filter(|index| index % 7 == 0 || index / 33 == 32) {
        let moved = changed(&fine, |it| it.heights[index] += STEP);
        let shared = (index % 33 % 2 == 0 && index / 33 % 2 == 0).then(|| fine.point(index));
        assert_eq!(purity::compare(&coarse, &moved, "").map(|flaw| flaw.at), shared);
        assert_eq!(purity::compare(&moved, &coarse, "").map(|flaw| flaw.at), shared);
    }
}

#[test]
fn purity_shows_the_first_instance_that_differs() {
    let chunk = built(Pitch::Four);
    let list = chunk.scatter.iter().position(|list| list.instances.len() > 2).unwrap();
    let other = changed(&chunk, |it| it.scatter[list].instances[2].scale = 77.0);
    assert!(values(&purity::compare(&chunk, &other, "").unwrap())[1].contains("scaled by 77,"));
}

#[test]
fn a_knob_is_judged_by_the_most_that_it_changes() {
    let (chunk, knob) = (built(Pitch::Four), Knob::number("amount", 0.0..=1.0, 0.5, ""));
    let ends = [KnobValue::from(0.0), KnobValue::from(1.0)];
    let judge = |change: fn(&mut Chunk)| {
        let chunks = [&chunk, &changed(&chunk, change)];
        let turn = Turn { knob: &knob, values: ends.each_ref(), chunks, layers: [&[]; 2] };
        let idle = |knob| idle_knob::inspect("kit", knob, &ends, Effect::of(&turn), 60, chunk.point(0));
        let cosmetic = knob.clone().cosmetic();
        let deeds = [idle(&knob), idle(&cosmetic)].map(|flaw| flaw.map(|it| it.message.contains("changes nothing")));
        (deeds, cosmetic_knob::inspect(&turn).map(|flaw| flaw.at))
    };
    assert_eq!(judge(|_| {}), ([Some(true), Some(true)], None));
    assert_eq!(judge(|it| it.colours[9] = rgb(0xff00ff)), ([Some(false), None], None));
    assert_eq!(judge(|it| it.scatter.clear()), ([None, None], None));
    assert_eq!(judge(|it| it.heights[9] += STEP), ([None, None], Some(chunk.point(9))));
}

#[test]
fn open_ground_says_whether_it_has_an_edge_too_many_or_too_few() {
    let chunk = level(Pitch::Four);
    let without = |triangle: usize| {
        let [mut full, half, quarter] = Lod::ALL.map(|lod| Mesh::lod(&chunk, lod, Shading::Smooth));
        full.indices = [&full.indices[..3 * triangle], &full.indices[3 * triangle + 3..]].concat().into();
        ground_closed::within(&chunk, &full, &[half, quarter]).unwrap().message
    };
    assert!(without(100).ends_with("has an open edge"));
    assert!(without(0).ends_with("misses its outline"));
}

#[test]
fn severities_print_as_the_words_of_every_report() {
    assert_eq!([Severity::Error, Severity::Warning].map(|it| it.to_string()), ["error", "warning"]);
}
