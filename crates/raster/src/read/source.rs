//! An elevation under one name: a file with its sidecars, a folder of tiles, or a ZIP archive of either.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};

use zip::ZipArchive;

use super::geo::Sidecars;
use super::{HeightFormat, HeightImage, MAX_SAMPLES, ReadError, ReadOptions, extension, mosaic};

/// The most bytes that a file of an archive may have once it is unpacked: 2 GiB.
const MAX_BYTES: u64 = 2 << 30;
/// The most bytes of a sidecar that is text.
const MAX_TEXT_BYTES: u64 = 16 << 20;
/// Tiles may lie so many folders down, as those of a web map do in `zoom/x/y.png`.
const MOST_DEPTH: usize = 2;

/// Where files come from.
pub trait Source {
    /// The bytes of a file.
    fn read(&self, name: &str) -> io::Result<Vec<u8>>;

    /// The names in a folder, each folder's with a `/` after it. There are none if it is no folder.
    fn list(&self, folder: &str) -> Vec<String>;

    /// The length of a file, if that can be told without reading it.
    fn size(&self, _name: &str) -> Option<u64> {
        None
    }
}

/// Reads the heights that `name` stands for, as one image.
pub fn read_elevation(source: &dyn Source, name: &str, options: &ReadOptions) -> Result<HeightImage, ReadError> {
    let unread = match source.read(name) {
        Ok(bytes) => {
            let folder = &name[..name.rfind(['/', '\\']).map_or(0, |at| at + 1)];
            return read_file(source, &Listing::of(source, folder), name, &bytes, options);
        }
        Err(error) => error,
    };
    let folder = format!("{}/", name.trim_end_matches(['/', '\\']));
    if name.is_empty() || source.list(&folder).is_empty() {
        return Err(unread.into());
    }
    read_folder(source, &folder, options)
}

/// The paths of what some folders hold, under their lower case.
#[derive(Default)]
struct Listing(BTreeMap<String, Vec<String>>);

impl Listing {
    fn of(source: &dyn Source, folder: &str) -> Listing {
        let mut listing = Listing::default();
        listing.add(source, folder);
        listing
    }

    fn add(&mut self, source: &dyn Source, folder: &str) -> Vec<String> {
        // Systems leave hidden files beside the real ones, with the same extensions.
        let names = source.list(folder).into_iter().filter(|name| !name.starts_with('.') && name != "__MACOSX/");
        let mut paths = Vec::from_iter(names.map(|name| format!("{folder}{name}")));
        paths.sort();
        paths.iter().for_each(|path| self.0.entry(path.to_lowercase()).or_default().push(path.clone()));
        paths
    }

    /// The path itself, or else one that differs only in letter case.
    fn find(&self, path: &str) -> Option<&String> {
        let alike = self.0.get(&path.to_lowercase())?;
        alike.iter().find(|other| *other == path).or(alike.first())
    }
}

fn read_file(
    source: &dyn Source,
    beside: &Listing,
    name: &str,
    bytes: &[u8],
    options: &ReadOptions,
) -> Result<HeightImage, ReadError> {
    if is_zip(name) {
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| {
            ReadError::Unusable(format!("the archive is damaged or cut short ({error}); download it again"))
        })?;
        return read_folder(&Archive(archive), "", options);
    }
    let read = |path: &String| read_sidecar(source, path).map_err(|error| error.within(path));
    super::decode(bytes, options, Sidecars { name, find: &|path| beside.find(path).map(read).transpose() })
}

fn read_sidecar(source: &dyn Source, path: &str) -> Result<Vec<u8>, ReadError> {
    let check = |length: u64| {
        if length <= MAX_TEXT_BYTES || extension(path) == "msk" {
            return Ok(());
        }
        let most = MAX_TEXT_BYTES >> 20;
        Err(ReadError::Unusable(format!("a sidecar may have {most} MiB of text; export it again, or delete it")))
    };
    source.size(path).map_or(Ok(()), check)?;
    let bytes = source.read(path)?;
    check(bytes.len() as u64).map(|()| bytes)
}

fn read_folder(source: &dyn Source, folder: &str, options: &ReadOptions) -> Result<HeightImage, ReadError> {
    let (mut listing, mut paths) = (Listing::default(), vec![folder.to_string()]);
    for _ in 0..=MOST_DEPTH {
        if paths.iter().all(|path| rank(path).is_none()) {
            let folders = paths.iter().filter(|path| path.is_empty() || path.ends_with('/'));
            paths = folders.flat_map(|folder| listing.add(source, folder)).collect();
        }
    }
    let best = paths.iter().filter_map(|path| rank(path)).min().ok_or_else(|| {
        ReadError::Unusable("it holds no elevation file; name the folder that the tiles are in, or one file".into())
    })?;
    let (mut tiles, mut samples) = (Vec::new(), 0);
    for path in paths.iter().filter(|path| rank(path) == Some(best)) {
        let (name, bytes) = (&path[folder.len()..], source.read(path).map_err(ReadError::from));
        let tile = bytes.and_then(|bytes| read_file(source, &listing, path, &bytes, options));
        let tile = tile.map_err(|error| error.within(name))?;
        // Edges that are shared count twice here.
        samples += tile.samples.len() as u64;
        if samples > options.max_samples + options.max_samples / 8 {
            let why = format!("its tiles have more than {MAX_SAMPLES} samples in all; take fewer, or scale them down");
            return Err(ReadError::Unusable(why));
        }
        tiles.push((name, tile));
    }
    mosaic::join(tiles, options)
}

/// Only the files of the lowest rank in a folder are its tiles. Pictures beside elevation models are previews of them.
fn rank(path: &str) -> Option<u8> {
    match HeightFormat::of_name(path) {
        _ if path.ends_with('/') => None,
        Some(HeightFormat::Png) => Some(1),
        Some(HeightFormat::Jpeg | HeightFormat::Bmp | HeightFormat::Tga | HeightFormat::WebP) => Some(2),
        Some(_) => Some(0),
        // An archive is often left beside what was unpacked from it. Only an SRTM tile is known by its name.
        None => (is_zip(path) && path.to_lowercase().contains("hgt")).then_some(0),
    }
}

fn is_zip(name: &str) -> bool {
    extension(name) == "zip"
}

/// A ZIP archive as a folder, without the archives in it.
struct Archive<'a>(ZipArchive<Cursor<&'a [u8]>>);

impl Source for Archive<'_> {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        let (mut archive, mut bytes) = (self.0.clone(), Vec::new());
        let file = archive.by_name(name).map_err(|error| io::Error::other(format!("{error}; unpack it yourself")))?;
        let length = file.size();
        if length > MAX_BYTES {
            return Err(io::Error::other(format!("it is over the limit of {} GiB", MAX_BYTES >> 30)));
        }
        // Reading to the very end checks the sum.
        file.take(length + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn size(&self, name: &str) -> Option<u64> {
        Some(self.0.clone().by_name(name).ok()?.size())
    }

    fn list(&self, folder: &str) -> Vec<String> {
        names_in(folder, self.0.file_names().filter(|name| !is_zip(name)))
    }
}

/// What [`Source::list`] gives for a folder, when these are the paths of all files.
pub fn names_in<'a>(folder: &str, paths: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let names = paths.into_iter().filter_map(|path| path.strip_prefix(folder)?.split_inclusive('/').next());
    let mut sorted = std::collections::BTreeSet::new();
    sorted.extend(names);
    sorted.into_iter().map(Into::into).collect()
}
