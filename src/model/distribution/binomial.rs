//! The successes in a number of trials. With one trial, this is the Bernoulli distribution.

use rand::Rng;

use super::interface::DRAWS_PER_LEAP;
use super::{Distribution, Odds, Walk, counts, cut_mean};
use crate::model::{Family, Number, Stream, SubGamma, Summary};

/// Making this many trials, a word of 64 at a time, is quicker than setting up a binomial draw.
const MOST_TRIALS_IN_WORDS: u64 = 256;

/// A shorter walk does not fill enough of a word to gain by it.
const SHORTEST_WALK_IN_WORDS: u64 = 12;

/// Up to this many trials, one reward is one look at a table.
const MOST_TRIALS_IN_TABLE: u64 = 16;

#[derive(Debug)]
pub struct Binomial {
    trials: u64,
    odds: Odds,
    /// The first 64 binary digits of the chance.
    digits: u64,
    mean: Number,
    /// For each i, 2^63 times the chance of a reward above i. With many trials it is empty.
    table: Vec<u64>,
}

impl Binomial {
    pub fn new(trials: u64, chance: &Number) -> Self {
        let mean = match trials {
            1 => chance.clone(),
            _ => chance.times(&trials.into()).expect("a chance is at most 1"),
        };
        let chance = chance.to_f64();
        let table = if trials <= MOST_TRIALS_IN_TABLE {
            table(trials, chance)
        } else {
            Vec::new()
        };
        let digits = (chance * (u64::MAX as f64)) as u64;
        Self {
            trials,
            odds: Odds::of_success(chance),
            digits,
            mean,
            table,
        }
    }

    /// Makes from 1 to 64 trials, and sets a bit for each success.
    ///
    /// A trial succeeds if a random number is below the chance. All the trials make that
    /// comparison together, digit by digit, until each has met a digit that differs.
    #[inline(always)]
    fn word_of_trials(&self, trials: u64, stream: &mut Stream) -> u64 {
        let mut undecided = lowest_bits(trials);
        let mut successes = 0;
        let mut digits = self.digits;
        while undecided != 0 {
            // It is the test of the loop that takes time, so each round does four digits.
            for _ in 0..4 {
                let random_digits = stream.next_u64();
                let digit_in_every_bit = ((digits as i64) >> 63) as u64;
                successes |= undecided & !random_digits & digit_in_every_bit;
                undecided &= !(random_digits ^ digit_in_every_bit);
                digits <<= 1;
            }
        }
        successes
    }

    #[inline(always)]
    fn look_up(&self, stream: &mut Stream) -> u32 {
        let random = stream.next_u64() >> 1;
        match self.table[..] {
            [only] => u32::from(random < only),
            ref all => all.iter().map(|&entry| u32::from(random < entry)).sum(),
        }
    }

    /// Walks a Bernoulli arm 64 pulls at a time.
    fn walk_in_words(&self, walk: Walk, stream: &mut Stream) -> Summary {
        let mut pulls = 0;
        let mut successes = 0;
        while pulls < walk.most {
            let trials = (walk.most - pulls).min(64);
            let mut failures = !self.word_of_trials(trials, stream) & lowest_bits(trials);
            let failure_count = failures.count_ones();
            let slack_after = |more_pulls: u32, more_successes: u32| {
                let sum = f64::from(successes + more_successes);
                walk.slack + sum - walk.floor * f64::from(pulls as u32 + more_pulls)
            };

            // Only a failure can end the walk, and none does if all of them in a row would not.
            let mut failures_passed = 0;
            while failures != 0 && slack_after(failure_count, 0) <= 0.0 {
                let played = failures.trailing_zeros() + 1;
                failures &= failures - 1;
                failures_passed += 1;
                let won = played - failures_passed;
                if slack_after(played, won) <= 0.0 {
                    let sum = f64::from(successes + won);
                    return Summary::without_spread(pulls + u64::from(played), sum);
                }
            }
            pulls += trials;
            successes += trials as u32 - failure_count;
        }
        Summary::without_spread(pulls, successes.into())
    }
}

/// A word whose lowest `count` bits are set, for a count from 1 to 64.
#[inline(always)]
fn lowest_bits(count: u64) -> u64 {
    u64::MAX >> (64 - count)
}

fn table(trials: u64, chance: f64) -> Vec<u64> {
    let mut chances_above = vec![0.0; trials as usize];
    for _ in 0..trials {
        // One more trial passes a count if that was passed already, or was reached and succeeds.
        for count in (0..chances_above.len()).rev() {
            let reached = if count == 0 {
                1.0
            } else {
                chances_above[count - 1]
            };
            chances_above[count] += chance * (reached - chances_above[count]);
        }
    }
    let scaled = |chance: f64| (chance * (1u64 << 63) as f64) as u64;
    chances_above.into_iter().map(scaled).collect()
}

impl Distribution for Binomial {
    fn mean(&self) -> Number {
        self.mean.clone()
    }

    fn family(&self) -> Family {
        Family::Binomial {
            trials: self.trials,
        }
    }

    fn tails(&self) -> Option<SubGamma> {
        Some(SubGamma {
            variance: self.trials as f64 * self.odds.success * self.odds.failure,
            scale: self.odds.success.max(self.odds.failure) / 3.0,
        })
    }

    fn mean_up_to(&self, cap: f64) -> f64 {
        let Odds { success, failure } = self.odds;
        let trials = self.trials as f64;
        let ratio = |count| (trials - count) / (count + 1.0) * success / failure;
        cut_mean::of_count(trials * success, trials * success * failure, cap, ratio)
    }

    #[inline]
    fn draw(&self, stream: &mut Stream) -> f64 {
        if self.table.is_empty() {
            counts::binomial(self.trials as f64, self.odds, stream)
        } else {
            self.look_up(stream).into()
        }
    }

    fn sum_singly(&self, pulls: u64, stream: &mut Stream) -> f64 {
        // Bernoulli rewards are so quick to draw that a loop of their own is twice as fast.
        if let [chance] = self.table[..] {
            return (0..pulls)
                .filter(|_| stream.next_u64() >> 1 < chance)
                .count() as f64;
        }
        (0..pulls).map(|_| self.draw(stream)).sum()
    }

    fn has_quick_sum(&self) -> bool {
        true
    }

    fn sum(&self, pulls: u64, stream: &mut Stream) -> f64 {
        let trials = pulls.saturating_mul(self.trials);
        if trials > MOST_TRIALS_IN_WORDS {
            return counts::binomial(pulls as f64 * self.trials as f64, self.odds, stream);
        }
        let mut successes = 0;
        for word in 0..trials.div_ceil(64) {
            let in_word = (trials - 64 * word).min(64);
            successes += self.word_of_trials(in_word, stream).count_ones();
        }
        successes.into()
    }

    fn count_values(&self, pulls: u64, stream: &mut Stream, visit: &mut dyn FnMut(f64, u64)) {
        if self.trials > 1 {
            return (0..pulls).for_each(|_| visit(self.draw(stream), 1));
        }
        let successes = self.sum(pulls, stream) as u64;
        visit(0.0, pulls - successes);
        visit(1.0, successes);
    }

    fn fewest_pulls_to_count(&self) -> Option<u64> {
        (self.trials == 1).then_some(DRAWS_PER_LEAP)
    }

    fn walk(&self, walk: Walk, stream: &mut Stream) -> Summary {
        if self.trials > 1 || walk.most < SHORTEST_WALK_IN_WORDS || walk.floor < 0.0 {
            return walk.singly(self, stream);
        }
        self.walk_in_words(walk, stream)
    }

    fn shortest_leap(&self) -> u64 {
        if self.trials == 1 {
            MOST_TRIALS_IN_WORDS
        } else {
            DRAWS_PER_LEAP
        }
    }
}
