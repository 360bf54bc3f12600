//! Reads tiles, and keeps the rims that were read last.

use std::collections::{HashMap, VecDeque};
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::{fs, io};

use seamkit_raster::{Depth, HeightFormat, HeightImage, MAX_SAMPLES, ReadOptions, read_heights};

use crate::rim::{Rim, swapped};
use crate::set::Set;
use crate::{ImageError, TileError};

/// The bytes of rims that are kept: enough for two rows of 1,000 tiles of 513 samples.
const BUDGET: usize = 128 << 20;
/// How many times rougher ground is with its bytes the wrong way round, at the least.
const ROUGHER: f64 = 3.0;

pub(crate) struct Store<'a> {
    set: &'a Set,
    pub options: ReadOptions,
    pub budget: usize,
    kept: Mutex<Kept>,
}

#[derive(Default)]
struct Kept {
    rims: HashMap<usize, Arc<Rim>>,
    oldest_first: VecDeque<usize>,
    bytes: usize,
}

/// What is remembered of every tile.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Summary {
    pub size: [u32; 2],
    pub format: HeightFormat,
    pub depth: Depth,
    pub range: Option<[f32; 2]>,
    /// Whether its bytes are the wrong way round, if that shows.
    pub swapped: Option<bool>,
}

impl Summary {
    pub(crate) fn is_flat(&self) -> bool {
        self.range.is_none_or(|[low, high]| low == high)
    }
}

impl<'a> Store<'a> {
    pub(crate) fn new(set: &'a Set, options: ReadOptions) -> Store<'a> {
        Store { set, options, budget: BUDGET, kept: Mutex::default() }
    }

    pub(crate) fn summary(&self, tile: usize) -> Result<Summary, TileError> {
        let image = read(&self.set.tiles[tile].path, &self.options)?;
        self.keep(tile, &image);
        let HeightImage { width, height, format, depth, .. } = image;
        Ok(Summary { size: [width, height], format, depth, range: image.range(), swapped: looks_swapped(&image) })
    }

    pub(crate) fn rim(&self, tile: usize) -> Result<Arc<Rim>, TileError> {
        let kept = self.kept.lock().expect("nothing panics with the lock").rims.get(&tile).cloned();
        kept.map_or_else(|| Ok(self.keep(tile, &read(&self.set.tiles[tile].path, &self.options)?)), Ok)
    }

    fn keep(&self, tile: usize, image: &HeightImage) -> Arc<Rim> {
        let rim = Arc::new(Rim::of(image));
        let mut kept = self.kept.lock().expect("nothing panics with the lock");
        if kept.rims.insert(tile, rim.clone()).is_none() {
            kept.oldest_first.push_back(tile);
            kept.bytes += rim.bytes();
        }
        while kept.bytes > self.budget
            && let Some(oldest) = kept.oldest_first.pop_front()
        {
            kept.bytes -= kept.rims.remove(&oldest).map_or(0, |rim| rim.bytes());
        }
        rim
    }
}

pub(crate) fn read(path: &Path, options: &ReadOptions) -> Result<HeightImage, TileError> {
    let bytes = fs::metadata(path).and_then(|file| match file.len() {
        _ if !file.is_file() => Err(io::Error::other("it is not a plain file")),
        length if length > 8 * MAX_SAMPLES => Err(io::Error::other(format!("{length} bytes are too many for a tile"))),
        _ => fs::read(path),
    });
    let bytes = bytes.map_err(|cause| TileError::File { path: path.into(), cause })?;
    read_heights(&bytes, &path.to_string_lossy(), options)
        .map_err(|cause| TileError::Image { path: path.into(), cause: ImageError(cause) })
}

/// With its bytes swapped, ground is far rougher, and leaps by half the scale wherever its low byte wraps.
fn looks_swapped(image: &HeightImage) -> Option<bool> {
    let (samples, width) = (&image.samples, image.width as usize);
    // Eight bits widened to 16 have a low byte of zero, and would be smoother still if swapped.
    if !matches!(image.depth, Depth::U16 | Depth::I16) || samples.iter().all(|&sample| sample as i32 & 0xff == 0) {
        return None;
    }
    let roughness = |value: &dyn Fn(f32) -> f32| {
        let rows = samples.chunks(width).zip(samples.chunks(width).skip(1)).step_by(samples.len() / 65_536 + 1);
        let pairs = rows.flat_map(|(row, next)| row.iter().zip(&row[1..]).chain(row.iter().zip(next)));
        let steps = pairs.map(|(&a, &b)| f64::from((value(a) - value(b)).abs())).filter(|step| !step.is_nan());
        steps.fold((0.0, false), |(sum, leaps), step| (sum + step, leaps || step > 32_768.0))
    };
    match (roughness(&|sample| sample), roughness(&|sample| swapped(sample, image.depth))) {
        ((as_read, true), (other, _)) if as_read > ROUGHER * other => Some(true),
        ((as_read, _), (other, true)) if other > ROUGHER * as_read => Some(false),
        _ => None,
    }
}

#[cfg(test)]
impl Store<'_> {
    pub(crate) fn bytes_kept(&self) -> usize {
        self.kept.lock().unwrap().rims.values().map(|rim| rim.bytes()).sum()
    }
}
