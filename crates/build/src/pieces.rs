//! A few pieces, such as those of a [`Solid`](seamkit_world::Solid), as one file.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use seamkit_formats::{Format, Frame, MeshOptions, files, signature};
use seamkit_output::{FileKind, OutputError, Outputs, Protection, Provenance, Role, destination, folder_and_name};
use seamkit_world::Piece;

use crate::Output;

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
    let companion = files::companion(format, &stem);
    if companion.is_some() && stem.contains(char::is_control) {
        return Err(OutputError::UnfitName(path.into()));
    }
    let beside = companion.iter().map(|(name, _)| {
        let path = folder.join(name);
        let role = Role::Unnamed(provenance(&path));
        (path, role)
    });
    let (kind, is_one) = signature(format);
    protection.check([(path.into(), Role::Named(FileKind::new(kind, is_one)))].into_iter().chain(beside))?;

    let (frame, real) = (Frame::of_pieces(options, pieces), destination(path));
    let target = if real == path { Path::new(name) } else { &real };
    let outputs = Outputs::open(folder)?;
    let mut made = vec![(
        name.to_string_lossy().into(),
        outputs.stage(target, |file| file.write_all(&files::encode(format, pieces, frame, &stem)?))?,
    )];
    if let Some((name, text)) = companion {
        let staged = outputs.stage(&name, |file| file.write_all(text.as_bytes()))?;
        made.push((name, staged));
    }
    let (written, staged) = made.into_iter().map(|(name, it)| (Output { name, files: 1, bytes: it.bytes }, it)).unzip();
    outputs.commit(staged)?;
    Ok(written)
}

fn provenance(companion: &Path) -> Provenance {
    /// Several times the length of any companion.
    const MOST_BYTES: u64 = 16 << 20;
    let mut bytes = Vec::new();
    let read = |file: File| file.take(MOST_BYTES).read_to_end(&mut bytes);
    let is_ours = companion.is_file() && File::open(companion).and_then(read).is_ok() && files::is_companion(&bytes);
    if is_ours { Provenance::Unaltered } else { Provenance::Unknown }
}
