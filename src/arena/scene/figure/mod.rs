//! Animated characters. Spawn a [`Figure`] and keep its fields up to date.

mod motion;
mod pose;
mod rig;
mod wings;

use std::sync::Arc;

use bevy::{mesh::MeshTag, prelude::*};

pub(super) use self::{
    motion::Figure,
    pose::{Gesture, Grip, Stance},
    rig::Rig,
};
use super::{Presentation, SceneSystems, camera::CameraRig, material::Materials};
use crate::content::Model;

/// The distance in blocks by which an occluder must be in front of a figure to show its silhouette.
const SILHOUETTE_OFFSET: f32 = 1.5;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<RigCache>().add_systems(
        Update,
        (spawn_parts, animate_figures)
            .chain()
            .in_set(SceneSystems::Animate),
    );
}

#[derive(Resource, Default)]
pub(super) struct RigCache(Vec<Arc<Rig>>);

impl RigCache {
    /// Each edit of a model adds a rig. At this count, unreferenced rigs are evicted.
    const CAPACITY: usize = 64;

    pub fn get_or_create(&mut self, model: &Model, meshes: &mut Assets<Mesh>) -> Arc<Rig> {
        if let Some(rig) = self.0.iter().find(|rig| rig.model == *model) {
            return rig.clone();
        }
        if self.0.len() >= Self::CAPACITY {
            self.0.retain(|rig| Arc::strong_count(rig) > 1);
        }
        let rig = Arc::new(Rig::new(model.clone(), meshes));
        self.0.push(rig.clone());
        rig
    }
}

/// Spawns one child for each part of a figure's rig, once the figure is near the view.
fn spawn_parts(
    mut commands: Commands,
    mut figures: Query<(Entity, &mut Figure)>,
    materials: Res<Materials>,
    camera: Res<CameraRig>,
) {
    for (entity, mut figure) in &mut figures {
        let is_current = matches!(&figure.spawned_rig, Some(rig) if Arc::ptr_eq(rig, &figure.rig));
        if is_current || !camera.is_near_view(figure.position, figure.get_height()) {
            continue;
        }
        figure.spawned_rig = Some(figure.rig.clone());
        let mut entity = commands.entity(entity);
        entity.despawn_children();
        for part in &figure.rig.parts {
            let material = MeshMaterial3d(materials.solid.clone());
            entity.with_child((Mesh3d(part.mesh.clone()), material, MeshTag::new(0)));
        }
        for part in figure.rig.parts.iter().filter(|_| figure.has_silhouette) {
            let material = MeshMaterial3d(materials.silhouette.clone());
            entity.with_child((Mesh3d(part.mesh.clone()), material, MeshTag::new(0)));
        }
    }
}

fn animate_figures(
    time: Res<Time>,
    presentation: Res<Presentation>,
    camera: Res<CameraRig>,
    mut figures: Query<(
        &mut Figure,
        &mut Transform,
        &mut Visibility,
        Option<&Children>,
    )>,
    mut parts: Query<(&mut Transform, &mut MeshTag), Without<Figure>>,
) {
    for (mut figure, mut transform, mut visibility, children) in &mut figures {
        figure.advance_time(time.delta_secs());
        if !camera.is_near_view(figure.position, figure.get_height()) {
            visibility.set_if_neq(Visibility::Hidden);
            continue;
        }
        visibility.set_if_neq(Visibility::Inherited);
        *transform = figure.get_root_transform();
        let torso = figure.get_torso_transform();
        let tag = figure.encode_tint(presentation.flashes);
        // Shift the silhouette toward the camera, or the figure's own parts would occlude it.
        let offset = camera.get_view_direction(figure.position) * SILHOUETTE_OFFSET;
        let offset = transform.rotation.inverse() * offset / transform.scale;
        let copies = [Vec3::ZERO, offset]
            .into_iter()
            .flat_map(|shift| figure.rig.parts.iter().map(move |part| (part, shift)));
        for ((part, shift), child) in copies.zip(children.into_iter().flatten()) {
            if let Ok((mut transform, mut mesh_tag)) = parts.get_mut(*child) {
                *transform = figure.get_part_transform(part, &torso);
                transform.translation += shift;
                mesh_tag.set_if_neq(MeshTag::new(tag));
            }
        }
    }
}
