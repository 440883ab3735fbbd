//! Interned names.

use core::fmt;

use bevy::{
    ecs::intern::Interner,
    reflect::{Reflect, ReflectDeserialize, ReflectSerialize, std_traits::ReflectDefault},
};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// The name of a stat, element, pool, tag, slot or signal. It is `Copy`, and compares as its text.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Reflect)]
#[reflect(opaque, Clone, Debug, Default, Hash, PartialEq, Serialize, Deserialize)]
pub struct Symbol(&'static str);

impl Symbol {
    /// The maximum length of a deserialized name, in bytes.
    pub const MAX_LENGTH: usize = 200;

    /// Creates a name in a constant. [`From`] accepts any `&str`.
    pub const fn new(text: &'static str) -> Self {
        Self(text)
    }

    /// Returns the text of the name.
    pub const fn as_str(self) -> &'static str {
        self.0
    }
}

impl From<&str> for Symbol {
    fn from(text: &str) -> Self {
        static INTERNER: Interner<str> = Interner::new();
        Self(INTERNER.intern(text).0)
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.0)
    }
}

impl fmt::Debug for Symbol {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.0, formatter)
    }
}

impl Serialize for Symbol {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.0)
    }
}

impl<'de> Deserialize<'de> for Symbol {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        if text.len() > Self::MAX_LENGTH {
            let (length, limit) = (text.len(), Self::MAX_LENGTH);
            let cause = format!("a name may have at most {limit} bytes, not {length}");
            return Err(de::Error::custom(cause));
        }
        Ok(text.as_str().into())
    }
}
