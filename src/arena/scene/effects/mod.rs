//! Particles, strokes, telegraphs and projectiles. They are rebuilt into two meshes each frame, so
//! the entity count is constant.

mod area;
mod canvas;
mod fighter_effects;
mod particles;
mod pool;
mod projectiles;
mod strokes;
mod styles;
mod weather;

use bevy::{camera::visibility::NoFrustumCulling, light::NotShadowCaster, prelude::*};

pub(super) use self::{
    area::Area,
    canvas::{Canvas, to_blend, to_glow},
    pool::Effects,
    styles::EffectStyle,
};

use super::{SceneSystems, material::Materials};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Effects>()
        .init_resource::<Canvas>()
        .add_systems(Startup, spawn_layers)
        .add_systems(
            Update,
            (weather::emit_weather, pool::update_effects, upload_meshes)
                .chain()
                .in_set(SceneSystems::Draw),
        );
}

#[derive(Resource)]
struct Layers {
    glow: Handle<Mesh>,
    solid: Handle<Mesh>,
}

fn spawn_layers(
    mut commands: Commands,
    materials: Res<Materials>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    let [glow, solid] = Canvas::default().into_meshes().map(|mesh| meshes.add(mesh));
    let markers = |mesh: &Handle<Mesh>| (Mesh3d(mesh.clone()), NoFrustumCulling, NotShadowCaster);
    commands.spawn((markers(&glow), MeshMaterial3d(materials.glow.clone())));
    commands.spawn((markers(&solid), MeshMaterial3d(materials.solid.clone())));
    commands.insert_resource(Layers { glow, solid });
}

fn upload_meshes(
    mut canvas: ResMut<Canvas>,
    layers: Res<Layers>,
    mut meshes: ResMut<Assets<Mesh>>,
) -> Result {
    let [glow, solid] = std::mem::take(&mut *canvas).into_meshes();
    meshes.insert(&layers.glow, glow)?;
    meshes.insert(&layers.solid, solid)?;
    Ok(())
}
