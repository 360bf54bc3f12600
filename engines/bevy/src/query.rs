//! The system parameter for queries and edits.

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use seamkit::{Edit, EditError, EditId, Edited, Fault, Footing, Point, Probe, RayHit, Terrain};

use crate::WorldOrigin;
use crate::terrain::{LiveTerrain, Progress};

/// Asks about the terrain, and edits it. Places are local, and the height of a place that is asked about is ignored.
///
/// A system that has this parameter does not run until a world has loaded. `Option<Seamkit>` runs at once.
///
/// An answer is `None` off the world, in a hole, and where a kit broke the contract. It is right wherever the viewpoint
/// is, since a query builds the chunk that it needs. That takes milliseconds, unless the chunk was built lately.
#[derive(SystemParam)]
pub struct Seamkit<'w> {
    terrain: If<Res<'w, LiveTerrain>>,
    origin: Res<'w, WorldOrigin>,
    progress: Res<'w, Progress>,
}

/// A level place that the world file names.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TerrainSite {
    /// No other site has it.
    pub name: String,
    /// The local place of its middle, on the ground.
    pub place: Vec3,
    /// The metres from its middle to which it is level.
    pub radius: f32,
}

/// A road, from one stop to the next.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TerrainRoad {
    /// Local places about 2 m apart along its middle, over its bridges too.
    pub line: Vec<Vec3>,
    /// Metres across.
    pub width: f32,
    /// The names of the sites on which it starts and ends, where it does.
    pub between: [Option<String>; 2],
}

impl Seamkit<'_> {
    /// The height of the ground. Under a bridge, that is the river's bed.
    pub fn height(&self, place: Vec3) -> Option<f32> {
        self.probe(place).map(|probe| probe.height() as f32)
    }

    /// All that is known of the ground: its height, normal, kit, surface, material, water and bridge.
    pub fn probe(&self, place: Vec3) -> Option<Probe> {
        let world = self.origin.to_world(place);
        answer(self.terrain().probe(world.x, world.z))
    }

    /// Where a ray first meets the ground or a bridge, within `reach` metres. That is `ray.get_point(hit.distance as f32)`;
    /// the hit's own `point` is in world metres.
    pub fn cast_ray(&self, ray: Ray3d, reach: f32) -> Option<RayHit> {
        let (start, direction) = (self.origin.to_world(ray.origin), ray.direction.as_dvec3());
        answer(self.terrain().cast_ray(start.into(), direction.into(), reach.into()))
    }

    /// The nearest place on the ground that is dry, level and clear.
    pub fn spawn_point(&self, place: Vec3, footing: Footing) -> Option<Vec3> {
        let world = self.origin.to_world(place);
        answer(self.terrain().spawn_point(world.x, world.z, footing)).map(|it| self.origin.to_local(it.into()))
    }

    /// The world's sites.
    pub fn sites(&self) -> Vec<TerrainSite> {
        let site = |it: &seamkit::roads::SurveyedSite| TerrainSite {
            name: it.name.clone(),
            place: self.local(it.at, it.level),
            radius: it.radius,
        };
        self.terrain().world().sites().map(site).collect()
    }

    /// The world's roads.
    pub fn roads(&self) -> Vec<TerrainRoad> {
        let road = |it: &seamkit::roads::SurveyedRoad| TerrainRoad {
            line: it.line.iter().map(|point| self.local(point.at, point.height)).collect(),
            width: it.width,
            between: it.between.clone(),
        };
        self.terrain().world().roads().map(road).collect()
    }

    /// The world point of a local place, as an [`Edit`] takes it.
    pub fn point(&self, place: Vec3) -> Point {
        let world = self.origin.to_world(place);
        Point::new(world.x, world.z)
    }

    /// Changes the terrain until the world reloads. Queries see it at once, and the meshes and colliders follow.
    ///
    /// # Errors
    /// If one of its numbers is out of range.
    pub fn add_edit(&self, edit: Edit) -> Result<Edited, EditError> {
        self.terrain().add_edit(edit)
    }

    /// Undoes an edit. It gives `None` if the terrain has no such edit.
    pub fn remove_edit(&self, id: EditId) -> Option<Edited> {
        self.terrain().remove_edit(id)
    }

    /// Whether all of the view and all colliders were there when they were last updated, as a loading screen asks.
    pub fn is_settled(&self) -> bool {
        !self.progress.lacks_view && !self.progress.lacks_colliders
    }

    /// Converts between local and world places.
    pub fn origin(&self) -> &WorldOrigin {
        &self.origin
    }

    /// The terrain itself, which counts in world metres. Clone it for another thread; a reload replaces it.
    pub fn terrain(&self) -> &Arc<Terrain> {
        &self.terrain.0.0
    }

    fn local(&self, point: Point, height: f32) -> Vec3 {
        let [x, z] = point.metres();
        self.origin.to_local([x, height.into(), z].into())
    }
}

fn answer<T>(result: Result<Option<T>, Fault>) -> Option<T> {
    result.inspect_err(|fault| error_once!("a query has no answer: {fault}")).ok()?
}
