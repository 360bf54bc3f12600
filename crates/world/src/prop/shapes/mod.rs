//! The built-in props: which function shapes each, and how far its levels reach.

mod broadleaf;
mod cactus;
mod conifer;
mod dice;
mod draft;
mod flowers;
mod grasses;
mod herbs;
mod litter;
mod look;
mod palm;
mod rock;
mod sea_life;
mod wood;

use std::sync::{Arc, OnceLock};

use seamkit_contract::{CoverKind, Model, Seed};

use self::dice::Dice;
use self::draft::Draft;
use super::{Prop, PropLevel};

/// Shapes one level of one variant. All levels of a variant get the same dice.
type Shape = fn(&mut Draft, &mut Dice);

pub(super) fn stand_in(model: Model) -> Arc<Prop> {
    const TREE: &[f32] = &[30.0, 90.0, 300.0];
    static MADE: [OnceLock<Arc<Prop>>; Model::ALL.len()] = [const { OnceLock::new() }; _];
    let (shape, variants, height, reaches): (Shape, _, _, &[f32]) = match model {
        Model::Conifer => (conifer::conifer, 4, Some(9.0), TREE),
        Model::Broadleaf => (broadleaf::broadleaf, 4, Some(7.0), TREE),
        Model::Palm => (palm::palm, 3, Some(7.0), TREE),
        Model::DeadTree => (wood::dead_tree, 3, Some(5.0), TREE),
        Model::Bush => (broadleaf::bush, 3, Some(1.2), &[16.0, 45.0, 110.0]),
        Model::Cactus => (cactus::cactus, 4, Some(3.5), &[25.0, 100.0]),
        Model::Grass => (grasses::tuft, 3, Some(0.5), &[12.0, 30.0]),
        Model::Reeds => (grasses::rushes, 3, Some(1.4), &[16.0, 45.0]),
        Model::Flowers => (flowers::posy, 3, Some(0.5), &[12.0, 30.0]),
        Model::Log => (wood::log, 3, None, &[25.0, 80.0]),
        Model::BranchCoral => (sea_life::branch_coral, 3, Some(1.3), &[15.0, 45.0]),
        Model::FanCoral => (sea_life::fan_coral, 3, Some(1.4), &[15.0, 45.0]),
        Model::Shell => (sea_life::shell, 3, None, &[5.0, 15.0]),
        _ => (rock::boulder, 5, Some(1.0), &[22.0, 90.0]),
    };
    MADE[model as usize].get_or_init(|| make(model.name(), shape, variants, height, reaches, None)).clone()
}

pub(super) fn cover(kind: CoverKind) -> Arc<Prop> {
    static MADE: [OnceLock<Arc<Prop>>; CoverKind::ALL.len()] = [const { OnceLock::new() }; _];
    let shape: Shape = match kind {
        CoverKind::Tussock => grasses::tussock,
        CoverKind::Flowers => flowers::flowers,
        CoverKind::Wheat => grasses::wheat,
        CoverKind::Greens => herbs::greens,
        CoverKind::Fern => herbs::fern,
        CoverKind::Heather => herbs::heather,
        CoverKind::Reeds => grasses::reeds,
        CoverKind::Pebbles => litter::pebbles,
        CoverKind::Twigs => litter::twigs,
        CoverKind::Seaweed => herbs::seaweed,
        _ => grasses::grass,
    };
    // These two grow about 10 to a square metre.
    let spacing = matches!(kind, CoverKind::Grass | CoverKind::Wheat).then_some(0.32);
    MADE[kind as usize].get_or_init(|| make(kind.name(), shape, 3, Some(kind.height()), &[9.0, 24.0], spacing)).clone()
}

/// `reaches` has the metres up to which each level but the last is drawn, at a scale of 1.
fn make(
    name: &str,
    shape: Shape,
    variants: usize,
    height: Option<f32>,
    reaches: &[f32],
    spacing: Option<f32>,
) -> Arc<Prop> {
    let level = |variant: usize, level: usize| {
        let mut draft = Draft::new(variant, level);
        shape(&mut draft, &mut Dice::new(Seed::new(0).named(name).nth(variant as u64)));
        let mut parts = draft.finish(height);
        look::balance(&mut parts, spacing);
        PropLevel { parts, coverage: 0.0 }
    };
    let levels = |variant| (0..=reaches.len()).map(|n| level(variant, n)).collect();
    let mut prop = Prop::new((0..variants).map(levels).collect());
    let size = prop.size();
    for (level, reach) in prop.variants.iter_mut().flat_map(|levels| levels.iter_mut().zip(reaches)) {
        level.coverage = size / reach;
    }
    Arc::new(prop)
}
