//! What a `report` statement asks for.

use crate::simulation::Metric;

/// A report as one case asks for it. Runs are counted from 1.
#[derive(Clone, Debug)]
pub enum Report {
    Solution,
    Budgets,
    /// With no metrics named, it shows the usual ones.
    Comparison(Vec<Metric>),
    EachRun(Vec<Metric>),
    Allocation,
    Blocks,
    Growth(Metric),
    Trace {
        /// The position of the policy.
        policy: usize,
        periods: u64,
        run: RunChoice,
    },
    Curve(CurvePlot),
    /// A plot of the value at the horizon against a swept name.
    Against {
        subject: Subject,
        /// The position of the swept name.
        sweep: usize,
        log_scale: bool,
    },
    Frontier {
        log_scale: bool,
    },
}

/// A plot of a metric against the periods.
#[derive(Clone, Copy, Debug)]
pub struct CurvePlot {
    pub metric: Metric,
    /// The single run to draw. Without one, the mean of all runs is drawn.
    pub run: Option<RunChoice>,
    pub log_scale: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum RunChoice {
    Number(u64),
    Median,
    Worst,
}

/// What a plot has on its vertical axis.
#[derive(Clone, Copy, Debug)]
pub enum Subject {
    Metric(Metric),
    Optimum,
    Price,
}

impl Report {
    /// Whether it would be empty in a scenario with no policy.
    pub fn needs_policy(&self) -> bool {
        !matches!(
            self,
            Self::Solution
                | Self::Budgets
                | Self::Frontier { .. }
                | Self::Against {
                    subject: Subject::Optimum | Subject::Price,
                    ..
                }
        )
    }

    /// The one run that it shows, if it gives that run by number.
    pub fn run(&self) -> Option<u64> {
        match *self {
            Self::Trace {
                run: RunChoice::Number(run),
                ..
            }
            | Self::Curve(CurvePlot {
                run: Some(RunChoice::Number(run)),
                ..
            }) => Some(run),
            _ => None,
        }
    }
}
