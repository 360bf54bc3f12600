//! Small values. Each has the layout of the array that it stands for, so lists are handed over without a copy.

/// Two floats, such as a place in an image.
#[repr(C)]
#[derive(Clone, Copy, Default)]
#[allow(missing_docs, reason = "the names say all")]
pub struct Float2 {
    pub x: f32,
    pub y: f32,
}

/// A place in metres from a nearby corner, a direction, or red, green and blue as linear light.
#[repr(C)]
#[derive(Clone, Copy, Default)]
#[allow(missing_docs, reason = "the names say all")]
pub struct Float3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// Four floats, such as a unit quaternion.
#[repr(C)]
#[derive(Clone, Copy, Default)]
#[allow(missing_docs, reason = "the names say all")]
pub struct Float4 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

/// A place in world metres, or a direction.
#[repr(C)]
#[derive(Clone, Copy, Default)]
#[allow(missing_docs, reason = "the names say all")]
pub struct Double3 {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

/// The index of a chunk. Its corner lies at `SEAMKIT_CHUNK_SIZE` times these, in world metres.
#[repr(C)]
#[derive(Clone, Copy, Default)]
#[allow(missing_docs, reason = "the names say all")]
pub struct ChunkPos {
    pub x: i32,
    pub z: i32,
}

/// The metres along a chunk's side.
pub const CHUNK_SIZE: i32 = 64;
const _: () = assert!(CHUNK_SIZE == seamkit::CHUNK_SIZE);

impl From<[f32; 3]> for Float3 {
    fn from([x, y, z]: [f32; 3]) -> Float3 {
        Float3 { x, y, z }
    }
}

impl From<Float3> for [f32; 3] {
    fn from(Float3 { x, y, z }: Float3) -> [f32; 3] {
        [x, y, z]
    }
}

impl From<seamkit::Colour> for Float3 {
    fn from(colour: seamkit::Colour) -> Float3 {
        colour.linear().into()
    }
}

impl From<[f32; 4]> for Float4 {
    fn from([x, y, z, w]: [f32; 4]) -> Float4 {
        Float4 { x, y, z, w }
    }
}

impl From<[f64; 3]> for Double3 {
    fn from([x, y, z]: [f64; 3]) -> Double3 {
        Double3 { x, y, z }
    }
}

impl From<Double3> for [f64; 3] {
    fn from(Double3 { x, y, z }: Double3) -> [f64; 3] {
        [x, y, z]
    }
}

impl Double3 {
    pub(crate) fn at(point: seamkit::Point, height: f32) -> Double3 {
        let [x, z] = point.metres();
        Double3 { x, y: height.into(), z }
    }
}

impl From<seamkit::ChunkPos> for ChunkPos {
    fn from(seamkit::ChunkPos { x, z }: seamkit::ChunkPos) -> ChunkPos {
        ChunkPos { x, z }
    }
}

impl From<ChunkPos> for seamkit::ChunkPos {
    fn from(ChunkPos { x, z }: ChunkPos) -> seamkit::ChunkPos {
        seamkit::ChunkPos { x, z }
    }
}
