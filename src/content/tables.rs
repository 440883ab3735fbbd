//! The tables of named entries, and the embedded rule data that fills them.

use std::sync::LazyLock;

use bevy::reflect::PartialReflect;
use serde::de::DeserializeOwned;

use super::class::{AdjustmentTable, Class, GearSet, Item, Perk};
use super::document::{Diagnostics, Document, Reader, Table};
use super::validate::IgnoredFields;
use super::{Ability, Actor, Arm, Model, Theme, overrides, validate};
use crate::combat::{Bonus, CombatRules, Gear, SetBonus, Status};

macro_rules! tables {
    ($($name:literal: $item:ident,)+) => {
        /// The tables that a level or a rule file may have.
        pub const TABLES: &[Table] = &[$(Table { name: $name, item: stringify!($item) }),+];

        /// Validates the entries that `names` selects from each table, whether used or not.
        pub(super) fn check_entries<'a>(
            reader: &mut Reader,
            ignored: &mut IgnoredFields,
            names: impl Fn(&str) -> Vec<&'a str>,
        ) {
            $(check_table::<$item>(reader, ignored, $name, &names($name));)+
        }
    };
}

tables! {
    "actors": Actor,
    "abilities": Ability,
    "weapons": Arm,
    "bonuses": Bonus,
    "statuses": Status,
    "equipment": Gear,
    "set_bonuses": SetBonus,
    "rulesets": CombatRules,
    "models": Model,
    "themes": Theme,
    "classes": Class,
    "items": Item,
    "perks": Perk,
    "gear_sets": GearSet,
    "adjustments": AdjustmentTable,
}

/// The model of an actor that sets none.
const DEFAULT_ACTOR: &str = r#"(model: "zombie")"#;
/// The defaults of a character that refer to named entries.
const DEFAULT_CHARACTER: &str = r#"(
    gear: "full", adjustments: "shipped",
    party: ["dark_knight", "dark_wizard", "elf", "dark_lord", "rage_fighter"],
)"#;

/// Returns the embedded rule data, which is parsed on first use.
///
/// ```
/// use bevy_fray::{combat::Bonus, content::rule_data};
///
/// assert!(rule_data().names("bonuses").contains(&"dead_eye"));
/// let bonus: Bonus = rule_data().entry("bonuses", "dead_eye").unwrap();
/// assert_eq!(bonus.unlock, 75);
/// ```
pub fn rule_data() -> &'static Document {
    static DATA: LazyLock<Document> = LazyLock::new(|| {
        let mut data = Document::from_embedded(TABLES);
        data.add_fallback("Actor", DEFAULT_ACTOR, &["character"]);
        data.add_fallback("Character", DEFAULT_CHARACTER, &[]);
        data
    });
    &DATA
}

/// Validates every entry of the embedded rule data, and returns the warnings.
pub fn check_rule_data() -> Result<Diagnostics, Diagnostics> {
    let mut reader = Reader::new(rule_data());
    check_entries(&mut reader, &mut IgnoredFields::default(), |table| {
        rule_data().names(table)
    });
    reader.finish(Some(())).map(|((), warnings)| warnings)
}

fn check_table<T: DeserializeOwned + PartialReflect>(
    reader: &mut Reader,
    ignored: &mut IgnoredFields,
    table: &str,
    names: &[&str],
) {
    for name in names {
        if let Some((mut value, origins)) = reader.read_entry::<T>(table, name) {
            overrides::fill_implied_values(&mut value, &origins);
            validate::validate_value(&value, &origins, ignored, reader);
        }
    }
}
