//! An open scenario, with positions counted as the protocol counts them: in UTF-16 units.

use std::path::Path;

use lsp_types::{
    CodeAction, CodeActionKind, CodeActionOrCommand, DiagnosticRelatedInformation, DiagnosticSeverity,
    Location, NumberOrString, Position, Range, TextDocumentContentChangeEvent, TextDocumentItem, TextEdit,
    Uri, WorkspaceEdit,
};

use crate::diagnostic::{Diagnostic, Source, Span};
use crate::experiment::open_diagnostics;
use crate::files::{FileLogs, folder_of};
use crate::interpret::{Analysis, Overrides, analyse};
use crate::syntax::{self, Keyword, Name, Statement, is_letter, name_text};
use crate::text::shortened;

pub struct Document {
    pub uri: Uri,
    pub version: i32,
    pub source: Source,
    /// None from a change until the next check.
    pub analysis: Option<Analysis>,
    diagnostics: Vec<Diagnostic>,
    logs: FileLogs,
}

impl Document {
    pub fn new(TextDocumentItem { uri, version, text, .. }: TextDocumentItem) -> Self {
        let path = uri.path().as_estr().decode().into_string_lossy();
        let path = if cfg!(windows) { path.trim_start_matches('/') } else { &path };
        let logs = FileLogs::in_folder(folder_of(Path::new(path)));
        Self { source: Source::new("", text), version, analysis: None, diagnostics: Vec::new(), logs, uri }
    }

    pub fn edit(&mut self, changes: Vec<TextDocumentContentChangeEvent>, version: i32) {
        for change in changes {
            let replaced =
                change.range.map_or(Span::new(0, self.source.text.len()), |range| self.span(range));
            let mut text = std::mem::take(&mut self.source.text);
            text.replace_range(replaced.range(), &change.text);
            self.source = Source::new("", text);
        }
        (self.version, self.analysis) = (version, None);
    }

    pub fn check(&mut self) -> Vec<lsp_types::Diagnostic> {
        let analysis = analyse(&self.source.text, &Overrides::default(), &mut self.logs);
        (self.diagnostics, self.analysis) = (open_diagnostics(&analysis), Some(analysis));
        self.diagnostics.iter().map(|diagnostic| self.translated(diagnostic)).collect()
    }

    fn translated(&self, diagnostic: &Diagnostic) -> lsp_types::Diagnostic {
        let related = |(span, label): &(Span, String)| DiagnosticRelatedInformation {
            location: Location::new(self.uri.clone(), self.range(*span)),
            message: label.clone(),
        };
        lsp_types::Diagnostic {
            range: self.range(diagnostic.span),
            severity: Some(if diagnostic.is_error() {
                DiagnosticSeverity::ERROR
            } else {
                DiagnosticSeverity::WARNING
            }),
            code: Some(NumberOrString::String(diagnostic.code.name().into())),
            source: Some("banditsim".into()),
            message: format!("{}\nhelp: {}", diagnostic.message, diagnostic.help),
            related_information: Some(diagnostic.others.iter().map(related).collect()),
            ..Default::default()
        }
    }

    pub fn fixes(&self, range: Range) -> Vec<CodeActionOrCommand> {
        let asked = self.span(range);
        let action = |diagnostic: &Diagnostic| {
            let (span, text) = diagnostic
                .fix
                .as_ref()
                .filter(|_| diagnostic.span.start <= asked.end && asked.start <= diagnostic.span.end)?;
            let title = if text.trim().is_empty() {
                diagnostic.help.clone()
            } else {
                format!("Change to `{}`", shortened(text, 60))
            };
            let edit = WorkspaceEdit::new(
                [(self.uri.clone(), vec![TextEdit::new(self.range(*span), text.clone())])].into(),
            );
            let diagnostics = Some(vec![self.translated(diagnostic)]);
            Some(
                CodeAction {
                    title,
                    kind: Some(CodeActionKind::QUICKFIX),
                    diagnostics,
                    edit: Some(edit),
                    is_preferred: Some(true),
                    ..Default::default()
                }
                .into(),
            )
        };
        self.diagnostics.iter().filter_map(action).collect()
    }

    /// None while there are syntax errors.
    pub fn formatting(&self) -> Option<Vec<TextEdit>> {
        let (text, formatted) = (&self.source.text, syntax::format(&self.source.text).ok()?);
        let is_changed = formatted != text.replace("\r\n", "\n");
        Some(
            is_changed
                .then(|| TextEdit::new(self.range(Span::new(0, text.len())), formatted))
                .into_iter()
                .collect(),
        )
    }

    /// A position past the end of its line is the end of that line.
    pub fn offset(&self, position: Position) -> usize {
        let (line, mut units) = (self.source.line(position.line as usize), 0);
        let is_reached = |&(_, c): &(usize, char)| {
            units += c.len_utf16();
            units > position.character as usize
        };
        self.source.text[line.range()]
            .char_indices()
            .find(is_reached)
            .map_or(line.end, |(at, _)| line.start + at)
    }

    fn span(&self, range: Range) -> Span {
        let (start, end) = (self.offset(range.start), self.offset(range.end));
        Span::new(start.min(end), start.max(end))
    }

    pub fn range(&self, span: Span) -> Range {
        let position = |offset: usize| {
            let line = self.source.line_at(offset);
            Position::new(
                line as u32,
                self.source.text[self.source.line(line).start..offset].encode_utf16().count() as u32,
            )
        };
        Range::new(position(span.start), position(span.end))
    }

    pub fn statements(&self) -> &[Statement] {
        self.analysis.as_ref().map_or(&[], |analysis| &analysis.statements)
    }

    /// The statement that `offset` is in, or that ends earlier on its line.
    pub fn statement_at(&self, offset: usize) -> Option<&Statement> {
        let begun = self.statements().partition_point(|statement| statement.span.start <= offset);
        self.statements()[..begun]
            .last()
            .filter(|statement| self.source.line_at(statement.span.end) >= self.source.line_at(offset))
    }

    /// The word or the quoted name at `offset`. There is none in a comment.
    pub fn word_at(&self, offset: usize) -> Option<Span> {
        let (line, text) = (self.source.line(self.source.line_at(offset)), &self.source.text);
        let before = &text[line.start..offset.min(line.end)];
        if before.split('"').step_by(2).any(|code| code.contains('#')) {
            return None;
        }
        let quote = if before.matches('"').count() % 2 == 1 {
            before.rfind('"').map(|at| line.start + at)
        } else {
            text[offset..].starts_with('"').then_some(offset)
        };
        if let Some(start) = quote {
            return Some(Span::new(start, start + 2 + text[start + 1..line.end].find('"')?));
        }
        let start = line.start + before.trim_end_matches(is_letter).len();
        let end = text.len() - text[start..].trim_start_matches(is_letter).len();
        (start < end).then_some(Span::new(start, end))
    }

    /// Where the user declares the name at `word`, and in which statement.
    pub fn declaration(&self, word: Span) -> Option<(&Statement, &Name)> {
        let (name, here) = (name_text(&self.source.text[word.range()]), self.statement_at(word.start)?);
        let own = here.kind.name().filter(|own| own.span == word);
        if let Some(own) =
            own.or(here.kind.family().map(|family| &family.variable).filter(|variable| variable.text == name))
        {
            return Some((here, own));
        }
        // Arms and policies are named only in reports and conditions, and there they come first inside a call.
        let names_results = matches!(here.kind.keyword(), Some(Keyword::Report | Keyword::Expect));
        let is_argument = self.source.text[here.span.start..word.start].trim_end().ends_with(['(', ',']);
        let is_variable =
            |statement: &Statement| matches!(statement.kind.keyword(), Some(Keyword::Let | Keyword::Sweep));
        let named = self.statements().iter().filter(|statement| statement.span != here.span).filter_map(
            |statement| Some((statement, statement.kind.name().filter(|declared| declared.text == name)?)),
        );
        named
            .filter(|(statement, _)| names_results || is_variable(statement))
            .min_by_key(|(statement, _)| is_variable(statement) == (names_results && is_argument))
    }
}
