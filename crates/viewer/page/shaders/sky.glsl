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
void main() {
    vec3 ray = normalize(way);
    fragment = vec4(encode(backdrop(ray) + sunlight() * 4.0 * ramp(dot(ray, sun), 0.9997, 0.99985)), 1.0);
}
#endif
