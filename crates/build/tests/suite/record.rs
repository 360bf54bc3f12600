//! Forging a build's record. The tests of the command use this too.

/// A record whose lines pass their checks again, whatever was done to them.
pub(crate) fn rechecked(record: &str) -> String {
    let line = |line: &str| match line.split_once(',').filter(|(check, _)| check.starts_with("{\"check\"")) {
        Some((_, keys)) => format!("{{\"check\":\"{:032x}\",{keys}\n", xxhash_rust::xxh3::xxh3_128(keys.as_bytes())),
        None => format!("{line}\n"),
    };
    record.lines().map(line).collect()
}
