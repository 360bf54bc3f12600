//! One coat of a paint, with its mask packed small.

use multiversion::multiversion;

use crate::colour::Colour;
use crate::field::Field;
use crate::material::MaterialName;
use crate::toolbox::math;

pub(crate) struct Coat {
    /// With none, it only colours what is there.
    pub material: Option<MaterialName>,
    /// With none, it only takes the place of the other materials of its surface.
    pub colour: Option<Colour>,
    /// The samples of the mask that it was made from.
    pub len: usize,
    /// Where the mask was first not finite, and its value there.
    pub flaw: Option<(usize, f32)>,
    /// The runs in which it shows, from 0 to `u16::MAX`.
    pub runs: Vec<[u16; Coat::RUN]>,
    /// For each run of the mask, its place in `runs`.
    pub places: Vec<Option<usize>>,
}

impl Coat {
    /// Samples to a run.
    pub(crate) const RUN: usize = 256;

    pub(super) fn new(material: Option<MaterialName>, colour: Option<Colour>, mask: &Field) -> Coat {
        let mut coat = Coat { material, colour, len: mask.count(), flaw: None, runs: Vec::new(), places: Vec::new() };
        if mask.even() != Some(0.0) && !pack(mask, &mut coat) {
            coat.flaw = mask.first_beyond(f32::MAX).map(|index| (index, mask[index]));
        }
        coat
    }

    /// The run of the mask from `start`, unless the coat does not show in it.
    #[inline(always)]
    pub(crate) fn run(&self, start: usize) -> Option<&[u16; Coat::RUN]> {
        Some(&self.runs[(*self.places.get(start / Coat::RUN)?)?])
    }
}

/// Packs a mask into a coat, and says whether all of it was finite.
#[multiversion(targets("x86_64+avx512bw+avx512vl", "x86_64+avx2"))]
fn pack(mask: &[f32], coat: &mut Coat) -> bool {
    coat.runs.reserve_exact(mask.len().div_ceil(Coat::RUN));
    coat.places.reserve_exact(mask.len().div_ceil(Coat::RUN));
    let (mut run, mut largest) = ([0; Coat::RUN], 0);
    for values in mask.chunks(Coat::RUN) {
        // Most masks are 0 over much of a chunk.
        if values[0] == 0.0 && values.iter().fold(0, |any, value| any | value.to_bits()) << 1 == 0 {
            coat.places.push(None);
            continue;
        }
        let mut shows = 0;
        for (packed, &value) in run.iter_mut().zip(values) {
            let rounded = math::round(math::clamp(value, 0.0, 1.0) * f32::from(u16::MAX));
            (*packed, shows, largest) = (rounded as u16, shows | rounded, value.abs().to_bits().max(largest));
        }
        coat.places.push((shows != 0).then_some(coat.runs.len()));
        if shows != 0 {
            coat.runs.push(run);
        }
    }
    largest <= f32::MAX.to_bits()
}
