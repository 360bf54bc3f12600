//! One piece of the scene: on its way from the scene's thread, and then in the engine.

use std::any::Any;
use std::rc::Rc;

use godot::classes::RenderingServer;
use godot::classes::rendering_server::ShadowCastingSetting;
use godot::prelude::*;
use seamkit::ChunkPos;
use seamkit::scene::{LayerPiece, Palette, Piece};

use super::ground::Ground;
use super::layer::LayerNodes;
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
    pub(super) fn of(piece: Piece) -> Prepared {
        match piece {
            Piece::Palette(it) => Prepared::Palette(it),
            Piece::Ground(it) => Prepared::Ground(Ground::of(*it).into()),
            Piece::Props(it) => Prepared::Props(Props::of(it)),
            Piece::Layer(it) => Prepared::Layer(it),
            _ => Prepared::Unknown,
        }
    }
}

/// What holds for every piece.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Placing {
    pub(crate) frame: Frame,
    pub(crate) is_visible: bool,
    pub(crate) render_layers: u32,
}

/// A piece in the engine. Dropping it frees all that it has made.
pub(super) struct Drawn {
    corner: ChunkPos,
    is_shown: bool,
    instances: Vec<Rid>,
    pub(super) resources: Resources,
    pub(super) nodes: Option<LayerNodes>,
    /// A palette or a mesh that it shares with other pieces, and that must outlive its resources.
    pub(super) shared: Option<Rc<dyn Any>>,
}

impl Drawn {
    pub(super) fn at(corner: ChunkPos) -> Drawn {
        Drawn {
            corner,
            is_shown: false,
            instances: Vec::new(),
            resources: Resources::default(),
            nodes: None,
            shared: None,
        }
    }

    /// Adds a hidden instance of a mesh or a multimesh.
    pub(super) fn add_instance(&mut self, base: Rid, scenario: Rid, has_shadow: bool) {
        let mut server = RenderingServer::singleton();
        let instance = self.resources.keep(server.instance_create2(base, scenario));
        server.instance_set_visible(instance, false);
        if !has_shadow {
            server.instance_geometry_set_cast_shadows_setting(instance, ShadowCastingSetting::OFF);
        }
        self.instances.push(instance);
    }

    pub(super) fn place(&mut self, placing: Placing) {
        let (mut server, corner) = (RenderingServer::singleton(), placing.frame.corner(self.corner));
        for &instance in &self.instances {
            server.instance_set_transform(instance, corner);
            server.instance_set_layer_mask(instance, placing.render_layers);
            server.instance_set_visible(instance, self.is_shown && placing.is_visible);
        }
        self.nodes.iter_mut().for_each(|nodes| nodes.place(corner));
    }

    pub(super) fn set_shown(&mut self, is_shown: bool, placing: Placing) {
        self.is_shown = is_shown;
        let mut server = RenderingServer::singleton();
        self.instances.iter().for_each(|&it| server.instance_set_visible(it, is_shown && placing.is_visible));
        self.nodes.iter_mut().for_each(|nodes| nodes.set_shown(is_shown));
    }
}
