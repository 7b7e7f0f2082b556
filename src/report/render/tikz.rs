//! Writes a chart as pgfplots source to `\input`, so that it is set in the paper's own fonts. It is
//! as wide as the line that it stands in.

use unicode_width::UnicodeWidthStr;

use super::appearance::Appearance;
use super::doubt::{DoubtMark, Legend};
use super::drawn_curve::Resolution;
use super::latex_escape::{Definitions, escape};
use super::picture::{CHARACTER_WIDTH, Picture, legend_columns, text_lines, ticks_with_room};
use super::plot::DrawnPanel;
use super::point_names::{NAME_OFFSET, point_names};
use super::tikz_axis::TikzAxis;
use super::tikz_curves::{Axes, in_points, style, style_name};
use crate::report::figure::{Chart, Figure, Style};
use crate::text::printable;

/// TeX's memory holds only so many points, so all the curves together get this many strips.
const STRIPS_IN_ALL: usize = 2_000;
/// The width of a digit, in ems.
const DIGIT_WIDTH: f64 = 0.52;
/// The characters that fit across one column of a paper that has two, and across a narrow page.
/// Text is laid out for the first if there is one panel, and otherwise for the second.
const COLUMN_CHARACTERS: f64 = 60.0;
const PAGE_CHARACTERS: f64 = 86.0;
const Y_LABEL_CHARACTERS: usize = 30;
/// The characters that a sample in the legend takes, with the space round it.
const SAMPLE_CHARACTERS: f64 = 8.0;

const STYLES: &str = r"\pgfplotsset{
  compat=1.12,
  panel/.style={
    scale only axis, width=\panelwidth, height=\panelheight, anchor=north west,
    scaled ticks=false, clip=false, clip mode=individual, tick align=outside, tick pos=left,
    major tick length=2.4pt, minor tick length=1.2pt, tick style={black!80, thin},
    axis line style={black!80}, grid=major, major grid style={black!10},
    title style={align=center, at={(0.5,1)}, anchor=south, yshift=-6pt, inner sep=2pt, text depth=0.3ex},
  },
}
";

pub fn tikz_file(figure: &Figure) -> String {
    let chart = figure.chart.as_ref().expect("only plots are saved as TikZ");
    let curves: usize = chart.panels.iter().map(|panel| panel.series.len()).sum();
    let resolution = Resolution {
        of_lines: (STRIPS_IN_ALL / curves.max(1)).clamp(12, 400),
        of_dots: 60 / chart.panels_per_row,
    };
    let picture = Picture::new(chart, resolution);
    let source = Source::new(&picture, chart).tikzpicture();

    let mut file = String::from("% Needs \\usepackage{pgfplots}.\n");
    // These are for the author's caption.
    let notes = Legend::new(DoubtMark::Footnote).after(&figure.notes);
    for sentence in [figure.heading.clone()].iter().chain(&notes) {
        file += &format!("% {}\n", printable(sentence));
    }
    file + &Definitions::default().still_needed_by(&source) + &source
}

struct Source<'a> {
    picture: &'a Picture,
    x_label: &'a str,
    y_label: &'a str,
    /// The characters across the whole picture, at the least.
    characters: f64,
    /// The room left of the first panel, between two panels and right of the last, in ems.
    left: f64,
    between: f64,
    right: f64,
}

impl<'a> Source<'a> {
    fn new(picture: &'a Picture, chart: &'a Chart) -> Self {
        let y_label_lines = text_lines(&chart.y_label, Y_LABEL_CHARACTERS).len() as f64;
        let y_numbers = picture.widest_y_label() as f64 * DIGIT_WIDTH + 0.9;
        // The last number of a horizontal axis sticks out by up to half its width.
        let overhang = picture.widest_x_label() as f64 * DIGIT_WIDTH / 2.0 + 0.4;
        let beside_panel = if picture.shares_y { 0.6 } else { y_numbers };
        Self {
            picture,
            x_label: &chart.x_label,
            y_label: &chart.y_label,
            characters: match picture.columns {
                1 => COLUMN_CHARACTERS,
                _ => PAGE_CHARACTERS,
            },
            left: 1.3 * y_label_lines + 0.2 + y_numbers.max(overhang),
            between: (beside_panel + 0.4).max(picture.between_x_labels() * DIGIT_WIDTH + 0.2),
            right: overhang,
        }
    }

    /// The ems of a row that the panels do not cover.
    fn margins(&self) -> f64 {
        self.left + self.right + self.between * (self.picture.columns - 1) as f64
    }

    fn characters_across_panel(&self) -> f64 {
        let across_all = self.characters - self.margins() / DIGIT_WIDTH;
        (across_all / self.picture.columns as f64).max(1.0)
    }

    fn tikzpicture(&self) -> String {
        let mut source = String::from("\\begingroup\\footnotesize\n");
        source += &self.lengths();
        source += "\\noindent\\begin{tikzpicture}\n";
        source += STYLES;
        source += &self.styles_of_curves();
        for (index, panel) in self.picture.plot.panels.iter().enumerate() {
            source += &self.panel(index, panel);
        }
        source += &self.labels_of_axes();
        source += &self.legend();
        for note in self.picture.notes() {
            source += &format!(
                "\\node[below, inner xsep=0pt, inner ysep=1pt, text width=0.98\\linewidth, \
                 align=flush center, font=\\scriptsize]\n  \
                 at (middle |- current bounding box.south) {{{}}};\n",
                escape(&note)
            );
        }
        source + "\\end{tikzpicture}\\endgroup\n"
    }

    fn lengths(&self) -> String {
        let picture = self.picture;
        let title_lines = picture.title_lines(self.characters_across_panel() as usize);
        let between_rows = 2.2 + 1.25 * title_lines as f64;
        let lengths = [
            (
                "panelwidth",
                format!(r"(\linewidth-{:.2}em)/{}", self.margins(), picture.columns),
            ),
            (
                "panelheight",
                format!(r"\panelwidth*{:.0}/100", 100.0 * picture.aspect()),
            ),
            ("panelacross", format!(r"\panelwidth+{:.2}em", self.between)),
            ("paneldown", format!(r"\panelheight+{between_rows:.2}em")),
            ("panelmiddle", format!(r"\linewidth/2-{:.2}em", self.left)),
        ];
        let define = |(name, length)| format!("\\edef\\{name}{{\\the\\dimexpr{length}\\relax}}%\n");
        lengths.map(define).concat()
    }

    /// A style for each entry of the legend, so that an author can change a look in one place.
    fn styles_of_curves(&self) -> String {
        let mut colours = String::new();
        let mut styles = String::new();
        for entry in self.picture.plot.legend() {
            let name = style_name(entry.curve);
            let look = Appearance::of(entry.curve);
            colours += &format!("\\definecolor{{{name}}}{{HTML}}{{{}}}\n", look.colour);
            styles += &format!("  {name}/.style={{color={name}, {}}},\n", style(&look));
        }
        format!("{colours}\\pgfplotsset{{\n{styles}}}\n")
    }

    fn panel(&self, index: usize, panel: &DrawnPanel) -> String {
        let picture = self.picture;
        let axes = Axes {
            x: TikzAxis::new('x', panel.x),
            y: TikzAxis::new('y', panel.y),
        };
        let characters = self.characters_across_panel();
        let column = index % picture.columns;
        let row = index / picture.columns;
        let mut source = format!(
            "\\begin{{axis}}[\n  panel, name=panel{index}, \
             at={{({column}*\\panelacross,-{row}*\\paneldown)}},\n"
        );
        if !panel.title.is_empty() {
            let title = escaped_lines(&panel.title, characters as usize);
            source += &format!("  title={{{title}}},\n");
        }
        source += &axes.x.options(&ticks_with_room(panel.x, characters), true);
        source += &axes.y.options(&panel.y.ticks(), picture.labels_y(index));
        source += "]\n";

        // The layers are those of the SVG: the bands, the lines, and the first curve's marks on top.
        for curve in &panel.curves {
            source += &axes.intervals(curve);
        }
        for curve in &panel.curves {
            source += &axes.lines(curve);
        }
        for curve in panel.curves.iter().rev() {
            source += &axes.marks(curve, &picture.marks(panel, curve));
        }
        let width = characters * CHARACTER_WIDTH * 1.1;
        for named in point_names(panel, width, width * picture.aspect()) {
            source += &format!(
                "\\node[anchor={}, shift={{({},{})}}, inner sep=0pt, font=\\scriptsize] at {} {{{}}};\n",
                if named.side > 0.0 { "west" } else { "east" },
                in_points(named.side * NAME_OFFSET.0),
                in_points(named.rise * NAME_OFFSET.1),
                axes.place((named.point.x, named.point.y)),
                escape(named.name)
            );
        }
        source + "\\end{axis}\n"
    }

    /// Each label stands once, beside all the panels.
    fn labels_of_axes(&self) -> String {
        let picture = self.picture;
        let top_right = picture.columns - 1;
        let last = picture.plot.panels.len() - 1;
        let x_label = escaped_lines(self.x_label, self.characters as usize * 3 / 4);
        let y_label = escaped_lines(self.y_label, Y_LABEL_CHARACTERS);
        format!(
            r"\coordinate (middle) at (\panelmiddle,0);
\path (panel0.north west) -- (panel{top_right}.east |- panel{last}.south) coordinate[midway] (centre);
\node[rotate=90, above, align=center, inner sep=1pt]
  at (centre -| current bounding box.west) {{{y_label}}};
\node[below, align=center, inner sep=2pt]
  at (centre |- current bounding box.south) {{{x_label}}};
"
        )
    }

    /// pgfplots sets a legend only as part of an axis, so this one has a hidden axis of its own.
    fn legend(&self) -> String {
        let label_characters = (self.characters - SAMPLE_CHARACTERS) as usize;
        let mut widths = Vec::new();
        let mut entries = String::new();
        for entry in self.picture.plot.legend() {
            let curve = entry.curve;
            widths.push(SAMPLE_CHARACTERS + curve.label.width().min(label_characters) as f64);
            let parts = match curve.style {
                Style::Dots => ", only marks",
                _ if self.picture.has_marks(curve) => "",
                _ => ", no marks",
            };
            entries += &format!(
                "\\addlegendimage{{{}{parts}}}\\addlegendentry{{{}}}\n",
                style_name(curve),
                escaped_lines(&curve.label, label_characters)
            );
        }
        let columns = legend_columns(&widths, self.characters).len();
        format!(
            r"\coordinate[yshift=-2pt] (legend) at (middle |- current bounding box.south);
\begin{{axis}}[
  hide axis, scale only axis, width=1cm, height=1cm, at={{(legend)}}, anchor=south,
  xmin=0, xmax=1, ymin=0, ymax=1,
  legend columns={columns}, legend cell align=left,
  legend image code/.code={{
    \draw[mark repeat=2, mark phase=2, #1] plot coordinates {{(0pt,0pt) (12pt,0pt) (24pt,0pt)}};
  }},
  legend style={{
    at={{(0.5,0)}}, anchor=north, draw=none, fill=none, inner xsep=0pt, cells={{align=left}},
    nodes={{inner ysep=1pt}}, /tikz/every even column/.append style={{column sep=0.5em}},
  }},
]
{entries}\end{{axis}}
"
        )
    }
}

/// Escapes a label, and breaks it into lines for a node that aligns them.
fn escaped_lines(text: &str, characters: usize) -> String {
    let lines = text_lines(text, characters);
    let escaped: Vec<String> = lines.iter().map(|line| escape(line)).collect();
    // The braces keep a bracket at the start of a line from being read as an argument of `\\`.
    escaped.join(r"\\{}")
}

#[cfg(test)]
mod tests {
    use super::super::samples;
    use super::*;

    #[test]
    fn users_text_stays_text() {
        let [_, figure] = samples::named_everywhere("]}%\\x\n");
        let source = tikz_file(&figure);
        // Both axes, the panel, the point and the legend.
        let escaped = r"]\}\%\textbackslash{}x\textbackslash{}n";
        assert_eq!(source.matches(escaped).count(), 5, "{source}");
        for line in source.lines() {
            assert!(line.starts_with('%') || !line.contains(r"\x"), "{line}");
        }
    }

    #[test]
    fn coordinates_are_the_values_unless_tex_could_not_resolve_them() {
        let source = |points: &[(f64, f64)]| {
            let mut chart = samples::chart(vec![samples::series("a", Style::Line, points)]);
            chart.log_y = true;
            let mut figure = samples::regrets();
            figure.chart = Some(chart);
            tikz_file(&figure)
        };
        let usual = source(&[(1.0, 0.25), (1e6, 1234.5)]);
        assert!(usual.contains("(1,0.25) (1000000,1234.5)") && usual.contains("ymode=log"));
        let narrow = source(&[(1.0, 3.0), (2.0, 3.00001)]);
        assert!(narrow.contains("y coordinates are percentages") && !narrow.contains("ymode"));
    }
}
