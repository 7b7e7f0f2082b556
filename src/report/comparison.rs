//! `report comparison`: the policies' metrics at the horizon, side by side.

use super::figure::{Cell, Column, Figure, Note, Table};
use super::table::{column, headed, metric_cell, metric_column, table_of_cases, words};
use super::verdict::{stuck_runs, verdict};
use super::{notes, winners};
use crate::experiment::{CaseResults, PolicyResults, Results};
use crate::simulation::{Estimate, Metric};
use crate::text::{counted, grouped};

/// What a column holds.
#[derive(Clone, Copy, PartialEq)]
enum Field {
    Metric(Metric),
    /// People see this metric without its interval, which leaves room for the other columns.
    MeanOnly(Metric),
    MedianRegret,
    P95Regret,
}

#[derive(Clone, Copy, PartialEq)]
enum Audience {
    People,
    Programs,
}

pub fn figure<'a>(results: &'a Results, metrics: &[Metric]) -> Figure<'a> {
    let fields = fields(results, metrics);
    let tidy = table(results, fields.clone(), Audience::Programs);
    let legend = legend(results, &fields);
    let wide = table(results, fields, Audience::People);

    let mut figure = Figure::new("comparison", "Comparison", tidy);
    figure.facts.push(extent(results));
    figure.facts.extend(late_rewards(results));
    figure.notes = findings(results);
    figure.wide = Some(wide);
    figure
        .with_notes(legend)
        .with_notes(notes::varying_costs(results))
}

/// The sentences below the table that say what it shows.
fn findings(results: &Results) -> Vec<Note> {
    let [case] = &results.cases[..] else {
        return winners::summary(results);
    };
    verdict(case).into_iter().chain(stuck_runs(case)).collect()
}

/// The columns for the metrics that the scenario names, or the usual ones if it names none.
fn fields(results: &Results, metrics: &[Metric]) -> Vec<Field> {
    let mut wanted = if metrics.is_empty() {
        usual_fields(results)
    } else {
        metrics.iter().copied().map(Field::Metric).collect()
    };
    // Debt lowers the regret, so a table without these would flatter a policy that overspends.
    if results.has_overspending() {
        wanted.push(Field::Metric(Metric::PricedRegret));
        wanted.push(Field::Metric(Metric::Overspent));
    }

    let mut fields = Vec::new();
    for field in wanted {
        if !fields.contains(&field) {
            fields.push(field);
        }
    }
    fields
}

fn usual_fields(results: &Results) -> Vec<Field> {
    let mut fields = vec![
        Field::Metric(Metric::Regret),
        Field::MedianRegret,
        Field::P95Regret,
    ];
    if results.has_overspending() {
        fields.push(Field::Metric(Metric::PricedRegret));
    }
    fields.push(Field::MeanOnly(Metric::AverageReward));
    if results.is_until_gone() {
        // The total is the same for all, so the periods say as much as the cost per period.
        fields.push(Field::MeanOnly(Metric::Periods));
    } else if results.has_budget() {
        fields.push(Field::MeanOnly(Metric::AverageCost));
    }
    if results.policies().any(|(_, policy)| policy.idle > 0.0) {
        fields.push(Field::Metric(Metric::Idle));
    }
    if results.has_budget() {
        fields.push(Field::Metric(Metric::Overspent));
    }
    fields.push(Field::Metric(Metric::FoundOptimum));
    fields
}

fn table(results: &Results, fields: Vec<Field>, audience: Audience) -> Table<'_> {
    let mut columns = vec![column("policy")];
    columns.extend(fields.iter().map(|field| field.column()));
    table_of_cases(results, columns, move || {
        let fields = fields.clone();
        results
            .policies()
            .map(move |(case, policy)| (case, cells(policy, &fields, audience)))
    })
}

fn cells(policy: &PolicyResults, fields: &[Field], audience: Audience) -> Vec<Cell> {
    let name = if audience == Audience::People && policy.overspends() {
        Cell::Text(format!("{} !", policy.name))
    } else {
        words(&policy.name)
    };
    let mut cells = vec![name];
    cells.extend(fields.iter().map(|field| field.cell(policy, audience)));
    cells
}

impl Field {
    fn metric(self) -> Option<Metric> {
        match self {
            Self::Metric(metric) | Self::MeanOnly(metric) => Some(metric),
            Self::MedianRegret | Self::P95Regret => None,
        }
    }

    fn column(self) -> Column {
        match self {
            Self::Metric(metric) | Self::MeanOnly(metric) => metric_column(metric),
            Self::MedianRegret => headed("regret_median", "median"),
            Self::P95Regret => headed("regret_p95", "95th pct"),
        }
    }

    fn cell(self, policy: &PolicyResults, audience: Audience) -> Cell {
        match self {
            Self::MeanOnly(metric) if audience == Audience::People => {
                policy.metric(metric).map_or(Cell::Missing, mean_alone)
            }
            Self::Metric(metric) | Self::MeanOnly(metric) => {
                metric_cell(metric, policy.metric(metric))
            }
            Self::MedianRegret => {
                Cell::simulated_number(policy.median_regret, policy.has_shaky_percentiles)
            }
            Self::P95Regret => {
                Cell::simulated_number(policy.p95_regret, policy.has_shaky_percentiles)
            }
        }
    }
}

/// Explains the signs that only this report uses.
fn legend(results: &Results, fields: &[Field]) -> Vec<String> {
    let mut legend = Vec::new();
    let mut policies = results.policies();
    if fields.contains(&Field::Metric(Metric::FoundOptimum))
        && policies.any(|(_, policy)| policy.found_optimum.is_none())
    {
        legend.push(
            "– means that every run left unpulled an arm that could have been optimal.".into(),
        );
    }
    let metrics: Vec<Metric> = fields.iter().filter_map(|field| field.metric()).collect();
    legend.extend(notes::no_audit(results, &metrics));
    if results.has_overspending() {
        legend.push(
            "! overspends, so it cannot win. Debt lowers its regret; priced regret charges that debt at λ.".into(),
        );
    }
    legend
}

/// Such as "1,000 runs of 10,000 periods, seed 1."
fn extent(results: &Results) -> String {
    let runs = count_or_range(least_and_most(results, |case| case.runs), "run");
    let mut length = if results.is_until_gone() {
        "until the money is gone".into()
    } else {
        let horizons = least_and_most(results, |case| case.horizon.unwrap_or(0));
        format!("of {}", count_or_range(horizons, "period"))
    };
    if results.is_drawn() {
        length += ", each on an instance of its own";
    }
    match least_and_most(results, |case| case.seed) {
        (least, most) if least == most => format!("{runs} {length}, seed {most}."),
        (least, most) => format!("{runs} {length}, seeds from {least} to {most}."),
    }
}

/// Such as "Rewards are known 50 periods late, in batches 200 periods apart."
fn late_rewards(results: &Results) -> Option<String> {
    let mut parts = Vec::new();
    let delays @ (_, longest_delay) = least_and_most(results, |case| case.feedback.after);
    if longest_delay > 0 {
        parts.push(format!("{} late", count_or_range(delays, "period")));
    }
    let gaps @ (_, longest_gap) = least_and_most(results, |case| case.feedback.every);
    if longest_gap > 1 {
        parts.push(format!(
            "in batches {} apart",
            count_or_range(gaps, "period")
        ));
    }
    (!parts.is_empty()).then(|| format!("Rewards are known {}.", parts.join(", ")))
}

fn least_and_most(results: &Results, setting: fn(&CaseResults) -> u64) -> (u64, u64) {
    let values = results.cases.iter().map(setting);
    let least = values.clone().min().unwrap_or(0);
    let most = values.max().unwrap_or(0);
    (least, most)
}

/// Such as "20 runs" or "20 to 50 runs".
fn count_or_range((least, most): (u64, u64), noun: &str) -> String {
    if least == most {
        counted(most, noun)
    } else {
        format!("{} to {}", grouped(least), counted(most, noun))
    }
}

/// A mean alone has four digits at most. It is not marked for a doubt that lies far beyond them.
fn mean_alone(estimate: Estimate) -> Cell {
    let reaches_the_digits = estimate
        .margin()
        .is_some_and(|margin| margin > 2e-5 * estimate.mean.abs());
    Cell::Mean(Estimate {
        shaky: estimate.shaky && reaches_the_digits,
        ..estimate
    })
}
