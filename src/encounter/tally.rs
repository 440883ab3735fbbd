//! Damage by source and over time.

use std::collections::BTreeMap;

use bevy::ecs::entity::Entity;

use super::{BlueprintId, Fighter, HERO_TEAM, Scenario, Source, turn::Turn};
use crate::combat::{Cause, HitResolved, Outcome};

/// The cumulative damage statistics of a fight.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DamageStatistics {
    /// The damage dealt by the hero's team, and to enemies by the level's triggers, by source.
    pub dealt: BTreeMap<DamageSource, HitTotals>,
    /// The damage taken by the hero, by source.
    pub taken: BTreeMap<DamageSource, HitTotals>,
    /// The hero's damage in each second of the fight.
    pub seconds: Vec<DamageSample>,
    /// The source of the hit that killed the hero.
    pub cause_of_death: Option<DamageSource>,
    /// The number of enemies that died.
    pub kills: u32,
}

/// The damage that the hero dealt and took in one second of a fight.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DamageSample {
    /// The damage dealt by the hero.
    pub dealt: f64,
    /// The damage taken by the hero.
    pub taken: f64,
}

/// The attacker, ability and cause by which [`DamageStatistics`] groups hits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DamageSource {
    /// The attacker's blueprint.
    pub blueprint: BlueprintId,
    /// The index in the blueprint's `moves`, if an ability caused the damage.
    pub ability: Option<u8>,
    /// Whether the damage is the attack itself or a consequence, such as a status.
    pub cause: Cause,
}

impl DamageSource {
    /// The `blueprint` of the damage that the level's own triggers deal.
    pub const LEVEL: BlueprintId = BlueprintId(u32::MAX);

    /// Returns the source of `hit`. `attacker` is its fighter, if that is still in the fight.
    pub fn from_hit(
        hit: &HitResolved,
        attacker: Option<&Fighter>,
        scenario: &Scenario,
    ) -> Option<Self> {
        Self::from_tag(hit.tag, hit.cause, attacker, scenario)
    }

    fn from_tag(
        tag: u32,
        cause: Cause,
        attacker: Option<&Fighter>,
        scenario: &Scenario,
    ) -> Option<Self> {
        let tagged = Source::from_tag(tag);
        let blueprint = attacker
            .map(|fighter| fighter.blueprint)
            .or(tagged.map(|source| source.blueprint))?;
        let first_phase = |id: BlueprintId| {
            let known = scenario.blueprints().get(id.0 as usize);
            known.map(|known| known.first_phase)
        };
        // A defender's bonus carries the tag of the hit that set it off.
        let own = tagged.filter(|source| first_phase(source.blueprint) == first_phase(blueprint));
        Some(Self {
            blueprint: own.map_or(blueprint, |own| own.blueprint),
            ability: own.filter(|_| cause != Cause::Bonus).map(|own| own.ability),
            cause,
        })
    }

    /// Returns the display names of the attacker and the attack.
    pub fn get_names(&self, scenario: &Scenario) -> (String, String) {
        let blueprint = scenario.blueprints().get(self.blueprint.0 as usize);
        let known = blueprint
            .zip(self.ability)
            .and_then(|(blueprint, index)| blueprint.moves.get(usize::from(index)));
        let attack = match (self.cause, known.map(|known| &known.ability.name)) {
            (Cause::Reflection, _) => "Reflection".into(),
            (Cause::Thorns, _) => "Thorns".into(),
            (Cause::Bonus, _) => "Bonus effects".into(),
            (Cause::Status, Some(name)) => format!("{name} (over time)"),
            (Cause::Status, None) => "Damage over time".into(),
            (Cause::Attack, name) => name.cloned().unwrap_or_default(),
        };
        (
            blueprint
                .map_or(&scenario.level.name, |blueprint| &blueprint.actor.name)
                .clone(),
            attack,
        )
    }
}

/// The totals of the hits from one [`DamageSource`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HitTotals {
    /// The total damage, including overkill.
    pub damage: f64,
    /// The number of hits attempted, including dodged ones.
    pub attempts: u64,
    /// The number of hits that landed.
    pub landed: u64,
    /// The number of hits avoided by a dodge's immunity.
    pub dodged: u64,
}

impl Turn<'_, '_, '_> {
    pub(super) fn count(&mut self, hit: &HitResolved) {
        let (attacker, target) = (self.slot_of(hit.attacker), self.slot_of(hit.target));
        let attacking = attacker.map(|slot| &self.state.fighters[slot]);
        let is_on_hero_team = |slot: usize| self.state.fighters[slot].team == HERO_TEAM;
        // The level's hits count as dealt only on enemies.
        let on_our_side = attacker.is_some_and(is_on_hero_team)
            || (hit.attacker == self.fight && !target.is_some_and(is_on_hero_team));
        let from_level = (hit.attacker == self.fight).then_some(DamageSource {
            blueprint: DamageSource::LEVEL,
            ability: None,
            cause: hit.cause,
        });
        let Some(source) =
            from_level.or_else(|| DamageSource::from_hit(hit, attacking, self.scenario))
        else {
            return;
        };

        let (second, damage) = (self.state.now as usize, hit.damage.total());
        let Some(tally) = &mut self.state.statistics else {
            return;
        };
        if tally.seconds.len() <= second {
            tally.seconds.resize(second + 1, DamageSample::default());
        }
        let totals = if target == Some(0) {
            tally.seconds[second].taken += damage;
            tally.cause_of_death = tally.cause_of_death.or(hit.flags.killed.then_some(source));
            tally.taken.entry(source)
        } else if on_our_side {
            tally.seconds[second].dealt += if attacker == Some(0) { damage } else { 0.0 };
            tally.dealt.entry(source)
        } else {
            return;
        };
        let totals = totals.or_default();
        totals.damage += damage;
        totals.attempts += 1;
        totals.landed += u64::from(hit.outcome == Outcome::Landed);
    }

    /// Counts `hit_count` hits by `attacker`, with this `tag` and `cause`, that `victim` dodged.
    pub(super) fn count_dodge(
        &mut self,
        attacker: Entity,
        victim: usize,
        tag: u32,
        cause: Cause,
        hit_count: u8,
    ) {
        let attacker = self
            .slot_of(attacker)
            .map(|slot| &self.state.fighters[slot]);
        let is_on_hero_team = attacker.is_some_and(|fighter| fighter.team == HERO_TEAM);
        if let Some(source) = DamageSource::from_tag(tag, cause, attacker, self.scenario)
            && let Some(tally) = &mut self.state.statistics
            && hit_count > 0
            && (victim == 0 || is_on_hero_team)
        {
            let side = if victim == 0 {
                &mut tally.taken
            } else {
                &mut tally.dealt
            };
            let totals = side.entry(source).or_default();
            totals.attempts += u64::from(hit_count);
            totals.dodged += u64::from(hit_count);
        }
    }
}
