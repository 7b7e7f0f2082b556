//! Prints results on standard output, and everything else on standard error.
//!
//! Colour always goes through anstream, which adapts it to the terminal or strips it. A failure to
//! write on standard error is ignored, since there is nowhere left to report it.

use std::io::{self, BufWriter, ErrorKind, Write};

use anstream::ColorChoice;
use anstyle::{AnsiColor, Style};

use super::error::{CommandError, CommandResult};
use crate::diagnostic::{Diagnostic, Palette, Source};
use crate::text::printable;

pub const GREEN: Style = AnsiColor::Green.on_default();
pub const RED: Style = AnsiColor::Red.on_default();
const YELLOW: Style = AnsiColor::Yellow.on_default();

/// Prints results that have no colour.
pub fn print(text: &str) -> CommandResult {
    print_with(|out| out.write_all(text.as_bytes()))
}

/// Does what [`print`] does, for results that may be too long to hold in memory.
pub fn print_with(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> CommandResult {
    write_output(BufWriter::new(io::stdout().lock()), write)
}

/// Prints results with colours, which reach only a terminal that wants them.
pub fn print_coloured(text: &str) -> CommandResult {
    write_output(anstream::stdout().lock(), |out| {
        out.write_all(text.as_bytes())
    })
}

fn write_output(
    mut output: impl Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> CommandResult {
    let written = write(&mut output);
    match written.and_then(|()| output.flush()) {
        Ok(()) => Ok(()),
        // A reader such as `head` may stop early, and that is no fault.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        Err(error) => Err(CommandError::Failed(format!(
            "cannot write the output: {error}"
        ))),
    }
}

/// Prints a line that says what the command is doing or has done.
pub fn print_status(text: &str) {
    let _ = writeln!(anstream::stderr(), "{}", printable(text));
}

pub fn print_warning(message: &str) {
    let message = printable(message);
    let _ = writeln!(anstream::stderr(), "{YELLOW}warning:{YELLOW:#} {message}");
}

pub fn print_error(error: &CommandError) {
    if let Some(message) = error.message() {
        let message = printable(message);
        let _ = writeln!(anstream::stderr(), "{RED}error:{RED:#} {message}");
    }
}

pub fn print_diagnostics<'a>(
    diagnostics: impl IntoIterator<Item = &'a Diagnostic>,
    source: &Source,
) {
    let mut stderr = anstream::stderr();
    let palette = match stderr.current_choice() {
        ColorChoice::Never => Palette::Plain,
        _ => Palette::Colour,
    };
    let text = render_diagnostics(diagnostics, source, palette);
    let _ = stderr.write_all(text.as_bytes());
}

/// Draws the diagnostics, with a blank line after each.
pub fn render_diagnostics<'a>(
    diagnostics: impl IntoIterator<Item = &'a Diagnostic>,
    source: &Source,
    palette: Palette,
) -> String {
    diagnostics
        .into_iter()
        .map(|diagnostic| diagnostic.render(source, palette) + "\n")
        .collect()
}
