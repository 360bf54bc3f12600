//! The nodes of a chunk's ground, water and bridges.

use std::io;

use seamkit_contract::ChunkPos;
use seamkit_world::{Mesh, Piece};

use super::material::Material;
use super::objects::Place;
use super::texture::{self, ColourMap};
use super::{Fbx, Links, Role};
use crate::files::Spool;
use crate::materials::Baked;
use crate::scene;

impl<S: Spool> Fbx<S> {
    /// A chunk's ground, water or bridges, as a child of the root.
    pub(super) fn surface(
        &mut self,
        name: &str,
        material: Material,
        pos: ChunkPos,
        mesh: Option<&Mesh>,
        baked: Option<&Baked>,
    ) -> io::Result<u32> {
        let shape = mesh.map(|mesh| self.placed(name, material, pos, mesh, baked)).transpose()?;
        let [x, z] = self.frame.corner(pos);
        self.model(name, Place::at([x, 0.0, z]), Links { parent: None, role: shape.map_or(Role::Group, Role::Mesh) })
    }

    /// A chunk's node, which is its ground or has a group of that ground's levels.
    pub(super) fn ground(&mut self, piece: &Piece, baked: Option<&Baked>) -> io::Result<u32> {
        let (name, still) = (scene::ground_name(piece), Place::at([0.0; 3]));
        let material = match baked.filter(|_| scene::ground(piece).is_some()) {
            Some(Baked { colour, normal, .. }) => {
                let pictures = [(colour.clone(), &["DiffuseColor"][..]), (normal.clone(), &["NormalMap"])];
                self.pictured(&scene::baked_name(piece.pos), true, pictures)?
            }
            None => self.paint(piece),
        };
        let Some(levels) = scene::levels(piece) else {
            return self.surface(&name, material, piece.pos, scene::ground(piece), baked);
        };
        let chunk = self.surface(&name, material, piece.pos, None, None)?;
        let links = Links { parent: Some(chunk), role: Role::Levels };
        let group = self.model(&name.replace("chunk", "ground"), still, links)?;
        for level in levels {
            let shape = self.placed(&level.name, material, piece.pos, level.mesh, baked)?;
            self.model(&level.name, still, Links { parent: Some(group), role: Role::Mesh(shape) })?;
        }
        Ok(chunk)
    }

    /// Adds a chunk's ground to its colour map, and gives the material that shows that.
    fn paint(&mut self, piece: &Piece) -> Material {
        let (maps, whole) = (&mut self.colour_maps, self.frame.whole_repeats(piece.pos));
        let index = maps.iter().rposition(|map| map.whole_repeats == whole).unwrap_or_else(|| {
            maps.push(ColourMap::new(&self.frame, piece.pos));
            maps.len() - 1
        });
        maps[index].add(piece.pos, &piece.ground);
        Material::Ground(index)
    }

    /// The geometry of a chunk's ground, water or bridges.
    fn placed(
        &mut self,
        name: &str,
        material: Material,
        pos: ChunkPos,
        mesh: &Mesh,
        baked: Option<&Baked>,
    ) -> io::Result<u32> {
        if let Some(baked) = baked {
            // Some programs multiply the picture by the vertices' colours.
            let mut white = mesh.clone();
            white.colours.fill(scene::WHITE);
            return self.shape(name, material, &white, &baked.upward_uvs(mesh));
        }
        let uvs = match material {
            Material::Scatter => mesh.colours.iter().copied().map(texture::palette_uv).collect(),
            _ => self.frame.upward_uvs(pos, mesh),
        };
        self.shape(name, material, mesh, &uvs)
    }
}
