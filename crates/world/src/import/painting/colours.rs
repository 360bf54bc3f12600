//! Which colour of a legend each pixel of a painting stands for.
//!
//! Brushes and scaling blend the colours along an edge, and lossy files add noise there. A blend of two colours can look
//! like a third, so the nearest colour is not enough. Only the pixels that are surely one colour keep it, and the rest
//! are filled from those round them.

use std::collections::BTreeMap;

use seamkit_contract::Colour;

/// A pixel whose channels are all within so many levels of a colour can be that colour.
const NEAR: u8 = 16;
/// The levels by which the noise of a lossy file moves the pixels of an even patch.
const EVEN: u8 = 3;
/// The most pixels across a blend: the rim of a large, soft brush.
const WIDEST_BLEND: usize = 128;
/// A lossless file with no more colours than so many beyond its legend's was drawn with hard edges.
const SPARE_COLOURS: usize = 8;
/// There, so many pixels of a colour that no blend gives are a patch, wherever they lie.
const CRISP_PATCH: usize = 4;
const AROUND: [[isize; 2]; 8] = [[1, 0], [0, 1], [1, 1], [1, -1], [-1, 0], [0, -1], [-1, -1], [-1, 1]];

type Rgb = [u8; 3];
/// A place in the legend, or none for a transparent pixel.
pub(super) type Entry = Option<u16>;

pub(super) struct Painting {
    pub width: usize,
    /// Row by row. A transparent one has no colour.
    pub pixels: Vec<Option<Rgb>>,
    pub is_lossy: bool,
}

/// A patch of a colour that is not in the legend.
pub(super) struct Stray {
    pub colour: Colour,
    /// The column and the row of a pixel of it.
    pub at: [usize; 2],
}

impl Painting {
    /// The entry of each pixel. `per_cell` pixels lie along a cell, and a stray mark thinner than that is no patch.
    pub(super) fn entries(&self, legend: &[Colour], per_cell: usize) -> Result<Vec<Entry>, Stray> {
        let legend = Vec::from_iter(legend.iter().map(|colour| colour.channels()));
        let mut entries = self.nearest(&legend);
        let patch = match self.few_colours(legend.len() + SPARE_COLOURS).filter(|_| !self.is_lossy) {
            Some(colours) => {
                let is_stray = |&(colour, (first, count)): &(Rgb, (usize, usize))| {
                    per_cell <= 1 && entries[first].is_none() && count >= CRISP_PATCH && !is_blend(colour, &legend)
                };
                colours.into_iter().find(is_stray).map_or(Ok(2), |(_, (first, _))| Err(self.stray(first)))?
            }
            None => {
                self.doubt_blends(&mut entries, &legend);
                if self.is_lossy { 4 } else { 3 }
            }
        };
        self.fill(&mut entries, &legend, patch.max(per_cell.div_ceil(2)))?;
        Ok(entries)
    }

    /// The entry of each pixel that is near one.
    fn nearest(&self, legend: &[Rgb]) -> Vec<Entry> {
        let mut last = (None, None);
        let entry = |&pixel: &Option<Rgb>| {
            if pixel != last.0 {
                let gaps = (0..).zip(legend).filter_map(|(entry, &colour)| Some((gap(colour, pixel?), entry)));
                last = (pixel, gaps.min().filter(|&(gap, _)| gap <= NEAR).map(|(_, entry)| entry));
            }
            last.1
        };
        self.pixels.iter().map(entry).collect()
    }

    /// The first pixel and the count of each colour, if there are no more than `most`.
    fn few_colours(&self, most: usize) -> Option<BTreeMap<Rgb, (usize, usize)>> {
        let (mut colours, mut at) = (BTreeMap::new(), 0);
        for run in self.pixels.chunk_by(PartialEq::eq) {
            if let Some(colour) = run[0] {
                colours.entry(colour).or_insert((at, 0)).1 += run.len();
            }
            at += run.len();
            if colours.len() > most {
                return None;
            }
        }
        Some(colours)
    }

    /// Takes its entry from each pixel that lies on a slope from one other colour to another.
    fn doubt_blends(&self, entries: &mut [Entry], legend: &[Rgb]) {
        let others = |entry: usize| [&legend[..entry], &legend[entry + 1..]].concat();
        let can_be_blend = Vec::from_iter((0..legend.len()).map(|entry| is_blend(legend[entry], &others(entry))));
        let is_on_slope = |&at: &usize| {
            let Some(own) = entries[at].map(usize::from).filter(|&own| can_be_blend[own]) else { return false };
            let end = |step| self.end_of_slope(entries, at, step).map(|entry| legend[usize::from(entry)]);
            (0..4).any(|way| {
                end(AROUND[way]).is_some_and(|one| {
                    end(AROUND[way + 4]).is_some_and(|other| one != other && is_blend(legend[own], &[one, other]))
                })
            })
        };
        Vec::from_iter((0..entries.len()).filter(is_on_slope)).into_iter().for_each(|at| entries[at] = None);
    }

    /// The first other entry in a direction, if the colour keeps changing all the way there.
    fn end_of_slope(&self, entries: &[Entry], from: usize, step: [isize; 2]) -> Entry {
        let (own, mut at) = (self.pixels[from]?, from);
        for steps in 0..WIDEST_BLEND {
            at = self.beside(at, step)?;
            if entries[at].is_some() && entries[at] != entries[from] {
                return entries[at];
            }
            if usize::from(gap(own, self.pixels[at]?)) < steps {
                break;
            }
        }
        None
    }

    /// Gives each pixel without an entry the likest of its neighbours', a ring at a time. From ring `patch` on, such a
    /// pixel must look like a part of a blend.
    fn fill(&self, entries: &mut [Entry], legend: &[Rgb], patch: usize) -> Result<(), Stray> {
        let around = |at: usize| AROUND.into_iter().filter_map(move |step| self.beside(at, step));
        let mut waits = Vec::from_iter((0..entries.len()).map(|at| entries[at].is_none() && self.pixels[at].is_some()));
        // What lies beside nothing but transparent pixels is a speck or a patch, by the same rule.
        let starts = |&at: &usize| waits[at] && around(at).any(|next| !waits[next]);
        let mut ring = Vec::from_iter((0..entries.len()).filter(starts));
        if ring.is_empty() && waits[0] {
            return Err(self.stray(0));
        }
        let mut orphans = Vec::new();
        ring.iter().for_each(|&at| waits[at] = false);
        for depth in 1.. {
            let is_stray = |&&at: &&usize| depth > WIDEST_BLEND.max(patch) || self.is_patch(at, legend, patch - 1);
            if let Some(&at) = ring.iter().filter(|_| depth >= patch).find(is_stray) {
                return Err(self.stray(at));
            }
            let likest = |&at: &usize| self.likest(entries, legend, at);
            for (&at, entry) in ring.iter().zip(Vec::from_iter(ring.iter().map(likest))) {
                entries[at] = entry;
                orphans.extend(entry.is_none().then_some(at));
            }
            let next = ring.iter().flat_map(|&at| around(at)).filter(|&at| std::mem::take(&mut waits[at]));
            ring = next.collect();
            if ring.is_empty() {
                break;
            }
        }
        // The outer part of a wide rim against transparency.
        orphans.into_iter().rev().for_each(|at| entries[at] = self.likest(entries, legend, at));
        Ok(())
    }

    /// Of the entries round a pixel, the one whose colour is most like its own.
    fn likest(&self, entries: &[Entry], legend: &[Rgb], at: usize) -> Entry {
        let (own, around) = (self.pixels[at]?, AROUND.into_iter().filter_map(|step| entries[self.beside(at, step)?]));
        around.min_by_key(|&entry| (gap(legend[usize::from(entry)], own), entry))
    }

    /// Whether no blend gives a pixel's colour, or the colour stays the same for so many pixels round it.
    fn is_patch(&self, at: usize, legend: &[Rgb], reach: usize) -> bool {
        let Some(own) = self.pixels[at] else { return false };
        let far =
            AROUND.into_iter().filter_map(|step| self.pixels[self.beside(at, step.map(|it| it * reach as isize))?]);
        !is_blend(own, legend) || far.into_iter().all(|other| gap(own, other) <= EVEN.min(reach as u8))
    }

    fn beside(&self, at: usize, [dx, dy]: [isize; 2]) -> Option<usize> {
        let x = (at % self.width).checked_add_signed(dx).filter(|&x| x < self.width)?;
        Some((at / self.width).checked_add_signed(dy)? * self.width + x).filter(|&next| next < self.pixels.len())
    }

    fn stray(&self, at: usize) -> Stray {
        let [r, g, b] = self.pixels[at].unwrap_or_default();
        Stray { colour: Colour { r, g, b }, at: [at % self.width, at / self.width] }
    }
}

/// The most that a channel differs.
pub(super) fn gap(a: Rgb, b: Rgb) -> u8 {
    (0..3).map(|channel| a[channel].abs_diff(b[channel])).fold(0, u8::max)
}

/// Whether each channel lies between those of some colours. That holds of a blend in linear light and in sRGB alike.
fn is_blend(colour: Rgb, of: &[Rgb]) -> bool {
    (0..3).all(|n| {
        of.iter().any(|it| it[n].saturating_sub(NEAR) <= colour[n])
            && of.iter().any(|it| it[n].saturating_add(NEAR) >= colour[n])
    })
}
