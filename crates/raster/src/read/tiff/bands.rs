//! The pixels of one image of a TIFF, in strips or tiles, with their bands together or apart.

use tiff::TiffError;
use tiff::decoder::{ChunkType, DecodingResult};
use tiff::tags::Tag;

use super::chunk::{Chunk, Coding};
use super::{FORMAT, Tiff, failure};
use crate::read::{Depth, ReadError, ReadOptions};

const SEPARATE_PLANES: u32 = 2;
/// The most bytes that one strip or tile may unpack to.
const MOST_CHUNK_BYTES: u64 = 2 << 30;
/// A tile may be larger than its image, up to this many pixels.
const LARGE_TILE: u64 = 4096 * 4096;

pub(super) struct Bands {
    pub size: [u32; 2],
    /// Values for each pixel.
    pub count: usize,
    pub bits: u32,
    pub depth: Depth,
    coding: Coding,
    chunk_rows: u32,
    /// The offset and the length of each chunk, plane after plane.
    chunks: Vec<(u64, u64)>,
}

impl Bands {
    /// Of the image that `tiff` is at, if the file can hold it.
    pub(super) fn of(tiff: &mut Tiff, options: &ReadOptions) -> Result<Bands, ReadError> {
        let bytes = *tiff.inner().get_ref();
        let (width, height) = tiff.dimensions().map_err(|error| failure(error, bytes))?;
        let size = options.admit(FORMAT, width.into(), height.into())?;
        let chunks = chunk_places(tiff, bytes)?;
        let count = tiff.get_tag_u32(Tag::SamplesPerPixel).unwrap_or(1);
        let is_planar = tiff.get_tag_u32(Tag::PlanarConfiguration).is_ok_and(|it| it == SEPARATE_PLANES);
        let coding = Coding::of(tiff, if is_planar { 1 } else { count })?;
        let chunk_rows = tiff.chunk_dimensions().1;
        let chunk_rows = if tiff.get_chunk_type() == ChunkType::Strip { chunk_rows.min(height) } else { chunk_rows };
        let depth = match (coding.sample_format, coding.bits) {
            (3, _) => Depth::Float,
            (1, ..=8) => Depth::U8,
            (1, 16) => Depth::U16,
            (2, 16) => Depth::I16,
            _ => Depth::Integer,
        };
        let bands = Bands { size, count: count as usize, bits: coding.bits, depth, coding, chunk_rows, chunks };

        let most_pixels = LARGE_TILE.max(4 * u64::from(width) * u64::from(height));
        let is_too_short = |(index, &(_, length)): (usize, &(u64, u64))| {
            (1..bands.coding.least_packed(bands.area(index % bands.per_plane()).1[1])).contains(&length)
        };
        if u64::from(bands.coding.width) * u64::from(chunk_rows) > most_pixels
            || bands.coding.length(chunk_rows) > MOST_CHUNK_BYTES
            || bands.chunks.iter().enumerate().any(is_too_short)
        {
            return Err(ReadError::damaged(FORMAT, format!("its data cannot hold {width} by {height} pixels")));
        }
        Ok(bands)
    }

    /// Hands over each pixel's index, and its values in the `wanted` bands. Those of a chunk that the file leaves out
    /// are `omitted`.
    pub(super) fn visit(
        &self,
        bytes: &[u8],
        wanted: &[usize],
        omitted: f64,
        mut pixel: impl FnMut(usize, &[f64]) -> Result<(), ReadError>,
    ) -> Result<(), ReadError> {
        let (together, mut values) = (self.coding.bands as usize, vec![0.0; wanted.len()]);
        let planes = if together == 1 { wanted } else { &[0] };
        for index in 0..self.per_plane() {
            let ([left, top], [columns, rows]) = self.area(index);
            let read = |plane: &usize| match self.chunks.get(plane * self.per_plane() + index) {
                None => Err(ReadError::damaged(FORMAT, "it lists too few strips or tiles")),
                Some((_, 0)) => Ok(None),
                Some(&(at, length)) => {
                    self.coding.read(&bytes[at as usize..][..length as usize], rows, self.chunk_rows).map(Some)
                }
            };
            let chunks = planes.iter().map(read).collect::<Result<Vec<_>, _>>()?;
            for (row, column) in
                (0..rows as usize).flat_map(|row| (0..columns as usize).map(move |column| (row, column)))
            {
                for (n, value) in values.iter_mut().enumerate() {
                    let (chunk, band) = if together == 1 { (&chunks[n], 0) } else { (&chunks[0], wanted[n]) };
                    *value = chunk.as_ref().map_or(omitted, |chunk| self.value(chunk, row, column, band));
                }
                pixel((top as usize + row) * self.size[0] as usize + left as usize + column, &values)?;
            }
        }
        Ok(())
    }

    fn per_plane(&self) -> usize {
        self.size[0].div_ceil(self.coding.width) as usize * self.size[1].div_ceil(self.chunk_rows) as usize
    }

    /// A chunk's first column and row, and how many of each lie in the image.
    fn area(&self, index: usize) -> ([u32; 2], [u32; 2]) {
        let across = self.size[0].div_ceil(self.coding.width) as usize;
        let (left, top) = ((index % across) as u32 * self.coding.width, (index / across) as u32 * self.chunk_rows);
        ([left, top], [self.coding.width.min(self.size[0] - left), self.chunk_rows.min(self.size[1] - top)])
    }

    fn value(&self, chunk: &Chunk, row: usize, column: usize, band: usize) -> f64 {
        let pixel = row * self.coding.width as usize + column;
        let n = pixel * self.coding.bands as usize + band;
        // LERC keeps the NaNs of floats in its mask, and leaves 0 for any other kind of value there.
        if self.depth == Depth::Float && chunk.mask.as_ref().is_some_and(|mask| !mask.is_valid(pixel)) {
            return f64::NAN;
        }
        match &chunk.values {
            DecodingResult::U8(all) if self.bits < 8 => {
                let bit = (column * self.coding.bands as usize + band) * self.bits as usize;
                let byte = all[row * self.coding.length(1) as usize + bit / 8];
                ((byte << (bit % 8)) >> (8 - self.bits)).into()
            }
            DecodingResult::U8(all) => all[n].into(),
            DecodingResult::U16(all) => all[n].into(),
            DecodingResult::I16(all) => all[n].into(),
            DecodingResult::I8(all) => all[n].into(),
            DecodingResult::U32(all) => all[n].into(),
            DecodingResult::I32(all) => all[n].into(),
            DecodingResult::U64(all) => all[n] as f64,
            DecodingResult::I64(all) => all[n] as f64,
            DecodingResult::F16(all) => all[n].into(),
            DecodingResult::F32(all) => all[n].into(),
            DecodingResult::F64(all) => all[n],
        }
    }
}

/// The offset and the length of each strip or tile, if all lie within the file.
fn chunk_places(tiff: &mut Tiff, bytes: &[u8]) -> Result<Vec<(u64, u64)>, ReadError> {
    let tags = match tiff.get_chunk_type() {
        ChunkType::Strip => [Tag::StripOffsets, Tag::StripByteCounts],
        ChunkType::Tile => [Tag::TileOffsets, Tag::TileByteCounts],
    };
    let [offsets, lengths] = tags.map(|tag| tiff.get_tag_u64_vec(tag).map_err(|error| failure(error, bytes)));
    let places = Vec::from_iter(offsets?.into_iter().zip(lengths?));
    let outside = places.iter().any(|&(at, length)| at.saturating_add(length) > bytes.len() as u64);
    // A file whose directory is last can lose the value of a tag and nothing else.
    let cut = |tag: Result<_, TiffError>| matches!(tag, Err(TiffError::IoError(_)));
    if outside || tiff.tag_iter().any(cut) { Err(ReadError::truncated(FORMAT, bytes)) } else { Ok(places) }
}
