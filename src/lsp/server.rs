//! Keeps the open documents, and hands each request to the part that answers it.

use std::collections::HashMap;
use std::io;

use gen_lsp_types::{
    CodeActionRequest, CompletionRequest, DefinitionRequest, DefinitionResponse,
    DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams,
    DocumentFormattingRequest, ErrorCodes, HoverRequest, LspNotificationMethod, LspRequestMethod,
    PublishDiagnosticsNotification, PublishDiagnosticsParams, Registration, RegistrationParams,
    RegistrationRequest, Request, TextDocumentPositionParams, TextDocumentSyncKind, Uri,
};
use serde_json::{Value, from_value, json};

use super::client::ClientSupport;
use super::cursor::Cursor;
use super::document::OpenDocument;
use super::message::{RequestError, send_notification, send_request};
use super::symbol::Symbol;
use super::{completion, diagnostics, hover, position, quick_fix};

/// The answer to `initialize`.
///
/// It asks for the whole text at each change. The text is checked whole anyway, and an edit that
/// splits a surrogate pair could leave our copy different from the editor's for good.
pub fn initialize_result() -> Value {
    json!({
        "serverInfo": { "name": "banditsim", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "positionEncoding": "utf-16",
            "textDocumentSync": {
                "openClose": true,
                "change": TextDocumentSyncKind::Full,
                "save": true,
            },
            "completionProvider": { "triggerCharacters": ["("] },
            "hoverProvider": true,
            "definitionProvider": true,
            "documentFormattingProvider": true,
            "codeActionProvider": { "codeActionKinds": ["quickfix"] },
        },
    })
}

pub struct Server {
    client: ClientSupport,
    /// A URI is kept just as the editor spelt it, so that the editor knows it again in our answers.
    documents: HashMap<Uri, OpenDocument>,
}

impl Server {
    pub fn new(client: ClientSupport) -> Self {
        Self {
            client,
            documents: HashMap::new(),
        }
    }

    /// Publishes the diagnostics of each document that has changed since it was last checked.
    pub fn check_changed_documents(&self) -> io::Result<()> {
        for document in self.documents.values() {
            if !document.is_checked() {
                send_notification::<PublishDiagnosticsNotification>(PublishDiagnosticsParams {
                    uri: document.uri.clone(),
                    version: Some(document.version),
                    diagnostics: diagnostics::all(document),
                })?;
            }
        }
        Ok(())
    }

    /// The protocol has no way to answer a notification, so one that makes no sense is dropped.
    pub fn handle_notification(
        &mut self,
        method: LspNotificationMethod,
        parameters: Value,
    ) -> io::Result<()> {
        match method {
            LspNotificationMethod::Initialized if self.client.watches_files => ask_to_watch_logs()?,
            LspNotificationMethod::TextDocumentDidOpen => {
                if let Ok(opened) = from_value(parameters) {
                    self.open(opened)?;
                }
            }
            LspNotificationMethod::TextDocumentDidChange => {
                if let Ok(changed) = from_value(parameters) {
                    self.change(changed);
                }
            }
            LspNotificationMethod::TextDocumentDidClose => {
                if let Ok(closed) = from_value(parameters) {
                    self.close(closed)?;
                }
            }
            // After either of these, a log that any document reads may have changed.
            LspNotificationMethod::TextDocumentDidSave
            | LspNotificationMethod::WorkspaceDidChangeWatchedFiles => {
                for document in self.documents.values_mut() {
                    document.forget_check();
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn open(&mut self, opened: DidOpenTextDocumentParams) -> io::Result<()> {
        let document = OpenDocument::new(opened.text_document);
        self.documents.insert(document.uri.clone(), document);
        self.check_changed_documents()
    }

    fn change(&mut self, changed: DidChangeTextDocumentParams) {
        let uri = &changed.text_document.text_document_identifier.uri;
        if let Some(document) = self.documents.get_mut(uri) {
            document.edit(changed.content_changes, changed.text_document.version);
        }
    }

    /// An editor shows a document's diagnostics until they are replaced, even once it is closed.
    fn close(&mut self, closed: DidCloseTextDocumentParams) -> io::Result<()> {
        let uri = closed.text_document.uri;
        self.documents.remove(&uri);
        send_notification::<PublishDiagnosticsNotification>(PublishDiagnosticsParams {
            uri,
            version: None,
            diagnostics: Vec::new(),
        })
    }

    pub fn answer(
        &self,
        method: LspRequestMethod,
        parameters: Value,
    ) -> Result<Value, RequestError> {
        match method {
            LspRequestMethod::TextDocumentHover => {
                answer_with::<HoverRequest>(parameters, |asked| {
                    let cursor = self.cursor(&asked.text_document_position_params)?;
                    hover::at(&cursor, self.client.hover_markup)
                })
            }
            LspRequestMethod::TextDocumentCompletion => {
                answer_with::<CompletionRequest>(parameters, |asked| {
                    let cursor = self.cursor(&asked.text_document_position_params)?;
                    Some(completion::at(&cursor, self.client.completion_markup).into())
                })
            }
            LspRequestMethod::TextDocumentDefinition => {
                answer_with::<DefinitionRequest>(parameters, |asked| {
                    let cursor = self.cursor(&asked.text_document_position_params)?;
                    let site = Symbol::at(&cursor)?.declaration_site()?;
                    Some(DefinitionResponse::Definition(
                        cursor.document.location(site.name).into(),
                    ))
                })
            }
            LspRequestMethod::TextDocumentFormatting => {
                answer_with::<DocumentFormattingRequest>(parameters, |asked| {
                    self.documents
                        .get(&asked.text_document.uri)?
                        .formatting_edits()
                })
            }
            LspRequestMethod::TextDocumentCodeAction => {
                answer_with::<CodeActionRequest>(parameters, |asked| {
                    let document = self.documents.get(&asked.text_document.uri)?;
                    Some(quick_fix::in_range(document, asked.range, &asked.context))
                })
            }
            _ => {
                let reason = format!("{method} is not supported");
                Err(RequestError::new(ErrorCodes::MethodNotFound, reason))
            }
        }
    }

    fn cursor(&self, asked: &TextDocumentPositionParams) -> Option<Cursor<'_>> {
        let document = self.documents.get(&asked.text_document.uri)?;
        Cursor::at(document, position::offset(&document.source, asked.position))
    }
}

/// Reads the parameters of a request of type `R`, and writes what `answer` makes of them.
fn answer_with<R: Request>(
    parameters: Value,
    answer: impl FnOnce(R::Params) -> R::Result,
) -> Result<Value, RequestError> {
    match from_value(parameters) {
        Ok(asked) => Ok(json!(answer(asked))),
        Err(error) => Err(RequestError::new(ErrorCodes::InvalidParams, error)),
    }
}

fn ask_to_watch_logs() -> io::Result<()> {
    let registration = Registration {
        id: "logs".into(),
        method: LspNotificationMethod::WorkspaceDidChangeWatchedFiles.into(),
        register_options: Some(
            json!({ "watchers": [{ "globPattern": "**/*.{csv,tsv,jsonl,ndjson,gz}" }] }),
        ),
    };
    let registrations = vec![registration];
    send_request::<RegistrationRequest>(0, RegistrationParams { registrations })
}
