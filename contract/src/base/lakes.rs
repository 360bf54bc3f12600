//! The lakes of a base, as data.
