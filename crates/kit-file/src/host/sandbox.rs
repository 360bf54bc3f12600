//! A kit's module, and a running instance of it.

use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError, Weak};
use std::thread;
use std::time::Duration;

use scoped_tls_hkt::scoped_thread_local;
use seamkit_contract::FaultKind;
use seamkit_contract::remote::{Answer, Instance, Program, SECONDS, broke_interface};
use wasmtime::{
    Caller, Engine, InstancePre, Linker, Memory, Module, PoolConcurrencyLimitError, Store, Trap, TypedFunc,
    UpdateDeadline,
};

use super::engine::{CANONICAL, TICK, USUAL};
use crate::limits::MEMORY_BYTES;
use crate::{ASK, SERVE};

// A store's data may borrow nothing, and the answers borrow the chunk.
scoped_thread_local!(static mut ANSWER: for<'a> &'a mut Answer<'a>);

/// Those in use, so that a world that is loaded again finds its kits compiled.
static LIVE: Mutex<Vec<Weak<Sandbox>>> = Mutex::new(Vec::new());

/// A valid module, which is compiled when it is first started.
pub(super) struct Sandbox {
    module: Arc<[u8]>,
    engine: &'static LazyLock<Result<Engine, String>>,
    compiled: OnceLock<Result<InstancePre<State>, String>>,
}

struct Running {
    store: Store<State>,
    serve: TypedFunc<u32, ()>,
}

struct State {
    memory: Option<Memory>,
    ticks_left: u128,
    /// Why the host stopped the guest.
    failure: Option<FaultKind>,
}

impl Sandbox {
    pub(super) fn of(module: &[u8]) -> Arc<Sandbox> {
        let mut live = LIVE.lock().unwrap_or_else(PoisonError::into_inner);
        live.retain(|sandbox| sandbox.strong_count() > 0);
        live.iter().filter_map(Weak::upgrade).find(|sandbox| *sandbox.module == *module).unwrap_or_else(|| {
            let new = Arc::new(Sandbox { module: module.into(), engine: &USUAL, compiled: OnceLock::new() });
            live.push(Arc::downgrade(&new));
            new
        })
    }

    fn compile(&self) -> Result<InstancePre<State>, String> {
        let engine = self.engine.as_ref()?;
        let compile =
            || Linker::new(engine).func_wrap(ASK[0], ASK[1], ask)?.instantiate_pre(&Module::new(engine, &self.module)?);
        compile().map_err(|error| format!("{error:#}"))
    }
}

impl Program for Sandbox {
    fn start(&self) -> Result<Box<dyn Instance>, FaultKind> {
        let failed = |why: &dyn std::fmt::Display| FaultKind::Crash(format!("it cannot be started: {why:#}"));
        let compiled = self.compiled.get_or_init(|| self.compile()).as_ref().map_err(|why| failed(why))?;
        loop {
            match Running::new(compiled) {
                Err(error) if error.is::<PoolConcurrencyLimitError>() => thread::sleep(Duration::from_millis(1)),
                started => return Ok(Box::new(started.map_err(|error| failed(&error))?)),
            }
        }
    }

    fn with_other_nans(&self) -> Option<Arc<dyn Program>> {
        Some(Arc::new(Sandbox { module: self.module.clone(), engine: &CANONICAL, compiled: OnceLock::new() }))
    }
}

impl Running {
    fn new(compiled: &InstancePre<State>) -> wasmtime::Result<Running> {
        let ticks_left = Duration::from_secs(SECONDS.into()).as_millis() / TICK.as_millis();
        let mut store = Store::new(compiled.module().engine(), State { memory: None, ticks_left, failure: None });
        store.epoch_deadline_callback(|mut store| {
            store.data_mut().ticks_left = store.data().ticks_left.checked_sub(1).ok_or(Trap::Interrupt)?;
            Ok(UpdateDeadline::Continue(1))
        });
        store.set_epoch_deadline(1);
        let instance = compiled.instantiate(&mut store)?;
        store.data_mut().memory = instance.get_memory(&mut store, "memory");
        Ok(Running { serve: instance.get_typed_func(&mut store, SERVE)?, store })
    }
}

impl Instance for Running {
    fn call(&mut self, length: u32, answer: &mut Answer) -> Result<(), FaultKind> {
        let Err(error) = ANSWER.set(answer, || self.serve.call(&mut self.store, length)) else { return Ok(()) };
        if let Some(failure) = self.store.data_mut().failure.take() {
            return Err(failure);
        }
        Err(FaultKind::Crash(match error.downcast_ref() {
            Some(Trap::Interrupt) => return Err(FaultKind::Hang),
            Some(Trap::StackOverflow) => "it overflowed its stack; look for a recursion with no end".into(),
            Some(Trap::MemoryOutOfBounds) => "it overflowed its stack, or reached outside its memory".into(),
            Some(Trap::UnreachableCodeReached) => {
                format!("it aborted, or wanted more than {} MiB of memory", MEMORY_BYTES >> 20)
            }
            _ => format!("{error:#}"),
        }))
    }
}

/// The one import.
fn ask(mut caller: Caller<'_, State>, question: u32, length: u32, answer: u32, room: u32) -> wasmtime::Result<()> {
    let memory = caller.data().memory.expect("a kit file exports its memory");
    let (bytes, state) = memory.data_and_store_mut(&mut caller);
    // An empty slice may lie anywhere.
    let span = |start: u32, length: u32| match length {
        0 => 0..0,
        _ => start as usize..(start as usize).saturating_add(length as usize),
    };
    let answered = match bytes.get_disjoint_mut([span(question, length), span(answer, room)]) {
        Ok([question, out]) => ANSWER.with(|answer| answer(question, out)),
        Err(_) => Err(broke_interface("it named bytes that lie outside its memory, or overlap")),
    };
    answered.map_err(|failure| {
        state.failure = Some(failure);
        Trap::Interrupt.into()
    })
}
