//! Colliders round the bodies that ask for them.

mod bodies;
mod shapes;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

pub(crate) use bodies::Bodies;
use godot::classes::RigidBody3D;
use godot::prelude::*;
use seamkit::far::FarPlace;
use seamkit::scene::{Body, ColliderEvent, ColliderStream};
use seamkit::{ChunkPos, Terrain};
pub(crate) use shapes::ground_faces;
use shapes::{Plan, Solid};

use crate::frame::Frame;

/// A chunk this many metres from a body is finished at once, whatever the time.
const URGENT: f64 = 4.0;

/// The physics layers that the colliders are on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Layers {
    pub(crate) ground: u32,
    pub(crate) obstacles: u32,
}

/// A terrain's colliders in one physics space.
pub(crate) struct Physics {
    stream: ColliderStream<Plan>,
    space: Rid,
    owner: InstanceId,
    placing: (Frame, Layers),
    solids: BTreeMap<ChunkPos, Solid>,
    /// Each takes the place of its chunk's solid when it is whole.
    unfinished: BTreeMap<ChunkPos, (Solid, Plan)>,
}

impl Physics {
    pub(crate) fn new(
        terrain: Arc<Terrain>,
        space: Rid,
        owner: InstanceId,
        frame: Frame,
        layers: Layers,
    ) -> Result<Physics, String> {
        let stream = ColliderStream::new(terrain, Plan::of).map_err(|error| error.to_string())?;
        Ok(Physics {
            stream,
            space,
            owner,
            placing: (frame, layers),
            solids: BTreeMap::new(),
            unfinished: BTreeMap::new(),
        })
    }

    pub(crate) fn reset(&mut self, terrain: Arc<Terrain>) {
        self.stream.reset(terrain);
    }

    pub(crate) fn place(&mut self, frame: Frame, layers: Layers) {
        if std::mem::replace(&mut self.placing, (frame, layers)) != (frame, layers) {
            self.solids.iter().for_each(|(&pos, solid)| solid.place(frame.corner(pos), layers));
        }
    }

    /// Builds what the nodes need, nearest first, until the deadline. With none, it builds all.
    pub(crate) fn update(&mut self, nodes: &[Gd<Node3D>], radius: f64, deadline: Option<Instant>) {
        let (frame, layers) = self.placing;
        let bodies = Vec::from_iter(nodes.iter().map(|it| Body::new(frame.to_world(it.get_global_position()), radius)));
        let events = if deadline.is_some() { self.stream.update(&bodies) } else { self.stream.settle(&bodies) };
        events.into_iter().for_each(|event| self.apply(event));

        let away = |pos, body: &Body| FarPlace::holding(pos, 0).distance([body.position[0], body.position[2]]);
        let nearest = |pos| bodies.iter().map(|body| away(pos, body)).fold(f64::INFINITY, f64::min);
        let mut queue = Vec::from_iter(self.unfinished.keys().map(|&pos| (nearest(pos), pos)));
        queue.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut has_begun = false;
        for (distance, pos) in queue {
            let Some((mut solid, mut plan)) = self.unfinished.remove(&pos) else { continue };
            loop {
                if has_begun && distance > URGENT && deadline.is_some_and(|it| Instant::now() >= it) {
                    self.unfinished.insert(pos, (solid, plan));
                    return;
                }
                has_begun = true;
                if !solid.build_next(&mut plan, self.space) {
                    break;
                }
            }
            solid.place(frame.corner(pos), layers);
            solid.enter(self.space);
            if self.solids.insert(pos, solid).is_some() {
                let near = nodes.iter().zip(&bodies).filter(|(_, body)| away(pos, body) <= URGENT);
                near.filter_map(|(node, _)| node.clone().try_cast::<RigidBody3D>().ok())
                    .for_each(|mut it| it.set_sleeping(false));
            }
        }
    }

    fn apply(&mut self, event: ColliderEvent<Plan>) {
        match event {
            ColliderEvent::Load { pos, colliders: plan, .. } => {
                self.unfinished.insert(pos, (Solid::new(&plan, self.owner), plan));
            }
            ColliderEvent::Drop(pos) => {
                self.solids.remove(&pos);
                self.unfinished.remove(&pos);
            }
            ColliderEvent::Fault(pos, fault) => godot_error!("seamkit: chunk {pos} has no colliders: {fault}"),
        }
    }

    pub(crate) fn is_settled(&self) -> bool {
        self.stream.is_settled() && self.unfinished.is_empty()
    }

    pub(crate) fn chunk_count(&self) -> usize {
        self.solids.len()
    }
}
