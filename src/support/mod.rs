//! What every layer uses: errors, positions, text, progress, background work, memory and files.

#[cfg_attr(any(not(feature = "gui"), target_family = "wasm"), allow(dead_code, unused_imports))]
pub(crate) mod disk;
pub(crate) mod error;
pub(crate) mod folders;
pub(crate) mod geometry;
pub(crate) mod memory;
pub(crate) mod progress;
pub(crate) mod quantity;
#[cfg_attr(not(feature = "gui"), allow(dead_code))]
pub(crate) mod task;
pub(crate) mod text;

/// For `#[serde(with)]` on an `Arc` of a text or a slice.
pub(crate) mod shared {
    use std::sync::Arc;

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<T: Serialize + ?Sized, S: Serializer>(value: &Arc<T>, serializer: S) -> Result<S::Ok, S::Error> {
        T::serialize(value, serializer)
    }

    pub fn deserialize<'de, T: ?Sized, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<T>, D::Error>
    where
        Box<T>: Deserialize<'de>,
    {
        Box::deserialize(deserializer).map(Into::into)
    }
}
