//! A worker's watch on the calls of kits.

use std::cell::RefCell;
use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};
use std::thread;
use std::time::Duration;

use seamkit_contract::watch::{self, Event};
use serde::{Deserialize, Serialize};

use super::Message;
use crate::checks::hang;
use crate::tally::Context;

/// Starts a message on standard output, where a kit may print too. JSON never holds it.
pub(super) const MARK: u8 = 0x1e;

/// Set in a worker, to whether it tells of every call.
static IS_TRACED: OnceLock<bool> = OnceLock::new();
static THREADS: Mutex<Vec<Weak<Running>>> = Mutex::new(Vec::new());

thread_local! {
    static SETTING: RefCell<Arc<Setting>> = RefCell::default();
    static RUNNING: Arc<Running> = {
        let running = Arc::default();
        lock(&THREADS).push(Arc::downgrade(&running));
        running
    };
}

/// A thread's call, and the seconds that it has taken.
type Running = Mutex<Option<(Call, u32)>>;

/// One call of a kit.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Call {
    pub kit: String,
    pub stage: String,
    pub at: [f64; 2],
    pub setting: Arc<Setting>,
}

/// A [`Context`], as it passes between processes. Outside any case it is empty.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Setting {
    pub case: String,
    /// The number of the contract.
    pub contract: u32,
    pub seed: u64,
    pub sea: Option<f32>,
    /// Each block's kit, the knobs that it changes, and the metres of its pitch.
    pub blocks: Vec<(String, Vec<[String; 2]>, f32)>,
}

/// Runs work on this thread. Should a kit hang or die in it, this is what it was building.
pub(crate) fn within<T>(context: &Context, work: impl FnOnce() -> T) -> T {
    if IS_TRACED.get().is_none() {
        return work();
    }
    let blocks = context.kits.iter().zip(&context.pitches).map(|(kit, pitch)| {
        let knobs = kit.knobs().changed().map(|(knob, value)| [knob.name.clone(), value.to_string()]);
        (kit.name().into(), knobs.collect(), pitch.metres())
    });
    let (seed, sea) = (context.base.settings().seed, context.base.settings().sea_level);
    let contract = context.base.contract().number();
    let outer =
        SETTING.replace(Setting { case: context.case.into(), contract, seed, sea, blocks: blocks.collect() }.into());
    let result = work();
    SETTING.set(outer);
    result
}

/// From now on, a call that takes too long ends the process.
pub(super) fn start(is_traced: bool) {
    IS_TRACED.get_or_init(|| is_traced);
    watch::start(note);
    say(&Message::Alive);
    // Counting its own naps, it takes no sleep of the machine for a hang.
    thread::spawn(|| {
        loop {
            thread::sleep(Duration::from_secs(1));
            if let Some(call) = overdue() {
                say(&Message::Hung(call));
                std::process::exit(1);
            }
            say(&Message::Alive);
        }
    });
}

/// Tells the process that started this one. If that has gone, this one ends too.
pub(super) fn say(message: &Message) {
    let line = [&[MARK][..], &serde_json::to_vec(message).expect("a message is plain data"), b"\n"].concat();
    if io::stdout().write_all(&line).is_err() {
        std::process::exit(1);
    }
}

fn note(event: Event) {
    let call = event.map(|(kit, stage, at)| Call {
        kit: kit.into(),
        stage: stage.to_string(),
        at: at.metres(),
        setting: SETTING.with_borrow(Arc::clone),
    });
    RUNNING.with(|running| {
        if IS_TRACED.get() == Some(&true) {
            say(&Message::Thread(Arc::as_ptr(running).addr(), call.clone()));
        }
        *lock(running) = call.map(|call| (call, 0));
    });
}

/// Adds a second to each call, and gives one that has had too many.
fn overdue() -> Option<Call> {
    let mut threads = lock(&THREADS);
    threads.retain(|thread| thread.strong_count() > 0);
    threads.iter().filter_map(Weak::upgrade).find_map(|thread| {
        let mut running = lock(&thread);
        let (call, seconds) = running.as_mut()?;
        *seconds += 1;
        (*seconds > hang::SECONDS).then(|| call.clone())
    })
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
