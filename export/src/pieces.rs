//! A few pieces, such as those of a [`Solid`](seamkit_world::Solid), as one file.

use std::io::{self, Write};
use std::path::Path;

use seamkit_world::Piece;

use crate::build::Output;
use crate::format::{Format, WORLD};
use crate::frame::{Frame, MeshOptions};
use crate::output::{OutputError, Outputs, folder_and_name};

/// Writes pieces to `path` by rename, and makes its folder if need be. An OBJ gets an MTL of the same name beside it.
///
/// # Errors
/// If the pieces pass the format's limit, or a file cannot be written. Everything is then as it was.
pub fn write_pieces(
    path: impl AsRef<Path>,
    format: Format,
    pieces: &[Piece],
    options: MeshOptions,
) -> Result<Vec<Output>, OutputError> {
    let path = path.as_ref();
    let (folder, name) = folder_and_name(path)?;
    let stem = path.file_stem().unwrap_or(name).to_string_lossy();
    let companion = format.companion(&stem);
    if companion.is_some() && stem.contains(char::is_control) {
        return Err(OutputError::UnfitName(path.into()));
    }
    let frame = Frame::of_pieces(options, pieces);
    let outputs = Outputs::open(folder)?;
    let mut files = vec![(
        name.to_string_lossy().into(),
        outputs.stage(name, |file| file.write_all(&format.encode(pieces, frame, &stem)?))?,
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

/// The GLB of some pieces, in memory.
///
/// # Errors
/// If there are none, or they pass the format's limit of 4 GB.
pub fn to_glb(pieces: &[Piece], options: MeshOptions) -> io::Result<Vec<u8>> {
    Format::Glb.encode(pieces, Frame::of_pieces(options, pieces), WORLD)
}
