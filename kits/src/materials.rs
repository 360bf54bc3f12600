//! The materials that the kits paint with. Two kits that declare the same one share it in a world.

use seamkit_contract::prelude::*;

/// A description with these materials.
pub(crate) fn declared(description: Description, materials: &[fn() -> Material]) -> Description {
    materials.iter().fold(description, |description, material| description.material(material()))
}

fn grass(density: f32, tallest: f32) -> Cover {
    Cover::new(CoverKind::Grass, density).height(0.55 * tallest..=tallest)
}

fn flowers(density: f32, [one, other]: [u32; 2], drifts: f32, share: f32) -> Cover {
    Cover::new(CoverKind::Flowers, density).tint(rgb(one), rgb(other)).drifts(drifts, share)
}

fn pebbles(density: f32) -> Cover {
    Cover::new(CoverKind::Pebbles, density)
}

fn plain(name: &str, surface: Surface, texture: Texture) -> Material {
    Material::new(name, surface).texture(texture)
}

pub(crate) fn meadow() -> Material {
    plain("meadow", Surface::Grass, Texture::Grass)
        .cover(grass(10.0, 0.45))
        .cover(flowers(1.6, [0xf6d434, 0xfaf6ea], 7.0, 0.5))
        .cover(flowers(2.0, [0x6f6ce0, 0xb884dc], 9.0, 0.25))
        .cover(flowers(1.6, [0xdc3424, 0xf0642c], 12.0, 0.15))
}

/// Dry, tall grass in bunches.
pub(crate) fn steppe() -> Material {
    plain("steppe", Surface::Grass, Texture::Straw)
        .cover(grass(9.0, 0.5).drifts(3.0, 0.85))
        .cover(Cover::new(CoverKind::Tussock, 2.0).drifts(8.0, 0.55))
}

pub(crate) fn lawn() -> Material {
    plain("lawn", Surface::Grass, Texture::Grass).cover(grass(16.0, 0.14))
}

/// The green floor of a wood.
pub(crate) fn woodland() -> Material {
    plain("woodland", Surface::Grass, Texture::Moss)
        .cover(grass(9.0, 0.4).drifts(6.0, 0.85))
        .cover(Cover::new(CoverKind::Fern, 1.1).height(0.4..=0.95).tint(rgb(0x3f7a2e), rgb(0x76a63c)).drifts(11.0, 0.4))
        .cover(Cover::new(CoverKind::Greens, 0.8).height(0.1..=0.25).drifts(4.0, 0.25))
        .cover(twigs(0.2))
        .cover(flowers(0.8, [0xf4f2e8, 0xb8b4f0], 8.0, 0.15).height(0.2..=0.35))
}

fn twigs(density: f32) -> Cover {
    Cover::new(CoverKind::Twigs, density).tint(rgb(0x6a4c2e), rgb(0xa07a40))
}

pub(crate) fn litter() -> Material {
    plain("litter", Surface::Dirt, Texture::Litter).cover(twigs(1.6)).cover(grass(1.0, 0.3).drifts(4.0, 0.3))
}

pub(crate) fn moss() -> Material {
    plain("moss", Surface::Grass, Texture::Moss).cover(grass(2.0, 0.16).drifts(3.0, 0.35))
}

pub(crate) fn heath() -> Material {
    let heather = Cover::new(CoverKind::Heather, 4.0).tint(rgb(0x704c68), rgb(0xa07498));
    plain("heath", Surface::Grass, Texture::Moss).cover(heather.drifts(4.0, 0.6)).cover(grass(5.0, 0.3))
}

pub(crate) fn bracken() -> Material {
    plain("bracken", Surface::Grass, Texture::Straw).cover(Cover::new(CoverKind::Fern, 2.5)).cover(grass(5.0, 0.35))
}

pub(crate) fn wheat() -> Material {
    plain("wheat", Surface::Grass, Texture::Straw)
        .cover(Cover::new(CoverKind::Wheat, 11.0).height(0.75..=1.0))
        .cover(flowers(0.5, [0xdc3424, 0xe8502c], 9.0, 0.12).height(0.7..=0.95))
}

/// A leafy crop.
pub(crate) fn greens() -> Material {
    plain("greens", Surface::Grass, Texture::Moss).cover(Cover::new(CoverKind::Greens, 7.0))
}

pub(crate) fn ploughland() -> Material {
    plain("ploughland", Surface::Dirt, Texture::Clods)
}

pub(crate) fn rice() -> Material {
    plain("rice", Surface::Grass, Texture::Grass).cover(grass(12.0, 0.7).height(0.55..=0.7).in_water(0.0..=0.4))
}

/// A flooded field with seedlings.
pub(crate) fn paddy() -> Material {
    let seedlings = Cover::new(CoverKind::Tussock, 1.4).height(0.45..=0.6).tint(rgb(0x62a038), rgb(0x94c04c));
    plain("paddy", Surface::Dirt, Texture::Mud).cover(seedlings.in_water(0.0..=0.5))
}

pub(crate) fn mud() -> Material {
    let reeds = Cover::new(CoverKind::Reeds, 2.0).tint(rgb(0x628438), rgb(0xa4a458)).drifts(9.0, 0.25);
    plain("mud", Surface::Dirt, Texture::Mud).cover(reeds.in_water(0.0..=0.35))
}

pub(crate) fn reed_bed() -> Material {
    let reeds = Cover::new(CoverKind::Reeds, 2.5).height(0.9..=1.6).drifts(6.0, 0.55).in_water(0.0..=0.4);
    plain("reed_bed", Surface::Grass, Texture::Straw).cover(reeds).cover(grass(7.0, 0.55))
}

/// Dry soil with bunches of dead grass.
pub(crate) fn scrubland() -> Material {
    plain("scrubland", Surface::Dirt, Texture::Dirt).cover(dry_bunches(0.7)).cover(pebbles(0.5))
}

fn dry_bunches(density: f32) -> Cover {
    Cover::new(CoverKind::Tussock, density).height(0.3..=0.7).tint(rgb(0xa39c62), rgb(0xdcc888)).drifts(7.0, 0.45)
}

/// The stony ground between a desert's dunes.
pub(crate) fn desert_floor() -> Material {
    plain("desert_floor", Surface::Sand, Texture::Dust).cover(dry_bunches(0.3)).cover(pebbles(0.5).drifts(6.0, 0.5))
}

pub(crate) fn clay() -> Material {
    plain("clay", Surface::Dirt, Texture::Clay)
}

pub(crate) fn ripples() -> Material {
    plain("ripples", Surface::Sand, Texture::Ripples)
}

/// Sand that marram grass holds.
pub(crate) fn dune() -> Material {
    let marram = Cover::new(CoverKind::Tussock, 2.2).tint(rgb(0x8ca05c), rgb(0xc4c484)).drifts(7.0, 0.4);
    plain("dune", Surface::Sand, Texture::Ripples).cover(marram)
}

pub(crate) fn sandstone() -> Material {
    plain("sandstone", Surface::Rock, Texture::Sandstone)
}

pub(crate) fn basalt() -> Material {
    plain("basalt", Surface::Rock, Texture::Basalt)
}

pub(crate) fn scree() -> Material {
    plain("scree", Surface::Gravel, Texture::Scree).cover(pebbles(1.2).height(0.05..=0.2))
}

pub(crate) fn cobbles() -> Material {
    plain("cobbles", Surface::Gravel, Texture::Cobbles)
}

/// Regolith, or volcanic ash.
pub(crate) fn dust() -> Material {
    plain("dust", Surface::Sand, Texture::Dust).cover(pebbles(0.5).height(0.03..=0.14).drifts(8.0, 0.6))
}

pub(crate) fn ice() -> Material {
    plain("ice", Surface::Snow, Texture::Ice)
}

pub(crate) fn seagrass() -> Material {
    plain("seagrass", Surface::Grass, Texture::Sand).cover(Cover::new(CoverKind::Seaweed, 5.0).height(0.35..=0.9))
}
