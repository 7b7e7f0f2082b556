//! Finds the cells of one row of CSV.
//!
//! The `csv` crate cannot do this for us. It reads `"0.5"1` as `0.51`, it takes a quote after a
//! space for text, and it says nothing of a quote that is never closed.
//!
//! A cell is quoted if only padding comes before its first quote. Only padding may then follow its
//! closing quote. In any other cell a quote is text, as in `5" disk`.

use std::ops::Range;

use memchr::memchr;

use super::row::without_padding;

const QUOTE: u8 = b'"';
/// So many bytes are tested at once.
const WORD_BYTES: usize = 8;

pub struct Splitter {
    separator: u8,
    /// Where the cells of the latest row are, without their enclosing quotes.
    pub cell_ranges: Vec<Range<usize>>,
    /// Whether the latest row has any quoted cell.
    pub has_quoted_cell: bool,
    /// The first cell of the latest row that has text after its closing quote.
    pub misquoted_cell: Option<usize>,
    /// The cells of the latest row in which a quote is written twice.
    cells_with_doubled_quotes: Vec<usize>,
}

impl Splitter {
    pub fn new(separator: u8) -> Self {
        Self {
            separator,
            cell_ranges: Vec::new(),
            has_quoted_cell: false,
            misquoted_cell: None,
            cells_with_doubled_quotes: Vec::new(),
        }
    }

    /// Splits the row at the start of `text`, and returns the position of the line break that ends
    /// it. Returns `None` if the text ends first.
    #[inline(always)]
    pub fn split_row(&mut self, text: &[u8]) -> Option<usize> {
        self.cell_ranges.clear();
        self.has_quoted_cell = false;
        self.misquoted_cell = None;
        self.cells_with_doubled_quotes.clear();

        let mut start = 0;
        let mut word_start = 0;
        'words: while word_start < text.len() {
            let mut marks = self.mark_special_bytes(&text[word_start..]);
            while marks != 0 {
                let position = word_start + marks.trailing_zeros() as usize / 8;
                marks &= marks - 1;
                let byte = *text.get(position)?;
                if byte == self.separator {
                    self.cell_ranges.push(start..position);
                    start = position + 1;
                } else if is_line_break(byte) {
                    self.cell_ranges.push(start..position);
                    return Some(position);
                } else if byte == QUOTE {
                    let end = self.add_cell_with_quote(text, start, position)?;
                    if text[end] != self.separator {
                        return Some(end);
                    }
                    start = end + 1;
                    word_start = start;
                    continue 'words;
                }
            }
            word_start += WORD_BYTES;
        }
        None
    }

    /// Sets the top bit of each of the first eight bytes that is the separator, a line break or a
    /// quote, and perhaps of others. Cells are too short for a call of `memchr` to pay.
    #[inline(always)]
    fn mark_special_bytes(&self, text: &[u8]) -> u64 {
        const EACH_BYTE: u64 = u64::from_le_bytes([1; WORD_BYTES]);
        const TOP_BITS: u64 = EACH_BYTE << 7;
        let Some(&bytes) = text.first_chunk() else {
            return TOP_BITS;
        };
        let word = u64::from_le_bytes(bytes);
        let mut marks = 0;
        for special in [self.separator, b'\r', b'\n', QUOTE] {
            // A byte that matches becomes 0, and so gains a top bit when 1 is taken from it.
            marks |= (word ^ (EACH_BYTE * u64::from(special))).wrapping_sub(EACH_BYTE);
        }
        marks & !word & TOP_BITS
    }

    /// Adds the cell at `start`, whose first quote is at `first_quote`, and returns its end.
    fn add_cell_with_quote(
        &mut self,
        text: &[u8],
        start: usize,
        first_quote: usize,
    ) -> Option<usize> {
        if !is_padding(&text[start..first_quote]) {
            let end = self.find_end_of_cell(text, first_quote)?;
            self.cell_ranges.push(start..end);
            return Some(end);
        }

        self.has_quoted_cell = true;
        let mut has_doubled_quotes = false;
        let mut closing_quote = find_quote(text, first_quote + 1)?;
        while text.get(closing_quote + 1) == Some(&QUOTE) {
            has_doubled_quotes = true;
            closing_quote = find_quote(text, closing_quote + 2)?;
        }
        let end = self.find_end_of_cell(text, closing_quote + 1)?;

        let index = self.cell_ranges.len();
        if is_padding(&text[closing_quote + 1..end]) {
            self.cell_ranges.push(first_quote + 1..closing_quote);
            if has_doubled_quotes {
                self.cells_with_doubled_quotes.push(index);
            }
        } else {
            self.cell_ranges.push(start..end);
            self.misquoted_cell.get_or_insert(index);
        }
        Some(end)
    }

    /// Finds the next separator or line break, taking any quotes before it for text.
    #[inline(always)]
    fn find_end_of_cell(&self, text: &[u8], start: usize) -> Option<usize> {
        let mut bytes = text[start..].iter();
        let distance = bytes.position(|&byte| byte == self.separator || is_line_break(byte))?;
        Some(start + distance)
    }

    /// Turns each doubled quote in the text of the latest row into one, which shortens its cell.
    pub fn undouble_quotes(&mut self, text: &mut [u8]) {
        for &index in &self.cells_with_doubled_quotes {
            let range = &mut self.cell_ranges[index];
            let mut read = range.start;
            let mut written = range.start;
            while read < range.end {
                let byte = text[read];
                text[written] = byte;
                written += 1;
                read += if byte == QUOTE { 2 } else { 1 };
            }
            range.end = written;
        }
    }
}

#[inline(always)]
fn is_line_break(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}

#[inline(always)]
fn is_padding(bytes: &[u8]) -> bool {
    bytes.is_empty() || without_padding(bytes).is_empty()
}

#[inline(always)]
fn find_quote(text: &[u8], start: usize) -> Option<usize> {
    Some(start + memchr(QUOTE, &text[start..])?)
}
