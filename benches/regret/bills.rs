//! Draws synthetic instances with bills that vary, total budgets and late rewards.

use rand::RngExt;

use crate::Stream;

/// Every cap is 1, so with an income below that no arm is always safe.
pub const FIVE_ARMS: &str = "let bills = [0.2, 0.4, 0.8, 0.5, 0.9]
let rewards = [0.3, 0.5, 0.9, 0.2, 0.6]
arm a cost bernoulli(bills[i]) reward bernoulli(rewards[i]) for i in 1..5
";

pub const KINDS: [(&str, Kind); 4] = [
    ("until it is gone", Kind::UntilGone),
    ("per period", Kind::PerPeriod),
    ("with opening money", Kind::Opening),
    ("per period, with late rewards", Kind::Late),
];

const HORIZON: f64 = 1e4;

/// Each has a mean of `m`, from 0.05 to 0.95. They all have a range, as `omega_ucb` needs.
const REWARDS: [&str; 3] = [
    "bernoulli(m)",
    "beta(4 * m, 4 - 4 * m)",
    "discrete([0, 0.5, 1], [(1 - m)^2, 2 * m * (1 - m), m^2])",
];

#[derive(Clone, Copy)]
pub enum Kind {
    UntilGone,
    PerPeriod,
    Opening,
    Late,
}

#[derive(Clone, Copy)]
enum Bills {
    Bernoulli,
    Beta,
    /// Lognormal, with means up to this many times the lowest, and caps of 4 to 15 times the mean.
    Skewed(f64),
    Fixed,
    /// Each arm is fixed or skewed.
    Mixed,
}

const BILLS: [Bills; 5] = [
    Bills::Bernoulli,
    Bills::Beta,
    Bills::Skewed(30.0),
    Bills::Skewed(300.0),
    Bills::Mixed,
];

fn log_uniform(low: f64, high: f64, stream: &mut Stream) -> f64 {
    low * libm::pow(high / low, stream.random())
}

/// The text of a cost and about its mean, which rises with `position` from 0 to 1.
fn draw_cost(bills: Bills, position: f64, stream: &mut Stream) -> (String, f64) {
    let share = 0.1 + 0.8 * position;
    match bills {
        Bills::Bernoulli => (format!("bernoulli({share:.3})"), share),
        Bills::Beta => {
            let size = log_uniform(1.0, 10.0, stream);
            let text = format!("beta({:.3}, {:.3})", size * share, size - size * share);
            (text, share)
        }
        Bills::Skewed(range) => {
            let mean = libm::pow(range, position);
            let sigma = stream.random_range(0.4..1.1);
            let mu = libm::log(mean) - sigma * sigma / 2.0;
            let cap = mean * stream.random_range(4.0..15.0);
            let text = format!("lognormal(mu = {mu:.3}, sigma = {sigma:.3}) cap {cap:.2}");
            (text, mean)
        }
        Bills::Fixed => {
            let cost = libm::pow(30.0, position);
            (format!("{cost:.2}"), cost)
        }
        Bills::Mixed if stream.random() => draw_cost(Bills::Fixed, position, stream),
        Bills::Mixed => draw_cost(Bills::Skewed(30.0), position, stream),
    }
}

/// The arms, the budget, the horizon and the feedback of a scenario.
pub fn draw_instance(kind: Kind, number: usize, stream: &mut Stream) -> String {
    let bills = match kind {
        Kind::Late if number.is_multiple_of(2) => Bills::Fixed,
        _ => BILLS[number % BILLS.len()],
    };
    let reward = REWARDS[number / BILLS.len() % REWARDS.len()];
    // Dearer arms tend to be better, by a degree that differs between instances.
    let weight_of_cost = stream.random::<f64>();
    let mut text = String::new();
    let mut lowest_bill = f64::INFINITY;
    let mut highest_bill = 0.0f64;
    for arm in 0..log_uniform(3.0, 16.0, stream) as usize {
        let position = stream.random::<f64>();
        let (cost, bill) = draw_cost(bills, position, stream);
        lowest_bill = lowest_bill.min(bill);
        highest_bill = highest_bill.max(bill);
        let quality = weight_of_cost * position + (1.0 - weight_of_cost) * stream.random::<f64>();
        let mean = 0.05 + 0.9 * quality;
        text += &format!("arm a{arm} cost {cost} reward {reward} for m in [{mean:.3}]\n");
    }
    let highest_rate = (0.85 * highest_bill).max(1.2 * lowest_bill);
    let rate = log_uniform(1.1 * lowest_bill, highest_rate, stream);
    text + &draw_budget(kind, number, rate, stream)
}

fn draw_budget(kind: Kind, number: usize, rate: f64, stream: &mut Stream) -> String {
    let total = rate * HORIZON;
    let budget = match kind {
        Kind::UntilGone => return format!("budget {:.0} in total\n", total / 2.0),
        Kind::PerPeriod => format!("budget {rate:.3}"),
        Kind::Opening if number.is_multiple_of(2) => format!("budget {total:.0} in total"),
        Kind::Opening => format!("budget {:.3} opening {:.0}", 0.9 * rate, 0.1 * total),
        Kind::Late => {
            let delay = log_uniform(30.0, 2_500.0, stream) as u64;
            let feedback = match number % 3 {
                0 => format!("after {delay}"),
                1 => format!("every {delay}"),
                _ => format!("after {0} every {0}", delay / 2),
            };
            format!("budget {rate:.3}\nfeedback {feedback}")
        }
    };
    format!("{budget}\nhorizon {HORIZON}\n")
}
