//! Which keys a table has.

use serde::de::{self, DeserializeOwned, Deserializer, Visitor};

/// The keys of a struct, from serde, so that no second list has to be kept in step.
pub(super) fn keys_of<T: DeserializeOwned>() -> &'static [&'static str] {
    T::deserialize(KeyProbe).err().map_or(&[], |keys| keys.0)
}

/// A deserialiser that fails at once, with the keys that it was asked for.
struct KeyProbe;

#[derive(Debug, thiserror::Error)]
#[error("{0:?}")]
struct Keys(&'static [&'static str]);

impl de::Error for Keys {
    fn custom<T: std::fmt::Display>(_: T) -> Keys {
        Keys(&[])
    }
}

impl<'de> Deserializer<'de> for KeyProbe {
    type Error = Keys;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Keys> {
        Err(Keys(&[]))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        keys: &'static [&'static str],
        _: V,
    ) -> Result<V::Value, Keys> {
        Err(Keys(keys))
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}
