//! The numbers in a file's path, and what the letters round them say.

use std::ops::Range;

/// What the word before a number calls it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Label {
    X,
    Y,
    /// A row after an x, and otherwise a zoom level.
    Z,
    Column,
    Row,
    U,
    /// A row after a u, and otherwise a version.
    V,
    East,
    North,
    /// A zoom level, or a level of detail.
    Level,
    /// Something else that is no place.
    Other,
}

const LABELS: [(Label, &[&str]); 11] = [
    (Label::X, &["x"]),
    (Label::Y, &["y"]),
    (Label::Z, &["z"]),
    (Label::Column, &["c", "col", "column"]),
    (Label::Row, &["r", "row"]),
    (Label::U, &["u"]),
    (Label::V, &["v"]),
    (Label::East, &["easting", "lng", "lon", "long", "longitude"]),
    (Label::North, &["lat", "latitude", "northing"]),
    (Label::Level, &["l", "level", "lod", "mip", "zoom"]),
    (Label::Other, &["build", "date", "res", "resolution", "rev", "seed", "size", "utm", "ver", "version", "zone"]),
];
/// For each axis: its label, its digits in the name of an SRTM tile, and its positive and negative direction.
const COMPASS: [(Label, usize, [&str; 2]); 2] =
    [(Label::East, 3, ["east", "west"]), (Label::North, 2, ["north", "south"])];
/// Letters that stand for a sign where a name may hold none.
const SIGNS: [(&str, f64); 4] = [("neg", -1.0), ("m", -1.0), ("n", -1.0), ("p", 1.0)];

/// A path, taken apart.
#[derive(Clone, Debug)]
pub(crate) struct Name {
    /// The path in lower case, less its numbers and their signs.
    pub skeleton: String,
    pub numbers: Vec<Number>,
}

#[derive(Clone, Debug)]
pub(crate) struct Number {
    /// Its digits, and the letters that give its sign.
    pub span: Range<usize>,
    pub value: f64,
    pub label: Option<Label>,
    /// The label is only the last letter of a word, as in `tilex0`, or a letter that may be the set's name, as in `z_0_1`.
    pub vague: bool,
    /// It has a unit, as in `30m` or `16bit`, or is a side of `512x512`.
    pub measure: bool,
    /// It is written as the degrees of an SRTM tile are.
    pub degrees: bool,
    /// The dashes before it. Only the names of the other tiles can tell whether the last is a minus.
    pub dashes: usize,
    /// Whether a single dash there would more likely be a minus than a separator.
    pub minus_fits: bool,
}

impl Name {
    pub(crate) fn parse(path: &str) -> Name {
        let path = path.to_ascii_lowercase();
        let stem = path.rsplit_once('.').map_or(&path[..], |(stem, _)| stem);
        let mut numbers = Vec::from_iter(digits(stem).into_iter().map(|span| Number::read(stem, span)));
        if !compass(stem, &mut numbers) {
            numbers.iter_mut().for_each(|number| number.take_lettered_sign(stem));
        }
        terrain3d(stem, &mut numbers);
        sizes(stem, &mut numbers);
        let (mut skeleton, mut end) = (String::new(), 0);
        for number in &numbers {
            let before = path.get(end..number.span.start).unwrap_or_default();
            skeleton.extend([before.trim_end_matches(['-', '+']), "\0"]);
            end = number.span.end;
        }
        Name { skeleton: skeleton + &path[end..], numbers }
    }
}

impl Number {
    fn read(stem: &str, span: Range<usize>) -> Number {
        let lead = stem[..span.start].trim_end_matches(['-', '+']);
        let (word, glued) = word_before(stem, lead.len());
        let exact = label(&stem[word.clone()]);
        let last_letter = ["x", "y", "z"].into_iter().find(|letter| glued && stem[word.clone()].ends_with(letter));
        let label = exact.or(last_letter.and_then(label));
        let unit = word_after(stem, span.end);
        let rest = &stem[unit.end..];
        // In `x0y1` and `x0y-1` the letter is the next number's.
        let labels_next =
            starts_with_digit(rest) || (rest.starts_with('-') && self::label(&stem[unit.clone()]).is_some());
        let is_place = label.is_some_and(|label| !matches!(label, Label::Level | Label::Other));
        Number {
            value: stem[span.clone()].parse().unwrap_or(f64::INFINITY),
            label,
            vague: exact.is_none() || (!glued && matches!(&stem[word.clone()], "z" | "v" | "l")),
            measure: !unit.is_empty() && !labels_next,
            degrees: false,
            dashes: stem[lead.len()..span.start].matches('-').count(),
            minus_fits: !lead.ends_with(char::is_alphanumeric) || (is_place && !stem[..word.start].ends_with('-')),
            span,
        }
    }

    /// `m1`, `xn1` and the like.
    fn take_lettered_sign(&mut self, stem: &str) {
        let (word, true) = word_before(stem, self.span.start) else { return };
        for (letters, sign) in SIGNS {
            let Some(axis @ ("" | "x" | "y" | "z")) = stem[word.clone()].strip_suffix(letters) else { continue };
            if !axis.is_empty() || !stem[..word.start].ends_with(|c: char| c.is_ascii_digit()) {
                let start = self.span.start - letters.len();
                *self = Number { span: start..self.span.end, value: sign * self.value, ..self.clone() };
                (self.label, self.vague) = (label(&stem[word_before(stem, start).0]), false);
            }
            return;
        }
    }
}

/// Each run of digits. Two with a point between them are one number, unless the name would be left with no other.
fn digits(stem: &str) -> Vec<Range<usize>> {
    let (mut runs, mut end) = (Vec::new(), 0);
    for run in stem.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        runs.extend(run[0].is_ascii_digit().then_some(end..end + run.len()));
        end += run.len();
    }
    let dotted = runs.chunk_by(|a, b| &stem[a.end..b.start] == ".");
    let merged = dotted.flat_map(|dotted| match dotted {
        [whole, part] if runs.len() > 2 && !stem[..whole.start].ends_with('.') => {
            Vec::from_iter(std::iter::once(whole.start..part.end))
        }
        _ => dotted.to_vec(),
    });
    merged.collect()
}

/// Reads `N46E007`, or else `46N_7E`, if the name has both directions. It tells whether it has.
fn compass(stem: &str, numbers: &mut [Number]) -> bool {
    let read = |number: &Number, after: bool| {
        let span = &number.span;
        let (word, glued) = if after { (word_after(stem, span.end), false) } else { word_before(stem, span.start) };
        let text = &stem[word.clone()];
        COMPASS.iter().find_map(|&(label, digits, ways)| {
            let degrees = glued && span.len() == digits;
            let fits = |way: &&str| text == *way || text == &way[..1] || (degrees && text.ends_with(&way[..1]));
            let way = ways.iter().position(fits)?;
            let start = if text == ways[way] { word.start } else { word.end - 1 };
            let span = if after { span.start..word.end } else { start..span.end };
            let (value, label) = ([number.value, -number.value][way], Some(label));
            Some(Number { span, value, label, vague: false, measure: false, degrees, ..number.clone() })
        })
    };
    for after in [false, true] {
        let found = Vec::from_iter(numbers.iter().map(|number| read(number, after)));
        if COMPASS.iter().all(|&(label, ..)| found.iter().flatten().any(|number| number.label == Some(label))) {
            numbers.iter_mut().zip(found).filter_map(|(old, new)| Some((old, new?))).for_each(|(old, new)| *old = new);
            return true;
        }
    }
    false
}

/// Terrain3D writes `_` or `-` as the sign of each of its two numbers.
fn terrain3d(stem: &str, numbers: &mut [Number]) {
    for n in 1..numbers.len() {
        let [first, second] = [n - 1, n].map(|n| stem[..numbers[n].span.start].strip_suffix(['_', '-']));
        if first.is_some_and(|it| it.ends_with("terrain3d"))
            && second.is_some_and(|it| it.len() == numbers[n - 1].span.end)
        {
            for number in &mut numbers[n - 1..=n] {
                number.value *= if number.dashes > 0 { -1.0 } else { 1.0 };
                (number.span.start, number.dashes) = (number.span.start - 1, 0);
            }
        }
    }
}

/// The x of `512x512` is no label, though those of `y0x1` and `map2x0y1` are.
fn sizes(stem: &str, numbers: &mut [Number]) {
    let is_row = |number: &Number| matches!(number.label, Some(Label::Y | Label::Z)) && !number.vague;
    for n in 1..numbers.len() {
        let gap = |n: usize| stem.get(numbers[n - 1].span.end..numbers[n].span.start).unwrap_or_default();
        let row_follows = numbers.get(n + 1).is_some_and(is_row) && gap(n + 1).starts_with(char::is_alphabetic);
        if gap(n) == "x" && !is_row(&numbers[n - 1]) && !row_follows {
            (numbers[n - 1].measure, numbers[n].measure, numbers[n].label) = (true, true, None);
        }
    }
}

fn label(word: &str) -> Option<Label> {
    LABELS.iter().find(|(_, words)| words.contains(&word)).map(|&(label, _)| label)
}

/// The word that ends at `end`, or a separator before it, and whether it ends right there. The unit of `30m_0` is none.
fn word_before(stem: &str, end: usize) -> (Range<usize>, bool) {
    let text = stem[..end].strip_suffix(['_', '=', ' ']).unwrap_or(&stem[..end]);
    let (rest, glued) = (text.trim_end_matches(char::is_alphabetic), text.len() == end);
    let is_unit = !glued && rest.ends_with(|c: char| c.is_ascii_digit());
    (if is_unit { text.len() } else { rest.len() }..text.len(), glued)
}

fn word_after(stem: &str, start: usize) -> Range<usize> {
    start..stem.len() - stem[start..].trim_start_matches(char::is_alphabetic).len()
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}
