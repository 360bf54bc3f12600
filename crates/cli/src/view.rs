//! `seamkit view`: a kit or a world, live in the browser.

use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::time::Duration;
use std::{io, thread};

use seamkit_contract::message::printable;
use seamkit_contract::{Contract, Land, Recipe, Registry};
use seamkit_pack::{KitCrate, Kits, SourceTimes, Subject};
use seamkit_viewer::{FindPlace, Viewer};
use seamkit_world::{EntryId, Folder, Setting, World, WorldText};

use crate::add::from_folder_of;
use crate::lone::{self, LoneArgs};
use crate::{Error, pack, place, terminal};

/// The port that is tried first. Staying the same, it lets an open tab find the command again after a restart.
const USUAL_PORT: u16 = 7364;
/// The most chunks along the side of a lone kit's block, so that a knob still answers at once.
const LARGEST_BLOCK: u32 = 8;
/// Between two looks at a crate's source.
const POLL: Duration = Duration::from_millis(200);

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// A kit's name, a kit file, a world file, or a kit's crate, which is packed again whenever its source is saved
    #[arg(value_name = "KIT|WORLD")]
    subject: String,
    /// The port on 127.0.0.1; 0 takes any that is free [default: 7364, or any if that is in use]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    port: Option<u16>,
    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten, next_help_heading = lone::HEADING)]
    lone: LoneArgs,
}

pub(crate) fn run(args: Args, registry: &Registry) -> Result<(), Error> {
    let viewer = match Subject::of(&args.subject, registry) {
        Subject::World => {
            args.lone.refuse_for(&args.subject)?;
            Viewer::of_file(Path::new(&args.subject), registry)?
        }
        Subject::Name => of_kit(&args, Kits::new(registry).add_one(&args.subject)?, None, registry)?,
        Subject::Crate => {
            let source = KitCrate::open(args.subject.as_ref())?;
            let (file, saved) = (source.scratch_file(), source.source_times());
            pack::into_scratch(&source, &file)?;
            let viewer = of_kit(&args, seamkit_kit_file::load(&file)?, Some(&file), registry)?;
            let tell = viewer.troubles();
            thread::spawn(move || pack_when_saved(&source, saved, &tell));
            viewer
        }
        Subject::KitFile | Subject::Folder => {
            let file = Kits::file_of(&args.subject)?;
            of_kit(&args, seamkit_kit_file::load(&file)?, Some(&file), registry)?
        }
    };
    let listener = listen(args.port)?;
    let stopped = |cause: io::Error| Error::new(format!("the viewer cannot listen: {cause}"));
    let address = format!("http://{}/", listener.local_addr().map_err(stopped)?);
    terminal::print(&address)?;
    terminal::note(format_args!("Showing `{}`. Ctrl-C stops it.", printable(&args.subject)));
    if viewer.has_restored() {
        terminal::note("The unsaved changes of an earlier run are back. Revert, on the page, drops them.");
    }
    if !args.no_open && open::that_detached(&address).is_err() {
        terminal::note("No browser could be started, so open that address yourself.");
    }
    viewer.serve(listener).map_err(stopped)
}

fn of_kit(args: &Args, kit: Recipe, file: Option<&Path>, registry: &Registry) -> Result<Viewer, Error> {
    let lone = args.lone.resolve_to_show(kit)?;
    let world = place::show(&lone, LARGEST_BLOCK)?;
    let (name, find_place) = (lone.recipe.name(), lone.at.is_none().then_some(place::anew as FindPlace));
    let file = file.map(|file| from_folder_of(Path::new(name), file)).transpose()?;
    let asked = format!("{} {}", file.as_deref().unwrap_or(name), serde_json::json!(args.lone));
    Ok(Viewer::of_kit(written(&world, file.as_deref(), registry)?, name, &asked, find_place, registry)?)
}

/// The viewer watches the kit file, so writing that is all it takes. What goes wrong is shown on the page too.
fn pack_when_saved(source: &KitCrate, mut saved: SourceTimes, tell: &dyn Fn(Option<String>)) {
    loop {
        thread::sleep(POLL);
        let now = source.source_times();
        if (std::mem::replace(&mut saved, now) != saved) | source.has_changed_asset() {
            // Its manifest may have changed too.
            let packed =
                source.reopened().map_err(Error::from).and_then(|it| pack::into_scratch(&it, &source.scratch_file()));
            let trouble = packed.err().map(|error| error.text());
            terminal::note(trouble.as_deref().unwrap_or("Packed the kit again."));
            tell(trouble);
        }
    }
}

fn listen(port: Option<u16>) -> Result<TcpListener, Error> {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    port.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind).map_err(|cause| {
        let port = port.unwrap_or(USUAL_PORT);
        let why = if cause.kind() == io::ErrorKind::AddrInUse { "it is in use".into() } else { cause.to_string() };
        Error::new(format!(
            "cannot listen on port {port}: {why}; name another with --port, or any free one with --port 0"
        ))
    })
}

/// The world file of a kit's lone block, in the working folder.
fn written(world: &World, kit_file: Option<&str>, registry: &Registry) -> Result<WorldText, Error> {
    let (base, (block, extent)) = (world.base().settings(), world.blocks().next().expect("a world has a block"));
    let sea = base.sea_level.map_or("\"none\"".into(), |level| level.to_string());
    let line = |file| format!("[kits]\n{} = {{ file = {} }}\n\n", block.recipe().name(), toml::Value::from(file));
    let kits = kit_file.map(line).unwrap_or_default();
    let Land { scale, temperature, moisture, .. } = base.land;
    let land = format!("[land]\nscale = {scale}\ntemperature = {temperature}\nmoisture = {moisture}\n\n");
    let land = if base.contract > Contract::One { land.as_str() } else { "" };
    let text = format!(
        "contract = {}\nseed = 1\npitch = {}\nsea_level = {sea}\nrelief = {}\nrivers = {{ amount = {}, size = {} }}\n\n\
         {land}{kits}[[block]]\nkit = \"{}\"\nat = {}\nsize = {}\n",
        base.contract,
        block.pitch(),
        base.relief,
        base.rivers.amount,
        base.rivers.size,
        block.recipe().name(),
        extent.at,
        extent.size[0],
    );
    let mut text = WorldText::with_files(text, block.recipe().name(), registry, &Folder::of(""))?;
    text.set(Setting::Seed(base.seed))?;
    for (knob, value) in block.recipe().knobs().changed() {
        text.set_knob(EntryId::Block(0), &knob.name, value.clone())?;
    }
    Ok(text)
}
