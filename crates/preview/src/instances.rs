//! Drawing a scatter layer's light stand-ins, or its own model.

use std::sync::Arc;

use glam::{Affine3A, Mat3, Quat, Vec3, Vec4};
use seamkit_contract::{Colour, Instance, Layer, Scatter};
use seamkit_world::{Facet, Prop, StandIn};

use crate::canvas::Canvas;
use crate::framing::SUPERSAMPLING;
use crate::lens::Lens;
use crate::prop_part::USUAL_FOCAL;

/// An instance that spans fewer pixels than this is left out.
const SMALLEST: f32 = 0.8;
/// An instance that is lower than this many metres hides no sky: the overhead view would take its blades for a solid.
const LOW: f32 = 1.5;

/// What a picture shows of an [`Instance`].
pub(crate) struct Object {
    pub id: u64,
    pub position: [f32; 3],
    pub rotation: [f32; 4],
    pub scale: f32,
    pub tint: Colour,
}

impl From<&Instance> for Object {
    fn from(&Instance { id, position, rotation, scale, tint, .. }: &Instance) -> Object {
        Object { id, position, rotation, scale, tint }
    }
}

/// Draws the instances of a chunk whose origin lies at `offset`.
pub(crate) fn draw(canvas: &Canvas, scatter: &Scatter, offset: Vec3) {
    draw_objects(canvas, &scatter.layer, scatter.instances.iter().map(Object::from), offset);
}

/// The metres along the longest side of the box round a layer's model.
pub(crate) fn size(layer: &Layer) -> f32 {
    let [least, most] = bounds(layer);
    (most - least).max_element()
}

/// A bad one has been refused before any drawing.
fn own_model(layer: &Layer) -> Option<Arc<Prop>> {
    layer.own_model.as_ref().and_then(|_| Prop::of(layer).ok())
}

fn bounds(layer: &Layer) -> [Vec3; 2] {
    if let Some(prop) = own_model(layer) {
        return prop.bounds.map(Vec3::from);
    }
    let corners = StandIn::of(layer.model).facets().iter().flat_map(|facet| facet.corners).map(Vec3::from);
    [Vec3::min, Vec3::max].map(|pick| corners.clone().fold(Vec3::ZERO, pick))
}

pub(crate) fn draw_objects(canvas: &Canvas, layer: &Layer, objects: impl Iterator<Item = Object>, offset: Vec3) {
    let (facets, camera, [least, most]) = (StandIn::of(layer.model).facets(), &canvas.solids.lens, bounds(layer));
    let (own, mut points) = (own_model(layer), Vec::new());
    for instance in objects {
        let pose = Pose::new(&instance, offset);
        let foot = camera.project(pose.foot);
        let samples = (most - least).max_element() * instance.scale * camera.scale * foot.w;
        if samples < SMALLEST * SUPERSAMPLING as f32 {
            continue;
        }
        let is_tall = layer.shadow && most.y * instance.scale > LOW;
        if let Some(prop) = &own {
            let (variant, pose) =
                (prop.variant(instance.id), Affine3A::from_mat3_translation(pose.turn * pose.scale, pose.foot));
            let level =
                prop.level(variant, instance.scale, USUAL_FOCAL * SUPERSAMPLING as f32 / (camera.scale * foot.w));
            for part in &prop.variants[variant][level].parts {
                canvas.solids.draw_part(part, pose, instance.tint.linear().into(), &mut points);
                let maps = [(&canvas.from_sun, layer.shadow), (&canvas.from_above, is_tall)];
                maps.iter().filter(|it| it.1).for_each(|(map, _)| map.draw_part(part, pose, &mut points));
            }
            continue;
        }
        pose.each_facing(camera, facets, |facet, corners| {
            canvas.solids.fill(corners, || (facet.colour(instance.tint), pose.turn * Vec3::from(facet.normal)));
        });
        if layer.shadow {
            pose.each_facing(&canvas.from_sun.lens, facets, |_, corners| canvas.from_sun.fill(corners));
        }
        if is_tall {
            pose.each_facing(&canvas.from_above.lens, facets, |_, corners| canvas.from_above.fill(corners));
        }
    }
}

/// Where an instance stands, and how.
struct Pose {
    foot: Vec3,
    turn: Mat3,
    scale: f32,
}

impl Pose {
    fn new(instance: &Object, offset: Vec3) -> Pose {
        let turn = Mat3::from_quat(Quat::from_array(instance.rotation));
        Pose { foot: Vec3::from(instance.position) + offset, turn, scale: instance.scale }
    }

    /// Visits the facets that face a lens, with their projected corners.
    fn each_facing(&self, lens: &Lens, facets: &[Facet], mut visit: impl FnMut(&Facet, [Vec4; 3])) {
        let towards = self.turn.transpose() * (lens.back - (self.foot - lens.target) * lens.convergence);
        let shape = self.turn * self.scale;
        for facet in facets {
            let [a, b, c] = facet.corners.map(Vec3::from);
            if (b - a).cross(c - a).dot(towards) > 0.0 {
                visit(facet, [a, b, c].map(|corner| lens.project(self.foot + shape * corner)));
            }
        }
    }
}
