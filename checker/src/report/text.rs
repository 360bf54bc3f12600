//! A report for people.

use std::collections::BTreeSet;
use std::fmt;

use seamkit_contract::Recipe;
use seamkit_report::{Severity, counted, printable};

use super::Report;
use crate::finding::Finding;

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.matrix.is_empty() {
            self.write_matrix(f)?;
        }
        self.findings.iter().try_for_each(|finding| writeln!(f, "{finding}\n"))?;
        if self.cases == 0 {
            return f.write_str("FAILED: no case ran, so nothing is proved");
        }
        let vertices = self.matrix.iter().map(|pair| pair.vertices).sum();
        if vertices == 0 {
            f.write_str(
                "note: no two blocks met, so no seam was compared; in a world file, `at` counts chunks of 64 m\n",
            )?;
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
        writeln!(f, "Largest height difference on a seam, in metres (row: west or north; column: east or south)\n")?;
        for row in &rows {
            write!(f, "  {:<1$}", row[0], width(0))?;
            (1..row.len()).try_for_each(|column| write!(f, "  {:>1$}", row[column], width(column)))?;
            writeln!(f)?;
        }
        writeln!(f)
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Finding { check, message, base, pitches, position, .. } = self;
        write!(f, "{}[{}]: {}", check.severity, check.id, printable(message))?;
        let mut line = |label: &str, text: &str| write!(f, "\n  {label:<10} {}", printable(text));
        self.kits.iter().try_for_each(|kit| line("kit", &with_knobs(kit)))?;
        let sea = base.sea_level.map_or("no sea".into(), |level| format!("sea level {level} m"));
        let pitch = match &pitches[..] {
            [first, rest @ ..] if rest.iter().all(|other| other == first) => format!("pitch {first} m"),
            _ => format!("pitches {} m", Vec::from_iter(pitches.iter().map(ToString::to_string)).join(" and ")),
        };
        line("world", &format!("seed {}, {pitch}, {sea}", base.seed))?;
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
