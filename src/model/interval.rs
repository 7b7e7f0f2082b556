//! A range of real numbers, and its two sides.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    pub const EVERYTHING: Self = Self {
        low: f64::NEG_INFINITY,
        high: f64::INFINITY,
    };

    pub const UNIT: Self = Self {
        low: 0.0,
        high: 1.0,
    };

    pub fn point(value: f64) -> Self {
        Self {
            low: value,
            high: value,
        }
    }

    pub fn around(centre: f64, radius: f64) -> Self {
        Self {
            low: centre - radius,
            high: centre + radius,
        }
    }

    pub fn above(low: f64) -> Self {
        Self {
            low,
            ..Self::EVERYTHING
        }
    }

    pub fn below(high: f64) -> Self {
        Self {
            high,
            ..Self::EVERYTHING
        }
    }

    #[inline(always)]
    pub fn width(self) -> f64 {
        self.high - self.low
    }

    /// The value that lies this share of the way from the low end to the high one.
    #[inline(always)]
    pub fn at_share(self, share: f64) -> f64 {
        self.low + self.width() * share
    }

    #[inline(always)]
    pub fn end(self, side: Side) -> f64 {
        match side {
            Side::Below => self.low,
            Side::Above => self.high,
        }
    }

    /// Whether `value` lies in the interval or at one of its ends.
    #[inline(always)]
    pub fn contains(self, value: f64) -> bool {
        self.low <= value && value <= self.high
    }

    /// Whether `value` lies in the interval, and not at one of its ends.
    #[inline(always)]
    pub fn surrounds(self, value: f64) -> bool {
        self.low < value && value < self.high
    }

    /// The image under a function that never falls.
    #[inline]
    pub fn map(self, rising: impl Fn(f64) -> f64) -> Self {
        Self {
            low: rising(self.low),
            high: rising(self.high),
        }
    }

    /// The least interval that holds both.
    pub fn hull(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Below,
    Above,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Below, Self::Above];

    /// Multiplying a difference by this makes it positive towards the side.
    #[inline(always)]
    pub fn sign(self) -> f64 {
        match self {
            Self::Below => -1.0,
            Self::Above => 1.0,
        }
    }
}
