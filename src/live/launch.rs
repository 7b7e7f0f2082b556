//! Takes from a scenario what a live bandit may know. A reward's distribution gives only its family.

use super::{Amount, ArmSetup, BanditError, Funds, Launch, Setup};
use crate::interpret::{Case, Scenario};
use crate::log::Evidence;
use crate::model::{Arm, Budget, Cost, DeclaredId, Family, Summary};

pub fn launch(scenario: &Scenario) -> Result<Launch, BanditError> {
    let (case, policy) = lone_case_and_policy(scenario).map_err(BanditError::Setup)?;
    let instance = &case.instance;
    let prices = &instance.prices;
    let families = instance.families();

    // Beside arms with other scores, an arm's rows may be all 0 or 1 by chance.
    let mut logged_arms = prices.arms().filter(|&id| case.evidence[id].is_some());
    let logs_are_true_or_false = logged_arms.all(|id| families[id] == Family::BERNOULLI);

    let mut arms = Vec::new();
    let mut logged = Vec::new();
    for &id in prices.as_declared() {
        if Some(id) == prices.idle() {
            continue;
        }
        let arm = &instance.arms[id];
        let evidence = case.evidence[id].as_ref();
        arms.push(ArmSetup {
            name: arm.name.clone(),
            cap: Amount(prices.cap(id).clone()),
            is_billed: matches!(arm.cost, Cost::Billed(_)),
            family: families[id],
            may_widen: evidence.is_some() && !logs_are_true_or_false,
        });
        logged.push(evidence.map_or_else(Default::default, |evidence| summaries(arm, evidence)));
    }

    for (DeclaredId(position), cap) in &instance.caps_of_averaged_bills {
        arms[*position].cap = Amount(cap.clone());
        arms[*position].is_billed = true;
    }

    let budget = prices.budget();
    let funds = Funds {
        income: Amount(budget.income().clone()),
        opening: Amount(budget.opening().clone()),
    };
    let setup = Setup {
        funds: (*budget != Budget::Unlimited).then_some(funds),
        horizon: case.horizon,
        arms,
        outliers: instance.outliers(),
        policy: policy.into(),
        seed: case.seed,
    };
    Ok(Launch { setup, logged })
}

fn lone_case_and_policy(scenario: &Scenario) -> Result<(&Case, &str), String> {
    let [case] = &scenario.cases[..] else {
        let cases = scenario.cases.len();
        return Err(format!(
            "a live bandit plays one case, and the sweeps make {cases}; give each swept name one value, as `--set NAME=VALUE` does"
        ));
    };
    if case.draws.is_some() {
        return Err(
            "a live bandit plays one instance, and `draw` makes one for each run; write a number in its place".into(),
        );
    }
    if let Some(hidden) = &case.hidden_bills {
        let column = &hidden.column;
        return Err(format!(
            "the bills vary, so their mean would not keep the budget; write `cost = {column}`"
        ));
    }
    let [policy] = &case.policies[..] else {
        let policies = case.policies.len();
        return Err(format!(
            "a live bandit plays one policy, and the scenario has {policies}; keep one, such as `policy thrifty`"
        ));
    };
    match &policy.call {
        Some(call) => Ok((case, call)),
        None => Err("a policy of your own may overspend, so it can only be simulated".into()),
    }
}

/// The logged rewards and bills of an arm.
fn summaries(arm: &Arm, evidence: &Evidence) -> [Summary; 2] {
    let mean = arm.reward.mean().to_f64();
    evidence
        .summary
        .observations(mean, arm.cost.mean().to_f64())
}
