//! Wavefront OBJ, and the MTL that holds its materials.
//!
//! The format has no nodes. So positions are whole-world numbers, and each scattered object is written out in full.

mod library;

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};

use glam::{DQuat, DVec3, Quat, Vec3};
use seamkit_contract::{ChunkPos, Colour, Model, Scatter};
use seamkit_world::{Facet, Mesh, Piece, StandIn};

use self::library::Swatch;
pub(crate) use self::library::{WHITE_LIBRARY, library, library_name};
use crate::decimal::Decimal;
use crate::files::{Spool, Writer};
use crate::frame::Frame;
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
}

/// The lines of an object's faces, by their material.
#[derive(Default)]
struct Faces(BTreeMap<Swatch, Vec<u8>>);

/// A stand-in whose faces share corners, which halves the file.
struct Shape {
    /// Each with a facet that gives it its colour.
    corners: Vec<([f32; 3], Facet)>,
    /// The corners of each facet.
    faces: Vec<[usize; 3]>,
}

impl<S: Spool> Obj<S> {
    pub(crate) fn new(mut spool: S, frame: Frame, stem: &str) -> io::Result<Obj<S>> {
        writeln!(spool, "# seamkit: metres, Y up, sRGB vertex colours\nmtllib {}", library_name(stem))?;
        let [x, z] = frame.origin.origin().metres();
        writeln!(spool, "# origin: x = {x} m, z = {z} m")?;
        Ok(Obj { spool, frame, text: Vec::new(), next: [1; 3], shapes: HashMap::new() })
    }

    fn mesh(&mut self, name: &str, kind: Kind, pos: ChunkPos, mesh: &Mesh) -> io::Result<()> {
        let (text, [west, north]) = (&mut self.text, self.frame.corner(pos));
        writeln!(text, "o {name}")?;
        for (&[x, y, z], &colour) in mesh.positions.iter().zip(&mesh.colours) {
            let [r, g, b] = srgb(colour);
            writeln!(text, "v {} {y} {} {r} {g} {b}", west + f64::from(x), north + f64::from(z))?;
        }
        self.frame.upward_uvs(pos, mesh).iter().try_for_each(|[u, v]| writeln!(text, "vt {u} {v}"))?;
        mesh.normals.iter().try_for_each(|[x, y, z]| writeln!(text, "vn {x} {y} {z}"))?;
        let mut faces = Faces::default();
        for corners in mesh.triangles() {
            let lines = faces.of(scene::mean(corners.map(|index| mesh.colours[index])));
            let [[a, b, c], [d, e, f], [g, h, i]] = corners.map(|index| self.next.map(|first| first + index));
            writeln!(lines, "f {a}/{b}/{c} {d}/{e}/{f} {g}/{h}/{i}")?;
        }
        faces.write(kind, text)?;
        self.next = self.next.map(|first| first + mesh.positions.len());
        Ok(())
    }

    /// All of a layer's objects in one chunk, to the millimetre.
    fn layer(&mut self, name: &str, pos: ChunkPos, scatter: &Scatter) -> io::Result<()> {
        let (text, [west, north]) = (&mut self.text, self.frame.corner(pos));
        let facets = StandIn::of(scatter.layer.model).facets();
        let shape = self.shapes.entry(scatter.layer.model).or_insert_with(|| Shape::of(facets));
        writeln!(text, "o {name}")?;
        for instance in &scatter.instances {
            let foot = DVec3::new(west, 0.0, north) + Vec3::from(instance.position).as_dvec3();
            let turn: DQuat = Quat::from_array(instance.rotation).as_dquat();
            for (corner, facet) in &shape.corners {
                let place = foot + turn * Vec3::from(*corner).as_dvec3() * f64::from(instance.scale);
                let ([x, y, z], [r, g, b]) = (place.to_array().map(Decimal::<3>), srgb(facet.colour(instance.tint)));
                writeln!(text, "v {x} {y} {z} {r} {g} {b}")?;
            }
            for facet in facets {
                let [x, y, z] = (turn * Vec3::from(facet.normal).as_dvec3()).to_array().map(Decimal::<3>);
                writeln!(text, "vn {x} {y} {z}")?;
            }
        }
        let ([position, _, normal], mut faces) = (&mut self.next, Faces::default());
        for instance in &scatter.instances {
            for (face, facet) in shape.faces.iter().zip(facets) {
                let [a, b, c] = face.map(|corner| *position + corner);
                writeln!(faces.of(facet.colour(instance.tint)), "f {a}//{normal} {b}//{normal} {c}//{normal}")?;
                *normal += 1;
            }
            *position += shape.corners.len();
        }
        faces.write(Kind::Scatter, text)
    }
}

impl<S: Spool, Out: Write> Writer<Out> for Obj<S> {
    fn add(&mut self, piece: &Piece) -> io::Result<()> {
        self.text.clear();
        if let Some(levels) = scene::levels(piece) {
            levels.iter().try_for_each(|level| self.mesh(&level.name, Kind::Ground, piece.pos, level.mesh))?;
        } else if let Some(mesh) = scene::ground(piece) {
            self.mesh(&scene::ground_name(piece), Kind::Ground, piece.pos, mesh)?;
        }
        if let Some((name, mesh)) = scene::water(piece) {
            self.mesh(&name, Kind::Water, piece.pos, mesh)?;
        }
        if let Some((name, mesh)) = scene::bridges(piece) {
            self.mesh(&name, Kind::Scatter, piece.pos, mesh)?;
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

    fn write(self, kind: Kind, text: &mut Vec<u8>) -> io::Result<()> {
        writeln!(text, "s 1")?;
        for (swatch, lines) in self.0 {
            writeln!(text, "usemtl {}", swatch.material(kind))?;
            text.extend(lines);
        }
        Ok(())
    }
}

impl Shape {
    /// Facets share a corner if their colours are alike. The two sides of a leaf do not: importers would drop one.
    fn of(facets: &[Facet]) -> Shape {
        const PROBE: Colour = Colour { r: 200, g: 0, b: 200 };
        const ALIKE: u8 = 32;
        let mut shape = Shape { corners: Vec::new(), faces: Vec::new() };
        for (n, facet) in facets.iter().enumerate() {
            let back = facets[..n].iter().any(|front| facet.corners.iter().all(|at| front.corners.contains(at)));
            let alike = |other: &Facet| {
                let [ours, theirs] = [facet, other].map(|facet| facet.colour(PROBE).channels());
                ours.into_iter().zip(theirs).all(|(a, b)| a.abs_diff(b) <= ALIKE)
            };
            let face = facet.corners.map(|corner| {
                let shared = shape.corners.iter().position(|(at, other)| !back && *at == corner && alike(other));
                shared.unwrap_or_else(|| {
                    shape.corners.push((corner, *facet));
                    shape.corners.len() - 1
                })
            });
            shape.faces.push(face);
        }
        shape
    }
}

/// Three decimals tell all 256 codes apart.
fn srgb(colour: Colour) -> [Decimal<3>; 3] {
    colour.channels().map(|code| Decimal(f64::from(code) / 255.0))
}
