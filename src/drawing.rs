//! Ranges, rivers, lakes and zones that are drawn on a world of contract 2.
//!
//! A [`Drawing`] shapes the base, and a [`Zone`] lays one kit over the layout. Each type stands for a table of the world
//! file, such as [`DrawnLake`] for `[[lake]]`. `docs/drawing.md` goes on from here.
//!
//! ```
//! use seamkit::drawing::{Drawing, DrawnLake, Figure};
//! use seamkit::{Point, World};
//!
//! let file = "contract = 2\nauto = { size = 'endless', kits = ['seabed', 'grassland'] }";
//! let world = World::from_toml(file, "world.toml", &seamkit::kits::bundled())?;
//! let mut drawing = Drawing::default();
//! drawing.lakes.push(DrawnLake::new(Figure::Circle(Point::new(300.0, 200.0), 120.0)));
//! let world = world.with_drawing(drawing)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use seamkit_contract::{Coast, Drawing, DrawingError, DrawnItem, DrawnLake, DrawnRange, DrawnRiver, Figure};
pub use seamkit_world::{Zone, ZoneError};
