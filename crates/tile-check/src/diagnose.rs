//! Gives every bad seam a likely cause. A cause that is tried first takes the seams that it explains.

use std::cmp::Reverse;

use seamkit_raster::ByteOrder;
use seamkit_report::{Check, counted, reading};

use crate::cause::{self, CHECKS};
use crate::fit::{Fit, SeamPoint};
use crate::layout::Seam;
use crate::report::TileFinding;
use crate::rim::Correction;
use crate::scan::{Scan, commonest, each, fit};
use crate::{Edges, TileError, gaps};

/// More missing tiles than this are one finding.
const MOST_GAPS: u64 = 64;

pub(crate) struct Diagnosis {
    pub findings: Vec<TileFinding>,
    pub marks: Marks,
}

/// What a map shows.
#[derive(Clone, Debug)]
pub(crate) struct Marks {
    /// For each pair of tiles, the cause if its seam is bad.
    pub seams: Vec<Option<&'static Check>>,
    /// For each tile, the cause if it is the one at fault.
    pub tiles: Vec<Option<&'static Check>>,
}

struct Diagnoser<'a> {
    scan: &'a Scan<'a>,
    /// The pairs that each tile is in.
    pairs_of: Vec<Vec<usize>>,
    marks: Marks,
    findings: Vec<TileFinding>,
}

pub(crate) fn diagnose(scan: &Scan) -> Result<Diagnosis, TileError> {
    let mut pairs_of = vec![Vec::new(); scan.tiles.len()];
    for (number, pair) in scan.pairs.iter().enumerate() {
        pair.tiles.iter().for_each(|&tile| pairs_of[tile].push(number));
    }
    let marks = Marks { seams: vec![None; scan.pairs.len()], tiles: vec![None; scan.tiles.len()] };
    let mut diagnoser = Diagnoser { scan, pairs_of, marks, findings: Vec::new() };
    diagnoser.swapped_bytes();
    diagnoser.blank_borders();
    diagnoser.whole_layout()?;
    diagnoser.turned_tiles()?;
    diagnoser.odd_formats();
    diagnoser.own_ranges();
    diagnoser.other_seams();
    diagnoser.missing_tiles();
    diagnoser.conventions();
    let Diagnoser { mut findings, marks, .. } = diagnoser;
    findings.sort_by_key(|finding| CHECKS.iter().position(|&check| check == finding.check));
    Ok(Diagnosis { findings, marks })
}

impl<'a> Diagnoser<'a> {
    fn swapped_bytes(&mut self) {
        let tiles = &self.scan.tiles;
        let swapped: Vec<usize> = (0..tiles.len()).filter(|&tile| tiles[tile].swapped == Some(true)).collect();
        let how = "noise as stored, and smooth ground with the two bytes of each sample swapped";
        if swapped.len() > 1 && tiles.iter().all(|tile| tile.swapped != Some(false)) {
            swapped.iter().for_each(|&tile| self.marks.tiles[tile] = Some(&cause::BYTE_ORDER));
            self.report(&cause::BYTE_ORDER, format!("the tiles are {how}"), &swapped, &self.open_seams());
            return;
        }
        for tile in swapped {
            // No step stands out beside noise, so any seam that is not equal is bad.
            let spoilt = |&pair: &usize| self.marks.seams[pair].is_none() && !self.scan.fits[pair].is_equal();
            let seams: Vec<usize> = self.pairs_of[tile].iter().copied().filter(spoilt).collect();
            self.marks.tiles[tile] = Some(&cause::BYTE_ORDER);
            self.report(&cause::BYTE_ORDER, format!("{} is {how}", self.name(tile)), &[tile], &seams);
        }
    }

    fn blank_borders(&mut self) {
        let scan = self.scan;
        let blank = |tile: usize, pair: usize| scan.fits[pair].blank[usize::from(scan.seam(pair).tiles[1] == tile)];
        let rim = |tile: usize| self.pairs_of[tile].iter().find_map(|&pair| blank(tile, pair));
        let rims = Vec::from_iter((0..scan.tiles.len()).filter_map(|tile| Some((tile, rim(tile)?))));
        let how = |value: f32, seams: &str| match value {
            0.0 => format!("a rim of zeros, so a trench runs along {seams}"),
            _ if value.is_nan() => format!("a rim of voids, so a gap runs along {seams}"),
            _ => format!("a rim of {value}, so the ground breaks off along {seams}"),
        };
        if rims.len() == scan.tiles.len() {
            let message = format!("every tile has {}", how(rims[0].1, "each seam"));
            return self.report(&cause::BORDER, message, &[], &self.open_seams());
        }
        for (tile, value) in rims {
            let own = self.pairs_of[tile].iter().copied().filter(|&pair| blank(tile, pair).is_some());
            let seams = Vec::from_iter(own);
            let message =
                format!("{} has {}", self.name(tile), how(value, &counted(seams.len() as u64, "seam", "seams")));
            self.marks.tiles[tile] = Some(&cause::BORDER);
            self.report(&cause::BORDER, message, &[tile], &seams);
        }
    }

    fn whole_layout(&mut self) -> Result<(), TileError> {
        let (scan, open) = (self.scan, self.open_seams());
        let Some(rival) = scan.rival.filter(|_| !open.is_empty()) else { return Ok(()) };
        let fits = scan.fits_under(rival)?;
        let edges = scan.edges_of(&fits);
        let closed: Vec<usize> = open.iter().copied().filter(|&pair| !fits[pair].is_bad(edges)).collect();
        if 2 * fits.iter().filter(|fit| fit.is_bad(edges)).count() >= open.len()
            || !closed.iter().any(|&pair| fits[pair].joins(edges))
        {
            return Ok(());
        }
        let (check, how) = if rival.swapped != scan.layout.swapped {
            (&cause::TRANSPOSE, "transposed, or has its x and y swapped in its name")
        } else if rival.backwards[0] {
            (&cause::FLIP, "flipped left to right, or the names count columns from the right")
        } else {
            (&cause::FLIP, "flipped top to bottom, or the names count rows from the other end")
        };
        self.report(check, format!("every tile is {how}"), &[], &closed);
        Ok(())
    }

    /// Tiles that fit once corrected. Of two neighbours that could each be the one, that which closes more seams is.
    fn turned_tiles(&mut self) -> Result<(), TileError> {
        let trials = each(self.pairs_of.len(), |tile| self.best_correction(tile))?;
        let mut trials: Vec<_> =
            trials.into_iter().enumerate().filter_map(|(tile, best)| Some((tile, best?))).collect();
        trials.sort_by_key(|(tile, (_, closed))| Reverse((closed.len(), *tile)));
        for (tile, (correction, closed)) in trials {
            if !closed.iter().all(|&pair| self.is_open(pair)) {
                continue;
            }
            let (check, how) = match correction {
                Correction::SwapBytes => (&cause::BYTE_ORDER, "its bytes are swapped"),
                Correction::Turn { transpose: false, mirror: [false, _] } => {
                    (&cause::FLIP, "it is flipped top to bottom")
                }
                Correction::Turn { transpose: false, mirror: [_, false] } => {
                    (&cause::FLIP, "it is flipped left to right")
                }
                Correction::Turn { transpose: false, .. } => {
                    (&cause::FLIP, "it is flipped both ways, which is a half turn")
                }
                Correction::Turn { mirror: [false, false], .. } => (&cause::TRANSPOSE, "it is transposed"),
                Correction::Turn { mirror: [true, true], .. } => {
                    (&cause::TRANSPOSE, "it is transposed and given a half turn")
                }
                Correction::Turn { .. } => (&cause::TRANSPOSE, "it is transposed and flipped, which is a quarter turn"),
            };
            self.blame(
                tile,
                check,
                &format!("fits {} once {how}", counted(closed.len() as u64, "neighbour", "neighbours")),
            );
        }
        Ok(())
    }

    /// The correction that closes most of a tile's bad seams, and at least half, and opens none.
    fn best_correction(&self, tile: usize) -> Result<Option<(Correction, Vec<usize>)>, TileError> {
        let (scan, pairs) = (self.scan, &self.pairs_of[tile]);
        // Sides that are nearly alike already are not the wrong sides.
        let far = |&&pair: &&usize| self.is_open(pair) && scan.fits[pair].likeness() < 3;
        let open = pairs.iter().filter(far).count();
        if open == 0 {
            return Ok(None);
        }
        let (rim, mut best) = (scan.store.rim(tile)?, None::<(Correction, Vec<usize>)>);
        for correction in Correction::all() {
            let (rim, mut closed, mut harmless) = (rim.corrected(correction), Vec::new(), true);
            for &pair in pairs {
                let fit = match scan.seam(pair) {
                    Seam { tiles: [a, b], axis } if a == tile => fit(&rim, &*scan.store.rim(b)?, axis),
                    Seam { tiles: [a, _], axis } => fit(&*scan.store.rim(a)?, &rim, axis),
                };
                harmless &= scan.fits[pair].is_bad(scan.edges)
                    || (!fit.is_bad(scan.edges) && fit.step <= 2.0 * scan.fits[pair].step);
                // No step stands out beside noise, so the step itself must shrink.
                let closer = scan.fits[pair].is_uneven() || fit.step <= scan.fits[pair].step / 2.0;
                closed.extend((self.is_open(pair) && closer && fit.joins(scan.edges)).then_some(pair));
            }
            if harmless && 2 * closed.len() >= open && best.as_ref().is_none_or(|best| closed.len() > best.1.len()) {
                best = Some((correction, closed));
            }
        }
        Ok(best)
    }

    /// Tiles of another depth, or of a size that leaves a seam uneven. A narrow last column is no fault.
    fn odd_formats(&mut self) {
        let scan = self.scan;
        let (depth, [width, height]) = (commonest(scan.tiles.iter().map(|tile| tile.depth)), scan.size);
        for (tile, summary) in scan.tiles.iter().enumerate() {
            let open = || self.pairs_of[tile].iter().filter(|&&pair| self.is_open(pair));
            let is_odd_along = |&pair: &usize| {
                let along = 1 - scan.seam(pair).axis;
                scan.fits[pair].is_uneven() && summary.size[along] != scan.size[along]
            };
            let [across, down] = summary.size;
            if open().any(is_odd_along) {
                let check = match [i64::from(across) - i64::from(width), i64::from(down) - i64::from(height)] {
                    [-1 | 0, -1 | 0] => &cause::MISSING_ROW,
                    [0 | 1, 0 | 1] => &cause::DOUBLED_ROW,
                    _ => &cause::TILE_FORMAT,
                };
                self.blame(tile, check, &format!("has {across} by {down} samples, among tiles of {width} by {height}"));
            } else if let Some(usual) = depth.filter(|&usual| usual != summary.depth && open().next().is_some()) {
                self.blame(tile, &cause::TILE_FORMAT, &format!("is {}, among {usual} tiles", summary.depth));
            }
        }
    }

    fn own_ranges(&mut self) {
        let scan = self.scan;
        let ranges = || scan.tiles.iter().filter(|tile| !tile.is_flat()).filter_map(|tile| tile.range);
        let is_full = |range: &[f32; 2]| [[0.0, 1.0], [0.0, 255.0], [0.0, 65535.0]].contains(range);
        let stretched = 3 * ranges().filter(is_full).count() > 2 * ranges().count();
        let rescaled = |&pair: &usize| {
            let fit = &scan.fits[pair];
            let has_other_cause = fit.overlap.is_some() || fit.padded.is_some() || fit.follows || fit.skips;
            let mostly_differs = 2 * fit.differing > fit.compared;
            let beside_flat = scan.pairs[pair].tiles.iter().any(|&tile| scan.tiles[tile].is_flat());
            let shaped =
                fit.alike && fit.stepped && fit.stepped_on_slopes && (scan.edges == Edges::Separate || fit.near);
            (stretched && (fit.alike || beside_flat) && fit.overlap.is_none() && mostly_differs)
                || (!has_other_cause && mostly_differs && (fit.linear || shaped))
        };
        let mut seams: Vec<usize> = self.open_seams().into_iter().filter(rescaled).collect();
        if stretched && !seams.is_empty() {
            let [low, high] = ranges().find(is_full).expect("most ranges are full");
            let (full, all) = (ranges().filter(is_full).count(), scan.tiles.len());
            let message =
                format!("each tile has its own height range: {full} of {all} run from exactly {low} to {high}");
            return self.report(&cause::RANGE, message, &[], &self.open_seams());
        }
        for tile in 0..scan.tiles.len() {
            let pairs = &self.pairs_of[tile];
            if pairs.len() > 1 && pairs.iter().all(|pair| seams.binary_search(pair).is_ok() && self.is_open(*pair)) {
                let how = format!("has another height range than its neighbours: {}", self.rescaling(pairs[0]));
                self.blame(tile, &cause::RANGE, &how);
            }
        }
        seams.retain(|&pair| self.is_open(pair));
        for pair in seams {
            self.blame_seam(pair, &cause::RANGE, &format!("have different height ranges: {}", self.rescaling(pair)));
        }
    }

    fn other_seams(&mut self) {
        let fits = &self.scan.fits;
        let cut_apart = 2 * fits.iter().filter(|fit| fit.suggests() == Some(Edges::Separate)).count() > fits.len();
        for pair in self.open_seams() {
            let (scan, fit) = (self.scan, &self.scan.fits[pair]);
            let Seam { tiles, axis } = scan.seam(pair);
            let (line, shared) = (["column", "row"][axis], scan.edges == Edges::Shared);
            let Fit { lengths: [first, second], compared, differing, standing, .. } = *fit;
            let (check, how) = if fit.is_uneven() {
                (&cause::TILE_FORMAT, format!("have {first} and {second} samples along their seam"))
            } else if let Some(rows) = fit.overlap {
                (&cause::DOUBLED_ROW, format!("overlap by {rows} {line}s, and agree there"))
            } else if let Some(side) = fit.padded {
                (&cause::DOUBLED_ROW, format!("do not meet: {} repeats its outer {line}", self.name(tiles[side])))
            } else if fit.is_equal() {
                (&cause::DOUBLED_ROW, format!("both have the {line} at their seam, and these tiles should share none"))
            } else if fit.skips {
                (&cause::MISSING_ROW, format!("lack a {line} between them: the step is twice the slope beside it"))
            } else if shared && !fit.stepped && (cut_apart || (!fit.near && (fit.follows || fit.ordinary))) {
                (&cause::MISSING_ROW, format!("lack their shared {line}: one goes on where the other ends"))
            } else if shared {
                (&cause::EDGE, format!("differ at {differing} of {compared} shared samples"))
            } else {
                let height = fit.steepest.map_or(0.0, |SeamPoint { values: [a, b], .. }| (a - b).abs());
                // Four digits, since the difference of two floats has more that mean nothing.
                let height: f32 = format!("{height:.3e}").parse().unwrap_or(height);
                let how = format!("stands out from the slopes at {standing} of {compared} samples");
                (&cause::STEP, format!("meet in a step of {height} that {how}"))
            };
            self.blame_seam(pair, check, &how);
        }
    }

    fn missing_tiles(&mut self) {
        let set = self.scan.set;
        let (count, gaps) = gaps::gaps(set);
        let listed = if self.scan.options.sparse {
            0
        } else if count > MOST_GAPS {
            1
        } else {
            count
        };
        for index in gaps.take(listed as usize).collect::<Vec<_>>() {
            let [x, y] = self.scan.layout.arrange(index).map(|number| set.written(number));
            let more = if count > MOST_GAPS { format!(", nor at {} other places", count - 1) } else { String::new() };
            self.report(&cause::MISSING_TILE, format!("{} has no tile at x {x}, y {y}{more}", set.pattern), &[], &[]);
        }
    }

    /// Habits that make a consistent set, but not the one that engines expect.
    fn conventions(&mut self) {
        let Scan { options, store, size: [width, height], .. } = self.scan;
        if options.byte_order.is_none() && store.options.byte_order == ByteOrder::Big {
            self.report(
                &cause::BIG_ENDIAN,
                "the byte order is big-endian, so the tiles were read that way".into(),
                &[],
                &[],
            );
        }
        let separate = self.scan.edges == Edges::Separate;
        let sound = self.marks.seams.iter().all(Option::is_none);
        if options.edges.is_none() && separate && sound && self.scan.has_shared_size() {
            let message = format!("tiles of {width} by {height} samples usually share an edge row, and it is missing");
            self.report(&cause::UNSHARED, message, &[], &[]);
        }
    }

    /// Whether a seam is bad, and has no cause yet.
    fn is_open(&self, pair: usize) -> bool {
        self.marks.seams[pair].is_none() && self.scan.fits[pair].is_bad(self.scan.edges)
    }

    fn open_seams(&self) -> Vec<usize> {
        (0..self.scan.pairs.len()).filter(|&pair| self.is_open(pair)).collect()
    }

    fn name(&self, tile: usize) -> &'a str {
        &self.scan.set.tiles[tile].name
    }

    fn rescaling(&self, pair: usize) -> String {
        let ([scale, offset], [a, b]) = (self.scan.fits[pair].line, self.scan.seam(pair).tiles);
        let sign = if offset < 0.0 { '-' } else { '+' };
        format!("{} is about {scale:.3} x {} {sign} {:.3}", self.name(b), self.name(a), offset.abs())
    }

    fn blame(&mut self, tile: usize, check: &'static Check, how: &str) {
        let seams: Vec<usize> = self.pairs_of[tile].iter().copied().filter(|&pair| self.is_open(pair)).collect();
        self.marks.tiles[tile] = Some(check);
        self.report(check, format!("{} {how}", self.name(tile)), &[tile], &seams);
    }

    fn blame_seam(&mut self, pair: usize, check: &'static Check, how: &str) {
        let tiles @ [a, b] = self.scan.seam(pair).tiles;
        self.report(check, format!("{} and {} {how}", self.name(a), self.name(b)), &tiles, &[pair]);
    }

    fn report(&mut self, check: &'static Check, message: String, tiles: &[usize], seams: &[usize]) {
        seams.iter().for_each(|&pair| self.marks.seams[pair] = Some(check));
        let scan = self.scan;
        let gap = |[a, b]: [f32; 2]| (a - b).abs();
        // Where tiles share no edge, the samples that differ most may only be on the steepest slope.
        let shown =
            |fit: &Fit| fit.steepest.filter(|_| check == &cause::STEP).or(fit.worst.filter(|_| fit.overlap.is_none()));
        let worst = seams.iter().filter_map(|&pair| Some((scan.seam(pair), shown(&scan.fits[pair])?)));
        let values = worst.max_by(|a, b| gap(a.1.values).total_cmp(&gap(b.1.values))).map(|(seam, sample)| {
            [0, 1].map(|side| {
                let mut at = [sample.along as u32; 2];
                at[seam.axis] = if side == 0 { scan.tiles[seam.tiles[0]].size[seam.axis] - 1 } else { 0 };
                let value = Some(sample.values[side]).filter(|value| !value.is_nan());
                let of = format!("{}, column {}, row {}", self.name(seam.tiles[side]), at[0], at[1]);
                reading(of, value.map_or("void".into(), |value| value.to_string()))
            })
        });
        self.findings.push(TileFinding {
            check,
            message,
            set: scan.set.pattern.clone(),
            tiles: tiles.iter().map(|&tile| self.name(tile).into()).collect(),
            seams: seams.iter().map(|&pair| scan.seam(pair).tiles.map(|tile| self.name(tile).into())).collect(),
            values,
        });
    }
}
