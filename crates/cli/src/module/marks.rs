//! Which functions the ES module keeps out of the file that every program loads.
//!
//! A world of contract 1 calls none of them, unless it names a file or is asked for its atlas or a place to spawn.

use seamkit_contract::Contract;

/// Each function under these paths is marked, its closures too, which a mark on their caller would leave behind.
const PATHS: &[&str] = &[
    "seamkit_contract::base::coarse",
    "seamkit_contract::base::elevation::surveyed_land",
    "seamkit_contract::base::eroded",
    "seamkit_contract::base::lakes",
    "seamkit_contract::chunk::density::DensityMap::factor_at",
    "seamkit_contract::chunk::painted::Painted::doubled",
    "seamkit_contract::chunk::transition::share",
    "seamkit_contract::deferred::in_the_decoders",
    "seamkit_contract::edit::route",
    "seamkit_contract::edit::site",
    "seamkit_contract::edit::smooth",
    "seamkit_contract::edit::stamp::Stamp::grey",
    "seamkit_contract::remote",
    "seamkit_formats::atlas",
    "seamkit_kits::country::Country::arid",
    "seamkit_kits::country::Country::cliffs",
    "seamkit_kits::country::Country::heights",
    "seamkit_kits::country::Country::meadows",
    "seamkit_kits::country::Country::new",
    "seamkit_kits::country::Country::rock",
    "seamkit_kits::country::Country::scree",
    "seamkit_kits::country::Country::turf",
    "seamkit_kits::country::damp",
    "seamkit_kits::country::sea_floor",
    "seamkit_kits::country::smooth_mask",
    "seamkit_kits::country::snowed::{{closure}}",
    "seamkit_kits::country::steepness",
    "seamkit_kits::country::woods",
    "seamkit_kits::cove::cut_back",
    "seamkit_kits::cove::rising",
    "seamkit_kits::desert::sand_seas::{{closure}}",
    "seamkit_kits::desert::tableland",
    "seamkit_kits::farm::district",
    "seamkit_kits::farm::woods",
    "seamkit_kits::forest::paint_country",
    "seamkit_raster",
    "seamkit_world::atlas",
    "seamkit_world::file::edit::places",
    "seamkit_world::file::kits::KitSource::load",
    "seamkit_world::file::painted_map",
    "seamkit_world::file::zone",
    "seamkit_world::import::elevation",
    "seamkit_world::import::image",
    "seamkit_world::import::painting",
    "seamkit_world::import::repair",
    "seamkit_world::layout::biomes::picks",
    "seamkit_world::layout::candidate::Candidate::effective_biome",
    "seamkit_world::layout::elevation::landforms",
    "seamkit_world::layout::lone::biome",
    "seamkit_world::layout::regions::renumbered",
    "seamkit_world::layout::winding",
    "seamkit_world::layout::zone::runs::Runs::paint",
    "seamkit_world::layout::zone::shape",
    "seamkit_world::runtime::spawn",
];

/// [`PATHS`], and the work of the bundled kits that need contract 2.
pub(super) struct Marks {
    /// The module of each of those kits.
    kits: Vec<String>,
}

impl Marks {
    pub(super) fn new() -> Marks {
        let bundled = seamkit_kits::bundled();
        let kits = bundled.iter().filter(|kit| kit.description().contract > Contract::One);
        Marks { kits: kits.map(|kit| format!("seamkit_kits::{}", kit.name())).collect() }
    }

    /// Whether the function with this symbol is marked.
    pub(super) fn cover(&self, symbol: &str) -> bool {
        let name = format!("{:#}", rustc_demangle::demangle(symbol));
        let is_under = |path: &str| {
            let rest = name.trim_start_matches('<').strip_prefix(path);
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
        };
        // Any program may list a kit. Its closures are not named, as the compiler merges them with those of other kits.
        let is_work = [">::features", ">::paint", ">::scatter"].iter().any(|part| name.ends_with(part));
        PATHS.iter().any(|path| is_under(path)) || is_work && self.kits.iter().any(|kit| is_under(kit))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_what_contract_1_never_calls_is_marked() {
        let marks = super::Marks::new();
        for (symbol, is_marked) in [
            ("_ZN16seamkit_contract8deferred15in_the_decoders17h0123456789abcdefE", true),
            ("seamkit_contract::edit::route::find::{{closure}}", true),
            ("seamkit_contract::edit::routed::find", false),
            ("core::ptr::drop_in_place<seamkit_contract::edit::route::Leg>", false),
            ("<seamkit_kits::alpine::Alpine as seamkit_contract::kit::Kit>::paint", true),
            ("<seamkit_kits::alpine::Alpine as seamkit_contract::kit::Kit>::describe", false),
            ("<seamkit_kits::forest::Forest as seamkit_contract::kit::Kit>::paint", false),
        ] {
            assert_eq!(marks.cover(symbol), is_marked, "{symbol}");
        }
    }
}
