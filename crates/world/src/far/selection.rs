//! Which tiles and chunks cover a view.

use std::collections::BTreeSet;

use seamkit_contract::{ChunkPos, Point};

use super::{FarError, FarPlace, FarSettings};
use crate::layout::Extent;
use crate::world::World;

/// The level at which a selection starts: tiles of 16 km.
pub(crate) const ROOT: u8 = 8;

/// The tiles and the chunks that between them cover a view once. Choosing them builds nothing.
///
/// ```
/// # use seamkit_world::{FarSelection, FarSettings, FarTile, World};
/// # let kits = seamkit_kits::bundled();
/// let world = World::from_toml("pitch = 4\nauto = { size = 2, kits = ['forest'] }", "world.toml", &kits)?;
/// let settings = FarSettings::new(400.0);
/// let selection = FarSelection::new(&world, [64.0, 50.0, 64.0], &settings)?;
///
/// let chunks: Vec<_> = selection.chunks.iter().map(|&pos| world.chunk(pos)).collect::<Result<_, _>>()?;
/// let build = |&place| FarTile::build(&world, place, &settings);
/// let tiles: Vec<_> = selection.tiles.iter().map(build).collect::<Result<_, _>>()?;
/// for tile in &tiles {
///     // Each mesh shares its rim with the tiles and the chunks that touch it.
///     let mesh = tile.mesh(&tiles, &chunks);
///     assert!(mesh.ground.triangles().len() > 0);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FarSelection {
    /// The tiles. Neighbours mostly follow one another, which is the quickest order to build them in.
    pub tiles: Vec<FarPlace>,
    /// The chunks, row by row.
    pub chunks: Vec<ChunkPos>,
}

impl FarSelection {
    /// What to draw from `[x, y, z]` in world metres: the world's chunks out to [`FarSettings::chunk_distance`], and
    /// tiles for the rest. A viewpoint that is not finite sees nothing.
    ///
    /// # Errors
    /// If a setting is out of range.
    pub fn new(world: &World, viewpoint: [f64; 3], settings: &FarSettings) -> Result<FarSelection, FarError> {
        settings.validate()?;
        let (eye, reach) = ([viewpoint[0], viewpoint[2]], settings.chunk_distance().min(settings.view_distance));
        let near = places_near([eye, eye], reach, 0).map(FarPlace::corner).filter(|&pos| world.contains(pos));
        FarSelection::with_chunks(near, viewpoint, settings)
    }

    /// The same with just these chunks, wherever they lie.
    ///
    /// # Errors
    /// If a setting is out of range.
    pub fn with_chunks(
        chunks: impl IntoIterator<Item = ChunkPos>,
        [x, _, z]: [f64; 3],
        settings: &FarSettings,
    ) -> Result<FarSelection, FarError> {
        FarSelection::of(chunks, [[x, z]; 2], settings)
    }

    /// The same for every viewpoint over a rectangle at once, as a backdrop needs.
    ///
    /// # Errors
    /// If a setting is out of range.
    pub fn round(
        chunks: impl IntoIterator<Item = ChunkPos>,
        extent: Extent,
        settings: &FarSettings,
    ) -> Result<FarSelection, FarError> {
        FarSelection::of(chunks, [extent.at, extent.last().offset(1, 1)].map(|it| it.origin().metres()), settings)
    }

    /// Those of its tiles and chunks that touch a tile. The tile's [mesh](crate::FarTile::mesh) depends on these alone.
    pub fn neighbours(&self, place: FarPlace) -> FarSelection {
        FarSelection {
            tiles: self.tiles.iter().copied().filter(|&it| it != place && it.touches(place)).collect(),
            chunks: self.chunks.iter().copied().filter(|&pos| FarPlace::holding(pos, 0).touches(place)).collect(),
        }
    }

    fn of(
        chunks: impl IntoIterator<Item = ChunkPos>,
        eyes: [[f64; 2]; 2],
        settings: &FarSettings,
    ) -> Result<FarSelection, FarError> {
        settings.validate()?;
        let chunks = BTreeSet::from_iter(chunks);
        let (holders, mut tiles) = (holders(chunks.iter().map(|&pos| FarPlace::holding(pos, 0))), Vec::new());
        let mut open = Vec::from_iter(places_near(eyes, settings.view_distance, ROOT));
        while let Some(place) = open.pop() {
            let away = place.gap(eyes);
            if away > settings.view_distance {
                continue;
            }
            if holders.contains(&place) || (place.level() > 1 && away < settings.nearest(place.level())) {
                open.extend(place.children());
            } else {
                tiles.push(place);
            }
        }
        Ok(FarSelection { tiles, chunks: chunks.into_iter().collect() })
    }
}

/// Every place up to the roots that holds one of these, and these too.
pub(crate) fn holders(places: impl Iterator<Item = FarPlace>) -> BTreeSet<FarPlace> {
    let mut holders = BTreeSet::new();
    for mut place in places {
        while holders.insert(place) && place.level() < ROOT {
            place = place.parent();
        }
    }
    holders
}

/// The places of a level within so many metres of the rectangle between two corners, row by row.
pub(crate) fn places_near(eyes: [[f64; 2]; 2], metres: f64, level: u8) -> impl Iterator<Item = FarPlace> {
    let is_finite = eyes.as_flattened().iter().all(|it| it.is_finite());
    let corner = |[x, z]: [f64; 2], by: f64| {
        let point = if is_finite { Point::new(x + by, z + by) } else { Point::default() };
        FarPlace::holding(point.chunk(), level).corner()
    };
    let (first, last) = (corner(eyes[0], -metres - 1.0), corner(eyes[1], metres));
    let row =
        move |z| (first.x..=last.x).step_by(1 << level).map(move |x| FarPlace::holding(ChunkPos::new(x, z), level));
    (first.z..=last.z).step_by(1 << level).flat_map(row).filter(move |place| is_finite && place.gap(eyes) <= metres)
}
