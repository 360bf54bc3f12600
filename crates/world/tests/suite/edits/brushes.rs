//! Strokes, smoothing, and the density of scatter.

use seamkit_contract::{Brush, Chunk, Edit, Point};

use super::{forest, height, vertex, with};
use crate::promises::build;

fn round(x: f64, z: f64, radius: f32) -> Brush {
    Brush::circle(Point::new(x, z), radius)
}

#[test]
fn a_stroke_acts_once_all_along_its_line_and_not_beyond_its_rim() {
    let back_again = [(50.0, 0.0), (-20.0, 0.0), (-20.0, 50.0)].map(|(x, z)| Point::new(x, z));
    let ridge = Edit::Raise { brush: round(-50.0, 0.0, 10.0), height: 4.0 }.dragged(back_again);
    let (before, after) = (build(&forest(2)), with(forest(2), ridge));
    let change = |x, z| (height(&after, x, z) - height(&before, x, z)).to_num::<f32>();
    assert!((-50..=50).all(|x| change(x, 0) == 4.0 && change(x, -5) == 2.0 && change(x, -10) == 0.0));
    assert_eq!([change(-20, 40), change(55, 0), change(20, 30)], [4.0, 2.0, 0.0]);

    let trench = with(forest(2), Edit::Hole(round(-40.0, -40.0, 0.3)).dragged([Point::new(40.0, 30.0)]));
    let is_hole =
        |x: i32, z: i32| vertex(&trench, x, z).0.is_hole(x.rem_euclid(64) as usize, z.rem_euclid(64) as usize);
    assert!((-40..40).all(|x| is_hole(x, (-40.0 + (x as f32 + 40.5) * 0.875).floor() as i32)));
    assert!(!is_hole(0, 0) && !is_hole(42, 32));
}

#[test]
fn smoothing_takes_away_bumps_across_a_seam_by_its_strength() {
    let spike = |strength: f32| {
        let mut world = forest(2);
        world.add_edit(Edit::Raise { brush: round(0.0, 0.0, 5.0), height: 10.0 }).unwrap();
        let chunks =
            with(world, Edit::Smooth { brush: round(-20.0, 0.0, 30.0), strength }.dragged([Point::new(20.0, 0.0)]));
        assert_eq!(height(&chunks, 0, 30), height(&build(&forest(2)), 0, 30));
        (height(&chunks, 0, 0) - height(&build(&forest(2)), 0, 0)).to_num::<f32>()
    };
    let [none, half, full] = [0.0, 0.5, 1.0].map(spike);
    assert!(none == 10.0 && full.abs() < 2.5 && (half - (none + full) / 2.0).abs() < 0.01, "{half}, {full}");
}

#[test]
fn a_scatter_brush_thins_or_thickens_its_layer_and_moves_nothing() {
    let ids = |chunks: &[Chunk], counts: &dyn Fn(&str) -> bool| {
        let layers = chunks.iter().flat_map(|chunk| &chunk.scatter).filter(|it| counts(&it.layer.name));
        std::collections::BTreeSet::from_iter(layers.flat_map(|it| &it.instances).map(|instance| instance.id))
    };
    let before = build(&forest(2));
    let name = &before[0].scatter.iter().min_by_key(|it| it.instances.len()).unwrap().layer.name;
    let paint = |density: f32, layer| Edit::Scatter { brush: round(0.0, 0.0, 200.0), density, layer };
    let [all, own, others]: [&dyn Fn(&str) -> bool; 3] = [&|_| true, &|it| it == name, &|it| it != name];
    let thick = with(forest(2), paint(8.0, Some(name.clone())));
    assert!(ids(&thick, own).is_superset(&ids(&before, own)) && ids(&thick, own).len() > ids(&before, own).len());
    assert_eq!(ids(&thick, others), ids(&before, others));

    let mut world = forest(2);
    world.add_edit(paint(0.0, None)).unwrap();
    assert!(ids(&build(&world), all).is_empty());
    assert!(with(world, paint(1.0, None)) == before, "a later brush paints over an earlier one");
}
