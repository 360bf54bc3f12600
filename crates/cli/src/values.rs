//! Values as people type them on a command line.

use std::path::PathBuf;

use clap::builder::{PathBufValueParser, TypedValueParser};
use seamkit_contract::ChunkPos;

pub(crate) fn parse_seed(text: &str) -> Result<u64, String> {
    whole(text).ok_or_else(|| format!("a seed is a whole number from 0 to {}", u64::MAX))
}

pub(crate) fn parse_place(text: &str) -> Result<ChunkPos, String> {
    // Messages and world files write a place as `[x, z]`, and people paste that.
    let (x, z) = text.trim().trim_matches(['[', ']']).split_once(',').unwrap_or_default();
    let place = whole(x).zip(whole(z)).map(|(x, z)| ChunkPos::new(x, z)).filter(|place| place.in_range());
    place.ok_or_else(|| format!("a place is two whole chunk indices within ±{}, such as -3,1", ChunkPos::LIMIT))
}

pub(crate) fn parse_setting(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write a knob, `=` and a value, such as clearing=30")?;
    Ok((name.trim().into(), value.into()))
}

pub(crate) fn parse_point(text: &str) -> Result<[f64; 2], &'static str> {
    let (x, z) = text.trim().trim_matches(['(', ')', '[', ']']).split_once(',').unwrap_or_default();
    let metres = |text: &str| text.trim().parse().ok().filter(|metres: &f64| metres.is_finite());
    metres(x).zip(metres(z)).map(<[f64; 2]>::from).ok_or("a point is x and z in metres, such as -120,64.5")
}

/// The path of a file to write. Asking for its ending keeps a slip of the hand from writing over a world file.
pub(crate) fn file_ending_in(ending: &'static str) -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(move |path| match path.extension() {
        Some(given) if given.eq_ignore_ascii_case(ending) => Ok(path),
        _ => Err(format!("give a name that ends in .{ending}")),
    })
}

/// Reads `2` or `2.0`, exactly.
fn whole<T: std::str::FromStr>(text: &str) -> Option<T> {
    let (digits, fraction) = text.trim().split_once('.').unwrap_or((text.trim(), ""));
    digits.parse().ok().filter(|_| fraction.bytes().all(|digit| digit == b'0'))
}
