//! Which blocks the far view shows, inside a world and beyond its edge.

use seamkit_contract::{Base, FarNodes, FarOwner, sort};

use super::picker::{MOST_CANDIDATES, Picker};
use super::{Candidate, Layout, Owners};

/// An automatic layout of the kits that a list of blocks has.
#[derive(Debug)]
pub(super) struct Beyond {
    picker: Picker,
    /// The block of each of its candidates.
    blocks: Vec<usize>,
}

impl Layout {
    /// The block at each node. Beyond the edge an automatic layout goes on, and any other turns into one of its own kits.
    pub(crate) fn owners_afar(&self, base: &Base, nodes: FarNodes) -> Vec<FarOwner<'_>> {
        let owner = |index: usize, is_inside| FarOwner { block: &self.blocks[index].0, is_inside };
        match &self.owners {
            Owners::Picked(extent, picker) => {
                let picks = nodes.chunks().zip(picker.picks_afar(base, nodes));
                picks.map(|(pos, pick)| owner(self.zones.block_at(pos).unwrap_or(pick), extent.contains(pos))).collect()
            }
            Owners::Listed(owners) => {
                let listed = Vec::from_iter(nodes.chunks().map(|pos| owners.get(&pos).copied()));
                let Beyond { picker, blocks } = self.beyond.get_or_init(|| self.continued());
                let picks = if listed.contains(&None) { picker.picks_afar(base, nodes) } else { Vec::new() };
                let either =
                    |(n, own): (usize, Option<usize>)| owner(own.unwrap_or_else(|| blocks[picks[n]]), own.is_some());
                listed.into_iter().enumerate().map(either).collect()
            }
        }
    }

    fn continued(&self) -> Beyond {
        let name = |index: &usize| self.blocks[*index].0.recipe().name();
        let mut blocks = Vec::from_iter(0..self.blocks.len());
        sort::by(&mut blocks, |a, b| name(a).cmp(name(b)).then(a.cmp(b)));
        blocks.dedup_by_key(|index| name(index));
        blocks.truncate(MOST_CANDIDATES);
        let candidates = blocks.iter().map(|&index| Candidate::new(self.blocks[index].0.recipe().clone()));
        Beyond { picker: Picker::new(candidates.collect()), blocks }
    }
}
