//! Running the checks.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;
use seamkit_contract::{ChunkPos, Contract, Recipe, Registry};
use seamkit_world::{World, find_kit};

use crate::error::CheckError;
use crate::report::Report;
use crate::reproduce::Reproduce;
use crate::struck::Struck;
use crate::survey::stream;
use crate::sweep::{self, Atlas, Case};
use crate::tally::Tally;

/// How many times a deep run goes through the sweep, each time with other seeds and settings.
const DEEP_ROUNDS: usize = 8;
/// A lone case is run until it fails, up to so many times: a kit that differs from run to run may pass it by chance.
const TRIES: usize = 12;

/// Checks kits and worlds, on rayon's threads. Their number changes nothing in a [`Report`].
///
/// A checker and its clones keep the bases that they have made, so a second run is quicker than the first.
///
/// It works in this process. So it cannot outlive a kit that is compiled in and hangs or aborts, nor see that such a
/// kit differs from run to run. [`assert_kit`](crate::assert_kit) and `seamkit check` can.
///
/// A kit's panic becomes a finding. To keep it off standard error, the first run wraps the process's panic hook; every
/// other panic still reaches the hook that was there.
///
/// ```
/// # use seamkit_checker::Checker;
/// # let kits = seamkit_kits::bundled();
/// let report = Checker::new().case(&kits, "knob/forest/moss")?;
/// assert!(report.passed(), "{report}");
/// # Ok::<(), seamkit_checker::CheckError>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Checker<'a> {
    deep: bool,
    /// The one contract that kits are checked in, if not in all.
    pub(crate) contract: Option<Contract>,
    pub(crate) command: Reproduce,
    pub(crate) progress: &'a (dyn Fn(u64, u64) + Sync),
    pub(crate) atlas: Arc<Atlas>,
    /// The kits that are compiled in, which a kit file of the same description must agree with.
    pub(crate) twins: Registry,
}

impl<'a> Checker<'a> {
    /// A checker that runs the default sweep.
    pub fn new() -> Checker<'a> {
        Checker {
            deep: false,
            contract: None,
            command: Reproduce::default(),
            progress: &|_, _| {},
            atlas: Arc::default(),
            twins: Registry::new(),
        }
    }

    /// Whether to go through the sweep eight times, with more seeds and settings.
    pub fn deep(self, deep: bool) -> Checker<'a> {
        Checker { deep, ..self }
    }

    /// Checks kits in this contract alone. Without it, each is checked in every contract that it works in. A world and a
    /// case's id name their own.
    pub fn contract(self, contract: Contract) -> Checker<'a> {
        Checker { contract: Some(contract), ..self }
    }

    /// The shell command that runs this check, to which a finding adds `--case ID`. For a world it must name the
    /// world's file. The default is `cargo run -- check`.
    pub fn command(self, command: impl Into<String>) -> Checker<'a> {
        Checker { command: Reproduce::by_flag(command.into()), ..self }
    }

    /// Calls `progress(done, total)` as cases finish, from any thread. The total grows as each contract's cases are planned.
    pub fn progress(self, progress: &'a (dyn Fn(u64, u64) + Sync)) -> Checker<'a> {
        Checker { progress, ..self }
    }

    /// Checks the named kits against every kit of the registry. No names means all of them.
    ///
    /// # Errors
    /// If the registry has no kit of one of the names, or that kit does not work in the [contract](Checker::contract).
    pub fn kits(&self, registry: &Registry, names: &[&str]) -> Result<Report, CheckError> {
        let named = names.iter().map(|name| find_kit(registry, name)).collect::<Result<Vec<_>, _>>()?;
        self.refuse_unfit(&named)?;
        Ok(self.tally_of_kits(registry, &named, &Struck::default()).report(&self.command))
    }

    pub(crate) fn refuse_unfit<'k>(&self, kits: impl IntoIterator<Item = &'k Recipe>) -> Result<(), CheckError> {
        match kits.into_iter().find(|kit| sweep::contracts(kit, self.contract).next().is_none()) {
            Some(kit) => Err(CheckError::Contract { kit: kit.name().into(), needs: kit.description().contract }),
            None => Ok(()),
        }
    }

    pub(crate) fn tally_of_kits(&self, registry: &Registry, named: &[Recipe], struck: &Struck) -> Tally {
        let chosen = |name: &str| named.is_empty() || named.iter().any(|kit| kit.name() == name);
        let (trials, done) = (sweep::trials(registry, &self.twins, &chosen, self.contract), AtomicU64::new(0));
        let (rounds, mut tally) = (if self.deep { DEEP_ROUNDS } else { 1 }, Tally::default());
        for &contract in Contract::ALL.iter().filter(|&&it| self.contract.is_none_or(|only| it == only)) {
            // A later contract costs more, and would mostly find the same mistakes again.
            let is_open = |name: &str| chosen(name) && !struck.has(name) && !tally.blames(name);
            let cases = sweep::plan(registry, &is_open, rounds, contract, &self.atlas);
            tally = tally.merge(self.tally_of(&cases, struck, &done, trials.len()));
        }
        tally.merge(self.tally_of(&trials, struck, &done, 0))
    }

    /// `done` counts the cases of a run, and `later` more are known to follow these.
    fn tally_of(&self, cases: &[Case], struck: &Struck, done: &AtomicU64, later: usize) -> Tally {
        let total = done.load(Ordering::Relaxed) + (cases.len() + later) as u64;
        let run = |(n, case): (usize, &Case)| {
            let tally = case.run(self.contract, &self.atlas, struck);
            (self.progress)(done.fetch_add(1, Ordering::Relaxed) + 1, total);
            (n, tally)
        };
        // Cases at one place run together, while its base is cached. They are still reported in the order of the plan.
        let mut queue = Vec::from_iter(cases.iter().enumerate());
        queue.sort_by_key(|(_, case)| case.place());
        let tallies: BTreeMap<usize, Tally> = queue.into_par_iter().map(run).collect();
        tallies.into_values().fold(Tally::default(), Tally::merge)
    }

    /// Runs the one case that a [`Finding`](crate::Finding) about kits names.
    ///
    /// # Errors
    /// If `id` is not a case of this registry's kits.
    pub fn case(&self, registry: &Registry, id: &str) -> Result<Report, CheckError> {
        Ok(self.tally_of_case(registry, id, &Struck::default())?.report(&self.command))
    }

    pub(crate) fn tally_of_case(&self, registry: &Registry, id: &str, struck: &Struck) -> Result<Tally, CheckError> {
        let case = Case::parse(id, registry, &self.twins)?;
        if let Case::Knob(kit, _) | Case::Portable(kit, _) | Case::Assets(kit) = &case {
            self.refuse_unfit([kit])?;
        }
        let may_vary = matches!(&case, Case::Scene(scene) if scene.has_compiled_kit());
        let run = || case.run(self.contract, &self.atlas, struck);
        let failure = (1..if may_vary { TRIES } else { 1 }).map(|_| run()).find(Tally::has_findings);
        Ok(failure.unwrap_or_else(run))
    }

    /// Checks every chunk, seam, corner and chunk line of a world, in bounded memory. Each chunk is a case. Of an
    /// endless world, it checks 24 squares of 6 by 6 chunks that lie on seams.
    pub fn world(&self, world: &World) -> Report {
        stream::whole(world, &Struck::default(), self.progress).report(&self.command)
    }

    /// Checks some chunks of a world, and where they touch the chunks to their east and south. Memory grows with the
    /// list. Places outside the world are passed over.
    pub fn chunks(&self, world: &World, chunks: &[ChunkPos]) -> Report {
        let mut chunks = Vec::from_iter(chunks.iter().copied().filter(|&pos| world.block_at(pos).is_some()));
        chunks.sort_unstable();
        chunks.dedup();
        stream::survey(world, &chunks, &Struck::default()).report(&self.command)
    }

    /// Runs the one case that a [`Finding`](crate::Finding) about this world names.
    ///
    /// # Errors
    /// If `id` names no chunk of the world.
    pub fn world_case(&self, world: &World, id: &str) -> Result<Report, CheckError> {
        Ok(stream::survey(world, &[stream::chunk_of(world, id)?], &Struck::default()).report(&self.command))
    }
}

impl Default for Checker<'_> {
    fn default() -> Self {
        Checker::new()
    }
}

impl fmt::Debug for Checker<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checker").field("deep", &self.deep).field("command", &self.command).finish_non_exhaustive()
    }
}
