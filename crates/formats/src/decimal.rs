//! Short numbers for text formats.

use std::fmt;

/// Prints a number rounded to `PLACES` decimals, with no trailing zero. It is several times as fast as `{:.3}`.
#[derive(Clone, Copy)]
pub(crate) struct Decimal<const PLACES: u32>(pub f64);

impl<const PLACES: u32> fmt::Display for Decimal<PLACES> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut digits, mut places) = ((self.0.abs() * 10u64.pow(PLACES) as f64 + 0.5) as u64, PLACES as usize);
        let sign = if self.0 < 0.0 && digits > 0 { "-" } else { "" };
        while places > 0 && digits.is_multiple_of(10) {
            (digits, places) = (digits / 10, places - 1);
        }
        let unit = 10u64.pow(places as u32);
        match places {
            0 => write!(f, "{sign}{digits}"),
            _ => write!(f, "{sign}{}.{:0places$}", digits / unit, digits % unit),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_rounded_and_short() {
        let printed = [0.0, -0.0004, 0.05, -1.2346, 0.9996, 1e7 + 0.5].map(|value| Decimal::<3>(value).to_string());
        assert_eq!(printed, ["0", "0", "0.05", "-1.235", "1", "10000000.5"]);
    }
}
