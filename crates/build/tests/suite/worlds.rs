//! Worlds and kits to build.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use seamkit_build::Build;
use seamkit_contract::prelude::*;
use seamkit_contract::{Base, BaseSettings, Brush, ChunkPos, Edit, Pitch, Recipe, Rivers};
use seamkit_formats::Format;
use seamkit_kits::{Forest, Reef};
use seamkit_world::{Extent, Placement, World, suitable_place};

/// Mid-grey ground, whose last pass raises the vertex at a position by one step, but only in the chunk to its east.
pub(crate) struct Grey(pub Option<Point>);

impl Kit for Grey {
    fn describe(&self) -> Description {
        Description::new("grey", "Bare ground")
    }

    fn features(&self, _: &Knobs) -> Vec<Feature> {
        Vec::new()
    }

    fn paint(&self, _: &Knobs, _: &Ground) -> Paint {
        Paint::new(Surface::Rock, rgb(0x808080))
    }

    fn last_pass(&self, _: &Knobs) -> Option<LastPass> {
        let target = self.0?;
        Some(LastPass::new(0, move |heights| {
            let count = heights.side() * heights.side();
            if heights.point(count / 2).chunk() == target.chunk() {
                let index = (0..count).find(|&index| heights.point(index) == target).unwrap();
                heights.raw_mut()[index] += Height::DELTA;
            }
        }))
    }
}

/// One block at the origin of a world with no water.
pub(crate) fn dry(kit: impl Kit + 'static, size: [u32; 2], pitch: Pitch) -> World {
    let mut settings = BaseSettings::new(u64::MAX);
    (settings.sea_level, settings.relief, settings.rivers) = (None, 0.1, Rivers::NONE);
    let block = Placement::new(Recipe::new(kit).unwrap(), Extent::new(ChunkPos::new(0, 0), size), pitch);
    World::from_blocks(Base::new(settings).unwrap(), vec![block]).unwrap()
}

/// Three blocks that fill 5 by 4 chunks across a shore, listed from the one at `first`.
pub(crate) fn coast(first: usize) -> World {
    let base = Base::from_seed(7);
    let shore = suitable_place(&base, &Description::new("shore", "").shore(-6.0..=-0.5), 1).unwrap();
    let block = |recipe, x, z, size| Placement::new(recipe, Extent::new(shore.offset(x, z), size), Pitch::Two);
    let mut blocks = vec![
        block(Recipe::new(Reef).unwrap().with("coral", 0.25).unwrap(), -2, -2, [2, 4]),
        block(Recipe::new(Forest).unwrap(), 0, -2, [3, 2]),
        block(Recipe::new(Reef).unwrap(), 0, 0, [3, 2]),
    ];
    blocks.rotate_left(first);
    World::from_blocks(base, blocks).unwrap()
}

/// 16 by 16 chunks of sea and woods at 4 m, with a hole: enough for a small preview to be drawn from sketches.
pub(crate) fn large_coast() -> World {
    let text = "seed = 2707\npitch = 4\n[auto]\nsize = 16\nkits = ['reef', 'forest']\n\
                [[edit]]\nkind = 'hole'\nat = [9, 9]\nradius = 5";
    World::from_toml(text, "world.toml", &seamkit_kits::bundled()).unwrap()
}

/// The default build, with a preview that is quick to draw.
pub(crate) fn quick_build(split: bool) -> Build {
    let mut build = Build::default();
    let preview = build.preview.as_mut().unwrap();
    (preview.width, preview.height, build.split) = (Some(160), Some(90), split);
    build
}

/// A [`quick_build`] of tiles, which trusts what an earlier one recorded.
pub(crate) fn tile_build(formats: &[Format]) -> Build {
    let mut build = quick_build(true);
    (build.formats, build.program) = (formats.into(), Some("tests".into()));
    build
}

/// Everything under a folder, with each file's bytes.
pub(crate) fn contents(folder: &Path) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = PathBuf::from(entry.file_name());
        if entry.path().is_dir() {
            found.extend(contents(&entry.path()).into_iter().map(|(inner, bytes)| (name.join(inner), bytes)));
        }
        found.insert(name, fs::read(entry.path()).ok());
    }
    found
}

/// Four chunks round the origin, at 4, 2, 1 and 4 m. A mound lies across them, a hole of 16 by 8 m across their
/// southern seam, and another takes all of the north-western one.
pub(crate) fn patchwork() -> World {
    let block =
        |(x, z, pitch)| Placement::new(Recipe::new(Forest).unwrap(), Extent::new(ChunkPos::new(x, z), [1; 2]), pitch);
    let blocks = [(-1, -1, Pitch::Four), (0, -1, Pitch::Two), (-1, 0, Pitch::One), (0, 0, Pitch::Four)];
    let mut world = World::from_blocks(Base::from_seed(7), blocks.map(block).into()).unwrap();
    for edit in [
        Edit::Raise { brush: Brush::circle(Point::new(40.0, 10.0), 50.0), height: 30.0 },
        Edit::Hole(Brush::rectangle(Point::new(0.0, 32.0), [16.0, 8.0])),
        Edit::Hole(Brush::rectangle(Point::new(-40.0, -40.0), [80.0, 80.0])),
    ] {
        world.add_edit(edit).unwrap();
    }
    world
}
