#define_import_path seamkit::materials

// The ground's materials, as the viewer's `materials.glsl` shades them.

#import seamkit::noise::{most, ramp, value_noise}

// As `MaterialTable::texels`.
struct Material {
    mean: vec3<f32>,
    tint: f32,
    scale: f32,
    is_rock: f32,
    anchors: array<vec2<f32>, 4>,
    layer: f32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(1) var<storage> table: array<Material>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var colour_height: texture_2d_array<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var repeating: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(4) var normal_roughness: texture_2d_array<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(5) var weights: texture_2d_array<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(6) var clamped: sampler;

// From afar, a texture is laid again at so many times its scale, and rock once more at the square of that.
const ENLARGED = 6.3;
// What a texture's height adds to its material's weight, and the lead that takes all of a point.
const HEIGHT_WEIGHT = 0.6;
const BLEND_DEPTH = 0.08;

struct GroundPoint {
    // Its place, and the steps to the next pixel across and up.
    position: vec3<f32>,
    across: vec3<f32>,
    up: vec3<f32>,
    normal: vec3<f32>,
    paint: vec3<f32>,
    // The metres of ground that a pixel spans.
    footprint: f32,
}

struct GroundLook {
    albedo: vec3<f32>,
    normal: vec3<f32>,
    roughness: f32,
    glow: f32,
}

struct Texel {
    // Colour, and height.
    colour: vec4<f32>,
    // The normal's lean along the image's right and up, roughness, and glow.
    finish: vec4<f32>,
}

struct Projected {
    texel: Texel,
    // The normal's lean in the world.
    lean: vec3<f32>,
}

// The four heaviest materials at a point, the heaviest first.
struct Heaviest {
    rows: vec4<u32>,
    portions: vec4<f32>,
}

fn filtered(layer: i32, place: vec2<f32>, steps: mat2x2<f32>) -> Texel {
    let colour = textureSampleGrad(colour_height, repeating, place, layer, steps[0], steps[1]);
    let finish = textureSampleGrad(normal_roughness, repeating, place, layer, steps[0], steps[1]);
    return Texel(colour, vec4((finish.xy * 255.0 - 128.0) / 127.0, finish.zw));
}

// The texture shifted by another amount in each band of a slow noise, so that it never repeats on a grid.
fn shuffled(layer: i32, place: vec2<f32>, steps: mat2x2<f32>, shift: vec2<f32>) -> Texel {
    // The noise repeats three times in 512 repeats of the texture.
    let bands = 2.5 + 2.5 * value_noise(place * 0.375, 64u);
    let band = floor(bands);
    let across = (bands - band - 0.5) * 4.0;
    let one = filtered(layer, fract(place) + shift * (band + step(1.0, across)), steps);
    if abs(across) >= 1.0 {
        return one;
    }
    let other = filtered(layer, fract(place) + shift * (band + 1.0), steps);
    let share = ramp(across + (other.colour.a - one.colour.a) * (1.0 - abs(across)), -0.2, 0.2);
    return Texel(mix(one.colour, other.colour, share), mix(one.finish, other.finish, share));
}

// The texture on a plane, with larger copies laid over it, which take over as it shrinks to its mean.
// Rock has large forms and so a large scale, which leaves it no grain: from close by, it gets a smaller copy.
fn layered(row: u32, point: GroundPoint, to_plane: mat3x2<f32>) -> Texel {
    let mean = table[row].mean;
    let is_rock = table[row].is_rock > 0.0;
    var scale = table[row].scale;
    let grain = select(0.0, 0.7 * ramp(point.footprint / scale, 0.002, 0.0005), is_rock);
    var texel = Texel(vec4(mean, 0.5), vec4(0.0));
    var strength = 1.0;
    // On a cliff the texture is shifted only sideways, so that its strata run on.
    let shift = vec2(0.381, select(0.0, 0.618, to_plane[1].y == 0.0));
    for (var copy = 0; copy < select(2, 3, is_rock) && strength > 0.0; copy++) {
        let footprint = point.footprint / scale;
        let anchor = table[row].anchors[select(copy, 3, copy > 0 && grain > 0.0)];
        let place = to_plane * (point.position / scale + vec3(anchor.x, 0.0, anchor.y));
        var steps = mat2x2(to_plane * point.across / scale, to_plane * point.up / scale);
        // Giant blades or cobbles must not be known for what they are.
        if copy > 0 && !is_rock && footprint < 0.012 {
            steps = mat2x2<f32>(0.012, 0.0, 0.0, 0.012);
        }
        let own = shuffled(i32(table[row].layer), place, steps, shift);
        if copy == 0 {
            texel = own;
        } else {
            let height = mix(texel.colour.a, own.colour.a, select(0.6 * strength, 0.0, grain > 0.0));
            // A texture that keeps its own colours takes only the copy's brightness, since red on red would glare.
            let usual = max(mean, vec3(0.002));
            let brightness = dot(own.colour.rgb, vec3(1.0)) / dot(usual, vec3(1.0));
            let ratio = mix(vec3(brightness), own.colour.rgb / usual, table[row].tint);
            texel.colour = vec4(texel.colour.rgb * mix(vec3(1.0), ratio, strength), height);
            texel.finish += vec4(own.finish.xy * strength, 0.0, 0.0);
        }
        if grain > 0.0 {
            strength = select(0.0, grain, copy == 0);
            scale /= ENLARGED;
        } else {
            strength = select(0.45, 0.8, is_rock) * ramp(footprint, 0.002, 0.02);
            scale *= ENLARGED;
        }
    }
    return texel;
}

// The textures as they are projected along the three axes.
fn projected(row: u32, point: GroundPoint) -> Projected {
    let facing = abs(point.normal);
    var shares = max(facing - 0.72 * most(facing), vec3(0.0));
    shares = shares * shares / dot(shares, shares);
    var sum = Projected(Texel(vec4(0.0), vec4(0.0)), vec3(0.0));
    for (var turn = 0; turn < 3 && most(shares) > 0.0; turn++) {
        let axis = select(select(vec3(0.0, 0.0, 1.0), vec3(1.0, 0.0, 0.0), shares.x > 0.0), vec3(0.0, 1.0, 0.0), shares.y > 0.0);
        let right = vec3(1.0 - axis.x, 0.0, axis.x);
        let up = vec3(0.0, 1.0 - axis.y, -axis.y);
        let own = layered(row, point, transpose(mat2x3(right, -up)));
        let share = dot(shares, axis);
        sum.texel = Texel(sum.texel.colour + own.colour * share, sum.texel.finish + own.finish * share);
        sum.lean += (right * own.finish.x + up * own.finish.y) * share;
        shares *= 1.0 - axis;
    }
    return sum;
}

fn heaviest(shares: vec2<f32>) -> Heaviest {
    let size = textureDimensions(weights);
    let place = (saturate(shares) * f32(size.x - 1u) + 0.5) / vec2<f32>(size);
    var best = vec4(0.0);
    var names = vec4(0.0);
    for (var four = 0u; four < textureNumLayers(weights); four++) {
        let found = textureSampleLevel(weights, clamped, place, four, 0.0);
        let named = textureLoad(weights, vec2(0u, size.x), four, 0);
        for (var n = 0; n < 4; n++) {
            let moves = best < vec4(found[n]);
            let follows = vec4(false, moves.xyz);
            best = select(best, select(vec4(found[n]), best.xxyz, follows), moves);
            names = select(names, select(vec4(named[n]), names.xxyz, follows), moves);
        }
    }
    return Heaviest(vec4<u32>(names * 255.0 + 0.5), best / dot(best, vec4(1.0)));
}

// Blends the materials at shares of the way across the mesh, by their weights and by their textures' heights.
fn ground_look(point: GroundPoint, across_mesh: vec2<f32>) -> GroundLook {
    let found = heaviest(across_mesh);
    // From afar the heights average out, and the blend is by weight alone.
    let depth = mix(BLEND_DEPTH, 0.6, ramp(point.footprint, 0.05, 2.0));
    var colours = mat4x4<f32>();
    var finishes = mat4x4<f32>();
    var leans = mat4x3<f32>();
    var scores = vec4(-9.0);
    var tints = vec4(0.0);
    var mean = vec3(0.0);
    for (var n = 0; n < i32(dot(sign(found.portions), vec4(1.0))); n++) {
        let row = found.rows[n];
        let weight = found.portions[n];
        mean += table[row].mean * weight;
        if weight <= 0.01 || weight + HEIGHT_WEIGHT + depth <= found.portions.x {
            continue;
        }
        let it = projected(row, point);
        // 1 in this material's place, since writing to an index that varies is slow.
        let own = vec4<f32>(vec4(n) == vec4(0, 1, 2, 3));
        colours += mat4x4(it.texel.colour * own.x, it.texel.colour * own.y, it.texel.colour * own.z, it.texel.colour * own.w);
        finishes += mat4x4(it.texel.finish * own.x, it.texel.finish * own.y, it.texel.finish * own.z, it.texel.finish * own.w);
        leans += mat4x3(it.lean * own.x, it.lean * own.y, it.lean * own.z, it.lean * own.w);
        tints += table[row].tint * own;
        scores = mix(scores, vec4(weight + HEIGHT_WEIGHT * it.texel.colour.a * ramp(weight, 0.0, 0.2)), own);
    }
    var shares = max(scores - max(most(scores.xyz), scores.w) + depth, vec4(0.0));
    shares *= mix(vec4(1.0), found.portions, ramp(depth, 0.3, 0.6));
    shares /= dot(shares, vec4(1.0));
    // The paint is a mix of these materials' colours, so dividing by the same mix of their textures' means gives each
    // its own colour back, right up to the line between them.
    let tint = point.paint / max(mean, vec3(0.002));
    let albedo = (colours * (shares * (1.0 - tints))).rgb + (colours * (shares * tints)).rgb * tint;
    let lean = leans * shares;
    let finish = finishes * shares;
    let normal = normalize(point.normal + lean - point.normal * dot(lean, point.normal));
    return GroundLook(min(albedo, vec3(1.0)), normal, finish.z, finish.w);
}
