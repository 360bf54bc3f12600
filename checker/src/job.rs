//! One check as a worker does it: with what only other processes can show.

use std::collections::BTreeMap;

use seamkit_contract::{ChunkPos, Registry, Side};
use seamkit_world::{World, find_kit};

use crate::checker::Checker;
use crate::checks::rerun::Rerun;
use crate::error::CheckError;
use crate::process::{Outcome, Task};
use crate::struck::Struck;
use crate::survey::stream;
use crate::tally::Tally;

/// Of each kit of a world, about so many chunks are built in other processes.
const RERUN_CHUNKS: usize = 6;

/// A check, and the task that this process has in it. Without one, the check runs in this process alone.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub checker: &'a Checker<'a>,
    pub registry: &'a Registry,
    pub case: Option<&'a str>,
    pub task: Option<&'a Task>,
}

impl Job<'_> {
    /// Checks the named kits, or all.
    pub(crate) fn kits(&self, names: &[&str]) -> Result<Outcome, CheckError> {
        let (Job { checker, registry, case, .. }, struck) = (*self, self.struck());
        let named = names.iter().map(|name| find_kit(registry, name)).collect::<Result<Vec<_>, _>>()?;
        checker.refuse_unfit(&named)?;
        let again = case.and_then(|id| id.strip_prefix("rerun/")).filter(|_| self.task.is_some());
        let again = again.map(|kit| find_kit(registry, kit)).transpose()?;
        let is_chosen = |name: &str| match &again {
            Some(kit) => kit.name() == name,
            None => case.is_none() && (named.is_empty() || named.iter().any(|kit| kit.name() == name)),
        };
        let kits =
            registry.iter().filter(|kit| self.task.is_some() && is_chosen(kit.name()) && !struck.has(kit.name()));
        self.run(&Rerun::of_kits(kits, checker.contract, &checker.atlas), None, || match case {
            Some(_) if again.is_some() => Ok(Tally::of_cases(1)),
            Some(id) => checker.tally_of_case(registry, id, &struck),
            None => Ok(checker.tally_of_kits(registry, &named, &struck)),
        })
    }

    /// Checks a world. Unless it `is_on_disk`, no other process can load it.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command checks a world so"))]
    pub(crate) fn world(&self, world: &World, is_on_disk: bool) -> Result<Outcome, CheckError> {
        let (struck, chunk) = (self.struck(), self.case.filter(|&id| id != "rerun"));
        let chunk = chunk.map(|id| stream::chunk_of(world, id)).transpose()?;
        let samples = match chunk {
            _ if !is_on_disk || self.task.is_none() => Vec::new(),
            Some(pos) => vec![pos, Side::East.neighbour(pos), Side::South.neighbour(pos)],
            None => spread(world),
        };
        let is_sound = |&pos: &ChunkPos| !crate::survey::meets_struck(world, pos, &struck);
        self.run(&Rerun::of_chunks(world, samples.into_iter().filter(is_sound)), Some(world), || match chunk {
            Some(pos) => Ok(stream::survey(world, &[pos], &struck)),
            None if self.case.is_some() => Ok(Tally::of_cases(1)),
            None => Ok(stream::whole(world, &struck, self.checker.progress)),
        })
    }

    /// The verdict on a world that cannot be loaded, since one of its kits ended a worker while it was set up.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command checks a world so"))]
    pub(crate) fn unloadable(&self) -> Option<Outcome> {
        let death = self.task?.deaths.iter().find(|death| death.is_outside_cases())?;
        Some(death.tally(self.registry, None).report(&self.checker.command).into())
    }

    fn run(
        &self,
        rerun: &Rerun,
        world: Option<&World>,
        sweep: impl FnOnce() -> Result<Tally, CheckError>,
    ) -> Result<Outcome, CheckError> {
        let Some(task) = self.task else { return Ok(sweep()?.report(&self.checker.command).into()) };
        if let Some(order) = task.again {
            return Ok(Outcome::Imprints(rerun.again(order)));
        }
        let first = rerun.begin(self.case);
        let tally = sweep()?.merge(rerun.finish(first, self.case, task));
        let deaths = task.deaths.iter().map(|death| death.tally(self.registry, world));
        Ok(deaths.fold(tally, Tally::merge).report(&self.checker.command).into())
    }

    fn struck(&self) -> Struck {
        let struck = Struck::default();
        self.task.iter().flat_map(|task| &task.deaths).for_each(|death| struck.strike(death.kit()));
        struck
    }
}

/// A few chunks of each kit, spread evenly over all of that kit's.
fn spread(world: &World) -> Vec<ChunkPos> {
    let mut of_kits: BTreeMap<&str, Vec<ChunkPos>> = BTreeMap::new();
    for (pos, block) in stream::chunks(world).filter_map(|pos| Some((pos, world.block_at(pos)?))) {
        of_kits.entry(block.recipe().name()).or_default().push(pos);
    }
    let some = |chunks: Vec<ChunkPos>| {
        let stride = chunks.len().div_ceil(RERUN_CHUNKS);
        chunks.into_iter().skip(stride / 2).step_by(stride)
    };
    of_kits.into_values().flat_map(some).collect()
}
