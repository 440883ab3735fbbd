//! Renders the quads, with one buffer per frame and one draw call per camera.

use std::ops::Range;

use bevy::{
    asset::uuid_handle,
    camera::CompositingSpace,
    core_pipeline::{
        Core2dSystems, Core3dSystems,
        schedule::{Core2d, Core3d},
        tonemapping::tonemapping,
        upscaling::upscaling,
    },
    ecs::schedule::ScheduleLabel,
    mesh::VertexBufferLayout,
    prelude::*,
    render::{
        Extract, GpuResourceAppExt, Render, RenderApp, RenderSystems,
        camera::ExtractedCamera,
        render_asset::RenderAssets,
        render_resource::{binding_types::*, *},
        renderer::{RenderContext, RenderDevice, RenderQueue, ViewQuery},
        texture::GpuImage,
        view::{ExtractedView, ResolvedCompositingSpace, ViewTarget},
    },
};

use super::{
    NumberSystems,
    atlas::AtlasImage,
    layout::{GlyphQuads, Quad},
    pass_order::order_pass,
};

const SHADER: Handle<Shader> = uuid_handle!("7f0c5f3e-61b2-4c0b-9a57-2d6f4be1c8a4");

pub(super) fn plugin(app: &mut App) {
    let Some(atlas) = app.world().get_resource::<AtlasImage>().cloned() else {
        return;
    };
    let Some(mut shaders) = app.world_mut().get_resource_mut::<Assets<Shader>>() else {
        return;
    };
    let source = include_str!("../../assets/shaders/numbers.wesl");
    (shaders.insert(&SHADER, Shader::from_wesl(source, "bevy_fray/numbers.wesl")))
        .expect("inserting at a UUID handle cannot fail");
    let Some(render_app) = app.get_sub_app_mut(RenderApp) else {
        return;
    };
    let draw = || draw_numbers.in_set(NumberSystems::Draw).after(tonemapping);
    render_app
        .insert_resource(atlas)
        .init_gpu_resource::<Batch>()
        .init_gpu_resource::<SpecializedRenderPipelines<NumbersPipeline>>()
        .add_systems(ExtractSchedule, extract_quads)
        .add_systems(
            Render,
            prepare_batch.in_set(RenderSystems::PrepareBindGroups),
        )
        .add_systems(Core2d, draw().in_set(Core2dSystems::PostProcess))
        .add_systems(Core3d, draw().in_set(Core3dSystems::PostProcess));
}

/// Orders the draw pass after anti-aliasing and before egui, neither of which has a system set.
pub(super) fn order_draw_pass(app: &mut App) {
    let Some(render_app) = app.get_sub_app_mut(RenderApp) else {
        return;
    };
    let (draw, output) = (
        NumberSystems::Draw.intern(),
        upscaling.into_system_set().intern(),
    );
    for (label, post_process) in [
        (Core2d.intern(), Core2dSystems::PostProcess.intern()),
        (Core3d.intern(), Core3dSystems::PostProcess.intern()),
    ] {
        if let Some(schedule) = render_app.get_schedule_mut(label) {
            order_pass(schedule, draw, post_process, output);
        }
    }
}

/// The render data of one frame.
#[derive(Resource)]
struct Batch {
    quads: RawBufferVec<Quad>,
    /// The range of `quads` for each camera, by main-world entity.
    cameras: Vec<(Entity, Range<usize>)>,
    /// The pipeline of each camera, by main-world entity.
    pipelines: Vec<(Entity, CachedRenderPipelineId)>,
    atlas: Option<BindGroup>,
}

impl Default for Batch {
    fn default() -> Self {
        Self {
            quads: RawBufferVec::new(BufferUsages::VERTEX),
            cameras: Vec::new(),
            pipelines: Vec::new(),
            atlas: None,
        }
    }
}

struct NumbersPipeline;

impl NumbersPipeline {
    fn create_layout() -> BindGroupLayoutDescriptor {
        let atlas = texture_2d(TextureSampleType::Float { filterable: true });
        let entries = (atlas, sampler(SamplerBindingType::Filtering));
        let entries = BindGroupLayoutEntries::sequential(ShaderStages::FRAGMENT, entries);
        BindGroupLayoutDescriptor::new("floating_numbers", &entries)
    }
}

impl SpecializedRenderPipeline for NumbersPipeline {
    type Key = (TextureFormat, Option<CompositingSpace>);

    fn specialize(&self, (format, space): Self::Key) -> RenderPipelineDescriptor {
        let shader_defs = match space {
            Some(CompositingSpace::Srgb) => vec!["SRGB_OUTPUT".into()],
            Some(CompositingSpace::Oklab) => vec!["OKLAB_OUTPUT".into()],
            Some(CompositingSpace::Linear) | None => Vec::new(),
        };
        RenderPipelineDescriptor {
            label: Some("floating_numbers".into()),
            layout: vec![Self::create_layout()],
            vertex: VertexState {
                shader: SHADER,
                shader_defs: shader_defs.clone(),
                buffers: vec![VertexBufferLayout::from_vertex_formats(
                    VertexStepMode::Instance,
                    [VertexFormat::Float32x4; 3],
                )],
                ..default()
            },
            fragment: Some(FragmentState {
                shader: SHADER,
                shader_defs,
                targets: vec![Some(ColorTargetState {
                    format,
                    blend: Some(BlendState::ALPHA_BLENDING),
                    write_mask: ColorWrites::ALL,
                })],
                ..default()
            }),
            primitive: PrimitiveState {
                topology: PrimitiveTopology::TriangleStrip,
                ..default()
            },
            ..default()
        }
    }
}

fn extract_quads(frame: Extract<Res<GlyphQuads>>, mut batch: ResMut<Batch>) {
    batch.quads.values_mut().clone_from(&frame.quads);
    batch.cameras.clone_from(&frame.cameras);
}

fn prepare_batch(
    batch: ResMut<Batch>,
    mut pipelines: ResMut<SpecializedRenderPipelines<NumbersPipeline>>,
    cameras: Query<(&ExtractedView, Option<&ResolvedCompositingSpace>), With<ExtractedCamera>>,
    atlas: Res<AtlasImage>,
    images: Res<RenderAssets<GpuImage>>,
    cache: Res<PipelineCache>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
) {
    let batch = batch.into_inner();
    // Grow by powers of two, to avoid a reallocation on every frame.
    let capacity = batch.quads.len().next_power_of_two();
    batch.quads.reserve(capacity, &device);
    batch.quads.write_buffer(&device, &queue);
    // Specialize even without quads, so that compilation finishes before the first number.
    batch.pipelines.clear();
    for (view, space) in &cameras {
        let key = (view.target_format, ResolvedCompositingSpace::space(space));
        let pipeline = pipelines.specialize(&cache, &NumbersPipeline, key);
        batch.pipelines.push((get_main_entity(view), pipeline));
    }
    if let (None, Some(image)) = (&batch.atlas, images.get(&atlas.0)) {
        batch.atlas = Some(device.create_bind_group(
            "floating_numbers",
            &cache.get_bind_group_layout(&NumbersPipeline::create_layout()),
            &BindGroupEntries::sequential((&image.texture_view, &image.sampler)),
        ));
    }
}

fn get_main_entity(view: &ExtractedView) -> Entity {
    view.retained_view_entity.main_entity.id()
}

fn find_for_view<'a, T>(rows: &'a [(Entity, T)], view: &ExtractedView) -> Option<&'a T> {
    let row = rows.iter().find(|row| row.0 == get_main_entity(view));
    row.map(|row| &row.1)
}

fn draw_numbers(
    view: ViewQuery<(&ExtractedView, &ExtractedCamera, &ViewTarget)>,
    batch: Res<Batch>,
    cache: Res<PipelineCache>,
    mut context: RenderContext,
) {
    let (view, camera, target) = view.into_inner();
    let (Some(quads), Some(pipeline), Some(buffer), Some(atlas)) = (
        find_for_view(&batch.cameras, view),
        find_for_view(&batch.pipelines, view).and_then(|&id| cache.get_render_pipeline(id)),
        batch.quads.buffer(),
        &batch.atlas,
    ) else {
        return;
    };
    let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
        label: Some("floating_numbers"),
        color_attachments: &[Some(target.get_unsampled_color_attachment())],
        ..default()
    });
    if let Some(viewport) = &camera.viewport {
        pass.set_camera_viewport(viewport);
    }
    pass.set_render_pipeline(pipeline);
    pass.set_bind_group(0, atlas, &[]);
    // WebGL2 has no base instance, so offset the vertex buffer instead.
    pass.set_vertex_buffer(0, buffer.slice((quads.start * size_of::<Quad>()) as u64..));
    pass.draw(0..4, 0..quads.len() as u32);
}
