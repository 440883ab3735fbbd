//! Numbers for the combat plugin's hits and heals.

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use serde::{Deserialize, Serialize};

use super::{
    Affinity, NumberKind, NumberSettings, NumberSystems, ShowElementalNumber, ShowNumber, pool,
};
use crate::combat::{Cause, Deduplicated, Healed, Health, HitResolved, Outcome, RollbackFilter};

pub(super) fn plugin(app: &mut App) {
    app.register_type::<(NumberAnchor, super::NumberObstacles, super::NumbersCamera)>()
        .add_message::<HitResolved>()
        .add_message::<Healed>()
        .add_message::<Deduplicated<HitResolved>>()
        .add_message::<Deduplicated<Healed>>()
        .init_resource::<DespawnedAnchors>()
        .add_observer(record_despawn)
        .add_systems(
            PostUpdate,
            (show_outcomes.before(pool::add_numbers)).in_set(NumberSystems::Update),
        );
}

/// The position and colour of a combatant's numbers. Without this component they start at the
/// entity's origin.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[reflect(Component, Default)]
pub struct NumberAnchor {
    /// The offset from the entity's origin to the start of its numbers, in world space.
    pub offset: Vec3,
    /// A colour for all damage to the entity's health, for example to highlight damage to the
    /// player. It overrides the colours of elements.
    pub hurt_color: Option<Color>,
}

impl NumberAnchor {
    /// Creates an anchor `height` world units above the entity's origin.
    pub fn above(height: f32) -> Self {
        Self {
            offset: Vec3::Y * height,
            hurt_color: None,
        }
    }
}

impl NumberKind {
    /// Returns the kind of the main number of `hit`. If several kinds apply, the rarest is
    /// returned.
    pub fn from_hit(hit: &HitResolved) -> Self {
        match (hit.outcome, hit.cause) {
            (Outcome::Missed, _) => Self::Miss,
            (Outcome::Blocked, _) => Self::Blocked,
            (Outcome::Parried, _) => Self::Parried,
            (Outcome::Negated, _) => Self::Negated,
            (Outcome::Saved, _) => Self::Saved,
            (Outcome::Throttled, _) => Self::Throttled,
            (_, Cause::Reflection | Cause::Thorns) => Self::Reflected,
            (_, Cause::Status) => Self::Poison,
            _ if hit.flags.capped => Self::Capped,
            _ if hit.flags.partly_blocked => Self::Blocked,
            _ if hit.quality.double => Self::Double,
            _ if hit.quality.ignore_defense => Self::IgnoredDefense,
            _ if hit.quality.excellent => Self::Excellent,
            _ if hit.quality.critical => Self::Critical,
            _ => Self::Normal,
        }
    }
}

/// The anchors of entities despawned in this frame, whose lethal hit is not shown yet.
#[derive(Resource, Default)]
struct DespawnedAnchors(EntityHashMap<(Vec3, NumberAnchor)>);

type Targets<'w, 's> = Query<'w, 's, (&'static GlobalTransform, Option<&'static NumberAnchor>)>;

fn find_anchor(targets: &Targets, entity: Entity) -> Option<(Vec3, NumberAnchor)> {
    let (transform, anchor) = targets.get(entity).ok()?;
    let anchor = anchor.copied().unwrap_or_default();
    Some((transform.translation() + anchor.offset, anchor))
}

fn record_despawn(
    despawn: On<Despawn<Health>>,
    targets: Targets,
    mut despawned: ResMut<DespawnedAnchors>,
) {
    if let Some(anchor) = find_anchor(&targets, despawn.entity) {
        despawned.0.insert(despawn.entity, anchor);
    }
}

fn show_outcomes(
    mut hits: MessageReader<HitResolved>,
    mut heals: MessageReader<Healed>,
    mut filtered_hits: MessageReader<Deduplicated<HitResolved>>,
    mut filtered_heals: MessageReader<Deduplicated<Healed>>,
    rollback_filter: Option<Res<RollbackFilter>>,
    mut numbers: MessageWriter<ShowNumber>,
    mut elemental_numbers: MessageWriter<ShowElementalNumber>,
    mut despawned: ResMut<DespawnedAnchors>,
    settings: Res<NumberSettings>,
    targets: Targets,
) {
    if !settings.automatic || rollback_filter.is_some() {
        hits.clear();
        heals.clear();
    }
    if !settings.automatic {
        filtered_hits.clear();
        filtered_heals.clear();
    }
    let find = |target| find_anchor(&targets, target).or_else(|| despawned.0.get(&target).copied());
    for hit in hits.read().chain(filtered_hits.read().map(|hit| &hit.0)) {
        let Some((position, anchor)) = find(hit.target) else {
            continue;
        };
        let (damage, shield) = (hit.damage.health + hit.damage.absorbed, hit.damage.shield);
        let mut number = ShowNumber::new(NumberKind::from_hit(hit), damage, position);
        number.color = anchor.hurt_color.filter(|_| hit.damage.health > 0.0);
        let shield_number = ShowNumber::new(NumberKind::Shield, shield, position);
        if damage == 0.0 && shield > 0.0 {
            number = shield_number;
        }
        // Words such as MISS and BLOCK do not depend on the element.
        let affinity = Affinity::from_hit(hit);
        let has_element = number.amount > 0.0 || affinity == Affinity::Immune;
        if let Some(element) = hit.element.filter(|_| has_element) {
            elemental_numbers.write(number.with_element(element, affinity));
        } else {
            numbers.write(number);
        }
        if damage > 0.0 && shield > 0.0 {
            numbers.write(shield_number);
        }
    }
    for heal in heals
        .read()
        .chain(filtered_heals.read().map(|heal| &heal.0))
    {
        if heal.health > 0.0
            && let Some((position, _)) = find(heal.target)
        {
            numbers.write(ShowNumber::new(NumberKind::Heal, heal.health, position));
        }
    }
    despawned.0.clear();
}
