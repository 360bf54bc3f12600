//! A kit that is compiled in gives the same bits in every process, whatever that built before.
//!
//! A kit file needs no such check, since each of its chunks starts afresh.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use seamkit_contract::{Base, ChunkPos, Contract, Fault, Recipe};
use seamkit_report::seam_checks;
use seamkit_world::World;

use super::unless_faulty;
use crate::imprint::Imprint;
use crate::process::{Order, Task};
use crate::sweep::{Atlas, PROBES, Scene, probes};
use crate::tally::{Context, Tally};

/// Each of these must load the world.
const FOR_A_WORLD: [Order; 3] = [Order::Backwards; 3];

/// What is built in several processes.
pub(crate) struct Rerun<'a> {
    samples: Vec<Sample<'a>>,
    orders: Vec<Order>,
}

enum Sample<'a> {
    /// A kit's probe, and its index among the kit's.
    Probe(Scene, usize, Arc<Base>, &'a Atlas),
    Chunk(&'a World, ChunkPos),
}

/// What this process has built, before anything else.
pub(crate) struct FirstRun {
    imprints: Vec<Result<Imprint, Fault>>,
    ended: Duration,
}

impl<'a> Rerun<'a> {
    /// Of the probes of those of these kits that are compiled in.
    pub(crate) fn of_kits(
        kits: impl Iterator<Item = &'a Recipe>,
        only: Option<Contract>,
        atlas: &'a Atlas,
    ) -> Rerun<'a> {
        let probes =
            kits.filter(|kit| kit.sha256().is_none()).flat_map(|kit| probes(kit, only, atlas).into_iter().enumerate());
        let sample = |(n, probe): (usize, Scene)| {
            let base = probe.base(atlas);
            Sample::Probe(probe, n, base, atlas)
        };
        // Each process also has one chance in two to show the order of a `HashMap` of two entries.
        Rerun { samples: probes.map(sample).collect(), orders: (1..PROBES).map(Order::Before).collect() }
    }

    /// Of those of these chunks whose kits are compiled in.
    pub(crate) fn of_chunks(world: &'a World, chunks: impl Iterator<Item = ChunkPos>) -> Rerun<'a> {
        let compiled = chunks.filter(|&pos| world.block_at(pos).is_some_and(|block| block.recipe().sha256().is_none()));
        Rerun { samples: compiled.map(|pos| Sample::Chunk(world, pos)).collect(), orders: FOR_A_WORLD.into() }
    }

    /// Builds all of it in order. `case` is the one case that was asked for, if any.
    pub(crate) fn begin(&self, case: Option<&str>) -> FirstRun {
        FirstRun {
            imprints: self.samples.iter().map(|sample| sample.imprint(&sample.case(case))).collect(),
            ended: now(),
        }
    }

    /// What another process gives: an imprint for each sample that it built.
    pub(crate) fn again(&self, order: Order) -> Vec<Option<Imprint>> {
        let build = |sample: &Sample| {
            let is_wanted = match (order, sample) {
                (Order::Before(leader), &Sample::Probe(_, n, ..)) => n == leader || n == 0,
                _ => true,
            };
            is_wanted.then(|| sample.imprint("").ok())?
        };
        let mut imprints = Vec::from_iter(self.samples.iter().rev().map(build));
        imprints.reverse();
        imprints
    }

    /// Has other processes build it again, and compares.
    pub(crate) fn finish(&self, first: FirstRun, case: Option<&str>, task: &Task) -> Tally {
        let mut tally = Tally::default();
        if self.samples.is_empty() {
            return tally;
        }
        let run = |(n, &order): (usize, &Order)| {
            // A salt from the clock may count whole seconds.
            if n + 1 == self.orders.len() {
                thread::sleep(
                    Duration::from_secs(first.ended.as_secs() + 1).saturating_sub(now()).min(Duration::from_secs(1)),
                );
            }
            task.imprints(order)
        };
        let others = Vec::from_iter(self.orders.iter().enumerate().map(run));
        for (n, (sample, ours)) in self.samples.iter().zip(first.imprints).enumerate() {
            let case = sample.case(case);
            let context = sample.context(&case);
            // The survey reports a chunk's fault, with all the blocks that paint it.
            let ours =
                if matches!(sample, Sample::Chunk(..)) { ours.ok() } else { unless_faulty(ours, &context, &mut tally) };
            let Some(ours) = ours else { continue };
            for theirs in others.iter().filter_map(|other| other.get(n)?.as_ref()) {
                let flaw =
                    Imprint::compare([&ours, theirs], ["in one run", "in another"], "is not the same in every run");
                tally.note(&seam_checks::RERUN, &context, flaw);
            }
        }
        tally
    }
}

impl Sample<'_> {
    fn case(&self, asked: Option<&str>) -> String {
        match (asked, self) {
            (Some(case), _) => case.into(),
            (None, Sample::Probe(probe, ..)) => format!("rerun/{}", probe.kits().next().map_or("", Recipe::name)),
            (None, Sample::Chunk(..)) => "rerun".into(),
        }
    }

    fn context<'a>(&'a self, case: &'a str) -> Context<'a> {
        match self {
            Sample::Probe(probe, _, base, _) => probe.context(case, base),
            Sample::Chunk(world, pos) => Context::of_chunks(case, world, &[*pos]),
        }
    }

    fn imprint(&self, case: &str) -> Result<Imprint, Fault> {
        match self {
            Sample::Probe(probe, _, _, atlas) => Imprint::of_scene(probe, case, atlas),
            Sample::Chunk(world, pos) => Imprint::of_chunks(world, [*pos].into_iter(), &self.context(case)),
        }
    }
}

fn now() -> Duration {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default()
}
