//! Why an output could not be written.

use std::path::PathBuf;
use std::{fmt, io};

use seamkit_contract::message::printable;

/// The most files that a message names.
const MOST_NAMED: usize = 20;

/// Why an output could not be written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OutputError {
    /// A folder or a device has the output's name.
    #[error("cannot write {}: it is a folder or a device, not a file; move it away or choose another path", .0.display())]
    NotAFile(PathBuf),
    /// A file has the name of the output's folder.
    #[error("cannot write into {}: it is not a folder; move it away or choose another path", .0.display())]
    NotAFolder(PathBuf),
    /// The world is made from the file that has the output's name.
    #[error("{} is the world file or one that the world imports, and an output would replace it; write somewhere else", .0.display())]
    Source(PathBuf),
    /// The file that has the output's name is one of the tiles that are being checked.
    #[error("{} is one of the tiles, and would be replaced; name another file", .0.display())]
    Tile(PathBuf),
    /// Two outputs were given one path.
    #[error("{} is named for two outputs; give each a file of its own", .0.display())]
    Twice(PathBuf),
    /// Outputs would replace files that may hold someone's work. There is at least one.
    #[error("{}", refusal(.0))]
    Protected(Vec<ProtectedFile>),
    /// The file would have to quote its own name, and its format cannot.
    #[error("cannot write {0:?}: an OBJ names its MTL on one line; choose a name with no control character")]
    UnfitName(PathBuf),
    /// Another build is writing the same files.
    #[error("another build is at work in {}; let it finish, or choose another folder", .0.display())]
    Busy(PathBuf),
    /// The system refused.
    #[error("cannot write {}: {cause}; choose a writable folder with enough room", path.display())]
    #[non_exhaustive]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
}

/// A file that is replaced only when overwriting is asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ProtectedFile {
    /// Where it is.
    pub path: PathBuf,
    /// Why it stays.
    pub objection: Objection,
}

/// Why a file may not be replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Objection {
    /// Nothing shows that seamkit wrote it.
    Unknown,
    /// Seamkit wrote it, and it has changed since.
    Altered,
    /// It was named as the output, and is not of that output's kind, which is given in words.
    OtherKind(&'static str),
}

impl fmt::Display for Objection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Objection::Unknown => f.write_str("seamkit has no record of writing it"),
            Objection::Altered => f.write_str("it has changed since seamkit wrote it"),
            Objection::OtherKind(kind) => write!(f, "it is not {kind}"),
        }
    }
}

fn refusal(files: &[ProtectedFile]) -> String {
    let (what, them) =
        if files.len() == 1 { ("a file".into(), "it") } else { (format!("{} files", files.len()), "them") };
    let line = |file: &ProtectedFile| format!("\n  {}: {}", printable(&file.path.to_string_lossy()), file.objection);
    let mut list = String::from_iter(files.iter().take(MOST_NAMED).map(line));
    if files.len() > MOST_NAMED {
        list += &format!("\n  and {} more", files.len() - MOST_NAMED);
    }
    format!(
        "this would replace {what} that may hold your work:{list}\n\
         move {them} away or write somewhere else; to replace {them}, give --overwrite"
    )
}
