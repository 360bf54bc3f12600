#define_import_path seamkit::frame

#import bevy_pbr::mesh_view_bindings::view

// Lengths are metres, places are Bevy's own, and colours are linear light.
struct Frame {
    viewpoint: vec3<f32>,
    sea: f32,
    // Added to a place on the map, these keep small and large noise where it is when the origin moves.
    repeat: vec2<f32>,
    wide_repeat: vec2<f32>,
    // The clear colour.
    sky: vec3<f32>,
    // The water over the viewpoint, or 0.
    submerged: f32,
    // As `CoverRange`.
    cover_full: f32,
    cover_end: f32,
    // Seconds, and those since the last frame.
    time: f32,
    delta: f32,
    // Where the land ends.
    horizon: f32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<storage> frame: Frame;

// The metres that a pixel spans at a point.
fn pixel_span(point: vec3<f32>) -> f32 {
    let is_orthographic = view.clip_from_view[3].w == 1.0;
    return 2.0 / (view.clip_from_view[1].y * view.viewport.w) * select(distance(point, view.world_position), 1.0, is_orthographic);
}

// A shadow's camera may lie among what casts the shadow, which some GPUs would then clip.
fn clip_of(point: vec3<f32>) -> vec4<f32> {
    var clip = view.clip_from_world * vec4(point, 1.0);
#ifdef UNCLIPPED_DEPTH_ORTHO_EMULATION
    clip.z = min(clip.z, 1.0);
#endif
    return clip;
}
