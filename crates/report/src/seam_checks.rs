//! The id and the explanation of each of the seam checker's checks. The checker has a file of the same name for each.

#![expect(missing_docs, reason = "each carries its explanation")]

use crate::check::{Check, error, warning};

impl Check {
    /// Every check of the seam checker, in the order of a report's findings.
    pub const ALL: &[&Check] = &[
        &PANIC,
        &CRASH,
        &HANG,
        &NON_FINITE,
        &OVERFLOW,
        &SEAM_HEIGHT,
        &EDGE_BASE,
        &SEAM_MESH,
        &SEAM_NORMAL,
        &SEAM_COLOUR,
        &SEAM_FACES,
        &SEAM_WATER,
        &CORNER,
        &CHUNK_LINE,
        &GROUND_CLOSED,
        &WATER_BURIED,
        &WATER_DRAINED,
        &SHORELINE,
        &WATER_UPHILL,
        &WATER_EDGE,
        &WATER_JOIN,
        &POOL_LEVEL,
        &SCATTER_OWNER,
        &SCATTER_GROUND,
        &SCATTER_PLACE,
        &SCATTER_SPACING,
        &SCATTER_ID,
        &INDEPENDENCE,
        &PURITY,
        &RERUN,
        &PORTABLE,
        &REACH,
        &TRIANGLE_CEILING,
        &ASSET,
        &COSMETIC_KNOB,
        &IDLE_KNOB,
    ];
}

pub static PANIC: Check =
    error("panic", "A kit must not panic anywhere in the world, at any setting that its knobs allow.");
pub static CRASH: Check = error(
    "crash",
    "A kit must not overflow its stack, abort, end the process or run out of memory. Look for a recursion with no end, \
     and for a list that grows with a knob. The kit's other cases were left out.",
);
pub static HANG: Check = error(
    "hang",
    "A kit must return. Look for a loop that waits for a value which never comes, often with a knob at the end of its \
     range. The kit's other cases were left out.",
);
pub static NON_FINITE: Check = error(
    "non-finite",
    "Every height and mask must be a finite number. Look for a division by zero or the root of a negative number, \
     often with a knob at the end of its range.",
);
pub static OVERFLOW: Check = error(
    "overflow",
    "Every feature, and their sum, must fit a fixed-point height. Look for a division by a number near zero.",
);
pub static SEAM_HEIGHT: Check = error(
    "seam-height",
    "Two blocks, each built without the other, must give every vertex that they share the same fixed-point height.",
);
pub static EDGE_BASE: Check = error(
    "edge-base",
    "Every vertex on a block's outer edge must have the height of the base. Only a last pass can move it: write \
     heights with `Heights::set_under_skirt`, and leave alone those whose skirt is 0.",
);
pub static SEAM_MESH: Check = error(
    "seam-mesh",
    "The finished f32 meshes of two blocks, each built without the other, must put every vertex of their seam at \
     the same place, which is on the base.",
);
pub static SEAM_NORMAL: Check =
    error("seam-normal", "With smooth shading, both meshes must give each vertex of a seam the same normal.");
pub static SEAM_COLOUR: Check = error(
    "seam-colour",
    "Both sides must give each vertex of a seam the same colour, and the same weights of surfaces and materials. Paint \
     each sample from its own values alone, never from its index or from the rest of the patch.",
);
pub static SEAM_FACES: Check = error(
    "seam-faces",
    "With flat shading, each face along a seam must meet one face of the other side, end to end and, unless the \
     blend is `none`, in the same colour. A face beside a hole meets none.",
);
pub static SEAM_WATER: Check = error("seam-water", "Both sides must give each vertex of a seam the same water level.");
pub static CORNER: Check = error(
    "corner",
    "Where blocks meet at a corner, those that face each other across it must agree on its height, normal, colour, \
     weights of surfaces and materials, and water level.",
);
pub static CHUNK_LINE: Check = error(
    "chunk-line",
    "Two chunks of one block must agree on every vertex that they share. Compute each sample from its world position \
     alone, never from its index or the patch's range; a last pass must declare an apron as wide as it reads.",
);
pub static GROUND_CLOSED: Check = error(
    "ground-closed",
    "At every level of detail, the ground must face up and end only on a chunk's sides and round its holes, and two \
     chunks must cut the side that they share at the same vertices. The framework keeps this whatever a kit does, so \
     please report it.",
);
pub static WATER_BURIED: Check = error(
    "water-buried",
    "Every vertex that a river or a lake covers in the base must stay under water. Only a last pass can raise it: write its heights with `Heights::set_under_skirt`.",
);
pub static WATER_DRAINED: Check = error(
    "water-drained",
    "The bank of a river or a lake must not be dug below the water, whose surface would sag into the gap. Only a last \
     pass can do it: write its heights with `Heights::set_under_skirt`.",
);
pub static SHORELINE: Check = error(
    "shoreline",
    "A land kit or a sea kit with no `unguarded` feature must leave every vertex on its own side of the sea's surface. \
     Fade its last pass out by `heights.base_altitude()`, or declare it with `Description::shore`.",
);
pub static WATER_UPHILL: Check = error(
    "water-uphill",
    "Along a river's centre line, the water's mesh must be unbroken, and must not rise by more than 1 cm for each \
     metre of pitch. Mend any buried or drained water first; if there is none, please report it.",
);
pub static WATER_EDGE: Check = error(
    "water-edge",
    "Inside a chunk, each edge of the water's mesh must have one triangle on either side, or else lie on or under the \
     ground. The framework keeps this whatever a kit does, so please report it.",
);
pub static WATER_JOIN: Check = error(
    "water-join",
    "On a seam or a chunk line, each edge of the water's mesh that shows above the ground must meet one of the other \
     side, end to end. Mend any finding on the heights there first.",
);
pub static POOL_LEVEL: Check = error(
    "pool-level",
    "The water of a kit's own pool must lie level. It stands where the ground was, so level the ground first with a \
     `Shape`, and dig only where that is level.",
);
pub static SCATTER_OWNER: Check = error(
    "scatter-owner",
    "An instance must lie in the chunk that lists it. The framework keeps this whatever a kit does, so please report it.",
);
pub static SCATTER_GROUND: Check = error(
    "scatter-ground",
    "An instance must stand on the ground's mesh. The framework keeps this whatever a kit does, so please report it.",
);
pub static SCATTER_PLACE: Check = error(
    "scatter-place",
    "No instance may stand on a clearing, or in a depth of water that its layer does not name. The framework keeps \
     this whatever a kit does, so please report it.",
);
pub static SCATTER_SPACING: Check = error(
    "scatter-spacing",
    "Two instances of a layer must lie at least its spacing apart, also where two blocks of the kit meet. Give each \
     layer one spacing at every setting, and let knobs change its density or its mask.",
);
pub static SCATTER_ID: Check = error(
    "scatter-id",
    "Each instance must have an id of its own. Mend any `scatter-spacing` finding first; if there is none, please \
     report it.",
);
pub static INDEPENDENCE: Check = error(
    "independence",
    "A block must have the same heights alone as beside other blocks. Keep no state between calls.",
);
pub static PURITY: Check = error(
    "purity",
    "A chunk must have the same bits when it is built again, in another order or on other threads, and the same \
     heights at another pitch. Use no clock, counter, cache or outside randomness, and nothing of the patch's size.",
);
pub static RERUN: Check = error(
    "rerun",
    "A kit must give the same bits in every run of the program, whatever was built before. Use a `BTreeMap` and not a \
     `HashMap`, take all randomness from `patch.seed()`, and keep no cache or other state.",
);
pub static PORTABLE: Check = error(
    "portable",
    "A kit must give the same bits on every platform, compiled in or packed. Use `math::sin` and its kin and not those \
     of `f32`, which `cargo clippy` finds; use `u32` or `u64` and not `usize` in a hash; and never look at the sign or \
     the bits of a NaN.",
);
pub static REACH: Check = error(
    "reach",
    "With no clearing, a kit must stay within the rise and drop that it declares, at every setting. Lower the \
     features, or declare more with `Description::reach`.",
);
pub static TRIANGLE_CEILING: Check = error(
    "triangle-ceiling",
    "At every knob's extremes, a lone block of any size at the finest pitch allowed must stay within the budget of \
     ground triangles, its sides and underside included.",
);
pub static ASSET: Check = error(
    "asset",
    "Each image of a kit's materials, and each file of its models, must be readable and within the limits. No world \
     with the kit loads until it is.",
);
pub static COSMETIC_KNOB: Check = error(
    "cosmetic-knob",
    "A knob that is marked cosmetic must leave every height as it is, so that it can change under a finished level. \
     Remove `.cosmetic()`, or read the knob only in paint.",
);
pub static IDLE_KNOB: Check = warning(
    "idle-knob",
    "A knob should move the ground or change the scatter, or change the paint if it is cosmetic. Use it, \
                  remove it, or mark it with `.cosmetic()`.",
);
