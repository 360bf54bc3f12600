//! How many chunks are in memory at once.

/// Enough to keep a thread busy while a slow chunk holds up the batch.
const CHUNKS_PER_THREAD: usize = 8;
/// Two batches are in memory at once, and a flat-shaded chunk at 0.5 m takes 4 MB.
const LARGEST_BATCH: usize = 128;

/// How many chunks to build at once.
pub fn batch_size() -> usize {
    LARGEST_BATCH.min(CHUNKS_PER_THREAD * rayon::current_num_threads())
}
