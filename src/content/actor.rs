//! An actor, and every definition that can contain one.
//!
//! These types are mutually recursive, which is why they share a file: an actor has abilities,
//! directly or through its weapons, class and items, and an ability can summon an actor.

use std::collections::BTreeMap;

use bevy::reflect::Reflect;
use serde::{Deserialize, Serialize};

use super::ability::{Cue, Harm, Pace, Strike};
use super::actor_parts::{ArmorSlot, MobTraits, Shield, SummonTrigger, Tactics};
use super::class::{
    AdjustmentTable, Buffs, Figure, GearSet, Hands, MAX_MASTER_LEVEL, Perk, StatPoints,
    convert_name_to_id,
};
use super::{Model, MuStats, Visual};
use crate::combat::{Adjustments, Bonus, ComboRole, Gear, Status};
use crate::rules::elite::{
    ArmorPiece, EliteMob, EliteSkill, Potions, Weapon, compute_combat_level,
};
use crate::rules::{Amount, Symbol};
use crate::stats::{Modifier, ResourcePool};

/// The definition of a combatant.
///
/// With `adventurer` it is an Elite player. Otherwise, with `mu.health` it is an MU character or
/// monster. Otherwise it is an Elite mob. The two Elite kinds may have `mu` stats as well.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Reflect)]
#[reflect(no_field_bounds)]
#[serde(default)]
pub struct Actor {
    /// The name on the actor's nameplate.
    pub name: String,
    /// The Elite level of a mob, or of an adventurer's skills and gear. A class character's level
    /// is in `character`.
    #[reflect(@1.0..=1000.0_f64)]
    pub level: u32,
    /// Whether a mob uses its enemies' highest combat level instead, updated every 5 s.
    pub dynamic_level: bool,
    /// Multiplies maximum health. At 1, three sword hits of the same level kill a mob.
    #[reflect(@0.001..=1e9_f64)]
    pub health_multiplier: f64,
    /// Multiplies damage dealt. At 1, a mob kills a player of the same level in five hits.
    #[reflect(@0.0..=1e6_f64)]
    pub damage_multiplier: f64,
    /// Whether the actor has the boss bar and is immune to knockback and to some statuses.
    pub boss: bool,
    /// The actor's settings as an Elite mob.
    pub mob: MobTraits,
    /// Elite skills and gear, which make the actor an Elite player.
    pub adventurer: Option<Adventurer>,
    /// An MU class, level and gear, which provide `mu`, abilities and a model.
    pub character: Option<Character>,
    /// MU stats. On a class character, each non-default value replaces the class's.
    pub mu: Option<MuStats>,
    /// The actor's abilities. With none, and no weapon, it has a default melee attack.
    pub abilities: Vec<Ability>,
    /// The active skill bonuses and gems.
    pub bonuses: Vec<Bonus>,
    /// The statuses that the actor starts with.
    pub statuses: Vec<Status>,
    /// The base values of named stats, which formulas can read.
    #[reflect(@-1e15..=1e15_f64)]
    pub stats: BTreeMap<Symbol, f64>,
    /// The modifiers that the actor always has.
    pub modifiers: Vec<Modifier>,
    /// The share of each element's damage that the actor resists. Negative is a weakness; 1 is immunity.
    #[reflect(@-100.0..=1.0_f64)]
    pub resistances: BTreeMap<Symbol, f64>,
    /// The actor's own resources, such as rage or stagger, by name.
    pub pools: BTreeMap<Symbol, ResourcePool>,
    /// The items that the actor wears, one per slot.
    pub equipped: Vec<Gear>,
    /// The triggers that the actor always has. Unlike bonuses, they also fire on raw damage.
    pub triggers: Vec<Bonus>,
    /// Names by which selectors and conditions find the actor, in addition to its `name`.
    pub tags: Vec<Symbol>,
    /// Potion effects that last the whole fight.
    pub potions: Potions,
    /// The points of absorption that the actor starts with.
    pub absorption: f64,
    /// The phases that the actor enters as it loses health, highest threshold first.
    pub phases: Vec<Phase>,
    /// The actors that this one summons, each with a trigger.
    pub reinforcements: Vec<Summon>,
    /// Whether the actor's reinforcements die when it does.
    pub cull_reinforcements: bool,
    /// The AI settings, used when no player controls the actor.
    pub tactics: Tactics,
    /// The walking speed, in blocks per second. At 0 nothing can move the actor.
    #[reflect(@0.0..=50.0_f64)]
    pub speed: f64,
    /// The collision radius, in blocks.
    #[reflect(@0.1..=10.0_f64)]
    pub radius: f64,
    /// Whether the actor refills its health instead of dying, like a training dummy.
    pub immortal: bool,
    /// Whether the actor cannot be hit and need not be defeated, like a trap.
    pub scenery: bool,
    /// The actor's 3D model.
    pub model: Model,
    /// The model of the mount that the actor rides.
    pub mount: Option<Model>,
    /// The model of the pet that flies beside the actor.
    pub pet: Option<Model>,
}

impl Default for Actor {
    fn default() -> Self {
        Self {
            name: String::new(),
            level: 10,
            dynamic_level: false,
            health_multiplier: 1.0,
            damage_multiplier: 1.0,
            boss: false,
            mob: MobTraits::default(),
            adventurer: None,
            character: None,
            mu: None,
            abilities: Vec::new(),
            bonuses: Vec::new(),
            statuses: Vec::new(),
            stats: BTreeMap::new(),
            modifiers: Vec::new(),
            resistances: BTreeMap::new(),
            pools: BTreeMap::new(),
            equipped: Vec::new(),
            triggers: Vec::new(),
            tags: Vec::new(),
            potions: Potions::default(),
            absorption: 0.0,
            phases: Vec::new(),
            reinforcements: Vec::new(),
            cull_reinforcements: true,
            tactics: Tactics::default(),
            speed: 3.2,
            radius: 0.45,
            immortal: false,
            scenery: false,
            model: Model::default(),
            mount: None,
            pet: None,
        }
    }
}

impl Actor {
    /// Returns whether the actor's health and damage are on MU's scale instead of Elite's.
    pub fn is_mu(&self) -> bool {
        let has_health = self.mu.as_ref().is_some_and(|mu| mu.health.is_some());
        self.adventurer.is_none() && (self.character.is_some() || has_health)
    }

    /// Returns whether the actor is neither an adventurer nor on MU's scale.
    pub fn is_elite_mob(&self) -> bool {
        self.adventurer.is_none() && !self.is_mu()
    }

    /// Returns a copy of the actor with the changes of `phase` applied.
    pub fn with_phase(&self, phase: &Phase) -> Self {
        let (phase, mut before) = (phase.clone(), self.clone());
        (before.reinforcements).retain(|summon| summon.on != SummonTrigger::CombatEnter);
        Self {
            name: phase.name.unwrap_or(before.name),
            level: phase.level.unwrap_or(before.level),
            health_multiplier: phase.health_multiplier.unwrap_or(before.health_multiplier),
            damage_multiplier: phase.damage_multiplier.unwrap_or(before.damage_multiplier),
            mob: phase.mob.unwrap_or(before.mob),
            speed: phase.speed.unwrap_or(before.speed),
            abilities: phase.abilities.unwrap_or(before.abilities),
            reinforcements: phase.reinforcements.unwrap_or(before.reinforcements),
            model: phase.model.unwrap_or(before.model),
            ..before
        }
    }

    /// Returns the actor's multipliers and settings as an [`EliteMob`] component.
    pub fn to_elite_mob(&self) -> EliteMob {
        let traits = self.mob.clone();
        EliteMob {
            health_multiplier: self.health_multiplier,
            damage_multiplier: self.damage_multiplier,
            normalized: traits.normalized,
            scaled: traits.scaled,
            regional: traits.regional,
            natural: traits.natural,
            family: traits.family,
            damage_modifiers: traits.damage_modifiers,
            gives_xp: traits.gives_xp && !self.immortal,
        }
    }

    /// Returns the adventurer's level in `skill`, which defaults to the actor's `level`.
    pub fn get_skill_level(&self, skill: EliteSkill) -> u32 {
        let explicit = (self.adventurer.as_ref()).and_then(|own| own.skills.get(&skill));
        explicit.copied().unwrap_or(self.level)
    }

    /// Returns the adventurer's weapon at `index`, with its default level filled in.
    #[inline]
    pub fn get_weapon(&self, index: usize) -> Option<Weapon> {
        let arm = self.adventurer.as_ref()?.weapons.get(index)?;
        Some(Weapon {
            level: arm.item.level.or((!arm.plain).then_some(self.level)),
            ..arm.item
        })
    }

    /// Returns the adventurer's combat level, computed from its skill levels.
    pub fn compute_combat_level(&self) -> u32 {
        let [weapons @ .., armor] = EliteSkill::ALL.map(|skill| self.get_skill_level(skill));
        compute_combat_level(&weapons, armor)
    }

    /// Iterates over the adventurer's weapons, if the actor is one.
    pub(super) fn iter_weapons(&self) -> impl Iterator<Item = &Arm> {
        self.adventurer.iter().flat_map(|own| &own.weapons)
    }

    /// Iterates over the primary and secondary attacks of every weapon.
    pub(super) fn iter_weapon_attacks(&self) -> impl Iterator<Item = &Ability> {
        (self.iter_weapons()).flat_map(|arm| std::iter::once(&arm.attack).chain(&arm.special))
    }

    /// Iterates over the actor's abilities in every phase, then its weapon attacks.
    pub(super) fn iter_abilities(&self) -> impl Iterator<Item = &Ability> {
        let by_phase = self.phases.iter().flat_map(|phase| &phase.abilities);
        let own = self.abilities.iter().chain(by_phase.flatten());
        own.chain(self.iter_weapon_attacks())
    }
}

/// An Elite player's skills and gear. A skill or item without a level has the actor's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Reflect)]
#[serde(default)]
pub struct Adventurer {
    /// The levels of the skills that differ from the actor's `level`.
    #[reflect(@1.0..=1000.0_f64)]
    pub skills: BTreeMap<EliteSkill, u32>,
    /// The total XP earned since level 1, by skill.
    #[reflect(@0.0..=1e19_f64)]
    pub xp: BTreeMap<EliteSkill, u64>,
    /// Multiplies XP gained: 1.25 for a +25% perk.
    #[reflect(@0.0..=1000.0_f64)]
    pub xp_perk: f64,
    /// The weapons to switch between. The first is equipped at the start.
    pub weapons: Vec<Arm>,
    /// The armor in all four slots, or `None` for none.
    pub armor: Option<ArmorPiece>,
    /// Overrides of `armor` for individual slots.
    pub pieces: BTreeMap<ArmorSlot, Option<ArmorPiece>>,
    /// Whether armor without a level is a plain item, instead of one at the actor's level.
    pub plain_armor: bool,
    /// The shield in the off hand, or `None` for none.
    pub shield: Option<Shield>,
}

impl Default for Adventurer {
    fn default() -> Self {
        Self {
            skills: BTreeMap::new(),
            xp: BTreeMap::new(),
            xp_perk: 1.0,
            weapons: Vec::new(),
            armor: Some(ArmorPiece::default()),
            pieces: BTreeMap::new(),
            plain_armor: false,
            shield: Some(Shield::default()),
        }
    }
}

/// A weapon and its attacks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Reflect)]
#[serde(default)]
pub struct Arm {
    /// The weapon's display name.
    pub name: String,
    /// The weapon's family, material, level and enchantments.
    pub item: Weapon,
    /// Whether an item without a level is a plain one, instead of one at the actor's level.
    pub plain: bool,
    /// The primary attack.
    pub attack: Ability,
    /// The secondary attack.
    pub special: Option<Ability>,
}

/// The changes to a boss at a health threshold. Damage beyond the threshold is discarded, so no
/// phase can be skipped. An omitted field keeps its value from the previous phase.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Reflect)]
#[reflect(no_field_bounds)]
#[serde(default)]
pub struct Phase {
    /// The fraction of maximum health at which the phase begins.
    #[reflect(@0.001..=0.999_f64)]
    pub at: f64,
    /// The message shown to the player when the phase begins.
    pub says: String,
    /// The actor's new name.
    pub name: Option<String>,
    /// The new Elite level.
    #[reflect(@1.0..=1000.0_f64)]
    pub level: Option<u32>,
    /// The new health multiplier. Health becomes `at` of the new maximum.
    #[reflect(@0.001..=1e9_f64)]
    pub health_multiplier: Option<f64>,
    /// The new damage multiplier.
    #[reflect(@0.0..=1e6_f64)]
    pub damage_multiplier: Option<f64>,
    /// The new Elite mob settings.
    pub mob: Option<MobTraits>,
    /// The new walking speed, in blocks per second.
    #[reflect(@0.0..=50.0_f64)]
    pub speed: Option<f64>,
    /// The abilities that replace the current ones.
    pub abilities: Option<Vec<Ability>>,
    /// The new reinforcements. Those on `CombatEnter` spawn when the phase begins.
    pub reinforcements: Option<Vec<Summon>>,
    /// Modifiers for this phase only, in addition to the actor's.
    pub modifiers: Vec<Modifier>,
    /// Triggers for this phase only, in addition to the actor's. Their timers start with the phase.
    pub triggers: Vec<Bonus>,
    /// The new 3D model.
    pub model: Option<Model>,
}

impl Default for Phase {
    fn default() -> Self {
        Self {
            at: 0.5,
            says: String::new(),
            name: None,
            level: None,
            health_multiplier: None,
            damage_multiplier: None,
            mob: None,
            speed: None,
            abilities: None,
            reinforcements: None,
            modifiers: Vec::new(),
            triggers: Vec::new(),
            model: None,
        }
    }
}

/// Actors that another actor spawns on its own team. They give no XP.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Reflect)]
#[reflect(no_field_bounds)]
#[serde(default)]
pub struct Summon {
    /// The actor to summon.
    pub who: Actor,
    /// The trigger of a reinforcement. An ability's summons spawn when it is used.
    pub on: SummonTrigger,
    /// The number of actors summoned.
    #[reflect(@1.0..=100.0_f64)]
    pub amount: u32,
    /// The chance that the summon happens, rolled once for the group.
    #[reflect(@0.0..=1.0_f64)]
    pub chance: f64,
    /// Whether the summoned actors take the summoner's level.
    pub inherit_level: bool,
    /// Whether the actors spawn anywhere within 15 blocks, instead of beside the summoner.
    pub nearby: bool,
}

impl Default for Summon {
    fn default() -> Self {
        Self {
            who: Actor::default(),
            on: SummonTrigger::Once,
            amount: 1,
            chance: 1.0,
            inherit_level: false,
            nearby: false,
        }
    }
}

/// An action built from shapes, timing and effects. The default is a mob's melee attack.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Reflect)]
#[reflect(no_field_bounds)]
#[serde(default)]
pub struct Ability {
    /// The ability's display name, which `tactics.rotation` and `tactics.cycle` also refer to.
    pub name: String,
    /// The description shown to the player.
    pub description: String,
    /// The ability's particles, sound and icon.
    pub look: Visual,
    /// The mana cost per use.
    pub mana: f64,
    /// The AG cost per use.
    pub ag: f64,
    /// The cost per use in each of the user's `pools`.
    pub costs: BTreeMap<Symbol, f64>,
    /// Seconds until the ability can be used again.
    pub cooldown: f64,
    /// Seconds until any other ability with a shared cooldown can be used.
    pub shared_cooldown: f64,
    /// Seconds from the start of the fight, or of the phase, until the first use.
    pub first_after: f64,
    /// The maximum distance to the edge of the target, in blocks.
    #[reflect(@0.0..=1000.0_f64)]
    pub range: f64,
    /// How long the user is busy with each use.
    pub pace: Pace,
    /// When an AI-controlled actor uses the ability.
    pub cue: Cue,
    /// The fraction of its walking speed that the user keeps while busy.
    #[reflect(@0.0..=1.0_f64)]
    pub mobility: f64,
    /// Seconds of holding to reach full strength. Above 0, the ability fires on release.
    #[reflect(@0.0..=10.0_f64)]
    pub draw: f64,
    /// Blocks that the user leaps toward the aim point, arriving as the first strike lands.
    #[reflect(@0.0..=100.0_f64)]
    pub leap: f64,
    /// The ability's role in the Dark Knight's combo.
    pub combo: ComboRole,
    /// Item `kinds`, of which a class character needs one to get the ability. Empty means any.
    pub needs: Vec<String>,
    /// The strikes that each use creates. A buff has `[]`.
    pub strikes: Vec<Strike>,
    /// Statuses applied to the user.
    pub gains: Vec<Status>,
    /// Healing for the user, as a fraction of maximum health.
    pub heals: Amount,
    /// Raises the user's absorption to this many points.
    pub absorption: Amount,
    /// Whether allies within `range` also get `gains` and `heals`.
    pub party: bool,
    /// The actors summoned by each use.
    pub summons: Vec<Summon>,
}

impl Default for Ability {
    fn default() -> Self {
        Self {
            name: "Strike".into(),
            description: String::new(),
            look: Visual::default(),
            mana: 0.0,
            ag: 0.0,
            costs: BTreeMap::new(),
            cooldown: 0.0,
            shared_cooldown: 0.0,
            first_after: 0.0,
            range: 1.3,
            pace: Pace::Seconds(1.4),
            cue: Cue::Ready,
            mobility: 0.0,
            draw: 0.0,
            leap: 0.0,
            combo: ComboRole::Breaker,
            needs: Vec::new(),
            strikes: vec![Strike {
                delay: 0.45,
                ..Strike::default()
            }],
            gains: Vec::new(),
            heals: Amount::default(),
            absorption: Amount::default(),
            party: false,
            summons: Vec::new(),
        }
    }
}

impl Ability {
    /// Returns whether the ability needs neither mana nor MU stats.
    pub fn is_usable_by_elite_mob(&self) -> bool {
        let is_rolled = |strike: &Strike| matches!(strike.damage, Harm::Plain | Harm::Skill(_));
        self.mana == 0.0 && !self.strikes.iter().any(is_rolled)
    }
}

/// A character of an MU class. [`Actor::expanded`] computes its stats.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Reflect)]
#[reflect(no_field_bounds)]
#[serde(default)]
pub struct Character {
    /// The character's class.
    pub class: Class,
    /// The character level, which gives stat points.
    #[reflect(@1.0..=400.0_f64)]
    pub level: u32,
    /// The Master Level, which fills the master tree and the enhance tree.
    #[reflect(@0.0..=600.0_f64)]
    pub master_level: u32,
    /// The options on the character's gear.
    pub gear: GearSet,
    /// The starting buffs. The active buffs select the row of `adjustments`.
    pub buffs: Buffs,
    /// The classes that provide party buffs with `buffs: Party`, each at this character's level.
    pub party: Vec<Class>,
    /// The Resonance grade, which scales damage and defense.
    #[reflect(@0.0..=10.0_f64)]
    pub resonance: u32,
    /// The equipped gems.
    pub gems: Vec<Bonus>,
    /// Weapons that replace the class's.
    pub weapons: Option<Vec<Item>>,
    /// A mount that replaces the class's.
    pub mount: Option<Item>,
    /// The points allocated to each stat, replacing the class's build.
    pub points: Option<StatPoints>,
    /// The table of class balance multipliers.
    pub adjustments: AdjustmentTable,
}

impl Default for Character {
    fn default() -> Self {
        Self {
            class: Class::default(),
            level: 400,
            master_level: 0,
            gear: GearSet::default(),
            buffs: Buffs::default(),
            party: Vec::new(),
            resonance: 0,
            gems: Vec::new(),
            weapons: None,
            mount: None,
            points: None,
            adjustments: AdjustmentTable::default(),
        }
    }
}

impl Character {
    /// Returns `level` plus `master_level`.
    pub fn get_total_level(&self) -> u32 {
        self.level.saturating_add(self.master_level)
    }

    /// Splits `total` into a level of up to 400 and a Master Level.
    pub fn set_total_level(&mut self, total: u32) {
        self.level = total.clamp(1, 400);
        self.master_level = total.saturating_sub(400).min(MAX_MASTER_LEVEL);
    }

    /// Returns the number of stat points that the character's level gives.
    pub fn count_available_points(&self) -> u32 {
        (self.class.points_per_level).saturating_mul(self.level.saturating_sub(1))
    }

    /// Returns the character's initial row of `adjustments`, as a combat component.
    pub fn resolve_adjustments(&self) -> Adjustments {
        (self.adjustments).resolve_row(&self.class.to_id(), self.buffs, self.master_level)
    }
}

/// A playable MU class.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Reflect)]
#[reflect(no_field_bounds)]
#[serde(default)]
pub struct Class {
    /// The class's display name.
    pub name: String,
    /// Other names for the class that player reports may use.
    pub aliases: Vec<String>,
    /// The description of the play style shown to the player.
    pub description: String,
    /// The stats at level 1.
    pub stats: StatPoints,
    /// The stat points gained per level after the first. Master Levels give none.
    #[reflect(@0.0..=100.0_f64)]
    pub points_per_level: u32,
    /// The weights for allocating the points left after meeting the gear's `needs`.
    pub build: StatPoints,
    /// The base value of each figure, as a formula of level and stats.
    pub formulas: BTreeMap<Figure, Amount>,
    /// The perks that the class has at every level.
    pub traits: Vec<Perk>,
    /// The weapon, or one for each hand.
    pub weapons: Vec<Item>,
    /// The factors that apply with two weapons.
    pub hands: Hands,
    /// The armor set.
    pub armor: Option<Item>,
    /// The wings, best last. A character wears the best that its level allows.
    pub wings: Vec<Item>,
    /// The mount that a character rides.
    pub mount: Option<Item>,
    /// The pet that fights beside a character.
    pub pet: Option<Item>,
    /// The master tree. Each node scales with the Master Level and is complete at 600.
    pub master_tree: Vec<Perk>,
    /// The enhance tree. Each node scales with the Master Level and is complete at 600.
    pub enhance_tree: Vec<Perk>,
    /// The plain attack.
    pub attack: Ability,
    /// The attack skills. A character gets those whose `needs` its gear meets.
    pub skills: Vec<Ability>,
    /// The buffs and debuffs, which a character gets unless it is `Unbuffed`.
    pub buffs: Vec<Ability>,
    /// The names of the skills that the autopilot uses, highest priority first. Empty means all.
    pub rotation: Vec<String>,
    /// The names of the skills that the autopilot uses in sequence, as a combo.
    pub cycle: Vec<String>,
    /// The class's 3D model.
    pub model: Model,
}

impl Default for Class {
    fn default() -> Self {
        Self {
            name: String::new(),
            aliases: Vec::new(),
            description: String::new(),
            stats: StatPoints::default(),
            points_per_level: 5,
            build: StatPoints::default(),
            formulas: BTreeMap::new(),
            traits: Vec::new(),
            weapons: Vec::new(),
            hands: Hands::default(),
            armor: None,
            wings: Vec::new(),
            mount: None,
            pet: None,
            master_tree: Vec::new(),
            enhance_tree: Vec::new(),
            attack: Ability {
                name: "Attack".into(),
                range: 2.0,
                pace: Pace::Attack(1.0),
                strikes: vec![Strike {
                    damage: Harm::Plain,
                    ..Strike::default()
                }],
                ..Ability::default()
            },
            skills: Vec::new(),
            buffs: Vec::new(),
            rotation: Vec::new(),
            cycle: Vec::new(),
            model: Model::default(),
        }
    }
}

impl Class {
    /// Returns the [`AdjustmentTable`] key, such as `dark_knight`.
    pub fn to_id(&self) -> String {
        convert_name_to_id(&self.name)
    }
}

/// A weapon, a set of armor, wings, a mount or a pet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Reflect)]
#[reflect(no_field_bounds)]
#[serde(default)]
pub struct Item {
    /// The item's display name.
    pub name: String,
    /// Tags that a skill's `needs` can require, such as `"sword"`.
    pub kinds: Vec<String>,
    /// The level, including Master Level, that the item is designed for. Below it, wings are not
    /// worn, and a weapon's or armor's needs and figures are scaled down in proportion.
    #[reflect(@1.0..=1000.0_f64)]
    pub from_level: u32,
    /// The stats required to equip the item.
    pub needs: StatPoints,
    /// The number of pieces in an armor set. Each has the gear set's options.
    #[reflect(@1.0..=10.0_f64)]
    pub pieces: u32,
    /// A mount's or pet's own level, which is `L` in its formulas.
    pub level: Option<u32>,
    /// The amount added to each figure.
    pub add: BTreeMap<Figure, Amount>,
    /// The factor on each figure.
    pub times: BTreeMap<Figure, Amount>,
    /// The options that the item has in every gear set.
    pub options: Vec<Perk>,
    /// The skills that the item grants.
    pub skills: Vec<Ability>,
    /// The triggers that the character has while the item is equipped.
    pub triggers: Vec<Bonus>,
    /// Whether the rider's plain attacks deal 30% more, as on a Dinorant.
    pub strengthens_plain_attacks: bool,
    /// A pet's automatic attack.
    pub attacks: Option<Pet>,
    /// A mount's or pet's 3D model.
    pub model: Option<Model>,
}

impl Default for Item {
    fn default() -> Self {
        Self {
            name: String::new(),
            kinds: Vec::new(),
            from_level: 1,
            needs: StatPoints::default(),
            pieces: 1,
            level: None,
            add: BTreeMap::new(),
            times: BTreeMap::new(),
            options: Vec::new(),
            skills: Vec::new(),
            triggers: Vec::new(),
            strengthens_plain_attacks: false,
            attacks: None,
            model: None,
        }
    }
}

/// The automatic attack of a pet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Reflect)]
#[reflect(no_field_bounds)]
#[serde(default)]
pub struct Pet {
    /// The minimum and maximum damage, in MU points.
    pub damage: [Amount; 2],
    /// Attack speed. Each point shortens the 1.5 s attack interval by 10 ms, down to 0.1 s.
    pub speed: Amount,
    /// The chance of a critical hit.
    #[reflect(@0.0..=1.0_f64)]
    pub critical: f64,
    /// Divides the damage of non-critical hits.
    #[reflect(@1.0..=100.0_f64)]
    pub normal_hit_divisor: f64,
    /// Provides the attack's name, range and look.
    pub ability: Ability,
}

impl Default for Pet {
    fn default() -> Self {
        Self {
            damage: Default::default(),
            speed: Amount::default(),
            critical: 0.0,
            normal_hit_divisor: 1.0,
            ability: Ability::default(),
        }
    }
}
