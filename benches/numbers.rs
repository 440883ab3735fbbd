//! Compares the CPU time of 2,000 live floating numbers with that of 2,000 Bevy UI `Text` entities.
//!
//! `cargo bench --bench numbers --features bench-ui`
//!
//! Three apps alternate frames: an empty baseline, and one for each implementation. A frame
//! includes the main world, extraction and the render world, all on one thread. The draw call is
//! excluded, because a software renderer rasterizes there.

use std::time::{Duration, Instant};

use bevy::{
    audio::AudioPlugin,
    camera::RenderTarget,
    ecs::schedule::SingleThreadedExecutor,
    gilrs::GilrsPlugin,
    log::LogPlugin,
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        pipelined_rendering::PipelinedRenderingPlugin,
        render_resource::{PollType, TextureFormat},
        renderer::RenderDevice,
    },
    time::TimeUpdateStrategy,
    window::ExitCondition,
    winit::WinitPlugin,
};
use bevy_fray::numbers::*;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

const FRAME: Duration = Duration::from_micros(15_625);
const LIFETIME: f32 = 1.25;
/// Each number lives for 80 frames, so 2,000 are live at a time.
const NEW_EACH_FRAME: usize = 25;
const WARM_UP_FRAMES: usize = 100;
const TIMED_FRAMES: usize = 100;

fn main() {
    let mut apps = [
        create_app(|_| {}),
        create_app(add_pooled_numbers),
        create_app(add_text_numbers),
    ];
    let mut times = [const { Vec::new() }; 3];
    for _ in 0..WARM_UP_FRAMES + TIMED_FRAMES {
        for (app, times) in apps.iter_mut().zip(&mut times) {
            let start = Instant::now();
            app.update();
            let frame = start.elapsed();
            let drawing = app.sub_app(RenderApp).world().resource::<DrawTimer>();
            times.push((frame - (drawing.end - drawing.start)).as_secs_f64() * 1e3);
            let device = app.world().resource::<RenderDevice>();
            device.poll(PollType::wait_indefinitely()).unwrap();
        }
    }
    let [empty, pool, text] = times.map(|mut times| {
        let times = &mut times[WARM_UP_FRAMES..];
        times.sort_by(f64::total_cmp);
        times[TIMED_FRAMES / 2]
    });
    let pooled = apps[1].world().resource::<FloatingNumbers>().iter().len();
    let world = apps[2].world_mut();
    let mut nodes = world.query_filtered::<&ComputedNode, With<Floating>>();
    let laid_out = nodes.iter(world).filter(|node| !node.is_empty()).count();
    let (pool, text) = (pool - empty, text - empty);
    println!("median milliseconds a frame, over an empty frame of {empty:.2}");
    println!("{pool:8.2}  {pooled} floating numbers");
    println!("{text:8.2}  {laid_out} Text entities");
    println!("{:8.1}  times less", text / pool);
}

fn create_app(add_numbers: fn(&mut App)) -> App {
    let mut app = App::new();
    let no_window = WindowPlugin {
        primary_window: None,
        exit_condition: ExitCondition::DontExit,
        ..default()
    };
    let task_pool_options = TaskPoolOptions::with_num_threads(1);
    app.add_plugins(
        (DefaultPlugins.set(no_window))
            .set(TaskPoolPlugin { task_pool_options })
            .disable::<AudioPlugin>()
            .disable::<GilrsPlugin>()
            .disable::<LogPlugin>()
            .disable::<PipelinedRenderingPlugin>()
            .disable::<WinitPlugin>(),
    )
    .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
    .insert_resource(Hits(Xoshiro256PlusPlus::seed_from_u64(1)));
    let target = Image::new_target_texture(1280, 720, TextureFormat::Rgba8UnormSrgb, None);
    let target = RenderTarget::from(app.world_mut().add_asset(target));
    (app.world_mut()).spawn((Camera2d, Msaa::Off, target, IsDefaultUiCamera));
    add_numbers(&mut app);
    add_draw_timer(app.sub_app_mut(RenderApp));
    app.finish();
    app.cleanup();
    set_single_threaded(app.world_mut());
    set_single_threaded(app.sub_app_mut(RenderApp).world_mut());
    app
}

#[derive(Resource)]
struct DrawTimer {
    start: Instant,
    end: Instant,
}

fn add_draw_timer(render_app: &mut SubApp) {
    let (start, end) = (Instant::now(), Instant::now());
    render_app
        .insert_resource(DrawTimer { start, end })
        .add_systems(
            Render,
            (
                (|mut drawing: ResMut<DrawTimer>| drawing.start = Instant::now())
                    .after(RenderSystems::Prepare)
                    .before(RenderSystems::Render),
                (|mut drawing: ResMut<DrawTimer>| drawing.end = Instant::now())
                    .after(RenderSystems::Render)
                    .before(RenderSystems::Cleanup),
            ),
        );
}

fn set_single_threaded(world: &mut World) {
    for (_, schedule) in world.resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
}

#[derive(Resource)]
struct Hits(Xoshiro256PlusPlus);

impl Hits {
    fn generate_frame(&mut self) -> [ShowNumber; NEW_EACH_FRAME] {
        std::array::from_fn(|_| {
            let [x, y] = [560.0, 280.0].map(|reach| self.0.random_range(-reach..reach));
            let amount = self.0.random_range(10..2000).into();
            ShowNumber::new(NumberKind::Normal, amount, Vec3::new(x, y, 0.0))
        })
    }
}

fn add_pooled_numbers(app: &mut App) {
    let send = |mut hits: ResMut<Hits>, mut numbers: MessageWriter<ShowNumber>| {
        numbers.write_batch(hits.generate_frame());
    };
    app.add_plugins(FloatingNumbersPlugin)
        .insert_resource(NumberSettings {
            lifetime: LIFETIME,
            merge: false,
            ..default()
        })
        .add_systems(Update, send);
}

#[derive(Component)]
struct Floating {
    position: Vec3,
    progress: f32,
}

fn add_text_numbers(app: &mut App) {
    let font = Font::from_bytes(include_bytes!("../assets/fonts/LilitaOne.ttf").to_vec());
    let font = TextFont::from_font_size(24.0).with_font(app.world_mut().add_asset(font));
    let spawn = move |mut hits: ResMut<Hits>, mut commands: Commands| {
        for hit in hits.generate_frame() {
            commands.spawn((
                Text(format_amount(hit.amount)),
                font.clone(),
                Node {
                    position_type: PositionType::Absolute,
                    ..default()
                },
                Floating {
                    position: hit.position,
                    progress: 0.0,
                },
            ));
        }
    };
    app.add_systems(Update, (animate_text, spawn).chain());
}

/// Animates only the transform and the color, so that each text is laid out once.
fn animate_text(
    time: Res<Time>,
    camera: Single<(&Camera, &GlobalTransform)>,
    mut texts: Query<(Entity, &mut Floating, &mut UiTransform, &mut TextColor)>,
    mut commands: Commands,
) {
    for (entity, mut text, mut transform, mut color) in &mut texts {
        text.progress += time.delta_secs() / LIFETIME;
        if text.progress >= 1.0 {
            commands.entity(entity).despawn();
        } else if let Ok(at) = camera.0.world_to_viewport(camera.1, text.position) {
            transform.translation = Val2::px(at.x, at.y - 56.0 * text.progress);
            color.0.set_alpha(1.0 - text.progress);
        }
    }
}
