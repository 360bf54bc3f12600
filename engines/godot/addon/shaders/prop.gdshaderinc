// Instances of one part of a prop, or of a clump of ground cover. FOLIAGE is thin and sways, and IMAGE has a texture.

#ifdef FOLIAGE
render_mode world_vertex_coords, cull_disabled, specular_disabled;
#else
render_mode world_vertex_coords, diffuse_lambert, specular_disabled;
#endif

#include "view.gdshaderinc"

uniform bool is_tinted;
uniform bool is_cover;
uniform bool is_far;
// The metres across the prop at a scale of 1.
uniform float prop_size;
#ifdef IMAGE
uniform sampler2D image : source_color, repeat_enable, filter_linear_mipmap;
// The alpha under which the image is a hole.
uniform float cutout;
#endif

const vec2 WIND = vec2(0.8, 0.6);

varying vec3 point;
varying vec3 colour;
varying vec3 facing;
varying float depth;

// The metres that the wind moves a leaf so high above its foot. Gusts run over the land, and each leaf shakes in them.
vec3 sway(vec3 foot, vec3 from_foot, float phase) {
	float gust = 0.55 + 0.45 * swell((in_repeat(foot) - 3.0 * TIME * WIND) / 8.0);
	float height = max(from_foot.y, 0.0);
	float shake = sin(2.6 * TIME + phase + dot(from_foot, vec3(1.7, 0.6, 1.3)));
	float reach = 0.3 * height * height / (0.35 + height * (1.0 + 2.0 * height));
	return vec3(WIND.x, -0.15, WIND.y) * (reach * gust * (gust + 0.35 * shake) * 1.6);
}

// The factors on a clump's width and height, as `CoverRange::size`.
vec2 cover_size(float rank, float away, float metres) {
	vec2 range = cover_range();
	float near = min(range.x / away, 1.0);
	float share = max(near * sqrt(near) * ramp(away, range.y, 0.6 * range.y), 1e-6);
	float risen = max(ramp(rank / share, 1.0, 0.75), ramp(away, range.x, 0.8 * range.x));
	// A walker treads down what would fill the picture.
	float trodden = 0.3 + 0.7 * ramp(away - metres, 0.2, 0.9);
	return risen * vec2(min(inversesqrt(share), 3.0), ramp(away, range.y, 0.5 * range.y) * trodden);
}

// INSTANCE_CUSTOM has the tint and the limit of `PropInstance`, and COLOR's alpha the metres of water over its foot.
void vertex() {
	vec3 foot = MODEL_MATRIX[3].xyz;
	float away = is_far ? distance(foot.xz, viewpoint().xz) : distance(foot, viewpoint());
	float limit = INSTANCE_CUSTOM.w;
	vec2 grown = is_cover ? cover_size(limit, away, prop_size * length(MODEL_MATRIX[1].xyz)) : vec2(ramp(away, limit, 0.9 * limit));
	vec3 from_foot = (VERTEX - foot) * grown.xyx;
	VERTEX = foot + from_foot;
#ifdef FOLIAGE
	if (away < 200.0) {
		VERTEX += sway(foot, from_foot, 40.0 * MODEL_MATRIX[0].z) * ramp(away, 200.0, 100.0);
	}
#endif
	point = VERTEX;
	facing = normalize(NORMAL);
	colour = is_tinted ? CUSTOM0.rgb * INSTANCE_CUSTOM.rgb : CUSTOM0.rgb;
	depth = COLOR.a - from_foot.y;
}

void fragment() {
	// With multisampling, the middle of a pixel can lie far outside a thin blade, and so can the values there.
	vec3 albedo = clamp(colour, 0.0, 1.0);
#ifdef IMAGE
	vec4 texel = decoded(texture(image, UV));
	albedo *= texel.rgb;
	ALPHA = texel.a;
	ALPHA_SCISSOR_THRESHOLD = cutout;
#endif
	float span = pixel_span(VERTEX, PROJECTION_MATRIX, VIEWPORT_SIZE);
	ALBEDO = encoded(under_water(albedo, point, depth, span, (mat3(INV_VIEW_MATRIX) * VIEW).y));
	// Godot flips the normal of a back face, but foliage has that of its crown on both sides.
	NORMAL = mat3(VIEW_MATRIX) * normalize(facing + vec3(0.0, 1e-4, 0.0));
	ROUGHNESS = 1.0;
	SPECULAR = 0.0;
}

#ifdef FOLIAGE
// Leaves are lit from behind too, most of all against the light.
void light() {
	float through = ramp(-dot(VIEW, LIGHT), 0.1, 1.0);
	float lit = max(0.2 + 0.5 * dot(NORMAL, LIGHT), 0.06) + 0.36 * through * through;
	DIFFUSE_LIGHT += vec3(1.0, 0.97, 0.88) * LIGHT_COLOR * (lit * ATTENUATION / PI);
}
#endif
