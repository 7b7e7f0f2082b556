//! Writes figures in every output format.
//!
//! Each format has a file of its own. The tables of those that people read go through `cells`,
//! which spells the numbers, `shown_table`, which lines them up, and `fit`, which fits them to a
//! page. Charts go through `plot`, and on their way to SVG and pgfplots through `picture` too.
//!
//! No table is ever held in memory. Its rows are read once to be measured, and again to be written.

#[cfg(feature = "cli")]
mod appearance;
mod axis;
mod cells;
#[cfg(feature = "cli")]
mod csv;
mod digits;
mod doubt;
mod drawable;
mod drawn_curve;
mod fit;
#[cfg(feature = "cli")]
mod html;
#[cfg(feature = "cli")]
mod json;
mod latex;
mod latex_escape;
mod latex_letters;
mod markdown;
mod markdown_escape;
#[cfg(feature = "cli")]
mod picture;
mod plot;
#[cfg(feature = "cli")]
mod point_names;
mod prose;
#[cfg(test)]
mod samples;
mod shown_table;
#[cfg(feature = "cli")]
mod svg;
#[cfg(feature = "cli")]
mod svg_panel;
#[cfg(feature = "cli")]
mod svg_shapes;
mod text;
mod text_grid;
mod text_plot;
#[cfg(feature = "cli")]
mod tikz;
#[cfg(feature = "cli")]
mod tikz_axis;
#[cfg(feature = "cli")]
mod tikz_curves;
mod unique_keys;

use std::io::{self, Write};

use super::figure::Document;

#[cfg(feature = "cli")]
pub use csv::CsvRows;
pub use digits::exact_spelling;
#[cfg(feature = "cli")]
pub use json::{FigureJson, FiguresJson, write_json};
pub use prose::to_string;
#[cfg(feature = "cli")]
pub use svg::svg_file;
#[cfg(feature = "cli")]
pub use tikz::tikz_file;
pub use unique_keys::UniqueKeys;

/// The formats that can hold any number of figures on one page.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text,
    #[cfg(feature = "cli")]
    Csv,
    Markdown,
    Latex,
    #[cfg(feature = "cli")]
    Html,
}

pub fn write_document(out: &mut dyn Write, document: &Document, format: Format) -> io::Result<()> {
    match format {
        Format::Text => text::write_page(out, document),
        #[cfg(feature = "cli")]
        Format::Csv => csv::write_table(out, document),
        Format::Markdown => markdown::write_page(out, document),
        Format::Latex => latex::write_fragment(out, document),
        #[cfg(feature = "cli")]
        Format::Html => html::write_page(out, document),
    }
}

#[cfg(feature = "cli")]
#[cfg(test)]
mod tests {
    use super::super::figure::{Cell, Figure, Point, Style};
    use super::*;
    use crate::text::is_unprintable;

    fn every_rendering(shown: &Figure<'static>, title: &'static str) -> Vec<String> {
        let formats = [
            Format::Text,
            Format::Csv,
            Format::Markdown,
            Format::Latex,
            Format::Html,
        ];
        let document = samples::document(vec![shown.clone()], Some(title), title);
        let mut outputs = formats
            .map(|format| to_string(|out| write_document(out, &document, format)))
            .to_vec();
        outputs.extend(shown.chart.is_some().then(|| svg_file(shown)));
        outputs.extend(shown.chart.is_some().then(|| tikz_file(shown)));
        outputs
    }

    #[test]
    fn control_characters_reach_no_format() {
        let name = "a\u{1b}[2J\r\u{202e}\0b";
        for shown in samples::named_everywhere(name) {
            for output in every_rendering(&shown, name) {
                assert!(
                    !output.contains(|c| c != '\n' && is_unprintable(c)),
                    "{output:?}"
                );
            }
        }
    }

    #[test]
    fn extreme_numbers_are_never_shown_as_nan() {
        let extremes = [
            0.0,
            5e-324,
            1e-299,
            -1.0,
            1e299,
            f64::MAX,
            f64::MIN,
            f64::INFINITY,
            f64::NAN,
        ];
        for (a, b) in extremes.iter().flat_map(|&a| extremes.map(|b| (a, b))) {
            let row = vec![samples::estimate(a, b), Cell::Share(a)];
            let mut shown = samples::table(&["a", "b"], vec![row]);
            let with_margin = Point {
                margin: Some(a),
                ..Point::at(a, b)
            };
            let line = samples::of_points(Style::MarkedLine, vec![with_margin, Point::at(b, a)]);
            for (log_x, log_y) in [(a < b, false), (b < a, true)] {
                let mut chart = samples::chart(vec![line.clone()]);
                chart.log_x = log_x;
                chart.log_y = log_y;
                shown.chart = Some(chart);
                for output in every_rendering(&shown, "") {
                    assert!(!output.contains("NaN"), "{a} {b}: {output}");
                }
            }
        }
    }
}
