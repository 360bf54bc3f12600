//! Woods that are too far off to be drawn tree by tree.

use glam::Vec3;
use seamkit_contract::math::{self, ramp};
use seamkit_contract::{Colour, FarLayer, FarSamples, Seed, rgb};

use super::{FarGround, FarLook};
use crate::prop::Prop;

/// What the shadows among trees leave of their colour. Tuned to match woods that are drawn tree by tree.
const SHADE: Colour = rgb(0x0a140e);

/// What one layer adds to a canopy.
struct Crowns {
    /// The hectares that one hides from above and from the side.
    area: f32,
    height: f32,
    tint: [Vec3; 2],
    densities: Vec<f32>,
}

impl Crowns {
    fn of(far: &FarLayer) -> Crowns {
        // Whoever draws the layer's chunks is told of a model that cannot be read.
        let (layer, prop) = (&far.layer, Prop::of(&far.layer).unwrap_or_else(|_| Prop::stand_in(far.layer.model)));
        let ([least, most], scale) = (prop.bounds, layer.scale.start().midpoint(*layer.scale.end()));
        let [x, y, z] = [0, 1, 2].map(|axis| (most[axis] - least[axis]) * scale);
        let tint = layer.tint.map(|it| Vec3::from(it.channels().map(f32::from)));
        Crowns { area: 0.6 * x * (z + 0.5 * y) / 10_000.0, height: most[1] * scale, tint, densities: far.densities() }
    }
}

/// Turns the layers into the colour and the height of a canopy, which is as uneven as its cells are small.
pub(super) fn add(ground: &mut FarGround, samples: &FarSamples, look: FarLook) {
    let all = Vec::from_iter(samples.layers.iter().map(Crowns::of));
    let [x, z] = ground.corner.origin().metres().map(|metres| (metres / f64::from(ground.pitch)) as i32);
    let (seed, side, unevenness) = (Seed::new(0), ground.side, math::min(12.0 / ground.pitch, 1.0));
    for at in 0..ground.heights.len() {
        let (mut hidden, mut height, mut tints) = (0.0, 0.0, [Vec3::ZERO; 2]);
        for crowns in &all {
            let hides = crowns.area * crowns.densities[at];
            if hides > 0.0 {
                (hidden, height) = (hidden + hides, height + hides * crowns.height);
                tints = [tints[0] + hides * crowns.tint[0], tints[1] + hides * crowns.tint[1]];
            }
        }
        if hidden < 0.002 {
            continue;
        }
        let luck = seed.at(x + (at % side) as i32, z + (at / side) as i32).bits();
        let uneven = |shift: u32| (f32::from((luck >> shift) as u16) / 65536.0 - 0.5) * unevenness;
        let (grain, hue) = (uneven(0), 0.5 + 0.5 * uneven(16));
        let channel = |n: usize| (math::mix(tints[0][n], tints[1][n], hue) / hidden + 0.5) as u8;
        let colour = Colour { r: channel(0), g: channel(1), b: channel(2) }.mix(SHADE, 0.33 - 0.3 * grain);
        // Close to 1 - e^-depth, which is what crowns hide that are strewn at random.
        let depth = hidden * look.woods * (1.0 + grain);
        let cover = 1.0 - 1.0 / (1.0 + depth * (1.0 + depth * (0.5 + 0.2 * depth)));
        let cover = cover * ramp(samples.water_distance[at], 0.0, 6.0);
        ground.colours[at] = ground.colours[at].mix(colour, cover);
        if look.has_canopy {
            ground.heights[at] += cover * height / hidden * (0.6 + 0.5 * grain);
        }
    }
}
