//! Makes a world in code, meshes one chunk as a game would, and writes the whole of it to a folder.
//!
//! `cargo run --example build_a_world [FOLDER]`. The default folder is `out`.

use std::error::Error;

use seamkit::export::Build;
use seamkit::kits::{Forest, Reef};
use seamkit::{Base, ChunkPos, Extent, Mesh, Pitch, Placement, Recipe, Shading, World};

fn main() -> Result<(), Box<dyn Error>> {
    // With this seed, the shore lies along the seam between the blocks. `World::load` reads the like from a file.
    let forest = Recipe::new(Forest)?.with("clearing", 30.0)?;
    let blocks = vec![
        Placement::new(forest, Extent::new(ChunkPos::new(0, 0), [4, 3]), Pitch::One),
        Placement::new(Recipe::new(Reef)?, Extent::new(ChunkPos::new(0, 3), [4, 2]), Pitch::One),
    ];
    let world = World::from_blocks(Base::from_seed(2707), blocks)?;

    // Any chunk can be built alone, on any thread, and still meets its neighbours exactly.
    let chunk = world.chunk(ChunkPos::new(1, 2))?;
    println!("chunk [1, 2] has {} triangles", Mesh::ground(&chunk, Shading::Smooth).triangles().len());

    let folder = std::env::args_os().nth(1).unwrap_or("out".into());
    let summary = Build::default().run(&world, &folder, &|_| {})?;
    println!(
        "wrote {} chunks to {}; {} shared edges are equal",
        summary.chunks,
        folder.display(),
        summary.edges_compared
    );
    Ok(())
}
