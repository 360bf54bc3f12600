//! Reading an image that a table names, and saying what is wrong with it.

use std::cell::RefCell;
use std::io;

use seamkit_contract::Stamp;
use seamkit_contract::deferred::in_the_decoders;
use seamkit_raster::{ByteOrder, Colours, HeightFormat, HeightImage, ReadError, ReadOptions, Source};

use super::repair::Samples;
use super::sha256;
use crate::file::images::{ByteOrderName, FirstRow, ImageKeys, Images};
use crate::file::problem::{Problem, span};
use crate::file::{Files, Import};
use crate::warning::Warning;

/// A table and a file's name, with its size, and whether it is big-endian and starts in the south.
pub(crate) type Reading = (&'static str, String, Option<[u32; 2]>, [bool; 2]);

/// Hands the files of one table to the reader, and notes each that is read.
struct Noting<'a> {
    files: &'a dyn Files,
    table: &'static str,
    imports: RefCell<Vec<Import>>,
}

impl Source for Noting<'_> {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        self.files.read(name).inspect(|bytes| {
            self.imports.borrow_mut().push(Import {
                table: self.table,
                name: name.into(),
                bytes: bytes.len() as u64,
                sha256: sha256(bytes),
            });
        })
    }

    fn size(&self, name: &str) -> Option<u64> {
        self.files.size(name)
    }

    /// Only an elevation has tiles, or a place and a unit to look up.
    fn list(&self, folder: &str) -> Vec<String> {
        if self.table == "elevation" { self.files.list(folder) } else { Vec::new() }
    }
}

impl Images<'_> {
    /// The image with its northern row first. At least one of its samples is no void.
    pub(super) fn read(&mut self, keys: &ImageKeys, options: ReadOptions) -> Result<HeightImage, Problem> {
        let (table, name, size, [is_big, is_flipped]) = keys.reading();
        let byte_order = if is_big { ByteOrder::Big } else { ByteOrder::Little };
        let source = Noting { files: self.files, table, imports: RefCell::default() };
        let image = (self.importer.decode)(&source, &name, &ReadOptions { size, byte_order, ..options });
        let mut image = image.map_err(|error| keys.explain(&error))?;
        let imports = source.imports.into_inner();
        // For a folder, `pixels` is the size of each tile.
        keys.check(&image, imports[0].name == name)?;
        image.mirror([false, is_flipped]);
        if image.format == HeightFormat::Raw && looks_swapped(&image) {
            self.warnings.push(Warning::ByteOrder { file: name });
        }
        self.imports
            .extend(imports.into_iter().filter(|import| self.importer.known.insert((table, import.name.clone()))));
        Ok(image)
    }

    /// Warns that the voids of an image are filled, if it has any.
    pub(super) fn note_voids(&mut self, keys: &ImageKeys, image: &HeightImage) {
        let voids = image.samples.iter().filter(|sample| sample.is_nan()).count();
        if voids > 0 {
            self.warnings.push(Warning::Voids {
                file: keys.file.get_ref().clone(),
                voids,
                samples: image.samples.len(),
            });
        }
    }

    /// The image from 0 (black) to 1 (white), with its voids filled. All who ask for it share its pixels.
    pub(crate) fn greys(&mut self, keys: &ImageKeys) -> Result<Stamp, Problem> {
        in_the_decoders(|| self.importer.greys.get(&keys.reading()).cloned().map_or_else(|| self.read_greys(keys), Ok))
    }

    fn read_greys(&mut self, keys: &ImageKeys) -> Result<Stamp, Problem> {
        let image = self.read(keys, ReadOptions { colours: Colours::NearlyGrey, ..ReadOptions::default() })?;
        self.note_voids(keys, &image);
        let full = image.full_scale.unwrap_or(1.0);
        if let Some([low, high]) = image.range().filter(|&[low, high]| low < -0.01 * full || high > 1.01 * full) {
            let why = format!("its samples run from {low} to {high}, and greys run from 0 to {full}");
            return Err(keys.refuse(why).help("save it as a grey PNG"));
        }
        let mut greys = Samples { width: image.width as usize, values: image.samples }.filled();
        greys.values.iter_mut().for_each(|sample| *sample = (*sample / full).clamp(0.0, 1.0));
        let greys = Stamp::new(greys.width, greys.values).map_err(|error| keys.refuse(error))?;
        Ok(self.importer.greys.entry(keys.reading()).or_insert(greys.named(keys.file.get_ref())).clone())
    }
}

impl ImageKeys<'_> {
    fn reading(&self) -> Reading {
        let is_big = self.how.byte_order.as_ref().is_some_and(|order| *order.get_ref() == ByteOrderName::Big);
        let size = self.how.pixels.as_ref().map(|pixels| pixels.get_ref().0);
        (self.table, self.file.get_ref().clone(), size, [is_big, self.how.first_row == Some(FirstRow::South)])
    }

    fn explain(&self, error: &ReadError) -> Problem {
        let (problem, name) = (self.refuse(error), self.file.get_ref());
        let is_raw = HeightFormat::of_name(name) == Some(HeightFormat::Raw);
        match *error.cause() {
            ReadError::Unread { .. } if name.contains(char::is_control) => problem.help("write `/` between folders, not `\\`"),
            ReadError::Unread { is_missing: true, .. } => {
                problem.help("check the path, which counts from the world file's folder")
            }
            ReadError::NotSquare { length, bits } => {
                let other = self.other_depth(length, bits, |count| [count.isqrt(); 2]).filter(|_| is_raw);
                other.unwrap_or(problem.help("if it is whole, add `pixels = [across, down]`"))
            }
            ReadError::WrongLength { length, size, bits, .. } => {
                let other = self.other_depth(length, bits, |_| size.map(u64::from)).filter(|_| is_raw);
                other.unwrap_or(problem.mark_any(span(&self.how.pixels)).help("correct `pixels`, or export the file again"))
            }
            ReadError::Colour { .. } if self.table == "elevation" => problem.help(
                "if its colours are packed heights, add `encoding = \"terrain-rgb\"` (Mapbox) or `encoding = \"terrarium\"`",
            ),
            ReadError::UnknownFormat if self.table == "map" => {
                self.refuse("it is no image that is read").help("export the painting as a PNG")
            }
            ReadError::NotPacked(_) => problem.help("remove `encoding`, or use the PNG tiles as they were published"),
            _ => problem,
        }
    }

    /// The problem of a RAW file that is whole with samples of other than so many bits. `size` is that of a count.
    fn other_depth(&self, length: u64, bits: u8, size: impl Fn(u64) -> [u64; 2]) -> Option<Problem> {
        let depths = [(4, "32-bit floats", "r32"), (2, "16 bits", "r16"), (1, "8 bits", "r8")];
        let fit = |(bytes, depth, ending): (u64, &str, &str)| {
            let [across, down] = size(length / bytes);
            ((across * down).checked_mul(bytes) == Some(length))
                .then(|| (format!("{across} by {down} samples of {depth}"), format!("`.{ending}` for {depth}")))
        };
        let (fits, endings): (Vec<_>, Vec<_>) = depths.into_iter().filter_map(fit).unzip();
        let why =
            format!("its name stands for {bits} bits a sample, but its {length} bytes are {}", fits.join(", or "));
        let help =
            format!("rename it to end in {}; or else give its true `pixels = [across, down]`", endings.join(" or "));
        (!fits.is_empty()).then(|| self.refuse(why).help(help))
    }

    fn check(&self, image: &HeightImage, is_one_file: bool) -> Result<(), Problem> {
        let HeightImage { width, height, format, .. } = *image;
        if let Some(pixels) =
            self.how.pixels.as_ref().filter(|pixels| is_one_file && pixels.get_ref().0 != [width, height])
        {
            let problem = Problem::at(pixels.span(), format!("`pixels` differs from the file's {width} by {height}"));
            return Err(problem.help("remove `pixels`, which only a file without a header needs"));
        }
        if let Some(order) = span(&self.how.byte_order).filter(|_| format != HeightFormat::Raw) {
            let message = format!("`byte_order` is for RAW files, and this one is {format}");
            return Err(Problem::at(order, message).help("remove it"));
        }
        let (why, help) = match self.table {
            "map" => ("it is wholly transparent", "export the layer that is painted"),
            _ => ("every sample is a void", "export an area with data"),
        };
        image.range().map(drop).ok_or_else(|| self.refuse(why).help(help))
    }
}

/// Whether 16-bit samples would be far smoother with their bytes exchanged.
fn looks_swapped(image: &HeightImage) -> bool {
    let roughness = |read: fn(u16) -> u16| -> u64 {
        let steps = image.samples.windows(2).map(|pair| read(pair[0] as u16).abs_diff(read(pair[1] as u16)));
        steps.map(u64::from).sum()
    };
    // Multiples of 256 are 8-bit levels that were widened.
    image.full_scale == Some(65535.0)
        && image.samples.iter().any(|&sample| sample as u16 & 0xff != 0)
        && roughness(|sample| sample) > 4 * roughness(u16::swap_bytes)
}
