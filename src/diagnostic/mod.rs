//! Errors and warnings: their one type, their codes, and how they are shown.

mod code;
mod excerpt;
mod message;
mod render;
mod rendered;
mod source;
mod span;
mod suggest;

pub use code::Code;
pub use message::Diagnostic;
pub use render::Palette;
pub use rendered::{Fix, Location, RenderedDiagnostic};
pub use source::Source;
pub use span::Span;
pub use suggest::{choices, nearest, quoted, spelt};
