//! Keeps the shaders that were used last, since editing an effect makes new ones without end.

use std::sync::Arc;

const MOST_SHADERS: usize = 256;
/// A software driver holds megabytes for each.
const MOST_SOFTWARE_SHADERS: usize = 32;

/// Once it is full, a new entry replaces the one that has waited longest and that nobody holds.
#[derive(Debug)]
pub(crate) struct Recent<K, V> {
    /// The last was asked for most recently.
    entries: Vec<(K, Arc<V>)>,
    room: usize,
}

impl<K: PartialEq, V> Recent<K, V> {
    pub(crate) fn shaders_of(device: &wgpu::Device) -> Self {
        let is_software = device.adapter_info().device_type == wgpu::DeviceType::Cpu;
        Self { entries: Vec::new(), room: if is_software { MOST_SOFTWARE_SHADERS } else { MOST_SHADERS } }
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn get(&mut self, key: &K) -> Option<Arc<V>> {
        let place = self.entries.iter().rposition(|(other, _)| other == key)?;
        self.entries[place..].rotate_left(1);
        self.entries.last().map(|(_, value)| value.clone())
    }

    /// It outgrows its room when every entry is held, so that what needs more at once is not compiled over and over.
    pub(crate) fn insert(&mut self, key: K, value: V) -> Arc<V> {
        if self.entries.len() >= self.room
            && let Some(idle) = self.entries.iter().position(|(_, value)| Arc::strong_count(value) == 1)
        {
            self.entries.remove(idle);
        }
        let value = Arc::new(value);
        self.entries.push((key, value.clone()));
        value
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kept(recent: &mut Recent<char, ()>) -> String {
        ('a'..='z').filter(|key| recent.get(key).is_some()).collect()
    }

    #[test]
    fn the_entry_that_waited_longest_gives_way() {
        let mut recent = Recent { entries: Vec::new(), room: 3 };
        "abc".chars().for_each(|key| drop(recent.insert(key, ())));
        recent.get(&'a');
        recent.insert('d', ());
        assert_eq!(kept(&mut recent), "acd");
    }

    #[test]
    fn held_entries_stay_even_past_its_room() {
        let mut recent = Recent { entries: Vec::new(), room: 2 };
        let [_a, b, _c] = ['a', 'b', 'c'].map(|key| recent.insert(key, ()));
        assert_eq!(kept(&mut recent), "abc");
        drop(b);
        recent.insert('d', ());
        assert_eq!(kept(&mut recent), "acd");
    }
}
