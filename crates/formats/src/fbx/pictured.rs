//! The materials of baked ground and of own models, whose pictures go to the spool as they come.

use std::io;

use seamkit_world::Mesh;

use super::material::Material;
use super::texture::{self, Texture};
use super::{Class, Fbx};
use crate::files::Spool;
use crate::own_model::{Figure, join};

/// Their indices, and those of their textures, start above those of the materials that are written last.
const FIRST: u32 = 1 << 20;

impl<S: Spool> Fbx<S> {
    /// Writes a material with PNGs, each for some of its properties. They repeat unless they are baked.
    pub(super) fn pictured(
        &mut self,
        name: &str,
        is_baked: bool,
        pictures: impl IntoIterator<Item = (Vec<u8>, &'static [&'static str])>,
    ) -> io::Result<Material> {
        let index = FIRST + self.pictured.len() as u32;
        let material = Material::Pictured(index);
        material.write(&mut self.tree, Class::Material.id(index), name)?;
        for (png, properties) in pictures {
            let own = FIRST + self.textures.len() as u32;
            let ids = [Class::Texture.id(own), Class::Video.id(own)];
            Texture { png, scale: [1.0; 2] }.write(&mut self.tree, ids, name, is_baked)?;
            self.textures.push((own, index, properties));
        }
        self.pictured.insert(name.into(), material);
        Ok(material)
    }

    /// The geometry of a figure, which is written unless it is there.
    pub(super) fn figure(&mut self, figure: &Figure) -> io::Result<u32> {
        if let Some(&geometry) = self.figures.get(&figure.name) {
            return Ok(geometry);
        }
        let (mut all, mut uvs, mut slots, mut materials) = (Mesh::default(), Vec::new(), Vec::new(), Vec::new());
        for part in figure.parts() {
            let material = if part.source.image.is_none() {
                let mesh = part.faceted();
                uvs.extend(mesh.colours.iter().copied().map(texture::palette_uv));
                join(&mut all, &mesh);
                Material::Scatter
            } else {
                uvs.extend(part.upward_uvs());
                join(&mut all, &part.mesh);
                let properties = &["DiffuseColor", "TransparentColor"][..1 + usize::from(part.source.cutout.is_some())];
                match self.pictured.get(&part.coloured_material) {
                    Some(&known) => known,
                    None => {
                        self.pictured(&part.coloured_material, false, part.coloured_png().map(|it| (it, properties)))?
                    }
                }
            };
            let slot = materials.iter().position(|&it| it == material).unwrap_or_else(|| {
                materials.push(material);
                materials.len() - 1
            });
            slots.resize(all.triangles().len(), slot as i32);
        }
        let geometry = self.geometry(&figure.name, &all, &uvs, &slots, materials)?;
        self.figures.insert(figure.name.clone(), geometry);
        Ok(geometry)
    }
}
