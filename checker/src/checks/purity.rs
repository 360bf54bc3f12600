//! A chunk is a pure function of its world.

use std::sync::Arc;
use std::thread;

use seamkit_contract::{Base, Chunk, ChunkPos, Contract, Fault, Pitch};
use seamkit_report::reading;
use seamkit_world::World;

use crate::finding::Flaw;
use crate::process::within;
use crate::survey::{Attribute, build};
use crate::sweep::Scene;
use crate::tally::Context;

/// Builds the scene again: as it is, in another order, on other threads and at another pitch. `world` is the scene as it
/// was first set up, on `base`.
pub(crate) fn inspect(
    scene: &Scene,
    world: &World,
    base: &Arc<Base>,
    context: &Context,
) -> Result<Option<Flaw>, Fault> {
    let order: Vec<ChunkPos> = world.chunks().collect();
    let first = build_all(world, &order)?;
    let mut rebuilt = Vec::new();
    if scene.has_compiled_kit() {
        // A base of its own starts with a cold cache. In contract 2 that costs more than all the rest of the case.
        let cold = match base.contract() {
            Contract::One => Base::new(base.settings().clone()).expect("the settings have made a base before").into(),
            _ => base.clone(),
        };
        let backwards: Vec<ChunkPos> = order.iter().rev().copied().collect();
        rebuilt = vec![
            ("again".to_owned(), build_all(world, &order)?),
            ("in another order".to_owned(), build_all(&scene.joined(&cold)?, &backwards)?.into_iter().rev().collect()),
            ("on other threads".to_owned(), build_at_once(world, &order, context)?),
        ];
    }
    let other = Pitch::ALL[(scene.pitches[0] as usize + 1) % Pitch::ALL.len()];
    let finer_or_coarser = Scene { pitches: [other; 2], ..scene.clone() }.joined(base)?;
    rebuilt.push((format!("at a pitch of {other} m"), build_all(&finer_or_coarser, &order)?));
    Ok(rebuilt.iter().find_map(|(how, chunks)| first.iter().zip(chunks).find_map(|(a, b)| compare(a, b, how))))
}

fn build_all(world: &World, order: &[ChunkPos]) -> Result<Vec<Chunk>, Fault> {
    order.iter().map(|&pos| build::chunk(world, pos)).collect()
}

/// Builds each chunk on a new thread.
fn build_at_once(world: &World, order: &[ChunkPos], context: &Context) -> Result<Vec<Chunk>, Fault> {
    thread::scope(|scope| {
        let threads: Vec<_> =
            order.iter().map(|&pos| scope.spawn(move || within(context, || build::chunk(world, pos)))).collect();
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
}

pub(super) fn compare(first: &Chunk, second: &Chunk, how: &str) -> Option<Flaw> {
    let (what, index, [a, b]) = if first.pitch == second.pitch {
        Attribute::first_unequal_in(first, second).or_else(|| unequal_scatter(first, second))?
    } else {
        unequal_height(first, second)?
    };
    let values = [reading("at first", a), reading(how, b)];
    Some(Flaw::new(format!("`{}` changes its {what} when built {how}", first.kit()), first.point(index), values))
}

/// Tells the first instance that differs. It gives the chunk's first vertex as the place.
fn unequal_scatter(first: &Chunk, second: &Chunk) -> Option<(&'static str, usize, [String; 2])> {
    if first.scatter == second.scatter {
        return None;
    }
    let [ours, theirs] = [first, second].map(|chunk| {
        let lists = chunk.scatter.iter();
        Vec::from_iter(lists.flat_map(|list| list.instances.iter().map(move |instance| (&list.layer, instance))))
    });
    let same = ours.iter().zip(&theirs).take_while(|(a, b)| a == b).count();
    let values = [ours.get(same), theirs.get(same)].map(|found| match found {
        Some((layer, it)) => format!("`{}` at {:?}, scaled by {}, in {}", layer.name, it.position, it.scale, it.tint),
        None => "no more instances".into(),
    });
    Some(("scatter", 0, values))
}

/// Compares the vertices that both pitches have. Normals and paint follow the slope between vertices, so may differ.
fn unequal_height(first: &Chunk, second: &Chunk) -> Option<(&'static str, usize, [String; 2])> {
    let cells = first.pitch.cells().min(second.pitch.cells());
    let index = |chunk: &Chunk, n: usize| {
        let stride = chunk.pitch.cells() / cells;
        (n / (cells + 1) * chunk.side() + n % (cells + 1)) * stride
    };
    let heights = |n| [first, second].map(|chunk| chunk.heights[index(chunk, n)]);
    let n = (0..(cells + 1) * (cells + 1)).find(|&n| heights(n)[0] != heights(n)[1])?;
    Some(("height", index(first, n), heights(n).map(|height| format!("{} m", height.to_num::<f64>()))))
}
