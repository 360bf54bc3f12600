#define_import_path seamkit::prepass

#ifdef PREPASS_FRAGMENT
#import bevy_pbr::{mesh_view_bindings::view, prepass_bindings, prepass_io::FragmentOutput}

// What Bevy's prepass keeps of a point, which was at `before` in the last frame.
fn prepass_output(point: vec3<f32>, before: vec3<f32>, facing: vec3<f32>) -> FragmentOutput {
    var out: FragmentOutput;
#ifdef NORMAL_PREPASS
    out.normal = vec4(0.5 + 0.5 * facing, 1.0);
#endif
#ifdef MOTION_VECTOR_PREPASS
    let here = view.unjittered_clip_from_world * vec4(point, 1.0);
    let there = prepass_bindings::previous_view_uniforms.clip_from_world * vec4(before, 1.0);
    out.motion_vector = vec2(0.5, -0.5) * (here.xy / here.w - there.xy / there.w);
#endif
#ifdef UNCLIPPED_DEPTH_ORTHO_EMULATION
    out.frag_depth = (view.clip_from_world * vec4(point, 1.0)).z;
#endif
    return out;
}
#endif
