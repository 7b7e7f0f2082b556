//! Collects the pulls of all a log's files into arms.

use foldhash::HashMap;

use super::arm::LoggedArm;
use super::columns::{Request, Selection};
use super::cost::CostTally;
use super::error::{LogArgument, LogError, quoted, quoted_path};
use super::names::name_key;
use super::outlier::{Extreme, Outliers, outliers};
use super::partial_arm::PartialArm;
use super::pull::Pull;
use super::row::{RowNumber, RowPlace};
use super::row_limit::too_many_rows;
use crate::diagnostic::Code;
use crate::model::MAX_ARMS;
use crate::text::{counted, significant};

/// An error for a name that the log lacks picks its suggestion from so many of the others.
const MOST_OTHER_NAMES: usize = 300;

pub struct ArmPool<'a> {
    pub request: &'a Request,
    pub arms: Vec<PartialArm>,
    /// Some of the names in the log that were not selected.
    pub other_names: Vec<String>,
    /// The last is the one that is being read.
    files: Vec<String>,
    /// How many more rows may be read.
    room: u64,
    /// Finds an arm whose name a reader could mistake for a given one.
    index_by_key: HashMap<String, usize>,
    /// Finds the scenario's spelling of a selected name.
    selected_by_key: HashMap<String, &'a str>,
    lowest_reward: Extreme,
    highest_reward: Extreme,
}

/// What is known of a name.
pub enum Lookup {
    /// It is the name of the arm with this index, or looks like it.
    Known(usize),
    New,
    NotSelected,
}

impl<'a> ArmPool<'a> {
    pub fn new(request: &'a Request, room: u64) -> Self {
        let mut selected_by_key = HashMap::default();
        if let Selection::Named(names) = &request.selection {
            selected_by_key.extend(names.iter().map(|name| (name_key(name), name.as_str())));
        }
        Self {
            request,
            arms: Vec::new(),
            other_names: Vec::new(),
            files: Vec::new(),
            room,
            index_by_key: HashMap::default(),
            selected_by_key,
            lowest_reward: Extreme::NO_LOWEST,
            highest_reward: Extreme::NO_HIGHEST,
        }
    }

    pub fn begin_file(&mut self, file: &str) {
        self.files.push(file.into());
    }

    /// The place of a row of the file that is being read.
    #[inline(always)]
    pub fn place(&self, row: RowNumber) -> RowPlace {
        let file = self.files.len() - 1;
        RowPlace { file, row }
    }

    /// Names a row and its file.
    pub fn describe(&self, place: RowPlace) -> String {
        format!("{} of {}", place.row, quoted_path(&self.files[place.file]))
    }

    pub fn has_arm(&self, name: &str) -> bool {
        self.index_by_key.contains_key(&name_key(name))
    }

    pub fn look_up(&mut self, name: &str) -> Lookup {
        let key = name_key(name);
        if let Some(&index) = self.index_by_key.get(&key) {
            return Lookup::Known(index);
        }
        if self.request.selection == Selection::All || self.selected_by_key.contains_key(&key) {
            return Lookup::New;
        }
        if self.other_names.len() < MOST_OTHER_NAMES
            && !self.other_names.iter().any(|other| other == name)
        {
            self.other_names.push(name.into());
        }
        Lookup::NotSelected
    }

    /// Adds an arm whose name is new, and returns its index.
    pub fn create(&mut self, name: &str, row: RowNumber) -> Result<usize, LogError> {
        if self.arms.len() == MAX_ARMS {
            return Err(self.too_many_arms(row));
        }
        let index = self.arms.len();
        self.index_by_key.insert(name_key(name), index);
        self.arms
            .push(PartialArm::new(name.into(), self.place(row)));
        Ok(index)
    }

    fn too_many_arms(&self, row: RowNumber) -> LogError {
        let limit = counted(MAX_ARMS as u64, "arm");
        let (namer, argument) = match &self.request.columns.name {
            Some(heading) => (format!("column {}", quoted(heading)), LogArgument::Name),
            None => ("`{arm}`".into(), LogArgument::Reward),
        };
        let message = format!("{row} passes the limit of {limit}");
        let help = format!("check that {namer} names arms, not single pulls");
        LogError::new(Code::Limit, message, help).about(argument)
    }

    #[inline(always)]
    pub fn add(&mut self, arm: usize, pull: Pull, row: RowNumber) -> Result<(), LogError> {
        self.lowest_reward.lower_to(pull.reward, self.place(row));
        self.highest_reward.raise_to(pull.reward, self.place(row));
        let counted_rows = self.arms[arm].add(pull, &self.request.columns);
        self.use_room(counted_rows)
    }

    /// Adds the `cost` of the arm's latest pull, which the log spells as `text`.
    #[inline(always)]
    pub fn add_cost(
        &mut self,
        arm: usize,
        cost: f64,
        text: &[u8],
        pull: Pull,
        row: RowNumber,
    ) -> Result<(), LogError> {
        let place = self.place(row);
        let counted_rows = self.arms[arm].add_cost(cost, text, pull, &self.request.columns, place);
        self.use_room(counted_rows)
    }

    /// A skipped row takes no memory. It counts all the same, since a wide log with many arms could
    /// otherwise take time without end.
    pub fn skip(&mut self, arm: usize, rows: u64) -> Result<(), LogError> {
        self.arms[arm].skipped_rows += rows;
        self.use_room(rows)
    }

    #[inline(always)]
    fn use_room(&mut self, rows: u64) -> Result<(), LogError> {
        self.room = self.room.checked_sub(rows).ok_or_else(too_many_rows)?;
        Ok(())
    }

    /// A warning for the reward, and one for the bill, that is far outside all the others.
    pub fn outlier_warnings(&self) -> Vec<LogError> {
        let warnings = [self.outlying_reward(), self.outlying_bill()];
        warnings.into_iter().flatten().collect()
    }

    /// The arms' rewards are on one scale, so a reward is compared with those of every arm.
    fn outlying_reward(&self) -> Option<LogError> {
        let rewards: Vec<&[f64]> = self.arms.iter().map(|arm| arm.rewards.as_slice()).collect();
        let lowest = self.lowest_reward;
        let highest = self.highest_reward;
        for (near, far) in [(lowest, highest), (highest, lowest)] {
            if let Some(found) = outliers(&rewards, near.value, far.value) {
                let message = self.outlier_message("reward", far, &found, "the others");
                let help = "correct or delete the row if it is a mistake; \
                            it moves its arm's mean, and widens the range that policies must explore";
                let warning = LogError::new(Code::Outlier, message, help);
                return Some(warning.about(LogArgument::Reward));
            }
        }
        None
    }

    /// One arm may rightly cost a hundred times as much as another, so a bill is compared only with
    /// those of its own arm.
    fn outlying_bill(&self) -> Option<LogError> {
        for arm in &self.arms {
            if let Some(CostTally::Bills { bills, highest }) = &arm.cost
                && let Some(found) = outliers(&[bills], 0.0, highest.value)
            {
                let others = format!("the other bills of {}", quoted(&arm.name));
                let message = self.outlier_message("bill", *highest, &found, &others);
                let help = "correct or delete the row if it is a mistake, or cut it with `cap = …`; \
                            the arm is pulled only when the money would cover its largest bill";
                return Some(LogError::new(Code::Outlier, message, help).about(LogArgument::Cost));
            }
        }
        None
    }

    fn outlier_message(&self, noun: &str, far: Extreme, found: &Outliers, others: &str) -> String {
        let company = match found.count - 1 {
            0 => String::new(),
            count => format!(", like {}", counted(count as u64, "more row")),
        };
        format!(
            "{} has a {noun} of {}{company}, while {others} go no further than {}",
            self.describe(far.place),
            significant(far.value, 6),
            significant(found.nearest_other, 6)
        )
    }

    /// The arms in the order of their first rows. A selected one has the scenario's spelling.
    pub fn finish(self) -> Result<Vec<LoggedArm>, LogError> {
        let mut arms = Vec::with_capacity(self.arms.len());
        for arm in self.arms {
            let mut arm = arm.finish(&self.request.columns)?;
            if let Some(&spelling) = self.selected_by_key.get(&name_key(&arm.name)) {
                arm.name = spelling.into();
            }
            arms.push(arm);
        }
        Ok(arms)
    }
}
