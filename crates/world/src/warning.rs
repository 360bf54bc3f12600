//! What is allowed in a world, but unlikely to be meant.

use std::cell::LazyCell;
use std::fmt;
use std::ops::RangeInclusive;

use seamkit_contract::message::printable;
use seamkit_contract::{
    Block, ChunkPos, Contract, DrawnItem, DrawnRange, EditError, Elevation, Figure, Habitat, Pitch, Point, Seed,
    Subject, sort, unmet,
};

use crate::layout::{Candidate, Extent, LayoutKind, suited_elevations};
use crate::world::World;

/// Metres by which a chunk may miss its kit's elevations and still count as suited.
const SLACK: f32 = 2.0;
/// About so many chunks of a large block are looked at.
const SAMPLES: f32 = 256.0;
/// A better place is sought for the first so many blocks that need one.
const SEARCHED_BLOCKS: usize = 8;
/// Chunks that the search reaches on each side.
const SEARCH_REACH: u32 = 40;
/// The most chunks of a block that is worth a search. Larger ones hardly fit any kit's elevations.
const LARGEST_MOVED: u64 = 1024;

/// Something in a world that builds, but will look wrong. It displays as one line that names the mend.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Warning {
    /// Most of a block stands at elevations that its kit does not suit.
    #[non_exhaustive]
    Unsuited {
        /// The kit's name.
        kit: String,
        /// The block's first chunk.
        at: ChunkPos,
        /// The metres above the sea that the kit suits.
        suits: RangeInclusive<f32>,
        /// The median of the metres above the sea where it does not.
        found: f32,
        /// What would mend it; any one is enough.
        mends: Vec<Mend>,
    },
    /// A kit of the sea floor is in a dry world.
    #[non_exhaustive]
    NoSea {
        /// The kit's name.
        kit: String,
    },
    /// Water keeps part of a clearing from being level.
    #[non_exhaustive]
    CutClearing {
        /// The kit's name.
        kit: String,
        /// The clearing's middle.
        at: Point,
    },
    /// The narrowest rivers can pass between the vertices.
    #[non_exhaustive]
    ThinRivers {
        /// The rivers' size.
        size: f32,
        /// The coarsest pitch in the world.
        pitch: Pitch,
    },
    /// An image has samples without a value, which were filled from those round them.
    #[non_exhaustive]
    Voids {
        /// The image's name.
        file: String,
        /// How many were filled.
        voids: usize,
        /// How many samples it has in all.
        samples: usize,
    },
    /// Most of an automatic layout on imported ground lies higher than any of its kits suits.
    #[non_exhaustive]
    AboveKits {
        /// The most metres above the sea that a kit suits.
        suits: f32,
        /// The median of the ground's metres above the sea.
        found: f32,
    },
    /// A RAW file is far smoother in the other byte order.
    #[non_exhaustive]
    ByteOrder {
        /// The file's name.
        file: String,
    },
    /// The world reaches past the image of its elevation.
    #[non_exhaustive]
    BeyondImage {
        /// The image's name.
        file: String,
        /// Where its first sample lies.
        origin: Point,
        /// The metres that it covers along x and z.
        size: [f64; 2],
    },
    /// An edit touches no chunk.
    #[non_exhaustive]
    IdleEdit {
        /// Its place among the edits, from 0 (from 1 in the message).
        edit: usize,
        /// The rectangle round the world's chunks.
        extent: Extent,
    },
    /// A range, a river, a lake or a dry area is drawn far outside the world.
    #[non_exhaustive]
    IdleDrawing {
        /// Which.
        item: DrawnItem,
        /// The rectangle round the world's chunks.
        extent: Extent,
    },
    /// A zone is drawn far outside the world.
    #[non_exhaustive]
    IdleZone {
        /// Its place among the zones, from 0 (from 1 in the message).
        zone: usize,
        /// The rectangle round the world's chunks.
        extent: Extent,
    },
    /// A road is steeper than its `grade` or misses a height, or a site or a route is left out. In contract 2 that is
    /// an error, unless the world was changed under it afterwards.
    #[non_exhaustive]
    Unmet {
        /// The site, the route or the edit.
        subject: Subject,
        /// What it needs.
        error: EditError,
    },
    /// The blocks fill next to nothing of the rectangle round them, as when places were given in metres.
    #[non_exhaustive]
    FarApart {
        /// That rectangle.
        extent: Extent,
    },
}

impl Warning {
    /// The name of the imported file that it is about.
    pub(crate) fn file(&self) -> Option<&String> {
        match self {
            Warning::Voids { file, .. } | Warning::ByteOrder { file } | Warning::BeyondImage { file, .. } => Some(file),
            _ => None,
        }
    }
}

/// A change that puts a block at elevations which suit its kit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Mend {
    /// Take the elevation from the layout.
    DeriveElevation,
    /// Move the block to this chunk.
    Move(ChunkPos),
    /// Put the sea at this height, in metres.
    SeaLevel(f32),
    /// Give the block more room, so that derived elevation can reach its kit's.
    Redraw,
}

impl World {
    /// What is likely to look wrong. An automatic layout chooses its own places, so they get a warning only
    /// where imported ground leaves it no choice.
    pub fn warnings(&self) -> Vec<Warning> {
        let coarsest = self.blocks().map(|(block, _)| block.pitch()).max().unwrap_or_default();
        let rivers = self.base().settings().rivers;
        let thin = (!rivers.show_at(coarsest)).then_some(Warning::ThinRivers { size: rivers.size, pitch: coarsest });
        let mut warnings: Vec<Warning> =
            self.provenance.warnings().iter().cloned().chain(thin).chain(cut_clearings(self)).collect();
        warnings.extend(above_kits(self));
        warnings.extend(idle_edits(self));
        warnings.extend(idle_drawings(self));
        warnings.extend(unmet(self.edits()).map(|it| Warning::Unmet { subject: it.subject, error: it.error }));
        warnings.extend(far_apart(self));
        match self.base().settings().sea_level {
            None => warnings.extend(stranded(self)),
            Some(sea) if self.layout() != LayoutKind::Auto => warnings.extend(unsuited(self, sea)),
            Some(_) => {}
        }
        warnings
    }
}

fn cut_clearings(world: &World) -> impl Iterator<Item = Warning> {
    world.blocks().filter_map(|(block, _)| {
        let clearing = block.clearing().filter(|clearing| !clearing.is_whole(world.base()))?;
        Some(Warning::CutClearing { kit: block.recipe().name().into(), at: clearing.centre })
    })
}

fn idle_edits(world: &World) -> impl Iterator<Item = Warning> {
    let extent = world.extent();
    // An automatic layout has one pitch, which spares it a pick for each chunk.
    let only = world.blocks().next().map(|(block, _)| block.pitch()).filter(|_| world.layout() == LayoutKind::Auto);
    let pitch_at = move |pos| only.filter(|_| extent.contains(pos)).or_else(|| world.block_at(pos).map(Block::pitch));
    let edits = world.edits().iter().enumerate();
    let idle = edits.filter(move |(_, (id, _))| world.edits().chunks_of(*id, pitch_at).is_empty());
    idle.map(move |(edit, _)| Warning::IdleEdit { edit, extent })
}

fn idle_drawings(world: &World) -> Vec<Warning> {
    /// What is drawn within so many chunks of the world may be meant to reach into it.
    const REACH: u32 = 16;
    let (drawing, extent) = (&world.base().settings().drawing, world.extent());
    let crest =
        |it: &DrawnRange| Figure::Stroke(it.points.iter().map(|it| it.0).collect(), it.width.unwrap_or(0.0) / 2.0);
    let mut figures = Vec::from_iter((0..).map(DrawnItem::Range).zip(drawing.ranges.iter().map(crest)));
    figures.extend(
        (0..).map(DrawnItem::River).zip(drawing.rivers.iter().map(|it| Figure::Stroke(it.points.clone(), 0.0))),
    );
    figures.extend((0..).map(DrawnItem::Lake).zip(drawing.lakes.iter().map(|it| it.figure.clone())));
    figures.extend((0..).map(DrawnItem::Dry).zip(drawing.dry.iter().cloned()));
    let (first, last) = (extent.grown(REACH).at, extent.grown(REACH).last());
    let is_outside =
        |[low, high]: [ChunkPos; 2]| high.x < first.x || high.z < first.z || low.x > last.x || low.z > last.z;
    figures.retain(|(_, figure)| is_outside(figure.bounds().map(Point::chunk)));
    let zones = world.zones().iter().enumerate().filter(|(_, it)| is_outside(it.figure.bounds().map(Point::chunk)));
    let drawn = figures.into_iter().map(|(item, _)| Warning::IdleDrawing { item, extent });
    drawn.chain(zones.map(|(zone, _)| Warning::IdleZone { zone, extent })).collect()
}

fn far_apart(world: &World) -> Option<Warning> {
    /// Places in metres spread blocks 64 times as far, over 4,096 times the ground; or 64 times, in a row.
    const SPARSEST: u64 = 30;
    let extent = world.extent();
    (extent.count() / SPARSEST > world.layout.count()).then_some(Warning::FarApart { extent })
}

fn is_imported(world: &World) -> bool {
    matches!(&world.base().settings().elevation, Elevation::Grid(grid) if grid.detail().is_some())
}

fn above_kits(world: &World) -> Option<Warning> {
    /// Chunks that are looked at along each side.
    const SIDE: u32 = 8;
    let top = |kit: &Candidate| match world.base().contract() {
        Contract::One => *kit.elevation.end(),
        _ => *kit.effective_biome().elevation.end(),
    };
    let suits = world.candidates().map(top).reduce(f32::max).filter(|_| is_imported(world))?;
    let Extent { at, size } = world.extent();
    let along = |n: u32, axis: usize| ((2 * n + 1) * size[axis] / (2 * SIDE)) as i32;
    let chunks = (0..SIDE * SIDE).map(|n| at.offset(along(n % SIDE, 0), along(n / SIDE, 1)));
    let mut altitudes: Vec<f32> = chunks.map(|pos| world.base().rough_altitude(pos)).collect();
    sort::by(&mut altitudes, f32::total_cmp);
    let found = altitudes[altitudes.len() / 2];
    (found > suits + SLACK).then_some(Warning::AboveKits { suits, found })
}

fn stranded(world: &World) -> impl Iterator<Item = Warning> {
    let kits = world.blocks().map(|(block, _)| block.recipe());
    let names = kits.filter(|kit| kit.description().habitat == Habitat::Sea).map(|kit| kit.name());
    sort::each_once(names.collect()).into_iter().map(|name| Warning::NoSea { kit: name.into() })
}

fn unsuited(world: &World, sea: f32) -> Vec<Warning> {
    let mut members = Vec::from_iter(world.chunks());
    sort::by_key(&mut members, |&pos| world.block_index(pos));
    let members = members.chunk_by(|&a, &b| world.block_index(a) == world.block_index(b));
    // Whoever imports elevation means to keep it.
    let imported = is_imported(world);
    let derived = LazyCell::new(|| (!imported).then(|| world.derived_elevation().ok().map(Elevation::Grid)).flatten());
    let is_derived = LazyCell::new(|| derived.as_ref() == Some(&world.base().settings().elevation));
    let settings = world.base().settings();
    // The noise of contract 2 rises and falls with the sea.
    let sea_can_move = settings.contract == Contract::One || settings.elevation != Elevation::Noise;
    let mut warnings = Vec::new();
    for ((block, extent), chunks) in world.blocks().zip(members) {
        let suits = suited_elevations(block.recipe().description(), settings);
        let Some(found) = misfit(world, chunks, &suits) else { continue };
        // Derived elevation goes wherever the block or the sea does.
        let mends = if *is_derived {
            vec![Mend::Redraw]
        } else {
            let movable = world.layout() == LayoutKind::Blocks && !imported && warnings.len() < SEARCHED_BLOCKS;
            let place = movable.then(|| better_place(world, &suits, extent)).flatten();
            let level = sea_can_move.then(|| Mend::SeaLevel(better_sea_level(sea, found, &suits)));
            derived.iter().map(|_| Mend::DeriveElevation).chain(place.map(Mend::Move)).chain(level).collect()
        };
        let mends = if mends.is_empty() { vec![Mend::Redraw] } else { mends };
        warnings.push(Warning::Unsuited { kit: block.recipe().name().into(), at: chunks[0], suits, found, mends });
    }
    warnings
}

/// The median altitude of the chunks that lie outside `suits`, if more than half do.
fn misfit(world: &World, chunks: &[ChunkPos], suits: &RangeInclusive<f32>) -> Option<f32> {
    let sample = chunks.iter().filter(|pos| Seed::new(0).at(pos.x, pos.z).unit() * chunks.len() as f32 <= SAMPLES);
    let altitudes = sample.map(|&pos| world.base().rough_altitude(pos));
    let (fine, mut wrong): (Vec<f32>, Vec<f32>) =
        altitudes.partition(|altitude| (suits.start() - SLACK..=suits.end() + SLACK).contains(altitude));
    sort::by(&mut wrong, f32::total_cmp);
    (wrong.len() > fine.len()).then(|| wrong[wrong.len() / 2])
}

/// The sea level that brings ground which is `found` metres above `sea` well within `suits`.
fn better_sea_level(sea: f32, found: f32, suits: &RangeInclusive<f32>) -> f32 {
    let inset = ((suits.end() - suits.start()) / 2.0).min(10.0);
    (sea + found - found.max(suits.start() + inset).min(suits.end() - inset)).round() + 0.0
}

/// The nearest place where a rectangular block is wholly suited, and overlaps no other.
fn better_place(world: &World, suits: &RangeInclusive<f32>, extent: Extent) -> Option<ChunkPos> {
    if extent.count() > LARGEST_MOVED {
        return None;
    }
    let free = |pos: ChunkPos| pos.in_range() && (extent.contains(pos) || world.block_at(pos).is_none());
    let suits = |pos| free(pos) && suits.contains(&world.base().rough_altitude(pos));
    let mut places: Vec<ChunkPos> = Extent::new(extent.at, [1, 1]).grown(SEARCH_REACH).chunks().collect();
    sort::by_key(&mut places, |at| (at.x - extent.at.x).pow(2) + (at.z - extent.at.z).pow(2));
    places.into_iter().find(|&at| Extent::new(at, extent.size).chunks().all(suits))
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Warning::Unsuited { kit, at, suits, found, mends } => write!(
                f,
                "`{kit}` suits {} to {} m above the sea, and most of its block at chunk {at} lies at about {found:.0} m, \
                 so it may look bare or wrong; {}",
                suits.start(),
                suits.end(),
                mends.iter().map(Mend::to_string).collect::<Vec<_>>().join(", or "),
            ),
            Warning::FarApart { extent } => write!(
                f,
                "the blocks lie far apart, from chunk {} to {}, so a picture will be nearly empty, and a heightfield \
                 nearly all bare base; `at` counts chunks of 64 m, not metres",
                extent.at,
                extent.last(),
            ),
            Warning::CutClearing { kit, at } => write!(
                f,
                "a river, a lake or the shore cuts the clearing of `{kit}` at {at} m, so not all of it is level; \
                 move the block, narrow the clearing, or have fewer rivers"
            ),
            Warning::Voids { file, voids, samples } => write!(
                f,
                "`{}` has no value at {voids} of its {samples} samples, which were filled smoothly from those round \
                 them; for true values there, use a void-filled edition of the data",
                printable(file)
            ),
            Warning::AboveKits { suits, found } => write!(
                f,
                "half of the ground lies over {found:.0} m above the sea, and no kit suits more than {suits} m, so it \
                 may look bare or white; lower it with `range` in `[elevation]`, or raise `sea_level`"
            ),
            Warning::ByteOrder { file } => write!(
                f,
                "`{}` reads as noise, and is smooth with its bytes exchanged; set `byte_order` to the other of \
                 \"little\" (the default) and \"big\"",
                printable(file)
            ),
            Warning::BeyondImage { file, origin, size: [width, depth] } => write!(
                f,
                "the world reaches past `{}`, which covers {width:.0} by {depth:.0} m from ({:.0}, {:.0}), so its \
                 border is drawn out in stripes; give it a larger `size` or another `origin`, or make the world smaller",
                printable(file),
                origin.metres()[0],
                origin.metres()[1],
            ),
            Warning::IdleEdit { edit, extent } => write!(
                f,
                "edit {} touches no chunk, so it changes nothing; its places are in metres, not chunks, and the \
                 world's blocks lie between {} and {}",
                edit + 1,
                extent.at.origin(),
                extent.last().offset(1, 1).origin(),
            ),
            Warning::IdleDrawing { item, extent } => write_far_outside(f, item, *extent),
            Warning::IdleZone { zone, extent } => write_far_outside(f, &format_args!("zone {}", zone + 1), *extent),
            Warning::Unmet { subject: subject @ Subject::Edit(_), error } if error.name == "grade" => write!(
                f,
                "the road of {subject} takes the least grade that works, which is steeper than was asked for: {error}; \
                 write that `grade`, or give the road a longer way"
            ),
            Warning::Unmet { subject, error } => write!(f, "{subject} is not built as it was asked for: {error}"),
            Warning::NoSea { kit } => {
                write!(f, "`{kit}` is a kit of the sea floor, and the world is dry; give `sea_level` a number")
            }
            Warning::ThinRivers { size, pitch } => write!(
                f,
                "rivers of size {size} can pass between vertices that are {pitch} m apart, and so run dry in places; \
                 make the rivers larger or the pitch finer"
            ),
        }
    }
}

/// Prints the change as it is made in a world file.
impl fmt::Display for Mend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Mend::DeriveElevation => write!(f, "set `elevation = \"map\"`"),
            Mend::Redraw => write!(f, "make the block larger, or put it beside kits of nearer elevations"),
            Mend::Move(at) => write!(f, "move the block with `at = {at}`"),
            Mend::SeaLevel(metres) => write!(f, "set `sea_level = {metres}`"),
        }
    }
}

fn write_far_outside(f: &mut fmt::Formatter<'_>, thing: &dyn fmt::Display, extent: Extent) -> fmt::Result {
    let (first, last) = (extent.at.origin(), extent.last().offset(1, 1).origin());
    write!(f, "{thing} lies far outside the world, whose blocks lie between {first} and {last} m; move it there")
}
