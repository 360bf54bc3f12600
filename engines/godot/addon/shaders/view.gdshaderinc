// What the terrain tells every shader, and the colour of what lies under water.
#include "common.gdshaderinc"

// Three texels, which the functions below read.
uniform highp sampler2D view : filter_nearest;

// The depth at which the floor is lost to sight.
const float ABYSS = 34.0;

// The point that the terrain is laid out round. A shadow's pass has another camera.
vec3 viewpoint() {
	return texelFetch(view, ivec2(0, 0), 0).xyz;
}

float sea_level() {
	return texelFetch(view, ivec2(0, 0), 0).w;
}

// A point's place on the map for noise that repeats after 4,096 m. It stays put when the origin moves.
vec2 in_repeat(vec3 point) {
	return point.xz + texelFetch(view, ivec2(1, 0), 0).xy;
}

// The same for noise that repeats after 262,144 m.
vec2 in_wide_repeat(vec3 point) {
	return point.xz + texelFetch(view, ivec2(1, 0), 0).zw;
}

// The metres within which all ground cover shows, and at which the last has gone.
vec2 cover_range() {
	return texelFetch(view, ivec2(2, 0), 0).xy;
}

// The metres that a pixel spans at a point in view space.
float pixel_span(vec3 seen, mat4 projection, vec2 pixels) {
	return mix(length(seen), 1.0, projection[3][3]) * 2.0 / (abs(projection[1][1]) * pixels.y);
}

// 0 for water at this level that is the sea, and 1 for a river or a lake.
float inland_at(float level) {
	return ramp(level - sea_level(), 0.02, 0.6);
}

// The net of light that ripples throw on a floor, as a factor near 1.
float caustics(vec3 point, float depth, float span) {
	float strength = ramp(span, 0.25, 0.02) * ramp(depth, 0.0, 0.5) * ramp(depth, 30.0, 4.0);
	if (strength == 0.0) {
		return 1.0;
	}
	vec2 place = in_repeat(point);
	float one = ramp(abs(swell(place + 0.2 * TIME) + 0.5 * swell(TURN * place - 0.3 * TIME)), 0.25, 0.0);
	float other = ramp(abs(swell(place * TURN / 2.0 - 0.2 * TIME) + 0.5 * swell(2.0 * place + 0.3 * TIME)), 0.25, 0.0);
	return 1.0 + 0.7 * strength * (0.7 * (one + other) + one * other - 0.3);
}

// The albedo of a bed with so many metres of water over it. Warm, vivid colours pass better, so that coral stays coral.
// `rise` is the y of the unit vector to the eye, which at a slant looks through more water.
vec3 under_water(vec3 bed, vec3 point, float depth, float span, float rise) {
	if (depth <= 0.0) {
		return bed;
	}
	float inland = inland_at(point.y + depth - 0.02 * span);
	float afar = ramp(span, 0.03, 0.4);
	float vivid = 1.0 + most(-bed) / (most(bed) + 0.01);
	float warm = ramp(vivid, 0.67, 0.86) * ramp(bed.r / (bed.g + 0.01), 0.8, 1.6) * (1.0 - inland);
	vec3 absorbed = mix(vec3(0.3, 0.055, 0.04), mix(vec3(0.55, 0.26, 0.3), vec3(1.6), afar), inland);
	vec3 clear = exp(-2.3 * depth * mix(absorbed, vec3(0.03), warm)) * ramp(depth, ABYSS, 0.4 * ABYSS);
	vec3 own = mix(vec3(0.004, 0.075, 0.16), mix(vec3(0.012, 0.075, 0.095), vec3(0.022, 0.13, 0.29), afar), inland);
	vec3 shallows = vec3(0.0, 0.1, 0.09) * ((1.0 - inland) * clear.y * (1.0 - clear.x));
	vec3 seen = bed * caustics(point, depth, span) * mix(1.0, 0.8, ramp(depth, 0.0, 0.2)) * clear;
	return mix(seen + own * (1.0 - clear) + shallows, own, 0.5 * ramp(rise, 0.5, 0.0) * ramp(depth, 0.0, 3.0));
}
