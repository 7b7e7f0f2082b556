//! The LP and the blocks, against solvers that share no code with them.

use rand::{RngExt, SeedableRng};

use super::lp::{Lp, StableRegion};
use super::{ArmId, Bases, Basis, Fraction, Instance, PerArm, Prices, Stream, samples, to_float};

fn true_means(instance: &Instance) -> PerArm<Fraction> {
    instance.arms.map(|arm| arm.reward.mean().to_fraction())
}

/// The inequality `weights`·x ≤ `limit`, whose limit is not negative.
struct Constraint {
    weights: Vec<Fraction>,
    limit: Fraction,
}

/// The largest `objective`·x for x ≥ 0, by the textbook tableau method with Bland's rule.
fn simplex(objective: &[Fraction], constraints: &[Constraint]) -> Fraction {
    let variables = objective.len();
    let rows = constraints.len();
    let limit_column = variables + rows;

    let mut tableau = Vec::new();
    for (row, constraint) in constraints.iter().enumerate() {
        let mut cells = constraint.weights.clone();
        cells.resize(limit_column, Fraction::ZERO);
        cells[variables + row] = Fraction::ONE;
        cells.push(constraint.limit.clone());
        tableau.push(cells);
    }
    let mut objective_row: Vec<Fraction> = objective.iter().map(|weight| -weight).collect();
    objective_row.resize(limit_column + 1, Fraction::ZERO);
    tableau.push(objective_row);

    let mut basic: Vec<usize> = (variables..limit_column).collect();
    while let Some(column) = (0..limit_column).find(|&i| tableau[rows][i] < Fraction::ZERO) {
        let ratio = |row: usize| &tableau[row][limit_column] / &tableau[row][column];
        let row = (0..rows)
            .filter(|&row| tableau[row][column] > Fraction::ZERO)
            .min_by_key(|&row| (ratio(row), basic[row]))
            .unwrap();
        let pivot = &tableau[row][column];
        let pivot_row: Vec<Fraction> = tableau[row].iter().map(|cell| cell / pivot).collect();
        for other in &mut tableau {
            let factor = other[column].clone();
            for (cell, pivot) in other.iter_mut().zip(&pivot_row) {
                *cell -= &factor * pivot;
            }
        }
        tableau[row] = pivot_row;
        basic[row] = column;
    }
    tableau[rows][limit_column].clone()
}

/// Every basis with its value, in the order in which `Bases` numbers them.
fn all_bases(prices: &Prices, means: &PerArm<Fraction>) -> Vec<(Basis, Fraction)> {
    let mut bases = Vec::new();
    for arm in prices.savers().chain(prices.at_budget()) {
        bases.push((Basis::Single(arm), means[arm].clone()));
    }
    for cheap in prices.savers() {
        for dear in prices.dear() {
            let spare = prices.budget().income() - prices.cap(cheap);
            let share = spare / (prices.cap(dear) - prices.cap(cheap));
            let value = &means[cheap] + share * (&means[dear] - &means[cheap]);
            bases.push((Basis::Pair { cheap, dear }, value));
        }
    }
    bases
}

fn best_bases(prices: &Prices, means: &PerArm<Fraction>) -> Vec<Basis> {
    let all = all_bases(prices, means);
    let best = all.iter().map(|(_, value)| value).max().unwrap();
    let optimal = all.iter().filter(|(_, value)| value == best);
    optimal.map(|&(basis, _)| basis).collect()
}

#[test]
fn the_optimum_is_that_of_the_simplex_method() {
    let stream = &mut Stream::seed_from_u64(1);
    for _ in 0..1_000 {
        let instance = samples::instance(stream, 9, samples::coarse_constant);
        let prices = &instance.prices;
        let means = true_means(&instance);
        let solution = instance.solution();

        // The cheapest arm takes whatever share the others leave, so it is no variable.
        let cheapest = ArmId::CHEAPEST;
        let others = || prices.arms().skip(1);
        let gains: Vec<_> = others().map(|arm| &means[arm] - &means[cheapest]).collect();
        let mut constraints = vec![Constraint {
            weights: vec![Fraction::ONE; gains.len()],
            limit: Fraction::ONE,
        }];
        if let Some(budget) = prices.budget().rate() {
            constraints.push(Constraint {
                weights: others()
                    .map(|arm| prices.cap(arm) - prices.cap(cheapest))
                    .collect(),
                limit: budget - prices.cap(cheapest),
            });
        }
        assert_eq!(
            solution.optimum,
            &means[cheapest] + simplex(&gains, &constraints)
        );

        let break_even = |arm| (&means[arm] - &solution.optimum) / -&solution.surpluses[arm];
        let price = prices
            .dear()
            .map(break_even)
            .fold(Fraction::ZERO, Fraction::max);
        assert_eq!(solution.price, price);
        assert!(
            solution
                .reduced_costs
                .values()
                .iter()
                .all(|cost| *cost >= Fraction::ZERO)
        );
    }
}

#[test]
fn both_solvers_find_every_tied_basis_and_no_other() {
    let stream = &mut Stream::seed_from_u64(2);
    for round in 0..2_000 {
        let most_arms = if round % 8 == 0 { 90 } else { 8 };
        let instance = samples::instance(stream, most_arms, samples::coarse_constant);
        let means = true_means(&instance);
        let all = all_bases(&instance.prices, &means);
        let (guess, _) = all[stream.random_range(0..all.len())];

        let lp = Lp::new(&instance.prices);
        let scores = means.map(to_float);
        let optimum = lp.solve(&scores, guess);
        let mut in_floats = Bases::default();
        lp.ties(&scores, &optimum, &mut in_floats);

        let expected = best_bases(&instance.prices, &means);
        for bases in [&instance.solution().bases, &in_floats] {
            let found: Vec<Basis> = (0..bases.count()).map(|number| bases.get(number)).collect();
            assert_eq!(found, expected, "{instance:?}");
        }
        assert!(expected.contains(&optimum.basis), "{instance:?}");
        assert!(expected.len() == 1 || !optimum.is_unique, "{instance:?}");
    }
}

#[test]
fn a_basis_stays_optimal_at_the_corners_of_its_stable_region() {
    let stream = &mut Stream::seed_from_u64(3);
    for _ in 0..1_000 {
        let instance = samples::instance(stream, 8, samples::fine_constant);
        let basis = instance.solution().basis();
        let mut means = true_means(&instance);
        let counts = means.map(|_| stream.random_range(1.0..100.0));
        let lp = Lp::new(&instance.prices);
        let region = StableRegion::of(&lp, &means.map(to_float), basis, &counts).unwrap();
        let [cheap_range, dear_range] = region.ranges();
        for cheap_score in [cheap_range.low, cheap_range.high] {
            for dear_score in [dear_range.low, dear_range.high] {
                for (arm, score) in basis.arms().zip([cheap_score, dear_score]) {
                    means[arm] = Fraction::try_from(score.clamp(-1e3, 1e3)).unwrap();
                }
                assert_eq!(best_bases(&instance.prices, &means), [basis]);
            }
        }
    }
}

/// Whether `extra` more pulls, of any arms, can bring the balance up to zero.
fn can_cover(surpluses: &[i64], extra: u128, balance: i64) -> bool {
    let Some((first, rest)) = surpluses.split_first() else {
        return extra == 0 && balance >= 0;
    };
    (0..=extra).any(|pulls| can_cover(rest, extra - pulls, balance + first * pulls as i64))
}

#[test]
fn no_block_is_shorter_than_the_sampling_block() {
    let stream = &mut Stream::seed_from_u64(4);
    for _ in 0..500 {
        let prices = &samples::instance(stream, 4, samples::coarse_constant).prices;
        let surpluses: Vec<i64> = prices.arms().map(|arm| prices.surplus(arm)).collect();
        let each_once = surpluses.iter().sum();
        let fewest_extra = (0..)
            .find(|&extra| can_cover(&surpluses, extra, each_once))
            .unwrap();
        assert_eq!(
            prices.sampling_length(),
            Some(fewest_extra + surpluses.len() as u128)
        );

        let saved = |arm| prices.surplus(arm) * prices.sampling_pulls(arm).unwrap() as i64;
        assert!(prices.arms().map(saved).sum::<i64>() >= 0);
    }
}

/// The best mix of one or two arms at the true mean bills, or else the best ratio.
fn best_value_with_bills(instance: &Instance) -> f64 {
    let points = instance
        .arms
        .map(|arm| (arm.cost.mean().to_f64(), arm.reward.mean().to_f64()));
    let mut best = f64::NEG_INFINITY;
    for &(bill, mean) in points.values() {
        let Some(rate) = instance.prices.budget().rate().as_ref().map(to_float) else {
            best = best.max(mean / bill);
            continue;
        };
        if bill > rate {
            continue;
        }
        best = best.max(mean);
        for &(dear_bill, dear_mean) in points.values().iter().filter(|(bill, _)| *bill > rate) {
            best = best.max(mean + (dear_mean - mean) * (rate - bill) / (dear_bill - bill));
        }
    }
    best
}

#[test]
fn with_bills_both_solvers_agree_with_brute_force() {
    let stream = &mut Stream::seed_from_u64(5);
    for _ in 0..1_000 {
        let instance = samples::billed_instance(stream, 100, samples::fine_constant);
        let prices = &instance.prices;
        let solution = instance.solution();
        let best = best_value_with_bills(&instance);
        assert!(
            (to_float(&solution.optimum) - best).abs() < 1e-9,
            "{instance:?}"
        );

        let means = true_means(&instance).map(to_float);
        let optimum = instance
            .true_lp()
            .solve(&means, prices.arms(), Basis::CHEAPEST);
        let unit = to_float(prices.unit());
        let scale = if prices.budget().rate().is_some() {
            1.0
        } else {
            unit
        };
        assert!((optimum.value / scale - best).abs() < 1e-9, "{instance:?}");

        if let Some(rate) = prices.budget().rate() {
            let spent = |arm| solution.share(arm) * &solution.mean_bills[arm];
            assert!(
                prices
                    .arms()
                    .map(spent)
                    .fold(Fraction::ZERO, |sum, part| sum + part)
                    <= rate
            );
        }
    }
}
