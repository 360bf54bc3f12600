//! Draws a terrain round a viewpoint, through the rendering server.

mod ground;
mod layer;
mod multimesh;
mod piece;
mod props;
mod resources;
mod surface;
mod swap;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::time::Instant;

use godot::classes::{Mesh, RenderingServer};
use godot::prelude::*;
use ground::{GroundMeshes, PaletteTextures};
use layer::LayerNodes;
use multimesh::Spares;
pub(crate) use piece::Placing;
use piece::{Drawn, Prepared};
use props::PropMeshes;
pub(crate) use resources::SHADERS;
use resources::{Resources, float_image};
use seamkit::Terrain;
use seamkit::scene::{BatchKind, PieceId, Scene, SceneEvent, SceneSettings};
use swap::Pieces;

/// The metres after which the shaders' small noise and their large noise repeat.
const REPEATS: [f64; 2] = [4096.0, 262_144.0];
/// The sea's level in a world that has none.
const NO_SEA: f32 = -1e6;

/// What a view shows. The layers' names are in lower case.
#[derive(Clone, PartialEq)]
pub(crate) struct Look {
    pub(crate) settings: SceneSettings,
    pub(crate) meshes: BTreeMap<String, Gd<Mesh>>,
    pub(crate) scenes: BTreeMap<String, Gd<PackedScene>>,
}

/// A terrain's pieces in one scenario.
pub(crate) struct View {
    scene: Scene<Prepared>,
    look: Look,
    placing: Placing,
    scenario: Rid,
    pieces: Pieces,
    /// A layer that still lacks some of its nodes.
    unfinished: Option<PieceId>,
    spares: Spares,
    /// The newest is the last. Older ones live while any ground uses them.
    palettes: Vec<Weak<PaletteTextures>>,
    ground: GroundMeshes,
    props: PropMeshes,
    /// The texture of `view.gdshaderinc`, and its texels.
    view: (Rid, [[f32; 4]; 4]),
    _resources: Resources,
}

impl View {
    pub(crate) fn new(terrain: Arc<Terrain>, look: Look, placing: Placing, scenario: Rid) -> Result<View, String> {
        let (mut resources, texels) = (Resources::default(), Default::default());
        let view = resources.texture(&float_image(&[[0.0; 4]; 4]));
        let met = RefCell::default();
        Ok(View {
            ground: GroundMeshes::new(view)?,
            props: PropMeshes::new(view)?,
            scene: Scene::new(terrain, look.settings.clone(), move |piece| Prepared::of(piece, &met))
                .map_err(|error| error.to_string())?,
            look,
            placing,
            scenario,
            pieces: Pieces::default(),
            unfinished: None,
            spares: Spares::default(),
            palettes: Vec::new(),
            view: (view, texels),
            _resources: resources,
        })
    }

    /// What shows now stays until the new ground is there.
    pub(crate) fn reset(&mut self, terrain: Arc<Terrain>, look: Look) -> Result<(), String> {
        self.scene.reset(terrain, look.settings.clone()).map_err(|error| error.to_string())?;
        self.look = look;
        self.spares = Spares::default();
        self.props.prune();
        Ok(())
    }

    pub(crate) fn place(&mut self, placing: Placing) {
        if std::mem::replace(&mut self.placing, placing) != placing {
            self.pieces.iter_mut().for_each(|piece| piece.place(placing));
            self.palettes.iter().filter_map(Weak::upgrade).for_each(|palette| palette.follow(placing.frame));
        }
    }

    /// Streams towards a place in the scene until the deadline. With none, it waits until all is there.
    pub(crate) fn update(&mut self, node: &mut Gd<Node3D>, viewpoint: Vector3, deadline: Option<Instant>) {
        self.scene.update(self.placing.frame.to_world(viewpoint));
        self.tell_shaders(viewpoint);
        self.pieces.continue_swap(self.placing);
        while self.step(node, deadline.is_none()) && deadline.is_none_or(|it| Instant::now() < it) {}
    }

    pub(crate) fn is_settled(&self) -> bool {
        self.scene.is_settled() && self.unfinished.is_none() && self.pieces.is_swap_large().is_none()
    }

    pub(crate) fn piece_count(&self) -> usize {
        self.pieces.len()
    }

    fn tell_shaders(&mut self, viewpoint: Vector3) {
        let sea = self.scene.terrain().world().base().settings().sea_level.unwrap_or(NO_SEA);
        let ([near, wide], cover) =
            (REPEATS.map(|it| self.placing.frame.0.within(it)), self.look.settings.cover_range());
        let Vector3 { x, y, z } = viewpoint;
        let texels =
            [[x, y, z, sea], [near[0], near[1], wide[0], wide[1]], [cover.full, cover.end, 0.0, 0.0], [0.0; 4]];
        if std::mem::replace(&mut self.view.1, texels) != texels {
            RenderingServer::singleton().texture_2d_update(self.view.0, &float_image(&texels), 0);
        }
    }

    /// Does one small thing, and says whether there was any to do.
    fn step(&mut self, node: &mut Gd<Node3D>, waits: bool) -> bool {
        let unfinished = self.unfinished.and_then(|id| self.pieces.get_mut(id)?.nodes.as_mut());
        if unfinished.is_some_and(LayerNodes::add_next) {
            return true;
        }
        if let Some(is_large) = self.pieces.is_swap_large() {
            // A large one starts the next frame, which has all its time left.
            return (waits || !is_large).then(|| self.pieces.continue_swap(self.placing)).is_some();
        }
        if let Some(piece) = self.pieces.hidden.pop() {
            piece.multimesh.into_iter().for_each(|multimesh| self.spares.give_back(multimesh));
            return true;
        }
        self.unfinished = None;
        match if waits { self.scene.wait_for_event() } else { self.scene.next_event() } {
            Some(SceneEvent::Add(id, prepared)) => {
                let is_cover = matches!(&prepared, Prepared::Props(it) if it.batch.kind == BatchKind::Cover);
                if let Some(mut piece) = self.make(prepared, node) {
                    piece.place(self.placing);
                    self.unfinished = piece.nodes.is_some().then_some(id);
                    self.pieces.insert(id, piece, is_cover);
                }
            }
            Some(SceneEvent::Swap { shown, removed }) => self.pieces.begin_swap(shown, removed),
            Some(SceneEvent::Error(error)) => godot_error!("seamkit: {error}"),
            None => return false,
        }
        true
    }

    fn make(&mut self, prepared: Prepared, node: &mut Gd<Node3D>) -> Option<Drawn> {
        let mut piece;
        match prepared {
            Prepared::Palette(palette) => {
                let palette = Rc::new(PaletteTextures::new(palette, self.placing.frame));
                self.palettes.retain(|it| it.strong_count() > 0);
                self.palettes.push(Rc::downgrade(&palette));
                piece = Drawn::at(self.placing.frame.0.0);
                piece.palette = Some(palette);
            }
            Prepared::Ground(ground) => {
                let palette = self.palettes.last()?.upgrade()?;
                piece = Drawn::at(ground.corner);
                let [land, water] = self.ground.make(&ground, &palette, &mut piece.resources);
                land.into_iter().for_each(|mesh| piece.add_instance(mesh, self.scenario, true));
                water.into_iter().for_each(|mesh| piece.add_instance(mesh, self.scenario, false));
                piece.palette = Some(palette);
            }
            Prepared::Props(mut props) => {
                piece = Drawn::at(props.batch.corner);
                let own = props.batch.layer.as_ref().and_then(|layer| self.look.meshes.get(&layer.name.to_lowercase()));
                piece.multimesh = Some(match own {
                    Some(mesh) => props.make_with(mesh, &mut self.spares, self.scenario),
                    None => {
                        let mesh = self.props.of(&props.batch, props.surfaces.take());
                        props.make(mesh, &mut self.spares, self.scenario)
                    }
                });
            }
            Prepared::Layer(layer) => {
                let scene = self.look.scenes.get(&layer.scatter.layer.name.to_lowercase())?;
                piece = Drawn::at(layer.corner);
                piece.nodes = Some(LayerNodes::new(node, scene.clone(), layer.scatter.instances));
            }
            Prepared::Unknown => return None,
        }
        Some(piece)
    }
}
