//! How sure a log is of one case's optimum, as the reports put it.

use crate::confidence::Confidence;
use crate::interpret::Case;

#[derive(Clone, Debug)]
pub struct LogVerdict {
    pub sentence: String,
    /// Whether the log leaves no doubt that is worth a word.
    pub is_settled: bool,
    /// The expected loss as a share of the size of z*.
    pub relative_loss: f64,
}

impl LogVerdict {
    pub(super) fn new(confidence: &Confidence, case: &Case) -> Self {
        let subject = match case.draws {
            Some(_) => "In run 1, this log",
            None => "This log",
        };
        Self {
            sentence: format!("{subject} {}.", confidence.predicate(&case.instance)),
            is_settled: confidence.is_settled(),
            relative_loss: confidence.relative_loss(),
        }
    }
}
