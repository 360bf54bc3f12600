//! Colliders round the bodies that ask for them.

use std::collections::VecDeque;
use std::mem::MaybeUninit;
use std::ptr;
use std::sync::{Mutex, MutexGuard};

use seamkit::scene;

use crate::argument::{given, list, locked, owner, within};
use crate::colliders::Colliders;
use crate::error::{Error, ErrorKind, Failure, guard};
use crate::owned::{Owned, Storage};
use crate::terrain::{Terrain, live};
use crate::vector::{ChunkPos, Double3};

/// Says which chunks' colliders to load, replace and drop as bodies move and the terrain is edited. A thread of its own
/// builds them ahead. Calls on it from several threads take turns.
pub struct ColliderStream(Mutex<State>);

struct State {
    stream: scene::ColliderStream<Owned<ColliderEvent>>,
    waiting: VecDeque<Owned<ColliderEvent>>,
}

/// Something that must not fall through the ground.
#[repr(C)]
pub struct Body {
    /// World metres. A body whose place is not finite gets no colliders, and the others still do.
    pub position: Double3,
    /// The metres on the map within which all is solid, from 16 to 1,024.
    pub radius: f64,
}

/// One change to what is solid.
#[repr(C)]
pub struct ColliderEvent {
    /// What to do.
    pub kind: ColliderEventKind,
    /// The chunk.
    pub pos: ChunkPos,
    /// Whether a body is on the chunk or beside it, so that a load must be applied before the next step of physics.
    pub is_urgent: bool,
    /// Of a load, and else null.
    pub colliders: *const Colliders,
    /// Of an error, and else null. It is part of the event: do not free it by itself.
    pub error: *const Error,
}

/// What a `SeamkitColliderEvent` asks for.
#[repr(u32)]
pub enum ColliderEventKind {
    /// Put `colliders` at the chunk's corner, in the place of any that it has. Wake the bodies that lay on those.
    Load = 0,
    /// Remove the chunk's colliders.
    Drop = 1,
    /// Log `error`. A kit broke the contract in the chunk, which has no colliders.
    Error = 2,
}

/// Makes a stream with nothing loaded. It keeps the terrain alive for as long as it needs it.
#[unsafe(no_mangle)]
pub extern "C" fn seamkit_collider_stream_new(
    terrain: Option<&Terrain>,
    stream: Option<&mut MaybeUninit<*mut ColliderStream>>,
) -> *mut Error {
    guard(|| {
        let handle = owner(stream, "stream")?;
        let stream = scene::ColliderStream::new(live(terrain)?.clone(), |colliders| {
            ColliderEvent::of(ColliderEventKind::Load, colliders.pos, |event, storage| {
                event.colliders = storage.one(|storage| Colliders::of(colliders, storage));
            })
        })?;
        *handle = Owned::new(|_| ColliderStream(Mutex::new(State { stream, waiting: VecDeque::new() }))).into_raw();
        Ok(())
    })
}

/// Says where the bodies are. Call it before each step of physics, and then take all the events.
///
/// It builds a chunk on the calling thread only where a body would else fall, as after a jump or an edit. With `wait`,
/// it builds all that is missing, as for a loading screen.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn seamkit_collider_stream_update(
    stream: Option<&ColliderStream>,
    bodies: *const Body,
    body_count: usize,
    wait: bool,
) -> *mut Error {
    guard(|| {
        let body = |it: &Body| Ok(scene::Body::new(it.position.into(), within(it.radius, 16.0..=1024.0, "radius")?));
        // SAFETY: the header's rules.
        let bodies = unsafe { list(bodies, body_count, "bodies") }?.iter().map(body);
        let (bodies, mut state) = (bodies.collect::<Result<Vec<_>, Failure>>()?, state(stream)?);
        let events = if wait { state.stream.settle(&bodies) } else { state.stream.update(&bodies) };
        state.waiting.extend(events.into_iter().map(ColliderEvent::finished));
        Ok(())
    })
}

/// Gives the next event of the updates so far, or null if there is none. You may keep it for as long as you need its
/// data.
#[unsafe(no_mangle)]
pub extern "C" fn seamkit_collider_stream_next_event(
    stream: Option<&ColliderStream>,
    event: Option<&mut MaybeUninit<*mut ColliderEvent>>,
) -> *mut Error {
    guard(|| {
        let event = owner(event, "event")?;
        *event = state(stream)?.waiting.pop_front().map_or(ptr::null_mut(), Owned::into_raw);
        Ok(())
    })
}

/// Goes over to another terrain, as when the world file has been saved. Each collider stays until its successor is
/// there.
#[unsafe(no_mangle)]
pub extern "C" fn seamkit_collider_stream_reset(
    stream: Option<&ColliderStream>,
    terrain: Option<&Terrain>,
) -> *mut Error {
    guard(|| {
        state(stream)?.stream.reset(live(terrain)?.clone());
        Ok(())
    })
}

fn state(stream: Option<&ColliderStream>) -> Result<MutexGuard<'_, State>, Failure> {
    locked(&given(stream, "stream")?.0, "stream")
}

impl ColliderEvent {
    fn of(
        kind: ColliderEventKind,
        pos: seamkit::ChunkPos,
        fill: impl FnOnce(&mut ColliderEvent, &mut Storage),
    ) -> Owned<ColliderEvent> {
        Owned::new(|storage| {
            let (pos, colliders, error) = (pos.into(), ptr::null(), ptr::null());
            let mut event = ColliderEvent { kind, pos, is_urgent: false, colliders, error };
            fill(&mut event, storage);
            event
        })
    }

    fn finished(event: scene::ColliderEvent<Owned<ColliderEvent>>) -> Owned<ColliderEvent> {
        match event {
            scene::ColliderEvent::Load { mut colliders, is_urgent, .. } => {
                colliders.value().is_urgent = is_urgent;
                colliders
            }
            scene::ColliderEvent::Drop(pos) => ColliderEvent::of(ColliderEventKind::Drop, pos, |_, _| ()),
            scene::ColliderEvent::Fault(pos, fault) => {
                ColliderEvent::of(ColliderEventKind::Error, pos, |event, storage| {
                    let failure = Failure::new(ErrorKind::Fault, format!("chunk {pos}: {fault}"));
                    event.error = storage.one(|storage| failure.stored(storage));
                })
            }
        }
    }
}
