//! Plays the repeats that a fence has promised, without asking the policy.
//!
//! Far from the fence's edge the run *leaps*: it plays many repeats at once, and draws only the
//! sum of their rewards. Near the edge it *walks*: it draws the rewards one by one, and watches
//! for a sample mean to leave the fence.

use rand::RngExt;

use super::leap_length::{Leap, SHORTEST_LEAP_OF_PAIR, longest_leap, shortest_leap};
use super::paced::{play_paced_batch, play_paced_fence};
use super::run::Run;
use crate::model::distribution::{Odds, Walk, draw_binomial};
use crate::model::{ArmId, Basis, Interval, Side, Summary, Units};
use crate::policy::{Batch, Fence, PacedBatch, Plan, PlayMode, PolicyState, Repetition};

/// A walk goes on for as long as this many of the shortest leaps, before it looks whether a leap
/// has become safe.
const LEAPS_IN_WALK: u64 = 3;

/// Fewer of `spp`'s random draws than this are quicker to make one by one.
const FEW_DRAWS: u64 = 48;

/// Plays the rest of a batch, or as much of it as needs no fallback.
#[inline]
pub fn play_batch<State: PolicyState>(run: &mut Run<State>, batch: &mut Batch) {
    match batch {
        Batch::Over => {}
        Batch::Paced(batch) => _ = play_paced_batch(run, batch, u64::MAX),
        Batch::Steady(rest) if run.has_late_rewards() => play_late_batch(run, rest),
        Batch::Steady(rest) => rest.repeats -= play_within(run, &mut Fence::without_edges(*rest)),
    }
}

/// Leaps over the pulls whose rewards arrive within the batch or before a stop, and walks the rest.
#[inline(never)]
fn play_late_batch<State: PolicyState>(run: &mut Run<State>, rest: &mut Repetition) {
    while rest.repeats > 0 && !run.is_over() {
        let view = run.agent.view();
        let blind_periods = rest.repeats.min(run.periods_to_measure());
        let repetition = rest.at_most(run.periods_to_leap(blind_periods));
        if repetition.repeats >= SHORTEST_LEAP_OF_PAIR {
            let pulls = repetition.pulls(&view);
            make_leap(run, Leap { repetition, pulls });
            rest.repeats -= repetition.repeats;
        } else {
            let mut batch = PacedBatch::of_spending_on(&view, rest.basis);
            rest.repeats -= play_paced_batch(run, &mut batch, blind_periods);
        }
    }
}

/// Plays until the fence is used up or left, and counts the repeats.
#[inline(always)]
pub fn play_within<State: PolicyState>(run: &mut Run<State>, fence: &mut Fence) -> u64 {
    if !run.prepared.problem.is_steady() {
        return play_paced_fence(run, fence);
    }
    if run.has_late_rewards() {
        return leap_to_next_event(run, fence);
    }
    let basis = fence.repetition.basis;
    let shortest_leap = shortest_leap(run.sources(), basis);
    let promised = fence.repetition.repeats;
    // Where each repeat is a whole block or a whole saving, even a few may be worth a leap.
    let has_long_repeats = basis.is_pair() && fence.repetition.mode != PlayMode::Spend;
    let mut has_leapt = false;

    while fence.repetition.repeats > 0 && !run.is_over() && fence.holds(&run.agent.view()) {
        let may_leap = has_long_repeats || fence.repetition.repeats >= shortest_leap;
        let to_stop = run.periods_to_stop();
        if may_leap
            && let Some(leap) = longest_leap(run.sources(), &run.agent.view(), fence, to_stop)
        {
            fence.repetition.repeats -= leap.repetition.repeats;
            make_leap(run, leap);
            has_leapt = true;
            continue;
        }
        if has_leapt && basis.is_pair() && to_stop > SHORTEST_LEAP_OF_PAIR {
            // The means are near an edge. A fresh fence will be centred on them, and allow more.
            break;
        }
        let longest_walk = LEAPS_IN_WALK * shortest_leap;
        let most = fence.repetition.repeats.min(longest_walk).min(to_stop);
        fence.repetition.repeats -= match basis {
            Basis::Single(arm) => walk_alone(run, arm, fence, most),
            Basis::Pair { cheap, dear } => walk_pair(run, [cheap, dear], fence, most),
        };
    }
    promised - fence.repetition.repeats
}

/// While rewards are late, no sample mean moves before the next event. There any arm's may, which
/// ends the fence.
#[inline(never)]
fn leap_to_next_event<State: PolicyState>(run: &mut Run<State>, fence: &Fence) -> u64 {
    let view = run.agent.view();
    let repetition = fence.repetition.within(run.periods_to_stop(), &view);
    if repetition.repeats == 0 || !fence.holds(&view) {
        return 0;
    }
    let pulls = repetition.pulls(&view);
    make_leap(run, Leap { repetition, pulls });
    repetition.repeats
}

/// Pulls one arm until its mean leaves the fence, at most `most` times, and counts the pulls.
#[inline(always)]
fn walk_alone<State: PolicyState>(
    run: &mut Run<State>,
    arm: ArmId,
    fence: &Fence,
    most: u64,
) -> u64 {
    let history = run.agent.view().history;
    let floor = fence.means[0].low;
    let slack = (history.rewards.means[arm] - floor) * history.rewards.seen[arm];
    // A walk watches only the floor, so it must be too short to pass a top.
    let before_top = run.sources()[arm].truth().drift.pulls_before(
        fence.means[0].high,
        Side::Above,
        history.rewards.means[arm],
        history.rewards.seen[arm],
    );
    let most = most.min((before_top as u64).max(1));
    let rewards = run.walk(arm, Walk { floor, slack, most });
    let reason = fence.repetition.mode.reason();
    run.end_repeats(
        reason,
        Basis::Single(arm),
        rewards.count,
        [rewards, Summary::default()],
    );
    rewards.count
}

/// Repeats a pair's decision until a mean leaves the fence, at most `most` times, and counts the
/// repeats.
#[inline(never)]
fn walk_pair<State: PolicyState>(
    run: &mut Run<State>,
    [cheap, dear]: [ArmId; 2],
    fence: &Fence,
    most: u64,
) -> u64 {
    let basis = Basis::Pair { cheap, dear };
    match fence.repetition.mode {
        // Most walks spend. Their own copy of the loop is much quicker, as it has no plans.
        PlayMode::Spend => walk_in_mode(run, PlayMode::Spend, basis, fence.means, most),
        mode => walk_in_mode(run, mode, basis, fence.means, most),
    }
}

#[inline(always)]
fn walk_in_mode<State: PolicyState>(
    run: &mut Run<State>,
    mode: PlayMode,
    basis: Basis,
    edges: [Interval; 2],
    most: u64,
) -> u64 {
    let mut repeats = 0;
    while repeats < most
        && !run.is_over()
        && basis.lies_within(&run.agent.view().history.rewards.means, edges)
    {
        let decision = run.agent.decide_as_promised(mode, basis);
        run.carry_out(decision);
        repeats += 1;
    }
    repeats
}

#[inline(never)]
fn make_leap<State: PolicyState>(run: &mut Run<State>, Leap { repetition, pulls }: Leap) {
    let basis = repetition.basis;
    let mut rewards = [Summary::default(); 2];
    if let (PlayMode::Draw, Basis::Pair { cheap, dear }) = (repetition.mode, basis) {
        let pulls = pay_for_random_pulls(run, cheap, dear, repetition.repeats);
        for (position, arm) in [cheap, dear].into_iter().enumerate() {
            if pulls[position] > 0 {
                rewards[position] = run.draw_rewards(arm, pulls[position]);
            }
        }
    } else {
        // Pull by pull, the two arms would take turns. Here all the cheap pulls come first. That
        // ends with the same balance, and like the true order it never runs into debt.
        run.agent.adopt(Plan::of_basis(basis, pulls));
        while let Some(ticket) = run.agent.issue(u64::MAX) {
            let position = usize::from(ticket.arm != basis.cheap());
            rewards[position] = rewards[position].merged(run.answer(ticket));
        }
    }
    run.end_repeats(repetition.mode.reason(), basis, repetition.repeats, rewards);
}

/// Draws the cheap or the dear arm for each of `periods`, pays for them, and counts each arm's
/// pulls. These draws can run into debt, so the ledger must be shown the lowest balance on the way.
fn pay_for_random_pulls<State: PolicyState>(
    run: &mut Run<State>,
    cheap: ArmId,
    dear: ArmId,
    periods: u64,
) -> [u64; 2] {
    let problem = &run.prepared.problem;
    let dear_share = problem.lp.dear_share(cheap, dear);
    let saved = Units::from(problem.prices.surplus(cheap));
    let spent = -Units::from(problem.prices.surplus(dear));
    let mut totals = [0; 2];
    let mut left = periods;
    while left > 0 {
        let ledger = run.agent.ledger();
        let above_lowest = ledger.balance() - ledger.lowest_balance();
        let without_new_low = (above_lowest / spent).min(left.into()) as u64;
        let stream = run.agent.policy_stream();

        // The pulls of each arm up to a new lowest balance in this part, and up to its end.
        let mut at_lowest = [0; 2];
        let at_end;
        if without_new_low >= FEW_DRAWS {
            let odds = Odds::of_success(dear_share);
            let dear_pulls = draw_binomial(without_new_low as f64, odds, stream) as u64;
            at_end = [without_new_low - dear_pulls, dear_pulls];
        } else {
            let mut change = 0;
            let mut lowest_change = -above_lowest;
            let mut dear_pulls = 0;
            let draws = left.min(FEW_DRAWS);
            for draw in 1..draws + 1 {
                let is_dear = stream.random::<f64>() < dear_share;
                dear_pulls += u64::from(is_dear);
                change += if is_dear { -spent } else { saved };
                if change < lowest_change {
                    lowest_change = change;
                    at_lowest = [draw - dear_pulls, dear_pulls];
                }
            }
            at_end = [draws - dear_pulls, dear_pulls];
        }
        if at_lowest != [0; 2] {
            run.pay_for(cheap, at_lowest[0]);
            run.pay_for(dear, at_lowest[1]);
        }
        run.pay_for(cheap, at_end[0] - at_lowest[0]);
        run.pay_for(dear, at_end[1] - at_lowest[1]);
        totals = [totals[0] + at_end[0], totals[1] + at_end[1]];
        left -= at_end[0] + at_end[1];
    }
    totals
}
