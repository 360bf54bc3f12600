//! How wasmtime is set up, once for a process.

use std::sync::LazyLock;
use std::thread;
use std::time::Duration;

use etcetera::BaseStrategy;
use wasmtime::{Cache, CacheConfig, Config, Enabled, Engine, PoolingAllocationConfig, WasmFeatures};

use crate::limits::{ENTRIES, MEMORY_BYTES};
use crate::validate::FEATURES;

/// A kit's time is counted in these. A machine that sleeps counts none.
pub(super) const TICK: Duration = Duration::from_millis(100);
/// The guests that can run at once. A thread runs one at a time, and any more wait.
const SLOTS: u32 = 128;
/// So much of a guest's memory is cleared for the next, where the rest is handed back. A chunk uses less, and touching
/// fresh pages would double its cost.
const KEPT_BYTES: usize = 16 << 20;
/// What a guest may use of its thread's stack.
const STACK_BYTES: usize = 256 << 10;

/// Its pool reserves half a terabyte of addresses, and none of memory. Where that is refused, guests do without.
pub(super) static USUAL: LazyLock<Result<Engine, String>> = LazyLock::new(|| {
    let mut pool = PoolingAllocationConfig::new();
    pool.total_core_instances(SLOTS).total_memories(SLOTS).total_tables(SLOTS).max_unused_warm_slots(16);
    pool.max_memory_size(MEMORY_BYTES).table_elements(ENTRIES).max_core_instance_size(2 << 20);
    pool.linear_memory_keep_resident(KEPT_BYTES).table_keep_resident(1 << 16).pagemap_scan(Enabled::Auto);
    ticking(Engine::new(config().allocation_strategy(pool)).or_else(|_| Engine::new(&without_pool())))
});

/// It gives every NaN the bits that ARM gives most, where x86 sets the sign too.
pub(super) static CANONICAL: LazyLock<Result<Engine, String>> =
    LazyLock::new(|| ticking(Engine::new(without_pool().cranelift_nan_canonicalization(true))));

fn config() -> Config {
    let mut config = Config::new();
    config.wasm_features(WasmFeatures::all(), false).wasm_features(FEATURES, true);
    config.epoch_interruption(true).max_wasm_stack(STACK_BYTES).wasm_backtrace_max_frames(None);
    config.generate_address_map(false).cache(cache());
    config
}

fn without_pool() -> Config {
    let mut config = config();
    config.memory_reservation(MEMORY_BYTES as u64).memory_guard_size(64 << 10).memory_may_move(false);
    config
}

/// Compiled code is kept in the user's cache folder, if there is one that can be written.
fn cache() -> Option<Cache> {
    let folder = etcetera::choose_base_strategy().ok()?.cache_dir().join("seamkit").join("kits");
    let mut settings = CacheConfig::new();
    settings.with_directory(folder);
    Cache::new(settings).ok()
}

fn ticking(engine: wasmtime::Result<Engine>) -> Result<Engine, String> {
    let engine = engine.map_err(|error| format!("{error:#}"))?;
    let own = engine.clone();
    let tick = move || {
        loop {
            thread::sleep(TICK);
            own.increment_epoch();
        }
    };
    thread::Builder::new().name("seamkit-kit-clock".into()).spawn(tick).map_err(|error| error.to_string())?;
    Ok(engine)
}
