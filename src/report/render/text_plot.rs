//! Draws a chart as text, with a glyph for each curve and a legend below. Its panels stand one
//! above the other.

use unicode_width::UnicodeWidthStr;

use super::drawn_curve::{DrawnCurve, Resolution};
use super::plot::{DrawnPanel, LegendEntry, MOST_CURVES, MOST_GUIDES, Medium, Plot};
use super::prose::{TEXT_WIDTH, wrap};
use super::text_grid::{COLUMNS, DOUBT_GLYPH, Grid, Layer};
use crate::report::figure::{Chart, Style};
use crate::text::printable;

const CURVE_GLYPHS: &[u8; MOST_CURVES] = b"*o+x#@%&ABCDEFGHIJKLMNPQRSTUVWYZabdefghkmn";
const GUIDE_GLYPHS: &[u8; MOST_GUIDES] = b"-=._^\"',;<>/";
const DOT_GLYPHS: [char; 4] = ['●', '■', '▲', '◆'];
const UPRIGHT_GUIDE_GLYPHS: [char; 3] = ['|', ':', '!'];
/// The blanks between two entries of the legend.
const LEGEND_GAP: &str = "   ";
const DOUBT_NOTE: &str = "~ marks where a line rests on a few runs: use more runs.";

const MEDIUM: Medium = Medium {
    shows_intervals: false,
    most_steps: 6,
    padding: 0.0,
    resolution: Resolution {
        of_lines: 1_000,
        of_dots: 1_000,
    },
};

pub fn draw(chart: &Chart) -> String {
    let plot = Plot::new(chart, MEDIUM);
    let mut lines = Vec::new();
    let mut indent = String::new();
    for panel in &plot.panels {
        let grid = grid(panel);
        indent = " ".repeat(grid.indent());
        lines.extend(wrap(&label_above(panel, chart), TEXT_WIDTH));
        lines.extend(grid.lines());
        for line in centred(&printable(&chart.x_label)) {
            lines.push(format!("{indent}{line}"));
        }
        lines.push(String::new());
    }

    let mut below = legend(&plot.legend());
    if plot.has_doubt() {
        below.push(DOUBT_NOTE.into());
    }
    for omission in &plot.omissions {
        below.extend(wrap(omission, COLUMNS));
    }
    lines.extend(below.iter().map(|line| format!("{indent}{line}")));
    lines
        .iter()
        .map(|line| format!("{}\n", line.trim_end()))
        .collect()
}

fn grid(panel: &DrawnPanel) -> Grid {
    let mut grid = Grid::new(panel.x, panel.y);
    for curve in &panel.curves {
        grid.draw_curve(curve, glyph(curve));
    }
    // The names come last, so that they can keep clear of every curve.
    let mut may_cover = Layer::Line;
    for curve in panel.curves.iter().filter(|curve| curve.is_marked()) {
        for point in &curve.points {
            grid.write_name(point, may_cover);
        }
        // Only the first set of points matters enough to hide a piece of a line.
        may_cover = Layer::Guide;
    }
    grid
}

/// Such as "regret, with b = 3".
fn label_above(panel: &DrawnPanel, chart: &Chart) -> String {
    let label = printable(&chart.y_label);
    if label.is_empty() || panel.title.is_empty() {
        format!("{label}{}", panel.title)
    } else {
        format!("{label}, with {}", panel.title)
    }
}

/// Wraps `text` to the width of the grid, and centres each line.
fn centred(text: &str) -> Vec<String> {
    let mut lines = wrap(text, COLUMNS);
    for line in &mut lines {
        let spare = COLUMNS.saturating_sub(line.width());
        line.insert_str(0, &" ".repeat(spare / 2));
    }
    lines
}

fn glyph(curve: &DrawnCurve) -> char {
    let rank = curve.rank;
    match curve.style {
        Style::Guide if is_upright(curve) && rank < UPRIGHT_GUIDE_GLYPHS.len() => {
            UPRIGHT_GUIDE_GLYPHS[rank]
        }
        Style::Guide => GUIDE_GLYPHS[rank].into(),
        Style::Dots if rank < DOT_GLYPHS.len() => DOT_GLYPHS[rank],
        _ => CURVE_GLYPHS[rank].into(),
    }
}

fn is_upright(curve: &DrawnCurve) -> bool {
    let points = &curve.points;
    points.len() > 1 && points.iter().all(|point| point.x == points[0].x)
}

/// Lists the curves' glyphs and labels, on one line if they fit and otherwise in columns.
fn legend(curves: &[LegendEntry]) -> Vec<String> {
    let entries: Vec<String> = curves.iter().flat_map(legend_entry).collect();
    let one_line = entries.join(LEGEND_GAP);
    if one_line.width() <= COLUMNS {
        return vec![one_line];
    }
    let a_label_is_wrapped = entries.len() > curves.len();
    if a_label_is_wrapped {
        return entries;
    }

    let widest = entries.iter().map(|entry| entry.width()).max().unwrap_or(0);
    let entries_per_line = (COLUMNS + LEGEND_GAP.len()) / (widest + LEGEND_GAP.len());
    let mut lines = Vec::new();
    for neighbours in entries.chunks(entries_per_line.max(1)) {
        let mut line = String::new();
        for entry in neighbours {
            let padding = " ".repeat(widest - entry.width());
            line.push_str(&format!("{entry}{padding}{LEGEND_GAP}"));
        }
        lines.push(line);
    }
    lines
}

/// Writes a sample of `curve` and then its label, on as many lines as the label needs.
fn legend_entry(&LegendEntry { curve, has_doubt }: &LegendEntry) -> Vec<String> {
    let mut sample = glyph(curve).to_string();
    if has_doubt {
        sample.push(DOUBT_GLYPH);
    } else if !curve.is_marked() {
        sample.push(glyph(curve));
    }
    let mut lines = Vec::new();
    for (index, line) in wrap(&curve.label, COLUMNS - 3).iter().enumerate() {
        let sample = if index == 0 { sample.as_str() } else { "" };
        lines.push(format!("{sample:>2} {line}"));
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::super::samples::{chart, named_point, series};
    use super::super::text_grid::ROWS;
    use super::*;

    #[test]
    fn points_stand_at_their_ticks_with_their_names() {
        let mut arms = series("arms", Style::Dots, &[]);
        arms.points = vec![
            named_point("安い", 0.0, 0.0),
            named_point("dear", 6.0, 60.0),
        ]
        .into();
        let budget = series("budget", Style::Guide, &[(1.0, 0.0), (1.0, 60.0)]);
        let text = draw(&chart(vec![arms, budget]));
        let lines: Vec<&str> = text.lines().collect();
        assert_eq!(lines[1], format!("60 ┤{:>13}{:>60}", "|", "dear ●"));
        assert_eq!(lines[ROWS], " 0 ┤● 安い      |");
        assert!(lines[ROWS + 2].starts_with("    0           1           2"));
        assert_eq!(lines[ROWS + 5], "     ● arms   || budget");
    }

    #[test]
    fn curves_that_coincide_both_show() {
        let flat = |(label, style)| series(label, style, &[(0.0, 3.0), (6.0, 3.0)]);
        let lines = [("a", Style::Line), ("z*", Style::Guide), ("b", Style::Line)];
        let text = draw(&chart(lines.map(flat).into()));
        assert!(text.contains("3.0 ┤*-o*-o"), "{text}");
    }
}
