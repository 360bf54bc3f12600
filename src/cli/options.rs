//! Options that several subcommands take.

use seamkit_export::{MeshOptions, Origin, UvRepeat};
use seamkit_world::Shading;

use super::Error;
use super::values::parse_place;

/// More threads than any machine has cores; asking the system for far more can stall it.
const MOST_THREADS: i64 = 1024;

/// `--threads N`, to flatten into a subcommand's arguments.
#[derive(Clone, Copy, Debug, clap::Args)]
pub(super) struct Threads {
    /// Threads to work on, which change no byte of the output [default: one a core]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=MOST_THREADS))]
    threads: Option<u16>,
}

impl Threads {
    /// Runs `work` with rayon on that many threads.
    pub(super) fn install<T: Send>(self, work: impl FnOnce() -> T + Send) -> Result<T, Error> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from)).build();
        let pool = pool.map_err(|error| Error::new(format!("cannot start threads: {error}; lower --threads")))?;
        Ok(pool.install(work))
    }
}

/// `--origin` and `--uv-repeat`, to flatten into a subcommand's arguments.
#[derive(Clone, Copy, Debug, clap::Args)]
pub(super) struct MeshArgs {
    /// The chunk whose corner becomes zero in the files, or `centre`; it keeps a far world precise [default: 0,0]
    #[arg(long, value_name = "X,Z|centre", allow_hyphen_values = true, value_parser = parse_origin)]
    origin: Option<Origin>,
    /// The metres of ground that one repeat of a texture covers [default: 4]
    #[arg(long, value_name = "M", allow_negative_numbers = true, value_parser = parse_repeat)]
    uv_repeat: Option<UvRepeat>,
}

impl From<MeshArgs> for MeshOptions {
    fn from(args: MeshArgs) -> MeshOptions {
        let mut options = MeshOptions::default();
        options.origin = args.origin.unwrap_or_default();
        options.uv_repeat = args.uv_repeat.unwrap_or_default();
        options
    }
}

fn parse_origin(text: &str) -> Result<Origin, String> {
    if ["centre", "center"].iter().any(|word| text.trim().eq_ignore_ascii_case(word)) {
        return Ok(Origin::Centre);
    }
    parse_place(text).map(Origin::Chunk).map_err(|mend| format!("{mend}; or give `centre`"))
}

fn parse_repeat(text: &str) -> Result<UvRepeat, String> {
    let repeat = text.trim().parse().ok().and_then(UvRepeat::new);
    repeat.ok_or_else(|| format!("give metres from {} to {}", UvRepeat::LEAST, UvRepeat::MOST))
}

/// The value of `--shading`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum ShadingArg {
    /// Triangles share vertices and normals
    #[default]
    Smooth,
    /// Each triangle has one normal: the low-poly look
    Flat,
}

impl From<ShadingArg> for Shading {
    fn from(shading: ShadingArg) -> Shading {
        match shading {
            ShadingArg::Smooth => Shading::Smooth,
            ShadingArg::Flat => Shading::Flat,
        }
    }
}
