//! The order of the floating numbers' render pass. The schedules are built, but not run.

use bevy::{
    core_pipeline::{
        Core2dSystems, Core3dSystems,
        schedule::{Core2d, Core3d},
        tonemapping::tonemapping,
        upscaling::upscaling,
    },
    ecs::schedule::{InternedSystemSet, ScheduleBuildSettings},
    prelude::*,
    render::RenderApp,
};
use bevy_fray::numbers::{FloatingNumbersPlugin, NumberSystems};

// Stubs for the passes of other crates, which get the constraints that those crates declare.
fn run_fxaa() {}
fn run_ui_pass() {}
fn run_egui_pass() {}
fn run_late_effect() {}
fn run_early_overlay() {}

/// Adds the passes and the plugin to `schedule`, and returns the system names in execution order.
fn sort_passes(
    mut schedule: Schedule,
    [main_pass, post_process]: [InternedSystemSet; 2],
    shuffle_seed: u64,
) -> Vec<String> {
    let label = schedule.label();
    schedule.set_build_settings(ScheduleBuildSettings {
        shuffle_seed: Some(shuffle_seed),
        ..schedule.get_build_settings()
    });
    let mut render_app = SubApp::new();
    render_app.add_schedule(schedule);
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, AssetPlugin::default()))
        .init_asset::<Image>()
        .init_asset::<Shader>();
    app.insert_sub_app(RenderApp, render_app);
    app.add_plugins(FloatingNumbersPlugin);
    let passes = (
        tonemapping.in_set(post_process),
        upscaling.after(post_process),
        run_fxaa.after(tonemapping).in_set(post_process),
        run_ui_pass.after(post_process).before(upscaling),
        run_egui_pass.after(main_pass).before(upscaling),
        // A game's explicit constraints must not cause a cycle.
        run_late_effect
            .in_set(post_process)
            .after(NumberSystems::Draw),
        run_early_overlay.before(tonemapping).before(upscaling),
    );
    app.sub_app_mut(RenderApp).add_systems(label, passes);
    app.finish();
    let world = app.sub_app_mut(RenderApp).world_mut();
    world.schedule_scope(label, |world, schedule| {
        schedule.initialize(world).unwrap();
        let systems = schedule.systems().unwrap();
        systems
            .map(|(_, system)| system.name().to_string())
            .collect()
    })
}

#[test]
fn numbers_are_drawn_after_post_processing_and_before_ui() {
    for seed in 0..8 {
        let sets_2d = [Core2dSystems::MainPass, Core2dSystems::PostProcess].map(|set| set.intern());
        let sets_3d = [Core3dSystems::MainPass, Core3dSystems::PostProcess].map(|set| set.intern());
        for (schedule, sets) in [
            (Core2d::base_schedule(), sets_2d),
            (Core3d::base_schedule(), sets_3d),
        ] {
            let names = sort_passes(schedule, sets, seed);
            let find_index = |suffix: &str| {
                names
                    .iter()
                    .position(|name| name.ends_with(suffix))
                    .unwrap()
            };
            let draw_index = find_index("draw_numbers");
            for name in ["tonemapping", "run_fxaa", "run_early_overlay"] {
                assert!(find_index(name) < draw_index, "{name} in {names:?}");
            }
            for name in [
                "run_ui_pass",
                "run_egui_pass",
                "run_late_effect",
                "upscaling",
            ] {
                assert!(find_index(name) > draw_index, "{name} in {names:?}");
            }
        }
    }
}
