//! Spells the curves of a panel for pgfplots: their styles, bands, lines and marks.

use super::appearance::{Appearance, Marker};
use super::drawn_curve::{DrawnCurve, DrawnPoint};
use super::picture::{BAND_OPACITY, band, bars};
use super::tikz_axis::TikzAxis;
use crate::report::figure::Style;
use crate::text::significant;

/// The points of TeX that a pixel of [`Appearance`] comes to.
const POINTS_PER_PIXEL: f64 = 0.55;

/// Writes what is drawn within the two axes of a panel.
pub struct Axes {
    pub x: TikzAxis,
    pub y: TikzAxis,
}

impl Axes {
    pub fn place(&self, (x, y): (f64, f64)) -> String {
        format!("({},{})", self.x.coordinate(x), self.y.coordinate(y))
    }

    fn add_plot(
        &self,
        curve: &DrawnCurve,
        options: &str,
        places: impl IntoIterator<Item = (f64, f64)>,
    ) -> String {
        let mut source = format!("\\addplot[{}, {options}] coordinates {{", style_name(curve));
        for (index, place) in places.into_iter().enumerate() {
            source += if index % 5 == 0 { "\n  " } else { " " };
            source += &self.place(place);
        }
        source + "};\n"
    }

    pub fn intervals(&self, curve: &DrawnCurve) -> String {
        let shaded = format!("no marks, draw=none, fill, fill opacity={BAND_OPACITY}");
        let mut source = String::new();
        for outline in curve.lines().filter_map(band) {
            source += &self.add_plot(curve, &shaded, outline);
        }
        for ends in bars(curve) {
            source += &self.add_plot(curve, "no marks, solid, thin", ends);
        }
        source
    }

    pub fn lines(&self, curve: &DrawnCurve) -> String {
        let plot = |line| self.add_plot(curve, "no marks", places(line));
        curve.lines().map(plot).collect()
    }

    pub fn marks(&self, curve: &DrawnCurve, marks: &[&DrawnPoint]) -> String {
        let mut source = String::new();
        for (shaky, options) in [
            (false, "only marks"),
            (true, "only marks, every mark/.append style={fill=white}"),
        ] {
            let alike = marks.iter().copied().filter(|point| point.shaky == shaky);
            if alike.clone().next().is_some() {
                source += &self.add_plot(curve, options, places(alike));
            }
        }
        source
    }
}

fn places<'a>(
    points: impl IntoIterator<Item = &'a DrawnPoint>,
) -> impl Iterator<Item = (f64, f64)> {
    points.into_iter().map(|point| (point.x, point.y))
}

/// The name of a curve's style and of its colour.
pub fn style_name(curve: &DrawnCurve) -> String {
    match curve.style {
        Style::Guide => format!("guide{}", curve.rank + 1),
        _ => format!("curve{}", curve.rank + 1),
    }
}

/// The options that give a curve its look, apart from its colour.
pub fn style(look: &Appearance) -> String {
    let mut style = format!("line width={}", in_points(look.thickness));
    if !look.dashes.is_empty() {
        style += ", dash pattern=";
        for dash_and_gap in look.dashes.chunks(2) {
            let [dash, gap] = [0, 1].map(|index| in_points(dash_and_gap[index]));
            style += &format!("on {dash} off {gap} ");
        }
        style.pop();
    }
    let (mark, radius, turn) = match look.marker {
        Marker::Circle => ("*", 2.8, 0),
        Marker::Square => ("square*", 2.5, 0),
        Marker::Diamond => ("diamond*", 3.8, 0),
        Marker::Triangle { turn } => ("triangle*", 3.8, turn),
    };
    let size = in_points(radius);
    format!(
        "{style},\n    mark={mark}, mark size={size}, mark options={{solid, thin, rotate={turn}}}"
    )
}

pub fn in_points(pixels: f64) -> String {
    format!("{}pt", significant(pixels * POINTS_PER_PIXEL, 2))
}
