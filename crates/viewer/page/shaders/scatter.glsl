// Instances of one stand-in model.
PASS vec3 point;
PASS vec3 facing;
PASS vec3 colour;
// Metres of water, and how far inside the world it lies.
PASS vec2 wet;

#ifdef VERTEX
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
// The model's colour under a black tint, and under a white one.
layout(location = 2) in vec3 dark;
layout(location = 3) in vec3 light;
layout(location = 4) in vec4 placeAndScale;
layout(location = 5) in vec4 rotation;
layout(location = 6) in vec3 tint;
layout(location = 7) in vec2 wetAtFoot;

vec3 turned(vec3 way) {
    return way + 2.0 * cross(rotation.xyz, cross(rotation.xyz, way) + rotation.w * way);
}

void main() {
    vec3 fromFoot = turned(position) * placeAndScale.w;
    point = offset + placeAndScale.xyz + fromFoot;
    facing = turned(normal);
    colour = linear(mix(dark, light, tint));
    wet = wetAtFoot - vec2(fromFoot.y, 0.0);
    gl_Position = toClip * vec4(point, 1.0);
}
#elif defined(CASTING)
void main() {}
#else
void main() {
    vec3 normal = normalize(facing);
    float sunny = sunshine(point, normal);
    vec3 light = colour * lightOn(normal, sunny);
    if (wet.x > 0.0) {
        float shown = shownAt(point, wet.y);
        light = underWater(light, seeming(wet.x, shown), inlandAt(point.y + eye.y + wet.x), mix(1.0, sunny, shown));
    }
    fragment = seenAt(point, light);
}
#endif
