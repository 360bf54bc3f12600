//! The base, the rule and the toolbox, through the public API.

mod base;
mod kits;
mod plots;
