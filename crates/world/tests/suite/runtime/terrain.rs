//! The cache, revisions and edits.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Barrier};

use seamkit_contract::{ChunkPos, Edit};
use seamkit_world::{ChunkError, Extent, Terrain, World};

use crate::runtime::{CORNERS, dig, endless, quartet, rewritten};

#[test]
fn an_edit_rebuilds_just_its_chunks_and_removing_it_restores_their_bits() {
    let terrain = Terrain::new(quartet(CORNERS[0]));
    let (snapshot, places) = (terrain.world(), Vec::from_iter(terrain.world().chunks()));
    let before: Vec<_> = places.iter().map(|&pos| terrain.chunk(pos).unwrap()).collect();
    let added = terrain.add_edit(dig(0.0, -40.0, 6.0)).unwrap();
    assert_eq!(added.chunks, places[..2]);
    for (&pos, old) in places.iter().zip(&before) {
        let ((new, revision), touched) = (terrain.chunk_and_revision(pos).unwrap(), added.chunks.contains(&pos));
        assert_eq!((revision, terrain.revision(pos)), (touched.into(), Ok(touched.into())));
        assert_eq!([Arc::ptr_eq(&new, old), new == *old], [!touched; 2]);
        assert!(*new == terrain.world().chunk(pos).unwrap() && **old == snapshot.chunk(pos).unwrap());
    }
    assert_eq!(terrain.remove_edit(added.id).as_ref(), Some(&added));
    assert_eq!(terrain.remove_edit(added.id), None);
    assert!(terrain.add_edit(dig(0.0, 0.0, f32::NAN)).is_err());
    assert!(places.iter().zip(&before).all(|(&pos, old)| terrain.chunk(pos).unwrap() == *old));
    assert_eq!(Vec::from_iter(places.iter().map(|&pos| terrain.revision(pos).unwrap())), [2, 2, 0, 0]);
}

#[test]
fn a_chunk_outside_the_world_is_an_error() {
    let (small, endless) = (Terrain::new(quartet(CORNERS[0])), Terrain::new(endless()));
    for (terrain, x) in [(&small, 1), (&small, i32::MIN), (&endless, ChunkPos::LIMIT + 1), (&endless, i32::MAX)] {
        let pos = ChunkPos::new(x, 0);
        assert_eq!(terrain.chunk(pos).err(), Some(ChunkError::Outside(pos)));
        assert_eq!(terrain.revision(pos), Err(ChunkError::Outside(pos)));
    }
}

#[test]
fn a_build_that_an_edit_overtakes_is_not_kept() {
    let (gate, first) = (Arc::new(Barrier::new(2)), Arc::new(AtomicBool::new(true)));
    let inside = gate.clone();
    let terrain = Terrain::new(rewritten(1, move |_| {
        if first.swap(false, SeqCst) {
            inside.wait();
            inside.wait();
        }
    }));
    let pos = ChunkPos::new(0, 0);
    let (stale, revision) = std::thread::scope(|scope| {
        let build = scope.spawn(|| terrain.chunk_and_revision(pos).unwrap());
        gate.wait();
        terrain.add_edit(dig(30.0, 30.0, 5.0)).unwrap();
        gate.wait();
        build.join().unwrap()
    });
    assert_eq!((revision, terrain.cached_bytes()), (0, 0));
    let fresh = terrain.chunk(pos).unwrap();
    assert!(fresh != stale && *fresh == terrain.world().chunk(pos).unwrap());
}

#[test]
fn threads_that_query_beside_edits_and_evictions_see_only_whole_edits() {
    let terrain = Terrain::new(endless());
    terrain.set_cache_limit(60_000);
    let (edit, height): (Edit, _) = (dig(0.0, 0.0, 9.0), || terrain.height(0.0, 0.0).unwrap().unwrap());
    let plain = height();
    std::thread::scope(|scope| {
        for thread in 0..3 {
            let terrain = &terrain;
            scope.spawn(move || {
                for n in 0..60 {
                    assert!([plain, plain - 3.0].contains(&height()));
                    terrain.chunk(ChunkPos::new(n % 4, thread)).unwrap();
                }
            });
        }
        for _ in 0..40 {
            let id = terrain.add_edit(edit.clone()).unwrap().id;
            assert_eq!(height(), plain - 3.0);
            terrain.remove_edit(id).unwrap();
            assert_eq!(height(), plain);
        }
    });
}

#[test]
fn the_cache_keeps_to_its_limit_and_keeps_what_is_in_use() {
    let terrain = Terrain::new(endless());
    let home = terrain.chunk(ChunkPos::new(0, 0)).unwrap();
    assert!(terrain.cached_bytes() >= 17 * 17 * 35);
    let limit = 10 * terrain.cached_bytes();
    terrain.set_cache_limit(limit);
    let passed = Arc::downgrade(&terrain.chunk(ChunkPos::new(0, 1)).unwrap());
    for pos in Extent::new(ChunkPos::new(1, 0), [8, 8]).chunks() {
        assert!(Arc::ptr_eq(&terrain.chunk(home.pos).unwrap(), &home));
        terrain.chunk(pos).unwrap();
        assert!((1..=limit).contains(&terrain.cached_bytes()));
    }
    assert_eq!(passed.strong_count(), 0);
    terrain.set_cache_limit(0);
    assert!(terrain.chunk(home.pos).unwrap() == home && terrain.cached_bytes() == 0);
}

#[test]
fn an_endless_layout_is_every_chunk_in_range_and_has_no_place() {
    assert_eq!(endless().extent(), Extent::ENDLESS);
    assert_eq!(Extent::ENDLESS.last(), ChunkPos::new(ChunkPos::LIMIT, ChunkPos::LIMIT));
    let error = |keys: &str| {
        let text = format!("[auto]\n{keys}\nkits = ['forest']");
        World::from_toml(&text, "world.toml", &seamkit_kits::bundled()).unwrap_err().to_string()
    };
    assert!(error("size = 'Endless'\nat = [0, 0]").contains("remove `at`"));
    assert!(error("size = 'infinite'").contains("or \"endless\""));
}
