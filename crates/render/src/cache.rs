//! Keeps what is costly to make for as long as it is used.

use std::sync::Arc;

/// Frames that an entry survives with nobody using it.
pub(crate) const IDLE_FRAMES: u32 = 120;

/// A short list searched by equality, since its keys hold floats and whole files and there are few of them.
pub(crate) struct Cache<K, V> {
    entries: Vec<Entry<K, V>>,
}

struct Entry<K, V> {
    key: K,
    value: Arc<V>,
    idle_frames: u32,
}

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self { entries: Vec::new() }
    }
}

impl<K: PartialEq, V> Cache<K, V> {
    /// The value for `key`, which is made if there is none. It stays cached while it is held.
    pub(crate) fn get(&mut self, key: K, make: impl FnOnce(&K) -> V) -> Arc<V> {
        if let Some(entry) = self.entries.iter_mut().find(|entry| entry.key == key) {
            // The newest copy of a shared key is the one that will next compare equal by address alone.
            entry.key = key;
            entry.idle_frames = 0;
            return entry.value.clone();
        }
        let value = Arc::new(make(&key));
        self.entries.push(Entry { key, value: value.clone(), idle_frames: 0 });
        value
    }

    pub(crate) fn retain(&mut self, keep: impl Fn(&K) -> bool) {
        self.entries.retain(|entry| keep(&entry.key));
    }

    /// Drops at once the entries that are `superseded` and that nobody holds.
    pub(crate) fn release(&mut self, superseded: impl Fn(&K) -> bool) {
        self.entries.retain(|entry| Arc::strong_count(&entry.value) > 1 || !superseded(&entry.key));
    }

    /// Drops what has been neither asked for nor held for a while.
    pub(crate) fn end_frame(&mut self) {
        self.entries.retain_mut(|entry| {
            entry.idle_frames = if Arc::strong_count(&entry.value) > 1 { 0 } else { entry.idle_frames + 1 };
            entry.idle_frames <= IDLE_FRAMES
        });
    }
}
