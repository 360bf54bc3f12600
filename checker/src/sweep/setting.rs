//! Settings of a kit's knobs that have short names.

use std::fmt;

use seamkit_contract::{Knob, KnobKind, KnobValue, Recipe, Seed};

/// Random settings of each kit in a round.
const RANDOM: usize = 6;

/// A setting of all of a kit's knobs.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Setting {
    Default,
    /// Every knob at its lowest.
    Least,
    /// Every knob at its highest, but no clearing, which would level what they raise.
    Most,
    /// Every knob drawn from this seed. Only odd seeds have a clearing.
    Random(u32),
    /// As `Random`, but with other values of the cosmetic knobs.
    Restyled(u32),
    /// One knob at this value, and the rest at their defaults.
    Only(String, KnobValue),
}

impl Setting {
    /// The settings that one round puts a kit through.
    pub(super) fn all(kit: &Recipe, round: usize) -> Vec<Setting> {
        let mut all = vec![Setting::Default, Setting::Least, Setting::Most];
        for (knob, default) in kit.knobs().iter() {
            let others = extremes(knob).into_iter().filter(|value| value != default);
            all.extend(others.map(|value| Setting::Only(knob.name.clone(), value)));
        }
        all.extend((0..RANDOM).map(|n| Setting::Random((round * RANDOM + n) as u32)));
        all
    }

    /// Reads what `Display` prints. Whether the kit takes an `Only` is for the caller to find out.
    pub(super) fn parse(text: &str) -> Option<Setting> {
        if let Some((knob, value)) = text.split_once('=') {
            return Some(Setting::Only(knob.into(), KnobValue::parse(value)));
        }
        let named = [Setting::Default, Setting::Least, Setting::Most].into_iter().find(|it| it.to_string() == text);
        named
            .or_else(|| text.strip_prefix("random")?.parse().ok().map(Setting::Random))
            .or_else(|| text.strip_prefix("restyled")?.parse().ok().map(Setting::Restyled))
    }

    pub(super) fn apply(&self, kit: &Recipe) -> Recipe {
        let values = kit.knobs().iter().filter_map(|(knob, _)| Some((knob, self.value(knob)?)));
        values.fold(kit.clone(), |recipe, (knob, value)| turned(recipe, knob, value))
    }

    fn value(&self, knob: &Knob) -> Option<KnobValue> {
        let clearing = knob.name == "clearing";
        match self {
            Setting::Default => None,
            Setting::Least => extremes(knob).into_iter().next(),
            Setting::Most => extremes(knob).pop().filter(|_| !clearing),
            Setting::Random(seed) if clearing && seed % 2 == 0 => None,
            Setting::Random(seed) => Some(between(knob, Seed::new((*seed).into()).named(&knob.name).unit().into())),
            Setting::Restyled(seed) if knob.geometry => Setting::Random(*seed).value(knob),
            Setting::Restyled(seed) => Setting::Random(!seed).value(knob),
            Setting::Only(name, value) => name.eq_ignore_ascii_case(&knob.name).then(|| value.clone()),
        }
    }
}

/// The recipe with one of its knobs at a value that it is known to take.
pub(super) fn turned(recipe: Recipe, knob: &Knob, value: KnobValue) -> Recipe {
    recipe.with(&knob.name, value).expect("the value comes from the knob's own range")
}

/// The ends of a knob's range, the lower first; or all of its choices.
pub(super) fn extremes(knob: &Knob) -> Vec<KnobValue> {
    match (&knob.kind, knob.kind.range()) {
        (_, Some(range)) => vec![(*range.start()).into(), (*range.end()).into()],
        (KnobKind::Switch, _) => vec![false.into(), true.into()],
        (KnobKind::Choice(options), _) => options.iter().map(|option| option.as_str().into()).collect(),
        _ => vec![knob.default.clone()],
    }
}

/// The value that lies this `share` of the way through a knob's values. The share is from 0 up to 1.
pub(super) fn between(knob: &Knob, share: f64) -> KnobValue {
    let Some((low, high)) = knob.kind.range().map(|range| range.into_inner()) else {
        let mut options = extremes(knob);
        return options.swap_remove((share * options.len() as f64) as usize);
    };
    let number = match knob.kind {
        KnobKind::Whole(_) => (low + share * (high - low + 1.0)).floor(),
        // Three decimals are easy to type into a world file.
        _ if high - low >= 0.1 => ((low + share * (high - low)) * 1000.0).round() / 1000.0,
        _ => low + share * (high - low),
    };
    number.clamp(low, high).into()
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Setting::Default => f.write_str("default"),
            Setting::Least => f.write_str("least"),
            Setting::Most => f.write_str("most"),
            Setting::Random(seed) => write!(f, "random{seed}"),
            Setting::Restyled(seed) => write!(f, "restyled{seed}"),
            Setting::Only(knob, value) => write!(f, "{knob}={value}"),
        }
    }
}
