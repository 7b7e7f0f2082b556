//! The results of one case: its solution, and how each policy fared.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::contest::{Contest, Separation};
use super::drawn::{MeanSolution, arm_names};
use super::json::{self, JsonNumber, JsonObject};
use super::log_verdict::LogVerdict;
use super::policy::PolicyResults;
use super::solution::{ArmSolution, ExactSolution};
use crate::confidence::Confidence;
use crate::interpret::{Case, HiddenBills, describe};
use crate::model::{Budget, Feedback, Fraction, Number, opening_to_avoid_idling};
use crate::simulation::{Estimate, Metric, PooledSolution};

/// The solution and the policies' results in one case.
///
/// Where each run draws an instance of its own, `optimum`, `price` and `shares` are means over the
/// runs, there is no `lower_bound`, and all else that is said of the instance holds for run 1.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CaseResults {
    /// Each swept name with its value.
    pub parameters: Vec<(String, f64)>,
    /// z*, the best mean reward per period within the budget. If runs last until the money is gone,
    /// it is the best ratio of mean reward to mean cost.
    pub optimum: f64,
    /// λ, the reward that one more unit of budget buys.
    pub price: f64,
    /// M, the factor of ln n in the asymptotic lower bound on regret, where there is one.
    pub lower_bound: Option<f64>,
    /// About how much opening money would keep the optimum from idling, where periods can be idle.
    pub opening_to_avoid_idling: Option<f64>,
    /// What acting on x* loses on average, in the units of z*, against the truths that the logs
    /// allow. There is none if no arm is from a log.
    pub expected_loss: Option<f64>,
    /// Whether that is over 1% of z*.
    pub is_log_too_short: bool,
    /// As declared, and then `idle` if periods can be idle.
    pub arms: Vec<ArmSolution>,
    /// x*, as the name and the share of each arm. They are as declared, and then `idle` if any run
    /// can have idle periods.
    pub shares: Vec<(String, f64)>,
    /// As declared.
    pub policies: Vec<PolicyResults>,
    /// The place in `policies` of the one with the least regret that learns and kept the budget.
    pub best: Option<usize>,

    /// The values of `parameters`, before they were rounded to floats.
    pub(crate) exact_parameters: Vec<Number>,
    /// None if runs last until the money is gone.
    pub(crate) horizon: Option<u64>,
    pub(crate) feedback: Feedback,
    pub(crate) hidden_bills: Option<HiddenBills>,
    pub(crate) runs: u64,
    pub(crate) seed: u64,
    /// Where instances are drawn, it is that of run 1.
    pub(crate) solution: ExactSolution,
    /// None if no arm is from a log.
    pub(crate) verdict: Option<LogVerdict>,
    /// There is one only where instances are drawn.
    pub(crate) mean_solution: Option<MeanSolution>,
    /// False if the case was only solved, and so has no policies.
    pub(crate) is_simulated: bool,
    /// None if no policy that learns kept the budget.
    pub(crate) contest: Option<Contest>,
}

impl CaseResults {
    /// The results before anything is simulated.
    pub(super) fn solved(swept_names: &[String], case: &Case) -> Self {
        let solution = ExactSolution::new(&case.instance);
        let values = case.parameters.iter().map(Number::to_f64);
        let confidence = case.confidence.as_ref();
        let arms = ArmSolution::all(case);
        Self {
            parameters: swept_names.iter().cloned().zip(values).collect(),
            optimum: solution.optimum.to_f64(),
            price: solution.price.to_f64(),
            lower_bound: solution.lower_bound.as_ref().ok().copied(),
            opening_to_avoid_idling: case
                .horizon
                .and_then(|horizon| opening_to_avoid_idling(&case.instance, horizon)),
            expected_loss: confidence.map(|confidence| confidence.expected_loss),
            is_log_too_short: confidence.is_some_and(Confidence::is_too_short),
            shares: arms
                .iter()
                .map(|arm| (arm.name.clone(), arm.share))
                .collect(),
            arms,
            policies: Vec::new(),
            best: None,
            exact_parameters: case.parameters.clone(),
            horizon: case.horizon,
            feedback: case.instance.feedback,
            hidden_bills: case.hidden_bills.clone(),
            runs: case.runs,
            seed: case.seed,
            solution,
            verdict: confidence.map(|confidence| LogVerdict::new(confidence, case)),
            mean_solution: None,
            is_simulated: false,
            contest: None,
        }
    }

    /// Puts the means over the drawn instances in place of the first run's values.
    pub(super) fn pool(&mut self, case: &Case, pooled: PooledSolution) {
        self.optimum = pooled.optimum;
        self.price = pooled.price;
        self.lower_bound = None;
        let names = arm_names(case, Some(&pooled));
        self.shares = names.into_iter().zip(pooled.shares()).collect();
        self.mean_solution = Some(MeanSolution {
            pooled,
            is_budget_drawn: case.is_budget_drawn(),
        });
    }

    pub(crate) fn is_drawn(&self) -> bool {
        self.mean_solution.is_some()
    }

    /// `optimum`, which is exact where that can be.
    pub(crate) fn exact_optimum(&self) -> Number {
        self.unless_drawn(&self.solution.optimum, self.optimum)
    }

    pub(crate) fn exact_price(&self) -> Number {
        self.unless_drawn(&self.solution.price, self.price)
    }

    /// `arm` is a position in `shares`.
    pub(crate) fn exact_share(&self, arm: usize) -> Number {
        match &self.mean_solution {
            Some(_) => Number::Rounded(self.shares[arm].1),
            None => self.arms[arm].exact_share.clone(),
        }
    }

    fn unless_drawn(&self, exact: &Number, mean: f64) -> Number {
        match &self.mean_solution {
            Some(_) => Number::Rounded(mean),
            None => exact.clone(),
        }
    }

    /// The mean rate over the runs, if the budget has a rate and is drawn.
    pub(crate) fn mean_of_drawn_rate(&self) -> Option<f64> {
        let mean = self.mean_solution.as_ref()?;
        (mean.is_budget_drawn && self.horizon.is_some()).then_some(mean.pooled.rate)
    }

    pub(super) fn with_policies(
        self,
        policies: Vec<PolicyResults>,
        contest: Option<Contest>,
    ) -> Self {
        Self {
            policies,
            best: contest.map(|contest| contest.best),
            is_simulated: true,
            contest,
            ..self
        }
    }

    /// Each swept name with its exact value.
    pub(crate) fn swept(&self) -> impl Iterator<Item = (&str, &Number)> + Clone {
        let names = self.parameters.iter().map(|(name, _)| name.as_str());
        names.zip(&self.exact_parameters)
    }

    /// Such as "variance = 7, b = 3". It is empty without sweeps.
    pub(crate) fn description(&self) -> String {
        describe(self.swept())
    }

    /// The arms from the cheapest to the dearest. Those of one cost stay as declared.
    pub(crate) fn arms_by_cost(&self) -> Vec<&ArmSolution> {
        let mut arms: Vec<&ArmSolution> = self.arms.iter().collect();
        arms.sort_by_cached_key(|arm| arm.exact_cost.to_fraction());
        arms
    }

    /// A policy's regret as a percentage of the optimal reward. That means something only where
    /// rewards have a natural zero, so it is None if an arm's mean is negative.
    pub(crate) fn percent_given_up(&self, policy: &PolicyResults) -> Option<f64> {
        let pooled = self.mean_solution.as_ref().map(|mean| &mean.pooled);
        let optimal_reward = match (self.horizon, pooled) {
            (Some(horizon), _) => self.optimum * horizon as f64,
            (None, Some(pooled)) => pooled.total_reward,
            (None, None) => self.solution.total_reward()?.to_f64(),
        };
        let has_negative_mean = match pooled {
            Some(pooled) => pooled.has_negative_mean,
            None => self.arms.iter().any(|arm| arm.exact_mean < 0.into()),
        };
        if has_negative_mean || optimal_reward <= 0.0 {
            return None;
        }
        Some(100.0 * policy.regret.mean / optimal_reward)
    }

    /// For each policy, whether no other that can win has a better mean of the metric.
    pub(crate) fn is_best_in(&self, metric: Metric) -> Vec<bool> {
        let merit = |policy: &PolicyResults| {
            let mean = policy.metric(metric).filter(|_| policy.can_win())?.mean;
            Some(if metric.is_more_better()? {
                mean
            } else {
                -mean
            })
        };
        let highest = self.policies.iter().filter_map(merit).reduce(f64::max);
        let is_best = |policy| highest.is_some() && merit(policy) == highest;
        self.policies.iter().map(is_best).collect()
    }

    fn solution_json(&self) -> SolutionJson<'_> {
        let budget = &self.solution.budget;
        let if_limited = |amount: &Fraction| {
            (*budget != Budget::Unlimited).then(|| Number::Exact(amount.clone()))
        };
        SolutionJson {
            run: self.is_drawn().then_some(1),
            budget: if_limited(budget.income()),
            opening: if_limited(budget.opening()),
            rate: self.solution.rate(),
            total_reward: self.solution.total_reward(),
            opening_to_avoid_idling: self.opening_to_avoid_idling,
            optimum: self.solution.optimum.to_f64(),
            optimum_exact: self.solution.optimum.exact().map(Fraction::to_string),
            price: self.solution.price.to_f64(),
            lower_bound: self.solution.lower_bound.as_ref().ok().copied(),
            optimal_bases: self.solution.optimal_bases,
            expected_loss: self.expected_loss,
            too_short: self.is_log_too_short,
            how_sure: self
                .verdict
                .as_ref()
                .map(|verdict| verdict.sentence.as_str()),
            arms: &self.arms,
        }
    }

    fn best_json(&self) -> Option<BestJson<'_>> {
        let Contest { best, runner_up } = self.contest?;
        // A user of the library may have removed policies since.
        let name = |policy: usize| Some(self.policies.get(policy)?.name.as_str());
        Some(BestJson {
            name: name(best)?,
            next: runner_up.and_then(|next| name(next.policy)),
            lead: runner_up.map(|next| next.excess),
            clear: runner_up.is_some_and(|next| next.separation == Separation::Clear),
        })
    }
}

#[derive(Serialize)]
struct SolutionJson<'a> {
    /// The run that it holds for, where instances are drawn.
    #[serde(skip_serializing_if = "Option::is_none")]
    run: Option<u64>,
    /// The income, which is 0 for a total.
    #[serde(serialize_with = "json::optional_number")]
    budget: Option<Number>,
    #[serde(serialize_with = "json::optional_number")]
    opening: Option<Number>,
    #[serde(serialize_with = "json::optional_number")]
    rate: Option<Number>,
    optimum: f64,
    optimum_exact: Option<String>,
    price: f64,
    lower_bound: Option<f64>,
    #[serde(serialize_with = "json::optional_number")]
    total_reward: Option<Number>,
    opening_to_avoid_idling: Option<f64>,
    optimal_bases: u64,
    expected_loss: Option<f64>,
    too_short: bool,
    how_sure: Option<&'a str>,
    arms: &'a [ArmSolution],
}

#[derive(Serialize)]
struct FeedbackJson {
    after: u64,
    every: u64,
}

#[derive(Serialize)]
struct BestJson<'a> {
    name: &'a str,
    next: Option<&'a str>,
    lead: Option<Estimate>,
    clear: bool,
}

/// The JSON nests what the public fields keep flat, so this cannot be derived.
impl Serialize for CaseResults {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let parameters = self.swept().map(|(name, value)| (name, JsonNumber(value)));

        let mut object = serializer.serialize_map(None)?;
        object.serialize_entry("parameters", &JsonObject(parameters))?;
        object.serialize_entry("horizon", &self.horizon)?;
        object.serialize_entry("runs", &self.runs)?;
        object.serialize_entry("seed", &self.seed)?;
        let Feedback { after, every } = self.feedback;
        object.serialize_entry("feedback", &FeedbackJson { after, every })?;
        object.serialize_entry("solution", &self.solution_json())?;
        if let Some(mean) = &self.mean_solution {
            object.serialize_entry("mean_solution", &mean.json(&self.shares))?;
        }
        if self.is_simulated {
            object.serialize_entry("policies", &self.policies)?;
            object.serialize_entry("best", &self.best_json())?;
        }
        object.end()
    }
}
