//! The formats that a build writes.

/// A format for a world's geometry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Binary glTF, with a node for each chunk. One file holds at most 4 GB.
    #[default]
    Glb,
    /// Wavefront OBJ, with its materials in an MTL file beside it.
    Obj,
    /// Binary FBX 7.5.
    Fbx,
    /// A package of Universal Scene Description. One file holds at most 4 GB.
    Usdz,
    /// JSON Lines, with a line for each scattered object, for placing models of your own.
    Instances,
    /// A heightfield as a 16-bit PNG, with maps of surface, colour, normal, water, kit and scatter.
    Heightmap,
    /// A heightfield for Unity's terrain.
    Unity,
    /// A heightfield for Unreal's landscape.
    Unreal,
    /// A heightfield for Godot's Terrain3D.
    Godot,
}

impl Format {
    /// Every format.
    pub const ALL: &[Format] = &[
        Format::Glb,
        Format::Obj,
        Format::Fbx,
        Format::Usdz,
        Format::Instances,
        Format::Heightmap,
        Format::Unity,
        Format::Unreal,
        Format::Godot,
    ];
    /// The formats that hold meshes.
    pub const MESHES: &[Format] = &[Format::Glb, Format::Obj, Format::Fbx, Format::Usdz];

    /// Its name on the command line and in the manifest. A heightfield's folder has it too.
    pub fn name(self) -> &'static str {
        match self {
            Format::Glb | Format::Obj | Format::Fbx | Format::Usdz => self.extension(),
            Format::Instances => "instances",
            Format::Heightmap => "heightmap",
            Format::Unity => "unity",
            Format::Unreal => "unreal",
            Format::Godot => "godot",
        }
    }

    /// Whether it is a folder of images.
    pub fn is_heightfield(self) -> bool {
        matches!(self, Format::Heightmap | Format::Unity | Format::Unreal | Format::Godot)
    }

    /// The ending of its files' names, without the dot. For a heightfield, that of its heights.
    pub fn extension(self) -> &'static str {
        match self {
            Format::Glb => "glb",
            Format::Obj => "obj",
            Format::Fbx => "fbx",
            Format::Usdz => "usdz",
            Format::Instances => "jsonl",
            Format::Heightmap | Format::Unreal => "png",
            Format::Unity => "raw",
            Format::Godot => "exr",
        }
    }
}
