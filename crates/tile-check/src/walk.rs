//! The images in a folder, and in the folders under it.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use seamkit_raster::HeightFormat;

use crate::TileError;

/// Other files that can hold heights. Such a tile must be refused or listed, and not overlooked.
const OTHER_IMAGES: &[&str] =
    &["asc", "bil", "bmp", "dem", "flt", "img", "jp2", "jpeg", "jpg", "pgm", "ter", "tga", "webp"];

#[derive(Clone, Debug)]
pub(crate) struct Image {
    pub path: PathBuf,
    /// The path from the folder that is checked, with `/` between its parts.
    pub name: String,
}

/// By name. Hidden files and folders are left out, and a folder that links lead to twice is read once.
pub(crate) fn images(folder: &Path) -> Result<Vec<Image>, TileError> {
    let (mut images, mut seen, mut open) = (Vec::new(), HashSet::new(), vec![(folder.to_owned(), String::new())]);
    while let Some((folder, prefix)) = open.pop() {
        let failed = |cause| TileError::Folder { folder: folder.clone(), cause };
        if !seen.insert(folder.canonicalize().map_err(failed)?) {
            continue;
        }
        let paths = fs::read_dir(&folder).map_err(failed)?.map(|entry| entry.map(|entry| entry.path()));
        let mut paths = paths.collect::<Result<Vec<_>, _>>().map_err(failed)?;
        paths.sort();
        for path in paths {
            let file = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            if file.starts_with('.') {
                continue;
            }
            if path.is_dir() {
                open.push((path, format!("{prefix}{file}/")));
            } else if is_image(&file) {
                images.push(Image { path, name: format!("{prefix}{file}") });
            }
        }
    }
    images.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(images)
}

fn is_image(file: &str) -> bool {
    let extension = file.rsplit_once('.').map_or("", |(_, extension)| extension);
    HeightFormat::of_name(file).is_some() || OTHER_IMAGES.iter().any(|other| other.eq_ignore_ascii_case(extension))
}
