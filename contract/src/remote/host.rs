//! The host's side: parts of a kit that are calls of a guest.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use super::answers::{Subject, fill};
use super::encoding::{self, Encode, LONGEST_TEXT, read_words};
use super::messages::{Call, Listing, Question};
use super::{INTERFACE, Instance, Program, broke_interface, values};
use crate::colour::Colour;
use crate::fault::{Fault, FaultKind};
use crate::field::Field;
use crate::kit::{
    Description, Feature, Ground, Heights, LastPass, Mask, Paint, Parts, Patch, Pools, Recipe, Shape, watch,
};
use crate::message::printable;
use crate::position::Point;
use crate::surface::Surface;

/// The longest reply, in bytes. The most coats at the finest pitch take 9 MB.
const LONGEST_REPLY: usize = 16 << 20;
const BAD_REPLY: &str = "its reply has the wrong length, or passes a limit (256 features, layers, knobs or coats, \
                         and 1,024 bytes a text)";

/// The guest that is running for one chunk. There is one at a time, so a thread never holds one while it waits for
/// another.
#[derive(Default)]
pub(crate) struct Session {
    running: RefCell<Option<(Arc<Setting>, Box<dyn Instance>)>>,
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
    let reply = exchange(&mut *program.start()?, &encoding::bytes(&Call::Describe), None)?;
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
    watch::tell(None);
    let knobs = Vec::from_iter(recipe.knobs().iter().map(|(_, value)| value.clone()));
    let setting =
        Arc::new(Setting { program: program.clone(), arguments: encoding::bytes(&(knobs, recipe.forces_sites)) });
    let listing = encoding::whole(&exchange(&mut *program.start()?, &setting.message(Call::List), None)?);
    let fits = |listing: &Listing| listing.last_pass.is_none_or(|apron| apron <= LastPass::WIDEST_APRON);
    let listing = listing.filter(fits).ok_or_else(|| broke_interface(BAD_REPLY))?;

    let (mut features, mut layers) = (Vec::new(), Vec::new());
    for (index, (name, (role, taper))) in listing.features.into_iter().enumerate() {
        let own = setting.clone();
        let fill =
            move |it: &Patch| own.field(Call::Feature(index, it.window.grid, *it.outline), Subject::Patch(it, None));
        features.push(Feature { role, taper, ..Feature::new(&printable(&name), fill) });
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
        self.call(call, subject, |reply| values::field(&reply, len)).unwrap_or_else(|| Field::constant(len, 0.0))
    }

    fn paint(self: &Arc<Self>, ground: &Ground) -> Paint {
        let grid = ground.window.grid;
        let paint = self.call(Call::Paint(grid), Subject::Ground(ground), |reply| values::paint(&reply, grid.len()));
        paint.unwrap_or_else(|| Paint::new(Surface::Dirt, Colour::default()))
    }

    fn last_pass(self: &Arc<Self>, heights: &mut Heights) {
        let mut new = heights.values.to_vec();
        let fault = self.call(Call::LastPass(heights.window.grid), Subject::Heights(heights), |reply| {
            let mut reply = &reply[..];
            let fault: Option<(Point, f32)> = Encode::take(&mut reply)?;
            read_words(reply, &mut new).map(|()| fault)
        });
        heights.values.copy_from_slice(&new);
        heights.fault =
            fault.flatten().map(|(at, value)| Fault::new(heights.kit, "last pass", at, FaultKind::of_value(value)));
    }

    /// What `read` makes of the reply. Without a value, the session holds the failure.
    fn call<T>(self: &Arc<Self>, call: Call, subject: Subject, read: impl FnOnce(Vec<u8>) -> Option<T>) -> Option<T> {
        let value = self.reply(call, subject).and_then(|reply| read(reply).ok_or_else(|| broke_interface(BAD_REPLY)));
        value.map_err(|failure| subject.window().session.failure.set(Some(failure))).ok()
    }

    fn reply(self: &Arc<Self>, call: Call, subject: Subject) -> Result<Vec<u8>, FaultKind> {
        watch::tell(None);
        let running = &subject.window().session.running;
        let kept = running.take().filter(|(setting, _)| Arc::ptr_eq(setting, self));
        let mut instance = kept.map_or_else(|| self.program.start(), |(_, instance)| Ok(instance))?;
        let reply = exchange(&mut *instance, &self.message(call), Some(subject))?;
        running.replace(Some((self.clone(), instance)));
        Ok(reply)
    }

    fn message(&self, call: Call) -> Vec<u8> {
        let mut message = encoding::bytes(&call);
        message.extend_from_slice(&self.arguments);
        message
    }
}

/// Makes a call, answers the guest's questions, and gives its reply.
fn exchange(instance: &mut dyn Instance, call: &[u8], subject: Option<Subject>) -> Result<Vec<u8>, FaultKind> {
    let mut reply = None;
    instance.call(call.len() as u32, &mut |mut asked, out| {
        let answered = match Question::take(&mut asked) {
            Some(Question::Call) => fill(call, out),
            Some(Question::Reply) if asked.len() > LONGEST_REPLY => return Err(broke_interface(BAD_REPLY)),
            Some(Question::Reply) => reply.replace(asked.to_vec()).is_none().then_some(()),
            Some(Question::Panic) => {
                let message = String::from_utf8_lossy(&asked[..asked.len().min(LONGEST_TEXT)]);
                return Err(FaultKind::Panic(printable(&message)));
            }
            question => question.zip(subject).and_then(|(question, subject)| subject.answer(question, out)),
        };
        answered.ok_or_else(|| broke_interface("it asked what has no answer, or gave the wrong length for one"))
    })?;
    reply.ok_or_else(|| broke_interface("it returned without a reply"))
}
