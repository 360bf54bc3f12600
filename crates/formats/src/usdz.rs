//! USDZ: one layer of USD text, stored in a zip without compression.
//!
//! Each chunk is an `Xform` under `/World`. A stand-in is a class, written before the first chunk that needs it.

use std::collections::HashSet;
use std::fmt::Display;
use std::io::{self, Cursor, Seek, Write};

use seamkit_contract::{ChunkPos, Scatter};
use seamkit_world::{Mesh, Piece, World};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use crate::content::Content;
use crate::decimal::Decimal;
use crate::estimate::likely_bytes;
use crate::files::{Spool, Writer};
use crate::frame::Frame;
use crate::json::{collider, own_collider};
use crate::scene::{self, Kind, Level, Look};

/// USD reads no zip with 64-bit lengths. This leaves room for the materials and the zip's own records.
const MOST_BYTES: u64 = u32::MAX as u64 - (1 << 16);
/// USD maps a package's files into memory, and asks that they start on a multiple of this.
const ALIGNMENT: u16 = 64;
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
        usdz.chunk(piece).map_or(0, |()| usdz.text.len() as u64)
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
}

impl<S: Spool> Usdz<S> {
    pub(crate) fn new(spool: S, frame: Frame) -> Usdz<S> {
        Usdz { spool, length: 0, frame, text: Vec::new(), looks: HashSet::new(), used: [false; 3] }
    }

    fn stand_ins(&mut self, scatter: &Scatter) -> io::Result<()> {
        for look in scatter.instances.iter().map(|instance| Look::nearest(&scatter.layer, instance.tint)) {
            if self.looks.insert(look) {
                let (name, mesh) = (identifier(&look.name()), look.mesh());
                writeln!(self.text, "class Xform \"{name}\"\n{{")?;
                self.mesh(&name, Kind::Scatter, &mesh, &self.frame.local().upward_uvs(ChunkPos::default(), &mesh))?;
                writeln!(self.text, "}}")?;
            }
        }
        Ok(())
    }

    fn chunk(&mut self, piece: &Piece) -> io::Result<()> {
        let (name, [x, z]) = (signed(&scene::ground_name(piece)), self.frame.corner(piece.pos));
        writeln!(self.text, "def Xform \"{name}\"\n{{")?;
        writeln!(self.text, "    double3 xformOp:translate = ({x}, 0, {z})")?;
        writeln!(self.text, "    uniform token[] xformOpOrder = [\"xformOp:translate\"]")?;
        if let Some(levels) = scene::levels(piece) {
            self.variants(&name.replace("chunk", "ground"), piece.pos, &levels)?;
        } else if let Some(mesh) = scene::ground(piece) {
            let name = name.replace("chunk", "ground");
            self.mesh(&name, Kind::Ground, mesh, &self.frame.upward_uvs(piece.pos, mesh))?;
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
    fn variants(&mut self, name: &str, pos: ChunkPos, levels: &[Level]) -> io::Result<()> {
        writeln!(
            self.text,
            "    def Xform \"{name}\" (\n        variants = {{\n            string LOD = \"LOD0\"\n        }}"
        )?;
        writeln!(self.text, "        prepend variantSets = \"LOD\"\n    )\n    {{\n    variantSet \"LOD\" = {{")?;
        for Level { lod, mesh, .. } in levels {
            writeln!(self.text, "    \"LOD{}\" {{", lod.level())?;
            self.mesh(&format!("{name}_LOD{}", lod.level()), Kind::Ground, mesh, &self.frame.upward_uvs(pos, mesh))?;
            writeln!(self.text, "    }}")?;
        }
        writeln!(self.text, "    }}\n    }}")
    }

    fn mesh(&mut self, name: &str, kind: Kind, mesh: &Mesh, uvs: &[[f32; 2]]) -> io::Result<()> {
        const EACH_VERTEX: &str = " (interpolation = \"vertex\")";
        self.used[kind as usize] = true;
        let text = &mut self.text;
        writeln!(text, "    def Mesh \"{name}\" (prepend apiSchemas = [\"MaterialBindingAPI\"])\n    {{")?;
        writeln!(text, "        rel material:binding = </World/Materials/{}>", kind.material())?;
        writeln!(text, "        uniform token subdivisionScheme = \"none\"")?;
        if kind == Kind::Water {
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

    fn instancer(&mut self, chunk: &str, name: &str, scatter: &Scatter) -> io::Result<()> {
        let (text, Scatter { kit, layer, instances, .. }) = (&mut self.text, scatter);
        let mut looks = Vec::new();
        let choices = Vec::from_iter(instances.iter().map(|instance| {
            let look = Look::nearest(layer, instance.tint);
            looks.iter().position(|&known| known == look).unwrap_or_else(|| {
                looks.push(look);
                looks.len() - 1
            })
        }));
        let looks = Vec::from_iter(looks.iter().map(|look| identifier(&look.name())));
        writeln!(text, "    def PointInstancer \"{name}\"\n    {{")?;
        for (key, value) in [("kit", kit.as_str()), ("layer", &layer.name), ("model", layer.model.name())] {
            writeln!(text, "        custom string userProperties:{key} = {value:?}")?;
        }
        writeln!(text, "        custom string userProperties:collider = {:?}", collider(layer).to_string())?;
        array(text, "rel prototypes", looks.iter().map(|look| format!("</World/{chunk}/{name}/{look}>")), "")?;
        array(text, "int[] protoIndices", choices, "")?;
        array(text, "int64[] ids", instances.iter().map(|it| it.id.cast_signed()), "")?;
        array(text, "point3f[] positions", instances.iter().map(|it| Tuple(it.position)), "")?;
        let turns = instances.iter().map(|it| Tuple([3, 0, 1, 2].map(|part| Decimal::<5>(it.rotation[part].into()))));
        array(text, "quath[] orientations", turns, "")?;
        array(text, "float3[] scales", instances.iter().map(|it| Tuple([it.scale; 3])), "")?;
        for look in &looks {
            writeln!(
                text,
                "        def Xform \"{look}\" (prepend references = </World/{look}>)\n        {{\n        }}"
            )?;
        }
        writeln!(text, "    }}")
    }
}

impl<S: Spool, Out: Write + Seek> Writer<Out> for Usdz<S> {
    fn add(&mut self, piece: &Piece) -> io::Result<()> {
        self.text.clear();
        piece.scatter.iter().try_for_each(|scatter| self.stand_ins(scatter))?;
        self.chunk(piece)?;
        self.length += self.text.len() as u64;
        if self.length > MOST_BYTES {
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, "a USDZ holds at most 4 GB"));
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
        let materials = String::from_iter(Kind::ALL.into_iter().filter(|&kind| self.used[kind as usize]).map(material));
        writeln!(zip, "def Scope \"Materials\"\n{{\n{materials}}}")?;
        self.spool.pour(&mut zip)?;
        zip.write_all(b"}\n")?;
        zip.finish()?;
        Ok(())
    }
}

/// A preview surface that takes its colour from the vertices.
fn material(kind: Kind) -> String {
    let (name, opacity, roughness) = (kind.material(), kind.opacity(), kind.roughness());
    format!(
        r#"    def Material "{name}"
    {{
        token outputs:surface.connect = </World/Materials/{name}/surface.outputs:surface>
        def Shader "surface"
        {{
            uniform token info:id = "UsdPreviewSurface"
            color3f inputs:diffuseColor.connect = </World/Materials/{name}/colour.outputs:result>
            float inputs:opacity = {opacity}
            float inputs:roughness = {roughness}
            token outputs:surface
        }}
        def Shader "colour"
        {{
            uniform token info:id = "UsdPrimvarReader_float3"
            string inputs:varname = "displayColor"
            float3 outputs:result
        }}
    }}
"#
    )
}

fn array(text: &mut Vec<u8>, key: &str, items: impl IntoIterator<Item: Display>, metadata: &str) -> io::Result<()> {
    write!(text, "        {key} = [")?;
    items.into_iter().try_for_each(|item| write!(text, "{item},"))?;
    text.pop_if(|last| *last == b',');
    writeln!(text, "]{metadata}")
}

/// Prints `(a,b,c)`.
struct Tuple<T, const N: usize>([T; N]);

impl<T: Display, const N: usize> Display for Tuple<T, N> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        for (n, part) in self.0.iter().enumerate() {
            f.write_str(if n == 0 { "(" } else { "," })?;
            part.fmt(f)?;
        }
        f.write_str(")")
    }
}

/// A prim's name has only letters, digits and `_`.
fn identifier(name: &str) -> String {
    name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_")
}

/// A name that ends in a chunk's indices, with `n` for their minus signs.
fn signed(name: &str) -> String {
    name.replace('-', "n")
}
