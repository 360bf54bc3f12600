//! Tiles joined into one image.

use super::geo::Place;
use super::{HeightImage, Metres, ReadError, ReadOptions, tiling};

/// A tile's name and its heights.
pub(super) type NamedImage<'a> = (&'a str, HeightImage);

/// A tile's edges may lie so many samples off the grid of the first. Text rounds a place.
const MOST_OFF: f64 = 0.05;
const MERGE: &str = "merge them into one file, as with `gdalwarp *.tif dem.tif`";

/// What no tile covers is void. Where tiles overlap, the later name wins, as in GDAL.
pub(super) fn join(mut tiles: Vec<NamedImage>, options: &ReadOptions) -> Result<HeightImage, ReadError> {
    if tiles.len() == 1 {
        return Ok(tiles.remove(0).1);
    }
    one_unit(&mut tiles)?;
    let is_placed = tiles.iter().any(|(_, tile)| tile.place.is_some());
    let mut corners = if is_placed { on_the_map(&tiles)? } else { None };
    let place = corners.as_ref().and(tiles[0].1.place.clone());
    let corners = corners.take().map_or_else(|| tiling::corners(&tiles), Ok)?;

    let start = [0, 1].map(|axis| corners.iter().map(|corner| corner[axis]).min().unwrap_or(0));
    let [width, height] = [0, 1].map(|axis| {
        let ends =
            corners.iter().zip(&tiles).map(|(at, (_, tile))| at[axis] + i64::from([tile.width, tile.height][axis]));
        ends.max().unwrap_or(0).abs_diff(start[axis])
    });
    let [width, height] = options.admit(tiles[0].1.format, width, height)?;
    let mut samples = vec![f32::NAN; width as usize * height as usize];
    for (corner, (_, tile)) in corners.iter().zip(&mut tiles) {
        let [left, top] = [0, 1].map(|axis| (corner[axis] - start[axis]) as usize);
        let rows = samples.chunks_exact_mut(width as usize).skip(top);
        for (row, own) in rows.zip(std::mem::take(&mut tile.samples).chunks_exact(tile.width as usize)) {
            row[left..].iter_mut().zip(own).filter(|(_, own)| !own.is_nan()).for_each(|(sample, own)| *sample = *own);
        }
    }
    let turn = tiles.iter().find_map(|(_, tile)| tile.turn);
    let mut image = HeightImage { width, height, samples, turn, place: None, ..tiles.swap_remove(0).1 };
    if let Some(Place { crs, corner: [x, y], step }) = place {
        let corner = [x + start[0] as f64 * step[0], y - start[1] as f64 * step[1]];
        image.spacing = crs.spacing(step, corner[1] - step[1] * f64::from(height) / 2.0);
        image.place = Some(Place { crs, corner, step });
    }
    Ok(image)
}

/// Brings the samples of all tiles to one unit.
fn one_unit(tiles: &mut [NamedImage]) -> Result<(), ReadError> {
    let (first, white, metres) = (tiles[0].0, tiles[0].1.full_scale, tiles[0].1.metres.clone());
    if tiles.iter().all(|(_, tile)| (tile.full_scale, &tile.metres) == (white, &metres)) {
        return Ok(());
    }
    for (name, tile) in tiles {
        if matches!(tile.metres, Metres::InDoubt(_)) || tile.metres == Metres::Unstated && tile.full_scale.is_some() {
            let why =
                format!("the samples of {first:?} and the other tiles are not all of one kind, as {name:?} shows");
            return Err(ReadError::Unusable(format!("{why}; export them alike")));
        }
        tile.convert_to_metres();
    }
    Ok(())
}

/// The column and the row of each tile's first sample, from those of the first tile. There are none if all tiles claim
/// one place, as some terrain tools write them.
fn on_the_map(tiles: &[NamedImage]) -> Result<Option<Vec<[i64; 2]>>, ReadError> {
    let place = |(name, tile): &NamedImage| {
        let why = || format!("{name:?} has no place on the map, as other tiles have; move it out of the folder");
        tile.place.clone().ok_or_else(|| ReadError::Unusable(why()))
    };
    let first = place(&tiles[0])?;
    let corner = |tile: &NamedImage| {
        let refuse = |how: &str| Err(ReadError::Unusable(format!("{:?} and {:?} {how}; {MERGE}", tiles[0].0, tile.0)));
        let (own, size) = (place(tile)?, [tile.1.width, tile.1.height].map(f64::from));
        let [east, north] = [0, 1].map(|axis| (own.corner[axis] - first.corner[axis]) / first.step[axis]);
        if own.crs.differs_from(&first.crs) {
            refuse("are in different coordinate systems")
        } else if (0..2).any(|axis| (own.step[axis] / first.step[axis] - 1.0).abs() * size[axis] > MOST_OFF) {
            refuse("have cells of different sizes")
        } else if [east, north].iter().any(|cells| (cells - cells.round()).abs() > MOST_OFF) {
            refuse("do not lie on one grid")
        } else {
            Ok([east, -north].map(|cells| i64::from(cells.round() as i32)))
        }
    };
    let corners = tiles.iter().map(corner).collect::<Result<Vec<_>, _>>()?;
    Ok(corners.iter().any(|corner| *corner != [0, 0]).then_some(corners))
}
