//! The table of what each field requires in order to have an effect.

use super::context::{Context, Frame};
use super::predicates::{
    deals_damage, depends_on_level, depends_on_stats, has_recipient, is_deferred, uses_elite_level,
};
use crate::combat::Trigger::{FatalHit, Hit, Hurt, Kill};
use crate::combat::{
    Adjustments, Area, Block, Bonus, BonusKind, Chances, Condition, Cooldown, Defense, Effect,
    Filter, Offense, Periodic, Potions, Proc, Rates, Regeneration, Shots, Stat, Status, Trigger,
    Weapon,
};
use crate::content::class::{Buffs, Character, Class, Item, Pet};
use crate::content::validate::capabilities::{
    ACTS, ADVENTURER, AG, ANY_HIT, ATTACK_PACE, CLASS, COMBO_FINISHER, COMBO_OPENER, CURSE, DRAW,
    ELITE_HIT, FENRIR, FORMULA_HIT, HITTABLE, MAGIC, MAGIC_PACE, MANA, MATERIAL_MODIFIER, MOB_HIT,
    MOVES, MU_HIT, PHYSICAL, PLAIN_HIT, PLAYER, PLAYER_SHOT, POTION_HIT, PROJECTILE, RATES, SD,
    SUMMONS, UNMULTIPLIED_SKILL, WIZARDRY,
};
use crate::content::{
    Ability, Actor, Adventurer, Arm, Block as ModelBlock, BodyPlan, Bone, Cue, Endless, Goals,
    Harm, Held, Level, Missile, MobTraits, Model, MuStats, Phase, Proportions, Shape, Shield,
    SkillDamage, Strike, Summon, SummonTrigger, Tactics, Wave,
};
use crate::rules::Attributes;
use crate::rules::elite::{ArmorPiece, EliteRules, Enchantments, WeaponFamily};
use crate::rules::mu::MuRules;
use crate::stats::{Modifier, ResourcePool};

pub(super) struct Rule {
    /// Returns the subject of the warning if the rule applies to the value.
    pub select: fn(&Frame) -> Option<&'static str>,
    /// Returns `None` if the context is insufficient.
    pub is_met: fn(&Context) -> Option<bool>,
    /// Returns the rest of the warning's cause, and its help.
    pub describe: fn(&Context) -> Option<[String; 2]>,
}

/// `Type { a b }` selects fields that differ from their defaults, `Type(A B)` variants, and
/// `Type "subject"` every value of the type.
macro_rules! select {
    ($frame:ident, $owner:ident { $($field:ident)+ }) => {
        $frame.parent.and_then(|parent| parent.value.downcast_ref::<$owner>()).and_then(|owner| {
            match $frame.field {
                $(stringify!($field) if owner.$field != $owner::default().$field => {
                    Some(concat!("`", stringify!($field), "`"))
                })+
                _ => None,
            }
        })
    };
    ($frame:ident, $owner:ident ( $($variant:ident)+ )) => {
        match $frame.value.downcast_ref::<$owner>() {
            $(Some($owner::$variant { .. }) => Some(concat!("`", stringify!($variant), "`")),)+
            _ => None,
        }
    };
    ($frame:ident, $owner:ident $subject:literal) => {
        $frame.value.is::<$owner>().then_some($subject)
    };
}

/// Each rule is `selectors => requirement, cause, help;`. A text may have format arguments after it.
macro_rules! rules {
    (|$context:ident| $(
        $($owner:ident $selector:tt),+ => $is_met:expr,
        $cause:literal $(($($cause_argument:expr),+))?, $help:literal $(($($help_argument:expr),+))?;
    )+) => {
        &[$(Rule {
            select: |frame| None$(.or_else(|| select!(frame, $owner $selector)))+,
            is_met: |$context| Some($is_met),
            describe: |#[allow(unused_variables)] $context| Some([
                format!($cause $($(, $cause_argument)+)?),
                format!($help $($(, $help_argument)+)?),
            ]),
        }),+]
    };
}

/// Of the rules for one value, the first that fails is reported.
pub(super) static RULES: &[Rule] = rules! { |c|
    // Levels
    Level { survive }, Goals { win_rate } => !c.get_level()?.practice,
        "has no effect in a practice level, which has no victory", "remove it, or `practice`";
    Level { match_scales } => c.summary?.mixes_scales || c.get_level()?.practice,
        "has no effect: all the actors are on one scale, MU's or Elite's", "remove it";
    Wave { pause after heals } => !c.is_first::<Wave>()? || c.get_level()?.endless.is_some(),
        "has no effect on the first wave, which spawns immediately", "write it on the next wave";
    Wave { pause } => c.find::<Wave>().map(|wave| wave.after.is_none_or(|after| wave.pause < after))?,
        "has no effect: `after` always spawns the wave sooner", "make `pause` shorter than `after`";
    Endless { levels } => (c.get_level()?.waves.iter().flat_map(|wave| &wave.spawns))
            .any(|spawn| uses_elite_level(&spawn.who)),
        "has no effect: it raises Elite mobs, and the waves have none", "use `count`";
    MuRules { duel chaos_castle } => c.summary?.has_pvp || c.get_level()?.practice,
        "has no effect: no two players fight each other", "remove it";
    MuRules { duel } => c.summary?.has_classic_pvp || !c.find::<MuRules>()?.shields || c.get_level()?.practice,
        "has no effect: it applies to players without SD, and all have SD",
        "add `shields: false` for classic PvP";
    EliteRules { throttle_hits_per_second throttle_seconds } => c.find::<EliteRules>()?.throttle,
        "has no effect while `throttle` is false", "remove it, or write `throttle: true`";

    // Kinds of actor
    Phase { level } => !c.is_class()?,
        "has no effect in a phase of a class character", "use `health_multiplier` and `damage_multiplier`";
    Actor { level } => !c.is_class()? || uses_elite_level(c.find()?) || c.get_actor()?.adventurer.is_some()
            || !(c.is_character_field_written("level")? || c.is_character_field_written("master_level")?),
        "has no effect: the level in `character` replaces it", "write only one of them";
    Actor { level }, Phase { level } => c.is_class()? || !c.get_actor()?.is_mu() || uses_elite_level(c.find()?),
        "has no effect on an MU monster: it is the Elite level", "write `mu: (level: (level: N))`";
    Actor { dynamic_level } => c.get_actor()?.is_elite_mob(),
        "works only on an Elite mob", "remove it, and set the actor's level";
    Actor { dynamic_level } => c.has_opponent_with(ADVENTURER)?,
        "has no effect: it follows the level of adventurers, and no enemy is one", "set `level` instead";
    Actor { level } => !c.get_actor()?.is_elite_mob() || !c.inherits_level()?,
        "has no effect: `inherit_level` replaces it", "remove one of them";
    Actor { level } => !c.get_actor()?.is_elite_mob() || !c.get_actor()?.dynamic_level || !c.has_opponent_with(ADVENTURER)?,
        "has no effect: `dynamic_level` replaces it", "remove one of them";
    Actor { mob }, Phase { mob } => c.get_actor()?.is_elite_mob() || c.has_capabilities(SUMMONS)?,
        "has no effect on an adventurer or an actor with MU health", "remove it";
    MobTraits { scaled natural family damage_modifiers gives_xp } => c.get_actor()?.is_elite_mob(),
        "has no effect on an adventurer or an actor with MU health", "remove it";
    MobTraits { normalized regional } => !c.stage?.mob.scaled || c.has_capabilities(SUMMONS)?,
        "has no effect: `scaled` replaces it", "remove one of them";
    MuStats { health } => c.get_actor()?.adventurer.is_none(),
        "has no effect on an adventurer, whose health comes from its Armor level", "use `health_multiplier`";
    MuStats "`mu`" => c.find_unreset_class_field().is_none(),
        "cannot reset `{}` of a class to its default" (c.find_unreset_class_field()?),
        "change the class instead: `character: (class: (like: \"elf\", traits: [...]))`";

    // Scenery, and passive and immobile actors
    Actor { health_multiplier absorption phases immortal resistances }, MobTraits { family damage_modifiers gives_xp },
    Potions { resistance }, Adventurer { shield xp_perk plain_armor }, Adjustments { class from_players },
    MuStats { shield shield_share_increase defense block reflection }, Regeneration { shield_share },
    Rates { defense_pvm defense_pvp }, ArmorPiece { level material },
    Enchantments { protection projectile_protection blast_protection fire_protection thorns },
    Stat(DefenseRate Defense DefenseShare SoulBarrier Reflection BlockChance DamageTaken DamageTakenFromSource
        DamageReduction MaxHealth MaxHealthShare Resistance Immune ElementResistance MaxSd DefenseRatePvp DefensePvm
        DefensePvp DefenseMultiplier Impenetrable ArmorDecrease DamageTakenMultiplier ParryChance PartialBlockChance
        ShieldDefense SdShareIncrease ItemReflection GearScore ThornsLevels),
    Status { periodic } => c.has_capabilities(HITTABLE)?,
        "has no effect on scenery, which cannot be hit", "remove it, or `scenery`";
    Ability { heals absorption } => c.find::<Ability>()?.party || c.has_capabilities(HITTABLE)?,
        "has no effect on scenery, which cannot be hit", "write `party: true` to heal its allies";
    Cue(WhenHit) => c.has_capabilities(HITTABLE)?,
        "never happens to scenery, which cannot be hit", "write `cue: Ready`";
    Ability "this ability" => c.has_capabilities(ACTS)? || (c.is_concurrent_ability()? && c.find::<Ability>()?.strikes.is_empty()),
        "is never used by a passive actor", "remove it, or `tactics.passive`";
    Tactics { sight keep_away alertness rotation cycle } => !c.find::<Tactics>()?.passive,
        "has no effect on a passive actor", "remove it, or `passive`";
    Tactics { keep_away }, Ability { leap mobility }, Stat(MoveSpeed), Effect(MoveSpeed) => c.has_capabilities(MOVES)?,
        "has no effect on an actor whose `speed` is 0", "remove it, or raise `speed`";
    Stat(AttackSpeed Stunned), Effect(AttackSpeed) => c.has_capabilities(ACTS)?,
        "has no effect on a passive actor", "remove it, or `tactics.passive`";

    // Offense. For a status, `c.has` is about its bearer.
    Actor { damage_multiplier }, Phase { damage_multiplier } => c.has_capabilities(FORMULA_HIT)?,
        "multiplies nothing: the actor has no attack, or deals only `Raw` damage", "change the `Raw` amount, or use `Hit`";
    MuStats { chances },
    Offense { final_bonus pvp_bonus }, Rates { attack_pvm attack_pvp },
    Adjustments { to_monsters to_extra_targets to_armored to_half_armored to_players matchups },
    Stat(DamageDealt CriticalChance ExcellentChance IgnoreDefenseChance DoubleChance AttackRate AttackRatePvm
        AttackRatePvp FinalBonus PvpBonus) =>
            c.has_capabilities(FORMULA_HIT)? || c.find::<Modifier>().is_some_and(|modifier| modifier.element.is_some()),
        "has no effect without an attack, or on `Raw` damage", "give the actor a strike of `Hit`, `Plain` or `Skill`";
    Chances { ignore_defense }, Stat(IgnoreDefenseChance) => c.has_capabilities(MU_HIT.union(MOB_HIT))? || c.has_opponent_with(CLASS)?,
        "has no effect on a player's Elite hits, except against a class", "use another chance, or a `Plain` or `Skill` strike";
    MuStats { piercing }, Stat(SdShareDecrease SdBypassChance) => c.has_capabilities(ANY_HIT)?,
        "has no effect: the actor deals no damage", "remove it";
    Potions { strength weakness }, Stat(Strength Weakness) => c.has_capabilities(POTION_HIT)?,
        "has no effect without a `Hit` or `Shot` strike", "use `damage_multiplier`, or the boost `DamageDealt`";
    MuStats { level } => c.get_actor()?.is_mu() || c.has_capabilities(MU_HIT)?,
        "has no effect on an Elite actor without a `Plain` or `Skill` strike", "set the actor's own `level`";
    Offense { critical_bonus excellent_bonus normal_hit_divisor greater_damage damage_multiplier combo_bonus },
    Stat(Damage CriticalBonus FullCriticalBonus ExcellentBonus NormalHitDivisor DamageMultiplier ComboBonus) => c.has_capabilities(MU_HIT)?,
        "has no effect without a `Plain` or `Skill` strike", "use the actor's `damage_multiplier`, or the boost `DamageDealt`";
    MuStats { matched_damage }, Offense { physical two_weapons two_handed_increase weakness weapon_mastery },
    Stat(PhysicalWeakness PhysicalDamage MinDamage MaxDamage TwoHandedIncrease WeaponMastery) => c.has_capabilities(PHYSICAL)?,
        "has no effect without a `Plain` or physical `Skill` strike", "write `damage: Plain` in a strike";
    Offense { physical } => c.is_inside::<SkillDamage>() || c.get_mu_stats()?.matched_damage.is_none(),
        "has no effect: `mu.matched_damage` replaces it", "write `matched_damage: None`";
    Offense { wizardry wizardry_multiplier }, Stat(MinWizardry MaxWizardry WizardryMultiplier) => c.has_capabilities(WIZARDRY)?,
        "has no effect without a wizardry strike", "write `damage: Skill(damage_type: Wizardry)` in a strike";
    Offense { curse curse_multiplier }, Stat(MinCurse MaxCurse CurseMultiplier) => c.has_capabilities(CURSE)?,
        "has no effect without a curse strike", "write `damage: Skill(damage_type: Curse)` in a strike";
    Offense { fenrir }, Stat(FenrirDamage) => c.has_capabilities(FENRIR)?,
        "has no effect without a Fenrir strike", "write `damage: Skill(damage_type: Fenrir)` in a strike";
    Offense { berserker }, Stat(Berserker) => c.has_capabilities(MAGIC)?,
        "has no effect without a wizardry or curse strike", "remove it";
    Offense { skill_multiplier }, Stat(SkillMultiplier) => c.has_capabilities(UNMULTIPLIED_SKILL)?,
        "has no effect without a `Skill` strike that has no `multiplier` of its own", "use `damage_multiplier`";
    Offense { dinorant } => c.has_capabilities(PLAIN_HIT.union(ELITE_HIT))?,
        "has no effect without a `Plain` or Elite strike", "remove it";
    Offense { combo_bonus }, Ability { combo } => c.has_actor_with(COMBO_OPENER)? && c.has_actor_with(COMBO_FINISHER)?,
        "has no effect: a combo needs an `Opener` and a `Finisher`", "set `combo` on three abilities";
    Ability { combo } => c.get_actor()?.mu.as_ref().is_some_and(|mu| mu.offense.combo_bonus > 0.0),
        "has no effect: the actor has no combo bonus", "set `mu.offense.combo_bonus`";
    MuStats { attack_speed } => c.has_capabilities(ATTACK_PACE)?,
        "has no effect without an ability of `pace: Attack(..)`", "set the `pace` of its abilities";
    MuStats { magic_speed } => c.has_capabilities(MAGIC_PACE)?,
        "has no effect without an ability of `pace: Magic(..)`", "set the `pace` of its abilities";
    Offense { pvp_bonus }, Defense { pvp }, Rates { attack_pvp defense_pvp }, Bonus { gem },
    Adjustments { class to_players from_players matchups } => c.has_actor_with(PLAYER)?,
        "has no effect on a monster: it applies between two players", "write `mu: (player: true)`, or remove it";
    Attributes { level strength agility vitality energy command } => c.is_attribute_read()?,
        "has no effect: no formula of this actor reads it", "use its letter in an amount, or write the number itself";
    MuStats { buff_adjustments } => c.get_mu_stats()?.adjustments.is_some(),
        "has no effect without `adjustments`", "add `adjustments: ()`";
    Adjustments "`adjustments`" => !c.is_held_by::<Adjustments>(&["adjustments"])?
            || *c.find::<Adjustments>()? == Adjustments::default() || c.get_mu_stats()?.buff_adjustments.is_none(),
        "is replaced by the rows of `buff_adjustments`, which a class takes from its table",
        "change those rows, or `character.adjustments`";

    // Pools and defense
    MuStats { mana_potions }, Regeneration { mana_share }, Stat(SoulBarrier MaxManaShare) => c.has_capabilities(MANA)?,
        "has no effect on an actor without mana", "set `mu.mana`";
    Regeneration { ag_share ag_flat } => c.has_capabilities(AG)?,
        "has no effect on an actor without AG", "set `mu.ag`";
    Regeneration { next_shield_pulse } => c.find::<Regeneration>()?.next_shield_pulse == 0.0,
        "has no effect: SD starts full, and every hit resets this timer", "set `rules.mu.shield_recovery_delay`";
    Regeneration { next_pulse } => c.has_capabilities(MANA.union(AG))?,
        "has no effect on an actor without mana or AG", "set `mu.mana`";
    MuStats { shield_share_increase }, Regeneration { shield_share } => c.has_capabilities(SD)?,
        "has no effect on an actor without SD", "set `mu.shield`";
    MuStats { shield shield_share_increase piercing }, Regeneration { shield_share } =>
            c.get_level()?.rules.mu.shields,
        "has no effect while `rules.mu.shields` is false", "remove one of them";
    MuStats { rates defense block adjustments buff_adjustments } =>
            !c.get_level()?.match_scales || c.get_actor()?.is_mu() == c.get_level()?.hero.is_mu(),
        "has no effect: `match_scales` drops it from an actor that is not on the hero's scale", "remove one of them";
    Stat(AttackRate DefenseRate AttackRatePvm AttackRatePvp DefenseRatePvp) => c.has_capabilities(RATES)?,
        "has no effect on an actor without rates", "set `mu.rates`";
    Block { shield_defense } => c.get_mu_stats()?.block?.partial > 0.0,
        "has no effect without a chance of a partial block", "set `partial`";
    Block { partial } => c.get_mu_stats()?.block?.shield_defense >= 1.0,
        "removes no damage while `shield_defense` is 0", "set `shield_defense`";

    // Elite gear
    Arm "this weapon" => !c.is_held_by::<Adventurer>(&["adventurer"])? || c.is_first::<Arm>()? || c.is_hero()?,
        "has no effect: only a player switches weapons", "list it first, or remove it";
    Arm { plain } => c.find::<Arm>()?.item.level.is_none(),
        "has no effect: `item.level` replaces it", "remove one of them";
    Weapon { level }, Arm { plain } => c.find::<Arm>()?.item.family != WeaponFamily::Fist,
        "has no effect on a fist", "remove it";
    Weapon { speed } => !c.find::<Weapon>()?.family.is_unarmed_in_melee(),
        "has no effect on a bow, a crossbow or a fist", "set the `pace` or `draw` of its `attack`";
    Weapon { material } => c.is_material_read()? || c.has_opponent_with(MATERIAL_MODIFIER)?,
        "has no effect: it changes neither the speed nor the level of this weapon", "set `level`";
    Shield { durability }, Enchantments { unbreaking } => c.get_actor()?.tactics.alertness > 0.0 || c.is_hero()?,
        "has no effect: an actor whose `alertness` is 0 never raises its shield", "set `tactics.alertness`";
    Enchantments { unbreaking } => c.is_inside::<Shield>(),
        "has no effect except on a shield", "write it in `shield.enchantments`";
    Enchantments { thorns } => c.is_inside::<ArmorPiece>() && c.find::<Enchantments>()?.thorns > 3,
        "has no effect except on armor, above level 3", "write `thorns: 4` or more on armor";
    Enchantments { thorns } => c.get_level()?.rules.elite.elite_enchantments,
        "has no effect while `rules.elite.elite_enchantments` is false", "remove one of them";
    Enchantments { smite } => c.is_inside::<Weapon>() && c.find::<Enchantments>()?.smite > 5,
        "has no effect except on a weapon, above level 5", "use `sharpness`";
    Enchantments { bane_of_arthropods } => c.is_inside::<Weapon>() && c.find::<Enchantments>()?.bane_of_arthropods > 5,
        "has no effect except on a weapon, above level 5", "use `sharpness`";
    Enchantments { smite bane_of_arthropods } => !c.get_level()?.rules.elite.elite_enchantments,
        "has no effect while `rules.elite.elite_enchantments` is true", "add `rules: (elite: (elite_enchantments: false))`";

    // Classes
    Character { party } => c.find::<Character>()?.buffs == Buffs::Party,
        "has no effect without party buffs", "write `buffs: Party`";
    Class { hands } => c.find::<Class>()?.weapons.len() == 2
            || c.find::<Character>()?.weapons.as_ref().is_some_and(|weapons| weapons.len() == 2),
        "has no effect without two weapons", "remove it";
    Item { pieces } => c.is_held_by::<Item>(&["armor"])?,
        "has no effect except on a class's `armor`", "remove it";
    Item { attacks } => c.is_held_by::<Item>(&["pet"])?,
        "has no effect except on a class's `pet`", "use `skills`";
    Item { model } => c.is_held_by::<Item>(&["mount", "pet"])?,
        "has no effect except on a mount or a pet", "change the actor's `model`";
    Item { level } => !c.is_held_by::<Item>(&["weapons"])?,
        "has no effect on a weapon", "use `from_level`";
    Item { level } => c.find::<Item>().map(|item| {
            depends_on_level(&item.add) || depends_on_level(&item.times) || depends_on_level(&item.attacks)
        })?,
        "has no effect: no formula in `add`, `times` or `attacks` reads `L`", "remove it";
    Ability { cue cooldown strikes } => !c.is_inside::<Pet>(),
        "has no effect on a pet's ability", "set the pet's `speed` and `damage`";
    Ability { needs } => c.is_held_by::<Ability>(&["skills", "buffs"])?,
        "has no effect except on a skill or buff of a class or an item", "remove it";

    // Reinforcements
    Summon { on } => c.is_held_by::<Summon>(&["reinforcements"])?,
        "has no effect in an ability, which summons when it is used", "move the summon to the actor's `reinforcements`";
    Summon { inherit_level } => c.find::<Summon>()?.who.is_elite_mob(),
        "works only for an Elite mob", "set the level in `who`";
    Summon "this reinforcement" => c.is_held_by::<Summon>(&["summons"])? || match c.find::<Summon>()?.on {
            SummonTrigger::Once | SummonTrigger::Hit => c.has_capabilities(HITTABLE)?,
            SummonTrigger::Death => c.can_die()?,
            SummonTrigger::CombatEnter | SummonTrigger::Global => !c.get_actor()?.tactics.passive,
        },
        "never spawns: `{:?}` does not happen to this actor while the fight lasts" (c.find::<Summon>()?.on),
        "scenery is not hit, a passive actor does not enter combat, and the hero or an immortal actor does not die";
    Actor { cull_reinforcements } => c.has_capabilities(SUMMONS)? && c.can_die()?,
        "has no effect: the actor never dies with reinforcements alive", "remove it";

    // Abilities
    Ability "this ability" => !c.is_held_by::<Ability>(&["abilities"])? || c.is_in_rotation()? || c.is_hero()?,
        "is never used: `tactics.rotation` leaves it out", "add `{:?}` to the rotation" (c.find::<Ability>()?.name);
    Ability "this ability" => !c.is_held_by::<Ability>(&["abilities"])? || c.find_preferred_attack().is_none() || c.is_hero()?,
        "is never used: `{}` is listed later and is always ready" (c.find_preferred_attack()?.name),
        "give one of them a `cooldown`, or use `tactics.cycle`";
    Ability { pace mobility draw leap combo shared_cooldown } => !c.is_concurrent_ability()?,
        "has no effect on an `Alongside` ability, which runs on its `cooldown` alone", "remove it, or change `cue`";
    Ability { party } => c.find::<Ability>().map(|ability| !ability.gains.is_empty() || ability.heals != 0.0.into())?,
        "has no effect without `gains` or `heals`", "remove it";
    Ability { range } => c.find::<Ability>().map(|ability| ability.party || !ability.strikes.is_empty())? || c.is_concurrent_ability()?,
        "has no effect without `strikes` or `party`", "remove it";

    // Strikes
    Strike { at count arc offset spin walk turn scatter tracks } =>
            !matches!(c.find::<Strike>()?.shape, Shape::Target | Shape::Chain { .. }),
        "has no effect on a `Target` or `Chain`, which goes straight to the target",
        "use a shape with an area, or `hits` and `repeat` for several hits";
    Strike { max_targets } => match c.find::<Strike>()?.shape {
            Shape::Target => false,
            Shape::Projectile(missile) => missile.blast > 0.0 || missile.pierce > 0 || c.find::<Strike>()?.count > 1,
            _ => true,
        },
        "has no effect on a shape that hits one enemy", "use a shape with an area";
    Strike { kind hits leech falloff } => c.find::<Strike>()?.damage != Harm::None,
        "has no effect on a strike of `damage: None`", "remove it";
    Strike { falloff } => matches!(c.find::<Strike>()?.shape, Shape::Circle(_)),
        "has no effect except on a `Circle`", "remove it; a projectile's `blast` always fades";
    Strike { falloff } => !matches!(c.find::<Strike>()?.damage, Harm::Plain | Harm::Skill(_)),
        "does not reduce `Plain` or `Skill` damage", "use a smaller `Circle` inside a `Ring` of less damage";
    Strike { kind } => !matches!(c.find::<Strike>()?.damage, Harm::Raw(_)),
        "selects no protection against `Raw` damage", "remove it, or use `Hit`";
    Strike { pulse spin } => c.find::<Strike>()?.lasts > 0.0,
        "has no effect on a strike that ends as it lands", "set `lasts`";
    Strike { every walk turn } => c.find::<Strike>()?.repeat > 1,
        "has no effect on a strike that appears once", "set `repeat`";
    Strike { count arc spin } => c.is_strike_directional()?,
        "has no effect on a circle, square or ring that is centred on its anchor", "set `offset`";
    Strike { turn } => c.is_strike_directional()? || c.find::<Strike>()?.walk > 0.0,
        "has no effect on a circle, square or ring that is centred on its anchor", "set `offset` or `walk`";
    Strike { arc } => c.find::<Strike>()?.count > 1,
        "has no effect on a single copy", "set `count`; the angle of a `Cone` is its `degrees`";
    Strike { tracks } => c.is_strike_aimed()?,
        "has no effect on a circle, square or ring that is centred on its user", "write `at: Target`";
    Strike { tracks } => c.find::<Strike>().map(|strike| strike.after > 0.0 || strike.repeat > 1)?,
        "has no effect on a strike that appears once, without delay", "set `after` or `repeat`";
    Missile { pierce } => c.find::<Missile>()?.blast == 0.0,
        "has no effect: a projectile with a `blast` ends at the first enemy", "remove one of them";
    Harm(Shot Spell) => !c.get_actor()?.is_elite_mob(),
        "is an ordinary hit when an Elite mob deals it, whatever its number", "write `Hit(..)`";
    SkillDamage { chances } => c.find::<SkillDamage>()?.offense.is_some(),
        "has no effect without the skill's own `offense`", "set the actor's `mu.chances`";

    // Statuses
    Status { every } => c.find::<Status>()?.periodic.is_some(),
        "has no effect without `periodic`", "set `periodic`; the duration is `seconds`";
    Status { element } => !matches!(c.find::<Status>()?.periodic, None | Some(Periodic::Heal(_))),
        "has no effect without `periodic` damage", "remove it; `tags` name a kind of status";
    Status { periodic } => c.can_status_tick()?,
        "has no effect: the status ends before its first tick", "make `every` at most `seconds`";
    Periodic(OfHit) => c.is_applied_by_hit()?,
        "deals nothing: no damaging hit applies this status", "use `Damage` or `OfHealth`";
    Status { max_stacks } => !c.is_held_by::<Status>(&["statuses"])? || c.is_starting_status_repeated()?,
        "has no effect on a starting status, which is applied once", "multiply its amounts instead";
    Status { spares_bosses } => !c.is_own_status()? || c.get_actor()?.boss,
        "has no effect: only this actor gets the status, and it is not a boss", "remove it";
    Status { seconds_on_players boosts_on_players } => c.has_capabilities(PLAYER)?,
        "has no effect: no player gets this status", "use `seconds` and `boosts`";
    Status { seconds } => c.find::<Status>()?.seconds_on_players.is_none() || !c.is_own_status()? || !c.has_capabilities(PLAYER)?,
        "has no effect: only a player gets the status, so `seconds_on_players` replaces it", "remove one of them";
    Stat(DamageTakenFromSource) => !c.is_own_status()?,
        "has no effect on the actor that applies it", "use `DamageTaken`, or inflict the status";

    // Bonuses
    Bonus "this bonus" => c.is_bonus_skill_available()?,
        "is never active: it needs an adventurer who can use the skill `{}`" (c.find::<Bonus>()?.skill?),
        "give the actor that weapon, or write `skill: None` in the bonus";
    Bonus "this bonus" => c.is_untriggered()? || match c.find::<Bonus>()?.on {
            Hit => c.has_capabilities(if c.is_trigger()? { ANY_HIT } else { FORMULA_HIT })?,
            Kill => c.has_capabilities(ANY_HIT)? || c.has_actor_effect(deals_damage)?,
            Hurt | FatalHit | Trigger::HealthBelow(_) => c.has_capabilities(HITTABLE)?,
            _ => true,
        },
        "never fires: `{:?}` does not happen to this actor" (c.find::<Bonus>()?.on),
        "`Hit` needs a strike (in `bonuses`, one that is not `Raw`), `Kill` needs damage, and scenery is not hit";
    Bonus { unlock } => c.find::<Bonus>()?.skill.is_some(),
        "has no effect on a bonus without a `skill`", "set `skill`, or remove it";
    Bonus { on } => !c.is_untriggered()?,
        "has no effect on `Modify`, `AttackSpeed` and `MoveSpeed`, which need no event", "use `Gain` with a status that changes the stat";
    Bonus { target } => c.has_effect(has_recipient)?,
        "has no effect: none of `effects` applies to a selected combatant", "use `Inflict` instead of `Gain`, or remove it";
    Bonus { after } => c.has_effect(is_deferred)?,
        "has no effect on modifiers, or on effects that change the hit itself", "remove it";
    Bonus { element } => c.has_effect(deals_damage)?,
        "has no effect without `Deal`, `DealSplit` or `Area`", "to require an element, write `when: [Element(..)]`";
    Filter { prefer } => c.find::<Filter>()?.count.is_some(),
        "has no effect without `count`", "set `count`";
    Bonus { when } => !c.is_untriggered()? || !matches!(c.find::<Bonus>()?.kind, BonusKind::Stacking(_)),
        "does not limit the stacks that kills add", "write `on: Kill` without `per_kill`";
    Proc { at_most } => c.find::<Bonus>()?.skill.is_some() || c.find::<Proc>().map(|proc| proc.at_most < proc.chance)?,
        "has no effect: without a `skill`, the chance does not grow", "remove it";
    Cooldown { fixed } => c.find::<Bonus>()?.skill.is_some()
            || c.find::<Cooldown>().map(|cooldown| cooldown.seconds.round().max(1.0) != cooldown.seconds)?,
        "has no effect: without a `skill`, the cooldown does not shorten", "remove it";
    Condition(TargetBelow TargetAtMost TargetAtLeast) => c.is_inside::<Modifier>() || !c.is_triggered_by(&[Kill])?,
        "reads 0 on `Kill`, when the target has no health left", "remove it, or write `on: Hit`";
    Condition(DrawnFor) => c.is_triggered_by(&[Hurt, FatalHit])? || c.has_capabilities(DRAW)?,
        "never holds: no ability of this actor is drawn", "set `draw` on an ability";
    Effect(Damage Multiply) => c.is_triggered_by(&[Hit])?,
        "has no effect in a bonus that fires on `{:?}`" (c.find::<Bonus>()?.on), "write `on: Hit`";
    Effect(Reduce) => c.is_triggered_by(&[Hurt])?,
        "has no effect in a bonus that fires on `{:?}`" (c.find::<Bonus>()?.on), "write `on: Hurt`";
    Effect(Negate) => c.is_triggered_by(&[Hurt, FatalHit])?,
        "has no effect in a bonus that fires on `{:?}`" (c.find::<Bonus>()?.on), "write `on: Hurt`";
    Effect(Survive SurviveShare) => c.is_triggered_by(&[FatalHit])?,
        "has no effect in a bonus that fires on `{:?}`" (c.find::<Bonus>()?.on), "write `on: FatalHit`";
    Effect(Inflict Return Deal DealSplit), Area { hits_target } => !c.is_triggered_by(&[Kill])? || c.find::<Bonus>()?.target.is_some(),
        "has no effect on `Kill`, when the opponent is dead", "write `on: Hit`, or use `Area` for those around it";
    Effect(Knockback) => !c.is_triggered_by(&[Kill])? || c.find::<Bonus>()?.target.is_some(),
        "only pushes a corpse on `Kill`", "write `on: Hit`, or use `Area` for those around it";
    Effect(Leech Heal Gain) => !c.is_triggered_by(&[FatalHit])? || c.find::<Bonus>()?.target.is_some() || c.can_survive()?,
        "has no effect on `FatalHit` unless the owner survives", "add `Survive(1)` to `effects`";
    Effect(AttackSpeed MoveSpeed) => !matches!(c.find::<Bonus>()?.kind, BonusKind::Proc(_) | BonusKind::Cooldown(_)),
        "has no effect in a `Proc` or `Cooldown` bonus", "use `Gain` with a status that boosts the speed";
    Effect(Shots) => c.is_triggered_by(&[Hurt, FatalHit])? || c.has_capabilities(PROJECTILE)?,
        "has no effect: it copies the projectile that hit, and this actor has none", "use `Area`";
    Shots { multiplier } => c.is_triggered_by(&[Hurt, FatalHit])? || c.has_capabilities(ELITE_HIT)?,
        "has no effect except on `Hit`, `Shot` and `Spell` damage", "remove it";
    Shots { launch_speed } => c.is_triggered_by(&[Hurt, FatalHit])? || c.has_capabilities(PLAYER_SHOT)?,
        "has no effect except on a player's `Shot` damage", "use `multiplier`";
    Area { every } => c.find::<Area>()?.waves > 1,
        "has no effect on a single wave", "set `waves`";
    Trigger(Custom), Condition(Custom) => c.custom_effects?.contains(&c.get_custom_name()?.into()),
        "does nothing here: only a game can provide `{}`" (c.get_custom_name()?),
        "use a built-in one; if your game registers this one, run `fray check --custom-effect NAME`";
    Effect(Custom) => c.custom_effects?.contains(&c.get_custom_name()?.into()),
        "does nothing here: only a game can handle the effect `{}`" (c.get_custom_name()?),
        "use a built-in effect; if your game handles this one, run `fray check --custom-effect NAME`";
    Effect "a formula in this effect" => !depends_on_stats(c.find::<Effect>()?) || (c.find::<Bonus>()?.skill.is_none() && c.is_trigger()?),
        "reads `S`, `A`, `V`, `E` or `C`, which are 0 in a bonus", "write a number";
    Effect "a formula in this effect" => c.find::<Bonus>()?.skill.is_some() || !depends_on_level(c.find::<Effect>()?) || c.is_trigger()?,
        "reads `L`, which is 0 in a bonus without a `skill`", "set `skill`, or write a number";

    // Modifiers and pools
    Modifier "this modifier" => c.find::<Modifier>()?.iter_amounts().next().is_some(),
        "has no effect without an amount", "set `add`, `share` or `times`";
    ResourcePool { delay } => c.find::<ResourcePool>()?.per_second != 0.0,
        "has no effect while `per_second` is 0", "set `per_second`";

    // Models
    Model { main_hand off_hand reach }, Proportions { arm } => c.find::<Model>()?.body.has_arms(),
        "has no effect on a body without arms", "use `Biped`, `Ghost` or `Post`";
    Proportions { neck } => !c.find::<Model>()?.body.is_upright(),
        "has no effect on an upright body", "use `Beast`, `Spider` or `Bird`";
    Proportions { leg } => c.find::<Model>()?.body != BodyPlan::Blob,
        "has no effect on a `Blob`", "set `head`";
    ModelBlock "this box" => match c.find::<ModelBlock>()?.on {
            Bone::Arms => c.find::<Model>()?.body.has_arms(),
            Bone::Legs => c.find::<Model>()?.body.has_legs(),
            _ => true,
        },
        "has no effect: the body has no `{:?}`" (c.find::<ModelBlock>()?.on), "write `on: Torso`";
    Model { main_hand } => c.find_model_adventurer()?.weapons.is_empty(),
        "has no effect: an adventurer is drawn with its weapon", "change `adventurer.weapons`";
    Model { off_hand } => c.find_model_adventurer()?.shield.is_none() && c.find::<Model>()?.off_hand != Some(Held::Shield),
        "has no effect: `adventurer.shield` decides whether that hand holds a shield", "change `adventurer.shield`";
};
