//! Random instances for property tests.

use std::sync::Arc;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::distribution::{
    Beta, BilledRow, BilledRows, Binomial, Discrete, Distribution, Exponential, LogNormal, Normal,
    Poisson, Uniform, from_log,
};
use super::{Arm, Budget, Cost, Feedback, Fraction, Instance, Number, Stream};

/// Draws one arm's distribution.
pub type DrawRewards = fn(&mut Stream) -> Arc<dyn Distribution>;

fn ratio(stream: &mut Stream, numerators: std::ops::Range<i64>, denominator: u64) -> Fraction {
    Fraction::from_parts(stream.random_range(numerators).into(), denominator.into())
}

/// Constants with few different values, some of them negative, so that ties abound.
pub fn coarse_constant(stream: &mut Stream) -> Arc<dyn Distribution> {
    Arc::new(Normal::constant(Number::Exact(ratio(stream, -4..7, 10))))
}

/// Constants with so many different values that nothing ties.
pub fn fine_constant(stream: &mut Stream) -> Arc<dyn Distribution> {
    Arc::new(Normal::constant(Number::Rounded(stream.random())))
}

/// Rewards that are often the same for ever or for a long time, and so give lasting ties.
pub fn mostly_steady(stream: &mut Stream) -> Arc<dyn Distribution> {
    let bernoulli = |chance| Arc::new(Binomial::new(1, &Number::Rounded(chance)));
    match stream.random_range(0..8) {
        0..3 => Arc::new(Normal::constant(stream.random_range(0..2).into())),
        3..5 => bernoulli(1.0),
        5..7 => bernoulli(0.999),
        _ => bernoulli(0.4),
    }
}

/// Rewards that never tie and need no sample variance.
pub fn continuous(stream: &mut Stream) -> Arc<dyn Distribution> {
    let mean = Number::Exact(ratio(stream, 1..100, 100));
    match stream.random_range(0..4) {
        0 => Arc::new(Normal::new(mean, 0.05)),
        1 => Arc::new(Exponential::new(mean)),
        2 => Arc::new(Uniform::new(&0.into(), &mean)),
        _ => Arc::new(Beta::new(&mean.plus(&1.into()).unwrap(), &2.into())),
    }
}

pub fn any_family(stream: &mut Stream) -> Arc<dyn Distribution> {
    let chance = Number::Exact(ratio(stream, 0..11, 10));
    match stream.random_range(0..16) {
        0..6 => Arc::new(Binomial::new(stream.random_range(1..3), &chance)),
        6..8 => Arc::new(Poisson::new(chance)),
        8 => Arc::new(LogNormal {
            mu: -1.0,
            sigma: 0.5,
        }),
        9 => Arc::new(Discrete::new(
            vec![(0.0, 1.0 - chance.to_f64()), (1.0, chance.to_f64())],
            chance,
        )),
        10 => coarse_constant(stream),
        _ => continuous(stream),
    }
}

/// An instance whose costs come in any order, and include zeros, equal ones and ones that equal
/// the budget. One instance in six has no budget.
pub fn instance(stream: &mut Stream, most_arms: usize, rewards: DrawRewards) -> Instance {
    let denominator = [1, 3, 10][stream.random_range(0..3)];
    let count = stream.random_range(2..=most_arms);
    let mut costs: Vec<Fraction> = (0..count)
        .map(|_| ratio(stream, 0..13, denominator))
        .collect();
    let budget = ratio(stream, 3..9, denominator);
    let saver = stream.random_range(0..count);
    costs[saver] = ratio(stream, 0..3, denominator);

    let arm = |number: usize| Arm {
        name: number.to_string(),
        cost: Cost::Fixed(costs[number].clone()),
        reward: rewards(stream),
    };
    let arms: Vec<Arm> = (0..count).map(arm).collect();
    let has_budget = stream.random_range(0..6) > 0;
    let budget = if has_budget {
        Budget::per_period(budget)
    } else {
        Budget::Unlimited
    };
    Instance::new(&budget, arms, Feedback::IMMEDIATE).unwrap()
}

/// Rewards within a range, which never tie.
pub fn bounded(stream: &mut Stream) -> Arc<dyn Distribution> {
    Arc::new(Beta::new(
        &Number::Exact(ratio(stream, 5..40, 10)),
        &2.into(),
    ))
}

/// An arm with a fixed cost, with bills that are drawn, or with the rows of a log.
fn billed_arm(stream: &mut Stream, rewards: DrawRewards) -> Arm {
    let mut reward = rewards(stream);
    let size = Number::Exact(ratio(stream, 1..11, 10));
    let cap = stream.random_bool(0.5).then(|| ratio(stream, 3..20, 10));
    let drawn = |bills, cap| Cost::drawn(bills, cap).unwrap();
    let cost = match stream.random_range(0..6) {
        0 | 1 => Cost::Fixed(size.to_fraction()),
        2 => drawn(Arc::new(Binomial::new(1, &size)), cap),
        3 => drawn(Arc::new(Uniform::new(&0.into(), &size)), cap),
        4 => drawn(Arc::new(Exponential::new(size)), cap.or(Some(3.into()))),
        _ => {
            let row = |_| BilledRow {
                bill: stream.random::<f64>() * size.to_f64(),
                reward: stream.random(),
            };
            let rows: Vec<BilledRow> = (0..20).map(row).collect();
            reward = from_log(rows.iter().map(|row| row.reward).collect());
            Cost::logged(Arc::new(BilledRows::new(rows)), cap)
        }
    };
    Arm {
        name: String::new(),
        cost,
        reward,
    }
}

/// An instance with bills, with any kind of budget but an unlimited one, and often with late
/// rewards. A total lasts for about `horizon` periods.
pub fn billed_instance(stream: &mut Stream, horizon: u64, rewards: DrawRewards) -> Instance {
    loop {
        let count = stream.random_range(1..7);
        let arms = (0..count).map(|_| billed_arm(stream, rewards)).collect();
        let rate = ratio(stream, 1..8, 10);
        let total = &rate * Fraction::from(horizon);
        let paced = |income, opening| Budget::Paced {
            income,
            opening,
            horizon,
        };
        let budget = match stream.random_range(0..4) {
            0 => Budget::per_period(rate),
            1 => paced(rate, ratio(stream, 1..100, 7)),
            2 => paced(Fraction::ZERO, total),
            _ => Budget::UntilGone { total },
        };
        let feedback = Feedback {
            after: *[0, 0, 3, 40].choose(stream).unwrap(),
            every: *[1, 1, 7, 50].choose(stream).unwrap(),
        };
        if let Ok(instance) = Instance::new(&budget, arms, feedback) {
            return instance;
        }
    }
}
