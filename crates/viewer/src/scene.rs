//! One state of the world, with all that the page asks of it.

use std::path::PathBuf;
use std::sync::Arc;

use seamkit_contract::{Chunk, ChunkPos, Recipe};
use seamkit_wire::{kit_json, value_json};
use seamkit_world::{ChunkError, CoverRange, EntryId, LayoutKind, Terrain, World, WorldText, editor};
use serde_json::{Map, Value as Json, json};

use crate::chunk_keys::ChunkKeys;
use crate::far::{self, FarCache};
use crate::surroundings::Surroundings;
use crate::{change, lone, tables};

/// The most warnings that the page lists.
const MOST_WARNINGS: usize = 4;

pub(crate) struct Scene {
    pub text: WorldText,
    pub world: Arc<World>,
    pub terrain: Terrain,
    pub surroundings: Surroundings,
    /// The entries of the file that name a kit.
    pub entries: Vec<(EntryId, Recipe)>,
    pub keys: ChunkKeys,
    pub far: Arc<FarCache>,
    /// It stays the same while only routes and edits change.
    land: u64,
}

impl Scene {
    /// The `last` scene saves hashing the world's images again. `same_land` says that it has this one's land.
    pub(crate) fn new(text: WorldText, world: World, last: Option<&Scene>, same_land: bool) -> Scene {
        let land = last.map_or(0, |last| last.land + u64::from(!same_land));
        let entries = text.entries().into_iter().filter_map(|entry| Some((entry.id, entry.recipe?))).collect();
        let surroundings = last.filter(|_| same_land).map_or_else(|| Surroundings::new(&world), |it| it.surroundings);
        let terrain = Terrain::new(world);
        let keys = ChunkKeys::new(terrain.world(), surroundings, last.map(|last| &last.keys), same_land);
        let far = last.map_or_else(Arc::default, |last| last.far.clone());
        Scene { text, world: terrain.world(), terrain, surroundings, entries, keys, far, land }
    }

    /// The chunks to show round a chunk, nearest first.
    pub(crate) fn near(&self, middle: ChunkPos) -> Vec<ChunkPos> {
        let away = |pos: &ChunkPos| i64::from(pos.x - middle.x).pow(2) + i64::from(pos.z - middle.z).pow(2);
        let mut chunks = if self.surroundings.whole {
            self.world.chunks().collect()
        } else {
            far::chunks_round(&self.world, middle)
        };
        chunks.sort_by_cached_key(away);
        chunks
    }

    /// A chunk as it is drawn, and what is wrong with it. A broken edge is what the user has come to see, so such a
    /// chunk is still drawn.
    pub(crate) fn drawn_chunk(&self, pos: ChunkPos) -> (Option<Arc<Chunk>>, Option<ChunkError>) {
        match self.terrain.chunk(pos) {
            Ok(chunk) => (Some(chunk), None),
            Err(error) => (self.world.unverified_chunk(pos).ok().map(Arc::new), Some(error)),
        }
    }

    /// The place among the entries of the one that a chunk belongs to.
    pub(crate) fn entry_at(&self, pos: ChunkPos) -> Option<usize> {
        let id = self.text.entry_at(&self.world, pos)?;
        self.entries.iter().position(|(other, _)| *other == id)
    }

    /// Whether each entry of another scene is in the same place among this one's: the same kit, and the same block.
    pub(crate) fn has_entries_of(&self, other: &Scene) -> bool {
        let entries = |scene: &Scene| {
            let kits = scene.entries.iter().map(|(id, recipe)| (*id, recipe.name().to_owned()));
            let blocks = scene.world.blocks().filter(|_| scene.world.layout() == LayoutKind::Blocks);
            (Vec::from_iter(kits), Vec::from_iter(blocks.map(|(_, extent)| extent.at)))
        };
        entries(self) == entries(other)
    }

    /// The name for a new file of this world, which is that of its first kit.
    pub(crate) fn free_name(&self) -> PathBuf {
        lone::free_name(self.entries.first().map_or("world", |(_, recipe)| recipe.name()))
    }

    pub(crate) fn describe(&self) -> Json {
        let Scene { world, surroundings, .. } = self;
        let endless = world.layout() == LayoutKind::Auto;
        let entry = |(id, recipe): &(EntryId, Recipe)| {
            let knobs =
                recipe.knobs().iter().filter(|(knob, _)| !(knob.is_block_key() || endless && knob.name == "clearing"));
            let knobs: Map<String, Json> = knobs.map(|(knob, value)| (knob.name.clone(), value_json(value))).collect();
            let label = format!("{id}: {}", recipe.name()).replace('`', "");
            json!({ "id": id.to_string(), "label": label, "kit": recipe.name(), "knobs": knobs })
        };
        let warnings = world.warnings();
        let more = (warnings.len() > MOST_WARNINGS).then(|| format!("and {} more", warnings.len() - MOST_WARNINGS));
        json!({
            "warnings": Json::from_iter(warnings.iter().take(MOST_WARNINGS).map(ToString::to_string).chain(more)),
            "settings": change::settings(world, self.text.pitch()),
            "entries": Json::from_iter(self.entries.iter().map(entry)),
            "tables": tables::describe(&self.text),
            "survey": tables::survey(world),
            "land": self.land,
            "extent": { "at": [world.extent().at.x, world.extent().at.z], "size": world.extent().size },
            "cells": editor::has_cells(&self.text),
            "kitFiles": Json::from_iter(self.text.registry().iter().filter(|kit| kit.sha256().is_some()).map(kit_json)),
            "contract": world.base().contract().number(),
            "layout": world.layout().name(),
            "sea": world.base().settings().sea_level,
            "openSea": surroundings.open_sea.is_some(),
            "cover": { "full": CoverRange::default().full, "end": CoverRange::default().end },
            "whole": surroundings.whole,
            "frame": { "middle": surroundings.middle, "radius": surroundings.radius },
        })
    }
}
