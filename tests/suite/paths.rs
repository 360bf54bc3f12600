//! Every path that a release has shown. This stops compiling if one of them is lost.

#![expect(unused_imports)]

const _: () = {
    use seamkit::{
        Area, AutoError, BLEND_WIDTH, Base, BaseError, BaseSettings, Blend, Block, Brush, BrushShape, CHUNK_SIZE,
        CONTRACT_VERSION, Candidate, CellFields, Cells, Chunk, ChunkError, ChunkPos, Clearing, Collider, Colour,
        Coordinate, DensityMap, Description, Edit, EditError, EditId, Edited, Edits, Elevation, ElevationError,
        ElevationGrid, Entry, EntryId, Extent, Fault, FaultKind, Feature, Field, FileError, Files, Folder, Ground,
        HEIGHT_LIMIT, Habitat, Height, HeightRangeError, Heights, Import, Instance, Kit, KitError, Knob, KnobError,
        KnobKind, KnobValue, Knobs, LastPass, Layer, LayoutKind, Legend, Levels, Lod, Lot, LotFields, Map, MapError,
        Mend, Mesh, Model, Noise, OpenEdge, Paint, Patch, Piece, Pitch, Placement, Plot, PlotFields, Plots, Point,
        Pools, Probe, RayHit, Recipe, Registry, RiverPoint, Rivers, Road, RowsError, SKIRT_WIDTH, Sample, SavedEdits,
        Scatter, Seed, Setting, Shading, Shape, Side, Site, Sites, Solid, SolidError, Spot, Stamp, StandIn,
        StreamError, StreamEvent, StreamSettings, Streamed, Streamer, Surface, SurfaceWeights, Terrain, TooManyChunks,
        Warning, Waypoint, World, WorldError, WorldText, elevation_table, rgb, suitable_place,
    };
};

const _: () = {
    use seamkit::check::{Check, CheckError, Checker, Finding, NameError, Pair, Reading, Report, Severity, assert_kit};
};

const _: () = {
    use seamkit::check::cli::main;
};

const _: () = {
    use seamkit::check::judge::{Figure, JudgeError, Limit, Measure, SEEDS, Scores, Verdict, kit, showcase};
};

const _: () = {
    use seamkit::check::tiles::{
        ByteOrder, CHECKS, Edges, ImageError, Order, Picture, Rows, SetReport, TileError, TileFinding, TileOptions,
        TileReport, check_tiles,
    };
};

const _: () = {
    use seamkit::cli::run;
};

const _: () = {
    use seamkit::colliders::{
        Colliders, DEFAULT_FRICTION, GodotField, GroundShape, Heightfield, JoltField, Obstacle, RapierField, Trimesh,
    };
};

const _: () = {
    use seamkit::export::{
        Build, BuildError, Format, HeightfieldError, Merge, MergeError, MeshOptions, Objection, Origin, Output,
        OutputError, Progress, ProtectedFile, Shard, ShardError, Step, Summary, TileSize, TileSizeError, UvRepeat,
        overwrite_pieces, to_glb, write_pieces,
    };
};

const _: () = {
    use seamkit::export::preview::{Canvas, Picture, Preview, PreviewError, View};
};

const _: () = {
    use seamkit::kits::{City, Cove, Desert, Farm, Forest, Medieval, Moon, Reef, Terraces, Volcanic, bundled};
};

const _: () = {
    use seamkit::math::{
        angle, clamp, cos, exp, length, ln, max, min, mix, pow, ramp, sin, smooth_max, smooth_min, wave,
    };
};

const _: () = {
    use seamkit::prelude::{
        Area, CellFields, Cells, Collider, Colour, Description, Feature, Field, Ground, Height, Heights, Kit, Knob,
        Knobs, LastPass, Layer, Lot, LotFields, Model, Noise, Paint, Patch, Plot, PlotFields, Plots, Point, Pools,
        Sample, Seed, Shape, Site, Sites, Spot, Surface, mix, ramp, rgb,
    };
};

const _: () = {
    use seamkit::prelude::math::{
        angle, clamp, cos, exp, length, ln, max, min, mix, pow, ramp, sin, smooth_max, smooth_min, wave,
    };
};

const _: () = {
    use seamkit::prelude::profile::{bank, cone, crater, dome, lump, mesa, terrace};
};

const _: () = {
    use seamkit::profile::{bank, cone, crater, dome, lump, mesa, terrace};
};

#[cfg(feature = "rapier")]
const _: () = {
    use seamkit::rapier::{Changes, TerrainColliders, ground, obstacles};
};

const _: () = {
    use seamkit::check::{assert_packs_alike, assert_snapshot};
    use seamkit::export::{ChangedKit, KitPin};
    use seamkit::kit_file::{KitFileError, from_bytes, load};
};

const _: () = {
    use seamkit::{
        Biome, Content, Contract, Footing, Geography, Gullies, Land, Landform, SNOW_LINE, StreamJob, TREE_LINE, asset,
    };
};

const _: () = {
    use seamkit::advanced::{ChunkSettings, Facet, Middle, TrianglePoint};
};

const _: () = {
    use seamkit::atlas::{Atlas, Lake, Mouth, Outlet, River, RiverStation};
};

const _: () = {
    use seamkit::drawing::{
        Coast, Drawing, DrawingError, DrawnItem, DrawnLake, DrawnRange, DrawnRiver, Figure, Zone, ZoneError,
    };
};

const _: () = {
    use seamkit::far::{
        FarError, FarImage, FarMesh, FarPlace, FarSelection, FarSettings, FarTexel, FarTile, Morph, StreamedTile,
    };
};

const _: () = {
    use seamkit::materials::{
        Asset, AssetError, Clump, Cover, CoverKind, CoverPatch, CoverRange, Material, MaterialName, MaterialWeights,
        Texture, TextureSet, water_flow,
    };
};

const _: () = {
    use seamkit::props::{OwnModel, Prop, PropImage, PropLevel, PropPart};
};

const _: () = {
    use seamkit::roads::{
        Crossing, CrossingKind, RoadPoint, Route, SitePlan, Stop, Subject, SurveyedRoad, SurveyedSite,
    };
};

const _: () = {
    use seamkit::export::preview::Sky;
    use seamkit::export::{Bake, write_atlas};
};

#[cfg(feature = "scene")]
const _: () = {
    use seamkit::scene::{
        Batch, BatchKind, Body, ColliderEvent, ColliderStream, FarImages, FloatingOrigin, GroundPiece, Image,
        LayerPiece, MaterialTable, Palette, PieceId, PropInstance, Scene, SceneError, SceneEvent, ScenePiece,
        SceneSettings, WaterPiece,
    };
};
