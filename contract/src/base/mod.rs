//! The base: the ground that every kit shares.
//!
//! A costly function of position ([`elevation`]) is evaluated on a 4 m lattice, a [`tile`] at a time, and becomes
//! fixed-point coefficients on a 2 m lattice. From there on it is integer adds and shifts ([`pyramid`]).

mod afar;
mod batch;
mod bounds;
mod cache;
mod coarse;
mod drawing;
mod elevation;
mod eroded;
mod geography;
mod heightmap;
mod lakes;
mod lattice;
mod pyramid;
mod reads;
mod settings;
mod source;
mod tile;
mod valleys;
mod water;

use std::fmt;
use std::sync::Arc;

pub(crate) use afar::Afar;
pub(crate) use coarse::Coarse;
pub use drawing::{Coast, Drawing, DrawingError, DrawnItem, DrawnLake, DrawnRange, DrawnRiver, Figure, drawing_limits};
pub use geography::Geography;
pub use heightmap::ElevationGrid;
pub use lakes::LakeSamples;
pub use reads::BaseReads;
pub use settings::{BaseError, BaseSettings, Elevation, Land, Rivers};
pub use water::RiverPoint;

use self::batch::Batch;
use self::cache::{Cache, Key};
use self::elevation::ElevationField;
use self::eroded::ErodedLand;
pub(crate) use self::eroded::Sight;
use self::reads::Watch;
use self::tile::{BaseTile, Plane};
use self::water::Watershed;
use crate::field::{Field, zip_into};
use crate::grid::Grid;
use crate::position::{ChunkPos, Point};
use crate::seed::Seed;
use crate::units::{Height, Pitch, metres, quantise};
use crate::version::Contract;
use crate::window::WATER_RIM;

/// Tiles kept in memory. Each covers four chunks.
const CACHED_TILES: usize = 512;

/// A world's shared ground: a pure function of position and [`BaseSettings`].
///
/// It keeps a cache of bounded size, which never changes a bit of any result. Share one `Base` between threads.
pub struct Base {
    settings: Arc<BaseSettings>,
    seed: Seed,
    terrain: Terrain,
    tiles: Arc<Cache<BaseTile>>,
    /// The rough heights of contract 1, a square of chunks at a time.
    elevations: Cache<Vec<f32>>,
    geographies: Cache<Vec<Geography>>,
    watch: Option<Watch>,
}

/// What the tiles are made from. It is all of the base that differs between the versions of the contract.
enum Terrain {
    /// Contract 1, and its rivers if it has any.
    Valleys(Arc<ElevationField>, Option<Box<Watershed>>),
    /// Contract 2.
    Eroded(Arc<ErodedLand>),
}

impl Base {
    /// The base with these settings.
    ///
    /// # Errors
    /// If a setting is out of range, or the drawing cannot be made.
    pub fn new(settings: BaseSettings) -> Result<Base, BaseError> {
        settings.validate()?;
        Base::after(None, settings)
    }

    /// `earlier` has the same settings but for its drawing.
    fn after(earlier: Option<&Base>, settings: BaseSettings) -> Result<Base, BaseError> {
        let seed = Seed::new(settings.seed);
        let terrain = match settings.contract {
            Contract::One => {
                let terrain = Arc::new(ElevationField::new(seed, &settings));
                let drainage = (settings.rivers.amount > 0.0).then(|| Watershed::new(seed, &settings, terrain.clone()));
                Terrain::Valleys(terrain, drainage.map(Box::new))
            }
            Contract::Two => {
                let earlier = earlier.and_then(|base| base.eroded());
                Terrain::Eroded(ErodedLand::new(seed, &settings, earlier)?.into())
            }
        };
        let (tiles, elevations, geographies) = (Cache::new(CACHED_TILES), Cache::new(4096), Cache::new(256));
        Ok(Base { settings: settings.into(), seed, terrain, tiles: tiles.into(), elevations, geographies, watch: None })
    }

    /// This base with another drawing. The two share what they have worked out of the land under it.
    ///
    /// # Errors
    /// If the drawing cannot be made.
    pub fn redrawn(&self, drawing: Drawing) -> Result<Base, BaseError> {
        Base::after(Some(self), BaseSettings { drawing, ..self.settings().clone() })
    }

    /// The base with this seed and default settings.
    pub fn from_seed(seed: u64) -> Base {
        Base::new(BaseSettings::new(seed)).expect("the default settings are valid")
    }

    /// The version of the contract that it is the base of.
    pub fn contract(&self) -> Contract {
        self.settings.contract
    }

    /// What it was made from.
    pub fn settings(&self) -> &BaseSettings {
        &self.settings
    }

    /// The height of the sea's surface. A dry world has none.
    pub fn sea_level(&self) -> Option<Height> {
        self.settings.sea_level.map(quantise)
    }

    /// The height at the half-metre lattice point nearest to `point`. Every vertex is such a point.
    pub fn height_at(&self, point: Point) -> Height {
        self.value_at(Plane::Height, point)
    }

    /// The height at each vertex of a chunk, row by row: the same bits as [`Base::height_at`], and far faster.
    ///
    /// # Panics
    /// If `pos` is not [in range](ChunkPos::in_range).
    pub fn heights(&self, pos: ChunkPos, pitch: Pitch) -> Vec<Height> {
        self.values(Plane::Height, Grid::of_chunk(pos, pitch))
    }

    /// Metres from the nearest half-metre lattice point to the edge of a river or a lake: negative in the water, and
    /// within ±32. The sea does not count.
    pub fn water_distance_at(&self, point: Point) -> f32 {
        metres(self.value_at(Plane::WaterDistance, point))
    }

    /// The centre lines of the rivers that belong to a chunk, in stretches of about 35 m that each run downstream.
    ///
    /// A stretch belongs to one chunk and may reach into the next. It starts where another ends, or at a spring or in a
    /// lake. It ends on another, in a lake or in the sea.
    pub fn rivers(&self, pos: ChunkPos) -> Vec<Vec<RiverPoint>> {
        match &self.terrain {
            Terrain::Valleys(_, Some(drainage)) if pos.in_range() => drainage.read().courses_of(pos),
            Terrain::Eroded(terrain) if pos.in_range() => terrain.stretches_of(pos),
            _ => Vec::new(),
        }
    }

    /// Roughly the mean height of a chunk above the sea, in metres; in a dry world, the height itself. It leaves out
    /// rivers and fine relief, and so costs far less than any exact height.
    pub fn rough_altitude(&self, pos: ChunkPos) -> f32 {
        const SIDE: i32 = 8;
        let Terrain::Valleys(terrain, _) = &self.terrain else {
            return self.geography(pos).expect("contract 2 has a geography").altitude;
        };
        let square = [pos.x, pos.z].map(|index| index.div_euclid(SIDE));
        let means = self.elevations.get(square, || {
            let chunks =
                (0..SIDE * SIDE).map(|n| ChunkPos::new(square[0] * SIDE + n % SIDE, square[1] * SIDE + n / SIDE));
            let quarters = [(16.0, 16.0), (48.0, 16.0), (16.0, 48.0), (48.0, 48.0)];
            let points: Vec<Point> = chunks.flat_map(|pos| quarters.map(|(x, z)| pos.origin().offset(x, z))).collect();
            let heights = terrain.broad_height(&Batch::of(&points));
            heights.chunks_exact(quarters.len()).map(|four| four.iter().sum::<f32>() / 4.0).collect()
        });
        means[(pos.z.rem_euclid(SIDE) * SIDE + pos.x.rem_euclid(SIDE)) as usize]
            - self.settings.sea_level.unwrap_or(0.0)
    }

    /// The level of the highest water at or just beside a point, if there is a sea or any other water near.
    pub(crate) fn water_level_at(&self, point: Point) -> Option<Height> {
        let inland = (self.water_distance_at(point) < WATER_RIM).then(|| self.value_at(Plane::WaterLevel, point));
        inland.max(self.sea_level())
    }

    /// Whether all of a chunk lies under the sea, at its level. A spline never rises above its highest coefficient.
    pub(crate) fn is_open_sea(&self, pos: ChunkPos) -> bool {
        let Some(sea) = self.sea_level().filter(|_| pos.in_range()).map(Height::to_bits) else { return false };
        let plane = |plane| self.gather(plane, pyramid::nodes_under(Grid::of_chunk(pos, Pitch::Half))).into_iter();
        let near = quantise(2.0 * WATER_RIM).to_bits();
        plane(Plane::Height).all(|height| height < sea)
            && plane(Plane::WaterDistance)
                .zip(plane(Plane::WaterLevel))
                .all(|(away, level)| away > near || level <= sea)
    }

    /// The distance to a river or a lake at each sample, and its level; or `None` if all are far from any.
    pub(crate) fn inland_water(&self, grid: Grid) -> Option<[Vec<Height>; 2]> {
        let nodes = pyramid::nodes_under(grid);
        let distances = self.gather(Plane::WaterDistance, nodes);
        let far = Plane::WaterDistance.elsewhere();
        let near = distances.iter().fold(false, |near, &distance| near | (distance != far));
        near.then(|| [pyramid::refine(&distances, nodes, grid), self.values(Plane::WaterLevel, grid)])
    }

    /// The rise over run along x and z of the base as `edit` leaves it, by central differences half a metre each way.
    pub(crate) fn gradient(&self, grid: Grid, edit: impl Fn(Grid, Vec<Height>) -> Vec<Height>) -> [Field; 2] {
        [(1, 0), (0, 1)].map(|(dx, dz)| {
            let beside = [-1, 1].map(|way| grid.shifted(way * dx, way * dz));
            let [before, after] = beside.map(|grid| edit(grid, self.values(Plane::Height, grid)));
            let mut rises = Field::scratch(grid.len());
            zip_into(&mut rises, &after, &before, &before, |after, before, _| metres(after - before));
            rises
        })
    }

    fn eroded(&self) -> Option<&ErodedLand> {
        if let Terrain::Eroded(terrain) = &self.terrain { Some(terrain) } else { None }
    }

    fn values(&self, plane: Plane, grid: Grid) -> Vec<Height> {
        let nodes = pyramid::nodes_under(grid);
        pyramid::refine(&self.gather(plane, nodes), nodes, grid)
    }

    fn value_at(&self, plane: Plane, point: Point) -> Height {
        // The rivers round the point must lie on the lattice too, which ends at 2^30 ticks.
        const FARTHEST: i32 = (1 << 30) - (1 << 16);
        let [x, z] = point.ticks().map(|ticks| ticks.clamp(-FARTHEST, FARTHEST));
        let nodes = pyramid::nodes_under(Grid { x, z, step: 1, width: 1, depth: 1 });
        let mut values = [plane.elsewhere(); pyramid::MOST_UNDER_A_POINT];
        tile::gather(plane, nodes, &mut values, self);
        pyramid::refine_point(&values, nodes, x, z)
    }

    fn gather(&self, plane: Plane, nodes: Grid) -> Vec<i32> {
        let mut values = vec![plane.elsewhere(); nodes.len()];
        tile::gather(plane, nodes, &mut values, self);
        values
    }

    fn tile(&self, key: Key) -> Arc<BaseTile> {
        self.tiles.get(key, || BaseTile::new(self, key))
    }
}

/// A base with another sea. Where the land does not depend on that, the two share what they have worked out of it.
///
/// # Errors
/// As [`Base::new`].
pub fn with_sea_level(base: &Base, sea_level: Option<f32>) -> Result<Base, BaseError> {
    let mut other = Base::new(BaseSettings { sea_level, ..base.settings().clone() })?;
    if let (Terrain::Valleys(land, Some(watershed)), Elevation::Noise) = (&base.terrain, &base.settings.elevation) {
        other.terrain = Terrain::Valleys(land.clone(), Some(watershed.with_sea_level(sea_level).into()));
    }
    Ok(other)
}

/// Hashes of all that the base within `margin` metres of a chunk depends on of its [`Drawing`].
pub fn drawn_near(base: &Base, pos: ChunkPos, margin: f32) -> Vec<u64> {
    base.eroded().map(|terrain| terrain.drawn_near(pos, margin)).unwrap_or_default()
}

impl fmt::Debug for Base {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Base").field(&self.settings).finish()
    }
}
