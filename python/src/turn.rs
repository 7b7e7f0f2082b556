//! Lends the library's `Turn` to Python for one call of `choose`.

use std::ptr::NonNull;
use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::exceptions::{PyIndexError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

/// A `&mut Turn` whose lifetime is kept by [`Turn::lend`], and not by the compiler.
struct Loan(NonNull<banditsim::Turn<'static>>);

// SAFETY: it stands for a `&mut Turn`, and the bound says that such a reference may be sent.
#[allow(unsafe_code)]
unsafe impl Send for Loan where banditsim::Turn<'static>: Send {}

/// All that a policy may know in one period. It is valid only until `choose` returns.
///
/// Arms are numbered from 0, as the scenario declares them.
#[pyclass(module = "banditsim", frozen)]
pub struct Turn(Mutex<Option<Loan>>);

/// Takes the loan back when it is dropped, even in a panic.
struct EndOfLoan<'a>(&'a Turn);

impl Drop for EndOfLoan<'_> {
    fn drop(&mut self) {
        *self.0.loan() = None;
    }
}

impl Turn {
    /// Calls `borrower` with a Python object for `turn`. Python may keep that object, so it is
    /// emptied afterwards.
    pub fn lend<'py, T>(
        py: Python<'py>,
        turn: &mut banditsim::Turn<'_>,
        borrower: impl FnOnce(&Bound<'py, Self>) -> PyResult<T>,
    ) -> PyResult<T> {
        let loan = Loan(NonNull::from(turn).cast());
        let lent = Bound::new(py, Self(Mutex::new(Some(loan))))?;
        let _end = EndOfLoan(lent.get());
        borrower(&lent)
    }

    fn loan(&self) -> MutexGuard<'_, Option<Loan>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `work` must not call Python, which could ask for the lock again.
    fn with<T>(&self, work: impl FnOnce(&mut banditsim::Turn<'_>) -> T) -> PyResult<T> {
        let mut loan = self.loan();
        let Some(Loan(turn)) = &mut *loan else {
            return Err(PyRuntimeError::new_err(
                "this turn is over: it is valid only during the call of `choose` that it was \
                 given to, so keep its numbers and not the turn",
            ));
        };
        // SAFETY: there is a loan only while `lend` has the `&mut Turn` and does not use it. The
        // lock keeps other users out, and `lend` must take it before it returns. `work` is generic
        // in the turn's lifetime, so nothing that it borrows can escape.
        #[allow(unsafe_code)]
        let turn = unsafe { turn.as_mut() };
        Ok(work(turn))
    }

    /// The library panics on an arm that does not exist, so it is checked here.
    fn of_arm<T>(
        &self,
        arm: i64,
        read: impl FnOnce(&banditsim::Turn<'_>, usize) -> T,
    ) -> PyResult<T> {
        self.with(|turn| match usize::try_from(arm) {
            Ok(arm) if arm < turn.arms() => Ok(read(turn, arm)),
            _ => Err(PyIndexError::new_err(format!(
                "there is no arm {arm}: the arms are numbered from 0 to {}",
                turn.arms() - 1
            ))),
        })?
    }
}

#[pymethods]
impl Turn {
    /// The number of arms, with `idle` if there is such an arm.
    #[getter]
    fn arms(&self) -> PyResult<usize> {
        self.with(|turn| turn.arms())
    }

    /// The arm that costs nothing and pays nothing. It joins as the last arm when no other arm's
    /// cap is within the income.
    #[getter]
    fn idle(&self) -> PyResult<Option<usize>> {
        self.with(|turn| turn.idle())
    }

    /// The periods played so far.
    #[getter]
    fn periods(&self) -> PyResult<u64> {
        self.with(|turn| turn.periods())
    }

    /// The periods in a run. Until the money is gone, this is the most that any run may have.
    #[getter]
    fn horizon(&self) -> PyResult<u64> {
        self.with(|turn| turn.horizon())
    }

    /// The budget per period, which is infinite if unlimited.
    #[getter]
    fn budget(&self) -> PyResult<f64> {
        self.with(|turn| turn.budget())
    }

    /// The opening money and the income of earlier periods, less all that has been spent.
    #[getter]
    fn balance(&self) -> PyResult<f64> {
        self.with(|turn| turn.balance())
    }

    /// The arm pulled in the last period, and its reward. With late rewards there is none.
    #[getter]
    fn last_pull(&self) -> PyResult<Option<(usize, f64)>> {
        self.with(|turn| turn.last_pull())
    }

    /// The arm's fixed cost, or the mean of its bills so far. Before its first bill, it is the cap.
    fn cost(&self, arm: i64) -> PyResult<f64> {
        self.of_arm(arm, |turn, arm| turn.cost(arm))
    }

    /// The most that one pull of the arm can cost.
    fn cap(&self, arm: i64) -> PyResult<f64> {
        self.of_arm(arm, |turn, arm| turn.cap(arm))
    }

    /// Whether pulling the arm now keeps the budget whatever its bill, in exact arithmetic.
    fn affords(&self, arm: i64) -> PyResult<bool> {
        self.of_arm(arm, |turn, arm| turn.affords(arm))
    }

    /// What is known of the arm's rewards: the family's name and its parameters.
    fn family<'py>(&self, py: Python<'py>, arm: i64) -> PyResult<Bound<'py, PyAny>> {
        let family = self.of_arm(arm, |turn, arm| turn.family(arm))?;
        let json = serde_json::to_string(&family).expect("a family is plain data");
        let module = py.import("banditsim._policy")?;
        module.call_method1("family_from_json", (json,))
    }

    /// How often the arm has been pulled.
    fn pulls(&self, arm: i64) -> PyResult<u64> {
        self.of_arm(arm, |turn, arm| turn.pulls(arm))
    }

    /// How many of the arm's rewards are known. With late rewards, that is fewer than its pulls.
    fn rewards_seen(&self, arm: i64) -> PyResult<u64> {
        self.of_arm(arm, |turn, arm| turn.rewards_seen(arm))
    }

    /// The arm's sample mean, once a reward of it is known.
    fn mean(&self, arm: i64) -> PyResult<Option<f64>> {
        self.of_arm(arm, |turn, arm| turn.mean(arm))
    }

    /// The arm's sample variance, dividing by the count, once a reward of it is known.
    fn variance(&self, arm: i64) -> PyResult<Option<f64>> {
        self.of_arm(arm, |turn, arm| turn.variance(arm))
    }

    /// A number from 0 up to 1, from the policy's own seeded stream.
    fn random(&self) -> PyResult<f64> {
        self.with(|turn| turn.random())
    }

    /// Solves the LP on `score(arm)` and each arm's cost, and spends on it as the built-in
    /// policies do. It gives a safe arm. The idle arm scores 0, and is not asked about.
    fn spend(&self, score: &Bound<'_, PyAny>) -> PyResult<usize> {
        let idle = self.idle()?;
        let mut scores = vec![0.0; self.arms()?];
        for (arm, kept) in scores.iter_mut().enumerate() {
            if Some(arm) == idle {
                continue;
            }
            let given = score.call1((arm,))?;
            let finite = given.extract().ok().filter(|score: &f64| score.is_finite());
            *kept = finite.ok_or_else(|| {
                PyValueError::new_err(format!(
                    "a score must be a finite number, and that of arm {arm} is {given:?}"
                ))
            })?;
        }
        self.with(|turn| turn.spend(|_, arm| scores[arm]))
    }
}
