//! Reduces a chart to what can be drawn, and places it on its axes. The text plot, the SVG and the
//! pgfplots source all start from the result.

use super::axis::{Axis, Extent};
use super::drawable::Drawable;
use super::drawn_curve::{DrawnCurve, Placer, Resolution};
use crate::report::figure::{Chart, Series, Style};
use crate::text::{counted, listed, printable};

/// A reader cannot tell more curves apart than this.
pub const MOST_CURVES: usize = 42;
/// A reader cannot tell more guides apart than this.
pub const MOST_GUIDES: usize = 12;
/// No page holds more panels than this.
const MOST_PANELS: usize = 48;
/// Panels share an axis if the data of each cover at least this part of it.
const LEAST_PART_OF_SHARED_AXIS: f64 = 0.5;

/// What a format can show.
#[derive(Clone, Copy)]
pub struct Medium {
    /// Whether it draws the intervals round the points, and so must leave room for them.
    pub shows_intervals: bool,
    /// The most steps between the labels of an axis.
    pub most_steps: u32,
    /// The part of an axis that is added at each end.
    pub padding: f64,
    pub resolution: Resolution,
}

impl Medium {
    fn axis(self, extent: Extent) -> Axis {
        let axis = Axis::over(extent, self.most_steps);
        let room = axis.length() * self.padding;
        axis.between(axis.start - room, axis.end + room)
    }
}

pub struct Plot {
    pub panels: Vec<DrawnPanel>,
    /// Sentences that say what was left out. They are printable.
    pub omissions: Vec<String>,
}

pub struct DrawnPanel {
    /// It is printable.
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    pub curves: Vec<DrawnCurve>,
}

/// One line of the legend, which stands for a curve in every panel.
pub struct LegendEntry<'a> {
    /// The one of those curves that has the most points.
    pub curve: &'a DrawnCurve,
    pub has_doubt: bool,
}

impl Plot {
    pub fn new(chart: &Chart, medium: Medium) -> Self {
        let shown_panels = &chart.panels[..chart.panels.len().min(MOST_PANELS)];
        let mut ranks = Ranks::new(chart);
        let mut lost = Lost {
            panels: chart.panels.len() - shown_panels.len(),
            ..Lost::default()
        };

        // The points are read again for each step, as a curve may have a million of them.
        let mut contents = Vec::new();
        let mut x_extents = Vec::new();
        let mut y_extents = Vec::new();
        for panel in shown_panels {
            let ranked = panel
                .series
                .iter()
                .filter_map(|one| Some((one, ranks.of(one)?)));
            let (series, ranks): (Vec<&Series>, Vec<usize>) = ranked.unzip();
            lost.curves += panel.series.len() - series.len();
            let drawable = Drawable::new(chart, &series, medium.shows_intervals);
            x_extents.push(drawable.x_extent(&series));
            y_extents.push(drawable.y_extent(&series));
            contents.push((drawable, series, ranks));
        }
        share_if_alike(&mut x_extents);
        share_if_alike(&mut y_extents);

        let mut panels = Vec::new();
        for (index, (drawable, series, ranks)) in contents.iter().enumerate() {
            let placer = Placer {
                drawable,
                x: medium.axis(x_extents[index]),
                y: medium.axis(y_extents[index]),
                resolution: medium.resolution,
            };
            let mut curves = Vec::new();
            for (series, &rank) in series.iter().zip(ranks) {
                curves.push(placer.curve(series, rank));
                lost.add_points(drawable.lost_points(series), &series.label);
            }
            panels.push(DrawnPanel {
                title: printable(&shown_panels[index].title).into(),
                x: placer.x,
                y: placer.y,
                curves,
            });
        }
        Self {
            panels,
            omissions: lost.sentences(chart),
        }
    }

    pub fn curves(&self) -> impl Iterator<Item = &DrawnCurve> {
        self.panels.iter().flat_map(|panel| &panel.curves)
    }

    pub fn has_doubt(&self) -> bool {
        self.curves().any(DrawnCurve::has_doubt)
    }

    /// The curves by rank, and then the guides.
    pub fn legend(&self) -> Vec<LegendEntry<'_>> {
        let place = |curve: &DrawnCurve| (curve.style == Style::Guide, curve.rank);
        let mut curves: Vec<&DrawnCurve> = self.curves().collect();
        curves.sort_by_key(|curve| (place(curve), curve.points.len()));
        let entries = curves
            .chunk_by(|a, b| place(a) == place(b))
            .map(|alike| LegendEntry {
                curve: alike[alike.len() - 1],
                has_doubt: alike.iter().any(|curve| curve.has_doubt()),
            });
        entries.collect()
    }
}

/// Gives every panel the same extent, unless that would press the data of one of them flat.
fn share_if_alike(extents: &mut [Extent]) {
    let Some(all) = extents.iter().copied().reduce(Extent::union) else {
        return;
    };
    let least_length = LEAST_PART_OF_SHARED_AXIS * all.length().unwrap_or(0.0);
    let mut lengths = extents.iter().filter_map(|extent| extent.length());
    if lengths.all(|length| length >= least_length) {
        extents.fill(all);
    }
}

/// Numbers the labels, so that series with one label look alike in every panel.
struct Ranks<'a> {
    curves: Vec<&'a str>,
    guides: Vec<&'a str>,
}

impl<'a> Ranks<'a> {
    /// Each policy has its rank even where it has no curve, and so keeps it from chart to chart.
    fn new(chart: &'a Chart) -> Self {
        let policies = chart.policies.iter().take(MOST_CURVES);
        Self {
            curves: policies.map(String::as_str).collect(),
            guides: Vec::new(),
        }
    }

    /// None if there are too many to tell apart.
    fn of(&mut self, series: &'a Series) -> Option<usize> {
        let (labels, most) = match series.style {
            Style::Guide => (&mut self.guides, MOST_GUIDES),
            _ => (&mut self.curves, MOST_CURVES),
        };
        if !labels.contains(&series.label.as_str()) && labels.len() < most {
            labels.push(&series.label);
        }
        labels.iter().position(|label| *label == series.label)
    }
}

/// What a plot leaves out.
#[derive(Default)]
struct Lost<'a> {
    panels: usize,
    curves: usize,
    points: usize,
    /// The labels of the series that those points belong to.
    owners: Vec<&'a str>,
}

impl<'a> Lost<'a> {
    fn add_points(&mut self, count: usize, label: &'a str) {
        self.points += count;
        if count > 0 && !self.owners.contains(&label) {
            self.owners.push(label);
        }
    }

    fn sentences(&self, chart: &Chart) -> Vec<String> {
        let mut sentences = Vec::new();
        if self.panels > 0 {
            let panels = counted(self.panels as u64, "further panel");
            sentences.push(format!("Not drawn: {panels}, too many for a page."));
        }
        if self.curves > 0 {
            let lines = counted(self.curves as u64, "further line");
            sentences.push(format!("Not drawn: {lines}, too many to tell apart."));
        }
        if self.points > 0 {
            let points = counted(self.points as u64, "point");
            let owners = listed(self.owners.iter().map(|label| printable(label)), "and");
            let reason = if chart.log_x || chart.log_y {
                "as a logarithmic axis has no place for 0 or less"
            } else {
                "with no place on these axes"
            };
            sentences.push(format!("Not drawn: {points} of {owners}, {reason}."));
        }
        sentences
    }
}

#[cfg(test)]
mod tests {
    use super::super::drawn_curve::doubted_stretches;
    use super::super::samples::{MEDIUM, chart, of_points, panels, series};
    use super::*;
    use crate::report::figure::Point;

    fn log_plot(series: Vec<Series<'static>>) -> Plot {
        let mut chart = chart(series);
        chart.log_y = true;
        chart.policies = vec!["a".into()];
        Plot::new(&chart, MEDIUM)
    }

    #[test]
    fn a_dense_curve_is_thinned_but_keeps_its_spike() {
        let points: Vec<_> = (0..100_000)
            .map(|x| (f64::from(x), f64::from(x == 54_321)))
            .collect();
        let plot = Plot::new(&chart(vec![series("a", Style::Line, &points)]), MEDIUM);
        let panel = &plot.panels[0];
        let kept = &panel.curves[0].points;
        assert!(kept.len() < 4_000 && kept.iter().any(|point| point.y == panel.y.position(1.0)));
    }

    #[test]
    fn thinning_loses_no_doubt() {
        let points = (0..100_000).map(|x| Point {
            shaky: x == 54_321,
            ..Point::at(f64::from(x), f64::from(x))
        });
        let line = of_points(Style::Line, points.collect());
        let plot = Plot::new(&chart(vec![line]), MEDIUM);
        let panel = &plot.panels[0];
        let [stretch] = doubted_stretches(&panel.curves[0].points)[..] else {
            panic!("one point is in doubt");
        };
        let covered = stretch[0].x..stretch[stretch.len() - 1].x;
        assert!(covered.contains(&panel.x.position(54_321.0)) && stretch.len() < 10);
    }

    #[test]
    fn what_is_left_out_is_counted() {
        let line = |rank: usize| series(&rank.to_string(), Style::Line, &[(1.0, f64::NAN)]);
        let mut all = vec![vec![]; MOST_PANELS + 2];
        all[0] = vec![line(0)];
        all[1] = (0..=MOST_CURVES)
            .map(|rank| series(&rank.to_string(), Style::Line, &[]))
            .collect();
        let expected = [
            "Not drawn: 2 further panels, too many for a page.",
            "Not drawn: 1 further line, too many to tell apart.",
            "Not drawn: 1 point of 0, with no place on these axes.",
        ];
        assert_eq!(Plot::new(&panels(all), MEDIUM).omissions, expected);
    }

    #[test]
    fn a_line_breaks_where_a_logarithmic_axis_has_no_place_for_it() {
        let heights = [10.0, 20.0, 0.0, 30.0, -5.0, 1e-15, 40.0, 50.0];
        let points: Vec<_> = (1..).map(f64::from).zip(heights).collect();
        let plot = log_plot(vec![series("a", Style::Line, &points)]);
        let panel = &plot.panels[0];
        assert_eq!(panel.curves[0].lines().count(), 2);
        assert_eq!(panel.curves[0].lone_points().count(), 1);
        assert_eq!(panel.y.start, 1.0);
        assert!(plot.omissions[0].starts_with("Not drawn: 3 points of a, as a log"));
    }

    #[test]
    fn neither_an_opening_nor_a_wide_interval_stretches_a_logarithmic_axis() {
        let mut points = vec![Point::at(1.0, 0.0), Point::at(2.0, 1e-6)];
        points.push(Point::at(10.0, 100.0));
        points.push(Point {
            margin: Some(500.0),
            ..Point::at(1_000.0, 400.0)
        });
        let plot = log_plot(vec![of_points(Style::Line, points)]);
        let panel = &plot.panels[0];
        assert_eq!((panel.y.start, panel.y.end), (2.0, 3.0));
        assert_eq!(panel.curves[0].points[1].interval.unwrap()[0], 2.0);
        assert!(plot.omissions.is_empty());
    }

    #[test]
    fn panels_share_an_axis_unless_it_would_flatten_one() {
        for (other_top, is_shared) in [(60.0, true), (5.0, false)] {
            let up_to = |top| vec![series("a", Style::Line, &[(0.0, 0.0), (1.0, top)])];
            let plot = Plot::new(&panels(vec![up_to(100.0), up_to(other_top)]), MEDIUM);
            assert_eq!(plot.panels[0].y == plot.panels[1].y, is_shared);
        }
    }

    #[test]
    fn a_policy_keeps_its_rank_where_others_are_missing() {
        let line = |label| series(label, Style::Line, &[]);
        let mut chart = panels(vec![vec![line("c")], vec![line("c"), line("b")]]);
        chart.policies = ["a", "b", "c"].map(String::from).into();
        let plot = Plot::new(&chart, MEDIUM);
        let ranks: Vec<usize> = plot.curves().map(|curve| curve.rank).collect();
        assert_eq!(ranks, [2, 2, 1]);
        assert_eq!(plot.legend().len(), 2);
    }
}
