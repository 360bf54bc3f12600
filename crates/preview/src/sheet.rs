//! Many pictures on one page.

use seamkit_raster::Picture;

/// Pixels between the pictures, and round them.
const GAP: u32 = 6;
/// Pixels a side of one dot of a digit.
const DOT: u32 = 3;
const PAPER: [u8; 3] = [24, 26, 30];
const INK: [u8; 3] = [240, 240, 235];
/// Each digit as five rows of three dots, an octal digit a row.
const DIGITS: [u16; 10] = [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717];

/// The pictures in a near-square grid, row by row, each under its number.
pub fn contact_sheet(pictures: &[(u64, Picture)]) -> Picture {
    let largest = |side: fn(&Picture) -> u32| pictures.iter().map(|(_, it)| side(it)).max().unwrap_or(0);
    let caption = 5 * DOT + GAP;
    let cell = [largest(Picture::width) + GAP, largest(Picture::height) + caption + GAP];
    let count = pictures.len() as u32;
    let columns = count.saturating_sub(1).isqrt() + 1;
    let (width, height) = (GAP + columns * cell[0], GAP + count.div_ceil(columns) * cell[1]);
    let mut pixels = vec![PAPER; width as usize * height as usize];
    for (n, (number, picture)) in (0..).zip(pictures) {
        let (left, top) = (GAP + n % columns * cell[0], GAP + n / columns * cell[1]);
        let mut set = |x: u32, y: u32, pixel| pixels[(top + y) as usize * width as usize + (left + x) as usize] = pixel;
        inked(*number).filter(|&(x, _)| x < picture.width()).for_each(|(x, y)| set(x, y, INK));
        for (index, &pixel) in (0..).zip(picture.pixels()) {
            set(index % picture.width(), caption + index / picture.width(), pixel);
        }
    }
    Picture::new(width, height, pixels)
}

/// The pixels that spell a number.
fn inked(number: u64) -> impl Iterator<Item = (u32, u32)> {
    (0..).zip(number.to_string().into_bytes()).flat_map(|(place, digit)| {
        let dots = DIGITS[usize::from(digit - b'0')];
        let pixels = (0..5 * DOT).flat_map(|y| (0..3 * DOT).map(move |x| (x, y)));
        pixels
            .filter(move |(x, y)| dots >> (14 - 3 * (y / DOT) - x / DOT) & 1 == 1)
            .map(move |(x, y)| (4 * DOT * place + x, y))
    })
}
