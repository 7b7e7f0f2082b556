//! Keeps apart the names that programs see, since some of them come from users.

use std::collections::HashSet;

#[derive(Default)]
pub struct Keys {
    taken: HashSet<String>,
}

impl Keys {
    /// `wanted` or, if that is taken, the first free one of `wanted_2`, `wanted_3`, ….
    pub fn claim(&mut self, wanted: &str) -> String {
        let mut key = wanted.to_string();
        let mut copies = 1;
        while !self.taken.insert(key.clone()) {
            copies += 1;
            key = format!("{wanted}_{copies}");
        }
        key
    }
}
