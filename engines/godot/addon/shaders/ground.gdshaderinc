// The ground of a chunk; with FAR, that of a far tile; and with PLAIN, a bridge, which has only its own colours.

// In the scene's own space, two meshes give a vertex that they share the very same bits.
render_mode world_vertex_coords, diffuse_lambert;

#include "view.gdshaderinc"
#ifndef PLAIN
#include "materials.gdshaderinc"
#endif

// The metres along the side of the square.
uniform float size = 64.0;

varying vec3 point;
varying vec2 across_square;
varying float depth;

#ifdef FAR
// Its own images, and those of the next coarser tile. One layer has the colour and the water, and one the normal.
uniform sampler2DArray far_image : repeat_disable, filter_linear;
uniform sampler2DArray morph_image : repeat_disable, filter_linear;
uniform float morph_distance;

float morphed(vec3 place, float end) {
	return ramp(distance(place.xz, viewpoint().xz), 0.75 * end, end);
}

vec4 far_texel(vec2 shares, float layer, float amount) {
	float own = float(textureSize(far_image, 0).x);
	float coarse = float(textureSize(morph_image, 0).x);
	vec4 near = textureLod(far_image, vec3((0.5 + shares * (own - 1.0)) / own, layer), 0.0);
	return mix(near, textureLod(morph_image, vec3((0.5 + shares * (coarse - 1.0)) / coarse, layer), 0.0), amount);
}
#endif

// CUSTOM0 has the height that a vertex morphs to, the distance at which it is there, and the water's level.
void vertex() {
#ifdef FAR
	VERTEX.y = mix(VERTEX.y, CUSTOM0.x, morphed(VERTEX, CUSTOM0.y));
#endif
	point = VERTEX;
	across_square = (VERTEX.xz - MODEL_MATRIX[3].xz) / size;
	depth = CUSTOM0.z - VERTEX.y;
	COLOR.rgb = to_linear(COLOR.rgb);
}

void fragment() {
	mat3 to_scene = mat3(INV_VIEW_MATRIX);
	float span = pixel_span(VERTEX, PROJECTION_MATRIX, VIEWPORT_SIZE);
	vec3 to_eye = to_scene * VIEW;
	vec3 albedo = COLOR.rgb;
	vec3 normal = normalize(to_scene * NORMAL);
	float roughness = 1.0;
#ifdef FAR
	float amount = morphed(point, morph_distance);
	vec4 colour = far_texel(across_square, 0.0, amount);
	vec2 lean = (far_texel(across_square, 1.0, amount).xy * 255.0 - 128.0) / 127.0;
	albedo = to_linear(colour.rgb);
	normal = normalize(vec3(lean.x, sqrt(max(1.0 - dot(lean, lean), 0.01)), lean.y));
	roughness = mix(1.0, 0.35, colour.a);
#endif
#ifndef PLAIN
	// A pixel is a long oval on ground that is seen at a slant. This lies between its two widths.
	float footprint = 0.7 * span / sqrt(max(abs(dot(normal, to_eye)), 0.03));
	GroundLook look = shade(GroundPoint(point, to_scene * dFdx(VERTEX), to_scene * dFdy(VERTEX), normal, albedo, footprint), across_square);
	albedo = look.albedo;
	normal = look.normal;
	roughness = min(roughness, look.roughness);
	EMISSION = encoded(albedo * look.glow * 2.5);
#endif
	// Deep water is lit as its own level surface is, whatever the shape of its bed.
	normal = normalize(mix(normal, vec3(0.0, 1.0, 0.0), ramp(depth, 0.0, 6.0)));
	ALBEDO = encoded(under_water(albedo, point, depth, span, to_eye.y));
	NORMAL = normal * to_scene;
	ROUGHNESS = roughness;
	SPECULAR = 0.43 * ramp(roughness, 0.85, 0.5) * ramp(depth, 0.1, 0.0);
}
