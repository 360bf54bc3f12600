//! The scattered objects of a tile, as a table in an engine's own frame.

use std::fmt::Write;

use seamkit_world::Extent;

use super::maps::Map;
use super::tiling::Rect;
use crate::own_model;

/// How an engine's axes and units follow from ours.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    /// The x and z of the world that the engine has at its origin, in metres.
    pub origin: [f64; 2],
    pub axes: Axes,
}

#[derive(Clone, Copy)]
pub(super) enum Axes {
    /// Right-handed with y up, in metres.
    Ours,
    /// Left-handed with y up: x is negated, as Unity's importers of meshes do.
    Unity,
    /// Left-handed with z up, in centimetres: y and z are swapped.
    Unreal,
}

impl Frame {
    pub(super) fn position(self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        let (x, z) = (x - self.origin[0], z - self.origin[1]);
        match self.axes {
            Axes::Ours => [x, y, z],
            Axes::Unity => [0.0 - x, y, z],
            Axes::Unreal => [x, z, y].map(|metres| metres * 100.0),
        }
    }

    /// A mirror moves a rotation's axis as it moves a point, and reverses the turn.
    fn rotation(self, [x, y, z, w]: [f32; 4]) -> [f32; 4] {
        match self.axes {
            Axes::Ours => [x, y, z, w],
            Axes::Unity => [x, 0.0 - y, 0.0 - z, w],
            Axes::Unreal => [0.0 - x, 0.0 - z, 0.0 - y, w],
        }
    }
}

/// The names in it are letters, digits, `_` and `-`, and start with a letter, so none needs quotes.
pub(super) fn table(frame: Frame, has_own_models: bool) -> Map {
    let (more, columns) = if has_own_models { (", with its own model", ",own_model,variant") } else { ("", "") };
    let holds = format!("a row for each scattered object, in the importer's axes and units{more}");
    Map::new("instances", "csv", holds, move |tile| {
        let mut text = format!("id,kit,layer,model,x,y,z,qx,qy,qz,qw,scale,tint{columns}\n");
        for stand in tile.stands {
            let own = own_model::of(&stand.layer).expect("a build reads its models before it starts");
            let corner = Rect::of(Extent::new(stand.pos, [1; 2]), tile.pitch).at;
            let [east, south] = stand.pos.origin().metres();
            let names = format!("{},{},{}", stand.kit, stand.layer.name, stand.layer.model.name());
            for instance in &stand.instances {
                let [x, y, z] = instance.position.map(f64::from);
                let cell = |metres: f64| (metres / f64::from(tile.pitch.metres())) as i64;
                if tile.owned.holds(Rect { at: [corner[0] + cell(x), corner[1] + cell(z)], size: [1; 2] }) {
                    let [x, y, z] = frame.position([east + x, y, south + z]);
                    let [qx, qy, qz, qw] = frame.rotation(instance.rotation);
                    let (id, scale, tint) = (instance.id, instance.scale, instance.tint);
                    let own = match &own {
                        Some((name, prop)) => format!(",{name},{}", prop.variant(id)),
                        None => if has_own_models { ",," } else { "" }.into(),
                    };
                    writeln!(text, "{id},{names},{x:.4},{y:.4},{z:.4},{qx},{qy},{qz},{qw},{scale},{tint}{own}")
                        .expect("writing to memory cannot fail");
                }
            }
        }
        text.into_bytes()
    })
}

#[cfg(test)]
mod tests {
    use glam::{DVec3, Quat, Vec3};

    use super::*;

    #[test]
    fn a_turned_model_is_the_mirror_image_of_ours() {
        let (turn, tip) = (Quat::from_xyzw(0.1, 0.7, -0.3, 0.5).normalize(), Vec3::new(1.0, 2.0, 3.0));
        for axes in [Axes::Ours, Axes::Unity, Axes::Unreal] {
            let frame = Frame { origin: [0.0; 2], axes };
            let place = |point: Vec3| DVec3::from(frame.position(point.as_dvec3().into())).as_vec3().normalize();
            let theirs = Quat::from_array(frame.rotation(turn.into())) * place(tip);
            assert!(theirs.distance(place(turn * tip)) < 1e-5);
        }
    }
}
