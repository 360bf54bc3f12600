//! Scatter: spacing, ownership, the ground under it, and its ranking.

use std::collections::{BTreeMap, BTreeSet};

use seamkit_contract::prelude::*;
use seamkit_contract::{Base, BaseSettings, Blend, Chunk, ChunkPos, Instance, Pitch, Recipe, Rivers};
use seamkit_world::{Extent, Mesh, Placement, Shading, World};

const SPACING: f32 = 3.0;

/// Hilly ground with one layer on it, as the test shapes that.
struct Orchard(&'static str, fn(Layer) -> Layer);

impl Kit for Orchard {
    fn describe(&self) -> Description {
        Description::new(self.0, "For tests").knob(Knob::number("density", 0.0..=1000.0, 400.0, "Trees a hectare"))
    }
    fn features(&self, _: &Knobs) -> Vec<Feature> {
        vec![Feature::new("hills", |patch| patch.noise(Noise::new(14.0)) * 2.0)]
    }
    fn paint(&self, _: &Knobs, ground: &Ground) -> Paint {
        Paint::new(Surface::Grass, rgb(0)).over(Surface::Rock, rgb(0), ground.noise(Noise::new(20.0)).ramp(0.0, 0.01))
    }
    fn scatter(&self, knobs: &Knobs) -> Vec<Layer> {
        vec![(self.1)(Layer::new("trees", Model::Broadleaf, knobs.number("density"), SPACING).slope(0.0..=99.0))]
    }
}

fn orchard(shape: fn(Layer) -> Layer) -> Recipe {
    Recipe::new(Orchard("orchard", shape)).unwrap()
}

/// Blocks of 2x2 chunks in a row from `at`, on a base with no water but a sea at this level.
fn row(recipes: &[Recipe], at: ChunkPos, pitch: Pitch, sea_level: Option<f32>) -> World {
    let mut settings = BaseSettings::new(3);
    (settings.sea_level, settings.rivers) = (sea_level, Rivers::NONE);
    let place = |(n, recipe): (usize, &Recipe)| {
        Placement::new(recipe.clone(), Extent::new(at.offset(2 * n as i32, 0), [2, 2]), pitch)
    };
    World::from_blocks(Base::new(settings).unwrap(), recipes.iter().enumerate().map(place).collect()).unwrap()
}

fn lone(recipe: Recipe) -> World {
    row(&[recipe], ChunkPos::new(0, 0), Pitch::One, None)
}

fn chunks(world: &World) -> Vec<Chunk> {
    world.chunks().map(|pos| world.chunk(pos).unwrap()).collect()
}

/// Each instance with its kit and its place in the world.
fn instances(world: &World) -> Vec<(String, Point, Instance)> {
    let of = |chunk: Chunk| {
        let origin = chunk.pos.origin();
        chunk.scatter.into_iter().flat_map(move |list| {
            list.instances
                .into_iter()
                .map(move |it| (list.kit.clone(), origin.offset(it.position[0], it.position[2]), it))
        })
    };
    chunks(world).into_iter().flat_map(of).collect()
}

fn apart(a: Point, b: Point) -> f32 {
    let [dx, dz] = a.relative_to(b);
    math::length(dx, dz)
}

#[test]
fn spacing_holds_and_no_id_repeats_across_chunks_and_blocks_near_and_far() {
    let recipes = [orchard(|it| it), orchard(|it| it).with("density", 250).unwrap()];
    for at in [ChunkPos::new(-2, -1), ChunkPos::new(ChunkPos::LIMIT - 3, -ChunkPos::LIMIT)] {
        for blend in [Blend::Straight, Blend::Organic, Blend::None] {
            let all = instances(&row(&recipes, at, Pitch::Two, None).with_blend(blend));
            assert!(all.len() > 900);
            assert_eq!(all.iter().map(|(.., it)| it.id).collect::<BTreeSet<_>>().len(), all.len());
            assert!(
                all.iter().enumerate().all(|(n, (_, a, _))| all[..n].iter().all(|(_, b, _)| apart(*a, *b) >= SPACING))
            );
        }
    }
}

#[test]
fn the_density_is_as_asked_and_more_only_adds() {
    let ids = |density: i32| -> BTreeSet<u64> {
        instances(&lone(orchard(|it| it).with("density", density).unwrap())).iter().map(|(.., it)| it.id).collect()
    };
    let (sparse, dense) = (ids(150), ids(400));
    assert!(sparse.is_subset(&dense));
    assert!((dense.len() as f32 / (400.0 * 1.6384) - 1.0).abs() < 0.1, "{}", dense.len());
}

#[test]
fn instances_stand_on_the_triangles_and_keep_their_place_at_every_pitch() {
    let mut places = BTreeMap::new();
    for pitch in Pitch::ALL {
        let chunk = row(&[orchard(|it| it)], ChunkPos::new(0, 0), pitch, None).chunk(ChunkPos::new(1, 0)).unwrap();
        let mesh = Mesh::ground(&chunk, Shading::Smooth);
        for Instance { id, position: [x, y, z], .. } in chunk.scatter[0].instances.iter().copied() {
            let height = mesh.triangles().find_map(|corners| {
                let [a, b, c] = corners.map(|index| mesh.positions[index]);
                let area = |p: [f32; 3], q: [f32; 3]| (p[2] - z) * (q[0] - x) - (p[0] - x) * (q[2] - z);
                let [u, v, w] = [area(b, c), area(c, a), area(a, b)];
                (u >= 0.0 && v >= 0.0 && w >= 0.0).then(|| (u * a[1] + v * b[1] + w * c[1]) / (u + v + w))
            });
            assert!((height.unwrap() - y).abs() < 1e-4);
            assert_eq!(*places.entry(id).or_insert([x, z]), [x, z]);
        }
        assert_eq!(places.len(), chunk.scatter[0].instances.len());
    }
}

#[test]
fn each_filter_holds() {
    let all = instances(&lone(orchard(|it| it))).len();
    let filtered = |shape, holds: &dyn Fn(&Chunk, [f32; 3]) -> bool| {
        let chunks = chunks(&lone(orchard(shape)));
        let kept = chunks.iter().flat_map(|chunk| {
            chunk.scatter.iter().flat_map(|list| &list.instances).map(move |it| holds(chunk, it.position))
        });
        let kept: Vec<bool> = kept.collect();
        assert!(kept.len() > all / 20 && kept.len() < all * 19 / 20, "{} of {all}", kept.len());
        assert!(!kept.contains(&false));
    };
    let vertex = |[x, _, z]: [f32; 3]| (z + 0.5) as usize * 65 + (x + 0.5) as usize;
    filtered(|it| it.on(&[Surface::Rock]), &|chunk, at| chunk.surfaces[vertex(at)].dominant() == Surface::Rock);
    filtered(|it| it.slope(0.0..=0.15), &|chunk, at| chunk.normals[vertex(at)][1] > 0.95);
    filtered(|it| it.mask(|ground| ground.feature("hills").ramp(0.5, 0.6)), &|chunk, at| {
        chunk.heights[vertex(at)] > chunk.base[vertex(at)]
    });
}

#[test]
fn water_and_altitude_part_the_land_from_the_sea() {
    let origin = ChunkPos::new(0, 0);
    let sea: f32 = lone(orchard(|it| it)).base().height_at(Point::new(64.0, 64.0)).to_num();
    let heights = |shape| -> Vec<f32> {
        let found = instances(&row(&[orchard(shape)], origin, Pitch::One, Some(sea)));
        assert!(found.len() > 10);
        found.iter().map(|(.., it)| it.position[1] - sea).collect()
    };
    assert!(heights(|it| it).iter().all(|&above| above > 0.0));
    assert!(heights(|it| it.in_water(0.3..=1.0)).iter().all(|above| (-1.001..=-0.299).contains(above)));
    assert!(heights(|it| it.altitude(0.3..=1.0)).iter().all(|above| (0.299..=1.001).contains(above)));
}

#[test]
fn a_clearing_is_clear() {
    let all = instances(&lone(orchard(|it| it).with("clearing", 50).unwrap()));
    let nearest = all.iter().map(|(_, point, _)| apart(*point, Point::new(64.0, 64.0))).fold(f32::MAX, f32::min);
    assert!((25.0..50.0).contains(&nearest), "{nearest}");
}

#[test]
fn kits_mingle_across_a_border_as_their_colours_do() {
    let recipes = [orchard(|it| it), Recipe::new(Orchard("grove", |it| it)).unwrap()];
    let strays = |blend| -> Vec<f64> {
        let all = instances(&row(&recipes, ChunkPos::new(-2, 0), Pitch::One, None).with_blend(blend));
        all.iter()
            .filter(|(kit, point, _)| (kit == "grove") == (point.x < 0))
            .map(|(_, point, _)| point.metres()[0].abs())
            .collect()
    };
    let straight = strays(Blend::Straight);
    assert!(straight.len() > 10 && straight.iter().all(|&metres| metres < 14.5));
    assert!(strays(Blend::None).is_empty());
}

#[test]
fn every_fourth_and_every_sixteenth_is_an_even_thinning() {
    for chunk in chunks(&lone(orchard(|it| it))) {
        for every in [4, 16] {
            let quarters = |step: usize| {
                let mut counts = [0_usize; 4];
                for it in chunk.scatter[0].instances.iter().step_by(step) {
                    counts[usize::from(it.position[0] >= 32.0) + 2 * usize::from(it.position[2] >= 32.0)] += 1;
                }
                counts
            };
            assert!(
                quarters(every).iter().zip(quarters(1)).all(|(&thinned, all)| (thinned * every).abs_diff(all) < every)
            );
        }
    }
}

#[test]
fn a_full_lean_follows_the_ground_and_none_stays_upright() {
    let ups = |shape| {
        let chunk = lone(orchard(shape)).chunk(ChunkPos::new(0, 0)).unwrap();
        let up = |it: &Instance| {
            let ([x, y, z, w], [at_x, height, at_z]) = (it.rotation, it.position);
            assert!((x * x + y * y + z * z + w * w - 1.0).abs() < 1e-5);
            let up = [2.0 * (x * y - w * z), 1.0 - 2.0 * (x * x + z * z), 2.0 * (y * z + w * x)];
            // How far the up axis is from square to a short step over the ground.
            let step = [0.002, chunk.height_at(at_x + 0.002, at_z + 0.002).unwrap() - height, 0.002];
            (up[1], (up[0] * step[0] + up[1] * step[1] + up[2] * step[2]).abs() / 0.002)
        };
        chunk.scatter[0].instances.iter().map(up).collect::<Vec<_>>()
    };
    assert!(ups(|it| it.lean(0.0)).iter().all(|&(y, _)| y == 1.0));
    assert!(ups(|it| it.lean(1.0)).iter().all(|&(y, skew)| y < 1.0 && skew < 0.01));
}

#[test]
fn a_flawed_layer_is_refused_by_name() {
    let block = Placement::new(orchard(|it| it.lean(2.0)), Extent::new(ChunkPos::new(0, 0), [1, 1]), Pitch::One);
    let error = World::from_blocks(Base::from_seed(0), vec![block]).unwrap_err().to_string();
    assert!(error.contains("layer `trees`: its lean is 2, and must be from 0 to 1"), "{error}");
}

#[test]
fn the_chunks_of_a_block_hold_what_it_would_hold_uncut() {
    // Nothing but the lattice decides here, so an instance that a border cut off would be missed.
    let recipe = orchard(|it| it);
    let places = |world: &World| {
        let all =
            Vec::from_iter(instances(world).into_iter().map(|(_, at, it)| (it.id, at.metres().map(f64::to_bits))));
        assert_eq!(all.iter().map(|(id, _)| id).collect::<BTreeSet<_>>().len(), all.len());
        BTreeSet::from_iter(all)
    };
    let whole = lone(recipe.clone());
    let alone = |pos| {
        let block = Placement::new(recipe.clone(), Extent::new(pos, [1, 1]), Pitch::One);
        places(&World::from_blocks(Base::new(whole.base().settings().clone()).unwrap(), vec![block]).unwrap())
    };
    assert_eq!(places(&whole), whole.chunks().flat_map(alone).collect());

    // And as many stand within a spacing of a chunk line as on any other ground.
    let all = instances(&row(&vec![recipe.clone(); 6], ChunkPos::new(-6, -1), Pitch::Four, None));
    for axis in 0..2 {
        let on_line = |at: &Point| (at.metres()[axis] + 3.0).rem_euclid(64.0) < 6.0;
        let share = all.iter().filter(|(_, at, _)| on_line(at)).count() as f64 / all.len() as f64;
        assert!((0.85..1.15).contains(&(share * 64.0 / 6.0)), "{share}");
    }
}
