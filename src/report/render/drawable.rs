//! Decides which points of a panel have a place on its axes, and how far the axes must reach.

use super::axis::{Extent, Scale};
use crate::report::figure::{Chart, Point, Series, Style};

/// Larger numbers are not drawn, since their differences could overflow.
const LARGEST: f64 = 1e300;
/// A value below this part of the largest is a 0 with a rounding error.
const ROUNDING_NOISE: f64 = 1e-13;
/// In this first part of a linear horizontal axis, a curve cannot be told from the vertical axis.
const OPENING: f64 = 0.02;

/// The rules for the points of one panel.
pub struct Drawable {
    x_scale: Scale,
    y_scale: Scale,
    shows_intervals: bool,
    /// A point must lie above this.
    floor: f64,
    /// A curve may rise through many decades in its first few periods, which would press the rest
    /// of it flat. So on a logarithmic vertical axis, it starts with its last point up to here.
    end_of_opening: f64,
}

impl Drawable {
    pub fn new(chart: &Chart, series: &[&Series], shows_intervals: bool) -> Self {
        let scale = |is_log| if is_log { Scale::Log } else { Scale::Linear };
        let mut drawable = Self {
            x_scale: scale(chart.log_x),
            y_scale: scale(chart.log_y),
            shows_intervals,
            floor: -LARGEST,
            end_of_opening: f64::NEG_INFINITY,
        };
        if !chart.log_y {
            return drawable;
        }

        let mut largest: f64 = 0.0;
        let mut leftmost = f64::INFINITY;
        let mut rightmost = f64::NEG_INFINITY;
        for point in series.iter().flat_map(|series| series.points.iter()) {
            if drawable.has_place_for(&point) {
                largest = largest.max(point.y.abs());
                leftmost = leftmost.min(point.x);
                rightmost = rightmost.max(point.x);
            }
        }
        drawable.floor = (largest * ROUNDING_NOISE).max(1.0 / LARGEST);
        if !chart.log_x && chart.has_curves_of_runs() && leftmost < rightmost {
            drawable.end_of_opening = leftmost + OPENING * (rightmost - leftmost);
        }
        drawable
    }

    /// The points of a series that should be drawn, with None for each that has no place.
    pub fn points(&self, series: &Series) -> impl Iterator<Item = Option<Point>> {
        let is_in_opening = |point: &Point| point.x <= self.end_of_opening;
        let opening = series.points.iter().take_while(is_in_opening).count();
        let points = series.points.iter().skip(opening.saturating_sub(1));
        points.map(|point| self.has_place_for(&point).then_some(point))
    }

    /// How many points of a series have no place. A guide is no result, so it loses none.
    pub fn lost_points(&self, series: &Series) -> usize {
        if series.style == Style::Guide {
            return 0;
        }
        self.points(series).filter(Option::is_none).count()
    }

    fn has_place_for(&self, point: &Point) -> bool {
        self.has_column_for(point) && point.y > self.floor && point.y < LARGEST
    }

    fn has_column_for(&self, point: &Point) -> bool {
        let lowest = match self.x_scale {
            Scale::Linear => -LARGEST,
            Scale::Log => 1.0 / LARGEST,
        };
        point.x > lowest && point.x < LARGEST
    }

    /// The lower and upper end of a point's interval, if that is to be drawn.
    pub fn interval(&self, point: &Point) -> Option<[f64; 2]> {
        let margin = point.margin?;
        let is_drawn = self.shows_intervals && margin > 0.0 && margin < LARGEST;
        is_drawn.then_some([point.y - margin, point.y + margin])
    }

    pub fn x_extent(&self, series: &[&Series]) -> Extent {
        let mut extent = Extent::empty(self.x_scale);
        for point in series.iter().flat_map(|series| series.points.iter()) {
            if self.has_column_for(&point) {
                extent.include(point.x);
            }
        }
        extent
    }

    pub fn y_extent(&self, series: &[&Series]) -> Extent {
        let mut extent = Extent::empty(self.y_scale);
        for point in series.iter().flat_map(|one| self.points(one)).flatten() {
            let [low, high] = self.interval(&point).unwrap_or([point.y; 2]);
            extent.include(high);
            // An interval that comes near 0 runs off a logarithmic axis, and does not stretch it.
            let runs_off = self.y_scale == Scale::Log && low < point.y / 2.0;
            extent.include(if runs_off { point.y } else { low });
        }
        extent
    }
}
