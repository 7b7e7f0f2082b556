//! Routes requests between two paid models within a budget: `cargo run --example live_bandit`.
//!
//! Four threads share one bandit. A bill is known when its call returns, and the answers are graded
//! later, a hundred at a time.

use std::thread;

use banditsim::{Bandit, BanditError, Family};

const REQUESTS_PER_THREAD: u64 = 2_500;

struct Answer {
    bill: f64,
    is_right: bool,
}

/// Stands in for a real call. The small model gets every other answer right, and the large one
/// nine in ten.
fn call(model: usize, request: u64) -> Answer {
    let tokens = (100 + request * 37 % 900) as f64;
    let (price, one_wrong_in) = [(0.000_01, 2), (0.000_1, 10)][model];
    Answer {
        bill: tokens * price,
        is_right: !request.is_multiple_of(one_wrong_in),
    }
}

fn serve(bandit: &Bandit) -> Result<(), BanditError> {
    let mut ungraded = Vec::new();
    for request in 0..REQUESTS_PER_THREAD {
        let ticket = bandit.issue()?;
        // A ticket has no arm if none is safe.
        let Some(model) = ticket.arm else { continue };
        let answer = call(model, request);
        bandit.record(ticket.id, answer.bill, None)?;

        ungraded.push((ticket.id, answer));
        if ungraded.len() == 100 {
            for (id, answer) in ungraded.drain(..) {
                bandit.record(id, None, f64::from(answer.is_right))?;
            }
        }
    }
    Ok(())
}

fn main() -> Result<(), BanditError> {
    // An arm's cap is the most that one call can cost: here, 1,000 tokens.
    let bandit = Bandit::builder(None)
        .budget(0.02)
        .billed_arm(0.01, Family::BERNOULLI)
        .billed_arm(0.1, Family::BERNOULLI)
        .start("thrifty")?;

    thread::scope(|scope| {
        let threads = [(); 4].map(|()| scope.spawn(|| serve(&bandit)));
        let mut outcomes = threads.into_iter().map(|thread| thread.join());
        outcomes.try_for_each(|outcome| outcome.expect("no thread panics"))
    })?;

    let status = bandit.status()?;
    for arm in &status.arms {
        let share_right = arm.mean_reward.unwrap_or(0.0);
        println!(
            "Model {}: {} requests, {share_right:.2} right",
            arm.name, arm.pulls
        );
    }
    let allowed = 0.02 * status.periods as f64;
    println!("Spent {:.2} of {allowed:.2}", status.spent);
    Ok(())
}
