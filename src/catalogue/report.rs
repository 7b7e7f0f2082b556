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
    Table(Metric),
    Allocation,
    Blocks,
    Growth(Metric),
    Trace {
        /// The position of the policy.
        policy: usize,
        periods: u64,
        run: RunChoice,
    },
    Curve(CurvePlot, PlotAxes),
    /// A plot of the value at the horizon against a swept name.
    Against {
        subject: Subject,
        /// The position of the swept name.
        sweep: usize,
        axes: PlotAxes,
    },
    Frontier(PlotAxes),
}

/// A plot of a metric against the periods.
#[derive(Clone, Copy, Debug)]
pub struct CurvePlot {
    pub metric: Metric,
    /// The single run to draw. Without one, the mean of all runs is drawn.
    pub run: Option<RunChoice>,
}

/// What a scenario says of the axes of any kind of plot.
#[derive(Clone, Debug)]
pub struct PlotAxes {
    pub log_x: bool,
    pub log_y: bool,
    /// These replace the plot's own labels.
    pub x_label: Option<String>,
    pub y_label: Option<String>,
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
            | Self::Curve(
                CurvePlot {
                    run: Some(RunChoice::Number(run)),
                    ..
                },
                _,
            ) => Some(run),
            _ => None,
        }
    }
}
