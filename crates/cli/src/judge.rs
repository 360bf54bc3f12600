//! `seamkit judge`: whether the grid shows, and whether the land is dull.

use std::path::PathBuf;
use std::process::ExitCode;

use seamkit_checker::cli::parse_contract;
use seamkit_checker::judge::{SEEDS, Scores, Verdict, showcase_in};
use seamkit_contract::{ChunkPos, Contract, KnobValue, Recipe, Registry};
use seamkit_output::{FileKind, Protection};
use seamkit_pack::{Kits, Subject};
use seamkit_preview::{Picture, Preview, PreviewError, View, contact_sheet};
use seamkit_world::{DEFAULT_SEED, Extent, World, set_knob, source_files};

use crate::error::exit_code;
use crate::lone::contract_for;
use crate::values::{file_ending_in, parse_seed, parse_setting};
use crate::{Error, terminal};

/// The most seeds in one run. Their sheet is 8 by 8 pictures.
const MOST_SEEDS: u64 = 64;
/// The width and height of each picture of a sheet.
const PIXELS: [u32; 2] = [640, 400];
/// Of a world more chunks across than this, a sheet shows a map of the middle.
const PICTURED: u32 = 24;
/// The chunks that it shows of an endless world of contract 2, along x and z: 20 by 13 km.
const CONTINENT: [u32; 2] = [320, 200];

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// A kit's name, a kit file, a kit's crate, or a world file
    #[arg(value_name = "KIT|WORLD")]
    subject: String,
    /// Print the verdict as JSON
    #[arg(long)]
    json: bool,
    /// How many seeds the figures are means of, from 1 to 64
    #[arg(long, value_name = "N", allow_negative_numbers = true, default_value_t = SEEDS)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=MOST_SEEDS))]
    seeds: u64,
    /// The first seed [default: the world's own, or 1 for a kit]
    #[arg(long, value_name = "S", allow_negative_numbers = true, value_parser = parse_seed)]
    seed: Option<u64>,
    /// Also write a contact sheet, with a picture of each seed
    #[arg(long, value_name = "FILE.png", value_parser = file_ending_in("png"))]
    sheet: Option<PathBuf>,
    /// Replace the sheet's file even if it is not a PNG picture
    #[arg(long)]
    overwrite: bool,
    /// Set a knob of the KIT, as often as needed; `seamkit kits KIT` lists them
    #[arg(long, value_name = "KNOB=VALUE", value_parser = parse_setting)]
    set: Vec<(String, String)>,
    /// The version of the contract to judge the KIT in, 1 or 2 [default: the lowest that it works in]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = parse_contract)]
    contract: Option<Contract>,
}

pub(crate) fn run(args: Args, registry: &Registry) -> Result<ExitCode, Error> {
    let (kit, own_seed) = args.subject(registry)?;
    let (mut scores, mut pictures) = (Vec::new(), Vec::new());
    for seed in (0..args.seeds).map(|n| args.seed.unwrap_or(own_seed).wrapping_add(n)) {
        let world = match &kit {
            Some(kit) => showcase_in(kit, contract_for(kit, args.contract)?, seed)?,
            None => World::load_with_seed(&args.subject, registry, seed)?,
        };
        scores.push(Scores::of(&world).map_err(|error| Error::new(format!("with seed {seed}: {error}")))?);
        if args.sheet.is_some() {
            pictures.push((seed, picture(&world)?));
        }
    }
    let verdict = Verdict::from_iter(scores);
    terminal::print(if args.json { verdict.to_json() } else { verdict.to_string() })?;
    if let Some(path) = &args.sheet {
        Protection::new(args.overwrite).write(path, FileKind::PICTURE, &contact_sheet(&pictures).to_png())?;
        terminal::note(format_args!("wrote {}", terminal::path(path)));
    }
    Ok(exit_code(verdict.passed()))
}

impl Args {
    /// The kit, unless the subject is a world; and the subject's own seed.
    fn subject(&self, registry: &Registry) -> Result<(Option<Recipe>, u64), Error> {
        let protection = Protection::new(self.overwrite);
        let sheet = self.sheet.as_ref().map(|path| (path, FileKind::PICTURE));
        if Subject::of(&self.subject, registry) != Subject::World {
            protection.check_named(sheet)?;
            let set = |kit, (name, text): &(String, String)| set_knob(kit, name, KnobValue::parse(text));
            return Ok((
                Some(self.set.iter().try_fold(Kits::new(registry).add_one(&self.subject)?, set)?),
                DEFAULT_SEED,
            ));
        }
        if !self.set.is_empty() {
            return Err(Error::new(format!("--set is for a kit; edit {} instead", self.subject)));
        }
        if self.contract.is_some() {
            return Err(Error::new(format!(
                "--contract is for a kit; {} names its own with the key `contract`",
                self.subject
            )));
        }
        let world = World::load(&self.subject, registry)?;
        protection.with_sources(source_files(&world)).check_named(sheet)?;
        if sheet.is_some() && world.extent() != Extent::ENDLESS {
            world.chunk_count().map_err(|error| Error::new(format!("{error}; or leave out --sheet")))?;
        }
        Ok((None, world.base().settings().seed))
    }
}

fn picture(world: &World) -> Result<Picture, PreviewError> {
    let (extent, mut preview) = (world.extent(), Preview::new(View::Oblique));
    (preview.width, preview.height) = (Some(PIXELS[0]), Some(PIXELS[1]));
    if extent == Extent::ENDLESS {
        let [width, depth] = if world.base().contract() == Contract::One { [PICTURED; 2] } else { CONTINENT };
        let middle = Extent::new(ChunkPos::new(-(width as i32) / 2, -(depth as i32) / 2), [width, depth]);
        preview.view = View::Map;
        return preview.render(&world.region(middle).expect("an endless world holds it"), &|| ());
    }
    let across = extent.size[0].max(extent.size[1]);
    if across > PICTURED {
        let middle = extent.at.offset(extent.size[0] as i32 / 2, extent.size[1] as i32 / 2);
        let shown = world.block_at(middle).map(|_| middle).or_else(|| world.chunks().next());
        (preview.view, preview.look_at) = (View::Map, shown.map(|pos| pos.centre().metres()));
        preview.zoom = (across as f32 / PICTURED as f32).min(*Preview::ZOOM.end());
    }
    preview.render(world, &|| ())
}
