//! The elements that an SVG plot is made of. maud escapes all their text.
//!
//! All lengths are in pixels, and `y` grows downwards.

use maud::{Markup, html};

use super::appearance::{Appearance, Marker};

pub const FONT_SIZE: f64 = 12.0;
pub const LINE_HEIGHT: f64 = 16.0;

/// A place in the picture, as `(x, y)`.
pub type Pixel = (f64, f64);

/// Which part of a text stands at its place.
#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

/// Rounds a length to what can be seen, which keeps the file short.
pub fn rounded(length: f64) -> f64 {
    (length * 100.0).round() / 100.0 + 0.0
}

/// Spells pixels as the `points` of a polyline or a polygon.
pub fn points(pixels: impl IntoIterator<Item = Pixel>) -> String {
    let spell = |(x, y)| format!("{},{}", rounded(x), rounded(y));
    let spelt: Vec<String> = pixels.into_iter().map(spell).collect();
    spelt.join(" ")
}

/// Lines of text from `y` down, with the middle of the first line's letters at `y`.
pub fn text(lines: &[impl AsRef<str>], (x, y): Pixel, anchor: Anchor) -> Markup {
    let anchor = match anchor {
        Anchor::Start => None,
        Anchor::Middle => Some("middle"),
        Anchor::End => Some("end"),
    };
    let baseline = |line: usize| y + FONT_SIZE / 3.0 + line as f64 * LINE_HEIGHT;
    html! {
        @for (index, line) in lines.iter().enumerate() {
            text x=(rounded(x)) y=(rounded(baseline(index))) text-anchor=[anchor] {
                (line.as_ref())
            }
        }
    }
}

/// A thin solid line, such as a tick.
pub fn rule(ends: [Pixel; 2], colour: &str) -> Markup {
    html! { polyline points=(points(ends)) stroke={ "#" (colour) } stroke-width="0.8" {} }
}

pub fn line(pixels: impl IntoIterator<Item = Pixel>, look: &Appearance) -> Markup {
    let lengths: Vec<String> = look.dashes.iter().map(f64::to_string).collect();
    let dashes = (!lengths.is_empty()).then(|| lengths.join(" "));
    html! {
        polyline points=(points(pixels)) fill="none" stroke={ "#" (look.colour) }
            stroke-width=(look.thickness) stroke-dasharray=[dashes] stroke-linejoin="round" {}
    }
}

pub fn mark((x, y): Pixel, look: &Appearance, is_hollow: bool) -> Markup {
    let stroke = format!("#{}", look.colour);
    let fill = if is_hollow { "#ffffff" } else { &stroke };
    let (outline, turn) = match look.marker {
        Marker::Circle => ("M-3 0a3 3 0 0 0 6 0a3 3 0 0 0-6 0z", 0),
        Marker::Square => ("M-2.7-2.7h5.4v5.4h-5.4z", 0),
        Marker::Diamond => ("M0-4L3 0L0 4L-3 0z", 0),
        Marker::Triangle { turn } => ("M0-3.9L3.4 2h-6.8z", turn),
    };
    let mut transform = format!("translate({})", points([(x, y)]));
    if turn != 0 {
        transform += &format!(" rotate(-{turn})");
    }
    html! { path d=(outline) transform=(transform) fill=(fill) stroke=(stroke) {} }
}
