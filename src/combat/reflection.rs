//! The registration of the plugin's types for reflection and scenes.

use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    Absorption, Ag, ArmorSkill, Block, Bonus, Bonuses, Boss, Caster, Chances, Charge, CombatRules,
    Combatant, Contributions, DamageReflection, Dead, Dice, EliteLevel, Equipped, Experience,
    Fight, Health, HealthFloor, Immortal, Mana, ManaPotions, ManualClock, MuLevel, MuScale,
    RaisedShield, Rates, Regeneration, ShieldDamage, ShieldPiercing, Statuses, Timeline, TraceHits,
    Traits, WeaponSkills, components::register_rule_components, contributions::Contribution,
};
use crate::stats::Pools;

pub(super) fn plugin(app: &mut App) {
    register_rule_components(app);
    // Registering a tuple registers its members. A `SmallVec` does not register its item type.
    app.register_type::<(
        Combatant,
        Health,
        Mana,
        Ag,
        ShieldDamage,
        Absorption,
        HealthFloor,
    )>()
    .register_type::<(Immortal, Boss, Dead, MuScale, MuLevel, Rates, Chances)>()
    .register_type::<(ShieldPiercing, Block, DamageReflection, EliteLevel)>()
    .register_type::<(ArmorSkill, WeaponSkills, RaisedShield, Charge, Dice)>()
    .register_type::<(Statuses, Bonuses, Traits, Equipped, Pools, Experience)>()
    .register_type::<(Contributions, Contribution, Caster, ManaPotions)>()
    .register_type::<(Regeneration, CombatRules, Timeline, TraceHits)>()
    .register_type::<(Fight, ManualClock)>();
    register_arc::<str>(app);
    register_arc::<Bonus>(app);
    register_arc::<CombatRules>(app);
}

/// Reflection cannot look inside an `Arc`, so scenes need serde to save one.
fn register_arc<T: ?Sized + Send + Sync + TypePath>(app: &mut App)
where
    Arc<T>: Reflect + TypePath + Serialize + for<'de> Deserialize<'de>,
{
    app.register_type_data::<Arc<T>, ReflectSerialize>()
        .register_type_data::<Arc<T>, ReflectDeserialize>();
}
