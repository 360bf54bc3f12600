//! The file: a WebAssembly module, and after it custom sections with its interface, its description with its
//! assets, and a checksum.

use seamkit_contract::Description;
use seamkit_contract::remote::{INTERFACE, read_description, write_description};
use sha2::{Digest, Sha256};
use wasm_encoder::{CustomSection, Section};
use wasmparser::{BinaryReader, BinaryReaderError};

use crate::error::KitFileError;
use crate::limits::FILE_BYTES;
use crate::validate::validate;

const MAGIC: &[u8] = b"\0asm\x01\0\0\0";
/// The first of our sections, and the only one whose form can never change: the version, as a little-endian `u32`.
const INTERFACE_SECTION: &str = "seamkit.interface";
const DESCRIPTION_SECTION: &str = "seamkit.description";
/// The last section: the SHA-256 of all that comes before it.
const CHECKSUM_SECTION: &str = "seamkit.checksum";

/// What a sound kit file holds. Reading it runs none of its code.
#[derive(Debug)]
pub struct Contents<'a> {
    /// The module, without our sections. It is valid, and within every limit.
    pub module: &'a [u8],
    /// What the kit says of itself. It may be flawed.
    pub description: Description,
    /// Of the whole file, in lower-case hexadecimal.
    pub sha256: String,
}

/// One of our sections.
struct Custom<'a> {
    name: &'a str,
    start: usize,
    data: &'a [u8],
}

impl Contents<'_> {
    /// Reads a kit file, which may hold anything.
    ///
    /// # Errors
    /// If it is no kit file, is damaged, needs a newer interface, or passes a limit.
    pub fn read(file: &[u8]) -> Result<Contents<'_>, KitFileError> {
        refuse_length(file.len() as u64)?;
        refuse_other_kinds(file)?;
        let mut sections = Vec::new();
        let whole = list_sections(file, &mut sections);
        let version = sections.first().filter(|first| first.name == INTERFACE_SECTION);
        match version.and_then(|section| section.data.try_into().ok()).map(u32::from_le_bytes) {
            Some(version) if version > INTERFACE => {
                return Err(KitFileError(format!(
                    "it needs version {version} of the interface of kit files, and this seamkit has version \
                     {INTERFACE}; use a newer seamkit"
                )));
            }
            _ if whole.is_err() => return Err(KitFileError::damaged("it is cut short, or was changed as text")),
            Some(1..) => {}
            _ => {
                return Err(KitFileError(
                    "it is WebAssembly but no kit file, or is cut short; `seamkit pack` makes one".into(),
                ));
            }
        }
        let [interface, description @ Custom { name: DESCRIPTION_SECTION, .. }, checksum] = &sections[..] else {
            return Err(KitFileError::damaged("it lacks a section, or has one too many"));
        };
        let is_last = checksum.name == CHECKSUM_SECTION && checksum.data.as_ptr_range().end == file.as_ptr_range().end;
        if !is_last || *checksum.data != *Sha256::digest(&file[..checksum.start]) {
            return Err(KitFileError::damaged("it does not match its own checksum"));
        }
        let module = &file[..interface.start];
        validate(module)?;
        let unreadable = "its description cannot be read, or has over 256 knobs or a text of over 1,024 bytes";
        Ok(Contents {
            module,
            description: read_description(description.data).ok_or_else(|| KitFileError(unreadable.into()))?,
            sha256: Sha256::digest(file).iter().map(|byte| format!("{byte:02x}")).collect(),
        })
    }
}

/// The kit file of a module.
pub fn seal(module: &[u8], description: &Description) -> Vec<u8> {
    let mut file = module.to_vec();
    let append = |file: &mut Vec<u8>, name: &str, data: &[u8]| {
        CustomSection { name: name.into(), data: data.into() }.append_to(file);
    };
    append(&mut file, INTERFACE_SECTION, &INTERFACE.to_le_bytes());
    append(&mut file, DESCRIPTION_SECTION, &write_description(description));
    let checksum = Sha256::digest(&file);
    append(&mut file, CHECKSUM_SECTION, &checksum);
    file
}

/// Whether these bytes were a kit file once, of any version.
pub fn is_kit_file(file: &[u8]) -> bool {
    let mut sections = Vec::new();
    file.starts_with(MAGIC) && (list_sections(file, &mut sections).is_err() || !sections.is_empty())
}

pub(crate) fn refuse_length(bytes: u64) -> Result<(), KitFileError> {
    if bytes <= FILE_BYTES {
        return Ok(());
    }
    let most = FILE_BYTES >> 20;
    Err(KitFileError(format!("it has {bytes} bytes, and a kit file may have {most} MiB; embed less data in the kit")))
}

fn refuse_other_kinds(file: &[u8]) -> Result<(), KitFileError> {
    let what = match file {
        _ if file.starts_with(MAGIC) => return Ok(()),
        [] => "it is empty; get it again, or pack it again",
        _ if file.starts_with(b"version https://git-lfs") => "it is a Git LFS pointer; run `git lfs pull`",
        _ if file.trim_ascii_start().starts_with(b"<") => "it is a web page; download the kit file itself",
        _ => "it is not a kit file; `seamkit pack` makes one",
    };
    Err(KitFileError(what.into()))
}

/// Lists our sections, as far as the file can be followed. More than a few are not kept.
fn list_sections<'a>(file: &'a [u8], sections: &mut Vec<Custom<'a>>) -> Result<(), BinaryReaderError> {
    let mut reader = BinaryReader::new(&file[MAGIC.len()..], MAGIC.len());
    while !reader.eof() {
        let (start, id) = (reader.original_position(), reader.read_u8()?);
        let mut body = reader.read_reader()?;
        let name = if id == 0 { body.read_string()? } else { "" };
        if (name == INTERFACE_SECTION || !sections.is_empty()) && sections.len() < 8 {
            sections.push(Custom { name, start, data: body.read_bytes(body.bytes_remaining())? });
        }
    }
    Ok(())
}
