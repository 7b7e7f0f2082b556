//! Writes figures as LaTeX to `\input`, which needs only the booktabs package.

use std::io::{self, Write};

use super::doubt::{Legend, Marks};
use super::fit::{FittedColumn, fit_to_page, heading_lines, level_at_bottom, side_by_side};
use super::latex_escape::{Definitions, escape, escape_number};
use super::prose::Paragraphs;
use super::shown_table::{ShownColumn, ShownTable};
use crate::report::figure::{Cell, Document, Figure, Table};
use crate::text::printable;

/// The number of digits in small type that fit across a page of the `article` class.
const PAGE_WIDTH: usize = 80;
/// A `tabular` cannot break across pages, so a table with more lines than this is set as several.
const LINES_PER_PAGE: usize = 40;

const NEEDS: &str = r"% Needs \usepackage{booktabs}.";

pub fn write_fragment(out: &mut dyn Write, document: &Document) -> io::Result<()> {
    // A bare table says this itself.
    if !document.figures.iter().all(|figure| figure.is_bare) {
        writeln!(out, "{NEEDS}")?;
    }
    let mut fragment = Fragment {
        paragraphs: Paragraphs::new(out),
        definitions: Definitions::default(),
    };
    if let Some(title) = document.title {
        let title = escape(title);
        fragment.add(&format!(r"\noindent{{\Large\bfseries {title}\par}}"))?;
    }
    for figure in document.figures.iter() {
        fragment.add_section(&figure)?;
    }
    Ok(())
}

struct Fragment<'a> {
    paragraphs: Paragraphs<'a>,
    definitions: Definitions,
}

impl Fragment<'_> {
    /// Adds a paragraph, after the definition of any command of ours that it is the first to use.
    fn add(&mut self, paragraph: &str) -> io::Result<()> {
        let definitions = self.definitions.still_needed_by(paragraph);
        self.paragraphs.add(&(definitions + paragraph))
    }

    fn add_section(&mut self, figure: &Figure) -> io::Result<()> {
        if figure.is_bare {
            return self.add(&bare_tabular(figure));
        }
        let heading = escape(&figure.heading);
        self.add(&format!(
            r"\bigskip\noindent\textbf{{{heading}}}\par\nopagebreak"
        ))?;
        self.add_sentences(&figure.facts)?;
        let legend = self.add_table(figure.table_for_people())?;
        self.add_sentences(&legend.after(&figure.notes))
    }

    fn add_sentences(&mut self, sentences: &[String]) -> io::Result<()> {
        for sentence in sentences {
            self.add(&format!(r"\noindent {}", escape(sentence)))?;
        }
        Ok(())
    }

    fn add_table(&mut self, table: &Table) -> io::Result<Legend> {
        let shown = ShownTable::measure(table, Marks::PRINT);
        for part in fit_to_page(table, &shown.columns, PAGE_WIDTH) {
            let mut body = String::new();
            let mut lines_on_page = 0;
            for row in table.rows.iter() {
                if lines_on_page >= LINES_PER_PAGE {
                    self.add(&tabular(&part, &body))?;
                    body.clear();
                    lines_on_page = 0;
                }
                let cells: Vec<_> = part.iter().map(|fitted| cell_lines(fitted, &row)).collect();
                lines_on_page += side_by_side(&cells).count();
                body.push_str(&table_row(&cells));
            }
            self.add(&tabular(&part, &body))?;
        }
        Ok(shown.legend)
    }
}

fn tabular(part: &[FittedColumn], body: &str) -> String {
    let alignments = alignments(part.iter().map(|fitted| fitted.column));
    let headings: Vec<_> = heading_lines(part).into_iter().map(escape_lines).collect();
    let header = table_row(&headings);
    format!(
        r"\begin{{center}}\small\setlength{{\tabcolsep}}{{3.5pt}}
\begin{{tabular}}{{@{{}}{alignments}@{{}}}}
\toprule
{header}\midrule
{body}\bottomrule
\end{{tabular}}
\end{{center}}"
    )
}

/// One `tabular` and nothing round it, however large. Its heading and its notes are comments, from
/// which the author can write a caption. Only the mark of doubt is explained on the page.
fn bare_tabular(figure: &Figure) -> String {
    let table = figure.table_for_people();
    let ShownTable { columns, legend } = ShownTable::measure(table, Marks::PRINT);
    let has_doubt = legend.has_doubt();

    let mut source = format!("\\begin{{tabular}}{{@{{}}{}@{{}}}}\n", alignments(&columns));
    source += &format!("{NEEDS}\n% {}\n", printable(&figure.heading));
    for sentence in legend.after(&figure.notes) {
        source += &format!("% {}\n", printable(&sentence));
    }
    source += "\\toprule\n";
    source += &table_row(&stacked_headings(&columns));
    source += "\\midrule\n";
    for row in table.rows.iter() {
        let cells: Vec<_> = columns
            .iter()
            .map(|column| vec![cell(column, &row)])
            .collect();
        source += &table_row(&cells);
    }
    source += "\\bottomrule\n";
    if has_doubt {
        source += &format!(
            "\\multicolumn{{{}}}{{@{{}}l@{{}}}}{{\\footnotesize {}}} \\\\\n",
            columns.len(),
            escape("† rests on a few runs.")
        );
    }
    source + r"\end{tabular}"
}

/// Gives each swept value in a heading a line of its own, which keeps the columns narrow.
fn stacked_headings(columns: &[ShownColumn]) -> Vec<Vec<String>> {
    let lines_of = |column: &ShownColumn| column.heading.split(", ").map(escape).collect();
    level_at_bottom(columns.iter().map(lines_of).collect())
}

fn alignments<'a>(columns: impl IntoIterator<Item = &'a ShownColumn>) -> String {
    let letter = |column: &ShownColumn| if column.is_numeric() { 'r' } else { 'l' };
    columns.into_iter().map(letter).collect()
}

/// Writes one row from the lines of each of its cells.
fn table_row(cells: &[Vec<String>]) -> String {
    let mut row = String::new();
    for texts in side_by_side(cells) {
        let line = texts.collect::<Vec<_>>().join(" & ");
        // The rule or line break just before would take these for the start of its argument.
        if line.trim_start().starts_with(['[', '*', '(']) {
            row.push_str("{}");
        }
        row.push_str(&line);
        row.push_str(" \\\\\n");
    }
    row
}

fn cell_lines(fitted: &FittedColumn, row: &[Cell]) -> Vec<String> {
    let column = fitted.column;
    if !column.is_numeric() || column.text(row).is_some() {
        return escape_lines(fitted.lines(row));
    }
    vec![cell(column, row)]
}

/// A cell on one line.
fn cell(column: &ShownColumn, row: &[Cell]) -> String {
    if let Some(text) = column.text(row) {
        return escape(text);
    }
    let mut number = String::new();
    for piece in column.pieces(row) {
        let text = escape_number(&piece.text);
        if piece.is_bold {
            number.push_str(&format!(r"\textbf{{{text}}}"));
        } else {
            number.push_str(&text);
        }
        if !piece.blank.is_empty() {
            number.push_str(&format!(r"\phantom{{{}}}", escape_number(&piece.blank)));
        }
    }
    number
}

fn escape_lines(lines: Vec<String>) -> Vec<String> {
    lines.iter().map(|line| escape(line)).collect()
}

#[cfg(test)]
mod tests {
    use super::super::samples;
    use super::*;

    fn fragment(figures: &[Figure<'static>], title: Option<&'static str>) -> String {
        samples::written(write_fragment, figures, title)
    }

    #[test]
    fn phantoms_line_the_numbers_up() {
        let expected = r"\begin{tabular}{@{}lr@{}}
\toprule
policy & regret \\
\midrule
greedy & 1,306\phantom{.00} $\pm$ 32\phantom{.0} \\
sbp & 4.50 $\pm$ 0.20 \\
\bottomrule";
        assert!(fragment(&[samples::regrets()], None).contains(expected));
    }

    #[test]
    fn a_long_table_breaks_into_pages_and_no_row_starts_an_argument() {
        let figure = samples::table(&["arm"], vec![vec![samples::words("[1]")]; 81]);
        let text = fragment(&[figure], None);
        assert_eq!(
            (
                text.matches(r"\toprule").count(),
                text.matches("\n{}[1]").count()
            ),
            (3, 81)
        );
    }

    #[test]
    fn our_commands_are_defined_only_where_they_are_used() {
        let definitions = |title| fragment(&[], Some(title)).matches("providecommand").count();
        assert_eq!(["λ", "字", "ệ"].map(definitions), [0, 1, 2]);
    }
}
