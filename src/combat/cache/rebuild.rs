//! Rebuilding one combatant's entry from its components.

use std::{collections::BTreeMap, sync::Arc};

use bevy::{
    ecs::{entity_disabling::Disabled, query::QueryData},
    prelude::*,
};
use smallvec::SmallVec;

use super::{
    Circumstances, Context, Entry, StatValues, Stats, Terms,
    store::EntryFlags,
    terms::Rule,
    values::{AttackerBase, OtherBase},
};
use crate::{
    combat::{
        Absorption, Ag, ArmorSkill, Bonus, BonusKind, BonusSlot, Bonuses, CombatRules, Combatant,
        Equipped, Fight, Health, Mana, ShieldDamage, Statuses, Traits, WeaponSkills,
        trigger::Origin,
    },
    rules::{
        Attributes, Symbol, clamp_damage,
        elite::{EliteSkill, Weapon},
    },
    stats::{ModifierKind, Pool, Pools, Stat},
};

const MAXIMA: [Stat; 4] = [Stat::MaxHealth, Stat::MaxMana, Stat::MaxAg, Stat::MaxSd];

/// Every component that an entry is built from.
#[derive(QueryData)]
pub(in crate::combat) struct Sources {
    attacker: AttackerBase,
    other: OtherBase,
    pub combatant: Option<&'static Combatant>,
    pub is_fight: Has<Fight>,
    is_disabled: Has<Disabled>,
    vitals: (
        Option<&'static Health>,
        Option<&'static Mana>,
        Option<&'static Ag>,
        Option<&'static ShieldDamage>,
        Option<&'static Absorption>,
    ),
    training: (
        Option<&'static Weapon>,
        Option<&'static WeaponSkills>,
        Option<&'static ArmorSkill>,
    ),
    traits: Option<&'static Traits>,
    equipped: Option<&'static Equipped>,
    statuses: Option<&'static Statuses>,
    bonuses: Option<&'static Bonuses>,
    pools: Option<&'static Pools>,
}

/// The changes to components that follow from a rebuild.
#[derive(Default)]
pub(in crate::combat) struct Rebuilt {
    /// The new health, mana, AG and SD, where their maximum has changed.
    pub resized: [Option<Pool>; 4],
    pub has_new_maxima: bool,
    pub has_new_triggers: bool,
    pub has_new_cycle: bool,
    /// Whether the entity has statuses, timers or pools, which need scheduled updates.
    pub needs_updates: bool,
}

/// Returns the level at which `bonus` works, or `None` while it is locked or lacks its weapon.
#[inline]
pub(in crate::combat) fn get_bonus_level(
    bonus: &Bonus,
    weapon_skill: Option<(EliteSkill, u32)>,
    armor_level: u32,
) -> Option<u32> {
    let level = match bonus.skill {
        None => return Some(0),
        Some(EliteSkill::Armor) => armor_level,
        Some(skill) => weapon_skill.filter(|held| held.0 == skill)?.1,
    };
    (level >= bonus.unlock).then_some(level)
}

impl Stats {
    /// Rebuilds the entry at `index`. `variables` are the values of the game's registered conditions.
    pub(in crate::combat) fn rebuild_entry(
        &mut self,
        index: usize,
        sources: &SourcesItem,
        combatant: Combatant,
        variables: &[(Symbol, f64)],
    ) -> Rebuilt {
        let fight_index = self.find_fight_index(combatant.fight);
        self.leave_fight(index);
        let (entry, rules) = (&mut self.entries[index], &*self.fights[fight_index].rules);
        entry.details.is_clock_reset |=
            entry.flags.is_combatant && entry.fight_index as usize != fight_index;
        entry.combatant = combatant;
        copy_state(entry, sources, rules);
        let mut maxima = sources
            .statuses
            .map(|statuses| statuses.maxima.clone())
            .unwrap_or_default();
        let pools = [entry.health, entry.mana, entry.details.ag, entry.shield];
        let base = &mut entry.details.base;
        write_base(base, sources, rules, variables);
        for (stat, pool) in MAXIMA.into_iter().zip(&pools) {
            maxima.recover_record(&entry.details.maxima, stat, pool);
            base.set(stat, maxima.get_base(stat, pool));
        }
        let has_new_triggers = sync_triggers(&mut entry.details.bonuses, sources);
        let known_cycles = entry.details.terms.cycles.clone();
        collect_terms(entry, sources);
        entry.flags = compute_flags(entry, sources);
        self.join_fight(index, fight_index);

        let entry = &self.entries[index];
        let circumstances = Circumstances::default();
        let mut values = entry.details.base.clone();
        let context = Context::new(self, entry, &circumstances);
        context.apply_terms(
            &entry.details.terms,
            &entry.details.base,
            &mut values,
            |_| true,
            false,
        );
        self.entries[index].values = values;

        let entry = &self.entries[index];
        let context = Context::new(self, entry, &circumstances);
        let (health, mana, ag, shield, _) = sources.vitals;
        let is_present = [
            health.is_some(),
            mana.is_some(),
            ag.is_some(),
            shield.is_some(),
        ];
        let resized = [0, 1, 2, 3].map(|slot| {
            let (stat, pool) = (MAXIMA[slot], pools[slot]);
            let (base, max) = (entry.details.base.get(stat), context.get_stat(stat));
            let is_affected =
                is_present[slot] && base.is_finite() && (max != base || max != pool.max);
            is_affected
                .then(|| maxima.resize_pool(stat, pool, base, max))
                .filter(|resized| *resized != pool)
        });
        let states = sources.pools.iter().flat_map(|pools| pools.0.values());
        let limits: SmallVec<[f64; 4]> = states
            .map(|state| context.get_stat(Stat::Named(state.max_stat)))
            .collect();

        let entry = &mut self.entries[index];
        let mirrors = [
            &mut entry.health,
            &mut entry.mana,
            &mut entry.details.ag,
            &mut entry.shield,
        ];
        for (mirror, resized) in mirrors.into_iter().zip(resized) {
            *mirror = resized.unwrap_or(*mirror);
        }
        for ((_, pool), max) in entry.details.pools.iter_mut().zip(limits) {
            pool.set_max(max);
        }
        let has_new_maxima = sources
            .statuses
            .map_or(!maxima.is_empty(), |statuses| statuses.maxima != maxima);
        entry.details.maxima = maxima;
        Rebuilt {
            resized,
            has_new_maxima,
            has_new_triggers,
            has_new_cycle: entry.details.terms.cycles != known_cycles,
            needs_updates: entry.flags.has_triggers
                || !entry.details.statuses.is_empty()
                || !entry.details.pools.is_empty(),
        }
    }
}

fn copy_state(entry: &mut Entry, sources: &SourcesItem, rules: &CombatRules) {
    let (health, mana, ag, shield, absorption) = sources.vitals;
    let details = &mut *entry.details;
    entry.health = health.map_or(default(), |health| health.0);
    entry.mana = mana.map_or(default(), |mana| mana.0);
    entry.shield = shield.map_or(default(), |shield| shield.pool);
    entry.absorption = absorption.map_or(0.0, |absorption| absorption.0);
    details.ag = ag.map_or(default(), |ag| ag.0);

    let (weapon, skills, armor) = sources.training;
    let skill = weapon.unwrap_or(&Weapon::FIST).family.to_skill();
    let get_level = |skill| {
        rules
            .elite
            .get_effective_level(skills.map_or(1, |skills| skills.get_level(skill)))
    };
    details.weapon_skill = skill.map(|skill| (skill, get_level(skill)));
    details.armor_level = rules
        .elite
        .get_effective_level(armor.map_or(1, |armor| armor.0));

    details.tags.clear();
    details
        .tags
        .extend(sources.traits.iter().flat_map(|traits| &traits.tags));
    details.tags.sort_unstable();
    details.tags.dedup();
    details.statuses.clear();
    for status in sources.statuses.iter().flat_map(|statuses| statuses.iter()) {
        let tags = status.tags().iter().map(|tag| tag.as_str().into());
        details.statuses.extend(
            tags.chain([status.name.clone()])
                .map(|name| (name, status.stacks)),
        );
    }
    details.pools.clear();
    let pools = sources.pools.iter().flat_map(|pools| pools.iter());
    details.pools.extend(pools.map(|(name, pool)| {
        (
            name,
            Pool {
                current: clamp_damage(pool.current),
                max: pool.max,
            },
        )
    }));
}

fn write_base(
    base: &mut StatValues,
    sources: &SourcesItem,
    rules: &CombatRules,
    variables: &[(Symbol, f64)],
) {
    sources.attacker.write_to(base);
    sources.other.write_to(base);
    base.shield_share_increase = sources.vitals.3.map_or(0.0, |shield| shield.share_increase);
    base.named.clear();
    let defaults = rules
        .stats
        .iter()
        .map(|(&name, definition)| (name, definition.default));
    let pools = sources.pools.iter().flat_map(|pools| pools.0.values());
    let stated = sources.traits.iter().flat_map(|traits| &traits.stats);
    let all = defaults
        .chain(pools.map(|state| (state.max_stat, state.pool.max)))
        .chain(stated.map(|(&name, &value)| (name, value)))
        .chain(variables.iter().copied());
    for (name, value) in all {
        let definition = rules.stats.get(&name).copied().unwrap_or_default();
        base.set(
            Stat::Named(name),
            value.max(definition.min).min(definition.max),
        );
    }
}

/// Sets `mirror` to the entity's bonuses followed by the triggers of its current sources, each with
/// the state that it had. Returns whether that differs from the entity's [`Bonuses`].
fn sync_triggers(mirror: &mut Bonuses, sources: &SourcesItem) -> bool {
    let old = sources.bonuses.map_or(&[][..], |bonuses| &bonuses.slots);
    mirror.last_block = sources.bonuses.and_then(|bonuses| bonuses.last_block);
    mirror.slots.clear();
    mirror
        .slots
        .extend(old.iter().filter(|slot| slot.origin.is_none()).cloned());
    let granted: BTreeMap<_, _> = old
        .iter()
        .filter_map(|slot| Some((slot.origin.as_ref()?, slot)))
        .collect();
    let mut counts = BTreeMap::<Arc<str>, u32>::new();
    let mut add = |name: &str, triggers: &[Bonus], source: Option<Entity>| {
        for trigger in triggers {
            let name = Arc::<str>::from(name);
            let index = counts
                .entry(name.clone())
                .and_modify(|count| *count += 1)
                .or_default();
            let origin = Origin {
                name,
                index: *index,
            };
            let mut slot = match granted.get(&origin) {
                Some(&slot) if *slot.bonus == *trigger => slot.clone(),
                _ => BonusSlot::new(Arc::new(trigger.clone()), Some(origin)),
            };
            slot.source = source;
            mirror.slots.push(slot);
        }
    };
    sources
        .traits
        .iter()
        .for_each(|traits| add("Trigger", &traits.triggers, None));
    for equipped in sources.equipped.iter() {
        equipped
            .iter()
            .for_each(|(_, gear)| add(&gear.name, &gear.triggers, None));
        for set in equipped.list_complete_sets() {
            add(&set.name, &set.triggers, None);
        }
    }
    for status in sources.statuses.iter().flat_map(|statuses| statuses.iter()) {
        add(&status.name, status.triggers(), Some(status.source));
    }
    let is_same = |(new, old): (&BonusSlot, &BonusSlot)| {
        Arc::ptr_eq(&new.bonus, &old.bonus) && new.source == old.source
    };
    mirror.slots.len() != old.len() || !mirror.slots.iter().zip(old).all(is_same)
}

fn collect_terms(entry: &mut Entry, sources: &SourcesItem) {
    let mut terms = core::mem::take(Arc::make_mut(&mut entry.details.terms));
    let plain = Rule::default();
    terms.clear();
    for modifier in sources.traits.iter().flat_map(|traits| &traits.modifiers) {
        terms.push_modifier(&"Innate".into(), modifier, &plain, None);
    }
    for equipped in sources.equipped.iter() {
        let items = equipped
            .iter()
            .map(|(_, gear)| (&gear.name, &gear.modifiers));
        let sets = equipped
            .list_complete_sets()
            .into_iter()
            .map(|set| (&set.name, &set.modifiers));
        for (name, modifiers) in items.chain(sets) {
            modifiers
                .iter()
                .for_each(|modifier| terms.push_modifier(name, modifier, &plain, None));
        }
    }
    sources
        .statuses
        .iter()
        .for_each(|statuses| push_statuses(&mut terms, statuses));
    push_bonuses(&mut terms, entry);
    terms.build_groups(|name| entry.get_pool(name).is_some());
    *Arc::make_mut(&mut entry.details.terms) = terms;
}

fn push_statuses(terms: &mut Terms, statuses: &Statuses) {
    for stacks in statuses.iter_stacks() {
        // The stacks' boosts are summed first, so that a reduction's limit applies to their sum.
        let mut boosts = SmallVec::<[(Stat, f64); 4]>::new();
        for status in stacks.get_counted() {
            for &(stat, amount) in &status.boosts {
                match boosts.iter_mut().find(|boost| boost.0 == stat) {
                    Some(boost) => boost.1 += amount,
                    None => boosts.push((stat, amount)),
                }
            }
            if let Some(details) = &status.details {
                let scale = Some(details.scale).filter(|&scale| scale != 1.0);
                let rule = Rule {
                    bindings: details.bindings.clone(),
                    scale,
                    ..default()
                };
                for modifier in &details.modifiers {
                    terms.push_modifier(&status.name, modifier, &rule, Some(status.source));
                }
            }
        }
        let status = stacks.get_strongest();
        for (stat, amount) in boosts {
            terms.push(
                &status.name,
                stat,
                (ModifierKind::Add, amount),
                None,
                Some(status.source),
            );
        }
    }
}

fn push_bonuses(terms: &mut Terms, Entry { details, .. }: &Entry) {
    for (index, slot) in details.bonuses.slots.iter().enumerate() {
        let bonus = &*slot.bonus;
        let Some(level) = get_bonus_level(bonus, details.weapon_skill, details.armor_level) else {
            continue;
        };
        for modifier in bonus
            .effects
            .iter()
            .filter_map(|effect| effect.to_modifier())
        {
            let mut rule = Rule {
                is_gem: bonus.gem,
                ..default()
            };
            match bonus.kind {
                BonusKind::Passive | BonusKind::Conditional => rule.when.clone_from(&bonus.when),
                BonusKind::Stacking(_) => rule.stacks_of = Some(index),
                BonusKind::Proc(_) | BonusKind::Cooldown(_) => continue,
            }
            if let Some(attributes) = slot.get_formula_level(level).map(Attributes::from_level) {
                modifier.visit_variables(&mut |variable| {
                    attributes
                        .get(variable)
                        .into_iter()
                        .for_each(|value| rule.bindings.insert(variable, value));
                });
            }
            terms.push_modifier(&slot.name().into(), &modifier, &rule, slot.source);
        }
    }
}

fn compute_flags(Entry { details, .. }: &Entry, sources: &SourcesItem) -> EntryFlags {
    let mut flags = EntryFlags {
        has_health: sources.vitals.0.is_some(),
        is_combatant: sources.combatant.is_some() || sources.is_fight,
        is_disabled: sources.is_disabled,
        has_triggers: !details.bonuses.slots.is_empty(),
        retaliates: details.base.item_reflection > 0.0 || details.base.thorns_levels > 0.0,
        ..default()
    };
    for group in &details.terms.groups {
        use Stat::{
            AttackSpeed, DamageDealt, DamageReduction, DamageTaken, ElementResistance, Immune,
            MoveSpeed,
        };
        flags.has_dynamic_terms |= group.is_dynamic;
        flags.depends_on_hit |= group.is_dynamic && !matches!(group.stat, AttackSpeed | MoveSpeed);
        flags.has_hit_modifiers |= matches!(
            group.stat,
            DamageDealt | DamageTaken | DamageReduction | Immune | ElementResistance
        );
        flags.retaliates |= matches!(
            group.stat,
            Stat::Reflection | Stat::ItemReflection | Stat::ThornsLevels
        );
    }
    flags
}
