//! Faults that no kit can cause, made by corrupting what was built.

use seamkit_contract::{Base, Brush, ChunkPos, Edit, Fault, Height, Pitch, Point, RiverPoint, Side, rgb};
use seamkit_world::{Extent, Mesh, Placement, World};

use super::{Built, Contact, Rim, Survey};
use crate::checks::seam_height;

/// The chunk that is corrupted. It has its own block to the west, and other blocks to the east, south and south-east.
const VICTIM: ChunkPos = ChunkPos::new(-1, -1);

/// The ids of the checks that a corruption trips.
fn tripped(corrupt: impl Fn(&mut Built) + Sync) -> Vec<&'static str> {
    let (kits, base) = (seamkit_kits::bundled(), std::sync::Arc::new(Base::from_seed(3)));
    let blocks = [("forest", -2, -1, 2), ("reef", 0, -1, 1), ("reef", -2, 0, 2), ("forest", 0, 0, 1)];
    let blocks = blocks.map(|(kit, x, z, width)| {
        Placement::new(kits.get(kit).unwrap(), Extent::new(ChunkPos::new(x, z), [width, 1]), Pitch::Four)
    });
    let world = World::from_blocks(base.clone(), blocks.to_vec()).unwrap();
    let apart = blocks.map(|block| World::from_blocks(base.clone(), vec![block]).unwrap());
    let build = |pos| {
        let mut built = Built::new(&world, &apart, pos)?.with_levels();
        if pos == VICTIM {
            corrupt(&mut built);
        }
        Ok(built)
    };
    ids(&world, &build)
}

pub(super) fn ids(world: &World, build: &(dyn Fn(ChunkPos) -> Result<Built, Fault> + Sync)) -> Vec<&'static str> {
    let survey = Survey { world, build, case: &|_| String::new(), struck: &Default::default() };
    let report = survey
        .run(&world.chunks().collect::<Vec<_>>(), &[])
        .report(&crate::reproduce::Reproduce::by_flag(String::new()));
    let mut ids: Vec<_> = report.findings.iter().map(|finding| finding.check.id).collect();
    ids.dedup();
    ids
}

fn middle(built: &Built, side: Side) -> usize {
    built.joined.chunk.edge(side).nth(8).unwrap()
}

fn nudge(value: &mut f32) {
    *value = value.next_up();
}

#[test]
fn sound_chunks_trip_nothing() {
    assert_eq!(tripped(|_| {}), [""; 0]);
}

#[test]
fn a_step_is_shown_where_it_is_tallest_and_blamed_on_the_side_that_left_the_base() {
    let file = "pitch = 4\nblock = [{ kit = 'moon', at = [0, 0] }, { kit = 'reef', at = [1, 0] }]";
    let world = World::from_toml(file, "world.toml", &seamkit_kits::bundled()).unwrap();
    let [west, mut east] = [0, 1].map(|x| Built::new(&world, &[], ChunkPos::new(x, 0)).unwrap().joined);
    east.chunk.heights[3 * 17] += Height::DELTA;
    east.chunk.heights[5 * 17] -= Height::ONE;
    let rims = [&west, &east].map(|it| Rim::new(it, None, &it.chunk.base));
    let flaw = seam_height::inspect(&Contact::new(rims.each_ref())).unwrap();
    assert_eq!((flaw.at, flaw.culprit.as_deref()), (Point::new(64.0, 20.0), Some("reef")));
}

#[test]
fn the_last_bit_of_a_mesh_position_is_a_crack() {
    for (side, axis) in [(Side::East, 0), (Side::East, 1), (Side::South, 1), (Side::South, 2)] {
        let corrupt = |built: &mut Built| {
            let index = middle(built, side);
            nudge(&mut built.apart.as_mut().unwrap().mesh.positions[index][axis]);
        };
        assert_eq!(tripped(corrupt), ["seam-mesh"]);
    }
}

#[test]
fn each_attribute_is_compared_on_seams_and_chunk_lines() {
    type Corruption = fn(&mut Built, usize);
    let corruptions: [(&str, Corruption); 4] = [
        ("seam-normal", |built, index| nudge(&mut built.joined.mesh.normals[index][1])),
        ("seam-colour", |built, index| built.joined.mesh.colours[index].b ^= 1),
        ("seam-colour", |built, index| {
            let surfaces = &mut built.joined.chunk.surfaces;
            surfaces[index] = *surfaces.iter().find(|&&other| other != surfaces[index]).unwrap();
        }),
        ("seam-water", |built, index| built.joined.chunk.water[index] += Height::DELTA),
    ];
    for (on_seam, corrupt) in corruptions {
        for (side, id) in [(Side::East, on_seam), (Side::South, on_seam), (Side::West, "chunk-line")] {
            assert_eq!(tripped(|built| corrupt(built, middle(built, side))), [id], "{side:?}");
        }
    }
}

#[test]
fn a_corner_is_compared_across_both_diagonals() {
    let south_east = |built: &mut Built| built.joined.mesh.colours.last_mut().unwrap().r ^= 1;
    assert_eq!(tripped(south_east), ["seam-colour", "corner"]);
    let south_west = |built: &mut Built| nudge(&mut built.joined.mesh.normals[16 * 17][0]);
    assert_eq!(tripped(south_west), ["seam-normal", "corner", "chunk-line"]);
}

#[test]
fn a_flat_face_must_be_there_in_place_and_in_colour() {
    let recolour = |built: &mut Built| built.flat.as_mut().unwrap().colours.fill(rgb(0xff00ff));
    let lift = |built: &mut Built| nudge(&mut built.flat.as_mut().unwrap().positions.last_mut().unwrap()[1]);
    let remove = |built: &mut Built| {
        let flat = built.flat.as_mut().unwrap();
        flat.indices = flat.indices[..flat.indices.len() - 3].into();
    };
    assert_eq!([tripped(recolour), tripped(lift), tripped(remove)], [["seam-faces"]; 3]);
}

#[test]
fn the_base_is_computed_without_the_chunk() {
    let shift_both = |built: &mut Built| {
        let index = middle(built, Side::North);
        for chunk in [&mut built.joined.chunk, &mut built.apart.as_mut().unwrap().chunk] {
            chunk.heights[index] += Height::DELTA;
            chunk.base[index] += Height::DELTA;
        }
    };
    assert_eq!(tripped(shift_both), ["edge-base"]);
}

/// The checks that a corruption trips in a chunk of 4 m, which has one of 1 m to its east and a hole on their seam.
fn tripped_when_stitched(corrupt: impl Fn(&mut Built) + Sync) -> Vec<&'static str> {
    let moon = seamkit_kits::bundled().get("moon").unwrap();
    let block = |dx, pitch| Placement::new(moon.clone(), Extent::new(VICTIM.offset(dx, 0), [1, 1]), pitch);
    let mut world = World::from_blocks(Base::from_seed(3), vec![block(0, Pitch::Four), block(1, Pitch::One)]).unwrap();
    world.add_edit(Edit::Hole(Brush::circle(Point::new(-1.0, -41.0), 6.0))).unwrap();
    ids(&world, &|pos| {
        let mut built = Built::new(&world, &[], pos)?.with_levels();
        if pos == VICTIM {
            corrupt(&mut built);
        }
        Ok(built)
    })
}

#[test]
fn ground_must_be_closed_at_every_level() {
    fn retain(mesh: &mut Mesh, keep: impl Fn(usize) -> bool) {
        mesh.indices = (0..mesh.indices.len()).filter(|n| keep(n / 3)).map(|n| mesh.indices[n]).collect();
    }
    // The middle of a level's first diagonal is a vertex of level 0, so cutting one side there is a T-junction.
    fn t_junction(mesh: &mut Mesh, full: &Mesh) {
        let (middle, mut indices) = (mesh.positions.len() as u32, mesh.indices.to_vec());
        let is_diagonal = |[a, b]: [u32; 2]| {
            let [from, to] = [a, b].map(|index| mesh.positions[index as usize]);
            [from[0], from[2], to[0], to[2]] == [8.0, 8.0, 16.0, 16.0]
        };
        let at = indices.chunks(3).position(|it| is_diagonal([it[0], it[1]])).unwrap() * 3;
        indices.extend([middle, indices[at + 1], indices[at + 2]]);
        indices[at + 1] = middle;
        mesh.positions.push(full.positions[3 * 17 + 3]);
        mesh.indices = indices.into();
    }
    let corruptions: [fn(&mut Mesh, &Mesh); 6] = [
        |mesh, _| retain(mesh, |n| n != 20),
        |mesh, _| retain(mesh, |_| false),
        |mesh, _| mesh.indices = mesh.indices.repeat(2).into(),
        |mesh, _| mesh.indices = mesh.indices.iter().rev().copied().collect(),
        |mesh, _| nudge(&mut mesh.positions[0][1]),
        t_junction,
    ];
    assert_eq!(tripped_when_stitched(|_| {}), [""; 0]);
    for (n, corrupt) in corruptions.into_iter().enumerate() {
        let level = usize::from(n < 5 && n % 2 == 1);
        let found = tripped_when_stitched(|it| corrupt(&mut it.coarser.as_mut().unwrap()[level], &it.joined.mesh));
        assert_eq!(found, ["ground-closed"], "corruption {n}");
    }
    assert_eq!(tripped_when_stitched(|it| retain(&mut it.joined.mesh, |n| n != 0)).first(), Some(&"ground-closed"));
}

#[test]
fn a_side_that_is_not_stitched_is_a_t_junction() {
    let moon = seamkit_kits::bundled().get("moon").unwrap();
    let block = Placement::new(moon, Extent::new(VICTIM, [1, 1]), Pitch::Four);
    let alone = World::from_blocks(Base::from_seed(3), vec![block]).unwrap();
    assert!(tripped_when_stitched(|it| *it = Built::new(&alone, &[], VICTIM).unwrap()).contains(&"ground-closed"));
}

#[test]
fn an_extra_vertex_is_held_to_the_base() {
    let found = tripped_when_stitched(|it| *it.joined.chunk.heights.last_mut().unwrap() += Height::DELTA);
    assert_eq!(found, ["seam-height", "edge-base"]);
}

/// The checks that a corruption of the water's mesh trips, in one chunk on a river that leaves it by a seam.
fn tripped_by_water(corrupt: impl Fn(&mut Mesh) + Sync) -> Vec<&'static str> {
    let base = Base::from_seed(1);
    let falls = |line: &Vec<RiverPoint>| line[0].half_width > 3.0 && line[0].level > line[line.len() - 1].level + 1.0;
    let leaves = |pos: ChunkPos| base.water_distance_at(pos.origin().offset(0.0, 32.0)) < -2.0;
    let mut places = Extent::new(ChunkPos::new(-16, -24), [32, 32]).chunks();
    let victim = places.find(|&pos| leaves(pos) && base.rivers(pos).iter().any(falls)).unwrap();
    let forest = seamkit_kits::bundled().get("forest").unwrap();
    let block = |dx| Placement::new(forest.clone(), Extent::new(victim.offset(dx, 0), [1, 1]), Pitch::One);
    let world = World::from_blocks(base, vec![block(-1), block(0)]).unwrap();
    ids(&world, &|pos| {
        let mut built = Built::new(&world, &[], pos)?;
        built.water.iter_mut().filter(|_| pos == victim).for_each(&corrupt);
        Ok(built)
    })
}

#[test]
fn water_must_not_hang_crack_climb_or_vanish() {
    let inside = |[x, _, z]: [f32; 3]| [x, z].iter().all(|it| (1.0..=63.0).contains(it));
    let lift = |mesh: &mut Mesh| mesh.positions.iter_mut().filter(|it| inside(**it)).for_each(|it| it[1] += 2.0);
    let crack =
        |mesh: &mut Mesh| mesh.positions.iter_mut().filter(|it| it[0] == 0.0).for_each(|it| it[1] = it[1].next_down());
    let mirror = |mesh: &mut Mesh| mesh.positions.iter_mut().for_each(|it| it[1] = -it[1]);
    let double = |mesh: &mut Mesh| mesh.indices = mesh.indices.repeat(2).into();
    let hole = |mesh: &mut Mesh| {
        let kept = mesh.triangles().filter(|corners| !corners.iter().all(|&index| inside(mesh.positions[index])));
        mesh.indices = kept.flatten().map(|index| index as u32).collect();
    };
    assert_eq!(tripped_by_water(|_| {}), [""; 0]);
    assert_eq!(tripped_by_water(lift).last(), Some(&"water-edge"));
    assert_eq!(tripped_by_water(double), ["water-edge"]);
    assert_eq!(tripped_by_water(crack), ["water-join"]);
    assert_eq!(tripped_by_water(mirror), ["water-uphill", "water-join"]);
    assert_eq!(tripped_by_water(hole), ["water-uphill", "water-edge"]);
}
