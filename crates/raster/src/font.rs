//! Capitals and digits of five by seven dots, for the labels of a map.

/// Dots from one letter to the next.
pub const ADVANCE: usize = 6;
/// Dots from top to bottom.
pub const HEIGHT: usize = 7;

/// The dots of a line of text, from its top left.
pub fn dots(text: &str) -> impl Iterator<Item = [usize; 2]> {
    text.chars().map(glyph).enumerate().flat_map(|(place, glyph)| {
        let inked = move |&[x, y]: &[usize; 2]| (glyph >> (8 * (HEIGHT - 1 - y) + 4 - x)) & 1 == 1;
        (0..5 * HEIGHT).map(|dot| [dot % 5, dot / 5]).filter(inked).map(move |[x, y]| [place * ADVANCE + x, y])
    })
}

/// A byte a row, from the top.
fn glyph(letter: char) -> u64 {
    match letter.to_ascii_uppercase() {
        'A' => 0x0e11111f111111,
        'B' => 0x1e11111e11111e,
        'C' => 0x0e11101010110e,
        'D' => 0x1e11111111111e,
        'E' => 0x1f10101e10101f,
        'F' => 0x1f10101e101010,
        'G' => 0x0e11101711110f,
        'H' => 0x1111111f111111,
        'I' => 0x0e04040404040e,
        'J' => 0x0702020202120c,
        'K' => 0x11121418141211,
        'L' => 0x1010101010101f,
        'M' => 0x111b1515111111,
        'N' => 0x11191513111111,
        'O' => 0x0e11111111110e,
        'P' => 0x1e11111e101010,
        'Q' => 0x0e11111115120d,
        'R' => 0x1e11111e141211,
        'S' => 0x0f10100e01011e,
        'T' => 0x1f040404040404,
        'U' => 0x1111111111110e,
        'V' => 0x11111111110a04,
        'W' => 0x11111115151b11,
        'X' => 0x11110a040a1111,
        'Y' => 0x11110a04040404,
        'Z' => 0x1f01020408101f,
        '0' => 0x0e11131519110e,
        '1' => 0x040c040404040e,
        '2' => 0x0e11010204081f,
        '3' => 0x1e01010e01011e,
        '4' => 0x02060a121f0202,
        '5' => 0x1f101e0101110e,
        '6' => 0x0608101e11110e,
        '7' => 0x1f010204080808,
        '8' => 0x0e11110e11110e,
        '9' => 0x0e11110f01020c,
        ' ' => 0x00000000000000,
        '-' => 0x0000000e000000,
        '_' => 0x0000000000001f,
        '.' => 0x00000000000004,
        ',' => 0x00000000040408,
        ':' => 0x00000400000400,
        '*' => 0x0004150e150400,
        '/' => 0x01010204081010,
        '\'' | '`' => 0x04040800000000,
        '"' => 0x0a0a0a00000000,
        '(' | '[' | '<' => 0x02040808080402,
        ')' | ']' | '>' => 0x08040202020408,
        '!' => 0x04040404040004,
        '&' => 0x0c12140815120d,
        '+' => 0x0004041f040400,
        '#' => 0x0a0a1f0a1f0a0a,
        _ => 0x0e110102040004,
    }
}
