//! The built-in props: their sizes, their budgets, and how well their levels agree.

use std::sync::Arc;

use glam::{Vec2, Vec3, vec2, vec3};
use seamkit_contract::{Collider, CoverKind, Layer, Model};
use seamkit_world::{Prop, PropLevel};

const TREES: [Model; 4] = [Model::Conifer, Model::Broadleaf, Model::Palm, Model::DeadTree];

fn all() -> impl Iterator<Item = (String, Arc<Prop>)> {
    let models = Model::ALL.iter().map(|&model| (format!("{model:?}"), Prop::stand_in(model)));
    models.chain(CoverKind::ALL.iter().map(|&kind| (format!("{kind:?} cover"), Prop::cover(kind))))
}

fn triangles(level: &PropLevel) -> usize {
    level.parts.iter().map(|part| part.indices.len() / 3).sum()
}

fn points(level: &PropLevel) -> impl Iterator<Item = Vec3> {
    level.parts.iter().flat_map(|part| &part.positions).map(|&at| at.into())
}

fn bounds(level: &PropLevel) -> [Vec3; 2] {
    points(level).fold([Vec3::INFINITY, Vec3::NEG_INFINITY], |[low, high], at| [low.min(at), high.max(at)])
}

/// What four views from a little above show of a level: how many pixels, and the mean colour of the tinted ones.
fn look(prop: &Prop, level: &PropLevel) -> (f32, Vec3) {
    const SIDE: usize = 96;
    let mut seen = Vec::new();
    for level_view in [vec3(0.6, 0.0, 0.8), vec3(-0.8, 0.0, 0.6), vec3(0.0, 0.0, -1.0), vec3(0.96, 0.0, -0.28)] {
        let (eye, right) = (level_view.with_y(0.4).normalize(), Vec3::Y.cross(level_view));
        let project = |at: Vec3| (vec2(at.dot(right), at.dot(eye.cross(right))) / prop.size() + vec2(0.7, 0.3)) * 68.0;
        let mut pixels = vec![(f32::MIN, None); SIDE * SIDE];
        for (part, corners) in level.parts.iter().flat_map(|part| part.indices.chunks(3).map(move |it| (part, it))) {
            let of =
                |values: &[[f32; 3]]| glam::Mat3::from_cols_array_2d(&[0, 1, 2].map(|n| values[corners[n] as usize]));
            let (positions, colours) = (of(&part.positions), of(&part.colours));
            let [a, b, c] = [0, 1, 2].map(|n| project(positions.col(n)));
            let (low, high) = (a.min(b).min(c).ceil(), a.max(b).max(c).min(Vec2::splat(SIDE as f32 - 1.0)));
            for (x, y) in
                (low.y as usize..=high.y as usize).flat_map(|y| (low.x as usize..=high.x as usize).map(move |x| (x, y)))
            {
                let [a, b, c] = [a, b, c].map(|corner| corner - vec2(x as f32, y as f32));
                let areas = vec3(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
                let weights = areas / areas.element_sum();
                let (at, pixel) = (positions * weights, &mut pixels[y * SIDE + x]);
                if weights.cmpge(Vec3::ZERO).all() && at.y >= 0.0 && at.dot(eye) > pixel.0 {
                    *pixel = (at.dot(eye), Some((part.is_tinted, colours * weights)));
                }
            }
        }
        seen.extend(pixels.into_iter().filter_map(|pixel| pixel.1));
    }
    let tinted: Vec<Vec3> = seen.iter().filter(|pixel| pixel.0).map(|pixel| pixel.1).collect();
    (seen.len() as f32, tinted.iter().sum::<Vec3>() / tinted.len() as f32)
}

#[test]
fn every_part_is_a_sound_mesh_with_no_image() {
    for (name, prop) in all() {
        for part in prop.variants.iter().flatten().flat_map(|level| &level.parts) {
            let count = part.positions.len();
            assert_eq!([part.normals.len(), part.colours.len(), part.indices.len() % 3], [count, count, 0], "{name}");
            assert!(count > 0 && part.indices.iter().all(|&index| (index as usize) < count), "{name}");
            assert!(part.positions.iter().flatten().all(|value| value.is_finite()), "{name}");
            assert!(part.normals.iter().all(|&normal| Vec3::from(normal).is_normalized()), "{name}");
            let brightest = if part.is_tinted { 4.0 } else { 1.0 };
            let stray = part.colours.iter().flatten().find(|value| !(0.0..=brightest).contains(*value));
            assert_eq!(stray, None, "{name}");
            assert!(part.image.is_none() && part.uvs.is_empty(), "{name}");
        }
    }
}

#[test]
fn solid_parts_face_outwards() {
    for (name, prop) in all() {
        for part in prop.variants.iter().flatten().flat_map(|level| &level.parts).filter(|part| !part.is_foliage) {
            let (mut facing, mut whole) = (0.0, 0.0);
            for corners in part.indices.chunks(3) {
                let of = |values: &[[f32; 3]]| [0, 1, 2].map(|n| Vec3::from(values[corners[n] as usize]));
                let [a, b, c] = of(&part.positions);
                let area = (b - a).cross(c - a);
                whole += area.length();
                facing += if area.dot(of(&part.normals).iter().sum()) > 0.0 { area.length() } else { 0.0 };
            }
            assert!(facing > 0.95 * whole, "{name}: {facing} of {whole}");
        }
    }
}

#[test]
fn each_has_its_documented_size_and_a_foot_in_the_ground() {
    let heights = [9.0, 7.0, 7.0, 5.0, 1.2, 3.5, 0.5, 1.4, 0.5, 0.0, 1.0, 1.3, 1.4, 0.0];
    let heights: Vec<f32> = heights.into_iter().chain(CoverKind::ALL.iter().map(|kind| kind.height())).collect();
    assert_eq!(heights.len(), all().count());
    for ((name, prop), height) in all().zip(heights) {
        for [low, high] in prop.variants.iter().flatten().map(bounds) {
            assert!(low.y < 0.0 && (height == 0.0 || high.y == height), "{name} spans {low} to {high}");
        }
    }
    let models = [(Model::Bush, 2.0), (Model::Log, 4.0), (Model::Boulder, 1.6), (Model::Shell, 0.3)];
    let models = models.map(|(model, width)| (model.name(), Prop::stand_in(model), 0.8 * width..1.2 * width));
    let covers = CoverKind::ALL.iter().map(|&kind| (kind.name(), Prop::cover(kind), 0.35..0.9));
    for (name, prop, widths) in models.into_iter().chain(covers) {
        for [low, high] in prop.variants.iter().map(|levels| bounds(&levels[0])) {
            assert!(widths.contains(&(high - low).with_y(0.0).max_element()), "{name} spans {low} to {high}");
        }
    }
}

#[test]
fn a_trunk_fills_its_collider_where_a_walker_meets_it() {
    for model in TREES {
        let Some(Collider::Cylinder { radius, .. }) = Layer::new("trees", model, 1.0, 5.0).collider else { panic!() };
        for levels in &Prop::stand_in(model).variants {
            let wood = levels[0].parts.iter().filter(|part| !part.is_foliage).flat_map(|part| &part.positions);
            let spokes: Vec<f32> =
                wood.filter(|at| (0.7..1.0).contains(&at[1])).map(|at| vec2(at[0], at[2]).length()).collect();
            let mean = spokes.iter().sum::<f32>() / spokes.len() as f32;
            assert!((mean - radius).abs() < 0.12, "{model:?} is {mean} m thick, and its collider {radius} m");
        }
    }
}

#[test]
fn levels_fall_within_their_budgets() {
    for (name, prop) in all() {
        let budget = match &*name {
            "Grass cover" => &[120, 25, 6][..],
            name if name.ends_with("cover") => &[270, 50, 15],
            _ => &[6500, 900, 150, 16],
        };
        assert!(prop.variants.len() >= 3 && prop.variants.windows(2).all(|pair| pair[0] != pair[1]), "{name}");
        for levels in &prop.variants {
            let counts: Vec<usize> = levels.iter().map(triangles).collect();
            assert!(
                counts.len() >= 3 && counts.iter().zip(budget).all(|(count, most)| count <= most),
                "{name}: {counts:?}"
            );
            assert!(counts.windows(2).all(|pair| pair[0] >= 2 * pair[1]), "{name}: {counts:?}");
            assert!(levels.windows(2).all(|pair| pair[0].coverage > pair[1].coverage), "{name}");
            assert_eq!(levels[levels.len() - 1].coverage, 0.0, "{name}");
        }
    }
    for prop in TREES.map(Prop::stand_in) {
        assert_eq!([29.0, 31.0, 89.0, 91.0, 299.0, 301.0].map(|metres| prop.level(0, 1.0, metres)), [0, 1, 1, 2, 2, 3]);
    }
}

#[test]
fn each_level_looks_like_the_one_before_and_shows_its_tint() {
    let mut flaws = Vec::new();
    for (name, prop) in all() {
        for (variant, levels) in prop.variants.iter().enumerate() {
            let looks: Vec<_> = levels.iter().map(|level| look(&prop, level)).collect();
            for n in 1..levels.len() {
                let ([low, high], [near_low, near_high]) = (bounds(&levels[n]), bounds(&levels[n - 1]));
                let moved = (low - near_low).abs().max((high - near_high).abs()).max_element() / prop.size();
                let (area, colour) = (looks[n].0 / looks[n - 1].0, (looks[n].1 - looks[n - 1].1).abs().max_element());
                let most_moved = if name.ends_with("cover") { 0.45 } else { 0.3 };
                if moved > most_moved || !(0.66..1.5).contains(&area) || colour > 0.15 {
                    flaws.push(format!(
                        "{name} {variant}, level {n}: box {moved:.2}, area {area:.2}, colour {colour:.2}"
                    ));
                }
            }
            // These two average 1 in a crowd, which hides the dark roots that a lone clump shows.
            let least = if ["Grass cover", "Wheat cover"].contains(&&*name) { 0.6 } else { 0.88 };
            if !looks[0].1.to_array().iter().all(|channel| (least..1.12).contains(channel)) {
                flaws.push(format!("{name} {variant} averages {}", looks[0].1));
            }
        }
    }
    assert!(flaws.is_empty(), "{}", flaws.join("\n"));
}
