//! Reads a set, works out its conventions, and measures every seam.

use std::cmp::Reverse;

use rayon::prelude::*;
use seamkit_raster::{ByteOrder, HeightFormat, ReadOptions};

use crate::fit::Fit;
use crate::layout::{Layout, Pair, Seam};
use crate::rim::Rim;
use crate::set::Set;
use crate::store::{Store, Summary};
use crate::{Edges, TileError, TileOptions};

/// Pairs of tiles on which each layout is tried.
const TRIAL_PAIRS: usize = 200;
/// Threads work on this many tiles or seams at a time, so that they stay among the rims that are kept.
const BATCH: usize = 256;

pub(crate) struct Scan<'a> {
    pub set: &'a Set,
    pub options: &'a TileOptions,
    pub store: Store<'a>,
    pub tiles: Vec<Summary>,
    /// The commonest size of a tile.
    pub size: [u32; 2],
    pub layout: Layout,
    /// A layout that fits better, but that no tool writes on purpose.
    pub rival: Option<Layout>,
    pub edges: Edges,
    pub pairs: Vec<Pair>,
    /// One for each pair.
    pub fits: Vec<Fit>,
}

impl<'a> Scan<'a> {
    pub(crate) fn of(set: &'a Set, options: &'a TileOptions) -> Result<Scan<'a>, TileError> {
        let read = |byte_order| -> Result<_, TileError> {
            let store = Store::new(set, ReadOptions { size: options.size, byte_order, ..ReadOptions::default() });
            let tiles = each(set.tiles.len(), |tile| store.summary(tile))?;
            Ok((store, tiles))
        };
        let (mut store, mut tiles) = read(options.byte_order.unwrap_or_default())?;
        let count = |swapped| tiles.iter().filter(|tile| tile.swapped == Some(swapped)).count();
        if options.byte_order.is_none() && tiles[0].format == HeightFormat::Raw && count(true) > count(false) {
            (store, tiles) = read(ByteOrder::Big)?;
        }

        let pairs = Pair::all(set);
        let layouts = ranked_layouts(&store, &tiles, &pairs)?;
        let valid = layouts.iter().find(|layout| layout.is_valid(set.style, options));
        let layout = *valid.expect("each order and direction of rows has a valid layout");
        let rival = Some(layouts[0]).filter(|&best| best != layout);
        let size = commonest(tiles.iter().map(|tile| tile.size)).expect("a set has a tile");
        let mut scan =
            Scan { set, options, store, tiles, size, layout, rival, edges: Edges::Shared, pairs, fits: vec![] };
        scan.fits = scan.fits_under(layout)?;
        scan.edges = scan.edges_of(&scan.fits);
        Ok(scan)
    }

    pub(crate) fn seam(&self, pair: usize) -> Seam {
        self.layout.seam(self.pairs[pair])
    }

    pub(crate) fn fits_under(&self, layout: Layout) -> Result<Vec<Fit>, TileError> {
        each(self.pairs.len(), |pair| measure(&self.store, layout.seam(self.pairs[pair])))
    }

    /// What most seams suggest. If they are undecided, the size decides.
    pub(crate) fn edges_of(&self, fits: &[Fit]) -> Edges {
        let votes = |edges| fits.iter().filter(|fit| fit.suggests() == Some(edges)).count();
        let (shared, separate) = (votes(Edges::Shared), votes(Edges::Separate));
        let all_equal = fits.iter().all(Fit::is_equal);
        let is_shared = shared > separate || (shared == separate && (self.has_shared_size() || all_equal));
        self.options.edges.unwrap_or(if is_shared { Edges::Shared } else { Edges::Separate })
    }

    /// Whether tiles have 2^n + 1 samples a side.
    pub(crate) fn has_shared_size(&self) -> bool {
        self.size.iter().all(|&side| side > 2 && (side - 1).is_power_of_two())
    }
}

/// Every layout, with the one first whose seams are most alike.
fn ranked_layouts(store: &Store, tiles: &[Summary], pairs: &[Pair]) -> Result<[Layout; 8], TileError> {
    let hilly: Vec<&Pair> = pairs.iter().filter(|pair| pair.tiles.iter().all(|&tile| !tiles[tile].is_flat())).collect();
    // An odd step takes pairs of both directions.
    let trial: Vec<&Pair> = hilly.iter().copied().step_by((hilly.len() / TRIAL_PAIRS) | 1).collect();
    let mut ranked = Vec::new();
    for layout in Layout::all() {
        let likeness = each(trial.len(), |pair| Ok(measure(store, layout.seam(*trial[pair]))?.likeness()))?;
        ranked.push((layout, likeness.iter().sum::<usize>()));
    }
    ranked.sort_by_key(|&(_, likeness)| Reverse(likeness));
    Ok(std::array::from_fn(|rank| ranked[rank].0))
}

fn measure(store: &Store, Seam { tiles: [a, b], axis }: Seam) -> Result<Fit, TileError> {
    Ok(fit(&*store.rim(a)?, &*store.rim(b)?, axis))
}

pub(crate) fn fit(first: &Rim, second: &Rim, axis: usize) -> Fit {
    Fit::of(&first.sides[axis][1], &second.sides[axis][0], first.overlap(second, axis))
}

/// The results in order, or the first error in that order.
pub(crate) fn each<T: Send>(
    count: usize,
    work: impl Fn(usize) -> Result<T, TileError> + Sync,
) -> Result<Vec<T>, TileError> {
    let batch = |start: usize| (start..count.min(start + BATCH)).into_par_iter().map(&work).collect::<Vec<_>>();
    (0..count).step_by(BATCH).flat_map(batch).collect()
}

/// The commonest of some values, or the earliest of those that tie.
pub(crate) fn commonest<T: PartialEq>(values: impl Iterator<Item = T>) -> Option<T> {
    let mut counts: Vec<(T, usize)> = Vec::new();
    for value in values {
        match counts.iter_mut().find(|(known, _)| *known == value) {
            Some((_, count)) => *count += 1,
            None => counts.push((value, 1)),
        }
    }
    counts.into_iter().min_by_key(|&(_, count)| Reverse(count)).map(|(value, _)| value)
}
