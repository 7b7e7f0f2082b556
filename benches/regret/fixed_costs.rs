//! Draws synthetic instances with fixed costs.

use rand::RngExt;

use crate::Stream;

/// Each has a mean of about `m`, from 0.05 to 0.95. One more kind of instance mixes them.
const FAMILIES: [&str; 8] = [
    "bernoulli(m)",
    "binomial(5, m)",
    "normal(m, sd = 0.5)",
    "poisson(m)",
    "exponential(mean = m)",
    "beta(4 * m, 4 - 4 * m)",
    "discrete([0, 0.5, 1], [(1 - m)^2, 2 * m * (1 - m), m^2])",
    "lognormal(mu = ln(m) - 0.18, sigma = 0.6)",
];

/// Costs from 1 to 30 in rising order, as whole numbers of the unit 1/`scale`.
fn draw_costs(arms: usize, scale: f64, stream: &mut Stream) -> Vec<f64> {
    let mut costs = Vec::new();
    for _ in 0..arms {
        let cost = libm::pow(30.0, stream.random());
        costs.push((cost * scale).round());
    }
    costs.sort_by(f64::total_cmp);
    // There must be room for a budget between the cheapest arm and the dearest.
    costs[arms - 1] = costs[arms - 1].max(costs[0] + 2.0);
    costs
}

fn draw_budget(costs: &[f64], stream: &mut Stream) -> f64 {
    let cheapest = costs[0];
    let dearest = costs[costs.len() - 1];
    let budget = cheapest * libm::pow(dearest / cheapest, stream.random());
    budget.round().clamp(cheapest + 1.0, dearest - 1.0)
}

pub fn draw_scenario(number: usize, stream: &mut Stream) -> String {
    let log_of_arms = stream.random_range(libm::log(2.0)..libm::log(51.0));
    let arms = libm::exp(log_of_arms) as usize;
    // Every other instance has prices with three decimals.
    let scale = [1.0, 1_000.0][number % 2];
    // Dearer arms tend to be better, by a degree that differs between instances.
    let weight_of_cost = stream.random::<f64>();
    let costs = draw_costs(arms, scale, stream);
    let budget = draw_budget(&costs, stream) / scale;

    let mut text = format!("budget {budget}\n");
    for (arm, units) in costs.iter().enumerate() {
        let cost = units / scale;
        let from_cost = weight_of_cost * libm::log(cost).min(3.4) / 3.4;
        let from_chance = (1.0 - weight_of_cost) * stream.random::<f64>();
        let mean = 0.05 + 0.9 * (from_cost + from_chance);
        let any_family = &FAMILIES[stream.random_range(0..FAMILIES.len())];
        let kind = number % (FAMILIES.len() + 1);
        let family = FAMILIES.get(kind).unwrap_or(any_family);
        text += &format!("arm a{arm} cost {cost} reward {family} for m in [{mean:.3}]\n");
    }
    text + "policy thrifty\npolicy thompson\npolicy kl_ucb\n"
}
