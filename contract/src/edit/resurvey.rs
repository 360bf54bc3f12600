//! Changing a list of edits, and surveying again whatever rested on what has changed.
//!
//! Each entry is a pure function of the world, of the entries before it, and of what the later roads and sites ask for.
//! So the result never depends on the order of the calls that made the list.

use std::sync::Arc;

use super::bounds::Bounds;
use super::list::{EditId, Edits, Stage};
use super::prepared::{Plan, PreparedEdit, Work};
use super::setting::Setting;
use super::unedited::Unedited;
use super::{Edit, EditError, Route, SitePlan};
use crate::base::Base;
use crate::deferred::in_the_decoders;
use crate::fingerprint::bytes;
use crate::position::ChunkPos;
use crate::sort;
use crate::units::Pitch;
use crate::version::Contract;

/// A site, a route or an edit that cannot be built as it was asked for.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Unmet {
    /// Which.
    pub subject: Subject,
    /// What is wrong.
    pub error: EditError,
}

/// A site, a route or an edit, by its place among those of its sort, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// A site.
    Site(usize),
    /// A route, and the place of the stop from which its leg starts.
    Route(usize, usize),
    /// An edit.
    Edit(usize),
}

impl Edits {
    /// Adds an edit after the others, and fits it to a base that has no kits on it.
    ///
    /// # Errors
    /// If a value is out of range or, from contract 2 on, a road cannot keep its grade. The list is then as it was.
    pub fn push(&mut self, edit: Edit, base: &Base) -> Result<EditId, EditError> {
        add_edit(self, edit, &Unedited::bare(base))
    }

    /// Takes an edit away, if it is there. A road that rested on it keeps its heights until the next [`Edits::push`], or
    /// [`Edits::on`].
    pub fn remove(&mut self, id: EditId) -> Option<Edit> {
        self.take(self.index_of(id).filter(|_| id.0 == Stage::Edit)?).plan.edit().cloned()
    }

    /// The same edits, with the same ids, fitted to another base that has no kits on it.
    #[must_use]
    pub fn on(&self, base: &Base) -> Edits {
        let mut edits = self.clone();
        refit(&mut edits, &Unedited::bare(base));
        edits
    }

    fn add(&mut self, plans: Vec<Plan>, ground: &Unedited) -> Result<Vec<EditId>, EditError> {
        let checked = plans.into_iter().map(PreparedEdit::checked).collect::<Result<Vec<_>, _>>()?;
        let ids = Vec::from_iter(checked.into_iter().map(|prepared| self.enter(prepared)));
        let Some(Unmet { subject, mut error }) = self.try_settle(ground) else { return Ok(ids) };
        if ids.iter().all(|&id| self.index_of(id).map(|place| self.subject(place)) != Some(subject)) {
            error.value = format!("{} in {subject}, which this changes", error.value);
        }
        for id in ids {
            if let Some(place) = self.index_of(id) {
                self.take(place);
            }
        }
        self.settle(ground);
        Err(error)
    }

    fn enter(&mut self, prepared: PreparedEdit) -> EditId {
        let prepared = Arc::new(prepared);
        let id = self.insert(prepared.clone());
        self.stale.push(id);
        self.reconsider(&prepared.plan);
        id
    }

    fn take(&mut self, place: usize) -> Arc<PreparedEdit> {
        let (id, old) = (self.entries[place].0, self.replace(place, None));
        self.disturb(id, old.bounds);
        self.reconsider(&old.plan);
        old
    }

    /// Marks those after `id` that have read some ground.
    fn disturb(&mut self, id: EditId, bounds: Bounds) {
        self.stale.extend(self.readers.meeting(bounds).filter(|&&reader| reader > id));
    }

    /// Marks those that look ahead to a plan which has come or gone.
    fn reconsider(&mut self, plan: &Plan) {
        if plan.site().is_some() {
            let first_edit = self.first(Stage::Edit);
            self.stale.extend(self.entries[..first_edit].iter().map(|(id, _)| *id));
        }
        if let Some(road) = plan.road() {
            let is_fixed = !road.fixed().is_empty();
            self.stale.extend(self.readers.meeting(road.bounds()).filter(|id| is_fixed || id.0 == Stage::Leg));
        }
    }

    /// Surveys all that is stale, whatever comes of it.
    fn settle(&mut self, ground: &Unedited) {
        while self.try_settle(ground).is_some() {}
    }

    /// Surveys all that is stale. It stops at one that has newly become unmet, unless that is a road of contract 1.
    fn try_settle(&mut self, ground: &Unedited) -> Option<Unmet> {
        let mut sorted = 0;
        loop {
            if self.stale.len() > sorted {
                sort::by(&mut self.stale, |a, b| b.cmp(a));
                self.stale.dedup();
            }
            let id = self.stale.pop()?;
            sorted = self.stale.len();
            let Some(place) = self.index_of(id) else { continue };
            let new = Arc::new(self.entries[place].1.surveyed(&Setting::new(ground, self, place)));
            let old = self.replace(place, Some(new.clone()));
            if matches!(old.work, Work::Nothing) || !same(&old, &new) {
                self.disturb(id, old.bounds);
                self.disturb(id, new.bounds);
            }
            let is_strict = ground.base.contract() != Contract::One || id.0 != Stage::Edit;
            if let Some(error) = new.unmet.clone().filter(|_| is_strict && old.unmet.is_none()) {
                return Some(Unmet { subject: self.subject(place), error });
            }
        }
    }

    fn subject(&self, place: usize) -> Subject {
        match &self.entries[place].1.plan {
            Plan::Site(_) => Subject::Site(place),
            Plan::Leg(leg) => Subject::Route(leg.route, leg.first),
            Plan::Edit(_) => Subject::Edit(place - self.first(Stage::Edit)),
        }
    }
}

/// Whether two surveys of one plan on one base do the same.
fn same(a: &PreparedEdit, b: &PreparedEdit) -> bool {
    !matches!(a.work, Work::Road(_) | Work::Site(_) | Work::Smooth(..) | Work::Nothing) || bytes(a) == bytes(b)
}

/// [`Edits::push`], on the ground of a whole world.
///
/// # Errors
/// As that.
pub fn add_edit(edits: &mut Edits, edit: Edit, ground: &Unedited) -> Result<EditId, EditError> {
    Ok(edits.add(vec![Plan::Edit(edit)], ground)?[0])
}

/// Surveys all of a list again, on another ground.
pub fn refit(edits: &mut Edits, ground: &Unedited) {
    edits.stale = edits.entries.iter().map(|(id, _)| *id).collect();
    edits.settle(ground);
}

/// Adds a site after the others. The list is as it was after an error.
///
/// # Errors
/// If a value is out of range, its name is taken, or it cannot be level and dry.
pub fn add_site(edits: &mut Edits, site: SitePlan, ground: &Unedited) -> Result<(), EditError> {
    edits.add(vec![Plan::Site(site)], ground).map(drop)
}

/// Adds a route after the others. The list is as it was after an error.
///
/// # Errors
/// If a value is out of range, a stop is unknown, or there is no way.
pub fn add_route(edits: &mut Edits, route: &Route, ground: &Unedited) -> Result<(), EditError> {
    let last = edits.entries[..edits.first(Stage::Edit)].last().map(|(_, it)| &it.plan);
    let place = if let Some(Plan::Leg(leg)) = last { leg.route + 1 } else { 0 };
    edits.add(route.legs(place)?.into_iter().map(Plan::Leg).collect(), ground).map(drop)
}

/// Surveys again what rested on the edits that were [removed](Edits::remove).
pub fn resurvey(edits: &mut Edits, ground: &Unedited) {
    edits.settle(ground);
}

/// A list of just these. Whatever `old`, which is fitted to the same ground, has surveyed already is not surveyed again.
///
/// # Errors
/// With the first that has a value out of range or, from contract 2 on, cannot be built.
pub fn replan(
    old: &Edits,
    (sites, routes, edits): (Vec<SitePlan>, Vec<Route>, Vec<Edit>),
    ground: &Unedited,
) -> Result<Edits, Unmet> {
    let mut plans = Vec::from_iter(sites.iter().cloned().enumerate().map(|(n, it)| (Subject::Site(n), Plan::Site(it))));
    for (n, route) in routes.iter().enumerate() {
        let legs = route.legs(n).map_err(|error| Unmet { subject: Subject::Route(n, 0), error })?;
        for leg in legs {
            let subject = Subject::Route(n, leg.first);
            in_the_decoders(|| leg.check_among(&sites)).map_err(|error| Unmet { subject, error })?;
            plans.push((subject, Plan::Leg(leg)));
        }
    }
    plans.extend(edits.into_iter().enumerate().map(|(n, it)| (Subject::Edit(n), Plan::Edit(it))));

    // What has changed lies between a start and an end that have not.
    let is_kept =
        |(new, old): (&(Subject, Plan), &(EditId, Arc<PreparedEdit>))| new.1 == old.1.plan && old.1.unmet.is_none();
    let start = plans.iter().zip(&old.entries).take_while(|&pair| is_kept(pair)).count();
    let end = plans[start..].iter().rev().zip(old.entries[start..].iter().rev()).take_while(|&it| is_kept(it)).count();
    let (mut list, gone) = (Edits::default(), &old.entries[start..old.entries.len() - end]);
    let mut ids = Vec::from_iter(old.entries[..start].iter().map(|(_, it)| list.insert(it.clone())));
    for (subject, plan) in plans.drain(start..plans.len() - end) {
        ids.push(list.enter(PreparedEdit::checked(plan).map_err(|error| Unmet { subject, error })?));
    }
    let kept = ids.len();
    ids.extend(old.entries[old.entries.len() - end..].iter().map(|(_, it)| list.insert(it.clone())));
    for place in (start..kept).filter(|_| end > 0) {
        let entered = list.entries[place].1.clone();
        list.reconsider(&entered.plan);
    }
    for (_, prepared) in gone {
        let later = list.readers.meeting(prepared.bounds).filter(|&id| ids.get(kept).is_some_and(|first| id >= first));
        list.stale.extend(later);
        list.reconsider(&prepared.plan);
    }
    list.try_settle(ground).map_or(Ok(list), Err)
}

/// Those that are not built as they were asked for. A road then has a steeper grade, and a site or a route is left out.
pub fn unmet(edits: &Edits) -> impl Iterator<Item = Unmet> {
    let unmet =
        |place: usize| Some(Unmet { error: edits.entries[place].1.unmet.clone()?, subject: edits.subject(place) });
    (0..edits.entries.len()).filter_map(unmet)
}

/// The chunks that would differ without an edit, row by row: its own, and those of all that rests on it.
pub fn chunks_changed_by(
    edits: &Edits,
    id: EditId,
    ground: &Unedited,
    pitch_at: &dyn Fn(ChunkPos) -> Option<Pitch>,
) -> Vec<ChunkPos> {
    let mut chunks = edits.chunks_of(id, pitch_at);
    let Some(place) = edits.index_of(id) else { return chunks };
    let prepared = &edits.entries[place].1;
    if edits.readers.meeting(prepared.bounds).any(|&other| other > id || (other < id && prepared.plan.road().is_some()))
    {
        let mut without = edits.clone();
        without.take(place);
        without.settle(ground);
        let others = edits.entries.iter().filter(|(other, _)| *other != id).zip(&without.entries);
        for ((other, _), _) in others.filter(|((_, a), (_, b))| !Arc::ptr_eq(a, b) && !same(a, b)) {
            chunks.extend([edits, &without].into_iter().flat_map(|list| list.chunks_of(*other, pitch_at)));
        }
        chunks = sort::each_once(chunks);
    }
    chunks
}

/// Counts from 1, as a file's reader does.
impl std::fmt::Display for Subject {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (Subject::Site(n) | Subject::Route(n, _) | Subject::Edit(n)) = self;
        let sort = match self {
            Subject::Site(_) => "site",
            Subject::Route(..) => "route",
            Subject::Edit(_) => "edit",
        };
        write!(f, "{sort} {}", n + 1)
    }
}
