use seamkit::scene::{FloatingOrigin, ScenePiece};
use seamkit::{Brush, ChunkPos, Edit, Point};

use super::{Engine, FAR, proof, settings, terrain};

const HILLS: &str = "pitch = 4\nauto = { size = 'endless', kits = ['desert'] }";

#[test]
fn every_frame_covers_the_ground_once_through_a_flight_an_edit_and_a_reload() {
    let first = terrain(HILLS);
    let mut engine = Engine::new(&first, settings(600.0, 100.0, 0.0));
    let mut counts = Vec::new();
    for step in 0..8 {
        let east = 70.0 * f64::from(step);
        match step {
            3 => drop(first.add_edit(Edit::Raise { brush: Brush::circle(Point::new(192.0, 0.0), 30.0), height: -5.0 })),
            5 => engine.scene.reset(terrain(&format!("seed = 9\n{HILLS}")), settings(600.0, 100.0, 0.0)).unwrap(),
            _ => {}
        }
        let mut swaps = 0;
        engine.watch([east, 40.0, 0.0], |engine| {
            swaps += 1;
            for (i, j) in (-5..=5).flat_map(|i| (-5..=5).map(move |j| (i, j))) {
                assert_eq!(engine.layers_at([east + 61.0 * f64::from(i), 61.0 * f64::from(j)]), 1, "step {step}");
            }
        });
        assert!(swaps > 0 && engine.errors.is_empty());
        for (chunk, _) in engine.grounds().filter_map(|ground| ground.chunk.as_ref()) {
            assert_eq!(chunk.heights, engine.scene.terrain().chunk(chunk.pos).unwrap().heights);
        }
        counts.push(engine.shown.len());
    }
    assert!(counts[7] < 2 * counts[0], "pieces pile up: {counts:?}");
}

#[test]
fn a_reload_keeps_its_palette_unless_the_materials_differ() {
    const BLOCK: &str = "block = [{ kit = 'desert', at = [0, 0], pitch = 4 }]";
    let mut engine = Engine::new(&terrain(BLOCK), settings(0.0, 50.0, 0.0));
    let mut palettes = Vec::new();
    for more in ["", "seed = 2", "material = [{ name = 'sand', surface = 'sand', scale = 9 }]"] {
        engine.scene.reset(terrain(&format!("{BLOCK}\n{more}")), settings(0.0, 50.0, 0.0)).unwrap();
        engine.watch([32.0, 20.0, 32.0], |engine| assert_eq!(engine.layers_at([1.0, 1.0]), 1));
        palettes.push(engine.ids(|piece| matches!(piece, ScenePiece::Palette(_))));
    }
    assert!(palettes.iter().all(|ids| ids.len() == 1) && palettes[0] == palettes[1] && palettes[1] != palettes[2]);
}

#[test]
fn a_piece_has_its_chunks_materials_water_and_bridges() {
    let mut engine = Engine::new(&proof(), settings(0.0, 100.0, 0.0));
    engine.settle([FAR + 450.0, 40.0, 50.0]);
    let Some(ScenePiece::Palette(palette)) = engine.shown.values().next() else { panic!("the palette comes first") };
    let rows = Vec::from_iter(palette.table.materials());
    assert!(
        palette.colour_height.iter().chain(&palette.normal_roughness).all(|mips| mips.len() == 256 + 64 + 16 + 4 + 1)
    );

    let mut wet = 0;
    for ground in engine.grounds() {
        let (chunk, image) = (&ground.chunk.as_ref().unwrap().0, &ground.weights);
        for (n, weights) in chunk.materials().enumerate() {
            let (layer, area) = (&image.texels[n / 4 * image.width * image.height..], image.width * image.width);
            assert_eq!(rows[usize::from(layer[area][n % 4])], weights.material());
            assert!((0..area).all(|index| layer[index][n % 4] == weights.at(index)));
        }
        for (&[x, y, z], morph) in ground.mesh.positions.iter().zip(&ground.morphs) {
            assert!(morph[0] == y && (ground.span[0]..=ground.span[1]).contains(&y));
            if morph[2] > y + 0.5 {
                let level = chunk.water_level(&chunk.triangle_point(x, z).unwrap()).unwrap();
                assert!((level - f64::from(morph[2])).abs() < 0.001);
                assert!(ground.water.as_ref().unwrap().image.is_some());
                wet += 1;
            }
        }
    }
    assert!(wet > 100 && engine.grounds().any(|it| it.bridges.is_some()));
    assert!(engine.grounds().any(|it| it.chunk.as_ref().unwrap().0.is_stitched()));

    // A place has the same texture coordinate from two origins, but for whole periods.
    let (place, origins) = (
        [FAR + 450.25, 0.0, 50.5],
        [FloatingOrigin::near([FAR, 0.0, 0.0]), FloatingOrigin::near([FAR + 900.0, 0.0, 640.0])],
    );
    let [one, other] = origins.map(|origin| {
        let (texels, local) = (palette.table.texels(origin), origin.to_local(place));
        Vec::from_iter(
            texels.chunks(4).flat_map(|row| [local[0] / row[1][0] + row[1][2], local[0] / row[1][0] / 6.3 + row[2][0]]),
        )
    });
    assert!(
        one.iter().zip(other).map(|(a, b)| (a - b) / 512.0).all(|periods| (periods - periods.round()).abs() < 1e-6)
    );
}

#[test]
fn an_origin_follows_a_player_in_whole_chunks() {
    let origin = FloatingOrigin::near([FAR + 10.0, 7.0, -FAR]);
    assert_eq!(origin, FloatingOrigin(ChunkPos::new(78_125, -78_125)));
    assert_eq!(origin.to_world([0.001, 7.0, 1.0]), [FAR + f64::from(0.001_f32), 7.0, 1.0 - FAR]);
    assert_eq!([[500.0, 9000.0, 0.0], [f32::NAN, 0.0, 900.0]].map(|it| origin.following(it, 512.0)), [None; 2]);
    let next = origin.following([10.0, 0.0, -650.0], 512.0).unwrap();
    assert_eq!((origin.shift_to(next), next.place(origin.0.offset(1, 0))), ([0.0, 0.0, 640.0], [64.0, 0.0, 640.0]));
    assert_eq!(FloatingOrigin::near([1e30, 0.0, -1e30]).0, ChunkPos::new(ChunkPos::LIMIT, -ChunkPos::LIMIT));
    assert_eq!(FloatingOrigin(ChunkPos::new(-1, 65)).within(4096.0), [4032.0, 64.0]);
}
