//! Memory and work grow no faster than the job. Work is counted in allocations, which each part of the base makes.

use std::sync::Arc;

use allocation_counter::measure;
use seamkit_contract::{ChunkPos, Edit, Pitch, Point, Road};
use seamkit_world::{Extent, World};

use crate::layouts::read;

/// Blocks of one chunk, half of them with a clearing.
fn chequered(side: usize) -> String {
    let row = |z: usize| String::from_iter((0..side).map(|x| ['F', 'D'][(x + z) % 2]).chain(['\n']));
    let legend = "[map.legend]\nF = { kit = 'forest', knobs = { clearing = 30 } }\nD = 'desert'";
    format!("[map]\nrows = '''\n{}'''\n{legend}", String::from_iter((0..side).map(row)))
}

#[test]
fn a_block_takes_a_few_hundred_bytes() {
    let text = chequered(200);
    let memory = measure(|| {
        let world = read(&text).unwrap();
        assert_eq!(world.at_pitch(Pitch::Four).unwrap().blocks().len(), 40_000);
    });
    assert!(memory.bytes_max < 300 * 40_000, "{memory:?}");
}

#[test]
fn blocks_that_scatter_on_one_chunk_have_layers_and_clearings_of_their_own() {
    let block =
        |n: i32| format!("[[block]]\nkit = 'forest'\nat = [{}, {}]\nknobs = {{ clearing = 30 }}\n", n % 9, n / 9);
    let [drawn, listed] = [chequered(9), (0..81).map(block).collect()].map(|text| read(&text).unwrap());
    for world in [drawn.at_pitch(Pitch::Two).unwrap(), drawn, listed] {
        let layer = |pos| Some(Arc::as_ptr(&world.block_at(pos)?.layers()[0]));
        let distinct = |chunks: Extent| std::collections::BTreeSet::from_iter(chunks.chunks().filter_map(layer)).len();
        assert!(distinct(world.extent()) < 20);
        for at in Extent::new(ChunkPos::new(0, 0), [7, 7]).chunks() {
            assert_eq!(distinct(Extent::new(at, [3, 3])), 9);
            assert!(world.block_at(at).unwrap().clearing().is_none_or(|it| it.centre == at.centre()));
        }
    }
}

#[test]
fn a_long_road_reads_the_base_once() {
    let world = || -> World { read("rivers = 0\n[[block]]\nkit = 'farm'\nat = [0, 0]").unwrap() };
    let work = |points: i32| {
        let (mut world, road) = (world(), Road::new((0..points).map(|n| Point::new(f64::from(n) * 9.0, 32.0))));
        measure(|| assert!(world.add_edit(Edit::Road(road)).is_ok())).count_total
    };
    let (short, long) = (work(1000), work(10_000));
    assert!(short > 1000 && long < 12 * short, "{short} and {long}");
}
