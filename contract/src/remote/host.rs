//! The host's side: parts of a kit that are calls of a guest.

use std::cell::Cell;
use std::sync::Arc;

use super::answers::{Subject, fill};
use super::encoding::{self, Encode, LONGEST_TEXT, read_words};
use super::messages::{Call, Listing, Question};
use super::{INTERFACE, Instance, Program, broke_interface, values};
use crate::colour::Colour;
use crate::deferred::in_the_decoders;
use crate::fault::{Fault, FaultKind};
use crate::field::Field;
use crate::kit::{
    Description, Feature, Ground, Heights, LastPass, Mask, Paint, Parts, Patch, Pools, Recipe, Shape, watch,
};
use crate::message::printable;
use crate::position::Point;
use crate::surface::Surface;

/// The longest description or listing, in bytes.
const LONGEST_LISTING: usize = 4 << 20;
const BAD_REPLY: &str = "its reply has the wrong length, or passes a limit (256 features, layers, knobs or coats, \
                         and 1,024 bytes a text)";

/// Takes a reply and its samples, unless they are not as the call has them.
type Read<'a> = &'a mut dyn FnMut(&[u8], &[u8]) -> Option<()>;
type Running = (Arc<Setting>, Box<dyn Instance>);

/// The guest that is running for one chunk. There is one at a time, so a thread never holds one while it waits for
/// another.
#[derive(Default)]
pub(crate) struct Session {
    running: Cell<Option<Running>>,
    /// Why the last call gave nothing. A panic could not carry it, since a game may be built to abort on one.
    failure: Cell<Option<FaultKind>>,
}

/// A program at one setting of its knobs.
struct Setting {
    program: Arc<dyn Program>,
    /// What follows each call.
    arguments: Vec<u8>,
}

impl Session {
    pub(crate) fn take_failure(&self) -> Option<FaultKind> {
        self.failure.take()
    }
}

/// What a program's kit says of itself.
///
/// # Errors
/// If the program fails, or has a newer interface.
pub fn describe(program: &dyn Program) -> Result<Description, FaultKind> {
    let reply = only_reply(program, &encoding::bytes(&Call::Describe))?;
    let mut reply = &reply[..];
    match u32::take(&mut reply) {
        Some(version) if version > INTERFACE => Err(FaultKind::Crash(format!(
            "its crate's seamkit has version {version} of the interface of kit files, and this one has version \
             {INTERFACE}; install the newer seamkit"
        ))),
        _ => encoding::whole(reply).ok_or_else(|| broke_interface(BAD_REPLY)),
    }
}

/// Asks a program what parts it has at a recipe's knobs.
pub(crate) fn parts(program: &Arc<dyn Program>, recipe: &Recipe) -> Result<Parts, FaultKind> {
    in_the_decoders(|| list_parts(program, recipe))
}

fn list_parts(program: &Arc<dyn Program>, recipe: &Recipe) -> Result<Parts, FaultKind> {
    watch::tell(None);
    let knobs = Vec::from_iter(recipe.knobs().iter().map(|(_, value)| value.clone()));
    let setting =
        Arc::new(Setting { program: program.clone(), arguments: encoding::bytes(&(knobs, recipe.forces_sites)) });
    let listing = encoding::whole(&only_reply(&**program, &setting.message(Call::List))?);
    let fits = |listing: &Listing| listing.last_pass.is_none_or(|apron| apron <= LastPass::WIDEST_APRON);
    let listing = listing.filter(fits).ok_or_else(|| broke_interface(BAD_REPLY))?;

    let (mut features, mut layers) = (Vec::new(), Vec::new());
    for (index, (name, (role, taper))) in listing.features.into_iter().enumerate() {
        let own = setting.clone();
        let fill =
            move |it: &Patch| own.field(Call::Feature(index, it.window.grid, *it.outline), Subject::Patch(it, None));
        features.push(Feature { role, taper, ..Feature::new(&name, fill) });
    }
    for (index, mut layer) in listing.layers.into_iter().enumerate() {
        let own = setting.clone();
        let mask = move |it: &Ground| own.field(Call::Mask(index, it.window.grid), Subject::Ground(it));
        layer.mask = layer.mask.map(|_| Mask(Arc::new(mask)));
        layers.push(Arc::new(layer));
    }
    let of_heights = |call: fn(_, _) -> Call| {
        let own = setting.clone();
        move |it: &Patch, heights: &Field| {
            own.field(call(it.window.grid, *it.outline), Subject::Patch(it, Some(heights)))
        }
    };
    let own = setting.clone();
    Ok(Parts {
        features,
        layers,
        pools: listing.has_pools.then(|| Pools::new(of_heights(Call::Pools))),
        shape: listing.shape.map(|(taper, within_reach)| Shape {
            taper,
            within_reach,
            ..Shape::new(of_heights(Call::Shape))
        }),
        last_pass: listing.last_pass.map(|apron| LastPass::new(apron, move |heights| own.last_pass(heights))),
        paint: Box::new(move |ground| setting.paint(ground)),
    })
}

impl Setting {
    fn field(self: &Arc<Self>, call: Call, subject: Subject) -> Field {
        let len = subject.window().grid.len();
        let mut field = Field::constant(len, 0.0);
        self.call(call, subject, &mut |_, samples| values::field(samples, len).map(|read| field = read));
        field
    }

    fn paint(self: &Arc<Self>, ground: &Ground) -> Paint {
        let (grid, mut paint) = (ground.window.grid, Paint::new(Surface::Dirt, Colour::default()));
        let mut read =
            |reply: &[u8], _: &[u8]| in_the_decoders(|| values::paint(reply, grid.len())).map(|read| paint = read);
        self.call(Call::Paint(grid), Subject::Ground(ground), &mut read);
        paint
    }

    fn last_pass(self: &Arc<Self>, heights: &mut Heights) {
        let (mut new, mut fault) = (heights.values.to_vec(), None::<(Point, f32)>);
        self.call(Call::LastPass(heights.window.grid), Subject::Heights(heights), &mut |reply, samples| {
            fault = encoding::whole(reply)?;
            read_words(samples, &mut new)
        });
        heights.values.copy_from_slice(&new);
        heights.fault = fault.map(|(at, value)| Fault::new(heights.kit, "last pass", at, FaultKind::of_value(value)));
    }

    /// If it fails, the session holds the failure.
    fn call(self: &Arc<Self>, call: Call, subject: Subject, read: Read) {
        watch::tell(None);
        let session = &subject.window().session;
        let kept = session.running.take().filter(|(setting, _)| Arc::ptr_eq(setting, self));
        let instance = kept.map_or_else(|| self.program.start(), |(_, instance)| Ok(instance));
        let mut run =
            |it: &mut dyn Instance| in_the_decoders(|| exchange(it, &self.message(call), Some(subject), read));
        match instance.and_then(|mut it| run(&mut *it).map(|()| it)) {
            Ok(instance) => session.running.set(Some((self.clone(), instance))),
            Err(failure) => session.failure.set(Some(failure)),
        }
    }

    fn message(&self, call: Call) -> Vec<u8> {
        let mut message = encoding::bytes(&call);
        message.extend_from_slice(&self.arguments);
        message
    }
}

/// The reply to a call that is about no samples, from a guest that serves no other.
fn only_reply(program: &dyn Program, call: &[u8]) -> Result<Vec<u8>, FaultKind> {
    let mut kept = Vec::new();
    let mut keep = |reply: &[u8], _: &[u8]| (reply.len() <= LONGEST_LISTING).then(|| kept = reply.into());
    exchange(&mut *program.start()?, call, None, &mut keep).map(|()| kept)
}

/// Makes a call, answers the guest's questions, and reads its reply.
fn exchange(instance: &mut dyn Instance, call: &[u8], subject: Option<Subject>, read: Read) -> Result<(), FaultKind> {
    let mut has_replied = false;
    instance.call(call.len() as u32, &mut |mut asked, out| {
        let answered = match in_the_decoders(|| Question::take(&mut asked)) {
            Some(Question::Call) => fill(call, out),
            Some(Question::Reply) if std::mem::replace(&mut has_replied, true) => None,
            Some(Question::Reply) => return read(asked, out).ok_or_else(|| broke_interface(BAD_REPLY)),
            Some(Question::Panic) => {
                let message = String::from_utf8_lossy(&asked[..asked.len().min(LONGEST_TEXT)]);
                return Err(FaultKind::Panic(printable(&message)));
            }
            question => in_the_decoders(|| subject?.answer(question?, out)),
        };
        answered.ok_or_else(|| broke_interface("it asked what has no answer, or gave the wrong length for one"))
    })?;
    has_replied.then_some(()).ok_or_else(|| broke_interface("it returned without a reply"))
}
