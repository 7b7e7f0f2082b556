//! The logarithm of a count of periods, which many decisions need.

use std::sync::LazyLock;

/// Most decisions of a run fall in its first periods, so their logarithms are looked up.
static EARLY_LOGS: LazyLock<Vec<f64>> = LazyLock::new(|| {
    (0..16_384)
        .map(|periods| libm::log(periods.into()))
        .collect()
});

/// ln t.
#[inline(always)]
pub fn log_of(periods: u64) -> f64 {
    match EARLY_LOGS.get(periods as usize) {
        Some(&known) => known,
        None => libm::log(periods as i64 as f64),
    }
}

/// ln x, for a number that may well be a count. It has the same bits either way.
#[inline(always)]
pub fn log_of_likely_count(x: f64) -> f64 {
    let count = x as u16;
    match EARLY_LOGS.get(usize::from(count)) {
        Some(&known) if f64::from(count) == x => known,
        _ => libm::log(x),
    }
}
