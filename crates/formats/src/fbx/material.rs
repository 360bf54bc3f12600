//! An FBX's materials, and the textures that it carries for them.

use std::io::{self, Seek, Write};

use seamkit_contract::{Colour, rgb};
use xxhash_rust::xxh3::xxh3_128;

use super::head::NUMBER;
use super::node::Tree;
use super::node::Value::{Bytes, Id, Int, Real, Text};
use super::objects::{UV_SET, titled};
use super::texture::Texture;
use crate::scene::Kind;

/// The greatest `Shininess` that importers expect.
const MOST_SHININESS: f32 = 100.0;
/// The one colour of a block's sides and underside, which a picture from above cannot show.
const EARTH: Colour = rgb(0x8a6a48);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Material {
    /// The ground under one colour map, by its index. Only a world over 32 km wide has more than one.
    Ground(usize),
    /// A block's sides and underside.
    Sides,
    Water,
    Scatter,
    /// One that has pictures of its own and is written already, by its index.
    Pictured(u32),
}

impl Material {
    fn kind(self) -> Kind {
        match self {
            Material::Ground(_) | Material::Sides => Kind::Ground,
            Material::Water => Kind::Water,
            Material::Scatter | Material::Pictured(_) => Kind::Scatter,
        }
    }

    pub(super) fn name(self) -> String {
        let kind = self.kind().material();
        match self {
            Material::Ground(map @ 1..) => format!("{kind}_{map}"),
            Material::Sides => format!("{kind}_sides"),
            _ => kind.into(),
        }
    }

    pub(super) fn write(self, tree: &mut Tree<impl Write + Seek>, id: i64, name: &str) -> io::Result<()> {
        const COLOUR: [&str; 3] = ["Color", "", "A"];
        const FACTOR: [&str; 3] = ["Number", "", "A"];
        let kind = self.kind();
        let (opacity, shininess) = (f64::from(kind.opacity()), f64::from(kind.shininess(MOST_SHININESS)));
        let diffuse = match self {
            Material::Sides => EARTH.linear(),
            _ => [1.0; 3],
        };
        tree.open("Material", &[Id(id), Text(&titled(name, "Material")), Text("")])?;
        tree.fields(&[("Version", Int(102)), ("ShadingModel", Text("Phong")), ("MultiLayer", Int(0))])?;
        tree.properties(&[
            ("DiffuseColor", COLOUR, &diffuse.map(|light| Real(light.into()))),
            ("DiffuseFactor", FACTOR, &[Real(1.0)]),
            ("SpecularColor", COLOUR, &[Real(1.0); 3]),
            ("SpecularFactor", FACTOR, &[Real(if kind == Kind::Water { 0.25 } else { 0.0 })]),
            ("Shininess", NUMBER, &[Real(shininess)]),
            ("ShininessExponent", FACTOR, &[Real(shininess)]),
            // Blender takes this for the metalness.
            ("ReflectionFactor", FACTOR, &[Real(0.0)]),
            ("TransparentColor", COLOUR, &[Real(if opacity < 1.0 { 1.0 } else { 0.0 }); 3]),
            ("TransparencyFactor", FACTOR, &[Real(1.0 - opacity)]),
            ("Opacity", NUMBER, &[Real(opacity)]),
        ])?;
        tree.close()
    }
}

impl Texture {
    /// Writes it, and the `Video` that holds the picture's bytes.
    pub(super) fn write(
        &self,
        tree: &mut Tree<impl Write + Seek>,
        [id, video]: [i64; 2],
        material: &str,
        is_clamped: bool,
    ) -> io::Result<()> {
        const VECTOR: [&str; 3] = ["Vector", "", "A"];
        const CHOICE: [&str; 3] = ["enum", "", ""];
        let Texture { png, scale } = self;
        // Importers unpack and remember a picture by its name, so unlike pictures need unlike names.
        let name = format!("{material}_{:016x}", xxh3_128(png) as u64);
        let file = format!("{name}.png");
        tree.open("Video", &[Id(video), Text(&titled(&name, "Video")), Text("Clip")])?;
        tree.fields(&[("Type", Text("Clip")), ("UseMipMap", Int(0)), ("Filename", Text(&file))])?;
        tree.fields(&[("RelativeFilename", Text(&file)), ("Content", Bytes(png))])?;
        tree.close()?;

        let title = titled(&name, "Texture");
        tree.open("Texture", &[Id(id), Text(&title), Text("")])?;
        tree.fields(&[("Type", Text("TextureVideoClip")), ("Version", Int(202)), ("TextureName", Text(&title))])?;
        tree.properties(&[
            ("UVSet", ["KString", "", ""], &[Text(UV_SET)]),
            ("UseMaterial", ["bool", "", ""], &[Int(1)]),
            ("WrapModeU", CHOICE, &[Int(is_clamped.into())]),
            ("WrapModeV", CHOICE, &[Int(is_clamped.into())]),
            ("Scaling", VECTOR, &[scale[0], scale[1], 1.0].map(Real)),
        ])?;
        tree.fields(&[("Media", Text(&titled(&name, "Video"))), ("FileName", Text(&file))])?;
        tree.fields(&[("RelativeFilename", Text(&file))])?;
        tree.close()
    }
}
