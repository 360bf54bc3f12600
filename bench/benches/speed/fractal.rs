//! Fractal noise, beside `quick-noise` and `noise`.

use std::hint::black_box;

use noise::{MultiFractal, NoiseFn};
use quick_noise::simd::dispatch_simd;
use seamkit::{ChunkPos, Noise, Pitch, Seed};

use crate::run::Run;

const SIDE: usize = 129;
pub const SAMPLES: usize = SIDE * SIDE;
/// Samples across a cell of the finest octave, for every contender: 4 m at a pitch of 0.5 m.
const FINEST: f32 = 8.0;

pub fn beside_peers(run: &mut Run) {
    for octaves in [5, 11] {
        let name = format!("fractal noise, {octaves} octaves");
        if !run.wants(&name) {
            continue;
        }
        let noise = Noise::new(widest_cell(octaves) * Pitch::Half.metres()).octaves(octaves as u32);
        let fill = || noise.over_chunk(Seed::new(1), black_box(ChunkPos::new(3, 5)), Pitch::Half);
        let ours = run.seconds(&format!("seamkit-{octaves}"), fill);
        let mut out = vec![0.0; SAMPLES];
        let quick = run.seconds(&format!("quick-noise-{octaves}"), || quick_noise_grid(octaves, black_box(&mut out)));
        let plain = run.seconds(&format!("noise-{octaves}"), noise_crate(octaves));
        run.row(name, ours, String::new());
        run.row("  quick-noise, grid path", quick, format!("{:.2} times as long", quick / ours));
        run.row("  noise", plain, format!("{:.0} times as long", plain / ours));
    }
}

/// Fills a grid with the `noise` crate, each time that it is called.
pub fn noise_crate(octaves: usize) -> impl FnMut() {
    let frequency = 1.0 / f64::from(widest_cell(octaves));
    let (fbm, mut out) = (noise::Fbm::<noise::Perlin>::new(1).set_octaves(octaves), vec![0.0; SAMPLES]);
    let fbm = fbm.set_frequency(frequency);
    move || {
        for (index, value) in black_box(&mut out).iter_mut().enumerate() {
            *value = fbm.get([(index % SIDE) as f64, (index / SIDE) as f64]) as f32;
        }
    }
}

#[dispatch_simd(A)]
fn quick_noise_grid(octaves: usize, out: &mut [f32]) {
    let (grid, frequency) = (quick_noise::Grid::<2, A>::new(SIDE, SIDE), 1.0 / widest_cell(octaves));
    grid.builder::<quick_noise::Fbm, quick_noise::Perlin>().octaves(octaves).frequency(frequency).fill(out);
}

/// Samples across a cell of the widest octave.
fn widest_cell(octaves: usize) -> f32 {
    FINEST * (1 << (octaves - 1)) as f32
}
