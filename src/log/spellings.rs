//! A map from the bytes of a cell, which is asked once for every row of a long log.

use foldhash::HashMap;

/// Most names are short. As one number, such a name is hashed and compared in a few steps.
pub struct Spellings<T> {
    short: HashMap<u128, T>,
    long: HashMap<Box<[u8]>, T>,
}

impl<T> Spellings<T> {
    pub fn new() -> Self {
        Self {
            short: HashMap::default(),
            long: HashMap::default(),
        }
    }

    #[inline(always)]
    pub fn get(&self, cell: &[u8]) -> Option<&T> {
        match as_number(cell) {
            Some(number) => self.short.get(&number),
            None => self.long.get(cell),
        }
    }

    pub fn insert(&mut self, cell: &[u8], value: T) {
        match as_number(cell) {
            Some(number) => self.short.insert(number, value),
            None => self.long.insert(cell.into(), value),
        };
    }

    pub fn count(&self) -> usize {
        self.short.len() + self.long.len()
    }
}

/// Packs up to 15 bytes with their length, so that different cells give different numbers. The
/// start and the end of the cell are read as two pieces, which may overlap.
#[inline(always)]
fn as_number(cell: &[u8]) -> Option<u128> {
    let (start, end) = match cell.len() {
        0..4 => (
            cell.iter()
                .fold(0, |bytes, &byte| bytes << 8 | u64::from(byte)),
            0,
        ),
        4..8 => (
            u32::from_le_bytes(*cell.first_chunk()?).into(),
            u32::from_le_bytes(*cell.last_chunk()?).into(),
        ),
        // The first byte of the end is in the start too, and makes room for the length.
        8..16 => (
            u64::from_le_bytes(*cell.first_chunk()?),
            u64::from_le_bytes(*cell.last_chunk()?) >> 8,
        ),
        _ => return None,
    };
    let end_and_length: u64 = end << 8 | cell.len() as u64;
    Some(u128::from(end_and_length) << 64 | u128::from(start))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_and_the_length_tell_cells_apart() {
        let mut cells = Vec::new();
        for length in 0..20 {
            cells.push(vec![0; length]);
            for position in 0..length {
                let mut cell = vec![0; length];
                cell[position] = 0xff;
                cells.push(cell);
            }
        }
        let mut spellings = Spellings::new();
        for (index, cell) in cells.iter().enumerate() {
            spellings.insert(cell, index);
        }
        for (index, cell) in cells.iter().enumerate() {
            assert_eq!(spellings.get(cell), Some(&index));
        }
    }
}
