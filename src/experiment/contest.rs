//! Which policy is best, and whether the runs show that clearly.

use super::policy::PolicyResults;
use crate::simulation::{Estimate, FEWEST_TRUSTED_RUNS, Regrets};

/// A lead is clear if it is this many standard errors, which is the 99% level. At the 95% level,
/// two equal policies would give a clear winner in one scenario of twenty.
const CLEAR_LEAD: f64 = 2.58;

/// If the best policy's own interval is shaky, its regret may be this many standard errors higher.
const SHAKY_ALLOWANCE: f64 = 3.0;

/// The regrets of no more runs than this are kept, unless that leaves fewer than two policies.
const MOST_RUNS_KEPT: u64 = 10_000_000;

/// The policy with the least regret, among those that learn and kept the budget in every run.
#[derive(Clone, Copy, Debug)]
pub struct Contest {
    /// Its position among the policies of the case.
    pub best: usize,
    /// The best of the policies that the runs do not tell from it, or else the next best. There is
    /// none if no other policy took part.
    pub runner_up: Option<RunnerUp>,
}

#[derive(Clone, Copy, Debug)]
pub struct RunnerUp {
    /// Its position among the policies of the case.
    pub policy: usize,
    /// How much more regret it has than the best, compared run by run.
    pub excess: Estimate,
    pub separation: Separation,
}

/// How well the runs tell the best policy from the runner-up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separation {
    /// The two have the same regret in every run.
    Tied,
    TooFewRuns,
    /// The excess could be due to chance.
    Unclear,
    Clear,
}

/// A policy that takes part in the contest.
struct Contender {
    position: usize,
    regret: Estimate,
    regrets: Regrets,
}

/// The best of the policies that have been entered so far, from the least regret.
///
/// The regrets of one policy can take 160 MB, so with very many runs only a few are kept.
pub struct Leaders {
    contenders: Vec<Contender>,
    runs: u64,
}

impl Leaders {
    pub fn new(runs: u64) -> Self {
        Self {
            contenders: Vec::new(),
            runs,
        }
    }

    /// The order of entry does not matter: of two equal policies, the one declared first leads.
    pub fn enter(&mut self, position: usize, policy: &PolicyResults, regrets: Regrets) {
        if !policy.can_win() {
            return;
        }
        self.contenders.push(Contender {
            position,
            regret: policy.regret,
            regrets,
        });
        self.contenders.sort_by(|a, b| {
            let by_regret = a.regret.mean.total_cmp(&b.regret.mean);
            by_regret.then(a.position.cmp(&b.position))
        });
        self.contenders
            .truncate((MOST_RUNS_KEPT / self.runs).max(2) as usize);
    }

    /// There is no contest if no policy took part.
    pub fn contest(&self) -> Option<Contest> {
        let (best, others) = self.contenders.split_first()?;
        // A policy far down the list may have so wide an interval that it could still be the best.
        let comparisons = others.iter().filter_map(|other| self.compare(best, other));
        let runner_up = comparisons.min_by_key(|other| other.separation == Separation::Clear);
        Some(Contest {
            best: best.position,
            runner_up,
        })
    }

    fn compare(&self, best: &Contender, other: &Contender) -> Option<RunnerUp> {
        let mut excess = other.regrets.paired_excess_over(&best.regrets)?;
        excess.shaky |= best.regret.shaky || other.regret.shaky;
        // The best policy's own error may have been raised for skew, which the pairs do not show.
        let least_error = best.regret.se.unwrap_or(0.0) - other.regret.se.unwrap_or(0.0);
        let mut clear_lead = CLEAR_LEAD * excess.se.unwrap_or(0.0).max(least_error);
        if best.regret.shaky {
            clear_lead += SHAKY_ALLOWANCE * best.regret.se.unwrap_or(0.0);
        }
        let separation = if excess.mean == 0.0 && excess.se == Some(0.0) {
            Separation::Tied
        } else if self.runs < FEWEST_TRUSTED_RUNS {
            Separation::TooFewRuns
        } else if excess.mean > clear_lead {
            Separation::Clear
        } else {
            Separation::Unclear
        };
        Some(RunnerUp {
            policy: other.position,
            excess,
            separation,
        })
    }
}
