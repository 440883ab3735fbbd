//! Maps Minecraft's entity types and items to actors, models and weapons, using
//! `assets/import.ron`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde::de::value::{Error, StrDeserializer};

use crate::content::document::{Document, NoFiles, Node, edit::quote_string, to_title_case};
use crate::content::{Actor, Held, Model, rule_data};
use crate::rules::elite::{MobFamily, WeaponFamily, WeaponMaterial};

#[derive(Deserialize)]
struct Mappings {
    bodies: Vec<BodyMapping>,
    stand_ins: BTreeMap<String, String>,
    materials: BTreeMap<String, WeaponMaterial>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct BodyMapping {
    types: Vec<String>,
    actor: String,
    /// The actor to use if the main hand holds a melee item.
    in_melee: Option<String>,
    /// Replaces the actor's own model.
    model: Option<String>,
    family: MobFamily,
}

static MAPPINGS: LazyLock<Mappings> = LazyLock::new(|| {
    let text = include_str!("../../../assets/import.ron");
    let document = Document::new(&[]).open_text("import.ron".as_ref(), text, &NoFiles);
    document.read().expect("assets/import.ron is valid")
});

/// The embedded actor that an imported boss inherits from.
pub struct BaseActor {
    pub key: &'static str,
    pub actor: Actor,
    pub family: MobFamily,
    /// The model's RON source and its value.
    pub model: (String, Model),
    /// Whether the entity type has no mapping, so that the first mapping is used.
    pub is_fallback: bool,
}

impl BaseActor {
    pub fn from_entity_type(entity_type: Option<&str>, main_hand: Option<&str>) -> Self {
        let has_type = |mapping: &&BodyMapping| {
            mapping
                .types
                .iter()
                .any(|name| Some(&**name) == entity_type)
        };
        let found = MAPPINGS.bodies.iter().find(has_type);
        let mapping = found.unwrap_or(&MAPPINGS.bodies[0]);
        let key = match (main_hand.map(parse_held_item), &mapping.in_melee) {
            (None | Some(Some(Held::Bow | Held::Crossbow)), _) | (_, None) => &mapping.actor,
            (_, Some(melee_actor)) => melee_actor,
        };
        let actor: Actor = read_embedded_entry("actors", key);
        let model = if let Some(name) = &mapping.model {
            (quote_string(name), read_embedded_entry("models", name))
        } else {
            let node = rule_data().find_field("actors", key, "model");
            let source = node.map_or("()", |node| node.span.get_text());
            (source.into(), actor.model.clone())
        };
        Self {
            key,
            actor,
            family: mapping.family,
            model,
            is_fallback: found.is_none() && entity_type.is_some(),
        }
    }

    /// Lists the actor's abilities as RON. `()` is the default attack of an actor that lists none.
    pub fn list_attacks(&self) -> Vec<String> {
        let abilities = rule_data().find_field("actors", self.key, "abilities");
        match abilities.and_then(Node::as_items) {
            None | Some([]) => vec!["()".into()],
            Some(items) => items
                .iter()
                .map(|item| item.span.get_text().into())
                .collect(),
        }
    }
}

fn read_embedded_entry<T: DeserializeOwned>(table: &str, name: &str) -> T {
    let entry = rule_data().entry(table, name);
    entry.expect("assets/import.ron names valid embedded entries")
}

/// Returns the ability that substitutes for `power`, which has no ability of the same name.
pub fn find_substitute(power: &str) -> Option<&'static str> {
    MAPPINGS.stand_ins.get(power).map(String::as_str)
}

/// Parses the last word of `item` as a variant: `Sword` for `diamond_sword`.
fn parse_last_word<T: DeserializeOwned>(item: &str) -> Option<T> {
    let word = to_title_case(item.rsplit('_').next()?);
    T::deserialize(StrDeserializer::<Error>::new(&word)).ok()
}

/// Returns the held model for `item`.
pub fn parse_held_item(item: &str) -> Option<Held> {
    parse_last_word(item)
}

/// Returns the weapon family of `item`, and its material if the name has one.
pub fn parse_weapon(item: &str) -> Option<(WeaponFamily, Option<WeaponMaterial>)> {
    let family = match item {
        "air" => WeaponFamily::Fist,
        _ => parse_last_word(item)?,
    };
    match item.rsplit_once('_') {
        Some((material, _)) => Some((family, Some(*MAPPINGS.materials.get(material)?))),
        None => Some((family, None)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mappings_refer_to_embedded_entries() {
        for ability in MAPPINGS.stand_ins.values() {
            assert!(rule_data().has_entry("abilities", ability), "{ability}");
        }
        for kind in &MAPPINGS.bodies {
            for hand in [None, Some("iron_axe")] {
                let body = BaseActor::from_entity_type(Some(&kind.types[0]), hand);
                assert!(!body.is_fallback, "{}", body.key);
                assert!(body.actor.adventurer.is_none(), "{}", body.key);
            }
        }
    }
}
