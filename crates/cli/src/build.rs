//! `seamkit build`: a world file to a folder of meshes or heightfields, a picture and a manifest.

use std::path::PathBuf;

use seamkit_build::{Build, BuildError, Shard};
use seamkit_contract::{Pitch, Registry};
use seamkit_formats::{Bake, Format, TileSize};
use seamkit_output::OutputError;
use seamkit_world::World;

use crate::options::{BackdropArg, MeshArgs, ShadingArg, Threads};
use crate::region::{RegionArg, USUAL_BUILD};
use crate::{Error, open_seam, report, terminal};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The world file
    world: PathBuf,
    /// The folder to write into; only files that seamkit wrote, and that are unaltered, are replaced
    #[arg(long, value_name = "DIR", default_value = "out")]
    out: PathBuf,
    #[command(flatten)]
    region: RegionArg,
    /// The formats of the geometry, with commas between
    #[arg(long, value_enum, value_delimiter = ',', ignore_case = true, default_value = "glb")]
    format: Vec<FormatArg>,
    /// Write a file for each chunk, and heightfields as tiles
    #[arg(long)]
    split: bool,
    /// Write heightfields as tiles of this many cells: 64, 128 and so on to 4096 [default with --split: up to 1024]
    #[arg(long, value_name = "CELLS", allow_negative_numbers = true)]
    tile_size: Option<TileSize>,
    /// Rebuild every block with this many metres between vertices [default for heightfields: the finest block's]
    #[arg(long, value_name = "P", allow_negative_numbers = true, value_parser = pitch)]
    pitch: Option<Pitch>,
    /// Give the ground of each chunk three levels of detail, and list their switch distances in the manifest
    #[arg(long)]
    lod: bool,
    /// How the ground is lit
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    shading: ShadingArg,
    /// Write the materials' textures as PNGs, and their weights into GLB files and beside heightfields
    #[arg(long)]
    materials: bool,
    /// Bake the ground's materials into textures of the meshes, with this many pixels a metre: 0.25 to 32
    #[arg(long, value_name = "PIXELS", allow_negative_numbers = true, value_parser = bake)]
    bake: Option<Bake>,
    /// Leave out trees, rocks and other scattered objects
    #[arg(long)]
    no_scatter: bool,
    #[command(flatten)]
    backdrop: BackdropArg,
    /// Leave out preview.png
    #[arg(long)]
    no_preview: bool,
    /// Write only the I-th of N shares of the tiles, counted from 1; it implies --split, and `seamkit merge` finishes
    #[arg(long, value_name = "I/N", allow_hyphen_values = true)]
    shard: Option<Shard>,
    /// Build and write every tile again, even those that the folder has already
    #[arg(long)]
    force: bool,
    /// Replace files with an output's name even if seamkit did not write them, or they have changed since
    #[arg(long)]
    overwrite: bool,
    #[command(flatten)]
    mesh: MeshArgs,
    #[command(flatten)]
    threads: Threads,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum FormatArg {
    /// Binary glTF
    Glb,
    /// Wavefront OBJ, with an MTL
    Obj,
    /// Binary FBX
    Fbx,
    /// Universal Scene Description, as a package
    Usdz,
    /// A line of JSON for each scattered object
    Instances,
    /// 16-bit PNG heights, with maps of surface, colour, normal, water, kit and scatter
    Heightmap,
    /// A terrain for Unity: RAW heights and splat maps
    Unity,
    /// A landscape for Unreal: 16-bit PNG heights and layers
    Unreal,
    /// Regions for Godot's Terrain3D: EXR heights, control and colour
    Godot,
}

pub(crate) fn pitch(text: &str) -> Result<Pitch, &'static str> {
    text.trim().parse().ok().and_then(Pitch::from_metres).ok_or("a pitch is 0.5, 1, 2 or 4")
}

fn bake(text: &str) -> Result<Bake, String> {
    let bake = text.trim().parse().ok().and_then(Bake::new);
    bake.ok_or_else(|| format!("give pixels a metre, from {} to {}; 8 suits most worlds", Bake::LEAST, Bake::MOST))
}

pub(crate) fn run(args: Args, registry: &Registry) -> Result<(), Error> {
    let world = World::load(&args.world, registry)?;
    terminal::warn(&world.warnings());
    let world = args.region.of(world, USUAL_BUILD, None)?;
    let mut build = Build::default();
    build.formats = args.format.into_iter().map(Format::from).collect();
    build.shading = args.shading.into();
    build.mesh = args.mesh.into();
    (build.split, build.tile_size, build.pitch) = (args.split, args.tile_size, args.pitch);
    (build.scatter, build.lod) = (!args.no_scatter, args.lod);
    (build.shard, build.force, build.program) = (args.shard, args.force, this_program());
    (build.overwrite, build.materials, build.bake) = (args.overwrite, args.materials, args.bake);
    build.backdrop = args.backdrop.backdrop;
    build.preview.take_if(|_| args.no_preview);
    if build.lod && !build.formats.iter().any(|format| Format::MESHES.contains(format)) {
        return Err(Error::new("--lod is for meshes; add --format glb, obj, fbx or usdz, or drop it"));
    }
    if build.bake.is_some() && !build.formats.iter().any(|format| Format::MESHES.contains(format)) {
        return Err(Error::new(
            "--bake is for meshes; add --format glb, obj, fbx or usdz, or give --materials instead",
        ));
    }
    if build.materials && !build.formats.iter().any(|&format| format == Format::Glb || format.is_heightfield()) {
        return Err(Error::new(
            "--materials is for GLB files and heightfields, which can hold weights; write one, or give --bake 8 instead",
        ));
    }
    if !build.scatter && build.formats.contains(&Format::Instances) {
        return Err(Error::new("--format instances lists what --no-scatter leaves out; drop one of them"));
    }
    if build.tile_size.is_some() && !build.formats.iter().any(|format| format.is_heightfield()) {
        return Err(Error::new(
            "--tile-size is for heightfields; add --format heightmap, unity, unreal or godot, or drop it",
        ));
    }
    if build.backdrop.is_some() && build.shard.is_some() {
        return Err(Error::new("a shard writes no backdrop; give --backdrop to `seamkit merge` instead"));
    }
    args.mesh.check(&build.formats)?;

    let run = || report::watch(|progress| build.run(&world, &args.out, progress), is_busy);
    let explained = |error| open_seam::explain(&error, &args.world).map_or_else(|| error.into(), Error::new);
    let summary = args.threads.install(run)?.map_err(explained)?;
    let title = match args.shard {
        Some(shard) => format!("Built shard {shard}, with {}", report::counted(summary.chunks, "chunk")),
        None => format!("Built {}", report::size(&world, &summary)),
    };
    args.mesh.report_origin(summary.origin);
    report::print(&title, &summary, &args.out)?;
    if args.shard.is_some() {
        if summary.chunks == 0 && build.formats.iter().any(|format| format.is_heightfield()) {
            terminal::note("there are more shards than heightfield tiles; a smaller --tile-size would give each some");
        }
        terminal::note("once every shard is built, `seamkit merge` writes the manifest and the preview");
    }
    Ok(())
}

/// Whether another build has the folder.
pub(crate) fn is_busy(error: &BuildError) -> bool {
    matches!(error, BuildError::Output(OutputError::Busy(_)))
}

/// Changes whenever this program is compiled or installed again, and so whenever a kit's code does.
pub(crate) fn this_program() -> Option<String> {
    let path = std::env::current_exe().ok()?;
    let file = path.metadata().ok()?;
    let written = file.modified().ok()?.duration_since(std::time::UNIX_EPOCH).ok()?;
    Some(format!("{} {} {}", path.display(), file.len(), written.as_nanos()))
}

impl From<FormatArg> for Format {
    fn from(format: FormatArg) -> Format {
        match format {
            FormatArg::Glb => Format::Glb,
            FormatArg::Obj => Format::Obj,
            FormatArg::Fbx => Format::Fbx,
            FormatArg::Usdz => Format::Usdz,
            FormatArg::Instances => Format::Instances,
            FormatArg::Heightmap => Format::Heightmap,
            FormatArg::Unity => Format::Unity,
            FormatArg::Unreal => Format::Unreal,
            FormatArg::Godot => Format::Godot,
        }
    }
}
