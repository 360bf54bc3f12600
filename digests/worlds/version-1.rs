//! The source of `version-1.kit`, which serves every call and asks every question of version 1 of the interface.
//!
//! It is a record, and is not compiled. Never pack it again: the file stands for those that users hold. It was packed
//! with `RUSTFLAGS=-Copt-level=z`, beside `level.png` and `stone.glb`.

use seamkit::prelude::*;

pub struct Version1;

impl Kit for Version1 {
    fn describe(&self) -> Description {
        let ferns = Cover::new(CoverKind::Fern, 2.0).drifts(9.0, 0.25).in_water(0.0..=1.0);
        Description::new("version-1", "All of the interface")
            .version(3)
            .land(1.0..=300.0)
            .climate(0.25..=0.75)
            .biome(Biome::new().temperature(2.0..=20.0))
            .landform(Landform::Plain)
            .transition(40.0)
            .climb(7.0)
            .reach(60.0, 50.0)
            .knob(Knob::number("lift", 0.0..=2.0, 0.25, "What the last pass adds").unit("m"))
            .knob(Knob::whole("octaves", 1..=4, 3, "Of the noises"))
            .knob(Knob::switch("icy", true, "Whether it has ice").cosmetic())
            .knob(Knob::choice("fault", &["none", "panic", "infinity"], "How it fails"))
            .material(Material::new("moss", Surface::Grass).colour_image(asset!("level.png")).cover(ferns))
            .material(Material::new("ice", Surface::Snow).texture(Texture::Ice).scale(3.0).tint(0.5))
            .model(OwnModel::new("stone", [asset!("stone.glb")]))
    }

    fn features(&self, knobs: &Knobs) -> Vec<Feature> {
        assert!(knobs.choice("fault") != "panic", "as asked");
        let (sites, octaves) = (Sites::new(50.0, 5.0..=20.0).chance(0.6).dry(), knobs.number("octaves") as u32);
        vec![
            Feature::new("first", |patch| patch.base_slope() + patch.relief() + patch.water_distance() * 0.01)
                .fade(9.0),
            Feature::new("sites", move |patch| {
                patch.place(sites.clone(), |site| {
                    let top = 1.0 + site.base() * 0.01;
                    move |spot| top * (1.0 - spot.r)
                })
            }),
            // The host works out the first, and the guest the second.
            Feature::new("noises", move |patch| {
                let noise = Noise::new(30.0).octaves(octaves).warp(9.0);
                patch.noise(noise.ridged()) + patch.noise(noise.gain(-0.5)) + patch.world_noise(Noise::new(20.0))
            }),
            Feature::new("lie", |patch| patch.curvature() * 9.0 + &patch.downhill()[0] - &patch.downhill()[1]),
            Feature::new("climate", |patch| match patch.contract() {
                Contract::One => patch.constant(0.0),
                _ => patch.flow() + patch.moisture() + patch.temperature() * 0.1 + patch.coast_distance() * 0.001,
            }),
            Feature::new("smooth", |patch| patch.smooth(|it| it.water_distance() * 0.01 + it.relief())),
            Feature::new("steep", |patch| {
                patch.steepness(|it| it.steepness(|it| it.base() + it.noise(Noise::new(9.0)))) + patch.feature("first")
            }),
        ]
    }

    fn paint(&self, knobs: &Knobs, ground: &Ground) -> Paint {
        let rock = ground.feature("steep") + ground.slope() + ground.pool_depth() + ground.water_depth();
        Paint::new(Surface::Grass, rgb(0x208020))
            .over(Surface::Rock, rgb(0xe0e0e0), rock * 0.2)
            .swap("moss", ground.noise(Noise::new(20.0)))
            .over("ice", rgb(0xc0e0f0), ground.noise(Noise::new(30.0)) * f32::from(knobs.switch("icy")))
    }

    fn scatter(&self, _: &Knobs) -> Vec<Layer> {
        let stones = Layer::new("stones", Model::Boulder, 200.0, 3.0).own_model("stone");
        vec![
            stones.mask(|ground| ground.altitude().ramp(0.0, 9.0)),
            Layer::new("reeds", Model::Reeds, 90.0, 2.0).on(&[Surface::Grass, Surface::Rock]).in_water(0.0..=2.0),
            Layer::new("palms", Model::Palm, 40.0, 5.0).slope(0.0..=0.7).scale(0.5..=2.0).yaw(40.0).lean(0.25),
        ]
    }

    fn pools(&self, _: &Knobs) -> Option<Pools> {
        Some(Pools::new(|patch, heights| patch.feature("sites") + heights * 0.0))
    }

    fn shape(&self, _: &Knobs) -> Option<Shape> {
        Some(Shape::new(|_, height| height.map(|metres| profile::terrace(metres, 2.0, 0.3))).within_reach())
    }

    fn last_pass(&self, knobs: &Knobs) -> Option<LastPass> {
        let lift = if knobs.choice("fault") == "infinity" { f32::INFINITY } else { knobs.number("lift") };
        Some(LastPass::new(2, move |heights| heights.set_under_skirt(&(heights.metres() + lift))))
    }
}
