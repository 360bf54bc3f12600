// Copies of one part of a prop, or of a clump of ground cover, each of which goes to an instance.

#import bevy_pbr::mesh_functions::{get_previous_world_from_local, get_tag, get_world_from_local}
#import seamkit::{frame::{clip_of, frame}, noise::{ramp, swell}}
#ifdef PREPASS_FRAGMENT
#import bevy_pbr::prepass_io::FragmentOutput
#import seamkit::prepass::prepass_output
#endif
#ifndef PREPASS_PIPELINE
#import seamkit::light::{Surface, pixel_of}
#endif

const PAGE_BITS = 19u;
const FAR_TREES = 1.0;
const COVER = 2.0;
const WIND = vec2(0.8, 0.6);

// As `PropInstance`. A vector would be padded.
struct Instance {
    x: f32, y: f32, z: f32, scale: f32,
    i: f32, j: f32, k: f32, w: f32,
    r: f32, g: f32, b: f32, limit: f32,
    depth: f32,
}

struct Look {
    kind: f32,
    tinted: f32,
    foliage: f32,
    // The alpha under which the image is a hole.
    cutout: f32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(1) var<storage> instances: array<Instance>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var image: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var repeating: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(4) var<uniform> look: Look;

struct Vertex {
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) colour_and_copy: vec4<f32>,
#ifdef VERTEX_UVS_A
    @location(3) uv: vec2<f32>,
#endif
}

struct Varyings {
    @builtin(position) @invariant pixel: vec4<f32>,
    @location(0) point: vec3<f32>,
    // Thin blades cover only part of a pixel, and values from its middle would lie far outside their own.
    @location(1) @interpolate(perspective, centroid) facing: vec3<f32>,
    @location(2) @interpolate(perspective, centroid) colour: vec3<f32>,
    @location(3) uv: vec2<f32>,
    @location(4) depth: f32,
    @location(5) @interpolate(flat) instance: u32,
#ifdef MOTION_VECTOR_PREPASS
    @location(6) before: vec3<f32>,
#endif
}

fn turned(way: vec3<f32>, rotation: vec4<f32>) -> vec3<f32> {
    return way + 2.0 * cross(rotation.xyz, cross(rotation.xyz, way) + rotation.w * way);
}

// The metres that the wind moves a leaf so high above its foot. Gusts run over the land, and each leaf shakes in them.
fn sway(foot: vec3<f32>, from_foot: vec3<f32>, phase: f32, time: f32) -> vec3<f32> {
    let strength = look.foliage * ramp(distance(foot, frame.viewpoint), 200.0, 100.0);
    if strength == 0.0 {
        return vec3(0.0);
    }
    let gust = 0.55 + 0.45 * swell((foot.xz + frame.repeat - 3.0 * time * WIND) / 8.0);
    let height = max(from_foot.y, 0.0);
    let shake = sin(2.6 * time + 40.0 * phase + dot(from_foot, vec3(1.7, 0.6, 1.3)));
    let reach = 0.3 * height * height / (0.35 + height * (1.0 + 2.0 * height));
    return vec3(WIND.x, -0.15, WIND.y) * (strength * reach * gust * (gust + 0.35 * shake) * 1.6);
}

// The factors on an instance's width and height, by which it grows in as the viewpoint nears. See `BatchKind`.
fn growth(foot: vec3<f32>, limit: f32) -> vec2<f32> {
    let metres = select(distance(foot, frame.viewpoint), distance(foot.xz, frame.viewpoint.xz), look.kind == FAR_TREES);
    if look.kind != COVER {
        return vec2(ramp(metres, limit, 0.9 * limit));
    }
    let near = min(frame.cover_full / metres, 1.0);
    let share = near * sqrt(near) * ramp(metres, frame.cover_end, 0.6 * frame.cover_end);
    if limit >= share {
        return vec2(0.0);
    }
    let grown = max(ramp(limit / share, 1.0, 0.75), ramp(metres, frame.cover_full, 0.8 * frame.cover_full));
    return grown * vec2(clamp(inverseSqrt(share), 1.0, 3.0), ramp(metres, frame.cover_end, 0.5 * frame.cover_end));
}

@vertex
fn vertex(in: Vertex) -> Varyings {
    // The copies that have no instance stay at one point, and so have no pixels.
    var out: Varyings;
    out.pixel = vec4(0.0, 0.0, 0.0, 1.0);
    let tag = get_tag(in.instance);
    let copy = u32(in.colour_and_copy.w);
    if copy > (tag >> PAGE_BITS) {
        return out;
    }
    let it = instances[(tag & ((1u << PAGE_BITS) - 1u)) + copy];
    let corner = get_world_from_local(in.instance)[3].xyz;
    let foot = corner + vec3(it.x, it.y, it.z);
    let size = it.scale * growth(foot, it.limit);
    if size.x == 0.0 {
        return out;
    }
    let rotation = vec4(it.i, it.j, it.k, it.w);
    let from_foot = turned(in.position * size.xyx, rotation);
    out.point = foot + from_foot + sway(foot, from_foot, it.j, frame.time);
    out.pixel = clip_of(out.point);
    out.facing = turned(in.normal, rotation);
    out.colour = in.colour_and_copy.rgb * mix(vec3(1.0), vec3(it.r, it.g, it.b), look.tinted);
    if look.kind == COVER {
        // Cover casts no shadows, so this stands for those that its blades throw on one another.
        out.colour *= 1.0 - 0.4 * look.foliage * ramp(from_foot.y, 0.45, 0.0) * ramp(distance(foot, frame.viewpoint), 40.0, 10.0);
    }
    out.depth = it.depth - from_foot.y;
    out.instance = in.instance;
#ifdef VERTEX_UVS_A
    out.uv = in.uv;
#endif
#ifdef MOTION_VECTOR_PREPASS
    let moved = corner - get_previous_world_from_local(in.instance)[3].xyz;
    out.before = foot - moved + from_foot + sway(foot, from_foot, it.j, frame.time - frame.delta);
#endif
    return out;
}

// Only a part with a cutout can discard, since that keeps the GPU from skipping hidden pixels.
fn albedo_of(in: Varyings) -> vec3<f32> {
#ifdef VERTEX_UVS_A
    let texel = textureSample(image, repeating, in.uv);
#ifdef MAY_DISCARD
    if texel.a < look.cutout {
        discard;
    }
#endif
    return in.colour * texel.rgb;
#else
    return in.colour;
#endif
}

fn normal_of(in: Varyings) -> vec3<f32> {
    return normalize(in.facing + vec3(0.0, 1e-4, 0.0));
}

#ifdef PREPASS_FRAGMENT
@fragment
fn fragment(in: Varyings) -> FragmentOutput {
    _ = albedo_of(in);
#ifdef MOTION_VECTOR_PREPASS
    return prepass_output(in.point, in.before, normal_of(in));
#else
    return prepass_output(in.point, in.point, normal_of(in));
#endif
}
#else ifdef PREPASS_PIPELINE
@fragment
fn fragment(in: Varyings) {
    _ = albedo_of(in);
}
#else
@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
    let normal = normal_of(in);
    return pixel_of(in.pixel, in.instance, Surface(in.point, albedo_of(in), normal, normal, 1.0, 0.0, look.foliage > 0.0, in.depth));
}
#endif
