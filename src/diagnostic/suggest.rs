//! Guesses what a misspelt word was meant to be.

/// Bounds the work for each misspelling, of which a file may have thousands.
const MAX_CANDIDATES: usize = 300;
const MAX_LENGTH: usize = 48;

/// The candidate within a few edits of `word`, or else one that starts as it does.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let length = word.chars().count();
    let allowed = if length < 3 { usize::from(length == 2) } else { (length + 1) / 3 }.min(3);
    let distance = |candidate: &'a str| {
        let lower = candidate.to_lowercase();
        let edits =
            (lower.chars().count().abs_diff(length) <= allowed).then(|| strsim::osa_distance(&word, &lower));
        let shares_start =
            length.min(lower.len()) >= 3 && (lower.starts_with(&word) || word.starts_with(&lower));
        Some((edits.filter(|&edits| edits <= allowed).or(shares_start.then_some(allowed + 1))?, candidate))
    };
    let candidates =
        candidates.into_iter().take(MAX_CANDIDATES).filter(|name| name.len().max(word.len()) <= MAX_LENGTH);
    candidates.filter_map(distance).min_by_key(|&(edits, _)| edits).map(|(_, candidate)| candidate)
}
