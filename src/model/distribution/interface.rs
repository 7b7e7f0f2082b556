//! What the simulator asks of a distribution. The methods that have a default draw one reward at
//! a time, and a distribution that knows a quicker way overrides them.

use std::fmt::Debug;

use super::Histogram;
use crate::model::{Family, Interval, Number, Stream, SubGamma, Summary};

/// Working out a leap and making it takes about as long as this many single draws.
pub const DRAWS_PER_LEAP: u64 = 24;

/// The constructors of distributions take parameters that the catalogue has checked.
pub trait Distribution: Debug + Send + Sync {
    fn mean(&self) -> Number;

    fn family(&self) -> Family;

    /// The least and the greatest reward.
    fn support(&self) -> Interval {
        self.family().support()
    }

    /// A bound on the tails of one reward, which tells the simulator how far it may leap. Heavy
    /// tails have none.
    fn tails(&self) -> Option<SubGamma>;

    /// The distribution in outline. It is wanted only where the family and the mean do not fix
    /// the distribution.
    fn histogram(&self) -> Option<Histogram> {
        None
    }

    /// The highest reward once the top [`RARE_SHARE`] is set aside, for rewards that come from a
    /// list. Other distributions have no outliers, and give the top of their support.
    fn usual_top(&self) -> f64 {
        self.support().high
    }

    /// The mean of max(reward − level, 0). The level must be at least [`Self::usual_top`].
    fn mean_excess(&self, _level: f64) -> f64 {
        0.0
    }

    /// The mean of min(draw, cap), for a cap within the support. It is the mean of bills that are
    /// cut at their cap.
    fn mean_up_to(&self, cap: f64) -> f64;

    fn draw(&self, stream: &mut Stream) -> f64;

    /// The sum of `pulls` calls of [`Self::draw`]. It draws what those calls would, to within
    /// rounding.
    fn sum_singly(&self, pulls: u64, stream: &mut Stream) -> f64 {
        // A local copy of the stream can stay in the processor's registers.
        let mut local_stream = stream.clone();
        let mut sum = 0.0;
        for _ in 0..pulls {
            sum += self.draw(&mut local_stream);
        }
        *stream = local_stream;
        sum
    }

    /// The same rewards as [`Self::sum_singly`], with their spread.
    fn summarise_singly(&self, pulls: u64, stream: &mut Stream) -> Summary {
        let mut local_stream = stream.clone();
        let summary = Summary::of_counts((0..pulls).map(|_| (self.draw(&mut local_stream), 1.0)));
        *stream = local_stream;
        summary
    }

    /// The sum of `pulls` rewards, in one draw where it has a closed form.
    fn sum(&self, pulls: u64, stream: &mut Stream) -> f64 {
        self.sum_singly(pulls, stream)
    }

    /// Whether [`Self::sum`] takes about the same time for any number of pulls.
    fn has_quick_sum(&self) -> bool {
        false
    }

    /// Like [`Self::sum`], with the spread too.
    fn summarise(&self, pulls: u64, stream: &mut Stream) -> Summary {
        self.summarise_singly(pulls, stream)
    }

    /// Draws `pulls` values, and tells `visit` how often each came. Bills are summed this way,
    /// because each is cut and rounded on its own.
    fn count_values(&self, pulls: u64, stream: &mut Stream, visit: &mut dyn FnMut(f64, u64)) {
        for _ in 0..pulls {
            visit(self.draw(stream), 1);
        }
    }

    /// From so many pulls [`Self::count_values`] is quicker than single draws, if it ever is.
    fn fewest_pulls_to_count(&self) -> Option<u64> {
        None
    }

    /// The rewards of a walk, without their spread.
    fn walk(&self, walk: Walk, stream: &mut Stream) -> Summary {
        walk.singly(self, stream)
    }

    /// Fewer pulls than this are quicker to walk than to leap over.
    fn shortest_leap(&self) -> u64 {
        DRAWS_PER_LEAP
    }
}

/// The highest rewards of a list may be outliers while they make up no more than this share of it.
pub(super) const RARE_SHARE: f64 = 0.01;

/// An order to pull one arm until its sample mean falls to `floor`, at least once and at most
/// `most` times.
#[derive(Clone, Copy)]
pub struct Walk {
    pub floor: f64,
    /// The sum of the earlier rewards' excess over the floor. The walk ends when it is used up.
    pub slack: f64,
    pub most: u64,
}

impl Walk {
    #[inline]
    pub fn singly<D>(mut self, distribution: &D, stream: &mut Stream) -> Summary
    where
        D: Distribution + ?Sized,
    {
        // A local copy of the stream can stay in the processor's registers.
        let mut local_stream = stream.clone();
        let mut pulls = 0;
        let mut sum = 0.0;
        loop {
            let reward = distribution.draw(&mut local_stream);
            pulls += 1;
            sum += reward;
            self.slack += reward - self.floor;
            if pulls >= self.most || self.slack <= 0.0 {
                *stream = local_stream;
                return Summary::without_spread(pulls, sum);
            }
        }
    }
}
