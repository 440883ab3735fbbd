//! Expands a character into an actor with explicit stats and abilities.

use super::buff_adjustments::list_named_gains;
use super::{Buffs, Character, Figure, Pet, breakdown::Breakdown, loadout::Loadout};
use crate::combat::{
    Block, Chances, Defense, MuLevel, Offense, Periodic, Rates, Regeneration, Status,
};
use crate::content::{Ability, Actor, Cue, Harm, MuStats, SkillDamage, Strike, Tactics};
use crate::rules::{Amount, Attributes};

/// A party renews its buffs, so they last as long as any level.
const PARTY_BUFF_SECONDS: f64 = 86_400.0;

impl Actor {
    /// Returns a copy of the actor with its `character` resolved into stats and abilities.
    pub fn expanded(&self) -> Self {
        let mut actor = self.clone();
        if let Some(character) = actor.character.take() {
            actor = character.expand_actor(actor);
            if let Some((stats, explicit)) = actor.mu.as_mut().zip(self.mu.as_ref()) {
                stats.apply_overrides(explicit);
            }
        }
        actor
    }
}

impl Character {
    /// Returns `actor` with the character's stats, skills and models wherever it sets none.
    fn expand_actor(&self, mut actor: Actor) -> Actor {
        let loadout = Loadout::from_character(self);
        let breakdown = loadout.build_breakdown();
        let default_actor = Actor::default();

        let (mut abilities, _) = loadout.build_skill_bar(self.buffs);
        let mut statuses = Vec::new();
        for ability in &mut abilities {
            if self.class.buffs.contains(ability) {
                ability.gains = list_named_gains(ability);
                statuses.extend_from_slice(&ability.gains);
            }
        }
        let buff_adjustments = self.resolve_buff_adjustments(&statuses);
        for ability in &mut abilities {
            resolve_skill_damage(ability, &breakdown, &loadout.attributes);
        }
        if self.buffs == Buffs::Party {
            self.add_party_buffs(&mut statuses);
        }
        let class_ability_count = abilities.len();
        abilities.append(&mut actor.abilities);
        if actor.tactics.rotation.is_empty() && actor.tactics.cycle.is_empty() {
            let added = &abilities[class_ability_count..];
            actor.tactics = self.build_tactics(&abilities, added, actor.tactics);
        }
        if let Some(item) = loadout.pet
            && let Some(pet) = &item.attacks
        {
            abilities.push(create_pet_attack(pet, &loadout.get_item_attributes(item)));
        }

        actor.abilities = abilities;
        actor.statuses.extend(statuses);
        actor.bonuses.extend(self.gems.iter().cloned());
        actor.triggers.extend_from_slice(&breakdown.triggers);
        actor.mu = Some(MuStats {
            buff_adjustments,
            ..self.build_mu_stats(&loadout, &breakdown)
        });
        actor.mount = actor.mount.or_else(|| loadout.mount?.model.clone());
        actor.pet = actor.pet.or_else(|| loadout.pet?.model.clone());
        if actor.name.is_empty() {
            actor.name.clone_from(&self.class.name);
        }
        if actor.model == default_actor.model {
            actor.model = self.class.model.clone();
        }
        if actor.speed == default_actor.speed && breakdown.compute_value(Figure::WalkSpeed) > 0.0 {
            actor.speed = breakdown.compute_value(Figure::WalkSpeed).min(50.0);
        }
        actor
    }

    /// Orders buffs first, then `added`, and the plain attack last, for when mana and AG run out.
    fn build_tactics(&self, bar: &[Ability], added: &[Ability], base: Tactics) -> Tactics {
        let class = &self.class;
        let has = |name: &&String| bar.iter().any(|ability| ability.name == **name);
        let buffs = class.buffs.iter().filter(|buff| !buff.gains.is_empty());
        let added = added.iter().filter(|ability| ability.cue == Cue::Ready);
        let preferred = buffs.chain(added).map(|ability| &ability.name);
        let rotation = preferred.chain(&class.rotation).chain([&class.attack.name]);
        let rotation = rotation.filter(has);
        let has_skill = class.rotation.iter().any(|name| has(&name));
        let has_cycle = class.cycle.iter().all(|name| has(&name));
        Tactics {
            rotation: rotation.filter(|_| has_skill).cloned().collect(),
            cycle: class.cycle.iter().filter(|_| has_cycle).cloned().collect(),
            ..base
        }
    }

    fn add_party_buffs(&self, statuses: &mut Vec<Status>) {
        for class in &self.party {
            let caster = Loadout::from_ally(self, class).attributes;
            let shared = class.buffs.iter().filter(|buff| buff.party);
            for status in shared.flat_map(list_named_gains) {
                if statuses.iter().all(|own| own.name != status.name) {
                    statuses.push(bind_to_caster(&status, &caster));
                }
            }
        }
    }

    fn build_mu_stats(&self, loadout: &Loadout, breakdown: &Breakdown) -> MuStats {
        use Figure as F;
        let value = |figure| breakdown.compute_value(figure);
        let share = |figure| value(figure).min(1.0);
        let wizardry = [value(F::MinWizardry), value(F::MaxWizardry)];
        let block = Block {
            full: share(F::BlockChance),
            parry: share(F::ParryChance),
            ..Block::default()
        };
        MuStats {
            player: true,
            level: MuLevel {
                level: self.level,
                master: self.master_level,
            },
            attributes: loadout.attributes,
            health: Some(value(F::Life).max(1.0)),
            shield: value(F::Sd).into(),
            mana: value(F::Mana).into(),
            ag: value(F::Ag).into(),
            regeneration: Regeneration {
                ag_share: value(F::AgRecovery),
                ..Regeneration::default()
            },
            mana_potions: true,
            rates: Some(Rates {
                attack_pvm: value(F::AttackRate),
                defense_pvm: value(F::DefenseRate),
                attack_pvp: value(F::AttackRatePvp),
                defense_pvp: value(F::DefenseRatePvp),
            })
            // A class without rates always hits, instead of almost never.
            .filter(|rates| *rates != Rates::default()),
            chances: Chances {
                critical: share(F::CriticalChance),
                excellent: share(F::ExcellentChance),
                ignore_defense: share(F::IgnoreDefenseChance),
                double: share(F::DoubleChance),
            },
            offense: Offense {
                physical: [value(F::MinDamage), value(F::MaxDamage)],
                wizardry,
                curse: wizardry,
                fenrir: value(F::FenrirDamage),
                wizardry_multiplier: 1.0 + value(F::Rise) / 100.0,
                curse_multiplier: 1.0 + value(F::CurseRise) / 100.0,
                two_weapons: loadout.has_two_weapons(),
                weapon_mastery: value(F::WeaponMastery),
                damage_multiplier: value(F::DamageDealt),
                skill_multiplier: Some(value(F::SkillMultiplier))
                    .filter(|&m| m > 0.0)
                    .unwrap_or(1.0),
                dinorant: loadout
                    .iter_items()
                    .any(|item| item.strengthens_plain_attacks),
                combo_bonus: value(F::ComboBonus),
                ..Offense::NEUTRAL
            },
            defense: Defense {
                impenetrable: value(F::Impenetrable),
                armor_decrease: share(F::ArmorDecrease),
                damage_taken: value(F::DamageTaken),
                ..Defense::new(value(F::Defense))
            },
            block: (block != Block::default()).then_some(block),
            reflection: value(F::Reflection).min(10.0),
            resonance: self.resonance,
            adjustments: Some(self.resolve_adjustments()),
            attack_speed: value(F::AttackSpeed).clamp(1.0, 5000.0),
            magic_speed: value(F::MagicSpeed).clamp(1.0, 5000.0),
            ..MuStats::default()
        }
    }
}

/// Evaluates the skill's formulas and adds each tree node's bonus, truncated.
fn resolve_skill_damage(ability: &mut Ability, breakdown: &Breakdown, attributes: &Attributes) {
    let nodes = breakdown.get_skill_parts(&ability.name).iter();
    let added: f64 = nodes.map(|node| node.amount.trunc()).sum();
    for strike in &mut ability.strikes {
        if let Harm::Skill(skill) = &mut strike.damage {
            skill.damage = (skill.damage.of(attributes) + added).into();
            skill.multiplier = skill.multiplier.of(attributes).into();
            skill.flat_bonus = skill.flat_bonus.of(attributes).into();
        }
    }
}

fn create_pet_attack(pet: &Pet, attributes: &Attributes) -> Ability {
    let [low, high] = pet.damage.each_ref().map(|end| end.of(attributes));
    let skill = SkillDamage {
        offense: Some(Offense {
            normal_hit_divisor: pet.normal_hit_divisor,
            ..Offense::physical(low, high)
        }),
        chances: Chances {
            critical: pet.critical,
            ..Chances::default()
        },
        ..SkillDamage::default()
    };
    Ability {
        cue: Cue::Alongside,
        cooldown: (1.5 - pet.speed.of(attributes) / 100.0).max(0.1),
        strikes: vec![Strike {
            damage: Harm::Skill(skill),
            ..Strike::default()
        }],
        ..pet.ability.clone()
    }
}

/// Returns `status` with its amounts evaluated for `caster`, whose stats differ from the target's.
fn bind_to_caster(status: &Status, caster: &Attributes) -> Status {
    let mut status = Status {
        seconds: PARTY_BUFF_SECONDS.into(),
        seconds_on_players: None,
        ..status.clone()
    };
    let ticks = status.periodic.iter_mut().map(|periodic| {
        let (Periodic::Damage(amount)
        | Periodic::OfHit(amount)
        | Periodic::OfHealth(amount)
        | Periodic::Heal(amount)) = periodic;
        amount
    });
    // The target applies the status to itself, so the caster's attributes must be substituted here.
    let reads_caster = |amount: &&mut Amount| {
        (amount.iter_variables()).all(|variable| caster.get(variable).is_some())
    };
    let modifiers = (status.modifiers.iter_mut())
        .flat_map(|modifier| [&mut modifier.add, &mut modifier.share, &mut modifier.times]);
    let boosts = status.boosts.values_mut();
    let pvp_boosts = status.boosts_on_players.values_mut();
    let amounts = boosts.chain(pvp_boosts).chain(ticks).chain(modifiers);
    for amount in amounts.filter(reads_caster) {
        *amount = Amount::fixed(amount.of(caster));
    }
    status
}
