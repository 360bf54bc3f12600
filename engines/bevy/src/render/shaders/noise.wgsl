#define_import_path seamkit::noise

// To keep the noise's repeat, divide a place only by a power of two, and turn it only by a matrix of whole numbers.
const TURN = mat2x2<f32>(2.0, 1.0, -1.0, 2.0);

// A smooth step, which may run downwards.
fn ramp(value: f32, start: f32, end: f32) -> f32 {
    let t = saturate((value - start) / (end - start));
    return t * t * (3.0 - 2.0 * t);
}

fn most(values: vec3<f32>) -> f32 {
    return max(values.x, max(values.y, values.z));
}

fn linear_of(colour: vec3<f32>) -> vec3<f32> {
    return select(colour / 12.92, pow((colour + 0.055) / 1.055, vec3(2.4)), colour > vec3(0.04045));
}

// Random values from -1 to 1 at the corners of a cell. They repeat after `period` cells, which is a power of two.
fn corner_values(place: vec2<f32>, period: u32) -> vec4<f32> {
    let cells = bitcast<vec4<u32>>(vec4<i32>(floor(place).xyxy) + vec4(0, 0, 1, 1)) & vec4(period - 1u);
    let hash = (cells.xzxz * 0x9e3779b1u) ^ (cells.yyww * 0x85ebca77u);
    return vec4<f32>(((hash ^ (hash >> vec4(15u))) * 0x2c1b3c6du) >> vec4(16u)) / 32768.0 - 1.0;
}

// Smooth noise from -1 to 1, with a bump to each unit.
fn value_noise(place: vec2<f32>, period: u32) -> f32 {
    let values = corner_values(place, period);
    let within = smoothstep(vec2(0.0), vec2(1.0), fract(place));
    let rows = mix(values.xz, values.yw, within.x);
    return mix(rows.x, rows.y, within.y);
}

fn swell(place: vec2<f32>) -> f32 {
    return value_noise(place, 256u);
}

fn swell_slope(place: vec2<f32>) -> vec2<f32> {
    let values = corner_values(place, 256u);
    let t = fract(place);
    let within = smoothstep(vec2(0.0), vec2(1.0), t);
    return 6.0 * t * (1.0 - t) * mix(values.yz - values.x, values.w - values.zy, within.yx);
}
