//! Each method against rand_distr's, draw by draw from the same stream.

#![allow(clippy::disallowed_types, reason = "they are what is compared with")]

use rand::distr::Distribution;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::model::Stream;

#[track_caller]
fn assert_same_draws(own: impl Fn(&mut Stream) -> f64, peer: impl Distribution<f64>) {
    let own_stream = &mut Stream::seed_from_u64(1);
    let peer_stream = &mut Stream::seed_from_u64(1);
    for round in 0..100_000 {
        let drawn = own(own_stream);
        let expected = peer_stream.sample(&peer);
        let is_same = (drawn - expected).abs() <= 1e-11 * expected.abs();
        assert!(is_same, "draw {round} is {drawn}, and not {expected}");
    }
}

#[test]
fn continuous_draws_are_those_of_rand_distr() {
    assert_same_draws(standard_normal, rand_distr::StandardNormal);
    assert_same_draws(standard_exponential, rand_distr::Exp1);
    for shape in [0.5, 1.0, 1.01, 2.0, 7.5, 300.0, 1e6] {
        let peer = rand_distr::Gamma::new(shape, 1.0).unwrap();
        assert_same_draws(|stream| Gamma::new(shape).draw(stream), peer);
    }
    for freedom in [2.0, 9.0] {
        let peer = rand_distr::StudentT::new(freedom).unwrap();
        assert_same_draws(|stream| student(freedom, stream), peer);
    }
}

#[test]
fn counts_are_those_of_rand_distr() {
    for (trials, chance) in [
        (17, 0.5),
        (300, 0.01),
        (25, 0.55),
        (400, 0.3),
        (10_000, 0.93),
        (1 << 30, 0.2),
    ] {
        let peer = rand_distr::Binomial::new(trials, chance).unwrap();
        let own = |stream: &mut Stream| binomial(trials as f64, chance, stream);
        assert_same_draws(own, peer.map(|count| count as f64));
    }
    for mean in [0.3, 11.9, 12.0, 80.0, 1e4, 1e9] {
        let peer = rand_distr::Poisson::new(mean).unwrap();
        assert_same_draws(|stream| Poisson::new(mean).draw(stream), peer);
    }
}
