//! Several rewards of one arm, reduced to what a policy can learn from.

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Summary {
    pub count: u64,
    pub sum: f64,
    /// The sum of the rewards' squared distances from their own mean. It takes time to draw, so
    /// it is left at 0 for an arm whose variance the policy has not asked for.
    pub squared_deviations: f64,
}

impl Summary {
    #[inline(always)]
    pub fn of_one(reward: f64) -> Self {
        Self::without_spread(1, reward)
    }

    #[inline(always)]
    pub fn without_spread(count: u64, sum: f64) -> Self {
        Self {
            count,
            sum,
            squared_deviations: 0.0,
        }
    }

    /// Summarises rewards that are given as values, each with how often it occurred.
    #[inline(always)]
    pub fn of_counts(counts: impl Iterator<Item = (f64, f64)>) -> Self {
        let mut counts = counts.filter(|&(_, count)| count > 0.0);
        let Some((first, mut total_count)) = counts.next() else {
            return Self::default();
        };
        // Distances are taken from the first reward. Squares of the rewards themselves would
        // lose the spread to rounding when the mean is large.
        let mut distances = 0.0;
        let mut squares = 0.0;
        for (reward, count) in counts {
            let distance = reward - first;
            total_count += count;
            distances += count * distance;
            squares += count * distance * distance;
        }
        Self {
            count: total_count as u64,
            sum: total_count * first + distances,
            squared_deviations: (squares - distances * distances / total_count).max(0.0),
        }
    }

    pub fn mean(self) -> Option<f64> {
        (self.count > 0).then(|| self.sum / self.count as f64)
    }

    /// The summary of the rewards of both.
    pub fn merged(self, other: Self) -> Self {
        if self.count == 0 {
            return other;
        }
        if other.count == 0 {
            return self;
        }
        let count = self.count + other.count;
        let gap = other.sum / other.count as f64 - self.sum / self.count as f64;
        let between = gap * gap * (self.count as f64 * other.count as f64 / count as f64);
        Self {
            count,
            sum: self.sum + other.sum,
            squared_deviations: self.squared_deviations + other.squared_deviations + between,
        }
    }
}
