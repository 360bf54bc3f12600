//! `seamkit view`: a kit or a world, live in the browser.

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;

use seamkit_contract::message::printable;
use seamkit_contract::{Pitch, Registry};
use seamkit_viewer::{FindPlace, Viewer};
use seamkit_world::{EntryId, Setting, World, WorldText, is_world_path};

use crate::lone::{self, LoneArgs};
use crate::{Error, place, terminal};

/// The port that is tried first. Staying the same, it lets an open tab find the command again after a restart.
const USUAL_PORT: u16 = 7364;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// A kit's name, or the path of a world file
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
    let viewer = if is_world_path(&args.subject) {
        args.lone.refuse_for(&args.subject)?;
        Viewer::of_file(Path::new(&args.subject), registry)?
    } else {
        let lone = args.lone.resolve_to_show(&args.subject, registry)?;
        let world = place::settle(&lone, lone.size.unwrap_or(place::USUAL_SIZE), lone.pitch.unwrap_or(Pitch::Half))?;
        let (name, find_place) = (lone.recipe.name(), lone.at.is_none().then_some(place::anew as FindPlace));
        Viewer::of_kit(
            written(&world, registry)?,
            name,
            &format!("{name} {}", serde_json::json!(args.lone)),
            find_place,
            registry,
        )?
    };
    let listener = listen(args.port)?;
    let stopped = |cause: io::Error| Error::new(format!("the viewer cannot listen: {cause}"));
    let address = format!("http://{}/", listener.local_addr().map_err(stopped)?);
    terminal::print(&address)?;
    terminal::note(format_args!("Showing {}. Ctrl-C stops it.", printable(&args.subject)));
    if viewer.has_restored() {
        terminal::note("The unsaved changes of an earlier run are back. Revert, on the page, drops them.");
    }
    if !args.no_open && open::that_detached(&address).is_err() {
        terminal::note("No browser could be started, so open that address yourself.");
    }
    viewer.serve(listener).map_err(stopped)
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

/// The world file of a kit's lone block.
fn written(world: &World, registry: &Registry) -> Result<WorldText, Error> {
    let (base, (block, extent)) = (world.base().settings(), world.blocks().next().expect("a world has a block"));
    let sea = base.sea_level.map_or("\"none\"".into(), |level| level.to_string());
    let text = format!(
        "seed = 1\npitch = {}\nsea_level = {sea}\nrelief = {}\nrivers = {{ amount = {}, size = {} }}\n\n\
         [[block]]\nkit = \"{}\"\nat = {}\nsize = {}\n",
        block.pitch(),
        base.relief,
        base.rivers.amount,
        base.rivers.size,
        block.recipe().name(),
        extent.at,
        extent.size[0],
    );
    let mut text = WorldText::new(text, block.recipe().name(), registry)?;
    text.set(Setting::Seed(base.seed))?;
    for (knob, value) in block.recipe().knobs().changed() {
        text.set_knob(EntryId::Block(0), &knob.name, value.clone())?;
    }
    Ok(text)
}
