//! USDZ: one layer of USD text and its pictures, stored in a zip without compression.
//!
//! Each chunk is an `Xform` under `/World`. A model is a class, written before the first chunk that needs it.

mod materials;
mod scatter;
mod text;

use std::collections::HashSet;
use std::io::{self, Cursor, Seek, Write};
use std::ops::Range;

use seamkit_contract::ChunkPos;
use seamkit_world::{Mesh, Piece, World};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use self::text::{Tuple, array, identifier, signed};
use crate::content::Content;
use crate::decimal::Decimal;
use crate::estimate::likely_bytes;
use crate::files::{Spool, Writer};
use crate::frame::Frame;
use crate::json::own_collider;
use crate::materials::{Baked, Skin};
use crate::scene::{self, Kind, Level, Look};

/// USD reads no zip with 64-bit lengths. This leaves room for the materials and the zip's own records.
const MOST_BYTES: u64 = u32::MAX as u64 - (1 << 16);
/// USD maps a package's files into memory, and asks that they start on a multiple of this.
const ALIGNMENT: u16 = 64;
/// Nor one of more files than this.
const MOST_FILES: usize = u16::MAX as usize - 1;
/// More than the zip takes for a picture's name, records and padding.
const RECORD_BYTES: usize = 512;
const HEADER: &str = r#"#usda 1.0
(
    defaultPrim = "World"
    doc = "seamkit"
    metersPerUnit = 1
    upAxis = "Y"
)

def Xform "World" (kind = "component")
{
"#;

/// The least bytes that the USDZ of this world needs, if that is too many.
pub(crate) fn excess(world: &World, content: &Content) -> Option<u64> {
    let frame = Frame::new(content.mesh, world.extent());
    let bytes = |piece: &Piece| {
        let mut usdz = Usdz::new(Cursor::new(Vec::new()), frame);
        usdz.chunk(piece, None).map_or(0, |()| usdz.text.len() as u64)
    };
    Some(likely_bytes(world, content, MOST_BYTES, bytes)).filter(|&bytes| bytes > MOST_BYTES)
}

/// A USDZ in the making.
pub(crate) struct Usdz<S> {
    spool: S,
    length: u64,
    frame: Frame,
    /// The prims of the chunk in hand.
    text: Vec<u8>,
    /// The stand-ins that are written.
    looks: HashSet<Look>,
    /// Whether the material of each [`Kind`] is used.
    used: [bool; 3],
    /// The names of the own models and of their materials that are written.
    own: HashSet<String>,
    /// The prims of the materials that have pictures.
    materials: String,
    /// The name of each picture, and where it lies in the spool. All else there is text.
    pictures: Vec<(String, Range<u64>)>,
}

/// What a mesh is bound to.
struct Binding {
    kind: Kind,
    /// A material with pictures, in the place of its kind's.
    material: Option<String>,
    is_two_sided: bool,
}

impl From<Kind> for Binding {
    fn from(kind: Kind) -> Binding {
        Binding { kind, material: None, is_two_sided: kind == Kind::Water }
    }
}

impl<S: Spool> Usdz<S> {
    pub(crate) fn new(spool: S, frame: Frame) -> Usdz<S> {
        Usdz {
            spool,
            length: 0,
            frame,
            text: Vec::new(),
            looks: HashSet::new(),
            used: [false; 3],
            own: HashSet::new(),
            materials: String::new(),
            pictures: Vec::new(),
        }
    }

    fn picture(&mut self, name: String, png: &[u8]) -> io::Result<()> {
        self.pictures.push((name, self.length..self.length + png.len() as u64));
        self.length += png.len() as u64;
        self.spool.write_all(png)
    }

    fn chunk(&mut self, piece: &Piece, baked: Option<&Baked>) -> io::Result<()> {
        let (name, [x, z]) = (signed(&scene::ground_name(piece)), self.frame.corner(piece.pos));
        writeln!(self.text, "def Xform \"{name}\"\n{{")?;
        writeln!(self.text, "    double3 xformOp:translate = ({x}, 0, {z})")?;
        writeln!(self.text, "    uniform token[] xformOpOrder = [\"xformOp:translate\"]")?;
        if let Some(levels) = scene::levels(piece) {
            self.variants(&name.replace("chunk", "ground"), piece.pos, &levels, baked)?;
        } else if let Some(mesh) = scene::ground(piece) {
            self.ground(&name.replace("chunk", "ground"), piece.pos, mesh, baked)?;
        }
        if let Some((name, mesh)) = scene::water(piece) {
            self.mesh(&signed(&name), Kind::Water, mesh, &self.frame.upward_uvs(piece.pos, mesh))?;
        }
        if let Some((name, mesh)) = scene::bridges(piece) {
            writeln!(self.text, "    def Xform \"{}\"\n    {{", signed(&name))?;
            writeln!(self.text, "    custom string userProperties:collider = {:?}", own_collider().to_string())?;
            self.mesh("masonry", Kind::Scatter, mesh, &self.frame.upward_uvs(piece.pos, mesh))?;
            writeln!(self.text, "    }}")?;
        }
        let mut taken = HashSet::new();
        for (_, scatter) in scene::layers(piece) {
            // Layers named `a-b` and `a_b` come to one identifier.
            let mut layer = name.replace("chunk", &identifier(&scene::stand_in_name(scatter)));
            while !taken.insert(layer.clone()) {
                layer.push('_');
            }
            self.instancer(&name, &layer, scatter)?;
        }
        writeln!(self.text, "}}")
    }

    /// The levels as the variants of a set named `LOD`, so that a stage shows one at a time.
    fn variants(&mut self, name: &str, pos: ChunkPos, levels: &[Level], baked: Option<&Baked>) -> io::Result<()> {
        writeln!(
            self.text,
            "    def Xform \"{name}\" (\n        variants = {{\n            string LOD = \"LOD0\"\n        }}"
        )?;
        writeln!(self.text, "        prepend variantSets = \"LOD\"\n    )\n    {{\n    variantSet \"LOD\" = {{")?;
        for Level { lod, mesh, .. } in levels {
            writeln!(self.text, "    \"LOD{}\" {{", lod.level())?;
            self.ground(&format!("{name}_LOD{}", lod.level()), pos, mesh, baked)?;
            writeln!(self.text, "    }}")?;
        }
        writeln!(self.text, "    }}\n    }}")
    }

    fn ground(&mut self, name: &str, pos: ChunkPos, mesh: &Mesh, baked: Option<&Baked>) -> io::Result<()> {
        let uvs = baked.map_or_else(|| self.frame.upward_uvs(pos, mesh), |baked| baked.upward_uvs(mesh));
        let material = baked.map(|_| signed(&scene::baked_name(pos)));
        self.mesh(name, Binding { material, ..Kind::Ground.into() }, mesh, &uvs)
    }

    fn mesh(&mut self, name: &str, binding: impl Into<Binding>, mesh: &Mesh, uvs: &[[f32; 2]]) -> io::Result<()> {
        const EACH_VERTEX: &str = " (interpolation = \"vertex\")";
        let Binding { kind, material, is_two_sided } = binding.into();
        self.used[kind as usize] |= material.is_none();
        let text = &mut self.text;
        writeln!(text, "    def Mesh \"{name}\" (prepend apiSchemas = [\"MaterialBindingAPI\"])\n    {{")?;
        writeln!(
            text,
            "        rel material:binding = </World/Materials/{}>",
            material.as_deref().unwrap_or(kind.material())
        )?;
        writeln!(text, "        uniform token subdivisionScheme = \"none\"")?;
        if is_two_sided {
            writeln!(text, "        uniform bool doubleSided = 1")?;
        }
        array(text, "float3[] extent", scene::bounds(&mesh.positions).map(Tuple), "")?;
        array(text, "int[] faceVertexCounts", mesh.triangles().map(|_| '3'), "")?;
        array(text, "int[] faceVertexIndices", mesh.indices.iter(), "")?;
        array(text, "point3f[] points", mesh.positions.iter().copied().map(Tuple), "")?;
        array(text, "normal3f[] normals", mesh.normals.iter().copied().map(Tuple), EACH_VERTEX)?;
        let colours = mesh.colours.iter().map(|colour| Tuple(colour.linear().map(|light| Decimal::<5>(light.into()))));
        array(text, "color3f[] primvars:displayColor", colours, EACH_VERTEX)?;
        array(text, "texCoord2f[] primvars:st", uvs.iter().copied().map(Tuple), EACH_VERTEX)?;
        writeln!(text, "    }}")
    }
}

impl<S: Spool, Out: Write + Seek> Writer<Out> for Usdz<S> {
    fn add(&mut self, piece: &Piece, skin: &Skin) -> io::Result<()> {
        self.text.clear();
        piece.scatter.iter().try_for_each(|scatter| self.models(scatter))?;
        if let Some(baked) = skin.baked.as_ref().filter(|_| scene::ground(piece).is_some()) {
            let name = signed(&scene::baked_name(piece.pos));
            self.picture(format!("{name}_colour.png"), &baked.colour)?;
            self.picture(format!("{name}_normal.png"), &baked.normal)?;
            self.materials += &materials::baked(&name);
        }
        self.chunk(piece, skin.baked.as_ref())?;
        self.length += self.text.len() as u64;
        if self.length + (self.materials.len() + self.pictures.len() * RECORD_BYTES) as u64 > MOST_BYTES
            || self.pictures.len() >= MOST_FILES
        {
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, "a USDZ holds at most 4 GB, in 65,534 files"));
        }
        self.spool.write_all(&self.text)
    }

    fn finish(mut self: Box<Self>, out: &mut Out) -> io::Result<()> {
        let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        // The same bytes at any time and on any system.
        let options = stored.with_alignment(ALIGNMENT).last_modified_time(DateTime::default()).system(System::Unix);
        let mut zip = ZipWriter::new(out);
        zip.start_file("world.usda", options)?;
        zip.write_all(HEADER.as_bytes())?;
        let plain = Kind::ALL.into_iter().filter(|&kind| self.used[kind as usize]).map(materials::plain);
        writeln!(zip, "def Scope \"Materials\"\n{{\n{}{}}}", String::from_iter(plain), self.materials)?;
        let mut start = 0;
        for (_, run) in &self.pictures {
            self.spool.pour_run(start..run.start, &mut zip)?;
            start = run.end;
        }
        self.spool.pour_run(start..self.length, &mut zip)?;
        zip.write_all(b"}\n")?;
        for (name, run) in self.pictures {
            zip.start_file(name, options)?;
            self.spool.pour_run(run, &mut zip)?;
        }
        zip.finish()?;
        Ok(())
    }
}
