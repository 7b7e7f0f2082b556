//! Draws a chart as an SVG: a grid of panels, with one legend below. It has no visible title, so
//! that a paper can add a caption.
//!
//! All lengths are in pixels, and `y` grows downwards.

use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use super::appearance::Appearance;
use super::doubt::{DoubtMark, Legend};
use super::drawn_curve::{DrawnCurve, Resolution};
use super::picture::{CHARACTER_WIDTH, Picture, legend_columns, text_lines};
use super::prose::wrap;
use super::svg_panel::{Frame, NUMBER_GAP};
use super::svg_shapes::{Anchor, FONT_SIZE, LINE_HEIGHT, Pixel, line, mark, rounded, text};
use crate::report::figure::{Chart, Figure, Note, Phrase, Style};
use crate::text::printable;

const RESOLUTION: Resolution = Resolution {
    of_lines: 1_000,
    of_dots: 250,
};
/// The blank space round the picture, and between its parts.
const GAP: f64 = 8.0;
/// The room for the numbers below a panel.
const BELOW_PANEL: f64 = 24.0;
/// The legend's sample of a line is long enough to show its dashes on both sides of its mark.
const SAMPLE_WIDTH: f64 = 42.0;
/// The label of the vertical axis is broken into lines of at most this many characters.
const Y_LABEL_CHARACTERS: usize = 34;

/// Draws a plot as a file of its own, which must carry the figure's notes too.
pub fn svg_file(figure: &Figure) -> String {
    let chart = figure.chart.as_ref().expect("only plots are saved as SVG");
    let mut notes = figure.notes.clone();
    for Note(phrases) in &mut notes {
        phrases.retain(|phrase| !matches!(phrase, Phrase::Advice(_)));
    }
    let notes = Legend::new(DoubtMark::Tilde).after(&notes);
    draw(&figure.heading, chart, notes)
}

/// Draws a plot for a web page, which shows the notes itself.
pub fn inline_svg(figure: &Figure, chart: &Chart) -> String {
    draw(&figure.heading, chart, Vec::new())
}

/// `heading` is the title for screen readers.
fn draw(heading: &str, chart: &Chart, notes: Vec<String>) -> String {
    let picture = Picture::new(chart, RESOLUTION);
    let mut page = Page {
        width: 480.0 + 120.0 * picture.columns as f64,
        height: GAP,
        parts: Vec::new(),
    };
    page.add_panels(&picture, chart);
    page.add_legend(&picture);
    page.add_notes(&[picture.notes(), notes].concat());

    let width = page.width;
    let height = (page.height + GAP / 2.0).ceil();
    let svg = html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height)
            viewBox={ "0 0 " (width) " " (height) } role="img"
            font-family="Helvetica, Arial, sans-serif" font-size=(FONT_SIZE) {
            title { (printable(heading)) }
            rect width="100%" height="100%" fill="white" {}
            @for part in &page.parts { "\n" (part) }
        }
    };
    svg.into_string() + "\n"
}

/// A picture that grows downwards.
struct Page {
    width: f64,
    height: f64,
    parts: Vec<Markup>,
}

impl Page {
    fn add_panels(&mut self, picture: &Picture, chart: &Chart) {
        let y_label = text_lines(&chart.y_label, Y_LABEL_CHARACTERS);
        let y_numbers = picture.widest_y_label() as f64 * CHARACTER_WIDTH + NUMBER_GAP;
        // The last number of a horizontal axis sticks out by up to half its width.
        let overhang = picture.widest_x_label() as f64 * CHARACTER_WIDTH / 2.0;
        let left = GAP + y_label.len() as f64 * LINE_HEIGHT + y_numbers.max(overhang);
        let right = self.width - overhang.max(GAP);
        let beside_panel = if picture.shares_y { GAP } else { y_numbers };
        let between = (beside_panel + GAP).max(picture.between_x_labels() * CHARACTER_WIDTH);
        let columns = picture.columns as f64;
        let width = (right - left - between * (columns - 1.0)) / columns;
        let height = width * picture.aspect();
        let title_lines = picture.title_lines((width / CHARACTER_WIDTH) as usize);
        let above = title_lines as f64 * LINE_HEIGHT;
        let row_height = above + height + BELOW_PANEL + GAP;

        let top = self.height + above;
        for (index, panel) in picture.plot.panels.iter().enumerate() {
            let frame = Frame {
                picture,
                panel,
                labels_y: picture.labels_y(index),
                left: left + (index % picture.columns) as f64 * (width + between),
                top: top + (index / picture.columns) as f64 * row_height,
                width,
                height,
            };
            self.parts.push(frame.draw());
        }
        self.height += picture.rows() as f64 * row_height - GAP;

        let middle = rounded(top.midpoint(self.height - BELOW_PANEL));
        self.parts.push(html! {
            g transform={ "translate(0," (middle) ") rotate(-90)" } {
                (text(&y_label, (0.0, GAP + 2.0), Anchor::Middle))
            }
        });
        let x_label = text_lines(&chart.x_label, ((right - left) / CHARACTER_WIDTH) as usize);
        let place = (left.midpoint(right), self.height + LINE_HEIGHT / 2.0);
        self.parts.push(text(&x_label, place, Anchor::Middle));
        self.height += x_label.len() as f64 * LINE_HEIGHT + GAP;
    }

    /// Sets the entries in as few rows as hold them, with the columns lined up and centred.
    fn add_legend(&mut self, picture: &Picture) {
        let room = self.width - 2.0 * GAP;
        let label_offset = SAMPLE_WIDTH + GAP / 2.0;
        let characters = ((room - label_offset) / CHARACTER_WIDTH) as usize;
        let entries = picture.plot.legend();
        let labels: Vec<Vec<String>> = entries
            .iter()
            .map(|entry| text_lines(&entry.curve.label, characters))
            .collect();
        let entry_width = |lines: &Vec<String>| {
            let widest = lines.iter().map(|line| line.width()).max().unwrap_or(0);
            label_offset + widest as f64 * CHARACTER_WIDTH + 2.0 * GAP
        };
        let entry_widths: Vec<f64> = labels.iter().map(entry_width).collect();
        let column_widths = legend_columns(&entry_widths, room + 2.0 * GAP);
        let left = (self.width + 2.0 * GAP - column_widths.iter().sum::<f64>()) / 2.0;

        let columns = column_widths.len();
        for (entries, labels) in entries.chunks(columns).zip(labels.chunks(columns)) {
            let y = self.height + LINE_HEIGHT / 2.0;
            let mut x = left;
            for (column, entry) in entries.iter().enumerate() {
                self.parts.push(html! {
                    (sample(picture, entry.curve, (x, y)))
                    (text(&labels[column], (x + label_offset, y), Anchor::Start))
                });
                x += column_widths[column];
            }
            let lines = labels.iter().map(Vec::len).max().unwrap_or(0).max(1);
            self.height += lines as f64 * LINE_HEIGHT;
        }
    }

    fn add_notes(&mut self, notes: &[String]) {
        /// The size of their text, as a part of that of the rest.
        const SIZE: f64 = 0.875;
        let characters = (self.width - 2.0 * GAP) / (CHARACTER_WIDTH * SIZE * 0.95);
        let mut lines = Vec::new();
        for note in notes {
            lines.extend(wrap(&printable(note), characters as usize));
        }
        if lines.is_empty() {
            return;
        }
        let place = (self.width / 2.0, self.height + LINE_HEIGHT * 0.75);
        self.parts.push(html! {
            g font-size=(FONT_SIZE * SIZE) fill="#555555" { (text(&lines, place, Anchor::Middle)) }
        });
        self.height += (lines.len() as f64 + 0.25) * LINE_HEIGHT;
    }
}

/// A short piece of `curve` that starts at this pixel.
fn sample(picture: &Picture, curve: &DrawnCurve, (x, y): Pixel) -> Markup {
    let look = Appearance::of(curve);
    html! {
        @if curve.style != Style::Dots { (line([(x, y), (x + SAMPLE_WIDTH, y)], &look)) }
        @if picture.has_marks(curve) { (mark((x + SAMPLE_WIDTH / 2.0, y), &look, false)) }
    }
}

#[cfg(test)]
mod tests {
    use super::super::samples;
    use super::*;
    use crate::report::figure::Point;

    fn picture(chart: &Chart) -> String {
        inline_svg(&samples::regrets(), chart)
    }

    #[test]
    fn a_picture_scales_and_keeps_its_text() {
        let [_, figure] = samples::named_everywhere(r"$a$ \$ <b>");
        let picture = svg_file(&figure);
        assert!(picture.contains("viewBox=\"0 0 600 "));
        // The title, both axes, the panel, the point, the legend and the note.
        assert_eq!(picture.matches(r">$a$ \$ &lt;b&gt;<").count(), 7);
    }

    #[test]
    fn an_interval_is_a_band() {
        let with_margin = Point {
            margin: Some(0.5),
            ..Point::at(2.0, 2.0)
        };
        let line = samples::of_points(Style::Line, vec![Point::at(1.0, 1.0), with_margin]);
        assert!(picture(&samples::chart(vec![line])).contains("opacity=\"0.14\""));
    }

    #[test]
    fn even_one_doubted_point_of_a_policy_gets_a_hollow_mark() {
        for doubted in 0..60 {
            let points = (0..60).map(|x| Point {
                shaky: x == doubted,
                ..Point::at(f64::from(x), 1.0)
            });
            let mut chart = samples::chart(vec![samples::of_points(Style::Line, points.collect())]);
            chart.policies = vec!["a".into()];
            assert_eq!(picture(&chart).matches("fill=\"#ffffff\"").count(), 1);
        }
    }

    #[test]
    fn names_are_written_only_where_there_is_room() {
        let twins = vec![samples::named_point("twin", 1.0, 1.0); 9];
        let crowd = samples::of_points(Style::Dots, twins);
        let picture = picture(&samples::chart(vec![crowd]));
        assert_eq!(picture.matches(">twin<").count(), 4);
    }
}
