//! The values that JavaScript passes, each refused by its name.

use seamkit_contract::{Base, BaseSettings, ChunkPos, Contract, Lod, Pitch, Recipe};
use seamkit_world::{DEFAULT_SEED, Shading, set_knob};
use serde_json::Value as Json;

/// An object of named values. One that is missing is `None`.
#[derive(Clone, Copy)]
pub(crate) struct Options<'a>(&'a Json);

impl<'a> Options<'a> {
    /// Refuses anything but an object that has no other keys than these.
    pub(crate) fn new(json: &'a Json, keys: &[&str]) -> Result<Options<'a>, String> {
        let object = json.as_object().ok_or_else(|| format!("the options are {json}, and must be an object"))?;
        match object.keys().find(|key| !keys.contains(&key.as_str())) {
            Some(key) => Err(format!("unknown option `{key}`; the options here are {}", keys.join(", "))),
            None => Ok(Options(json)),
        }
    }

    /// A value as `read` makes it out, or an error that says what was `expected`.
    pub(crate) fn get<T>(
        self,
        name: &str,
        expected: &str,
        read: impl Fn(&'a Json) -> Option<T>,
    ) -> Result<Option<T>, String> {
        let refuse = |value: &Json| format!("`{name}` is {:.80}, and must be {expected}", value.to_string());
        self.0.get(name).map(|value| read(value).ok_or_else(|| refuse(value))).transpose()
    }

    /// As [`Options::get`], for a value that must be there.
    pub(crate) fn need<T>(self, name: &str, expected: &str, read: impl Fn(&'a Json) -> Option<T>) -> Result<T, String> {
        self.get(name, expected, read)?.ok_or_else(|| format!("`{name}` is missing, and must be {expected}"))
    }

    pub(crate) fn shading(self) -> Result<Shading, String> {
        let read =
            |json: &Json| [("smooth", Shading::Smooth), ("flat", Shading::Flat)].into_iter().find(|it| json == it.0);
        Ok(self.get("shading", "\"smooth\" or \"flat\"", read)?.map_or_else(Shading::default, |it| it.1))
    }

    pub(crate) fn lod(self) -> Result<Lod, String> {
        let read = |json: &Json| Lod::ALL.into_iter().find(|lod| *json == lod.level());
        Ok(self.get("lod", "0, 1 or 2", read)?.unwrap_or_default())
    }

    pub(crate) fn pitch(self) -> Result<Option<Pitch>, String> {
        self.get("pitch", "0.5, 1, 2 or 4", |json| Pitch::from_metres(json.as_f64()?))
    }

    /// The base under a lone kit.
    pub(crate) fn base(self, kit: &Recipe) -> Result<Base, String> {
        let seed = |json: &Json| json.as_u64().filter(|&seed| seed < 1 << 53).or_else(|| json.as_str()?.parse().ok());
        let seed = self.get("seed", "a whole number from 0 up; from 2^53 to 2^64 - 1, a bigint", seed)?;
        let mut settings = BaseSettings::new(seed.unwrap_or(DEFAULT_SEED));
        let needs = kit.description().contract;
        let contract = |json: &Json| Contract::ALL.iter().copied().find(|&it| *json == it.number() && it >= needs);
        let expected = if needs == Contract::One { "1 or 2" } else { "2 for this kit" };
        settings.contract = self.get("contract", expected, contract)?.unwrap_or(needs);
        let single = |json: &Json| json.as_f64().map(|number| number as f32);
        let sea = |json: &Json| if json.is_null() { Some(None) } else { single(json).map(Some) };
        settings.sea_level = self.get("seaLevel", "a number, or null for no sea", sea)?.unwrap_or(settings.sea_level);
        settings.relief = self.get("relief", "a number", single)?.unwrap_or(settings.relief);
        settings.rivers.amount = self.get("rivers", "a number", single)?.unwrap_or(settings.rivers.amount);
        settings.rivers.size = self.get("riverSize", "a number", single)?.unwrap_or(settings.rivers.size);
        let scale = |json: &Json| single(json).filter(|_| settings.contract > Contract::One);
        settings.land.scale =
            self.get("scale", "a number, beside `contract: 2`", scale)?.unwrap_or(settings.land.scale);
        Base::new(settings).map_err(|mut error| {
            let names = [
                ("sea_level", "seaLevel"),
                ("rivers.amount", "rivers"),
                ("rivers.size", "riverSize"),
                ("land.scale", "scale"),
            ];
            error.name = names.into_iter().find(|name| name.0 == error.name).map_or(error.name, |name| name.1);
            error.to_string()
        })
    }

    pub(crate) fn with_knobs(self, recipe: Recipe) -> Result<Recipe, String> {
        let knobs = self.get("knobs", "an object", Json::as_object)?;
        knobs.into_iter().flatten().try_fold(recipe, |recipe, (name, value)| {
            if recipe.description().find_knob(name).is_some_and(|knob| knob.is_block_key()) {
                return Err(format!("`{name}` is an option of its own; move it out of `knobs`"));
            }
            set_knob(recipe, name, seamkit_wire::json_value(value)).map_err(|error| error.to_string())
        })
    }
}

/// A list of exactly `N` numbers.
pub(crate) fn numbers<const N: usize>(json: &Json) -> Option<[f64; N]> {
    json.as_array()?.iter().map(Json::as_f64).collect::<Option<Vec<f64>>>()?.try_into().ok()
}

/// What [`place`] takes.
pub(crate) const PLACE: &str = "two whole chunk indices within ±156250";

pub(crate) fn place(json: &Json) -> Option<ChunkPos> {
    let [x, z] = numbers(json).filter(|pair| pair.iter().all(|index| index.fract() == 0.0))?;
    Some(ChunkPos::new(x as i32, z as i32)).filter(|pos| pos.in_range())
}
