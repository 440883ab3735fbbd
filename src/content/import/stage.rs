//! Converts one boss file's stats, traits and powers to the fields of an actor or phase.

use super::base_actor::{BaseActor, find_substitute, parse_held_item, parse_weapon};
use super::boss::Boss;
use super::fields::Spanned;
use super::text::{Members, round_decimals};
use crate::content::document::{Diagnostics, Path, edit, edit::quote_string};
use crate::content::{Actor, MobTraits, rule_data};

/// Blocks per second for each unit of `movementSpeedAttribute`: a zombie has 0.23 and moves at 3.2.
const SPEED_SCALE: f64 = 3.2 / 0.23;

pub fn select_base_actor(boss: &Boss, notes: &mut Diagnostics) -> BaseActor {
    let entity_type = boss.entity_type.as_ref();
    let name = entity_type.map(|name| name.value.as_str());
    let body = BaseActor::from_entity_type(name, boss.main_hand.as_deref());
    if let Some(Spanned { value, span }) = entity_type.filter(|_| body.is_fallback) {
        let cause = format!("unsupported `entityType` `{value}`; using `{}`", body.key);
        notes.add_warning(span, cause);
    }
    body
}

/// Adds the stats, model and abilities of `boss` to `fields`, except those that equal `base`.
pub fn add_stage_fields(
    fields: &mut Members,
    boss: &Boss,
    body: &BaseActor,
    base: Option<&Actor>,
    notes: &mut Diagnostics,
) {
    fields.add_field("health_multiplier", boss.health_multiplier.unwrap_or(1.0));
    fields.add_field("damage_multiplier", boss.damage_multiplier.unwrap_or(1.0));
    let default = MobTraits::default();
    let traits = convert_traits(boss, body, base.map_or(&default, |base| &base.mob), notes);
    if base.is_none() || !traits.is_empty() {
        fields.add_field("mob", traits.to_struct());
    }
    let speed = match boss.movement_speed {
        _ if boss.frozen => 0.0,
        Some(speed) => (speed * SPEED_SCALE * 10.0).round() / 10.0,
        None => body.actor.speed,
    };
    if base.is_none_or(|base| base.speed != speed) {
        fields.add_field("speed", speed);
    }
    fields.add_field("model", format_model(boss, body));
    fields.add_field("abilities", convert_abilities(boss, body, notes).to_list());
}

fn convert_traits(
    boss: &Boss,
    body: &BaseActor,
    base: &MobTraits,
    notes: &mut Diagnostics,
) -> Members {
    let mut traits = Members::default();
    traits.add_override("normalized", boss.normalized, base.normalized);
    traits.add_override("scaled", boss.scaled, base.scaled);
    traits.add_override("regional", false, base.regional);
    traits.add_override("natural", false, base.natural);
    if body.family != base.family {
        traits.add_field("family", format!("{:?}", body.family));
    }
    traits.add_override("gives_xp", boss.drops_xp, base.gives_xp);
    let mut modifiers = Members::default();
    for Spanned { value, span } in &boss.damage_modifiers {
        let (item, multiplier) = (&value.0, value.1.min(1e6));
        let Some((family, material)) = parse_weapon(item) else {
            notes.add_warning(span, format!("modifier omitted: unknown weapon `{item}`"));
            continue;
        };
        let material = material.map_or_default(|material| format!(" material: {material:?},"));
        modifiers.push(format!(
            "(family: {family:?},{material} multiplier: {multiplier})"
        ));
    }
    if !modifiers.is_empty() || !base.damage_modifiers.is_empty() {
        traits.add_field("damage_modifiers", modifiers.to_list());
    }
    traits
}

fn convert_abilities(boss: &Boss, body: &BaseActor, notes: &mut Diagnostics) -> Members {
    let mut abilities = body.list_attacks();
    for Spanned { value: power, span } in &boss.powers {
        let ability = if rule_data().has_entry("abilities", power) {
            quote_string(power)
        } else if let Some(substitute) = find_substitute(power) {
            notes.add_warning(span, format!("`{substitute}` replaces the power `{power}`"));
            quote_string(substitute)
        } else {
            notes.add_warning(span, format!("power omitted: unknown ability `{power}`"));
            continue;
        };
        if !abilities.contains(&ability) {
            abilities.push(ability);
        }
    }
    abilities.into_iter().collect()
}

/// Formats the model of `body` with the scale and weapon of `boss`.
pub fn format_model(boss: &Boss, body: &BaseActor) -> String {
    let (mut text, model) = (body.model.0.clone(), &body.model.1);
    let mut set_field = |field, value: String| {
        if let Ok(edited) = edit::set_value(&text, &Path::root().with_field(field), &value) {
            text = edited;
        }
    };
    if let Some(scale) = boss.scale {
        let scale = round_decimals(scale * f64::from(model.scale)).clamp(0.1, 10.0);
        set_field("scale", scale.to_string());
    }
    if let Some(held) = boss.main_hand.as_deref().and_then(parse_held_item) {
        set_field("main_hand", format!("{held:?}"));
    }
    text
}
