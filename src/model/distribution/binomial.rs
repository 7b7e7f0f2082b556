use rand::{Rng, RngExt};

use super::{Distribution, sum_in_pieces};
use crate::model::{Family, Number, Stream, SubGamma};

/// Flipping this many coins is quicker than setting up a binomial draw.
const FEW_FLIPS: u64 = 40;

/// Up to this many trials, one pull is one look at a table.
const TABLE_TRIALS: u64 = 16;

#[derive(Debug)]
pub struct Binomial {
    trials: u64,
    chance: f64,
    mean: Number,
    /// With few trials, P(reward > i)·2^63 for each i. Otherwise empty.
    thresholds: Vec<u64>,
}

impl Binomial {
    pub fn new(trials: u64, chance: &Number) -> Self {
        let mean = chance.times(&trials.into()).expect("a chance is at most 1");
        let chance = chance.to_f64();
        let thresholds = if trials <= TABLE_TRIALS { thresholds(trials, chance) } else { Vec::new() };
        Self { trials, chance, mean, thresholds }
    }

    #[inline(never)]
    fn successes(&self, flips: u64, stream: &mut Stream) -> f64 {
        stream.sample(rand_distr::Binomial::new(flips, self.chance).expect("a chance is from 0 to 1")) as f64
    }

    #[inline(always)]
    fn look_up(&self, stream: &mut Stream) -> u32 {
        let bits = stream.next_u64() >> 1;
        match self.thresholds[..] {
            [only] => u32::from(bits < only),
            ref all => all.iter().map(|&threshold| u32::from(bits < threshold)).sum(),
        }
    }
}

fn thresholds(trials: u64, chance: f64) -> Vec<u64> {
    let mut above = vec![0.0; trials as usize];
    for _ in 0..trials {
        for count in (0..above.len()).rev() {
            let one_short = if count == 0 { 1.0 } else { above[count - 1] };
            above[count] += chance * (one_short - above[count]);
        }
    }
    above.iter().map(|chance| (chance * (1u64 << 63) as f64) as u64).collect()
}

impl Distribution for Binomial {
    fn mean(&self) -> Number {
        self.mean.clone()
    }

    fn family(&self) -> Family {
        Family::Binomial { trials: self.trials }
    }

    fn tails(&self) -> Option<SubGamma> {
        let variance = self.trials as f64 * self.chance * (1.0 - self.chance);
        Some(SubGamma { variance, scale: self.chance.max(1.0 - self.chance) / 3.0 })
    }

    #[inline]
    fn draw(&self, stream: &mut Stream) -> f64 {
        if self.thresholds.is_empty() {
            self.successes(self.trials, stream)
        } else {
            self.look_up(stream).into()
        }
    }

    fn sum(&self, pulls: u64, stream: &mut Stream) -> f64 {
        if !self.thresholds.is_empty() && pulls * (self.trials + 3) <= 4 * FEW_FLIPS {
            return (0..pulls).map(|_| self.look_up(stream)).sum::<u32>().into();
        }
        sum_in_pieces(pulls, self.trials as f64, |pulls| self.successes(pulls * self.trials, stream))
    }
}
