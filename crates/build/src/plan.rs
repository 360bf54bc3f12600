//! All that is settled about a build before any chunk is built.

use std::ops::Range;

use seamkit_contract::{ChunkPos, Pitch};
use seamkit_formats::files::{self, WORLD};
use seamkit_formats::{Catalogue, Format, Frame, Heightfields, Job, Origin, Skins, check_models};
use seamkit_output::Digest;
use seamkit_preview::{Preview, Sketch, validate};
use seamkit_world::{ChunkError, Extent, World};

use crate::cache_key::{CacheKeys, KEY_VERSION};
use crate::entry::Unit;
use crate::error::BuildError;
use crate::record::Footer;
use crate::settings::Settings;
use crate::shard::Shard;
use crate::unit_keys::UnitKeys;
use crate::walk::{by_squares, z_order};
use crate::{ATLAS, BACKDROP, Build, MANIFEST, PREVIEW, backdrop};

/// A world at each pitch that a build needs.
pub(crate) struct Worlds {
    /// That of the meshes and the manifest.
    main: World,
    /// That of the heightfields, if it is another.
    even: Option<World>,
}

pub(crate) struct Plan<'a> {
    /// With its formats in order, and its preview in step with its other options.
    pub build: Build,
    pub world: &'a World,
    pub even: Option<&'a World>,
    /// The cells along each chunk's sketch, if the world is large enough for those.
    pub sketch_cells: Option<usize>,
    pub heightfields: Option<Heightfields<'a>>,
    pub frame: Frame,
    pub catalogue: Catalogue,
    pub skins: Skins,
    /// The formats that get one file for the whole world.
    pub whole: Vec<Format>,
    /// The formats that get a file a chunk.
    pub split: Vec<Format>,
    /// This build's share of the heightfields' jobs.
    pub jobs: Range<usize>,
    /// Its share of the chunks in [`z_order`] from a corner, unless that follows from its jobs or is all of them.
    chunks: Option<(ChunkPos, Range<u64>)>,
    /// Only a build of tiles has them.
    keying: Option<Keying>,
}

struct Keying {
    main: CacheKeys,
    even: Option<CacheKeys>,
    /// Of the program and the options.
    making: Digest,
}

impl Worlds {
    pub(crate) fn of(build: &Build, world: &World) -> Result<Worlds, BuildError> {
        world.chunk_count()?;
        let has = |heightfield: bool| build.formats.iter().any(|format| format.is_heightfield() == heightfield);
        let finest = has(true).then(|| build.pitch.unwrap_or(world.finest_pitch()));
        let main = at_pitch(world, build.pitch.or(finest.filter(|_| !has(false))))?.unwrap_or_else(|| world.clone());
        Ok(Worlds { even: at_pitch(&main, finest)?, main })
    }

    /// What a [`Footer`] of them holds as its world.
    pub(crate) fn cache_key(&self) -> Digest {
        CacheKeys::new(&self.main, None).world(&self.main)
    }
}

/// The world rebuilt at a pitch, if some block of it has another.
fn at_pitch(world: &World, pitch: Option<Pitch>) -> Result<Option<World>, ChunkError> {
    let needed = pitch.filter(|&pitch| world.blocks().any(|(block, _)| block.pitch() != pitch));
    Ok(needed.map(|pitch| world.at_pitch(pitch)).transpose()?)
}

impl<'a> Plan<'a> {
    /// Refuses what cannot fit its format.
    pub(crate) fn new(build: &Build, worlds: &'a Worlds) -> Result<Plan<'a>, BuildError> {
        // A build with no preview sketches too, so that its tiles serve a later one that has a preview.
        let sketch_cells = Sketch::cells(&build.preview.clone().unwrap_or_default(), &worlds.main);
        let (build, world, even) = (settled(build, worlds.main.extent()), &worlds.main, worlds.even.as_ref());
        build.preview.iter().try_for_each(|preview| validate(preview, world))?;
        build.backdrop.map(backdrop::settings).transpose()?;
        let catalogue = Catalogue::of(world);
        let written = build.materials.then_some(&catalogue);
        written.map(Catalogue::check).transpose()?;
        build.scatter.then(|| check_models(world)).transpose()?;
        let skins = Skins::new(&catalogue, build.materials && build.formats.contains(&Format::Glb), build.bake)?;
        let heightfields = Heightfields::plan(
            &build.formats,
            build.content(),
            build.split,
            build.tile_size,
            written,
            even.unwrap_or(world),
        )?;
        let meshes = Vec::from_iter(build.formats.iter().copied().filter(|format| !format.is_heightfield()));
        let (split, whole) = if build.split { (meshes, Vec::new()) } else { (Vec::new(), meshes) };
        for &format in &whole {
            if let least_bytes @ Some(_) = files::excess(format, world, &build.content(), &skins) {
                return Err(BuildError::TooLarge {
                    file: files::world_file(format),
                    least_bytes,
                    is_baked: build.bake.is_some(),
                });
            }
        }
        let all_jobs = heightfields.as_ref().map_or(0, |fields| fields.jobs().len());
        let jobs = build.shard.map_or(0..all_jobs, |shard| shard.part_of(all_jobs));
        let chunks = build.shard.filter(|_| heightfields.is_none()).map(|shard| {
            let corner = world.extent().at;
            let mut order = Vec::from_iter(world.chunks().map(|pos| z_order(corner, pos)).chain([u64::MAX]));
            let ranks = shard.part_of(world.chunks().len());
            let mut place = |rank| *order.select_nth_unstable(rank).1;
            (corner, place(ranks.start)..place(ranks.end))
        });
        let frame = Frame::new(build.mesh, world.extent());
        let keying = (build.split || heightfields.is_some() && build.tile_size.is_some()).then(|| {
            let main = CacheKeys::new(world, None);
            let program = (env!("CARGO_PKG_VERSION"), &build.program);
            // A tile names its materials by labels that depend on all the world's.
            let settings = (Settings::of(&build), written.map(|it| Vec::from_iter(it.labels())));
            let making = Digest::of_value(&(program, settings, build.split, frame, sketch_cells));
            Keying { even: even.map(|even| CacheKeys::new(even, Some((world, &main)))), main, making }
        });
        Ok(Plan {
            build,
            world,
            even,
            sketch_cells,
            heightfields,
            frame,
            catalogue,
            skins,
            whole,
            split,
            jobs,
            chunks,
            keying,
        })
    }

    /// Whether the build has tiles. Those go into place one by one, and it keeps a record of them.
    pub(crate) fn is_tiled(&self) -> bool {
        self.keying.is_some()
    }

    /// The chunks of this build's share, row by row.
    pub(crate) fn chunks(&self) -> impl Iterator<Item = ChunkPos> {
        self.world.chunks().filter(|&pos| self.shares(pos))
    }

    /// Its chunks and then its jobs, in the order of the manifest.
    pub(crate) fn tiles(&self) -> impl Iterator<Item = Unit> {
        self.chunks().map(Unit::from).chain(self.jobs.clone().map(|index| Unit::Job(index as u32)))
    }

    /// Whether a unit is among this build's.
    pub(crate) fn holds(&self, unit: Unit) -> bool {
        match unit {
            Unit::Chunk(x, z) => {
                let pos = ChunkPos::new(x, z);
                pos.in_range() && self.shares(pos) && self.world.contains(pos)
            }
            Unit::Job(index) => self.jobs.contains(&(index as usize)),
            Unit::Preview => self.build.preview.is_some(),
            Unit::Other => false,
        }
    }

    /// A chunk goes with the job on its ground, so that a shard builds it once for both.
    fn shares(&self, pos: ChunkPos) -> bool {
        match (&self.heightfields, &self.chunks) {
            (Some(fields), _) => self.jobs.contains(&fields.job_at(pos)),
            (None, chunks) => chunks.as_ref().is_none_or(|(corner, run)| run.contains(&z_order(*corner, pos))),
        }
    }

    /// The number of the shard, of so many, whose work one of the whole build's tiles is.
    pub(crate) fn shard_of(&self, unit: Unit, count: u32) -> u32 {
        let (rank, of) = match (unit, &self.heightfields) {
            (Unit::Job(index), _) => (index as usize, self.jobs.len()),
            (Unit::Chunk(x, z), Some(fields)) => (fields.job_at(ChunkPos::new(x, z)), self.jobs.len()),
            _ => {
                let chunks = by_squares(self.world, self.world.chunks());
                (chunks.take_while(|&pos| unit != pos.into()).count(), self.world.chunks().len())
            }
        };
        let mut shards = (1..=count).filter_map(|number| Shard::new(number, count));
        shards.find(|shard| shard.part_of(of).contains(&rank)).map_or(count, Shard::number)
    }

    pub(crate) fn job(&self, index: u32) -> (&Heightfields<'a>, &Job) {
        let fields = self.heightfields.as_ref().expect("only heightfields have jobs");
        (fields, &fields.jobs()[index as usize])
    }

    /// A unit's part in the progress of a build: the chunks that it goes through.
    pub(crate) fn work(&self, unit: Unit) -> u64 {
        match unit {
            Unit::Chunk(..) => 1,
            Unit::Job(index) => self.job(index).1.ringed.count(),
            Unit::Preview | Unit::Other => 0,
        }
    }

    /// A hash of all that one of its units is made from.
    pub(crate) fn cache_key(&self, unit: Unit) -> Digest {
        self.keys(unit).map_or_else(Digest::default, |keys| keys.cache_key())
    }

    /// What tells whether one of its units can be kept. Only a build of tiles has that.
    pub(crate) fn keys(&self, unit: Unit) -> Option<UnitKeys<'_>> {
        let Keying { main, even, making } = self.keying.as_ref()?;
        let (world, keys) = match (unit, self.even.zip(even.as_ref())) {
            (Unit::Job(_), Some(even)) => even,
            _ => (self.world, main),
        };
        let ground = match unit {
            Unit::Chunk(x, z) => Digest(keys.landless(world, ChunkPos::new(x, z))),
            Unit::Job(index) => {
                let ((fields, job), pitch) = (self.job(index), world.finest_pitch());
                let chunks = job.ringed.chunks().map(|pos| keys.landless_or_bare(world, pos, pitch));
                Digest::of_all([Digest::of_value(&fields.inputs(job))].into_iter().chain(chunks))
            }
            Unit::Preview => Digest::of_all([keys.world(world), Digest::of_value(&self.build.preview)]),
            Unit::Other => return None,
        };
        Some(UnitKeys { world, keys, landless: Digest::of_all([*making, ground]) })
    }

    /// What a build of tiles ends its record with.
    pub(crate) fn footer(&self) -> Option<Footer> {
        let world = self.keying.as_ref()?.main.world(self.world);
        Some(Footer { world, key_version: KEY_VERSION, settings: Settings::of(&self.build) })
    }

    /// Whether its baked pictures are files of their own too, as an OBJ needs.
    pub(crate) fn has_loose_pictures(&self) -> bool {
        self.build.bake.is_some() && self.build.formats.contains(&Format::Obj)
    }

    /// The names of one of its units' files.
    pub(crate) fn names_of(&self, unit: Unit) -> Vec<String> {
        match unit {
            Unit::Chunk(x, z) => {
                let tiles = self.split.iter().map(|it| format!("chunk_{x}_{z}.{}", it.extension()));
                tiles
                    .chain(
                        self.has_loose_pictures()
                            .then(|| files::baked_files(ChunkPos::new(x, z)))
                            .into_iter()
                            .flatten(),
                    )
                    .collect()
            }
            Unit::Job(index) => {
                let (fields, job) = self.job(index);
                fields.names(job).collect()
            }
            Unit::Preview => vec![PREVIEW.into()],
            Unit::Other => Vec::new(),
        }
    }

    /// The names of all that it writes, its record aside.
    pub(crate) fn names(&self) -> impl Iterator<Item = String> {
        let mut others = Vec::new();
        if self.build.shard.is_none() {
            others.extend(self.whole.iter().map(|&format| files::world_file(format)));
            others.extend(self.companions().map(|(name, _)| name));
            others.extend(self.catalogue.picture_names().filter(|_| self.build.materials));
            others.extend(self.build.backdrop.map(|_| BACKDROP.into()));
            others.extend(self.build.preview.iter().map(|_| PREVIEW).chain([ATLAS, MANIFEST]).map(String::from));
        }
        self.tiles().flat_map(|unit| self.names_of(unit)).chain(others)
    }

    /// The name and the text of each file that goes with others.
    pub(crate) fn companions(&self) -> impl Iterator<Item = (String, String)> {
        let libraries = self.build.formats.iter().filter_map(|&format| files::companion(format, WORLD));
        let baked =
            || if self.has_loose_pictures() { files::baked_companion(self.world.chunks()) } else { String::new() };
        libraries
            .map(move |(name, text)| (name, text + &baked()))
            .chain(self.heightfields.iter().flat_map(Heightfields::notes))
    }

    /// A unit, for a message.
    pub(crate) fn describe(&self, unit: Unit) -> String {
        match unit {
            Unit::Chunk(x, z) => format!("chunk {}", ChunkPos::new(x, z)),
            _ => self.names_of(unit).into_iter().next().unwrap_or_default(),
        }
    }
}

/// The same build with no option left to follow from another.
fn settled(build: &Build, extent: Extent) -> Build {
    let mut formats = build.formats.clone();
    formats.sort();
    formats.dedup();
    let in_step = |mut it: Preview| {
        (it.shading, it.scatter) = (build.shading, it.scatter && build.scatter);
        it
    };
    let preview = build.preview.clone().filter(|_| build.shard.is_none()).map(in_step);
    let mut mesh = build.mesh;
    if mesh.origin == Origin::Auto {
        mesh.origin = Origin::Chunk(mesh.origin.chunk(extent));
    }
    let bake = build.bake.filter(|_| formats.iter().any(|format| Format::MESHES.contains(format)));
    Build { formats, bake, preview, mesh, split: build.split || build.shard.is_some(), ..build.clone() }
}
