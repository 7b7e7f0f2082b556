//! Each distribution against its textbook moments.

use std::sync::Arc;

use rand::SeedableRng;

use super::*;
use crate::model::{Number, Stream, Summary};

fn number(text: &str) -> Number {
    Number::from_decimal(text).unwrap()
}

/// Each distribution with its textbook mean and variance.
fn examples() -> Vec<(Arc<dyn Distribution>, f64, f64)> {
    let lognormal_mean = libm::exp(0.125);
    vec![
        (Arc::new(Binomial::new(1, &number("0.3"))), 0.3, 0.21),
        (Arc::new(Binomial::new(5, &number("0.9"))), 4.5, 0.45),
        (
            Arc::new(Binomial::new(1_000_000_000, &number("0.5"))),
            5e8,
            2.5e8,
        ),
        (Arc::new(Normal::new(number("7"), 2.0)), 7.0, 2.0),
        (Arc::new(Poisson::new(number("2.5"))), 2.5, 2.5),
        (Arc::new(Exponential::new(number("3"))), 3.0, 9.0),
        (
            Arc::new(Uniform::new(&number("1"), &number("4"))),
            2.5,
            0.75,
        ),
        (Arc::new(Beta::new(&number("2"), &number("3"))), 0.4, 0.04),
        (
            Arc::new(Beta::new(&number("0.5"), &number("0.5"))),
            0.5,
            0.125,
        ),
        (
            Arc::new(LogNormal {
                mu: 0.0,
                sigma: 0.5,
            }),
            lognormal_mean,
            libm::expm1(0.25) * libm::exp(0.25),
        ),
        (
            Arc::new(Discrete::new(
                vec![(0.0, 0.5), (9.0, 0.0), (1.0, 0.25), (3.0, 0.25)],
                number("1"),
            )),
            1.0,
            1.5,
        ),
        (from_log(vec![1.0, 2.0, 1.0, 4.0]), 2.0, 1.5),
        (
            from_log((0..=6_000).map(f64::from).collect()),
            3_000.0,
            3_001_000.0,
        ),
    ]
}

/// Checks sums of `pulls` rewards against the mean and the variance of one reward.
#[track_caller]
fn assert_moments(
    distribution: &dyn Distribution,
    pulls: u64,
    (mean, variance): (f64, f64),
    samples: u32,
    stream: &mut Stream,
) {
    let n = pulls as f64;
    let mut error_of_mean = 0.0;
    let mut error_of_variance = 0.0;
    for _ in 0..samples {
        let sum = if pulls == 1 {
            distribution.draw(stream)
        } else {
            distribution.sum(pulls, stream)
        };
        let z = (sum - n * mean) / (n * variance).sqrt();
        error_of_mean += z;
        error_of_variance += z * z - 1.0;
    }
    let noise = f64::from(samples).sqrt();
    assert!(
        error_of_mean.abs() < 4.0 * noise,
        "mean of {pulls} of {mean}"
    );
    assert!(
        error_of_variance.abs() < 9.0 * noise,
        "variance of {pulls} of {mean}"
    );
}

#[test]
fn sums_have_the_textbook_mean_and_variance() {
    let stream = &mut Stream::seed_from_u64(1);
    for (distribution, mean, variance) in examples() {
        assert!((distribution.mean().to_f64() - mean).abs() < 1e-12);
        if let Some(tails) = distribution.tails() {
            assert!((tails.variance / variance - 1.0).abs() < 1e-9);
        }
        for (pulls, samples) in [(1, 40_000), (9, 10_000), (1_500, 1_000)] {
            assert_moments(&*distribution, pulls, (mean, variance), samples, stream);
        }
    }
}

#[test]
fn sums_are_unbiased_at_extreme_arguments() {
    let binomial = |trials, chance| Arc::new(Binomial::new(trials, &number(chance)));
    let beta = |a, b| Arc::new(Beta::new(&number(a), &number(b)));
    let jackpot = Discrete::new(vec![(0.0, 1.0 - 3e-16), (1e15, 3e-16)], number("0.3"));
    // Each has the pulls in a sum, and the mean and the variance of one reward.
    let cases: [(Arc<dyn Distribution>, u64, f64, f64); 10] = [
        (
            binomial(1_000_000_000, "1.6e-16"),
            10_000_000,
            1.6e-7,
            1.6e-7,
        ),
        (
            binomial(1_000_000_000, "3e-17"),
            1_000_000_000_000,
            3e-8,
            3e-8,
        ),
        (binomial(1_000_000_000, "1e-7"), 5_000, 100.0, 100.0),
        (
            binomial(1_000_000_000, "0.6"),
            1_000_000_000_000,
            6e8,
            2.4e8,
        ),
        (
            binomial(1, "0.999999999"),
            10_000_000_000,
            0.999_999_999,
            1e-9,
        ),
        (
            Arc::new(Poisson::new(number("1e12"))),
            1_000_000_000,
            1e12,
            1e12,
        ),
        (Arc::new(jackpot), 4_000_000_000_000_000, 0.3, 3e14),
        (beta("0.5", "1e18"), 20, 5e-19, 5e-37),
        (beta("1e-3", "3e-3"), 20, 0.25, 0.1875 / 1.004),
        (beta("1e-30", "1e-30"), 20, 0.5, 0.25),
    ];
    let stream = &mut Stream::seed_from_u64(1);
    for (distribution, pulls, mean, variance) in cases {
        assert_moments(&*distribution, pulls, (mean, variance), 10_000, stream);
    }
}

#[test]
fn a_histogram_has_the_mean_and_nearly_the_variance_of_its_distribution() {
    for (distribution, mean, variance) in examples() {
        if let Some(histogram) = distribution.histogram() {
            assert!(
                (histogram.mean() / mean - 1.0).abs() < 1e-9,
                "{distribution:?}"
            );
            assert!(
                (histogram.variance() / variance - 1.0).abs() < 2e-3,
                "{distribution:?}"
            );
        }
    }
}

#[test]
fn a_summary_has_the_spread_of_the_rewards_that_it_stands_for() {
    for (distribution, ..) in examples() {
        let stream = &mut Stream::seed_from_u64(1);
        let rewards: Vec<f64> = (0..50).map(|_| distribution.draw(stream)).collect();
        let mean = rewards.iter().sum::<f64>() / 50.0;
        let squares: f64 = rewards
            .iter()
            .map(|reward| (reward - mean) * (reward - mean))
            .sum();

        let stream = &mut Stream::seed_from_u64(1);
        let first = distribution.summarise_singly(20, stream);
        let summary = first.merged(distribution.summarise_singly(30, stream));
        assert_eq!(summary.count, 50);
        assert!((summary.sum / (50.0 * mean) - 1.0).abs() < 1e-12);
        assert!((summary.squared_deviations / squares - 1.0).abs() < 1e-9);
    }
}

#[test]
fn a_bernoulli_arm_walks_a_word_at_a_time_as_it_does_singly() {
    let stream = &mut Stream::seed_from_u64(1);
    for (chance, floor, slack) in [("0.9", 0.89, 1.5), ("0.3", 0.32, 4.0), ("0.02", 0.015, 0.9)] {
        let bernoulli = Binomial::new(1, &number(chance));
        let walk = Walk {
            floor,
            slack,
            most: 150,
        };
        let mut in_words = Summary::default();
        let mut singly = Summary::default();
        for _ in 0..40_000 {
            in_words = in_words.merged(bernoulli.walk(walk, stream));
            singly = singly.merged(walk.singly(&bernoulli, stream));
        }
        let ratios = [
            in_words.count as f64 / singly.count as f64,
            in_words.sum / singly.sum,
        ];
        assert!(
            ratios.iter().all(|ratio| (ratio - 1.0).abs() < 0.025),
            "{ratios:?}"
        );
    }
}

#[test]
fn sure_things_are_sure() {
    let stream = &mut Stream::seed_from_u64(1);
    for pulls in [1, 7, 100_000] {
        assert_eq!(
            Binomial::new(3, &number("1")).sum(pulls, stream),
            3.0 * pulls as f64
        );
        assert_eq!(Binomial::new(3, &number("0")).sum(pulls, stream), 0.0);
        assert_eq!(Poisson::new(number("0")).sum(pulls, stream), 0.0);
    }
}

#[test]
fn a_sum_of_single_draws_takes_the_same_rewards_as_the_draws() {
    for (distribution, ..) in examples() {
        let mut stream = Stream::seed_from_u64(1);
        let sum = distribution.sum_singly(100, &mut stream.clone());
        let draws: Vec<f64> = (0..100).map(|_| distribution.draw(&mut stream)).collect();
        let size: f64 = draws.iter().map(|draw| draw.abs()).sum();
        let gap = sum - draws.iter().sum::<f64>();
        assert!(gap.abs() <= 1e-12 * size, "{distribution:?}");
    }
}

/// Fails when a new version or feature of a library changes what a seed draws.
#[test]
fn draws_keep_their_values() {
    let stream = &mut Stream::seed_from_u64(1);
    let mut hash = 0u64;
    for (distribution, ..) in examples() {
        for round in 0..2_000 {
            let value = if round % 20 == 0 {
                distribution.sum(round + 1, stream)
            } else {
                distribution.draw(stream)
            };
            hash = hash.wrapping_mul(0x100_0000_01b3) ^ value.to_bits();
        }
    }
    assert_eq!(hash, 8_052_274_045_577_668_950);
}

#[test]
fn the_mean_of_cut_draws_is_as_worked_out() {
    const DRAWS: usize = 40_000;
    let stream = &mut Stream::seed_from_u64(9);
    for (distribution, mean, variance) in examples() {
        let sd = variance.sqrt();
        for cap in [mean - 0.6 * sd, mean + 0.3 * sd] {
            let cut = (0..DRAWS).map(|_| (distribution.draw(stream).min(cap), 1.0));
            let drawn = Summary::of_counts(cut);
            let error = drawn.squared_deviations.sqrt() / DRAWS as f64;
            let gap = drawn.sum / DRAWS as f64 - distribution.mean_up_to(cap);
            assert!(gap.abs() <= 4.0 * error, "{mean} cut at {cap}");
        }
    }
}
