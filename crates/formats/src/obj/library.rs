//! The MTL, which holds the materials of every OBJ.
//!
//! Blender and most other programs colour an OBJ by its materials, and not by its vertices. One MTL serves all tiles of
//! a world, whatever their colours, so it is a fixed palette from which each face takes the nearest.

use std::fmt::{self, Display};

use seamkit_contract::{ChunkPos, Colour};

use crate::decimal::Decimal;
use crate::files::baked_files;
use crate::scene::{self, Kind, WATER};

/// The greatest value of an MTL's `Ns`.
const MOST_SHININESS: f32 = 1000.0;
/// The sRGB codes from one of a channel's 16 levels to the next.
const STEP: u8 = 17;
/// The MTL that version 0.1.0 wrote beside every OBJ. The [`library`] has its materials too, and so may replace it.
pub(crate) const WHITE_LIBRARY: &str = "newmtl ground\nKd 1 1 1\nKs 0 0 0\nNs 0\nd 1\nillum 2\n\n\
    newmtl water\nKd 1 1 1\nKs 0.5 0.5 0.5\nNs 723\nd 0.55\nillum 2\n\n\
    newmtl scatter\nKd 1 1 1\nKs 0 0 0\nNs 0\nd 1\nillum 2\n";

/// A colour of the palette. It prints as three hexadecimal digits, as in CSS.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Swatch([u8; 3]);

impl Swatch {
    pub(super) fn nearest(colour: Colour) -> Swatch {
        Swatch(colour.channels().map(|code| code.saturating_add(STEP / 2) / STEP))
    }

    fn all() -> impl Iterator<Item = Swatch> {
        (0..16 * 16 * 16_u16).map(|n| Swatch([n >> 8, n >> 4 & 15, n & 15].map(|level| level as u8)))
    }

    fn colour(self) -> Colour {
        let [r, g, b] = self.0.map(|level| level * STEP);
        Colour { r, g, b }
    }

    /// The name of the material that has this colour. Water has only its own.
    pub(super) fn material(self, kind: Kind) -> String {
        if kind == Kind::Water { kind.material().into() } else { format!("{}_{self}", kind.material()) }
    }
}

impl Display for Swatch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|level| write!(f, "{level:x}"))
    }
}

pub(crate) fn library_name(stem: &str) -> String {
    format!("{stem}.mtl")
}

/// The text of the MTL, which is the same for every OBJ.
pub(crate) fn library() -> String {
    let (shininess, opacity) = (Kind::Water.shininess(MOST_SHININESS), Kind::Water.opacity());
    let mut text = format!(
        "# seamkit: a palette for the faces of an OBJ, in linear light\n\n\
         newmtl {}\n{}Ks 0.5 0.5 0.5\nNs {shininess}\nd {opacity}\nillum 2\n",
        Kind::Water.material(),
        diffuse(WATER),
    );
    for kind in [Kind::Ground, Kind::Scatter] {
        // The plain material is for an OBJ that has its colours in its vertices alone.
        let plain = (kind.material().into(), Colour { r: 255, g: 255, b: 255 });
        for (name, colour) in [plain].into_iter().chain(Swatch::all().map(|it| (it.material(kind), it.colour()))) {
            text += &format!("\nnewmtl {name}\n{}Ks 0 0 0\nNs 0\n", diffuse(colour));
        }
    }
    text
}

/// What the MTL of a baked build has for each chunk.
pub(crate) fn baked_material(pos: ChunkPos) -> String {
    let (name, [colour, normal]) = (scene::baked_name(pos), baked_files(pos));
    format!("\nnewmtl {name}\nKd 1 1 1\nKs 0 0 0\nNs 0\nmap_Kd -clamp on {colour}\nmap_Bump -clamp on {normal}\n")
}

fn diffuse(colour: Colour) -> String {
    let [r, g, b] = colour.linear().map(|light| Decimal::<4>(light.into()));
    format!("Kd {r} {g} {b}\n")
}
