//! Binary FBX 7.5, which has 64-bit offsets and so no limit.
//!
//! Objects go to a spool as they arrive. Their connections follow them in the file, so each node leaves a few numbers
//! in memory, and so does the ground's colour map. The file's head counts the objects, and is written again at the end.

mod ground;
mod head;
mod material;
mod node;
mod objects;
mod pictured;
mod tail;
mod texture;

use std::collections::{BTreeSet, HashMap};
use std::io::{self, Write};

use material::Material;
use node::Tree;
use node::Value::{Id, Text};
use objects::Place;
use seamkit_world::{Mesh, Piece};
use tail::Tail;
use texture::ColourMap;

use crate::files::{Spool, Writer};
use crate::frame::Frame;
use crate::materials::Skin;
use crate::own_model;
use crate::scene::{self, Kind, Look};

/// An FBX in the making.
pub(crate) struct Fbx<S: Spool> {
    tree: Tree<Tail<S>>,
    frame: Frame,
    models: Vec<Links>,
    /// The materials of each geometry.
    geometries: Vec<Vec<Material>>,
    /// The geometry of each stand-in.
    looks: HashMap<Look, u32>,
    /// That of each own model, by name.
    figures: HashMap<String, u32>,
    /// The materials that are written already, by name.
    pictured: HashMap<String, Material>,
    /// The index of each texture that is written, and that of the material whose properties it gives.
    textures: Vec<(u32, u32, &'static [&'static str])>,
    colour_maps: Vec<ColourMap>,
}

/// What a node is connected to.
struct Links {
    parent: Option<u32>,
    role: Role,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// It only groups others.
    Group,
    /// Its children are levels of detail, finest first.
    Levels,
    /// It has the geometry of this index.
    Mesh(u32),
}

/// Objects of all classes share one range of ids, in which 0 is the scene's root.
#[derive(Clone, Copy)]
enum Class {
    Material = 1,
    Geometry,
    Model,
    /// It has the index of its node.
    Attribute,
    /// Its picture, which FBX calls a video, has the same index.
    Texture,
    Video,
}

impl Class {
    fn id(self, index: u32) -> i64 {
        (self as i64) << 32 | i64::from(index)
    }
}

impl<S: Spool> Fbx<S> {
    pub(crate) fn new(spool: S, frame: Frame) -> io::Result<Fbx<S>> {
        let mut tree = Tree::new(Tail::new(spool))?;
        head::write(&mut tree, Default::default())?;
        tree.open("Objects", &[])?;
        Ok(Fbx {
            tree,
            frame,
            models: Vec::new(),
            geometries: Vec::new(),
            looks: HashMap::new(),
            figures: HashMap::new(),
            pictured: HashMap::new(),
            textures: Vec::new(),
            colour_maps: Vec::new(),
        })
    }

    /// A file of one mesh of water or of bridges, whose positions count from the file's zero.
    pub(crate) fn of_mesh(spool: S, frame: Frame, name: &str, kind: Kind, mesh: Option<&Mesh>) -> io::Result<Fbx<S>> {
        let mut fbx = Fbx::new(spool, frame)?;
        fbx.surface(
            name,
            if kind == Kind::Water { Material::Water } else { Material::Scatter },
            frame.origin,
            mesh,
            None,
        )?;
        Ok(fbx)
    }

    fn shape(&mut self, name: &str, material: Material, mesh: &Mesh, uvs: &[[f32; 2]]) -> io::Result<u32> {
        let slots = || mesh.triangles().map(|corners| i32::from(!texture::faces_up(mesh, corners)));
        let has_sides = matches!(material, Material::Ground(_)) && slots().any(|slot| slot == 1);
        let materials = [material].into_iter().chain(has_sides.then_some(Material::Sides)).collect();
        self.geometry(name, mesh, uvs, &if has_sides { slots().collect() } else { vec![0] }, materials)
    }

    fn geometry(
        &mut self,
        name: &str,
        mesh: &Mesh,
        uvs: &[[f32; 2]],
        slots: &[i32],
        materials: Vec<Material>,
    ) -> io::Result<u32> {
        let index = self.geometries.len() as u32;
        objects::geometry(&mut self.tree, Class::Geometry.id(index), name, mesh, uvs, slots)?;
        self.geometries.push(materials);
        Ok(index)
    }

    fn model(&mut self, name: &str, place: Place, links: Links) -> io::Result<u32> {
        let index = self.models.len() as u32;
        objects::model(&mut self.tree, Class::Model.id(index), name, place, links.role)?;
        if links.role == Role::Levels {
            objects::lod_group(&mut self.tree, Class::Attribute.id(index))?;
        }
        self.models.push(links);
        Ok(index)
    }

    fn stand_in(&mut self, look: Look) -> io::Result<u32> {
        if let Some(&shape) = self.looks.get(&look) {
            return Ok(shape);
        }
        let mesh = look.mesh();
        let uvs = Vec::from_iter(mesh.colours.iter().copied().map(texture::palette_uv));
        let shape = self.shape(&look.name(), Material::Scatter, &mesh, &uvs)?;
        self.looks.insert(look, shape);
        Ok(shape)
    }

    /// Writes these materials and their textures.
    fn materials(&mut self, materials: &[Material]) -> io::Result<()> {
        for (index, &material) in (0..).zip(materials) {
            material.write(&mut self.tree, Class::Material.id(index), &material.name())?;
            let texture = match material {
                Material::Ground(map) => self.colour_maps[map].texture(&self.frame),
                Material::Scatter => texture::palette(),
                Material::Water => texture::water(),
                Material::Sides | Material::Pictured(_) => continue,
            };
            texture.write(
                &mut self.tree,
                [Class::Texture.id(index), Class::Video.id(index)],
                &material.name(),
                false,
            )?;
            self.textures.push((index, index, &["DiffuseColor"]));
        }
        Ok(())
    }
}

impl<S: Spool, Out: Write> Writer<Out> for Fbx<S> {
    fn add(&mut self, piece: &Piece, skin: &Skin) -> io::Result<()> {
        let chunk = self.ground(piece, skin.baked.as_ref())?;
        for (name, scatter) in scene::layers(piece) {
            let layer = self.model(&name, Place::at([0.0; 3]), Links { parent: Some(chunk), role: Role::Group })?;
            let own = own_model::figures(scatter)?;
            for (rank, instance) in scatter.instances.iter().enumerate() {
                let role = Role::Mesh(match &own {
                    Some((figures, choices)) => self.figure(&figures[choices[rank]])?,
                    None => self.stand_in(Look::nearest(&scatter.layer, instance.tint))?,
                });
                self.model(&format!("{name}_{rank}"), Place::of(instance), Links { parent: Some(layer), role })?;
            }
        }
        if let Some((name, mesh)) = scene::bridges(piece) {
            self.surface(&name, Material::Scatter, piece.pos, Some(mesh), None)?;
        }
        if let Some((name, mesh)) = scene::water(piece) {
            self.surface(&name, Material::Water, piece.pos, Some(mesh), None)?;
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>, out: &mut Out) -> io::Result<()> {
        let unwritten = self.geometries.iter().flatten().copied().filter(|it| !matches!(it, Material::Pictured(_)));
        let materials = Vec::from_iter(BTreeSet::from_iter(unwritten));
        self.materials(&materials)?;
        let Fbx { mut tree, models, geometries, pictured, textures, .. } = *self;
        tree.close()?;

        tree.open("Connections", &[])?;
        for (index, Links { parent, role }) in (0..).zip(&models) {
            let model = Class::Model.id(index);
            let mut connect = |child, parent| tree.leaf("C", &[Text("OO"), Id(child), Id(parent)]);
            connect(model, parent.map_or(0, |parent| Class::Model.id(parent)))?;
            if *role == Role::Levels {
                connect(Class::Attribute.id(index), model)?;
            }
            if let &Role::Mesh(geometry) = role {
                connect(Class::Geometry.id(geometry), model)?;
                for &material in &geometries[geometry as usize] {
                    let index = match material {
                        Material::Pictured(index) => index,
                        _ => materials.partition_point(|&it| it < material) as u32,
                    };
                    connect(Class::Material.id(index), model)?;
                }
            }
        }
        for &(index, material, properties) in &textures {
            let [texture, video] = [Class::Texture, Class::Video].map(|it| Id(it.id(index)));
            for property in properties {
                tree.leaf("C", &[Text("OP"), texture, Id(Class::Material.id(material)), Text(property)])?;
            }
            tree.leaf("C", &[Text("OO"), video, texture])?;
        }
        tree.close()?;

        let mut tail = tree.finish(&head::FOOTER_ID)?;
        let groups = models.iter().filter(|links| links.role == Role::Levels).count();
        let counts =
            [models.len(), geometries.len(), materials.len() + pictured.len(), groups, textures.len(), textures.len()];
        head::write(&mut Tree::new(&mut tail)?, counts)?;
        tail.into_spool()?.pour(out)
    }
}
