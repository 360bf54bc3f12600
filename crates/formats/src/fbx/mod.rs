//! Binary FBX 7.5, which has 64-bit offsets and so no limit.
//!
//! Objects go to a spool as they arrive. Their connections follow them in the file, so each node leaves a few numbers
//! in memory, and so does the ground's colour map. The file's head counts the objects, and is written again at the end.

mod head;
mod material;
mod node;
mod objects;
mod tail;
mod texture;

use std::collections::{BTreeSet, HashMap};
use std::io::{self, Write};

use material::Material;
use node::Tree;
use node::Value::{Id, Text};
use objects::Place;
use seamkit_contract::ChunkPos;
use seamkit_world::{Mesh, Piece};
use tail::Tail;
use texture::ColourMap;

use crate::files::{Spool, Writer};
use crate::frame::Frame;
use crate::scene::{self, Kind, Look};

/// An FBX in the making.
pub(crate) struct Fbx<S: Spool> {
    tree: Tree<Tail<S>>,
    frame: Frame,
    models: Vec<Links>,
    geometries: u32,
    /// The geometry of each stand-in.
    looks: HashMap<Look, Shape>,
    colour_maps: Vec<ColourMap>,
}

/// A geometry and its materials.
#[derive(Clone, Copy, PartialEq)]
struct Shape {
    geometry: u32,
    material: Material,
    /// Whether it has [`Material::Sides`] too.
    has_sides: bool,
}

impl Shape {
    fn materials(self) -> impl Iterator<Item = Material> {
        [self.material].into_iter().chain(self.has_sides.then_some(Material::Sides))
    }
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
    Mesh(Shape),
}

/// Objects of all classes share one range of ids, in which 0 is the scene's root.
#[derive(Clone, Copy)]
enum Class {
    Material = 1,
    Geometry,
    Model,
    /// It has the index of its node.
    Attribute,
    /// It has the index of its material, and so does its picture, which FBX calls a video.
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
        Ok(Fbx { tree, frame, models: Vec::new(), geometries: 0, looks: HashMap::new(), colour_maps: Vec::new() })
    }

    /// A file of one mesh of water or of bridges, whose positions count from the file's zero.
    pub(crate) fn of_mesh(spool: S, frame: Frame, name: &str, kind: Kind, mesh: Option<&Mesh>) -> io::Result<Fbx<S>> {
        let mut fbx = Fbx::new(spool, frame)?;
        fbx.surface(name, if kind == Kind::Water { Material::Water } else { Material::Scatter }, frame.origin, mesh)?;
        Ok(fbx)
    }

    fn shape(&mut self, name: &str, material: Material, mesh: &Mesh, uvs: &[[f32; 2]]) -> io::Result<Shape> {
        let slots = || mesh.triangles().map(|corners| i32::from(!texture::faces_up(mesh, corners)));
        let has_sides = matches!(material, Material::Ground(_)) && slots().any(|slot| slot == 1);
        let (geometry, slots) = (self.geometries, if has_sides { slots().collect() } else { vec![0] });
        objects::geometry(&mut self.tree, Class::Geometry.id(geometry), name, mesh, uvs, &slots)?;
        self.geometries += 1;
        Ok(Shape { geometry, material, has_sides })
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

    /// A chunk's ground, water or bridges, as a child of the root.
    fn surface(&mut self, name: &str, material: Material, pos: ChunkPos, mesh: Option<&Mesh>) -> io::Result<u32> {
        let frame = self.frame;
        let uvs = |mesh: &Mesh| match material {
            Material::Scatter => mesh.colours.iter().copied().map(texture::palette_uv).collect(),
            _ => frame.upward_uvs(pos, mesh),
        };
        let shape = mesh.map(|mesh| self.shape(name, material, mesh, &uvs(mesh))).transpose()?;
        let [x, z] = self.frame.corner(pos);
        self.model(name, Place::at([x, 0.0, z]), Links { parent: None, role: shape.map_or(Role::Group, Role::Mesh) })
    }

    /// A chunk's node, which is its ground or has a group of that ground's levels.
    fn ground(&mut self, piece: &Piece) -> io::Result<u32> {
        let (name, still, material) = (scene::ground_name(piece), Place::at([0.0; 3]), self.paint(piece));
        let Some(levels) = scene::levels(piece) else {
            return self.surface(&name, material, piece.pos, scene::ground(piece));
        };
        let chunk = self.surface(&name, material, piece.pos, None)?;
        let links = Links { parent: Some(chunk), role: Role::Levels };
        let group = self.model(&name.replace("chunk", "ground"), still, links)?;
        for level in levels {
            let shape = self.shape(&level.name, material, level.mesh, &self.frame.upward_uvs(piece.pos, level.mesh))?;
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

    fn stand_in(&mut self, look: Look) -> io::Result<Shape> {
        if let Some(&shape) = self.looks.get(&look) {
            return Ok(shape);
        }
        let mesh = look.mesh();
        let uvs = Vec::from_iter(mesh.colours.iter().copied().map(texture::palette_uv));
        let shape = self.shape(&look.name(), Material::Scatter, &mesh, &uvs)?;
        self.looks.insert(look, shape);
        Ok(shape)
    }

    /// Writes these materials and their textures, and gives the indices of those that have one.
    fn materials(&mut self, materials: &[Material]) -> io::Result<Vec<u32>> {
        let mut textured = Vec::new();
        for (index, &material) in (0..).zip(materials) {
            material.write(&mut self.tree, Class::Material.id(index))?;
            let texture = match material {
                Material::Ground(map) => self.colour_maps[map].texture(&self.frame),
                Material::Scatter => texture::palette(),
                Material::Water => texture::water(),
                Material::Sides => continue,
            };
            material.write_texture(&mut self.tree, [Class::Texture.id(index), Class::Video.id(index)], &texture)?;
            textured.push(index);
        }
        Ok(textured)
    }
}

impl<S: Spool, Out: Write> Writer<Out> for Fbx<S> {
    fn add(&mut self, piece: &Piece) -> io::Result<()> {
        let chunk = self.ground(piece)?;
        for (name, scatter) in scene::layers(piece) {
            let layer = self.model(&name, Place::at([0.0; 3]), Links { parent: Some(chunk), role: Role::Group })?;
            for (rank, instance) in scatter.instances.iter().enumerate() {
                let role = Role::Mesh(self.stand_in(Look::nearest(&scatter.layer, instance.tint))?);
                self.model(&format!("{name}_{rank}"), Place::of(instance), Links { parent: Some(layer), role })?;
            }
        }
        if let Some((name, mesh)) = scene::bridges(piece) {
            self.surface(&name, Material::Scatter, piece.pos, Some(mesh))?;
        }
        if let Some((name, mesh)) = scene::water(piece) {
            self.surface(&name, Material::Water, piece.pos, Some(mesh))?;
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>, out: &mut Out) -> io::Result<()> {
        let shapes =
            self.models.iter().filter_map(|it| if let Role::Mesh(shape) = it.role { Some(shape) } else { None });
        let materials = Vec::from_iter(BTreeSet::from_iter(shapes.flat_map(Shape::materials)));
        let textured = self.materials(&materials)?;
        let Fbx { mut tree, models, geometries, .. } = *self;
        tree.close()?;

        tree.open("Connections", &[])?;
        for (index, Links { parent, role }) in (0..).zip(&models) {
            let model = Class::Model.id(index);
            let mut connect = |child, parent| tree.leaf("C", &[Text("OO"), Id(child), Id(parent)]);
            connect(model, parent.map_or(0, |parent| Class::Model.id(parent)))?;
            if *role == Role::Levels {
                connect(Class::Attribute.id(index), model)?;
            }
            if let &Role::Mesh(shape) = role {
                connect(Class::Geometry.id(shape.geometry), model)?;
                for material in shape.materials() {
                    connect(Class::Material.id(materials.partition_point(|&it| it < material) as u32), model)?;
                }
            }
        }
        for &index in &textured {
            let [material, texture, video] = [Class::Material, Class::Texture, Class::Video].map(|it| Id(it.id(index)));
            tree.leaf("C", &[Text("OP"), texture, material, Text("DiffuseColor")])?;
            tree.leaf("C", &[Text("OO"), video, texture])?;
        }
        tree.close()?;

        let mut tail = tree.finish(&head::FOOTER_ID)?;
        let groups = models.iter().filter(|links| links.role == Role::Levels).count();
        let counts = [models.len(), geometries as usize, materials.len(), groups, textured.len(), textured.len()];
        head::write(&mut Tree::new(&mut tail)?, counts)?;
        tail.into_spool()?.pour(out)
    }
}
