//! Options that several subcommands take.

use seamkit_contract::ChunkPos;
use seamkit_formats::{Format, MeshOptions, Origin, UvRepeat};
use seamkit_world::{FarSettings, Shading};

use crate::values::parse_place;
use crate::{Error, terminal};

/// More threads than any machine has cores; asking the system for far more can stall it.
const MOST_THREADS: i64 = 1024;

/// `--threads N`, to flatten into a subcommand's arguments.
#[derive(Clone, Copy, Debug, clap::Args)]
pub(crate) struct Threads {
    /// Threads to work on, which change no byte of the output [default: one a core]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=MOST_THREADS))]
    threads: Option<u16>,
}

impl Threads {
    /// Runs `work` with rayon on that many threads.
    pub(crate) fn install<T: Send>(self, work: impl FnOnce() -> T + Send) -> Result<T, Error> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from)).build();
        let pool = pool.map_err(|error| Error::new(format!("cannot start threads: {error}; lower --threads")))?;
        Ok(pool.install(work))
    }
}

/// `--origin`, `--uv-repeat` and `--gpu-instancing`, to flatten into a subcommand's arguments.
#[derive(Clone, Copy, Debug, clap::Args)]
pub(crate) struct MeshArgs {
    /// The chunk whose corner becomes zero in the files, or `centre` [default: 0,0, or a chunk near a far world]
    #[arg(long, value_name = "X,Z|centre", allow_hyphen_values = true, value_parser = parse_origin)]
    origin: Option<Origin>,
    /// The metres of ground that one repeat of a texture covers [default: 4]
    #[arg(long, value_name = "M", allow_negative_numbers = true, value_parser = parse_repeat)]
    uv_repeat: Option<UvRepeat>,
    /// Write a GLB's scattered objects as GPU instances, which three.js draws faster and Godot and Bevy cannot read
    #[arg(long)]
    gpu_instancing: bool,
}

impl MeshArgs {
    /// Refuses a flag that none of these formats would heed.
    pub(crate) fn check(self, formats: &[Format]) -> Result<(), Error> {
        if self.gpu_instancing && !formats.contains(&Format::Glb) {
            return Err(Error::new("--gpu-instancing is for GLB files; write one, or drop it"));
        }
        Ok(())
    }

    /// Says so if the files got an origin that the user did not choose.
    pub(crate) fn report_origin(self, origin: ChunkPos) {
        if self.origin.is_none() && origin != ChunkPos::default() {
            terminal::note(format_args!(
                "note: this far out, 32-bit floats would deform the triangles, so {}; give `--origin {},{}` to other \
                 files for the same scene, or `--origin 0,0` to keep the world's own zero",
                origin_in_words(origin),
                origin.x,
                origin.z,
            ));
        }
    }
}

pub(crate) fn origin_in_words(origin: ChunkPos) -> String {
    let [x, z] = origin.origin().metres();
    format!("the files' origin is the world's x = {x} m, z = {z} m")
}

impl From<MeshArgs> for MeshOptions {
    fn from(args: MeshArgs) -> MeshOptions {
        let mut options = MeshOptions::default();
        options.origin = args.origin.unwrap_or_default();
        options.uv_repeat = args.uv_repeat.unwrap_or_default();
        options.gpu_instancing = args.gpu_instancing;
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
pub(crate) enum ShadingArg {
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

/// `--backdrop`, to flatten into a subcommand's arguments.
#[derive(Clone, Copy, Debug, clap::Args)]
pub(crate) struct BackdropArg {
    /// Write backdrop.glb too: coarse land that goes on this far beyond the world's edge, such as 20km
    #[arg(long, value_name = "DISTANCE", allow_hyphen_values = true, value_parser = backdrop)]
    pub backdrop: Option<f64>,
}

fn backdrop(text: &str) -> Result<f64, &'static str> {
    let is_sound = |metres: &f64| *metres > 0.0 && FarSettings::new(*metres).validate().is_ok();
    crate::region::metres(text).filter(is_sound).ok_or("give a distance above 0 and up to 200km, such as 20km or 800m")
}
