//! Giving a fighter's entity the combat components that its blueprint describes.

use std::sync::Arc;

use bevy::prelude::*;

use super::{
    ActorKind, Blueprint, BlueprintId, Fighter, FighterIndex, Move, Scenario,
    carry_over::CarriedState,
    scaling::{Scale, ScaledHits},
    turn::Turn,
};
use crate::{
    combat::{
        Absorption, ActiveStatus, Adjustments, Ag, ApplyStatus, ArmorSkill, Block, Bonuses, Boss,
        Chances, CombatCommands, CombatRules, Combatant, DamageReflection, Dead, Defense,
        EliteLevel, EliteMob, Equipment, Equipped, Experience, GearBonuses, GearScore, Health,
        HealthFloor, Immortal, Mana, MuLevel, MuScale, Offense, Pool, Potions, RaisedShield, Rates,
        Regeneration, Resonance, ShieldDamage, ShieldPiercing, Status, Statuses, Weapon,
        WeaponSkills,
    },
    content::{Adventurer, ArmorSlot, MuStats, Strike},
    rules::elite::{ArmorPiece, EliteSkill},
    stats::Pools,
};

/// Everything that an outfit may add, and a new one must not inherit.
type Outfitted = (
    (
        EliteLevel,
        EliteMob,
        HealthFloor,
        Boss,
        Immortal,
        Dead,
        Potions,
        Absorption,
        Bonuses,
        Statuses,
        Equipped,
        Pools,
    ),
    (
        Equipment,
        Weapon,
        GearScore,
        GearBonuses,
        WeaponSkills,
        ArmorSkill,
        Experience,
        RaisedShield,
    ),
    (
        MuLevel,
        Chances,
        Offense,
        Defense,
        Mana,
        Ag,
        ShieldDamage,
        Regeneration,
    ),
    (
        Rates,
        Block,
        ShieldPiercing,
        DamageReflection,
        Resonance,
        Adjustments,
        ScaledHits,
        MuScale,
    ),
);

/// A fighter's blueprint and level before a change, with the scenario that they belong to.
pub(super) struct Previous {
    pub scenario: Arc<Scenario>,
    pub blueprint: BlueprintId,
    pub level: u32,
}

/// Why a fighter gets its components.
pub(super) enum Outfitting {
    /// It has just arrived.
    Spawn,
    /// It starts over, with full pools and no cooldowns.
    Reset,
    /// Its phase has begun, at this fraction of its new maximum health.
    Phase(Previous, f64),
    /// Its actor or its level has changed, and everything else goes on.
    Update(Previous),
}

impl Turn<'_, '_, '_> {
    /// What the fighter in `slot` is now, for [`Outfitting`] after a change.
    pub(super) fn capture_previous(&self, slot: usize) -> Previous {
        Previous {
            scenario: self.scenario.clone(),
            blueprint: self.state.fighters[slot].blueprint,
            level: self.state.fighters[slot].level,
        }
    }

    /// Gives the fighter in `slot` the components and timers of its blueprint.
    pub(super) fn outfit(&mut self, slot: usize, reason: Outfitting) {
        self.set_timers(slot, &reason);
        let blueprint = self.blueprint(slot);
        let (actor, fighter) = (&blueprint.actor, &mut self.state.fighters[slot]);
        let (scenario, id, level) = (self.scenario.clone(), blueprint.id, fighter.level);
        let scale = (scenario.level.match_scales)
            .then(|| Scale::from_matchup(scenario.get_hero(), blueprint, level, &scenario.rules))
            .flatten();
        fighter.radius = actor.radius;
        let has_potions = actor.mu.as_ref().is_some_and(|mu| mu.mana_potions);
        fighter.potions = has_potions.then(|| fighter.potions.take().unwrap_or_default());
        if actor.get_weapon(fighter.weapon).is_none() {
            fighter.weapon = 0;
        }
        fighter.power = match blueprint.kind {
            ActorKind::Adventurer => {
                actor.damage_multiplier * scale.map_or(1.0, |scale| scale.damage)
            }
            ActorKind::Mu => actor.damage_multiplier,
            ActorKind::Mob => 1.0,
        };

        let combatant = Combatant {
            player: blueprint.is_player(),
            team: Some(fighter.team),
            fight: Some(self.fight),
        };
        let (entity, weapon) = (fighter.entity, fighter.weapon);
        let identity = matches!(reason, Outfitting::Spawn)
            .then(|| (combatant, FighterIndex(slot), self.state.dice.split()));
        let (previous, health_fraction) = match reason {
            Outfitting::Spawn | Outfitting::Reset => (None, None),
            Outfitting::Phase(previous, fraction) => (Some(previous), Some(fraction)),
            Outfitting::Update(previous) => (Some(previous), None),
        };
        let (ended_statuses, deferred_statuses) =
            self.give_starting_statuses(slot, previous.as_ref());
        self.world
            .commands
            .entity(entity)
            .queue_silenced(move |mut entity: EntityWorldMut| {
                let outfit = Outfit {
                    blueprint: &scenario[id],
                    rules: &scenario.rules,
                    level,
                    weapon,
                    scale,
                };
                let carried =
                    previous.map(|previous| (previous, CarriedState::take_from(&mut entity)));
                let health = Health::new(outfit.max_health());
                let common = (
                    health,
                    scenario[id].traits.clone(),
                    scenario[id].get_attributes(level),
                );
                match identity {
                    Some(identity) => entity.insert((identity, common)),
                    None => entity.remove::<Outfitted>().insert((combatant, common)),
                };
                outfit.put_on(&mut entity);
                if scenario.converts_points
                    && scenario[id].is_class
                    && scenario[id].kind == ActorKind::Mu
                {
                    entity.insert(MuScale);
                }
                if let Some((previous, state)) = carried {
                    let blueprints = [&previous.scenario[previous.blueprint], &scenario[id]];
                    state.restore_state(&mut entity, blueprints, &ended_statuses);
                }
                if let Some((fraction, mut current)) =
                    health_fraction.zip(entity.get_mut::<Health>())
                {
                    current.current = current.max * fraction;
                }
                for status in &deferred_statuses {
                    let source = entity.id();
                    entity.apply_status(status, source);
                }
            });
    }

    /// Starts the cooldowns of new abilities, and keeps those of abilities that the fighter had.
    fn set_timers(&mut self, slot: usize, reason: &Outfitting) {
        let (now, blueprint) = (self.state.now, self.blueprint(slot));
        let fighter = &mut self.state.fighters[slot];
        let old_moves = match reason {
            Outfitting::Spawn | Outfitting::Reset => &[][..],
            Outfitting::Phase(previous, _) | Outfitting::Update(previous) => {
                &previous.scenario[previous.blueprint].moves
            }
        };
        let is_update = matches!(reason, Outfitting::Update(_));
        if is_update && have_same_layout(old_moves, &blueprint.moves) {
            return;
        }
        let old_caster = core::mem::take(&mut fighter.caster);
        (fighter.action, fighter.drawing, fighter.blocking) = default();
        (fighter.ai.cycle, fighter.ai.provoked) = default();
        fighter.ai.was_hit &= is_update;
        fighter.caster.ready_at = now + self.state.step;
        for (index, new) in blueprint.moves.iter().enumerate() {
            let is_same = |old: &Move| match is_update {
                true => (&old.ability.name, old.weapon) == (&new.ability.name, new.weapon),
                false => old.ability == new.ability,
            };
            let at_same_index = old_moves.get(index).is_some_and(is_same).then_some(index);
            let cooldown_end = match at_same_index.or_else(|| old_moves.iter().position(is_same)) {
                Some(old_index) => old_caster.get_cooldown_end(old_index),
                None if new.ability.first_after > 0.0 => now + new.ability.first_after,
                None => continue,
            };
            fighter.caster.set_cooldown_end(index, cooldown_end);
        }
    }

    /// Applies the starting statuses that `previous` did not have with the same amounts, and
    /// returns those of `previous` that no longer hold, and those that must wait for the fighter's
    /// components because they read named stats.
    fn give_starting_statuses(
        &mut self,
        slot: usize,
        previous: Option<&Previous>,
    ) -> (Vec<ActiveStatus>, Vec<Status>) {
        let blueprint = self.blueprint(slot);
        let Fighter { entity, level, .. } = self.state.fighters[slot];
        let cast = |status: &Status, owner: &Blueprint, level| {
            status.cast(entity, &owner.get_attributes(level), 0.0, owner.is_player())
        };
        let mut ended = previous.map_or_else(Vec::new, |previous| {
            let owner = &previous.scenario[previous.blueprint];
            let statuses = owner.actor.statuses.iter();
            statuses
                .map(|status| cast(status, owner, previous.level))
                .collect()
        });
        let (attributes, mut deferred) = (blueprint.get_attributes(level), Vec::new());
        for definition in &blueprint.actor.statuses {
            let reads_names = core::cell::Cell::new(false);
            let get_value = |variable| {
                attributes.get(variable).unwrap_or_else(|| {
                    reads_names.set(true);
                    0.0
                })
            };
            let status = definition.cast_with(entity, &get_value, 0.0, blueprint.is_player());
            match ended.iter().position(|old| *old == status) {
                Some(index) => drop(ended.swap_remove(index)),
                None if reads_names.get() => deferred.push(definition.clone()),
                None => {
                    _ = self.world.statuses.write(ApplyStatus {
                        target: entity,
                        status,
                    })
                }
            }
        }
        (ended, deferred)
    }
}

/// Whether an action, zone or projectile of one of `old` can go on as the same one of `new`.
pub(super) fn have_same_layout(old: &[Move], new: &[Move]) -> bool {
    let has_same_layout = |(old, new): (&Move, &Move)| {
        let get_layout = |strike: &Strike| (core::mem::discriminant(&strike.shape), strike.repeat);
        (&old.ability.name, old.weapon) == (&new.ability.name, new.weapon)
            && (old.ability.strikes.iter().map(get_layout)).eq(new
                .ability
                .strikes
                .iter()
                .map(get_layout))
    };
    old.len() == new.len() && old.iter().zip(new).all(has_same_layout)
}

struct Outfit<'a> {
    blueprint: &'a Blueprint,
    rules: &'a CombatRules,
    level: u32,
    weapon: usize,
    scale: Option<Scale>,
}

impl Outfit<'_> {
    fn health_factor(&self) -> f64 {
        self.blueprint.actor.health_multiplier * self.scale.map_or(1.0, |scale| scale.health)
    }

    fn damage_factor(&self) -> f64 {
        self.blueprint.actor.damage_multiplier * self.scale.map_or(1.0, |scale| scale.damage)
    }

    fn max_health(&self) -> f64 {
        let (actor, rules) = (&self.blueprint.actor, &self.rules.elite);
        let health = match self.blueprint.kind {
            ActorKind::Mob => {
                self.mob().max_health(self.level, rules)
                    * self.scale.map_or(1.0, |scale| scale.health)
            }
            ActorKind::Adventurer => {
                rules.player_health(self.skill_level(EliteSkill::Armor)) * self.health_factor()
            }
            ActorKind::Mu => {
                actor.mu.as_ref().and_then(|mu| mu.health).unwrap_or(1.0) * self.health_factor()
            }
        };
        health.max(1.0)
    }

    fn put_on(&self, entity: &mut EntityWorldMut) {
        let actor = &self.blueprint.actor;
        if let Some(stats) = &actor.mu {
            self.put_on_mu(entity, stats);
        } else if self.blueprint.has_rolled_strikes() {
            entity.insert(Offense {
                damage_multiplier: self.damage_factor(),
                ..Offense::NEUTRAL
            });
        }
        if let Some(adventurer) = &actor.adventurer {
            self.put_on_adventurer(entity, adventurer);
        } else if self.blueprint.kind == ActorKind::Mob {
            entity.insert((EliteLevel(self.level), self.mob()));
        }
        let floor = actor
            .phases
            .get(self.blueprint.phase)
            .map(|phase| HealthFloor(self.max_health() * phase.at));
        insert_some(entity, floor);
        insert_some(entity, actor.boss.then_some(Boss));
        insert_some(entity, actor.immortal.then_some(Immortal));
        insert_some(
            entity,
            Some(actor.potions).filter(|potions| *potions != default()),
        );
        insert_some(
            entity,
            (actor.absorption > 0.0).then_some(Absorption(actor.absorption)),
        );
        insert_some(
            entity,
            (!actor.equipped.is_empty()).then(|| self.blueprint.equipped.clone()),
        );
        insert_some(
            entity,
            (!actor.pools.is_empty()).then(|| self.blueprint.pools.clone()),
        );
        if !self.blueprint.bonuses.is_empty() {
            let mut bonuses = Bonuses::default();
            for bonus in &self.blueprint.bonuses {
                // A locked bonus starts to work at its level. `fray check` reports any too many.
                let _ = bonuses.activate(bonus.clone(), bonus.unlock);
            }
            entity.insert(bonuses);
        }
    }

    fn mob(&self) -> EliteMob {
        EliteMob {
            damage_multiplier: self.damage_factor(),
            ..self.blueprint.actor.to_elite_mob()
        }
    }

    fn skill_level(&self, skill: EliteSkill) -> u32 {
        self.blueprint.actor.get_skill_level(skill)
    }

    fn put_on_adventurer(&self, entity: &mut EntityWorldMut, adventurer: &Adventurer) {
        let actor = &self.blueprint.actor;
        let armor = [
            ArmorSlot::Helmet,
            ArmorSlot::Chestplate,
            ArmorSlot::Leggings,
            ArmorSlot::Boots,
        ]
        .map(|slot| {
            let piece = adventurer.pieces.get(&slot).unwrap_or(&adventurer.armor);
            piece.map(|piece| ArmorPiece {
                level: piece
                    .level
                    .or((!adventurer.plain_armor).then_some(actor.level)),
                ..piece
            })
        });
        let equipment = Equipment {
            armor,
            main_hand: actor.get_weapon(self.weapon).unwrap_or(Weapon::FIST),
            off_hand: adventurer.shield.unwrap_or_default().enchantments,
        };
        let skills = EliteSkill::ALL
            .into_iter()
            .fold(WeaponSkills::default(), |skills, skill| {
                skills.with(skill, self.skill_level(skill))
            });
        let mut experience = Experience::default();
        experience.perk = adventurer.xp_perk;
        for (&skill, &xp) in &adventurer.xp {
            experience.set_total(skill, xp);
        }
        let derived = (
            equipment.compute_gear_score(),
            equipment.sum_bonuses(),
            equipment.main_hand,
        );
        entity.insert((
            equipment,
            derived,
            skills,
            ArmorSkill(self.skill_level(EliteSkill::Armor)),
            experience,
        ));
        let shield = adventurer.shield.map(|shield| RaisedShield {
            raised: false,
            durability: shield.durability,
            unbreaking: shield.enchantments.unbreaking,
        });
        insert_some(entity, shield);
    }

    fn put_on_mu(&self, entity: &mut EntityWorldMut, stats: &MuStats) {
        let attributes = self.blueprint.get_attributes(self.level);
        let mut offense = stats.offense;
        let whole_hits = self.scale.filter(|_| self.blueprint.kind == ActorKind::Mu);
        offense.damage_multiplier *= match whole_hits {
            Some(_) => self.blueprint.actor.damage_multiplier,
            None => self.damage_factor(),
        };
        insert_some(entity, whole_hits.map(|scale| ScaledHits(scale.damage)));
        if let Some(range) = stats.matched_damage {
            let matched = EliteMob::ORDINARY.compute_base_damage(self.level, &self.rules.elite);
            offense.physical = range.map(|hits| hits * matched);
        }
        let max_shield = match self.rules.mu.shields {
            true => stats.shield.of(&attributes) * self.health_factor(),
            false => 0.0,
        };
        let shield = ShieldDamage {
            pool: Pool::full(max_shield),
            share_increase: stats.shield_share_increase,
        };
        // Rates, defense and class balance only mean something on the scale that they were made for.
        let own_scale = self.scale.is_none();
        let defense = if own_scale {
            stats.defense
        } else {
            Defense::NEUTRAL
        };
        let pools = (
            Mana(Pool::full(stats.mana.of(&attributes))),
            Ag(Pool::full(stats.ag.of(&attributes))),
            shield,
        );
        let always = (
            stats.level,
            stats.chances,
            offense,
            defense,
            pools,
            stats.regeneration,
        );
        let rates = stats.rates.filter(|_| own_scale);
        let adjustments = stats.adjustments.clone().filter(|_| own_scale);
        let reflection = (stats.reflection > 0.0).then_some(DamageReflection(stats.reflection));
        // Each insertion moves the entity to another table, so a class's usual set goes in at once.
        match (rates, adjustments, reflection) {
            (Some(rates), Some(adjustments), Some(reflection)) => {
                entity.insert((always, rates, adjustments, reflection));
            }
            (rates, adjustments, reflection) => {
                entity.insert(always);
                insert_some(entity, rates);
                insert_some(entity, adjustments);
                insert_some(entity, reflection);
            }
        }
        insert_some(entity, stats.block.filter(|_| own_scale));
        insert_some(entity, stats.piercing);
        insert_some(
            entity,
            (stats.resonance > 0).then(|| Resonance::from_grade(stats.resonance)),
        );
    }
}

fn insert_some(entity: &mut EntityWorldMut, component: Option<impl Component>) {
    if let Some(component) = component {
        entity.insert(component);
    }
}
