//! `seamkit check-tiles`: the seams of height tiles from any tool.

use std::path::PathBuf;
use std::process::ExitCode;

use seamkit_output::{FileKind, Protection};
use seamkit_tile_check::{ByteOrder, Edges, Order, Rows, TileOptions, check_tiles};

use crate::error::exit_code;
use crate::values::file_ending_in;
use crate::{Error, terminal};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The folder of PNG, RAW, R16, EXR, GeoTIFF or HGT tiles, named like tile_x0_y1, tile_0_1, N46E007 or 12/758/1608
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Draw the tiles into this PNG, with the bad seams marked
    #[arg(long, value_name = "FILE.png", value_parser = file_ending_in("png"))]
    map: Option<PathBuf>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// Also write the report to this file as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Replace those files even if they are not a PNG picture and a JUnit report
    #[arg(long)]
    overwrite: bool,
    /// Check only the sets whose names hold this text, in which * is any text [default: those that look like heights]
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// Allow gaps in the grid
    #[arg(long)]
    sparse: bool,
    /// The tiles' name, such as "h_{x}_{y}_*.png", in which * is any text and {z} a zoom level [default: worked out]
    #[arg(long, value_name = "PATTERN")]
    names: Option<String>,
    /// What the numbers in the names grow by from tile to tile, such as 2 or 1000x500 [default: worked out]
    #[arg(long, value_name = "N", value_parser = parse_step)]
    step: Option<[u32; 2]>,
    /// Samples in a RAW tile [default: a square]
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = parse_pixels)]
    pixels: Option<[u32; 2]>,
    /// Whether neighbours must share a row [default: worked out]
    #[arg(long)]
    edges: Option<Edges>,
    /// Which way y must count in the image [default: worked out]
    #[arg(long)]
    rows: Option<Rows>,
    /// Which number must be first in a name such as tile_0_1 [default: worked out]
    #[arg(long)]
    order: Option<Order>,
    /// The byte order that RAW tiles must have [default: worked out]
    #[arg(long, value_parser = ["little", "big"], value_name = "ORDER")]
    byte_order: Option<String>,
}

pub(crate) fn run(args: Args) -> Result<ExitCode, Error> {
    let mut options = TileOptions::default();
    (options.set, options.sparse, options.size) = (args.only, args.sparse, args.pixels);
    (options.edges, options.rows, options.order) = (args.edges, args.rows, args.order);
    (options.names, options.step) = (args.names, args.step);
    options.byte_order = args.byte_order.map(|order| if order == "big" { ByteOrder::Big } else { ByteOrder::Little });
    let report = check_tiles(&args.folder, &options)?;
    let tiles = Vec::from_iter(report.files().map(PathBuf::from));
    let protection = Protection::new(args.overwrite).with_tiles(&tiles);
    let files = [(&args.map, FileKind::PICTURE), (&args.junit, FileKind::JUNIT)];
    protection.check_named(files.into_iter().filter_map(|(path, kind)| Some((path.as_ref()?, kind))))?;
    terminal::print(if args.json { report.to_json() } else { report.to_string() })?;
    if let Some(path) = &args.map {
        protection.write(path, FileKind::PICTURE, &report.map()?.to_png())?;
    }
    if let Some(path) = &args.junit {
        protection.write(path, FileKind::JUNIT, report.to_junit().as_bytes())?;
    }
    Ok(exit_code(report.passed()))
}

fn parse_pixels(text: &str) -> Result<[u32; 2], &'static str> {
    pair(text).ok_or("write the samples across and down, such as 513x257")
}

fn parse_step(text: &str) -> Result<[u32; 2], &'static str> {
    pair(text).ok_or("write a whole number such as 2, or one for each axis such as 1000x500")
}

/// Two numbers above 0, or one for both.
fn pair(text: &str) -> Option<[u32; 2]> {
    let (width, height) = text.split_once(['x', 'X', ',']).unwrap_or((text, text));
    match [width, height].map(|side| side.trim().parse()) {
        [Ok(width @ 1..), Ok(height @ 1..)] => Some([width, height]),
        _ => None,
    }
}
