//! Fields that change slowly, worked out at few samples.

use super::Window;
use crate::field::Field;
use crate::toolbox::spline;
use crate::units::Pitch;

impl Window<'_> {
    /// The spline through the values that `field` has every 4 m.
    pub(crate) fn smooth(&self, field: &dyn Fn(&Window) -> Field) -> Field {
        if self.is_nodes || self.is_far() {
            return field(self);
        }
        let lattice = spline::lattice(self.grid, Pitch::Four.ticks(), [0, 0]);
        let base = || (self.base.heights_on(lattice), self.base.inland_on(lattice), Default::default());
        let (heights, inland, derived) = self.nodes.get_or_init(base).clone();
        let (memo, session) = (self.memo.clone(), self.session.clone());
        let window = Window::from_heights(self.base, lattice, heights, inland);
        let nodes = field(&Window { derived, memo, session, is_nodes: true, ..window });
        assert!(nodes.count() == lattice.len(), "`smooth` must make its field from the area that it is handed");
        if nodes.is_zero() {
            Field::constant(self.grid.len(), 0.0)
        } else {
            spline::resample(&nodes, lattice, self.grid)
        }
    }
}
