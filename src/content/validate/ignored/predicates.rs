//! The requirements that are too long for a row of the table.

use std::any::Any;
use std::collections::BTreeMap;

use bevy::reflect::structs::Struct;
use bevy::reflect::{PartialReflect, ReflectKind, ReflectRef};

use super::context::Context;
use crate::combat::{Bonus, BonusKind, Effect, Stacking, Status, Trigger};
use crate::content::class::{Item, Pet};
use crate::content::document::{Path, walk_value};
use crate::content::validate::triggers::has_damage;
use crate::content::{
    Ability, Actor, Adventurer, Anchor, Arm, Cue, Harm, Model, MuStats, Shape, Strike, Summon,
};
use crate::rules::elite::{EliteSkill, WeaponMaterial};
use crate::rules::{Amount, Attributes, Variable};
use crate::stats::Condition;

impl<'a> Context<'a> {
    /// Whether a hit's damage is known when the status is applied.
    pub fn is_applied_by_hit(&self) -> Option<bool> {
        Some(match (self.find::<Bonus>(), self.find::<Strike>()) {
            (Some(bonus), _) => has_damage(bonus),
            (_, Some(strike)) => strike.damage != Harm::None,
            _ => !self.is_held_by::<Status>(&["statuses", "gains"])?,
        })
    }

    /// Whether the ability runs on its own timer, independently of its user's actions.
    pub fn is_concurrent_ability(&self) -> Option<bool> {
        Some(self.is_inside::<Pet>() || self.find::<Ability>()?.cue == Cue::Alongside)
    }

    /// Whether rotating the strike about its anchor changes what it covers.
    pub fn is_strike_directional(&self) -> Option<bool> {
        let strike = self.find::<Strike>()?;
        let is_symmetric = matches!(
            strike.shape,
            Shape::Circle(_) | Shape::Square(_) | Shape::Ring { .. }
        );
        Some(!is_symmetric || strike.offset > 0.0)
    }

    /// Whether aiming the strike elsewhere changes what it covers.
    pub fn is_strike_aimed(&self) -> Option<bool> {
        let strike = self.find::<Strike>()?;
        Some(self.is_strike_directional()? || strike.at == Anchor::Target || strike.walk > 0.0)
    }

    /// Whether the actor's `tactics` let it choose the ability.
    pub fn is_in_rotation(&self) -> Option<bool> {
        let (ability, stage) = (self.find::<Ability>()?, self.stage?);
        let tactics = &stage.actor.tactics;
        let is_listed = |ability: &Ability| tactics.rotation.contains(&ability.name);
        let weapons = stage.actor.iter_weapons();
        let is_restricted = (weapons.map(|arm| &arm.attack).chain(stage.abilities)).any(is_listed);
        Some(
            !is_restricted
                || is_listed(ability)
                || ability.cue != Cue::Ready
                || tactics.cycle.contains(&ability.name),
        )
    }

    /// Returns an attack that the default rotation prefers to the ability, and that is usable
    /// whenever the ability is.
    pub fn find_preferred_attack(&self) -> Option<&'a Ability> {
        let (ability, stage) = (self.find::<Ability>()?, self.stage?);
        let is_basic = |ability: &Ability| {
            let damages = (ability.strikes.iter()).any(|strike| strike.damage != Harm::None);
            damages && ability.cue == Cue::Ready && ability.cooldown == 0.0
        };
        let shoots = |ability: &Ability| {
            (ability.strikes.iter()).any(|strike| matches!(strike.shape, Shape::Projectile(_)))
        };
        let tactics = &stage.actor.tactics;
        if !is_basic(ability) || !tactics.rotation.is_empty() || !tactics.cycle.is_empty() {
            return None;
        }
        let index = stage.abilities.iter().rposition(|each| each == ability)?;
        stage.abilities[index + 1..].iter().find(|later| {
            is_basic(later)
                && [later.mana, later.ag] == [0.0; 2]
                && later.costs.is_empty()
                && [later.first_after, later.shared_cooldown] == [0.0; 2]
                && later.range >= ability.range
                && (shoots(ability) || !shoots(later))
        })
    }

    pub fn is_triggered_by(&self, triggers: &[Trigger]) -> Option<bool> {
        Some(triggers.contains(&self.find::<Bonus>()?.on))
    }

    /// Whether the bonus has only modifiers that apply without it firing, so that `on` is irrelevant.
    pub fn is_untriggered(&self) -> Option<bool> {
        let Bonus { kind, effects, .. } = self.find()?;
        let is_lasting = matches!(
            kind,
            BonusKind::Passive
                | BonusKind::Conditional
                | BonusKind::Stacking(Stacking { per_kill: true, .. })
        );
        Some(is_lasting && !effects.is_empty() && effects.iter().all(Effect::is_modifier))
    }

    /// Whether the bonus is in a `triggers` list, as opposed to being a skill bonus or a gem.
    pub fn is_trigger(&self) -> Option<bool> {
        self.is_held_by::<Bonus>(&["triggers"])
    }

    pub fn has_effect(&self, predicate: fn(&Effect) -> bool) -> Option<bool> {
        Some(self.find::<Bonus>()?.effects.iter().any(predicate))
    }

    /// Whether the actor has an effect anywhere that satisfies `predicate`.
    pub fn has_actor_effect(&self, predicate: fn(&Effect) -> bool) -> Option<bool> {
        Some(contains_match(self.get_actor()?, predicate))
    }

    /// Whether the actor has a bonus or trigger anywhere that cancels a fatal hit.
    pub fn can_survive(&self) -> Option<bool> {
        let actor = self.get_actor()?;
        Some(actor.immortal || contains_match(actor, cancels_fatal_hit))
    }

    /// Whether the actor has the skill and the weapon that the bonus requires.
    pub fn is_bonus_skill_available(&self) -> Option<bool> {
        let bonus = self.find::<Bonus>()?;
        Some(match (bonus.skill, &self.get_actor()?.adventurer) {
            (None, _) | (Some(EliteSkill::Armor), Some(_)) => true,
            // A non-adventurer has every skill at level 1, and no weapon.
            (Some(skill), None) => skill == EliteSkill::Armor && bonus.unlock <= 1,
            (skill, Some(own)) => {
                (own.weapons.iter()).any(|arm| arm.item.family.to_skill() == skill)
            }
        })
    }

    /// Returns the name in the value, if it is a custom effect, event or condition.
    pub fn get_custom_name(&self) -> Option<&'a str> {
        let value = self.frame.value;
        match (
            value.downcast_ref(),
            value.downcast_ref(),
            value.downcast_ref(),
        ) {
            (Some(Effect::Custom(custom)), ..) => Some(&custom.name),
            (_, Some(Trigger::Custom(name)), _) | (.., Some(Condition::Custom(name))) => {
                Some(name.as_str())
            }
            _ => None,
        }
    }

    /// Whether the fight can go on after the actor's death.
    pub fn can_die(&self) -> Option<bool> {
        let actor = self.get_actor()?;
        Some(!actor.scenery && !actor.immortal && !self.is_hero()?)
    }

    /// Whether the status can last until its first tick. A reapplied status always can.
    pub fn can_status_tick(&self) -> Option<bool> {
        let status = self.find::<Status>()?;
        let mut durations = std::iter::once(&status.seconds).chain(&status.seconds_on_players);
        let is_long = durations.any(|seconds| {
            seconds
                .as_constant()
                .is_none_or(|seconds| seconds >= status.every)
        });
        Some(is_long || !self.is_held_by::<Status>(&["statuses"])?)
    }

    /// Whether the actor starts with another status of the same name.
    pub fn is_starting_status_repeated(&self) -> Option<bool> {
        let name = &self.find::<Status>()?.name;
        let statuses = self.get_actor()?.statuses.iter();
        Some(statuses.filter(|status| status.name == *name).count() > 1)
    }

    /// Whether the weapon's material decides its speed or its level.
    pub fn is_material_read(&self) -> Option<bool> {
        let arm = self.find::<Arm>()?;
        let get_stats = |material| {
            let mut item = arm.item;
            item.material = material;
            let level = arm.plain.then(|| item.get_effective_level());
            (item.get_melee_speed(), level)
        };
        Some(get_stats(WeaponMaterial::Wood) != get_stats(WeaponMaterial::Netherite))
    }

    /// Returns the adventurer, if the model is its own and not that of a mount or a pet.
    pub fn find_model_adventurer(&self) -> Option<&'a Adventurer> {
        let is_body = self.is_held_by::<Model>(&["model"])? && !self.is_inside::<Item>();
        self.get_actor()?.adventurer.as_ref().filter(|_| is_body)
    }

    /// Returns a field of `mu` that is written on a class character but keeps the class's value.
    pub fn find_unreset_class_field(&self) -> Option<Path> {
        self.is_class()?.then_some(())?;
        let mut figures = BTreeMap::new();
        walk_value(self.get_mu_stats()?, &mut |path, part, _| {
            figures.insert(path.clone(), part);
        });
        let mut kept = None;
        walk_value(self.find::<MuStats>()?, &mut |path, part, _| {
            let is_leaf = match part.reflect_ref() {
                ReflectRef::Enum(variant) => variant.field_len() == 0,
                other => other.kind() == ReflectKind::Opaque,
            };
            let differs =
                |figure: &&dyn PartialReflect| part.reflect_partial_eq(*figure) == Some(false);
            if is_leaf
                && figures.get(path).is_some_and(differs)
                && (self.origins).is_written(&Path([&self.frame.path.0[..], &path.0].concat()))
            {
                kept.get_or_insert_with(|| path.clone());
            }
        });
        kept
    }

    /// Whether a formula of the actor reads the attribute in this field.
    pub fn is_attribute_read(&self) -> Option<bool> {
        let mut probe = Attributes::default();
        probe.field_mut(self.frame.field)?.try_apply(&PROBE).ok()?;
        Some(has_formula_reading(self.get_actor()?, &probe))
    }
}

/// An attribute value at which a formula that reads it differs from its value at 0.
const PROBE: f64 = 1e6;

pub(super) fn deals_damage(effect: &Effect) -> bool {
    matches!(
        effect,
        Effect::Deal(_) | Effect::DealSplit(_) | Effect::Area(_)
    )
}

/// Whether `effect` applies after the hit, and not to the hit itself or between events.
pub(super) fn is_deferred(effect: &Effect) -> bool {
    use Effect::{Damage, Multiply, Negate, Reduce, Survive, SurviveShare};
    let changes_hit = matches!(
        effect,
        Damage(_) | Multiply(_) | Reduce(_) | Negate | Survive(_) | SurviveShare(_)
    );
    !changes_hit && !effect.is_modifier()
}

/// Whether a bonus's `target` selects the recipient of `effect`.
pub(super) fn has_recipient(effect: &Effect) -> bool {
    use Effect::{Count, Gain, Leech, Lose, Say, Signal, Win};
    is_deferred(effect)
        && !matches!(
            effect,
            Gain(_) | Leech(_) | Count(..) | Signal(_) | Say(_) | Win | Lose
        )
}

fn cancels_fatal_hit(bonus: &Bonus) -> bool {
    let cancels = |effect: &Effect| {
        matches!(
            effect,
            Effect::Negate | Effect::Survive(_) | Effect::SurviveShare(_)
        )
    };
    bonus.on == Trigger::FatalHit && bonus.effects.iter().any(cancels)
}

fn contains_match<T: Any>(value: &dyn PartialReflect, predicate: impl Fn(&T) -> bool) -> bool {
    let mut found = false;
    walk_value(value, &mut |_, part, _| {
        found = found || part.try_downcast_ref().is_some_and(&predicate);
    });
    found
}

/// Whether an amount in `value` changes when the attributes go from 0 to `probe`.
fn depends_on(value: &dyn PartialReflect, probe: &Attributes) -> bool {
    contains_match(value, |amount: &Amount| {
        amount.of(probe) != amount.of(&Attributes::default())
    })
}

/// Whether an amount in `value` reads `L`.
pub(super) fn depends_on_level(value: &dyn PartialReflect) -> bool {
    depends_on(value, &Attributes::from_level(PROBE as u32))
}

/// Whether an amount in `value` reads `S`, `A`, `V`, `E` or `C`.
pub(super) fn depends_on_stats(value: &dyn PartialReflect) -> bool {
    let probe = Attributes {
        level: 0.0,
        strength: PROBE,
        agility: PROBE,
        vitality: PROBE,
        energy: PROBE,
        command: PROBE,
    };
    depends_on(value, &probe)
}

fn has_formula_reading(actor: &Actor, probe: &Attributes) -> bool {
    let parts: [&dyn PartialReflect; 8] = [
        &actor.modifiers,
        &actor.triggers,
        &actor.equipped,
        &actor.mu,
        &actor.abilities,
        &actor.statuses,
        &actor.phases,
        &actor.adventurer,
    ];
    // A name such as `Energy`, or a stat derived from it, may read any attribute.
    let reads_name = |amount: &Amount| {
        amount
            .iter_variables()
            .any(|each| matches!(each, Variable::Named(..)))
    };
    parts
        .into_iter()
        .any(|part| depends_on(part, probe) || contains_match(part, reads_name))
}

/// Whether anything reads the Elite level that `actor` has in a fight.
pub(super) fn uses_elite_level(actor: &Actor) -> bool {
    let mu = actor.mu.as_ref();
    let is_formula_level =
        actor.character.is_none() && mu.is_none_or(|mu| mu.attributes.level == 0.0);
    actor.is_elite_mob()
        || mu.is_some_and(|mu| mu.matched_damage.is_some())
        || (is_formula_level && has_formula_reading(actor, &Attributes::from_level(PROBE as u32)))
        || contains_match(actor, |summon: &Summon| summon.inherit_level)
}
