// Paints the panorama of fair-weather clouds that `sky` reads. They go along with the eye.
PASS vec2 place;

#ifdef VERTEX
layout(location = 0) in vec2 corner;

void main() {
    place = 0.5 + 0.5 * corner;
    gl_Position = vec4(corner, 0.0, 1.0);
}
#else
uniform float steps;

// The metres of the clouds' base above the eye, from there to their highest tops, and to the last of them.
const float BASE = 1700.0;
const float THICKNESS = 1100.0;
const float END = 34000.0;

// The share of the thickness that the cloud fills over a place. It is negative where there is none, as before the sun.
float top(vec2 place) {
    const mat2 NEXT = mat2(1.7, 1.2, -1.2, 1.7);
    vec2 at = place / 2300.0 + 31.0, gap = sun.xz * ((BASE + 0.25 * THICKNESS) / sun.y);
    float sum = 0.4 * swell(place / 9000.0 + 7.0) + 0.62 * swell(at) + 0.34 * swell(NEXT * at);
    at = NEXT * (NEXT * at);
    sum += 0.26 * (abs(swell(at)) - 0.4) + 0.14 * (abs(swell(NEXT * at)) - 0.4);
    return 1.2 * (sum - 0.22) - ramp(distance(place, gap), 3000.0, 1200.0);
}

// About how far inside a cloud a point lies, as a share of the thickness.
float inside(vec3 point) {
    float up = (point.y - BASE) / THICKNESS;
    return min(top(point.xz) - up * (0.45 + 0.6 * up), 4.0 * up);
}

void main() {
    float up = place.y * place.y, level = sqrt(1.0 - up * up);
    vec3 ray = vec3(level * cos(TAU * place.x), up, level * sin(TAU * place.x));
    float from = BASE / up, stride = (min((BASE + THICKNESS) / up, END) - from) / steps, clear = 1.0;
    float jitter = fract(52.98292 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));
    vec2 seen = vec2(0.0);
    for (float n = 0.25 + 0.5 * jitter; n < steps && stride > 0.0 && clear > 0.02; n++) {
        float away = from + stride * n;
        vec3 point = ray * away;
        float depth = inside(point);
        if (depth < -0.12) continue;
        float puffs = 0.6 * abs(swell((point.xz + point.y) / 190.0)) + 0.4 * abs(swell((point.xz - point.y) / 75.0));
        float hidden = clear * (1.0 - 1.0 / (1.0 + ramp(depth + 0.2 * (puffs - 0.45), 0.0, 0.1) * stride / 60.0));
        float shade = max(inside(point + sun * 140.0) + 0.04, 0.0) + max(inside(point + sun * 420.0) + 0.04, 0.0);
        float sunny = (0.35 + 0.65 * ramp(point.y - BASE, 0.0, 320.0)) / (1.0 + 9.0 * shade) * (0.6 + 0.48 * puffs);
        seen += vec2(1.0, sunny) * (hidden * exp(-away / 42000.0) * ramp(away, END, 0.6 * END));
        clear -= hidden;
    }
    fragment = vec4(seen, 0.0, 1.0);
}
#endif
