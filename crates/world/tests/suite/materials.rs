//! Material weights: they divide their surfaces', are the same on both sides of every edge, and answer queries.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use proptest::prelude::*;
use seamkit_contract::prelude::*;
use seamkit_contract::{Base, BaseSettings, Blend, Chunk, ChunkPos, Edit, Pitch, Recipe, Road, Side};
use seamkit_world::{EdgeWatch, Extent, Placement, Terrain, World};

use crate::strategies::config;

const NAMES: [&str; 7] = ["moss", "hay", "mud", "slag", "grass", "dirt", "lava"];

/// It paints a dozen coats that follow from a cosmetic knob. The two kits have unlike materials of one name.
struct Patchwork(&'static str);

impl Kit for Patchwork {
    fn describe(&self) -> Description {
        let own = [Surface::Grass, Surface::Grass, Surface::Dirt, Surface::Lava].into_iter().zip(NAMES);
        let own = own.map(|(surface, name)| {
            Material::new(name, surface).scale(if name == "hay" { self.0.len() as f32 } else { 2.0 })
        });
        own.fold(Description::new(self.0, ""), Description::material)
            .knob(Knob::whole("style", 0..=999, 0, "").cosmetic())
    }

    fn features(&self, _: &Knobs) -> Vec<Feature> {
        vec![Feature::new("hills", |patch| patch.noise(Noise::new(30.0)) * 3.0)]
    }

    fn paint(&self, knobs: &Knobs, ground: &Ground) -> Paint {
        let style = Seed::new(knobs.number("style") as u64);
        let name = |n: u64| NAMES[style.nth(n).bits() as usize % NAMES.len()];
        (1..12).fold(Paint::new(name(0), rgb(0x406020)), |paint, n| {
            // Some coats miss whole chunks, some are faint, and some hide all that is under them.
            let [size, lift, gain] = [1, 2, 3].map(|part| style.nth(n).nth(part).unit());
            let mask = (ground.noise(Noise::new(8.0 + 150.0 * size)) + (lift - 0.7)) * (9.0 * gain * gain * gain);
            if n % 3 == 0 { paint.swap(name(n), mask) } else { paint.over(name(n), rgb(0x806040), mask) }
        })
    }
}

static BASES: LazyLock<[std::sync::Arc<Base>; 2]> = LazyLock::new(|| {
    [Contract::One, Contract::Two].map(|contract| {
        let mut settings = BaseSettings::new(1);
        (settings.contract, settings.land.scale) = (contract, if contract == Contract::One { 1.0 } else { 0.1 });
        Base::new(settings).unwrap().into()
    })
});

fn weights_at(chunk: &Chunk, index: usize) -> Vec<(u64, u8)> {
    chunk.materials().map(|it| (it.id(), it.at(index))).filter(|&(_, weight)| weight > 0).collect()
}

proptest! {
    #![proptest_config(config(24, "materials"))]

    #[test]
    fn weights_sum_to_their_surfaces_and_agree_on_every_shared_vertex(
        blocks in prop::array::uniform4((any::<bool>(), 0..999, prop::sample::select(&Pitch::ALL[1..]))),
        (contract, is_organic, is_kin) in (0..2_usize, any::<bool>(), any::<bool>()),
    ) {
        let placement = |(n, &(is_other, style, pitch)): (usize, &(bool, i32, Pitch))| {
            let kit = Recipe::new(Patchwork(if is_other && !is_kin { "quilt" } else { "rag" })).unwrap();
            let extent = Extent::new(ChunkPos::new([-2, 0][n % 2], n as i32 / 2), [2, 1]);
            Placement::new(kit.with("style", f64::from(style)).unwrap(), extent, if is_kin && n < 3 { Pitch::Two } else { pitch })
        };
        let world = World::from_blocks(BASES[contract].clone(), blocks.iter().enumerate().map(placement).collect());
        let mut world = world.unwrap().with_blend(if is_organic { Blend::Organic } else { Blend::Straight });
        let mut road = Road::new([Point::new(-100.0, 50.0), Point::new(100.0, 80.0)]);
        (road.grade, road.material) = (2.0, Some("slag".into()));
        world.add_edit(Edit::Road(road)).unwrap();

        let (mut watch, mut known, mut mixed) = (EdgeWatch::new(&world), BTreeMap::new(), 0);
        for chunk in world.chunks().map(|pos| world.chunk(pos).unwrap()) {
            watch.admit(&chunk).unwrap();
            for (index, surfaces) in chunk.surfaces.iter().enumerate() {
                let mut sums = [0; Surface::ALL.len()];
                chunk.materials().for_each(|it| sums[it.material().surface as usize] += u32::from(it.at(index)));
                prop_assert!(Surface::ALL.iter().all(|&it| sums[it as usize] == u32::from(surfaces.get(it))));
            }
            prop_assert!(chunk.materials().all(|it| (0..chunk.surfaces.len()).any(|index| it.at(index) > 0)));
            for index in Side::ALL.into_iter().flat_map(|side| chunk.edge(side)) {
                let (at, weights) = (chunk.point(index), weights_at(&chunk, index));
                mixed += usize::from(weights.len() > Surface::ALL.iter().filter(|&&it| chunk.surfaces[index].get(it) > 0).count());
                prop_assert_eq!(&*known.entry((at.x, at.z)).or_insert(weights.clone()), &weights, "at {}", at);
            }
        }
        prop_assert!(watch.compared() == 10 && mixed > 0);
    }
}

/// It swaps its grass for moss by a mask.
struct Mossy(fn(&Ground) -> Field);

impl Kit for Mossy {
    fn describe(&self) -> Description {
        Description::new("mossy", "").material(Material::new("moss", Surface::Grass))
    }

    fn features(&self, _: &Knobs) -> Vec<Feature> {
        Vec::new()
    }

    fn paint(&self, _: &Knobs, ground: &Ground) -> Paint {
        let grass = Paint::new(Surface::Grass, rgb(0x406020));
        grass.over(Surface::Rock, rgb(0x808080), ground.constant(0.4)).swap("moss", self.0(ground))
    }
}

fn mossy(mask: fn(&Ground) -> Field) -> World {
    let block =
        Placement::new(Recipe::new(Mossy(mask)).unwrap(), Extent::new(ChunkPos::new(0, 0), [2, 1]), Pitch::Four);
    World::from_blocks(BASES[0].clone(), vec![block]).unwrap()
}

#[test]
fn a_query_gives_the_chief_material_of_the_chief_surface() {
    let terrain = Terrain::new(mossy(|ground| ground.each(|it| it.point().metres()[0] as f32 / 128.0)));
    // The rock has more weight than either, and less than the two together.
    let names = [60.0, 68.0].map(|x| terrain.material(x, 9.0).unwrap().unwrap().name.clone());
    assert_eq!(names, ["grass", "moss"]);
    let probe = terrain.probe(98.0, 9.0).unwrap().unwrap();
    let shares = Vec::from_iter(probe.materials().map(|(it, share)| (&*it.name, (100.0 * share).round())));
    assert_eq!((shares, &*probe.material().name), (vec![("grass", 14.0), ("moss", 46.0), ("rock", 40.0)], "moss"));
    assert_eq!(terrain.material(-1.0, 9.0).unwrap(), None);
}

#[test]
fn chunks_that_differ_only_in_their_materials_do_not_join() {
    let world = mossy(|ground| ground.constant(f32::from(ground.each(|it| it.point().metres()[0] as f32)[0] > 9.0)));
    let mut watch = EdgeWatch::new(&world);
    let open = world.chunks().find_map(|pos| watch.admit(&world.chunk(pos).unwrap()).err()).unwrap();
    assert_eq!(
        (open.quantity, open.values),
        ("material", ["grass 153, rock 102", "moss 153, rock 102"].map(String::from))
    );
    let terrain = Terrain::new(world);
    assert!(
        terrain.height(9.0, 9.0).is_ok() && terrain.height(99.0, 9.0).unwrap_err().to_string().contains("material")
    );
}
