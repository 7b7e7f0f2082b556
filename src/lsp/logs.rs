//! Where a document finds its logs, going by its URI.

use std::path::Path;
use std::sync::Arc;

use gen_lsp_types::Uri;
use url::Url;

use crate::diagnostic::Code;
use crate::files::{FileLogs, folder_of};
use crate::interpret::{LoadedLog, Logs};
use crate::log::{LogError, Request};

/// The logs in the folder of the document at `uri`.
///
/// The host `localhost` is this machine. On Windows, any other host makes a UNC path.
pub fn logs_beside(uri: &Uri) -> Box<dyn Logs> {
    if let Ok(url) = Url::parse(uri.as_ref()) {
        if let Ok(path) = url.to_file_path() {
            return Box::new(FileLogs::in_folder(folder_of(&path)));
        }
        if let Some(host) = url.host_str() {
            return Box::new(UnreachableLogs { host: host.into() });
        }
    }
    // A document such as `untitled:Untitled-1` has no folder.
    Box::new(FileLogs::in_folder(Path::new(".")))
}

/// The logs of a document on another machine. The same path on this one would be another file.
struct UnreachableLogs {
    host: String,
}

impl Logs for UnreachableLogs {
    fn load(&mut self, _: &str, _: Request) -> Result<Arc<LoadedLog>, LogError> {
        let message = format!("the log is on another machine, `{}`", self.host);
        let help = "run the language server there, or open the scenario from a local folder";
        Err(LogError::new(Code::UnreadableLog, message, help))
    }
}
