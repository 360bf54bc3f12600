//! The base, the rule and the toolbox, through the public API.

mod base;
mod drawing;
mod given_land;
mod kits;
mod land;
mod plots;
mod rivers;
