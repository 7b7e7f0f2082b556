//! Gives each curve of a picture a colour, dashes and a marker that set it apart from the others.

use super::drawn_curve::DrawnCurve;
use crate::report::figure::Style;

/// Colours for colour-blind readers: Okabe and Ito's, without the yellow that fades on paper, and
/// then three of Tol's.
const COLOURS: [&str; 10] = [
    "0072B2", "D55E00", "009E73", "CC79A7", "E69F00", "56B4E9", "000000", "882255", "999933",
    "332288",
];
/// The numbers of dashes and of markers have no common factor. So 42 curves each have their own
/// pair of the two, and differ in grey as well.
const DASHES: [&[f64]; 6] = [
    &[],
    &[6.0, 2.5],
    &[1.6, 1.8],
    &[7.0, 2.0, 1.6, 2.0],
    &[12.0, 3.0],
    &[5.0, 1.8, 1.6, 1.8, 1.6, 1.8],
];
const MARKERS: [Marker; 7] = [
    Marker::Circle,
    Marker::Square,
    Marker::Triangle { turn: 0 },
    Marker::Diamond,
    Marker::Triangle { turn: 180 },
    Marker::Triangle { turn: 270 },
    Marker::Triangle { turn: 90 },
];
const GUIDE_COLOURS: [&str; 3] = ["555555", "999999", "8C6D46"];
const GUIDE_DASHES: [&[f64]; 4] = [
    &[4.0, 4.0],
    &[1.0, 3.0],
    &[10.0, 3.0, 1.0, 3.0],
    &[16.0, 5.0],
];

/// Lengths are in pixels, of which the text is 12 high.
pub struct Appearance {
    /// Six hexadecimal digits.
    pub colour: &'static str,
    /// The lengths of the dashes and the gaps in turn. A solid line has none.
    pub dashes: &'static [f64],
    pub thickness: f64,
    pub marker: Marker,
}

/// Each has an inside, which is left white where a point is in doubt.
#[derive(Clone, Copy, PartialEq)]
pub enum Marker {
    Circle,
    Square,
    Diamond,
    /// It points upwards, and is then turned anticlockwise by so many degrees.
    Triangle {
        turn: i32,
    },
}

impl Appearance {
    pub fn of(curve: &DrawnCurve) -> Self {
        Self::with_rank(curve.style, curve.rank)
    }

    fn with_rank(style: Style, rank: usize) -> Self {
        if style == Style::Guide {
            return Self {
                colour: GUIDE_COLOURS[rank / GUIDE_DASHES.len()],
                dashes: GUIDE_DASHES[rank % GUIDE_DASHES.len()],
                thickness: 0.9,
                marker: Marker::Circle,
            };
        }
        Self {
            colour: COLOURS[rank % COLOURS.len()],
            dashes: DASHES[rank % DASHES.len()],
            thickness: 1.5,
            marker: MARKERS[rank % MARKERS.len()],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::plot::{MOST_CURVES, MOST_GUIDES};
    use super::*;

    #[test]
    fn no_two_curves_look_alike_even_in_grey() {
        let looks = |style, count| -> Vec<Appearance> {
            let of_rank = |rank| Appearance::with_rank(style, rank);
            (0..count).map(of_rank).collect()
        };
        let curves = looks(Style::Line, MOST_CURVES);
        for (rank, one) in curves.iter().enumerate() {
            for other in &curves[..rank] {
                assert!(one.dashes != other.dashes || one.marker != other.marker);
            }
        }
        let guides = looks(Style::Guide, MOST_GUIDES);
        for (rank, one) in guides.iter().enumerate() {
            for other in &guides[..rank] {
                assert!(one.dashes != other.dashes || one.colour != other.colour);
            }
        }
    }
}
