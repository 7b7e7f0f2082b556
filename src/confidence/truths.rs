//! Draws truths that the log allows, and sees how the log's own optimum fares in each.
//!
//! The cases of a sweep share the truths, and those that differ only in their budgets share most of
//! the solving too. A case's outcome is still the same as if it stood alone.

use rand::{Rng, SeedableRng};

use super::belief::{Belief, LoggedArm, TrueMeans};
use super::row_summary::RowSummary;
use super::tally::Tally;
use super::verdict::Confidence;
use crate::model::lp::{BilledLp, LpOptimum};
use crate::model::sampling::standard_normal;
use crate::model::{ArmId, Basis, DeclaredId, Instance, PerArm, Regime, Stream};

/// This many give each chance to within a point.
const MOST_TRUTHS: usize = 10_000;
const FEWEST_TRUTHS: usize = 100;
/// With many arms there are fewer truths, so that the arms' draws stay near this number.
const DRAWS: usize = 1_000_000;

/// One case of a scenario that has arms from a log.
pub struct LoggedInstance<'a> {
    pub instance: &'a Instance,
    /// The arms from a log, as declared. There is at least one.
    pub logged: Vec<(DeclaredId, &'a RowSummary)>,
}

impl LoggedInstance<'_> {
    fn arm_ids(&self) -> impl Iterator<Item = ArmId> {
        let declared = self.instance.prices.as_declared();
        self.logged.iter().map(|(id, _)| declared[id.0])
    }

    fn arms(&self) -> impl Iterator<Item = LoggedArm> {
        let arms = self.arm_ids().zip(&self.logged);
        arms.map(|(arm, (_, summary))| LoggedArm {
            mean: self.instance.arms[arm].reward.mean().to_f64(),
            summary: **summary,
        })
    }
}

/// Judges each case.
pub fn judge(cases: &[LoggedInstance]) -> Vec<Confidence> {
    judge_by(MOST_TRUTHS, cases)
}

pub(super) fn judge_by(most_truths: usize, cases: &[LoggedInstance]) -> Vec<Confidence> {
    let same_logs = cases.chunk_by(|a, b| a.logged == b.logged && a.arms().eq(b.arms()));
    same_logs
        .flat_map(|cases| judge_with_same_logs(most_truths, cases))
        .collect()
}

fn judge_with_same_logs(most_truths: usize, cases: &[LoggedInstance]) -> Vec<Confidence> {
    let beliefs = Belief::all(&cases[0].arms().collect::<Vec<_>>());
    let mut groups: Vec<Group> = cases
        .chunk_by(|a, b| differ_only_in_rate(a.instance, b.instance))
        .map(Group::new)
        .collect();

    let name = |arm: ArmId| cases[0].instance.arms[arm].name.as_str();
    let streams: Vec<Stream> = cases[0].arm_ids().map(name).map(stream).collect();
    let half_of_truths = (DRAWS / beliefs.len()).clamp(FEWEST_TRUTHS, most_truths) / 2;
    let truths = 2.0 * half_of_truths as f64;
    // The second half of the truths mirrors the first, which takes some noise out of the chances.
    for sign in [1.0, -1.0] {
        let mut streams = streams.clone();
        let mut shared_stream = Stream::seed_from_u64(1);
        let mut truth = vec![TrueMeans::default(); beliefs.len()];
        for _ in 0..half_of_truths {
            let shared_z = standard_normal(&mut shared_stream);
            for ((means, belief), stream) in truth.iter_mut().zip(&beliefs).zip(&mut streams) {
                *means = belief.draw(shared_z, sign, stream);
            }
            for group in &mut groups {
                group.meet(&truth);
            }
        }
    }

    let mut confidences = Vec::new();
    for group in &groups {
        for (case, tally) in group.cases.iter().zip(&group.tallies) {
            let mut confidence = tally.confidence(case.instance, truths);
            for (&arm, belief) in group.logged.iter().zip(&beliefs) {
                confidence.arms[arm].logged = Some(belief.summary);
            }
            confidences.push(confidence);
        }
    }
    confidences
}

/// An arm's draws follow from its name, so the order of the arms in the log does not matter.
fn stream(name: &str) -> Stream {
    let mut stream = Stream::seed_from_u64(0);
    for byte in name.bytes() {
        stream = Stream::seed_from_u64(stream.next_u64() ^ u64::from(byte));
    }
    stream
}

fn differ_only_in_rate(a: &Instance, b: &Instance) -> bool {
    let is_same_arm = |arm: ArmId| {
        a.prices.declared_id(arm) == b.prices.declared_id(arm)
            && a.prices.cap(arm) == b.prices.cap(arm)
            && a.solution().mean_bills[arm] == b.solution().mean_bills[arm]
            && a.arms[arm].reward.mean() == b.arms[arm].reward.mean()
    };
    let has_rate = |instance: &Instance| instance.prices.regime() != Regime::UntilGone;
    a.prices.arms().len() == b.prices.arms().len()
        && has_rate(a) == has_rate(b)
        && a.prices.arms().all(is_same_arm)
}

/// Cases that have the same arms, and so one LP. Its money is in the first case's units.
struct Group<'a> {
    cases: &'a [LoggedInstance<'a>],
    /// One for each case.
    tallies: Vec<Tally>,
    /// The arm that each part of a truth is about.
    logged: Vec<ArmId>,
    /// The log's mean bills, as shares of the caps.
    logged_bills: PerArm<f64>,
    /// The mean rewards of the present truth. The LP holds its bills.
    rewards: PerArm<f64>,
    lp: BilledLp,
}

impl<'a> Group<'a> {
    fn new(cases: &'a [LoggedInstance<'a>]) -> Self {
        let first = cases[0].instance;
        let lp = first.true_lp();
        Self {
            cases,
            tallies: cases
                .iter()
                .map(|case| Tally::new(case.instance, first))
                .collect(),
            logged: cases[0].arm_ids().collect(),
            logged_bills: lp.rebates.map(|rebate| 1.0 - rebate),
            rewards: first.arms.map(|arm| arm.reward.mean().to_f64()),
            lp,
        }
    }

    fn meet(&mut self, truth: &[TrueMeans]) {
        for (&arm, means) in self.logged.iter().zip(truth) {
            self.rewards[arm] = means.reward;
            self.lp.rebates[arm] = 1.0 - self.logged_bills[arm] * means.relative_bill;
        }
        let drawn_rebate = self.lp.rebates[ArmId::CHEAPEST];
        let drawn_bill = self.lp.bill(ArmId::CHEAPEST);

        let mut last_optimum = None;
        for tally in &mut self.tallies {
            // A true mean bill may pass the logged cap, but the cheapest arm must stay affordable.
            let is_affordable = tally.rate.is_none_or(|rate| drawn_bill <= rate);
            let rebate = if is_affordable { drawn_rebate } else { 0.0 };
            if self.lp.rebates[ArmId::CHEAPEST] != rebate {
                self.lp.rebates[ArmId::CHEAPEST] = rebate;
                last_optimum = None;
            }
            let optimum = match last_optimum {
                Some(optimum) if holds_at(tally.rate, &optimum, &self.lp) => optimum,
                _ => {
                    self.lp.rate = tally.rate;
                    self.lp
                        .solve(&self.rewards, self.rewards.arms(), tally.chosen)
                }
            };
            tally.add(&optimum, &self.lp, &self.rewards);
            last_optimum = Some(optimum);
        }
    }
}

/// Whether the optimum that `lp` last gave has the same basis and price at another rate.
#[inline]
fn holds_at(other_rate: Option<f64>, optimum: &LpOptimum, lp: &BilledLp) -> bool {
    let (Some(other_rate), Some(rate)) = (other_rate, lp.rate) else {
        return true;
    };
    match optimum.basis {
        Basis::Pair { cheap, dear } => lp.bill(cheap) < other_rate && other_rate < lp.bill(dear),
        // An arm that is optimal with money to spare is the best of all.
        Basis::Single(arm) => other_rate == rate || lp.bill(arm) < rate.min(other_rate),
    }
}
