//! A report for programs.

use seamkit_contract::{KnobValue, Recipe};
use serde_json::{Map, json};

use super::{Pair, Report};
use crate::finding::Finding;

/// A number, or from 2^53 up a string of digits, since JavaScript would round it.
pub(crate) fn seed(seed: u64) -> serde_json::Value {
    if seed < 1 << 53 { json!(seed) } else { json!(seed.to_string()) }
}

impl Report {
    /// The report as a JSON object with `passed`, `cases`, `sample`, `contract`, `contracts`, `checks`, `matrix` and `findings`.
    pub fn to_json(&self) -> String {
        let pair = |Pair { kits, vertices, largest_difference }: &Pair| json!({ "kits": kits, "vertices": vertices, "largest_difference": largest_difference });
        let report = json!({
            "passed": self.passed(),
            "cases": self.cases,
            "sample": self.is_sample,
            "contract": self.contracts.first().copied().unwrap_or_default().number(),
            "contracts": self.contracts.iter().map(|contract| contract.number()).collect::<Vec<_>>(),
            "checks": self.checks.iter().map(|(check, runs)| (check.id.into(), json!(runs))).collect::<Map<_, _>>(),
            "matrix": self.matrix.iter().map(pair).collect::<Vec<_>>(),
            "findings": self.findings.iter().map(finding).collect::<Vec<_>>(),
        });
        format!("{report:#}")
    }
}

fn finding(finding: &Finding) -> serde_json::Value {
    json!({
        "check": finding.check.id,
        "severity": finding.check.severity.to_string(),
        "message": finding.message,
        "kits": finding.kits.iter().map(kit).collect::<Vec<_>>(),
        "contract": finding.base.contract.number(),
        "seed": seed(finding.base.seed),
        "sea_level": finding.base.sea_level,
        "pitches": finding.pitches.iter().map(|pitch| pitch.metres()).collect::<Vec<_>>(),
        "position": finding.position.metres(),
        "values": finding.values.each_ref().map(|reading| json!({ "of": reading.of, "value": reading.value })),
        "count": finding.count,
        "explanation": finding.check.explanation,
        "case": finding.case,
        "command": finding.command,
    })
}

fn kit(kit: &Recipe) -> serde_json::Value {
    let value = |value: &KnobValue| match value {
        KnobValue::Number(number) => json!(number),
        KnobValue::Switch(on) => json!(on),
        name => json!(name.to_string()),
    };
    let knobs: Map<_, _> = kit.knobs().iter().map(|(knob, set)| (knob.name.clone(), value(set))).collect();
    json!({ "name": kit.name(), "version": kit.description().version, "knobs": knobs })
}
