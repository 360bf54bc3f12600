//! The triangles of one primitive.

use glam::{Mat3, Mat4, Vec3};
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Index};

use super::document::Document;
use super::look::Look;
use super::{accessor, damaged, like};
use crate::prop::PropPart;

/// The most triangles of a file, over all its levels.
const MOST_TRIANGLES: u64 = 200_000;
/// The most vertices that are read. Primitives may share theirs, and each reads them all.
const MOST_VERTICES: u64 = 2_000_000;
/// A primitive costs as much as so many vertices, whatever it has.
const LEAST_VERTICES: u64 = 20;

/// What a file has claimed so far.
#[derive(Default)]
pub(super) struct Budget {
    triangles: u64,
    vertices: u64,
}

impl Budget {
    /// Counts a primitive in, before any of it is read.
    pub(super) fn admit(&mut self, document: &Document, primitive: &Primitive) -> Result<(), String> {
        let count = |index| accessor::count(document, index);
        let vertices = attribute(primitive, Semantic::Positions).map_or(Ok(0), count)?;
        let corners = primitive.indices.map_or(Ok(vertices), count)?;
        self.triangles = self.triangles.saturating_add(match primitive.mode {
            Valid(Mode::Triangles) => corners / 3,
            Valid(Mode::TriangleStrip | Mode::TriangleFan) => corners.saturating_sub(2),
            _ => 0,
        });
        self.vertices = self.vertices.saturating_add(vertices.max(LEAST_VERTICES));
        let limit = match (self.triangles > MOST_TRIANGLES, self.vertices > MOST_VERTICES) {
            (true, _) => format!("{MOST_TRIANGLES} triangles"),
            (_, true) => format!("{MOST_VERTICES} vertices"),
            _ => return Ok(()),
        };
        Err(format!(
            "it has more than {limit}, counting every level and every copy of a mesh; decimate it, since a layer draws \
             thousands of it"
        ))
    }
}

fn attribute(primitive: &Primitive, name: Semantic) -> Option<Index<Accessor>> {
    primitive.attributes.get(&Valid(name)).copied()
}

/// A primitive that the budget has admitted. Points, lines and what is invisible give nothing.
pub(super) fn read(
    document: &Document,
    primitive: &Primitive,
    transform: Mat4,
    look: &Look,
) -> Result<Option<PropPart>, String> {
    let (Some(positions), Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)), true) =
        (attribute(primitive, Semantic::Positions), primitive.mode, look.is_visible)
    else {
        return Ok(None);
    };
    let positions = accessor::read::<3>(document, positions)?;
    let positions: Vec<Vec3> = positions.into_iter().map(|at| transform.transform_point3(at.into())).collect();
    let count = positions.len();
    let normals = per_vertex::<3>(document, attribute(primitive, Semantic::Normals), count)?;
    let colours = per_vertex::<3>(document, attribute(primitive, Semantic::Colors(0)), count)?;
    let uvs = attribute(primitive, Semantic::TexCoords(look.uv_set)).filter(|_| look.part.image.is_some());
    let uvs = per_vertex::<2>(document, uvs, count)?;

    let mut part = like(&look.part);
    if uvs.is_none() {
        (part.image, part.cutout) = (None, None);
    }
    let turn = Mat3::from_mat4(transform);
    let is_mirrored = turn.determinant() < 0.0;
    // The inverse transpose but for a factor, which a flattened node has too.
    let (x, y, z) = (turn.x_axis, turn.y_axis, turn.z_axis);
    let turn = Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * if is_mirrored { -1.0 } else { 1.0 };
    let mut kept = vec![None; count];
    for [a, b, c] in triangles(document, primitive, mode, count)? {
        let corners = if is_mirrored { [a, c, b] } else { [a, b, c] };
        let [a, b, c] = corners.map(|corner| positions[corner]);
        if !(a.is_finite() && b.is_finite() && c.is_finite()) {
            return Err(damaged("a position is not a number, or is infinite"));
        }
        if a == b || b == c || c == a {
            continue;
        }
        let face = (b - a).cross(c - a).normalize_or(Vec3::Y);
        for corner in corners {
            // Without normals a model is flat, so its faces share no vertices.
            let known = kept[corner].filter(|_| normals.is_some());
            let index = *kept[corner].insert(known.unwrap_or(part.positions.len() as u32));
            part.indices.push(index);
            if known.is_none() {
                let normal = normals.as_ref().and_then(|all| (turn * Vec3::from(all[corner])).try_normalize());
                let colour = colours.as_ref().map_or(Vec3::ONE, |all| all[corner].into()) * look.colour;
                part.positions.push(positions[corner].into());
                part.normals.push(normal.unwrap_or(face).into());
                part.colours.push(colour.into());
                part.uvs
                    .extend(uvs.as_ref().map(|all| look.uv_transform.transform_point2(all[corner].into()).to_array()));
            }
        }
    }
    if !part.colours.as_flattened().iter().chain(part.uvs.as_flattened()).all(|number| number.is_finite()) {
        return Err(damaged("a colour or a texture coordinate is not a number, or is infinite"));
    }
    part.colours.as_flattened_mut().iter_mut().for_each(|channel| *channel = channel.clamp(0.0, 1.0));
    Ok(Some(part).filter(|part| !part.indices.is_empty()))
}

fn per_vertex<const N: usize>(
    document: &Document,
    index: Option<Index<Accessor>>,
    vertices: usize,
) -> Result<Option<Vec<[f32; N]>>, String> {
    let Some(index) = index else { return Ok(None) };
    match accessor::count(document, index)? {
        count if count == vertices as u64 => accessor::read(document, index).map(Some),
        count => Err(damaged(format!("accessor {index} has {count} items for {vertices} vertices"))),
    }
}

fn triangles(
    document: &Document,
    primitive: &Primitive,
    mode: Mode,
    vertices: usize,
) -> Result<Vec<[usize; 3]>, String> {
    let corners: Vec<usize> = match primitive.indices {
        Some(indices) => accessor::read(document, indices)?.into_iter().map(|[index]| index as usize).collect(),
        None => (0..vertices).collect(),
    };
    if let Some(index) = corners.iter().find(|&&index| index >= vertices) {
        return Err(damaged(format!("a triangle names vertex {index}, and its mesh has {vertices}")));
    }
    Ok(match mode {
        Mode::TriangleStrip => {
            corners.windows(3).enumerate().map(|(n, it)| [it[0], it[1 + n % 2], it[2 - n % 2]]).collect()
        }
        Mode::TriangleFan => corners.windows(3).map(|it| [corners[0], it[1], it[2]]).collect(),
        _ => corners.as_chunks().0.to_vec(),
    })
}
