//! What keeps features, clearings and last passes out of the sea, and of rivers and lakes.

use super::*;

const POS: ChunkPos = ChunkPos::new(0, 0);

/// A habitat, with 1 if it lies above the sea and -1 if below.
type Habitat = (fn(Description) -> Description, f32);
const HABITATS: [Habitat; 2] = [(|it| it, 1.0), (|it| it.sea(-9.0..=0.0), -1.0)];

/// Seas well under a chunk, through it, and well over it, with their levels.
fn seas() -> [(Base, f32); 5] {
    let middle: f32 = base(None, Rivers::NONE).height_at(POS.centre()).to_num();
    [-14.0, -3.0, 0.0, 3.0, 14.0].map(|rise| middle.round() + rise).map(|sea| (base(Some(sea), Rivers::NONE), sea))
}

/// A dry world, and a chunk of it that runs from a river or a lake to ground that is far from any.
pub(super) fn on_river() -> (Base, ChunkPos) {
    let base = base(None, Rivers::default());
    let suits = |pos: &ChunkPos| {
        let away = |x, z| base.water_distance_at(pos.origin().offset(x, z));
        away(16.0, 32.0) < -1.0 && away(60.0, 32.0) > 31.9
    };
    let pos = (0..1600).map(|n| ChunkPos::new(n % 40, n / 40)).find(suits).unwrap();
    (base, pos)
}

/// What is left of a feature that points away from the sea by `away` metres, where the base lies `room` metres from
/// the 0.3 m beside the surface that are left alone.
fn guarded(away: f32, room: f32) -> f32 {
    let faded = away * ramp(room, 0.0, 3.0);
    if room > 0.0 && -faded > room / 2.0 { -room - room * room / (4.0 * faded) } else { faded }
}

/// The most metres that a slope gains over `run` metres, with no limit from `end` on.
fn embankment(run: f32, end: f32) -> f32 {
    0.7 * run.max(0.0) / (1.0 - run / end).max(0.0)
}

#[test]
fn features_die_out_at_the_shore_and_never_reach_the_surface() {
    for ((base, sea), (describe, side)) in seas().iter().flat_map(|sea| HABITATS.map(|habitat| (sea, habitat))) {
        for away in [8.0, -2.0, -40.0] {
            let chunk = Trial { describe, ..Trial::of(move || vec![up(side * away)]) }.inland(base, POS);
            assert_lifts(&chunk, |_, base| side * guarded(away, side * (base - sea) - 0.3));
        }
    }
}

#[test]
fn the_guard_holds_a_chunk_that_only_just_needs_it() {
    let lowest: f32 = base(None, Rivers::NONE).heights(POS, Pitch::One).iter().min().unwrap().to_num();
    for (sea, away) in [(lowest - 2.8, 8.0), (lowest - 3.0, 8.0), (lowest - 3.2, 8.0), (0.0, -400.0)] {
        let chunk = Trial::of(move || vec![up(away)]).inland(&base(Some(sea), Rivers::NONE), POS);
        assert_lifts(&chunk, |_, base| guarded(away, base - sea - 0.3));
    }
}

#[test]
fn unguarded_features_add_to_what_the_guard_leaves_of_the_others() {
    let free = |name, metres| Feature::new(name, move |patch| patch.constant(metres)).unguarded();
    for (base, sea) in seas() {
        let chunk = Trial::of(move || vec![free("one", 1.5), up(-6.0), free("other", -4.0)]).inland(&base, POS);
        assert_lifts(&chunk, |_, base| guarded(-6.0, base - sea - 0.3) - 2.5);
    }
}

#[test]
fn a_feature_comes_in_over_its_corridor_and_its_fade_together() {
    let (wet, pos) = on_river();
    let weight = |point, corridor: f32| ramp(wet.water_distance_at(point), 1.5, 1.5 + corridor);
    let features: [(fn() -> Feature, f32); 3] =
        [(|| up(8.0), 16.0), (|| up(8.0).corridor(4.0), 4.0), (|| up(8.0).corridor(99.0), 30.0)];
    for (feature, corridor) in features {
        let lone = |base| {
            chunk(base, &Trial::of(move || vec![feature().fade(6.0)]).block(Pitch::One), pos, |it| it == pos).unwrap()
        };
        let riverless = base(None, Rivers::NONE);
        let (chunk, faded) = (lone(&wet), lone(&riverless));
        assert_lifts(&chunk, |index, _| lift(&faded, index) * weight(chunk.point(index), corridor));
    }
    let read = || Feature::new("read", |patch| patch.feature("up").clone()).corridor(1.0);
    let masked = Trial::of(move || vec![up(8.0).mask(), read()]).inland(&wet, pos);
    assert_lifts(&masked, |index, _| 8.0 * weight(masked.point(index), 1.0) * weight(masked.point(index), 1.0));
}

#[test]
fn a_pit_leaves_the_bank_standing_and_falls_away_behind_it() {
    let (base, pos) = on_river();
    let (bare, dug) = (Trial::of(Vec::new).inland(&base, pos), Trial::of(|| vec![up(-300.0).corridor(1.0)]));
    let dug = dug.inland(&base, pos);
    // Beyond its rim a chunk does not hold the water's level, so there the levels round about bound it.
    let around = (0..9).map(|n| Trial::of(Vec::new).inland(&base, pos.offset(n % 3 - 1, n / 3 - 1)));
    let levels =
        around.flat_map(|it| Vec::from_iter((0..it.water.len()).filter(|&n| it.is_wet(n)).map(|n| it.water[n])));
    let span = levels.fold([Height::MAX, Height::MIN], |[low, high], level| [low.min(level), high.max(level)]);
    for index in 0..dug.heights.len() {
        let (away, ground) = (base.water_distance_at(dug.point(index)), bare.heights[index].to_num::<f32>());
        let [low, high] = if away < 9.0 { [bare.water[index]; 2] } else { span }.map(|level| {
            let floor = (level.to_num::<f32>() + 0.2 - ground).min(0.0) - embankment(away - 9.0, 15.0);
            floor.max(-300.0 * ramp(away, 1.5, 2.5))
        });
        let found = lift(&dug, index);
        assert!((low - 0.01..=high + 0.01).contains(&found), "{found} m at {away} m, and not {low} to {high} m");
    }
}

#[test]
fn a_clearing_meets_a_river_in_an_embankment() {
    let (base, pos) = on_river();
    let cleared = |clearing| Trial { clearing, ..Trial::of(Vec::new) }.inland(&base, pos);
    let (bare, chunk) = (cleared(None), cleared(Some((pos.centre(), 100.0))));
    let level: f32 = chunk.heights[32 * 65 + 60].to_num();
    assert_lifts(&chunk, |index, ground| {
        let away = base.water_distance_at(chunk.point(index));
        let reach = embankment(away - 1.5, 30.0);
        match (level - ground).clamp(-reach, reach) {
            fill if fill >= 0.0 => fill,
            cut if away < 9.0 => cut.max((bare.water[index].to_num::<f32>() + 0.2 - ground).min(0.0)),
            cut => lift(&chunk, index).clamp(cut, 0.0),
        }
    });
}

#[test]
fn a_clearing_keeps_to_its_side_of_the_shore() {
    let cleared = |sea| {
        Trial { clearing: Some((POS.centre(), 100.0)), ..Trial::of(Vec::new) }.inland(&base(sea, Rivers::NONE), POS)
    };
    let mean: f32 = cleared(None).heights[0].to_num();
    for side in [1.0, -1.0] {
        let sea = mean - 0.25 * side;
        assert_lifts(&cleared(Some(sea)), |_, base| {
            let reach = 8.0 * (side * (base - sea)).max(0.0);
            (sea + 0.6 * side - base).clamp(-reach, reach)
        });
    }
}

#[test]
fn a_last_pass_under_the_skirt_spares_the_sea_and_the_rivers() {
    fn by(metres: f32) -> Option<LastPass> {
        Some(LastPass::new(0, move |heights| heights.set_under_skirt(&(heights.metres() + metres))))
    }
    type Pass = fn() -> Option<LastPass>;
    let passes: [(Pass, f32); 2] = [(|| by(9.0), 9.0), (|| by(-9.0), -9.0)];
    for ((base, sea), (describe, side)) in seas().iter().flat_map(|sea| HABITATS.map(|habitat| (sea, habitat))) {
        for (last_pass, metres) in passes {
            assert_lifts(&Trial { describe, last_pass, ..Trial::of(Vec::new) }.inland(base, POS), |_, base| {
                let room = (side * (base - sea) - 0.3).max(0.0);
                side * (side * metres * ramp(room, 0.0, 3.0)).max(-room)
            });
        }
    }
    let (base, pos) = on_river();
    let chunk = Trial { last_pass: || by(9.0), ..Trial::of(Vec::new) }.inland(&base, pos);
    assert_lifts(&chunk, |index, _| 9.0 * ramp(base.water_distance_at(chunk.point(index)), 1.5, 9.0));
}
