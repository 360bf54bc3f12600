// A tile of the far view, which morphs onto the next coarser one with distance.
PASS vec3 point;
PASS vec2 local;
PASS float depth;

// As `Morph::amount`.
float morphed(vec3 point, float end) {
    return ramp(distance(point.xz, viewpoint), 0.75 * end, end);
}

#ifdef VERTEX
layout(location = 0) in vec3 position;
// The height that it moves to, the distance at which it is there, and the water's level.
layout(location = 1) in vec3 morph;

void main() {
    float height = mix(position.y, morph.x, morphed(pointOf(position), morph.y));
    point = pointOf(vec3(position.x, height, position.z));
    local = position.xz;
    depth = morph.z - height;
    gl_Position = toClip * vec4(point, 1.0);
}
#elif defined(CASTING)
void main() {}
#else
// Four layers: the root of the colour with the share of water, and the normal; then the same of the coarser tile.
uniform sampler2DArray farImage;
uniform float size;
uniform float morphDistance;
uniform float faceted;

void main() {
    float side = float(textureSize(farImage, 0).x), amount = morphed(point, morphDistance);
    vec2 place = (0.5 + local / size * (side - 1.0)) / side;
    vec4 colour = mix(texture(farImage, vec3(place, 0.0)), texture(farImage, vec3(place, 2.0)), amount);
    vec3 normal = mix(texture(farImage, vec3(place, 1.0)), texture(farImage, vec3(place, 3.0)), amount).xyz * 2.0 - 1.0;
    vec3 across = dFdx(point), up = dFdy(point), paint = colour.rgb * colour.rgb;
    normal = normalize(faceted > 0.0 ? cross(across, up) : normal);
    Surface surface = Surface(point, paint, normal, normal, mix(1.0, 0.35, colour.a), 0.0, false, vec2(depth, 1.0));
#ifdef TEXTURED
    surface = withMaterials(surface, local / size, across, up);
#endif
    fragment = pixelOf(surface);
}
#endif
