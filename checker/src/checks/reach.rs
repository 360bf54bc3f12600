//! A kit stays within the rise and drop that it declares.

use seamkit_contract::{Chunk, Description, Height};
use seamkit_report::reading;

use crate::finding::{Flaw, metres_above};

/// Finds the vertex that lies furthest out of reach. `base` is the base's height at each vertex.
pub(crate) fn inspect(chunk: &Chunk, base: &[Height], kit: &Description) -> Option<Flaw> {
    let [rise, drop] = [kit.rise, kit.drop].map(|metres| i64::from(Height::from_num(metres).to_bits()));
    let excess = |(height, base): (&Height, &Height)| {
        let lift = i64::from(height.to_bits()) - i64::from(base.to_bits());
        (lift - rise).max(-lift - drop)
    };
    let excesses = || chunk.heights.iter().zip(base).map(excess);
    let worst = excesses().max().filter(|&worst| worst > 0)?;
    let index = excesses().position(|excess| excess == worst)?;
    let lift = metres_above(chunk.heights[index], base[index]);
    let (way, declared) = if lift > 0.0 { ("rise", kit.rise) } else { ("drop", kit.drop) };
    let values = [
        reading(format!("{way} from the base"), format!("{} m", lift.abs())),
        reading("declared", format!("{declared} m")),
    ];
    Some(Flaw::new(format!("`{}` goes past its declared {way}", chunk.kit()), chunk.point(index), values).part(way))
}
