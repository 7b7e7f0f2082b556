//! Writes figures as plain text of a fixed width.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::doubt::{DoubtMark, Legend, Marks};
use super::fit::{COLUMN_GAP, FittedColumn, fit_to_page, heading_lines, side_by_side};
use super::prose::{Paragraphs, TEXT_WIDTH, wrap};
use super::shown_table::ShownTable;
use super::text_plot;
use crate::report::figure::{Document, Figure, Table};
use crate::text::printable;

pub fn write_page(out: &mut dyn Write, document: &Document) -> io::Result<()> {
    let mut page = Paragraphs::new(out);
    if let Some(title) = document.title {
        page.add(&underlined(title, "="))?;
    }
    for figure in document.figures.iter() {
        write_section(&mut page, &figure)?;
    }
    Ok(())
}

fn write_section(page: &mut Paragraphs, figure: &Figure) -> io::Result<()> {
    page.add(&underlined(&figure.heading, "-"))?;
    page.add(&sentences(&figure.facts))?;
    let legend = match &figure.chart {
        Some(chart) => {
            page.add(&text_plot::draw(chart))?;
            Legend::new(DoubtMark::Tilde)
        }
        None => write_table(page, figure.table_for_people())?,
    };
    page.add(&sentences(&legend.after(&figure.notes)))
}

fn underlined(heading: &str, stroke: &str) -> String {
    let lines = wrap(&printable(heading), TEXT_WIDTH);
    let width = lines.iter().map(|line| line.width()).max().unwrap_or(0);
    if width == 0 {
        return String::new();
    }
    format!("{}\n{}", lines.join("\n"), stroke.repeat(width))
}

fn sentences(sentences: &[String]) -> String {
    let mut lines = Vec::new();
    for sentence in sentences {
        lines.extend(wrap(&printable(sentence), TEXT_WIDTH));
    }
    lines.join("\n")
}

fn write_table(page: &mut Paragraphs, table: &Table) -> io::Result<Legend> {
    let shown = ShownTable::measure(table, Marks::PLAIN_TEXT);
    for part in fit_to_page(table, &shown.columns, TEXT_WIDTH) {
        write_part(page.start()?, table, &part)?;
    }
    Ok(shown.legend)
}

fn write_part(out: &mut dyn Write, table: &Table, part: &[FittedColumn]) -> io::Result<()> {
    let headings = heading_lines(part);
    let mut widths = Vec::new();
    for (fitted, heading) in part.iter().zip(&headings) {
        let heading_width = heading.iter().map(|line| line.width()).max().unwrap_or(0);
        widths.push(fitted.widest_line(table).max(heading_width).max(1));
    }

    write_row(out, part, &widths, &headings)?;
    let total_width = widths.iter().sum::<usize>() + COLUMN_GAP * (widths.len() - 1);
    writeln!(out, "{}", "─".repeat(total_width))?;
    for row in table.rows.iter() {
        let cells: Vec<_> = part.iter().map(|fitted| fitted.lines(&row)).collect();
        write_row(out, part, &widths, &cells)?;
    }
    Ok(())
}

/// Writes one row from the lines of each of its cells.
fn write_row(
    out: &mut dyn Write,
    part: &[FittedColumn],
    widths: &[usize],
    cells: &[Vec<String>],
) -> io::Result<()> {
    for texts in side_by_side(cells) {
        let mut line = String::with_capacity(TEXT_WIDTH);
        for (index, text) in texts.enumerate() {
            part[index]
                .column
                .push_aligned(&mut line, text, widths[index]);
            line.extend([' '; COLUMN_GAP]);
        }
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::super::samples;
    use super::*;

    fn page(figures: &[Figure<'static>], title: Option<&'static str>) -> String {
        samples::written(write_page, figures, title)
    }

    #[test]
    fn a_page_has_a_title_and_a_light_table_between_its_sentences() {
        let figure = Figure {
            facts: vec!["Above.".into()],
            notes: vec![String::from("Below.").into()],
            ..samples::regrets()
        };
        let expected = "\
Trial
=====

Growth
------

Above.

policy           regret
───────────────────────
greedy  1,306    ± 32
sbp         4.50 ± 0.20

Below.
± gives a 95% interval.
";
        assert_eq!(page(&[figure], Some("Trial")), expected);
    }

    #[test]
    fn no_line_is_too_wide_or_ends_in_a_blank() {
        for name in ["word ".repeat(60), "字".repeat(200), "7".repeat(300)] {
            let row = [
                vec![samples::words(&name); 3],
                vec![samples::estimate(-1e14, 1e4); 9],
            ]
            .concat();
            let wide = samples::table(&[name.as_str(); 12], vec![row; 2]);
            let text = page(&samples::named_everywhere(&name), Some(name.clone().leak()))
                + &page(&[wide], None);
            for line in text.lines() {
                assert!(
                    line.width() <= TEXT_WIDTH && !line.ends_with(' '),
                    "{line:?}"
                );
            }
        }
    }
}
