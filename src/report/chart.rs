//! What the plots of a metric share, whether over the periods or over a sweep.

use super::figure::Point;
use crate::experiment::CaseResults;
use crate::simulation::{Estimate, Metric, Reference};

pub fn estimated_point(x: f64, estimate: Estimate) -> Point {
    Point {
        margin: estimate.margin(),
        shaky: estimate.shaky,
        ..Point::at(x, estimate.mean)
    }
}

/// The label of a line: its name, and then the swept values that it holds for, if there are any.
pub fn line_label(name: &str, swept_values: &str) -> String {
    if name.is_empty() || swept_values.is_empty() {
        format!("{name}{swept_values}")
    } else {
        format!("{name}, {swept_values}")
    }
}

/// A constant value that a metric is read against, such as z* for the average reward.
pub struct Level {
    pub name: &'static str,
    pub value: f64,
}

pub fn level(case: &CaseResults, metric: Metric) -> Option<Level> {
    match metric.reference()? {
        // Until the money is gone, z* is no reward per period.
        Reference::Optimum => case.horizon.map(|_| Level {
            name: "z*",
            value: case.optimum,
        }),
        Reference::Budget => Some(Level {
            name: "budget",
            value: case.solution.rate()?.to_f64(),
        }),
        Reference::LowerBound => None,
    }
}
