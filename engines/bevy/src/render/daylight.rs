//! The viewer's daylight, made of Bevy's own sun, sky box, environment light and fog.

use std::f32::consts::PI;

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::light::{CascadeShadowConfigBuilder, Skybox};
use bevy::prelude::*;
use bevy::render::render_resource::{TextureFormat, TextureViewDimension};
use half::f16;
use seamkit::math::ramp;

use super::images;

/// The candelas per square metre that Bevy's default exposure shows as 1.
const WHITE: f32 = 998.0;
/// The share of the viewer's sunlight that looks as bright here, where the tone mapping has a shorter shoulder.
const SUN_SHARE: f32 = 0.86;
/// How thick the air is to each colour, for each metre.
const HAZE: Vec3 = Vec3::new(0.040e-3, 0.052e-3, 0.078e-3);
/// The light that the ground throws back, as a share of the sun's.
const BOUNCE: Vec3 = Vec3::new(0.115, 0.10, 0.07);
/// Pixels along a face of the sky.
const SKY_SIZE: usize = 128;

/// A sun with shadows, and a sky, haze and ambient light for every 3D camera, so that a world looks as it does in the viewer.
///
/// A camera keeps any of those components that it already has, but gets Khronos's neutral tone mapping in the place of
/// Bevy's default. A game with lighting of its own leaves this plugin out.
#[derive(Clone, Copy, Debug)]
pub struct DaylightPlugin {
    /// The way to the sun. A low sun is redder.
    pub sun: Dir3,
}

impl Default for DaylightPlugin {
    fn default() -> DaylightPlugin {
        DaylightPlugin { sun: Dir3::new_unchecked(Vec3::new(-0.78, 0.5, 0.37).normalize()) }
    }
}

impl Plugin for DaylightPlugin {
    fn build(&self, app: &mut App) {
        let (sunlight, skylight) = (self.sunlight(), self.by_day([0.36, 0.42, 0.62], [0.40, 0.54, 0.76]));
        let mut images = app.world_mut().resource_mut::<Assets<Image>>();
        let [top, middle, bottom] = [1.0, 0.55, 0.1].map(|up| colour((sunlight * BOUNCE).lerp(skylight, up)));
        let ambient = EnvironmentMapLight::hemispherical_gradient(&mut images, top, middle, bottom);
        let falloff = FogFalloff::Atmospheric { extinction: HAZE, inscattering: HAZE };
        let air = (
            Skybox { image: Some(images.add(self.sky_box())), brightness: WHITE, ..default() },
            EnvironmentMapLight { intensity: 0.92 * WHITE, ..ambient },
            AmbientLight { brightness: 0.0, ..default() },
            DistanceFog { color: colour(self.horizon()), falloff, ..default() },
        );
        let furnish = move |mut commands: Commands, mut cameras: Query<(Entity, &mut Tonemapping), Added<Camera3d>>| {
            for (camera, mut tonemapping) in &mut cameras {
                commands.entity(camera).insert_if_new(air.clone());
                if *tonemapping == Tonemapping::default() {
                    *tonemapping = Tonemapping::KhronosPbrNeutral;
                }
            }
        };
        // Water mirrors the clear colour as the high sky.
        app.insert_resource(ClearColor(colour(self.by_day([0.10, 0.28, 0.48], [0.11, 0.36, 0.80]))))
            .add_systems(PreUpdate, furnish);
        let daylight = *self;
        app.add_systems(Startup, move |mut commands: Commands| {
            commands.spawn(daylight.sun_entity());
        });
    }
}

impl DaylightPlugin {
    fn sun_entity(self) -> impl Bundle {
        let (light, strongest) = (self.sunlight(), self.sunlight().max_element());
        let (color, illuminance) = (colour(light / strongest), strongest * PI * WHITE * SUN_SHARE);
        let cascades =
            CascadeShadowConfigBuilder { first_cascade_far_bound: 20.0, maximum_distance: 1500.0, ..default() };
        let light = DirectionalLight { color, illuminance, shadow_maps_enabled: true, ..default() };
        (Name::new("Sun"), light, cascades.build(), Transform::IDENTITY.looking_to(-self.sun, Dir3::Y))
    }

    fn by_day(self, dusk: [f32; 3], day: [f32; 3]) -> Vec3 {
        Vec3::from(dusk).lerp(day.into(), ramp(self.sun.y, -0.05, 0.5))
    }

    fn sunlight(self) -> Vec3 {
        self.by_day([3.9, 1.9, 0.7], [2.7, 2.25, 1.6])
    }

    /// Bevy's fog has one colour, and the sky meets the land in that.
    fn horizon(self) -> Vec3 {
        self.by_day([0.58, 0.52, 0.54], [0.46, 0.64, 0.84])
    }

    fn sky(self, ray: Vec3) -> Vec3 {
        let (towards, up) = (0.5 + 0.5 * ray.dot(*self.sun), ray.y.max(0.0));
        let (away, near) =
            (self.by_day([0.46, 0.52, 0.62], [0.46, 0.74, 1.0]), self.by_day([1.6, 0.8, 0.22], [1.12, 1.08, 0.98]));
        let wide = towards * towards * towards;
        let low = away.lerp(near, wide);
        let middle = self.by_day([0.10, 0.30, 0.50], [0.09, 0.38, 0.86]) + low * (0.1 * wide);
        let high = middle.lerp(self.by_day([0.02, 0.11, 0.32], [0.02, 0.17, 0.62]), ramp(up, 0.0, 0.8));
        let glow = self.sunlight() * Vec3::new(0.22, 0.24, 0.16) * (0.006 / (1.006 - towards));
        let clear = high.lerp(low, 1.0 / (1.0 + up * (5.0 + 30.0 * up))) + glow;
        self.horizon().lerp(0.82 * clear, ramp(up, 0.0, 0.08))
    }

    fn sky_box(self) -> Image {
        let texel = |index: usize| {
            let [u, v] = [index, index / SKY_SIZE].map(|n| ((n % SKY_SIZE) as f32 + 0.5) / SKY_SIZE as f32 * 2.0 - 1.0);
            let faces = [[1.0, -v, -u], [-1.0, -v, u], [u, 1.0, v], [u, -1.0, -v], [u, -v, 1.0], [-u, -v, -1.0]];
            // A cube map is left-handed.
            let ray = Vec3::from(faces[index / (SKY_SIZE * SKY_SIZE)]) * Vec3::new(1.0, 1.0, -1.0);
            self.sky(ray.normalize()).extend(1.0).to_array().map(|it| f16::from_f32(it).to_bits())
        };
        let texels = (0..6 * SKY_SIZE * SKY_SIZE).map(texel).collect();
        let image = images::new([SKY_SIZE, SKY_SIZE, 6], TextureFormat::Rgba16Float, texels);
        Image { sampler: bevy::image::ImageSampler::linear(), ..images::viewed_as(TextureViewDimension::Cube, image) }
    }
}

fn colour(light: Vec3) -> Color {
    LinearRgba::from_vec3(light).into()
}
