//! Why a height image could not be read.

use std::io;

use super::HeightFormat;

/// Why a height image could not be read.
///
/// A message reads on from the file's name and a colon. It names a mend unless that is an option, which only the
/// caller knows the name of: that is so for [`NotSquare`](Self::NotSquare) and [`WrongLength`](Self::WrongLength).
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum ReadError {
    /// The file has no bytes.
    #[error("the file is empty; export or download it again")]
    Empty,
    /// Neither the first bytes nor the name say what it is.
    #[error(
        "it is not a PNG, EXR, TIFF or other file that is read; convert it, as with `gdal_translate FILE dem.tif`, or name a file without a header .r16, .raw or .hgt"
    )]
    UnknownFormat,
    /// The file ends before its data does.
    #[error("the {format} file is cut short at {length} bytes; export or download it again")]
    Truncated {
        /// What kind of file it is.
        format: HeightFormat,
        /// The bytes that it has.
        length: u64,
    },
    /// The image has more samples than the limit.
    #[error("it claims {width} by {height} samples, and the limit is {limit} in all; crop it or scale it down")]
    TooLarge {
        /// Samples across.
        width: u64,
        /// Samples down.
        height: u64,
        /// The most that are read.
        limit: u64,
    },
    /// A file without a header was given no size, and its length is not that of a square.
    #[error("its {length} bytes are not a whole square of {bits}-bit samples, so it is cut short or needs its size")]
    NotSquare {
        /// The bytes that it has.
        length: u64,
        /// Bits a sample.
        bits: u8,
    },
    /// A file without a header is not as long as the given size makes it.
    #[error("it has {length} bytes, but {} by {} samples of {bits} bits take {expected}", size[0], size[1])]
    WrongLength {
        /// The bytes that it has.
        length: u64,
        /// The bytes that it should have.
        expected: u64,
        /// The size that was given.
        size: [u32; 2],
        /// Bits a sample.
        bits: u8,
    },
    /// The image is in colour.
    #[error("pixel {at:?} is the colour {rgb:?}, and heights are grey; export the heights as a grey image")]
    Colour {
        /// The column and row of the first pixel that is not grey.
        at: [u32; 2],
        /// Its channels, as stored.
        rgb: [f32; 3],
    },
    /// Heights were to be unpacked from the colours, and for this reason cannot be.
    #[error("{0}, so it holds no packed heights")]
    NotPacked(String),
    /// The file cannot be had.
    #[error("{why}")]
    Unread {
        /// Whether there is no such file.
        is_missing: bool,
        /// What the system said.
        why: String,
    },
    /// Something else is amiss. The text says what, and how to mend it.
    #[error("{0}")]
    Unusable(String),
    /// The fault lies in the file of this name: a tile, or a sidecar.
    #[error("in {0:?}, {1}")]
    Within(String, Box<ReadError>),
    /// The file is valid, but uses a part of its format that is not read.
    #[error(
        "this kind of {format} file is not read ({what}); save one channel with Deflate (ZIP) or no compression, as with `gdal_translate -b 1 FILE dem.tif`"
    )]
    Unsupported {
        /// What kind of file it is.
        format: HeightFormat,
        /// The part.
        what: String,
    },
    /// The file breaks the rules of its format.
    #[error("the {format} file is damaged ({what}); export or download it again")]
    Damaged {
        /// What kind of file it is.
        format: HeightFormat,
        /// What the decoder found.
        what: String,
    },
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> ReadError {
        ReadError::Unread { is_missing: error.kind() == io::ErrorKind::NotFound, why: error.to_string() }
    }
}

impl ReadError {
    /// The fault itself, in whichever file it lies.
    pub fn cause(&self) -> &ReadError {
        if let ReadError::Within(_, cause) = self { cause.cause() } else { self }
    }

    pub(super) fn within(self, name: &str) -> ReadError {
        ReadError::Within(name.into(), self.into())
    }

    pub(super) fn damaged(format: HeightFormat, what: impl ToString) -> ReadError {
        ReadError::Damaged { format, what: what.to_string().trim_end_matches('.').into() }
    }

    pub(super) fn unsupported(format: HeightFormat, what: impl ToString) -> ReadError {
        ReadError::Unsupported { format, what: what.to_string() }
    }

    pub(super) fn truncated(format: HeightFormat, bytes: &[u8]) -> ReadError {
        ReadError::Truncated { format, length: bytes.len() as u64 }
    }
}
