//! Storage in the browser's `localStorage`.

use base64::{Engine, prelude::BASE64_STANDARD};
use bevy::prelude::Resource;
use miniz_oxide::{deflate, inflate};
use std::io;
use wasm_bindgen::JsValue;

/// Other pages of the same origin share the store.
const PREFIX: &str = "fray/";
/// The store holds about 5 MB, so longer texts, which are replays, are compressed.
const MAX_PLAIN_BYTES: usize = 16 * 1024;
const COMPRESSED: &str = "deflate:";

/// A persistent key-value store of text. A key is a relative path, such as `settings.json`.
#[derive(Resource, Clone, Debug)]
pub struct Storage;

/// A no-op lock. `localStorage` has none; its calls are synchronous.
#[must_use = "dropping it releases the lock"]
pub struct StorageLock;

/// Returns microseconds since the Unix epoch. The digits below the clock's resolution are random,
/// so that two tabs get different values.
pub fn get_timestamp_micros() -> u64 {
    ((js_sys::Date::now() + js_sys::Math::random()) * 1000.0) as u64
}

fn to_blocked_error(_: JsValue) -> io::Error {
    io::Error::other("the browser blocks storage for this page")
}

fn open_store() -> io::Result<web_sys::Storage> {
    let store = web_sys::window().and_then(|window| window.local_storage().ok().flatten());
    store.ok_or(JsValue::NULL).map_err(to_blocked_error)
}

fn get_item(key: &str) -> io::Result<Option<String>> {
    let item = open_store()?.get_item(&format!("{PREFIX}{key}"));
    item.map_err(to_blocked_error)
}

fn set_item(key: &str, text: &str) -> io::Result<()> {
    let result = open_store()?.set_item(&format!("{PREFIX}{key}"), text);
    result.map_err(|_| io::Error::other("it is full; deleting replays or levels makes room"))
}

impl Storage {
    /// Returns the store of this page's origin.
    pub fn from_user_directory() -> Self {
        Self
    }

    /// Describes the location of `key` for the player.
    pub fn describe_location(&self, key: &str) -> String {
        format!("{key} in the browser's storage")
    }

    /// Returns whether `key` exists.
    pub fn contains(&self, key: &str) -> bool {
        matches!(get_item(key), Ok(Some(_)))
    }

    /// Reads the first `limit` bytes of `key`, or returns `None` if it does not exist.
    pub fn read(&self, key: &str, limit: usize) -> io::Result<Option<Vec<u8>>> {
        let decompress = |text: &str| {
            let packed = BASE64_STANDARD.decode(text.strip_prefix(COMPRESSED)?);
            inflate::decompress_to_vec_with_limit(&packed.ok()?, limit).ok()
        };
        // Text that does not decompress is returned unchanged, to be reported as corrupt.
        let text = get_item(key)?;
        Ok(
            text.map(|text| {
                decompress(&text).unwrap_or_else(|| text.bytes().take(limit).collect())
            }),
        )
    }

    /// Atomically replaces the value of `key` with `text`.
    pub fn write(&self, key: &str, text: &str) -> io::Result<()> {
        if text.len() <= MAX_PLAIN_BYTES {
            return set_item(key, text);
        }
        let packed = BASE64_STANDARD.encode(deflate::compress_to_vec(text.as_bytes(), 6));
        set_item(key, &format!("{COMPRESSED}{packed}"))
    }

    /// Writes `text` under `new_key` and then deletes `old_key`, which has the same length.
    pub(crate) fn replace(&self, old_key: &str, new_key: &str, text: &str) -> io::Result<()> {
        if self.write(new_key, text).is_ok() {
            return self.remove(old_key);
        }
        // The quota has no room for both. Overwriting the old text proves that the new one fits.
        self.write(old_key, text)?;
        self.remove(old_key)?;
        self.write(new_key, text)
    }

    /// Succeeds unless the browser blocks storage.
    pub fn lock(&self) -> io::Result<StorageLock> {
        open_store().map(|_| StorageLock)
    }

    /// Deletes `key`, if it exists.
    pub fn remove(&self, key: &str) -> io::Result<()> {
        let result = open_store()?.remove_item(&format!("{PREFIX}{key}"));
        result.map_err(to_blocked_error)
    }

    /// Returns the sorted keys under `directory`.
    pub fn list_keys(&self, directory: &str) -> io::Result<Vec<String>> {
        let (store, prefix) = (open_store()?, format!("{directory}/"));
        let mut keys: Vec<String> = (0..store.length().map_err(to_blocked_error)?)
            .filter_map(|index| Some(store.key(index).ok()??.strip_prefix(PREFIX)?.to_owned()))
            .filter(|key| key.starts_with(&prefix))
            .collect();
        keys.sort();
        Ok(keys)
    }

    pub(super) fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        set_item(to, &get_item(from)?.unwrap_or_default())?;
        self.remove(from)
    }
}
