// The ground's materials, as seamkit's viewer and its previews shade them.

// A layer for each set of textures.
uniform sampler2DArray colour_height : source_color, repeat_enable, filter_linear_mipmap_anisotropic;
uniform sampler2DArray normal_roughness : repeat_enable, filter_linear_mipmap_anisotropic;
// A row of four texels for each material: see `MaterialTable::texels`.
uniform highp sampler2D material_table : filter_nearest;
// A layer for every four of a mesh's materials, with their weights on a square grid. One more row starts with their
// rows in the table.
uniform sampler2DArray weights : repeat_disable, filter_linear;

// From afar, a texture is laid again at so many times its scale, and rock once more at the square of that.
const float ENLARGED = 6.3;
// What a texture's height adds to its material's weight, and the lead that takes all of a point.
const float HEIGHT_WEIGHT = 0.6;
const float BLEND_DEPTH = 0.08;

struct GroundPoint {
	// In the scene, and its steps to the next pixel across and up.
	vec3 position;
	vec3 across;
	vec3 up;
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
	vec3 mean;
	float tint;
	float scale;
	bool is_rock;
	float layer;
	// The origin in repeats of the texture: as it is and enlarged, and then enlarged twice and reduced.
	vec4 anchors;
	vec4 more_anchors;
};

struct Texel {
	// Colour, and height.
	vec4 colour;
	// The normal's lean along the image's right and up, roughness, and glow.
	vec4 finish;
};

Material material_in(int row) {
	vec4 look = texelFetch(material_table, ivec2(0, row), 0);
	vec4 sizing = texelFetch(material_table, ivec2(1, row), 0);
	vec4 large = texelFetch(material_table, ivec2(2, row), 0);
	vec4 small = texelFetch(material_table, ivec2(3, row), 0);
	return Material(look.rgb, look.a, sizing.x, sizing.y > 0.0, small.z, vec4(sizing.zw, large.xy), vec4(large.zw, small.xy));
}

Texel filtered(vec3 place, vec4 steps) {
	vec4 colour = decoded(textureGrad(colour_height, place, steps.xy, steps.zw));
	vec4 finish = textureGrad(normal_roughness, place, steps.xy, steps.zw);
	return Texel(colour, vec4((finish.xy * 255.0 - 128.0) / 127.0, finish.zw));
}

// The texture shifted by another amount in each band of a slow noise, so that it never repeats on a grid.
Texel shuffled(float layer, vec2 place, vec4 steps, vec2 shift) {
	// The noise repeats three times in 512 repeats of the texture.
	float bands = 2.5 + 2.5 * value_noise(place * 0.375, 64u);
	float band = floor(bands);
	float across = (bands - band - 0.5) * 4.0;
	Texel one = filtered(vec3(fract(place) + shift * (band + step(1.0, across)), layer), steps);
	if (abs(across) >= 1.0) {
		return one;
	}
	Texel other = filtered(vec3(fract(place) + shift * (band + 1.0), layer), steps);
	float share = ramp(across + (other.colour.a - one.colour.a) * (1.0 - abs(across)), -0.2, 0.2);
	return Texel(mix(one.colour, other.colour, share), mix(one.finish, other.finish, share));
}

// The texture on a plane, with larger copies laid over it, which take over as it shrinks to its mean.
// Rock has large forms and so a large scale, which leaves it no grain: from close by, it gets a smaller copy.
Texel layered(Material material, GroundPoint at, vec3 right, vec3 down) {
	Texel texel = Texel(vec4(material.mean, 0.5), vec4(0.0));
	float scale = material.scale;
	float strength = 1.0;
	float grain = material.is_rock ? 0.7 * ramp(at.footprint / scale, 0.002, 0.0005) : 0.0;
	vec4 metres = vec4(dot(right, at.across), dot(down, at.across), dot(right, at.up), dot(down, at.up));
	// On a cliff the texture is shifted only sideways, so that its strata run on.
	vec2 shift = vec2(0.381, down.y == 0.0 ? 0.618 : 0.0);
	for (int copy = 0; copy < (material.is_rock ? 3 : 2); copy++) {
		float footprint = at.footprint / scale;
		vec2 enlarged = copy == 1 ? material.anchors.zw : material.more_anchors.xy;
		vec2 anchor = copy == 0 ? material.anchors.xy : (grain > 0.0 ? material.more_anchors.zw : enlarged);
		vec3 repeats = at.position / scale + vec3(anchor.x, 0.0, anchor.y);
		// Giant blades or cobbles must not be known for what they are.
		bool is_blurred = copy > 0 && !material.is_rock && footprint < 0.012;
		vec4 steps = is_blurred ? vec4(0.012, 0.0, 0.0, 0.012) : metres / scale;
		Texel own = shuffled(material.layer, vec2(dot(right, repeats), dot(down, repeats)), steps, shift);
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
			strength = (material.is_rock ? 0.8 : 0.45) * ramp(footprint, 0.002, 0.02);
			scale *= ENLARGED;
		}
		if (strength == 0.0) {
			break;
		}
	}
	return texel;
}

// The textures as they are projected along the three axes, with the normal's lean in the scene.
Texel projected(Material material, GroundPoint at, out vec3 lean) {
	vec3 shares = max(abs(at.normal) - 0.72 * most(abs(at.normal)), 0.0);
	shares = shares * shares / dot(shares, shares);
	Texel texel = Texel(vec4(0.0), vec4(0.0));
	lean = vec3(0.0);
	while (most(shares) > 0.0) {
		vec3 axis = shares.y > 0.0 ? vec3(0.0, 1.0, 0.0) : (shares.x > 0.0 ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 0.0, 1.0));
		vec3 right = vec3(1.0 - axis.x, 0.0, axis.x);
		vec3 up = vec3(0.0, 1.0 - axis.y, -axis.y);
		Texel own = layered(material, at, right, -up);
		float share = dot(shares, axis);
		texel = Texel(texel.colour + own.colour * share, texel.finish + own.finish * share);
		lean += (right * own.finish.x + up * own.finish.y) * share;
		shares *= 1.0 - axis;
	}
	return texel;
}

// The weights of the four heaviest materials at shares of the way across the mesh, the heaviest first, and their rows.
vec4 heaviest(vec2 shares, out vec4 rows) {
	ivec3 extent = textureSize(weights, 0);
	vec2 place = (clamp(shares, 0.0, 1.0) * float(extent.x - 1) + 0.5) / vec2(extent.xy);
	vec4 best = vec4(0.0);
	rows = vec4(0.0);
	for (int group = 0; group < extent.z; group++) {
		vec4 found = textureLod(weights, vec3(place, float(group)), 0.0);
		vec4 named = texelFetch(weights, ivec3(0, extent.x, group), 0) * 255.0 + 0.5;
		for (int n = 0; n < 4; n++) {
			vec4 weight = vec4(dot(found, only(n)));
			bvec4 moves = lessThan(best, weight);
			bvec4 follows = bvec4(false, moves.xyz);
			best = mix(best, mix(weight, best.xxyz, follows), moves);
			rows = mix(rows, mix(vec4(dot(named, only(n))), rows.xxyz, follows), moves);
		}
	}
	return best;
}

// Blends the four heaviest materials by their weights and by their textures' heights.
GroundLook shade(GroundPoint at, vec2 shares_across) {
	vec4 rows;
	vec4 portions = heaviest(shares_across, rows);
	portions /= dot(portions, vec4(1.0));
	// From afar the heights average out, and the blend is by weight alone.
	float depth = mix(BLEND_DEPTH, 0.6, ramp(at.footprint, 0.05, 2.0));
	mat4 colours = mat4(0.0);
	mat4 finishes = mat4(0.0);
	mat4 leans = mat4(0.0);
	vec4 scores = vec4(-9.0);
	vec4 tints = vec4(0.0);
	vec3 mean = vec3(0.0);
	for (int n = 0; n < int(dot(sign(portions), vec4(1.0))); n++) {
		vec4 own = only(n);
		Material material = material_in(int(dot(rows, own)));
		float weight = dot(portions, own);
		mean += material.mean * weight;
		if (weight <= 0.01 || weight + HEIGHT_WEIGHT + depth <= portions.x) {
			continue;
		}
		vec3 lean;
		Texel texel = projected(material, at, lean);
		colours += outerProduct(texel.colour, own);
		finishes += outerProduct(texel.finish, own);
		leans += outerProduct(vec4(lean, 0.0), own);
		tints += material.tint * own;
		scores = mix(scores, vec4(weight + HEIGHT_WEIGHT * texel.colour.a * ramp(weight, 0.0, 0.2)), own);
	}
	vec4 shares = max(scores - max(most(scores.xyz), scores.w) + depth, 0.0) * mix(vec4(1.0), portions, ramp(depth, 0.3, 0.6));
	shares /= dot(shares, vec4(1.0));
	// The paint is a mix of these materials' colours, so dividing by the same mix of their textures' means gives each
	// its own colour back, right up to the line between them.
	vec3 tint = at.paint / max(mean, 0.002);
	vec3 albedo = (colours * (shares * (1.0 - tints))).rgb + (colours * (shares * tints)).rgb * tint;
	vec3 bent = (leans * shares).xyz;
	vec4 finish = finishes * shares;
	return GroundLook(min(albedo, 1.0), normalize(at.normal + bent - at.normal * dot(bent, at.normal)), finish.z, finish.w);
}
