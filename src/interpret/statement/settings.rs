//! `horizon`, `runs`, `seed` and `checkpoints`.

use super::budget::CheckedBudget;
use super::sorted::SortedStatements;
use crate::catalogue::Domain;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::interpret::expression::{check_domain, evaluate_in_domain, evaluate_list};
use crate::interpret::inputs::Overrides;
use crate::interpret::scenario::Checkpoints;
use crate::interpret::state::{Checked, Checker, Evaluated, Reported};
use crate::model::{Budget, Fraction, MAX_HORIZON, Number};
use crate::simulation::MAX_RUNS;
use crate::syntax::{BudgetStatement, Keyword};
use crate::text::grouped;

const PERIODS: Domain = Domain::Whole(1, MAX_HORIZON);

/// A setting that is one whole number.
struct WholeSetting {
    keyword: Keyword,
    domain: Domain,
    default: u64,
}

const HORIZON: WholeSetting = WholeSetting {
    keyword: Keyword::Horizon,
    domain: PERIODS,
    default: 10_000,
};
const RUNS: WholeSetting = WholeSetting {
    keyword: Keyword::Runs,
    domain: Domain::Whole(1, MAX_RUNS),
    default: 1_000,
};
const SEED: WholeSetting = WholeSetting {
    keyword: Keyword::Seed,
    domain: Domain::Whole(0, u64::MAX),
    default: 1,
};

/// The settings of one case, after the command line's changes. Each may fail by itself.
pub struct Settings {
    /// There is none if runs last until the money is gone.
    pub horizon: Checked<Option<u64>>,
    /// Whether a sweep or the command line may have made the runs shorter than the other statements
    /// were written for.
    pub length_may_change: bool,
    pub runs: Checked<u64>,
    pub seed: Checked<u64>,
    pub checkpoints: Checked<Option<Checkpoints>>,
    /// The last run that a report may ask for. A quick look with `--runs` should not break the
    /// scenario's reports, so then any run may be asked for.
    pub last_run: Option<u64>,
}

impl Settings {
    pub fn check(
        checker: &mut Checker,
        statements: &SortedStatements,
        overrides: &Overrides,
        horizon: Checked<Option<u64>>,
        seed: Checked<u64>,
        budget: &Checked<CheckedBudget>,
    ) -> Self {
        let runs = RUNS.check(checker, statements, overrides.runs);
        let length_may_change = overrides.horizon.is_some()
            || !overrides.variables.is_empty()
            || !checker.scope.swept.is_empty();
        let checkpoints =
            check_checkpoints(checker, statements, horizon, budget, length_may_change);
        Self {
            horizon,
            length_may_change,
            runs,
            seed,
            checkpoints,
            last_run: runs.ok().filter(|_| overrides.runs.is_none()),
        }
    }

    /// If there is no horizon or it has an error, the other statements are checked against the
    /// longest one, which finds no block too long.
    pub fn horizon_or_longest(&self) -> u64 {
        self.horizon.ok().flatten().unwrap_or(MAX_HORIZON)
    }
}

/// A total has no default horizon. Unless it is given one, runs last until the money is gone.
pub fn check_horizon(
    checker: &mut Checker,
    statements: &SortedStatements,
    overrides: &Overrides,
) -> Checked<Option<u64>> {
    let is_given = overrides.horizon.is_some() || statements.setting(Keyword::Horizon)?.is_some();
    if !is_given && matches!(statements.budget(), Ok((BudgetStatement::Total(_), _))) {
        return Ok(None);
    }
    HORIZON
        .check(checker, statements, overrides.horizon)
        .map(Some)
}

pub fn check_seed(
    checker: &mut Checker,
    statements: &SortedStatements,
    overrides: &Overrides,
) -> Checked<u64> {
    SEED.check(checker, statements, overrides.seed)
}

impl WholeSetting {
    /// The scenario's own value must be right even when the command line replaces it.
    fn check(
        &self,
        checker: &mut Checker,
        statements: &SortedStatements,
        replacement: Option<u64>,
    ) -> Checked<u64> {
        let own = match statements.setting(self.keyword)? {
            Some(expression) => {
                let what = format!("`{}`", self.keyword.word());
                whole(&evaluate_in_domain(checker, expression, self.domain, &what)?.value)
            }
            None => self.default,
        };
        Ok(replacement.unwrap_or(own))
    }
}

fn whole(number: &Number) -> u64 {
    number.whole().expect("its domain has only whole numbers")
}

/// A checkpoint past the end of a run is a mistake, unless `length_may_change`. Then the end takes
/// its place.
fn check_checkpoints(
    checker: &mut Checker,
    statements: &SortedStatements,
    horizon: Checked<Option<u64>>,
    budget: &Checked<CheckedBudget>,
    length_may_change: bool,
) -> Checked<Option<Checkpoints>> {
    let Some(expression) = statements.setting(Keyword::Checkpoints)? else {
        return Ok(None);
    };
    let span = expression.span;
    let Evaluated { value, varies } = evaluate_list(checker, expression)?;
    checker.spend(value.len(), span)?;
    let list = CheckpointList {
        numbers: Evaluated::new(&value[..], varies),
        span,
        length_may_change,
    };
    // Only the budget says whether they are periods or money.
    let budget = budget.as_ref().map_err(|_| Reported)?;
    let checkpoints = match (&budget.budget, horizon?) {
        (_, Some(horizon)) => Checkpoints::Periods(list.periods(checker, horizon)?),
        (_, None) if budget.is_drawn => Checkpoints::Spent(list.shares(checker)?),
        (Budget::UntilGone { total }, None) => Checkpoints::Spent(list.amounts(checker, total)?),
        (_, None) => unreachable!("only a total can do without a horizon"),
    };
    Ok(Some(checkpoints))
}

struct CheckpointList<'n> {
    numbers: Evaluated<&'n [Number]>,
    span: Span,
    length_may_change: bool,
}

impl CheckpointList<'_> {
    fn periods(&self, checker: &mut Checker, horizon: u64) -> Checked<Vec<u64>> {
        let mut periods = Vec::with_capacity(self.numbers.value.len());
        for number in self.numbers.value {
            self.check_domain(checker, number, PERIODS)?;
            let period = whole(number);
            if period > horizon && !self.length_may_change {
                let message = format!(
                    "checkpoint {} is past the horizon of {}",
                    grouped(period),
                    grouped(horizon)
                );
                return Err(self.never_reached(checker, message, "remove it, or raise `horizon`"));
            }
            periods.push(period.min(horizon));
        }
        Ok(periods)
    }

    fn amounts(&self, checker: &mut Checker, total: &Fraction) -> Checked<Vec<Fraction>> {
        let mut amounts = Vec::with_capacity(self.numbers.value.len());
        for number in self.numbers.value {
            self.check_domain(checker, number, Domain::Positive)?;
            let amount = number.to_fraction();
            if amount > *total && !self.length_may_change {
                let total = Number::Exact(total.clone());
                let message = format!("checkpoint {number} is past the total of {total}");
                let help = "with no horizon, checkpoints are amounts of money spent: remove it, or give a `horizon` to count periods";
                return Err(self.never_reached(checker, message, help));
            }
            amounts.push(amount.min(total.clone()));
        }
        Ok(amounts)
    }

    fn shares(&self, checker: &mut Checker) -> Checked<Vec<Fraction>> {
        for number in self.numbers.value {
            self.check_domain(checker, number, Domain::Positive)?;
            if *number > 1.into() {
                let message = format!("checkpoint {number} is more than the whole of a total");
                let help = "each run draws its own total, so checkpoints are shares of it, as in `[0.1, 0.5, 1]`";
                return Err(self.never_reached(checker, message, help));
            }
        }
        Ok(self.numbers.value.iter().map(Number::to_fraction).collect())
    }

    fn check_domain(&self, checker: &mut Checker, number: &Number, domain: Domain) -> Checked<()> {
        let varies = self.numbers.varies;
        check_domain(checker, number, varies, domain, "a checkpoint", self.span)
    }

    fn never_reached(&self, checker: &mut Checker, message: String, help: &str) -> Reported {
        let error = Diagnostic::new(Code::OutOfRange, self.span, message, help);
        checker.report(error.labelled("never reached"))
    }
}
