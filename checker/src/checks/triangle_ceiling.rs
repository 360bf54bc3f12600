//! A lone block fits the triangle budget.

use seamkit_report::reading;
use seamkit_world::{Solid, TRIANGLE_BUDGET};

use crate::finding::Flaw;

pub(crate) fn inspect(kit: &str, solid: &Solid) -> Option<Flaw> {
    let triangles: usize = solid.pieces.iter().map(|piece| piece.ground.triangles().len()).sum();
    let first = solid.pieces.first().filter(|_| triangles > TRIANGLE_BUDGET)?;
    let values = [reading("ground triangles", triangles), reading("allowed", TRIANGLE_BUDGET)];
    Some(Flaw::new(format!("a lone block of `{kit}` has too many triangles"), first.pos.origin(), values))
}

#[cfg(test)]
mod tests {
    use seamkit_contract::{Base, ChunkPos, Pitch, Recipe};
    use seamkit_world::Shading;

    use super::*;

    #[test]
    fn one_triangle_over_the_budget_trips_it() {
        let (base, kit) = (Base::from_seed(1), Recipe::new(seamkit_kits::Forest).unwrap());
        let mut solid = Solid::build(base, kit, ChunkPos::new(0, 0), 1, Pitch::Half, Shading::Smooth).unwrap();
        assert!(inspect("forest", &solid).is_none());
        solid.pieces[0].ground.indices = vec![0; 3 * 36_000].into();
        assert!(inspect("forest", &solid).is_none());
        solid.pieces[0].ground.indices = vec![0; 3 * 36_001].into();
        assert_eq!(inspect("forest", &solid).unwrap().values[0].value, "36001");
    }
}
