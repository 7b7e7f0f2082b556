//! `report solution`: the optimum, and each arm's part in it.

use super::figure::{Cell, Column, Figure};
use super::render::exact_spelling;
use super::table::{column, exact, for_programs, headed, table_of_cases, words};
use super::{first_run, notes};
use crate::experiment::{ArmSolution, Block, CaseResults, ExactSolution, Results};
use crate::model::{Budget, Fraction, Number, rounded_up, to_float};
use crate::text::{counted, grouped, listed, significant};

/// A fraction with more characters than this is too long to read in a sentence.
const LONGEST_FRACTION: usize = 40;
/// The same for an arm's share of the mix, where the sentence has two of them.
const LONGEST_SHARE: usize = 9;

/// The columns that only some kinds of budget and cost have, for people and for programs alike.
#[derive(Clone, Copy)]
struct MoneyColumns {
    cap: bool,
    /// Each arm's ratio of reward to cost, and the reward that the total buys.
    ratio: bool,
    rate: bool,
}

impl MoneyColumns {
    fn of(results: &Results) -> Self {
        let mut budgets = results.cases.iter().map(|case| &case.solution.budget);
        let has_opening = budgets.any(|budget| !budget.opening().is_zero());
        Self {
            cap: results.has_bills(),
            ratio: results.is_until_gone(),
            rate: has_opening && !results.is_until_gone(),
        }
    }
}

pub fn figure(results: &Results) -> Figure<'_> {
    let has_spreads = all_arms(results).any(|arm| arm.cost_spread.is_some());
    let extra = MoneyColumns::of(results);
    let counts_skipped = all_arms(results).any(|arm| arm.skipped_rows.is_some());
    let mut columns = columns(results, extra, has_spreads);
    columns.extend(counts_skipped.then(|| column("skipped_rows")));
    let table = table_of_cases(results, columns, move || {
        results.cases.iter().flat_map(move |case| {
            let arms = case.arms.iter();
            arms.map(move |arm| {
                let mut cells = cells(case, arm, extra, has_spreads);
                cells.extend(
                    counts_skipped.then(|| arm.skipped_rows.map_or(Cell::Missing, Cell::Count)),
                );
                (case, cells)
            })
        })
    });

    let mut figure = Figure::new("solution", "Solution", table);
    // With several cases, the table has columns for these numbers instead.
    if !results.has_several_cases() {
        figure.facts = facts(&results.cases[0].solution);
    }
    figure
        .with_notes(notes::tied_optima(results))
        .with_notes(idle_notes(results))
        .with_notes(lower_bound_notes(results))
        .with_notes(notes::varying_costs(results))
        .with_notes(first_run::mean_optimum(results))
}

fn all_arms(results: &Results) -> impl Iterator<Item = &ArmSolution> {
    results.cases.iter().flat_map(|case| &case.arms)
}

/// Programs get every column. People see only those that say something of this scenario.
fn columns(results: &Results, extra: MoneyColumns, has_spreads: bool) -> Vec<Column> {
    let has_budget = results.has_budget();
    let has_costs = has_budget || all_arms(results).any(|arm| arm.exact_cost > 0.into());
    let has_several_cases = results.has_several_cases();
    let has_rate = has_budget && !results.is_until_gone();
    let has_blocks = has_budget
        && results
            .cases
            .iter()
            .any(|case| case.solution.lp_block.is_some());
    let has_bound = has_blocks || !has_budget;
    let shortfall = if has_budget { "reduced cost" } else { "gap" };
    let cost = if extra.cap { "mean bill" } else { "cost" };
    let mut columns = vec![column("arm"), shown_if(has_costs, headed("cost", cost))];
    columns.extend(extra.cap.then(|| column("cap")));
    columns.push(column("mean"));
    columns.extend(extra.ratio.then(|| column("ratio")));
    columns.extend([
        shown_if(has_rate, headed("delta", "δ")),
        headed("share", "x*"),
        headed("reduced_cost", shortfall),
        shown_if(has_blocks, column("sampling_block")),
        shown_if(has_blocks, headed("lp_block", "LP block")),
        shown_if(has_several_cases, headed("optimum", "z*")),
        shown_if(has_several_cases && has_rate, headed("price", "λ")),
        shown_if(has_several_cases && has_bound, headed("lower_bound", "M")),
    ]);
    columns.extend(
        extra
            .rate
            .then(|| shown_if(has_several_cases, column("rate"))),
    );
    columns.extend(
        extra
            .ratio
            .then(|| shown_if(has_several_cases, column("total_reward"))),
    );
    if has_spreads {
        columns.extend(["lowest_cost", "highest_cost", "cost_sd"].map(for_programs));
    }
    columns
}

fn shown_if(is_shown: bool, mut column: Column) -> Column {
    if !is_shown {
        column.heading = None;
    }
    column
}

fn cells(
    case: &CaseResults,
    arm: &ArmSolution,
    extra: MoneyColumns,
    has_spreads: bool,
) -> Vec<Cell> {
    let mut cells = vec![words(&arm.name), exact(&arm.exact_cost)];
    cells.extend(extra.cap.then(|| exact(&arm.exact_cap)));
    cells.push(exact(&arm.exact_mean));
    if extra.ratio {
        let ratio = arm.exact_mean.over(&arm.exact_cost);
        cells.push(ratio.map_or(Cell::Missing, as_decimal));
    }
    cells.extend([
        arm.surplus.as_ref().map_or(Cell::Missing, exact),
        exact(&arm.exact_share),
        exact(&arm.exact_reduced_cost),
        arm.sampling_pulls.map_or(Cell::Missing, Cell::LargeCount),
        arm.lp_pulls.map_or(Cell::Missing, Cell::Count),
        exact(&case.solution.optimum),
        exact(&case.solution.price),
        case.solution
            .lower_bound
            .clone()
            .map_or(Cell::Missing, Cell::Number),
    ]);
    cells.extend(
        extra
            .rate
            .then(|| case.solution.rate().map_or(Cell::Missing, Cell::Exact)),
    );
    cells.extend(extra.ratio.then(|| {
        case.solution
            .total_reward()
            .map_or(Cell::Missing, as_decimal)
    }));
    if let Some(spread) = arm.cost_spread {
        cells.extend([spread.lowest, spread.highest, spread.sd].map(Cell::Number));
    } else if has_spreads {
        cells.extend([Cell::Missing, Cell::Missing, Cell::Missing]);
    }
    cells
}

/// A quotient is easier to compare as a decimal than as a fraction.
fn as_decimal(number: Number) -> Cell {
    Cell::Exact(Number::Rounded(number.to_f64()))
}

/// The optimum in a few sentences. The editor shows them too.
pub fn facts(solution: &ExactSolution) -> Vec<String> {
    let optimum = as_fraction_and_decimal(&solution.optimum);
    let (first_arm, _) = &solution.mix[0];
    if let Some(reward) = solution.total_reward() {
        let total = amount(solution.budget.opening());
        return vec![
            format!(
                "Optimum: z* = {optimum} per unit of money, from {first_arm}, which has the best ratio of reward to cost."
            ),
            format!(
                "The total of {total} buys a reward of {}.",
                significant(reward.to_f64(), 6)
            ),
        ];
    }
    let Some(rate) = solution.rate() else {
        return vec![format!(
            "With no budget the optimum is z* = {optimum} per period, from {first_arm}."
        )];
    };
    let mix = mix_in_words(&solution.mix);
    let price = as_fraction_and_decimal(&solution.price);
    let mut facts = Vec::from_iter(rate_in_words(&solution.budget, &rate));
    facts.extend([
        format!("Optimum: z* = {optimum} per period on a budget of {rate}, from x* = {mix}."),
        format!("Price of budget: λ = {price}."),
    ]);
    if let Some(lp_block) = &solution.lp_block {
        let sampling_block = match &solution.sampling_block {
            Some(block) => block_in_words(block),
            None => "none, as nothing can be saved".into(),
        };
        facts.extend([
            format!("Sampling block, in the order played: {sampling_block}."),
            format!("Optimal LP block: {}.", block_in_words(lp_block)),
        ]);
    }
    facts
}

fn amount(money: &Fraction) -> String {
    exact_spelling(&Number::Exact(money.clone()))
}

/// How the rate comes about, where it is more than the income.
fn rate_in_words(budget: &Budget, rate: &Number) -> Option<String> {
    let Budget::Paced {
        income,
        opening,
        horizon,
    } = budget
    else {
        return None;
    };
    if opening.is_zero() {
        return None;
    }
    let spread = format!(
        "{} spread over {}",
        amount(opening),
        counted(*horizon, "period")
    );
    let parts = if income.is_zero() {
        format!("a total of {spread}")
    } else {
        format!("an income of {} and an opening of {spread}", amount(income))
    };
    Some(format!(
        "Rate: {} per period, from {parts}.",
        exact_spelling(rate)
    ))
}

/// Says why periods can be idle, and how much money at the start would avoid that.
fn idle_notes(results: &Results) -> Vec<String> {
    let cases = results.cases.iter();
    let mut sentences = notes::by_case(results, cases.clone().map(why_idle));
    sentences.extend(notes::by_case(results, cases.map(how_to_avoid_idling)));
    sentences
}

fn why_idle(case: &CaseResults) -> Option<String> {
    let idle = case.arms.iter().find(|arm| arm.is_idle)?;
    let cause = if idle.share > 0.0 {
        "The optimum leaves some periods idle, as their money buys more in the others."
    } else if case.solution.budget.income().is_zero() {
        "There is no income, so a policy that has spent too fast must leave periods idle."
    } else {
        "No arm's cap is within the income, so a policy may have to leave periods idle to save."
    };
    Some(cause.into())
}

fn how_to_avoid_idling(case: &CaseResults) -> Option<String> {
    let budget = &case.solution.budget;
    let enough = case.opening_to_avoid_idling?;
    if enough <= to_float(budget.opening()) {
        return None;
    }
    let money = if budget.income().is_zero() {
        "A total"
    } else {
        "An opening"
    };
    let enough = amount(&rounded_up(enough, 2));
    Some(format!(
        "{money} of about {enough} would avoid nearly all idle periods."
    ))
}

/// Such as "3", "41/5 = 8.2" or "23/6 ≈ 3.83333".
fn as_fraction_and_decimal(number: &Number) -> String {
    let spelling = exact_spelling(number);
    let Some(fraction) = number.exact().map(Fraction::to_string) else {
        return spelling;
    };
    let has_exact_decimal = spelling != fraction && spelling == number.to_string();
    if fraction.len() > LONGEST_FRACTION {
        spelling
    } else if !fraction.contains('/') {
        fraction
    } else if has_exact_decimal {
        format!("{fraction} = {spelling}")
    } else {
        format!("{fraction} ≈ {}", significant(number.to_f64(), 6))
    }
}

/// Such as "3/4 standard + 1/4 premium".
pub(super) fn mix_in_words(mix: &[(String, Fraction)]) -> String {
    let shares = mix.iter().map(|(arm, share)| share_of_arm(share, arm));
    shares.collect::<Vec<_>>().join(" + ")
}

/// Such as "3/4 standard" or "basic alone".
fn share_of_arm(share: &Fraction, arm: &str) -> String {
    if share.is_one() {
        format!("{arm} alone")
    } else if share.to_string().len() <= LONGEST_SHARE {
        format!("{share} {arm}")
    } else {
        format!("{} {arm}", significant(share.to_f64().value(), 4))
    }
}

/// Such as "3 × standard and premium (4 periods)".
fn block_in_words(block: &Block) -> String {
    let steps = block.0.iter().map(|(arm, pulls)| match pulls {
        1 => arm.clone(),
        _ => format!("{} × {arm}", grouped(*pulls)),
    });
    let periods = counted(block.periods(), "period");
    format!("{} ({periods})", listed(steps, "and"))
}

fn lower_bound_notes(results: &Results) -> Vec<String> {
    let sentences = results.cases.iter().map(|case| {
        // Like the blocks, the bound is known only for fixed costs and no opening money.
        case.solution.lp_block.as_ref()?;
        Some(match &case.solution.lower_bound {
            // With several cases M has a column, so one sentence serves them all.
            Ok(_) if results.has_several_cases() => lower_bound_sentence(""),
            Ok(factor) => lower_bound_sentence(&format!(", with M = {}", significant(*factor, 5))),
            Err(reason) => format!("No lower bound M is given: {reason}."),
        })
    });
    notes::by_case(results, sentences)
}

fn lower_bound_sentence(value: &str) -> String {
    format!(
        "Lower bound: regret ≥ M·ln n as n → ∞{value}. It is an asymptote, not a floor at finite n."
    )
}
