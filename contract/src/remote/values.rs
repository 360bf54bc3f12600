//! How the contract's own types pass between a host and a guest.

use std::sync::Arc;

use super::encoding::{Encode, fields, passed_as, read_words, variants};
use crate::colour::Colour;
use crate::field::Field;
use crate::grid::Grid;
use crate::kit::{
    Biome, Coat, Collider, Description, Ground, Habitat, Knob, KnobKind, KnobValue, Landform, Layer, Mask, Model,
    OwnModel, Paint, Role, Taper,
};
use crate::material::{Asset, Cover, CoverKind, Material, MaterialName, Name, Texture, absent_asset, home_of};
use crate::outline::Outline;
use crate::position::{ChunkPos, Point};
use crate::seed::Seed;
use crate::surface::Surface;
use crate::toolbox::Noise;
use crate::units::Coordinate;
use crate::version::Contract;

/// The most coats of one paint.
const MOST_COATS: usize = 256;

fields! {
    ChunkPos { x, z }
    Colour { r, g, b }
    Biome { elevation, temperature, moisture, slope, wetness, coast_distance }
    Description {
        name, version, summary, contract, habitat, elevation, climate, biome, landform, transition, waterless, climb,
        rise, drop, knobs, materials, models
    }
    Grid { x, z, step, width, depth }
    Knob { name, kind, default, unit, help, geometry }
    Layer {
        name, model, density, spacing, slope, altitude, ceiling, surfaces, depth, scale, yaw, lean, tint, draw_distance,
        shadow, collider, mask, own_model, is_seeded_by_world
    }
    Material { name, surface, texture, colour_image, normal_image, roughness_image, height_image, scale, tint, cover }
    Cover { kind, density, height, tint, drift_size, drift_share, depth }
    OwnModel { name, variants }
    Outline { centre, members }
    Point { x, z }
}

variants! {
    Contract { 1 => One, 2 => Two }
    Landform { 0 => Hills, 1 => Plain, 2 => Range, 3 => Plateau, 4 => Marsh }
    Collider { 0 => Cylinder { radius, height }, 1 => Box { size } }
    Habitat { 0 => Land, 1 => Sea, 2 => Shore }
    KnobKind { 0 => Number(range), 1 => Whole(range), 2 => Switch, 3 => Choice(options), 4 => Pitch }
    KnobValue { 0 => Number(number), 1 => Switch(on), 2 => Choice(name) }
    Role { 0 => Guarded, 1 => Unguarded, 2 => Mask }
}

passed_as! {
    Coordinate: i64 = |it| it.to_bits(), |bits| Some(Coordinate::from_bits(bits));
    CoverKind: u8 = |it| *it as u8, |n| CoverKind::ALL.get(usize::from(n)).copied();
    Texture: u8 = |it| *it as u8, |n| Texture::ALL.get(usize::from(n)).copied();
    Model: u8 = |it| *it as u8, |n| Model::ALL.get(usize::from(n)).copied();
    Noise: ((f32, u32), ((f32, f32), bool)) = |it| ((it.size, it.octaves), ((it.gain, it.warp), it.ridged)),
        |((size, octaves), ((gain, warp), ridged))| {
            Some(Noise { size, octaves, gain, warp, ridged, name: None }).filter(Noise::is_ordinary)
        };
    Seed: u64 = |it| it.bits(), |bits| Some(Seed(bits));
    Surface: u8 = |it| *it as u8, |n| Surface::ALL.get(usize::from(n)).copied();
    Taper: (f32, Option<f32>) = |it| (it.fade, it.corridor), |(fade, corridor)| Some(Taper::new(fade, corridor));
}

/// Its name, and then where it is, or else its bytes after their length.
impl Encode for Asset {
    fn put(&self, out: &mut Vec<u8>) {
        (self.name().to_owned(), home_of(self).map(String::from)).put(out);
        if home_of(self).is_none() {
            self.bytes().len().put(out);
            out.extend_from_slice(self.bytes());
        }
    }

    fn take(bytes: &mut &[u8]) -> Option<Asset> {
        let (name, home): (String, Option<String>) = Encode::take(bytes)?;
        if let Some(home) = home {
            return Some(absent_asset(&home, &name));
        }
        let length = usize::take(bytes)?;
        Some(Asset::new(&name, bytes.split_off(..length)?.into()))
    }
}

/// A surface's byte, or 255 and a name.
impl Encode for MaterialName {
    fn put(&self, out: &mut Vec<u8>) {
        match &self.0 {
            Name::Plain(surface) => surface.put(out),
            Name::Own(name) => (u8::MAX, name.clone()).put(out),
        }
    }

    fn take(bytes: &mut &[u8]) -> Option<MaterialName> {
        if *bytes.first()? != u8::MAX {
            return Surface::take(bytes).map(MaterialName::from);
        }
        <(u8, String)>::take(bytes).map(|(_, name)| MaterialName(Name::Own(name)))
    }
}

/// A mask stays in the guest. The host learns only that there is one, and puts a call in its place.
impl Encode for Mask {
    fn put(&self, _: &mut Vec<u8>) {}

    fn take(_: &mut &[u8]) -> Option<Mask> {
        Some(Mask(Arc::new(|ground: &Ground| ground.constant(0.0))))
    }
}

/// The field of `len` samples that all of `bytes` is: a value for each, or just one if all are the same.
pub(super) fn field(bytes: &[u8], len: usize) -> Option<Field> {
    if let Ok(even) = bytes.try_into() {
        return Some(Field::constant(len, f32::from_le_bytes(even)));
    }
    let mut field = Field::scratch(len);
    read_words(bytes, &mut field).map(|()| field)
}

/// Each coat has only the runs of its mask in which it shows.
pub(super) fn put_paint(paint: &Paint, out: &mut Vec<u8>) {
    out.reserve(paint.coats.iter().map(|coat| 16 + coat.places.len() + size_of_val(&*coat.runs)).sum());
    ((paint.material.clone(), paint.colour), paint.coats.len()).put(out);
    for coat in &paint.coats {
        ((coat.material.clone(), coat.colour), coat.flaw).put(out);
        for start in (0..coat.len).step_by(Coat::RUN) {
            coat.run(start).is_some().put(out);
            out.extend_from_slice(coat.run(start).map_or(&[], |run| bytemuck::cast_slice(run)));
        }
    }
}

/// The paint of `len` samples that all of `bytes` is.
pub(super) fn paint(mut bytes: &[u8], len: usize) -> Option<Paint> {
    let ((material, colour), count): (_, usize) = Encode::take(&mut bytes).filter(|it: &(_, _)| it.1 <= MOST_COATS)?;
    let mut paint = Paint { material, colour, coats: Vec::new() };
    for _ in 0..count {
        let ((material, colour), flaw): (_, Option<(usize, f32)>) = Encode::take(&mut bytes)?;
        if flaw.is_some_and(|(index, _)| index >= len) {
            return None;
        }
        let mut coat = Coat { material, colour, len, flaw, runs: Vec::new(), places: Vec::new() };
        for _ in 0..len.div_ceil(Coat::RUN) {
            let shows = bool::take(&mut bytes)?;
            coat.places.push(shows.then_some(coat.runs.len()));
            if shows {
                let (run, mut values) = (bytes.split_off(..2 * Coat::RUN)?, [0; Coat::RUN]);
                values.iter_mut().zip(run.as_chunks().0).for_each(|(to, from)| *to = u16::from_le_bytes(*from));
                coat.runs.push(values);
            }
        }
        paint.coats.push(coat);
    }
    bytes.is_empty().then_some(paint)
}
