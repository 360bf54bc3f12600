//! What `build` and `merge` say of two tiles that do not join.

use std::env;
use std::path::Path;
use std::process::{Command, Stdio};

use seamkit_build::BuildError;
use seamkit_checker::reproduce::program;
use seamkit_world::shell::path_word;

/// The error with its way out, if it is an open seam. It names a check only once it has seen that check fail.
pub(crate) fn explain(error: &BuildError, world: &Path) -> Option<String> {
    let (chunk, otherwise) = match error {
        BuildError::Edge(edge) => (
            edge.chunks.iter().min().copied(),
            "The world's own check does not show it, so it comes and goes, or shows only at the pitch of this build.",
        ),
        BuildError::Mismatch { chunk, .. } => (
            *chunk,
            "Here the kits give the same ground in every run. Build the tiles again with one program and --force.",
        ),
        _ => return None,
    };
    let case = chunk.map_or("rerun".into(), |pos| format!("chunk/{}_{}", pos.x, pos.z));
    let fails = env::current_exe().is_ok_and(|program| {
        let mut check = Command::new(program);
        check.args(["check", "--case", &case, "--"]).arg(Path::new(".").join(world));
        check.stdin(Stdio::null()).output().is_ok_and(|output| output.status.code() == Some(1))
    });
    let command =
        format!("This shows the cause: {} check {} --case {case}", program(), path_word(&world.to_string_lossy()));
    Some(format!("{error}\n{}", if fails { &command } else { otherwise }))
}
