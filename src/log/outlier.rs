//! Finds the bill or the reward that is far outside all the others.

use super::row::RowPlace;

/// Among fewer values than this, a wide gap means little.
const FEWEST_VALUES: usize = 10;
/// The ordinary values fill at most this share of the range.
const ORDINARY_SHARE_OF_RANGE: f64 = 0.1;
/// Several values are outliers together only if at most one in so many is.
const VALUES_PER_OUTLIER: usize = 200;

/// The highest or the lowest value so far, with the first row that has it.
#[derive(Clone, Copy)]
pub struct Extreme {
    pub value: f64,
    pub place: RowPlace,
}

impl Extreme {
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

/// Looks for outliers at the `far_end` of the `values`, whose range begins at `near_end`.
///
/// There are some if nearly all the values crowd the near end, and the rest lie in the far half.
/// Values that are all at one end or the other are rare events, such as clicks, and no outliers.
pub fn outliers(
    values: impl Iterator<Item = f64>,
    near_end: f64,
    far_end: f64,
) -> Option<Outliers> {
    if near_end == far_end {
        return None;
    }
    let mut found = Outliers {
        count: 0,
        nearest_other: near_end,
    };
    let mut ordinary_count = 0;
    let mut ordinary_reach = 0.0;
    let scale = 1.0 / (far_end - near_end);
    for value in values {
        let reach = (value - near_end) * scale;
        if reach > ORDINARY_SHARE_OF_RANGE && reach < 0.5 {
            return None;
        }
        let is_far = reach >= 0.5;
        found.count += usize::from(is_far);
        ordinary_count += usize::from(!is_far);
        if !is_far && reach > ordinary_reach {
            ordinary_reach = reach;
            found.nearest_other = value;
        }
    }
    let are_few = found.count == 1 || found.count * VALUES_PER_OUTLIER <= ordinary_count;
    (are_few && ordinary_count >= FEWEST_VALUES && ordinary_reach > 0.0).then_some(found)
}
