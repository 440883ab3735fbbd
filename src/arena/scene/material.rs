//! The materials that draw the whole scene.

use bevy::{
    asset::uuid_handle,
    mesh::MeshVertexBufferLayoutRef,
    pbr::{MaterialPipeline, MaterialPipelineKey},
    prelude::*,
    render::render_resource::{
        AsBindGroup, CompareFunction, RenderPipelineDescriptor, SpecializedMeshPipelineError,
    },
    shader::ShaderRef,
};

const SOLID_SHADER: Handle<Shader> = uuid_handle!("6f0c1c0e-5b0a-4c55-9d53-0d2f6b1a7e01");
const GLOW_SHADER: Handle<Shader> = uuid_handle!("6f0c1c0e-5b0a-4c55-9d53-0d2f6b1a7e02");
const SILHOUETTE_SHADER: Handle<Shader> = uuid_handle!("6f0c1c0e-5b0a-4c55-9d53-0d2f6b1a7e03");

pub(super) fn plugin(app: &mut App) {
    let silhouette = include_str!("../../../assets/shaders/silhouette.wesl");
    let solid = include_str!("../../../assets/shaders/solid.wesl");
    let glow = include_str!("../../../assets/shaders/glow.wesl");
    if let Some(mut shaders) = app.world_mut().get_resource_mut::<Assets<Shader>>() {
        for (handle, source, path) in [
            (SOLID_SHADER, solid, "shaders/solid.wesl"),
            (GLOW_SHADER, glow, "shaders/glow.wesl"),
            (SILHOUETTE_SHADER, silhouette, "shaders/silhouette.wesl"),
        ] {
            shaders
                .insert(&handle, Shader::from_wesl(source, path))
                .expect("inserting at a UUID handle cannot fail");
        }
    }
    app.add_plugins((
        MaterialPlugin::<Solid>::default(),
        MaterialPlugin::<Glow>::default(),
        MaterialPlugin::<Silhouette>::default(),
    ))
    .init_resource::<Materials>();
}

/// One instance of each material, so that equal meshes are drawn in one batch.
#[derive(Resource)]
pub(super) struct Materials {
    pub solid: Handle<Solid>,
    pub glow: Handle<Glow>,
    pub silhouette: Handle<Silhouette>,
}

impl FromWorld for Materials {
    fn from_world(world: &mut World) -> Self {
        Self {
            solid: world.add_asset(Solid::default()),
            glow: world.add_asset(Glow {}),
            silhouette: world.add_asset(Silhouette {}),
        }
    }
}

/// The opaque material of a [`BoxMesh`](super::geometry::BoxMesh), with the arena's lighting.
#[derive(Asset, TypePath, AsBindGroup, Clone, Default)]
pub(super) struct Solid {
    #[uniform(0)]
    pub sun: Vec4,
    #[uniform(0)]
    pub ambient: Vec4,
    #[uniform(0)]
    pub sky: Vec4,
    #[uniform(0)]
    pub patches: Vec4,
    /// The half size of the arena in `xy`, and of the light map in `zw`.
    #[uniform(0)]
    pub extent: Vec4,
    #[texture(1)]
    #[sampler(2)]
    pub light_map: Option<Handle<Image>>,
}

impl Material for Solid {
    fn fragment_shader() -> ShaderRef {
        SOLID_SHADER.into()
    }
}

/// The translucent material of the [`Canvas`](super::effects::Canvas).
#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub(super) struct Glow {}

impl Material for Glow {
    fn fragment_shader() -> ShaderRef {
        GLOW_SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Premultiplied
    }

    fn enable_shadows() -> bool {
        false
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        _: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        descriptor.primitive.cull_mode = None;
        Ok(())
    }
}

/// Draws a mesh only where it is occluded.
#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub(super) struct Silhouette {}

impl Material for Silhouette {
    fn fragment_shader() -> ShaderRef {
        SILHOUETTE_SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Blend
    }

    fn enable_shadows() -> bool {
        false
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        _: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        if let Some(depth) = &mut descriptor.depth_stencil {
            // Depth is reversed, so a smaller value is further away.
            depth.depth_compare = Some(CompareFunction::Less);
        }
        Ok(())
    }
}
