//! The arena: floor, walls, scenery and light, rebuilt whenever the [`Stage`] changes.

mod builder;
mod floor;
mod light_map;
mod scenery;
mod walls;

use bevy::{
    light::{CascadeShadowConfigBuilder, NotShadowCaster},
    prelude::*,
};

pub(super) use self::builder::Stage;
use self::builder::{MARGIN, StageBuilder};
use super::geometry::{BoxMesh, to_linear};
use super::material::{Materials, Solid};
use super::{Presentation, SceneSystems};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Stage>()
        .init_resource::<Flames>()
        .add_systems(Startup, spawn_sun)
        .add_systems(
            Update,
            (
                rebuild_stage.run_if(resource_changed::<Stage>),
                set_shadows.run_if(resource_changed::<Presentation>),
            )
                .in_set(SceneSystems::Camera),
        );
}

/// The world positions of the stage's flames.
#[derive(Resource, Default)]
pub(super) struct Flames(pub Vec<Vec3>);

#[derive(Component)]
struct Scenery;

fn spawn_sun(mut commands: Commands) {
    commands.spawn((
        DirectionalLight {
            // The default bias causes shadow acne on thin wings.
            shadow_depth_bias: 0.09,
            ..default()
        },
        Transform::from_xyz(-0.62, 0.8, 0.3).looking_at(Vec3::ZERO, Vec3::Y),
        // WebGL2 supports one cascade, which suffices for the view's shallow depth range.
        CascadeShadowConfigBuilder {
            num_cascades: 1,
            minimum_distance: 10.0,
            maximum_distance: 52.0,
            ..default()
        }
        .build(),
    ));
}

fn set_shadows(presentation: Res<Presentation>, mut sun: Single<&mut DirectionalLight>) {
    sun.shadow_maps_enabled = !presentation.low_graphics;
}

fn rebuild_stage(
    mut commands: Commands,
    stage: Res<Stage>,
    old: Query<Entity, With<Scenery>>,
    materials: Res<Materials>,
    mut solids: ResMut<Assets<Solid>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut images: ResMut<Assets<Image>>,
) {
    let (theme, extent) = (&stage.theme, stage.half_size + MARGIN);
    let mut builder = StageBuilder::new(&stage);
    builder.build_floor();
    builder.build_walls();
    builder.build_scenery();

    for entity in &old {
        commands.entity(entity).despawn();
    }
    let mut piece = |blocks: BoxMesh| {
        let mesh = Mesh3d(meshes.add(blocks.into_mesh()));
        (Scenery, mesh, MeshMaterial3d(materials.solid.clone()))
    };
    commands.spawn((piece(builder.ground), NotShadowCaster));
    commands.spawn(piece(builder.solids));
    commands.insert_resource(Flames(builder.flames));
    let sky = to_linear(theme.sky);
    commands.insert_resource(ClearColor(LinearRgba::from_vec3(sky * 0.6).into()));
    if let Some(mut solid) = solids.get_mut(&materials.solid) {
        *solid = Solid {
            sun: to_linear(theme.sun).extend(0.0) * 1.15,
            ambient: to_linear(theme.ambient).extend(0.0),
            sky: sky.extend(0.0),
            patches: to_linear(theme.patches).extend(0.0),
            extent: vec4(stage.half_size.x, stage.half_size.y, extent.x, extent.y),
            light_map: Some(images.add(builder.light_map.into_image())),
        };
    }
}
