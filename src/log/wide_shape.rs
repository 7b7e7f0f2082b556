//! Finds the headings that differ only in an arm's name, as those of a wide log do.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::heading_words::{Role, fit};
use super::survey::{ColumnSample, Survey};
use super::template::PLACEHOLDER;

/// What joins an arm's name to the rest of a heading.
const JOINERS: [char; 7] = ['.', '_', ' ', '|', '-', ':', '/'];
// These bound the work, which is quadratic in the pieces of a heading.
const MOST_COLUMNS: usize = 2_000;
const MOST_JOINERS_FROM_AN_END: usize = 3;

/// A heading with `{arm}`, and the columns that it stands for.
pub struct Family<'s> {
    pub template: String,
    pub arms: Vec<&'s str>,
    pub columns: Vec<&'s ColumnSample>,
}

/// Every family of at least two columns of values.
pub fn families(survey: &Survey) -> Vec<Family<'_>> {
    let mut by_template: BTreeMap<String, Family> = BTreeMap::new();
    let columns = survey.columns.iter().filter(|column| column.holds_values());
    for column in columns.take(MOST_COLUMNS) {
        for (template, arm) in ways_to_cut(&column.heading) {
            let family = by_template
                .entry(template)
                .or_insert_with_key(|template| Family {
                    template: template.clone(),
                    arms: Vec::new(),
                    columns: Vec::new(),
                });
            family.arms.push(arm);
            family.columns.push(column);
        }
    }
    let families = by_template.into_values();
    families.filter(|family| family.arms.len() > 1).collect()
}

/// Each way to take some pieces of `heading` for a name, with the template that this leaves.
fn ways_to_cut(heading: &str) -> Vec<(String, &str)> {
    let joiners: Vec<usize> = heading.match_indices(JOINERS).map(|(at, _)| at).collect();
    let mut starts = vec![0];
    starts.extend(
        joiners
            .iter()
            .take(MOST_JOINERS_FROM_AN_END)
            .map(|at| at + 1),
    );
    let mut ends = vec![heading.len()];
    ends.extend(joiners.iter().rev().take(MOST_JOINERS_FROM_AN_END));

    let mut ways = Vec::new();
    for &start in &starts {
        for &end in ends.iter().filter(|&&end| end > start) {
            let template = [&heading[..start], PLACEHOLDER, &heading[end..]].concat();
            ways.push((template, &heading[start..end]));
        }
    }
    ways
}

/// The family whose fixed words best fit `role`.
pub fn best_for<'f, 's>(
    role: Role,
    families: impl Iterator<Item = &'f Family<'s>>,
) -> Option<&'f Family<'s>> {
    let fitting = families.filter(|family| fit(&family.fixed_part(), role).is_some());
    fitting.min_by_key(|family| {
        // The keys that lead to a name are no part of it, but a start that names share is.
        let (before, after) = family.template.split_once(PLACEHOLDER).unwrap_or_default();
        let leading_keys = before.rfind('.').map_or(0, |point| point + 1);
        let rest = before.len() - leading_keys;
        (
            Reverse(family.arms.len()),
            Reverse(leading_keys),
            rest,
            Reverse(after.len()),
        )
    })
}

impl Family<'_> {
    pub fn fixed_part(&self) -> String {
        self.template.replace(PLACEHOLDER, " ")
    }

    /// Whether the columns look like measures of one thing, since their ranges overlap.
    pub fn are_alike(&self) -> bool {
        let columns = || self.columns.iter();
        let highest_low = columns()
            .map(|column| column.lowest)
            .fold(f64::MIN, f64::max);
        let lowest_high = columns()
            .map(|column| column.highest)
            .fold(f64::MAX, f64::min);
        columns().all(|column| column.holds_shares()) || highest_low <= lowest_high
    }
}
