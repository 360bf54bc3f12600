//! Kits that are drawn over a layout.

mod runs;
mod shape;

use std::collections::HashMap;
use std::fmt;

use seamkit_contract::deferred::in_the_decoders;
use seamkit_contract::{Block, ChunkPos, Fault, Figure, Recipe, fingerprint};

use self::runs::Runs;
use self::shape::Shape;
use super::{Layout, LayoutKind};
use crate::world::World;

/// The most rows of chunks that the lines of all zones may cross together. It bounds the work of laying them.
const MOST_ROWS: u64 = 1 << 22;

/// A kit that takes the place of the layout's own inside a figure.
///
/// It takes each chunk whose middle is inside. However small or thin it is, it takes something: a circle or a stroke also
/// takes the chunks that its middle line passes through, and so does an outline that holds no chunk's middle.
///
/// ```
/// # use seamkit_contract::{Figure, Point};
/// # use seamkit_world::{World, Zone};
/// # let kits = seamkit_kits::bundled();
/// let world = World::from_toml("contract = 2\nauto = { size = 'endless', kits = ['forest'] }", "w.toml", &kits)?;
/// let oasis = Figure::Circle(Point::new(500.0, 0.0), 200.0);
/// let world = world.with_zones(vec![Zone::new(kits.get("desert").unwrap(), oasis)])?;
/// assert_eq!(world.block_at(Point::new(500.0, 0.0).chunk()).unwrap().recipe().name(), "desert");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Zone {
    /// The kit and its knobs. Over an automatic layout it may have no clearing.
    pub recipe: Recipe,
    /// Where it lies.
    pub figure: Figure,
}

seamkit_contract::fingerprint_fields!(Zone { recipe, figure });

impl Zone {
    /// This kit inside this figure.
    pub fn new(recipe: Recipe, figure: Figure) -> Zone {
        Zone { recipe, figure }
    }
}

/// Why zones cannot be laid over a world. A zone is named by its place in the list, from 0 (from 1 in messages).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ZoneError {
    /// The world is a list of rectangular blocks.
    OverBlocks,
    /// A zone cannot be used.
    #[non_exhaustive]
    Zone {
        /// The zone.
        zone: usize,
        /// The field or the knob at fault.
        name: &'static str,
        /// What that is.
        value: String,
        /// What it must be.
        expected: &'static str,
    },
    /// The zones' lines are too long together.
    #[non_exhaustive]
    TooLong {
        /// The zone that passes the limit.
        zone: usize,
    },
    /// A kit panicked while it was set up.
    Kit(Fault),
}

impl fmt::Display for ZoneError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ZoneError::OverBlocks => f.write_str("zones lie over a map or an automatic layout, not over blocks"),
            ZoneError::Zone { zone, name, value, expected } => {
                write!(f, "`{name}` of zone {} is {value}, and must be {expected}", zone + 1)
            }
            ZoneError::TooLong { zone } => {
                write!(f, "with zone {}, the zones' lines cross more than {MOST_ROWS} rows of chunks", zone + 1)
            }
            ZoneError::Kit(it) => it.fmt(f),
        }
    }
}

impl std::error::Error for ZoneError {}

impl From<Fault> for ZoneError {
    fn from(cause: Fault) -> ZoneError {
        ZoneError::Kit(cause)
    }
}

/// The zones of a layout.
#[derive(Clone, Debug, Default)]
pub(super) struct Zones {
    list: Vec<Zone>,
    runs: Runs,
    /// Over an automatic layout, the block of each. A map has its zones among its own blocks.
    blocks: Vec<usize>,
}

impl Zones {
    /// The block of a chunk of an automatic layout, if a zone holds it.
    pub(super) fn block_at(&self, pos: ChunkPos) -> Option<usize> {
        self.runs.get(pos).map(|zone| self.blocks[zone])
    }
}

impl World {
    /// This world with zones over its layout, and over the zones that it has. Where two overlap, the later wins.
    ///
    /// Zones change the kits of the world's chunks, and add no chunk. They leave the base as it is: for land and sea that
    /// follow them, take [`World::derived_elevation`] afterwards.
    ///
    /// # Errors
    /// If the world is a list of blocks, or a zone cannot be used.
    pub fn with_zones(mut self, zones: Vec<Zone>) -> Result<World, ZoneError> {
        if !zones.is_empty() {
            in_the_decoders(|| self.lay(zones))?;
        }
        Ok(self)
    }

    /// Its zones, in the order that they were laid.
    pub fn zones(&self) -> &[Zone] {
        &self.layout.zones.list
    }

    /// The place among [`World::zones`] of the zone that decides a chunk's kit, if one does.
    pub fn zone_at(&self, pos: ChunkPos) -> Option<usize> {
        self.layout.zones.runs.get(pos).filter(|_| self.block_index(pos).is_some())
    }

    fn lay(&mut self, added: Vec<Zone>) -> Result<(), ZoneError> {
        validate(&added, self.layout.kind)?;
        let (mut zones, pitch) = (Zones::clone(&self.layout.zones), self.finest_pitch());
        for zone in added {
            Shape::of(&zone.figure).rows(&mut |z, xs| zones.runs.paint(z, xs, zones.list.len()));
            zones.list.push(zone);
        }
        // Zones of one kit and knobs are one block. Each is known by the first of them.
        let mut firsts = HashMap::new();
        let first = |(index, Zone { recipe, .. }): (usize, &Zone)| {
            *firsts.entry((std::ptr::from_ref(recipe.description()), fingerprint::bytes(recipe))).or_insert(index)
        };
        let firsts = Vec::from_iter(zones.list.iter().enumerate().map(first));
        if self.layout.kind == LayoutKind::Map {
            let painted = |pos| zones.runs.get(pos).map(|zone| (firsts[zone], &zones.list[zone].recipe));
            self.layout = self.layout.repainted(&painted, pitch, self.base.settings())?;
        } else {
            let mut blocks = Vec::from_iter(self.blocks().map(|(block, extent)| (block.twin(None), extent)));
            for (index, zone) in zones.list.iter().enumerate().skip(zones.blocks.len()) {
                if firsts[index] == index {
                    blocks.push((Block::new(zone.recipe.clone(), pitch, None)?, blocks[0].1));
                }
                zones.blocks.push(zones.blocks.get(firsts[index]).copied().unwrap_or(blocks.len() - 1));
            }
            self.layout = Layout { blocks: blocks.into(), ..self.layout.clone() };
        }
        self.layout.zones = zones.into();
        if let Some(looks) = &self.looks {
            self.layout = looks.over(&self.layout)?;
        }
        self.chunk_settings.namesakes = self.layout.namesakes();
        self.unedited_bounds.take();
        self.resurvey();
        Ok(())
    }
}

fn validate(zones: &[Zone], layout: LayoutKind) -> Result<(), ZoneError> {
    if layout == LayoutKind::Blocks {
        return Err(ZoneError::OverBlocks);
    }
    let mut rows = 0;
    for (zone, Zone { recipe, figure }) in zones.iter().enumerate() {
        let shape = Shape::of(figure);
        let clearing = Some(recipe.knobs().number("clearing")).filter(|&it| it > 0.0 && layout == LayoutKind::Auto);
        let clearing =
            clearing.map(|it| ("clearing", it.to_string(), "0 over an automatic layout; use a site instead"));
        if let Some((name, value, expected)) = shape.flaw().or(clearing) {
            return Err(ZoneError::Zone { zone, name, value, expected });
        }
        rows += shape.work();
        if rows > MOST_ROWS {
            return Err(ZoneError::TooLong { zone });
        }
    }
    Ok(())
}
