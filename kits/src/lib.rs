//! The kits that come with seamkit. Each is written against the same public API as anyone else's.

mod alpine;
mod canyon;
mod city;
mod country;
mod cove;
mod desert;
mod farm;
mod forest;
mod grassland;
mod materials;
mod medieval;
mod moon;
mod reef;
mod seabed;
mod terraces;
mod volcanic;
mod wetland;

pub use alpine::Alpine;
pub use canyon::Canyon;
pub use city::City;
pub use cove::Cove;
pub use desert::Desert;
pub use farm::Farm;
pub use forest::Forest;
pub use grassland::Grassland;
pub use medieval::Medieval;
pub use moon::Moon;
pub use reef::Reef;
pub use seabed::Seabed;
use seamkit_contract::{KitError, Registry, replaceable};
pub use terraces::Terraces;
pub use volcanic::Volcanic;
pub use wetland::Wetland;

/// A registry of all the bundled kits. Add your own with [`Registry::with`].
///
/// A kit of yours takes the place of a bundled one of the same name, so a later release can add kits.
pub fn bundled() -> Registry {
    replaceable(register().expect("the bundled kits describe themselves properly"))
}

fn register() -> Result<Registry, KitError> {
    let mut kits = Registry::new();
    kits = kits.with(Alpine)?;
    kits = kits.with(Canyon)?;
    kits = kits.with(City)?;
    kits = kits.with(Cove)?;
    kits = kits.with(Desert)?;
    kits = kits.with(Farm)?;
    kits = kits.with(Forest)?;
    kits = kits.with(Grassland)?;
    kits = kits.with(Medieval)?;
    kits = kits.with(Moon)?;
    kits = kits.with(Reef)?;
    kits = kits.with(Seabed)?;
    kits = kits.with(Terraces)?;
    kits = kits.with(Volcanic)?;
    kits.with(Wetland)
}

#[cfg(test)]
mod tests {
    use seamkit_contract::Knob;

    #[test]
    fn a_knobs_name_tells_its_unit_in_every_kit() {
        let kits = super::bundled();
        let knobs = kits.iter().flat_map(|kit| &kit.description().knobs[3..]);
        for Knob { name, unit, .. } in knobs {
            let lengths = ["_height", "_depth", "_width", "_radius", "_size", "_spacing", "_line"];
            let expected = match name.as_str() {
                "bearing" => "°",
                name if lengths.iter().any(|ending| name.ends_with(ending)) => "m",
                _ => "",
            };
            assert_eq!(unit, expected, "`{name}`");
        }
    }
}
