//! Offscreen rendering of fight frames to PNG files.
//!
//! Time advances in large steps, then in small ones, so that recent numbers and effects are
//! present. Only the final frames are rendered.

use bevy::{
    camera::RenderTarget,
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        camera::SortedCameras,
        extract_resource::{ExtractResource, ExtractResourcePlugin},
        render_resource::TextureFormat,
        view::screenshot::{Screenshot, ScreenshotCaptured},
    },
    time::TimeUpdateStrategy,
    window::PrimaryWindow,
};
use std::{sync::mpsc, time::Duration};

use super::{
    SidePanel, StartFight,
    scene::ArenaCamera,
    settings::{Graphics, Settings},
    storage::Storage,
    window,
};
use crate::encounter::EncounterState;

const MAX_STEP_SECONDS: f64 = 4.0;
const MIN_STEP_SECONDS: f64 = 1.0 / 32.0;
/// Exceeds the lifetime of every number and effect.
const FINE_STEP_SECONDS: f64 = 2.5;
/// Paused frames before rendering, in which egui panels are laid out and fade in.
const LAYOUT_FRAMES: u32 = 6;
/// Frames rendered before the captured one, so that every texture and pipeline is ready.
const WARMUP_FRAMES: u32 = 2;
const CAPTURE_FRAME: u32 = LAYOUT_FRAMES + WARMUP_FRAMES;
/// The keyword and text of the PNG chunk that marks a capture.
const MARKER: (&str, &str) = ("Software", "fray");

/// Not `BevyError`, whose message includes a backtrace.
type CaptureError = Box<dyn std::error::Error + Send + Sync>;

/// Runs `fight` and returns a PNG file of `size` pixels for each of `times` (in seconds,
/// ascending), with `panel` open. Saves are neither read nor written.
pub fn capture_frames(
    fight: StartFight,
    times: &[f64],
    size: UVec2,
    panel: SidePanel,
) -> Result<Vec<Vec<u8>>, CaptureError> {
    let data_directory = tempfile::tempdir()?;
    let (sender, receiver) = mpsc::channel();
    let mut app = window::create_app(window::create_offscreen_plugins(size))?;
    app.insert_resource(Storage::in_directory(data_directory.path()))
        .add_plugins(super::plugin)
        .add_plugins(ExtractResourcePlugin::<CaptureState>::default())
        .insert_resource(Settings {
            graphics: Graphics::High,
            ..default()
        })
        .insert_resource(panel)
        .insert_resource(CaptureState {
            times: times.to_vec(),
            captured_count: 0,
            paused_frames: 0,
            sender,
        })
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO))
        .add_systems(PostStartup, render_to_image)
        .add_systems(Last, advance_capture);
    if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
        let system = skip_drawing
            .after(RenderSystems::Prepare)
            .before(RenderSystems::Render);
        render_app.add_systems(Render, system);
    }
    app.world_mut().write_message(fight);
    app.run();
    let receive = |time| match receiver.try_recv() {
        Ok(file) => file,
        Err(_) => Err(format!("the renderer produced no frame at {time} s").into()),
    };
    times.iter().map(receive).collect()
}

/// Returns whether `file` is a PNG file that [`capture_frames`] wrote.
pub fn is_capture(file: &[u8]) -> bool {
    let reader = png::Decoder::new(std::io::Cursor::new(file)).read_info();
    reader.is_ok_and(|reader| {
        let mut chunks = reader.info().uncompressed_latin1_text.iter();
        chunks.any(|chunk| (chunk.keyword.as_str(), chunk.text.as_str()) == MARKER)
    })
}

#[derive(Resource, ExtractResource, Clone)]
#[extract_app(RenderApp)]
struct CaptureState {
    times: Vec<f64>,
    captured_count: usize,
    paused_frames: u32,
    sender: mpsc::Sender<Result<Vec<u8>, CaptureError>>,
}

fn render_to_image(
    mut target: Single<&mut RenderTarget, With<ArenaCamera>>,
    window: Single<&Window, With<PrimaryWindow>>,
    mut images: ResMut<Assets<Image>>,
) {
    let size = window.physical_size();
    let image = Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None);
    **target = images.add(image).into();
}

fn advance_capture(
    mut commands: Commands,
    mut state: ResMut<CaptureState>,
    encounter: Single<&EncounterState>,
    target: Single<&RenderTarget, With<ArenaCamera>>,
    mut time: ResMut<Time<Virtual>>,
    mut strategy: ResMut<TimeUpdateStrategy>,
    mut exit: MessageWriter<AppExit>,
) {
    let Some(target_time) = state.times.get(state.captured_count) else {
        exit.write(AppExit::Success);
        return;
    };
    let remaining = target_time - encounter.now();
    let tick = encounter.tick_seconds();
    let delta = if remaining >= tick / 2.0 || encounter.get_hero().is_none() {
        time.unpause();
        (remaining - FINE_STEP_SECONDS)
            .clamp(MIN_STEP_SECONDS, MAX_STEP_SECONDS)
            .min(remaining)
            .max(tick)
    } else {
        time.pause();
        state.paused_frames += 1;
        if state.captured_count == 0 { 0.1 } else { 0.0 }
    };
    time.set_max_delta(Duration::from_secs_f64(MAX_STEP_SECONDS));
    *strategy = TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(delta));

    if state.paused_frames == CAPTURE_FRAME {
        commands.spawn(Screenshot(target.clone())).observe(
            |shot: On<ScreenshotCaptured>, mut state: ResMut<CaptureState>| {
                let _ = state.sender.send(encode_png(&shot.image));
                state.captured_count += 1;
                // Later captures wait only one frame, for new glyphs to reach the renderer.
                state.paused_frames = CAPTURE_FRAME - 2;
            },
        );
    }
}

fn skip_drawing(state: Res<CaptureState>, mut cameras: ResMut<SortedCameras>) {
    let first = match state.captured_count {
        0 => LAYOUT_FRAMES,
        _ => CAPTURE_FRAME,
    };
    if !(first..=CAPTURE_FRAME).contains(&state.paused_frames) {
        cameras.0.clear();
    }
}

fn encode_png(image: &Image) -> Result<Vec<u8>, CaptureError> {
    let pixels = image.clone().try_into_dynamic()?.into_rgb8();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, pixels.width(), pixels.height());
    encoder.set_color(png::ColorType::Rgb);
    encoder.add_text_chunk(MARKER.0.into(), MARKER.1.into())?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    writer.finish()?;
    Ok(file)
}
