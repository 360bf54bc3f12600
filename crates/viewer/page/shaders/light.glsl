// The light that leaves a surface, in the open or under water.
#ifndef VERTEX
const int MOST_CASCADES = 4;
uniform sampler2DArrayShadow shadowMap;
uniform float cascades;
// From a point to each cascade's cube, the nearest first, and the metres across a texel of each.
uniform mat4 toShadow[MOST_CASCADES];
uniform vec4 shadowTexels;
// Whether a cut-away model lies in a sea that goes on beyond it.
#ifdef OPEN_SEA
const float openSea = 1.0;
#else
const float openSea = 0.0;
#endif

// Light that the ground throws back, as a share of the sun's.
const vec3 BOUNCE = vec3(0.115, 0.10, 0.07);
// The depth at which the floor is lost to sight.
const float ABYSS = 34.0;

struct Surface {
    vec3 point;
    vec3 albedo;
    // The unit normal to light it by, and that of the mesh.
    vec3 normal;
    vec3 meshNormal;
    float roughness;
    float glow;
    bool isFoliage;
    // The metres of water over it, and how far inside the world it lies: 1/2 on the border.
    vec2 wet;
};

// The share of the sun that reaches a point, which is looked up a little way along `away`.
float sunshine(vec3 point, vec3 away) {
    float lit = 0.0, left = 1.0;
    for (int n = 0; n < int(cascades) && left > 0.0; n++) {
        vec3 seen = (toShadow[n] * vec4(point + away * (1.8 * shadowTexels[n]), 1.0)).xyz;
        float share = left * ramp(most(abs(seen)), 0.99, 0.85);
        if (share == 0.0) continue;
        vec2 spread = vec2(1.1, 0.4) / float(textureSize(shadowMap, 0).x);
        for (int tap = 0; tap < 4; tap++) {
            vec4 place = vec4(0.5 + 0.5 * seen.xy + spread, n, 0.5 + 0.5 * seen.z);
            lit += 0.25 * share * textureGrad(shadowMap, place, vec2(0.0), vec2(0.0));
            spread = vec2(-spread.y, spread.x);
        }
        left -= share;
    }
    if (outdoors == 0.0) return lit + left;
    // The clouds' shadows keep off the ground near the viewpoint, as the clouds keep off the sun.
    vec2 place = (point.xz + eyeInWideRepeat) / 1024.0;
    float cloud = ramp(swell(place) + 0.4 * swell(TURN * place), 0.25, 0.6);
    return (lit + left) * (1.0 - 0.6 * cloud * ramp(distance(point.xz, viewpoint), 600.0, 2000.0));
}

// The share of the sun that a surface mirrors along a ray: GGX, with a dielectric's Fresnel term.
float highlight(vec3 normal, vec3 ray, float roughness) {
    vec3 between = normalize(sun - ray);
    float spread = max(roughness * roughness, 0.01), aligned = dot(normal, between), square = max(dot(between, sun), 0.1);
    float lobe = spread / (aligned * aligned * (spread * spread - 1.0) + 1.0);
    float fresnel = 0.03 + 0.97 * pow(max(1.0 - square, 0.0), 5.0);
    return clamp(lobe * lobe * fresnel * dot(normal, sun) / (4.0 * square * square), 0.0, 6.0) * ramp(roughness, 0.85, 0.5);
}

// The net of light that ripples throw on a floor, as a factor near 1.
float caustics(vec3 point, float depth) {
    float strength = ramp(length(point) * pixel, 0.25, 0.02) * ramp(depth, 0.0, 0.5) * ramp(depth, 30.0, 4.0);
    if (outdoors == 0.0 || strength == 0.0) return 1.0;
    vec2 place = point.xz + eyeInRepeat;
    float one = ramp(abs(swell(place + 0.2 * time) + 0.5 * swell(TURN * place - 0.3 * time)), 0.25, 0.0);
    float other = ramp(abs(swell(place * TURN / 2.0 - 0.2 * time) + 0.5 * swell(2.0 * place + 0.3 * time)), 0.25, 0.0);
    return 1.0 + strength * (0.7 * (one + other) + one * other - 0.3);
}

// 0 for water at this level that is the sea, and 1 for a river or a lake.
float inlandAt(float level) {
    return ramp(level - sea, 0.02, 0.6);
}

// The light that falls on water.
vec3 lightOnWater(float sunny) {
    return sunlight() * (sun.y * (0.3 + 0.7 * sunny)) + skylight();
}

// The light that comes up through water from a bed. Warm, vivid colours pass better, so that coral stays coral.
// From `afar`, fresh water is as blue as the far view's brooks.
vec3 throughWater(vec3 bed, float depth, float inland, float afar, float sunny) {
    float vivid = 1.0 + most(-bed) / (most(bed) + 0.01);
    float warm = ramp(vivid, 0.67, 0.86) * ramp(bed.r / (bed.g + 0.01), 0.8, 1.6) * (1.0 - inland);
    vec3 absorbed = mix(mix(vec3(0.30, 0.055, 0.04), mix(vec3(0.55, 0.26, 0.30), vec3(1.6), afar), inland), vec3(0.03), warm);
    vec3 clear = exp(-2.3 * depth * absorbed) * ramp(depth, ABYSS, 0.4 * ABYSS);
    vec3 fresh = mix(vec3(0.012, 0.075, 0.095), vec3(0.022, 0.13, 0.29), afar);
    vec3 own = mix(vec3(0.004, 0.075, 0.16), fresh, inland) * (1.0 - clear);
    vec3 shallows = vec3(0.0, 0.10, 0.09) * ((1.0 - inland) * clear.y * (1.0 - clear.x));
    return bed * mix(1.0, 0.8, ramp(depth, 0.0, 0.2)) * clear + (own + shallows) * lightOnWater(sunny);
}

// How much of the sea floor shows, which fades towards the border of a cut-away model.
float floorShown(vec3 point, float inside) {
    if (openSea == 0.0) return 1.0;
    vec2 place = point.xz + eyeInWideRepeat;
    float wander = 0.05 * swell(place / 128.0) + 0.02 * swell(place / 32.0);
    return ramp(inside + wander * ramp(inside, 1.0, 0.9), 0.58, 0.99);
}

vec3 lit(Surface it) {
    vec3 ray = normalize(it.point);
    float facing = dot(it.normal, sun), depth = it.wet.x;
    // Leaves are lit from behind too, most of all against the sun.
    float through = ramp(dot(ray, sun), 0.1, 1.0);
    vec3 diffuse = it.isFoliage
        ? vec3(1.0, 0.97, 0.88) * (max(0.2 + 0.5 * facing, 0.06) + 0.36 * through * through)
        : vec3(max(facing, 0.0) * ramp(dot(it.meshNormal, sun), -0.08, 0.06));
    float sunny = sunshine(it.point, it.isFoliage ? sun : it.meshNormal);
    vec3 direct = sunlight() * sunny * caustics(it.point, depth);
    vec3 ambient = mix(sunlight() * BOUNCE, skylight(), 0.55 + 0.45 * it.normal.y);
    // What hides the sun hides some of the sky too.
    ambient *= mix(vec3(0.8, 0.82, 0.76), vec3(0.92), sunny);
    vec3 light = it.albedo * (direct * diffuse + ambient + 4.0 * it.glow) + direct * highlight(it.normal, ray, it.roughness);
    if (depth <= 0.0) return light;
    if (submerged > 0.0) return light * exp(-vec3(0.03, 0.012, 0.008) * min(depth, 60.0));
    float shown = floorShown(it.point, it.wet.y);
    float seeming = mix(depth, max(depth, ABYSS), (1.0 - shown) * (1.0 - 0.75 * shown));
    float span = pixel * length(it.point), inland = inlandAt(it.point.y + eye.y + depth - 0.02 * span);
    return throughWater(light, seeming, inland, ramp(span, 0.03, 0.4), mix(1.0, sunny, shown * ramp(depth, ABYSS, 0.0)));
}

vec4 pixelOf(Surface it) {
    return vec4(film(throughAir(it.point, lit(it))), 1.0);
}
#endif
