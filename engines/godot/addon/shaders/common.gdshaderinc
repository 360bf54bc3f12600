// What all of seamkit's shaders share. Lengths are metres in the scene, and colours are linear light.

// Turns and enlarges a place, so that two layers of noise do not line up.
const mat2 TURN = mat2(vec2(2.0, 1.0), vec2(-1.0, 2.0));

// A smooth step, which may run downwards.
float ramp(float value, float from, float to) {
	float t = clamp((value - from) / (to - from), 0.0, 1.0);
	return t * t * (3.0 - 2.0 * t);
}

float most(vec3 values) {
	return max(values.x, max(values.y, values.z));
}

// 1 in one place, and 0 in the others. An index that varies is slow, and keeps Godot from optimising a shader.
vec4 only(int n) {
	return vec4(equal(ivec4(n), ivec4(0, 1, 2, 3)));
}

vec3 to_linear(vec3 colour) {
	return mix(colour / 12.92, pow((colour + 0.055) / 1.055, vec3(2.4)), step(0.04045, colour));
}

// A texel of a `source_color` texture. Only the Compatibility renderer leaves it in sRGB.
vec4 decoded(vec4 texel) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return vec4(to_linear(texel.rgb), texel.a);
#else
	return texel;
#endif
}

// A colour as ALBEDO and EMISSION take it. The Compatibility renderer wants sRGB, and decodes that with a cubic which
// is a sixth too dark in the shadows, so one step of Newton's method aims at the cubic itself.
vec3 encoded(vec3 colour) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	vec3 s = pow(max(colour, 0.0), vec3(0.4545));
	return s - (s * (s * (s * 0.3053 + 0.6822) + 0.0125) - colour) / (s * (s * 0.9159 + 1.3644) + 0.0125);
#else
	return colour;
#endif
}

// Random values from -1 to 1 at the corners of a cell. They repeat after `period` cells, which is a power of two.
vec4 corner_values(vec2 place, uint period) {
	uvec4 cells = uvec4(ivec4(floor(place).xyxy) + ivec4(0, 0, 1, 1)) & uvec4(period - 1u);
	uvec4 hash = (cells.xzxz * 2654435761u) ^ (cells.yyww * 2246822519u);
	return vec4(((hash ^ (hash >> 15u)) * 739982445u) >> 16u) / 32768.0 - 1.0;
}

// Smooth noise from -1 to 1, with a bump to each unit.
float value_noise(vec2 place, uint period) {
	vec4 values = corner_values(place, period);
	vec2 within = smoothstep(0.0, 1.0, fract(place));
	vec2 rows = mix(values.xz, values.yw, within.x);
	return mix(rows.x, rows.y, within.y);
}

// To keep its repeat, divide a place only by a power of two, and turn it only by a matrix of whole numbers.
float swell(vec2 place) {
	return value_noise(place, 256u);
}

vec2 swell_slope(vec2 place) {
	vec4 values = corner_values(place, 256u);
	vec2 t = fract(place);
	return 6.0 * t * (1.0 - t) * mix(values.yz - values.x, values.w - values.zy, smoothstep(0.0, 1.0, t).yx);
}
