//! Tails and ranges, against plain draws.

use rand::SeedableRng;

use super::Posterior;
use crate::model::{Family, Side, Stream};

const DRAWS: u64 = 200_000;

/// Posteriors, each with a threshold in its lower and in its upper tail.
fn examples() -> [(Posterior, [f64; 2]); 11] {
    let after = |family, mean, count| Posterior::new(family, mean, count, 2.0);
    [
        (
            after(Family::Normal { variance: 4.0 }, 1.0, 4.0),
            [-0.5, 2.5],
        ),
        (after(Family::BERNOULLI, 0.25, 8.0), [0.12, 0.5]),
        (after(Family::BERNOULLI, 1.0, 3.0), [0.4, 0.98]),
        (after(Family::BERNOULLI, 0.0, 1.0), [0.02, 0.8]),
        (after(Family::BERNOULLI, 0.37, 200.0), [0.32, 0.42]),
        (
            after(Family::Binomial { trials: 5 }, 4.0, 400.0),
            [3.93, 4.07],
        ),
        (after(Family::Poisson, 0.0, 2.0), [0.002, 0.8]),
        (after(Family::Poisson, 3.0, 50.0), [2.65, 3.4]),
        (after(Family::Exponential, 2.0, 200.0), [1.8, 2.25]),
        (after(Family::Unbounded, 1.0, 3.0), [-1.0, 2.5]),
        (after(Family::Unbounded, 1.0, 51.0), [0.7, 1.3]),
    ]
}

fn count_beyond(draws: &[f64], threshold: f64, side: Side) -> f64 {
    let is_beyond = |draw: &&f64| side.sign() * (**draw - threshold) > 0.0;
    draws.iter().filter(is_beyond).count() as f64
}

#[test]
fn proposals_land_in_a_tail_as_plain_draws_do() {
    let stream = &mut Stream::seed_from_u64(1);
    for (posterior, thresholds) in examples() {
        let plain: Vec<f64> = (0..DRAWS).map(|_| posterior.draw(stream)).collect();
        for (side, threshold) in Side::BOTH.into_iter().zip(thresholds) {
            let tail = posterior.tail(threshold, side).unwrap();
            let proposals = (DRAWS as f64 * tail.chance) as u64;
            let accepted: Vec<f64> = (0..proposals)
                .filter_map(|_| tail.propose(&posterior, stream))
                .collect();
            let further_out = accepted.iter().sum::<f64>() / accepted.len() as f64;
            for level in [threshold, further_out] {
                let expected = count_beyond(&plain, level, side);
                let found = count_beyond(&accepted, level, side);
                assert!(expected > 1_000.0);
                assert!(
                    (expected - found).abs() < 4.0 * (expected + found).sqrt(),
                    "{posterior:?}: {expected} and {found}"
                );
            }
        }
    }
}

/// The envelope over a tail has at least the tail's mass, so it bounds what is left out.
#[test]
fn the_range_of_a_beta_leaves_out_a_negligible_tail() {
    for count in [60.0, 500.0, 1e4, 1e6] {
        for mean in [0.0, 0.001, 0.05, 0.3, 0.5, 0.9] {
            let posterior = Posterior::new(Family::BERNOULLI, mean, count, 0.0);
            let high = posterior.range_of(1).high;
            if high < posterior.top() {
                let left_out = posterior.tail(high, Side::Above).unwrap().chance;
                assert!(left_out < 1e-15, "{posterior:?}");
            }
        }
    }
}

#[test]
fn draws_stay_in_their_range() {
    let stream = &mut Stream::seed_from_u64(2);
    for (posterior, _) in examples() {
        let range = posterior.range_of(DRAWS);
        for _ in 0..DRAWS {
            assert!(range.contains(posterior.draw(stream)), "{posterior:?}");
        }
    }
}
