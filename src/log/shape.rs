//! Guesses from a survey which of a log's columns is which.

use super::columns::{Column, Columns, Reading};
use super::heading_words::{Fit, Role, fit, names_penalty, names_total_cost};
use super::survey::{ColumnKind, ColumnSample, Survey};
use super::template::PLACEHOLDER;
use super::wide_shape::{Family, best_for, families};

/// The headings that could serve each argument of `arms from`.
#[derive(Debug, Default)]
pub struct Guess {
    /// If the log is wide, these are its arms. The headings then hold `{arm}`, and none is a name.
    pub wide_arms: Vec<String>,
    pub name: Candidates,
    pub cost: Candidates,
    pub reward: Candidates,
    pub trials: Candidates,
    pub propensity: Candidates,
    /// Whether the likeliest reward is something like a delay, of which less is better.
    pub lower_is_better: bool,
    /// Whether the likeliest reward is a count, which with `trials` is a sum and not an average.
    reward_is_count: bool,
    has_blank_rewards: bool,
}

#[derive(Debug, Default)]
pub struct Candidates {
    /// The likeliest comes first.
    pub headings: Vec<String>,
    /// Whether the first is clearly likelier than the others.
    pub is_clear: bool,
}

impl Candidates {
    fn only(heading: &str) -> Self {
        Self {
            headings: vec![heading.into()],
            is_clear: true,
        }
    }

    /// Takes the columns whose headings fit `role`. If there are none, it takes the `fallback`.
    fn new(role: Role, columns: &[&ColumnSample], fallback: &[&ColumnSample]) -> Self {
        let mut fitting: Vec<(Fit, &ColumnSample)> = Vec::new();
        for &column in columns {
            fitting.extend(fit(&column.heading, role).map(|fit| (fit, column)));
        }
        fitting.sort_by_key(|&(fit, _)| fit);
        let heading = |column: &ColumnSample| column.heading.clone();
        match fitting[..] {
            [] => Self {
                headings: fallback.iter().map(|column| heading(column)).collect(),
                is_clear: fallback.len() == 1,
            },
            [(best, _), ..] => Self {
                headings: fitting.iter().map(|(_, column)| heading(column)).collect(),
                is_clear: fitting.get(1).is_none_or(|&(second, _)| best < second),
            },
        }
    }

    pub fn likeliest(&self) -> Option<&String> {
        self.headings.first()
    }

    fn is_hinted(&self, role: Role) -> bool {
        self.likeliest()
            .is_some_and(|heading| fit(heading, role).is_some())
    }
}

impl Guess {
    pub fn of(survey: &Survey) -> Self {
        let long = Self::as_long(survey);
        let families = families(survey);
        let costs = best_for(Role::Cost, families.iter());
        // Several penalties may be measures of one pull, unless each has its own cost.
        let priced = families
            .iter()
            .filter(|family| costs.is_some_and(|costs| costs.arms == family.arms));
        let penalties = best_for(Role::Penalty, priced).filter(|_| long.lower_is_better);
        let named_family = penalties.or_else(|| best_for(Role::Reward, families.iter()));
        if let Some(rewards) = named_family
            && !long.has_names_apart_from(&rewards.arms, survey)
        {
            return Self::as_wide(survey, rewards, &families);
        }
        // With no telling word in its headings, a log is wide if its columns of values are alike.
        let all = families
            .iter()
            .find(|family| family.template == PLACEHOLDER);
        match (all, costs) {
            (Some(all), Some(costs)) if all.arms.contains(&costs.arms[0]) => {
                let rewards = Family {
                    template: PLACEHOLDER.into(),
                    arms: costs.arms.clone(),
                    columns: all.columns.clone(),
                };
                Self::as_wide(survey, &rewards, &families)
            }
            (Some(all), _) if !long.is_surely_long() && all.are_alike() => {
                Self::as_wide(survey, all, &families)
            }
            _ => long,
        }
    }

    /// The guess for a log that these columns have read, so that a long one is known to be long.
    pub(super) fn for_columns(survey: &Survey, columns: &Columns) -> Self {
        if columns.is_wide() {
            Self::of(survey)
        } else {
            Self::as_long(survey)
        }
    }

    /// Whether the headings give the columns different roles, so that they are not several arms.
    fn is_surely_long(&self) -> bool {
        let has_reward = self.reward.is_hinted(Role::Reward);
        let has_names = self.name.likeliest().is_some();
        let has_cost_or_trials = self.cost.likeliest().or(self.trials.likeliest()).is_some();
        self.name.is_hinted(Role::Name)
            || (has_reward && has_names)
            || ((has_reward || self.lower_is_better) && has_cost_or_trials)
    }

    /// Whether some column clearly names arms, and does not just pick one of `wide_arms`, as a
    /// column such as "best_arm" does.
    fn has_names_apart_from(&self, wide_arms: &[&str], survey: &Survey) -> bool {
        let mut columns = survey.columns.iter();
        let Some(names) = columns.find(|column| Some(&column.heading) == self.name.likeliest())
        else {
            return false;
        };
        let is_wide_arm = |name: &String| wide_arms.contains(&name.as_str());
        self.name.is_hinted(Role::Name) && !names.values.iter().any(is_wide_arm)
    }

    /// The guess for a log with a row for each pull, or for each arm's totals.
    pub(super) fn as_long(survey: &Survey) -> Self {
        let mut left: Vec<&ColumnSample> = survey.columns.iter().collect();
        left.retain(|column| !column.heading.is_empty());
        let mut take = |role,
                        suits: fn(&ColumnSample) -> bool,
                        needs_no_hint: fn(&ColumnSample) -> bool| {
            let suitable: Vec<&ColumnSample> = left.iter().copied().filter(|c| suits(c)).collect();
            let fallback: Vec<&ColumnSample> = suitable
                .iter()
                .copied()
                .filter(|c| needs_no_hint(c))
                .collect();
            let candidates = Candidates::new(role, &suitable, &fallback);
            left.retain(|column| Some(&column.heading) != candidates.likeliest());
            candidates
        };
        let mut guess = Self {
            propensity: take(Role::Propensity, could_be_propensities, |_| false),
            trials: take(Role::Trials, could_be_trials, |_| false),
            cost: take(Role::Cost, could_be_costs, |_| false),
            name: take(Role::Name, could_be_names, |column| {
                column.kind() == ColumnKind::Text
            }),
            reward: take(Role::Reward, ColumnSample::holds_values, |_| false),
            ..Self::default()
        };
        if guess.reward.headings.is_empty() {
            guess.reward = take(Role::Penalty, ColumnSample::holds_values, |_| true);
        }
        let column_of = |candidates: &Candidates| {
            let mut columns = survey.columns.iter();
            columns.find(|column| Some(&column.heading) == candidates.likeliest())
        };
        if let Some(rewards) = column_of(&guess.reward) {
            let trials = column_of(&guess.trials);
            if !trials.is_some_and(|trials| could_be_totals(rewards, trials)) {
                guess.trials = Candidates::default();
            }
            guess.describe_rewards(&[rewards], survey);
        }
        guess
    }

    fn as_wide(survey: &Survey, rewards: &Family, families: &[Family]) -> Self {
        let candidates = |role| {
            let of_same_arms = families.iter().filter(|family| family.arms == rewards.arms);
            let family = best_for(role, of_same_arms);
            family.map_or_else(Candidates::default, |family| {
                Candidates::only(&family.template)
            })
        };
        let mut guess = Self {
            wide_arms: rewards.arms.iter().map(|arm| arm.to_string()).collect(),
            cost: candidates(Role::Cost),
            reward: Candidates::only(&rewards.template),
            trials: candidates(Role::Trials),
            ..Self::default()
        };
        guess.describe_rewards(&rewards.columns, survey);
        guess
    }

    fn describe_rewards(&mut self, columns: &[&ColumnSample], survey: &Survey) {
        self.lower_is_better = columns.iter().all(|column| names_penalty(&column.heading));
        self.reward_is_count = columns.iter().any(|column| column.highest > 1.0);
        self.has_blank_rewards = columns.iter().any(|column| column.filled < survey.rows);
    }

    pub fn is_wide(&self) -> bool {
        !self.wide_arms.is_empty()
    }

    /// The likeliest arguments, unless no column could be the rewards. They may lack a name.
    pub fn columns(&self) -> Option<Columns> {
        let reward = Column {
            is_negated: self.lower_is_better,
            ..Column::bare(self.reward.likeliest()?)
        };
        let mut columns = Columns {
            name: self.name.likeliest().cloned(),
            cost: self.cost.likeliest().map(Column::bare),
            reward,
            trials: None,
            propensity: self.propensity.likeliest().cloned(),
            skips_blanks: self.has_blank_rewards,
        };
        if let Some(trials) = self.trials.likeliest() {
            read_as_totals(&mut columns, trials, self.reward_is_count);
        }
        Some(columns)
    }

    /// The heading of the costs, if nothing tells whether they are those of one pull or of a row.
    pub fn unclear_cost(&self) -> Option<&String> {
        let cost = self.cost.likeliest()?;
        let is_told = names_total_cost(cost, self.trials.likeliest()?).is_some();
        (!is_told && !self.reward_is_count).then_some(cost)
    }
}

/// Gives the columns their `trials`, and marks those that are sums over them.
pub(super) fn read_as_totals(columns: &mut Columns, trials: &str, reward_is_count: bool) {
    columns.trials = Some(trials.into());
    if reward_is_count {
        columns.reward.reading = Reading::Total;
    }
    // A table that sums its rewards sums its costs too, unless the headings say otherwise.
    if let Some(cost) = &mut columns.cost
        && names_total_cost(&cost.heading, trials).unwrap_or(reward_is_count)
    {
        cost.reading = Reading::Total;
    }
}

/// Names are short words, or else whole numbers that repeat.
fn could_be_names(column: &ColumnSample) -> bool {
    let repeats = column.values.len() < column.filled;
    match column.kind() {
        ColumnKind::Text => column.lists_all_values || fit(&column.heading, Role::Name).is_some(),
        ColumnKind::Serial => repeats && column.lists_all_values,
        ColumnKind::Numbers => {
            // A heading such as "Ad 1" or "arm_a" is that of one arm's rewards.
            let is_one_word = column.heading.chars().all(char::is_alphabetic);
            repeats && !column.has_fractions && is_one_word
        }
        ColumnKind::Blank | ColumnKind::Truths => false,
    }
}

fn could_be_costs(column: &ColumnSample) -> bool {
    column.kind() == ColumnKind::Numbers && column.lowest >= 0.0
}

fn could_be_trials(column: &ColumnSample) -> bool {
    could_be_costs(column) && !column.has_fractions && column.highest > 1.0
}

fn could_be_propensities(column: &ColumnSample) -> bool {
    column.holds_shares() && column.has_fractions && column.lowest > 0.0
}

/// Whether the rewards could be the rates of those trials, or the counts of their successes.
pub(super) fn could_be_totals(rewards: &ColumnSample, trials: &ColumnSample) -> bool {
    let are_rates = rewards.holds_shares() && rewards.has_fractions;
    let are_counts = could_be_trials(rewards) && rewards.highest <= trials.highest;
    are_rates || are_counts
}
