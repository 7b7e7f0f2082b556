//! Notes about the whole scenario. A report that is saved on its own carries them, but a page of
//! reports says each only once.

use foldhash::HashMap;

use super::figure::{Figure, Note, Phrase};
use super::{confidence, notes};
use crate::experiment::Results;

pub struct Footnotes {
    /// Each footnote of the page, and whether it has been shown.
    is_shown: HashMap<String, bool>,
    /// The one that says that a log is too short.
    caution: Option<String>,
}

impl Footnotes {
    pub fn of(results: &Results) -> Self {
        let caution = confidence::caution(results);
        let mut sentences = notes::varying_costs(results);
        sentences.extend(caution.clone());
        Self {
            is_shown: sentences
                .into_iter()
                .map(|sentence| (sentence, false))
                .collect(),
            caution,
        }
    }

    /// Takes from the page's next figure the footnotes that an earlier one has shown.
    pub fn without_repeats<'a>(&mut self, mut figure: Figure<'a>) -> Figure<'a> {
        // A comparison says "found optimum 100%", which must never stand without its caution.
        let always_shown = self
            .caution
            .as_ref()
            .filter(|_| figure.kind == "comparison");
        figure.notes.retain(|Note(phrases)| {
            let [Phrase::Words(sentence)] = &phrases[..] else {
                return true;
            };
            let Some(is_shown) = self.is_shown.get_mut(sentence) else {
                return true;
            };
            let is_repeat = std::mem::replace(is_shown, true);
            !is_repeat || always_shown == Some(sentence)
        });
        figure
    }
}
