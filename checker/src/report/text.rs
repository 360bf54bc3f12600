//! A report for people.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use seamkit_contract::{Contract, Recipe};
use seamkit_report::{Severity, counted, printable};

use super::Report;
use crate::finding::Finding;

/// A matrix that would be wider than this is summed up in a few lines.
const COLUMNS: usize = 100;
/// Those lines name at most so many kits.
const MOST_NAMED: usize = 10;

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.matrix.is_empty() {
            self.write_matrix(f)?;
        }
        self.findings.iter().try_for_each(|finding| writeln!(f, "{finding}\n"))?;
        if self.cases == 0 {
            return f.write_str("FAILED: no case ran, so nothing is proved");
        }
        if self.is_sample {
            writeln!(
                f,
                "note: the world is endless, so this is a sample; for all of a part, give it a `size` and an `at`"
            )?;
        }
        let vertices = self.matrix.iter().map(|pair| pair.vertices).sum();
        if vertices == 0 && self.passed() {
            let hint = if self.cases > 1 { "; in a world file, `at` counts chunks of 64 m" } else { "" };
            writeln!(f, "note: no two blocks met, so no seam was compared{hint}")?;
        }
        write!(
            f,
            "{}: {}, {} compared, {}, {}",
            if self.passed() { "passed" } else { "FAILED" },
            counted(self.cases, "case", "cases"),
            counted(vertices, "seam vertex", "seam vertices"),
            counted(self.count(Severity::Error) as u64, "error", "errors"),
            counted(self.count(Severity::Warning) as u64, "warning", "warnings"),
        )
    }
}

impl Report {
    fn write_matrix(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kits: BTreeSet<&str> = self.matrix.iter().flat_map(|pair| &pair.kits).map(String::as_str).collect();
        let longest = kits.iter().map(|kit| kit.len()).max().unwrap_or_default();
        if kits.iter().map(|kit| 2 + kit.len()).sum::<usize>() + 2 + longest > COLUMNS {
            return self.write_summary(f, kits.len());
        }
        let cell = |row: &str, column: &str| match self.matrix.iter().find(|pair| pair.kits == [row, column]) {
            None => "-".to_owned(),
            Some(pair) if pair.largest_difference == 0.0 => "0".to_owned(),
            // One step of a height is 0.000015 m, so no difference prints as zero.
            Some(pair) => format!("{:.6}", pair.largest_difference),
        };
        let row = |name: &str, cell: &dyn Fn(&str) -> String| -> Vec<String> {
            [name.to_owned()].into_iter().chain(kits.iter().map(|column| cell(column))).collect()
        };
        let mut rows = vec![row("", &str::to_owned)];
        rows.extend(kits.iter().map(|kit| row(kit, &|column| cell(kit, column))));
        let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or_default();
        if (0..=kits.len()).map(|column| 2 + width(column)).sum::<usize>() > COLUMNS {
            return self.write_summary(f, kits.len());
        }
        writeln!(f, "Largest height difference on a seam, in metres (row: west or north; column: east or south)\n")?;
        for row in &rows {
            write!(f, "  {:<1$}", row[0], width(0))?;
            (1..row.len()).try_for_each(|column| write!(f, "  {:>1$}", row[column], width(column)))?;
            writeln!(f)?;
        }
        writeln!(f)
    }

    /// How many pairs join, and the kits that are in the most pairs that do not.
    fn write_summary(&self, f: &mut fmt::Formatter<'_>, kits: usize) -> fmt::Result {
        let open = Vec::from_iter(self.matrix.iter().filter(|pair| pair.largest_difference != 0.0));
        let (met, whole) = (self.matrix.len(), self.matrix.len() - open.len());
        writeln!(f, "{kits} kits met in {}.", counted(met as u64, "ordered pair", "ordered pairs"))?;
        writeln!(f, "{whole} have a height difference of 0 on every seam; --json lists all.")?;
        let mut of_kits: BTreeMap<&str, (u64, f64)> = BTreeMap::new();
        for (pair, kit) in
            open.iter().flat_map(|pair| BTreeSet::from_iter(&pair.kits).into_iter().map(move |kit| (pair, kit)))
        {
            let (pairs, largest) = of_kits.entry(kit).or_default();
            (*pairs, *largest) = (*pairs + 1, largest.max(pair.largest_difference));
        }
        let mut worst = Vec::from_iter(of_kits);
        worst.sort_by_key(|(_, (pairs, _))| Reverse(*pairs));
        // A kit that only meets the broken ones is in far fewer pairs than they are.
        let most = worst.first().map_or(0, |(_, (pairs, _))| *pairs);
        for (kit, (pairs, largest)) in worst.iter().take_while(|(_, (pairs, _))| 2 * pairs > most).take(MOST_NAMED) {
            writeln!(f, "  {kit}: up to {largest:.6} m, in {}", counted(*pairs, "pair", "pairs"))?;
        }
        writeln!(f)
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Finding { check, message, base, pitches, position, .. } = self;
        write!(f, "{}[{}]: {}", check.severity, check.id, printable(message))?;
        let mut line = |label: &str, text: &str| write!(f, "\n  {label:<10} {}", printable(text));
        for (kit, file) in self.kits.iter().zip(&self.files) {
            let from = file.as_ref().map(|file| format!(", from {}", file.display())).unwrap_or_default();
            line("kit", &(with_knobs(kit) + &from))?;
        }
        let sea = base.sea_level.map_or("no sea".into(), |level| format!("sea level {level} m"));
        let pitch = match &pitches[..] {
            [first, rest @ ..] if rest.iter().all(|other| other == first) => format!("pitch {first} m"),
            _ => format!("pitches {} m", Vec::from_iter(pitches.iter().map(ToString::to_string)).join(" and ")),
        };
        let contract = match base.contract {
            Contract::One => String::new(),
            later => format!("contract {later}, land.scale {}, ", base.land.scale),
        };
        line("world", &format!("{contract}seed {}, {pitch}, {sea}", base.seed))?;
        line("position", &format!("{position} m"))?;
        self.values.iter().try_for_each(|reading| line("value", &format!("{}: {}", reading.of, reading.value)))?;
        if self.count > 1 {
            line("seen", &format!("{} times; this is the first", self.count))?;
        }
        line("rule", check.explanation)?;
        line("reproduce", &self.command)
    }
}

fn with_knobs(kit: &Recipe) -> String {
    let changed: Vec<String> = kit.knobs().changed().map(|(knob, value)| format!("{}={value}", knob.name)).collect();
    format!("{} with {}", kit.name(), if changed.is_empty() { "default knobs".into() } else { changed.join(" ") })
}
