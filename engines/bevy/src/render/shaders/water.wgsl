// The surface of water: its ripples, their flow, its foam, and the sky and the lights in it. The bed has its colour already.

#import bevy_pbr::{mesh_functions::get_world_from_local, pbr_functions::apply_pbr_lighting}
#import seamkit::{
    frame::{clip_of, frame, pixel_span},
    light::{ABYSS, column_over, finished, inland_at, input_at, sky_towards},
    noise::{TURN, most, ramp, swell, swell_slope},
}
#ifdef OIT_ENABLED
#import bevy_core_pipeline::oit::oit_draw
#endif

// As `WaterPiece::image`, or one texel if there is none.
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var image: texture_2d_array<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var clamped: sampler;

// The seconds for which the flow carries a pattern. Two patterns take turns, so neither is drawn out for long.
const CYCLE = 2.0;
const TAU = 6.2831853;

struct Vertex {
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3<f32>,
    @location(1) depth: f32,
}

struct Varyings {
    @builtin(position) pixel: vec4<f32>,
    @location(0) point: vec3<f32>,
    @location(1) local: vec2<f32>,
    @location(2) depth: f32,
    @location(3) @interpolate(flat) instance: u32,
}

@vertex
fn vertex(in: Vertex) -> Varyings {
    let point = get_world_from_local(in.instance)[3].xyz + in.position;
    return Varyings(clip_of(point), point, in.position.xz, in.depth, in.instance);
}

// The slope of the ripples, and the lace that foam has. Each size is left out where it is too small for the pixels.
fn pattern(place: vec2<f32>, footprint: f32, inland: f32) -> vec3<f32> {
    let strengths = vec4(0.05, 0.07, vec2(0.055, 0.035) * (1.0 - 0.7 * inland));
    var lean = vec2(0.0);
    var metres = 0.25;
    for (var n = 0; n < 4; n++) {
        let strength = strengths[n] * ramp(metres / footprint, 2.0, 7.0);
        if strength > 0.0 {
            let at = place / metres;
            let drift = vec2(0.3, 0.2) * frame.time / sqrt(metres);
            lean += strength * (swell_slope(at + drift) + 0.35 * swell_slope(TURN * at - 1.7 * drift) * TURN);
        }
        metres *= 4.0;
    }
    if footprint > 0.4 {
        return vec3(lean, 0.0);
    }
    return vec3(lean, 0.55 * abs(swell(TURN * place + 0.2 * frame.time)) + 0.45 * abs(swell(4.0 * place * TURN)));
}

// From 0 to 1: lace along a shore, lines of surf that run up the sea's, and white water in rapids.
fn foam_at(place: vec2<f32>, even_depth: f32, speed: f32, lace: f32, footprint: f32, inland: f32) -> f32 {
    let rapids = 0.42 * ramp(speed, 1.6, 3.0);
    if even_depth > 1.2 && rapids == 0.0 {
        return 0.0;
    }
    let depth = even_depth + 0.07 * swell(place / 4.0) + 0.03 * swell(place);
    let surf = ramp(sin(TAU * depth / 0.42 + 1.3 * frame.time), 0.3, 1.0) * ramp(depth, 1.1, 0.2) * 0.6;
    let amount = max(max(ramp(depth, 0.2, 0.0), surf) * (1.0 - 0.75 * inland), rapids);
    let sharp = ramp(0.75 * amount - lace, -0.05, 0.12) * ramp(amount, 0.0, 0.2);
    return mix(sharp, (0.6 - 0.4 * inland) * amount, ramp(footprint, 0.05, 0.4)) * ramp(footprint, 30.0, 2.0);
}

fn surface_at(in: Varyings) -> vec4<f32> {
    var depth = in.depth;
    var slope = 0.0;
    var flow = vec2(0.0);
    let side = f32(textureDimensions(image).x);
    if side > 1.0 {
        let texel = textureSampleLevel(image, clamped, (0.5 + in.local / 64.0 * (side - 1.0)) / side, 0, 0.0);
        depth = 4.0 * texel.x - 1.0;
        flow = (texel.yz * 255.0 - 128.0) / 40.0;
        slope = texel.w * (255.0 / 2000.0);
    }
    var it = input_at(in.pixel, in.instance, in.point);
    let ray = -it.V;
    let place = in.point.xz + frame.repeat;
    let span = pixel_span(in.point);
    let footprint = span / sqrt(max(abs(ray.y), 0.01));
    let inland = inland_at(in.point.y - 0.02 * span);
    let speed = length(flow);
    let turns = select(1, 2, speed > 0.01);
    var ripples = vec3(0.0);
    for (var turn = 0; turn < turns; turn++) {
        let age = fract(frame.time / CYCLE + 0.5 * f32(turn)) - 0.5;
        ripples += select(1.0 - 2.0 * abs(age), 1.0, turns == 1) * pattern(place - flow * (age * CYCLE), footprint, inland);
    }
    // Wind ruffles some stretches, and leaves others glassy.
    let gusts = 0.8 + 0.45 * swell((in.point.xz + frame.wide_repeat) / vec2(64.0, 32.0));
    let stir = gusts * mix(0.35 + 0.65 * ramp(depth, 0.0, 3.0), 0.3 + 0.5 * speed, inland);
    let normal = normalize(vec3(-stir * ripples.x, 1.0, -stir * ripples.y));
    let daylight = min(most(sky_towards(0.0)), 1.0);
    if frame.submerged > 0.0 {
        // From below, the sky shows only through a window overhead.
        let window = ramp(dot(ray, normal) + 2.0 * (normal.x + normal.z), 0.1, 0.75);
        return finished(it, vec4(daylight * mix(vec3(0.03, 0.42, 0.58), vec3(0.9, 1.5, 1.7), window), 1.0));
    }

    // Far water is rough with ripples that are too small to draw, so it mirrors less, and more of the high sky.
    let rough = ramp(span, 0.05, 6.0) * (1.0 - 0.6 * inland) + 0.25 * (1.0 - inland);
    let fresnel = 0.03 + 0.8 * pow(1.0 - saturate(0.13 * rough - dot(ray, normal)), 5.0);
    // A flat beach would else be white far out.
    let foam = foam_at(place, depth * 0.12 / clamp(slope, 0.02, 0.12), speed, ripples.z, footprint, inland);
    let up = abs(reflect(ray, normal).y) + 0.1 * rough;
    // The land is not mirrored, so near fresh water takes a dark green for its banks.
    let banks = 0.75 * inland * ramp(up, 0.4, 0.05) * ramp(span, 1.5, 0.3);
    let mirror = mix(sky_towards(up), vec3(0.06, 0.15, 0.14) * daylight, banks);
    // At a slant the eye looks through far more water than the bed's own depth, which its colour stands for.
    let murk = (1.0 - fresnel) * (1.0 - foam) * ramp(-ray.y, 0.5, 0.0) * ramp(depth, 0.0, 3.0) * 0.5;
    let deep = column_over(vec3(0.0), ABYSS, inland, ramp(span, 0.03, 0.4)).own;

    it.N = normal;
    it.world_normal = vec3(0.0, 1.0, 0.0);
    it.specular_occlusion = 0.0;
    it.material.base_color = vec4(0.85 * foam + murk * deep, 1.0);
    it.material.reflectance = vec3(0.43 * (1.0 - foam));
    it.material.perceptual_roughness = 0.16 + 0.14 * rough;
    let light = min(apply_pbr_lighting(it).rgb, vec3(16.0)) + (1.0 - foam) * fresnel * mirror;
    // Glitter hides the bed too.
    let cover = min(max(mix(fresnel, 1.0, foam) + murk, 0.4 * most(light)), 1.0);
    return finished(it, vec4(light / cover, cover * ramp(depth, -0.02, 0.03)));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
    let colour = surface_at(in);
#ifdef OIT_ENABLED
    oit_draw(in.pixel, colour);
    discard;
#else
    return colour;
#endif
}
