//! The judge's result.

use std::fmt;

use serde_json::{Value, json};

use super::moments::Moments;
use super::{Limit, Measure, Scores};

/// The [`Scores`] of some seeds, held to the limits as means. Collect it from them. It prints as a table with advice.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verdict {
    /// One for each of [`Measure::ALL`].
    pub figures: Vec<Figure>,
    /// What the figures are means of.
    pub scores: Vec<Scores>,
}

/// One measure over all seeds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Figure {
    /// What was measured.
    pub measure: &'static Measure,
    /// The mean over the seeds that had something to measure, if any had.
    pub mean: Option<f64>,
}

impl Verdict {
    /// Whether something was judged, and no figure failed.
    pub fn passed(&self) -> bool {
        !self.scores.is_empty() && self.failures().next().is_none()
    }

    /// The measures whose means are outside their limits.
    pub fn failures(&self) -> impl Iterator<Item = &'static Measure> {
        self.figures.iter().filter(|figure| figure.passed() == Some(false)).map(|figure| figure.measure)
    }

    /// The verdict as a JSON object. What is absent is `null`.
    pub fn to_json(&self) -> String {
        let figure = |figure: &Figure| {
            let Measure { id, unit, limit, summary, advice } = figure.measure;
            let limit = match limit {
                Limit::Below(limit) => json!({ "below": limit }),
                Limit::Above(limit) => json!({ "above": limit }),
            };
            let values: Value = self.scores.iter().map(|scores| scores.get(figure.measure)).collect();
            json!({
                "id": id, "summary": summary, "unit": unit, "mean": figure.mean, "values": values, "limit": limit,
                "passed": figure.passed(), "advice": (figure.passed() == Some(false)).then_some(advice),
            })
        };
        let seeds: Value = self.scores.iter().map(|scores| crate::report::json::seed(scores.seed())).collect();
        let figures: Value = self.figures.iter().map(figure).collect();
        format!("{:#}", json!({ "passed": self.passed(), "seeds": seeds, "chunks": self.chunks(), "figures": figures }))
    }

    fn chunks(&self) -> usize {
        self.scores.iter().map(Scores::chunks).sum()
    }
}

impl Figure {
    /// Whether the mean is within the limit, if there is a mean.
    pub fn passed(&self) -> Option<bool> {
        self.mean.map(|mean| self.measure.limit.admits(mean))
    }
}

impl FromIterator<Scores> for Verdict {
    fn from_iter<I: IntoIterator<Item = Scores>>(scores: I) -> Verdict {
        let scores: Vec<Scores> = scores.into_iter().collect();
        let mean = |measure| scores.iter().filter_map(|it| it.get(measure)).collect::<Moments>().mean();
        Verdict {
            figures: Measure::ALL.iter().map(|&measure| Figure { measure, mean: mean(measure) }).collect(),
            scores,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.figures.iter().try_for_each(|figure| writeln!(f, "{figure}"))?;
        self.failures().try_for_each(|measure| writeln!(f, "\n{}: {}", measure.id, measure.advice))?;
        let seeds: Vec<String> = self.scores.iter().map(|scores| scores.seed().to_string()).collect();
        let which = if seeds.len() == 1 { "seed" } else { "means of seeds" };
        let outcome = if self.passed() { "passed" } else { "FAILED" };
        write!(f, "\n{outcome}: {which} {}, over {} chunks", seeds.join(", "), self.chunks())
    }
}

/// Prints one row of the table.
impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Measure { id, unit, limit, summary, .. } = self.measure;
        let (sign, limit) = match *limit {
            Limit::Below(limit) => ('<', limit),
            Limit::Above(limit) => ('>', limit),
        };
        let digits = if limit < 1.0 { 3 } else { 2 };
        let mean = self.mean.map_or("-".into(), |mean| format!("{mean:.digits$}"));
        let (outcome, note) = match self.passed() {
            Some(true) => ("ok", ""),
            Some(false) => ("FAILED", ""),
            None if *self.measure == Measure::BOXY => ("absent", " (too little border to measure)"),
            None if *self.measure == Measure::VARIETY => ("absent", " (too few round landforms to measure)"),
            None => ("absent", " (no seam to measure)"),
        };
        write!(f, "{id:<7}{mean:>7} {unit:<1}  {sign} {limit:<6} {outcome:<7} {summary}{note}")
    }
}
