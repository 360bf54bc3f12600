// A chunk's ground, its cut sides and its bridges, and the overlays.
PASS vec3 point;
PASS vec2 local;
PASS vec3 smoothNormal;
PASS vec3 smoothColour;
flat PASS vec3 faceColour;
PASS vec2 wet;

#ifdef VERTEX
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 normal;
// The paint, and how far inside the world it lies.
layout(location = 2) in vec4 colour;
layout(location = 3) in float depth;

void main() {
    point = pointOf(position);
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

// How much of a pixel lies within so many pixels of any of some sides of the chunk.
float nearSides(float pixels, vec4 sides) {
    vec4 away = vec4(local.y, 64.0 - local.x, 64.0 - local.y, local.x) / max(fwidth(local).yxyx, 1e-6);
    vec4 near = clamp(pixels + 0.5 - away, 0.0, 1.0) * sides;
    return max(most(near.xyz), near.w);
}

void main() {
    vec3 across = dFdx(point), up = dFdy(point);
    vec3 normal = normalize(faceted > wall ? cross(across, up) : smoothNormal);
    Surface surface = Surface(point, faceted > 0.0 ? faceColour : smoothColour, normal, normal, 1.0, 0.0, false, wet);
#ifdef TEXTURED
    surface = withMaterials(surface, local / 64.0, across, up);
#endif
    fragment = pixelOf(surface);

    float marked = 1.0 - wall;
    fragment.rgb = mix(fragment.rgb, vec3(1.0), 0.55 * marked * overlays.x * nearSides(0.5, vec4(1.0)));
    fragment.rgb = mix(fragment.rgb, vec3(1.0, 0.25, 0.65), marked * overlays.y * nearSides(1.3, outer));
    fragment.rgb = mix(fragment.rgb, vec3(1.0, 0.92, 0.3), marked * picked * (0.1 + 0.9 * nearSides(2.0, vec4(1.0))));
}
#endif
