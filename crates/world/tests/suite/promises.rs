//! The contract's promises, on random worlds of the bundled kits, in both versions.

use proptest::prelude::*;
use rayon::prelude::*;
use seamkit_contract::{Chunk, ChunkPos, Pitch, Side};
use seamkit_world::{Extent, Mesh, Placement, Shading, World, WorldError};

use crate::strategies::{Plan, Quartet, config, plan, quartet};

/// Every pair of chunks that share a side, with that side of the first.
fn neighbours(chunks: &[Chunk]) -> impl Iterator<Item = (&Chunk, Side, &Chunk)> {
    let sides = chunks.iter().flat_map(|chunk| [(chunk, Side::East), (chunk, Side::South)]);
    sides.filter_map(|(a, side)| Some((a, side, chunks.iter().find(|b| b.pos == side.neighbour(a.pos))?)))
}

pub(crate) fn build(world: &World) -> Vec<Chunk> {
    world.chunks().map(|pos| world.chunk(pos).unwrap()).collect()
}

/// The colour of the flat face that owns each piece of one side.
fn flat_colours(chunk: &Chunk, side: Side) -> Vec<seamkit_contract::Colour> {
    let (smooth, flat) = (Mesh::ground(chunk, Shading::Smooth), Mesh::ground(chunk, Shading::Flat));
    let mut places = vec![None; chunk.heights.len()];
    chunk.edge(side).enumerate().for_each(|(place, index)| places[index] = Some(place));
    let mut pieces: Vec<_> = (smooth.triangles().enumerate())
        .filter(|(_, corners)| corners.iter().filter_map(|&index| places[index]).count() == 2)
        .map(|(face, corners)| (corners.iter().filter_map(|&index| places[index]).min(), flat.colours[3 * face]))
        .collect();
    pieces.sort_by_key(|&(place, _)| place);
    assert_eq!(pieces.len(), chunk.edge_pitch(side).cells());
    pieces.into_iter().map(|(_, colour)| colour).collect()
}

proptest! {
    #![proptest_config(config(64, "promises"))]

    /// Promises 1 and 6: the strategy reaches all four quadrants, and 10,000 km.
    #[test]
    fn shared_vertices_have_one_height_and_on_a_seam_it_is_the_base(plan in plan()) {
        let world = plan.world();
        let chunks = build(&world);
        for (a, side, b) in neighbours(&chunks) {
            let meshes = [a, b].map(|chunk| Mesh::ground(chunk, Shading::Smooth));
            let bare = world.edits().base_heights(world.base(), a.pos, Pitch::Half);
            for (here, there) in a.edge(side).zip(b.edge(side.opposite())) {
                prop_assert_eq!(a.point(here), b.point(there));
                prop_assert_eq!(a.heights[here], b.heights[there]);
                prop_assert_eq!(meshes[0].positions[here][1].to_bits(), meshes[1].positions[there][1].to_bits());
                if a.is_outer(side) || a.on_outline(here) {
                    let [i, j] = a.place(here).map(|metres| (2.0 * metres) as usize);
                    prop_assert_eq!(a.heights[here], bare[129 * j + i]);
                    if world.edits().is_empty() {
                        prop_assert_eq!(a.heights[here], world.base().height_at(a.point(here)));
                    }
                }
            }
        }
    }

    /// Promise 2. The sides round a four-kit corner all end in it, so they cover it too.
    #[test]
    fn shared_vertices_have_one_normal_colour_surface_and_water_level(plan in plan()) {
        let chunks = build(&plan.world());
        for (a, side, b) in neighbours(&chunks) {
            for (here, there) in a.edge(side).zip(b.edge(side.opposite())) {
                prop_assert_eq!(a.normals[here].map(f32::to_bits), b.normals[there].map(f32::to_bits));
                prop_assert_eq!(a.colours[here], b.colours[there]);
                prop_assert_eq!(a.surfaces[here], b.surfaces[there]);
                prop_assert_eq!(a.water[here], b.water[there]);
            }
            if a.is_outer(side) && !a.has_holes() && !b.has_holes() {
                prop_assert_eq!(flat_colours(a, side), flat_colours(b, side.opposite()));
            }
        }
        // Chunks that touch only at a corner may have no neighbour in common.
        let mut corners = std::collections::HashMap::new();
        for chunk in &chunks {
            let last = chunk.side() - 1;
            for at in [0, last, last * chunk.side(), last * chunk.side() + last] {
                let vertex = (chunk.heights[at], chunk.normals[at], chunk.colours[at], chunk.water[at]);
                prop_assert_eq!(*corners.entry(chunk.point(at)).or_insert(vertex), vertex);
            }
        }
    }

    /// Promise 4. Each world has a base of its own, so the lone chunk is also built on a cold cache.
    #[test]
    fn a_chunk_is_the_same_alone_and_in_any_order_on_any_thread(plan in plan(), pick in any::<prop::sample::Index>()) {
        let chunks = build(&plan.world());
        let lone = pick.get(&chunks);
        prop_assert!(&plan.world().chunk(lone.pos).unwrap() == lone);

        let mut reversed = plan.clone();
        if let Plan::Quartet(quartet) = &mut reversed {
            quartet.blocks.reverse();
        }
        let world = reversed.world();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
        prop_assert!(pool.install(|| chunks.par_iter().rev().all(|chunk| &world.chunk(chunk.pos).unwrap() == chunk)));
    }

    #[test]
    fn a_block_has_the_same_heights_at_any_pitch_and_without_its_neighbours(quartet in quartet()) {
        let Placement { recipe, extent, .. } = quartet.blocks[0].clone();
        let joined = quartet.world().chunk(extent.last()).unwrap();
        let alone = Quartet { blocks: vec![Placement::new(recipe, extent, Pitch::Four)], ..quartet };
        let coarse = alone.world().chunk(extent.last()).unwrap();
        let stride = joined.pitch.cells() / coarse.pitch.cells();
        for (index, height) in coarse.heights.iter().enumerate() {
            let (i, j) = (index % coarse.side(), index / coarse.side());
            prop_assert_eq!(*height, joined.heights[(j * joined.side() + i) * stride]);
        }
    }
}

#[test]
fn a_block_beyond_ten_thousand_kilometres_is_refused() {
    let forest = seamkit_kits::bundled().get("forest").unwrap();
    let last = ChunkPos::new(ChunkPos::LIMIT, 0);
    let world = |size| {
        let block = Placement::new(forest.clone(), Extent::new(last, [size, 1]), Pitch::Four);
        World::from_blocks(seamkit_contract::Base::from_seed(1), vec![block])
    };
    assert_eq!(world(1).unwrap().chunk(last).unwrap().pos, last);
    assert!(matches!(world(2), Err(WorldError::TooFar { block: 0, chunk, .. }) if chunk == last.offset(1, 0)));
}

#[test]
fn forward_reversed_and_shuffled_orders_give_the_same_chunks_on_one_thread_and_on_four() {
    let text = "pitch = 4\nrivers = 3\nauto = { size = 5, kits = ['forest', 'farm', 'desert', 'reef'] }";
    // Each order gets a world of its own, and so caches that only it has warmed.
    let world = || World::from_toml(text, "w.toml", &seamkit_kits::bundled()).unwrap();
    let expected = build(&world());
    for (stride, threads) in [1, 24, 7].into_iter().flat_map(|stride| [(stride, 1), (stride, 4)]) {
        // No stride shares a factor with 25, so each visits every chunk; 24 is a step backwards.
        let order = Vec::from_iter((1..=25).map(|n| &expected[n * stride % 25]));
        let (world, pool) = (world(), rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
        let same = pool.install(|| order.par_iter().all(|&chunk| world.chunk(chunk.pos).unwrap() == *chunk));
        assert!(same, "a stride of {stride} on {threads} threads");
    }
}

#[test]
fn four_kits_meet_exactly_in_each_quadrant_near_the_origin_and_ten_thousand_kilometres_out() {
    let quadrants = [(1, 1), (1, -1), (-1, 1), (-1, -1)];
    for (x, z) in [2, ChunkPos::LIMIT - 1].into_iter().flat_map(|far| quadrants.map(|(x, z)| (x * far, z * far))) {
        let legend = "{ F = 'forest', D = 'desert', M = 'moon', V = 'volcanic' }";
        let map = format!("map = {{ at = [{x}, {z}], rows = \"FD\\nMV\", legend = {legend} }}");
        let world = World::from_toml(&format!("pitch = 2\n{map}"), "w.toml", &seamkit_kits::bundled()).unwrap();
        let (chunks, mut compared) = (build(&world), 0);
        let vertex = |chunk: &Chunk, n: usize| (chunk.heights[n], chunk.normals[n].map(f32::to_bits), chunk.colours[n]);
        for (a, side, b) in neighbours(&chunks) {
            for (here, there) in a.edge(side).zip(b.edge(side.opposite())) {
                assert_eq!(vertex(a, here), vertex(b, there), "at {}", a.point(here));
                assert_eq!(a.heights[here], world.base().height_at(a.point(here)));
                compared += 1;
            }
        }
        assert_eq!(compared, 4 * 33);
    }
}
