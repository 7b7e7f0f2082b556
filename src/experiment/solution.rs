//! The optimum of one instance, with its arms named and listed as they were declared.

use serde::Serialize;

use super::json;
use crate::interpret::Case;
use crate::log::CostSpread;
use crate::model::{ArmId, Budget, Cost, Fraction, Instance, NoBound, Number, Regime, to_float};

/// An arm's part in the optimum.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ArmSolution {
    /// Its name.
    pub name: String,
    /// What one pull costs, on average if its bills vary.
    #[serde(skip)]
    pub cost: f64,
    #[serde(rename = "cost", serialize_with = "json::number")]
    pub(crate) exact_cost: Number,
    /// The most that one pull can cost. A fixed cost is its own cap.
    #[serde(skip)]
    pub cap: f64,
    #[serde(rename = "cap", serialize_with = "json::number")]
    pub(crate) exact_cap: Number,
    /// Whether its bills vary.
    #[serde(skip)]
    pub(crate) is_billed: bool,
    /// Whether it stands for the periods without a pull.
    #[serde(skip)]
    pub(crate) is_idle: bool,
    /// Its true mean reward.
    pub mean: f64,
    #[serde(skip)]
    pub(crate) exact_mean: Number,
    /// δ, the rate less its cost. A total that is spent until it is gone has no rate.
    #[serde(rename = "delta", serialize_with = "json::optional_number")]
    pub(crate) surplus: Option<Number>,
    /// x*, its share of the optimum's pulls.
    #[serde(skip)]
    pub share: f64,
    #[serde(rename = "share", serialize_with = "json::number")]
    pub(crate) exact_share: Number,
    /// How far its mean falls short of entering the optimum.
    pub reduced_cost: f64,
    #[serde(skip)]
    pub(crate) exact_reduced_cost: Number,
    /// Its pulls in the sampling block. There is no such block when nothing can be saved.
    #[serde(rename = "sampling_block", serialize_with = "json::large_count")]
    pub(crate) sampling_pulls: Option<u128>,
    /// Its pulls in the optimal LP block. Blocks need fixed costs and no opening money.
    #[serde(rename = "lp_block")]
    pub(crate) lp_pulls: Option<u64>,
    /// How the logged costs vary, if its cost is their mean.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) cost_spread: Option<CostSpread>,
    /// The rows of its log that `blank = skip` left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) skipped_rows: Option<u64>,
    /// The rows that its mean rests on, if it is from a log.
    pub rows: Option<u64>,
    /// The standard error of that mean. It is above 0 even if a few rows happen to agree.
    pub mean_se: Option<f64>,
    /// The lower end of a 95% interval for the true mean.
    pub mean_low: Option<f64>,
    /// The upper end of that interval.
    pub mean_high: Option<f64>,
    /// The chance that the true optimum pulls it, if any arm is from a log.
    pub chance_optimal: Option<f64>,
    /// Whether it is a corner of the frontier, the best reward that each budget buys.
    #[serde(skip)]
    pub(crate) is_frontier_corner: bool,
}

/// What is known of the optimum as a whole. The numbers are exact wherever the means are.
#[derive(Clone, Debug)]
pub struct ExactSolution {
    pub budget: Budget,
    /// z*. Until the money is gone it is per unit of money, and otherwise per period.
    pub optimum: Number,
    /// λ.
    pub price: Number,
    /// M, or a clause that says why there is none.
    pub lower_bound: Result<f64, String>,
    /// How many bases are optimal. `mix` and `lp_block` show one of them.
    pub optimal_bases: u64,
    /// x*, as the name and the share of each arm that it pulls. The cheaper arm stands first.
    pub mix: Vec<(String, Fraction)>,
    /// None if nothing can be saved, and wherever there is no LP block.
    pub sampling_block: Option<Block>,
    /// None unless the costs are fixed and there is no opening money.
    pub lp_block: Option<Block>,
}

/// A fixed sequence of pulls, as each arm's name and its pulls in the order of play.
#[derive(Clone, Debug)]
pub struct Block(pub Vec<(String, u128)>);

impl Block {
    pub fn periods(&self) -> u128 {
        self.0.iter().map(|(_, pulls)| pulls).sum()
    }
}

impl ArmSolution {
    /// Every arm of the case, as declared.
    pub(super) fn all(case: &Case) -> Vec<Self> {
        let arms = case.instance.prices.as_declared();
        let mut corners = case.instance.solution().frontier();
        corners.sort_unstable();
        arms.iter()
            .map(|&arm| Self::new(case, arm, &corners))
            .collect()
    }

    fn new(case: &Case, arm: ArmId, corners: &[ArmId]) -> Self {
        let instance = &case.instance;
        let prices = &instance.prices;
        let solution = instance.solution();

        let exact_cost = on_bills(instance, &solution.mean_bills[arm], [arm]);
        let exact_cap = Number::Exact(prices.cap(arm).clone());
        let surplus = on_bills(instance, &solution.surpluses[arm], [arm]);
        let exact_mean = instance.arms[arm].reward.mean();
        let exact_share = on_bills(instance, &solution.share(arm), solution.basis().arms());
        let exact_reduced_cost = solution.number(&solution.reduced_costs[arm]);
        let confidence = case.confidence.as_ref().map(|all| all.arms[arm]);
        let logged = confidence.and_then(|own| own.logged);
        Self {
            name: instance.arms[arm].name.clone(),
            cost: exact_cost.to_f64(),
            exact_cost,
            cap: exact_cap.to_f64(),
            exact_cap,
            is_billed: prices.is_billed(arm),
            is_idle: prices.idle() == Some(arm),
            mean: exact_mean.to_f64(),
            exact_mean,
            surplus: (prices.regime() != Regime::UntilGone).then_some(surplus),
            share: exact_share.to_f64(),
            exact_share,
            reduced_cost: exact_reduced_cost.to_f64(),
            exact_reduced_cost,
            sampling_pulls: prices.sampling_pulls(arm),
            lp_pulls: solution.lp_pulls(prices, arm),
            cost_spread: case.cost_spreads[arm],
            skipped_rows: case.evidence[arm]
                .as_ref()
                .and_then(|log| log.counts.skipped_rows),
            rows: logged.map(|logged| logged.rows),
            mean_se: logged.map(|logged| logged.se),
            mean_low: logged.map(|logged| logged.interval.low),
            mean_high: logged.map(|logged| logged.interval.high),
            chance_optimal: confidence.map(|own| own.chance_optimal),
            is_frontier_corner: corners.binary_search(&arm).is_ok(),
        }
    }
}

impl ExactSolution {
    pub fn new(instance: &Instance) -> Self {
        let prices = &instance.prices;
        let solution = instance.solution();

        let mut mix = Vec::new();
        let mut lp_block = Vec::new();
        for arm in solution.basis().arms() {
            let name = &instance.arms[arm].name;
            mix.push((name.clone(), solution.share(arm)));
            if let Some(pulls) = solution.lp_pulls(prices, arm) {
                lp_block.push((name.clone(), pulls.into()));
            }
        }
        Self {
            budget: prices.budget().clone(),
            optimum: solution.number(&solution.optimum),
            price: solution.number(&solution.price),
            lower_bound: instance
                .lower_bound()
                .map_err(|reason| why_no_bound(instance, reason)),
            optimal_bases: solution.bases.count(),
            mix,
            sampling_block: sampling_block(instance),
            lp_block: (!lp_block.is_empty()).then_some(Block(lp_block)),
        }
    }

    /// C, what a period may spend on average. There is none if the budget is unlimited, or is spent
    /// until it is gone.
    pub fn rate(&self) -> Option<Number> {
        self.budget.rate().map(Number::Exact)
    }

    /// What the optimum earns with a total that is spent until it is gone.
    pub fn total_reward(&self) -> Option<Number> {
        let Budget::UntilGone { total } = &self.budget else {
            return None;
        };
        self.optimum.times(&Number::Exact(total.clone())).ok()
    }
}

/// A value that rests on the mean bills of `arms`, and so is only as exact as they are.
fn on_bills(
    instance: &Instance,
    value: &Fraction,
    arms: impl IntoIterator<Item = ArmId>,
) -> Number {
    let has_rounded_mean = |arm| {
        let cost = &instance.arms[arm].cost;
        matches!(cost, Cost::Billed(bills) if bills.mean.exact().is_none())
    };
    if arms.into_iter().any(has_rounded_mean) {
        Number::Rounded(to_float(value))
    } else {
        Number::Exact(value.clone())
    }
}

fn sampling_block(instance: &Instance) -> Option<Block> {
    let mut block = Vec::new();
    for arm in instance.prices.arms() {
        let pulls = instance.prices.sampling_pulls(arm)?;
        block.push((instance.arms[arm].name.clone(), pulls));
    }
    Some(Block(block))
}

fn why_no_bound(instance: &Instance, reason: NoBound) -> String {
    match reason {
        NoBound::NotSteady => "it is known only for fixed costs and no opening money".into(),
        NoBound::SeveralOptima => "the optimum is not unique".into(),
        NoBound::SeveralPrices => {
            "the optimal arm costs exactly the budget, so more than one λ fits".into()
        }
        NoBound::OtherFamily { arm } => format!(
            "{} is not Bernoulli, binomial, normal, Poisson or exponential",
            instance.arms[arm].name
        ),
    }
}
