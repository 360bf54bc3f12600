//! Which tables of a file stay, which go and which are new. The world and the file may both have changed.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use seamkit_contract::{Edit, EditId, Edits};

/// The edits of a world that its file held when it was loaded, or last saved. Clones of the world share it.
#[derive(Debug, Default)]
pub(crate) struct EditsOnDisk {
    loaded: Vec<Record>,
    /// By the file's name.
    saved: Mutex<BTreeMap<String, Vec<Record>>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Record {
    pub id: EditId,
    /// As the world has it.
    pub edit: Edit,
    /// As its table is read. A stamp may have been given a file.
    pub read: Edit,
}

impl EditsOnDisk {
    pub(crate) fn of(edits: &Edits) -> EditsOnDisk {
        let loaded = edits.iter().map(|(id, edit)| Record { id, edit: edit.clone(), read: edit.clone() });
        EditsOnDisk { loaded: loaded.collect(), saved: Mutex::default() }
    }

    pub(crate) fn get(&self, file: &str) -> Vec<Record> {
        self.saved.lock().unwrap_or_else(PoisonError::into_inner).get(file).unwrap_or(&self.loaded).clone()
    }

    pub(crate) fn set(&self, file: &str, records: Vec<Record>) {
        self.saved.lock().unwrap_or_else(PoisonError::into_inner).insert(file.into(), records);
    }
}

/// What to do to a file.
pub(crate) struct Merge {
    /// The tables that go, in order.
    pub removed: Vec<usize>,
    /// The world's edits that get a table at the end, in order.
    pub appended: Vec<usize>,
    /// Whether the file's edits will still differ from the world's, because someone changed the file.
    pub differs: bool,
}

/// `ours` are the world's edits, `on_disk` those that the file is known to have held, and `tables` those it holds now.
pub(crate) fn merge(ours: &[Record], on_disk: &[Record], tables: &[Edit]) -> Merge {
    let alive =
        |old: &Record| ours.binary_search_by_key(&old.id, |it| it.id).ok().filter(|&n| ours[n].edit == old.edit);
    // Each table is claimed once, and equal edits claim theirs in order.
    let mut free: Vec<usize> = (0..tables.len()).rev().collect();
    let mut claim = |edit: &Edit| free.iter().rposition(|&table| tables[table] == *edit).map(|at| free.remove(at));
    let (mut removed, mut homes, mut known) = (Vec::new(), vec![None; ours.len()], vec![false; ours.len()]);
    for old in on_disk {
        match (alive(old), claim(&old.read)) {
            // One that is known and has no table was deleted or changed in the file, and is not brought back.
            (Some(n), table) => (homes[n], known[n]) = (table, true),
            (None, table) => removed.extend(table),
        }
    }
    let mut appended = Vec::new();
    for (n, record) in ours.iter().enumerate() {
        homes[n] = if known[n] { homes[n] } else { claim(&record.read) };
        // Order counts, so once one is at the end, all after it must be.
        if homes[n].map_or(!known[n], |_| !appended.is_empty()) {
            removed.extend(homes[n]);
            appended.push(n);
        }
    }
    removed.sort_unstable();
    let kept = (0..tables.len()).filter(|table| removed.binary_search(table).is_err()).map(|table| &tables[table]);
    let differs = !kept.chain(appended.iter().map(|&n| &ours[n].read)).eq(ours.iter().map(|it| &it.read));
    Merge { removed, appended, differs }
}
