//! `seamkit block`: one block of a kit as a closed solid.

use std::path::PathBuf;

use indicatif::{HumanBytes, HumanCount};
use seamkit_build::{overwrite_pieces, write_pieces};
use seamkit_contract::{CHUNK_SIZE, Pitch, Registry};
use seamkit_formats::{Format, Origin};
use seamkit_pack::Kits;
use seamkit_world::{Extent, Solid};

use crate::lone::{Lone, LoneArgs};
use crate::options::{MeshArgs, ShadingArg};
use crate::{Error, place, terminal};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// A kit's name, a kit file, or a kit's crate
    kit: String,
    /// The file to write; its ending chooses the format: .glb, .obj, .fbx or .usdz
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Replace that file even if it is not of that format, and an OBJ's MTL even if it is not seamkit's
    #[arg(long)]
    overwrite: bool,
    #[command(flatten)]
    lone: LoneArgs,
    /// Metres between the vertices on the block's edge, to join blocks of a finer pitch [default: its pitch]
    #[arg(long, value_name = "P", allow_negative_numbers = true, value_parser = super::build::pitch)]
    edge_pitch: Option<Pitch>,
    /// How the ground is lit
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    shading: ShadingArg,
    /// Leave out trees, rocks and other scattered objects
    #[arg(long)]
    no_scatter: bool,
    #[command(flatten)]
    mesh: MeshArgs,
}

pub(crate) fn run(args: Args, registry: &Registry) -> Result<(), Error> {
    let ending = args.out.extension().unwrap_or_default();
    let Some(&format) = Format::MESHES.iter().find(|format| ending.eq_ignore_ascii_case(format.extension())) else {
        let file = terminal::path(&args.out);
        return Err(Error::new(format!(
            "--out is `{file}`, and must be a file whose name ends in .glb, .obj, .fbx or .usdz"
        )));
    };
    args.mesh.check(&[format])?;
    let lone = args.lone.resolve(Kits::new(registry).add_one(&args.kit)?)?;
    let size = lone.size.unwrap_or(1);
    let pitch = Solid::fit_stitched(size, lone.pitch, args.edge_pitch)?;
    let edge_pitch = args.edge_pitch.unwrap_or(pitch);
    let place = place::settle(&lone, size, pitch)?.extent().at;
    let Lone { recipe, base, .. } = lone;
    let (kit, seed) = (recipe.description().clone(), base.settings().seed);

    let mut solid = Solid::build_stitched(base, recipe, place, size, pitch, edge_pitch, args.shading.into())?;
    if args.no_scatter {
        solid.pieces.iter_mut().for_each(|piece| piece.scatter.clear());
    }
    let write = if args.overwrite { overwrite_pieces } else { write_pieces };
    let written = write(&args.out, format, &solid.pieces, args.mesh.into())?;
    args.mesh.report_origin(Origin::Auto.chunk(Extent::new(place, [size; 2])));
    let files = String::from_iter(written.iter().map(|file| {
        let path = args.out.with_file_name(&file.name);
        format!("\n  {} ({})", terminal::path(&path), HumanBytes(file.bytes))
    }));
    let edges = if edge_pitch == pitch { String::new() } else { format!(" ({edge_pitch} m on its edge)") };
    terminal::print(format_args!(
        "Built {} m of {} at chunk {place}, with seed {seed} and a pitch of {pitch} m{edges}: {} ground triangles.{files}",
        size * CHUNK_SIZE as u32,
        kit.name,
        HumanCount(solid.triangles() as u64),
    ))
}
