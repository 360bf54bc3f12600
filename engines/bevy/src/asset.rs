//! The world as an asset, with the files that it names as its dependencies.

use std::io;
use std::path::Path;
use std::sync::mpsc;

use bevy::asset::io::{AssetReaderError, Reader};
use bevy::asset::{AssetLoader, AssetPath, AssetServerMode, LoadContext, ReadAssetBytesError};
use bevy::prelude::*;
use bevy::tasks::futures_lite::StreamExt;
use seamkit::{Files, Registry};

/// A world file that has been read, with its kit files, images and models.
///
/// A file that has a mistake loads too, and holds its error. Bevy forgets the dependencies of an asset that failed, so
/// mending an image or a kit file would else not reload the world.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct SeamkitWorld {
    world: Result<seamkit::World, String>,
    /// Bevy cannot watch a dependency that is not there.
    pub(crate) lacks_a_file: bool,
}

impl SeamkitWorld {
    /// The world, or the message that says what is wrong with its files.
    pub fn world(&self) -> Result<&seamkit::World, &str> {
        self.world.as_ref().map_err(String::as_str)
    }
}

/// A world that was made in code, to add to `Assets<SeamkitWorld>`.
impl From<seamkit::World> for SeamkitWorld {
    fn from(world: seamkit::World) -> SeamkitWorld {
        SeamkitWorld { world: Ok(world), lacks_a_file: false }
    }
}

/// It claims no extension, so that the game's other TOML files stay its own. Bevy finds it by the handle's type.
#[derive(TypePath)]
pub(crate) struct WorldLoader {
    kits: Registry,
    server: AssetServer,
    /// Held through a load, so that a slow one cannot finish after that of a later save.
    turn: async_lock::Mutex<()>,
}

impl WorldLoader {
    pub(crate) fn new(kits: Registry, server: AssetServer) -> WorldLoader {
        WorldLoader { kits, server, turn: default() }
    }

    async fn list(&self, folder: &AssetPath<'_>) -> Option<Vec<String>> {
        let source = self.server.get_source(folder.source()).ok()?;
        let reader = match self.server.mode() {
            AssetServerMode::Unprocessed => source.reader(),
            AssetServerMode::Processed => source.processed_reader().ok()?,
        };
        let (mut paths, mut names) = (reader.read_directory(folder.path()).await.ok()?, Vec::new());
        while let Some(path) = paths.next().await {
            let slash = if reader.is_directory(&path).await.unwrap_or(false) { "/" } else { "" };
            names.extend(path.file_name().map(|name| format!("{}{slash}", name.display())));
        }
        names.sort();
        Some(names)
    }
}

impl AssetLoader for WorldLoader {
    type Asset = SeamkitWorld;
    type Settings = ();
    type Error = io::Error;

    async fn load(&self, reader: &mut dyn Reader, _: &(), context: &mut LoadContext<'_>) -> io::Result<SeamkitWorld> {
        let _turn = self.turn.lock().await;
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;

        // Routing roads and compiling kit files can take seconds, which would hold up all the game's other assets.
        let (sender, requests) = async_channel::unbounded();
        let (files, kits) = (AssetFiles { world_file: context.path().clone(), sender }, self.kits.clone());
        let parser = std::thread::Builder::new().name("seamkit loader".into()).spawn(move || {
            let name = files.world_file.to_string();
            seamkit::World::from_bytes(&bytes, &name, &kits, &files).map_err(|error| error.to_string())
        })?;

        let mut lacks_a_file = false;
        while let Ok(request) = requests.recv().await {
            match request {
                Request::Read(path, reply) => {
                    let bytes = context.read_asset_bytes(&path).await.map_err(|error| unreadable(&path, error));
                    lacks_a_file |= bytes.is_err();
                    reply.send(bytes).ok()
                }
                Request::List(path, reply) => reply.send(self.list(&path).await.unwrap_or_default()).ok(),
            };
        }
        let panicked = |_| Err(format!("{}: a kit panicked while the world was read", context.path()));
        let world = parser.join().unwrap_or_else(panicked);
        Ok(SeamkitWorld { lacks_a_file: lacks_a_file && world.is_err(), world })
    }
}

fn unreadable(path: &AssetPath, error: ReadAssetBytesError) -> io::Error {
    match error {
        ReadAssetBytesError::AssetReaderError(AssetReaderError::NotFound(_)) => {
            io::Error::new(io::ErrorKind::NotFound, format!("there is no asset `{path}`"))
        }
        error => io::Error::other(error),
    }
}

enum Request {
    Read(AssetPath<'static>, mpsc::Sender<io::Result<Vec<u8>>>),
    List(AssetPath<'static>, mpsc::Sender<Vec<String>>),
}

/// The parser's side: it asks the loader for each file, and waits.
struct AssetFiles {
    world_file: AssetPath<'static>,
    sender: async_channel::Sender<Request>,
}

impl AssetFiles {
    fn ask<T>(&self, name: &str, request: fn(AssetPath<'static>, mpsc::Sender<T>) -> Request) -> io::Result<T> {
        let name = name.replace('\\', "/");
        let path = self.world_file.resolve_embed(&AssetPath::from_path(Path::new(&name)));
        if name.starts_with('/') || path.is_unapproved() {
            return Err(io::Error::other(
                "it lies outside the assets folder; move it there, and give its path from the world file",
            ));
        }
        let (reply, answer) = mpsc::channel();
        let sent = self.sender.try_send(request(path, reply)).ok();
        sent.and_then(|()| answer.recv().ok()).ok_or_else(|| io::Error::other("the load was cancelled"))
    }
}

impl Files for AssetFiles {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        self.ask(name, Request::Read)?
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.ask(folder, Request::List).unwrap_or_default()
    }
}
