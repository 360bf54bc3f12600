//! The numbers of an accessor, of whatever type, strided or sparse.

use gltf_json::accessor::{ComponentType, GenericComponentType, IndexComponentType};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Index};

use super::damaged;
use super::document::{Document, after, item};

/// How many items an accessor claims to have.
pub(super) fn count(document: &Document, index: Index<Accessor>) -> Result<u64, String> {
    Ok(item(&document.root.accessors, index.value(), "accessor")?.count.0)
}

/// The first `N` numbers of each item. The caller has checked that its [`count`] is within reason.
pub(super) fn read<const N: usize>(document: &Document, index: Index<Accessor>) -> Result<Vec<[f32; N]>, String> {
    let accessor = item(&document.root.accessors, index.value(), "accessor")?;
    let flaw = |what: &str| damaged(format!("accessor {index} {what}"));
    let (Valid(GenericComponentType(kind)), Valid(shape)) = (accessor.component_type, accessor.type_) else {
        return Err(flaw("has an unknown type"));
    };
    if shape.multiplicity() < N {
        return Err(flaw("has too few numbers in an item"));
    }
    let (count, width) = (accessor.count.0 as usize, shape.multiplicity() * kind.size());
    let too_short = || flaw("reaches past its buffer view");
    let mut all = match accessor.buffer_view {
        Some(view) => {
            let (bytes, stride) = document.view(view)?;
            let bytes = after(bytes, accessor.byte_offset.unwrap_or_default().0);
            items(bytes, count, stride.unwrap_or(width), kind, accessor.normalized).ok_or_else(too_short)?
        }
        None => vec![[0.0; N]; count],
    };
    if let Some(sparse) = &accessor.sparse {
        let (Valid(IndexComponentType(place_kind)), true) =
            (sparse.indices.component_type, sparse.count.0 <= count as u64)
        else {
            return Err(flaw("has sparse items that do not fit it"));
        };
        let places = after(document.view(sparse.indices.buffer_view)?.0, sparse.indices.byte_offset.0);
        let values = after(document.view(sparse.values.buffer_view)?.0, sparse.values.byte_offset.0);
        let count = sparse.count.0 as usize;
        let places = items(places, count, place_kind.size(), place_kind, false).ok_or_else(too_short)?;
        let values = items(values, count, width, kind, accessor.normalized).ok_or_else(too_short)?;
        for ([place], value) in places.into_iter().zip(values) {
            *all.get_mut(place as usize).ok_or_else(|| flaw("has a sparse item past its end"))? = value;
        }
    }
    Ok(all)
}

fn items<const N: usize>(
    bytes: &[u8],
    count: usize,
    stride: usize,
    kind: ComponentType,
    is_normalised: bool,
) -> Option<Vec<[f32; N]>> {
    let size = kind.size();
    let item = |at: usize| {
        let bytes = bytes.get(at.checked_mul(stride)?..)?.get(..N * size)?;
        Some(std::array::from_fn(|n| number(&bytes[n * size..], kind, is_normalised)))
    };
    (0..count).map(item).collect()
}

/// An index is exact too, since no model has 2^24 vertices.
fn number(bytes: &[u8], kind: ComponentType, is_normalised: bool) -> f32 {
    let (two, four) = (|| [bytes[0], bytes[1]], || [bytes[0], bytes[1], bytes[2], bytes[3]]);
    let (value, most) = match kind {
        ComponentType::I8 => (f32::from(bytes[0] as i8), 127.0),
        ComponentType::U8 => (f32::from(bytes[0]), 255.0),
        ComponentType::I16 => (f32::from(i16::from_le_bytes(two())), 32_767.0),
        ComponentType::U16 => (f32::from(u16::from_le_bytes(two())), 65_535.0),
        ComponentType::U32 => return u32::from_le_bytes(four()) as f32,
        ComponentType::F32 => return f32::from_le_bytes(four()),
    };
    if is_normalised { (value / most).max(-1.0) } else { value }
}
