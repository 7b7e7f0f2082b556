//! Finds room in a panel of a picture for the names beside its points.
//!
//! All lengths are in pixels, and `y` grows upwards.

use unicode_width::UnicodeWidthStr;

use super::drawn_curve::{DrawnPoint, MANY_DOTS};
use super::picture::{CHARACTER_WIDTH, part_of};
use super::plot::DrawnPanel;

/// The middle of a name's nearer end is this far to the side of its point, and this far above or
/// below.
pub const NAME_OFFSET: (f64, f64) = (5.0, 9.0);
const NAME_HEIGHT: f64 = 10.0;
const MARK_SIZE: f64 = 7.0;

/// A name with the corner of its point at which it stands.
pub struct PointName<'a> {
    pub name: &'a str,
    pub point: &'a DrawnPoint,
    /// 1 for the right, and -1 for the left.
    pub side: f64,
    /// 1 for above, and -1 for below.
    pub rise: f64,
}

/// A rectangle, given by its centre and its size.
struct Rectangle {
    x: f64,
    y: f64,
    width: f64,
    height: f64,
}

/// Gives each name the first corner of its point that is still free, and leaves out those that
/// find none. The panel has this `width` and `height`.
pub fn point_names(panel: &DrawnPanel, width: f64, height: f64) -> Vec<PointName<'_>> {
    // A frontier rises to the right, so the first two corners are clear of its line.
    const CORNERS: [(f64, f64); 4] = [(1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, 1.0)];

    let mark_of = |point: &DrawnPoint| Rectangle {
        x: part_of(panel.x, point.x) * width,
        y: part_of(panel.y, point.y) * height,
        width: MARK_SIZE,
        height: MARK_SIZE,
    };
    let points = points_of_named_curves(panel);
    let mut taken: Vec<Rectangle> = points.iter().map(|point| mark_of(point)).collect();
    let mut names = Vec::new();
    for point in points {
        let Some(name) = &point.name else { continue };
        let mark = mark_of(point);
        let name_width = name.width() as f64 * CHARACTER_WIDTH;
        for (side, rise) in CORNERS {
            let label = Rectangle {
                x: mark.x + side * (name_width / 2.0 + NAME_OFFSET.0),
                y: mark.y + rise * NAME_OFFSET.1,
                width: name_width,
                height: NAME_HEIGHT,
            };
            if label.is_inside(width, height) && !taken.iter().any(|other| label.overlaps(other)) {
                taken.push(label);
                names.push(PointName {
                    name,
                    point,
                    side,
                    rise,
                });
                break;
            }
        }
    }
    names
}

fn points_of_named_curves(panel: &DrawnPanel) -> Vec<&DrawnPoint> {
    let mut points = Vec::new();
    for curve in &panel.curves {
        let has_names = curve.points.iter().any(|point| point.name.is_some());
        if has_names && curve.points.len() <= MANY_DOTS {
            points.extend(&curve.points);
        }
    }
    points
}

impl Rectangle {
    fn overlaps(&self, other: &Self) -> bool {
        2.0 * (self.x - other.x).abs() < self.width + other.width
            && 2.0 * (self.y - other.y).abs() < self.height + other.height
    }

    fn is_inside(&self, width: f64, height: f64) -> bool {
        self.x - self.width / 2.0 >= 0.0
            && self.x + self.width / 2.0 <= width
            && self.y - self.height / 2.0 >= 0.0
            && self.y + self.height / 2.0 <= height
    }
}
