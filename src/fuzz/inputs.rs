//! The fuzzer's inputs: the repository's scenarios and synthetic ones, with a few random edits.

use std::fs;
use std::path::Path;

use super::choice::Chooser;
use super::synthetic;
use crate::files::scenarios_in;

/// Pieces of text to insert, in groups of a kind.
const FRAGMENTS: &[&[&str]] = &[
    &["(", ")", "[", "]", "{", "}", ",", ", ", ";", ":", "::"],
    &["=", " = ", "==", "~=", "<", ">", "<-"],
    &["+", "-", "*", "/", "^", ".", "..", "..."],
    &["#", "# é\n", "//", "/*", "*/", " -- ", "\"\"\""],
    &["\"", "\\", "\\\"", "'", "“", "”"],
    &[
        "\n",
        "\n  ",
        "\r",
        "\r\n",
        "\t",
        " ",
        "\ncost ",
        "\nreward ",
    ],
    &["\u{a0}", "\u{feff}", "\u{2028}", "\u{301}", "\u{1b}"],
    &["−", "…", "²", "é", "İ", "名", "😀"],
    &["0", "000", ",5", "e", "k", "_", "%", "$", "€"],
    &[" cost ", " reward ", " for ", " in ", " step ", " to "],
    &[" within ", " from ", "unlimited", "error"],
    &[
        " cap ",
        " opening ",
        " in total",
        " total ",
        " after ",
        " every ",
        "\ncap ",
        "idle",
    ],
];

pub struct FuzzInputs {
    chooser: Chooser,
    /// The text of each scenario in the repository.
    samples: Vec<String>,
}

impl FuzzInputs {
    pub fn new(seed: u64) -> Self {
        let repository = Path::new(env!("CARGO_MANIFEST_DIR"));
        let mut samples = Vec::new();
        for folder in ["scenarios", "tests/mistakes"] {
            for path in scenarios_in(&repository.join(folder)).unwrap() {
                let bytes = fs::read(path).unwrap();
                samples.push(String::from_utf8_lossy(&bytes).into_owned());
            }
        }
        Self {
            chooser: Chooser::new(seed),
            samples,
        }
    }

    pub fn next_scenario(&mut self) -> String {
        let mut text = if self.chooser.one_in(2) {
            self.chooser.one_of(&self.samples)
        } else {
            synthetic::scenario(&mut self.chooser)
        };
        let edits = self.chooser.one_of(&[0, 0, 1, 2, 3]);
        for _ in 0..edits {
            self.edit(&mut text);
        }
        text
    }

    /// Replaces a short stretch of `text`, which may be empty, with something else.
    fn edit(&mut self, text: &mut String) {
        let start = text.floor_char_boundary(self.chooser.below(text.len() + 1));
        let length = self.chooser.one_of(&[0, 0, 1, 1, 3, 12]);
        let end = text.ceil_char_boundary(start + length);
        let replacement = match self.chooser.below(10) {
            0 => String::new(),
            1 => synthetic::expression(&mut self.chooser, 2),
            2 => format!("\n{}\n", synthetic::statement(&mut self.chooser)),
            3 => text[start..end].to_uppercase(),
            4 => self.fragment().repeat(self.chooser.below(300)),
            5 => self.piece_of_sample(),
            _ => self.fragment().into(),
        };
        text.replace_range(start..end, &replacement);
    }

    fn fragment(&mut self) -> &'static str {
        let group = self.chooser.one_of(FRAGMENTS);
        self.chooser.one_of(group)
    }

    fn piece_of_sample(&mut self) -> String {
        let sample = self.chooser.one_of(&self.samples);
        let start = self.chooser.below(100);
        sample.chars().skip(start).take(30).collect()
    }
}
