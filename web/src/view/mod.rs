//! The viewer: one page on loopback, whose chunks come from this program.

mod change;
mod files;
mod http;
mod routes;
mod scene;
mod session;
mod stage;
mod tile;

use std::io;
use std::net::TcpListener;
use std::path::Path;

use seamkit_contract::Registry;
use seamkit_world::{FileError, WorldText};

use self::session::Session;

/// A world to show. It never writes a file.
pub struct Viewer(Session);

impl Viewer {
    /// Shows a world file, and again whenever it or an image that it names is saved.
    ///
    /// # Errors
    /// If the file does not describe a world now.
    pub fn of_file(path: &Path, registry: &Registry) -> Result<Viewer, FileError> {
        Session::of_file(path, registry).map(Viewer)
    }

    /// Shows the text of a world file, under a name.
    ///
    /// # Errors
    /// If the text does not describe a world.
    pub fn of_text(text: &str, name: &str, registry: &Registry) -> Result<Viewer, FileError> {
        Session::of_text(WorldText::new(text, name, registry)?, name, registry).map(Viewer)
    }

    /// Answers a browser until the process ends. The listener should be on loopback, since nothing asks who is there.
    ///
    /// # Errors
    /// If the listener has no address.
    pub fn serve(self, listener: TcpListener) -> io::Result<()> {
        http::serve(&listener, &|request| routes::answer(&self.0, request))
    }
}
