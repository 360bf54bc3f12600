//! The causes that a finding can name.

use seamkit_report::{Check, error, warning};

/// Every cause, in the order of a report's findings.
pub const CHECKS: &[&Check] = &[
    &BYTE_ORDER,
    &BORDER,
    &FLIP,
    &TRANSPOSE,
    &RANGE,
    &MISSING_ROW,
    &DOUBLED_ROW,
    &TILE_FORMAT,
    &MISSING_TILE,
    &EDGE,
    &STEP,
    &BIG_ENDIAN,
    &UNSHARED,
    &LONE_TILE,
    &UNCOMPARED,
];

pub(crate) static BYTE_ORDER: Check =
    error("byte-order", "Write every tile in one byte order: little-endian for RAW, big-endian inside PNG and HGT.");
pub(crate) static BORDER: Check = error(
    "blank-border",
    "The ground runs right to a tile's edge. Export without a border or padding, and filter the whole before cutting it.",
);
pub(crate) static FLIP: Check = error(
    "flip",
    "Rows and columns run the same way in every tile, and the way that the names do. Export without the flip.",
);
pub(crate) static TRANSPOSE: Check = error(
    "transpose",
    "A row of the file runs along x. Look for [x][y] in place of [y][x], or x and y swapped in the names.",
);
pub(crate) static RANGE: Check = error(
    "tile-range",
    "All tiles need one height range. Turn off normalising, and give each the world's lowest and highest.",
);
pub(crate) static MISSING_ROW: Check = error(
    "missing-row",
    "Tiles of n samples start n - 1 apart if they share an edge, and n apart if not. These are further.",
);
pub(crate) static DOUBLED_ROW: Check = error(
    "doubled-row",
    "Tiles of n samples start n - 1 apart if they share an edge, and n apart if not. Do not pad them.",
);
pub(crate) static TILE_FORMAT: Check = error(
    "tile-format",
    "Neighbours have as many samples along their seam, of one depth. Export all with the same settings.",
);
pub(crate) static MISSING_TILE: Check = error(
    "missing-tile",
    "Every place in the grid has a tile. Export it or mend its name; if gaps are meant, pass --sparse.",
);
pub(crate) static EDGE: Check = error(
    "edge-differs",
    "A shared edge is the same in both tiles. Erode, blur and resample the whole before cutting it.",
);
pub(crate) static STEP: Check = error(
    "step",
    "The ground goes on across a seam as it does beside it. Erode, blur and resample the whole before cutting it.",
);
pub(crate) static BIG_ENDIAN: Check = warning(
    "big-endian",
    "Unreal reads little-endian RAW, and so does Unity unless set to Mac. If it is meant, pass --byte-order big.",
);
pub(crate) static UNSHARED: Check = warning(
    "unshared-edge",
    "Engines that take 2^n + 1 samples need a shared edge, and will show a crack. If it is meant, pass --edges separate.",
);
pub(crate) static LONE_TILE: Check =
    warning("lone-tile", "A tile without a neighbour has no seam to check. If it should have one, mend its name.");
pub(crate) static UNCOMPARED: Check = error(
    "not-compared",
    "Every height tile is part of a grid. Mend its name, move it away, or choose the others with --only.",
);
