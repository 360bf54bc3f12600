//! JSON objects in little code.

use serde::Serialize;
use serde_json::{Value as Json, json};

/// A JSON object whose values are Rust expressions. It compiles to far less WebAssembly than `json!` does.
#[macro_export]
macro_rules! object {
    ({ $($key:literal: $value:expr),+ $(,)? }) => {{
        let mut object = serde_json::Value::Null;
        $($crate::set(&mut object, $key, &$value);)+
        object
    }};
}

/// Sets a key of an object. Null becomes an object.
#[inline(never)]
pub fn set(object: &mut Json, key: &str, value: &impl Serialize) {
    object[key] = json!(value);
}
