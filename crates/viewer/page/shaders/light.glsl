// What every program shares. Points are offsets from the eye, in metres, and colours are linear light.
precision highp float;
precision highp int;
precision highp sampler2DShadow;

uniform mat4 toClip;
uniform vec3 offset;

#ifndef VERTEX
uniform mat4 toShadow;
uniform sampler2DShadow shadowMap;
// Metres across a texel of the shadow map, or 0 for no shadows.
uniform float shadowTexel;
// The eye's height, and its place within one repeat of the ripples.
uniform vec3 eye;
uniform vec3 sun;
uniform float sea;
uniform float openSea;
// The radians that a pixel spans.
uniform float pixel;
// The metres at which haze starts, and over which it thickens.
uniform vec2 haze;
// The middle and the radius of the disc in which chunks are loaded.
uniform vec3 loaded;
out vec4 fragment;

const vec3 SKY_LIGHT = vec3(0.29, 0.37, 0.5);
const vec3 BOUNCE = vec3(0.36, 0.3, 0.22);
const vec3 HORIZON = vec3(0.62, 0.73, 0.84);
const vec3 ZENITH = vec3(0.16, 0.36, 0.72);
const vec3 SHALLOW = vec3(0.03, 0.52, 0.56);
const vec3 SHELF = vec3(0.008, 0.24, 0.44);
const vec3 DEEP = vec3(0.008, 0.105, 0.29);
// The depth in metres at which the floor is lost to sight.
const float ABYSS = 34.0;

float ramp(float value, float from, float to) {
    float t = clamp((value - from) / (to - from), 0.0, 1.0);
    return t * t * (3.0 - 2.0 * t);
}

// 0 at no depth, a half at `halfway`, and on towards 1.
float rise(float depth, float halfway) {
    float x = depth / halfway;
    return 1.0 - 1.0 / (1.0 + x * (0.7 + 0.3 * x));
}

// Smooth noise between -1 and 1, with bumps of this many metres: a power of two.
float swell(vec3 point, float metres) {
    vec2 place = (point.xz + eye.xz) / metres, within = smoothstep(0.0, 1.0, fract(place));
    uvec4 cells = uvec4(ivec4(floor(place).xyxy) + ivec4(0, 0, 1, 1)) & uint(4096.0 / metres - 1.0);
    uvec4 hash = cells.xzxz * 0x9e3779b1u ^ cells.yyww * 0x85ebca77u;
    vec4 values = vec4((hash ^ hash >> 15) * 0x2c1b3c6du >> 16) / 32768.0 - 1.0;
    vec2 rows = mix(values.xz, values.yw, within.x);
    return mix(rows.x, rows.y, within.y);
}

vec3 sunlight() {
    return mix(vec3(1.9, 1.05, 0.5), vec3(1.52, 1.34, 1.0), ramp(sun.y, 0.0, 0.55));
}

// The share of the sun that reaches a surface.
float sunshine(vec3 point, vec3 normal) {
    vec3 seen = (toShadow * vec4(point + normal * (1.8 * shadowTexel), 1.0)).xyz;
    float inside = ramp(max(abs(seen.x), abs(seen.y)), 0.99, 0.85);
    if (shadowTexel == 0.0 || inside == 0.0) return 1.0;
    vec2 spread = vec2(1.1, 0.4) / float(textureSize(shadowMap, 0).x);
    float lit = 0.0;
    for (int tap = 0; tap < 4; tap++) {
        lit += textureLod(shadowMap, 0.5 + 0.5 * seen + vec3(spread, 0.0), 0.0);
        spread = vec2(-spread.y, spread.x);
    }
    return mix(1.0, lit / 4.0, inside);
}

vec3 lightOn(vec3 normal, float sunny) {
    return sunlight() * max(dot(normal, sun), 0.0) * sunny + mix(BOUNCE, SKY_LIGHT, 0.5 + 0.5 * normal.y);
}

vec3 sky(vec3 ray) {
    vec3 air = ray.y > 0.0 ? mix(HORIZON, ZENITH, sqrt(ray.y)) : mix(HORIZON, vec3(0.4, 0.53, 0.68), ramp(ray.y, 0.0, -0.8));
    return air + sunlight() * 0.2 * pow(max(dot(ray, sun), 0.0), 24.0);
}

float hazeAt(float metres) {
    float thickness = max(metres - haze.x, 0.0) / haze.y;
    return 1.0 - exp(-thickness * (0.3 + 0.35 * thickness));
}

// What lies beyond the world.
vec3 backdrop(vec3 ray) {
    if (openSea == 0.0 || ray.y > -1e-4 || eye.y < sea) return sky(ray);
    return mix(DEEP, HORIZON, hazeAt((eye.y - sea) / -ray.y));
}

// 0 among the loaded chunks, rising to 1 where they end.
float beyondLoaded(vec3 point) {
    return ramp(distance(point.xz, loaded.xy), 0.7 * loaded.z, loaded.z);
}

// The light that leaves the water over a floor. Warm, vivid colours pass nearly whole, so that coral stays coral.
vec3 underWater(vec3 light, float depth, float inland, float sunny) {
    float shade = 0.68 + 0.32 * sunny;
    vec3 own = mix(mix(SHALLOW, SHELF, rise(depth, 4.0)), DEEP, ramp(depth, 6.0, ABYSS)) * shade;
    float vivid = 1.0 - min(light.r, min(light.g, light.b)) / (max(light.r, max(light.g, light.b)) + 0.01);
    float warm = ramp(vivid, 0.67, 0.86) * ramp(light.r / (light.g + 0.01), 0.8, 1.6);
    vec3 tint = mix(mix(vec3(1.0), vec3(0.17, 1.0, 1.5), rise(depth, 0.45)), vec3(0.02, 0.42, 1.15), rise(depth, 11.0));
    float clear = (1.0 - (0.13 - 0.08 * warm) * rise(depth, 0.4)) * ramp(depth, ABYSS, 0.0);
    vec3 salt = mix(own, light * mix(tint, vec3(1.0), 0.85 * warm), clear);
    vec3 fresh = mix(vec3(0.05, 0.3, 0.58), vec3(0.02, 0.17, 0.44), rise(depth, 3.0)) * shade;
    return mix(salt, mix(light, fresh, rise(depth, 0.14)), inland);
}

// How much of the sea floor shows, given how far inside the world it lies: 1/2 on the border.
float shownAt(vec3 point, float inside) {
    if (openSea == 0.0) return 1.0;
    float wander = 0.05 * swell(point, 128.0) + 0.02 * swell(point, 32.0);
    return ramp(inside + wander * ramp(inside, 1.0, 0.9), 0.58, 0.99);
}

// The depth that water seems to have where only so much of the floor shows.
float seeming(float depth, float shown) {
    return mix(depth, max(depth, ABYSS), (1.0 - shown) * (1.0 - 0.75 * shown));
}

// 0 for water at this level that is the sea, and 1 for a river or a lake.
float inlandAt(float level) {
    return ramp(level - sea, 0.02, 0.6);
}

// The colour of a pixel. Bright light rolls off with all channels alike, so that it keeps its hue.
vec3 encode(vec3 light) {
    float peak = max(light.r, max(light.g, light.b));
    if (peak > 0.7) light *= (1.0 - 0.09 / (peak - 0.4)) / peak;
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    return mix(12.92 * light, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light)) + dither / 255.0;
}

// The pixel for the light that leaves a point.
vec4 seenAt(vec3 point, vec3 light) {
    light = mix(light, HORIZON, hazeAt(length(point)));
    return vec4(encode(mix(light, backdrop(normalize(point)), beyondLoaded(point))), 1.0);
}
#endif

vec3 linear(vec3 colour) {
    return mix(colour / 12.92, pow((colour + 0.055) / 1.055, vec3(2.4)), step(0.04045, colour));
}
