//! The floor of the open sea.

use seamkit_contract::prelude::*;

use crate::country;
use crate::materials;

/// The height of the ribs of rock, as a share of that of the tallest pinnacles.
const RIBS: f32 = 0.5;

/// The sea's floor from the shore to the deep: rippled sand, weedy ribs and pinnacles of rock, meadows of seagrass,
/// gullied slopes and ooze.
#[derive(Clone, Copy, Debug, Default)]
pub struct Seabed;

impl Kit for Seabed {
    fn describe(&self) -> Description {
        let description = Description::new(
            "seabed",
            "Rippled sand, weedy rock and seagrass on the shelf, and gullies down to the deep",
        )
        .contract(Contract::Two)
        .sea(-400.0..=-3.0)
        .biome(Biome::new().elevation(-16_000.0..=-1.0))
        .transition(200.0)
        .reach(24.0, 12.0)
        .knob(Knob::number("ripple_height", 0.0..=1.5, 0.6, "Height of the waves in the sand").unit("m"))
        .knob(Knob::number("ripple_spacing", 6.0..=30.0, 12.0, "Distance between their crests").unit("m"))
        .knob(Knob::number("bearing", 0.0..=360.0, 70.0, "The way that the current runs").unit("°"))
        .knob(Knob::number("bank_height", 0.0..=4.0, 1.6, "Height of the banks of sand and silt").unit("m"))
        .knob(Knob::number("rocks", 0.0..=1.0, 0.4, "How much of the floor is rock"))
        .knob(Knob::number("rock_height", 1.0..=12.0, 8.0, "Height of the tallest rocks").unit("m"))
        .knob(Knob::number("gully_depth", 0.0..=5.0, 2.5, "Depth of the gullies down the slopes").unit("m"))
        .knob(Knob::number("kelp", 0.0..=1.0, 0.6, "How much of the shallow rock has weed").cosmetic())
        .knob(Knob::number("seagrass", 0.0..=1.0, 0.35, "How much of the shallow sand is meadow").cosmetic());
        materials::declared(
            description,
            &[materials::steppe, materials::scree, materials::ripples, materials::seagrass],
        )
    }

    fn features(&self, knobs: &Knobs) -> Vec<Feature> {
        let [ripple_height, spacing, bearing] = knobs.numbers(["ripple_height", "ripple_spacing", "bearing"]);
        let [bank_height, rocks, rock_height, depth] =
            knobs.numbers(["bank_height", "rocks", "rock_height", "gully_depth"]);
        vec![
            Feature::new("banks", move |patch| patch.noise(Noise::new(70.0).octaves(3).gain(0.4)) * bank_height)
                .fade(18.0),
            Feature::new("gullies", move |patch| patch.gullies(Gullies::new(56.0).octaves(2)) * depth).fade(18.0),
            Feature::new("rocks", move |patch| {
                let ledges = rocky(patch, rocks).times(|| {
                    let ribs = patch.noise(Noise::new(21.0).octaves(2).ridged());
                    ribs.map(|rib| RIBS * rock_height * (0.5 + 0.5 * rib))
                });
                let sites =
                    Sites::new(44.0, 7.0..=21.0).chance(1.6 * rocks).ragged(0.5).oval(0.5).clustered(190.0, 0.4);
                let pinnacles = patch.place(sites, |site| {
                    let top = rock_height * (0.5 + 0.5 * site.random(0)) * ramp(site.radius, -4.0, 13.0);
                    move |spot| top * ramp(spot.r, 1.0, 0.2)
                });
                // Joints break them into blocks, which the sea has worn round.
                let mass = ledges.max(&pinnacles);
                let blocks = patch.cells_under(Cells::new(6.0), &mass);
                mass.zip3(&blocks.value, &blocks.border, |mass, block, border| {
                    mass * (0.58 + (0.12 + 0.3 * block) * ramp(border, 0.0, 1.5))
                })
            })
            .fade(12.0),
            Feature::new("ripples", move |patch| {
                // The waves of the sea do not reach the deep.
                let stirred = patch.base_altitude().zip(patch.feature("rocks"), |up, rock| {
                    ripple_height * ramp(up, -120.0, -30.0) * ramp(rock, 0.6, 0.0)
                });
                stirred.times(|| {
                    let bend = patch.noise(Noise::new(2.6 * spacing).octaves(2).gain(0.35));
                    // They come in trains, with smooth sand between.
                    let tall = patch.noise(Noise::new(6.0 * spacing));
                    patch.phase(spacing, bearing).zip3(&bend, &tall, |phase, bend, tall| {
                        math::wave(phase + 0.8 * bend) * 0.5 * ramp(tall, -0.5, 0.4)
                    })
                })
            })
            .fade(8.0),
            // On a floor with no grain at all, even a wide fade shows as a fold.
            Feature::new("grain", |patch| patch.noise(Noise::new(4.0)) * 0.08),
        ]
    }

    fn paint(&self, knobs: &Knobs, ground: &Ground) -> Paint {
        let [rocks, rock_height, kelp, seagrass] = knobs.numbers(["rocks", "rock_height", "kelp", "seagrass"]);
        let (altitude, patches) = (ground.altitude(), ground.noise(Noise::new(32.0).octaves(4).gain(0.62)));
        let under = altitude.ramp(-0.3, -1.5);
        // Sand lies in the hollows between the ribs.
        let stone = ground.feature("rocks");
        let rocky = rocky(ground, rocks)
            .zip3(stone, &patches, |rocky, up, patch| rocky * (0.15 + 0.2 * patch) + up / (RIBS * rock_height));
        let rock = rocky.zip3(ground.slope(), &under, |rocky, slope, under| {
            under * math::max(ramp(rocky, 0.25, 0.45), ramp(slope, 0.6, 1.0))
        });
        // Weed takes the tops that the light reaches, and crusts of red algae and sponge take the sides.
        let weed = rock.times(|| {
            altitude.zip3(ground.slope(), &patches, |up, slope, patch| {
                0.8 * ramp(up, -32.0, -16.0) * ramp(patch - slope + 2.0 * kelp, 0.4, 1.1) * ramp(kelp, 0.0, 0.2)
            })
        });
        let crust = rock.times(|| {
            ground
                .noise(Noise::new(9.0).octaves(2))
                .zip(ground.slope(), |kind, slope| 1.5 * kind * ramp(slope, 0.2, 0.8))
        });
        let meadow = altitude.map(|up| 0.8 * ramp(up, -1.0, -3.0) * ramp(up, -18.0, -9.0)).times(|| {
            let beds = ground.noise(Noise::new(150.0).octaves(4).gain(0.65));
            (beds + &patches * 0.3).cover(0.8 * seagrass, 0.3)
        });
        let lie = ground.feature("ripples").zip(ground.feature("banks"), |ripple, bank| ripple + 0.12 * bank);
        country::sea_floor(ground)
            .tint(rgb(0xeadfb8), &lie * 0.6)
            .tint(rgb(0x7c7858), lie * -0.6)
            .over("seagrass", rgb(0x4a6c42), meadow)
            .over(Surface::Rock, rgb(0x948c7c), rock)
            .tint(rgb(0xb0646c), crust.clamp(0.0, 0.7))
            .tint(rgb(0xd0944c), -crust - 0.3)
            .tint(rgb(0x6a6024), weed)
            .mottled(ground, 0.12)
    }

    fn scatter(&self, knobs: &Knobs) -> Vec<Layer> {
        let (kelp, rock) = (knobs.number("kelp"), [Surface::Rock]);
        vec![
            Layer::new("kelp", Model::Reeds, 560.0 * kelp, 2.6)
                .on(&rock)
                .in_water(4.0..=26.0)
                .scale(1.6..=3.2)
                .tint(rgb(0x4c5a24), rgb(0x86782c))
                .mask(|it| it.feature("rocks").ramp(0.1, 0.6)),
            Layer::new("seagrass", Model::Reeds, 500.0, 2.4)
                .on(&[Surface::Grass])
                .in_water(1.5..=20.0)
                .scale(0.5..=1.0)
                .tint(rgb(0x2f7a48), rgb(0x5c9a4a))
                .mask(|it| it.altitude().ramp(-20.0, -16.0)),
            Layer::new("sponges", Model::FanCoral, 60.0, 4.0)
                .on(&rock)
                .in_water(6.0..=200.0)
                .slope(0.0..=2.0)
                .scale(0.5..=1.1)
                .tint(rgb(0xc8884c), rgb(0xd8c8a4))
                .mask(|it| it.feature("rocks").ramp(0.1, 0.6)),
            Layer::new("boulders", Model::Boulder, 90.0, 4.0)
                .in_water(0.5..=16_000.0)
                .scale(0.4..=1.6)
                .tint(rgb(0x565850), rgb(0x84827a))
                .mask(|it| it.feature("rocks").map(|rock| ramp(rock, 0.1, 0.5) * ramp(rock, 1.8, 0.8))),
            Layer::new("shells", Model::Shell, 40.0, 4.0).on(&[Surface::Sand]).in_water(0.0..=30.0),
        ]
    }
}

/// 1 where rock breaks through the sand. It does so most on slopes and rises, and least in the deep.
fn rocky(area: &Area, share: f32) -> Field {
    area.smooth(|it| {
        let tracts = it.noise(Noise::new(300.0).octaves(5).gain(0.72).named("rocks"));
        let exposed = tracts.zip3(&country::steepness(it), &it.base_altitude(), |tract, slope, up| {
            tract + 0.5 * ramp(slope, 0.05, 0.4) - 0.35 * ramp(up, -30.0, -120.0)
        });
        exposed.cover(0.7 * share, 0.6)
    })
}
