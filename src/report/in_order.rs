//! Groups things by name, and keeps the groups in the order in which they first came.

use foldhash::HashMap;

pub struct InOrder<T> {
    entries: Vec<(String, T)>,
    positions: HashMap<String, usize>,
}

impl<T> Default for InOrder<T> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            positions: HashMap::default(),
        }
    }
}

impl<T> InOrder<T> {
    /// The group of this name, which `new` makes if there is none yet.
    pub fn entry(&mut self, name: &str, new: impl FnOnce() -> T) -> &mut T {
        if !self.positions.contains_key(name) {
            self.positions.insert(name.into(), self.entries.len());
            self.entries.push((name.into(), new()));
        }
        let (_, group) = &mut self.entries[self.positions[name]];
        group
    }

    pub fn into_entries(self) -> Vec<(String, T)> {
        self.entries
    }
}
