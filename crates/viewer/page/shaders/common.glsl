// What every program shares. Lengths are metres, a point is an offset from the eye, and colours are linear light.
//
// No world coordinate reaches the GPU. Meshes are placed from the anchor: the corner of the eye's chunk, at height 0.
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp sampler2DArray;
precision highp sampler2DArrayShadow;

uniform mat4 toClip;
// From the anchor: the mesh's origin, and the eye.
uniform vec3 origin;
uniform vec3 eye;
// The eye's place on the map within 4,096 m, and within 262,144 m. Small and large noise repeat over those.
uniform vec2 eyeInRepeat;
uniform vec2 eyeInWideRepeat;
// The point that the far view is laid out round.
uniform vec2 viewpoint;
// Seconds.
uniform float time;
// The radians that a pixel spans.
uniform float pixel;

#ifndef VERTEX
out vec4 fragment;
#endif

// The first sum is exact on the map, so two meshes give a vertex that they share the very same bits.
vec3 pointOf(vec3 position) {
    return (origin + position) - eye;
}

// A smooth step, which may run downwards.
float ramp(float value, float from, float to) {
    float t = clamp((value - from) / (to - from), 0.0, 1.0);
    return t * t * (3.0 - 2.0 * t);
}

float most(vec3 values) {
    return max(values.x, max(values.y, values.z));
}

vec3 linear(vec3 colour) {
    return mix(colour / 12.92, pow((colour + 0.055) / 1.055, vec3(2.4)), step(0.04045, colour));
}

// Random values from -1 to 1 at the corners of a cell. They repeat after `period` cells, which is a power of two.
vec4 cornerValues(vec2 place, uint period) {
    uvec4 cells = uvec4(ivec4(floor(place).xyxy) + ivec4(0, 0, 1, 1)) & (period - 1u);
    uvec4 hash = cells.xzxz * 0x9e3779b1u ^ cells.yyww * 0x85ebca77u;
    return vec4((hash ^ hash >> 15) * 0x2c1b3c6du >> 16) / 32768.0 - 1.0;
}

// Smooth noise from -1 to 1, with a bump to each unit.
float valueNoise(vec2 place, uint period) {
    vec4 values = cornerValues(place, period);
    vec2 within = smoothstep(0.0, 1.0, fract(place)), rows = mix(values.xz, values.yw, within.x);
    return mix(rows.x, rows.y, within.y);
}

// To keep its repeat, divide a place only by a power of two, and turn it only by a matrix of whole numbers.
float swell(vec2 place) {
    return valueNoise(place, 256u);
}

vec2 swellSlope(vec2 place) {
    vec4 values = cornerValues(place, 256u);
    vec2 t = fract(place), within = smoothstep(0.0, 1.0, t);
    vec2 rises = mix(values.yz - values.x, values.w - values.zy, within.yx);
    return 6.0 * t * (1.0 - t) * rises;
}

const mat2 TURN = mat2(2.0, 1.0, -1.0, 2.0);
