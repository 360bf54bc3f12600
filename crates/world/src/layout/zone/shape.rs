//! The chunks that a zone takes.

use seamkit_contract::{CHUNK_SIZE, Figure, Point, limits, sort};

/// A zone's figure.
pub(super) struct Shape<'a> {
    /// What a world file calls its points.
    name: &'static str,
    points: &'a [Point],
    /// An outline has none.
    radius: Option<f32>,
}

/// Takes a row of chunks, and the first and the last x of a run of it. Runs may overlap, or be empty.
type Row<'a> = &'a mut dyn FnMut(i32, [i32; 2]);
/// A place in chunks, such that whole numbers are the chunks' middles.
type Place = [f64; 2];

impl Shape<'_> {
    pub(super) fn of(figure: &Figure) -> Shape<'_> {
        match figure {
            Figure::Circle(at, radius) => Shape { name: "at", points: std::slice::from_ref(at), radius: Some(*radius) },
            Figure::Stroke(points, radius) => Shape { name: "points", points, radius: Some(*radius) },
            Figure::Outline(points) => Shape { name: "outline", points, radius: None },
            _ => Shape { name: "figure", points: &[], radius: None },
        }
    }

    /// The first field that cannot be used: its name, its value and what it must be.
    pub(super) fn flaw(&self) -> Option<(&'static str, String, &'static str)> {
        let (least, expected) = if self.radius.is_some() { (1, "1 point or more") } else { (3, "3 points or more") };
        let is_far = |point: &&Point| !point.metres().iter().all(|&axis| limits::POSITION.contains(&(axis as f32)));
        if self.points.len() < least {
            Some((self.name, format!("{} points", self.points.len()), expected))
        } else if let Some(point) = self.points.iter().find(is_far) {
            Some((self.name, point.to_string(), "within 10,000 km of the origin"))
        } else {
            let radius = self.radius.filter(|&radius| !(radius > 0.0 && radius <= *limits::POSITION.end()))?;
            Some(("radius", radius.to_string(), "above 0 and up to 10,000 km"))
        }
    }

    /// About how many runs [`Shape::rows`] gives.
    pub(super) fn work(&self) -> u64 {
        self.sides().map(|[a, b]| ((a[1] - b[1]).abs() + 2.0 * self.reach()) as u64 + 1).sum()
    }

    /// Hands over the chunks that it takes.
    pub(super) fn rows(&self, row: Row) {
        if self.radius.is_some() {
            self.sides().for_each(|side| capsule(side, self.reach(), row));
        } else if self.fill(row) {
            return;
        }
        self.sides().for_each(|side| line(side, row));
    }

    /// The radius in chunks.
    fn reach(&self) -> f64 {
        f64::from(self.radius.unwrap_or(0.0)) / f64::from(CHUNK_SIZE)
    }

    /// Each point with the next. An outline is closed, and a stroke ends in a side of no length.
    fn sides(&self) -> impl Iterator<Item = [Place; 2]> {
        let points = self.points;
        let after_last = if self.radius.is_some() { points.last() } else { points.first() };
        let place = |point: &Point| point.metres().map(|metres| metres / f64::from(CHUNK_SIZE) - 0.5);
        points.iter().zip(points.iter().skip(1).chain(after_last)).map(move |(a, b)| [place(a), place(b)])
    }

    /// Scans an outline by the even-odd rule, as [`Figure::distance`] does, and says whether it holds any chunk's middle.
    fn fill(&self, row: Row) -> bool {
        let mut crossings = Vec::new();
        for [a, b] in self.sides() {
            let [low, high] = if a[1] < b[1] { [a, b] } else { [b, a] };
            for z in low[1].ceil() as i32..high[1].ceil() as i32 {
                crossings.push((z, x_at([low, high], z.into()).ceil() as i32));
            }
        }
        sort::by(&mut crossings, Ord::cmp);
        let runs = crossings.chunks_exact(2).filter(|pair| pair[0].1 < pair[1].1);
        runs.clone().for_each(|pair| row(pair[0].0, [pair[0].1, pair[1].1 - 1]));
        runs.count() > 0
    }
}

/// Where a side that is not level meets a row.
fn x_at([a, b]: [Place; 2], z: f64) -> f64 {
    a[0] + (b[0] - a[0]) * ((z - a[1]) / (b[1] - a[1]))
}

/// The chunks that a side passes through.
fn line([a, b]: [Place; 2], row: Row) {
    let (low, high, chunk) = (a[1].min(b[1]), a[1].max(b[1]), |place: f64| (place + 0.5).floor() as i32);
    for z in chunk(low)..=chunk(high) {
        let cut = |edge: f64| x_at([a, b], (f64::from(z) + edge).clamp(low, high));
        let [from, to] = if low == high { [a[0], b[0]] } else { [cut(-0.5), cut(0.5)] };
        row(z, [chunk(from.min(to)), chunk(from.max(to))]);
    }
}

/// The chunks whose middles lie within `reach` of a side. That is convex, so each row has one run.
fn capsule([a, b]: [Place; 2], reach: f64, row: Row) {
    let along = [b[0] - a[0], b[1] - a[1]];
    let scale = reach / (along[0] * along[0] + along[1] * along[1]).sqrt();
    let flank = |sign: f64| [a, b].map(|end| [end[0] - sign * scale * along[1], end[1] + sign * scale * along[0]]);
    let flanks = (along[1] != 0.0).then(|| [flank(-1.0), flank(1.0)]);
    for z in (a[1].min(b[1]) - reach).ceil() as i32..=(a[1].max(b[1]) + reach).floor() as i32 {
        let (level, mut run) = (f64::from(z), [f64::INFINITY, f64::NEG_INFINITY]);
        let mut take = |x: f64, half: f64| run = [run[0].min(x - half), run[1].max(x + half)];
        for end in [a, b].into_iter().filter(|end| (level - end[1]).abs() <= reach) {
            take(end[0], (reach * reach - (level - end[1]) * (level - end[1])).sqrt());
        }
        for &[from, to] in flanks.iter().flatten().filter(|[from, to]| (from[1] <= level) != (to[1] <= level)) {
            take(x_at([from, to], level), 0.0);
        }
        row(z, [run[0].ceil() as i32, run[1].floor() as i32]);
    }
}
