// The ground's materials, as `GroundShader` in the library shades them.
#ifndef VERTEX
// A layer for each material, as in `TextureSet`.
uniform sampler2DArray colourHeight;
uniform sampler2DArray normalRoughness;
// A row for each layer, of four texels: the mean colour and the tint; the scale, whether it is rock, and the anchor's
// x and z in repeats; and those again for each enlarged copy and for the grain. Those are taken modulo 512, in doubles.
uniform sampler2D materialTable;
// A layer for every four of a mesh's materials, with their weights on a square grid. One more row starts with their
// layers in the arrays above.
uniform sampler2DArray weights;
// The metres at which the textures have faded to the paint.
uniform float texturesEnd;

// From afar, a texture is laid again at so many times its scale, and rock once more at the square of that.
const float ENLARGED = 6.3;
// What a texture's height adds to its material's weight, and the lead that takes all of a point.
const float HEIGHT_WEIGHT = 0.6;
const float BLEND_DEPTH = 0.08;

struct GroundPoint {
    // From the anchor, and its steps to the next pixel across and up.
    vec3 position;
    vec3 across;
    vec3 up;
    // The unit normal of the mesh.
    vec3 normal;
    vec3 paint;
    // The metres of ground that a pixel spans.
    float footprint;
};

struct GroundLook {
    vec3 albedo;
    vec3 normal;
    float roughness;
    float glow;
};

struct Material {
    float layer;
    vec3 mean;
    float tint;
    float scale;
    bool isRock;
    mat4x2 anchors;
};

struct Texel {
    // Colour, and height.
    vec4 colour;
    // The normal's lean along the image's right and up, roughness, and glow.
    vec4 finish;
};

Material materialIn(int layer) {
    vec4 look = texelFetch(materialTable, ivec2(0, layer), 0), size = texelFetch(materialTable, ivec2(1, layer), 0);
    mat4x2 anchors = mat4x2(size.zw, texelFetch(materialTable, ivec2(2, layer), 0), texelFetch(materialTable, ivec2(3, layer), 0).xy);
    return Material(float(layer), look.rgb, look.a, size.x, size.y > 0.0, anchors);
}

Texel filtered(float layer, vec2 place, mat2 steps) {
    vec4 colour = textureGrad(colourHeight, vec3(place, layer), steps[0], steps[1]);
    vec4 finish = textureGrad(normalRoughness, vec3(place, layer), steps[0], steps[1]);
    return Texel(colour, vec4((finish.xy * 255.0 - 128.0) / 127.0, finish.zw));
}

// The texture shifted by another amount in each band of a slow noise, so that it never repeats on a grid.
Texel shuffled(float layer, vec2 place, mat2 steps, vec2 shift) {
    // The noise repeats three times in 512 repeats of the texture.
    float bands = 2.5 + 2.5 * valueNoise(place * 0.375, 64u), band = floor(bands), across = (bands - band - 0.5) * 4.0;
    Texel one = filtered(layer, fract(place) + shift * (band + step(1.0, across)), steps);
    if (abs(across) >= 1.0) return one;
    Texel other = filtered(layer, fract(place) + shift * (band + 1.0), steps);
    float share = ramp(across + (other.colour.a - one.colour.a) * (1.0 - abs(across)), -0.2, 0.2);
    return Texel(mix(one.colour, other.colour, share), mix(one.finish, other.finish, share));
}

// The texture on a plane, with larger copies laid over it, which take over as it shrinks to its mean.
// Rock has large forms and so a large scale, which leaves it no grain: from close by, it gets a smaller copy.
Texel layered(Material material, GroundPoint point, mat3x2 toPlane) {
    Texel texel = Texel(vec4(material.mean, 0.5), vec4(0.0));
    float scale = material.scale, strength = 1.0;
    float grain = material.isRock ? 0.7 * ramp(point.footprint / scale, 0.002, 0.0005) : 0.0;
    // On a cliff the texture is shifted only sideways, so that its strata run on.
    vec2 shift = vec2(0.381, toPlane[1].y == 0.0 ? 0.618 : 0.0);
    for (int copy = 0; copy < (material.isRock ? 3 : 2) && strength > 0.0; copy++) {
        float footprint = point.footprint / scale;
        vec2 anchor = material.anchors[copy > 0 && grain > 0.0 ? 3 : copy];
        vec2 place = toPlane * (point.position / scale + vec3(anchor.x, 0.0, anchor.y));
        mat2 steps = mat2(toPlane * point.across, toPlane * point.up) / scale;
        // Giant blades or cobbles must not be known for what they are.
        if (copy > 0 && !material.isRock && footprint < 0.012) steps = mat2(0.012);
        Texel own = shuffled(material.layer, place, steps, shift);
        if (copy == 0) {
            texel = own;
        } else {
            // A texture that keeps its own colours takes only the copy's brightness, since red on red would glare.
            vec3 mean = max(material.mean, 0.002);
            float brightness = dot(own.colour.rgb, vec3(1.0)) / dot(mean, vec3(1.0));
            texel.colour.rgb *= mix(vec3(1.0), mix(vec3(brightness), own.colour.rgb / mean, material.tint), strength);
            texel.colour.a = mix(texel.colour.a, own.colour.a, grain > 0.0 ? 0.0 : 0.6 * strength);
            texel.finish.xy += own.finish.xy * strength;
        }
        if (grain > 0.0) {
            strength = copy == 0 ? grain : 0.0;
            scale /= ENLARGED;
        } else {
            strength = (material.isRock ? 0.8 : 0.45) * ramp(footprint, 0.002, 0.02);
            scale *= ENLARGED;
        }
    }
    return texel;
}

// The textures as they are projected along the three axes, with the normal's lean in the world.
Texel projected(Material material, GroundPoint point, out vec3 lean) {
    vec3 facing = abs(point.normal), shares = max(facing - 0.72 * most(facing), 0.0);
    shares = shares * shares / dot(shares, shares);
    Texel texel = Texel(vec4(0.0), vec4(0.0));
    lean = vec3(0.0);
    while (most(shares) > 0.0) {
        vec3 axis = shares.y > 0.0 ? vec3(0, 1, 0) : shares.x > 0.0 ? vec3(1, 0, 0) : vec3(0, 0, 1);
        vec3 right = vec3(1.0 - axis.x, 0.0, axis.x), up = vec3(0.0, 1.0 - axis.y, -axis.y);
        Texel own = layered(material, point, transpose(mat2x3(right, -up)));
        float share = dot(shares, axis);
        texel = Texel(texel.colour + own.colour * share, texel.finish + own.finish * share);
        lean += (right * own.finish.x + up * own.finish.y) * share;
        shares *= 1.0 - axis;
    }
    return texel;
}

// Blends the materials in four layers by their weights, of which the heaviest is first, and by their textures' heights.
GroundLook shade(GroundPoint point, ivec4 layers, vec4 portions) {
    portions /= dot(portions, vec4(1.0));
    // From afar the heights average out, and the blend is by weight alone.
    float depth = mix(BLEND_DEPTH, 0.6, ramp(point.footprint, 0.05, 2.0));
    mat4 colours = mat4(0.0), finishes = mat4(0.0);
    mat4x3 leans = mat4x3(0.0);
    vec4 scores = vec4(-9.0), tints = vec4(0.0);
    vec3 mean = vec3(0.0);
    for (int n = 0; n < int(dot(sign(portions), vec4(1.0))); n++) {
        Material material = materialIn(layers[n]);
        float weight = portions[n];
        mean += material.mean * weight;
        if (weight <= 0.01 || weight + HEIGHT_WEIGHT + depth <= portions.x) continue;
        vec3 lean;
        Texel texel = projected(material, point, lean);
        // 1 in this material's place, since writing to an index that varies is slow.
        vec4 own = vec4(equal(ivec4(n), ivec4(0, 1, 2, 3)));
        colours += outerProduct(texel.colour, own);
        finishes += outerProduct(texel.finish, own);
        leans += outerProduct(lean, own);
        tints += material.tint * own;
        scores = mix(scores, vec4(weight + HEIGHT_WEIGHT * texel.colour.a * ramp(weight, 0.0, 0.2)), own);
    }
    vec4 shares = max(scores - max(most(scores.xyz), scores.w) + depth, 0.0) * mix(vec4(1.0), portions, ramp(depth, 0.3, 0.6));
    shares /= dot(shares, vec4(1.0));
    // The paint is a mix of these materials' colours, so dividing by the same mix of their textures' means gives each
    // its own colour back, right up to the line between them.
    vec3 tint = point.paint / max(mean, 0.002);
    vec3 albedo = (colours * (shares * (1.0 - tints))).rgb + (colours * (shares * tints)).rgb * tint;
    vec3 lean = leans * shares;
    vec4 finish = finishes * shares;
    return GroundLook(min(albedo, 1.0), normalize(point.normal + lean - point.normal * dot(lean, point.normal)), finish.z, finish.w);
}

// The weights of the four heaviest materials at shares of the way across the mesh, the heaviest first, and their layers.
vec4 heaviest(vec2 shares, out ivec4 layers) {
    ivec3 size = textureSize(weights, 0);
    vec2 place = (clamp(shares, 0.0, 1.0) * float(size.x - 1) + 0.5) / vec2(size.xy);
    vec4 best = vec4(0.0), names = vec4(0.0);
    for (int group = 0; group < size.z; group++) {
        vec4 found = textureLod(weights, vec3(place, group), 0.0), named = texelFetch(weights, ivec3(0, size.x, group), 0);
        for (int n = 0; n < 4; n++) {
            bvec4 moves = lessThan(best, vec4(found[n])), follows = bvec4(false, moves.xyz);
            best = mix(best, mix(vec4(found[n]), best.xxyz, follows), moves);
            names = mix(names, mix(vec4(named[n]), names.xxyz, follows), moves);
        }
    }
    layers = ivec4(names * 255.0 + 0.5);
    return best;
}

// Painted ground with its materials on it. `across` and `up` are the steps to the next pixels.
Surface withMaterials(Surface it, vec2 shares, vec3 across, vec3 up) {
    // A pixel is a long oval on ground that is seen at a slant. This lies between its two widths.
    float metres = length(it.point), slant = abs(dot(it.normal, it.point)) / metres;
    float footprint = 0.7 * metres * pixel / sqrt(max(slant, 0.03));
    ivec4 layers;
    vec4 portions = heaviest(shares, layers);
    GroundLook look = shade(GroundPoint(it.point + eye, across, up, it.normal, it.albedo, footprint), layers, portions);
    float shown = ramp(metres, texturesEnd, 0.6 * texturesEnd);
    it.albedo = mix(it.albedo, look.albedo, shown);
    it.normal = normalize(mix(it.normal, look.normal, shown));
    it.roughness = min(it.roughness, mix(1.0, look.roughness, shown));
    it.glow = look.glow * shown;
    return it;
}
#endif
