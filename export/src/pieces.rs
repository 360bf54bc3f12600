//! A few pieces, such as those of a [`Solid`](seamkit_world::Solid), as one file.

use std::io::{self, Write};
use std::path::Path;

use seamkit_world::Piece;

use crate::build::Output;
use crate::digest::Digest;
use crate::format::{Format, WORLD};
use crate::frame::{Frame, MeshOptions, Origin};
use crate::obj;
use crate::output::{FileKind, OutputError, Outputs, Protection, Provenance, Role, destination, folder_and_name};

/// Writes pieces to `path` by rename, and makes its folder if need be. An OBJ gets an MTL of the same name beside it.
///
/// A file at `path` is replaced only if it is of this format, and an MTL only if it is seamkit's own and unaltered.
///
/// # Errors
/// If the pieces pass the format's limit, or a file may not be replaced or cannot be written. Everything is then as it
/// was.
pub fn write_pieces(
    path: impl AsRef<Path>,
    format: Format,
    pieces: &[Piece],
    options: MeshOptions,
) -> Result<Vec<Output>, OutputError> {
    write(path.as_ref(), format, pieces, options, Protection::new(false))
}

/// [`write_pieces`], which replaces whatever files have those names.
///
/// # Errors
/// If the pieces pass the format's limit, or a file cannot be written. Everything is then as it was.
pub fn overwrite_pieces(
    path: impl AsRef<Path>,
    format: Format,
    pieces: &[Piece],
    options: MeshOptions,
) -> Result<Vec<Output>, OutputError> {
    write(path.as_ref(), format, pieces, options, Protection::new(true))
}

fn write(
    path: &Path,
    format: Format,
    pieces: &[Piece],
    options: MeshOptions,
    protection: Protection,
) -> Result<Vec<Output>, OutputError> {
    let (folder, name) = folder_and_name(path)?;
    let stem = path.file_stem().unwrap_or(name).to_string_lossy();
    let companion = format.companion(&stem);
    if companion.is_some() && stem.contains(char::is_control) {
        return Err(OutputError::UnfitName(path.into()));
    }
    let beside = companion.iter().map(|(name, text)| {
        let path = folder.join(name);
        let role = Role::Unnamed(provenance(&path, text));
        (path, role)
    });
    protection.check([(path.into(), Role::Named(FileKind::Geometry(format)))].into_iter().chain(beside))?;

    let (frame, real) = (Frame::of_pieces(options, pieces), destination(path));
    let target = if real == path { Path::new(name) } else { &real };
    let outputs = Outputs::open(folder)?;
    let mut files = vec![(
        name.to_string_lossy().into(),
        outputs.stage(target, |file| file.write_all(&format.encode(pieces, frame, &stem)?))?,
    )];
    if let Some((name, text)) = companion {
        let staged = outputs.stage(&name, |file| file.write_all(text.as_bytes()))?;
        files.push((name, staged));
    }
    let (written, staged) =
        files.into_iter().map(|(name, it)| (Output { name, files: 1, bytes: it.bytes }, it)).unzip();
    outputs.commit(staged)?;
    Ok(written)
}

/// An MTL has the same text for every OBJ, so it needs no record.
fn provenance(path: &Path, text: &str) -> Provenance {
    let ours = [text, obj::WHITE_LIBRARY].map(|text| Digest::of(text.as_bytes()));
    let is_ours = path.is_file() && Digest::of_file(path).is_ok_and(|found| ours.contains(&found));
    if is_ours { Provenance::Unaltered } else { Provenance::Unknown }
}

/// The GLB of some pieces, in memory.
///
/// Here [`Origin::Auto`] is always the world's own zero, so that the GLBs of separate calls fit together. Positions in a
/// GLB count from their chunk, so the file is exact at any distance.
///
/// # Errors
/// If there are none, or they pass the format's limit of 4 GB.
pub fn to_glb(pieces: &[Piece], mut options: MeshOptions) -> io::Result<Vec<u8>> {
    if options.origin == Origin::Auto {
        options.origin = Origin::World;
    }
    Format::Glb.encode(pieces, Frame::of_pieces(options, pieces), WORLD)
}
