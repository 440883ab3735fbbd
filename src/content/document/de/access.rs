//! The serde access types for sequences, maps and enums.

use std::collections::btree_map;
use std::iter::{Enumerate, Peekable};

use serde::de::{self, DeserializeSeed, IntoDeserializer, Visitor};
use smallvec::smallvec;

use super::{Layer, Layers, ReadError, Result, Stack};
use crate::content::document::{Diagnostic, Entry, Node, Step};

/// The field that defaults to the entry's key.
pub(super) const NAME: &str = "name";
const BYTES_PER_VALUE: usize = 32;

pub(super) struct ItemAccess<'r, 'a> {
    pub stack: Stack<'r, 'a>,
    pub items: Enumerate<std::vec::IntoIter<Layers<'a>>>,
}

impl<'de> de::SeqAccess<'de> for ItemAccess<'_, '_> {
    type Error = ReadError;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        let Some((index, layers)) = self.items.next() else {
            return Ok(None);
        };
        // Count the item's in-memory size, since defaults use memory however short the source is.
        let value_count = size_of::<T::Value>() / BYTES_PER_VALUE;
        self.stack.reader.consume_budget(value_count);
        let read = |item: Stack| seed.deserialize(item).map(Some);
        self.stack
            .read_child(Some(Step::Index(index)), layers, read)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.items.len())
    }
}

/// The topmost entry of a field or key, and its value in each layer.
pub(super) type Member<'a> = (&'a Entry, Layers<'a>);

pub(super) struct MemberAccess<'s, 'r, 'a> {
    pub stack: &'s mut Stack<'r, 'a>,
    pub members: Peekable<btree_map::IntoValues<&'a str, Member<'a>>>,
    /// The value of the [`NAME`] field if no layer sets it. It is visited last.
    pub default_name: Option<String>,
    pub is_struct: bool,
}

impl<'de> de::MapAccess<'de> for MemberAccess<'_, '_, '_> {
    type Error = ReadError;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>> {
        match self.members.peek() {
            Some((entry, _)) if self.is_struct => {
                seed.deserialize((*entry.name).into_deserializer())
            }
            Some(&(entry, _)) => {
                let layers = smallvec![Layer::new(&entry.key)];
                self.stack
                    .read_child(None, layers, |key| seed.deserialize(key))
            }
            None if self.default_name.is_some() => seed.deserialize(NAME.into_deserializer()),
            None => return Ok(None),
        }
        .map(Some)
    }

    fn next_value_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<T::Value> {
        let Some((entry, layers)) = self.members.next() else {
            return seed.deserialize(DefaultText(self.default_name.take().unwrap_or_default()));
        };
        let step = Step::Field(entry.name.clone());
        self.stack
            .read_child(Some(step), layers, |value| seed.deserialize(value))
    }
}

/// Deserializes as a string or as `Some` string.
struct DefaultText(String);

impl<'de> de::Deserializer<'de> for DefaultText {
    type Error = ReadError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_string(self.0)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_some(self)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

pub(super) struct VariantAccess<'r, 'a> {
    pub name: &'static str,
    /// The name's node if it is a string literal, which is valid only for a unit variant.
    pub quoted: Option<&'a Node>,
    pub stack: Stack<'r, 'a>,
}

impl<'r, 'a> VariantAccess<'r, 'a> {
    fn into_contents(self) -> Stack<'r, 'a> {
        if let Some(node) = self.quoted {
            let problem = Diagnostic::error(format!("write `{}` without quotes", self.name));
            self.stack.reader.reject_node(node, problem);
        }
        self.stack
    }
}

impl<'de> de::EnumAccess<'de> for VariantAccess<'_, '_> {
    type Error = ReadError;
    type Variant = Self;

    fn variant_seed<V: DeserializeSeed<'de>>(self, seed: V) -> Result<(V::Value, Self)> {
        Ok((seed.deserialize(self.name.into_deserializer())?, self))
    }
}

impl<'de> de::VariantAccess<'de> for VariantAccess<'_, '_> {
    type Error = ReadError;

    fn unit_variant(mut self) -> Result<()> {
        self.stack.expect_unit();
        Ok(())
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value> {
        let mut stack = self.into_contents();
        let payloads = stack.take_payloads();
        stack.read_child(None, payloads, |payload| seed.deserialize(payload))
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        self.into_contents().visit_list(Some(length), visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        let name = self.name;
        self.into_contents().visit_struct(name, fields, visitor)
    }
}
