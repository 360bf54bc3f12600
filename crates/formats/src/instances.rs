//! The list of scattered objects, as JSON Lines.

use std::io::{self, Write};

use seamkit_world::Piece;
use serde::Serialize;

use crate::files::{Spool, Writer};
use crate::frame::Frame;
use crate::materials::Skin;
use crate::own_model;

/// One line of the list.
#[derive(Serialize)]
struct Line<'a> {
    /// Text, since many JSON readers round numbers of 64 bits.
    id: String,
    kit: &'a str,
    layer: &'a str,
    model: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    own_model: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    variant: Option<usize>,
    chunk: [i32; 2],
    rank: usize,
    /// Far out, x and z need an `f64`.
    position: (f64, f32, f64),
    rotation: [f32; 4],
    scale: f32,
    tint: String,
}

/// A list in the making, in its spool.
pub(crate) struct InstanceList<S> {
    pub spool: S,
    pub frame: Frame,
}

/// The lines of one chunk.
fn encode(piece: &Piece, frame: &Frame) -> io::Result<Vec<u8>> {
    let ([origin_x, origin_z], mut text) = (frame.corner(piece.pos), Vec::new());
    for scatter in &piece.scatter {
        let own = own_model::of(&scatter.layer)?;
        for (rank, instance) in scatter.instances.iter().enumerate() {
            let [x, y, z] = instance.position;
            let line = Line {
                id: instance.id.to_string(),
                kit: &scatter.kit,
                layer: &scatter.layer.name,
                model: scatter.layer.model.name(),
                own_model: own.as_ref().map(|(name, _)| *name),
                variant: own.as_ref().map(|(_, prop)| prop.variant(instance.id)),
                chunk: [piece.pos.x, piece.pos.z],
                rank,
                position: (origin_x + f64::from(x), y, origin_z + f64::from(z)),
                rotation: instance.rotation,
                scale: instance.scale,
                tint: instance.tint.to_string(),
            };
            serde_json::to_writer(&mut text, &line)?;
            text.push(b'\n');
        }
    }
    Ok(text)
}

impl<S: Spool, Out: Write> Writer<Out> for InstanceList<S> {
    fn add(&mut self, piece: &Piece, _: &Skin) -> io::Result<()> {
        self.spool.write_all(&encode(piece, &self.frame)?)
    }

    fn finish(mut self: Box<Self>, out: &mut Out) -> io::Result<()> {
        self.spool.pour(out)
    }
}
