//! The organic colour blend.
//!
//! Each block starts with a smooth share of the ground round it, taken at a point that noise has pushed aside. Noise of
//! its own then frays that share, and only the blocks that come close to the dominant one show. In contract 2, the
//! share, the fray and how close that is all follow from the kit's [`transition`].

use super::blend::{BlendInputs, FULL};
use super::transition;
use crate::block::Block;
use crate::field::Field;
use crate::kit::Habitat;
use crate::seed::Seed;
use crate::toolbox::Noise;
use crate::toolbox::math::{self, ramp, round};
use crate::units::{CHUNK_SIZE, metres};
use crate::version::Contract;

/// The furthest push, in metres. Under half a chunk, so that a pushed share reads only the 3x3 chunks.
pub(super) const PUSH: f32 = 31.0;
/// A push is a whole number of these steps a metre. Every share is then exact, whichever chunk works it out.
const PUSH_STEPS: f32 = 64.0;
/// A block's landforms keep its paint: its share doubles where it has moved the ground this many metres.
const LANDFORM: f32 = 1.2;

/// The weights of each of `painters`. The dominant block at a vertex has a part of [`FULL`] that is small enough for an
/// `f32` to hold a sum over all blocks in reach exactly: nine in contract 1, and 121 in contract 2.
pub(super) fn weights(inputs: &BlendInputs, painters: &[&Block]) -> Vec<Field> {
    let (window, grid) = (inputs.window, inputs.window.grid);
    let seed = window.base.seed().named("blend");
    let (in_chunk, has_transitions) = (inputs.local_grid(), window.base.contract() != Contract::One);
    let [x, z] = [("x", 0), ("z", 1)].map(|(axis, n)| {
        let local = Field::of_places(in_chunk, n);
        // Where the wide push is at its limit, it alone would leave a straight border.
        let wide = Noise::new(130.0).octaves(2).fill(seed.named(axis), grid);
        let tight = Noise::new(30.0).octaves(2).fill(seed.named(axis).nth(1), grid);
        let push = wide.zip(&tight, |wide, tight| 0.66 * math::clamp(2.0 * wide, -1.0, 1.0) + 0.34 * tight);
        local.zip(&push, |local, push| local + round(push * PUSH * PUSH_STEPS) as f32 / PUSH_STEPS)
    });
    // 1 on land and 0 at sea, changing over on the beach.
    let ashore = window.base.sea_level().map(|sea| (&inputs.height - metres(sea)).ramp(-0.5, 0.8));

    let claim = |block: &&Block| {
        let held = inputs.held_by(block).map(f32::from);
        let mut share = x.zip(&z, |x, z| {
            let ([x0, x1, x2], along_z) = (tents(x), tents(z));
            let row = |j: usize| along_z[j] * (x0 * held[3 * j] + x1 * held[3 * j + 1] + x2 * held[3 * j + 2]);
            row(0) + row(1) + row(2)
        });
        let description = block.recipe().description();
        if has_transitions {
            share = transition::share(inputs, block, share);
        }
        let (fray, own_seed) = fray(block, seed, has_transitions);
        let fray = fray.fill(own_seed, grid);
        share = share.zip(&fray, |share, fray| share * (1.0 + 0.8 * fray));
        if block.is_kin(inputs.own, window.base.contract()) {
            // This is exactly 1 on a seam, where the ground is the bare base.
            let bare = inputs.bare.as_ref().unwrap_or(&window.metres);
            share =
                share * inputs.height.zip(bare, |height, base| 1.0 + math::min((height - base).abs() / LANDFORM, 8.0));
        }
        match (&ashore, description.habitat) {
            (Some(ashore), Habitat::Land) => share * (ashore + 0.02),
            (Some(ashore), Habitat::Sea) => share * (1.02 - ashore),
            _ => share,
        }
    };
    let claims: Vec<Field> = painters.iter().map(claim).collect();
    // The greatest, unlike a sum of floats, is the same in any order.
    let leader = claims[1..].iter().fold(claims[0].clone(), |most, claim| most.max(claim));
    let weigh = |(claim, block): (&Field, &&Block)| {
        let (most, least) =
            if has_transitions { (FULL / 128.0, transition::threshold(block)) } else { (FULL / 16.0, 0.45) };
        claim.zip(&leader, |claim, leader| round(most * ramp(claim / leader, least, 1.0)) as f32)
    };
    claims.iter().zip(painters).map(weigh).collect()
}

/// The noise that frays a block's share, and its seed.
pub(super) fn fray(block: &Block, seed: Seed, has_transitions: bool) -> (Noise, Seed) {
    // Two blocks of one kit fray apart only if their knobs count too.
    let knobs = block.recipe().knobs().changed().filter(|(knob, _)| knob.name != "clearing");
    let own_seed = knobs.fold(seed.named(&block.recipe().description().name), |seed, (knob, value)| {
        seed.named(&format!("{}={value}", knob.name))
    });
    match has_transitions {
        true => (Noise::new(math::max(0.6 * transition::width(block), 60.0)).octaves(6).gain(0.75), own_seed),
        false => (Noise::new(60.0).octaves(5).gain(0.72), own_seed),
    }
}

/// The shares of the chunk before, this chunk and the one after, so many metres into a chunk.
#[inline(always)]
fn tents(metres: f32) -> [f32; 3] {
    let from_centre = metres / CHUNK_SIZE as f32 - 0.5;
    [math::max(-from_centre, 0.0), 1.0 - from_centre.abs(), math::max(from_centre, 0.0)]
}
