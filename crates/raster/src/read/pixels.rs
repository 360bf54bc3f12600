//! From the pixels that a decoder finds to samples: greys, colours and voids, by one rule for every format.

use super::geo::{Georef, Sidecars};
use super::{Colours, Depth, HeightFormat, HeightImage, ReadError, ReadOptions, tiff};

/// The channels of a nearly grey pixel differ by no more than this share of white. A 16-bit BMP needs all of it.
const NEARLY_GREY: f64 = 8.0 / 255.0;
/// What tools write for a void, often without saying so.
const USUAL_VOIDS: [f64; 16] = [
    -2_147_483_648.0,
    -2_147_483_647.0,
    2_147_483_647.0,
    -999_999.0,
    -99_999.0,
    -32_768.0,
    -32_767.0,
    -32_766.0,
    -10_000.0,
    -9999.0,
    -999.0,
    9999.0,
    32_767.0,
    65_535.0,
    99_999.0,
    999_999.0,
];
/// One of those is a void only this far beyond all other samples, and an eighth of their range. A trench may be as deep.
const LEAST_GAP: f64 = 500.0;
/// A float so far from zero is a void.
const HUGE: f64 = 1e19;

/// An image that is being decoded, in any order.
pub(super) struct Pixels<'a> {
    pub size: [u32; 2],
    image: HeightImage,
    georef: Georef,
    options: &'a ReadOptions,
    /// The range of the stored values, less the usual voids.
    range: [f64; 2],
    /// The same with them.
    extremes: [f64; 2],
    /// Which pixels are wholly transparent. It is empty while none is.
    transparent: Vec<bool>,
    /// The alpha of each pixel of a painting, if it has any.
    alphas: Vec<u16>,
    /// One of those that is not grey.
    hidden_colour: Option<ReadError>,
    /// Whether bands that are not marked as colours have all held bytes, and the first pixel of them that is not grey.
    unmarked: (bool, Option<ReadError>),
}

impl<'a> Pixels<'a> {
    pub(super) fn new(
        format: HeightFormat,
        size: [u32; 2],
        depth: Depth,
        georef: Georef,
        options: &'a ReadOptions,
    ) -> Pixels<'a> {
        let image = HeightImage::new(format, size, depth, vec![0.0; size[0] as usize * size[1] as usize]);
        let range = [f64::INFINITY, f64::NEG_INFINITY];
        Pixels {
            size,
            image,
            georef,
            options,
            range,
            extremes: range,
            transparent: Vec::new(),
            alphas: Vec::new(),
            hidden_colour: None,
            unmarked: (true, None),
        }
    }

    /// The channels of a pixel of a picture: grey or red, green and blue, and perhaps alpha.
    pub(super) fn channels(&mut self, at: usize, channels: &[f64]) -> Result<(), ReadError> {
        if let [_, alpha] | [_, _, _, alpha] = *channels {
            self.alpha(at, alpha);
        }
        match *channels {
            [red, green, blue, ..] => self.colour(at, [red, green, blue]),
            _ => self.grey(at, channels[0]),
        }
    }

    pub(super) fn grey(&mut self, at: usize, value: f64) -> Result<(), ReadError> {
        if self.options.colours.is_itself() {
            return self.colour(at, [value; 3]);
        }
        if self.options.colours.is_packed() {
            return Err(ReadError::NotPacked("it has one channel".into()));
        }
        self.set(at, value);
        Ok(())
    }

    pub(super) fn colour(&mut self, at: usize, rgb @ [red, green, blue]: [f64; 3]) -> Result<(), ReadError> {
        let is_void = rgb.iter().all(|&channel| self.is_void(channel));
        let is_hidden = is_void || self.transparent.get(at) == Some(&true);
        let [least, most] = [red.min(green).min(blue), red.max(green).max(blue)];
        let packed = red * 65_536.0 + green * 256.0 + blue;
        let white = f64::from(self.image.full_scale.unwrap_or(0.0));
        let value = match self.options.colours {
            Colours::Grey | Colours::NearlyGrey => {
                let slack = if self.options.colours == Colours::Grey { 0.0 } else { NEARLY_GREY * white };
                if most - least > slack {
                    self.hidden_colour = Some(self.not_grey(at, rgb));
                    if !is_hidden {
                        return Err(self.not_grey(at, rgb));
                    }
                }
                return self.grey(at, red + green + blue - least - most);
            }
            Colours::Painted | Colours::Opaque => {
                rgb.iter().fold(0.0, |high, low| high * 256.0 + (low * 255.0 / white.max(255.0)).round())
            }
            // Black and white lie far beyond any ground, and are what tools fill with.
            _ if is_hidden || most == 0.0 || [least, most] == [255.0; 2] || packed.is_nan() => f64::NAN,
            _ if !are_bytes(rgb) => {
                return Err(ReadError::NotPacked("its channels are not whole numbers up to 255".into()));
            }
            Colours::TerrainRgb => (packed - 100_000.0) / 10.0,
            Colours::Terrarium => packed / 256.0 - 32_768.0,
        };
        self.keep(at, value, value as f32);
        Ok(())
    }

    /// Three bands that are not marked as colours. The first holds heights, unless they turn out to be colours after all.
    pub(super) fn bands(&mut self, at: usize, bands @ [first, second, third]: [f64; 3]) -> Result<(), ReadError> {
        if self.options.colours.is_packed() || self.options.colours.is_itself() {
            return self.colour(at, bands);
        }
        if !self.is_void(first) && !first.is_nan() {
            self.unmarked.0 &= are_bytes(bands);
            let spread = (first - second).abs().max((first - third).abs());
            if self.unmarked.1.is_none() && second.min(third) > 0.0 && spread > NEARLY_GREY * 255.0 {
                self.unmarked.1 = Some(self.not_grey(at, bands));
            }
        }
        self.grey(at, first)
    }

    /// Whether this is the file's own value for a void.
    pub(super) fn is_void(&self, value: f64) -> bool {
        self.georef.no_data.is_some_and(|void| void as f32 == value as f32)
    }

    /// Says how opaque a pixel is, before it gets its value.
    pub(super) fn alpha(&mut self, at: usize, alpha: f64) {
        if self.options.colours == Colours::Painted {
            self.alphas.resize(self.image.samples.len(), 0);
            self.alphas[at] = alpha as u16;
        } else if alpha == 0.0 && self.options.finds_voids {
            self.transparent.resize(self.image.samples.len(), false);
            self.transparent[at] = true;
        }
    }

    /// Makes a void of a pixel that has its value.
    pub(super) fn mask(&mut self, at: usize) {
        self.image.samples[at] = f32::NAN;
    }

    pub(super) fn finish(mut self, sidecars: Sidecars) -> Result<HeightImage, ReadError> {
        if let (true, Some(colour)) = std::mem::take(&mut self.unmarked) {
            return Err(colour);
        }
        if self.options.colours.is_itself() {
            return Ok(self.painting());
        }
        if self.options.colours.is_packed() {
            // What the file says of its bands is not about the heights that they hold together.
            self.georef = self.georef.in_metres();
        }
        // Some tools leave a channel at zero that they do not use for alpha.
        let is_all_hidden = !self.transparent.is_empty() && !self.transparent.contains(&false);
        let is_unused = is_all_hidden && self.image.range().is_some_and(|[low, high]| low < high);
        if let Some(colour) = self.hidden_colour.take().filter(|_| is_unused) {
            return Err(colour);
        }
        let hidden = self.image.samples.iter_mut().zip(&self.transparent).filter(|(_, hidden)| **hidden && !is_unused);
        hidden.for_each(|(sample, _)| *sample = f32::NAN);
        if let Some((name, bytes)) = sidecars.mask()? {
            let options = self.options;
            tiff::read_mask(&bytes, &mut self, options).map_err(|error| error.within(&name))?;
        }
        if self.georef.holds_heights || self.georef.applied.is_some() {
            self.image.full_scale = None;
        }
        let voids = self.untagged_voids();
        let is_void = |sample: &&mut f32| sample.is_infinite() || voids.contains(sample);
        self.image.samples.iter_mut().filter(is_void).for_each(|sample| *sample = f32::NAN);
        self.georef.apply(&mut self.image, self.options.height_unit);
        Ok(self.image)
    }

    /// The image, less what is faint. A layer may be faint all over, and an alpha that is not used may be zero all over.
    fn painting(mut self) -> HeightImage {
        let most = self.alphas.iter().copied().max().unwrap_or_default();
        let is_blank = most == 0 && self.range[0] == self.range[1];
        let pixels = self.image.samples.iter_mut().zip(&self.alphas);
        pixels.filter(|&(_, &alpha)| is_blank || alpha < most.div_ceil(2)).for_each(|(sample, _)| *sample = f32::NAN);
        self.image
    }

    /// The samples that the usual values for a void have become, where those are no heights of this image.
    fn untagged_voids(&self) -> Vec<f32> {
        if !self.options.finds_voids || self.image.full_scale.is_some() {
            return Vec::new();
        }
        let [low, high] = self.range;
        let gap = LEAST_GAP.max((high - low) / 8.0);
        let is_apart = |&void: &f64| if low > high { void < -999.0 } else { void < low - gap || void > high + gap };
        let is_there = |void: &f64| (self.extremes[0]..=self.extremes[1]).contains(void);
        USUAL_VOIDS.into_iter().filter(is_apart).filter(is_there).map(|void| self.scaled(void)).collect()
    }

    fn set(&mut self, at: usize, value: f64) {
        let is_void = self.is_void(value) || self.options.finds_voids && value.abs() >= HUGE;
        let value = if is_void { f64::NAN } else { value };
        self.keep(at, value, self.scaled(value));
    }

    fn keep(&mut self, at: usize, stored: f64, sample: f32) {
        let [low, high] = self.range;
        if (stored < low || stored > high) && self.transparent.get(at) != Some(&true) {
            self.extremes = [self.extremes[0].min(stored), self.extremes[1].max(stored)];
            if !USUAL_VOIDS.contains(&stored) {
                self.range = [low.min(stored), high.max(stored)];
            }
        }
        self.image.samples[at] = sample;
    }

    fn scaled(&self, value: f64) -> f32 {
        self.georef.applied.map_or(value, |[factor, offset]| value * factor + offset) as f32
    }

    fn not_grey(&self, at: usize, rgb: [f64; 3]) -> ReadError {
        let width = self.size[0] as usize;
        ReadError::Colour { at: [(at % width) as u32, (at / width) as u32], rgb: rgb.map(|channel| channel as f32) }
    }
}

fn are_bytes(values: [f64; 3]) -> bool {
    values.iter().all(|&value| f64::from(value as u8) == value)
}
