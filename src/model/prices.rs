//! Exact money, as a policy may know it: the budget, the caps and the blocks that follow from them.

use dashu_base::Gcd;

use super::short_fraction::compare;
use super::unit::{
    Amounts, Precision, fit_to_unit, in_units, opening_in_units, step_of_real_bills,
};
use super::{ArmId, ArmRange, Basis, Budget, DeclaredId, Fraction, PerArm, Units, to_float};

/// What is known of an arm's cost before it is pulled.
#[derive(Clone, Debug, PartialEq)]
pub enum Price {
    Fixed(Fraction),
    /// The bills vary, up to this cap, which is above zero.
    UpTo(Fraction),
}

impl Price {
    /// The most that a pull can cost. A fixed cost is its own cap.
    pub fn cap(&self) -> &Fraction {
        let (Self::Fixed(cap) | Self::UpTo(cap)) = self;
        cap
    }
}

/// How much can be foreseen of the balance, which decides how a policy shares out its pulls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Regime {
    /// The costs are fixed and there is no opening money, or the budget is unlimited. So each pull
    /// changes the balance by a known amount, and blocks and leaps can be planned.
    Steady,
    /// Some bills vary, or opening money must last to the horizon.
    Paced,
    /// A total is spent with no horizon.
    UntilGone,
}

/// The budget and the caps, all of them whole multiples of one unit.
#[derive(Debug)]
pub struct Prices {
    budget: Budget,
    regime: Regime,
    caps: PerArm<Fraction>,
    is_billed: PerArm<bool>,
    has_billed_arm: bool,
    has_idle: bool,
    declared_ids: PerArm<DeclaredId>,
    /// The inverse of `declared_ids`.
    arm_ids: Vec<ArmId>,
    unit: Fraction,
    /// With an unlimited budget these two are 0, and so is every cap in units.
    income: i64,
    opening: Units,
    surpluses: PerArm<i64>,
    at_budget: ArmRange,
    /// The cheapest arm's pulls in the sampling block, if there is such a block.
    sampling_pulls_of_cheapest: Option<u128>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum PriceFault {
    /// Every arm costs more than the rate, on average if its bills vary.
    NothingAffordable { cheapest: DeclaredId },
    /// There is no income, and the total is less than the lowest cap.
    NeverSafe { cheapest: DeclaredId },
    /// The amounts must be rounded, and beside this arm's cap the budget or some other arm's bills
    /// would keep too few digits.
    TooFine { dearest: DeclaredId },
    /// The opening is over 10^19 times the largest cap, and too many units to count.
    OpeningTooLarge,
}

impl Prices {
    /// Takes the prices as they were declared. There must be at least one, and no amount may be
    /// negative. Amounts with too many digits for one unit are rounded, caps up and the budget
    /// down.
    ///
    /// Under a paced budget whose income covers no cap, `idle` joins as the last declared arm.
    pub fn new(
        budget: &Budget,
        declared: &[Price],
        precision: Precision,
    ) -> Result<Self, PriceFault> {
        let mut declared_ids: Vec<DeclaredId> = (0..declared.len()).map(DeclaredId).collect();
        declared_ids.sort_by(|a, b| compare(declared[a.0].cap(), declared[b.0].cap()));
        let cheapest = declared_ids[0];
        let dearest = declared_ids[declared.len() - 1];
        check_affordable(budget, declared, cheapest)?;

        let is_paced = matches!(budget, Budget::Paced { .. });
        let has_idle = is_paced && declared[cheapest.0].cap() > budget.income();
        if has_idle {
            declared_ids.insert(0, DeclaredId(declared.len()));
        }
        let declared_ids: PerArm<DeclaredId> = declared_ids.into_iter().collect();
        let mut arm_ids = vec![ArmId::CHEAPEST; declared_ids.arms().len()];
        for (arm, id) in declared_ids.iter() {
            arm_ids[id.0] = arm;
        }
        let free = Price::Fixed(Fraction::ZERO);
        let prices = declared_ids.map(|id| declared.get(id.0).unwrap_or(&free));
        let mut caps = prices.map(|price| price.cap().clone());
        let is_limited = *budget != Budget::Unlimited;
        let is_billed = prices.map(|price| is_limited && matches!(price, Price::UpTo(_)));
        let first_billed = caps.arms().find(|&arm| is_billed[arm]);

        let mut budget = budget.clone();
        let mut unit = Fraction::ONE;
        let mut income = 0;
        let mut surpluses = caps.map(|_| 0);
        if is_limited {
            let lowest_billed_cap = first_billed.map(|arm| to_float(&caps[arm]));
            let mut amounts = Amounts {
                income: budget.income().clone(),
                opening: budget.opening().clone(),
                caps: caps.values_mut(),
            };
            unit = fit_to_unit(&mut amounts, lowest_billed_cap, precision)
                .ok_or(PriceFault::TooFine { dearest })?;
            budget = budget.with_amounts(amounts.income, amounts.opening);
            income = in_units(budget.income(), &unit);
            surpluses = caps.map(|cap| income - in_units(cap, &unit));
        } else if precision == Precision::RealBills {
            // Real bills are added up even where nothing limits them.
            unit = step_of_real_bills(declared[dearest.0].cap());
        }
        let opening =
            opening_in_units(budget.opening(), &unit).ok_or(PriceFault::OpeningTooLarge)?;
        // Rounding may have taken a total just below the lowest cap.
        if opening + Units::from(surpluses[ArmId::CHEAPEST]) < 0 {
            return Err(PriceFault::NeverSafe { cheapest });
        }

        let regime = match budget {
            Budget::UntilGone { .. } => Regime::UntilGone,
            _ if first_billed.is_some() || !budget.opening().is_zero() => Regime::Paced,
            _ => Regime::Steady,
        };
        let savers = surpluses.values().partition_point(|&surplus| surplus > 0);
        let cheap = surpluses.values().partition_point(|&surplus| surplus >= 0);
        Ok(Self {
            budget,
            regime,
            caps,
            is_billed,
            has_billed_arm: first_billed.is_some(),
            has_idle,
            declared_ids,
            arm_ids,
            unit,
            income,
            opening,
            at_budget: ArmRange::of_ranks(savers..cheap),
            sampling_pulls_of_cheapest: sampling_pulls_of_cheapest(&surpluses)
                .filter(|_| regime == Regime::Steady),
            surpluses,
        })
    }

    /// Every arm, with `idle` if it has joined.
    #[inline]
    pub fn arms(&self) -> ArmRange {
        self.caps.arms()
    }

    /// The arms that the user declared.
    #[inline]
    pub fn real_arms(&self) -> ArmRange {
        ArmRange::of_ranks(usize::from(self.has_idle)..self.arms().len())
    }

    /// Where `idle` has joined, it is the cheapest arm.
    #[inline]
    pub fn idle(&self) -> Option<ArmId> {
        self.has_idle.then_some(ArmId::CHEAPEST)
    }

    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    #[inline(always)]
    pub fn regime(&self) -> Regime {
        self.regime
    }

    /// The most that a pull can cost. A fixed cost is its own cap.
    pub fn cap(&self, arm: ArmId) -> &Fraction {
        &self.caps[arm]
    }

    #[inline(always)]
    pub fn cap_in_units(&self, arm: ArmId) -> i64 {
        self.income - self.surpluses[arm]
    }

    /// Whether the arm's bills vary.
    #[inline(always)]
    pub fn is_billed(&self, arm: ArmId) -> bool {
        self.is_billed[arm]
    }

    #[inline(always)]
    pub fn has_billed_arm(&self) -> bool {
        self.has_billed_arm
    }

    /// The money that one unit stands for.
    pub fn unit(&self) -> &Fraction {
        &self.unit
    }

    /// What each period brings, in units.
    #[inline(always)]
    pub fn income(&self) -> i64 {
        self.income
    }

    /// The money at the start, in units.
    #[inline(always)]
    pub fn opening(&self) -> Units {
        self.opening
    }

    /// The income less the arm's cap, in units. It is the least that a period with a pull of `arm`
    /// adds to the balance, and in the steady regime it is δ.
    #[inline(always)]
    pub fn surplus(&self, arm: ArmId) -> i64 {
        self.surpluses[arm]
    }

    /// The arms whose caps are below the income.
    pub fn savers(&self) -> ArmRange {
        ArmRange::of_ranks(0..self.at_budget.ranks().start)
    }

    /// The arms whose caps equal the income. With an unlimited budget, that is all of them.
    pub fn at_budget(&self) -> ArmRange {
        self.at_budget.clone()
    }

    /// The arms whose caps are above the income, so that they are not always safe.
    pub fn dear(&self) -> ArmRange {
        ArmRange::of_ranks(self.at_budget.ranks().end..self.arms().len())
    }

    pub fn declared_id(&self, arm: ArmId) -> DeclaredId {
        self.declared_ids[arm]
    }

    /// The arm that users know by this number, if there is one.
    pub fn arm_id(&self, declared: DeclaredId) -> Option<ArmId> {
        self.arm_ids.get(declared.0).copied()
    }

    /// The arms in the order of their declaration.
    pub fn as_declared(&self) -> &[ArmId] {
        &self.arm_ids
    }

    /// The pulls of `arm` in the sampling block. Only the steady regime has such a block, and
    /// not when there is a dear arm and no saver.
    pub fn sampling_pulls(&self, arm: ArmId) -> Option<u128> {
        let of_cheapest = self.sampling_pulls_of_cheapest?;
        Some(if arm == ArmId::CHEAPEST {
            of_cheapest
        } else {
            1
        })
    }

    /// The periods that the sampling block takes.
    pub fn sampling_length(&self) -> Option<u128> {
        let other_arms = self.arms().len() as u128 - 1;
        Some(self.sampling_pulls_of_cheapest? + other_arms)
    }

    /// How many of `periods` go to `dear`, starting from `balance`, if it is pulled whenever it is
    /// affordable and `cheap` is pulled otherwise.
    #[inline]
    pub fn dear_pulls_within(
        &self,
        cheap: ArmId,
        dear: ArmId,
        balance: Units,
        periods: u64,
    ) -> u64 {
        let saved = u128::from(self.surplus(cheap).unsigned_abs());
        let spent = u128::from(self.surplus(dear).unsigned_abs());
        let most_savings = balance.max(0).unsigned_abs() + u128::from(periods) * saved;
        let pulls = most_savings / (saved + spent);
        pulls.min(periods.into()) as u64
    }

    /// The pulls of the cheap and of the dear arm in the LP block of `basis`.
    pub fn lp_block(&self, basis: Basis) -> [u64; 2] {
        let Basis::Pair { cheap, dear } = basis else {
            return [1, 0];
        };
        let saved = self.surpluses[cheap].unsigned_abs();
        let spent = self.surpluses[dear].unsigned_abs();
        let common = saved.gcd(spent);
        [spent / common, saved / common]
    }

    /// The periods that the longest LP block takes. With very many arms, only the cheapest and
    /// the dearest are tried.
    pub fn longest_lp_block(&self) -> u64 {
        const ARMS_TRIED: usize = 32;
        let mut longest = 1;
        for cheap in self.savers().take(ARMS_TRIED) {
            for dear in self.dear().rev().take(ARMS_TRIED) {
                let [cheap_pulls, dear_pulls] = self.lp_block(Basis::Pair { cheap, dear });
                longest = longest.max(cheap_pulls + dear_pulls);
            }
        }
        longest
    }
}

/// Looks for what the prices alone show. The mean of bills that vary is not known here.
fn check_affordable(
    budget: &Budget,
    declared: &[Price],
    cheapest: DeclaredId,
) -> Result<(), PriceFault> {
    let Some(rate) = budget.rate() else {
        return Ok(());
    };
    let is_too_dear = |price: &Price| matches!(price, Price::Fixed(cost) if *cost > rate);
    if declared.iter().all(is_too_dear) {
        return Err(PriceFault::NothingAffordable { cheapest });
    }
    if budget.income().is_zero() && declared[cheapest.0].cap() > budget.opening() {
        return Err(PriceFault::NeverSafe { cheapest });
    }
    Ok(())
}

/// The cheapest arm is pulled once, and then as often again as pays for one pull of every arm.
fn sampling_pulls_of_cheapest(surpluses: &PerArm<i64>) -> Option<u128> {
    let each_once: Units = surpluses.values().iter().copied().map(Units::from).sum();
    if each_once >= 0 {
        return Some(1);
    }
    let saved = u128::from(surpluses[ArmId::CHEAPEST].unsigned_abs());
    if saved == 0 {
        return None;
    }
    Some(1 + each_once.unsigned_abs().div_ceil(saved))
}
