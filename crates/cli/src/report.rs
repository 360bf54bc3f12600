//! What `build` and `merge` tell of their work.

use std::path::Path;
use std::time::Duration;

use indicatif::{HumanBytes, HumanCount, ProgressBar, ProgressFinish, ProgressStyle};
use seamkit_build::{Output, Progress, Step, Summary};
use seamkit_contract::message::printable;
use seamkit_formats::Format;
use seamkit_world::World;

use crate::{Error, terminal};

/// How long to let another build work before asking for its folder again.
const PATIENCE: Duration = Duration::from_millis(500);

/// Runs `work` with a progress bar, and again for as long as its error says that it `must_wait` for another build.
pub(crate) fn watch<E>(
    work: impl Fn(&(dyn Fn(Progress) + Sync)) -> Result<Summary, E>,
    must_wait: impl Fn(&E) -> bool,
) -> Result<Summary, E> {
    let mut has_waited = false;
    loop {
        let bar = bar();
        match work(&|progress| show(&bar, progress)) {
            Err(error) if must_wait(&error) => {
                if !std::mem::replace(&mut has_waited, true) {
                    terminal::note("waiting for another build in the same folder to end");
                }
                // The process's id keeps two that wait for each other out of step.
                std::thread::sleep(PATIENCE + Duration::from_millis((std::process::id() % 100).into()));
            }
            outcome => return outcome,
        }
    }
}

/// It shows only on a terminal, and clears itself when dropped.
fn bar() -> ProgressBar {
    let style =
        ProgressStyle::with_template("{msg} [{wide_bar}] {percent}%, {eta} left").expect("the template is valid");
    ProgressBar::no_length().with_style(style.progress_chars("=> ")).with_finish(ProgressFinish::AndClear)
}

fn show(bar: &ProgressBar, Progress { step, done, total, .. }: Progress) {
    let doing = match step {
        Step::Checking => "checking",
        Step::Copying => "copying",
        Step::Drawing => "drawing",
        _ => "building",
    };
    if bar.message() != doing {
        bar.set_length(total);
        bar.set_message(doing);
        bar.reset();
    }
    bar.set_position(done);
}

/// Such as `6 chunks in 2 blocks`.
pub(crate) fn size(world: &World, summary: &Summary) -> String {
    format!("{} in {}", counted(summary.chunks, "chunk"), counted(world.blocks().len() as u64, "block"))
}

/// Prints a summary, whose first line starts with `title`.
pub(crate) fn print(title: &str, summary: &Summary, folder: &Path) -> Result<(), Error> {
    let path = |name: &str| printable(&folder.join(name).to_string_lossy());
    summary.changed_kits.iter().for_each(|changed| terminal::note(format_args!("warning: {changed}")));
    if let Some(first) = summary.strays.first() {
        terminal::note(format_args!(
            "warning: left {} that this build did not write and an importer would mix with its own, such as {}; \
             move them away, or build into an empty folder",
            counted(summary.strays.len() as u64, "file"),
            path(first),
        ));
    }
    if !summary.older.is_empty() {
        terminal::note(format_args!(
            "warning: left {} of an earlier build, which may show an older world: {}; \
             delete what you do not need, or build it too",
            counted(summary.older.iter().map(|output| output.files).sum(), "file"),
            Vec::from_iter(summary.older.iter().map(|output| path(&output.name))).join(", "),
        ));
    }
    let [lowest, highest] = [summary.lowest, summary.highest].map(f64::from);
    let ground =
        format!("{} of ground, from {lowest:.1} to {highest:.1} m", counted(summary.ground_triangles, "triangle"));
    let mut lines = vec![if summary.chunks == 0 { format!("{title}.") } else { format!("{title}: {ground}.") }];
    lines.extend(if_any(summary.instances, |count| format!("Scattered {}.", counted(count, "object"))));
    lines.push(format!(
        "Compared {}{}: the largest difference is 0.",
        counted(summary.edges_compared, "shared edge"),
        if_any(summary.edges_between_shards, |count| format!(", {} between shards", HumanCount(count)))
            .unwrap_or_default(),
    ));
    lines.push(format!(
        "Wrote {}{}{}.",
        counted(summary.written, "file"),
        if_any(summary.kept, |count| format!("; kept {} unchanged", HumanCount(count))).unwrap_or_default(),
        if_any(summary.removed, |count| format!("; removed {}", counted(count, "old tile"))).unwrap_or_default(),
    ));
    lines.extend(summary.outputs.iter().map(|Output { name, files, bytes, .. }| {
        let count = if name.contains('*') { format!(", {}", counted(*files, "file")) } else { String::new() };
        let is_heightfield = Format::ALL.iter().any(|format| name.strip_suffix("/*") == Some(format.name()));
        let hint = if is_heightfield { "; start with import.txt" } else { "" };
        format!("  {} ({}){count}{hint}", path(name), HumanBytes(*bytes))
    }));
    terminal::print(lines.join("\n"))
}

pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", HumanCount(count), if count == 1 { "" } else { "s" })
}

fn if_any(count: u64, words: impl FnOnce(u64) -> String) -> Option<String> {
    (count > 0).then(|| words(count))
}
