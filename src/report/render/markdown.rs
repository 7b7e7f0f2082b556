//! Writes figures as Markdown with pipe tables, as GitHub and pandoc read it.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::doubt::{DoubtMark, Legend, Marks};
use super::markdown_escape::{escape, escape_paragraph};
use super::prose::{Paragraphs, TEXT_WIDTH};
use super::shown_table::{ShownColumn, ShownTable};
use super::text_plot;
use crate::report::figure::{Cell, Chart, Document, Figure, Table};

/// Some readers of Markdown need three characters in the rule under a heading.
const NARROWEST_COLUMN: usize = 3;

pub fn write_page(out: &mut dyn Write, document: &Document) -> io::Result<()> {
    let mut page = Paragraphs::new(out);
    if let Some(title) = document.title {
        page.add(&format!("# {}", escape(title)))?;
    }
    for figure in document.figures.iter() {
        write_section(&mut page, &figure)?;
    }
    Ok(())
}

fn write_section(page: &mut Paragraphs, figure: &Figure) -> io::Result<()> {
    page.add(&format!("## {}", escape(&figure.heading)))?;
    write_sentences(page, &figure.facts)?;
    let legend = match &figure.chart {
        Some(chart) => {
            page.add(&fenced_plot(chart))?;
            Legend::new(DoubtMark::Tilde)
        }
        None => write_table(page.start()?, figure.table_for_people())?,
    };
    write_sentences(page, &legend.after(&figure.notes))
}

fn write_sentences(page: &mut Paragraphs, sentences: &[String]) -> io::Result<()> {
    for sentence in sentences {
        page.add(&escape_paragraph(sentence))?;
    }
    Ok(())
}

/// Puts the text plot in a code block, whose fence is longer than any backticks in its labels.
fn fenced_plot(chart: &Chart) -> String {
    let plot = text_plot::draw(chart);
    let most_backticks = plot.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat((most_backticks + 1).max(3));
    format!("{fence}text\n{plot}{fence}")
}

fn write_table(out: &mut dyn Write, table: &Table) -> io::Result<Legend> {
    let ShownTable { columns, legend } = ShownTable::measure(table, Marks::MARKUP);
    let widths = escaped_widths(table, &columns);
    write_line(out, &columns, &widths, |column, _| escape(&column.heading))?;
    write_line(out, &columns, &widths, rule)?;
    for row in table.rows.iter() {
        write_line(out, &columns, &widths, |column, _| cell(column, &row))?;
    }
    Ok(legend)
}

fn cell(column: &ShownColumn, row: &[Cell]) -> String {
    if let Some(text) = column.text(row) {
        return escape(text);
    }
    let padded = column.padded(row);
    if !column.is_best(row) {
        return padded;
    }
    let digits = &column.pieces(row)[0].text;
    padded.replacen(digits, &format!("**{digits}**"), 1)
}

/// `text_of` takes a column and its width. The text is padded, so that the source reads as a table.
fn write_line(
    out: &mut dyn Write,
    columns: &[ShownColumn],
    widths: &[usize],
    text_of: impl Fn(&ShownColumn, usize) -> String,
) -> io::Result<()> {
    let mut line = String::new();
    for (column, &width) in columns.iter().zip(widths) {
        line.push_str("| ");
        column.push_aligned(&mut line, &text_of(column, width), width);
        line.push(' ');
    }
    writeln!(out, "{line}|")
}

/// The width of each column once its text is escaped.
fn escaped_widths(table: &Table, columns: &[ShownColumn]) -> Vec<usize> {
    let mut widths = Vec::new();
    for column in columns {
        widths.push(column.width().max(escape(&column.heading).width()));
    }
    for row in table.rows.iter() {
        for (column, width) in columns.iter().zip(&mut widths) {
            if column.text(&row).is_some() || column.is_best(&row) {
                *width = cell(column, &row).width().max(*width);
            }
        }
    }
    for width in &mut widths {
        *width = (*width).clamp(NARROWEST_COLUMN, TEXT_WIDTH);
    }
    widths
}

/// The rule under a heading. A colon at its end sets the column flush right.
fn rule(column: &ShownColumn, width: usize) -> String {
    let end = if column.is_numeric() { ":" } else { "-" };
    "-".repeat(width - 1) + end
}

#[cfg(test)]
mod tests {
    use super::super::prose::to_string;
    use super::super::samples;
    use super::*;

    #[test]
    fn numbers_stand_to_the_right() {
        let expected = "\
| policy |          regret |
| ------ | --------------: |
| greedy | 1,306    ± 32   |
| sbp    |     4.50 ± 0.20 |
";
        let page = samples::written(write_page, &[samples::regrets()], None);
        assert!(page.contains(expected), "{page}");
    }

    #[test]
    fn markup_stays_text() {
        assert_eq!(
            escape("a|b <i> [x](y) $a$ z*"),
            r"a\|b \<i\> \[x\](y) \$a\$ z\*"
        );
        let openings = ["- a", "    12. b", "1.5 is c"].map(String::from);
        let written = to_string(|out| write_sentences(&mut Paragraphs::new(out), &openings));
        assert_eq!(written, "\\- a\n\n12\\. b\n\n1.5 is c\n");
    }

    #[test]
    fn a_label_cannot_close_the_fence() {
        let [_, plotted] = samples::named_everywhere("````");
        let fenced = fenced_plot(&plotted.chart.unwrap());
        assert!(fenced.starts_with("`````text\n") && fenced.ends_with("\n`````"));
    }
}
