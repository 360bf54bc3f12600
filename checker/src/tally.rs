//! Gathering what the checks see into a report.

use std::collections::{BTreeMap, BTreeSet};

use seamkit_contract::{Base, ChunkPos, Contract, Pitch, Recipe};
use seamkit_report::{Check, Severity};
use seamkit_world::World;

use crate::finding::{Finding, Flaw};
use crate::report::{Pair, Report};
use crate::reproduce::Reproduce;
use crate::survey::same_block;

/// The results of some cases. It keeps one finding for each fault, so its size does not grow with their number.
#[derive(Default)]
pub(crate) struct Tally {
    cases: u64,
    contracts: BTreeSet<Contract>,
    /// Whether the cases are only some of a world's chunks.
    pub is_sample: bool,
    runs: BTreeMap<&'static str, u64>,
    /// The vertices compared and the largest difference, for each ordered pair of kits.
    seams: BTreeMap<[String; 2], (u64, f64)>,
    findings: BTreeMap<Cause, Finding>,
}

/// What a check was looking at.
pub(crate) struct Context<'a> {
    pub case: &'a str,
    pub base: &'a Base,
    pub kits: Vec<&'a Recipe>,
    /// The pitch of each kit's block.
    pub pitches: Vec<Pitch>,
}

impl<'a> Context<'a> {
    /// The blocks that hold any of these chunks, each once. The first chunk must be in the world.
    pub(crate) fn of_chunks(case: &'a str, world: &'a World, chunks: &[ChunkPos]) -> Context<'a> {
        let is_new = |&n: &usize| !chunks[..n].iter().any(|&earlier| same_block(world, earlier, chunks[n]));
        let blocks = (0..chunks.len()).filter(is_new).filter_map(|n| world.block_at(chunks[n]));
        let (kits, pitches) = blocks.map(|block| (block.recipe(), block.pitch())).unzip();
        Context { case, base: world.base(), kits, pitches }
    }
}

/// Findings with the same cause are repeats of one fault.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Cause {
    check: &'static str,
    suspects: Vec<String>,
    part: String,
}

impl Tally {
    pub(crate) fn of_cases(cases: usize) -> Tally {
        Tally { cases: cases as u64, ..Tally::default() }
    }

    /// Records that a check ran, and what it found.
    pub(crate) fn note(&mut self, check: &'static Check, context: &Context, flaw: Option<Flaw>) {
        *self.runs.entry(check.id).or_default() += 1;
        self.contracts.insert(context.base.contract());
        let Some(Flaw { message, at, values, culprit, part, .. }) = flaw else { return };
        let everyone = || context.kits.iter().map(|kit| kit.name().to_owned()).collect();
        let mut suspects = culprit.map_or_else(everyone, |kit| vec![kit]);
        suspects.sort();
        suspects.dedup();
        let finding = Finding {
            check,
            message,
            kits: context.kits.iter().copied().cloned().collect(),
            base: context.base.settings().clone(),
            pitches: context.pitches.clone(),
            position: at,
            values,
            case: context.case.into(),
            command: String::new(),
            count: 1,
            files: Vec::new(),
        };
        self.add(Cause { check: check.id, suspects, part }, finding);
    }

    pub(crate) fn has_findings(&self) -> bool {
        !self.findings.is_empty()
    }

    /// Whether an error is this kit's alone.
    pub(crate) fn blames(&self, kit: &str) -> bool {
        self.findings.iter().any(|(cause, it)| it.check.severity == Severity::Error && cause.suspects == [kit])
    }

    /// Records a piece of seam for the matrix.
    pub(crate) fn seam(&mut self, kits: [String; 2], vertices: u64, difference: f64) {
        let (count, largest) = self.seams.entry(kits).or_default();
        (*count, *largest) = (*count + vertices, largest.max(difference));
    }

    /// Both tallies as one. It is associative, so rayon may split the work anywhere.
    pub(crate) fn merge(mut self, later: Tally) -> Tally {
        self.cases += later.cases;
        self.is_sample |= later.is_sample;
        self.contracts.extend(later.contracts);
        later.runs.into_iter().for_each(|(check, runs)| *self.runs.entry(check).or_default() += runs);
        later.seams.into_iter().for_each(|(kits, (vertices, largest))| self.seam(kits, vertices, largest));
        later.findings.into_iter().for_each(|(cause, finding)| self.add(cause, finding));
        self
    }

    pub(crate) fn report(mut self, command: &Reproduce) -> Report {
        self.narrow_suspects();
        let mut findings: Vec<Finding> = self.findings.into_values().collect();
        findings.sort_by_key(|finding| Check::ALL.iter().position(|&check| check == finding.check));
        for finding in &mut findings {
            finding.command = command.case(&finding.case);
            finding.files = finding.kits.iter().map(|kit| command.files.get(kit.name()).cloned()).collect();
        }
        let pair = |(kits, (vertices, largest_difference))| Pair { kits, vertices, largest_difference };
        let checks = Check::ALL.iter().filter_map(|&check| Some((check, *self.runs.get(check.id)?))).collect();
        Report {
            cases: self.cases,
            is_sample: self.is_sample,
            contracts: self.contracts.into_iter().collect(),
            checks,
            matrix: self.seams.into_iter().map(pair).collect(),
            findings,
        }
    }

    fn add(&mut self, cause: Cause, finding: Finding) {
        let count = finding.count;
        self.findings.entry(cause).and_modify(|first| first.count += count).or_insert(finding);
    }

    /// A kit that fails a check by itself explains why it fails that check beside others. So does one whose edge is
    /// off the base, whatever the check.
    fn narrow_suspects(&mut self) {
        let shared: Vec<Cause> = self.findings.keys().filter(|cause| cause.suspects.len() > 1).cloned().collect();
        let broken = self.findings.keys().filter(|cause| cause.check == "edge-base");
        let broken: Vec<Vec<String>> = broken.map(|cause| cause.suspects.clone()).collect();
        for cause in shared {
            let mut alone = cause.suspects.iter().map(|kit| Cause { suspects: vec![kit.clone()], ..cause.clone() });
            if let Some(alone) =
                alone.find(|alone| self.findings.contains_key(alone) || broken.contains(&alone.suspects))
                && let Some(repeat) = self.findings.remove(&cause)
            {
                self.add(alone, repeat);
            }
        }
    }
}
