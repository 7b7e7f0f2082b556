//! Rewards from a list of values, each with its chance.

use rand::RngExt;
use rand_distr::weighted::WeightedAliasIndex;

use super::interface::RARE_SHARE;
use super::{Distribution, Histogram, Odds, counts};
use crate::model::{Family, Interval, Number, Stream, SubGamma, Summary};

/// A sum takes a binomial draw for each value, which is as slow as this many single rewards.
pub(super) const DRAWS_PER_VALUE: u64 = 12;

#[derive(Debug)]
pub struct Discrete {
    mean: Number,
    outcomes: Vec<Outcome>,
    picker: WeightedAliasIndex<f64>,
    range: Interval,
    variance: f64,
    total_weight: f64,
}

#[derive(Debug)]
struct Outcome {
    value: f64,
    weight: f64,
    /// The odds of this value, given that the reward is none of the values before it.
    conditional_odds: Odds,
}

impl Discrete {
    /// Takes values with their weights, of which at least one must be above zero.
    pub fn new(mut weighted_values: Vec<(f64, f64)>, mean: Number) -> Self {
        weighted_values.retain(|&(_, weight)| weight > 0.0);
        let weights = weighted_values.iter().map(|&(_, weight)| weight).collect();
        let picker = WeightedAliasIndex::new(weights).expect("some weight is above zero");

        let centre = mean.to_f64();
        let mut range = Interval::point(weighted_values[0].0);
        let mut outcomes = Vec::with_capacity(weighted_values.len());
        let mut weight_from_here = 0.0;
        let mut squares = 0.0;
        for &(value, weight) in weighted_values.iter().rev() {
            range = range.hull(Interval::point(value));
            squares += weight * (value - centre) * (value - centre);
            let weight_after = weight_from_here;
            weight_from_here += weight;
            outcomes.push(Outcome {
                value,
                weight,
                conditional_odds: Odds {
                    success: weight / weight_from_here,
                    failure: weight_after / weight_from_here,
                },
            });
        }
        outcomes.reverse();
        Self {
            mean,
            outcomes,
            picker,
            range,
            variance: squares / weight_from_here,
            total_weight: weight_from_here,
        }
    }

    /// Each value with its weight, from the lowest.
    fn sorted_values(&self) -> Vec<(f64, f64)> {
        let mut values: Vec<_> = self
            .outcomes
            .iter()
            .map(|outcome| (outcome.value, outcome.weight))
            .collect();
        values.sort_by(|a, b| a.0.total_cmp(&b.0));
        values
    }

    /// Whether these pulls are quicker to draw one by one than as a count for each value.
    fn are_few(&self, pulls: u64) -> bool {
        pulls < DRAWS_PER_VALUE * self.outcomes.len() as u64
    }

    /// Each value, with how many of `pulls` rewards have it.
    fn draw_counts(&self, pulls: u64, stream: &mut Stream) -> impl Iterator<Item = (f64, f64)> {
        let mut left = pulls as f64;
        self.outcomes.iter().map(move |outcome| {
            let count = counts::binomial(left, outcome.conditional_odds, stream);
            left -= count;
            (outcome.value, count)
        })
    }
}

impl Distribution for Discrete {
    fn mean(&self) -> Number {
        self.mean.clone()
    }

    fn family(&self) -> Family {
        let Interval { low, high } = self.range;
        Family::Bounded { low, high }
    }

    fn tails(&self) -> Option<SubGamma> {
        Some(SubGamma::bounded(
            self.mean.to_f64(),
            self.variance,
            self.range,
        ))
    }

    fn usual_top(&self) -> f64 {
        let mut weight_from_top = 0.0;
        for (value, weight) in self.sorted_values().into_iter().rev() {
            weight_from_top += weight;
            if weight_from_top > RARE_SHARE * self.total_weight {
                return value;
            }
        }
        self.range.low
    }

    fn mean_excess(&self, level: f64) -> f64 {
        let excess = |outcome: &Outcome| outcome.weight * (outcome.value - level).max(0.0);
        self.outcomes.iter().map(excess).sum::<f64>() / self.total_weight
    }

    fn histogram(&self) -> Option<Histogram> {
        Some(Histogram::new(self.sorted_values().into_iter()))
    }

    fn mean_up_to(&self, cap: f64) -> f64 {
        let cut = |outcome: &Outcome| outcome.weight * outcome.value.min(cap);
        self.outcomes.iter().map(cut).sum::<f64>() / self.total_weight
    }

    #[inline]
    fn draw(&self, stream: &mut Stream) -> f64 {
        self.outcomes[stream.sample(&self.picker)].value
    }

    fn has_quick_sum(&self) -> bool {
        true
    }

    fn sum(&self, pulls: u64, stream: &mut Stream) -> f64 {
        if self.are_few(pulls) {
            return self.sum_singly(pulls, stream);
        }
        self.draw_counts(pulls, stream)
            .map(|(value, count)| value * count)
            .sum()
    }

    fn summarise(&self, pulls: u64, stream: &mut Stream) -> Summary {
        if self.are_few(pulls) {
            return self.summarise_singly(pulls, stream);
        }
        Summary::of_counts(self.draw_counts(pulls, stream))
    }

    fn count_values(&self, pulls: u64, stream: &mut Stream, visit: &mut dyn FnMut(f64, u64)) {
        for (value, count) in self.draw_counts(pulls, stream) {
            visit(value, count as u64);
        }
    }

    fn fewest_pulls_to_count(&self) -> Option<u64> {
        Some(DRAWS_PER_VALUE * self.outcomes.len() as u64)
    }
}
