// Whatever nothing else covers: the sky, the sun, and the open sea's depths.
PASS vec3 way;

#ifdef VERTEX
layout(location = 0) in vec2 corner;
// The way through the picture's middle, and the steps from there to its right and its top.
uniform vec3 middle;
uniform vec3 rightwards;
uniform vec3 upwards;

void main() {
    way = middle + corner.x * rightwards + corner.y * upwards;
    gl_Position = vec4(corner, 1.0, 1.0);
}
#else
vec3 background(vec3 ray) {
    if (submerged > 0.0) return deep(ray);
    if (openSea > 0.0 && ray.y < -1e-4 && eye.y > sea) {
        return throughAir(ray * (eye.y - sea) / -ray.y, throughWater(vec3(0.0), ABYSS, 0.0, 1.0, 1.0));
    }
    // A cut-away model stands before a backdrop that darkens downwards.
    vec3 air = mix(sky(ray), vec3(0.3, 0.42, 0.58), (1.0 - outdoors) * ramp(ray.y, 0.0, -0.8));
    return air + sunlight() * (12.0 * ramp(dot(ray, sun), 0.99984, 0.9999));
}

void main() {
    fragment = vec4(film(background(normalize(way))), 1.0);
}
#endif
