//! Taking in an image of a material, or a file of a model.

use std::io::ErrorKind;

use seamkit_contract::Asset;
use toml::Spanned;

use super::sha256;
use crate::file::Import;
use crate::file::images::{Images, refuse_file};
use crate::file::problem::Problem;

/// A larger file is not read at all. Its kind may have a lower limit.
const MOST_BYTES: u64 = 128 << 20;

impl Images<'_> {
    /// The file that a key of this table names. It is not decoded.
    pub(crate) fn asset(&mut self, table: &'static str, file: &Spanned<String>) -> Result<Asset, Problem> {
        let name = file.get_ref();
        if let Some(known) = self.importer.assets.get(name) {
            return Ok(known.clone());
        }
        if let Some(bytes) = self.files.size(name).filter(|&bytes| bytes > MOST_BYTES) {
            let why = format!(
                "it has {} MiB, and no image or model may have over {}",
                bytes.div_ceil(1 << 20),
                MOST_BYTES >> 20
            );
            return Err(refuse_file(file, why).help("scale images down, and decimate a model"));
        }
        let bytes = self.files.read(name).map_err(|error| match error.kind() {
            _ if name.contains(char::is_control) => {
                refuse_file(file, error).help("write `/` between folders, not `\\`")
            }
            ErrorKind::NotFound => {
                refuse_file(file, error).help("check the path, which counts from the world file's folder")
            }
            _ => refuse_file(file, error),
        })?;
        self.imports.push(Import { table, name: name.clone(), bytes: bytes.len() as u64, sha256: sha256(&bytes) });
        let asset = Asset::new(name, bytes);
        self.importer.assets.insert(name.clone(), asset.clone());
        Ok(asset)
    }
}
