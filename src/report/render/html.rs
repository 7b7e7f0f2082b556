//! Writes figures as one web page that needs no other file.
//!
//! maud builds a whole element in memory, so the tags round a table's rows are written by hand.
//! Everything that holds a user's text goes through maud, which escapes it.

use std::io::{self, Write};

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::doubt::{DoubtMark, Legend, Marks};
use super::shown_table::{ShownColumn, ShownTable};
use super::svg::inline_svg;
use crate::report::figure::{Cell, Document, Figure, Table};
use crate::text::printable;

/// Tells the browser to run no script and to fetch nothing, whatever the page holds.
const SECURITY_POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

pub fn write_page(out: &mut dyn Write, document: &Document) -> io::Result<()> {
    let head = html! {
        head {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            meta http-equiv="Content-Security-Policy" content=(SECURITY_POLICY);
            title { (printable(document.title.unwrap_or("banditsim"))) }
            style { (PreEscaped(include_str!("page.css"))) }
        }
    };
    write!(out, "{}<html lang=\"en\">{}<body>", DOCTYPE.0, head.0)?;
    if let Some(title) = document.title {
        write_markup(out, html! { h1 { (printable(title)) } })?;
    }
    for figure in document.figures.iter() {
        write_section(out, &figure)?;
    }
    if !document.source.is_empty() {
        let scenario = html! {
            section {
                h2 { "Scenario" }
                pre.wide tabindex="0" { code { (listing(document.source)) } }
            }
        };
        write_markup(out, scenario)?;
    }
    writeln!(out, "</body></html>")
}

fn write_markup(out: &mut dyn Write, markup: Markup) -> io::Result<()> {
    out.write_all(markup.0.as_bytes())
}

fn write_section(out: &mut dyn Write, figure: &Figure) -> io::Result<()> {
    write!(out, "<section>")?;
    write_markup(out, html! { h2 { (printable(&figure.heading)) } })?;
    for fact in &figure.facts {
        write_markup(out, html! { p { (printable(fact)) } })?;
    }
    let legend = match &figure.chart {
        Some(chart) => {
            let picture = PreEscaped(inline_svg(figure, chart));
            write_markup(out, html! { div.wide { (picture) } })?;
            write_folded_table(out, figure.table_for_people())?;
            Legend::new(DoubtMark::Tilde)
        }
        None => write_table(out, figure.table_for_people())?,
    };
    write_notes(out, &legend.after(&figure.notes))?;
    writeln!(out, "</section>")
}

fn write_notes(out: &mut dyn Write, notes: &[String]) -> io::Result<()> {
    for note in notes {
        write_markup(out, html! { p.note { (printable(note)) } })?;
    }
    Ok(())
}

/// Writes a table that the reader must open, together with the legend of its signs.
fn write_folded_table(out: &mut dyn Write, table: &Table) -> io::Result<()> {
    write!(out, "<details><summary>The numbers</summary>")?;
    let legend = write_table(out, table)?;
    write_notes(out, &legend.after(&[]))?;
    write!(out, "</details>")
}

fn write_table(out: &mut dyn Write, table: &Table) -> io::Result<Legend> {
    let ShownTable { columns, legend } = ShownTable::measure(table, Marks::MARKUP);
    let headings = html! {
        thead {
            tr {
                @for column in &columns {
                    th class=[class(column)] { (column.heading) }
                }
            }
        }
    };
    write!(
        out,
        "<div class=\"wide\" tabindex=\"0\"><table>{}<tbody>",
        headings.0
    )?;
    for row in table.rows.iter() {
        let cells = html! { "\n" tr { @for column in &columns { (cell(column, &row)) } } };
        write_markup(out, cells)?;
    }
    write!(out, "</tbody></table></div>")?;
    Ok(legend)
}

fn class(column: &ShownColumn) -> Option<&'static str> {
    column.is_numeric().then_some("number")
}

fn cell(column: &ShownColumn, row: &[Cell]) -> Markup {
    html! {
        td class=[class(column)] {
            @for piece in column.pieces(row) {
                @if piece.is_bold { strong { (piece.text) } } @else { (piece.text) }
                // The style sheet draws the blank, so copying the table does not pick it up.
                @if !piece.blank.is_empty() {
                    span data-blank=(piece.blank) {}
                }
            }
        }
    }
}

/// Keeps the source's line breaks and tabs, and spells out every other control character.
fn listing(source: &str) -> String {
    let mut listing = String::new();
    for line in source.lines() {
        let between_tabs: Vec<_> = line.split('\t').map(printable).collect();
        listing.push_str(&between_tabs.join("\t"));
        listing.push('\n');
    }
    listing
}

#[cfg(test)]
mod tests {
    use super::super::prose::to_string;
    use super::super::samples;
    use super::*;

    #[test]
    fn tags_stay_text_and_plots_have_no_ids_to_clash() {
        let figures = samples::named_everywhere("<script>").into();
        let document = samples::document(figures, Some("<script>"), "a\t<script>\r\nb");
        let page = to_string(|out| write_page(out, &document));
        assert!(!page.contains("<script") && !page.contains(" id="));
        assert!(page.contains("<code>a\t&lt;script&gt;\nb\n</code>"));
        assert_eq!(
            (
                page.matches("<table>").count(),
                page.matches("<svg ").count()
            ),
            (2, 1)
        );
    }
}
