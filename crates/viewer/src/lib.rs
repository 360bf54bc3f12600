//! The viewer: one page on loopback, whose chunks come from this program.

mod assets;
mod change;
mod chunk_keys;
mod disk;
mod draft;
mod far;
mod far_tile;
mod files;
mod findings;
mod glb;
mod history;
mod http;
mod instances;
mod lone;
mod map;
mod routes;
mod scene;
mod session;
mod surroundings;
mod tables;
mod tile;
mod work;

use std::io;
use std::net::TcpListener;
use std::path::Path;
use std::sync::PoisonError;

use seamkit_contract::Registry;
use seamkit_world::{FileError, WorldText};

pub use self::lone::FindPlace;
use self::session::Session;
use self::work::Work;

/// A world to show and to change. A world file is written only when its user saves it.
pub struct Viewer(Session);

impl Viewer {
    /// Shows a world file, and again whenever it or a file that it names is saved.
    ///
    /// # Errors
    /// If the file does not describe a world now.
    pub fn of_file(path: &Path, registry: &Registry) -> Result<Viewer, FileError> {
        Ok(Viewer(Session::new(Work::of_file(path, registry)?, None)))
    }

    /// Shows the text of a kit's lone block, under a name. Unsaved work returns to a viewer that was `asked` for in the
    /// same words. With `find_place`, the block moves to suit each new seed or kit.
    ///
    /// # Errors
    /// If the text does not describe a world.
    pub fn of_kit(
        text: WorldText,
        name: &str,
        asked: &str,
        find_place: Option<FindPlace>,
        registry: &Registry,
    ) -> Result<Viewer, FileError> {
        Ok(Viewer(Session::new(Work::of_kit(text, name, find_place, registry)?, Some(asked))))
    }

    /// Whether it has taken up unsaved work of an earlier run.
    pub fn has_restored(&self) -> bool {
        self.0.restored
    }

    /// A function by which any thread puts an error on the page, or takes it away.
    pub fn troubles(&self) -> impl Fn(Option<String>) + Send + use<> {
        let shown = self.0.trouble.clone();
        move |trouble| *shown.lock().unwrap_or_else(PoisonError::into_inner) = trouble
    }

    /// Answers a browser until the process ends. The listener should be on loopback, since nothing asks who is there.
    ///
    /// # Errors
    /// If the listener has no address.
    pub fn serve(self, listener: TcpListener) -> io::Result<()> {
        http::serve(&listener, &|request| routes::answer(&self.0, request))
    }
}
