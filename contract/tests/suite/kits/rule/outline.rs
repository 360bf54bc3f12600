//! The skirt, the distance to the outline, and the fade.

use seamkit_contract::{FaultKind, HEIGHT_LIMIT, Side};

use super::*;

const POS: ChunkPos = ChunkPos::new(-3, 5);

fn dry() -> Base {
    base(None, Rivers::NONE)
}

#[test]
fn the_skirt_follows_every_outline_that_a_chunk_can_have() {
    let (base, block) = (dry(), Trial::of(|| vec![up(8.0)]).block(Pitch::One));
    for members in (0..512).filter(|members| members & 16 != 0) {
        let holds = |dx: i32, dz: i32| dx.abs() < 2 && dz.abs() < 2 && members >> (3 * dz + dx + 4) & 1 == 1;
        let chunk = chunk(&base, &block, POS, |pos| holds(pos.x - POS.x, pos.z - POS.z)).unwrap();
        assert_lifts(&chunk, |index, _| {
            let [dx, dz] = chunk.place(index).map(|metres| if metres < 32.0 { -1 } else { 1 });
            let [x, z] = chunk.place(index).map(|metres| ramp(metres.min(64.0 - metres), 0.0, 4.0));
            8.0 * match (holds(dx, 0), holds(0, dz), holds(dx, dz)) {
                (false, false, _) => x * z,
                (false, true, _) => x,
                (true, false, _) => z,
                (true, true, false) => 1.0 - (1.0 - x) * (1.0 - z),
                (true, true, true) => 1.0,
            }
        });
        assert_eq!(chunk.verify_edge(), Ok(()));
    }
}

fn edge(chunk: &Chunk, side: Side) -> Vec<Height> {
    chunk.edge(side).map(|index| chunk.heights[index]).collect()
}

fn distance() -> Trial {
    Trial::of(|| vec![Feature::new("distance", |patch| patch.outline_distance().clone())])
}

#[test]
fn the_distance_is_to_the_nearest_chunk_outside_the_block() {
    let (base, block) = (dry(), distance().block(Pitch::Four));
    for hole in (0..49).map(|n| POS.offset(n % 7 - 3, n / 7 - 3)).filter(|&hole| hole != POS) {
        let chunk = chunk(&base, &block, POS, |pos| pos != hole).unwrap();
        for index in (0..chunk.heights.len()).filter(|&index| !chunk.on_outline(index)) {
            let [x, z] = chunk.point(index).relative_to(hole.centre()).map(|metres| (metres.abs() - 32.0).max(0.0));
            let (found, wanted) = (lift(&chunk, index), math::length(x, z).min(128.0));
            // Corners are rounded off.
            assert!((found - wanted).abs() < 3.0, "{found} m from {hole} at {}, and not {wanted}", chunk.point(index));
        }
    }
}

#[test]
fn a_fade_starts_raggedly_within_its_width_and_is_whole_across_chunk_lines() {
    // A row of chunks from the middle of a block to its eastern edge.
    let row = |block: Block| {
        let (base, holds) = (dry(), |pos: ChunkPos| pos.x <= 3);
        Vec::from_iter((0..32).map(|n| chunk(&base, &block, ChunkPos::new(n % 4, n / 4), holds).unwrap()))
    };
    let distances = row(distance().block(Pitch::Four));
    for width in [8.0, 19.0, 36.0, 42.0, 55.0, 64.0] {
        let chunks = row(Trial::of(move || vec![up(1.0).fade(width)]).block(Pitch::Four));
        let (mut early, mut late) = (false, false);
        for (chunk, distance) in chunks.iter().zip(&distances) {
            for index in (0..chunk.heights.len()).filter(|&index| !chunk.on_outline(index)) {
                let weight = lift(chunk, index);
                let from = |share: f32| ramp(lift(distance, index), share * width, (share + 1.0) * width);
                assert!((from(0.8) - 0.001..=from(0.1) + 0.001).contains(&weight), "{width} m: {weight}");
                (early, late) = (early || weight > from(0.25) + 0.001, late || weight < from(0.65) - 0.001);
            }
        }
        assert!(early && late, "a fade of {width} m is not ragged");
        for pair in chunks.chunks(4).flat_map(|row| row.windows(2)) {
            assert_eq!(edge(&pair[0], Side::East), edge(&pair[1], Side::West), "{width} m at {}", pair[1].pos);
        }
    }
}

#[test]
fn a_fade_reaches_into_the_apron_of_a_last_pass() {
    let shift = || Some(LastPass::new(8, |heights| heights.raw_mut().copy_within(16.., 0)));
    let (base, block) =
        (dry(), Trial { last_pass: shift, ..Trial::of(|| vec![up(8.0).fade(34.0)]) }.block(Pitch::Four));
    for z in 0..8 {
        let [west, east] = [2, 3].map(|x| chunk(&base, &block, ChunkPos::new(x, z), |pos| pos.x <= 3).unwrap());
        assert_eq!(edge(&west, Side::East), edge(&east, Side::West));
    }
}

#[test]
fn a_fade_sees_an_outline_on_any_side() {
    let (base, block) = (dry(), Trial::of(|| vec![up(1.0).fade(18.0)]).block(Pitch::Four));
    for hole in (0..9).map(|n| POS.offset(n % 3 - 1, n / 3 - 1)).filter(|&hole| hole != POS) {
        let chunk = chunk(&base, &block, POS, |pos| pos != hole).unwrap();
        assert!((0..chunk.heights.len()).any(|index| !chunk.on_outline(index) && lift(&chunk, index) < 0.5), "{hole}");
    }
}

#[test]
fn a_site_is_enclosed_by_the_share_of_eight_ways_that_stay_in_the_block() {
    let holds = |pos: ChunkPos| pos.x <= 1 && pos.z >= -1;
    for radius in [6.0, 70.0] {
        let probe = move |patch: &Patch| {
            patch.place(Sites::new(16.0, radius..=radius), |site| {
                let far = (164.0 - site.radius).min(110.0);
                let ways = (0..9).map(|n| ChunkPos::new(n % 3 - 1, n / 3 - 1)).filter(|way| (way.x, way.z) != (0, 0));
                let inside = ways.filter(|way| {
                    let far = if way.x * way.z == 0 { far } else { 0.7 * far };
                    holds(site.centre.offset(far * way.x as f32, far * way.z as f32).chunk())
                });
                assert_eq!(patch.enclosure(site), inside.count() as f32 / 8.0, "at {}", site.centre);
                |_| 1.0
            })
        };
        let block = Trial::of(move || vec![Feature::new("probe", probe)]).block(Pitch::Four);
        for pos in [ChunkPos::new(0, 0), ChunkPos::new(1, -1)] {
            let chunk = chunk(&dry(), &block, pos, holds).unwrap();
            assert_ne!(chunk.heights, chunk.base);
        }
    }
}

#[test]
fn a_shape_is_faded_as_a_feature_is() {
    let (base, pos) = water::on_river();
    let lone = |block| chunk(&base, &block, pos, |other| other == pos).unwrap();
    let feature = lone(Trial::of(|| vec![up(8.0).fade(14.0).corridor(5.0)]).block(Pitch::One));
    let shape = || Some(Shape::new(|_, height| height + 8.0).fade(14.0).corridor(5.0));
    let shape = lone(Trial { shape, ..Trial::of(Vec::new) }.block(Pitch::One));
    assert_lifts(&shape, |index, _| lift(&feature, index));
}

#[test]
fn paint_reads_a_feature_as_the_ground_has_it_and_as_a_plain_zero_on_a_seam() {
    let middle: f32 = dry().height_at(POS.centre()).to_num();
    let lone =
        |sea, trial: Trial| chunk(&base(sea, Rivers::NONE), &trial.block(Pitch::One), POS, |pos| pos == POS).unwrap();
    let white = |ground: &Ground| ground.feature("up") / 8.0;
    let features: [fn() -> Vec<Feature>; 2] = [|| vec![up(8.0).fade(6.0)], || vec![up(8.0).unguarded()]];
    for (features, clearing) in features.into_iter().flat_map(|it| [(it, None), (it, Some((POS.centre(), 12.0)))]) {
        let with = lone(Some(middle - 1.0), Trial { white, clearing, ..Trial::of(features) });
        let without = lone(Some(middle - 1.0), Trial { clearing, ..Trial::of(Vec::new) });
        for (index, colour) in with.colours.iter().enumerate() {
            let share = (lift(&with, index) - lift(&without, index)) / 8.0;
            assert!((f32::from(colour.r) - 255.0 * share).abs() < 2.0, "{colour} for {share}");
        }
    }
    let white = |ground: &Ground| ground.feature("up").map(|value| f32::from(value.is_sign_negative()));
    let dug = lone(None, Trial { white, ..Trial::of(|| vec![up(-8.0)]) });
    assert!(dug.colours.iter().enumerate().all(|(index, colour)| (colour.r == 0) == dug.on_outline(index)));
}

#[test]
fn a_last_pass_gets_its_apron_and_is_held_to_the_height_limit() {
    fn set_all(metres: f32) -> Option<LastPass> {
        Some(LastPass::new(3, move |heights| {
            assert_eq!(heights.side(), 129 + 4 * (3 + 4));
            heights.raw_mut().fill(Height::from_num(metres));
        }))
    }
    let run = |last_pass| chunk(&dry(), &Trial { last_pass, ..Trial::of(Vec::new) }.block(Pitch::Four), POS, |_| true);
    assert_eq!(run(|| set_all(HEIGHT_LIMIT)).unwrap().heights[0], HEIGHT_LIMIT);
    assert_eq!(run(|| set_all(-HEIGHT_LIMIT - 1.0)).unwrap_err().kind, FaultKind::Overflow(-HEIGHT_LIMIT - 1.0));
    let fault = run(|| Some(LastPass::new(0, |_| panic!("oh")))).unwrap_err();
    assert_eq!((fault.stage.as_str(), fault.at), ("last pass", POS.centre()));
}
