// Instances of one part of a prop, or of a clump of ground cover.
PASS vec3 point;
// Thin blades cover only part of a pixel, and values from its middle would lie far outside their own.
centroid PASS vec3 facing;
centroid PASS vec3 colour;
PASS vec2 uv;
PASS vec2 wet;

uniform float foliage;

#ifdef VERTEX
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 ownColour;
layout(location = 3) in vec2 ownUv;
// Its foot from the anchor, and the factor on its width.
layout(location = 4) in vec4 footAndWidth;
layout(location = 5) in vec4 rotation;
layout(location = 6) in vec4 tintAndHeight;
layout(location = 7) in vec2 wetAtFoot;
uniform float tinted;

const vec2 WIND = vec2(0.8, 0.6);

vec3 turned(vec3 way) {
    return way + 2.0 * cross(rotation.xyz, cross(rotation.xyz, way) + rotation.w * way);
}

// The metres that the wind moves a leaf so high above its foot. Gusts run over the land, and each leaf shakes in them.
vec3 sway(vec3 foot, vec3 fromFoot) {
    vec2 place = foot.xz + eyeInRepeat;
    float gust = 0.55 + 0.45 * swell((place - 3.0 * time * WIND) / 8.0), height = max(fromFoot.y, 0.0);
    float shake = sin(2.6 * time + 40.0 * rotation.y + dot(fromFoot, vec3(1.7, 0.6, 1.3)));
    float reach = 0.3 * height * height / (0.35 + height * (1.0 + 2.0 * height));
    return vec3(WIND.x, -0.15, WIND.y) * (reach * gust * (gust + 0.35 * shake) * 1.6);
}

void main() {
    vec3 foot = footAndWidth.xyz - eye;
    vec3 fromFoot = turned(position * vec3(footAndWidth.w, tintAndHeight.w, footAndWidth.w));
    point = foot + fromFoot;
    if (foliage > 0.0 && dot(foot, foot) < 4e4) point += sway(foot, fromFoot) * ramp(length(foot), 200.0, 100.0);
    facing = turned(normal);
    colour = ownColour * mix(vec3(1.0), tintAndHeight.rgb, tinted);
    uv = ownUv;
    wet = wetAtFoot - vec2(fromFoot.y, 0.0);
    gl_Position = toClip * vec4(point, 1.0);
}
#else
// Only parts with an image use the variant that can discard, since that keeps the GPU from skipping hidden pixels.
#ifdef IMAGE
uniform sampler2D image;
// The alpha under which the image is a hole.
uniform float cutout;
#endif

void main() {
    vec3 albedo = colour;
#ifdef IMAGE
    vec4 texel = texture(image, uv);
    if (texel.a < cutout) discard;
    albedo *= texel.rgb;
#endif
#ifndef CASTING
    vec3 normal = normalize(facing + vec3(0.0, 1e-4, 0.0));
    fragment = pixelOf(Surface(point, albedo, normal, normal, 1.0, 0.0, foliage > 0.0, wet));
#endif
}
#endif
