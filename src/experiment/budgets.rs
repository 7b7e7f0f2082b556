//! What other budgets of the same kind would buy: where the frontier bends, and the least budgets
//! that come near its top.

use crate::model::{Arm, Budget, Fraction, Instance, Number, to_float};

/// The shares of the most that money can buy, in thousandths.
const TARGETS: [u16; 4] = [900, 950, 990, 999];

#[derive(Clone, Debug, PartialEq)]
pub struct Budgets {
    /// By rising budget.
    pub points: Vec<BudgetPoint>,
    /// The highest z* that any budget gives.
    pub most: Number,
    /// The z* of the lowest budget, if shares of the most are measured from there and not from 0.
    pub baseline: Option<Number>,
    pub kind: BudgetKind,
    /// The budget from which `idle` is no longer an arm, if z* falls there.
    pub idle_leaves_at: Option<Number>,
}

/// What the amount in a `budget` statement stands for.
#[derive(Clone, Debug, PartialEq)]
pub enum BudgetKind {
    /// An income, beside an opening that adds `extra` to each period.
    Income { extra: Fraction },
    /// A total, spread over so many periods.
    Total { horizon: u64 },
}

#[derive(Clone, Debug, PartialEq)]
pub struct BudgetPoint {
    /// The share of the most that this is the least budget to reach. A bend has none.
    pub target: Option<f64>,
    pub budget: Number,
    /// z*.
    pub optimum: Number,
    pub share_of_most: f64,
    /// λ, just above this budget.
    pub price: Number,
    /// x*, as the name and the share of each arm that it pulls.
    pub mix: Vec<(String, Fraction)>,
}

impl BudgetKind {
    fn of(budget: &Budget) -> Self {
        match budget {
            Budget::Paced {
                income,
                opening,
                horizon,
            } if income.is_zero() && !opening.is_zero() => Self::Total { horizon: *horizon },
            _ => Self::Income {
                extra: budget.rate().unwrap_or_default() - budget.income(),
            },
        }
    }

    fn amount_for(&self, rate: &Fraction) -> Fraction {
        match self {
            Self::Income { extra } => rate - extra,
            Self::Total { horizon } => rate * Fraction::from(*horizon),
        }
    }
}

impl Budgets {
    /// The budget must not be one that is spent until it is gone.
    pub fn of(instance: &Instance) -> Self {
        let kind = BudgetKind::of(instance.prices.budget());
        let curve = Curve::of(instance, &kind);
        let most = &curve.without_idle.top().mean;
        // A share of a most that is not above 0 would mean nothing.
        let baseline = (*most <= Fraction::ZERO).then(|| curve.at(&curve.lowest_rate).optimum);
        let zero = baseline.clone().unwrap_or_default();
        let gain = most - &zero;

        let mut rates: Vec<_> = curve.bends().into_iter().map(|rate| (rate, None)).collect();
        for thousandths in TARGETS {
            let share = Fraction::from(thousandths) / Fraction::from(1_000);
            let rate = curve.least_rate_for(&(&zero + &share * &gain));
            rates.push((rate, Some(to_float(&share))));
        }
        rates.sort_by(|(a, _), (b, _)| a.cmp(b));

        let number = |value: &Fraction| instance.solution().number(value);
        let point = |(rate, target): (Fraction, Option<f64>)| {
            let best = curve.at(&rate);
            let mut share_of_most = 1.0;
            if !gain.is_zero() {
                share_of_most = to_float(&((&best.optimum - &zero) / &gain));
            }
            BudgetPoint {
                target,
                budget: number(&kind.amount_for(&rate)),
                optimum: number(&best.optimum),
                share_of_most,
                price: number(&best.price),
                mix: best.mix,
            }
        };
        Self {
            points: rates.into_iter().map(point).collect(),
            most: number(most),
            baseline: baseline.as_ref().map(number),
            idle_leaves_at: curve.fall().map(|rate| number(&kind.amount_for(rate))),
            kind,
        }
    }
}

/// z* as a function of the rate. `idle` is an arm only while the income covers no cap, so the curve
/// follows one hull up to that rate and another from there on.
struct Curve {
    with_idle: Hull,
    without_idle: Hull,
    /// A lower rate would be refused.
    lowest_rate: Fraction,
    /// The rate from which the income covers a cap. A total has no income, and so no such rate.
    safe_rate: Option<Fraction>,
}

impl Curve {
    fn of(instance: &Instance, kind: &BudgetKind) -> Self {
        let prices = &instance.prices;
        let solution = instance.solution();
        let corner = |arm| Corner {
            name: instance.arms[arm].name.clone(),
            bill: solution.mean_bills[arm].clone(),
            mean: instance.arms[arm].reward.mean().to_fraction(),
        };
        let corners = solution.frontier_of(prices.real_arms());
        let without_idle = Hull(corners.into_iter().map(corner).collect());

        let lowest_cap = prices.real_arms().map(|arm| prices.cap(arm)).min();
        let lowest_cap = lowest_cap.expect("an instance has an arm");
        let (safe_rate, floor) = match kind {
            BudgetKind::Income { extra } => (Some(lowest_cap + extra), extra.clone()),
            BudgetKind::Total { horizon } => (
                lowest_cap.is_zero().then_some(Fraction::ZERO),
                lowest_cap / Fraction::from(*horizon),
            ),
        };
        let mut lowest_rate = floor.max(without_idle.0[0].bill.clone());
        // `idle` may not join an arm whose mean is negative.
        let mut arms = instance.arms.values().iter();
        if arms.any(|arm| arm.reward.mean() < 0.into()) {
            lowest_rate = lowest_rate.max(safe_rate.clone().unwrap_or_default());
        }
        Self {
            with_idle: without_idle.with_idle(),
            without_idle,
            lowest_rate,
            safe_rate,
        }
    }

    fn has_idle_at(&self, rate: &Fraction) -> bool {
        self.safe_rate.as_ref().is_none_or(|safe| rate < safe)
    }

    fn at(&self, rate: &Fraction) -> Optimum {
        if self.has_idle_at(rate) {
            self.with_idle.at(rate)
        } else {
            self.without_idle.at(rate)
        }
    }

    /// The rate at which z* falls, because x* has needed `idle` up to there.
    fn fall(&self) -> Option<&Fraction> {
        let safe_rate = self.safe_rate.as_ref()?;
        let falls = *safe_rate > self.lowest_rate
            && self.with_idle.at(safe_rate).optimum > self.without_idle.at(safe_rate).optimum;
        falls.then_some(safe_rate)
    }

    /// The lowest rate, and each higher one at which the curve changes its slope or falls.
    fn bends(&self) -> Vec<Fraction> {
        let early = self.with_idle.bills().filter(|rate| self.has_idle_at(rate));
        let late = self.without_idle.bills();
        let late = late.filter(|rate| !self.has_idle_at(rate));
        let mut bends = vec![self.lowest_rate.clone()];
        for rate in early.chain(self.fall()).chain(late) {
            if Some(rate) > bends.last() {
                bends.push(rate.clone());
            }
        }
        bends
    }

    fn least_rate_for(&self, optimum: &Fraction) -> Fraction {
        let allowed = |rate: Fraction| rate.max(self.lowest_rate.clone());
        if self.has_idle_at(&self.lowest_rate) {
            let rate = allowed(self.with_idle.least_rate_for(optimum));
            if self.has_idle_at(&rate) {
                return rate;
            }
        }
        // Leaving `idle` out never lowers the rate, so this one is past the safe rate too.
        allowed(self.without_idle.least_rate_for(optimum))
    }
}

#[derive(Clone)]
struct Corner {
    name: String,
    bill: Fraction,
    mean: Fraction,
}

/// The corners of a frontier, of which there is at least one. Their bills and their means rise.
struct Hull(Vec<Corner>);

struct Optimum {
    optimum: Fraction,
    price: Fraction,
    mix: Vec<(String, Fraction)>,
}

impl Hull {
    fn top(&self) -> &Corner {
        &self.0[self.0.len() - 1]
    }

    fn bills(&self) -> impl Iterator<Item = &Fraction> {
        self.0.iter().map(|corner| &corner.bill)
    }

    /// `idle` takes the place of every corner before the one with the best ratio of mean to bill.
    fn with_idle(&self) -> Self {
        if self.0[0].bill.is_zero() {
            return Self(self.0.clone());
        }
        let ratio = |&index: &usize| &self.0[index].mean / &self.0[index].bill;
        let best = (0..self.0.len()).max_by_key(ratio).unwrap_or(0);
        let mut corners = vec![Corner {
            name: Arm::IDLE_NAME.into(),
            bill: Fraction::ZERO,
            mean: Fraction::ZERO,
        }];
        let paying = self.0[best..].iter();
        corners.extend(
            paying
                .filter(|corner| corner.mean > Fraction::ZERO)
                .cloned(),
        );
        Self(corners)
    }

    /// The rate must be at least the first corner's bill.
    fn at(&self, rate: &Fraction) -> Optimum {
        let affordable = self.0.partition_point(|corner| corner.bill <= *rate);
        let cheap = &self.0[affordable - 1];
        let Some(dear) = self.0.get(affordable) else {
            return Optimum {
                optimum: cheap.mean.clone(),
                price: Fraction::ZERO,
                mix: vec![(cheap.name.clone(), Fraction::ONE)],
            };
        };
        let dear_share = (rate - &cheap.bill) / (&dear.bill - &cheap.bill);
        let rise = &dear.mean - &cheap.mean;
        let mut mix = vec![(cheap.name.clone(), Fraction::ONE - &dear_share)];
        if !dear_share.is_zero() {
            mix.push((dear.name.clone(), dear_share.clone()));
        }
        Optimum {
            optimum: &cheap.mean + &rise * dear_share,
            price: rise / (&dear.bill - &cheap.bill),
            mix,
        }
    }

    /// The optimum must be at most the top corner's mean.
    fn least_rate_for(&self, optimum: &Fraction) -> Fraction {
        let too_low = self.0.partition_point(|corner| corner.mean < *optimum);
        let dear = &self.0[too_low];
        let Some(cheap) = self.0[..too_low].last() else {
            return dear.bill.clone();
        };
        let dear_share = (optimum - &cheap.mean) / (&dear.mean - &cheap.mean);
        &cheap.bill + dear_share * (&dear.bill - &cheap.bill)
    }
}
