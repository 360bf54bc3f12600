use std::collections::BTreeMap;

use seamkit::materials::CoverPatch;
use seamkit::scene::{BatchKind, FloatingOrigin, ScenePiece};
use seamkit::{Brush, ChunkPos, Edit, Point};

use super::{Engine, FAR, proof, settings, terrain};

/// A foot's place in the world, in centimetres.
fn key(corner: ChunkPos, position: [f32; 3]) -> [i64; 2] {
    let [x, _, z] = FloatingOrigin(corner).to_world(position);
    [x, z].map(|metres| (metres * 100.0).round() as i64)
}

/// How many instances of a kind stand at each place.
fn drawn(engine: &Engine, kind: BatchKind) -> BTreeMap<[i64; 2], usize> {
    let mut all = BTreeMap::new();
    for piece in engine.shown.values() {
        let ScenePiece::Props(batch) = piece else { continue };
        for it in batch.instances.iter().filter(|_| batch.kind == kind) {
            assert!((0..3).all(|axis| (batch.bounds[0][axis]..batch.bounds[1][axis]).contains(&it.position[axis])));
            assert!(!batch.parts().is_empty());
            *all.entry(key(batch.corner, it.position)).or_default() += 1;
        }
    }
    all
}

/// The same, but for the rounding of a position that counts from another corner.
fn has(all: &BTreeMap<[i64; 2], usize>, [x, z]: [i64; 2]) -> bool {
    (-1..=1).any(|i| (-1..=1).any(|j| all.contains_key(&[x + i, z + j])))
}

#[test]
fn no_prop_that_can_show_is_missing_as_the_eye_moves() {
    let (terrain, settings) = (proof(), settings(0.0, 70.0, 30.0));
    let (range, mut engine) = (settings.cover_range(), Engine::new(&terrain, settings));
    for step in 0..12 {
        let x = FAR + 110.0 + 2.9 * f64::from(step);
        let eye = [x, terrain.height(x, 30.0).unwrap().unwrap() + 1.7, 30.0];
        engine.settle(eye);
        let (scatter, cover, mut counts) =
            (drawn(&engine, BatchKind::Scatter), drawn(&engine, BatchKind::Cover), [0; 3]);
        for (chunk, _) in engine.grounds().filter_map(|ground| ground.chunk.as_ref()) {
            let local = FloatingOrigin(chunk.pos).to_local(eye);
            let away = |at: [f32; 3]| (0..3).map(|n| (at[n] - local[n]) * (at[n] - local[n])).sum::<f32>().sqrt();
            for layer in &chunk.scatter {
                counts[2] += layer.instances.len();
                for it in layer.instances.iter().filter(|it| away(it.position) < layer.layer.draw_distance) {
                    assert!(has(&scatter, key(chunk.pos, it.position)), "{} at step {step}", layer.layer.name);
                    counts[0] += 1;
                }
            }
            let patches = (0..16).map(|n| [n % 4, n / 4]);
            let near = patches.filter(|&[i, j]| away([16.0 * i as f32 + 8.0, local[1], 16.0 * j as f32 + 8.0]) < 42.0);
            for clump in
                near.filter(|_| step % 4 == 3).flat_map(|it| CoverPatch::of(chunk, it, 1.0)).flat_map(|it| it.clumps)
            {
                if range.size(clump.rank, away(clump.position))[0] > 0.0 {
                    assert!(cover.contains_key(&key(chunk.pos, clump.position)), "a clump at step {step}");
                    counts[1] += 1;
                }
            }
        }
        assert!(counts[0] > 100 && scatter.values().sum::<usize>() <= counts[2]);
        assert!(step % 4 != 3 || (counts[1] > 500 && cover.len() < 4 * counts[1]), "{counts:?} of {}", cover.len());
    }
    engine.settle([FAR + 140.0, 500.0, 30.0]);
    assert!(drawn(&engine, BatchKind::Cover).is_empty() && engine.errors.is_empty());
}

#[test]
fn far_tiles_bring_their_trees_and_take_them_away() {
    let woods = terrain("pitch = 4\nsea_level = 'none'\nauto = { size = 'endless', kits = ['forest'] }");
    let mut engine = Engine::new(&woods, settings(300.0, 30.0, 0.0));
    for east in [0.0, 3000.0] {
        engine.settle([east, 50.0, 0.0]);
        let trees = drawn(&engine, BatchKind::FarTrees);
        assert!(trees.len() > 500 && trees.keys().all(|at| (at[0] as f64 / 100.0 - east).abs() < 700.0));
        assert!(trees.values().all(|&count| count == 1));
    }
}

#[test]
fn an_own_layer_comes_whole_and_stays_until_it_changes() {
    let (terrain, mut settings) = (proof(), settings(0.0, 0.0, 0.0));
    settings.own_layers = vec![" Menhirs".into(), "dolmens".into()];
    let (mut engine, eye) = (Engine::new(&terrain, settings), [FAR + 32.0, 50.0, -32.0]);
    engine.settle(eye);
    assert!(engine.errors.len() == 1 && engine.errors[0].contains("`dolmens`") && engine.errors[0].contains("menhirs"));
    let is_batched =
        |it: &ScenePiece| matches!(it, ScenePiece::Props(it) if it.layer.as_ref().unwrap().name == "menhirs");
    let own = |engine: &Engine| engine.ids(|it| matches!(it, ScenePiece::Layer(_)));
    let before = own(&engine);
    assert!(before.len() == 1 && engine.ids(is_batched).is_empty());

    let brush = Brush::rectangle(Point::new(FAR + 32.0, -32.0), [90.0; 2]);
    let ScenePiece::Layer(layer) = &engine.shown[&before[0]] else { unreachable!() };
    let chunk = terrain.chunk(layer.corner).unwrap();
    assert!(chunk.scatter.contains(&layer.scatter));
    let other = chunk.scatter.iter().find(|it| it.layer.name != "menhirs").unwrap().layer.name.clone();
    terrain.add_edit(Edit::Scatter { brush, density: 0.0, layer: Some(other) }).unwrap();
    engine.settle(eye);
    assert_eq!(own(&engine), before);
    terrain.add_edit(Edit::Raise { brush, height: 1.0 }).unwrap();
    engine.settle(eye);
    assert!(!own(&engine).contains(&before[0]));
}
