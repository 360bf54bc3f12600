// The surface of water: its ripples, and the sky and the sun in them. What lies under it has its colour already.
PASS vec3 point;

#ifdef VERTEX
layout(location = 0) in vec3 position;

void main() {
    point = offset + position;
    gl_Position = toClip * vec4(point, 1.0);
}
#else
// Whether this is the one surface that an open sea has, in place of each chunk's.
uniform float boundless;

// The lean of ripples of one size, left out where they are too small for the pixels or far too large.
vec2 ripple(float metres, float steepness, float footprint) {
    float strength = steepness * ramp(metres / footprint, 3.0, 9.0) * ramp(metres / footprint, 400.0, 60.0);
    if (strength == 0.0) return vec2(0.0);
    // Shears by whole numbers keep the repeat, and hide the lattice.
    vec3 place = point + vec3(eye.x, 0.0, eye.z), back = vec3(eye.x, 0.0, eye.z);
    vec3 one = vec3(place.x + place.z, 0.0, 2.0 * place.z - place.x), other = vec3(2.0 * place.x + place.z, 0.0, place.z - place.x);
    return strength * vec2(swell(one - back, metres), swell(other - back, metres));
}

void main() {
    if (openSea > boundless && point.y + eye.y < sea + 0.02) discard;
    vec3 ray = normalize(point);
    float footprint = length(point) * pixel / sqrt(max(-ray.y, 0.02));
    vec2 lean = ripple(1.0, 0.07, footprint) + ripple(4.0, 0.06, footprint) + ripple(16.0, 0.04, footprint);
    vec3 normal = normalize(vec3(lean.x, 1.0, lean.y)), mirrored = reflect(ray, normal);
    mirrored.y = abs(mirrored.y);

    float fresnel = 0.035 + 0.6 * pow(1.0 - max(dot(-ray, normal), 0.0), 5.0) + 0.25 * dot(lean, sun.xz);
    float glint = pow(max(dot(mirrored, sun), 0.0), 300.0) * sunshine(point, vec3(0.0, 1.0, 0.0));
    float showing = (1.0 - hazeAt(length(point))) * (boundless > 0.0 ? 1.0 : 1.0 - beyondLoaded(point));
    float cover = clamp(fresnel + 0.5 * glint, 0.0, 1.0) * showing;
    fragment = vec4(encode(sky(mirrored) + sunlight() * glint) * cover, cover);
}
#endif
