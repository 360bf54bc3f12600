#define_import_path seamkit::light

// Hands a surface to Bevy's lights, shadows and fog, in the open or under water.

#import bevy_pbr::{
    mesh_bindings::mesh,
    mesh_view_bindings as bindings,
    pbr_functions::{apply_pbr_lighting, calculate_view, main_pass_post_lighting_processing},
    pbr_types::{PbrInput, pbr_input_new, STANDARD_MATERIAL_FLAGS_FOG_ENABLED_BIT},
}
#import seamkit::{frame::{frame, pixel_span}, noise::{TURN, most, ramp, swell}}

// The depth at which the floor is lost to sight.
const ABYSS: f32 = 34.0;
// What a metre of water takes of each colour, for an eye that is under it.
const MURK = vec3(0.085, 0.034, 0.028);

struct Surface {
    point: vec3<f32>,
    albedo: vec3<f32>,
    // The unit normal to light it by, and that of the mesh.
    normal: vec3<f32>,
    mesh_normal: vec3<f32>,
    roughness: f32,
    glow: f32,
    is_foliage: bool,
    // The metres of water over it.
    depth: f32,
}

// What water does to the light from its bed: the share of each colour that passes, and the albedo that it adds.
struct Column {
    clear: vec3<f32>,
    own: vec3<f32>,
}

// 0 for water at this level that is the sea, and 1 for a river or a lake.
fn inland_at(level: f32) -> f32 {
    return ramp(level - frame.sea, 0.02, 0.6);
}

// Warm, vivid colours pass better, so that coral stays coral. From `afar`, fresh water is as blue as the far view's brooks.
fn column_over(bed: vec3<f32>, depth: f32, inland: f32, afar: f32) -> Column {
    let vivid = 1.0 + most(-bed) / (most(bed) + 0.01);
    let warm = ramp(vivid, 0.67, 0.86) * ramp(bed.r / (bed.g + 0.01), 0.8, 1.6) * (1.0 - inland);
    let usual = mix(vec3(0.30, 0.055, 0.04), mix(vec3(0.55, 0.26, 0.30), vec3(1.6), afar), inland);
    let clear = exp(-2.3 * depth * mix(usual, vec3(0.03), warm)) * ramp(depth, ABYSS, 0.4 * ABYSS);
    let fresh = mix(vec3(0.012, 0.075, 0.095), vec3(0.022, 0.13, 0.29), afar);
    let shallows = vec3(0.0, 0.10, 0.09) * ((1.0 - inland) * clear.y * (1.0 - clear.x));
    return Column(clear, mix(vec3(0.004, 0.075, 0.16), fresh, inland) * (1.0 - clear) + shallows);
}

// The net of light that ripples throw on a floor, as a factor near 1.
fn caustics(point: vec3<f32>, depth: f32) -> f32 {
    let strength = ramp(pixel_span(point), 0.25, 0.02) * ramp(depth, 0.0, 0.5) * ramp(depth, 30.0, 4.0);
    if strength == 0.0 {
        return 1.0;
    }
    let place = point.xz + frame.repeat;
    let time = frame.time;
    let one = ramp(abs(swell(place + 0.2 * time) + 0.5 * swell(TURN * place - 0.3 * time)), 0.25, 0.0);
    let other = ramp(abs(swell(place * TURN / 2.0 - 0.2 * time) + 0.5 * swell(2.0 * place + 0.3 * time)), 0.25, 0.0);
    return 1.0 + 0.7 * strength * (0.7 * (one + other) + one * other - 0.3);
}

// The sky that water mirrors: the fog's colour on the horizon, and the clear colour overhead.
fn sky_towards(up: f32) -> vec3<f32> {
#ifdef DISTANCE_FOG
    return mix(frame.sky, bindings::fog.base_color.rgb, 1.0 / (1.0 + up * (3.0 + 20.0 * up)));
#else
    return frame.sky;
#endif
}

fn input_at(pixel: vec4<f32>, instance: u32, point: vec3<f32>) -> PbrInput {
    var it = pbr_input_new();
    it.flags = mesh[instance].flags;
    it.frag_coord = pixel;
    it.world_position = vec4(point, 1.0);
    it.is_orthographic = bindings::view.clip_from_view[3].w == 1.0;
    it.V = calculate_view(it.world_position, it.is_orthographic);
    it.material.flags |= STANDARD_MATERIAL_FLAGS_FOG_ENABLED_BIT;
    return it;
}

// What reaches the picture of the light that leaves a point.
fn finished(input: PbrInput, light: vec4<f32>) -> vec4<f32> {
    var it = input;
    var seen = light.rgb;
    let metres = distance(it.world_position.xyz, bindings::view.world_position);
    if frame.submerged > 0.0 {
        let deep = mix(vec3(0.004, 0.13, 0.26), vec3(0.05, 0.56, 0.72), ramp(-it.V.y, -0.4, 0.8));
        seen = mix(deep * min(most(sky_towards(0.0)), 1.0) / (1.0 + 0.025 * frame.submerged), seen, exp(-MURK * metres));
        it.material.flags &= ~STANDARD_MATERIAL_FLAGS_FOG_ENABLED_BIT;
    } else {
#ifdef DISTANCE_FOG
        seen = mix(sky_towards(0.0), seen, ramp(metres, frame.horizon, 0.62 * frame.horizon));
#endif
    }
    return main_pass_post_lighting_processing(it, vec4(seen, light.a));
}

fn pixel_of(pixel: vec4<f32>, instance: u32, surface: Surface) -> vec4<f32> {
    var it = input_at(pixel, instance, surface.point);
    var albedo = surface.albedo;
    it.N = surface.normal;
    it.world_normal = surface.mesh_normal;
    // Only what is wet or icy has a sheen. At this roughness, Bevy's diffuse light is about Lambert's.
    it.material.reflectance = vec3(0.43 * sqrt(ramp(surface.roughness, 0.85, 0.5)));
    it.material.perceptual_roughness = min(surface.roughness, 0.7);
    it.material.emissive = vec4(4.0 * surface.glow * albedo, 0.0);
    it.specular_occlusion = ramp(surface.roughness, 0.85, 0.5);
    if surface.is_foliage && bindings::lights.n_directional_lights > 0u {
        // Leaves are lit from behind too, most of all against the sun. The normal turns to where it gets that much.
        let sun = bindings::lights.directional_lights[0].direction_to_light;
        let through = ramp(-dot(it.V, sun), 0.1, 1.0);
        let lit = min(max(0.2 + 0.5 * dot(it.N, sun), 0.06) + 0.36 * through * through, 0.99);
        let leaning = it.N + vec3(0.0, 1e-3, 0.0);
        it.N = sun * lit + normalize(leaning - sun * dot(leaning, sun)) * sqrt(1.0 - lit * lit);
        it.world_normal = sun;
        it.material.perceptual_roughness = 0.5;
    }
    let depth = surface.depth;
    if depth > 0.0 {
        albedo *= caustics(surface.point, depth);
        if frame.submerged > 0.0 {
            albedo *= exp(-vec3(0.03, 0.012, 0.008) * min(depth, 60.0));
        } else {
            let span = pixel_span(surface.point);
            let column = column_over(albedo, depth, inland_at(surface.point.y + depth - 0.02 * span), ramp(span, 0.03, 0.4));
            albedo = albedo * mix(1.0, 0.8, ramp(depth, 0.0, 0.2)) * column.clear + column.own;
            // What is seen of deep water is lit and shaded as its surface is.
            let hidden = 1.0 - column.clear.y;
            it.N = normalize(mix(it.N, vec3(0.0, 1.0, 0.0), hidden) + vec3(0.0, 1e-4, 0.0));
            it.world_position.y += depth * hidden;
            it.material.reflectance *= 1.0 - hidden;
            it.specular_occlusion *= 1.0 - hidden;
        }
    }
    it.material.base_color = vec4(albedo, 1.0);
#ifdef SCREEN_SPACE_AMBIENT_OCCLUSION
    it.diffuse_occlusion = vec3(textureLoad(bindings::screen_space_ambient_occlusion_texture, vec2<i32>(pixel.xy), 0).r);
#endif
    return finished(it, apply_pbr_lighting(it));
}
