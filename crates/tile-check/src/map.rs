//! A picture of the tiles as shaded ground, with the faults marked.

use std::collections::{BTreeSet, HashSet};

use seamkit_raster::font;
use seamkit_raster::{HeightImage, Picture, ReadOptions};

use crate::diagnose::Marks;
use crate::layout::Seam;
use crate::scan::{Scan, each};
use crate::set::Tile;
use crate::{Rows, SetReport, TileError, TileReport, store};

type Colour = [u8; 3];

const PAPER: Colour = [24, 27, 32];
const INK: Colour = [232, 234, 237];
const GOOD: Colour = [70, 200, 120];
const BAD: Colour = [235, 40, 45];
const GAP: Colour = [255, 176, 32];
const VOID: Colour = [70, 60, 110];
/// The lowest ground and the highest. Neither competes with the marks.
const GROUND: [[f32; 3]; 2] = [[92.0, 112.0, 122.0], [226.0, 220.0, 200.0]];

/// Pixels that the longer side of a grid aims at, and the least and most of a tile.
const SIDE: usize = 1100;
const CELL: [usize; 2] = [4, 320];
const MOST_CELLS: usize = 1024;
const MARGIN: usize = 24;
const HEADER: usize = 108;
const LEAST_WIDTH: usize = 720;
/// Tiles that are shaded before their pixels are copied to the map.
const BATCH: usize = 64;

/// What it takes to draw a set. Its indices are a column and a row.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub tiles: Vec<Tile>,
    seams: Vec<Seam>,
    marks: Marks,
    stride: [i64; 2],
    /// What an index has for 1 in a name.
    scale: f64,
    range: [f32; 2],
    options: ReadOptions,
    sparse: bool,
}

impl Plan {
    pub(crate) fn new(scan: &Scan, marks: Marks) -> Plan {
        let Scan { set, layout, .. } = scan;
        // A tile at fault may be noise that would take the whole scale.
        let any_sound = marks.tiles.contains(&None);
        let sound = scan.tiles.iter().zip(&marks.tiles).filter(|(_, mark)| mark.is_none() || !any_sound);
        let ranges = sound.filter_map(|(tile, _)| tile.range);
        Plan {
            tiles: set.tiles.iter().map(|tile| Tile { index: layout.arrange(tile.index), ..tile.clone() }).collect(),
            seams: scan.pairs.iter().map(|&pair| layout.seam(pair)).collect(),
            stride: layout.arrange(set.stride),
            scale: f64::from(10_u32.pow(set.decimals)),
            range: ranges.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default(),
            options: scan.store.options,
            sparse: scan.options.sparse,
            marks,
        }
    }

    /// The index of each column or row of the map. A run of empty ones is drawn as its first.
    fn lines(&self, axis: usize) -> Vec<i64> {
        let both = self.tiles.iter().flat_map(|tile| [tile.index[axis], tile.index[axis] + self.stride[axis]]);
        let mut lines: BTreeSet<i64> = both.collect();
        lines.pop_last();
        lines.into_iter().collect()
    }
}

/// The sets, one below another.
pub(crate) fn draw(report: &TileReport) -> Result<Picture, TileError> {
    let sheets = report.sets.iter().map(|set| sheet(set, report)).collect::<Result<Vec<_>, _>>()?;
    let width = sheets.iter().map(|sheet| sheet.width).max().unwrap_or(1);
    let rows = sheets.iter().flat_map(|sheet| sheet.pixels.chunks(sheet.width));
    let pixels: Vec<Colour> =
        rows.flat_map(|row| row.iter().copied().chain([PAPER].into_iter().cycle()).take(width)).collect();
    Ok(Picture::new(width as u32, (pixels.len() / width) as u32, pixels))
}

fn sheet(set: &SetReport, report: &TileReport) -> Result<Sheet, TileError> {
    let plan = &set.plan;
    let lines = [0, 1].map(|axis| plan.lines(axis));
    let side = lines[0].len().max(lines[1].len());
    if side > MOST_CELLS {
        return Err(TileError::MapTooLarge { set: set.pattern.clone(), side, limit: MOST_CELLS });
    }
    let longer = (SIDE / side).clamp(CELL[0], CELL[1]);
    let cell = set.size.map(|samples| (longer * samples as usize / set.size[0].max(set.size[1]) as usize).max(CELL[0]));
    let written = |number: i64| (number as f64 / plan.scale).to_string();
    let digits = lines.iter().flatten().map(|&number| written(number).len()).max().unwrap_or(1);
    let label = (digits + 2) * 2 * font::ADVANCE;
    let origin = [MARGIN + label, HEADER];
    let corner = |index: [i64; 2]| {
        let [column, row] = [0, 1].map(|axis| lines[axis].partition_point(|&line| line < index[axis]));
        let row = if set.rows == Rows::Up { lines[1].len() - 1 - row } else { row };
        [origin[0] + column * cell[0], origin[1] + row * cell[1]]
    };
    let middle = |[x, y]: [usize; 2]| [x + cell[0] / 2, y + cell[1] / 2];
    let width = (origin[0] + lines[0].len() * cell[0] + MARGIN).max(LEAST_WIDTH);
    let mut sheet = Sheet { width, pixels: vec![PAPER; width * (origin[1] + lines[1].len() * cell[1] + MARGIN)] };

    for (tiles, marks) in plan.tiles.chunks(BATCH).zip(plan.marks.tiles.chunks(BATCH)) {
        let shaded =
            each(tiles.len(), |n| Ok(shade(&store::read(&tiles[n].path, &plan.options)?, cell, plan.range, side)))?;
        for ((tile, mark), pixels) in tiles.iter().zip(marks).zip(shaded) {
            let tint = if mark.is_some() { 0.3 } else { 0.0 };
            sheet.paint(corner(tile.index), cell, |x, y, _| mix(pixels[y * cell[0] + x], BAD, tint));
        }
    }
    let filled: HashSet<[i64; 2]> = plan.tiles.iter().map(|tile| tile.index).collect();
    let places = lines[1].iter().flat_map(|&y| lines[0].iter().map(move |&x| [x, y]));
    let gaps: Vec<[i64; 2]> = places.filter(|index| !plan.sparse && !filled.contains(index)).collect();
    for &index in &gaps {
        sheet.paint(corner(index), cell, |x, y, _| mix(PAPER, GAP, if (x + y) % 14 < 4 { 0.6 } else { 0.12 }));
        sheet.tag(middle(corner(index)), "missing", cell[0], [PAPER, GAP]);
    }

    // Good seams first, so that no bad one is drawn over.
    let seams = || plan.seams.iter().zip(&plan.marks.seams);
    for (seam, mark) in seams().filter(|(_, mark)| mark.is_none()).chain(seams().filter(|(_, mark)| mark.is_some())) {
        let thickness = if mark.is_some() { (longer / 16).clamp(2, 7) } else { (longer / 16).min(2) };
        let (mut at, mut size) = (corner(plan.tiles[seam.tiles[1]].index), cell);
        (at[seam.axis], size[seam.axis]) = (at[seam.axis] - thickness / 2, thickness);
        sheet.paint(at, size, |_, _, under| if mark.is_some() { BAD } else { mix(under, GOOD, 0.8) });
    }
    for (seam, check) in seams().filter_map(|(seam, mark)| Some((seam, (*mark)?))) {
        if seam.tiles.iter().all(|&tile| plan.marks.tiles[tile] != Some(check)) {
            let mut at = middle(corner(plan.tiles[seam.tiles[1]].index));
            at[seam.axis] -= cell[seam.axis] / 2;
            sheet.tag(at, check.id, cell[0] * 3 / 4, [INK, BAD]);
        }
    }
    for (tile, check) in plan.tiles.iter().zip(&plan.marks.tiles).filter_map(|(tile, mark)| Some((tile, (*mark)?))) {
        sheet.tag(middle(corner(tile.index)), check.id, cell[0], [INK, BAD]);
    }

    for &x in lines[0].iter().step_by(label.div_ceil(cell[0])) {
        sheet.tag(
            [middle(corner([x, lines[1][0]]))[0], HEADER - 14],
            &format!("x{}", written(x)),
            usize::MAX,
            [INK, PAPER],
        );
    }
    for &y in lines[1].iter().step_by(MARGIN.div_ceil(cell[1])) {
        sheet.tag(
            [origin[0] - label / 2, middle(corner([lines[0][0], y]))[1]],
            &format!("y{}", written(y)),
            usize::MAX,
            [INK, PAPER],
        );
    }
    let causes: BTreeSet<&str> = report.findings.iter().filter(|f| f.set == set.pattern).map(|f| f.check.id).collect();
    let causes = causes.into_iter().collect::<Vec<_>>().join(", ");
    sheet.write([MARGIN, 14], &set.pattern, 2, INK);
    sheet.write([MARGIN, 62], &causes, 2, GAP);
    let missing = if plan.sparse { 0 } else { set.grid[0].saturating_mul(set.grid[1]) - set.tiles as u64 };
    let mut x = MARGIN;
    for (count, what, colour) in
        [(set.seams - set.bad_seams, "good seams", GOOD), (set.bad_seams, "bad seams", BAD), (missing, "missing", GAP)]
    {
        let text = format!("{count} {what}");
        sheet.paint([x, 38], [14, 14], |_, _, _| colour);
        sheet.write([x + 22, 38], &text, 2, INK);
        x += 50 + text.len() * 2 * font::ADVANCE;
    }
    Ok(sheet)
}

/// A tile's pixels, lit from the top left. The whole range stands about a quarter as high as the map is wide.
fn shade(image: &HeightImage, [width, height]: [usize; 2], [low, high]: [f32; 2], tiles_a_side: usize) -> Vec<Colour> {
    let (columns, rows) = (image.width as usize, image.height as usize);
    let level = |x: usize, y: usize| {
        let place = |pixel: usize, pixels: usize, samples: usize| {
            let at = pixel as f32 / pixels as f32 * (samples - 1) as f32;
            (at as usize, (at as usize + 1).min(samples - 1), at.fract())
        };
        let ((left, right, u), (top, bottom, v)) = (place(x, width, columns), place(y, height, rows));
        let row =
            |row: usize| image.samples[row * columns + left] * (1.0 - u) + image.samples[row * columns + right] * u;
        (row(top) * (1.0 - v) + row(bottom) * v - low) / (high - low).max(f32::MIN_POSITIVE)
    };
    let pixel = |n: usize| {
        let (x, y) = (n % width, n / width);
        let here = level(x, y);
        let rise = (level(x + 1, y) + level(x, y + 1) - 2.0 * here) * (width * tiles_a_side) as f32 / 4.0;
        if rise.is_nan() {
            return VOID;
        }
        let light = 0.9 + 0.35 * rise / (1.0 + rise.abs());
        [0, 1, 2].map(|c| ((GROUND[0][c] + (GROUND[1][c] - GROUND[0][c]) * here.clamp(0.0, 1.0)) * light) as u8)
    };
    (0..width * height).map(pixel).collect()
}

fn mix(under: Colour, over: Colour, share: f32) -> Colour {
    [0, 1, 2].map(|c| (f32::from(under[c]) * (1.0 - share) + f32::from(over[c]) * share) as u8)
}

struct Sheet {
    width: usize,
    pixels: Vec<Colour>,
}

impl Sheet {
    /// Colours a rectangle by the place in it and what is there. What is off the sheet is dropped.
    fn paint(
        &mut self,
        [left, top]: [usize; 2],
        [width, height]: [usize; 2],
        colour: impl Fn(usize, usize, Colour) -> Colour,
    ) {
        for (y, row) in self.pixels.chunks_mut(self.width).skip(top).take(height).enumerate() {
            row.iter_mut().skip(left).take(width).enumerate().for_each(|(x, pixel)| *pixel = colour(x, y, *pixel));
        }
    }

    fn write(&mut self, [left, top]: [usize; 2], text: &str, scale: usize, ink: Colour) {
        font::dots(text).for_each(|[x, y]| self.paint([left + x * scale, top + y * scale], [scale; 2], |_, _, _| ink));
    }

    /// Text on a plate round a point, as large as fits in `room` pixels, or not at all.
    fn tag(&mut self, [x, y]: [usize; 2], text: &str, room: usize, [ink, plate]: [Colour; 2]) {
        let dots = [text.len() * font::ADVANCE + 3, font::HEIGHT + 4];
        let Some(scale) = [2, 1].into_iter().find(|scale| dots[0] * scale <= room) else { return };
        let at = [x.saturating_sub(dots[0] * scale / 2), y.saturating_sub(dots[1] * scale / 2)];
        self.paint(at, dots.map(|dots| dots * scale), |_, _, _| plate);
        self.write(at.map(|at| at + 2 * scale), text, scale, ink);
    }
}
