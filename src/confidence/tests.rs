//! Holds the chances to synthetic logs whose truth is known.

#![allow(
    clippy::disallowed_types,
    reason = "the synthetic logs need not be pinned"
)]

use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_distr::{Beta, Exp1, StandardNormal};

use super::row_summary::{Row, RowSummary};
use super::truths::{LoggedInstance, judge, judge_by};
use super::verdict::Confidence;
use crate::model::distribution::Normal;
use crate::model::{
    Arm, Budget, Cost, DeclaredId, Feedback, Fraction, Instance, Number, Stream, printed_decimal,
};

/// An instance of arms with these mean bills and mean rewards.
fn instance(budget: &Budget, means: &[(f64, f64)]) -> Instance {
    let arm = |(position, &(bill, reward)): (usize, &(f64, f64))| Arm {
        name: format!("arm {position}"),
        cost: Cost::Fixed(printed_decimal(bill)),
        reward: Arc::new(Normal::constant(Number::Rounded(reward))),
    };
    let arms = means.iter().enumerate().map(arm).collect();
    Instance::new(budget, arms, Feedback::IMMEDIATE).unwrap()
}

/// The rows of each arm. Any further arms of an instance are declared, and not logged.
struct Log(Vec<Vec<Row>>);

impl Log {
    fn means(&self) -> Vec<(f64, f64)> {
        let means = |rows: &Vec<Row>| {
            let total = |value: fn(&Row) -> f64| -> f64 {
                rows.iter().map(|row| row.weight * value(row)).sum()
            };
            let weight = total(|_| 1.0);
            let bill = (1e6 * total(|row| row.bill) / weight).round() / 1e6;
            (bill, total(|row| row.reward) / weight)
        };
        self.0.iter().map(means).collect()
    }

    fn summaries(&self) -> Vec<RowSummary> {
        let of_arm = |rows: &Vec<Row>| RowSummary::of_rows(rows.iter().copied());
        self.0.iter().map(of_arm).collect()
    }
}

fn case<'a>(instance: &'a Instance, summaries: &'a [RowSummary]) -> LoggedInstance<'a> {
    LoggedInstance {
        instance,
        logged: (0..).map(DeclaredId).zip(summaries).collect(),
    }
}

fn chances(confidence: &Confidence, instance: &Instance) -> Vec<f64> {
    let declared = instance.prices.as_declared().iter();
    declared
        .map(|&arm| confidence.arms[arm].chance_optimal)
        .collect()
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    ZeroOrOne,
    Scores,
    Stars,
    Bell,
    Exponential,
    Lognormal,
    /// Scores, under a budget, with bills that vary and rise with the score.
    Billed,
    /// 0 or 1, from a router that seldom sends the hard requests to this arm.
    Routed,
    /// One bell-shaped arm from a log, beside declared ones.
    BesideDeclared,
}

impl Kind {
    const ALL: [Self; 9] = [
        Self::ZeroOrOne,
        Self::Scores,
        Self::Stars,
        Self::Bell,
        Self::Exponential,
        Self::Lognormal,
        Self::Billed,
        Self::Routed,
        Self::BesideDeclared,
    ];

    fn true_mean(self, stream: &mut Stream) -> f64 {
        match self {
            Self::ZeroOrOne | Self::Stars | Self::Routed => stream.random(),
            Self::Scores | Self::Billed => stream.random_range(0.1..0.9),
            Self::Bell | Self::BesideDeclared => stream.sample(StandardNormal),
            Self::Exponential => stream.random_range(0.5..2.0),
            Self::Lognormal => libm::exp(0.5 * stream.sample::<f64, _>(StandardNormal)),
        }
    }

    fn row(self, (mean_bill, mean): (f64, f64), stream: &mut Stream) -> Row {
        let z: f64 = stream.sample(StandardNormal);
        let mut weight = 1.0;
        let reward = match self {
            Self::ZeroOrOne => f64::from(stream.random_bool(mean)),
            Self::Scores | Self::Billed => {
                stream.sample(Beta::new(4.0 * mean, 4.0 - 4.0 * mean).unwrap())
            }
            Self::Stars => (0..4).filter(|_| stream.random_bool(mean)).count() as f64 / 4.0,
            Self::Bell | Self::BesideDeclared => mean + z,
            Self::Exponential => mean * stream.sample::<f64, _>(Exp1),
            Self::Lognormal => mean * libm::exp(z - 0.5),
            Self::Routed => {
                let is_hard = stream.random_bool(0.2);
                let gap = 0.5 * mean.min(1.0 - mean);
                weight = if is_hard { 4.0 } else { 1.0 };
                f64::from(stream.random_bool(if is_hard { mean - gap } else { mean + gap }))
            }
        };
        let mut bill = mean_bill;
        if mean_bill > 0.1 {
            bill *= (0.5 + 0.5 * reward / mean) * libm::exp(0.5 * z - 0.125);
        }
        Row {
            reward,
            bill,
            weight,
        }
    }
}

/// Logs a random instance, and gives each arm's chance beside whether it really is optimal.
fn trial(kind: Kind, lengths: &[usize], stream: &mut Stream) -> Vec<(f64, bool)> {
    let arms = stream.random_range(2..=4);
    let mut truth: Vec<_> = (0..arms).map(|_| (0.0, kind.true_mean(stream))).collect();
    let mut budget = Budget::Unlimited;
    if let Kind::Billed = kind {
        budget = Budget::per_period(2.into());
        for (mean_bill, _) in &mut truth {
            *mean_bill = f64::from(stream.random_range(50..400)) / 100.0;
        }
        truth.push((0.1, 0.1));
    }
    let logged_arms = match kind {
        Kind::BesideDeclared => 1,
        _ => truth.len(),
    };
    let mut rows_of = |&means: &(f64, f64)| {
        let length = lengths[stream.random_range(0..lengths.len())];
        (0..length).map(|_| kind.row(means, stream)).collect()
    };
    let log = Log(truth[..logged_arms].iter().map(&mut rows_of).collect());
    let mut means = log.means();
    means.extend(&truth[logged_arms..]);

    let logged = instance(&budget, &means);
    let confidence = &judge_by(200, &[case(&logged, &log.summaries())])[0];
    let real = instance(&budget, &truth);
    let optimum = real.solution().basis();
    let declared = real.prices.as_declared().iter();
    let are_optimal = declared.map(|&arm| optimum.contains(arm));
    let chances = chances(confidence, &logged).into_iter();
    chances.zip(are_optimal).collect()
}

/// Sorts the chances into fifths, and gives the largest gap between a fifth's mean chance and the
/// share of its arms that were optimal. It is positive if the chances were too near 0 or 1.
fn calibration_error(kind: Kind, lengths: &[usize], trials: usize) -> f64 {
    let mut stream = Stream::seed_from_u64(1);
    let mut fifths = [(0usize, 0.0); 5];
    for _ in 0..trials {
        for (chance, is_optimal) in trial(kind, lengths, &mut stream) {
            let (count, excess) = &mut fifths[((5.0 * chance) as usize).min(4)];
            *count += 1;
            *excess += chance - f64::from(is_optimal);
        }
    }
    let mut worst: f64 = 0.0;
    for (fifth, (count, excess)) in fifths.into_iter().enumerate() {
        let error = excess / count as f64 * if fifth < 2 { -1.0 } else { 1.0 };
        if count >= trials / 20 && error.abs() > worst.abs() {
            worst = error;
        }
    }
    worst
}

const MIXED_LENGTHS: [usize; 8] = [2, 3, 5, 10, 30, 100, 300, 1_000];

#[test]
fn the_chances_are_calibrated_to_within_ten_points() {
    for kind in Kind::ALL {
        let error = calibration_error(kind, &MIXED_LENGTHS, 2_000);
        assert!(error.abs() < 0.1, "{kind:?}: {error}");
    }
}

#[test]
#[ignore = "it takes a minute, and prints the table in docs/logs.md"]
fn calibration_at_each_length() {
    for kind in Kind::ALL {
        let lengths: [&[usize]; 6] = [&[2], &[5], &[10], &[100], &[1_000], &MIXED_LENGTHS];
        let errors = lengths.map(|lengths| calibration_error(kind, lengths, 10_000));
        println!("{kind:?}: {:+.0?}", errors.map(|error| 100.0 * error));
        assert!(errors[2..].iter().all(|error| error.abs() < 0.1));
    }
}

fn synthetic_log(kind: Kind, truth: &[(f64, f64)], length: usize) -> Log {
    let mut stream = Stream::seed_from_u64(2);
    let rows_of = |&means: &(f64, f64)| (0..length).map(|_| kind.row(means, &mut stream)).collect();
    Log(truth.iter().map(rows_of).collect())
}

#[test]
fn a_case_is_judged_in_a_sweep_as_it_is_alone() {
    let truth = [(0.1, 0.3), (1.0, 0.5), (2.0, 0.6), (4.0, 0.65)];
    let log = synthetic_log(Kind::Billed, &truth, 12);
    let summaries = log.summaries();
    let rates =
        [1, 2, 5, 10, 20, 15, 30, 60].map(|tenths| Fraction::from(tenths) / Fraction::from(10));
    let instances = rates.map(|rate| instance(&Budget::per_period(rate), &log.means()));
    let cases: Vec<_> = instances.iter().map(|own| case(own, &summaries)).collect();
    for (instance, swept) in instances.iter().zip(judge(&cases)) {
        let alone = &judge(&[case(instance, &summaries)])[0];
        assert_eq!(chances(&swept, instance), chances(alone, instance));
        assert_eq!(swept.expected_loss, alone.expected_loss);
    }
}

#[test]
fn a_bill_that_follows_the_reward_leaves_their_ratio_sure() {
    let chance_of_first = |bills: [f64; 2]| {
        let row = |index: usize| Row {
            reward: [1.0, 3.0][index % 2],
            bill: bills[index % 2],
            weight: 1.0,
        };
        let log = Log(vec![(0..50).map(row).collect()]);
        let total = Budget::UntilGone { total: 100.into() };
        let instance = instance(&total, &[log.means()[0], (2.0, 1.9)]);
        chances(&judge(&[case(&instance, &log.summaries())])[0], &instance)[0]
    };
    assert!(chance_of_first([1.0, 3.0]) > 0.99);
    assert!(chance_of_first([2.0, 2.0]) < 0.85);
    assert!(chance_of_first([3.0, 1.0]) < 0.7);
}

#[test]
fn the_unit_of_the_rewards_changes_no_chance() {
    let log = synthetic_log(Kind::Lognormal, &[(0.0, 1.0), (0.0, 1.1), (0.0, 1.2)], 8);
    let chances_in = |unit: f64| {
        let scaled = |&row: &Row| Row {
            reward: row.reward * unit,
            ..row
        };
        let arms = log.0.iter().map(|rows| rows.iter().map(scaled).collect());
        let log = Log(arms.collect());
        let instance = instance(&Budget::Unlimited, &log.means());
        chances(&judge(&[case(&instance, &log.summaries())])[0], &instance)
    };
    assert_eq!(chances_in(1.0), chances_in(1e98));
    assert_eq!(chances_in(1.0), chances_in(1e-200));
}
