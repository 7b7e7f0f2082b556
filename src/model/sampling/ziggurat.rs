//! Normal and exponential draws, by Marsaglia and Tsang's ziggurat (2000).
//!
//! The area under a falling density is covered by layers of equal area. A draw picks a layer and a
//! point in it, and that point is nearly always under the layer above, and so under the density.

use std::sync::LazyLock;

use libm::{exp, log};
use rand::distr::Open01;
use rand::{Rng, RngExt};

use crate::model::Stream;

const LAYERS: usize = 256;

/// For each density, where its tail begins and the area of one layer. They are from the paper.
const NORMAL_TAIL: f64 = 3.654_152_885_361_009;
const NORMAL_AREA: f64 = 0.004_928_673_233_99;
const EXPONENTIAL_TAIL: f64 = 7.697_117_470_131_05;
const EXPONENTIAL_AREA: f64 = 0.003_949_659_822_581_557;

static NORMAL: LazyLock<Ziggurat> = LazyLock::new(|| {
    let at_height = |height| (-2.0 * log(height)).sqrt();
    Ziggurat::new(NORMAL_TAIL, NORMAL_AREA, |x| exp(-0.5 * x * x), at_height)
});

static EXPONENTIAL: LazyLock<Ziggurat> = LazyLock::new(|| {
    Ziggurat::new(
        EXPONENTIAL_TAIL,
        EXPONENTIAL_AREA,
        |x| exp(-x),
        |height| -log(height),
    )
});

struct Ziggurat {
    /// Each layer's width, from the bottom up. The lowest is widened to stand for the tail too.
    widths: [f64; LAYERS + 1],
    density: fn(f64) -> f64,
    /// The density at each of the widths.
    heights: [f64; LAYERS + 1],
}

impl Ziggurat {
    fn new(tail: f64, area: f64, density: fn(f64) -> f64, at_height: impl Fn(f64) -> f64) -> Self {
        let mut widths = [0.0; LAYERS + 1];
        widths[0] = area / density(tail);
        widths[1] = tail;
        for layer in 2..LAYERS {
            let below = widths[layer - 1];
            widths[layer] = at_height(density(below) + area / below);
        }
        Self {
            widths,
            density,
            heights: widths.map(density),
        }
    }

    /// For a point that sticks out past the layer above, draws its height to see if it still fits.
    #[cold]
    fn is_under_density(&self, layer: usize, x: f64, stream: &mut Stream) -> bool {
        let top = self.heights[layer + 1];
        let height = top - (top - self.heights[layer]) * stream.random::<f64>();
        height < (self.density)(x)
    }
}

/// One random word gives a layer, and a number from 1 up to 2.
#[inline(always)]
fn layer_and_position(stream: &mut Stream) -> (usize, f64) {
    let word = stream.next_u64();
    let position = f64::from_bits(1.0f64.to_bits() | word >> 12);
    (word as usize % LAYERS, position)
}

#[inline(always)]
pub fn standard_normal(stream: &mut Stream) -> f64 {
    let ziggurat = &*NORMAL;
    loop {
        let (layer, position) = layer_and_position(stream);
        let x = (2.0 * position - 3.0) * ziggurat.widths[layer];
        if x.abs() < ziggurat.widths[layer + 1] {
            return x;
        }
        if layer == 0 {
            return normal_tail(stream).copysign(x);
        }
        if ziggurat.is_under_density(layer, x, stream) {
            return x;
        }
    }
}

/// Marsaglia's method (1964), which proposes an exponential step past the start of the tail.
#[cold]
fn normal_tail(stream: &mut Stream) -> f64 {
    loop {
        let step = -log(stream.sample(Open01)) / NORMAL_TAIL;
        let allowed = -log(stream.sample(Open01));
        if step * step <= 2.0 * allowed {
            return NORMAL_TAIL + step;
        }
    }
}

/// It is never 0.
#[inline(always)]
pub fn standard_exponential(stream: &mut Stream) -> f64 {
    let ziggurat = &*EXPONENTIAL;
    loop {
        let (layer, position) = layer_and_position(stream);
        let x = (position - 1.0f64.next_down()) * ziggurat.widths[layer];
        if x < ziggurat.widths[layer + 1] {
            return x;
        }
        if layer == 0 {
            // The tail is the whole distribution again, moved along.
            return EXPONENTIAL_TAIL - log(stream.random::<f64>().max(f64::EPSILON / 4.0));
        }
        if ziggurat.is_under_density(layer, x, stream) {
            return x;
        }
    }
}
