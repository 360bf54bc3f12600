//! Every pair of a catalogue, from each kit's two sides.
//!
//! A block that is built apart knows nothing of its neighbour. So at one place, the same side of a kit serves in every
//! pair, and n kits take 2n builds where their pairs would take 2n².

use rayon::prelude::*;
use seamkit_contract::{Blend, Contract, Pitch, Recipe};
use seamkit_report::seam_checks;

use super::atlas::{Atlas, Place};
use super::case::Case;
use super::scene::{Kind, Scene, Slot};
use crate::checks::{edge_base, seam_height, seam_mesh, seam_normal, seam_water, unless_faulty};
use crate::process::within;
use crate::struck::Struck;
use crate::survey::{Contact, Rim, build};
use crate::tally::Tally;

/// One seam, on either side of which every kit is built.
#[derive(Debug)]
pub(crate) struct Sides {
    pub(super) axis: Kind,
    pub(super) pitch: Pitch,
    pub(super) place: Place,
    /// Each kit at its setting, and whether it was chosen. A pair needs one that was.
    pub(super) kits: Vec<(Slot, bool)>,
}

impl Sides {
    /// A finding names the case of its pair, which builds the very same two chunks.
    pub(super) fn run(&self, atlas: &Atlas, struck: &Struck) -> Tally {
        let built: Vec<_> = self.kits.par_iter().map(|(kit, _)| self.sides_of(kit, atlas, struck)).collect();
        let (tallies, sides): (Vec<_>, Vec<_>) = built.into_iter().unzip();
        let kits = Vec::from_iter(self.kits.iter().zip(&sides).filter_map(|(kit, rims)| Some((kit, rims.as_ref()?))));
        let (base, mut tally) = (atlas.base(self.place), tallies.into_iter().fold(Tally::default(), Tally::merge));
        for &((first, is_chosen), [before, _]) in &kits {
            for &((second, _), [_, after]) in kits.iter().filter(|((_, is_too), _)| *is_chosen || *is_too) {
                // From contract 2 on, two such blocks are one, and have no seam.
                if std::ptr::eq(first, second) && self.place.contract != Contract::One {
                    continue;
                }
                let (seam, scene) = (Contact::new([before, after]), self.pair([first, second]));
                let (case, vertices) = (Case::Scene(scene.clone()).to_string(), seam.vertices().count() as u64);
                let context = scene.context(&case, &base);
                tally.seam(seam.kits().map(String::from), vertices, seam_height::largest_difference(&seam));
                tally.note(&seam_checks::SEAM_HEIGHT, &context, seam_height::inspect(&seam));
                tally.note(&seam_checks::SEAM_MESH, &context, seam_mesh::inspect(&seam));
                tally.note(&seam_checks::SEAM_NORMAL, &context, seam_normal::inspect(&seam));
                tally.note(&seam_checks::SEAM_WATER, &context, seam_water::inspect(&seam));
            }
        }
        tally
    }

    /// A kit's chunks before the seam and after it.
    fn sides_of(&self, kit: &Slot, atlas: &Atlas, struck: &Struck) -> (Tally, Option<[Rim; 2]>) {
        let (scene, base, mut tally) = (self.pair([kit, kit]), atlas.base(self.place), Tally::default());
        if struck.has(Recipe::name(&kit.recipe)) {
            return (tally, None);
        }
        let case = Case::Scene(scene.clone()).to_string();
        let context = scene.context(&case, &base);
        let rims = within(&context, || {
            let apart = scene.apart(&base, |_, _| false)?;
            let [before, after] = [0, 1].map(|n| &apart[n]);
            Ok([build::rim(before, before.extent().at)?, build::rim(after, after.extent().at)?])
        });
        let rims = unless_faulty(struck.noting(rims), &context, &mut tally);
        rims.iter().flatten().for_each(|rim| tally.note(&seam_checks::EDGE_BASE, &context, edge_base::inspect(rim)));
        (tally, rims)
    }

    fn pair(&self, slots: [&Slot; 2]) -> Scene {
        Scene::new(self.axis, [self.pitch; 2], self.place, Blend::Straight, slots.map(Slot::clone).into())
    }
}
