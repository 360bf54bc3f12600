//! The stand-in models that a scatter layer can name.

use super::Collider;
use crate::colour::{Colour, rgb};

/// A simple low-poly stand-in. Its origin is at its foot, and the sizes given are at a scale of 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Model {
    /// A fir or pine, 9 m tall.
    Conifer,
    /// A round-crowned tree, 7 m tall.
    Broadleaf,
    /// A palm, 7 m tall.
    Palm,
    /// A bare trunk with a few limbs, 5 m tall.
    DeadTree,
    /// A shrub, 1.2 m tall and 2 m wide.
    Bush,
    /// A cactus with arms, 3.5 m tall.
    Cactus,
    /// A tuft of grass, 0.5 m tall.
    Grass,
    /// A clump of reeds or a crop, 1.4 m tall.
    Reeds,
    /// A few flowers, 0.5 m tall.
    Flowers,
    /// A fallen trunk, 4 m long along x.
    Log,
    /// A boulder, 1 m tall and 1.6 m wide.
    Boulder,
    /// A branching coral, 1.3 m tall.
    BranchCoral,
    /// A sea fan, 1.4 m tall.
    FanCoral,
    /// A shell, 0.3 m wide.
    Shell,
}

/// What a layer of some model does unless it is told otherwise.
pub(super) struct LayerDefaults {
    pub tint: [Colour; 2],
    pub lean: f32,
    pub draw_distance: f32,
    pub shadow: bool,
    pub collider: Option<Collider>,
}

impl Model {
    /// Every model, in the order of the variants.
    pub const ALL: &[Model] = {
        use Model::*;
        &[
            Conifer,
            Broadleaf,
            Palm,
            DeadTree,
            Bush,
            Cactus,
            Grass,
            Reeds,
            Flowers,
            Log,
            Boulder,
            BranchCoral,
            FanCoral,
            Shell,
        ]
    };

    /// The name in lower case, with `_` between words.
    pub const fn name(self) -> &'static str {
        self.row().0
    }

    pub(super) fn defaults(self) -> LayerDefaults {
        let (_, tint, lean, draw_distance, collider) = self.row();
        // What is too small to see from afar is too small to be worth a shadow.
        LayerDefaults { tint: tint.map(rgb), lean, draw_distance, shadow: draw_distance > 100.0, collider }
    }

    /// The name, tints, lean, draw distance and collider.
    const fn row(self) -> (&'static str, [u32; 2], f32, f32, Option<Collider>) {
        const fn trunk(radius: f32, height: f32) -> Option<Collider> {
            Some(Collider::Cylinder { radius, height })
        }
        const fn block(size: [f32; 3]) -> Option<Collider> {
            Some(Collider::Box { size })
        }
        match self {
            Model::Conifer => ("conifer", [0x24582f, 0x467d38], 0.05, 1500.0, trunk(0.3, 7.0)),
            Model::Broadleaf => ("broadleaf", [0x4c8a36, 0x84ad42], 0.05, 1500.0, trunk(0.35, 4.0)),
            Model::Palm => ("palm", [0x3f8f3c, 0x79b048], 0.3, 1000.0, trunk(0.25, 5.0)),
            Model::DeadTree => ("dead_tree", [0x54463a, 0x7c6e5c], 0.15, 600.0, trunk(0.25, 4.0)),
            Model::Bush => ("bush", [0x3a7032, 0x6c9a3e], 0.4, 350.0, None),
            Model::Cactus => ("cactus", [0x4d7f48, 0x72985a], 0.0, 600.0, trunk(0.35, 3.5)),
            Model::Grass => ("grass", [0x6c9c40, 0xa2bc5a], 0.6, 60.0, None),
            Model::Reeds => ("reeds", [0x6d9440, 0xb0b060], 0.1, 100.0, None),
            Model::Flowers => ("flowers", [0xf4e35c, 0xf6f2e4], 0.4, 60.0, None),
            Model::Log => ("log", [0x5c432c, 0x7d6444], 1.0, 200.0, block([4.0, 0.6, 0.6])),
            Model::Boulder => ("boulder", [0x7c7a76, 0xa5a296], 0.8, 400.0, block([1.3, 0.9, 1.1])),
            Model::BranchCoral => ("branch_coral", [0xf0708a, 0xf6a24a], 0.4, 150.0, None),
            Model::FanCoral => ("fan_coral", [0x9a56cc, 0xe65a8a], 0.2, 150.0, None),
            Model::Shell => ("shell", [0xf6ecdc, 0xeab4a0], 1.0, 40.0, None),
        }
    }
}
