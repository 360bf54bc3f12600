//! The textures that are made in code.

/// A built-in set of tiling textures: colour, normal, roughness and height.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Texture {
    /// Short turf.
    Grass,
    /// Packed earth with small stones.
    Dirt,
    /// Jointed grey rock.
    Rock,
    /// Beach sand.
    Sand,
    /// Wind-packed snow.
    Snow,
    /// Rounded stones.
    Gravel,
    /// Heads of coral.
    Coral,
    /// Plates of crust on molten rock.
    Lava,
    /// Cushions of moss.
    Moss,
    /// Stubble and fallen stalks.
    Straw,
    /// Fallen leaves and twigs.
    Litter,
    /// Wet, trodden mud.
    Mud,
    /// Dried and cracked clay.
    Clay,
    /// Ploughed soil.
    Clods,
    /// Bedded rock, whose beds lie level on a cliff.
    Sandstone,
    /// Rough, pitted lava rock.
    Basalt,
    /// Set paving stones.
    Cobbles,
    /// Sand in ripples.
    Ripples,
    /// Fine dust or ash, with grit and small pits.
    Dust,
    /// Cracked ice.
    Ice,
    /// Sharp, broken stones.
    Scree,
}

/// The name of each, and the metres that it spans.
const ROWS: [(&str, f32); Texture::ALL.len()] = [
    ("grass", 2.0),
    ("dirt", 2.0),
    ("rock", 8.0),
    ("sand", 2.0),
    ("snow", 4.0),
    ("gravel", 2.0),
    ("coral", 4.0),
    ("lava", 8.0),
    ("moss", 2.0),
    ("straw", 2.0),
    ("litter", 2.0),
    ("mud", 4.0),
    ("clay", 4.0),
    ("clods", 2.0),
    ("sandstone", 8.0),
    ("basalt", 4.0),
    ("cobbles", 2.0),
    ("ripples", 4.0),
    ("dust", 4.0),
    ("ice", 8.0),
    ("scree", 4.0),
];

impl Texture {
    /// Every texture, in the order of the variants. The first eight are those of the surfaces.
    pub const ALL: &[Texture] = {
        use Texture::*;
        &[
            Grass, Dirt, Rock, Sand, Snow, Gravel, Coral, Lava, Moss, Straw, Litter, Mud, Clay, Clods, Sandstone,
            Basalt, Cobbles, Ripples, Dust, Ice, Scree,
        ]
    };

    /// The name in lower case.
    pub const fn name(self) -> &'static str {
        ROWS[self as usize].0
    }

    /// The metres of ground that it was made to span.
    pub const fn scale(self) -> f32 {
        ROWS[self as usize].1
    }
}
