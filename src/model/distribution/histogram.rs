//! A distribution in outline: a few hundred values with their chances, finest in the tails.
//!
//! A bounded or lognormal distribution is tilted by way of its histogram, since its own tilted
//! form is not one that can be drawn from.

/// No bar holds more than this chance, unless it is a single value.
const LARGEST_CHANCE: f64 = 0.01;

/// In a tail, a bar holds at most this share of the chance that lies beyond it.
const SHARE_OF_TAIL: f64 = 0.3;

/// Values from the lowest, each with its chance.
#[derive(Clone, Debug)]
pub struct Histogram(Vec<(f64, f64)>);

impl Histogram {
    /// Joins neighbours into bars. The values must rise, and their weights may have any total.
    pub fn new(weighted_values: impl Iterator<Item = (f64, f64)> + Clone) -> Self {
        let total: f64 = weighted_values.clone().map(|(_, weight)| weight).sum();
        let mut bars = Vec::new();
        let mut chance_below = 0.0;
        let mut bar = Bar::default();
        for (value, weight) in weighted_values {
            let chance = weight / total;
            let chance_above = 1.0 - chance_below - bar.chance - chance;
            let room = LARGEST_CHANCE.min(SHARE_OF_TAIL * chance_above.min(chance_below));
            if bar.chance > 0.0 && bar.chance + chance > room {
                bars.push(bar.mean_and_chance());
                chance_below += bar.chance;
                bar = Bar::default();
            }
            bar.add(value, chance);
        }
        if bar.chance > 0.0 {
            bars.push(bar.mean_and_chance());
        }
        Self(bars)
    }

    /// The beta distribution with these shapes, stretched over `low` to `high`.
    pub fn of_beta(a: f64, b: f64, low: f64, high: f64) -> Self {
        const STEPS: i32 = 120;
        // The log-odds have a smooth bell shape for any a and b. The points are close together at
        // its peak, and further apart in its tails, which are long when a shape is small.
        let peak = libm::log(a / b);
        let width = (1.0 / a + 1.0 / b).sqrt();
        let spacing = width.min(1.0);
        let reach = 8.0 * width + 30.0 / a.min(b);
        let step = libm::asinh(reach / spacing) / f64::from(STEPS);
        let mean = a / (a + b);
        let point = move |index| {
            let offset = spacing * libm::sinh(step * f64::from(index));
            let value = 1.0 / (1.0 + libm::exp(-peak - offset));
            let log_height = -a * libm::log1p((1.0 - mean) * libm::expm1(-offset))
                - b * libm::log1p(mean * libm::expm1(offset));
            let weight = libm::exp(log_height) * libm::cosh(step * f64::from(index));
            (low + (high - low) * value, weight)
        };
        let points: Vec<_> = (-STEPS..=STEPS).map(point).collect();
        Self::new(points.into_iter())
    }

    pub fn bars(&self) -> &[(f64, f64)] {
        &self.0
    }

    pub fn mean(&self) -> f64 {
        self.0.iter().map(|(value, chance)| value * chance).sum()
    }

    pub fn variance(&self) -> f64 {
        let mean = self.mean();
        let squares = self
            .0
            .iter()
            .map(|(value, chance)| chance * (value - mean) * (value - mean));
        squares.sum()
    }
}

#[derive(Default)]
struct Bar {
    chance: f64,
    mean: f64,
}

impl Bar {
    fn add(&mut self, value: f64, chance: f64) {
        if chance > 0.0 {
            self.chance += chance;
            self.mean += (value - self.mean) * (chance / self.chance);
        }
    }

    fn mean_and_chance(&self) -> (f64, f64) {
        (self.mean, self.chance)
    }
}
