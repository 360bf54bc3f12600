//! The memory behind a field: aligned, padded, and reused.

use std::cell::RefCell;

/// A kernel may work in runs of this many samples, and so overrun the end of a row or of a field.
pub(crate) const LANES: usize = 16;
const MOST_SPARE: usize = 96;

thread_local! {
    /// The stores of dropped buffers. Touching fresh memory costs more than most arithmetic on it.
    static SPARE: RefCell<Vec<Vec<f32>>> = const { RefCell::new(Vec::new()) };
}

pub(super) struct Buffer {
    /// It never shrinks, so that it need not be cleared when it is reused.
    store: Vec<f32>,
    /// The first value that starts a cache line.
    start: usize,
}

impl Buffer {
    /// Leftover values: `len` of them, and [`LANES`] more.
    pub(super) fn new(len: usize) -> Buffer {
        let mut store = SPARE.try_with(|spare| spare.borrow_mut().pop()).ok().flatten().unwrap_or_default();
        if store.len() < len + 2 * LANES {
            store = grown(len);
        }
        let start = store.as_ptr().addr().wrapping_neg() / size_of::<f32>() % LANES;
        Buffer { store, start }
    }

    #[cold]
    pub(super) fn filled(len: usize, value: f32) -> Buffer {
        let mut buffer = Buffer::new(len);
        super::loops::fill(buffer.first_mut(len), value);
        buffer
    }

    #[inline]
    pub(super) fn first(&self, len: usize) -> &[f32] {
        &self.store[self.start..][..len]
    }

    #[inline]
    pub(super) fn first_mut(&mut self, len: usize) -> &mut [f32] {
        &mut self.store[self.start..][..len]
    }
}

#[cold]
fn grown(len: usize) -> Vec<f32> {
    // glibc hands back to the system all free memory past twice the largest block that it has seen freed. That would be
    // a chunk's own lists, after every chunk, and touching them anew takes a tenth of its time.
    #[cfg(target_env = "gnu")]
    {
        static LARGE_BLOCK: std::sync::Once = std::sync::Once::new();
        LARGE_BLOCK.call_once(|| drop(std::hint::black_box(Vec::<u8>::with_capacity(2 << 20))));
    }
    vec![0.0; len + 2 * LANES]
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // The pool is gone while its thread exits, and the store is then simply freed.
        let _ = SPARE.try_with(|spare| {
            let mut spare = spare.borrow_mut();
            if spare.len() < MOST_SPARE {
                spare.push(std::mem::take(&mut self.store));
            }
        });
    }
}

/// The run of `N` values from `start`, to be worked on as one vector.
#[inline(always)]
pub(crate) fn run<T, const N: usize>(values: &[T], start: usize) -> &[T; N] {
    values[start..start + N].first_chunk().expect("it has that length")
}

/// As [`run`].
#[inline(always)]
pub(crate) fn run_mut<T, const N: usize>(values: &mut [T], start: usize) -> &mut [T; N] {
    keep_runs_whole();
    values[start..start + N].first_chunk_mut().expect("it has that length")
}

/// Costs nothing, and stops the compiler from vectorising the loop round it. It would take one lane from each of
/// several runs, which is twenty times as slow as taking each run whole.
#[inline(always)]
pub(crate) fn keep_runs_whole() {
    std::hint::black_box(());
}
