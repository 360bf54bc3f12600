//! Ground cover, the ground's shader, and the flow of water.

use glam::{DVec3, Vec2, Vec3, dvec3};
use seamkit_contract::prelude::*;
use seamkit_contract::{Base, BaseSettings, Brush, Chunk, ChunkPos, Edit, Pitch, Recipe, Rivers, Road};
use seamkit_world::{Clump, CoverPatch, CoverRange, Extent, GroundPoint, GroundShader, Placement, World, water_flow};

/// All one material, which has this cover.
struct Sward(Cover);

impl Kit for Sward {
    fn describe(&self) -> Description {
        Description::new("sward", "For tests").material(Material::new("sward", Surface::Grass).cover(self.0.clone()))
    }
    fn features(&self, _: &Knobs) -> Vec<Feature> {
        Vec::new()
    }
    fn paint(&self, _: &Knobs, _: &Ground) -> Paint {
        Paint::new("sward", rgb(0x408020))
    }
}

fn sward(cover: Cover, at: ChunkPos, sea_level: Option<f32>) -> World {
    let mut settings = BaseSettings::new(3);
    (settings.sea_level, settings.rivers, settings.relief) = (sea_level, Rivers::NONE, 0.0);
    let block = Placement::new(Recipe::new(Sward(cover)).unwrap(), Extent::new(at, [1, 1]), Pitch::Two);
    World::from_blocks(Base::new(settings).unwrap(), vec![block]).unwrap()
}

fn only_chunk(world: &World) -> Chunk {
    world.chunk(world.extent().at).unwrap()
}

fn clumps(chunk: &Chunk, kind: CoverKind, share: f32) -> Vec<Clump> {
    let lists = (0..16).flat_map(|n| CoverPatch::of(chunk, [n % 4, n / 4], share));
    lists.filter(|list| list.kind == kind).flat_map(|list| list.clumps).collect()
}

#[test]
fn cover_has_its_density_and_its_heights_and_stands_on_the_mesh() {
    for (density, at) in [(3.0, ChunkPos::new(0, 0)), (0.05, ChunkPos::new(-90_000, 120_000))] {
        let chunk = only_chunk(&sward(Cover::new(CoverKind::Wheat, density).height(0.5..=1.2), at, None));
        let all = clumps(&chunk, CoverKind::Wheat, 1.0);
        assert!((all.len() as f32 / (4096.0 * density) - 1.0).abs() < 0.04, "{}", all.len());
        for Clump { position: [x, y, z], scale, tint, .. } in all {
            assert_eq!(chunk.height_at(x, z), Some(y));
            assert!((0.499..=1.201).contains(&(scale * CoverKind::Wheat.height())));
            assert!(tint.g > tint.r && tint.r > tint.b, "it has the paint's colour, and not {tint}");
        }
    }
}

#[test]
fn a_share_is_an_even_start_of_the_whole() {
    let chunk = only_chunk(&sward(Cover::new(CoverKind::Grass, 8.0), ChunkPos::new(0, 0), None));
    let [all, some] = [1.0, 0.125].map(|share| CoverPatch::of(&chunk, [2, 1], share).remove(0).clumps);
    assert!((255..=257).contains(&some.len()) && all.starts_with(&some));
    let mut squares = [0; 16];
    for Clump { position: [x, _, z], .. } in some {
        squares[((z - 16.0) / 4.0) as usize * 4 + ((x - 32.0) / 4.0) as usize] += 1;
    }
    assert!(squares.iter().all(|count| (9..=23).contains(count)), "{squares:?}");
}

#[test]
fn drifts_take_about_their_share() {
    for share in [0.0, 0.25, 0.7] {
        let chunk = only_chunk(&sward(Cover::new(CoverKind::Fern, 1.0).drifts(3.0, share), ChunkPos::new(5, -2), None));
        let found = clumps(&chunk, CoverKind::Fern, 1.0).len() as f32 / 4096.0;
        assert!((found - share).abs() <= 0.3 * share, "{found} for {share}");
    }
}

#[test]
fn none_grows_on_a_road_in_a_hole_or_in_the_wrong_water() {
    let (grass, origin) = (Cover::new(CoverKind::Grass, 1.0), ChunkPos::new(0, 0));
    let mut world = sward(grass.clone(), origin, None);
    world.add_edit(Edit::Road(Road::new([Point::new(0.0, 20.0), Point::new(64.0, 20.0)]))).unwrap();
    world.add_edit(Edit::Hole(Brush::circle(Point::new(30.0, 50.0), 5.0))).unwrap();
    let all = clumps(&only_chunk(&world), CoverKind::Grass, 1.0);
    let is_bare = |[x, _, z]: [f32; 3]| {
        ((z - 20.0).abs() < 1.5 && (4.0..60.0).contains(&x)) || math::length(x - 30.0, z - 50.0) < 5.0
    };
    assert!(all.len() > 3000 && !all.iter().any(|it| is_bare(it.position)));

    let sea = only_chunk(&sward(grass.clone(), origin, None)).height_at(32.0, 32.0).unwrap();
    let [dry, wet] = [grass.clone(), grass.in_water(0.1..=99.0)]
        .map(|cover| clumps(&only_chunk(&sward(cover, origin, Some(sea))), CoverKind::Grass, 1.0));
    assert!(dry.len() + wet.len() > 3000);
    assert!(dry.iter().all(|it| it.position[1] > sea) && wet.iter().all(|it| it.position[1] < sea));
}

#[test]
fn a_clump_grows_smoothly_as_the_eye_comes_nearer() {
    let range = CoverRange::default();
    for rank in [0.0, 0.02, 0.3, 0.8, 0.999] {
        let heights = Vec::from_iter((0..1000).map(|n| range.size(rank, n as f32 * 0.1)[1]));
        assert_eq!((heights[0], heights[100], heights[999]), (1.0, 1.0, 0.0));
        assert!(heights.windows(2).all(|pair| (0.0..0.1).contains(&(pair[0] - pair[1]))), "{rank}");
    }
}

#[test]
fn a_forest_and_a_farm_are_thick_enough_to_walk_through() {
    for (kit, kind, least) in [("forest", CoverKind::Grass, 3.0), ("farm", CoverKind::Wheat, 1.0)] {
        let text = format!(
            "pitch = 2\nsea_level = 'none'\nrivers.amount = 0\nblock = [{{ kit = '{kit}', at = [0, 0], size = 3 }}]"
        );
        let world = World::from_toml(&text, "w.toml", &seamkit_kits::bundled()).unwrap();
        let count: usize = world.chunks().map(|pos| clumps(&world.chunk(pos).unwrap(), kind, 0.02).len()).sum();
        let density = count as f32 / (0.02 * 9.0 * 4096.0);
        assert!(density > least, "{kit} has {density} to a square metre");
    }
}

fn albedos(materials: &[(&GroundShader, f32)], normal: Vec3, place: impl Fn(f64) -> DVec3) -> Vec<Vec3> {
    let point =
        |n: u32| GroundPoint { position: place(n.into()), normal, paint: Vec3::new(0.2, 0.1, 0.05), footprint: 0.002 };
    (0..2000).map(|n| GroundShader::shade(&point(n), materials).albedo).collect()
}

fn mean(values: &[Vec3]) -> Vec3 {
    values.iter().sum::<Vec3>() / values.len() as f32
}

#[test]
fn the_paint_tints_a_texture_that_neither_repeats_nor_streaks_down_a_cliff() {
    let rock = GroundShader::new(&Material::of(Surface::Rock)).unwrap();
    let level = albedos(&[(&rock, 1.0)], Vec3::Y, |n| dvec3(5e6 + 0.37 * n, 0.0, -0.23 * n));
    assert!((mean(&level) / Vec3::new(0.2, 0.1, 0.05) - 1.0).abs().max_element() < 0.08, "{}", mean(&level));

    let unlike = |all: &[Vec3]| all.windows(2).filter(|pair| pair[0].distance(pair[1]) > 1e-3).count();
    assert!(unlike(&albedos(&[(&rock, 1.0)], Vec3::Y, |n| dvec3(8.0 * n, 0.0, 1.0))) > 1000);
    assert!(unlike(&albedos(&[(&rock, 1.0)], Vec3::X, |n| dvec3(0.0, 0.3 * n, 1.0))) > 1000);
    assert_eq!(unlike(&albedos(&[(&rock, 1.0)], Vec3::X, |n| dvec3(0.3 * n, 0.0, 1.0))), 0);
}

#[test]
fn where_two_materials_meet_a_point_has_the_higher_and_not_a_blur_of_both() {
    let [snow, dirt] = [Surface::Snow, Surface::Dirt].map(|it| GroundShader::new(&Material::of(it).tint(0.0)).unwrap());
    let along = |materials: &[(&GroundShader, f32)]| albedos(materials, Vec3::Y, |n| dvec3(0.37 * n, 0.0, 0.23 * n));
    let both = along(&[(&snow, 0.5), (&dirt, 0.5)]);
    let alone = |shader| both.iter().zip(along(&[(shader, 1.0)])).filter(|(a, b)| a.distance(*b) < 1e-4).count();
    assert!(alone(&snow) > 200 && alone(&dirt) > 200 && alone(&snow) + alone(&dirt) > 1100);
}

#[test]
fn a_river_flows_the_way_that_it_falls_and_the_sea_is_still() {
    let world =
        World::from_toml("pitch = 2\nauto = { size = 12, kits = ['forest'] }", "w.toml", &seamkit_kits::bundled())
            .unwrap();
    let (mut downhill, mut moving) = (0, 0);
    for chunk in world.chunks().map(|pos| world.chunk(pos).unwrap()) {
        for index in (0..chunk.heights.len()).filter(|&index| chunk.is_wet(index)) {
            let flow = Vec2::from(water_flow(&chunk, index));
            assert!(flow.length() < 3.001 && (flow == Vec2::ZERO || chunk.water.iter().any(|&level| level > 0)));
            let [x, z] = (Vec2::from(chunk.place(index)) + 2.0 * flow.normalize_or_zero())
                .clamp(Vec2::ZERO, Vec2::splat(64.0))
                .into();
            let next = chunk.water_level(&chunk.triangle_point(x, z).unwrap());
            moving += usize::from(flow.length() > 0.2);
            downhill += usize::from(
                flow.length() > 0.2 && next.is_some_and(|level| level <= chunk.water[index].to_num::<f64>()),
            );
        }
    }
    assert!(moving > 100 && downhill * 10 > moving * 9, "{downhill} of {moving}");
}
