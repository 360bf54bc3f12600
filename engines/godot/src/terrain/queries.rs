//! Queries. They need no collider and nothing drawn, so they answer anywhere in the world.

use godot::prelude::*;
use seamkit::{Fault, Footing, Terrain};

use super::SeamkitTerrain;
use super::streaming::layer_names;
use crate::navigation::{self, WADING_DEPTH};
use crate::records::{SeamkitProbe, SeamkitRoad, SeamkitSite};

#[godot_api(secondary)]
impl SeamkitTerrain {
    /// The height in metres of the ground under or over a position. It is `NAN` in a hole and off the world.
    #[func]
    fn get_height(&mut self, position: Vector3) -> f64 {
        let [x, _, z] = self.frame.to_world(position);
        self.ask(|terrain| terrain.height(x, z)).unwrap_or(f64::NAN)
    }

    /// The height in metres of the sea, lake or river at a position. It is `NAN` on dry ground.
    #[func]
    fn get_water_level(&mut self, position: Vector3) -> f64 {
        let [x, _, z] = self.frame.to_world(position);
        self.ask(|terrain| terrain.water_level(x, z)).unwrap_or(f64::NAN)
    }

    /// All that is known of the ground under or over a position. It is null in a hole and off the world.
    #[func]
    fn probe(&mut self, position: Vector3) -> Option<Gd<SeamkitProbe>> {
        let [x, _, z] = self.frame.to_world(position);
        let probe = self.ask(|terrain| terrain.probe(x, z))?;
        Some(SeamkitProbe::of(&probe, Vector3 { y: probe.height() as f32, ..position }))
    }

    /// Where the line between two positions first meets the ground or a bridge, or null. It passes through water, trees
    /// and rocks. It builds each chunk on its way, so keep it short.
    #[func]
    fn cast_ray(&mut self, from: Vector3, to: Vector3) -> Option<Gd<SeamkitProbe>> {
        let [start, end] = [from, to].map(|it| self.frame.to_world(it));
        let direction = [0, 1, 2].map(|axis| end[axis] - start[axis]);
        let hit = self.ask(|terrain| terrain.cast_ray(start, direction, from.distance_to(to).into()))?;
        Some(SeamkitProbe::of(&hit.ground, self.frame.to_scene(hit.point)))
    }

    /// The nearest place within `reach` metres that is dry, level and clear for `radius` metres round it. It is
    /// `Vector3.INF` if there is none. The radius counts up to 32, and the reach up to 2,048.
    #[func]
    fn find_spawn_point(
        &mut self,
        near: Vector3,
        #[opt(default = 1.0)] radius: f32,
        #[opt(default = 256.0)] reach: f32,
    ) -> Vector3 {
        let ([x, _, z], mut footing) = (self.frame.to_world(near), Footing::default());
        (footing.radius, footing.reach) = (radius, reach);
        self.ask(|terrain| terrain.spawn_point(x, z, footing)).map_or(Vector3::INF, |it| self.frame.to_scene(it))
    }

    /// The world's sites, in the order of its file.
    #[func]
    fn get_sites(&mut self) -> Array<Gd<SeamkitSite>> {
        let world = self.terrain().map(|it| it.world());
        world.iter().flat_map(|it| it.sites()).map(|site| SeamkitSite::of(site, self.frame)).collect()
    }

    /// The world's roads, and those that edits have added.
    #[func]
    fn get_roads(&mut self) -> Array<Gd<SeamkitRoad>> {
        let world = self.terrain().map(|it| it.world());
        world.iter().flat_map(|it| it.roads()).map(|road| SeamkitRoad::of(road, self.frame)).collect()
    }

    /// The names of the world's scatter layers, which `layer_meshes` and `layer_scenes` take.
    #[func]
    fn get_layer_names(&mut self) -> PackedStringArray {
        self.terrain().iter().flat_map(|it| layer_names(it)).map(|name| GString::from(&name)).collect()
    }

    /// Adds an area's ground, bridges, trees and rocks to a `NavigationMeshSourceGeometryData3D`. Only the area's x and
    /// z count. Ground under more than `wading_depth` metres of water is left out.
    #[func]
    pub(super) fn add_navigation_geometry(
        &mut self,
        mut source: Gd<Resource>,
        area: Aabb,
        #[opt(default = WADING_DEPTH)] wading_depth: f32,
    ) {
        let Some(terrain) = self.terrain() else { return };
        navigation::add_geometry(&mut source, &terrain, self.frame, area, wading_depth)
            .unwrap_or_else(|error| godot_error!("seamkit: {error}"));
    }
}

impl SeamkitTerrain {
    /// A fault goes to the log, and has no answer.
    pub(super) fn ask<T>(&mut self, query: impl FnOnce(&Terrain) -> Result<Option<T>, Fault>) -> Option<T> {
        query(&*self.terrain()?).inspect_err(|fault| godot_error!("seamkit: {fault}")).ok()?
    }
}
