//! A live world.

use std::collections::BTreeMap;
use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
use std::sync::{Arc, Mutex};

use seamkit::{EditId, World};

use crate::argument::{given, list, locked, output, owner, text};
use crate::error::{Error, Failure, guard};
use crate::files::Files;
use crate::owned::{Owned, c_string};
use crate::vector::ChunkPos;

/// A world in a running game. It builds chunks as they are needed, answers queries and takes edits. Any number of
/// threads can call it at once.
pub struct Terrain {
    pub(crate) live: Arc<seamkit::Terrain>,
    /// The edits that were added through this interface, by the ids that it gave them.
    pub(crate) edits: Mutex<BTreeMap<u64, EditId>>,
    /// The names of kits and materials that probes have pointed to.
    names: Mutex<BTreeMap<String, CString>>,
}

/// What a world is made from, and how far it reaches.
#[repr(C)]
pub struct Summary {
    /// The least corner of the rectangle that holds every chunk.
    pub first_chunk: ChunkPos,
    /// The greatest corner of that rectangle.
    pub last_chunk: ChunkPos,
    /// How many files it names.
    pub file_count: usize,
    /// Their names, as the world file has them. To reload on a save, watch these and the world file.
    pub files: *const *const c_char,
    /// How many warnings it has.
    pub warning_count: usize,
    /// What builds but is likely to look wrong, each in a line that names the mend.
    pub warnings: *const *const c_char,
}

/// Reads a world file from disk. The files that it names are found from its folder.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn seamkit_terrain_load(
    path: *const c_char,
    terrain: Option<&mut MaybeUninit<*mut Terrain>>,
) -> *mut Error {
    guard(|| {
        let terrain = owner(terrain, "terrain")?;
        // SAFETY: the header's rules.
        *terrain = Terrain::of(World::load(unsafe { text(path, "path") }?, &seamkit::kits::bundled())?);
        Ok(())
    })
}

/// Reads the bytes of a world file: UTF-8, or UTF-16 with a byte order mark. Errors call it `name`. `files` may be null
/// if the world names none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn seamkit_terrain_from_bytes(
    bytes: *const u8,
    size: usize,
    name: *const c_char,
    files: Option<&Files>,
    terrain: Option<&mut MaybeUninit<*mut Terrain>>,
) -> *mut Error {
    guard(|| {
        let terrain = owner(terrain, "terrain")?;
        // SAFETY: the header's rules.
        let (bytes, name) = unsafe { (list(bytes, size, "bytes")?, text(name, "name")?) };
        *terrain = Terrain::of(World::from_bytes(bytes, name, &seamkit::kits::bundled(), &Files::or_none(files))?);
        Ok(())
    })
}

/// Gives the world's extent, files and warnings.
#[unsafe(no_mangle)]
pub extern "C" fn seamkit_terrain_summary(
    terrain: Option<&Terrain>,
    summary: Option<&mut MaybeUninit<*mut Summary>>,
) -> *mut Error {
    guard(|| {
        let (summary, world) = (owner(summary, "summary")?, live(terrain)?.world());
        let mut files = Vec::from_iter(world.imports().iter().map(|import| &import.name));
        files.sort();
        files.dedup();
        let warnings = world.warnings();
        *summary = Owned::new(|storage| Summary {
            first_chunk: world.extent().at.into(),
            last_chunk: world.extent().last().into(),
            file_count: files.len(),
            files: storage.each(files, |name, storage| storage.text(name)),
            warning_count: warnings.len(),
            warnings: storage.each(warnings, |warning, storage| storage.text(&warning.to_string())),
        })
        .into_raw();
        Ok(())
    })
}

/// Says whether a chunk is in the world. This builds nothing.
#[unsafe(no_mangle)]
pub extern "C" fn seamkit_terrain_contains(
    terrain: Option<&Terrain>,
    pos: ChunkPos,
    contains: Option<&mut MaybeUninit<bool>>,
) -> *mut Error {
    guard(|| {
        let contains = output(contains, "contains")?;
        *contains = live(terrain)?.contains(pos.into());
        Ok(())
    })
}

/// Sets the most bytes of chunks to keep, which is 256 MiB at first. No result depends on it.
#[unsafe(no_mangle)]
pub extern "C" fn seamkit_terrain_set_cache_limit(terrain: Option<&Terrain>, bytes: usize) -> *mut Error {
    guard(|| {
        live(terrain)?.set_cache_limit(bytes);
        Ok(())
    })
}

pub(crate) fn live(terrain: Option<&Terrain>) -> Result<&Arc<seamkit::Terrain>, Failure> {
    Ok(&given(terrain, "terrain")?.live)
}

impl Terrain {
    fn of(world: World) -> *mut Terrain {
        let live = Arc::new(seamkit::Terrain::new(world));
        Owned::new(|_| Terrain { live, edits: Mutex::default(), names: Mutex::default() }).into_raw()
    }

    /// A copy of a name that lasts as long as this handle.
    pub(crate) fn intern(&self, name: &str) -> Result<*const c_char, Failure> {
        let mut names = locked(&self.names, "terrain")?;
        let known = names.get(name).map(|name| name.as_ptr());
        Ok(known.unwrap_or_else(|| names.entry(name.into()).or_insert(c_string(name)).as_ptr()))
    }
}
