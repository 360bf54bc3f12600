//! From a map's letters to blocks of any shape.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use seamkit_contract::{BaseSettings, ChunkPos, Contract, Fault, Pitch, Recipe, Seed, Side, sort};

use super::setups::Setups;
use super::{Layout, LayoutKind, Legend, Map, Owners, middle, winding};
use crate::layout::Extent;

impl Layout {
    pub(crate) fn of_map(map: &Map, pitch: Pitch, base: &BaseSettings) -> Result<Layout, Fault> {
        let mut owners = vec![None; map.extent.count() as usize];
        let (mut regions, mut recipes) = (Vec::new(), Vec::new());
        for (index, pos) in map.extent.chunks().enumerate() {
            if let (None, Some(recipe)) = (owners[index], map.recipe_at(pos)) {
                recipes.push((map.letter_at(pos), recipe));
                regions.push((map.letter_at(pos), flood(map, index, regions.len(), &mut owners)));
            }
        }
        sort::by_key(&mut recipes, |&(letter, _)| letter);
        recipes.dedup_by_key(|&mut (letter, _)| letter);
        if base.contract != Contract::One && map.cell > 1 {
            owners = winding::wound(map, &owners, Seed::new(base.seed).named("borders"));
            regions = renumbered(map.extent, &regions, &mut owners);
        }
        // Only a clearing needs a middle, and on a large map finding them takes a while.
        let wanted = recipes.iter().any(|(_, recipe)| recipe.knobs().number("clearing") > 0.0);
        let middles = if wanted { middle::of_blocks(map.extent, &owners, regions.len()) } else { Vec::new() };
        let mut setups = Setups::for_blocks(regions.len(), base.contract);
        let kinds = Vec::from_iter(recipes.iter().map(|(_, recipe)| setups.kind(recipe, pitch)));
        for (index, (letter, extent)) in regions.into_iter().enumerate() {
            let kind = kinds[recipes.partition_point(|&(other, _)| other < letter)];
            setups.add(kind, extent, middles.get(index).copied(), |pos| owners[map.extent.index_of(pos)?])?;
        }
        let blocks = setups.into_blocks();
        let mut listed = BTreeMap::new();
        listed.extend(map.extent.chunks().zip(owners).filter_map(|(pos, owner)| Some((pos, owner?))));
        Ok(Layout::new(LayoutKind::Map, blocks, middles, Owners::Listed(Arc::new(listed))))
    }

    /// This layout of a map, with other kits on some of its chunks. `painted` gives a chunk's, with a number that is the
    /// same wherever the recipe is. Blocks part where that cuts them in two.
    pub(super) fn repainted<'a>(
        &'a self,
        painted: &dyn Fn(ChunkPos) -> Option<(usize, &'a Recipe)>,
        pitch: Pitch,
        base: &BaseSettings,
    ) -> Result<Layout, Fault> {
        let Owners::Listed(owners) = &self.owners else { unreachable!("a map lists its chunks") };
        let extent = self.blocks.iter().map(|block| block.1).fold(self.extent, Extent::union);
        // It is drawn anew, a chunk a cell, with a letter for each recipe.
        let (mut legend, mut letters) = (Legend::from([('\0', None)]), HashMap::new());
        let mut unused = '\u{1}'..=char::MAX;
        let mut letter = |pos: ChunkPos| {
            let Some(&block) = owners.get(&pos) else { return '\0' };
            let (source, recipe) = match painted(pos) {
                Some((zone, recipe)) => (self.blocks.len() + zone, recipe),
                None => (block, self.blocks[block].0.recipe()),
            };
            *letters.entry(source).or_insert_with(|| {
                let letter = unused.next().expect("there are more letters than a map has chunks");
                legend.insert(letter, Some(recipe.clone()));
                letter
            })
        };
        let cells = Vec::from_iter(extent.chunks().map(&mut letter));
        let rows = cells.chunks(extent.size[0] as usize).map(<[char]>::to_vec).collect();
        let map = Map::of_rows(rows, legend, extent.at, 1).expect("it has the chunks of a map");
        Ok(Layout { extent: self.extent, region: self.region.clone(), ..Layout::of_map(&map, pitch, base)? })
    }
}

/// The blocks in the order of their first chunks, each with its rectangle, after their borders have moved.
fn renumbered(extent: Extent, regions: &[(char, Extent)], owners: &mut [Option<usize>]) -> Vec<(char, Extent)> {
    let (mut places, mut moved) = (vec![None; regions.len()], Vec::new());
    for (pos, owner) in extent.chunks().zip(owners).filter_map(|(pos, owner)| Some((pos, owner.as_mut()?))) {
        let chunk = Extent::new(pos, [1, 1]);
        *owner = *places[*owner].get_or_insert_with(|| {
            moved.push((regions[*owner].0, chunk));
            moved.len() - 1
        });
        moved[*owner].1 = moved[*owner].1.union(chunk);
    }
    moved
}

/// Gives `block` every chunk that the one at `first` reaches through its own letter, and returns their rectangle.
fn flood(map: &Map, first: usize, block: usize, owners: &mut [Option<usize>]) -> Extent {
    let start = map.extent.chunk_at(first);
    let (letter, mut bounds, mut open) = (map.letter_at(start), Extent::new(start, [1, 1]), vec![start]);
    owners[first] = Some(block);
    while let Some(pos) = open.pop() {
        bounds = bounds.union(Extent::new(pos, [1, 1]));
        for next in Side::ALL.map(|side| side.neighbour(pos)) {
            if let Some(index) = map.extent.index_of(next)
                && owners[index].is_none()
                && map.letter_at(next) == letter
            {
                owners[index] = Some(block);
                open.push(next);
            }
        }
    }
    bounds
}
