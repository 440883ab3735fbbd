//! The `Deserializer` implementation and its scalar conversions.

use std::any::type_name;

use serde::de::{Deserializer, Visitor};

use super::{Layer, ReadError, Result, Stack};
use crate::content::document::{Diagnostic, Node, Value};

impl<'a> Stack<'_, 'a> {
    /// Converts the top layer. If `convert` fails, reports the `expected` type and returns a
    /// default.
    fn read_scalar<T: Default>(
        &mut self,
        expected: &str,
        convert: impl FnOnce(&'a Value) -> Option<T>,
    ) -> T {
        let Some(top) = self.get_top_layer() else {
            return T::default();
        };
        convert(&top.node.value).unwrap_or_else(|| {
            self.report_mismatch(top, expected, suggest_spelling(top.node, expected));
            T::default()
        })
    }

    fn read_float(&mut self, max_magnitude: f64) -> f64 {
        let number = self.read_scalar("a number", Value::to_f64);
        if number.abs() <= max_magnitude {
            return number;
        }
        self.reject_top_layer("is not a finite number");
        0.0
    }

    fn read_integer<T: TryFrom<i128> + Default>(&mut self) -> T {
        let number = self.read_scalar("a whole number", |value| match *value {
            Value::Integer(number) => Some(number),
            Value::Float(number) if number.fract() == 0.0 => Some(number as i128),
            _ => None,
        });
        T::try_from(number).unwrap_or_else(|_| {
            let excess = if number < 0 { "low" } else { "large" };
            self.reject_top_layer(&format!("is too {excess} for `{}`", type_name::<T>()));
            T::default()
        })
    }

    fn read_text(&mut self) -> &'a str {
        let text = self.read_scalar(TEXT, |value| match value {
            Value::Text(text) => Some(&**text),
            _ => None,
        });
        // Each copy of a long string through `like` counts in proportion to its length.
        let has_budget = self.reader.consume_budget(text.len() / 16);
        if has_budget { text } else { "" }
    }

    fn reject_top_layer(&mut self, reason: &str) {
        if let Some(top) = self.get_top_layer() {
            let problem = Diagnostic::error(format!("{} {reason}", top.node.describe_value()));
            self.reader.reject_node(top.node, problem);
        }
    }
}

const TEXT: &str = "text in quotes";
const BOOLEAN: &str = "`true` or `false`";

/// Suggests how to write `node` as the `expected` type, if only its quotes or case are wrong.
fn suggest_spelling(node: &Node, expected: &str) -> Option<String> {
    let word = node.span.get_text().trim_matches('"').trim();
    let corrected = match expected {
        TEXT if node.as_items().is_none() && node.get_entries().is_empty() => format!("\"{word}\""),
        TEXT => return None,
        BOOLEAN => word.to_lowercase().parse::<bool>().ok()?.to_string(),
        _ => node.as_text()?.trim().parse::<f64>().ok()?.to_string(),
    };
    Some(format!("write `{corrected}`"))
}

/// Implements each `method` by passing the result of `read` to the visitor's `visit`.
macro_rules! deserialize_scalars {
    ($read:ident: $($method:ident $visit:ident),*) => {$(
        fn $method<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
            visitor.$visit(self.$read())
        }
    )*};
}

impl<'de> Deserializer<'de> for Stack<'_, '_> {
    type Error = ReadError;

    deserialize_scalars!(read_integer:
        deserialize_i8 visit_i8, deserialize_i16 visit_i16, deserialize_i32 visit_i32,
        deserialize_i64 visit_i64, deserialize_u8 visit_u8, deserialize_u16 visit_u16,
        deserialize_u32 visit_u32, deserialize_u64 visit_u64
    );
    deserialize_scalars!(read_text:
        deserialize_char visit_str, deserialize_str visit_str, deserialize_string visit_str,
        deserialize_identifier visit_str
    );
    serde::forward_to_deserialize_any!(bytes byte_buf);

    fn deserialize_any<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
        let Some(top) = self.get_top_layer() else {
            return visitor.visit_f64(0.0);
        };
        match &top.node.value {
            Value::Bool(flag) => visitor.visit_bool(*flag),
            Value::Integer(number) => match (u64::try_from(*number), i64::try_from(*number)) {
                (Ok(number), _) => visitor.visit_u64(number),
                (_, Ok(number)) => visitor.visit_i64(number),
                _ => self.deserialize_f64(visitor),
            },
            Value::Float(_) => self.deserialize_f64(visitor),
            Value::Text(_) => visitor.visit_str(self.read_text()),
            Value::List(_) | Value::Tuple(_) => self.visit_list(None, visitor),
            Value::Struct(_) | Value::Map(_) | Value::Patch(_) => self.visit_map(visitor),
            Value::Bare => {
                let expected = (&visitor as &dyn serde::de::Expected).to_string();
                self.report_mismatch(top, &expected, None);
                visitor.visit_f64(0.0)
            }
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
        visitor.visit_bool(self.read_scalar(BOOLEAN, |value| match *value {
            Value::Bool(flag) => Some(flag),
            _ => None,
        }))
    }

    fn deserialize_f32<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
        visitor.visit_f32(self.read_float(f32::MAX.into()) as f32)
    }

    fn deserialize_f64<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
        visitor.visit_f64(self.read_float(f64::MAX))
    }

    fn deserialize_option<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
        let none = self.layers.iter().position(Layer::is_none);
        self.layers.truncate(none.unwrap_or(usize::MAX));
        if self.layers.is_empty() {
            visitor.visit_none()
        } else {
            visitor.visit_some(self)
        }
    }

    fn deserialize_unit<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
        self.expect_unit();
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        mut self,
        name: &str,
        visitor: V,
    ) -> Result<V::Value> {
        for layer in &mut self.layers {
            if let Some(inner) = layer.node.as_payload().filter(|_| layer.name == Some(name)) {
                *layer = Layer::new(inner);
            }
        }
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.visit_list(None, visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        self.visit_list(Some(length), visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value> {
        self.visit_list(Some(length), visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.visit_map(visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        self.visit_struct(name, fields, visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        visitor.visit_enum(self.select_variant(name, variants))
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }
}
