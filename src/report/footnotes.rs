//! Notes about the whole scenario. A report that is saved on its own carries them, but a page of
//! reports says each only once.

use foldhash::HashMap;

use super::figure::{Figure, Note, Phrase};
use super::notes;
use crate::experiment::Results;

/// Each footnote of a page, and whether it has been shown.
pub struct Footnotes(HashMap<String, bool>);

impl Footnotes {
    pub fn of(results: &Results) -> Self {
        let sentences = notes::varying_costs(results).into_iter();
        Self(sentences.map(|sentence| (sentence, false)).collect())
    }

    /// Takes from the page's next figure the footnotes that an earlier one has shown.
    pub fn without_repeats<'a>(&mut self, mut figure: Figure<'a>) -> Figure<'a> {
        figure.notes.retain(|Note(phrases)| {
            let [Phrase::Words(sentence)] = &phrases[..] else {
                return true;
            };
            let Some(is_shown) = self.0.get_mut(sentence) else {
                return true;
            };
            !std::mem::replace(is_shown, true)
        });
        figure
    }
}
