//! The base, the rule and the toolbox, through the public API.

mod base;
mod given_land;
mod kits;
mod land;
mod plots;
mod rivers;
