//! A colour image.

use std::fmt;

/// An sRGB image of 8 bits a channel, with at least one pixel.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    width: u32,
    height: u32,
    pixels: Vec<[u8; 3]>,
}

impl Picture {
    /// The picture with these `[r, g, b]` pixels, row by row from the top left.
    ///
    /// # Panics
    /// If there are no pixels, or not `width * height` of them.
    pub fn new(width: u32, height: u32, pixels: Vec<[u8; 3]>) -> Picture {
        let fits = !pixels.is_empty() && pixels.len() as u64 == u64::from(width) * u64::from(height);
        assert!(fits, "{} pixels do not make a picture of {width} by {height}", pixels.len());
        Picture { width, height, pixels }
    }

    /// Pixels across.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Pixels down.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Every `[r, g, b]`, at `y * width + x`.
    pub fn pixels(&self) -> &[[u8; 3]] {
        &self.pixels
    }

    /// The bytes of a PNG file. They depend on nothing but the pixels.
    pub fn to_png(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.encode(&mut bytes).expect("the pixels match the header, and writing to memory cannot fail");
        bytes
    }

    fn encode(&self, bytes: &mut Vec<u8>) -> Result<(), png::EncodingError> {
        let mut encoder = png::Encoder::new(bytes, self.width, self.height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
        // The default level takes seven times as long, for a file that is 3% smaller.
        encoder.set_deflate_compression(png::DeflateCompression::Level(1));
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        writer.finish()
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Picture").field("width", &self.width).field("height", &self.height).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_png_decodes_to_the_same_pixels() {
        let picture = Picture::new(3, 2, (0..6).map(|n| [n, 40 * n, 255 - n]).collect());
        let mut reader = png::Decoder::new(std::io::Cursor::new(picture.to_png())).read_info().unwrap();
        let mut bytes = [0; 18];
        let frame = reader.next_frame(&mut bytes).unwrap();
        assert_eq!((frame.width, frame.height), (3, 2));
        assert_eq!(bytes, picture.pixels().as_flattened());
    }

    #[test]
    #[should_panic(expected = "5 pixels do not make a picture of 3 by 2")]
    fn a_missing_pixel_is_refused() {
        Picture::new(3, 2, vec![[0; 3]; 5]);
    }
}
