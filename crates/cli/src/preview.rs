//! `seamkit preview`: a picture of a kit or a world.

use std::path::PathBuf;

use seamkit_contract::{Contract, Registry};
use seamkit_output::{FileKind, Protection};
use seamkit_pack::{Kits, Subject};
use seamkit_preview::{Fit, Preview, Sky, View};
use seamkit_world::{World, source_files};

use crate::lone::{self, LoneArgs};
use crate::options::{ShadingArg, Threads};
use crate::region::RegionArg;
use crate::values::{file_ending_in, parse_point};
use crate::{Error, place, terminal};

/// The metres along the side of the region that is pictured of an endless world, unless told otherwise: in
/// contract 1, and in contract 2 at a `land.scale` of 1.
const USUAL_REGION: [f64; 2] = [4000.0, 16_000.0];

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// A kit's name, a kit file, a kit's crate, or a world file
    #[arg(value_name = "KIT|WORLD")]
    subject: String,
    /// The picture to write
    #[arg(long, value_name = "FILE.png", value_parser = file_ending_in("png"))]
    out: PathBuf,
    /// Replace that file even if it is not a PNG picture
    #[arg(long)]
    overwrite: bool,
    #[command(flatten)]
    region: RegionArg,
    /// The kind of picture [default: oblique, or map with --labels, or landscape for an endless world with no --region]
    #[arg(long, value_enum, ignore_case = true)]
    view: Option<ViewArg>,
    /// Stand at this point, in world metres, and look from 1.7 m up out to the horizon. A kit then fills the world
    /// unless it is given --at or --size
    #[arg(long, value_name = "X,Z", allow_hyphen_values = true, value_parser = parse_point)]
    #[arg(conflicts_with_all = ["view", "labels", "region"])]
    eye: Option<[f64; 2]>,
    /// With --eye, the sun's bearing and its height (2 to 90), in degrees [default: 24 high, on the left]
    #[arg(long, value_name = "BEARING,HEIGHT", allow_hyphen_values = true, value_parser = parse_sun, requires = "eye")]
    sun: Option<[f32; 2]>,
    /// With --eye, the sky [default: clouds]
    #[arg(long, value_enum, ignore_case = true, requires = "eye")]
    sky: Option<SkyArg>,
    /// Write coordinates, a scale bar and the names of sites, ranges, rivers and lakes on a map
    #[arg(long)]
    labels: bool,
    /// Pixels across, from 16 to 4096 [default: 1600, or for a map up to 1280]
    #[arg(long, value_name = "PIXELS", allow_negative_numbers = true)]
    width: Option<u32>,
    /// Pixels down, from 16 to 4096 [default: in proportion]
    #[arg(long, value_name = "PIXELS", allow_negative_numbers = true)]
    height: Option<u32>,
    /// How the ground is lit
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    shading: ShadingArg,
    /// Leave out trees, rocks and other scattered objects
    #[arg(long)]
    no_scatter: bool,
    /// The bearing that the camera faces: 0 is north (-z), 90 is east (+x) [default: 330]
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true)]
    azimuth: Option<f32>,
    /// How far the camera looks down, from 5 to 90, or from -90 with --eye [default: 33; 15 for a landscape; 2 with --eye]
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true)]
    tilt: Option<f32>,
    /// The magnification, from 0.25 to 1000; at 1 the whole world fits
    #[arg(long, value_name = "TIMES", allow_negative_numbers = true, default_value_t = 1.0)]
    zoom: f32,
    /// The point to put in the middle, in world metres
    #[arg(long, value_name = "X,Z", allow_hyphen_values = true, value_parser = parse_point)]
    look_at: Option<[f64; 2]>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten, next_help_heading = lone::HEADING)]
    lone: LoneArgs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum ViewArg {
    /// In perspective, with sun, shadows and sea
    Oblique,
    /// From straight above, with north up
    Map,
    /// From within the land, which goes on to the horizon
    Landscape,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum SkyArg {
    /// Fair-weather clouds
    Clouds,
    /// No clouds
    Clear,
    /// No air: stars, and no haze
    Space,
}

pub(crate) fn run(args: Args, registry: &Registry) -> Result<(), Error> {
    let world = args.world(registry)?;
    let is_endless = world.is_region() && !args.region.is_given();
    let preview = args.preview(if is_endless { ViewArg::Landscape } else { ViewArg::Oblique })?;
    let protection = Protection::new(args.overwrite).with_sources(source_files(&world));
    protection.check_named([(&args.out, FileKind::PICTURE)])?;
    let fit = if Subject::of(&args.subject, registry) == Subject::World { Fit::Reach } else { Fit::Ground };
    let picture = args.threads.install(|| {
        let bar = terminal::progress("drawing", 1);
        seamkit_preview::render(&preview, &world, fit, &|steps| {
            bar.set_length(steps as u64);
            bar.inc(1);
        })
    })??;
    protection.write(&args.out, FileKind::PICTURE, &picture.to_png())?;
    let path = terminal::path(&args.out);
    terminal::print(format_args!("wrote {path}: {} by {} pixels", picture.width(), picture.height()))
}

impl Args {
    fn preview(&self, usual: ViewArg) -> Result<Preview, Error> {
        if self.labels && self.view.is_some_and(|view| view != ViewArg::Map) {
            return Err(Error::new("only a map has labels; give --view map, or leave out --labels"));
        }
        if self.eye.and(self.look_at).is_some() && self.azimuth.or(self.tilt).is_some() {
            return Err(Error::new("--look-at aims the eye; leave it out, or leave out --azimuth and --tilt"));
        }
        let mut preview = Preview::new(match self.view.unwrap_or(if self.labels { ViewArg::Map } else { usual }) {
            _ if self.eye.is_some() => View::Eye,
            ViewArg::Oblique => View::Oblique,
            ViewArg::Landscape => View::Landscape,
            ViewArg::Map if self.azimuth.or(self.tilt).is_none() => View::Map,
            ViewArg::Map => {
                return Err(Error::new("a map is always from above with north up; leave out --azimuth and --tilt"));
            }
        });
        (preview.width, preview.height, preview.shading) = (self.width, self.height, self.shading.into());
        (preview.eye, preview.sun) = (self.eye.unwrap_or_default(), self.sun);
        preview.sky = match self.sky {
            Some(SkyArg::Clouds) | None => Sky::Clouds,
            Some(SkyArg::Clear) => Sky::Clear,
            Some(SkyArg::Space) => Sky::Space,
        };
        (preview.zoom, preview.look_at) = (self.zoom, self.look_at);
        (preview.scatter, preview.labels) = (!self.no_scatter, self.labels);
        preview.azimuth = self.azimuth.unwrap_or(preview.azimuth);
        preview.tilt = self.tilt.unwrap_or(preview.tilt);
        Ok(preview)
    }

    fn world(&self, registry: &Registry) -> Result<World, Error> {
        if Subject::of(&self.subject, registry) != Subject::World {
            if self.region.is_given() {
                return Err(Error::new("--region is for a world file; place a kit with --at and --size"));
            }
            let lone = self.lone.resolve_to_show(Kits::new(registry).add_one(&self.subject)?)?;
            let is_everywhere = self.eye.is_some() && lone.at.is_none() && lone.size.is_none();
            return if is_everywhere { place::everywhere(lone) } else { place::show(&lone, u32::MAX) };
        }
        let world = match self.lone.seed_for(&self.subject)? {
            Some(seed) => World::load_with_seed(&self.subject, registry, seed)?,
            None => World::load(&self.subject, registry)?,
        };
        terminal::warn(&world.warnings());
        if self.eye.is_some() {
            return Ok(world);
        }
        let scaled = (USUAL_REGION[1] * f64::from(world.base().settings().land.scale)).round();
        let usual = if world.base().contract() == Contract::One { USUAL_REGION[0] } else { scaled };
        self.region.of(world, usual, self.look_at)
    }
}

fn parse_sun(text: &str) -> Result<[f32; 2], &'static str> {
    let degrees = parse_point(text).map_err(|_| "give the sun's bearing and its height in degrees, such as 250,15")?;
    Ok(degrees.map(|degrees| degrees as f32))
}
