//! What a live bandit is told: its arms, its budget and its policy. A store keeps this as JSON, so
//! the names of the fields are part of its format.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::BanditError;
use crate::model::{
    Budget, Family, Fraction, MAX_HORIZON, Outliers, Precision, Price, PriceFault, Prices, Summary,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    /// An unlimited budget has none.
    pub funds: Option<Funds>,
    pub horizon: Option<u64>,
    pub arms: Vec<ArmSetup>,
    pub outliers: Option<Outliers>,
    /// The policy's call, with every value filled in.
    pub policy: String,
    pub seed: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Funds {
    pub income: Amount,
    pub opening: Amount,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ArmSetup {
    pub name: String,
    pub cap: Amount,
    pub is_billed: bool,
    pub family: Family,
    /// The range of a log's rewards is only what has been seen, so later ones may lie outside it.
    pub may_widen: bool,
}

/// Exact money. It is kept as text, such as `1/3`.
#[derive(Clone, Debug, PartialEq)]
pub struct Amount(pub Fraction);

impl Serialize for Amount {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for Amount {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match String::deserialize(deserializer)?.parse() {
            Ok(amount) if amount >= Fraction::ZERO => Ok(Self(amount)),
            _ => Err(de::Error::custom("not an amount")),
        }
    }
}

/// A setup, with what the logs say of its arms.
pub struct Launch {
    pub setup: Setup,
    /// For each arm, its logged rewards and its logged bills.
    pub logged: Vec<[Summary; 2]>,
}

impl Setup {
    /// Whether the money comes at the start alone, and so runs out.
    pub fn has_total(&self) -> bool {
        let is_total = |funds: &Funds| funds.income.0.is_zero() && !funds.opening.0.is_zero();
        self.funds.as_ref().is_some_and(is_total)
    }

    /// The horizon to plan for after so many periods. An income outlasts its horizon.
    pub fn horizon_after(&self, periods: u64) -> Option<u64> {
        self.horizon
            .filter(|&horizon| periods < horizon || self.has_total())
    }

    pub fn prices(&self, horizon: Option<u64>) -> Result<Prices, BanditError> {
        let budget = match &self.funds {
            None => Budget::Unlimited,
            Some(funds) if self.has_total() && horizon.is_none() => Budget::UntilGone {
                total: funds.opening.0.clone(),
            },
            Some(funds) => Budget::Paced {
                income: funds.income.0.clone(),
                opening: funds.opening.0.clone(),
                horizon: horizon.unwrap_or(MAX_HORIZON),
            },
        };
        if matches!(budget, Budget::UntilGone { .. })
            && let Some(free) = self.arms.iter().find(|arm| arm.cap.0.is_zero())
        {
            let name = &free.name;
            let message = format!("arm {name} is free, so the total would never be gone");
            return Err(BanditError::Setup(message));
        }
        let prices: Vec<Price> = self.arms.iter().map(ArmSetup::price).collect();
        Prices::new(&budget, &prices, Precision::RealBills)
            .map_err(|fault| BanditError::Setup(self.describe(fault)))
    }

    fn describe(&self, fault: PriceFault) -> String {
        match fault {
            PriceFault::NothingAffordable { .. } => "every arm costs more than the budget".into(),
            PriceFault::NeverSafe { .. } => "the total is less than the lowest cap".into(),
            PriceFault::OpeningTooLarge => "the opening is too many times the caps".into(),
            PriceFault::TooFine { dearest } => format!(
                "arm {} costs too many times the budget for amounts with so many digits",
                self.arms[dearest.0].name
            ),
        }
    }
}

impl ArmSetup {
    fn price(&self) -> Price {
        let cap = self.cap.0.clone();
        if self.is_billed && !cap.is_zero() {
            Price::UpTo(cap)
        } else {
            Price::Fixed(cap)
        }
    }

    /// The family that a new reward must belong to.
    pub fn admitted_family(&self) -> Family {
        if self.may_widen {
            Family::Unbounded
        } else {
            self.family
        }
    }
}
