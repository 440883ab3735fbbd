//! The properties of an actor in each phase that decide which of its fields have an effect.

use crate::combat::ComboRole;
use crate::content::{Ability, Actor, Harm, MobTraits, Pace, Shape, Strike, Summon, SummonTrigger};
use crate::rules::Attributes;
use crate::rules::mu::DamageType;

/// A set of properties of an actor, or the union over several actors.
#[derive(Clone, Copy, Default)]
pub(super) struct Capabilities(u32);

macro_rules! capabilities {
    ($($(#[$doc:meta])* $name:ident,)+) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Bit { $($name),+ }
        $($(#[$doc])* pub(super) const $name: Capabilities = Capabilities(1 << Bit::$name as u32);)+
    };
}

capabilities! {
    PHYSICAL, WIZARDRY, CURSE, FENRIR, ELITE_HIT, RAW_HIT, PLAIN_HIT,
    /// An Elite hit that Strength and Weakness change: any but a player's `Spell`.
    POTION_HIT,
    /// An Elite hit by a mob.
    MOB_HIT,
    /// A `Shot` whose launch speed counts.
    PLAYER_SHOT,
    /// A `Skill` without a `multiplier` of its own.
    UNMULTIPLIED_SKILL,
    PROJECTILE, DRAW, ATTACK_PACE, MAGIC_PACE, COMBO_OPENER, COMBO_FINISHER,
    /// The actor summons while it is alive.
    SUMMONS,
    MANA, AG, SD, RATES, MOVES, ACTS, HITTABLE, PLAYER, ADVENTURER, MU_SCALE, ELITE_SCALE,
    /// Set only for opponents, since a stage's actor is already expanded.
    CLASS,
    /// A damage modifier that names a weapon's material.
    MATERIAL_MODIFIER,
}

pub(super) const MAGIC: Capabilities = WIZARDRY.union(CURSE);
pub(super) const MU_HIT: Capabilities = PHYSICAL.union(MAGIC).union(FENRIR);
pub(super) const FORMULA_HIT: Capabilities = MU_HIT.union(ELITE_HIT);
pub(super) const ANY_HIT: Capabilities = FORMULA_HIT.union(RAW_HIT);

impl Capabilities {
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn filter_by_condition(self, condition: bool) -> Self {
        if condition { self } else { Self::default() }
    }

    pub fn from_strike(strike: &Strike, is_mob: bool) -> Self {
        let damage = match &strike.damage {
            Harm::None => Self::default(),
            Harm::Hit(_) => ELITE_HIT.union(POTION_HIT),
            Harm::Shot(_) => ELITE_HIT
                .union(POTION_HIT)
                .union(PLAYER_SHOT.filter_by_condition(!is_mob)),
            Harm::Spell(_) => ELITE_HIT.union(POTION_HIT.filter_by_condition(is_mob)),
            Harm::Plain => PHYSICAL.union(PLAIN_HIT),
            Harm::Skill(skill) => match skill.damage_type {
                DamageType::Physical => PHYSICAL,
                DamageType::Wizardry => WIZARDRY,
                DamageType::Curse => CURSE,
                DamageType::Fenrir => FENRIR,
            }
            .union(UNMULTIPLIED_SKILL.filter_by_condition(skill.multiplier == 0.0.into())),
            Harm::Raw(_) => RAW_HIT,
        };
        let by_mob = MOB_HIT.filter_by_condition(is_mob && damage.intersects(ELITE_HIT));
        damage
            .union(by_mob)
            .union(PROJECTILE.filter_by_condition(matches!(strike.shape, Shape::Projectile(_))))
    }

    fn from_ability(ability: &Ability, is_mob: bool) -> Self {
        let strikes = ability.strikes.iter();
        strikes
            .map(|strike| Self::from_strike(strike, is_mob))
            .chain([
                DRAW.filter_by_condition(ability.draw > 0.0),
                ATTACK_PACE.filter_by_condition(matches!(ability.pace, Pace::Attack(_))),
                MAGIC_PACE.filter_by_condition(matches!(ability.pace, Pace::Magic(_))),
                COMBO_OPENER.filter_by_condition(ability.combo == ComboRole::Opener),
                COMBO_FINISHER.filter_by_condition(ability.combo == ComboRole::Finisher),
                SUMMONS.filter_by_condition(!ability.summons.is_empty()),
            ])
            .collect()
    }
}

impl FromIterator<Capabilities> for Capabilities {
    fn from_iter<I: IntoIterator<Item = Self>>(sets: I) -> Self {
        sets.into_iter().fold(Self::default(), Self::union)
    }
}

/// An expanded actor before its first phase, or in one of them.
#[derive(Clone, Copy)]
pub(super) struct Stage<'a> {
    /// The actor before its first phase.
    pub actor: &'a Actor,
    pub mob: &'a MobTraits,
    /// The abilities that belong to no weapon.
    pub abilities: &'a [Ability],
    pub capabilities: Capabilities,
    speed: f64,
    reinforcements: &'a [Summon],
}

impl<'a> Stage<'a> {
    /// Returns the stages of `actor`, in order. With `is_playable`, a passive actor still acts.
    pub fn from_actor(actor: &'a Actor, is_playable: bool) -> Vec<Self> {
        let mut stages = vec![Self {
            actor,
            mob: &actor.mob,
            abilities: &actor.abilities,
            capabilities: Capabilities::default(),
            speed: actor.speed,
            reinforcements: &actor.reinforcements,
        }];
        for (index, phase) in actor.phases.iter().enumerate() {
            let before = stages[index];
            stages.push(Self {
                mob: phase.mob.as_ref().unwrap_or(before.mob),
                abilities: phase.abilities.as_deref().unwrap_or(before.abilities),
                speed: phase.speed.unwrap_or(before.speed),
                reinforcements: (phase.reinforcements.as_deref()).unwrap_or(before.reinforcements),
                ..before
            });
        }
        let acts = is_playable || !actor.tactics.passive;
        for stage in &mut stages {
            stage.capabilities = (stage.collect_properties()).union(
                stage
                    .collect_actions()
                    .union(ACTS)
                    .filter_by_condition(acts),
            );
        }
        stages
    }

    fn collect_actions(&self) -> Capabilities {
        let attacks = self.actor.iter_weapon_attacks();
        let mut abilities = attacks.chain(self.abilities).peekable();
        match abilities.peek() {
            // The default melee attack.
            None if self.actor.is_mu() => PHYSICAL.union(PLAIN_HIT),
            None => Capabilities::from_strike(&Strike::default(), self.actor.is_elite_mob()),
            Some(_) => abilities
                .map(|ability| Capabilities::from_ability(ability, self.actor.is_elite_mob()))
                .collect(),
        }
    }

    fn collect_properties(&self) -> Capabilities {
        let (actor, mu) = (self.actor, self.actor.mu.as_ref());
        let attributes = get_attributes(actor, actor.level);
        let summons_alive = |summon: &Summon| summon.on != SummonTrigger::Death;
        let modifiers = &self.mob.damage_modifiers;
        [
            SUMMONS.filter_by_condition(self.reinforcements.iter().any(summons_alive)),
            MANA.filter_by_condition(mu.is_some_and(|mu| mu.mana.of(&attributes) > 0.0)),
            AG.filter_by_condition(mu.is_some_and(|mu| mu.ag.of(&attributes) > 0.0)),
            SD.filter_by_condition(mu.is_some_and(|mu| mu.shield.of(&attributes) > 0.0)),
            RATES.filter_by_condition(mu.is_some_and(|mu| mu.rates.is_some())),
            MOVES.filter_by_condition(self.speed > 0.0),
            HITTABLE.filter_by_condition(!actor.scenery),
            PLAYER
                .filter_by_condition(actor.adventurer.is_some() || mu.is_some_and(|mu| mu.player)),
            ADVENTURER.filter_by_condition(actor.adventurer.is_some() && !actor.scenery),
            if actor.is_mu() { MU_SCALE } else { ELITE_SCALE },
            MATERIAL_MODIFIER
                .filter_by_condition(modifiers.iter().any(|each| each.material.is_some())),
        ]
        .into_iter()
        .collect()
    }
}

/// Returns the formula variables of the expanded `actor` at the Elite `level`.
pub(super) fn get_attributes(actor: &Actor, level: u32) -> Attributes {
    let mut attributes = actor.mu.as_ref().map_or_default(|mu| mu.attributes);
    if attributes.level <= 0.0 {
        attributes.level = level.into();
    }
    attributes
}
