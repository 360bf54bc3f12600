//! Where a document's meshes stand, and which level of detail each is.

use glam::{Mat4, Quat, Vec3};
use gltf_json::{Mesh, Node};

use super::document::{Document, item};
use super::{accessor, damaged};

/// What marks a mesh as only a collider: Unreal's prefixes, and Godot's suffixes.
const COLLIDERS: [&[&str]; 2] = [&["ucx_", "ubx_", "usp_", "ucp_"], &["-colonly", "-convcolonly", "-noimp"]];
/// The most meshes with skins. The pose of each is read from an accessor.
const MOST_SKINNED: usize = 256;
const MOST_JOINTS: u64 = 4096;

pub(super) struct Placed<'a> {
    pub mesh: &'a Mesh,
    pub transform: Mat4,
    /// With none, it is part of every level.
    pub level: Option<u32>,
}

pub(super) fn placed<'a>(document: &'a Document) -> Result<Vec<Placed<'a>>, String> {
    let nodes = &document.root.nodes;
    let mut transforms = vec![None; nodes.len()];
    let mut pending: Vec<_> = roots(document)?.into_iter().rev().map(|node| (node, Mat4::IDENTITY, None)).collect();
    let mut found = Vec::new();
    while let Some((index, parent, mut level)) = pending.pop() {
        let node = item(nodes, index, "node")?;
        let transform = parent * local(node);
        if transforms[index].replace(transform).is_some() {
            return Err(damaged(format!("node {index} has two parents, or is its own")));
        }
        let name = plain(&node.name);
        if COLLIDERS[0].iter().any(|it| name.starts_with(it)) || COLLIDERS[1].iter().any(|it| name.ends_with(it)) {
            continue;
        }
        for (coarser, number) in coarser_nodes(document, index).zip(1..) {
            pending.push((coarser, parent, Some(number)));
            level = Some(0);
        }
        level = level.or(level_in(&name));
        pending.extend(node.children.iter().flatten().rev().map(|child| (child.value(), transform, level)));
        if let Some(mesh) = node.mesh {
            let mesh = item(&document.root.meshes, mesh.value(), "mesh")?;
            found.push((Placed { mesh, transform, level: level.or(level_in(&plain(&mesh.name))) }, node.skin));
        }
    }
    if found.iter().filter(|(_, skin)| skin.is_some()).count() > MOST_SKINNED {
        return Err(format!("it has more than {MOST_SKINNED} meshes with skins; export it without skins"));
    }
    // A mesh with a skin stands where its joints put it, and not where its node is. The first joint speaks for all.
    for (placed, skin) in &mut found {
        let Some(skin) = skin.and_then(|skin| document.root.skins.get(skin.value())) else { continue };
        let Some(&Some(joint)) = skin.joints.first().and_then(|joint| transforms.get(joint.value())) else { continue };
        placed.transform = joint;
        if let Some(binds) = skin.inverse_bind_matrices
            && accessor::count(document, binds)? <= MOST_JOINTS
            && let Some(bind) = accessor::read(document, binds)?.first()
        {
            placed.transform *= Mat4::from_cols_array(bind);
        }
    }
    Ok(found.into_iter().map(|(placed, _)| placed).collect())
}

/// The nodes of the default scene. Without scenes, those that have no parent.
fn roots(document: &Document) -> Result<Vec<usize>, String> {
    let root = &document.root;
    let mut has_parent = vec![false; root.nodes.len()];
    let mut mark = |index: usize| has_parent.get_mut(index).into_iter().for_each(|it| *it = true);
    (0..root.nodes.len()).flat_map(|index| coarser_nodes(document, index)).for_each(&mut mark);
    let listed: Vec<usize> = if root.scenes.is_empty() {
        root.nodes.iter().flat_map(|node| node.children.iter().flatten()).for_each(|child| mark(child.value()));
        (0..root.nodes.len()).collect()
    } else {
        let scene = item(&root.scenes, root.scene.map_or(0, |scene| scene.value()), "scene")?;
        scene.nodes.iter().map(|node| node.value()).collect()
    };
    Ok(listed.into_iter().filter(|&index| has_parent.get(index) != Some(&true)).collect())
}

fn coarser_nodes(document: &Document, index: usize) -> impl Iterator<Item = usize> {
    let ids = document.json["nodes"][index]["extensions"]["MSFT_lod"]["ids"].as_array();
    ids.into_iter().flatten().filter_map(|id| usize::try_from(id.as_u64()?).ok())
}

fn local(node: &Node) -> Mat4 {
    node.matrix.as_ref().map(Mat4::from_cols_array).unwrap_or_else(|| {
        let rotation = node.rotation.and_then(|rotation| glam::Vec4::from(rotation.0).try_normalize());
        let (scale, translation) = (node.scale.map_or(Vec3::ONE, Vec3::from), node.translation.unwrap_or_default());
        Mat4::from_scale_rotation_translation(
            scale,
            rotation.map_or(Quat::IDENTITY, Quat::from_vec4),
            translation.into(),
        )
    })
}

/// The end and the start of a name are all that count, and a mesh's name is read for each of its nodes.
fn plain(name: &Option<String>) -> String {
    name.as_deref().filter(|name| name.len() <= 1024).unwrap_or_default().to_ascii_lowercase()
}

/// The 1 of `oak_lod1`, `oak_lod1.001` or `lod_1`.
fn level_in(name: &str) -> Option<u32> {
    let (before, rest) = name.rsplit_once("lod")?;
    let rest = rest.strip_prefix('_').unwrap_or(rest);
    let digits = rest.split(|c: char| !c.is_ascii_digit()).next()?;
    digits.parse().ok().filter(|_| !before.ends_with(|c: char| c.is_ascii_alphabetic()))
}
