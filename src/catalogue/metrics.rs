//! The metrics that reports and conditions can name.

use super::entry::{Entry, entry};
use super::parameter::{Parameter, ParameterKind};
use crate::simulation::Metric;

const OF_POLICY: &[Parameter] = &[Parameter::new("policy", ParameterKind::Policy)];

const fn metric(metric: Metric, summary: &'static str) -> Entry<Metric> {
    entry(metric.name(), OF_POLICY, summary, metric)
}

pub const METRICS: &[Entry<Metric>] = &[
    metric(
        Metric::Regret,
        "n·z* less the true means of the arms pulled.",
    ),
    metric(
        Metric::PricedRegret,
        "The regret with any debt charged at the price of budget.",
    ),
    metric(Metric::AverageReward, "The rewards drawn, over n."),
    metric(Metric::AverageCost, "The total cost over n."),
    metric(
        Metric::Balance,
        "The opening and n times the income, less the total cost.",
    ),
    metric(
        Metric::Overspent,
        "The share of runs whose balance has been negative.",
    ),
    metric(
        Metric::LowestBalance,
        "The lowest balance in any period of any run, or 0 if none was negative.",
    ),
    metric(
        Metric::FoundOptimum,
        "Of the bases optimal for the sample means, the share that is truly optimal.",
    ),
    metric(
        Metric::OptimalPulls,
        "The share of the pulls that went to arms of the optimum.",
    ),
    metric(Metric::Idle, "The share of the periods that were idle."),
    metric(
        Metric::Periods,
        "The periods played. They vary only until the money is gone.",
    ),
    metric(
        Metric::SummedAverageRegret,
        "The sum of regret(m)/m over the periods m up to n.",
    ),
];
