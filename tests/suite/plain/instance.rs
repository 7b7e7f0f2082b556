//! The truth about a bandit, and the scenario that tells the engine the same.

use rand::RngExt;

use super::distribution::{Distribution, Random};

/// Fixed costs and budgets must be whole, or halves, quarters and so on, for their sums to be exact.
pub type Money = f64;

pub struct Instance {
    pub budget: Budget,
    /// The arms in order of cap, with `idle` first if it has joined.
    pub arms: Vec<Arm>,
    /// With none, the run lasts until the money is gone.
    pub horizon: Option<u64>,
    pub feedback: Feedback,
    pub has_idle: bool,
}

#[derive(Clone, Copy)]
pub enum Budget {
    /// Every cost must then be 0.
    Unlimited,
    Income(Money),
    WithOpening {
        income: Money,
        opening: Money,
    },
    InTotal(Money),
}

#[derive(Clone, Copy)]
pub struct Feedback {
    pub after: u64,
    pub every: u64,
}

pub struct Arm {
    /// A log's bills are in the order of its rewards.
    pub bill: Distribution,
    pub cap: Money,
    pub reward: Distribution,
}

impl Budget {
    pub fn income(self) -> Money {
        match self {
            Self::Income(income) | Self::WithOpening { income, .. } => income,
            Self::Unlimited | Self::InTotal(_) => 0.0,
        }
    }

    pub fn opening(self) -> Money {
        match self {
            Self::WithOpening { opening, .. } | Self::InTotal(opening) => opening,
            Self::Unlimited | Self::Income(_) => 0.0,
        }
    }

    fn statement(self) -> String {
        match self {
            Self::Unlimited => "budget unlimited".to_string(),
            Self::Income(income) => format!("budget {income}"),
            Self::WithOpening { income, opening } => format!("budget {income} opening {opening}"),
            Self::InTotal(total) => format!("budget {total} in total"),
        }
    }
}

impl Instance {
    pub fn new(budget: Budget, horizon: u64, mut arms: Vec<Arm>) -> Self {
        let has_idle = arms.iter().all(|arm| arm.cap > budget.income());
        if has_idle {
            arms.insert(0, Arm::fixed(0, Distribution::Constant(0.0)));
        }
        Self::of(budget, Some(horizon), arms, has_idle)
    }

    pub fn until_the_money_is_gone(total: Money, arms: Vec<Arm>) -> Self {
        Self::of(Budget::InTotal(total), None, arms, false)
    }

    fn of(budget: Budget, horizon: Option<u64>, arms: Vec<Arm>, has_idle: bool) -> Self {
        assert!(arms.is_sorted_by_key(|arm| arm.cap));
        Self {
            budget,
            arms,
            horizon,
            feedback: Feedback { after: 0, every: 1 },
            has_idle,
        }
    }

    pub fn with_feedback(self, feedback: Feedback) -> Self {
        Self { feedback, ..self }
    }

    /// C, the money for each period, if there is a horizon.
    pub fn rate(&self) -> Option<Money> {
        Some(self.budget.income() + self.budget.opening() / self.horizon? as f64)
    }

    /// The arms that the scenario declares, which are all but `idle`.
    pub fn declared(&self) -> std::ops::Range<usize> {
        usize::from(self.has_idle)..self.arms.len()
    }

    pub fn arm_name(&self, arm: usize) -> String {
        if self.declared().contains(&arm) {
            format!("a{arm}")
        } else {
            "idle".to_string()
        }
    }

    /// The statements that declare this instance.
    pub fn scenario(&self) -> String {
        let mut lines = vec![self.budget.statement()];
        for arm in self.declared() {
            lines.push(self.arms[arm].statement(&self.arm_name(arm)));
        }
        if let Some(horizon) = self.horizon {
            lines.push(format!("horizon {horizon}"));
        }
        match self.feedback {
            Feedback { after: 0, every: 1 } => {}
            Feedback { after: 0, every } => lines.push(format!("feedback every {every}")),
            Feedback { after, every: 1 } => lines.push(format!("feedback after {after}")),
            Feedback { after, every } => {
                lines.push(format!("feedback after {after} every {every}"));
            }
        }
        lines.join("\n") + "\n"
    }

    /// The name and the contents of each log that the scenario reads.
    pub fn logs(&self) -> Vec<(String, String)> {
        let mut logs = Vec::new();
        for (number, arm) in self.arms.iter().enumerate() {
            let Distribution::Logged(rewards) = arm.reward else {
                continue;
            };
            let name = self.arm_name(number);
            let mut rows = "name,cost,reward\n".to_string();
            for (row, reward) in rewards.iter().enumerate() {
                let bill = match arm.bill {
                    Distribution::Logged(bills) => bills[row],
                    _ => arm.cap,
                };
                rows += &format!("{name},{bill},{reward}\n");
            }
            logs.push((format!("{name}.csv"), rows));
        }
        logs
    }
}

impl Arm {
    pub fn fixed(cost: u32, reward: Distribution) -> Self {
        Self::billed(Distribution::Constant(cost.into()), cost.into(), reward)
    }

    pub fn billed(bill: Distribution, cap: Money, reward: Distribution) -> Self {
        Self { bill, cap, reward }
    }

    pub fn has_fixed_cost(&self) -> bool {
        matches!(self.bill, Distribution::Constant(_))
    }

    /// The bill and the reward of one pull.
    pub fn pull(&self, random: &mut Random) -> (Money, f64) {
        if let Distribution::Logged(bills) = self.bill
            && let Distribution::Logged(rewards) = self.reward
        {
            let row = random.random_range(0..bills.len());
            return (bills[row].min(self.cap), rewards[row]);
        }
        let bill = self.bill.draw(random);
        (bill.min(self.cap), self.reward.draw(random))
    }

    fn statement(&self, name: &str) -> String {
        let cap = self.cap;
        if let Distribution::Logged(_) = self.reward {
            let mut arguments = r#"name = "name", cost = "cost", reward = "reward""#.to_string();
            if let Distribution::Logged(bills) = self.bill
                && bills.iter().any(|&bill| bill > cap)
            {
                arguments += &format!(", cap = {cap}");
            }
            return format!("arms from \"{name}.csv\"({arguments})");
        }
        let reward = self.reward.call();
        if self.has_fixed_cost() {
            return format!("arm {name} cost {cap} reward {reward}");
        }
        let bill = self.bill.call();
        format!("arm {name} cost {bill} cap {cap} reward {reward}")
    }
}
