//! The ground under each scattered object, read from the mesh.

use seamkit_contract::{CHUNK_SIZE, Instance, Point, Scatter};
use seamkit_report::Reading;

use super::build::Meshed;
use crate::finding::Flaw;

/// Metres allowed for rounding where a height lies between vertices: a few steps of an `f32` at the height limit.
pub(crate) const ROUNDING: f64 = 0.004;

/// One instance, and what lies under it.
pub(crate) struct Footing<'a> {
    pub scatter: &'a Scatter,
    pub instance: &'a Instance,
    pub at: Point,
    /// Whether it lies in the chunk that lists it.
    pub inside: bool,
    /// The height of the mesh and the metres of water over it, unless it is outside its chunk or over a hole.
    pub under: Option<[f64; 2]>,
}

impl<'a> Footing<'a> {
    pub(super) fn all(meshed: &'a Meshed) -> Vec<Footing<'a>> {
        let footing = |scatter: &'a Scatter, instance: &'a Instance| {
            let [x, _, z] = instance.position;
            let inside = [x, z].iter().all(|metres| (0.0..CHUNK_SIZE as f32).contains(metres));
            let at = meshed.chunk.pos.origin().offset(x, z);
            Footing { scatter, instance, at, inside, under: inside.then(|| under(meshed, x, z)).flatten() }
        };
        let lists = meshed.chunk.scatter.iter();
        lists.flat_map(|scatter| scatter.instances.iter().map(move |instance| footing(scatter, instance))).collect()
    }

    /// A flaw of this instance, which the kit of its layer answers for.
    pub(crate) fn flaw(&self, deed: &str, values: [Reading; 2]) -> Flaw {
        let Scatter { kit, layer, .. } = self.scatter;
        let message = format!("an instance of the layer `{}` of `{kit}` {deed}", layer.name);
        Flaw::new(message, self.at, values).blame(Some(kit))
    }
}

/// Of the triangles of the cell at a place, it takes the one that the place lies deepest in. A hole has none.
fn under(Meshed { chunk, mesh }: &Meshed, x: f32, z: f32) -> Option<[f64; 2]> {
    let cell_at = |x: f32, z: f32| [z, x].map(|metres| (metres / chunk.pitch.metres()) as usize);
    let cell_of = |corners: &[u32; 3]| {
        let middle = |axis: usize| corners.iter().map(|&index| mesh.positions[index as usize][axis]).sum::<f32>() / 3.0;
        cell_at(middle(0), middle(2))
    };
    // The mesh lists its cells row by row.
    let (all, cell) = (mesh.indices.as_chunks::<3>().0, cell_at(x, z));
    // Without holes or stitched sides, each has two triangles.
    let usual = 2 * (cell[0] * chunk.pitch.cells() + cell[1]);
    let is_before = |index: usize| all.get(index).is_some_and(|it| cell_of(it) < cell);
    let is_usual = (usual == 0 || is_before(usual - 1)) && !is_before(usual);
    let first = if is_usual { usual } else { all.partition_point(|it| cell_of(it) < cell) };
    let own = all[first..].iter().take_while(|it| cell_of(it) == cell);
    let weighed = own.map(|corners| {
        let corners = corners.map(|index| index as usize);
        let [a, b, c] = corners.map(|index| [mesh.positions[index][0] - x, mesh.positions[index][2] - z]);
        let areas = [(b, c), (c, a), (a, b)].map(|(p, q)| f64::from(p[1] * q[0] - p[0] * q[1]));
        (corners, areas.map(|area| area / areas.iter().sum::<f64>()))
    });
    let depth = |shares: [f64; 3]| shares.into_iter().fold(1.0, f64::min);
    let (corners, shares) = weighed.max_by(|a, b| depth(a.1).total_cmp(&depth(b.1)))?;
    let mix = |value: &dyn Fn(usize) -> f64| (0..3).map(|n| shares[n] * value(corners[n])).sum::<f64>();
    let ground = mix(&|index| mesh.positions[index][1].into());
    let wet = corners.iter().any(|&index| chunk.is_wet(index));
    Some([ground, if wet { (mix(&|index| chunk.water[index].to_num()) - ground).max(0.0) } else { 0.0 }])
}
