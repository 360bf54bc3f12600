// The ground and its cut sides, with the colour of any water over them, and the overlays.
PASS vec3 point;
PASS vec2 local;
PASS vec3 smoothNormal;
PASS vec3 smoothColour;
flat PASS vec3 faceColour;
// Metres of water, and how far inside the world it lies: 1/2 on the border.
PASS vec2 wet;

#ifdef VERTEX
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 normal;
layout(location = 2) in vec4 colour;
layout(location = 3) in float depth;

void main() {
    point = offset + position;
    local = position.xz;
    smoothNormal = normal.xyz;
    faceColour = smoothColour = linear(colour.rgb);
    wet = vec2(depth, colour.a);
    gl_Position = toClip * vec4(point, 1.0);
}
#elif defined(CASTING)
void main() {}
#else
uniform float faceted;
uniform float wall;
uniform float picked;
// Whether to draw chunk lines, and block outlines.
uniform vec2 overlays;
// Whether each side is on the block's outline: north, east, south, west.
uniform vec4 outer;

// How much of a pixel lies within so many pixels of each side of the chunk.
vec4 nearSides(float pixels) {
    vec4 away = vec4(local.y, 64.0 - local.x, 64.0 - local.y, local.x) / max(fwidth(local).yxyx, 1e-6);
    return clamp(pixels + 0.5 - away, 0.0, 1.0);
}

float most(vec4 values) {
    return max(max(values.x, values.y), max(values.z, values.w));
}

void main() {
    vec3 face = normalize(cross(dFdx(point), dFdy(point)));
    vec3 normal = faceted > 0.0 && wall == 0.0 ? face : normalize(smoothNormal);
    float sunny = sunshine(point, normal), metres = length(point) * pixel;
    // A faint grain, so that the ground does not go soft close up.
    float grain = (swell(point, 0.25) + swell(point + 0.4, 1.0)) * 0.05 * ramp(metres, 0.3, 0.03) * (1.0 - faceted);
    vec3 light = (faceted > 0.0 ? faceColour : smoothColour) * (1.0 + grain) * lightOn(normal, sunny);

    if (wet.x > 0.0) {
        float shown = shownAt(point, wet.y), inland = inlandAt(point.y + eye.y + wet.x);
        light = underWater(light, seeming(wet.x, shown), inland, mix(1.0, sunny, shown));
        float offshore = wet.x / clamp(length(normal.xz) / normal.y, 0.04, 0.2) / max(metres, 0.8);
        float foam = ramp(offshore, 1.4 + 0.5 * swell(point, 4.0), 0.4);
        light = mix(light, vec3(1.5) * (0.68 + 0.32 * sunny), 0.5 * foam * (1.0 - 0.85 * inland) * shown);
    }
    fragment = seenAt(point, light);

    float marked = (1.0 - wall) * (1.0 - beyondLoaded(point));
    fragment.rgb = mix(fragment.rgb, vec3(1.0), 0.55 * marked * overlays.x * most(nearSides(0.5)));
    fragment.rgb = mix(fragment.rgb, vec3(1.0, 0.25, 0.65), marked * overlays.y * most(nearSides(1.3) * outer));
    fragment.rgb = mix(fragment.rgb, vec3(1.0, 0.92, 0.3), marked * picked * (0.1 + 0.9 * most(nearSides(2.0))));
}
#endif
