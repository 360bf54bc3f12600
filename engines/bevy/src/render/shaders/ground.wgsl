// A chunk's ground, its bridges, or a far tile, which morphs onto the next coarser one with distance.

#import bevy_pbr::{mesh_functions::{get_previous_world_from_local, get_world_from_local}, mesh_view_bindings::view}
#import seamkit::{frame::{clip_of, frame, pixel_span}, noise::{linear_of, ramp}}
#ifdef PREPASS_FRAGMENT
#import bevy_pbr::prepass_io::FragmentOutput
#import seamkit::prepass::prepass_output
#endif
#ifndef PREPASS_PIPELINE
#import seamkit::{light::{Surface, pixel_of}, materials::{GroundPoint, clamped, ground_look}}
#endif

// One layer has the colour and the water, and one the normal's x and z.
@group(#{MATERIAL_BIND_GROUP}) @binding(7) var far_image: texture_2d_array<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(8) var morph_image: texture_2d_array<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(9) var<uniform> size_and_morph: vec2<f32>;

struct Vertex {
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) paint: vec4<f32>,
    // The height that it moves to, the distance at which it is there, and the water's level.
    @location(3) morph: vec3<f32>,
}

struct Varyings {
    @builtin(position) @invariant pixel: vec4<f32>,
    @location(0) point: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) paint: vec3<f32>,
    // Its x and z from the corner, and the metres of water over it.
    @location(3) local: vec2<f32>,
    @location(4) depth: f32,
    @location(5) @interpolate(flat) instance: u32,
}

// As `Morph::amount`.
fn morphed(point: vec3<f32>, end: f32) -> f32 {
    return ramp(distance(point.xz, frame.viewpoint.xz), 0.75 * end, end);
}

@vertex
fn vertex(in: Vertex) -> Varyings {
    // This sum is exact on the map, so two meshes give a vertex that they share the very same bits.
    var point = get_world_from_local(in.instance)[3].xyz + in.position;
    point.y += (in.morph.x - in.position.y) * morphed(point, in.morph.y);
    return Varyings(clip_of(point), point, in.normal, linear_of(in.paint.rgb), in.position.xz, in.morph.z - point.y, in.instance);
}

#ifdef PREPASS_FRAGMENT
@fragment
fn fragment(in: Varyings) -> FragmentOutput {
    let moved = get_world_from_local(in.instance)[3].xyz - get_previous_world_from_local(in.instance)[3].xyz;
    return prepass_output(in.point, in.point - moved, normalize(in.normal));
}
#endif

#ifndef PREPASS_PIPELINE
fn place_in(side: u32, shares: vec2<f32>) -> vec2<f32> {
    return (0.5 + shares * f32(side - 1u)) / f32(side);
}

fn far_texel(shares: vec2<f32>, layer: i32, amount: f32) -> vec4<f32> {
    let own = textureSampleLevel(far_image, clamped, place_in(textureDimensions(far_image).x, shares), layer, 0.0);
    let next = textureSampleLevel(morph_image, clamped, place_in(textureDimensions(morph_image).x, shares), layer, 0.0);
    return mix(own, next, amount);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
    let across = dpdx(in.point);
    let up = dpdy(in.point);
    let shares = in.local / max(size_and_morph.x, 1.0);
    var it = Surface(in.point, in.paint, normalize(in.normal), normalize(in.normal), 1.0, 0.0, false, in.depth);
    if size_and_morph.y > 0.0 {
        let amount = morphed(in.point, size_and_morph.y);
        let colour = far_texel(shares, 0, amount);
        let lean = (far_texel(shares, 1, amount).xy * 255.0 - 128.0) / 127.0;
        it.albedo = linear_of(colour.rgb);
        it.normal = normalize(vec3(lean.x, sqrt(max(1.0 - dot(lean, lean), 0.01)), lean.y));
        it.mesh_normal = it.normal;
        it.roughness = mix(1.0, 0.35, colour.a);
    }
    if size_and_morph.x > 0.0 {
        // A pixel is a long oval on ground that is seen at a slant. This lies between its two widths.
        let slant = abs(dot(it.normal, normalize(in.point - view.world_position)));
        let footprint = 0.7 * pixel_span(in.point) / sqrt(max(slant, 0.03));
        let look = ground_look(GroundPoint(in.point, across, up, it.normal, it.albedo, footprint), shares);
        it.albedo = look.albedo;
        it.normal = look.normal;
        it.roughness = min(it.roughness, look.roughness);
        it.glow = look.glow;
    }
    return pixel_of(in.pixel, in.instance, it);
}
#endif
