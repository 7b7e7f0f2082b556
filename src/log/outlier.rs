//! Finds the bill or the reward that is far outside all the others.

use super::row::{RowNumber, RowPlace};

/// Among fewer values than this, a wide gap means little.
const FEWEST_VALUES: usize = 10;
/// The ordinary values fill at most this share of the range.
const ORDINARY_SHARE_OF_RANGE: f64 = 0.1;
/// Several values are outliers together only if at most one in so many is.
const VALUES_PER_OUTLIER: usize = 200;

/// The values are counted in batches of this many, after each of which the search may end.
const BATCH: usize = 4_096;

/// The highest or the lowest value so far, with the first row that has it.
#[derive(Clone, Copy)]
pub struct Extreme {
    pub value: f64,
    pub place: RowPlace,
}

impl Extreme {
    /// The highest and the lowest of no values, which any value replaces.
    pub const NO_HIGHEST: Self = Self::before_any(f64::NEG_INFINITY);
    pub const NO_LOWEST: Self = Self::before_any(f64::INFINITY);

    const fn before_any(value: f64) -> Self {
        let place = RowPlace {
            file: 0,
            row: RowNumber::FIRST,
        };
        Self { value, place }
    }

    pub fn new(value: f64, place: RowPlace) -> Self {
        Self { value, place }
    }

    #[inline(always)]
    pub fn raise_to(&mut self, value: f64, place: RowPlace) {
        if value > self.value {
            *self = Self { value, place };
        }
    }

    #[inline(always)]
    pub fn lower_to(&mut self, value: f64, place: RowPlace) {
        if value < self.value {
            *self = Self { value, place };
        }
    }
}

/// A few values that stand far apart from the rest.
pub struct Outliers {
    pub count: usize,
    /// The ordinary value that is nearest to them.
    pub nearest_other: f64,
}

/// Looks for outliers at the `far_end` of some `lists` of values, whose range begins at `near_end`.
///
/// There are some if nearly all the values crowd the near end, and the rest lie in the far half.
/// Values that are all at one end or the other are rare events, such as clicks, and no outliers.
pub fn outliers(lists: &[&[f64]], near_end: f64, far_end: f64) -> Option<Outliers> {
    let total: usize = lists.iter().map(|values| values.len()).sum();
    if near_end == far_end || total <= FEWEST_VALUES {
        return None;
    }
    let scale = 1.0 / (far_end - near_end);
    let reach = |value: f64| (value - near_end) * scale;
    let most_outliers = (total / VALUES_PER_OUTLIER).max(1);
    let mut count = 0;
    for batch in lists.iter().flat_map(|values| values.chunks(BATCH)) {
        let count_beyond = |share: f64| batch.iter().filter(|&&value| reach(value) > share).count();
        let in_far_half = count_beyond(0.5);
        count += in_far_half;
        if count > most_outliers || count_beyond(ORDINARY_SHARE_OF_RANGE) > in_far_half {
            return None;
        }
    }
    let values = lists.iter().copied().flatten().copied();
    let others =
        values.filter(|&value| value != near_end && reach(value) <= ORDINARY_SHARE_OF_RANGE);
    let nearest_other = others.max_by(|&one, &other| reach(one).total_cmp(&reach(other)))?;
    Some(Outliers {
        count,
        nearest_other,
    })
}
