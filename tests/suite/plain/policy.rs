//! The built-in policies, and how a scenario names them.

use super::formulas;

#[derive(Clone, Copy, PartialEq)]
pub enum Policy {
    Greedy,
    Sbp {
        b: f64,
    },
    Spp {
        b: f64,
    },
    BlockUcb,
    Oracle,
    Ucb1 {
        c: f64,
    },
    KlUcb,
    OmegaUcb {
        rho: f64,
    },
    /// `index` with a formula of the rewards and the horizon.
    Index,
    /// `index` with a formula of the mean bill, which needs no horizon.
    IndexOfCost,
    EpsilonGreedy {
        epsilon: f64,
    },
    /// The next three have the formulas of `formulas`.
    Argmax,
    KlUcbAtLevel,
    DecayingEpsilon,
    Thompson,
    Thrifty,
}

impl Policy {
    /// The policy as a scenario declares it.
    pub fn call(self) -> String {
        match self {
            Self::Greedy => "greedy".to_string(),
            Self::Sbp { b } => format!("sbp(b = {b})"),
            Self::Spp { b } => format!("spp(b = {b})"),
            Self::BlockUcb => "block_ucb".to_string(),
            Self::Oracle => "oracle".to_string(),
            Self::Ucb1 { c } => format!("ucb1(c = {c})"),
            Self::KlUcb => "kl_ucb".to_string(),
            Self::OmegaUcb { rho } => format!("omega_ucb(rho = {rho})"),
            Self::Index => {
                "index(mean + sqrt(variance * ln(t) / pulls) + ln(horizon) / pulls)".to_string()
            }
            Self::IndexOfCost => "index(mean + (1 + cost) * sqrt(ln(t) / pulls))".to_string(),
            Self::EpsilonGreedy { epsilon } => format!("epsilon_greedy(epsilon = {epsilon})"),
            Self::Argmax => formulas::ARGMAX.to_string(),
            Self::KlUcbAtLevel => formulas::KL_UCB.to_string(),
            Self::DecayingEpsilon => formulas::EPSILON_GREEDY.to_string(),
            Self::Thompson => "thompson".to_string(),
            Self::Thrifty => "thrifty".to_string(),
        }
    }
}
