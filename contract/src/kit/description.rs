//! A kit as data.

use std::ops::RangeInclusive;

use super::{Biome, Knob, Landform, OwnModel};
use crate::material::Material;
use crate::version::Contract;

/// The metres that a transition may be wide.
const TRANSITIONS: RangeInclusive<f32> = 8.0..=500.0;
/// The most materials, and the most models, of one kit.
const MOST_DECLARED: usize = 32;

/// What a kit says of itself. The command line, world files, the checker and the docs all read this.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Description {
    /// Lower-case letters, digits, `_` and `-`, starting with a letter.
    pub name: String,
    /// Goes up whenever the same knobs give other ground. Outputs record it.
    pub version: u32,
    /// One line on what the kit looks like.
    pub summary: String,
    /// The lowest version of the contract that the kit works in. It works in every later one too.
    pub contract: Contract,
    /// Which side of the sea's surface the kit works on.
    pub habitat: Habitat,
    /// The heights of the base above the sea, in metres, at which the kit looks right.
    pub elevation: RangeInclusive<f32>,
    /// The climates that it suits, from 0 (cold and wet) to 1 (hot and dry). An automatic layout picks kits by it.
    pub climate: RangeInclusive<f32>,
    /// Where it belongs in contract 2, if it says: see [`Description::effective_biome`].
    pub biome: Option<Biome>,
    /// The land that it wants under it in a drawn map of contract 2.
    pub landform: Landform,
    /// The metres over which its paint and scatter give way to an unlike kit's, in contract 2.
    pub transition: f32,
    /// Whether rivers and lakes look wrong in it. `preview` and `view` then show the kit alone without them.
    pub waterless: bool,
    /// The metres that the land climbs over one chunk of this kit, when a world takes its elevation from a map.
    pub climb: f32,
    /// The most metres that the kit lifts the base at any setting, a clearing aside.
    pub rise: f32,
    /// The most metres that the kit lowers the base at any setting, a clearing aside.
    pub drop: f32,
    /// The knobs. The first three come from the framework: `size`, `pitch` and `clearing`.
    pub knobs: Vec<Knob>,
    /// The materials that its paint can name, besides the surfaces.
    pub materials: Vec<Material>,
    /// The models that its layers can name, besides the stand-ins.
    pub models: Vec<OwnModel>,
}

/// Which side of the sea's surface a kit works on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Habitat {
    /// Its features die out at the shore, and never dig down to the sea.
    Land,
    /// Its features die out at the shore, and never break the surface.
    Sea,
    /// Its features may move the shoreline.
    Shore,
}

impl Habitat {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Habitat::Land => "land",
            Habitat::Sea => "sea",
            Habitat::Shore => "shore",
        }
    }
}

impl Description {
    /// Version 1 of a land kit that suits 2 to 150 m and moves the ground by at most 16 m either way.
    pub fn new(name: impl Into<String>, summary: impl Into<String>) -> Description {
        Description {
            name: name.into(),
            version: 1,
            summary: summary.into(),
            contract: Contract::One,
            habitat: Habitat::Land,
            elevation: 2.0..=150.0,
            climate: 0.0..=1.0,
            biome: None,
            landform: Landform::Hills,
            transition: 60.0,
            waterless: false,
            climb: 6.0,
            rise: 16.0,
            drop: 16.0,
            knobs: Knob::of_the_framework(),
            materials: Vec::new(),
            models: Vec::new(),
        }
    }

    /// Sets the version.
    #[inline(never)]
    pub fn version(self, version: u32) -> Description {
        Description { version, ..self }
    }

    /// Says that the kit needs this version of the contract or a later one, as it does if it reads the climate.
    #[inline(never)]
    pub fn contract(self, contract: Contract) -> Description {
        Description { contract, ..self }
    }

    /// A [`Habitat::Land`] kit that suits these metres above the sea.
    #[inline(never)]
    pub fn land(self, elevation: RangeInclusive<f32>) -> Description {
        Description { habitat: Habitat::Land, elevation, ..self }
    }

    /// A [`Habitat::Sea`] kit that suits these metres above the sea, which are negative.
    #[inline(never)]
    pub fn sea(self, elevation: RangeInclusive<f32>) -> Description {
        Description { habitat: Habitat::Sea, elevation, ..self }
    }

    /// A [`Habitat::Shore`] kit that suits these metres above the sea.
    #[inline(never)]
    pub fn shore(self, elevation: RangeInclusive<f32>) -> Description {
        Description { habitat: Habitat::Shore, elevation, ..self }
    }

    /// The climates that it suits, from 0 (cold and wet) to 1 (hot and dry). The default is all of them.
    #[inline(never)]
    pub fn climate(self, climate: RangeInclusive<f32>) -> Description {
        Description { climate, ..self }
    }

    /// Where it belongs in contract 2.
    #[inline(never)]
    pub fn biome(self, biome: Biome) -> Description {
        Description { biome: Some(biome), ..self }
    }

    /// The land that it wants under it in a drawn map of contract 2. The default is hills.
    #[inline(never)]
    pub fn landform(self, landform: Landform) -> Description {
        Description { landform, ..self }
    }

    /// The metres (8 to 500) over which its paint and scatter give way to an unlike kit's, in contract 2. The default
    /// is 60.
    #[inline(never)]
    pub fn transition(self, transition: f32) -> Description {
        Description { transition, ..self }
    }

    /// Says that rivers and lakes look wrong in it. It moves no water.
    #[inline(never)]
    pub fn waterless(self) -> Description {
        Description { waterless: true, ..self }
    }

    /// The metres (0 to 64) that the land climbs over one chunk of it in a drawn map. The default is 6.
    #[inline(never)]
    pub fn climb(self, climb: f32) -> Description {
        Description { climb, ..self }
    }

    /// The most metres that the kit lifts and lowers the base, at any setting. The checker verifies them.
    #[inline(never)]
    pub fn reach(self, rise: f32, drop: f32) -> Description {
        Description { rise, drop, ..self }
    }

    /// Adds a knob.
    #[inline(never)]
    pub fn knob(mut self, knob: Knob) -> Description {
        self.knobs.push(knob);
        self
    }

    /// Adds a material, of at most 32. One with a surface's name is what that surface looks like in this kit.
    #[inline(never)]
    pub fn material(mut self, material: Material) -> Description {
        self.materials.push(material);
        self
    }

    /// Adds a model, of at most 32, which a layer can then [show](super::Layer::own_model).
    pub fn model(mut self, model: OwnModel) -> Description {
        self.models.push(model);
        self
    }

    /// The knob of this name, in any letter case.
    pub fn find_knob(&self, name: &str) -> Option<&Knob> {
        self.knobs.iter().find(|knob| knob.name.eq_ignore_ascii_case(name))
    }

    /// Where the kit belongs in contract 2: its own `biome`, or else one that follows from its habitat, `elevation` and
    /// `climate`.
    pub fn effective_biome(&self) -> Biome {
        self.biome.clone().unwrap_or_else(|| Biome::implied_by(self))
    }

    /// What is wrong with the description, if anything.
    pub(crate) fn flaw(&self) -> Option<String> {
        let (low, high) = (*self.elevation.start(), *self.elevation.end());
        if let Some(flaw) = name_flaw(&self.name) {
            return Some(flaw);
        }
        if !(low.is_finite() && high.is_finite() && low < high) {
            return Some(format!("its elevations, {low} to {high}, must be finite and the lower first"));
        }
        if ![self.rise, self.drop].iter().all(|reach| (0.0..=crate::HEIGHT_LIMIT).contains(reach)) {
            return Some(format!("its reach ({}, {}) must be two distances of 0 m or more", self.rise, self.drop));
        }
        if !(0.0..=*self.climate.end()).contains(self.climate.start()) || *self.climate.end() > 1.0 {
            return Some(format!("its climates, {:?}, must lie from 0 to 1, the lower first", self.climate));
        }
        if !(0.0..=64.0).contains(&self.climb) {
            return Some(format!("its climb, {}, must be from 0 to 64 m a chunk", self.climb));
        }
        if let Some(flaw) = self.biome.as_ref().and_then(Biome::flaw) {
            return Some(flaw);
        }
        if !TRANSITIONS.contains(&self.transition) {
            return Some(format!("its transition, {}, must be from 8 to 500 m", self.transition));
        }
        if !self.knobs.starts_with(&Knob::of_the_framework()) {
            return Some("it changes the knobs `size`, `pitch` or `clearing`, which belong to the framework".into());
        }
        if self.materials.len().max(self.models.len()) > MOST_DECLARED {
            return Some(format!("it may have at most {MOST_DECLARED} materials, and as many models"));
        }
        first_flaw("knob", &mut self.knobs.iter().map(|it| (&*it.name, name_flaw(&it.name).or_else(|| it.flaw()))))
            .or_else(|| first_flaw("material", &mut self.materials.iter().map(|it| (&*it.name, it.flaw()))))
            .or_else(|| first_flaw("model", &mut self.models.iter().map(|it| (&*it.name, it.flaw()))))
    }
}

/// Of some named things, each with its own flaw, the first that has one or repeats a name.
fn first_flaw(what: &str, all: &mut dyn Iterator<Item = (&str, Option<String>)>) -> Option<String> {
    let mut names = Vec::new();
    for (name, flaw) in all {
        if let Some(flaw) = names.contains(&name).then(|| "the name is taken; choose another".into()).or(flaw) {
            return Some(format!("{what} `{name}`: {flaw}"));
        }
        names.push(name);
    }
    None
}

/// What is wrong with a name, if anything. Names go into command lines, TOML keys and file names unquoted.
pub fn name_flaw(name: &str) -> Option<String> {
    let plain = name.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '_' | '-'));
    let fine = plain && name.starts_with(|c: char| c.is_ascii_lowercase());
    (!fine)
        .then(|| format!("the name {name:?} must be lower-case letters, digits, `_` or `-`, and start with a letter"))
}
