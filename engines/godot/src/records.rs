//! What queries answer with. Positions are in the scene as it was when they were asked for.

use godot::prelude::*;
use seamkit::roads::{CrossingKind, RoadPoint, SurveyedRoad, SurveyedSite};
use seamkit::{Point, Probe};

use crate::frame::Frame;

/// The ground at one point, as `SeamkitTerrain.probe` and `SeamkitTerrain.cast_ray` give it.
#[derive(GodotClass)]
#[class(no_init)]
pub(crate) struct SeamkitProbe {
    /// The point in the scene: on the ground, or where the ray met the ground or a bridge.
    #[var(no_set)]
    position: Vector3,
    /// The unit normal of the ground's triangle.
    #[var(no_set)]
    normal: Vector3,
    /// The name of the kit that made the ground.
    #[var(no_set)]
    kit: GString,
    /// The surface with the most weight: grass, dirt, rock, sand, snow, gravel, coral or lava.
    #[var(no_set)]
    surface: GString,
    /// The name of that surface's material with the most weight, such as moss or cobbles.
    #[var(no_set)]
    material: GString,
    /// The height of the sea, lake or river in metres, or `NAN` on dry ground.
    #[var(no_set)]
    water_level: f64,
    /// The height in metres of the deck of a bridge over the ground, or `NAN` if there is none.
    #[var(no_set)]
    deck_height: f64,
}

impl SeamkitProbe {
    pub(crate) fn of(probe: &Probe, position: Vector3) -> Gd<Self> {
        Gd::from_object(Self {
            position,
            normal: Vector3::from_array(probe.normal()),
            kit: probe.kit().into(),
            surface: probe.surface().name().into(),
            material: (&probe.material().name).into(),
            water_level: probe.water_level().unwrap_or(f64::NAN),
            deck_height: probe.deck_height().unwrap_or(f64::NAN),
        })
    }
}

/// A named place that is level, dry and clear of trees, as `SeamkitTerrain.get_sites` lists it.
#[derive(GodotClass)]
#[class(no_init)]
pub(crate) struct SeamkitSite {
    /// Its name in the world file.
    #[var(no_set)]
    name: GString,
    /// Its middle in the scene, on the ground. Ask again after the origin has moved.
    #[var(no_set)]
    position: Vector3,
    /// The x of its middle in world metres, which does not depend on the origin.
    #[var(no_set)]
    world_x: f64,
    /// The z of its middle in world metres, which does not depend on the origin.
    #[var(no_set)]
    world_z: f64,
    /// The metres from its middle to which it is level.
    #[var(no_set)]
    radius: f32,
}

impl SeamkitSite {
    pub(crate) fn of(site: &SurveyedSite, frame: Frame) -> Gd<Self> {
        let [world_x, world_z] = site.at.metres();
        let position = place(site.at, site.level, frame);
        Gd::from_object(Self { name: (&site.name).into(), position, world_x, world_z, radius: site.radius })
    }
}

/// A road, as `SeamkitTerrain.get_roads` lists it.
///
/// Its points are in the scene, so ask again after the origin has moved.
#[derive(GodotClass)]
#[class(no_init)]
pub(crate) struct SeamkitRoad {
    /// Its centre line, over its bridges and fords too, with a point about every 2 m.
    #[var(no_set)]
    points: PackedVector3Array,
    /// The metres across its level part.
    #[var(no_set)]
    width: f32,
    /// The surface that it is made of, such as dirt or gravel.
    #[var(no_set)]
    surface: GString,
    /// The name of the site on which it starts, if it does.
    #[var(no_set)]
    from_site: GString,
    /// The name of the site on which it ends, if it does.
    #[var(no_set)]
    to_site: GString,
    /// The centre line of each bridge's deck, from bank to bank.
    #[var(no_set)]
    bridges: Array<PackedVector3Array>,
    /// The centre line of each ford, from bank to bank.
    #[var(no_set)]
    fords: Array<PackedVector3Array>,
}

impl SeamkitRoad {
    pub(crate) fn of(road: &SurveyedRoad, frame: Frame) -> Gd<Self> {
        let line = |points: &[RoadPoint]| {
            PackedVector3Array::from_iter(points.iter().map(|it| place(it.at, it.height, frame)))
        };
        let crossings = |kind| road.crossings.iter().filter(|it| it.kind == kind).map(|it| line(&it.deck)).collect();
        let [from_site, to_site] = road.between.each_ref().map(|name| name.as_deref().unwrap_or_default().into());
        Gd::from_object(Self {
            points: line(&road.line),
            width: road.width,
            surface: road.surface.name().into(),
            from_site,
            to_site,
            bridges: crossings(CrossingKind::Bridge),
            fords: crossings(CrossingKind::Ford),
        })
    }
}

fn place(at: Point, height: f32, frame: Frame) -> Vector3 {
    let [x, z] = at.metres();
    frame.to_scene([x, height.into(), z])
}
