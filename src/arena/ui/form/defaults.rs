//! Initial values for an added item or a selected enum variant.

use std::{ops::RangeInclusive, sync::Arc};

use bevy::reflect::{
    NamedField, PartialReflect, TypeInfo, UnnamedField,
    array::DynamicArray,
    enums::{DynamicEnum, DynamicVariant, VariantInfo},
    list::DynamicList,
    map::DynamicMap,
    structs::DynamicStruct,
    tuple::DynamicTuple,
    tuple_struct::DynamicTupleStruct,
};

use crate::{
    combat,
    content::{self, class, document::DEFAULT_RANGE, rule_data},
    rules::{Amount, Symbol, elite},
    stats,
};

/// The bounds of a numeric field, from its `#[reflect(@low..=high)]` attribute.
pub(super) type Range = RangeInclusive<f64>;

/// Creates the type's `Default` if it is listed here, or else a minimal value within `range`.
pub(super) fn create_value(info: &TypeInfo, range: &Range) -> Option<Box<dyn PartialReflect>> {
    let ty = info.ty();
    macro_rules! defaults {
        ($module:ident: $($name:ident),+) => { defaults!($($module::$name),+) };
        ($($kind:ty),+) => {$(
            if ty.is::<$kind>() {
                return Some(Box::new(<$kind>::default()));
            }
        )+};
    }
    macro_rules! numbers {
        ($($kind:ty),+) => {$(
            if ty.is::<$kind>() {
                // Prefer 1 for sizes and multipliers, and 0 for signed values such as coordinates.
                let preferred: f64 = if *range.start() < 0.0 { 0.0 } else { 1.0 };
                return Some(Box::new(preferred.clamp(*range.start(), *range.end()) as $kind));
            }
        )+};
    }
    numbers!(f64, f32, u8, u16, u32, u64, usize, i32);
    if ty.is::<content::Character>() {
        return Some(Box::new(create_character()?));
    }
    if ty.is::<Symbol>() {
        return Some(Box::new(Symbol::new("name")));
    }
    defaults!(bool, String, Arc<str>, Amount, content::Color);
    defaults!(content: Actor, Adventurer, Arm, Shield, Phase, Summon, MobTraits, MuStats);
    defaults!(content: Ability, Strike, Missile, SkillDamage);
    defaults!(content: Wave, Spawn, Circle, Endless, Model, Block, Chapter);
    defaults!(class: Class, Item, Perk, Pet, StatPoints, AdjustmentRow);
    defaults!(combat: Bonus, Status, Proc, Stacking, Cooldown, Area, Shots);
    defaults!(combat: Adjustments, Block, Rates, ShieldPiercing);
    defaults!(combat: Gear, SetBonus, Filter);
    defaults!(stats: Modifier, ResourcePool, StatDefinition);
    defaults!(elite: ArmorPiece, DamageModifier);

    Some(match info {
        TypeInfo::Struct(info) => Box::new(create_struct(info.iter())?),
        TypeInfo::Tuple(info) => Box::new(create_tuple(info.iter(), range)?),
        TypeInfo::TupleStruct(info) => {
            Box::new(DynamicTupleStruct::from(create_tuple(info.iter(), range)?))
        }
        TypeInfo::Enum(info) => Box::new(create_variant(info.variant_at(0)?, range)?),
        TypeInfo::Array(info) => {
            let items = (0..info.capacity()).map(|_| create_value(info.item_info()?, range));
            Box::new(DynamicArray::new(items.collect::<Option<_>>()?))
        }
        TypeInfo::List(_) => Box::new(DynamicList::default()),
        TypeInfo::Map(_) => Box::new(DynamicMap::default()),
        _ => return None,
    })
}

/// Creates a list item, for the types whose default is invalid after `last_item`.
pub(super) fn create_successor(
    last_item: Option<&dyn PartialReflect>,
) -> Option<Box<dyn PartialReflect>> {
    let previous = last_item?.try_downcast_ref::<content::Phase>()?;
    // Thresholds must descend, in steps of the smallest one allowed.
    let at = (previous.at * 500.0).floor().max(1.0) / 1000.0;
    Some(Box::new(content::Phase {
        at,
        ..Default::default()
    }))
}

pub(super) fn create_variant(info: &VariantInfo, range: &Range) -> Option<DynamicEnum> {
    let fields = match info {
        VariantInfo::Unit(_) => DynamicVariant::Unit,
        VariantInfo::Struct(info) => create_struct(info.iter())?.into(),
        VariantInfo::Tuple(info) => {
            create_tuple(info.iter(), info.get_attribute().unwrap_or(range))?.into()
        }
    };
    Some(DynamicEnum::new(info.name(), fields))
}

/// Creates a character of the first class. `Character::default` has no class and is invalid.
fn create_character() -> Option<content::Character> {
    let class = rule_data().names("classes").into_iter().next()?;
    let actor: content::Actor = rule_data().entry("actors", class).ok()?;
    actor.character
}

fn create_struct<'f>(fields: impl Iterator<Item = &'f NamedField>) -> Option<DynamicStruct> {
    let mut all = DynamicStruct::default();
    for field in fields {
        let range = field.get_attribute().unwrap_or(&DEFAULT_RANGE);
        all.insert_boxed(field.name(), create_value(field.type_info()?, range)?);
    }
    Some(all)
}

fn create_tuple<'f>(
    fields: impl Iterator<Item = &'f UnnamedField>,
    range: &Range,
) -> Option<DynamicTuple> {
    let parts = fields
        .map(|field| create_value(field.type_info()?, field.get_attribute().unwrap_or(range)));
    parts.collect()
}
