//! The asymptotic lower bound on regret, M·ln n. docs/model.md defines it.

use super::{Arm, ArmId, Bases, Family, Fraction, Number, PerArm, Prices, Regime, to_float};

/// Why an instance has no bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoBound {
    /// Some bills vary, or there is opening money.
    NotSteady,
    SeveralOptima,
    SeveralPrices,
    /// This arm's rewards are of no family that has a divergence of its own.
    OtherFamily {
        arm: ArmId,
    },
}

/// M, the sum over the arms outside the optimum of what it costs to rule each one out.
pub fn lower_bound(
    prices: &Prices,
    arms: &PerArm<Arm>,
    bases: &Bases,
    reduced_costs: &PerArm<Fraction>,
) -> Result<f64, NoBound> {
    if prices.regime() != Regime::Steady {
        return Err(NoBound::NotSteady);
    }
    if bases.count() > 1 {
        return Err(NoBound::SeveralOptima);
    }
    if !prices.dear().is_empty() && prices.surplus(bases.get(0).cheap()) == 0 {
        return Err(NoBound::SeveralPrices);
    }
    let families = arms.map(|arm| arm.reward.family());
    if let Some(arm) = prices.arms().find(|&arm| !has_own_divergence(&arms[arm])) {
        return Err(NoBound::OtherFamily { arm });
    }
    let shared_family = shared_family(families.values());
    let mut bound = 0.0;
    for (arm, gap) in reduced_costs.iter() {
        if gap.is_zero() {
            continue;
        }
        let mean = arms[arm].reward.mean().to_fraction();
        let family = match shared_family {
            Some(shared) if has_no_spread(&arms[arm]) && has_no_spread_at(shared, &mean) => shared,
            _ => families[arm],
        };
        if let Some(divergence) = divergence(family, &mean, gap) {
            bound += to_float(&(gap / divergence));
        }
    }
    Ok(bound)
}

fn has_own_divergence(arm: &Arm) -> bool {
    has_no_spread(arm)
        || !matches!(
            arm.reward.family(),
            Family::Bounded { .. } | Family::Unbounded
        )
}

fn has_no_spread(arm: &Arm) -> bool {
    arm.reward.family() == Family::Constant
}

/// The family of all the arms that are not constant, if they have the same one.
fn shared_family(families: &[Family]) -> Option<Family> {
    let mut varying = families
        .iter()
        .filter(|&&family| family != Family::Constant);
    let first = varying.next()?;
    varying.all(|family| family == first).then_some(*first)
}

/// Whether the family's member with this mean is a constant, as `bernoulli(0)` is.
fn has_no_spread_at(family: Family, mean: &Fraction) -> bool {
    match family {
        Family::Binomial { trials } => mean.is_zero() || *mean == Fraction::from(trials),
        Family::Poisson => mean.is_zero(),
        _ => false,
    }
}

/// KL(mean, mean + gap), or `None` if it is infinite, so that one pull can rule the arm out.
///
/// The textbook formulas are differences of nearly equal terms when the gap is small, and the gap
/// may be too small for a float beside the mean. So they are rewritten as sums of positive terms,
/// and worked out in fractions.
fn divergence(family: Family, mean: &Fraction, gap: &Fraction) -> Option<Fraction> {
    let raised = mean + gap;
    match family {
        Family::Normal { variance } => {
            Some(gap * gap / Number::Rounded(2.0 * variance).to_fraction())
        }
        Family::Poisson => Some(poisson_divergence(mean, &raised)),
        Family::Exponential => Some(poisson_divergence(&raised, mean) / raised),
        Family::Binomial { trials } => {
            let trials = Fraction::from(trials);
            if raised >= trials {
                return None;
            }
            let of_failures = poisson_divergence(&(&trials - mean), &(&trials - &raised));
            Some(poisson_divergence(mean, &raised) + of_failures)
        }
        Family::Bounded { .. } | Family::Unbounded | Family::Constant => None,
    }
}

/// to − from − from·ln(to/from), of which the other divergences are made.
fn poisson_divergence(from: &Fraction, to: &Fraction) -> Fraction {
    let gap = to - from;
    if from.is_zero() {
        return gap;
    }
    let ratio = to_float(&(&gap / from));
    if ratio.abs() < 1e-4 {
        let series = 0.5 - ratio / 3.0 + ratio * ratio / 4.0;
        return &gap * &gap / from * Number::Rounded(series).to_fraction();
    }
    let log_ratio = if ratio.abs() < 0.5 {
        libm::log1p(ratio)
    } else {
        libm::log(to_float(&(to / from)).clamp(f64::MIN_POSITIVE, f64::MAX))
    };
    gap - from * Number::Rounded(log_ratio).to_fraction()
}
