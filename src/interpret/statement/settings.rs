//! `horizon`, `runs`, `seed` and `checkpoints`.

use super::sorted::SortedStatements;
use crate::catalogue::Domain;
use crate::diagnostic::{Code, Diagnostic};
use crate::interpret::expression::{check_domain, evaluate_in_domain, evaluate_list};
use crate::interpret::inputs::Overrides;
use crate::interpret::state::{Checked, Checker};
use crate::model::{MAX_HORIZON, Number};
use crate::simulation::MAX_RUNS;
use crate::syntax::Keyword;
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
    pub horizon: Checked<u64>,
    pub runs: Checked<u64>,
    pub seed: Checked<u64>,
    pub checkpoints: Checked<Option<Vec<u64>>>,
    /// The last run that a report may ask for. A quick look with `--runs` should not break the
    /// scenario's reports, so then any run may be asked for.
    pub last_run: Option<u64>,
}

impl Settings {
    pub fn check(
        checker: &mut Checker,
        statements: &SortedStatements,
        overrides: &Overrides,
    ) -> Self {
        let horizon = HORIZON.check(checker, statements, overrides.horizon);
        let runs = RUNS.check(checker, statements, overrides.runs);
        let seed = SEED.check(checker, statements, overrides.seed);
        let horizon_may_change = overrides.horizon.is_some()
            || !overrides.variables.is_empty()
            || !checker.scope.swept.is_empty();
        let checkpoints = check_checkpoints(checker, statements, horizon, horizon_may_change);
        Self {
            horizon,
            runs,
            seed,
            checkpoints,
            last_run: runs.ok().filter(|_| overrides.runs.is_none()),
        }
    }

    /// If the horizon has an error, the other statements are checked against the longest one, which
    /// finds no block too long.
    pub fn horizon_or_longest(&self) -> u64 {
        self.horizon.unwrap_or(MAX_HORIZON)
    }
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

/// A checkpoint past the horizon is a mistake, unless a sweep or the command line may have changed
/// the horizon. Then the horizon takes its place.
fn check_checkpoints(
    checker: &mut Checker,
    statements: &SortedStatements,
    horizon: Checked<u64>,
    horizon_may_change: bool,
) -> Checked<Option<Vec<u64>>> {
    let Some(expression) = statements.setting(Keyword::Checkpoints)? else {
        return Ok(None);
    };
    let span = expression.span;
    let list = evaluate_list(checker, expression)?;
    let horizon = horizon?;
    checker.spend(list.value.len(), span)?;

    let mut periods = Vec::with_capacity(list.value.len());
    for number in list.value.iter() {
        check_domain(checker, number, list.varies, PERIODS, "a checkpoint", span)?;
        let period = whole(number);
        if period > horizon && !horizon_may_change {
            let message = format!(
                "checkpoint {} is past the horizon of {}",
                grouped(period),
                grouped(horizon)
            );
            let help = "remove it, or raise `horizon`";
            let error = Diagnostic::new(Code::OutOfRange, span, message, help);
            return Err(checker.report(error.labelled("never reached")));
        }
        periods.push(period.min(horizon));
    }
    Ok(Some(periods))
}
