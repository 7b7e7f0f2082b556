//! Draws truths that the log allows, and sees how the log's own optimum fares in each.
//!
//! The cases of a sweep share the truths, and those that differ only in their budgets share most of
//! the solving too. A case's outcome is still the same as if it stood alone.

use rand::{Rng, SeedableRng};

use super::belief::{Belief, LoggedArm, TrueMeans};
use super::row_summary::RowSummary;
use super::verdict::{ArmConfidence, Confidence, Doubt};
use crate::model::lp::{BilledLp, LpOptimum, ROUNDING};
use crate::model::sampling::standard_normal;
use crate::model::{ArmId, Basis, DeclaredId, Instance, PerArm, Regime, Stream, to_float};
use crate::text::significant;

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

/// How one case's x* has fared in the truths so far.
struct Tally {
    /// There is none until the money is gone.
    rate: Option<f64>,
    /// The arms of x*.
    chosen: Basis,
    /// The share of the pulls that x* gives the dearer of them.
    dear_share: f64,
    /// What x* leaves unspent in a period, at the log's bills.
    unspent: f64,
    /// The money that a unit of the LP stands for.
    unit: f64,

    times_optimal: PerArm<u32>,
    /// The truths in which x* is not optimal.
    misses: u32,
    /// The misses in which an arm of x* gives way to another.
    swaps: u32,
    total_loss: f64,
}

impl Tally {
    fn new(instance: &Instance, first_of_group: &Instance) -> Self {
        let unit = first_of_group.prices.unit();
        let solution = instance.solution();
        let chosen = solution.basis();
        let rate = instance.prices.budget().rate().unwrap_or_default() / unit;
        let unspent = match chosen {
            Basis::Single(arm) => to_float(&(&solution.surpluses[arm] / unit)),
            Basis::Pair { .. } => 0.0,
        };
        Self {
            rate: (instance.prices.regime() != Regime::UntilGone).then(|| to_float(&rate)),
            chosen,
            dear_share: to_float(&solution.share(chosen.dearest())),
            unspent,
            unit: to_float(unit),
            times_optimal: instance.arms.map(|_| 0),
            misses: 0,
            swaps: 0,
            total_loss: 0.0,
        }
    }

    #[inline]
    fn add(&mut self, optimum: &LpOptimum, lp: &BilledLp, rewards: &PerArm<f64>) {
        let mut optimal = optimum.basis;
        if optimal != self.chosen {
            let loss = self.loss(optimum, lp, rewards);
            if loss > 0.0 {
                self.total_loss += loss;
                self.misses += 1;
                let drops_arm = self.chosen.arms().any(|arm| !optimal.contains(arm));
                let adds_arm = optimal.arms().any(|arm| !self.chosen.contains(arm));
                self.swaps += u32::from(drops_arm && adds_arm);
            } else {
                // Arms that are not from a log can tie, and x* is then as good as any.
                optimal = self.chosen;
            }
        }
        for arm in optimal.arms() {
            self.times_optimal[arm] += 1;
        }
    }

    /// What x* loses against the truth's optimum, in the units of z*. Where the true bills are not
    /// the log's, whoever follows x* shifts the mix to keep the budget, and is not charged for that.
    fn loss(&self, optimum: &LpOptimum, lp: &BilledLp, rewards: &PerArm<f64>) -> f64 {
        let shortfall = |arm: ArmId| {
            let shortfall = lp.reduced_cost(optimum, arm, rewards[arm]);
            let rounding = 4.0 * ROUNDING * (optimum.value.abs() + rewards[arm].abs());
            if shortfall > rounding { shortfall } else { 0.0 }
        };
        let cheap = self.chosen.cheap();
        if self.rate.is_none() {
            return shortfall(cheap) / (lp.bill(cheap) * self.unit);
        }
        (1.0 - self.dear_share) * shortfall(cheap)
            + self.dear_share * shortfall(self.chosen.dearest())
            + optimum.price * self.unspent
    }

    fn confidence(&self, instance: &Instance, truths: f64) -> Confidence {
        let arm_confidence = |&times: &u32| ArmConfidence {
            chance_optimal: f64::from(times) / truths,
            logged: None,
        };
        Confidence {
            arms: self.times_optimal.map(arm_confidence),
            chance_right: 1.0 - f64::from(self.misses) / truths,
            expected_loss: to_six_digits(self.total_loss / truths),
            optimum: to_float(&instance.solution().optimum),
            doubt: self.doubt(truths),
        }
    }

    /// The most common way in which x* is wrong.
    fn doubt(&self, truths: f64) -> Option<Doubt> {
        if self.misses == 0 {
            return None;
        }
        let times = |arm: &ArmId| self.times_optimal[*arm];
        let weakest = self.chosen.arms().min_by_key(times)?;
        let others = self.times_optimal.arms().rev();
        let Some(rival) = others
            .filter(|&arm| !self.chosen.contains(arm))
            .max_by_key(times)
        else {
            return Some(Doubt::Belongs(weakest));
        };
        Some(if 2 * self.swaps >= self.misses {
            Doubt::Swap { weakest, rival }
        } else if f64::from(times(&weakest) + times(&rival)) > truths {
            Doubt::Belongs(rival)
        } else {
            Doubt::Belongs(weakest)
        })
    }
}

/// The last digits of a loss depend on the unit of money, and so on the other cases of a sweep.
fn to_six_digits(loss: f64) -> f64 {
    significant(loss, 6).parse().unwrap_or(loss)
}
