//! The language server, on the same checker and catalogue as the command line.

mod completion;
mod document;
mod hover;

use std::collections::HashMap;
use std::io;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{
    DidChangeTextDocument, DidCloseTextDocument, DidOpenTextDocument, DidSaveTextDocument, Notification as _,
    PublishDiagnostics,
};
use lsp_types::request::{
    self, CodeActionRequest, Completion, Formatting, GotoDefinition, HoverRequest, Request as _,
};
use lsp_types::{
    CompletionResponse, GotoDefinitionResponse, Location, PublishDiagnosticsParams, TextDocumentIdentifier,
    TextDocumentPositionParams, Uri,
};
use serde_json::json;

use document::Document;

/// Serves one editor on standard input and output, until it says to stop.
pub fn serve() -> io::Result<()> {
    let (connection, threads) = Connection::stdio();
    let capabilities = json!({
        "positionEncoding": "utf-16",
        "textDocumentSync": { "openClose": true, "change": 2, "save": true },
        "completionProvider": { "triggerCharacters": ["("] },
        "hoverProvider": true,
        "definitionProvider": true,
        "documentFormattingProvider": true,
        "codeActionProvider": true,
    });
    connection.initialize(capabilities).map_err(io::Error::other)?;
    let mut server = Server { connection, documents: HashMap::new() };
    while let Ok(message) = server.connection.receiver.recv() {
        match message {
            Message::Request(request)
                if server.connection.handle_shutdown(&request).map_err(io::Error::other)? =>
            {
                break;
            }
            Message::Request(request) => server.answer(request),
            Message::Notification(notification) => _ = server.take_note(notification),
            Message::Response(_) => {}
        }
        // Keys typed faster than the check are checked together.
        if server.connection.receiver.is_empty() {
            server.check_changed();
        }
    }
    drop(server);
    threads.join()
}

struct Server {
    connection: Connection,
    /// By the text of their URI.
    documents: HashMap<String, Document>,
}

fn parameters<N: lsp_types::notification::Notification>(notification: Notification) -> Option<N::Params> {
    notification.extract(N::METHOD).ok()
}

impl Server {
    /// An editor that has gone is noticed at the next receive.
    fn send(&self, message: impl Into<Message>) {
        let _ = self.connection.sender.send(message.into());
    }

    fn publish(&self, uri: Uri, diagnostics: Vec<lsp_types::Diagnostic>, version: Option<i32>) {
        self.send(Notification::new(
            PublishDiagnostics::METHOD.into(),
            PublishDiagnosticsParams { uri, diagnostics, version },
        ));
    }

    /// The protocol has no way to answer a notification that makes no sense.
    fn take_note(&mut self, notification: Notification) -> Option<()> {
        match notification.method.as_str() {
            DidOpenTextDocument::METHOD => {
                let opened = parameters::<DidOpenTextDocument>(notification)?.text_document;
                self.documents.insert(opened.uri.to_string(), Document::new(opened));
                self.check_changed();
            }
            DidChangeTextDocument::METHOD => {
                let change = parameters::<DidChangeTextDocument>(notification)?;
                self.documents
                    .get_mut(change.text_document.uri.as_str())?
                    .edit(change.content_changes, change.text_document.version);
            }
            // A log may have changed.
            DidSaveTextDocument::METHOD => {
                self.documents.values_mut().for_each(|document| document.analysis = None)
            }
            DidCloseTextDocument::METHOD => {
                let uri = parameters::<DidCloseTextDocument>(notification)?.text_document.uri;
                self.documents.remove(uri.as_str());
                self.publish(uri, Vec::new(), None);
            }
            _ => {}
        }
        Some(())
    }

    fn check_changed(&mut self) {
        let changed = self.documents.values_mut().filter(|document| document.analysis.is_none());
        let checked: Vec<_> =
            changed.map(|document| (document.check(), document.uri.clone(), document.version)).collect();
        for (diagnostics, uri, version) in checked {
            self.publish(uri, diagnostics, Some(version));
        }
    }

    fn answer(&mut self, request: Request) {
        self.check_changed();
        let document = |named: &TextDocumentIdentifier| self.documents.get(named.uri.as_str());
        let place = |at: TextDocumentPositionParams| {
            document(&at.text_document).map(|document| (document, document.offset(at.position)))
        };
        let response = match request.method.as_str() {
            HoverRequest::METHOD => respond::<HoverRequest>(request, |asked| {
                place(asked.text_document_position_params)
                    .and_then(|(document, offset)| hover::at(document, offset))
            }),
            Completion::METHOD => respond::<Completion>(request, |asked| {
                place(asked.text_document_position)
                    .map(|(document, offset)| CompletionResponse::Array(completion::at(document, offset)))
            }),
            GotoDefinition::METHOD => respond::<GotoDefinition>(request, |asked| {
                let (document, offset) = place(asked.text_document_position_params)?;
                let (_, name) = document.declaration(document.word_at(offset)?)?;
                Some(GotoDefinitionResponse::Scalar(Location::new(
                    document.uri.clone(),
                    document.range(name.span),
                )))
            }),
            Formatting::METHOD => {
                respond::<Formatting>(request, |asked| document(&asked.text_document)?.formatting())
            }
            CodeActionRequest::METHOD => respond::<CodeActionRequest>(request, |asked| {
                Some(document(&asked.text_document)?.fixes(asked.range))
            }),
            method => Response::new_err(
                request.id.clone(),
                ErrorCode::MethodNotFound as i32,
                format!("{method} is not supported"),
            ),
        };
        self.send(response);
    }
}

fn respond<R: request::Request>(request: Request, answer: impl FnOnce(R::Params) -> R::Result) -> Response {
    match serde_json::from_value(request.params) {
        Ok(asked) => Response::new_ok(request.id, answer(asked)),
        Err(error) => Response::new_err(request.id, ErrorCode::InvalidParams as i32, error.to_string()),
    }
}
