//! OpenEXR: one channel of the first layer, at full resolution.

use std::io::Cursor;

use exr::block::UncompressedBlock;
use exr::error::Error;
use exr::math::Vec2;
use exr::meta::attribute::SampleType;
use exr::meta::header::Header;
use exr::prelude::f16;

use super::geo::{Georef, Sidecars};
use super::pixels::Pixels;
use super::{Depth, HeightFormat, HeightImage, ReadError, ReadOptions};

const FORMAT: HeightFormat = HeightFormat::Exr;
/// The channels that may hold heights, with the likeliest first.
const CHANNELS: [&str; 5] = ["height", "Y", "R", "V", "Z"];
/// A block is decoded with all its channels, so their number is limited too.
const MAX_CHANNELS: usize = 64;

pub(super) fn read(bytes: &[u8], options: &ReadOptions) -> Result<HeightImage, ReadError> {
    let failed = |error| match error {
        Error::NotSupported(what) => ReadError::unsupported(FORMAT, what),
        Error::Invalid(what) if what.contains("missing bytes") => ReadError::truncated(FORMAT, bytes),
        other => ReadError::damaged(FORMAT, other),
    };
    let reader = exr::block::read(Cursor::new(bytes), false).map_err(failed)?;
    let meta = reader.meta_data().clone();
    let header = meta.headers.first().ok_or(ReadError::damaged(FORMAT, "it has no layer"))?;
    let Vec2(width, height) = header.layer_size;
    let size = options.admit(FORMAT, width as u64, height as u64)?;
    let (channel, alpha) = channels(header)?;
    // The packed blocks take no more memory than the file, and reading them all shows that it is whole.
    let mut chunks = Vec::new();
    for chunk in reader.all_chunks(false).map_err(failed)? {
        chunks.push(chunk.map_err(failed)?);
    }

    let kind = |channel: usize| header.channels.list[channel].sample_type;
    let depth = if kind(channel) == SampleType::U32 { Depth::Integer } else { Depth::Float };
    let mut pixels = Pixels::new(FORMAT, size, depth, Georef::default(), options);
    let mut seen = std::collections::BTreeSet::new();
    let mut filled = 0;
    for chunk in chunks.into_iter().filter(|chunk| chunk.layer_index == 0) {
        let block = UncompressedBlock::decompress_chunk(chunk, &meta, false).map_err(failed)?;
        let Vec2(left, top) = block.index.pixel_position;
        if block.index.level != Vec2(0, 0) || !seen.insert([left, top]) {
            continue;
        }
        for line in block.lines(&header.channels) {
            let (own, Vec2(column, row)) = (line.location.channel, line.location.position);
            let values = line.value.chunks_exact(kind(own).bytes_per_sample()).map(|bytes| value(kind(own), bytes));
            let mut values = (row * width + column..).zip(values);
            if own == channel {
                values.try_for_each(|(at, value)| pixels.grey(at, value))?;
                filled += line.location.sample_count;
            } else if Some(own) == alpha {
                values.filter(|(_, alpha)| *alpha == 0.0).for_each(|(at, _)| pixels.alpha(at, 0.0));
            }
        }
    }
    if filled != width * height {
        return Err(ReadError::damaged(FORMAT, "its blocks do not cover the image"));
    }
    pixels.finish(Sidecars::none(""))
}

/// The index of the channel with the heights, and of its alpha. A name may follow a layer's, as in `terrain.R`.
fn channels(header: &Header) -> Result<(usize, Option<usize>), ReadError> {
    let names: Vec<String> = header.channels.list.iter().map(|channel| channel.name.to_string()).collect();
    if names.len() > MAX_CHANNELS {
        return Err(ReadError::unsupported(FORMAT, format!("it has {} channels", names.len())));
    }
    let names = Vec::from_iter(names.iter().map(|name| name.split_at(name.rfind('.').map_or(0, |at| at + 1))));
    let find =
        |layer: &str, wanted: &str| names.iter().position(|it| it.0 == layer && it.1.eq_ignore_ascii_case(wanted));
    let rank = |&(layer, name): &(&str, &str)| {
        let known = CHANNELS.iter().position(|wanted| name.eq_ignore_ascii_case(wanted))?;
        // A layer with an X holds normals or positions. The main image comes before any layer but one of heights.
        (known == 0 || layer.is_empty() || find(layer, "X").is_none()).then_some((known > 0, !layer.is_empty(), known))
    };
    let known = names.iter().enumerate().filter_map(|(index, name)| Some((rank(name)?, index))).min();
    let channel = known.map(|(_, index)| index).or((names.len() == 1).then_some(0)).ok_or_else(|| {
        let all = Vec::from_iter(names.iter().map(|(layer, name)| format!("{layer}{name}"))).join(", ");
        ReadError::unsupported(FORMAT, format!("its channels are {all}, and none is a grey Y or R"))
    })?;
    Ok((channel, find(names[channel].0, "A").filter(|&alpha| alpha != channel)))
}

fn value(kind: SampleType, bytes: &[u8]) -> f64 {
    match (kind, bytes) {
        (SampleType::F32, &[a, b, c, d]) => f32::from_ne_bytes([a, b, c, d]).into(),
        (SampleType::U32, &[a, b, c, d]) => u32::from_ne_bytes([a, b, c, d]).into(),
        _ => f16::from_ne_bytes([bytes[0], bytes[1]]).to_f64(),
    }
}
