//! The user's work on one world: the page's changes, and how they meet the file on disk.
//!
//! The text that is shown is always the last good version of the file with the page's changes merged into it.

use std::path::Path;
use std::sync::Arc;

use seamkit_contract::Registry;
use seamkit_world::{FileError, World, WorldText, editor};
use serde_json::{Value as Json, json};

use crate::change::{Change, refusal};
use crate::disk::{Images, WorldFile};
use crate::draft::Draft;
use crate::history::{History, Step, Version, Way};
use crate::lone::{self, FindPlace};
use crate::scene::Scene;

/// The most conflicts that a question lists.
const MOST_CONFLICTS: usize = 50;
/// About the most bytes of undo, and of redo, that a draft holds. It is written at every change.
const DRAFT_HISTORY_BYTES: usize = 512 << 10;

pub(crate) struct Work {
    pub name: String,
    pub registry: Registry,
    /// The last good world.
    pub scene: Arc<Scene>,
    /// The last good version of the file, or the text that a lone kit started with.
    saved: WorldText,
    /// A lone kit has none until it is saved.
    pub file: Option<WorldFile>,
    images: Images,
    find_place: Option<FindPlace>,
    pub history: History,
    /// While this is open, the page's side of each conflict is shown, and nothing can be changed or saved.
    pub question: Option<Question>,
    /// What is wrong with the files on disk.
    pub error: Option<String>,
}

/// The page's changes, of which some conflict with the file's.
pub(crate) struct Question {
    base: Version,
    ours: Version,
    /// The first conflicts, as the page lists them, and how many more there are.
    pub conflicts: Vec<Json>,
    pub more: usize,
}

impl Work {
    pub(crate) fn of_file(path: &Path, registry: &Registry) -> Result<Work, FileError> {
        let text = WorldText::load(path, registry)?;
        // A pipe can be neither read again nor saved to.
        let file = path.is_file().then(|| WorldFile::new(path, text.bytes()));
        Ok(Work { file, ..Work::new(text, &path.to_string_lossy(), Images::beside(path), registry)? })
    }

    pub(crate) fn of_kit(
        text: WorldText,
        name: &str,
        find_place: Option<FindPlace>,
        registry: &Registry,
    ) -> Result<Work, FileError> {
        Ok(Work { find_place, ..Work::new(text, name, Images::beside(Path::new("")), registry)? })
    }

    fn new(saved: WorldText, name: &str, images: Images, registry: &Registry) -> Result<Work, FileError> {
        let world = World::from_toml_with(saved.text(), name, registry, &images)?;
        Ok(Work {
            name: name.into(),
            registry: registry.clone(),
            scene: Scene::new(saved.clone(), world, None, false).into(),
            saved,
            file: None,
            images,
            find_place: None,
            history: History::default(),
            question: None,
            error: None,
        })
    }

    /// Whether the page has changes that the file lacks.
    pub(crate) fn is_changed(&self) -> bool {
        self.question.is_some() || self.scene.text.bytes() != self.saved.bytes()
    }

    /// The version that the page's changes started from, and the one with them.
    pub(crate) fn versions(&self) -> [Version; 2] {
        match &self.question {
            Some(Question { base, ours, .. }) => [base.clone(), ours.clone()],
            None => [self.saved.bytes().into(), self.scene.text.bytes().into()],
        }
    }

    pub(crate) fn draft(&self) -> Option<Draft> {
        let [base, ours] = self.is_changed().then(|| self.versions())?;
        // JSON holds only a path that is Unicode.
        let file = self.file.as_ref().map(|file| file.path.clone()).filter(|path| path.to_str().is_some());
        Some(Draft { file, base, ours, history: self.history.within(DRAFT_HISTORY_BYTES) })
    }

    /// Takes up the work of an earlier process, and merges it with the file as it is now.
    pub(crate) fn restore(&mut self, Draft { file, mut base, ours, history }: Draft) {
        match file.filter(|_| self.file.is_none()).map(|path| Work::of_file(&path, &self.registry)) {
            Some(Ok(saved)) => *self = Work { find_place: self.find_place, ..saved },
            // The file of a lone kit is gone or broken, so what had been saved in it is unsaved again.
            Some(Err(_)) => base = self.saved.bytes().into(),
            None => {}
        }
        (self.history, self.question) = (history, Some(Question { base, ours, conflicts: Vec::new(), more: 0 }));
        self.error = self.merge_with(self.saved.clone()).err().map(|error| error.to_string());
    }

    /// Takes in whatever has changed on disk, and says whether anything has.
    pub(crate) fn refresh(&mut self) -> bool {
        if !(self.file.as_mut().is_some_and(WorldFile::poll) | self.images.poll()) {
            return false;
        }
        let disk = self
            .file
            .as_ref()
            .map_or_else(|| self.text_of(self.saved.bytes()), |file| file.text(&self.registry, &self.images));
        self.error = disk.and_then(|disk| self.merge_with(disk)).err().map(|error| error.to_string());
        true
    }

    /// Shows a version of the file with the page's changes in it. If that version is no world, nothing changes.
    fn merge_with(&mut self, disk: WorldText) -> Result<(), FileError> {
        let [base, ours] = self.versions();
        let merged = editor::merged(&disk, &base.0, &ours.0, true);
        let conflicts = match merged.and_then(|merged| self.show_anew(merged.text).map(|()| merged.conflicts)) {
            Ok(conflicts) => Vec::from_iter(
                conflicts
                    .into_iter()
                    .map(|it| json!({ "key": it.key, "page": it.ours, "file": it.theirs, "obstacle": it.obstacle })),
            ),
            // Each is a world, and the two together are none.
            Err(error) => {
                self.show_anew(disk.clone())?;
                vec![
                    json!({ "key": "the whole world", "page": "changed", "file": "changed", "obstacle": refusal(&error) }),
                ]
            }
        };
        let more = conflicts.len().saturating_sub(MOST_CONFLICTS);
        let conflicts = Vec::from_iter(conflicts.into_iter().take(MOST_CONFLICTS));
        self.question = (!conflicts.is_empty()).then_some(Question { base, ours, conflicts, more });
        self.saved = disk;
        Ok(())
    }

    /// Settles the open question for the page, or else for the file. The latter can be undone.
    pub(crate) fn answer(&mut self, keep: bool) -> Result<(), String> {
        let [base, ours] = self.versions();
        if !keep {
            let theirs = editor::merged(&self.saved, &base.0, &ours.0, false).map(|merged| merged.text);
            let theirs = theirs.ok().filter(|text| self.load(text).is_ok());
            self.step_to(theirs.unwrap_or_else(|| self.saved.clone()), None)?;
        }
        self.question = None;
        Ok(())
    }

    pub(crate) fn change(&mut self, change: Change, gesture: Option<u64>) -> Result<(), String> {
        let earlier = [self.scene.text.bytes()].into_iter().chain(self.history.earlier()).chain([self.saved.bytes()]);
        let text = change.applied_to(&self.scene, &Vec::from_iter(earlier))?;
        let text = self.placed(text).and_then(|text| self.tidied(text)).map_err(|error| refusal(&error))?;
        self.step_to(text, gesture)
    }

    /// Drops all unsaved changes, as a step that can be undone.
    pub(crate) fn revert(&mut self) -> Result<(), String> {
        self.step_to(self.saved.clone(), None)
    }

    /// Takes the next step that still changes anything.
    pub(crate) fn travel(&mut self, way: Way) -> Result<(), FileError> {
        let now = Version::from(self.scene.text.bytes());
        while let Some(Step { from, to }) = self.history.next(way) {
            let mut text = self.tidied(editor::merged(&self.scene.text, &from.0, &to.0, true)?.text)?;
            // If nothing has come between, the very bytes return, also of a line that a save has removed.
            if *from == now && text.bytes() != self.saved.bytes() {
                text = self.text_of(&to.0).unwrap_or(text);
            }
            let reached = Version::from(text.bytes());
            if reached != now {
                self.show(text)?;
                self.history.advance(way, Some(Step { from: reached, to: now }));
                break;
            }
            self.history.advance(way, None);
        }
        Ok(())
    }

    /// Writes the file. A world without one gets a new one in the working folder, and follows that from then on.
    pub(crate) fn save(&mut self) -> Result<(), String> {
        let text = self.scene.text.clone();
        match &mut self.file {
            Some(file) if !file.is_missing() && text.bytes() == self.saved.bytes() => {}
            Some(file) => {
                let was_missing = file.is_missing();
                file.save(&text, self.saved.bytes())?;
                self.error.take_if(|_| was_missing);
            }
            None => {
                let path = self.scene.free_name();
                lone::create(&path, text.bytes()).map_err(|why| format!("cannot write {}: {why}", path.display()))?;
                (self.name, self.file) = (path.to_string_lossy().into(), Some(WorldFile::new(&path, text.bytes())));
            }
        }
        self.saved = text;
        Ok(())
    }

    /// Moves a lone block that has another seed or kit now to a place that suits it.
    fn placed(&self, mut text: WorldText) -> Result<WorldText, FileError> {
        let Some(find_place) = self.find_place.filter(|_| lone::is_lone(&self.scene.world)) else { return Ok(text) };
        let world = self.load(&text)?;
        let [old, new] = [&*self.scene.world, &world]
            .map(|world| (world.base().settings().seed, world.blocks().next().map(|(block, _)| block.recipe().name())));
        if let Some(at) = (old != new).then(|| find_place(&world)).flatten() {
            editor::set_place(&mut text, 0, at)?;
        }
        Ok(text)
    }

    /// The same world, written as the saved text with no more changed than must be. So a value that is put back
    /// leaves no trace.
    fn tidied(&self, text: WorldText) -> Result<WorldText, FileError> {
        let merged = editor::merged(&self.saved, self.saved.bytes(), text.bytes(), true)?;
        Ok(if merged.conflicts.is_empty() { merged.text } else { text })
    }

    fn step_to(&mut self, text: WorldText, gesture: Option<u64>) -> Result<(), String> {
        let [before, after] = [&self.scene.text, &text].map(|text| Version::from(text.bytes()));
        if before != after {
            self.show(text).map_err(|error| refusal(&error))?;
            self.history.record(before, after, gesture);
        }
        Ok(())
    }

    /// Shows a change of the page's, with all that it leaves as it was taken over from the last world.
    fn show(&mut self, text: WorldText) -> Result<(), FileError> {
        let last = &self.scene;
        let (world, same_land) = (
            editor::world_after(&text, &last.text, &last.world, &self.images)?,
            editor::has_ground_of(&text, &last.text),
        );
        self.scene = Scene::new(text, world, Some(last), same_land).into();
        Ok(())
    }

    /// Shows a text whose images and kit files may have changed too.
    fn show_anew(&mut self, text: WorldText) -> Result<(), FileError> {
        let world = self.load(&text)?;
        self.scene = Scene::new(text, world, Some(&self.scene), false).into();
        Ok(())
    }

    /// A version of the file, with the kit files as they are now.
    fn text_of(&self, bytes: &[u8]) -> Result<WorldText, FileError> {
        WorldText::with_files(bytes, &self.name, &self.registry, &self.images)
    }

    fn load(&self, text: &WorldText) -> Result<World, FileError> {
        World::from_toml_with(text.text(), &self.name, &self.registry, &self.images)
    }
}
