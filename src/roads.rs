//! Sites and routes, and the roads and bridges that come of them.
//!
//! A world is given a [`SitePlan`] for each `[[site]]` and a [`Route`] for each `[[route]]`. It fits them to its ground,
//! and gives back a [`SurveyedSite`] and a [`SurveyedRoad`]. A road through points of your own is the edit
//! [`Road`](crate::Road). A kit's [`Site`](crate::Site) is another thing: the place of one of its landforms.
//! `docs/roads.md` goes on from here.
//!
//! ```no_run
//! use seamkit::roads::SitePlan;
//! use seamkit::{Point, World};
//!
//! let file = "contract = 2\nauto = { size = 'endless', kits = ['grassland'] }\nsea_level = 'none'";
//! let mut world = World::from_toml(file, "world.toml", &seamkit::kits::bundled())?;
//! let mut mill = SitePlan::new("mill");
//! mill.at = Some(Point::new(300.0, 200.0));
//! println!("the mill stands at {} m", world.add_site(mill)?.level);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use seamkit_contract::{
    Crossing, CrossingKind, RoadPoint, Route, SitePlan, Stop, Subject, SurveyedRoad, SurveyedSite,
};
