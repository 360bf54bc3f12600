//! Loads a world on a thread. Only the main thread may call Godot, so it hands that thread the files that it asks for.

use std::io;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::Instant;

use seamkit::{Files, World};

use crate::files::{self, Reader};
use crate::watch::Watched;

/// What came of a load.
pub(crate) struct Loaded {
    /// The world, or the error as it is shown.
    pub(crate) world: Result<World, String>,
    pub(crate) warnings: Vec<String>,
    /// The world file, and then every file that it asked for.
    pub(crate) files: Vec<Watched>,
}

/// A load that is under way.
pub(crate) struct Load {
    world_file: String,
    requests: Receiver<Request>,
    reading: Option<(Reader, Watched, Sender<Contents>)>,
    files: Vec<Watched>,
    // Last, so that the thread is not left waiting for an answer when it is joined.
    _thread: Joined,
}

type Contents = io::Result<Vec<u8>>;

enum Request {
    Read(String, Sender<Contents>),
    List(String, Sender<Vec<String>>),
    Size(String, Sender<Option<u64>>),
    Finish(Box<Result<World, String>>, Vec<String>),
}

impl Load {
    pub(crate) fn start(world_file: &str) -> Load {
        let (sender, requests) = mpsc::channel();
        let path = world_file.to_owned();
        let thread = thread::spawn(move || {
            let files = MainThread(sender);
            let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
            let world =
                files.read(name).map_err(|error| format!("cannot read the world file: {error}")).and_then(|bytes| {
                    World::from_bytes(&bytes, &path, &seamkit::kits::bundled(), &files)
                        .map_err(|error| error.to_string())
                });
            let warnings = world.iter().flat_map(World::warnings).map(|it| format!("{path}: {it}")).collect();
            let _ = files.0.send(Request::Finish(Box::new(world), warnings));
        });
        Load {
            world_file: world_file.into(),
            requests,
            reading: None,
            files: Vec::new(),
            _thread: Joined(Some(thread)),
        }
    }

    /// Serves the thread until it has no request or the deadline has passed.
    pub(crate) fn poll(&mut self, deadline: Instant) -> Option<Loaded> {
        loop {
            if !self.read_more() {
                let request = match self.requests.try_recv() {
                    Err(mpsc::TryRecvError::Empty) => return None,
                    request => request.ok(),
                };
                if let Some(loaded) = self.serve(request) {
                    return Some(loaded);
                }
            }
            if Instant::now() >= deadline {
                return None;
            }
        }
    }

    /// Serves the thread until it is done.
    pub(crate) fn wait(mut self) -> Loaded {
        loop {
            while self.read_more() {}
            if let Some(loaded) = self.serve(self.requests.recv().ok()) {
                return loaded;
            }
        }
    }

    /// Whether a file was being read.
    fn read_more(&mut self) -> bool {
        let Some((mut reader, mut file, answer)) = self.reading.take() else { return false };
        match reader.step() {
            Some(bytes) => {
                file.was_read(&bytes);
                self.files.push(file);
                let _ = answer.send(Ok(bytes));
            }
            None => self.reading = Some((reader, file, answer)),
        }
        true
    }

    /// There is no request if the thread has panicked.
    fn serve(&mut self, request: Option<Request>) -> Option<Loaded> {
        let path = |name: &str| files::path_of(&self.world_file, name);
        let (world, warnings) = match request {
            Some(Request::Read(name, answer)) => {
                let file = Watched::before_reading(path(&name));
                match Reader::open(&file.path) {
                    Ok(reader) => self.reading = Some((reader, file, answer)),
                    Err(error) => {
                        self.files.push(file);
                        let _ = answer.send(Err(error));
                    }
                }
                return None;
            }
            Some(Request::List(name, answer)) => {
                let _ = answer.send(files::list(&path(&name)));
                return None;
            }
            Some(Request::Size(name, answer)) => {
                let _ = answer.send(files::size(&path(&name)));
                return None;
            }
            Some(Request::Finish(world, warnings)) => (*world, warnings),
            None => {
                (Err(format!("seamkit stopped while it loaded {}; please report this", self.world_file)), Vec::new())
            }
        };
        Some(Loaded { world, warnings, files: std::mem::take(&mut self.files) })
    }
}

/// No thread may outlive the library, which Godot unloads.
struct Joined(Option<JoinHandle<()>>);

impl Drop for Joined {
    fn drop(&mut self) {
        self.0.take().map(JoinHandle::join);
    }
}

struct MainThread(Sender<Request>);

impl MainThread {
    fn ask<T>(&self, request: fn(String, Sender<T>) -> Request, name: &str) -> Option<T> {
        let (sender, answer) = mpsc::channel();
        self.0.send(request(name.into(), sender)).ok()?;
        answer.recv().ok()
    }
}

impl Files for MainThread {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        self.ask(Request::Read, name).unwrap_or_else(|| Err(io::Error::other("the load was given up")))
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.ask(Request::List, folder).unwrap_or_default()
    }

    fn size(&self, name: &str) -> Option<u64> {
        self.ask(Request::Size, name)?
    }
}
