//! What the climate of contract 2 puts on wild land: turf, woods, bare rock and snow.
//!
//! All kits paint from this one palette and these patterns, so that a wood or a snowfield runs on from one into the next.
//! A kit declares the materials of what it uses: steppe for turf, scree for heights, and ripples too for the sea floor.

use seamkit_contract::prelude::*;

/// Frays the edges of woods and snow.
const FRAY: Noise = Noise::new(380.0).octaves(6).gain(0.66);
/// Richer and poorer soil, from a few kilometres down to a field's width.
const SOIL: Noise = Noise::new(2200.0).octaves(6).gain(0.78);
/// Blotches of a few paces to a few tens of metres.
const PATCHES: Noise = Noise::new(34.0).octaves(4).gain(0.8);

/// The light and the dark beds of common rock.
pub(crate) const GRANITE: [Colour; 2] = [rgb(0x96938c), rgb(0x5e5d5c)];
/// The floor of a wood.
pub(crate) const SHADE: Colour = rgb(0x39532d);

/// The climate of some ground, as plants feel it.
pub(crate) struct Country<'a, 'b> {
    ground: &'a Ground<'b>,

    /// See [`damp`].
    pub damp: Field,
    /// Blotches between -1 and 1.
    pub patches: Field,
}

impl<'a, 'b> Country<'a, 'b> {
    pub(crate) fn new(ground: &'a Ground<'b>) -> Country<'a, 'b> {
        Country { ground, damp: damp(ground), patches: ground.world_noise(PATCHES) }
    }

    /// See [`damp_if_arid`].
    pub(crate) fn arid(ground: &'a Ground<'b>) -> Country<'a, 'b> {
        Country { ground, damp: damp_if_arid(ground), patches: ground.world_noise(PATCHES) }
    }

    /// Contract 1 has no climate.
    pub(crate) fn of(ground: &'a Ground<'b>) -> Option<Country<'a, 'b>> {
        has_climate(ground).then(|| Country::new(ground))
    }

    /// Grass, from lush to straw and then bare earth. `lushness` is added to the moisture.
    pub(crate) fn turf(&self, lushness: f32) -> Paint {
        let damp = self.damp.zip(&self.patches, |damp, patch| damp + 0.045 * patch + lushness);
        let parched = self.ground.smooth(|it| {
            let hot = it.temperature().ramp(16.0, 26.0);
            hot.times(|| self::damp(it).map(|damp| 0.75 * ramp(damp + lushness, 0.62, 0.3)))
        });
        let tundra = self.ground.smooth(|it| warmth(it).ramp(TREE_LINE + 2.5, SNOW_LINE + 1.5) * 0.7);
        Paint::new(Surface::Grass, rgb(0x738846))
            .tint(rgb(0x4d7038), damp.ramp(0.48, 0.9))
            .tint(rgb(0xa39c62), damp.ramp(0.56, 0.2))
            .tint(rgb(0xb89c5e), parched)
            .over(Surface::Dirt, rgb(0xb89e76), damp.ramp(0.24, 0.02))
            .tint(rgb(0x83855a), tundra)
            .swap("steppe", damp.ramp(0.46, 0.3))
    }

    /// Makes meadows of about `flowers` (0 to 1) of the grass.
    pub(crate) fn meadows(&self, paint: Paint, flowers: f32) -> Paint {
        paint.swap("meadow", self.patches.map(|patch| ramp(1.8 * flowers - patch, 0.5, 0.9) * ramp(flowers, 0.0, 0.1)))
    }

    /// From 0 to 1, where the ground is too steep for soil. Ridges are barer than hollows, and so is cold or dry land.
    pub(crate) fn cliffs(&self) -> Field {
        let ground = self.ground;
        ground.slope().ramp(0.4, 0.55).times(|| {
            let exposed = ground.smooth(|it| {
                let climate = it.temperature().zip(&damp(it), |temperature, damp| {
                    0.08 * ramp(temperature, TREE_LINE + 1.0, SNOW_LINE) + 0.2 * ramp(damp, 0.45, 0.15)
                });
                climate.zip3(it.curvature(), &steepness(it), |climate, bend, slope| {
                    climate + math::clamp(5.0 * bend, -0.22, 0.16) + 0.35 * slope
                })
            });
            exposed.zip3(ground.slope(), &self.patches, |exposed, slope, patch| {
                ramp(exposed + 0.65 * slope + 0.14 * patch, 1.0, 1.1)
            })
        })
    }

    /// Lays bedded rock through a mask. In dry country it has weathered brown.
    pub(crate) fn rock(&self, paint: Paint, [light, dark]: [Colour; 2], rock: Field) -> Paint {
        if rock.is_zero() {
            return paint;
        }
        let ground = self.ground;
        // Ribs catch the light, and clefts are stained dark.
        let shade = ground.smooth(|it| {
            it.base().zip3(&it.world_noise(FRAY), it.curvature(), |up, fray, bend| {
                0.3 + 0.2 * math::wave((up + 30.0 * fray) / 83.0) - math::clamp(4.0 * bend, -0.25, 0.25)
            })
        });
        let beds = ground.height().zip3(&shade, &self.patches, |up, shade, patch| {
            shade + 0.2 * math::wave((up + 3.0 * patch) / 9.3) + 0.25 * patch
        });
        let brown = ground.smooth(|it| damp(it).ramp(0.5, 0.15) * 0.55) * &rock;
        paint.over(Surface::Rock, light, rock.clone()).tint(dark, beds * rock).tint(rgb(0x9c7c5c), brown)
    }

    /// Lays stony ground above the turf, and `scree` (0 to 1) down the chutes below it.
    pub(crate) fn scree(&self, paint: Paint, colour: Colour, scree: f32) -> Paint {
        let stony = self.ground.smooth(|it| {
            it.temperature().ramp(TREE_LINE + 4.0, TREE_LINE + 1.0).times(|| {
                it.flow().zip3(&steepness(it), &warmth(it), |flow, slope, warmth| {
                    let chute = scree * ramp(slope, 0.35, 0.75) * (0.3 + 7.0 * ramp(flow, 0.2, 0.55));
                    ramp(warmth - chute, SNOW_LINE + 2.4, SNOW_LINE - 1.0)
                })
            })
        });
        paint.over("scree", colour, self.frayed(stony))
    }

    /// A soft mask, with its edge made crisp and ragged.
    fn frayed(&self, mask: Field) -> Field {
        if mask.is_zero() {
            return mask;
        }
        mask.zip(&self.patches, |mask, patch| ramp(mask * (1.0 + 0.6 * patch), 0.33, 0.5))
    }

    /// All that lies over the turf of a kit that has no rock of its own: scree, cliffs and snow.
    pub(crate) fn heights(&self, paint: Paint) -> Paint {
        snowed(self.ground, self.rock(self.scree(paint, rgb(0x8f8a7e), 0.5), GRANITE, self.cliffs()))
    }
}

/// Lays the floor of a wood through a mask.
pub(crate) fn wood_floor(paint: Paint, woods: Field) -> Paint {
    paint.swap("woodland", woods.ramp(0.2, 0.7)).tint(SHADE, woods)
}

/// Lays snow, last of all, where there is a climate to say where. It lies lower in gullies and slides off the steepest
/// faces, and the wind strips it from the ridges.
pub(crate) fn snowed(ground: &Ground, paint: Paint) -> Paint {
    if !has_climate(ground) {
        return paint;
    }
    let depth = ground.smooth(|it| {
        it.temperature().ramp(SNOW_LINE + 4.0, SNOW_LINE + 3.0).times(|| {
            let drift = it.flow().zip(it.curvature(), |flow, bend| {
                1.3 * ramp(flow, 0.0, 0.6) - 0.2 - math::clamp(22.0 * bend, -0.8, 0.7)
            });
            warmth(it).zip3(&drift, &steepness(it), |warmth, drift, slope| {
                ramp(SNOW_LINE - warmth + drift - 1.6 * ramp(slope, 0.6, 1.5), -2.0, 6.0)
            })
        })
    });
    let snow = depth.ramp(0.04, 0.08).times(|| {
        let lying = depth.zip3(ground.slope(), &ground.world_noise(PATCHES), |depth, slope, patch| {
            ramp(depth + 0.055 * patch, 0.135, 0.165) * ramp(slope - 1.1 * depth + 0.1 * patch, 1.12, 0.96)
        });
        lying * ground.water_depth().ramp(0.1, 0.0)
    });
    paint.over(Surface::Snow, rgb(0xeef2f6), snow)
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

/// A slowly changing `mask` in contract 2, and all ones before it.
pub(crate) fn with_climate(area: &Area, mask: impl Fn(&Area) -> Field) -> Field {
    if has_climate(area) { smooth_mask(area, &mask) } else { area.constant(1.0) }
}

/// [`Area::smooth`] for a mask, which keeps its ones as exact as its zeros.
pub(crate) fn smooth_mask(area: &Area, mask: &dyn Fn(&Area) -> Field) -> Field {
    let rest = area.smooth(|it| 1.0 - mask(it));
    rest.map(|rest| math::max(1.0 - 1.001 * rest, 0.0))
}

/// The sites in clusters in contract 2, whose regions are so wide that an even spread looks like a rash.
pub(crate) fn clustered(area: &Area, sites: Sites, size: f32, share: f32) -> Sites {
    if has_climate(area) { sites.clustered(size, share) } else { sites }
}

/// From 0 at the block's outline to 1 so many `metres` inside it. The smooth base of contract 2 shows a fold sooner than
/// that of contract 1, where this is all ones.
pub(crate) fn inside(patch: &Patch, metres: f32) -> Field {
    if has_climate(patch) { patch.outline_distance().ramp(0.0, metres) } else { patch.constant(1.0) }
}

/// A noise of so many `metres` in contract 1, and of `coarser` ones in contract 2. It costs half as much when its
/// last octave is 4 m or more.
pub(crate) fn fine(area: &Area, metres: f32, coarser: f32) -> Noise {
    Noise::new(if has_climate(area) { coarser } else { metres })
}

/// The base's steepness, smoothed over about 16 m.
pub(crate) fn steepness(area: &Area) -> Field {
    area.smooth(|it| it.downhill()[0].zip(&it.downhill()[1], math::length))
}

/// The temperature in °C, frayed, and warmer on slopes that face south.
pub(crate) fn warmth(area: &Area) -> Field {
    area.smooth(|it| {
        it.temperature().zip3(&it.downhill()[1], &it.world_noise(FRAY), |temperature, south, fray| {
            temperature + math::clamp(1.3 * south, -0.9, 0.9) + 0.9 * fray
        })
    })
}

/// The moisture of the soil, from about 0 to 1. Valleys, hollows and slopes that face north are damper.
pub(crate) fn damp(area: &Area) -> Field {
    area.smooth(|it| {
        let lie = it.flow().zip3(it.curvature(), &it.downhill()[1], |flow, bend, south| {
            0.2 * (flow - 0.3) - math::clamp(4.0 * bend, -0.05, 0.05) - math::clamp(0.22 * south, -0.06, 0.06)
        });
        it.moisture().zip3(&lie, &it.world_noise(SOIL), |moisture, lie, soil| moisture + lie + 0.13 * soil)
    })
}

/// [`damp`] for a kit of dry country, which stays dry where a map puts it in a wet climate.
pub(crate) fn damp_if_arid(area: &Area) -> Field {
    const WETTEST: f32 = 0.25;
    area.smooth(|it| damp(it).zip(it.moisture(), |damp, moisture| damp - math::max(moisture - WETTEST, 0.0)))
}

/// 1 where it is warm enough for trees, and 0 above the tree line. In contract 1 it is all ones.
pub(crate) fn below_tree_line(area: &Area) -> Field {
    with_climate(area, |it| warmth(it).ramp(TREE_LINE - 0.6, TREE_LINE + 0.8))
}

/// 1 where there is no snow for most of the year. In contract 1 it is all ones.
pub(crate) fn below_snow_line(area: &Area) -> Field {
    with_climate(area, |it| it.temperature().ramp(SNOW_LINE, SNOW_LINE + 2.0))
}

/// 1 in woods, which take the damper ground below the tree line. `bias` is added to the moisture that they go by.
pub(crate) fn woods(area: &Area, bias: f32) -> Field {
    area.smooth(|it| woods_of(it, &damp(it), bias))
}

/// [`woods`] on soil that is so `damp`.
pub(crate) fn woods_of(area: &Area, damp: &Field, bias: f32) -> Field {
    // Level ground is grazed, and trees keep the slopes.
    let wanted = damp.zip3(&area.world_noise(FRAY), &steepness(area), |damp, fray, slope| {
        damp + bias + 0.13 * fray + 0.1 * ramp(slope, 0.04, 0.35)
    });
    wanted
        .zip(&warmth(area), |wanted, warmth| ramp(wanted, 0.59, 0.64) * ramp(warmth, TREE_LINE - 0.6, TREE_LINE + 0.8))
}

/// The share of a wood that is conifers: all of it near the tree line, and none in hot lowlands. `bias` is in °C.
pub(crate) fn conifers(area: &Area, bias: f32) -> Field {
    smooth_mask(area, &|it| {
        let stands = it.world_noise(Noise::new(240.0).octaves(3).gain(0.6));
        it.temperature().zip(&stands, |temperature, stand| ramp(temperature + 5.0 * stand - bias, 13.5, 9.5))
    })
}

/// 1 where land can be worked, and 0 on slopes steeper than about `steepest` or above the tree line. In contract 1 it is
/// all ones.
pub(crate) fn workable(area: &Area, steepest: f32) -> Field {
    with_climate(area, |it| {
        steepness(it).zip(it.temperature(), |slope, temperature| {
            ramp(slope, 1.15 * steepest, 0.85 * steepest) * ramp(temperature, TREE_LINE - 1.0, TREE_LINE)
        })
    })
}

/// The floor of the sea, from pale sand in the shallows to silt and then dark ooze. What stands out of it is turf.
pub(crate) fn sea_floor(ground: &Ground) -> Paint {
    let beyond = |from: f32, to: f32| {
        ground.smooth(|it| {
            it.base_altitude().zip(&it.world_noise(SOIL), |up, soil| ramp(-up * (1.0 + 0.5 * soil), from, to))
        })
    };
    let (dry, sand) = (ground.altitude().ramp(-1.0, 0.0), rgb(0xd9cb9c));
    // The sand hides the land's paint wholly under the sea, so leaving that out there changes no sample.
    let paint = if dry.is_zero() {
        Paint::new(Surface::Grass, sand)
    } else {
        let country = Country::new(ground);
        country.heights(country.turf(0.0).beach(ground))
    };
    paint.over("ripples", sand, 1.0 - dry).tint(rgb(0xa8a47e), beyond(3.0, 40.0)).over(
        Surface::Dirt,
        rgb(0x6c726c),
        beyond(30.0, 200.0),
    )
}
