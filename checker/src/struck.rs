//! The kits that a run has given up on.

use std::collections::BTreeSet;
use std::sync::{PoisonError, RwLock};

use seamkit_contract::{Fault, FaultKind};

/// The kits that have hung or crashed. Each further chunk of theirs could take seconds, so none is built.
#[derive(Default)]
pub(crate) struct Struck(RwLock<BTreeSet<String>>);

impl Struck {
    pub(crate) fn has(&self, kit: &str) -> bool {
        self.0.read().unwrap_or_else(PoisonError::into_inner).contains(kit)
    }

    pub(crate) fn strike(&self, kit: &str) {
        self.0.write().unwrap_or_else(PoisonError::into_inner).insert(kit.into());
    }

    /// Passes on what was built, and strikes off a kit that hung or crashed at it.
    pub(crate) fn noting<T>(&self, built: Result<T, Fault>) -> Result<T, Fault> {
        built.inspect_err(|fault| {
            if matches!(fault.kind, FaultKind::Hang | FaultKind::Crash(_)) {
                self.strike(&fault.kit);
            }
        })
    }
}
