//! The built-in textures. Each is painted: shapes are stamped into a height buffer that wraps round, and then lit.
//!
//! All lengths here are in pixels, heights too, and colours are sRGB from 0 to 255.

mod canvas;
mod dice;
mod finish;
mod plane;
mod plants;
mod polygon;
mod rocks;
mod shapes;
mod soils;
mod stones;
mod windblown;

use seamkit_contract::Texture;

use super::TextureSet;

/// Pixels along a side.
const SIZE: usize = 512;
const SIDE: f32 = SIZE as f32;

pub(super) fn make(texture: Texture) -> TextureSet {
    let recipe = match texture {
        Texture::Grass => plants::grass,
        Texture::Moss => plants::moss,
        Texture::Straw => plants::straw,
        Texture::Litter => plants::litter,
        Texture::Coral => plants::coral,
        Texture::Mud => soils::mud,
        Texture::Clay => soils::clay,
        Texture::Clods => soils::clods,
        Texture::Sand => windblown::sand,
        Texture::Ripples => windblown::ripples,
        Texture::Dust => windblown::dust,
        Texture::Snow => windblown::snow,
        Texture::Gravel => stones::gravel,
        Texture::Cobbles => stones::cobbles,
        Texture::Scree => stones::scree,
        Texture::Lava => stones::lava,
        Texture::Ice => stones::ice,
        Texture::Rock => rocks::rock,
        Texture::Sandstone => rocks::sandstone,
        Texture::Basalt => rocks::basalt,
        _ => soils::dirt,
    };
    recipe(&mut dice::Dice::new(texture as u64))
}

/// The index of a pixel, with the image repeated without end.
#[inline(always)]
fn wrapped(x: i32, y: i32) -> usize {
    (y as usize % SIZE) * SIZE + x as usize % SIZE
}

/// The greatest integer that is no more than a number above -4096. It is several times as fast as `floor`.
#[inline(always)]
fn whole(value: f32) -> i32 {
    (value + 4096.0) as i32 - 4096
}
