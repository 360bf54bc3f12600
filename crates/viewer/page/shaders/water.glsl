// The surface of water: its ripples, their flow, its foam, and the sky and the sun in it. The bed has its colour already.
PASS vec3 point;
PASS vec2 local;
PASS float meshDepth;

#ifdef VERTEX
layout(location = 0) in vec3 position;
layout(location = 1) in float depth;

void main() {
    point = pointOf(position);
    local = position.xz;
    meshDepth = depth;
    gl_Position = toClip * vec4(point, 1.0);
}
#else
// At each vertex of a chunk: the depth from -1 to 3 m; the flow along x and z, in 40ths of a metre a second from 128;
// and the bed's slope in 2,000ths.
uniform sampler2D image;
uniform float hasImage;
// Whether this is the one surface that an open sea has, in place of each chunk's.
uniform float boundless;

// The seconds for which the flow carries a pattern. Two patterns take turns, so neither is drawn out for long.
const float CYCLE = 2.0;

// The slope of the ripples, and the lace that foam has. Each size is left out where it is too small for the pixels.
vec3 pattern(vec2 place, float footprint, float inland) {
    vec2 lean = vec2(0.0);
    float metres = 0.25;
    for (int n = 0; n < 4; n++, metres *= 4.0) {
        float strength = vec4(0.05, 0.07, 0.055, 0.035)[n] * ramp(metres / footprint, 2.0, 7.0);
        if (n > 1) strength *= 1.0 - 0.7 * inland;
        if (strength == 0.0) continue;
        vec2 at = place / metres, drift = vec2(0.3, 0.2) * time / sqrt(metres);
        lean += strength * (swellSlope(at + drift) + 0.35 * swellSlope(TURN * at - 1.7 * drift) * TURN);
    }
    if (footprint > 0.4) return vec3(lean, 0.0);
    return vec3(lean, 0.55 * abs(swell(TURN * place + 0.2 * time)) + 0.45 * abs(swell(4.0 * place * TURN)));
}

// From 0 to 1: lace along a shore, lines of surf that run up the sea's, and white water in rapids.
float foamAt(vec2 place, float depth, float speed, float lace, float footprint, float inland) {
    float rapids = 0.42 * ramp(speed, 1.6, 3.0);
    if (depth > 1.2 && rapids == 0.0) return 0.0;
    depth += 0.07 * swell(place / 4.0) + 0.03 * swell(place);
    float surf = ramp(sin(TAU * depth / 0.42 + 1.3 * time), 0.3, 1.0) * ramp(depth, 1.1, 0.2) * 0.6;
    float amount = max(max(ramp(depth, 0.2, 0.0), surf) * (1.0 - 0.75 * inland), rapids);
    float sharp = ramp(0.75 * amount - lace, -0.05, 0.12) * ramp(amount, 0.0, 0.2);
    return mix(sharp, (0.6 - 0.4 * inland) * amount, ramp(footprint, 0.05, 0.4)) * ramp(footprint, 30.0, 2.0);
}

void main() {
    float level = point.y + eye.y, span = length(point) * pixel, depth = meshDepth, slope = 0.0;
    if (openSea > boundless && level < sea + 0.02) discard;
    vec2 place = point.xz + eyeInRepeat, flow = vec2(0.0);
    if (hasImage > 0.0) {
        float side = float(textureSize(image, 0).x);
        vec4 texel = textureLod(image, (0.5 + local / 64.0 * (side - 1.0)) / side, 0.0);
        slope = texel.w * (255.0 / 2000.0);
        depth = 4.0 * texel.x - 1.0;
        flow = (texel.yz * 255.0 - 128.0) / 40.0;
    }
    vec3 ray = normalize(point), ripples = vec3(0.0);
    float footprint = span / sqrt(max(abs(ray.y), 0.01)), inland = inlandAt(level - 0.02 * span), speed = length(flow);
    int turns = speed > 0.01 ? 2 : 1;
    for (int turn = 0; turn < turns; turn++) {
        float age = fract(time / CYCLE + 0.5 * float(turn)) - 0.5, share = turns == 1 ? 1.0 : 1.0 - 2.0 * abs(age);
        ripples += share * pattern(place - flow * (age * CYCLE), footprint, inland);
    }
    // Wind ruffles some stretches, and leaves others glassy.
    float stir = mix(0.35 + 0.65 * ramp(depth, 0.0, 3.0), 0.3 + 0.5 * speed, inland);
    stir *= 0.8 + 0.45 * swell((point.xz + eyeInWideRepeat) / vec2(64.0, 32.0));
    vec3 normal = normalize(vec3(-stir * ripples.x, 1.0, -stir * ripples.y));
    if (submerged > 0.0) {
        // From below, the sky shows only through a window overhead.
        float window = ramp(dot(ray, normal) + 2.0 * (normal.x + normal.z), 0.1, 0.75);
        fragment = vec4(film(throughAir(point, mix(vec3(0.03, 0.42, 0.58), vec3(0.9, 1.5, 1.7), window))), 1.0);
        return;
    }

    // Far water is rough with ripples that are too small to draw, so it mirrors less, and more of the high sky.
    float rough = ramp(span, 0.05, 6.0) * (1.0 - 0.6 * inland) + 0.25 * (1.0 - inland);
    float fresnel = 0.03 + 0.8 * pow(1.0 - clamp(0.13 * rough - dot(ray, normal), 0.0, 1.0), 5.0);
    float sunny = sunshine(point, vec3(0.0, 1.0, 0.0));
    // A flat beach would else be white far out.
    float foam = foamAt(place, depth * 0.12 / clamp(slope, 0.02, 0.12), speed, ripples.z, footprint, inland);
    float glitter = sunny * highlight(normal, ray, 0.16 + 0.14 * rough);
    vec3 mirrored = reflect(ray, normal);
    mirrored.y = abs(mirrored.y) + 0.1 * rough;
    // The land is not mirrored, so near fresh water takes a dark green for its banks.
    float banks = 0.75 * inland * ramp(mirrored.y, 0.4, 0.05) * ramp(span, 1.5, 0.3);
    vec3 mirror = mix(sky(normalize(mirrored)), vec3(0.03, 0.08, 0.08) * lightOnWater(1.0), banks);
    vec3 light = mix(fresnel * mirror + glitter * sunlight(), 0.85 * lightOnWater(sunny), foam);
    // At a slant the eye looks through far more water than the bed's own depth, which its colour stands for.
    float murk = (1.0 - fresnel) * (1.0 - foam) * ramp(-ray.y, 0.5, 0.0) * ramp(depth, 0.0, 3.0) * 0.5;
    light += murk * throughWater(vec3(0.0), ABYSS, inland, ramp(span, 0.03, 0.4), sunny);
    float cover = min(mix(fresnel + glitter, 1.0, foam) + murk, 1.0);
    fragment = vec4(film(throughAir(point, light / cover)), 1.0) * cover * ramp(depth, -0.02, 0.03);
}
#endif
