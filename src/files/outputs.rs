//! Saves reports in the output folder, which is the only place where a scenario may write.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::companions::companion;
use super::log_paths::LogPaths;
use super::paths::{folder_of, has_scenario_extension};
use super::write::{check_replaceable, replace_with};
use crate::diagnostic::{Code, Diagnostic};
use crate::file_name;
use crate::interpret::Output;

pub struct OutputFolder {
    location: Location,
    /// The scenario, with links resolved. No report may replace it or one of its logs.
    scenario: Option<PathBuf>,
    logs: LogPaths,
}

enum Location {
    /// The user named this folder with `--out`, so it may be a link.
    Chosen(PathBuf),
    /// This folder may have come with the scenario, so it must not be a link.
    BesideScenario(PathBuf),
    /// There is no output folder, for the reason given.
    Missing(String),
}

/// Why a report cannot be saved.
struct Refusal {
    message: String,
    help: &'static str,
}

impl OutputFolder {
    pub fn new(scenario: &Path, chosen: Option<&Path>, logs: &LogPaths) -> Self {
        let location = match chosen {
            Some(folder) => Location::Chosen(folder.into()),
            None => match companion(scenario, "out") {
                Ok(folder) => Location::BesideScenario(folder),
                Err(reason) => Location::Missing(reason),
            },
        };
        Self {
            location,
            scenario: fs::canonicalize(scenario).ok(),
            logs: logs.clone(),
        }
    }

    /// Makes the folders that `output` needs, checks that it can be saved, and returns its path.
    pub fn prepare(&self, output: &Output) -> Result<PathBuf, Box<Diagnostic>> {
        self.prepare_path(&output.path)
            .map_err(|refusal| refusal.about(output))
    }

    /// Saves a report, and returns its path.
    pub fn save(
        &self,
        output: &Output,
        write: impl FnOnce(&mut dyn io::Write) -> io::Result<()>,
    ) -> Result<PathBuf, Box<Diagnostic>> {
        // The folder may have changed since it was prepared, as a simulation can take hours.
        let target = self.prepare(output)?;
        replace_with(&target, write).map_err(|error| unwritable(&target, &error).about(output))?;
        Ok(target)
    }

    fn prepare_path(&self, relative: &Path) -> Result<PathBuf, Refusal> {
        let folder = self.folder()?;
        let mut target = folder.to_path_buf();
        for name in relative {
            target.push(name);
            if target.is_symlink() && !leads_inside(&target, folder) {
                return Err(escaping_link(&target));
            }
        }
        self.check_may_be_replaced(&target)?;
        fs::create_dir_all(folder_of(&target)).map_err(|error| unwritable(&target, &error))?;
        self.check_is_not_pooled(&target)?;
        check_replaceable(&target).map_err(|error| unwritable(&target, &error))?;
        Ok(target)
    }

    fn folder(&self) -> Result<&Path, Refusal> {
        match &self.location {
            Location::BesideScenario(folder) if folder.is_symlink() => Err(escaping_link(folder)),
            Location::BesideScenario(folder) | Location::Chosen(folder) => Ok(folder),
            Location::Missing(reason) => Err(Refusal {
                message: format!("the scenario has no output folder, as {reason}"),
                help: "name one with `--out DIR`",
            }),
        }
    }

    /// Refuses a report that the next run would read as part of a log.
    fn check_is_not_pooled(&self, target: &Path) -> Result<(), Refusal> {
        let folder =
            fs::canonicalize(folder_of(target)).map_err(|error| unwritable(target, &error))?;
        if !self
            .logs
            .would_pool(&folder.join(target.file_name().unwrap_or_default()))
        {
            return Ok(());
        }
        Err(Refusal {
            message: format!(
                "{} matches the pattern of the scenario's log",
                target.display()
            ),
            help: "save the report elsewhere, or narrow the pattern",
        })
    }

    fn check_may_be_replaced(&self, target: &Path) -> Result<(), Refusal> {
        let Ok(existing) = fs::canonicalize(target) else {
            return Ok(());
        };
        let is_scenario = self.scenario.as_ref() == Some(&existing);
        let complaint = if is_scenario || self.logs.contains(&existing) {
            "is a file that the scenario reads"
        } else if has_scenario_extension(&existing) {
            "leads to a scenario"
        } else if !existing.is_file() {
            "exists and is not a file"
        } else {
            return Ok(());
        };
        Err(Refusal {
            message: format!("{} {complaint}", target.display()),
            help: "save the report under another name",
        })
    }
}

impl Refusal {
    fn about(self, output: &Output) -> Box<Diagnostic> {
        let diagnostic = Diagnostic::new(Code::BadPath, output.span, self.message, self.help);
        Box::new(diagnostic.labelled("here"))
    }
}

/// Refuses a name that Windows forbids, in the folder or in any that must be made to hold it.
pub fn portable_folder(folder: PathBuf) -> Result<PathBuf, String> {
    let new_parents = folder.ancestors().skip(1).filter(|parent| !parent.exists());
    for path in new_parents.chain([folder.as_path()]) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if let Some(fault) = file_name::fault(&name) {
            let portable = file_name::portable(&name);
            return Err(format!("{fault}: use a name such as `{portable}`"));
        }
    }
    Ok(folder)
}

/// Whether `link` leads to something that exists inside `folder`.
fn leads_inside(link: &Path, folder: &Path) -> bool {
    match (fs::canonicalize(link), fs::canonicalize(folder)) {
        (Ok(target), Ok(folder)) => target.starts_with(folder),
        _ => false,
    }
}

fn escaping_link(link: &Path) -> Refusal {
    let link = link.display();
    Refusal {
        message: format!("{link} is a link, which could lead outside the output folder"),
        help: "remove the link, or choose another folder with `--out`",
    }
}

fn unwritable(target: &Path, error: &io::Error) -> Refusal {
    let help = if error.kind() == io::ErrorKind::PermissionDenied {
        "change the permissions of the file or its folder, or choose another folder with `--out`"
    } else {
        "choose another folder with `--out`"
    };
    Refusal {
        message: format!("{} cannot be written: {error}", target.display()),
        help,
    }
}
