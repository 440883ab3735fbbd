//! Actors prepared for simulation, with their phases, summons and moves resolved.

use std::sync::Arc;

use super::{
    BlueprintId, Move, Source,
    moves::{build_default_rotation, build_moves},
};
use crate::{
    combat::{Bonus, CombatRules, Equipped, Traits, Weapon},
    content::{Actor, Cue, Harm, MuStats, Pace, Summon},
    rules::{Attributes, Scope, Variable},
    stats::{Modifier, Pools},
};

/// The rule set that determines an actor's health.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ActorKind {
    /// An Elite mob.
    Mob,
    /// An Elite player.
    Adventurer,
    /// An MU character or monster.
    Mu,
}

/// One phase of an actor, prepared for spawning fighters.
#[derive(Debug)]
pub struct Blueprint {
    /// The blueprint's index in its scenario.
    pub id: BlueprintId,
    /// The actor's path in the level, such as `waves[0].spawns[1].who.phases[0]`.
    pub path: String,
    /// The expanded actor, with this phase's overrides applied.
    pub actor: Actor,
    /// The rule set that determines the actor's health.
    pub kind: ActorKind,
    /// The attacks of all the actor's weapons, followed by its abilities.
    pub moves: Vec<Move>,
    /// The number of `actor.phases` that have started.
    pub phase: usize,
    /// The blueprint that replaces this one when `actor.phases[phase]` starts.
    pub next_phase: Option<BlueprintId>,
    /// Whether the actor was expanded from a class character.
    pub(super) is_class: bool,
    pub(super) first_phase: BlueprintId,
    pub(super) reinforcements: Vec<BlueprintId>,
    pub(super) bonuses: Vec<Arc<Bonus>>,
    pub(super) traits: Traits,
    pub(super) equipped: Equipped,
    pub(super) pools: Pools,
    pub(super) rotation: Vec<usize>,
    pub(super) cycle: Vec<usize>,
}

impl Blueprint {
    /// Iterates over the indices in `moves` that a player can use with the weapon at index
    /// `weapon`. The first is the basic attack.
    pub fn iter_action_bar(&self, weapon: usize) -> impl Iterator<Item = usize> + use<'_> {
        let is_usable =
            move |entry: &Move| entry.is_usable_with(weapon) && entry.ability.cue != Cue::Alongside;
        (0..self.moves.len()).filter(move |&index| is_usable(&self.moves[index]))
    }

    /// Returns whether hits between this actor and other players use the PvP rules.
    #[inline]
    pub fn is_player(&self) -> bool {
        self.kind == ActorKind::Adventurer || self.actor.mu.as_ref().is_some_and(|mu| mu.player)
    }

    /// Returns the attributes that ability formulas read. `level` is the Elite level, which applies
    /// if the actor has no MU level.
    #[inline]
    pub fn get_attributes(&self, level: u32) -> Attributes {
        let stats = self.actor.mu.as_ref();
        let mut attributes = stats.map(|mu| mu.attributes).unwrap_or_default();
        if attributes.level <= 0.0 {
            attributes.level = level.into();
        }
        attributes
    }

    /// Returns `variable` as the actor lists it, for a fighter that has no stats in the world.
    pub(super) fn get_listed_variable(&self, variable: Variable) -> f64 {
        let value = match variable {
            Variable::Named(Scope::Owner | Scope::Source, name) => {
                self.actor.stats.get(&name).copied()
            }
            _ => self.get_attributes(self.actor.level).get(variable),
        };
        value.unwrap_or(0.0)
    }

    /// Returns the seconds for which the move `entry` blocks other moves, before haste.
    #[inline]
    pub fn get_interval(&self, entry: &Move, rules: &CombatRules) -> f64 {
        let at_speed = |speed: fn(&MuStats) -> f64| {
            let speed = self.actor.mu.as_ref().map_or(MuStats::DEFAULT_SPEED, speed);
            rules.mu.compute_attack_interval(speed)
        };
        match entry.ability.pace {
            Pace::Seconds(seconds) => seconds,
            Pace::Attack(intervals) => intervals * at_speed(|mu| mu.attack_speed),
            Pace::Magic(intervals) => intervals * at_speed(|mu| mu.magic_speed),
            Pace::Weapon => {
                let item = entry.weapon.and_then(|index| self.actor.get_weapon(index));
                1.0 / item.unwrap_or(Weapon::FIST).get_melee_speed()
            }
        }
    }

    pub(super) fn has_rolled_strikes(&self) -> bool {
        let mut strikes = self.moves.iter().flat_map(|entry| &entry.ability.strikes);
        strikes.any(|strike| matches!(strike.damage, Harm::Plain | Harm::Skill(_)))
    }

    #[inline]
    pub(super) fn get_source(&self, ability: usize, strike: usize) -> Source {
        Source {
            blueprint: self.id,
            ability: ability as u8,
            strike: strike as u8,
        }
    }
}

#[derive(Default)]
pub(super) struct Blueprints(pub Vec<Blueprint>);

impl Blueprints {
    pub fn add_actor(&mut self, actor: &Actor, path: String) -> BlueprintId {
        let is_class = actor.character.is_some();
        let mut actor = actor.expanded();
        super::naming::assign_missing_names(&mut actor);
        let first = self.add_phase(&actor, path.clone(), is_class);
        let mut previous = first;
        for index in 0..actor.phases.len() {
            actor = actor.with_phase(&actor.phases[index]);
            let id = self.add_phase(&actor, format!("{path}.phases[{index}]"), is_class);
            let blueprint = &mut self.0[id.0 as usize];
            (blueprint.phase, blueprint.first_phase) = (index + 1, first);
            blueprint.traits = build_traits(&actor, index + 1);
            self.0[previous.0 as usize].next_phase = Some(id);
            previous = id;
        }
        first
    }

    fn add_phase(&mut self, actor: &Actor, path: String, is_class: bool) -> BlueprintId {
        let id = BlueprintId(self.0.len() as u32);
        let kind = match (&actor.adventurer, &actor.mu) {
            (Some(_), _) => ActorKind::Adventurer,
            (None, Some(mu)) if mu.health.is_some() => ActorKind::Mu,
            _ => ActorKind::Mob,
        };
        let moves = build_moves(actor, kind == ActorKind::Mu);
        let find = |name: &String| -> Vec<usize> {
            (0..moves.len())
                .filter(|&index| moves[index].ability.name == *name)
                .collect()
        };
        let tactics = &actor.tactics;
        let cycle = tactics.cycle.iter().flat_map(find).collect();
        let mut rotation: Vec<_> = tactics.rotation.iter().flat_map(find).collect();
        if rotation.is_empty() {
            rotation = build_default_rotation(&moves);
        }
        self.0.push(Blueprint {
            id,
            path: path.clone(),
            actor: actor.clone(),
            kind,
            moves,
            phase: 0,
            next_phase: None,
            is_class,
            first_phase: id,
            reinforcements: Vec::new(),
            bonuses: actor.bonuses.iter().cloned().map(Arc::new).collect(),
            traits: build_traits(actor, 0),
            equipped: actor.equipped.iter().cloned().collect(),
            pools: (actor.pools.iter()).fold(Pools::default(), |pools, (&name, &pool)| {
                pools.with(name, pool)
            }),
            rotation,
            cycle,
        });

        let index = id.0 as usize;
        let list = format!("{path}.reinforcements");
        self.0[index].reinforcements = self.add_summons(actor, &actor.reinforcements, &list);
        for ability in 0..self.0[index].moves.len() {
            let summons = self.0[index].moves[ability].ability.summons.clone();
            let list = format!("{path}.abilities[{ability}].summons");
            self.0[index].moves[ability].summons = self.add_summons(actor, &summons, &list);
        }
        id
    }

    fn add_summons(&mut self, owner: &Actor, summons: &[Summon], list: &str) -> Vec<BlueprintId> {
        let add = |(index, summon): (usize, &Summon)| {
            let mut who = summon.who.clone();
            who.mob.gives_xp = false;
            who.mob.normalized |= owner.mob.normalized;
            who.mob.regional |= owner.mob.regional;
            self.add_actor(&who, format!("{list}[{index}].who"))
        };
        summons.iter().enumerate().map(add).collect()
    }
}

/// Returns the traits of `actor` after `phase_count` of its phases have started.
fn build_traits(actor: &Actor, phase_count: usize) -> Traits {
    let phase = phase_count.checked_sub(1).map(|index| &actor.phases[index]);
    let resistances =
        (actor.resistances.iter()).map(|(&element, &share)| Modifier::resist(element, share));
    let modifiers = actor
        .modifiers
        .iter()
        .chain(phase.iter().flat_map(|phase| &phase.modifiers));
    // An equal trigger would keep the timer that it had in the previous phase.
    let description = format!("Phase {}", phase_count + 1);
    let mark_phase = |trigger: &Bonus| Bonus {
        description: description.clone(),
        ..trigger.clone()
    };
    let phase_triggers = phase
        .iter()
        .flat_map(|phase| &phase.triggers)
        .map(mark_phase);
    Traits {
        stats: actor.stats.clone(),
        modifiers: modifiers.cloned().chain(resistances).collect(),
        triggers: actor
            .triggers
            .iter()
            .cloned()
            .chain(phase_triggers)
            .collect(),
        tags: actor
            .tags
            .iter()
            .copied()
            .chain([actor.name.as_str().into()])
            .collect(),
    }
}
