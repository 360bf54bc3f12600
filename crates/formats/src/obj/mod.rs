//! Wavefront OBJ, and the MTL that holds its materials.
//!
//! The format has no nodes. So positions are whole-world numbers, and each scattered object is written out in full.

mod library;
mod shape;

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};

use glam::{DQuat, DVec3, Quat, Vec3};
use seamkit_contract::{ChunkPos, Colour, Model, Scatter};
use seamkit_world::{Mesh, Piece, StandIn};

use self::library::Swatch;
pub(crate) use self::library::{WHITE_LIBRARY, baked_material, library, library_name};
use self::shape::Shape;
use crate::decimal::Decimal;
use crate::files::{Spool, Writer};
use crate::frame::Frame;
use crate::materials::{Baked, Skin};
use crate::own_model;
use crate::scene::{self, Kind};

/// An OBJ in the making.
pub(crate) struct Obj<S> {
    spool: S,
    frame: Frame,
    /// The lines of the chunk in hand.
    text: Vec<u8>,
    /// The number of the next position, UV and normal. They count from 1 through the whole file.
    next: [usize; 3],
    shapes: HashMap<Model, Shape>,
    /// Those of own models, by name.
    figures: HashMap<String, Shape>,
}

/// The lines of an object's faces, by their material.
#[derive(Default)]
struct Faces(BTreeMap<Swatch, Vec<u8>>);

impl<S: Spool> Obj<S> {
    pub(crate) fn new(mut spool: S, frame: Frame, stem: &str) -> io::Result<Obj<S>> {
        writeln!(spool, "# seamkit: metres, Y up, sRGB vertex colours\nmtllib {}", library_name(stem))?;
        let [x, z] = frame.origin.origin().metres();
        writeln!(spool, "# origin: x = {x} m, z = {z} m")?;
        Ok(Obj { spool, frame, text: Vec::new(), next: [1; 3], shapes: HashMap::new(), figures: HashMap::new() })
    }

    fn mesh(&mut self, name: &str, kind: Kind, pos: ChunkPos, mesh: &Mesh, baked: Option<&Baked>) -> io::Result<()> {
        let (text, [west, north]) = (&mut self.text, self.frame.corner(pos));
        writeln!(text, "o {name}")?;
        for (&[x, y, z], &colour) in mesh.positions.iter().zip(&mesh.colours) {
            // Some programs multiply the picture by it.
            let [r, g, b] = srgb(if baked.is_some() { scene::WHITE } else { colour });
            writeln!(text, "v {} {y} {} {r} {g} {b}", west + f64::from(x), north + f64::from(z))?;
        }
        let uvs = baked.map_or_else(|| self.frame.upward_uvs(pos, mesh), |baked| baked.upward_uvs(mesh));
        uvs.iter().try_for_each(|[u, v]| writeln!(text, "vt {u} {v}"))?;
        mesh.normals.iter().try_for_each(|[x, y, z]| writeln!(text, "vn {x} {y} {z}"))?;
        let mut faces = Faces::default();
        for corners in mesh.triangles() {
            let lines =
                faces.of(baked.map_or_else(|| scene::mean(corners.map(|index| mesh.colours[index])), |_| scene::WHITE));
            let [[a, b, c], [d, e, f], [g, h, i]] = corners.map(|index| self.next.map(|first| first + index));
            writeln!(lines, "f {a}/{b}/{c} {d}/{e}/{f} {g}/{h}/{i}")?;
        }
        faces.write(|swatch| baked.map_or_else(|| swatch.material(kind), |_| scene::baked_name(pos)), text)?;
        self.next = self.next.map(|first| first + mesh.positions.len());
        Ok(())
    }

    /// All of a layer's objects in one chunk, to the millimetre.
    fn layer(&mut self, name: &str, pos: ChunkPos, scatter: &Scatter) -> io::Result<()> {
        let (text, [west, north]) = (&mut self.text, self.frame.corner(pos));
        let (model, count) = (scatter.layer.model, scatter.instances.len());
        let shapes = match own_model::figures(scatter)? {
            None => vec![&*self.shapes.entry(model).or_insert_with(|| Shape::of(StandIn::of(model).facets())); count],
            Some((figures, choices)) => {
                for figure in &figures {
                    self.figures.entry(figure.name.clone()).or_insert_with(|| Shape::of_mesh(&figure.coarsest()));
                }
                choices.iter().map(|&choice| &self.figures[&figures[choice].name]).collect()
            }
        };
        writeln!(text, "o {name}")?;
        for (instance, shape) in scatter.instances.iter().zip(&shapes) {
            let foot = DVec3::new(west, 0.0, north) + Vec3::from(instance.position).as_dvec3();
            let turn: DQuat = Quat::from_array(instance.rotation).as_dquat();
            for (corner, paint) in &shape.corners {
                let place = foot + turn * Vec3::from(*corner).as_dvec3() * f64::from(instance.scale);
                let ([x, y, z], [r, g, b]) = (place.to_array().map(Decimal::<3>), srgb(paint.colour(instance.tint)));
                writeln!(text, "v {x} {y} {z} {r} {g} {b}")?;
            }
            for &(_, normal, _) in &shape.faces {
                let [x, y, z] = (turn * Vec3::from(normal).as_dvec3()).to_array().map(Decimal::<3>);
                writeln!(text, "vn {x} {y} {z}")?;
            }
        }
        let ([position, _, normal], mut faces) = (&mut self.next, Faces::default());
        for (instance, shape) in scatter.instances.iter().zip(&shapes) {
            for (face, _, paint) in &shape.faces {
                let [a, b, c] = face.map(|corner| *position + corner);
                writeln!(faces.of(paint.colour(instance.tint)), "f {a}//{normal} {b}//{normal} {c}//{normal}")?;
                *normal += 1;
            }
            *position += shape.corners.len();
        }
        faces.write(|swatch| swatch.material(Kind::Scatter), text)
    }
}

impl<S: Spool, Out: Write> Writer<Out> for Obj<S> {
    fn add(&mut self, piece: &Piece, skin: &Skin) -> io::Result<()> {
        let baked = skin.baked.as_ref();
        self.text.clear();
        if let Some(levels) = scene::levels(piece) {
            levels.iter().try_for_each(|level| self.mesh(&level.name, Kind::Ground, piece.pos, level.mesh, baked))?;
        } else if let Some(mesh) = scene::ground(piece) {
            self.mesh(&scene::ground_name(piece), Kind::Ground, piece.pos, mesh, baked)?;
        }
        if let Some((name, mesh)) = scene::water(piece) {
            self.mesh(&name, Kind::Water, piece.pos, mesh, None)?;
        }
        if let Some((name, mesh)) = scene::bridges(piece) {
            self.mesh(&name, Kind::Scatter, piece.pos, mesh, None)?;
        }
        scene::layers(piece).try_for_each(|(name, scatter)| self.layer(&name, piece.pos, scatter))?;
        self.spool.write_all(&self.text)
    }

    fn finish(mut self: Box<Self>, out: &mut Out) -> io::Result<()> {
        self.spool.pour(out)
    }
}

impl Faces {
    fn of(&mut self, colour: Colour) -> &mut Vec<u8> {
        self.0.entry(Swatch::nearest(colour)).or_default()
    }

    fn write(self, material: impl Fn(Swatch) -> String, text: &mut Vec<u8>) -> io::Result<()> {
        writeln!(text, "s 1")?;
        for (swatch, lines) in self.0 {
            writeln!(text, "usemtl {}", material(swatch))?;
            text.extend(lines);
        }
        Ok(())
    }
}

/// Three decimals tell all 256 codes apart.
fn srgb(colour: Colour) -> [Decimal<3>; 3] {
    colour.channels().map(|code| Decimal(f64::from(code) / 255.0))
}
