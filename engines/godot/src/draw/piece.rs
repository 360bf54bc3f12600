//! One piece of the scene: on its way from the scene's thread, and then in the engine.

use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;

use godot::classes::RenderingServer;
use godot::classes::rendering_server::ShadowCastingSetting;
use godot::prelude::*;
use seamkit::ChunkPos;
use seamkit::scene::{LayerPiece, Palette, ScenePiece};

use super::ground::{Ground, PaletteTextures};
use super::layer::LayerNodes;
use super::multimesh::Multimesh;
use super::props::Props;
use super::resources::Resources;
use crate::frame::Frame;

/// A piece in the layout that Godot takes.
pub(super) enum Prepared {
    Palette(Palette),
    Ground(Box<Ground>),
    Props(Props),
    Layer(LayerPiece),
    Unknown,
}

impl Prepared {
    /// `met` has the keys of the meshes that earlier batches have shown.
    pub(super) fn of(piece: ScenePiece, met: &RefCell<HashSet<u64>>) -> Prepared {
        match piece {
            ScenePiece::Palette(it) => Prepared::Palette(it),
            ScenePiece::Ground(it) => Prepared::Ground(Ground::of(*it).into()),
            ScenePiece::Props(it) => {
                let is_new = met.borrow_mut().insert(it.mesh_key);
                Prepared::Props(Props::of(it, is_new))
            }
            ScenePiece::Layer(it) => Prepared::Layer(it),
            _ => Prepared::Unknown,
        }
    }
}

/// What holds for every piece.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Placing {
    pub(crate) frame: Frame,
    /// None while the terrain is hidden.
    pub(crate) render_layers: u32,
}

/// A piece in the engine. Dropping it frees all that it has made.
pub(super) struct Drawn {
    corner: ChunkPos,
    is_shown: bool,
    instances: Vec<Rid>,
    pub(super) resources: Resources,
    pub(super) nodes: Option<LayerNodes>,
    pub(super) multimesh: Option<Multimesh>,
    /// It is shared with other pieces, and must outlive this one's resources.
    pub(super) palette: Option<Rc<PaletteTextures>>,
}

impl Drawn {
    pub(super) fn at(corner: ChunkPos) -> Drawn {
        Drawn {
            corner,
            is_shown: false,
            instances: Vec::new(),
            resources: Resources::default(),
            nodes: None,
            multimesh: None,
            palette: None,
        }
    }

    /// Adds a hidden instance of a mesh.
    pub(super) fn add_instance(&mut self, mesh: Rid, scenario: Rid, has_shadow: bool) {
        let instance = self.resources.instance(mesh, scenario);
        if !has_shadow {
            RenderingServer::singleton()
                .instance_geometry_set_cast_shadows_setting(instance, ShadowCastingSetting::OFF);
        }
        self.instances.push(instance);
    }

    pub(super) fn place(&mut self, placing: Placing) {
        let (mut server, corner) = (RenderingServer::singleton(), placing.frame.corner(self.corner));
        self.instances().for_each(|instance| server.instance_set_transform(instance, corner));
        self.nodes.iter_mut().for_each(|nodes| nodes.place(corner));
        if self.is_shown {
            self.set_shown(true, placing);
        }
    }

    /// An instance is hidden by being on no layer, which is much quicker to change than whether it is visible.
    pub(super) fn set_shown(&mut self, is_shown: bool, placing: Placing) {
        self.is_shown = is_shown;
        let (mut server, layers) = (RenderingServer::singleton(), if is_shown { placing.render_layers } else { 0 });
        self.instances().for_each(|instance| server.instance_set_layer_mask(instance, layers));
        self.nodes.iter_mut().for_each(|nodes| nodes.set_shown(is_shown));
    }

    fn instances(&self) -> impl Iterator<Item = Rid> {
        self.instances.iter().copied().chain(self.multimesh.as_ref().map(|it| it.instance))
    }
}
