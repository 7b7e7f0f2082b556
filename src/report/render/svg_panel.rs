//! Draws one panel of an SVG plot: its frame and ticks, and the curves within.

use maud::{Markup, html};

use super::appearance::Appearance;
use super::drawn_curve::{DrawnCurve, DrawnPoint};
use super::picture::{
    BAND_OPACITY, CHARACTER_WIDTH, Picture, band, bars, part_of, text_lines, ticks_with_room,
};
use super::plot::DrawnPanel;
use super::point_names::{NAME_OFFSET, point_names};
use super::svg_shapes::{Anchor, LINE_HEIGHT, Pixel, line, mark, points, rule, text};

const FRAME_COLOUR: &str = "333333";
const GRID_COLOUR: &str = "E6E6E6";
const TICK_LENGTH: f64 = 4.0;
/// The distance from the frame to the numbers beside it.
pub const NUMBER_GAP: f64 = 7.0;

/// A panel with the rectangle of pixels that its axes cover.
pub struct Frame<'a> {
    pub picture: &'a Picture,
    pub panel: &'a DrawnPanel,
    pub labels_y: bool,
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

impl Frame<'_> {
    /// All the bands lie below all the lines, and those below all the marks. The first curve
    /// matters most, so its marks are on top.
    pub fn draw(&self) -> Markup {
        let curves = &self.panel.curves;
        html! {
            g {
                (self.title())
                (self.horizontal_axis())
                (self.vertical_axis())
                (self.border())
                @for curve in curves { (self.intervals(curve)) }
                @for curve in curves { (self.lines(curve)) }
                @for curve in curves.iter().rev() { (self.marks(curve)) }
                (self.names())
            }
        }
    }

    fn right(&self) -> f64 {
        self.left + self.width
    }

    fn bottom(&self) -> f64 {
        self.top + self.height
    }

    fn pixel(&self, (x, y): (f64, f64)) -> Pixel {
        (self.column(x), self.row(y))
    }

    fn pixel_of(&self, point: &DrawnPoint) -> Pixel {
        self.pixel((point.x, point.y))
    }

    fn column(&self, x: f64) -> f64 {
        self.left + part_of(self.panel.x, x) * self.width
    }

    fn row(&self, y: f64) -> f64 {
        self.bottom() - part_of(self.panel.y, y) * self.height
    }

    fn title(&self) -> Markup {
        let lines = text_lines(&self.panel.title, (self.width / CHARACTER_WIDTH) as usize);
        let y = self.top - (lines.len() as f64 - 0.35) * LINE_HEIGHT;
        text(&lines, (self.left + self.width / 2.0, y), Anchor::Middle)
    }

    fn border(&self) -> Markup {
        let corners = [
            (self.left, self.top),
            (self.right(), self.top),
            (self.right(), self.bottom()),
            (self.left, self.bottom()),
        ];
        html! {
            polygon points=(points(corners)) fill="none" stroke={ "#" (FRAME_COLOUR) }
                stroke-width="0.8" {}
        }
    }

    fn horizontal_axis(&self) -> Markup {
        let bottom = self.bottom();
        html! {
            @for tick in ticks_with_room(self.panel.x, self.width / CHARACTER_WIDTH) {
                @let x = self.column(tick.position);
                (rule([(x, bottom), (x, bottom + tick_length(&tick.label))], FRAME_COLOUR))
                @if let Some(label) = tick.label {
                    (rule([(x, self.top), (x, bottom)], GRID_COLOUR))
                    (text(&[typeset(&label)], (x, bottom + 2.0 * NUMBER_GAP), Anchor::Middle))
                }
            }
        }
    }

    fn vertical_axis(&self) -> Markup {
        let left = self.left;
        html! {
            @for tick in self.panel.y.ticks() {
                @let y = self.row(tick.position);
                (rule([(left - tick_length(&tick.label), y), (left, y)], FRAME_COLOUR))
                @if let Some(label) = tick.label {
                    (rule([(left, y), (self.right(), y)], GRID_COLOUR))
                    @if self.labels_y {
                        (text(&[typeset(&label)], (left - NUMBER_GAP, y), Anchor::End))
                    }
                }
            }
        }
    }

    fn intervals(&self, curve: &DrawnCurve) -> Markup {
        let colour = Appearance::of(curve).colour;
        html! {
            @for outline in curve.lines().filter_map(band) {
                @let corners = outline.into_iter().map(|corner| self.pixel(corner));
                polygon points=(points(corners)) fill={ "#" (colour) } opacity=(BAND_OPACITY) {}
            }
            @for ends in bars(curve) {
                (rule(ends.map(|end| self.pixel(end)), colour))
            }
        }
    }

    fn lines(&self, curve: &DrawnCurve) -> Markup {
        let look = Appearance::of(curve);
        html! {
            @for joined in curve.lines() {
                (line(joined.iter().map(|point| self.pixel_of(point)), &look))
            }
        }
    }

    fn marks(&self, curve: &DrawnCurve) -> Markup {
        let look = Appearance::of(curve);
        html! {
            @for point in self.picture.marks(self.panel, curve) {
                (mark(self.pixel_of(point), &look, point.shaky))
            }
        }
    }

    /// A name's width is only a guess, so it is held by the end that is nearer its point.
    fn names(&self) -> Markup {
        html! {
            @for named in point_names(self.panel, self.width, self.height) {
                @let (x, y) = self.pixel_of(named.point);
                @let place = (x + named.side * NAME_OFFSET.0, y - named.rise * NAME_OFFSET.1);
                @let anchor = if named.side > 0.0 { Anchor::Start } else { Anchor::End };
                (text(&[named.name], place, anchor))
            }
        }
    }
}

fn tick_length(label: &Option<String>) -> f64 {
    match label {
        Some(_) => TICK_LENGTH,
        None => TICK_LENGTH / 2.0,
    }
}

/// Writes a tick's number as a typesetter would: `−2×10⁵` for `-2e5`.
fn typeset(number: &str) -> String {
    let number = number.replace('-', "−");
    let Some((factor, exponent)) = number.split_once('e') else {
        return number;
    };
    let exponent: String = exponent.chars().map(superscript).collect();
    if factor == "1" {
        format!("10{exponent}")
    } else {
        format!("{factor}×10{exponent}")
    }
}

fn superscript(digit_or_minus: char) -> char {
    const DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    match digit_or_minus.to_digit(10) {
        Some(digit) => DIGITS[digit as usize],
        None => '⁻',
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn powers_are_raised() {
        assert_eq!(
            ["1e12", "-2e-5", "1,000"].map(typeset),
            ["10¹²", "−2×10⁻⁵", "1,000"]
        );
    }
}
