//! The low-poly stand-ins that show where scattered objects stand.

mod ground_cover;
pub(crate) mod sculpt;
mod sea_life;
mod trees;

use std::sync::LazyLock;

use sculpt::{Coat, Sculpt};
use seamkit_contract::{Colour, Model, Seed};

use crate::mesh::Mesh;

/// The flat-shaded shape of a [`Model`], in metres with y up. Its foot is at the origin and reaches a little below, so
/// that it does not float on a slope. Thin parts have a face on each side, so back faces can be culled.
#[derive(Clone, Debug, PartialEq)]
pub struct StandIn {
    facets: Vec<Facet>,
}

/// One triangle of a [`StandIn`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Facet {
    /// Counter-clockwise from outside.
    pub corners: [[f32; 3]; 3],
    /// The unit normal to light it by. A blade's leans upwards, so that it is lit like the ground that it grows from.
    pub normal: [f32; 3],
    coat: Coat,
}

impl StandIn {
    /// The stand-in of a model. It is the same on every machine.
    pub fn of(model: Model) -> &'static StandIn {
        static ALL: LazyLock<Vec<StandIn>> = LazyLock::new(|| Model::ALL.iter().copied().map(StandIn::new).collect());
        &ALL[model as usize]
    }

    /// Its triangles.
    pub fn facets(&self) -> &[Facet] {
        &self.facets
    }

    /// Its mesh, with leaves, petals or stone in `tint`.
    pub fn mesh(&self, tint: Colour) -> Mesh {
        Mesh {
            positions: self.facets.iter().flat_map(|facet| facet.corners).collect(),
            normals: self.facets.iter().flat_map(|facet| [facet.normal; 3]).collect(),
            colours: self.facets.iter().flat_map(|facet| [facet.colour(tint); 3]).collect(),
            indices: (0..3 * self.facets.len() as u32).collect(),
        }
    }

    fn new(model: Model) -> StandIn {
        let shape = match model {
            Model::Conifer => trees::conifer,
            Model::Broadleaf => trees::broadleaf,
            Model::Palm => trees::palm,
            Model::DeadTree => trees::dead_tree,
            Model::Cactus => trees::cactus,
            Model::Bush => ground_cover::bush,
            Model::Grass => ground_cover::grass,
            Model::Reeds => ground_cover::reeds,
            Model::Flowers => ground_cover::flowers,
            Model::Log => ground_cover::log,
            Model::BranchCoral => sea_life::branch_coral,
            Model::FanCoral => sea_life::fan_coral,
            Model::Shell => sea_life::shell,
            _ => ground_cover::boulder,
        };
        let mut sculpt = Sculpt::new(Seed::new(0).named(model.name()));
        shape(&mut sculpt);
        StandIn { facets: sculpt.facets }
    }
}

impl Facet {
    /// Whether it takes the instance's tint, as leaves, petals and stone do.
    pub fn is_tinted(&self) -> bool {
        self.coat.own.is_none()
    }

    /// Its colour on an instance of this tint. Trunks and stems keep their own.
    pub fn colour(&self, tint: Colour) -> Colour {
        let (colour, shade) = (self.coat.own.unwrap_or(tint), self.coat.shade);
        let [r, g, b] = colour.channels().map(|channel| (f32::from(channel) * shade + 0.5) as u8);
        Colour { r, g, b }
    }
}

#[cfg(test)]
mod tests {
    use seamkit_contract::rgb;

    use super::*;

    #[test]
    fn each_model_has_its_documented_size_and_a_foot_in_the_ground() {
        let heights = [9.0, 7.0, 7.0, 5.0, 1.2, 3.5, 0.5, 1.4, 0.5, 0.6, 1.0, 1.3, 1.4, 0.1];
        assert_eq!(heights.len(), Model::ALL.len());
        for (&model, height) in Model::ALL.iter().zip(heights) {
            let mesh = StandIn::of(model).mesh(rgb(0x808080));
            let [low, high] = [f32::min, f32::max].map(|pick| mesh.positions.iter().map(|at| at[1]).fold(0.0, pick));
            assert!(low < 0.0 && (high / height - 1.0).abs() < 0.2, "{model:?} spans {low} to {high} m");
            assert!((20..=160).contains(&mesh.triangles().len()), "{model:?} has {}", mesh.triangles().len());
            assert!(mesh.normals.iter().all(|&normal| glam::Vec3::from(normal).is_normalized()), "{model:?}");
        }
    }

    #[test]
    fn the_tint_colours_the_crown_and_not_the_trunk() {
        let changes = |facet: &Facet| facet.colour(rgb(0xff0000)) != facet.colour(rgb(0x00ff00));
        for facet in StandIn::of(Model::Broadleaf).facets() {
            let height = facet.corners[0][1];
            assert!(if changes(facet) { height > 1.0 } else { height < 5.0 }, "{facet:?}");
        }
    }
}
