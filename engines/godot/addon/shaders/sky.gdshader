// A daytime sky with fair-weather clouds, lit by the scene's first directional light.
shader_type sky;
render_mode use_debanding;

#include "common.gdshaderinc"

/** The share of the sky that has clouds. */
uniform float cloudiness : hint_range(0.0, 1.0) = 0.4;

vec3 by_day(vec3 dusk, vec3 day, vec3 sun) {
	return mix(dusk, day, ramp(sun.y, -0.05, 0.5));
}

vec3 clear_sky(vec3 ray, vec3 sun) {
	float towards = 0.5 + 0.5 * dot(ray, sun);
	float up = max(ray.y, 0.0);
	float wide = towards * towards * towards;
	vec3 away = by_day(vec3(0.46, 0.52, 0.62), vec3(0.46, 0.74, 1.0), sun);
	vec3 low = mix(away, by_day(vec3(1.6, 0.8, 0.22), vec3(1.12, 1.08, 0.98), sun), wide);
	vec3 middle = by_day(vec3(0.1, 0.3, 0.5), vec3(0.09, 0.38, 0.86), sun) + low * (0.1 * wide);
	vec3 high = mix(middle, by_day(vec3(0.02, 0.11, 0.32), vec3(0.02, 0.17, 0.62), sun), ramp(up, 0.0, 0.8));
	return mix(high, low, 1.0 / (1.0 + up * (5.0 + 30.0 * up))) + vec3(0.6, 0.54, 0.26) * (0.006 / (1.006 - towards));
}

float cloud(vec2 place) {
	float sum = 0.0;
	float weight = 0.55;
	for (int n = 0; n < 6; n++) {
		sum += weight * swell(place);
		place = TURN * place + 17.0;
		weight *= 0.5;
	}
	return sum - 0.55 + cloudiness;
}

void sky() {
	vec3 sun = LIGHT0_ENABLED ? LIGHT0_DIRECTION : vec3(0.0, 0.6, 0.8);
	vec3 light = clear_sky(EYEDIR, sun);
	if (EYEDIR.y > 0.0) {
		vec2 place = 1.6 * EYEDIR.xz / (EYEDIR.y + 0.16) + 40.0;
		float thickness = cloud(place);
		float lit = ramp(thickness - cloud(place + 0.12 * sun.xz), -0.12, 0.1) * ramp(thickness, 0.9, 0.1);
		vec3 colour = mix(vec3(0.52, 0.58, 0.74), by_day(vec3(1.9, 1.3, 0.9), vec3(1.7, 1.6, 1.45), sun), lit);
		light = mix(light, colour, ramp(thickness, 0.0, 0.22) * ramp(EYEDIR.y, 0.02, 0.16));
	}
	if (AT_CUBEMAP_PASS) {
		// The land throws warm light back up.
		light = mix(light, vec3(0.3, 0.27, 0.17), ramp(EYEDIR.y, -0.15, -0.5));
	} else {
		light += 8.0 * ramp(dot(EYEDIR, sun), 0.9998, 0.99995);
	}
	COLOR = encoded(light * mix(0.03, 1.0, ramp(sun.y, -0.25, 0.0)));
}
