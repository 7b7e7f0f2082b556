//! Chooses a few round budgets along a log's frontier.

use crate::experiment::Budgets;
use crate::model::{Arm, Budget, Feedback, Fraction, Instance, rounded_up, to_float};

const FEWEST_BUDGETS: usize = 4;
const MOST_BUDGETS: usize = 6;

/// Rising budgets that a sweep may take: each leaves something to save, and the first binds. There
/// are none if no budget could matter, as when all the arms cost the same.
pub fn along_frontier(arms: &[Arm]) -> Vec<Fraction> {
    let caps = arms.iter().map(|arm| arm.cost.price().cap().clone());
    let Some(highest_cap) = caps.max() else {
        return Vec::new();
    };
    let ample = Budget::per_period(highest_cap.clone());
    let Ok(instance) = Instance::new(&ample, arms.to_vec(), Feedback::IMMEDIATE) else {
        return Vec::new();
    };
    let points = Budgets::of(&instance).points.into_iter();
    let mut bends: Vec<f64> = points
        .filter(|point| point.target.is_none())
        .map(|point| point.budget.to_f64())
        .collect();
    // If the cheapest arm is the best, money buys only the means to try the others.
    if let [lowest] = bends[..] {
        let dearest = instance.solution().mean_bills.values().iter().max();
        bends.extend(dearest.map(to_float).filter(|&cost| cost > lowest));
    }

    let spread = thinned(between(&bends));
    // Two digits are enough, unless the costs are very close together.
    for digits in 2..=12 {
        let mut budgets: Vec<Fraction> = spread.iter().map(|&b| rounded_up(b, digits)).collect();
        budgets.dedup();
        if budgets.len() == spread.len() && budgets.first() < Some(&highest_cap) {
            return budgets;
        }
    }
    Vec::new()
}

/// Every bend but the first, with as many points along each edge as make enough in all.
fn between(bends: &[f64]) -> Vec<f64> {
    let edges = bends.len() - 1;
    let pieces = FEWEST_BUDGETS.div_ceil(edges.max(1)).max(2);
    let mut budgets = Vec::new();
    for edge in bends.windows(2) {
        let [from, to] = [edge[0], edge[1]];
        for piece in 1..pieces {
            let part = piece as f64 / pieces as f64;
            // Prices of models differ by orders of magnitude, and equal ratios then suit better.
            budgets.push(if from > 0.0 && to > 10.0 * from {
                from * libm::pow(to / from, part)
            } else {
                from + part * (to - from)
            });
        }
        budgets.push(to);
    }
    budgets
}

/// Keeps the first, the last and evenly spaced ones between.
fn thinned(budgets: Vec<f64>) -> Vec<f64> {
    if budgets.len() <= MOST_BUDGETS {
        return budgets;
    }
    let position = |kept: usize| kept * (budgets.len() - 1) / (MOST_BUDGETS - 1);
    (0..MOST_BUDGETS)
        .map(|kept| budgets[position(kept)])
        .collect()
}
