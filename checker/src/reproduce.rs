//! The shell commands that findings end with.

use std::collections::BTreeMap;
use std::path::PathBuf;

use seamkit_world::shell::quoted;

/// How to run one case.
#[derive(Clone, Debug)]
pub(crate) struct Reproduce {
    /// The command that runs all cases.
    whole: String,
    by: By,
    /// The file that the command reads each kit from, by the kit's name.
    pub files: BTreeMap<String, PathBuf>,
}

#[derive(Clone, Copy, Debug)]
enum By {
    Flag,
    Variable,
    #[cfg_attr(not(feature = "kit-files"), expect(dead_code, reason = "only the test that packs a crate is so"))]
    Whole,
}

/// Names the one case that [`assert_kit`](crate::assert_kit) is to run.
pub(crate) const CASE_VARIABLE: &str = "SEAMKIT_CASE";

impl Reproduce {
    /// For a command that takes `--case ID`.
    pub(crate) fn by_flag(whole: String) -> Reproduce {
        Reproduce { whole, by: By::Flag, files: BTreeMap::new() }
    }

    /// For a command that heeds [`CASE_VARIABLE`].
    pub(crate) fn by_variable(whole: String) -> Reproduce {
        Reproduce { whole, by: By::Variable, files: BTreeMap::new() }
    }

    /// For a command that cannot run one case alone.
    #[cfg(feature = "kit-files")]
    pub(crate) fn whole(whole: String) -> Reproduce {
        Reproduce { whole, by: By::Whole, files: BTreeMap::new() }
    }

    /// What happened outside any case has an empty id.
    pub(crate) fn case(&self, id: &str) -> String {
        let whole = &self.whole;
        match self.by {
            _ if id.is_empty() => whole.clone(),
            By::Whole => whole.clone(),
            By::Flag => format!("{whole} --case {id}"),
            By::Variable if cfg!(windows) => format!("cmd /c \"set {CASE_VARIABLE}={id}&& {whole}\""),
            By::Variable => format!("{CASE_VARIABLE}={id} {whole}"),
        }
    }
}

impl Default for Reproduce {
    fn default() -> Reproduce {
        Reproduce::by_flag("cargo run -- check".into())
    }
}

/// This program as it was called, so that a finding's command finds the same kits.
pub fn program() -> String {
    std::env::args_os().next().map_or("checker".into(), |path| quoted(&path.to_string_lossy()))
}
