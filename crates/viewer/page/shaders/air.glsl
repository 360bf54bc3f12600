// The sky, the air or the water that the eye looks through, and the film. They follow those of `preview --eye`.
#ifndef VERTEX
// The unit vector towards the sun.
uniform vec3 sun;
// The metres beyond which the air hides everything.
uniform float horizon;
// The heights of the sea and of the valleys' floors.
uniform float sea;
uniform float valleys;
// The metres of air before the eye that are taken to be clear, so that an editor sees its work.
uniform float clearAir;
// Whether the land goes on to the horizon, under clouds and mist, or is a cut-away model.
#ifdef OUTDOORS
const float outdoors = 1.0;
// The metres of water over the eye, or 0.
uniform float submerged;
#else
const float outdoors = 0.0, submerged = 0.0;
#endif
// For each way above the horizon: how much of the sky the clouds hide, and that times the sun on them.
uniform sampler2D clouds;

// How thick the air is to each colour for each kilometre at the sea's level, and the metres over which it thins.
const vec3 HAZE = vec3(0.026, 0.038, 0.066);
const float HAZE_HEIGHT = 2600.0;
// The same for the mist of the valleys, and the most of it that a look passes through.
const float MIST = 0.42;
const float MIST_HEIGHT = 240.0;
const float THICKEST_MIST = 0.26;
// What a metre of water takes of each colour, for an eye that is under it.
const vec3 MURK = vec3(0.085, 0.034, 0.028);
const float EXPOSURE = 1.0;
const float SATURATION = 1.04;
const float TAU = 6.2831853;

vec3 byDay(vec3 dusk, vec3 day) {
    return mix(dusk, day, ramp(sun.y, -0.05, 0.5));
}

vec3 sunlight() {
    return byDay(vec3(3.9, 1.9, 0.7), vec3(2.7, 2.25, 1.6));
}

vec3 skylight() {
    return byDay(vec3(0.36, 0.42, 0.62), vec3(0.40, 0.54, 0.76));
}

vec3 clearSky(vec3 ray) {
    float towards = 0.5 + 0.5 * dot(ray, sun), up = max(ray.y, 0.0), wide = towards * towards * towards;
    vec3 away = byDay(vec3(0.46, 0.52, 0.62), vec3(0.46, 0.74, 1.0));
    vec3 low = mix(away, byDay(vec3(1.6, 0.80, 0.22), vec3(1.12, 1.08, 0.98)), wide);
    vec3 middle = byDay(vec3(0.10, 0.30, 0.50), vec3(0.09, 0.38, 0.86)) + low * (0.1 * wide);
    vec3 high = mix(middle, byDay(vec3(0.02, 0.11, 0.32), vec3(0.02, 0.17, 0.62)), ramp(up, 0.0, 0.8));
    vec3 glow = sunlight() * vec3(0.22, 0.24, 0.16) * (0.006 / (1.006 - towards));
    return mix(high, low, 1.0 / (1.0 + up * (5.0 + 30.0 * up))) + glow;
}

vec3 sky(vec3 ray) {
    if (outdoors == 0.0 || ray.y <= 0.0) return clearSky(ray);
    vec2 cloud = textureLod(clouds, vec2(atan(ray.z, ray.x) / TAU, sqrt(ray.y)), 0.0).xy;
    vec3 shaded = byDay(vec3(0.26, 0.27, 0.42), vec3(0.29, 0.41, 0.60));
    vec3 lit = sunlight() * (0.625 + 0.5 * ramp(dot(ray, sun), 0.5, 1.0));
    return mix(clearSky(ray), shaded, cloud.x) + lit * cloud.y;
}

// The colour of endless water, from within.
vec3 deep(vec3 ray) {
    float bright = ramp(ray.y + 0.2 * dot(ray, sun), -0.4, 0.8);
    return mix(vec3(0.004, 0.13, 0.26), vec3(0.05, 0.56, 0.72), bright) / (1.0 + 0.025 * submerged);
}

// The mean of a density that falls off with height, along a straight line between two heights.
float meanDensity(vec2 heights, float scale) {
    vec2 up = max(heights, 0.0) / scale, density = exp(-up);
    return abs(up.x - up.y) < 0.01 ? density.x : (density.x - density.y) / (up.y - up.x);
}

// What reaches the eye of the light that leaves a point.
vec3 throughAir(vec3 point, vec3 light) {
    float metres = length(point);
    vec3 ray = point / metres;
    if (submerged > 0.0) return mix(deep(ray), light, exp(-MURK * metres));
    vec2 heights = eye.y + vec2(0.0, point.y);
    float kilometres = max(metres - clearAir, 0.0) / 1000.0;
    float mist = outdoors * MIST * meanDensity(heights - valleys, MIST_HEIGHT) * kilometres;
    vec3 haze = HAZE * (meanDensity(heights - valleys, HAZE_HEIGHT) * kilometres);
    vec3 clear = exp(-haze - mist / (1.0 + mist / THICKEST_MIST)) * ramp(metres, horizon, 0.62 * horizon);
    // Near air is lit by the whole sky, and so is bluer than the horizon.
    vec3 air = mix(clearSky(ray), 0.86 * clearSky(normalize(vec3(ray.x, 0.14, ray.z))), 0.7 * clear.y);
    return mix(air, light, clear);
}

// The sRGB colour of a pixel, by a curve with a gentle toe and a shoulder that turns the brightest colours white.
vec3 film(vec3 light) {
    light = max(mix(vec3(dot(light, vec3(0.2126, 0.7152, 0.0722))), light, SATURATION), 0.0) * EXPOSURE;
    light *= 1.12 * (light + 0.04) / (light + 0.1);
    light *= inversesqrt(1.0 + light * light);
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    return mix(12.92 * light, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light)) + dither / 255.0;
}
#endif
