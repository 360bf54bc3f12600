//! Changes to the ground while the game runs.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::atomic::{AtomicU64, Ordering};

use seamkit::{Brush, Edit, Point};

use crate::argument::{finite, given, locked, refuse, text};
use crate::error::{Error, Failure, guard};
use crate::files::Files;
use crate::owned::Owned;
use crate::terrain::Terrain;
use crate::vector::ChunkPos;

/// An edit that was added or removed. Scenes and collider streams follow it by themselves.
#[repr(C)]
pub struct Edited {
    /// Its id, which is never 0, and which no other edit of any terrain has.
    pub id: u64,
    /// How many chunks it touches.
    pub chunk_count: usize,
    /// Those chunks. The revision of each has risen.
    pub chunks: *const ChunkPos,
}

/// All terrains count together, so that an id from before a reload cannot name an edit of the new terrain.
static NEXT_ID: AtomicU64 = AtomicU64::new(1);

/// Adds `height` metres at a place, fading out over `radius` metres. A negative height digs a crater.
///
/// Every call that starts after this one returns sees the edit. `edited` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn seamkit_terrain_raise(
    terrain: Option<&Terrain>,
    x: f64,
    z: f64,
    radius: f32,
    height: f32,
    edited: Option<&mut MaybeUninit<*mut Edited>>,
) -> *mut Error {
    change(terrain, edited, |terrain| {
        finite([x, z], "x, z")?;
        add(terrain, Edit::Raise { brush: Brush::circle(Point::new(x, z), radius), height })
    })
}

/// Adds an edit of any kind. `toml` has the keys of one `[[edit]]` table of a world file, a line each, without that
/// heading. `files` gives a stamp's image, and may be null. So may `edited`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn seamkit_terrain_add_edit(
    terrain: Option<&Terrain>,
    toml: *const c_char,
    files: Option<&Files>,
    edited: Option<&mut MaybeUninit<*mut Edited>>,
) -> *mut Error {
    change(terrain, edited, |terrain| {
        // SAFETY: the header's rules.
        let edit = terrain.live.world().read_edit(unsafe { text(toml, "toml") }?, "edit", &Files::or_none(files))?;
        add(terrain, edit)
    })
}

/// Takes away an edit that was added to this terrain. Its chunks get back their old ground. `edited` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn seamkit_terrain_remove_edit(
    terrain: Option<&Terrain>,
    id: u64,
    edited: Option<&mut MaybeUninit<*mut Edited>>,
) -> *mut Error {
    change(terrain, edited, |terrain| {
        let known = locked(&terrain.edits, "terrain")?.remove(&id);
        let removed = known.and_then(|known| terrain.live.remove_edit(known));
        Ok((id, removed.ok_or_else(|| refuse(format!("`id` is {id}, and this terrain has no such edit")))?))
    })
}

fn add(terrain: &Terrain, edit: Edit) -> Result<(u64, seamkit::Edited), Failure> {
    let (id, added) = (NEXT_ID.fetch_add(1, Ordering::Relaxed), terrain.live.add_edit(edit)?);
    locked(&terrain.edits, "terrain")?.insert(id, added.id);
    Ok((id, added))
}

/// Runs the body of a function that edits.
fn change(
    terrain: Option<&Terrain>,
    edited: Option<&mut MaybeUninit<*mut Edited>>,
    body: impl FnOnce(&Terrain) -> Result<(u64, seamkit::Edited), Failure>,
) -> *mut Error {
    guard(|| {
        let edited = edited.map(|it| it.write(std::ptr::null_mut()));
        let (id, seamkit::Edited { chunks, .. }) = body(given(terrain, "terrain")?)?;
        if let Some(edited) = edited {
            let (chunk_count, chunks) = (chunks.len(), chunks.into_iter().map(ChunkPos::from));
            *edited = Owned::new(|storage| Edited { id, chunk_count, chunks: storage.list(chunks) }).into_raw();
        }
        Ok(())
    })
}
