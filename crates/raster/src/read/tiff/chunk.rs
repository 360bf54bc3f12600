//! Unpacking one strip or tile of a TIFF.
//!
//! The `tiff` crate has no ZSTD in pure Rust, no LZMA and no LERC. It refuses palettes and masks, and 0.9, 0.10 and 0.11
//! all fail near the end of many LZW streams that GDAL writes. So each chunk is handed to it as a plain grey TIFF of its
//! own, unpacked first where need be. The crate still undoes the predictor and the byte order.

use std::io::{Cursor, Read};

use lerc::SampleData;
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::{ByteOrder, Tag};

use super::{FORMAT, Tiff};
use crate::read::ReadError;

const NONE: u32 = 1;
const LZW: u32 = 5;
const DEFLATE: u32 = 8;
const PACK_BITS: u32 = 32_773;
const OLD_DEFLATE: u32 = 32_946;
const LERC: u32 = 34_887;
const LZMA: u32 = 34_925;
const ZSTD: u32 = 50_000;
const LERC_PARAMETERS: Tag = Tag::Unknown(50_674);
const LONG: u16 = 4;
/// Neither Deflate nor LZW makes more bytes than this of one.
const BEST_RATIO: u64 = 4096;
/// The most kibibytes of an LZMA dictionary. The strongest preset takes 64 MiB.
const MOST_DICTIONARY: u32 = 128 << 10;

/// How the chunks of one image are stored.
pub(super) struct Coding {
    /// Pixels in a row of a chunk, with the padding on its right.
    pub width: u32,
    /// Values for each pixel of a chunk.
    pub bands: u32,
    pub bits: u32,
    pub sample_format: u32,
    compression: u32,
    /// What a LERC chunk is packed in once more.
    wrapping: u32,
    predictor: u32,
    is_big_endian: bool,
}

/// The values of a chunk, pixel by pixel. Values of under 8 bits are still packed, in rows of whole bytes.
pub(super) struct Chunk {
    pub values: DecodingResult,
    /// Which pixels have a value, where the chunk itself says.
    pub mask: Option<lerc::bitmask::BitMask>,
}

impl Coding {
    pub(super) fn of(tiff: &mut Tiff, bands: u32) -> Result<Coding, ReadError> {
        let (width, is_big_endian) = (tiff.chunk_dimensions().0, tiff.byte_order() == ByteOrder::BigEndian);
        let mut value = |tag, n: usize| tiff.find_tag_unsigned_vec::<u32>(tag).ok().flatten()?.get(n).copied();
        let wrapping =
            [NONE, DEFLATE, ZSTD].get(value(LERC_PARAMETERS, 1).unwrap_or(0) as usize).map_or(NONE, |it| *it);
        let [bits, sample_format, compression, predictor] =
            [Tag::BitsPerSample, Tag::SampleFormat, Tag::Compression, Tag::Predictor]
                .map(|tag| value(tag, 0).unwrap_or(1));
        let unsupported = |what: String| Err(ReadError::unsupported(FORMAT, what));
        match (compression, bits, sample_format) {
            (6 | 7, ..) => unsupported("it is compressed as JPEG".into()),
            (50_001, ..) => unsupported("it is compressed as WebP".into()),
            _ if ![NONE, LZW, DEFLATE, PACK_BITS, OLD_DEFLATE, LERC, LZMA, ZSTD].contains(&compression) => {
                unsupported(format!("its compression is number {compression}"))
            }
            (_, 1 | 2 | 4, 1) | (_, 8 | 16 | 32 | 64, 1 | 2) | (_, 16 | 32 | 64, 3) => {
                Ok(Coding { width, bands, bits, sample_format, compression, wrapping, predictor, is_big_endian })
            }
            _ => unsupported(format!("its samples have {bits} bits, in format {sample_format}")),
        }
    }

    /// The bytes of so many rows once they are unpacked.
    pub(super) fn length(&self, rows: u32) -> u64 {
        (u64::from(self.width) * u64::from(self.bands * self.bits)).div_ceil(8).saturating_mul(rows.into())
    }

    /// The fewest bytes that could hold so many rows.
    pub(super) fn least_packed(&self, rows: u32) -> u64 {
        if [LERC, LZMA, ZSTD].contains(&self.compression) { 1 } else { self.length(rows) / BEST_RATIO }
    }

    /// The first `rows` of a chunk that has room for `full_rows`.
    pub(super) fn read(&self, packed: &[u8], rows: u32, full_rows: u32) -> Result<Chunk, ReadError> {
        let length = self.length(rows);
        let values = match self.compression {
            LERC => self.lerc(packed, rows, full_rows),
            LZW | LZMA | ZSTD => {
                unpack(self.compression, packed, length).and_then(|plain| self.decode(NONE, &plain, rows))
            }
            other => self.decode(other, packed, rows),
        };
        values.ok_or_else(|| ReadError::damaged(FORMAT, "a strip or tile cannot be unpacked"))
    }

    fn decode(&self, compression: u32, data: &[u8], rows: u32) -> Option<Chunk> {
        let short = |n: u16| if self.is_big_endian { n.to_be_bytes() } else { n.to_le_bytes() };
        let long = |n: u32| if self.is_big_endian { n.to_be_bytes() } else { n.to_le_bytes() };
        // Plain data that is short would run on into the directory.
        let is_whole = compression != NONE || data.len() as u64 >= self.length(rows);
        let length = u32::try_from(data.len()).ok().filter(|_| is_whole)?;
        let tags = [
            (Tag::ImageWidth, self.width),
            (Tag::ImageLength, rows),
            (Tag::BitsPerSample, self.bits),
            (Tag::Compression, compression),
            (Tag::PhotometricInterpretation, 1),
            (Tag::StripOffsets, 8),
            (Tag::SamplesPerPixel, self.bands),
            (Tag::StripByteCounts, length),
            (Tag::Predictor, self.predictor),
            (Tag::SampleFormat, self.sample_format),
        ];
        let mut directory = short(tags.len() as u16).to_vec();
        for (tag, value) in tags {
            directory.extend([&short(tag.to_u16())[..], &short(LONG), &long(1), &long(value)].concat());
        }
        let order = if self.is_big_endian { b"MM" } else { b"II" };
        let file = [order, &short(42)[..], &long(length.checked_add(8)?), data, &directory, &long(0)].concat();
        let values = Decoder::new(Cursor::new(file)).ok()?.with_limits(Limits::unlimited()).read_chunk(0).ok()?;
        Some(Chunk { values, mask: None })
    }

    fn lerc(&self, packed: &[u8], rows: u32, full_rows: u32) -> Option<Chunk> {
        // LERC stores values that it cannot pack as they are, beside its headers and its mask.
        let blob = unpack(self.wrapping, packed, 2 * self.length(full_rows) + 4096)?;
        let about = lerc::decode_info(&blob).ok()?;
        let fits = about.width == self.width && (rows..=full_rows).contains(&about.height);
        let mut image = (fits && (about.depth, about.bands) == (self.bands, 1)).then(|| lerc::decode(&blob))?.ok()?;
        let values = match image.data {
            SampleData::I8(all) => DecodingResult::I8(all),
            SampleData::U8(all) => DecodingResult::U8(all),
            SampleData::I16(all) => DecodingResult::I16(all),
            SampleData::U16(all) => DecodingResult::U16(all),
            SampleData::I32(all) => DecodingResult::I32(all),
            SampleData::U32(all) => DecodingResult::U32(all),
            SampleData::F32(all) => DecodingResult::F32(all),
            SampleData::F64(all) => DecodingResult::F64(all),
        };
        Some(Chunk { values, mask: image.valid_masks.pop() })
    }
}

/// No more than the first `most` bytes of a stream.
fn unpack(compression: u32, packed: &[u8], most: u64) -> Option<Vec<u8>> {
    let reader: Box<dyn Read> = match compression {
        LZW => return lzw(packed, most.try_into().ok()?),
        ZSTD => Box::new(ruzstd::decoding::StreamingDecoder::new(packed).ok()?),
        LZMA => Box::new(lzma_rust2::XzReader::new_mem_limit(packed, false, MOST_DICTIONARY)),
        DEFLATE => Box::new(flate2::read::ZlibDecoder::new(packed)),
        _ => Box::new(packed),
    };
    let mut plain = Vec::new();
    reader.take(most).read_to_end(&mut plain).ok()?;
    Some(plain)
}

fn lzw(packed: &[u8], length: usize) -> Option<Vec<u8>> {
    let mut decoder = weezl::decode::Decoder::with_tiff_size_switch(weezl::BitOrder::Msb, 8);
    let (mut plain, mut read, mut written) = (vec![0; length], 0, 0);
    while written < length {
        let step = decoder.decode_bytes(&packed[read..], &mut plain[written..]);
        (read, written) = (read + step.consumed_in, written + step.consumed_out);
        if written < length && !matches!(step.status, Ok(weezl::LzwStatus::Ok)) {
            return None;
        }
    }
    Some(plain)
}
