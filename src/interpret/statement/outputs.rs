//! The `to "FILE"` of a report, as far as it can be checked without looking at the disk.

use std::path::{Path, PathBuf};

use super::repeated::repeated;
use crate::catalogue;
use crate::diagnostic::{Code, Diagnostic, Span, nearest, quoted};
use crate::file_name;
use crate::interpret::scenario::{FileFormat, Output};
use crate::interpret::state::Checker;
use crate::syntax::{Name, Statement, StatementKind};
use crate::text::{grouped, listed};

const MAX_NAME_BYTES: usize = 200;
const MAX_PATH_BYTES: usize = 1_000;

const EXTENSIONS: [(&str, FileFormat); 8] = [
    ("csv", FileFormat::Csv),
    ("json", FileFormat::Json),
    ("md", FileFormat::Markdown),
    ("tex", FileFormat::Latex),
    ("txt", FileFormat::Text),
    ("svg", FileFormat::Svg),
    ("tikz", FileFormat::Tikz),
    ("html", FileFormat::Html),
];

/// A path is the same in every case, so it is checked only once.
pub fn check_outputs(checker: &mut Checker, reports: &[&Statement]) -> Vec<Output> {
    let mut outputs = Vec::new();
    for (report, statement) in reports.iter().enumerate() {
        let StatementKind::Report {
            call,
            path: Some(path),
        } = &statement.kind
        else {
            continue;
        };
        // A misspelt report has an error of its own, and may be meant as a plot.
        let may_be_plot = !catalogue::is_table(&call.name.text);
        match check_output(report, path, may_be_plot) {
            Ok(output) => outputs.push(output),
            Err(error) => {
                checker.report(*error);
            }
        }
    }
    report_clashes(checker, &outputs);
    outputs
}

fn check_output(report: usize, path: &Name, may_be_plot: bool) -> Result<Output, Box<Diagnostic>> {
    Ok(Output {
        report,
        path: relative_path(path)?,
        format: format_of(path, may_be_plot)?,
        span: path.span,
    })
}

/// Both kinds of slash divide folders, so that a scenario means the same on every system.
fn relative_path(path: &Name) -> Result<PathBuf, Box<Diagnostic>> {
    let text = &path.text;
    let names: Vec<&str> = text
        .split(['/', '\\'])
        .filter(|name| !matches!(*name, "" | "."))
        .collect();
    let has_drive = matches!(text.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    if has_drive || text.starts_with(['/', '\\', '~']) || names.contains(&"..") {
        let message = "a report cannot be saved outside the output folder";
        let help = "give a plain name such as \"regret.csv\", and choose the folder with `--out`";
        return Err(bad_path(path.span, message, help).into());
    }
    if text.len() > MAX_PATH_BYTES || names.iter().any(|name| name.len() > MAX_NAME_BYTES) {
        let help = format!(
            "keep it within {} bytes, and within {MAX_NAME_BYTES} between slashes",
            grouped(MAX_PATH_BYTES as u64)
        );
        return Err(bad_path(path.span, "this name is too long for a file", &help).into());
    }
    if let Some(fault) = names.iter().find_map(|name| file_name::fault(name)) {
        let portable: Vec<String> = names.iter().map(|name| file_name::portable(name)).collect();
        let quoted = quoted(&portable.join("/"));
        let help = format!("choose a name that works on every system, such as `{quoted}`");
        return Err(bad_path(path.span, &fault, &help)
            .replaced_by(quoted)
            .into());
    }
    Ok(names.iter().collect())
}

fn format_of(path: &Name, may_be_plot: bool) -> Result<FileFormat, Box<Diagnostic>> {
    let (stem, extension) = match path.text.rsplit_once('.') {
        Some((stem, extension)) if !extension.contains(['/', '\\']) => (stem, extension),
        _ => (path.text.as_str(), ""),
    };
    let allowed = EXTENSIONS
        .iter()
        .filter(|(_, format)| may_be_plot || !format.is_picture());
    if let Some(&(_, format)) = allowed
        .clone()
        .find(|(known, _)| known.eq_ignore_ascii_case(extension))
    {
        return Ok(format);
    }

    let is_tikz = extension.eq_ignore_ascii_case("tikz");
    let message = if extension.eq_ignore_ascii_case("svg") {
        "only a plot can be saved as SVG"
    } else if is_tikz {
        "only a plot can be saved as TikZ"
    } else {
        "the file's extension names no format"
    };
    let known = allowed.clone().map(|(known, _)| format!("`.{known}`"));
    let help = format!("end the name with {}", listed(known, "or"));
    let error = bad_path(path.span, message, &help);
    if stem.is_empty() || stem.ends_with(['/', '\\']) {
        return Err(error.into());
    }
    let is_meant_for_latex = is_tikz || extension.eq_ignore_ascii_case("pgf");
    let usual = match (may_be_plot, is_meant_for_latex) {
        (true, true) => "tikz",
        (true, false) => "svg",
        (false, true) => "tex",
        (false, false) => "csv",
    };
    let likeliest = nearest(extension, allowed.map(|&(known, _)| known)).unwrap_or(usual);
    Err(error
        .replaced_by(quoted(&format!("{stem}.{likeliest}")))
        .into())
}

fn bad_path(span: Span, message: &str, help: &str) -> Diagnostic {
    Diagnostic::new(Code::BadPath, span, message, help).labelled("here")
}

/// Reports two outputs with one path, and an output that another needs as its folder. Letter case
/// does not tell two files apart here, since it does not on every system.
fn report_clashes(checker: &mut Checker, outputs: &[Output]) {
    let mut by_path: Vec<(PathBuf, &Output)> = Vec::new();
    for output in outputs {
        by_path.push((without_case(&output.path), output));
    }
    // Sorting puts each path right before those that start with it.
    by_path.sort_by(|(path, _), (other, _)| path.cmp(other));
    for [(path, output), (next_path, next)] in by_path.array_windows() {
        if next_path.starts_with(path) {
            checker.report(clash(output, next));
        }
    }
}

/// Going through capitals first joins letters such as `σ` and `ς`, which share their capital.
fn without_case(path: &Path) -> PathBuf {
    path.to_string_lossy().to_uppercase().to_lowercase().into()
}

/// `longer` has the path of `output`, or one below it, letter case aside.
fn clash(output: &Output, longer: &Output) -> Diagnostic {
    let first = output.span.min(longer.span);
    let again = output.span.max(longer.span);
    let what = format!("the file \"{}\"", output.path.display());
    let help = if longer.path.starts_with(&output.path) {
        "give each report a file of its own"
    } else {
        "give each report a file of its own: to Windows and macOS, letter case makes no difference"
    };
    let mut error = repeated(&what, again, first, help);
    error.code = Code::BadPath;
    error
}
