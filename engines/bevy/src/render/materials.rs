//! The three materials. Each has one shader for all of its passes, so that shadows and the prepass follow its vertices.

use bevy::mesh::{MeshVertexAttribute, MeshVertexBufferLayoutRef, VertexFormat};
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{AsBindGroup, Face, RenderPipelineDescriptor, SpecializedMeshPipelineError};
use bevy::render::storage::ShaderBuffer;
use bevy::shader::ShaderRef;

/// The ground's colour, as sRGB.
pub(super) const PAINT: MeshVertexAttribute = attribute("Seamkit_Paint", 0, VertexFormat::Unorm8x4);
/// As `GroundPiece::morphs`.
pub(super) const MORPH: MeshVertexAttribute = attribute("Seamkit_Morph", 1, VertexFormat::Float32x3);
/// The metres of water under its surface.
pub(super) const DEPTH: MeshVertexAttribute = attribute("Seamkit_Depth", 2, VertexFormat::Float32);
/// A prop's colour, and which copy of the prop the vertex belongs to.
pub(super) const COLOUR_AND_COPY: MeshVertexAttribute = attribute("Seamkit_ColourAndCopy", 3, VertexFormat::Float32x4);

const GROUND_SHADER: &str = "embedded://bevy_seamkit/render/shaders/ground.wgsl";
const WATER_SHADER: &str = "embedded://bevy_seamkit/render/shaders/water.wgsl";
const PROP_SHADER: &str = "embedded://bevy_seamkit/render/shaders/prop.wgsl";

type Specialized = Result<(), SpecializedMeshPipelineError>;

#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub(super) struct GroundMaterial {
    #[storage(0, read_only)]
    pub frame: Handle<ShaderBuffer>,
    #[storage(1, read_only)]
    pub table: Handle<ShaderBuffer>,
    #[texture(2, dimension = "2d_array")]
    #[sampler(3)]
    pub colour_height: Handle<Image>,
    #[texture(4, dimension = "2d_array")]
    pub normal_roughness: Handle<Image>,
    #[texture(5, dimension = "2d_array")]
    #[sampler(6)]
    pub weights: Option<Handle<Image>>,
    #[texture(7, dimension = "2d_array")]
    pub far_image: Option<Handle<Image>>,
    #[texture(8, dimension = "2d_array")]
    pub morph_image: Option<Handle<Image>>,
    /// The metres along its side, or 0 if it has no weights; and the distance of its images' morph, or 0 if it has none.
    #[uniform(9)]
    pub size_and_morph: Vec2,
}

impl Material for GroundMaterial {
    fn vertex_shader() -> ShaderRef {
        GROUND_SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        GROUND_SHADER.into()
    }

    fn prepass_vertex_shader() -> ShaderRef {
        GROUND_SHADER.into()
    }

    fn prepass_fragment_shader() -> ShaderRef {
        GROUND_SHADER.into()
    }

    fn specialize(
        _: &MaterialPipeline,
        pipeline: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayoutRef,
        _: MaterialPipelineKey<Self>,
    ) -> Specialized {
        take_attributes(pipeline, layout, &[Mesh::ATTRIBUTE_POSITION, Mesh::ATTRIBUTE_NORMAL, PAINT, MORPH])
    }
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub(super) struct WaterMaterial {
    #[storage(0, read_only)]
    pub frame: Handle<ShaderBuffer>,
    /// Without one, Bevy binds a single texel.
    #[texture(1, dimension = "2d_array")]
    #[sampler(2)]
    pub image: Option<Handle<Image>>,
}

impl Material for WaterMaterial {
    fn vertex_shader() -> ShaderRef {
        WATER_SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        WATER_SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Blend
    }

    fn enable_prepass() -> bool {
        false
    }

    fn enable_shadows() -> bool {
        false
    }

    fn specialize(
        _: &MaterialPipeline,
        pipeline: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayoutRef,
        _: MaterialPipelineKey<Self>,
    ) -> Specialized {
        pipeline.primitive.cull_mode = None;
        take_attributes(pipeline, layout, &[Mesh::ATTRIBUTE_POSITION, DEPTH])
    }
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
#[bind_group_data(PropKey)]
pub(super) struct PropMaterial {
    #[storage(0, read_only)]
    pub frame: Handle<ShaderBuffer>,
    #[storage(1, read_only)]
    pub instances: Handle<ShaderBuffer>,
    #[texture(2)]
    #[sampler(3)]
    pub image: Option<Handle<Image>>,
    /// The number of its `BatchKind` in `prop.wgsl`, 1 if it is tinted, 1 if it is foliage, and its cutout or 0.
    #[uniform(4)]
    pub look: Vec4,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct PropKey {
    is_two_sided: bool,
}

impl From<&PropMaterial> for PropKey {
    fn from(material: &PropMaterial) -> PropKey {
        PropKey { is_two_sided: material.look.z > 0.0 }
    }
}

impl Material for PropMaterial {
    fn vertex_shader() -> ShaderRef {
        PROP_SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        PROP_SHADER.into()
    }

    fn prepass_vertex_shader() -> ShaderRef {
        PROP_SHADER.into()
    }

    fn prepass_fragment_shader() -> ShaderRef {
        PROP_SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        if self.look.w > 0.0 { AlphaMode::Mask(self.look.w) } else { AlphaMode::Opaque }
    }

    fn specialize(
        _: &MaterialPipeline,
        pipeline: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Specialized {
        pipeline.primitive.cull_mode = (!key.bind_group_data.is_two_sided).then_some(Face::Back);
        let attributes = [Mesh::ATTRIBUTE_POSITION, Mesh::ATTRIBUTE_NORMAL, COLOUR_AND_COPY, Mesh::ATTRIBUTE_UV_0];
        let has_image = layout.0.contains(Mesh::ATTRIBUTE_UV_0);
        take_attributes(pipeline, layout, &attributes[..3 + usize::from(has_image)])
    }
}

/// Gives the vertex stage these attributes, at the locations from 0 up.
fn take_attributes(
    pipeline: &mut RenderPipelineDescriptor,
    layout: &MeshVertexBufferLayoutRef,
    attributes: &[MeshVertexAttribute],
) -> Specialized {
    let located = Vec::from_iter(attributes.iter().zip(0..).map(|(it, location)| it.at_shader_location(location)));
    pipeline.vertex.buffers = vec![layout.0.get_layout(&located)?];
    Ok(())
}

/// An id must be unlike any other crate's.
const fn attribute(name: &'static str, number: u64, format: VertexFormat) -> MeshVertexAttribute {
    MeshVertexAttribute::new(name, u64::from_be_bytes(*b"seamkit\0") + number, format)
}
