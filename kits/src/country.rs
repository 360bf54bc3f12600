//! What the climate of contract 2 puts on wild land: turf, woods, bare rock and snow.
//!
//! All kits paint from this one palette and these patterns, so that a wood or a snowfield runs on from one into the next.

use seamkit_contract::prelude::*;

/// Frays the edges of woods and snow.
const FRAY: Noise = Noise::new(380.0).octaves(6).gain(0.66);
/// Richer and poorer soil, from a few kilometres down to a field's width.
const SOIL: Noise = Noise::new(2200.0).octaves(6).gain(0.78);
/// Blotches of a few paces to a few tens of metres.
const PATCHES: Noise = Noise::new(34.0).octaves(4).gain(0.62);

/// The light and the dark beds of common rock.
pub(crate) const GRANITE: [Colour; 2] = [rgb(0x8e897f), rgb(0x5c5955)];
/// The floor of a wood.
pub(crate) const SHADE: Colour = rgb(0x39532d);

/// The climate of some ground, as plants feel it.
pub(crate) struct Country<'a, 'b> {
    ground: &'a Ground<'b>,
    /// See [`warmth`].
    pub warmth: Field,
    /// See [`damp`].
    pub damp: Field,
    /// Blotches between -1 and 1.
    pub patches: Field,
}

impl<'a, 'b> Country<'a, 'b> {
    pub(crate) fn new(ground: &'a Ground<'b>) -> Country<'a, 'b> {
        Country { ground, warmth: warmth(ground), damp: damp(ground), patches: ground.world_noise(PATCHES) }
    }

    /// Contract 1 has no climate.
    pub(crate) fn of(ground: &'a Ground<'b>) -> Option<Country<'a, 'b>> {
        has_climate(ground).then(|| Country::new(ground))
    }

    /// Grass, from lush to straw and then bare earth. `lushness` is added to the moisture.
    pub(crate) fn turf(&self, lushness: f32) -> Paint {
        let damp = self.damp.zip(&self.patches, |damp, patch| damp + 0.045 * patch + lushness);
        let parched = damp.zip(&self.warmth, |damp, warmth| 0.75 * ramp(warmth, 16.0, 26.0) * ramp(damp, 0.62, 0.3));
        Paint::new(Surface::Grass, rgb(0x738846))
            .tint(rgb(0x4d7038), damp.ramp(0.48, 0.9))
            .tint(rgb(0xa39c62), damp.ramp(0.56, 0.2))
            .tint(rgb(0xb89c5e), parched)
            .over(Surface::Dirt, rgb(0xb89e76), damp.ramp(0.24, 0.02))
            .tint(rgb(0x837e56), self.warmth.map(|warmth| 0.8 * ramp(warmth, TREE_LINE + 2.5, SNOW_LINE + 1.5)))
    }

    /// The woods of [`woods`], with the patterns that are already at hand.
    pub(crate) fn woods(&self, bias: f32) -> Field {
        woods_of(self.ground, &self.damp, &self.warmth, bias)
    }

    /// From 0 to 1, where the ground is too steep for soil. Ridges are barer than hollows, and so is cold or dry land.
    pub(crate) fn cliffs(&self) -> Field {
        self.ground.slope().ramp(0.3, 0.45).times(|| {
            let steep = self.ground.slope().zip3(self.ground.curvature(), &self.patches, |slope, bend, patch| {
                slope + math::clamp(5.0 * bend, -0.15, 0.2) + 0.14 * patch
            });
            steep.zip3(&self.warmth, &self.damp, |steep, warmth, damp| {
                ramp(steep + 0.2 * ramp(warmth, TREE_LINE + 1.0, SNOW_LINE) + 0.22 * ramp(damp, 0.45, 0.15), 0.84, 1.04)
            })
        })
    }

    /// Lays bedded rock through a mask. In dry country it has weathered brown.
    pub(crate) fn rock(&self, paint: Paint, [light, dark]: [Colour; 2], rock: Field) -> Paint {
        if rock.is_zero() {
            return paint;
        }
        let ground = self.ground;
        let beds = ground.height().zip3(&ground.world_noise(FRAY), &self.patches, |up, fray, patch| {
            let up = up + 30.0 * fray + 1.5 * patch;
            0.36 + 0.2 * math::wave(up / 83.0) + 0.16 * math::wave(up / 11.3) + 0.3 * patch
        });
        let brown = rock.zip(&self.damp, |rock, damp| 0.55 * rock * ramp(damp, 0.5, 0.15));
        paint.over(Surface::Rock, light, rock.clone()).tint(dark, beds * rock).tint(rgb(0x9c7c5c), brown)
    }

    /// Lays stony ground above the turf, and `scree` (0 to 1) down the chutes below it.
    pub(crate) fn scree(&self, paint: Paint, colour: Colour, scree: f32) -> Paint {
        if self.warmth.ramp(TREE_LINE + 4.0, TREE_LINE).is_zero() {
            return paint;
        }
        let ground = self.ground;
        let chutes = ground.flow().zip3(ground.slope(), &self.patches, |flow, slope, patch| {
            scree * ramp(slope, 0.3, 0.6) * (2.0 + 5.0 * ramp(flow, 0.1, 0.5)) + 0.9 * patch
        });
        let stony = self.warmth.zip(&chutes, |warmth, chute| {
            ramp(warmth - chute, SNOW_LINE + 1.6, SNOW_LINE + 0.2) * ramp(warmth, TREE_LINE + 4.0, TREE_LINE)
        });
        paint.over(Surface::Gravel, colour, stony)
    }

    /// From 0 to 1. It lies lower in gullies and slides off steep faces, and the wind strips it from the ridges.
    pub(crate) fn snow(&self) -> Field {
        let ground = self.ground;
        self.warmth.ramp(SNOW_LINE + 3.0, SNOW_LINE + 2.0).times(|| {
            let drift = ground.flow().zip3(ground.curvature(), &self.patches, |flow, bend, patch| {
                1.5 * ramp(flow, 0.0, 0.6) - 0.5 - math::clamp(40.0 * bend, -0.8, 1.2) + 0.35 * patch
            });
            let snow = self.warmth.zip3(&drift, ground.slope(), |warmth, drift, slope| {
                let cold = SNOW_LINE - warmth + drift;
                ramp(cold, -0.25, 0.25) * ramp(slope - 0.12 * drift - 0.4 * ramp(cold, 0.0, 6.0), 0.85, 0.68)
            });
            snow * ground.water_depth().ramp(0.1, 0.0)
        })
    }

    /// Lays [snow](Country::snow) last of all.
    pub(crate) fn snowed(&self, paint: Paint) -> Paint {
        paint.over(Surface::Snow, rgb(0xeef2f6), self.snow())
    }

    /// All that lies over the turf of a kit that has no rock of its own: scree, cliffs and snow.
    pub(crate) fn heights(&self, paint: Paint) -> Paint {
        self.snowed(self.rock(self.scree(paint, rgb(0x8f8a7e), 0.5), GRANITE, self.cliffs()))
    }
}

/// Lays snow where there is a climate to say where.
pub(crate) fn snowed(country: Option<&Country>, paint: Paint) -> Paint {
    match country {
        Some(country) => country.snowed(paint),
        None => paint,
    }
}

/// Lays [scree, cliffs and snow](Country::heights) where there is a climate to say where.
pub(crate) fn heights(country: Option<&Country>, paint: Paint) -> Paint {
    match country {
        Some(country) => country.heights(paint),
        None => paint,
    }
}

/// Whether the world has a climate to read.
pub(crate) fn has_climate(area: &Area) -> bool {
    area.contract() >= Contract::Two
}

/// `mask` in contract 2, and all ones before it.
pub(crate) fn with_climate(area: &Area, mask: impl FnOnce() -> Field) -> Field {
    if has_climate(area) { mask() } else { area.constant(1.0) }
}

/// The sites in clusters in contract 2, whose regions are so wide that an even spread looks like a rash.
pub(crate) fn clustered(area: &Area, sites: Sites, size: f32, share: f32) -> Sites {
    if has_climate(area) { sites.clustered(size, share) } else { sites }
}

/// The base's steepness, smoothed over about 16 m.
pub(crate) fn steepness(area: &Area) -> Field {
    let [x, z] = area.downhill();
    x.zip(z, math::length)
}

/// The temperature in °C, frayed, and warmer on slopes that face south.
pub(crate) fn warmth(area: &Area) -> Field {
    area.temperature().zip3(&area.downhill()[1], &area.world_noise(FRAY), |temperature, south, fray| {
        temperature + math::clamp(1.3 * south, -0.9, 0.9) + 0.9 * fray
    })
}

/// The moisture of the soil, from about 0 to 1. Valleys, hollows and slopes that face north are damper.
pub(crate) fn damp(area: &Area) -> Field {
    let lie = area.flow().zip3(area.curvature(), &area.downhill()[1], |flow, bend, south| {
        0.2 * (flow - 0.3) - math::clamp(4.0 * bend, -0.05, 0.05) - math::clamp(0.22 * south, -0.06, 0.06)
    });
    area.moisture().zip3(&lie, &area.world_noise(SOIL), |moisture, lie, soil| moisture + lie + 0.13 * soil)
}

/// 1 where it is warm enough for trees, and 0 above the tree line. In contract 1 it is all ones.
pub(crate) fn below_tree_line(area: &Area) -> Field {
    with_climate(area, || warmth(area).ramp(TREE_LINE - 0.6, TREE_LINE + 0.8))
}

/// 1 where there is no snow for most of the year. In contract 1 it is all ones.
pub(crate) fn below_snow_line(area: &Area) -> Field {
    with_climate(area, || area.temperature().ramp(SNOW_LINE, SNOW_LINE + 2.0))
}

/// 1 in woods, which take the damper ground below the tree line. `bias` is added to the moisture that they go by.
pub(crate) fn woods(area: &Area, bias: f32) -> Field {
    woods_of(area, &damp(area), &warmth(area), bias)
}

/// [`woods`] on soil that is so `damp`.
pub(crate) fn woods_of(area: &Area, damp: &Field, warmth: &Field, bias: f32) -> Field {
    // Level ground is grazed, and trees keep the slopes.
    let wanted = damp.zip3(&area.world_noise(FRAY), &steepness(area), |damp, fray, slope| {
        damp + bias + 0.13 * fray + 0.1 * ramp(slope, 0.04, 0.35)
    });
    wanted.zip(warmth, |wanted, warmth| ramp(wanted, 0.59, 0.64) * ramp(warmth, TREE_LINE - 0.6, TREE_LINE + 0.8))
}

/// The share of a wood that is conifers: all of it near the tree line, and none in hot lowlands. `bias` is in °C.
pub(crate) fn conifers(area: &Area, bias: f32) -> Field {
    let stands = area.world_noise(Noise::new(240.0).octaves(3).gain(0.6));
    area.temperature().zip(&stands, |temperature, stand| ramp(temperature + 5.0 * stand - bias, 13.5, 9.5))
}

/// 1 where land can be worked, and 0 on slopes steeper than about `steepest` or above the tree line. In contract 1 it is
/// all ones.
pub(crate) fn workable(area: &Area, steepest: f32) -> Field {
    with_climate(area, || {
        steepness(area).zip(area.temperature(), |slope, temperature| {
            ramp(slope, 1.15 * steepest, 0.85 * steepest) * ramp(temperature, TREE_LINE - 1.0, TREE_LINE)
        })
    })
}

/// The floor of the sea, from pale sand in the shallows to silt and then dark ooze. What stands out of it is turf.
pub(crate) fn sea_floor(ground: &Ground, patches: &Field) -> Paint {
    let altitude = ground.altitude();
    let depth =
        altitude.zip3(&ground.world_noise(SOIL), patches, |up, soil, patch| -up * (1.0 + 0.5 * soil + 0.1 * patch));
    let (dry, sand) = (altitude.ramp(-1.0, 0.0), rgb(0xd9cb9c));
    // The sand hides the land's paint wholly under the sea, so leaving that out there changes no sample.
    let paint = if dry.is_zero() {
        Paint::new(Surface::Grass, sand)
    } else {
        let country = Country::new(ground);
        country.heights(country.turf(0.0).beach(ground))
    };
    let paint = paint.over(Surface::Sand, sand, 1.0 - dry);
    paint.tint(rgb(0xa8a47e), depth.ramp(3.0, 40.0)).over(Surface::Dirt, rgb(0x6c726c), depth.ramp(30.0, 200.0))
}
