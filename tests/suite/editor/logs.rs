//! The logs that a document reads.

use std::fs::File;
use std::time::{Duration, SystemTime};

use serde_json::json;

use super::client::{Editor, assert_says, range};
use crate::support::Folder;

const SCENARIO: &str = "budget 2
arms from \"log.csv\"(name = \"n\", cost = \"c\", reward = \"r\")
expect share(|a) > 0";

/// The URI of a file in `folder`. `name` is used as it is, with no escaping.
fn uri(host: &str, folder: &Folder, name: &str) -> String {
    let path = folder.path(name).display().to_string().replace('\\', "/");
    format!("file://{host}/{}", path.trim_start_matches('/'))
}

#[test]
fn a_log_is_read_again_only_when_it_has_changed() {
    let folder = Folder::with(&[]);
    let write_log = |reward: char, second: u64| {
        folder.write(
            "my é [logs]/log.csv",
            format!("n,c,r\na,1,{reward}\nb,3,9\n"),
        );
        let log = File::options()
            .write(true)
            .open(folder.path("my é [logs]/log.csv"))
            .unwrap();
        log.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(second))
            .unwrap();
    };
    let watching =
        json!({ "workspace": { "didChangeWatchedFiles": { "dynamicRegistration": true } } });
    let mut editor = Editor::with_capabilities(watching);
    // Some editors do not escape square brackets.
    editor.uri = uri("", &folder, "my%20%C3%A9%20[logs]/s.bandit");
    write_log('1', 1);
    editor.open("");
    assert_says(&editor.hover(SCENARIO), "a: mean 1,");
    assert_eq!(
        editor.ask_at_mark("definition", SCENARIO)["range"],
        range(1, 10, 19)
    );

    // With the same size and time, only a second reading could tell.
    write_log('2', 1);
    assert_says(&editor.hover(SCENARIO), "a: mean 1,");
    write_log('2', 2);
    assert_says(&editor.hover(SCENARIO), "a: mean 2,");

    assert_eq!(
        editor.server_requests[0]["params"]["registrations"][0]["method"],
        "workspace/didChangeWatchedFiles"
    );
    write_log('x', 3);
    editor.notify("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    assert_eq!(editor.diagnostics()[0].0, "log::bad_cell");
    write_log('3', 4);
    editor.notify(
        "textDocument/didSave",
        json!({ "textDocument": { "uri": editor.uri } }),
    );
    assert_eq!(editor.diagnostics()[0].0, "warning::log_shape");
}

#[test]
fn a_uri_may_name_this_machine_and_comes_back_as_it_was_spelt() {
    let folder = Folder::with(&[("é [1]/log.csv", "n,c,r\na,1,7\nb,3,9\n")]);
    for (host, name) in [
        ("localhost", "%C3%A9%20%5B1%5D/s.bandit"),
        ("LOCALHOST", "%c3%a9%20[1]/s.bandit"),
        ("", "é [1]/s.bandit"),
    ] {
        let mut editor = Editor::with_capabilities(json!({}));
        editor.uri = uri(host, &folder, name);
        editor.open("");
        assert_says(&editor.hover(SCENARIO), "a: mean 7,");
        assert_eq!(editor.published["uri"], editor.uri);
        assert_eq!(
            editor.ask_at_mark("definition", SCENARIO)["uri"],
            editor.uri
        );
    }
}

/// On Windows such a URI is a UNC path, which the server would try to open over the network.
#[cfg(unix)]
#[test]
fn a_document_on_another_machine_does_not_get_the_logs_of_this_one() {
    let folder = Folder::with(&[("log.csv", "n,c,r\na,1,7\nb,3,9\n")]);
    let mut editor = Editor::with_capabilities(json!({}));
    editor.uri = uri("elsewhere.invalid", &folder, "s.bandit");
    editor.open(&SCENARIO.replace('|', ""));
    assert_eq!(editor.diagnostics().len(), 1);
    let message = editor.published["diagnostics"][0]["message"]
        .as_str()
        .unwrap();
    assert_says(message, "on another machine, `elsewhere.invalid`");
}
