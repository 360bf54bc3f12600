// The surface of water: its ripples, their flow and its foam. The bed has the water's colour already, so this is a
// mirror that covers as much of the bed as water reflects.
shader_type spatial;
render_mode world_vertex_coords, cull_disabled, diffuse_lambert;

#include "view.gdshaderinc"

// At each vertex of a chunk: the depth from -1 to 3 m; the flow along x and z, in 40ths of a metre a second from 128;
// and the bed's slope in 2,000ths.
uniform sampler2D image : repeat_disable, filter_linear;
uniform bool has_image;

// The seconds for which the flow carries a pattern. Two patterns take turns, so neither is drawn out for long.
const float CYCLE = 2.0;
// How steep the ripples of each size are, from 0.25 to 16 m.
const vec4 STEEPNESS = vec4(0.05, 0.07, 0.055, 0.035);

varying vec3 point;
varying vec2 across_chunk;
varying float mesh_depth;

// The slope of the ripples, and the lace that foam has. Each size is left out where it is too small for the pixels.
vec3 pattern(vec2 place, float footprint, float inland) {
	vec2 lean = vec2(0.0);
	for (int n = 0; n < 4; n++) {
		float metres = 0.25 * float(1 << (2 * n));
		float strength = dot(STEEPNESS, only(n)) * ramp(metres / footprint, 2.0, 7.0) * (n > 1 ? 1.0 - 0.7 * inland : 1.0);
		if (strength > 0.0) {
			vec2 at = place / metres;
			vec2 drift = vec2(0.3, 0.2) * TIME / sqrt(metres);
			lean += strength * (swell_slope(at + drift) + 0.35 * swell_slope(TURN * at - 1.7 * drift) * TURN);
		}
	}
	if (footprint > 0.4) {
		return vec3(lean, 0.0);
	}
	return vec3(lean, 0.55 * abs(swell(TURN * place + 0.2 * TIME)) + 0.45 * abs(swell(4.0 * place * TURN)));
}

// From 0 to 1: lace along a shore, lines of surf that run up the sea's, and white water in rapids.
float foam_at(vec2 place, float depth, float speed, float lace, float footprint, float inland) {
	float rapids = 0.42 * ramp(speed, 1.6, 3.0);
	if (depth > 1.2 && rapids == 0.0) {
		return 0.0;
	}
	float uneven = depth + 0.07 * swell(place / 4.0) + 0.03 * swell(place);
	float surf = ramp(sin(TAU * uneven / 0.42 + 1.3 * TIME), 0.3, 1.0) * ramp(uneven, 1.1, 0.2) * 0.6;
	float amount = max(max(ramp(uneven, 0.2, 0.0), surf) * (1.0 - 0.75 * inland), rapids);
	float sharp = ramp(0.75 * amount - lace, -0.05, 0.12) * ramp(amount, 0.0, 0.2);
	return mix(sharp, (0.6 - 0.4 * inland) * amount, ramp(footprint, 0.05, 0.4)) * ramp(footprint, 30.0, 2.0);
}

void vertex() {
	point = VERTEX;
	across_chunk = (VERTEX.xz - MODEL_MATRIX[3].xz) / 64.0;
	mesh_depth = CUSTOM0.x;
}

void fragment() {
	float span = pixel_span(VERTEX, PROJECTION_MATRIX, VIEWPORT_SIZE);
	float depth = mesh_depth;
	float slope = 0.0;
	vec2 flow = vec2(0.0);
	if (has_image) {
		float side = float(textureSize(image, 0).x);
		vec4 texel = textureLod(image, (0.5 + across_chunk * (side - 1.0)) / side, 0.0);
		slope = texel.w * (255.0 / 2000.0);
		depth = 4.0 * texel.x - 1.0;
		flow = (texel.yz * 255.0 - 128.0) / 40.0;
	}
	vec3 to_eye = mat3(INV_VIEW_MATRIX) * VIEW;
	vec2 place = in_repeat(point);
	float footprint = span / sqrt(max(abs(to_eye.y), 0.01));
	float inland = inland_at(point.y - 0.02 * span);
	float speed = length(flow);
	int turns = speed > 0.01 ? 2 : 1;
	vec3 ripples = vec3(0.0);
	for (int turn = 0; turn < turns; turn++) {
		float age = fract(TIME / CYCLE + 0.5 * float(turn)) - 0.5;
		ripples += (turns == 1 ? 1.0 : 1.0 - 2.0 * abs(age)) * pattern(place - flow * (age * CYCLE), footprint, inland);
	}
	// Wind ruffles some stretches, and leaves others glassy.
	float stir = mix(0.35 + 0.65 * ramp(depth, 0.0, 3.0), 0.3 + 0.5 * speed, inland);
	stir *= 0.8 + 0.45 * swell(in_wide_repeat(point) / vec2(64.0, 32.0));
	vec3 normal = normalize(vec3(-stir * ripples.x, 1.0, -stir * ripples.y));
	NORMAL = mat3(VIEW_MATRIX) * normal;

	if (FRONT_FACING) {
		// Far water is rough with ripples that are too small to draw, so it mirrors less.
		float rough = ramp(span, 0.05, 6.0) * (1.0 - 0.6 * inland) + 0.25 * (1.0 - inland);
		float fresnel = 0.03 + 0.8 * pow(1.0 - clamp(0.13 * rough + dot(to_eye, normal), 0.0, 1.0), 5.0);
		// A flat beach would else be white far out.
		float foam = foam_at(place, depth * 0.12 / clamp(slope, 0.02, 0.12), speed, ripples.z, footprint, inland);
		// The land is not mirrored, so near fresh water shows less of the low sky.
		float banks = 0.6 * inland * ramp(to_eye.y, 0.4, 0.05) * ramp(span, 1.5, 0.3);
		float cover = mix(fresnel * (1.0 - banks), 1.0, foam);
		ALBEDO = encoded(vec3(mix(1.0, 0.85, foam)));
		METALLIC = 1.0 - foam / cover;
		ROUGHNESS = mix(0.12 + 0.14 * rough, 1.0, foam);
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
		// It blends in sRGB, where a bright sky adds less to a dark bed.
		cover = pow(cover, 0.75);
#endif
		ALPHA = cover * ramp(depth, -0.02, 0.03);
	} else {
		// From below, the sky shows only through a window overhead.
		ALBEDO = encoded(vec3(0.02, 0.25, 0.35));
		ROUGHNESS = 1.0;
		SPECULAR = 0.0;
		ALPHA = mix(1.0, 0.3, ramp(2.0 * (normal.x + normal.z) - dot(to_eye, normal), 0.1, 0.75));
	}
}
