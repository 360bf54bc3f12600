//! Units of length, by name and by code.

const FOOT: f64 = 0.3048;
const SURVEY_FOOT: f64 = 1200.0 / 3937.0;

/// What a file's heights are counted in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum HeightUnit {
    /// Metres.
    Metres,
    /// International feet of 0.3048 m.
    Feet,
    /// US survey feet of 1200/3937 m.
    SurveyFeet,
}

impl HeightUnit {
    pub(crate) fn metres(self) -> f64 {
        match self {
            HeightUnit::Metres => 1.0,
            HeightUnit::Feet => FOOT,
            HeightUnit::SurveyFeet => SURVEY_FOOT,
        }
    }
}

/// The metres in the first unit that a text names, such as `ft`, `Foot_US` or `metres above sea level`.
pub(crate) fn named_unit(text: &str) -> Option<f64> {
    let text = text.to_lowercase();
    let words = Vec::from_iter(text.split(|letter: char| !letter.is_alphabetic()));
    let is_survey = words.iter().any(|word| matches!(*word, "us" | "survey"));
    words.iter().find_map(|word| match word.strip_suffix('s').unwrap_or(word) {
        "m" | "meter" | "metre" | "mètre" | "metro" | "masl" | "mamsl" => Some(1.0),
        "ft" | "foot" | "feet" => Some(if is_survey { SURVEY_FOOT } else { FOOT }),
        "ftu" | "usft" | "sft" | "footu" | "usfeet" | "usfoot" => Some(SURVEY_FOOT),
        "dm" | "decimeter" | "decimetre" => Some(0.1),
        "cm" | "centimeter" | "centimetre" => Some(0.01),
        "mm" | "millimeter" | "millimetre" => Some(0.001),
        "km" | "kilometer" | "kilometre" => Some(1000.0),
        "yd" | "yard" => Some(3.0 * FOOT),
        "fathom" => Some(6.0 * FOOT),
        _ => None,
    })
}

/// Whether this is what tools write in place of a unit.
pub(super) fn says_nothing(name: &str) -> bool {
    let fillers = ["", "1", "-", "n/a", "none", "unknown", "undefined", "unspecified", "elevation", "height"];
    fillers.iter().any(|filler| name.trim().eq_ignore_ascii_case(filler))
}

/// Whether two units differ by no more than the kinds of foot do.
pub(super) fn are_alike(a: f64, b: f64) -> bool {
    (a / b - 1.0).abs() < 1e-4
}

/// `written`, or the US survey foot itself where it is that cut to some decimals.
pub(super) fn exact(written: f64) -> f64 {
    if (written - SURVEY_FOOT).abs() < 1e-9 { SURVEY_FOOT } else { written }
}

pub(super) fn describe(metres: f64) -> String {
    match metres {
        1.0 => "metres".into(),
        SURVEY_FOOT => "US survey feet".into(),
        _ if are_alike(metres, FOOT) => "feet".into(),
        _ => format!("units of {} m", metres as f32),
    }
}
