//! The message that requests a hit.

use std::sync::Arc;

use bevy::{ecs::entity::MapEntities, prelude::*};
use serde::{Deserialize, Serialize};

use super::{Captured, Dice, ForcedDice};
use crate::rules::{
    Symbol,
    elite::{DamageKind, Delivery},
    mu::MuSkill,
};

/// Requests one hit. The result is a [`HitResolved`](super::HitResolved).
///
/// An attack that cannot be resolved is answered with an [`AttackDropped`](super::AttackDropped).
#[derive(Message, MapEntities, Clone, Debug, PartialEq, Reflect, Serialize, Deserialize)]
pub struct Attack {
    /// The entity that deals the hit.
    #[entities]
    pub attacker: Entity,
    /// The entity that receives the hit.
    #[entities]
    pub target: Entity,
    /// The formula that computes the damage.
    pub formula: Formula,
    /// The damage kind, which selects the protection enchantment that applies.
    pub kind: DamageKind,
    /// How the hit reaches its target. By default it follows from `kind`, or for fire from `formula`.
    #[serde(default)]
    pub delivery: Option<DeliveryKind>,
    /// The element of the damage. By default a `kind` of `Fire` is [`FIRE`](crate::stats::FIRE).
    #[serde(default)]
    pub element: Option<Symbol>,
    /// The origin of the hit, such as an attack or a status tick.
    pub cause: Cause,
    /// A caller-defined ID, such as a skill index, which is copied to the result.
    pub tag: u32,
    /// The positional context of the hit, supplied by the game.
    pub situation: Situation,
    /// The attacker's stats at launch. With `None`, the stats are read at impact.
    pub captured: Option<Arc<Captured>>,
    /// The RNG stream split off at launch. With `None`, it is split off the attacker's at impact.
    /// It is mixed with the target's stream, so one launch rolls independently for each target.
    pub dice: Option<Dice>,
    /// The rolls whose results are fixed in advance.
    pub forced: ForcedDice,
    /// Whether to record a [`Trace`](crate::rules::Trace).
    pub traced: bool,
    /// Whether the hit also lands on the attacker's own team.
    #[serde(default)]
    pub ignores_teams: bool,
    /// Whether a raw amount already includes the modifiers of its element, so only immunity applies.
    #[serde(default)]
    pub is_prescaled: bool,
}

impl Attack {
    /// Creates an attack on `target` that uses `formula`.
    #[inline]
    pub fn new(attacker: Entity, target: Entity, formula: Formula) -> Self {
        Self {
            attacker,
            target,
            formula,
            kind: formula.get_default_kind(),
            delivery: None,
            element: None,
            ignores_teams: false,
            is_prescaled: false,
            cause: Cause::Attack,
            tag: 0,
            situation: Situation::default(),
            captured: None,
            dice: None,
            forced: ForcedDice::default(),
            traced: false,
        }
    }

    /// Creates a basic physical attack that uses MU's formula.
    #[inline]
    pub fn rolled(attacker: Entity, target: Entity) -> Self {
        Self::new(attacker, target, Formula::Rolled(RolledAttack::default()))
    }

    /// Creates one hit of the MU `skill`.
    #[inline]
    pub fn skill(attacker: Entity, target: Entity, skill: MuSkill) -> Self {
        Self::new(
            attacker,
            target,
            Formula::Rolled(RolledAttack {
                skill: Some(skill),
                ..default()
            }),
        )
    }

    /// Creates an attack that uses Elite's formula, for a mob or for a player's weapon.
    #[inline]
    pub fn curve(attacker: Entity, target: Entity, delivery: Delivery) -> Self {
        Self::new(
            attacker,
            target,
            Formula::Curve(CurveAttack {
                delivery,
                ..default()
            }),
        )
    }

    /// Creates an attack of a fixed `amount` that skips both formulas, blocks and the one-shot cap.
    #[inline]
    pub fn raw(attacker: Entity, target: Entity, amount: f64) -> Self {
        Self::new(attacker, target, Formula::Raw(amount))
    }

    /// Returns this attack with damage of `element`, such as `"fire"`.
    pub fn with_element(self, element: impl Into<Symbol>) -> Self {
        Self {
            element: Some(element.into()),
            ..self
        }
    }

    /// Returns `delivery`, or its default.
    #[inline]
    pub(super) fn get_delivery(&self) -> DeliveryKind {
        let kind = match self.kind {
            DamageKind::Fire => self.formula.get_default_kind(),
            kind => kind,
        };
        self.delivery.unwrap_or(match kind {
            DamageKind::Melee => DeliveryKind::Melee,
            DamageKind::Projectile => DeliveryKind::Projectile,
            DamageKind::Explosion => DeliveryKind::Blast,
            DamageKind::Fire | DamageKind::Other => DeliveryKind::Indirect,
        })
    }

    /// Adds the amount of `other` to this attack's if both are raw and otherwise equal.
    pub(super) fn merge_raw(&mut self, other: &Self) -> bool {
        let (Formula::Raw(own), Formula::Raw(added)) = (self.formula, other.formula) else {
            return false;
        };
        let is_mergeable = *self
            == Self {
                formula: self.formula,
                ..other.clone()
            };
        if is_mergeable {
            self.formula = Formula::Raw(own + added);
        }
        is_mergeable
    }

    /// Returns this attack with [`Trace`](crate::rules::Trace) recording enabled.
    pub fn traced(self) -> Self {
        Self {
            traced: true,
            ..self
        }
    }

    /// Returns this attack with the roll results in `forced` fixed.
    pub fn forcing(self, forced: ForcedDice) -> Self {
        Self { forced, ..self }
    }

    /// Returns this attack with the stats and dice from
    /// [`Capture::launch`](super::Capture::launch).
    pub fn launched(self, (captured, dice): (Arc<Captured>, Dice)) -> Self {
        Self {
            captured: Some(captured),
            dice: Some(dice),
            ..self
        }
    }
}

/// The computation that the `Defense` stage performs for a hit.
#[derive(Clone, Copy, Debug, PartialEq, Reflect, Serialize, Deserialize)]
pub enum Formula {
    /// MU's formula: a damage roll minus defense.
    Rolled(RolledAttack),
    /// Elite's formula: level curves.
    Curve(CurveAttack),
    /// A fixed amount of damage. Defensive bonuses, absorption and SD still apply.
    Raw(f64),
}

impl Formula {
    #[inline]
    fn get_default_kind(&self) -> DamageKind {
        match self {
            Self::Curve(CurveAttack {
                delivery: Delivery::Projectile(_),
                ..
            }) => DamageKind::Projectile,
            Self::Raw(_) => DamageKind::Other,
            _ => DamageKind::Melee,
        }
    }
}

/// How a hit reaches its target, independently of its element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect, Serialize, Deserialize)]
pub enum DeliveryKind {
    /// In melee. Thorns answer it, and it does not count as ranged.
    Melee,
    /// As a projectile, which a raised shield stops.
    Projectile,
    /// As an explosion.
    Blast,
    /// In any other way, such as a status tick.
    Indirect,
}

/// The parameters of a [`Formula::Rolled`].
#[derive(Clone, Copy, Debug, PartialEq, Reflect, Serialize, Deserialize)]
pub struct RolledAttack {
    /// The skill, or `None` for a basic physical attack.
    pub skill: Option<MuSkill>,
    /// The number of hits per use of the skill. The flat bonuses of buffs are divided by it.
    pub hits: u8,
    /// Whether this hit completes a combo.
    pub combo: bool,
}

impl Default for RolledAttack {
    fn default() -> Self {
        Self {
            skill: None,
            hits: 1,
            combo: false,
        }
    }
}

/// The parameters of a [`Formula::Curve`].
#[derive(Clone, Copy, Debug, PartialEq, Reflect, Serialize, Deserialize)]
pub struct CurveAttack {
    /// The delivery of a player's hit, such as melee or projectile. Ignored for a mob's hit.
    pub delivery: Delivery,
    /// The damage multiplier of the power or skill that causes this hit.
    pub multiplier: f64,
    /// The fraction of a blast that reaches the target: see
    /// [`compute_blast_falloff`](crate::rules::elite::compute_blast_falloff) and
    /// [`compute_staff_falloff`](crate::rules::elite::compute_staff_falloff).
    pub falloff: f64,
}

impl Default for CurveAttack {
    fn default() -> Self {
        Self {
            delivery: Delivery::Melee,
            multiplier: 1.0,
            falloff: 1.0,
        }
    }
}

/// The origin of a hit. Only `Attack` fires the attacker's bonuses, which prevents recursion.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Reflect,
    Serialize,
    Deserialize,
)]
pub enum Cause {
    /// A direct attack.
    #[default]
    Attack,
    /// A bonus effect, such as splash damage or an extra arrow.
    Bonus,
    /// A tick of a periodic status, such as poison or bleeding.
    Status,
    /// Reflected damage.
    Reflection,
    /// Retaliation by armor with the Thorns enchantment.
    Thorns,
}

/// The positional context of a hit, which the game supplies because the plugin stores no positions.
/// Bonus conditions, the raised shield and the adjustment for area skills read it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
pub struct Situation {
    /// The distance between the attacker and the target, in world units.
    pub distance: f32,
    /// The bow's draw time, in seconds.
    pub drawn_for: f32,
    /// The time since the attacker last moved, in seconds.
    pub attacker_still_for: f32,
    /// The time since the target last moved, in seconds.
    pub target_still_for: f32,
    /// The distance from the attacker to its nearest enemy other than the target, if any.
    pub nearest_other_enemy: Option<f32>,
    /// Whether the target is in water.
    pub target_in_water: bool,
    /// Whether the hit comes from outside the arc that a raised shield covers.
    pub from_behind: bool,
    /// Whether the target is a secondary target of an area attack.
    pub extra_target: bool,
}
