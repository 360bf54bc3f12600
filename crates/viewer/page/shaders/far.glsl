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
// Its own `FarImage`, and that of the coarser tile. One layer has the colour and the water, and one the normal's x and z.
uniform sampler2DArray farImage;
uniform sampler2DArray morphImage;
uniform float size;
uniform float morphDistance;
uniform float faceted;

mat2x4 texelOf(sampler2DArray image) {
    float side = float(textureSize(image, 0).x);
    vec2 place = (0.5 + local / size * (side - 1.0)) / side;
    return mat2x4(texture(image, vec3(place, 0.0)), texture(image, vec3(place, 1.0)));
}

void main() {
    float amount = morphed(point, morphDistance);
    mat2x4 texel = texelOf(farImage) * (1.0 - amount) + texelOf(morphImage) * amount;
    vec2 lean = (texel[1].xy * 255.0 - 128.0) / 127.0;
    vec3 normal = vec3(lean.x, sqrt(max(1.0 - dot(lean, lean), 0.01)), lean.y);
    vec3 across = dFdx(point), up = dFdy(point), paint = linear(texel[0].rgb);
    normal = normalize(faceted > 0.0 ? cross(across, up) : normal);
    Surface surface = Surface(point, paint, normal, normal, mix(1.0, 0.35, texel[0].a), 0.0, false, vec2(depth, 1.0));
#ifdef TEXTURED
    surface = withMaterials(surface, local / size, across, up);
#endif
    fragment = pixelOf(surface);
}
#endif
