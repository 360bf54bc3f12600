//! Two kits of one name in one world.

use super::Layout;

impl Layout {
    /// What [`ChunkSettings::namesakes`](seamkit_contract::ChunkSettings::namesakes) lists.
    pub(crate) fn namesakes(&self) -> Vec<[String; 2]> {
        let blocks = || self.blocks.iter().map(|(block, _)| block);
        if blocks().all(|block| block.recipe().name() == block.recipe().description().name) {
            return Vec::new();
        }
        // The first spacing of each layer of each kit, after the kit's own name and the layer's.
        let mut layers: Vec<([&str; 2], &str, f32)> = Vec::new();
        let mut shared = Vec::new();
        for (block, layer) in blocks().flat_map(|block| block.layers().iter().map(move |layer| (block, layer))) {
            let (names, kit) = ([&*block.recipe().description().name, &layer.name], block.recipe().name());
            if layers.iter().any(|other| (other.0, other.1) == (names, kit)) {
                continue;
            }
            if layers.iter().any(|other| other.0 == names && other.2 != layer.spacing) {
                shared.push(names.map(String::from));
            }
            layers.push((names, kit, layer.spacing));
        }
        shared
    }
}
