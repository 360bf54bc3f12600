//! What a kit file may be and do. Its limit of time is [`SECONDS`](seamkit_contract::remote::SECONDS).

pub use seamkit_contract::limits::KIT_FILE_BYTES as FILE_BYTES;

/// The bytes of all its code, which a host must compile.
pub const CODE_BYTES: usize = 4 << 20;
/// The bytes of one function. The time to compile one grows faster than its length.
pub const FUNCTION_BYTES: usize = 256 << 10;
/// The local variables of one function, for the same reason.
pub const LOCALS: u64 = 4096;
/// The bytes of its memory.
pub const MEMORY_BYTES: usize = 256 << 20;
/// Its functions, its globals, and the entries of its table.
pub const ENTRIES: usize = 16_384;
