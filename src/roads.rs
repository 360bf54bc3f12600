//! Sites and routes, and the roads and bridges that come of them.
//!
//! A world is given a [`SitePlan`] for each `[[site]]` and a [`Route`] for each `[[route]]`. It fits them to its ground,
//! and gives back a [`SurveyedSite`] and a [`SurveyedRoad`]. A road through points of your own is the edit
//! [`Road`](crate::Road). A kit's [`Site`](crate::Site) is another thing: the place of one of its landforms.
//! `docs/roads.md` goes on from here.
//!
//! ```
//! use seamkit::World;
//! use seamkit::roads::SitePlan;
//!
//! let file = "contract = 2\nauto = { size = 12, kits = ['grassland'] }\nsea_level = 'none'";
//! let mut world = World::from_toml(file, "world.toml", &seamkit::kits::bundled())?;
//! // With no `at`, a good place is found.
//! let mill = world.add_site(SitePlan::new("mill"))?;
//! println!("the mill stands at {}, {} m up", mill.at, mill.level);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use seamkit_contract::{
    Crossing, CrossingKind, RoadPoint, Route, SitePlan, Stop, Subject, SurveyedRoad, SurveyedSite,
};
