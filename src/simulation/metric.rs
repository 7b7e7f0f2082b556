//! What can be measured of a policy. Each metric describes itself, so that no report needs to
//! know one from another.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Metric {
    Regret,
    PricedRegret,
    AverageReward,
    AverageCost,
    Balance,
    Overspent,
    LowestBalance,
    FoundOptimum,
    OptimalPulls,
    Idle,
    Periods,
    SummedAverageRegret,
}

/// How the values of the runs become one number, which also decides how that number is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aggregation {
    /// The mean, shown with its interval.
    Mean,
    /// The mean of values from 0 to 1, shown as a percentage.
    Share,
    /// The least value of any run, shown as a plain number.
    Least,
}

/// What a plot draws beside a metric, to read it against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reference {
    Optimum,
    Budget,
    /// The asymptote M·ln n.
    LowerBound,
}

impl Metric {
    pub const ALL: [Self; 12] = [
        Self::Regret,
        Self::PricedRegret,
        Self::AverageReward,
        Self::AverageCost,
        Self::Balance,
        Self::Overspent,
        Self::LowestBalance,
        Self::FoundOptimum,
        Self::OptimalPulls,
        Self::Idle,
        Self::Periods,
        Self::SummedAverageRegret,
    ];

    /// The name that scenarios, JSON and CSV use.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Regret => "regret",
            Self::PricedRegret => "priced_regret",
            Self::AverageReward => "average_reward",
            Self::AverageCost => "average_cost",
            Self::Balance => "balance",
            Self::Overspent => "overspent",
            Self::LowestBalance => "lowest_balance",
            Self::FoundOptimum => "found_optimum",
            Self::OptimalPulls => "optimal_pulls",
            Self::Idle => "idle",
            Self::Periods => "periods",
            Self::SummedAverageRegret => "summed_average_regret",
        }
    }

    /// The name that people see above a column or beside an axis.
    pub fn heading(self) -> String {
        self.name().replace('_', " ")
    }

    pub fn aggregation(self) -> Aggregation {
        match self {
            Self::Overspent | Self::FoundOptimum | Self::OptimalPulls | Self::Idle => {
                Aggregation::Share
            }
            Self::LowestBalance => Aggregation::Least,
            _ => Aggregation::Mean,
        }
    }

    pub fn reference(self) -> Option<Reference> {
        match self {
            Self::Regret | Self::PricedRegret => Some(Reference::LowerBound),
            Self::AverageReward => Some(Reference::Optimum),
            Self::AverageCost => Some(Reference::Budget),
            _ => None,
        }
    }

    /// Whether more of the metric is better, or less. None if neither is, as with money left over.
    pub fn is_more_better(self) -> Option<bool> {
        match self {
            Self::Regret | Self::PricedRegret | Self::SummedAverageRegret | Self::Overspent => {
                Some(false)
            }
            Self::AverageReward | Self::LowestBalance | Self::FoundOptimum | Self::OptimalPulls => {
                Some(true)
            }
            _ => None,
        }
    }

    /// Whether the metric says what befell the runs that were asked for, and so estimates nothing
    /// that side runs could improve.
    pub fn is_audit(self) -> bool {
        matches!(self, Self::Overspent | Self::LowestBalance)
    }

    /// Whether the metric is a sum over the periods. Even its last value then needs a reading at
    /// every checkpoint, so it is measured only when a report or a condition asks for it.
    pub fn is_summed(self) -> bool {
        self == Self::SummedAverageRegret
    }
}
