//! What the checker finds in the world as it is shown.

use std::path::{self, Path, PathBuf};
use std::{env, fs, io};

use etcetera::BaseStrategy;
use seamkit_checker::Checker;
use seamkit_checker::reproduce::program;
use seamkit_contract::ChunkPos;
use seamkit_world::shell::{path_word, quoted};
use serde_json::{Value as Json, json};
use xxhash_rust::xxh3::xxh3_64;

use crate::scene::Scene;

/// The most chunks that one request has the checker look at.
const MOST_CHECKED: usize = 400;

/// Checks the chunks round one. `file` is the world file, which may differ from what is shown.
pub(crate) fn near(scene: &Scene, middle: ChunkPos, file: Option<&Path>) -> Json {
    let mut chunks = scene.near(middle);
    chunks.truncate(MOST_CHECKED);
    let report = Checker::new().chunks(&scene.world, &chunks);
    let check = (!report.findings.is_empty()).then(|| command(scene.text.bytes(), file));
    let findings = report.findings.iter().zip(std::iter::repeat(check.as_ref()).flatten()).map(|(finding, check)| {
        let [x, z] = finding.position.metres();
        let height = scene.terrain.height(x, z).ok().flatten();
        let y = height.unwrap_or_else(|| scene.world.base().height_at(finding.position).to_num());
        let command = match check {
            Ok(check) => format!("{check} --case {}", finding.case),
            Err(error) => format!("Save the world to get a command, since no copy of it can be kept: {error}"),
        };
        json!({ "check": finding.check.id, "message": finding.message, "command": command, "point": [x, y, z] })
    });
    json!({ "chunks": report.cases, "findings": Json::from_iter(findings) })
}

/// The command that checks this text, from any folder. If no file holds it, a copy is made.
fn command(text: &[u8], file: Option<&Path>) -> io::Result<String> {
    let word = |path: &Path| Ok::<_, io::Error>(path_word(&path::absolute(path)?.to_string_lossy()));
    let called = PathBuf::from(env::args_os().next().unwrap_or_default());
    // A bare name is found on the PATH.
    let program =
        if called.components().count() > 1 { quoted(&path::absolute(called)?.to_string_lossy()) } else { program() };
    if let Some(file) = file.filter(|file| fs::read(file).is_ok_and(|saved| saved == text)) {
        return Ok(format!("{program} check {}", word(file)?));
    }
    let folder =
        etcetera::choose_base_strategy().map_err(io::Error::other)?.cache_dir().join("seamkit").join("checked");
    let copy = folder.join(format!("{:016x}.toml", xxh3_64(text)));
    fs::create_dir_all(&folder).and_then(|()| fs::write(&copy, text))?;
    let files = file.and_then(Path::parent).unwrap_or(Path::new("")).join(".");
    Ok(format!("{program} check {} --files {}", word(&copy)?, word(&files)?))
}
