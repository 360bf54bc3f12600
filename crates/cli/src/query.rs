//! `seamkit query`: the ground at a point, or at each point of standard input.

use std::io::{self, BufRead, Read};
use std::path::PathBuf;

use seamkit_contract::Registry;
use seamkit_contract::message::printable;
use seamkit_world::{Footing, Probe, Terrain, World};
use serde_json::{Value, json};

use crate::values::parse_point;
use crate::{Error, terminal};

/// A longer line is not a pair of numbers, and is not read to its end.
const MOST_LINE_BYTES: usize = 4096;
/// The characters of a bad value that a message shows.
const MOST_SHOWN: usize = 40;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The world file
    world: PathBuf,
    /// Metres along x, or the whole point as X,Z [default: read a pair `X Z` from each line of standard input]
    #[arg(allow_hyphen_values = true)]
    x: Option<String>,
    /// Metres along z
    #[arg(allow_hyphen_values = true, value_parser = metres)]
    z: Option<f64>,
    /// Print an object a line, with null for what is not there
    #[arg(long)]
    json: bool,
    /// Answer for the nearest place that is dry, level and clear, and say where that is
    #[arg(long)]
    spawn: bool,
    /// The metres round that place which must be so too, up to 32 [default: 1]
    #[arg(long, value_name = "METRES", requires = "spawn", allow_negative_numbers = true, value_parser = up_to(Footing::WIDEST))]
    radius: Option<f32>,
    /// The steepest rise over run that counts as level, up to 2 [default: 0.2]
    #[arg(long, value_name = "RISE", requires = "spawn", allow_negative_numbers = true, value_parser = up_to(2.0))]
    slope: Option<f32>,
    /// How many metres away that place may lie, up to 2048 [default: 256]
    #[arg(long, value_name = "METRES", requires = "spawn", allow_negative_numbers = true, value_parser = up_to(Footing::FURTHEST))]
    reach: Option<f32>,
}

pub(crate) fn run(args: Args, registry: &Registry) -> Result<(), Error> {
    let point = match (&args.x, args.z) {
        (Some(x), Some(z)) => Some([metres(x.trim_end_matches(',')).map_err(Error::new)?, z]),
        (Some(both), None) => {
            Some(parse_point(both).map_err(|why| Error::new(format!("{why}, and not `{}`", shown(both))))?)
        }
        (None, _) => None,
    };
    let terrain = Terrain::new(World::load(&args.world, registry)?);
    let mut footing = Footing::default();
    footing.radius = args.radius.unwrap_or(footing.radius);
    footing.slope = args.slope.unwrap_or(footing.slope);
    footing.reach = args.reach.unwrap_or(footing.reach);
    let answer = |[x, z]: [f64; 2]| {
        let found = if args.spawn { terrain.spawn_point(x, z, footing)?.map(|[x, _, z]| [x, z]) } else { Some([x, z]) };
        if found.is_none() && args.x.is_some() {
            terminal::note(format_args!(
                "no such place lies within {} m; try a greater --reach or --slope",
                footing.reach
            ));
        }
        let ([x, z], probe) = (found.unwrap_or([x, z]), found.map_or(Ok(None), |[x, z]| terrain.probe(x, z))?);
        terminal::offer(match probe.as_ref() {
            probe if args.json => object(x, z, probe).to_string(),
            Some(probe) if args.spawn => format!("x {x}  z {z}  {}", sentence(Some(probe))),
            probe => sentence(probe),
        })
    };
    if let Some(point) = point {
        return answer(point).map(drop);
    }
    let (mut input, mut line) = (io::stdin().lock(), Vec::new());
    for number in 1_u64.. {
        line.clear();
        let read = input.by_ref().take(MOST_LINE_BYTES as u64 + 1).read_until(b'\n', &mut line);
        if read.map_err(|error| Error::new(format!("cannot read standard input: {error}")))? == 0 {
            break;
        }
        let point = pair(&line).map_err(|flaw| {
            Error::new(format!("standard input, line {number}: {flaw}; write X and Z in metres, such as `12.5 -40`"))
        })?;
        if point.map(answer).transpose()? == Some(false) {
            break;
        }
    }
    Ok(())
}

/// Two numbers with spaces or a comma between them. A blank line has none.
fn pair(line: &[u8]) -> Result<Option<[f64; 2]>, String> {
    if line.len() > MOST_LINE_BYTES {
        return Err(format!("it has more than {MOST_LINE_BYTES} bytes"));
    }
    let text = str::from_utf8(line).map_err(|_| "it is not UTF-8 text")?.trim_start_matches('\u{feff}').trim();
    let fields: Vec<&str> = match text.contains(',') {
        true => text.split(',').map(str::trim).collect(),
        false => text.split_whitespace().collect(),
    };
    match fields[..] {
        [] => Ok(None),
        [x, z] => Ok(Some([metres(x)?, metres(z)?])),
        _ => Err(format!("`{}` is not two numbers", shown(text))),
    }
}

fn metres(text: &str) -> Result<f64, String> {
    let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| format!("`{}` is not a finite number", shown(text)))
}

fn up_to(most: f32) -> impl Fn(&str) -> Result<f32, String> + Clone {
    move |text| {
        let number = metres(text)? as f32;
        (0.0..=most).contains(&number).then_some(number).ok_or_else(|| format!("give a number from 0 to {most}"))
    }
}

fn shown(text: &str) -> String {
    match text.char_indices().nth(MOST_SHOWN) {
        Some((end, _)) => printable(&text[..end]) + "...",
        None => printable(text),
    }
}

fn object(x: f64, z: f64, probe: Option<&Probe>) -> Value {
    // An `f32` that is widened as it is prints digits that it never had.
    let short = |value: f32| value.to_string().parse::<f64>().ok();
    json!({
        "x": x,
        "z": z,
        "height": probe.map(Probe::height),
        "normal": probe.map(|probe| probe.normal().map(short)),
        "kit": probe.map(Probe::kit),
        "surface": probe.map(|probe| probe.surface().name()),
        "material": probe.map(|probe| &probe.material().name),
        "water": probe.and_then(Probe::water_level),
        "deck": probe.and_then(Probe::deck_height),
    })
}

fn sentence(probe: Option<&Probe>) -> String {
    let Some(probe) = probe else { return "none".into() };
    let ([x, y, z], height, kit, surface) = (probe.normal(), probe.height(), probe.kit(), probe.surface().name());
    let water = probe.water_level().map_or("none".into(), |level| format!("{level:.4}"));
    let deck = probe.deck_height().map_or(String::new(), |height| format!("  deck {height:.4}"));
    let material = Some(&probe.material().name).filter(|&name| name != surface);
    let material = material.map_or(String::new(), |name| format!("  material {name}"));
    format!(
        "height {height:.4}  normal {x:.4} {y:.4} {z:.4}  kit {kit}  surface {surface}  water {water}{deck}{material}"
    )
}
