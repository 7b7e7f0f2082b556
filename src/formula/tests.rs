//! The evaluator's savings change no result, bounds hold, and draws have the right distributions.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::evaluator::MOST_KEPT_VALUES;
use super::*;
use crate::model::{Interval, Stream};

/// `if(pulls > 2, mean + sqrt(ln(t) / pulls) * ln(horizon / pulls), spent)`, and then 1 added so
/// many times.
fn of_every_stage(additions: usize) -> Formula {
    let mut steps = Steps::default();
    let [mean, pulls, t, horizon, spent] = [
        Variable::Mean,
        Variable::Pulls,
        Variable::Periods,
        Variable::Horizon,
        Variable::Spent,
    ]
    .map(|variable| steps.load(variable));
    let [one, two] = [1.0, 2.0].map(|value| steps.constant(value));
    let shared = steps.apply(Operation::Ln, &[t]);
    let quotient = steps.apply(Operation::Divide, &[shared, pulls]);
    let root = steps.apply(Operation::Sqrt, &[quotient]);
    let share = steps.apply(Operation::Divide, &[horizon, pulls]);
    let own = steps.apply(Operation::Ln, &[share]);
    let bonus = steps.apply(Operation::Multiply, &[root, own]);
    let score = steps.apply(Operation::Add, &[mean, bonus]);
    let condition = steps.apply(Operation::Compare(Comparison::Greater), &[pulls, two]);
    let mut result = steps.apply(Operation::If, &[condition, score, spent]);
    for _ in 0..additions {
        result = steps.apply(Operation::Add, &[result, one]);
    }
    Formula::new(&steps, result)
}

#[test]
fn kept_values_give_what_a_fresh_calculation_does() {
    let stream = &mut Stream::seed_from_u64(1);
    let too_many = MOST_KEPT_VALUES / 1_000;
    for (arms, additions, decisions) in
        [(1, 0, 50), (5, 0, 200), (301, 0, 50), (too_many, 1_000, 2)]
    {
        let mut evaluator = Evaluator::new(&of_every_stage(additions), arms);
        let mut means = vec![0.0; arms];
        let mut pulls = vec![0.0; arms];
        let mut results = vec![0.0; arms];
        for t in (2..2 + decisions).map(f64::from) {
            for _ in 0..stream.random_range(0..2 * arms) {
                let arm = stream.random_range(0..arms);
                means[arm] = stream.random();
                pulls[arm] += 1.0;
                evaluator.note_change(arm);
            }
            let read = |variable, arm: usize| match variable {
                Variable::Mean => means[arm],
                Variable::Pulls => pulls[arm],
                Variable::Periods => t,
                Variable::Horizon => 1e4,
                _ => t + arm as f64,
            };
            evaluator.evaluate(read, stream, &mut results);
            for arm in 0..arms {
                let bonus = (libm::log(t) / pulls[arm]).sqrt() * libm::log(1e4 / pulls[arm]);
                let mut expected = if pulls[arm] > 2.0 {
                    means[arm] + bonus
                } else {
                    t + arm as f64
                };
                for _ in 0..additions {
                    expected += 1.0;
                }
                assert_eq!(results[arm], expected, "arm {arm} of {arms}");
            }
        }
    }
}

const MOVING: [Variable; 4] = [
    Variable::Mean,
    Variable::Cost,
    Variable::Pulls,
    Variable::Periods,
];

fn random_part(steps: &mut Steps, depth: u32, stream: &mut Stream) -> Slot {
    use Operation::*;
    if depth == 0 {
        return match MOVING.get(stream.random_range(0..6)) {
            Some(&variable) => steps.load(variable),
            None => steps.constant(*[-2.0, 0.0, 0.5, 1.0, 2.0].choose(stream).unwrap()),
        };
    }
    let comparison = Compare(*Comparison::ALL.choose(stream).unwrap());
    let of_one = [Negate, Sqrt, Ln, Exp, Abs, Floor, Ceil];
    let of_two = [
        Add, Subtract, Multiply, Divide, Power, Min, Max, Round, Kl, If,
    ];
    let operation = *[&of_one[..], &of_two].concat().choose(stream).unwrap();
    let mut part = |steps: &mut Steps| random_part(steps, stream.random_range(0..depth), stream);
    let mut operands = vec![part(steps)];
    if !of_one.contains(&operation) {
        operands.push(part(steps));
    }
    if operation == If {
        operands = vec![steps.apply(comparison, &operands), part(steps), part(steps)];
    }
    steps.apply(operation, &operands)
}

#[test]
fn a_formula_stays_within_its_bounds() {
    let stream = &mut Stream::seed_from_u64(4);
    let mut values_bounded = 0;
    for _ in 0..20_000 {
        let mut steps = Steps::default();
        let result = random_part(&mut steps, 4, stream);
        let formula = Formula::new(&steps, result);
        let bounds = formula.bounds().unwrap();
        // Quarters make equal ends and whole numbers common.
        let ranges = [-4, 0, 4, 4].map(|least| {
            let low = f64::from(least + stream.random_range(0..8)) / 4.0;
            let high = low + f64::from(stream.random_range(0..4)) / 4.0;
            Interval { low, high }
        });
        let position = |variable| MOVING.iter().position(|&one| one == variable).unwrap();
        for _ in 0..8 {
            let values = ranges.map(|range| {
                range.low + range.width() * f64::from(stream.random_range(0..=4)) / 4.0
            });
            let read = |input: Input| match input.end {
                Some(end) => ranges[position(input.variable)].end(end),
                None => values[position(input.variable)],
            };
            let [low, high, high_at_rest] =
                [&bounds.lowest, &bounds.highest, &bounds.highest_at_rest]
                    .map(|bound| Evaluator::new(bound, 1).bound_one(read));
            let value = Evaluator::new(&formula, 1)
                .evaluate_one(|variable| values[position(variable)], stream);
            let is_outside = value < low || value > high || value > high_at_rest;
            assert!(
                !is_outside,
                "{formula:?} is {value} at {values:?} in {ranges:?}"
            );
            values_bounded += usize::from(low.is_finite() && high.is_finite());
        }
    }
    assert!(values_bounded > 80_000, "{values_bounded}");
}

#[test]
fn a_repeated_part_has_one_step_unless_it_draws() {
    let mut steps = Steps::default();
    let [first, second] = [(); 2].map(|()| {
        let mean = steps.load(Variable::Mean);
        steps.apply(Operation::Sqrt, &[mean])
    });
    assert_eq!(first, second);
    let [one, other] = [(); 2].map(|()| steps.draw(Source::Varying(Sampler::Poisson), &[first]));
    assert_ne!(one, other);
}

#[test]
fn each_sampler_has_the_mean_and_variance_of_its_distribution() {
    const DRAWS: usize = 40_000;
    let stream = &mut Stream::seed_from_u64(2);
    for sampler in Sampler::ALL {
        let [first, second, mean, variance] = match sampler {
            Sampler::Bernoulli => [0.3, 0.3, 0.3, 0.21],
            Sampler::Binomial => [10.0, 0.3, 3.0, 2.1],
            Sampler::NormalBySd => [1.0, 3.0, 1.0, 9.0],
            Sampler::NormalByVariance => [1.0, 3.0, 1.0, 3.0],
            Sampler::Poisson => [4.0, 4.0, 4.0, 4.0],
            Sampler::ExponentialByMean => [2.0, 2.0, 2.0, 4.0],
            Sampler::ExponentialByRate => [2.0, 2.0, 0.5, 0.25],
            Sampler::Uniform => [1.0, 4.0, 2.5, 0.75],
            Sampler::Beta => [0.5, 1.5, 0.25, 0.0625],
            Sampler::LogNormal => [1.0, 0.25, 2.8046, 0.5073],
            Sampler::Constant => [7.0, 7.0, 7.0, 0.0],
        };
        let draws = (0..DRAWS).map(|_| sampler.draw(first, second, stream) - mean);
        let deviations: Vec<f64> = draws.collect();
        let bias = deviations.iter().sum::<f64>() / DRAWS as f64;
        let spread = deviations.iter().map(|x| x * x).sum::<f64>() / DRAWS as f64;
        assert!(
            bias.abs() <= 4.0 * (variance / DRAWS as f64).sqrt(),
            "{sampler:?}"
        );
        assert!((spread - variance).abs() <= 0.06 * variance, "{sampler:?}");
    }
}

#[test]
fn no_parameter_makes_a_sampler_panic() {
    let stream = &mut Stream::seed_from_u64(3);
    let values = [
        f64::NAN,
        -1.0,
        0.0,
        5e-324,
        1e-99,
        0.5,
        1.0,
        1e13,
        1e100,
        f64::INFINITY,
    ];
    for sampler in Sampler::ALL {
        for first in values {
            for second in values {
                let second = if sampler.names().1.len() == 1 {
                    first
                } else {
                    second
                };
                let draw = sampler.draw(first, second, stream);
                let is_unfit = sampler.rule_broken_by(first, second).is_some();
                assert_eq!(
                    draw.is_nan(),
                    is_unfit,
                    "{sampler:?} of {first} and {second}"
                );
            }
        }
    }
}
