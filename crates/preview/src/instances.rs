//! Drawing a scatter layer's light stand-ins, or its own model.

use std::sync::{Arc, LazyLock};

use glam::{Affine3A, Mat3A, Quat, Vec3, Vec3A};
use seamkit_contract::{Colour, Instance, Layer, Model, Scatter};
use seamkit_world::{Facet, Prop, StandIn};

use crate::batch::{self, Batch, Faces};
use crate::canvas::Canvas;
use crate::framing::SUPERSAMPLING;
use crate::prop_part::USUAL_FOCAL;
use crate::run::RUN;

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
    own_model(layer).map_or(Shape::of(layer.model).bounds, |prop| prop.bounds.map(Vec3::from))
}

pub(crate) fn draw_objects(canvas: &Canvas, layer: &Layer, objects: impl Iterator<Item = Object>, offset: Vec3) {
    let (own, camera, [least, most]) = (own_model(layer), &canvas.solids.lens, bounds(layer));
    let (mut solids, mut posed) = (canvas.solids.pen(), Batch::default());
    let mut maps = [canvas.from_sun.pen(), canvas.from_above.pen()];
    for instance in objects {
        let foot = Vec3::from(instance.position) + offset;
        let samples_a_metre = camera.scale * camera.project(foot).w;
        if (most - least).max_element() * instance.scale * samples_a_metre < SMALLEST * SUPERSAMPLING as f32 {
            continue;
        }
        let turn = Mat3A::from_quat(Quat::from_array(instance.rotation));
        let pose = Affine3A { matrix3: turn * instance.scale, translation: foot.into() };
        let is_tall = most.y * instance.scale > LOW;
        let maps = &mut maps[..if layer.shadow { 1 + usize::from(is_tall) } else { 0 }];
        if let Some(prop) = &own {
            let variant = prop.variant(instance.id);
            let level = prop.level(variant, instance.scale, USUAL_FOCAL * SUPERSAMPLING as f32 / samples_a_metre);
            for part in &prop.variants[variant][level].parts {
                solids.draw_tinted(part, &pose, instance.tint.linear().into());
                maps.iter_mut().for_each(|map| map.draw_part(part, &pose));
            }
            continue;
        }
        for (batch, facets) in &Shape::of(layer.model).batches {
            batch::place(batch, &pose, &mut posed);
            solids.draw_facets(&posed, |n| (facets[n].colour(instance.tint), turn * Vec3A::from(facets[n].normal)));
            maps.iter_mut().for_each(|map| map.draw(&posed, Faces::Front));
        }
    }
}

/// A stand-in, ready to be drawn.
struct Shape {
    bounds: [Vec3; 2],
    batches: Vec<(Batch, &'static [Facet])>,
}

impl Shape {
    fn of(model: Model) -> &'static Shape {
        static ALL: LazyLock<Vec<Shape>> = LazyLock::new(|| Model::ALL.iter().copied().map(Shape::new).collect());
        &ALL[model as usize]
    }

    fn new(model: Model) -> Shape {
        let facets = StandIn::of(model).facets();
        let corners = facets.iter().flat_map(|facet| facet.corners).map(Vec3::from);
        let batch = |facets: &'static [Facet]| {
            let mut batch = Batch::default();
            batch.set(facets.iter().map(|facet| facet.corners));
            (batch, facets)
        };
        Shape {
            bounds: [Vec3::min, Vec3::max].map(|pick| corners.clone().fold(Vec3::ZERO, pick)),
            batches: facets.chunks(RUN).map(batch).collect(),
        }
    }
}
