//! One user's [`Work`], as all of their tabs share it, and as it is kept for the next process.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use seamkit_contract::{ChunkPos, Registry};
use seamkit_world::{Files, Folder};
use serde_json::{Value as Json, json};

use crate::change::{Change, refusal};
use crate::disk::WorldFile;
use crate::draft::{Key, Store};
use crate::history::Way;
use crate::lone;
use crate::scene::Scene;
use crate::work::Work;

const IMAGES: [&str; 4] = [".png", ".exr", ".tif", ".tiff"];
/// The most images that the page offers as stamps.
const MOST_IMAGES: usize = 200;

pub(crate) struct Session {
    pub registry: Registry,
    /// Whether it began with the draft of an earlier process.
    pub restored: bool,
    /// Tells this process from any other that has had its port. JavaScript's numbers hold it exactly.
    process: u64,
    /// The key of the world that the command asked for.
    key: Key,
    live: Mutex<Live>,
    /// What the command says is wrong, such as that a kit's crate does not compile.
    pub trouble: Arc<Mutex<Option<String>>>,
    /// Held by a request that builds many chunks.
    busy: Mutex<()>,
}

struct Live {
    work: Work,
    /// Rises whenever the page has something new to show.
    revision: u64,
    /// Rises whenever the file on disk changes which entry is which.
    edition: u64,
    /// The revision at which the disk was last read, which names the question that came of that.
    question: u64,
    /// What has just happened to the user's work.
    notice: Option<String>,
    store: Store,
    /// Why unsaved work cannot be kept.
    store_error: Option<String>,
    /// The command's trouble, as the page has it.
    trouble: Option<String>,
}

/// What a tab can do.
pub(crate) enum Action {
    Change { change: Change, gesture: Option<u64> },
    Undo,
    Redo,
    Revert,
    Save,
    Answer { question: u64, keep: bool },
}

/// What a tab believes, as far as it says.
pub(crate) struct Asker {
    pub process: Option<u64>,
    pub edition: Option<u64>,
    /// The chunk that was clicked in it.
    pub picked: Option<ChunkPos>,
}

impl Session {
    /// A session that begins with any draft of the same world. A lone kit was `asked` for in some words.
    pub(crate) fn new(mut work: Work, asked: Option<&str>) -> Session {
        let key = match &work.file {
            Some(file) => Key::of_file(&file.path),
            None => Key::of_kit(asked.unwrap_or(&work.name)),
        };
        let mut store = Store::default();
        let taken = store.take(&key).map(|draft| work.restore(draft)).is_some();
        let (registry, restored) = (work.registry.clone(), work.is_changed());
        let notice = restored.then(|| "Your unsaved changes from an earlier run are back.".into());
        let live =
            Live { work, revision: 1, edition: 0, question: 0, notice, store, store_error: None, trouble: None }.into();
        let session = Session {
            registry,
            restored,
            process: RandomState::new().hash_one(0) >> 12,
            key,
            live,
            trouble: Arc::default(),
            busy: Mutex::default(),
        };
        if taken {
            session.keep(&mut session.live());
        }
        session
    }

    pub(crate) fn scene(&self) -> Arc<Scene> {
        self.live().work.scene.clone()
    }

    /// The path of the world file, if there is one.
    pub(crate) fn path(&self) -> Option<PathBuf> {
        self.live().work.file.as_ref().map(|file| file.path.clone())
    }

    /// The images beside the world file, which a stamp can name.
    pub(crate) fn images(&self) -> Vec<String> {
        let is_image = |name: &String| IMAGES.iter().any(|ending| name.to_lowercase().ends_with(ending));
        let mut names =
            Vec::from_iter(Folder::of(self.path().unwrap_or_default()).list("").into_iter().filter(is_image));
        names.sort();
        names.truncate(MOST_IMAGES);
        names
    }

    /// The world file with all of the page's changes, even those that the file on disk has no place for.
    pub(crate) fn own_version(&self) -> Vec<u8> {
        let [_, ours] = self.live().work.versions();
        ours.0.to_vec()
    }

    /// Takes in what was saved, and gives the state unless it is still the revision that the tab has `seen`.
    pub(crate) fn state_unless(&self, seen: u64, asker: &Asker) -> Option<Json> {
        let mut live = self.live();
        self.refresh(&mut live);
        (live.revision != seen || self.is_strange(asker)).then(|| self.state(&live, asker, None))
    }

    /// Does something, and gives the state. What is refused leaves the world as it was, and says why there.
    ///
    /// # Errors
    /// If it was meant for another process, which may have shown another world.
    pub(crate) fn act(&self, action: Action, asker: &Asker) -> Result<Json, &'static str> {
        if self.is_strange(asker) {
            return Err("seamkit has been started again since this page was loaded");
        }
        let mut live = self.live();
        self.refresh(&mut live);
        let refused = live.act(action, asker).err();
        live.revision += 1;
        self.keep(&mut live);
        Ok(self.state(&live, asker, refused))
    }

    /// Runs heavy work, after any other has ended.
    pub(crate) fn one_at_a_time<T>(&self, work: impl FnOnce() -> T) -> T {
        let _turn = self.busy.lock().unwrap_or_else(PoisonError::into_inner);
        work()
    }

    fn is_strange(&self, asker: &Asker) -> bool {
        asker.process.is_some_and(|process| process != self.process)
    }

    fn refresh(&self, live: &mut Live) {
        let trouble = self.trouble.lock().unwrap_or_else(PoisonError::into_inner).clone();
        live.revision += u64::from(std::mem::replace(&mut live.trouble, trouble) != live.trouble);
        let before = live.work.scene.clone();
        if !live.work.refresh() {
            return;
        }
        let work = &live.work;
        let merged = work.is_changed() && work.question.is_none() && work.scene.text.bytes() != before.text.bytes();
        live.notice = merged.then(|| "The file changed on disk. Your unsaved changes are merged with it.".into());
        live.edition += u64::from(!work.scene.has_entries_of(&before));
        live.revision += 1;
        live.question = live.revision;
        self.keep(live);
    }

    /// Stores any unsaved work, and removes the draft of work that is saved.
    fn keep(&self, live: &mut Live) {
        let mut keys = vec![self.key.clone()];
        keys.extend(live.work.file.as_ref().map(|file| Key::of_file(&file.path)).filter(|key| *key != self.key));
        let kept = match live.work.draft() {
            Some(draft) => live.store.put(&draft, &keys, self.process),
            None => live.store.clear(),
        };
        live.store_error =
            kept.err().map(|why| format!("Unsaved changes cannot be kept for a restart, so save them first: {why}"));
    }

    fn state(&self, live: &Live, asker: &Asker, refused: Option<String>) -> Json {
        let Live { work, .. } = live;
        let errors =
            Vec::from_iter([&refused, &live.trouble, &work.error, &live.store_error].into_iter().flatten().cloned());
        let question =
            work.question.as_ref().map(|it| json!({ "id": live.question, "conflicts": it.conflicts, "more": it.more }));
        let picked = asker.picked.map(|pos| json!({ "chunk": [pos.x, pos.z], "entry": work.scene.entry_at(pos) }));
        let mut state = json!({
            "process": self.process,
            "key": self.key.0,
            "revision": live.revision,
            "edition": live.edition,
            "name": work.name,
            "refused": refused.is_some(),
            "error": (!errors.is_empty()).then(|| errors.join("\n\n")),
            "notice": live.notice,
            "changed": work.is_changed(),
            "missing": work.file.as_ref().is_some_and(WorldFile::is_missing),
            "saveAs": work.file.is_none().then(|| work.scene.free_name().to_string_lossy().into_owned()),
            "undo": work.history.next(Way::Undo).is_some(),
            "redo": work.history.next(Way::Redo).is_some(),
            "question": question,
            "picked": picked,
            "lone": lone::is_lone(&work.scene.world),
        });
        for (key, value) in work.scene.describe().as_object_mut().into_iter().flatten() {
            state[key] = value.take();
        }
        state
    }

    fn live(&self) -> MutexGuard<'_, Live> {
        self.live.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Live {
    fn act(&mut self, action: Action, asker: &Asker) -> Result<(), String> {
        let (asking, work) = (self.work.question.is_some(), &mut self.work);
        self.notice = None;
        match action {
            Action::Answer { .. } if !asking => Ok(()),
            Action::Answer { question, keep } if question == self.question => work.answer(keep),
            Action::Answer { .. } => Err("The file has changed again, so look once more before you choose.".into()),
            _ if asking => Err("Nothing was done, since the file has changed on disk. Choose what to keep.".into()),
            Action::Change { change: Change::Knob { .. } | Change::Kit { .. }, .. }
                if asker.edition.is_some_and(|edition| edition != self.edition) =>
            {
                Err("The file's entries changed just then. Make that change again.".into())
            }
            Action::Change { change, gesture } => work.change(change, gesture),
            Action::Undo => work.travel(Way::Undo).map_err(|error| format!("Not undone: {}", refusal(&error))),
            Action::Redo => work.travel(Way::Redo).map_err(|error| format!("Not redone: {}", refusal(&error))),
            Action::Revert => work.revert(),
            Action::Save => {
                let is_new = work.file.is_none();
                work.save().map_err(|why| format!("Not saved: {why}"))?;
                let name = &work.name;
                self.notice = is_new.then(|| format!("Saved as {name}. `seamkit view {name}` opens it again."));
                Ok(())
            }
        }
    }
}
