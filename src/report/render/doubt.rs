//! Marks the numbers that are in doubt or the best, and explains the signs that a figure has used.

use super::digits;
use crate::report::figure::{Note, Phrase};
use crate::simulation::Estimate;
use crate::text::significant;

const INTERVAL: &str = "± gives a 95% interval.";
const TILDE_INTERVAL: &str =
    "~ gives a 95% interval that rests on a few runs, so it may be too narrow: use more runs.";
const TILDE_NUMBER: &str = "~ before a number marks one that rests on a few runs.";
const FOOTNOTE: &str = "† rests on a few runs, so its interval may be too narrow: use more runs.";
const BOLD: &str = "Bold marks the best mean of the policies that learn and kept the budget.";
const STAR: &str = "* marks the best mean of the policies that learn and kept the budget.";

/// How a format marks results.
#[derive(Clone, Copy)]
pub struct Marks {
    pub doubt: DoubtMark,
    /// Whether the best result is set in bold. If not, a star follows it.
    pub has_bold: bool,
}

impl Marks {
    pub const PLAIN_TEXT: Self = Self {
        doubt: DoubtMark::Tilde,
        has_bold: false,
    };
    pub const MARKUP: Self = Self {
        doubt: DoubtMark::Tilde,
        has_bold: true,
    };
    pub const PRINT: Self = Self {
        doubt: DoubtMark::Footnote,
        has_bold: true,
    };
}

/// How a format shows that an interval may be too narrow.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DoubtMark {
    /// As in `193 ~ 14` and `~193`.
    Tilde,
    /// As in `193 ± 14†` and `193†`. In print, `193 ~ 14` would read as a range.
    Footnote,
}

/// The signs on a result that a legend must explain.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Sign {
    Interval,
    DoubtedInterval,
    /// The doubt of a number that is shown without its interval.
    DoubtedNumber,
    Bold,
    Star,
}

/// A result as people see it.
pub struct MarkedNumber {
    pub number: String,
    /// What follows the number, such as ` ± 0.45`.
    pub suffix: String,
    pub sign: Option<Sign>,
}

impl DoubtMark {
    /// Spells a finite mean with its interval. None if it has no interval to speak of.
    pub fn with_interval(self, estimate: Estimate) -> Option<MarkedNumber> {
        let (number, margin) = digits::with_margin(estimate.mean, estimate.se?)?;
        let (suffix, sign) = match self {
            _ if !estimate.shaky => (format!(" ± {margin}"), Sign::Interval),
            Self::Tilde => (format!(" ~ {margin}"), Sign::DoubtedInterval),
            Self::Footnote => (format!(" ± {margin}†"), Sign::DoubtedInterval),
        };
        Some(MarkedNumber {
            number,
            suffix,
            sign: Some(sign),
        })
    }

    /// Marks a number that is shown without an interval, if it is `shaky`.
    pub fn alone(self, number: String, shaky: bool) -> MarkedNumber {
        let mut marked = MarkedNumber {
            number,
            suffix: String::new(),
            sign: shaky.then_some(Sign::DoubtedNumber),
        };
        match self {
            _ if !shaky => {}
            Self::Tilde => marked.number.insert(0, '~'),
            Self::Footnote => marked.suffix.push('†'),
        }
        marked
    }
}

/// The signs that one figure has used so far.
pub struct Legend {
    mark: DoubtMark,
    signs: Vec<Sign>,
}

impl Legend {
    pub fn new(mark: DoubtMark) -> Self {
        let signs = Vec::new();
        Self { mark, signs }
    }

    pub fn record(&mut self, sign: Option<Sign>) {
        if let Some(sign) = sign
            && !self.signs.contains(&sign)
        {
            self.signs.push(sign);
        }
    }

    pub fn has_doubt(&self) -> bool {
        self.signs.contains(&Sign::DoubtedInterval) || self.signs.contains(&Sign::DoubtedNumber)
    }

    /// Spells the notes, and then explains every sign that they or the table have used.
    pub fn after(mut self, notes: &[Note]) -> Vec<String> {
        let mut sentences = Vec::new();
        for Note(phrases) in notes {
            sentences.push(phrases.iter().map(|phrase| self.spell(phrase)).collect());
        }
        for explanation in [INTERVAL, TILDE_INTERVAL, TILDE_NUMBER, FOOTNOTE, BOLD, STAR] {
            if self
                .signs
                .iter()
                .any(|&sign| self.explanations(sign).contains(&explanation))
            {
                sentences.push(explanation.into());
            }
        }
        sentences
    }

    fn spell(&mut self, phrase: &Phrase) -> String {
        let marked = match phrase {
            Phrase::Words(words) | Phrase::Advice(words) => return words.clone(),
            Phrase::Derived { spelling, shaky } => self.mark.alone(spelling.clone(), *shaky),
            Phrase::Estimate(estimate) => match self.mark.with_interval(*estimate) {
                Some(marked) => marked,
                None => self
                    .mark
                    .alone(significant(estimate.mean, 4), estimate.shaky),
            },
        };
        self.record(marked.sign);
        marked.number + &marked.suffix
    }

    fn explanations(&self, sign: Sign) -> &'static [&'static str] {
        match (sign, self.mark) {
            (Sign::Interval, _) => &[INTERVAL],
            (Sign::Bold, _) => &[BOLD],
            (Sign::Star, _) => &[STAR],
            (Sign::DoubtedInterval, DoubtMark::Tilde) => &[TILDE_INTERVAL],
            (Sign::DoubtedNumber, DoubtMark::Tilde) => &[TILDE_NUMBER],
            (Sign::DoubtedInterval, DoubtMark::Footnote) => &[INTERVAL, FOOTNOTE],
            (Sign::DoubtedNumber, DoubtMark::Footnote) => &[FOOTNOTE],
        }
    }
}
