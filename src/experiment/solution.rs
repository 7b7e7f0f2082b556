//! The optimum of one instance, with its arms named and listed as they were declared.

use serde::Serialize;

use super::json;
use crate::interpret::Case;
use crate::log::CostSpread;
use crate::model::{ArmId, Fraction, Instance, NoBound, Number};

/// An arm's part in the optimum.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ArmSolution {
    /// Its name.
    pub name: String,
    /// What one pull costs.
    #[serde(skip)]
    pub cost: f64,
    #[serde(rename = "cost", serialize_with = "json::number")]
    pub(crate) exact_cost: Number,
    /// Its true mean reward.
    pub mean: f64,
    #[serde(skip)]
    pub(crate) exact_mean: Number,
    /// δ, which is what one pull adds to the balance.
    #[serde(rename = "delta", serialize_with = "json::number")]
    pub(crate) surplus: Number,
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
    /// Its pulls in the optimal LP block.
    #[serde(rename = "lp_block")]
    pub(crate) lp_pulls: u64,
    /// How the logged costs vary, if its cost is their mean.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) cost_spread: Option<CostSpread>,
    /// Whether it is a corner of the frontier, the best reward that each budget buys.
    #[serde(skip)]
    pub(crate) is_frontier_corner: bool,
}

/// What is known of the optimum as a whole. The numbers are exact wherever the means are.
#[derive(Clone, Debug)]
pub struct ExactSolution {
    /// None if spending is free.
    pub budget: Option<Number>,
    /// z*.
    pub optimum: Number,
    /// λ.
    pub price: Number,
    /// M, or a clause that says why there is none.
    pub lower_bound: Result<f64, String>,
    /// How many bases are optimal. `mix` and `lp_block` show one of them.
    pub optimal_bases: u64,
    /// x*, as the name and the share of each arm that it pulls. The cheaper arm stands first.
    pub mix: Vec<(String, Fraction)>,
    /// None if nothing can be saved.
    pub sampling_block: Option<Block>,
    pub lp_block: Block,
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

        let exact_cost = Number::Exact(solution.mean_bills[arm].clone());
        let exact_mean = instance.arms[arm].reward.mean();
        let exact_share = Number::Exact(solution.share(arm));
        let exact_reduced_cost = solution.number(&solution.reduced_costs[arm]);
        Self {
            name: instance.arms[arm].name.clone(),
            cost: exact_cost.to_f64(),
            exact_cost,
            mean: exact_mean.to_f64(),
            exact_mean,
            surplus: Number::Exact(solution.surpluses[arm].clone()),
            share: exact_share.to_f64(),
            exact_share,
            reduced_cost: exact_reduced_cost.to_f64(),
            exact_reduced_cost,
            sampling_pulls: prices.sampling_pulls(arm),
            lp_pulls: solution.lp_pulls(prices, arm).unwrap_or(0),
            cost_spread: case.cost_spreads[arm],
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
            lp_block.push((
                name.clone(),
                solution.lp_pulls(prices, arm).unwrap_or(0).into(),
            ));
        }
        Self {
            budget: prices.budget().rate().map(Number::Exact),
            optimum: solution.number(&solution.optimum),
            price: solution.number(&solution.price),
            lower_bound: instance
                .lower_bound()
                .map_err(|reason| why_no_bound(instance, reason)),
            optimal_bases: solution.bases.count(),
            mix,
            sampling_block: sampling_block(instance),
            lp_block: Block(lp_block),
        }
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
