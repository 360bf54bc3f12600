//! Reading a decimal number.

/// The nearest `f64` to a text, as `str::parse` gives it.
pub fn parse(text: &str) -> Option<f64> {
    // The standard parser's tables would add 10 KB to the gzipped ES module.
    #[cfg(all(target_family = "wasm", not(seamkit_pack)))]
    return lexical_parse_float::FromLexical::from_lexical(text.as_bytes()).ok();
    #[cfg(not(all(target_family = "wasm", not(seamkit_pack))))]
    text.parse().ok()
}

/// An `f32` by way of its shortest decimal: 0.1, where widening would give 0.10000000149.
pub fn widened(value: f32) -> f64 {
    parse(&value.to_string()).unwrap_or(value.into())
}
