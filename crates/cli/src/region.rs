//! `--region`: the part of a world that a command goes through.

use std::fmt;

use seamkit_contract::{CHUNK_SIZE, ChunkPos};
use seamkit_world::{Extent, MOST_CHUNKS, World};

use crate::{Error, terminal};

const CHUNK: f64 = CHUNK_SIZE as f64;
/// The most metres from the origin that a chunk starts at.
const FARTHEST: f64 = ChunkPos::LIMIT as f64 * CHUNK;
const FORMS: &str = "give a size such as 4km or 400m, a size and its middle such as 4km@1200,-300, \
                     or two corners in metres such as 0,0,2048,1024";

/// The metres along the side of the region that is built of an endless world, unless told otherwise.
pub(crate) const USUAL_BUILD: f64 = 1000.0;

/// `--region`, to flatten into a subcommand's arguments.
#[derive(Clone, Copy, Debug, clap::Args)]
pub(crate) struct RegionArg {
    /// A part of the world: a square such as 4km or 4km@X,Z, or the corners X0,Z0,X1,Z1, in metres [default: all, or
    /// a square round the origin of an endless world]
    #[arg(long, value_name = "SIZE[@X,Z]", allow_hyphen_values = true, value_parser = parse)]
    region: Option<Region>,
}

/// A region as it was written, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Region {
    Square { side: f64, middle: Option<[f64; 2]> },
    Corners([f64; 4]),
}

impl RegionArg {
    pub(crate) fn is_given(self) -> bool {
        self.region.is_some()
    }

    /// The part of a world to go through. Of an endless world, that is `usual` metres a side unless told otherwise.
    ///
    /// A square with no middle of its own lies round `middle`, or else round the world's.
    pub(crate) fn of(self, world: World, usual: f64, middle: Option<[f64; 2]>) -> Result<World, Error> {
        let whole = world.extent();
        let region = match self.region {
            Some(region) => region,
            None if whole == Extent::ENDLESS => Region::Square { side: usual, middle: None },
            None if world.chunk_count().is_ok() => return Ok(world),
            None => return Err(too_large("the world", whole)),
        };
        let extent = region.extent(middle.unwrap_or_else(|| middle_of(whole)));
        let part = world.region(extent).ok_or_else(|| {
            let (asked, whole) = (Corners(extent), Corners(whole));
            Error::new(format!(
                "--region {asked} holds no chunk of the world, which lies within {whole}; move it there"
            ))
        })?;
        part.chunk_count().map_err(|_| too_large(&format!("--region {}", Corners(extent)), part.extent()))?;
        if self.region.is_none() {
            let (corners, size) = (Corners(extent), usual / 1000.0);
            terminal::note(format_args!("note: the world is endless, so this takes --region {size}km ({corners})"));
        }
        if whole == Extent::ENDLESS && is_all_sea(&part) {
            terminal::note(
                "note: this region lies at sea; to find land, try `seamkit preview` with --region 40km --view map",
            );
        }
        Ok(part)
    }
}

impl Region {
    /// Corners grow outwards to whole chunks. A square has the nearest size and place in whole chunks.
    fn extent(self, usual_middle: [f64; 2]) -> Extent {
        let (first, size) = match self {
            Region::Square { side, middle } => {
                let chunks = (side / CHUNK).round().max(1.0);
                (
                    middle.unwrap_or(usual_middle).map(|metres| (metres / CHUNK - chunks / 2.0 + 0.5).floor()),
                    [chunks; 2],
                )
            }
            Region::Corners([x0, z0, x1, z1]) => {
                let first = [x0.min(x1), z0.min(z1)].map(|metres| (metres / CHUNK).floor());
                let end = [x0.max(x1), z0.max(z1)].map(|metres| (metres / CHUNK).ceil());
                (first, [end[0] - first[0], end[1] - first[1]])
            }
        };
        Extent::new(ChunkPos::new(first[0] as i32, first[1] as i32), size.map(|chunks| chunks as u32))
    }
}

/// An extent, as `--region` takes it.
struct Corners(Extent);

impl fmt::Display for Corners {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Extent { at, size } = self.0;
        let [x, z] = [at.x, at.z].map(|index| f64::from(index) * CHUNK);
        write!(f, "{x},{z},{},{}", x + f64::from(size[0]) * CHUNK, z + f64::from(size[1]) * CHUNK)
    }
}

/// The corner of a chunk, in metres.
fn middle_of(Extent { at, size }: Extent) -> [f64; 2] {
    at.offset((size[0] / 2) as i32, (size[1] / 2) as i32).origin().metres()
}

/// Whether the middle of a world and eight places round its edge are all under the sea.
fn is_all_sea(world: &World) -> bool {
    let (Extent { at, size }, base) = (world.extent(), world.base());
    let place = |n: i32| at.offset((size[0] as i32 - 1) * (n % 3) / 2, (size[1] as i32 - 1) * (n / 3) / 2);
    base.sea_level().is_some() && (0..9).all(|n| base.rough_altitude(place(n)) < 0.0)
}

fn too_large(what: &str, extent: Extent) -> Error {
    Error::new(format!(
        "{what} has {} chunks, and at most {MOST_CHUNKS} (a square of 65 km) can be gone through at once; choose a \
         smaller part with --region, such as `--region 4km`",
        extent.count()
    ))
}

fn parse(text: &str) -> Result<Region, String> {
    let lengths = |text: &str| text.split(',').map(metres).collect::<Option<Vec<f64>>>().ok_or(FORMS);
    let (size, middle) = text.split_once('@').map_or((text, None), |(size, middle)| (size, Some(middle)));
    let (size, middle) = (lengths(size)?, middle.map(lengths).transpose()?);
    if size.iter().chain(middle.iter().flatten()).any(|metres| metres.abs() > FARTHEST) {
        return Err("a world ends 10,000 km from the origin; give less than that".into());
    }
    match (&size[..], middle.as_deref()) {
        (&[side], _) if side <= 0.0 => Err("a region's size must be above 0, such as 4km".into()),
        (&[side], None) => Ok(Region::Square { side, middle: None }),
        (&[side], Some(&[x, z])) => Ok(Region::Square { side, middle: Some([x, z]) }),
        (&[x0, z0, x1, z1], None) if x0 != x1 && z0 != z1 => Ok(Region::Corners([x0, z0, x1, z1])),
        (&[_, _, _, _], None) => Err("the corners X0,Z0 and X1,Z1 must differ in both x and z".into()),
        _ => Err(FORMS.into()),
    }
}

/// A number, which `m` or `km` may follow.
pub(crate) fn metres(text: &str) -> Option<f64> {
    let text = text.trim().trim_matches(['[', ']', '(', ')']).to_ascii_lowercase();
    let (number, unit) = match text.strip_suffix("km") {
        Some(number) => (number, 1000.0),
        None => (text.strip_suffix('m').unwrap_or(&text), 1.0),
    };
    number.trim().parse().ok().map(|number: f64| number * unit).filter(|metres| metres.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_gives_whole_chunks() {
        for (text, corners) in [
            ("1km", "-512,-512,512,512"),
            (" 1024 M", "-512,-512,512,512"),
            ("1", "0,0,64,64"),
            ("400m@1km,-300", "832,-512,1216,-128"),
            ("128@[-64, 64]", "-128,0,0,128"),
            ("0,0,2048,1024", "0,0,2048,1024"),
            ("65,1,-1,-0.1km", "-64,-128,128,64"),
        ] {
            assert_eq!(Corners(parse(text).unwrap().extent([0.0; 2])).to_string(), corners, "{text}");
        }
    }

    #[test]
    fn a_bad_region_is_told_what_it_must_be() {
        for (text, words) in [
            ("", "such as 4km"),
            ("4 miles", "such as 4km"),
            ("nan", "such as 4km"),
            ("4km@3", "its middle"),
            ("1,2", "two corners"),
            ("-4km", "above 0"),
            ("0,0,0,64", "must differ"),
            ("1km@1e9,0", "10,000 km"),
        ] {
            assert!(parse(text).unwrap_err().contains(words), "{text}");
        }
    }
}
