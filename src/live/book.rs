//! The totals of a live bandit's tickets. With the setup they are all that a policy needs to start
//! again, whichever policy that is. A store keeps them as JSON, so the names of the fields are part
//! of its format.

use serde::{Deserialize, Serialize};

use super::setup::{Amount, Launch, Setup};
use super::ticket::ArmKey;
use crate::model::{Fraction, Summary, Units};
use crate::simulation::UnfinishedPlan;

/// The whole state of a bandit, but for its tickets, at a moment when its policy starts afresh.
#[derive(Clone, Serialize, Deserialize)]
pub struct Snapshot {
    pub setup: Setup,
    pub book: Book,
    /// These two are the ledger's.
    pub balance: Units,
    pub held: Units,
    /// A block must be played to its end, or the money saved in it would never be spent.
    pub plan: Option<UnfinishedPlan>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Book {
    /// The money that one unit stands for.
    pub unit: Amount,
    /// The opening money that has gone into the balance.
    pub opening: Units,
    /// While the budget is unlimited, the balance that an earlier budget left.
    pub set_aside: Units,
    /// How often a ticket or the setup has changed. The issue of a ticket counts.
    pub changes: u64,
    pub periods: u64,
    /// The decisions of the present policy.
    pub decisions: u64,
    pub open: u64,
    pub idle: u64,
    pub over_cap: u64,
    /// Every arm that the bandit has ever had, in the order in which they joined.
    pub arms: Vec<ArmBook>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ArmBook {
    pub name: String,
    pub logged_rows: u64,
    pub pulls: u64,
    pub spent: Units,
    /// These two take in the logged rows. The bills are in money.
    pub rewards: Summary,
    pub bills: Summary,
    /// The lowest and the highest reward that has been recorded.
    pub reward_range: Option<[f64; 2]>,
}

impl Snapshot {
    /// A bandit that has issued no ticket, and has no arm and no money yet.
    pub fn blank(setup: Setup) -> Self {
        let book = Book {
            unit: Amount(Fraction::ONE),
            opening: 0,
            set_aside: 0,
            changes: 0,
            periods: 0,
            decisions: 0,
            open: 0,
            idle: 0,
            over_cap: 0,
            arms: Vec::new(),
        };
        Self {
            setup: Setup {
                funds: None,
                ..setup
            },
            book,
            balance: 0,
            held: 0,
            plan: None,
        }
    }
}

impl Book {
    /// Adds the arms that are new. A log's rows count only then, so that none counts twice.
    pub fn add_arms(&mut self, launch: &Launch) {
        let known: foldhash::HashSet<String> =
            self.arms.iter().map(|arm| arm.name.clone()).collect();
        for (arm, &[rewards, bills]) in launch.setup.arms.iter().zip(&launch.logged) {
            if known.contains(&arm.name) {
                continue;
            }
            self.arms.push(ArmBook {
                name: arm.name.clone(),
                logged_rows: rewards.count,
                pulls: 0,
                spent: 0,
                rewards,
                bills,
                reward_range: None,
            });
        }
    }

    /// The key of each arm of a setup whose arms have been added.
    pub fn keys_of(&self, setup: &Setup) -> Vec<ArmKey> {
        let mut key_by_name = foldhash::HashMap::default();
        for (key, arm) in self.arms.iter().enumerate() {
            key_by_name.insert(&arm.name, ArmKey(key));
        }
        let arms = setup.arms.iter();
        arms.map(|arm| key_by_name[&arm.name]).collect()
    }

    pub fn logged_rows(&self) -> u64 {
        self.arms.iter().map(|arm| arm.logged_rows).sum()
    }
}

impl ArmBook {
    /// Says whether the reward lies outside the range of those recorded before it.
    #[inline]
    pub fn add_reward(&mut self, reward: f64) -> bool {
        self.rewards = self.rewards.merged(Summary::of_one(reward));
        let [low, high] = self.reward_range.unwrap_or([reward, reward]);
        let range = [low.min(reward), high.max(reward)];
        self.reward_range.replace(range) != Some(range)
    }
}
