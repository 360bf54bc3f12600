//! The checks on scatter.

use std::sync::Arc;

use seamkit_contract::{Instance, Layer, Model, Point, Scatter};

use super::*;
use crate::survey::{Footing, ROUNDING, Stand};

/// The stand of one layer with this spacing. Each instance has an id, and a place in world metres.
fn stand(pos: ChunkPos, spacing: f32, instances: &[(u64, [f64; 2])]) -> Stand {
    let ids = instances.iter().map(|&(id, [x, z])| (id, Point::new(x, z))).collect();
    let places = instances.iter().map(|&(_, place)| place).collect();
    Stand { pos, ids, layers: [(["kit", "layer"].map(String::from), (spacing, places))].into() }
}

#[test]
fn two_instances_may_lie_just_their_spacing_apart_in_a_chunk_and_across_each_edge() {
    let ways = [[3.0, 4.0], [5.0, 0.0], [0.0, 5.0], [-3.0, 4.0]];
    for (pos, [dx, dz]) in
        [ChunkPos::new(2, 3), ChunkPos::new(-4, -3)].into_iter().flat_map(|pos| ways.map(|way| (pos, way)))
    {
        for share in [1.0, 0.99] {
            // One instance lies just past the chunk's edge or corner, and the other nearly as far inside as it can.
            let past = |centre: f64, way: f64| if way == 0.0 { centre } else { centre + way.signum() * 32.03125 };
            let [x, z] = [past(pos.centre().metres()[0], dx), past(pos.centre().metres()[1], dz)];
            let mut pair = [(1, [x - share * dx, z - share * dz]), (2, [x, z])];
            let theirs = stand(Point::new(x, z).chunk(), 5.0, &pair[1..]);
            let across = scatter_spacing::between(&stand(pos, 6.0, &pair[..1]), &theirs);
            pair.sort_by(|a, b| a.1[0].total_cmp(&b.1[0]));
            let within = scatter_spacing::within(&stand(pos, 5.0, &pair));
            assert_eq!([within.is_some(), across.is_some()], [share < 1.0; 2], "{dx}, {dz}");
        }
    }
}

#[test]
fn a_shared_id_is_found_wherever_it_sorts() {
    let with = |ids: [u64; 3]| stand(ChunkPos::default(), 1.0, &ids.map(|id| (id, [0.0; 2])));
    let shared = |ids| scatter_id::between(&with([2, 5, 8]), &with(ids)).map(|flaw| values(&flaw)[0].to_owned());
    let found = [[2, 3, 4], [1, 3, 5], [6, 7, 8], [1, 4, 9]].map(shared);
    assert_eq!(found.each_ref().map(Option::as_deref), [Some("2"), Some("5"), Some("8"), None]);
}

fn footing<'a>(scatter: &'a Scatter, instance: &'a Instance, under: Option<[f64; 2]>) -> [Footing<'a>; 1] {
    [Footing { scatter, instance, at: Point::default(), inside: true, under }]
}

#[test]
fn an_instance_is_allowed_rounding_and_no_more_in_its_height_and_its_depth() {
    let mut scatter = built(Pitch::Four).scatter.remove(0);
    scatter.layer = Arc::new(Layer::new("weed", Model::Reeds, 1.0, 1.0).in_water(1.0..=2.0));
    let (instance, foot) = (&scatter.instances[0], f64::from(scatter.instances[0].position[1]));
    for (slip, wrong) in [(0.9 * ROUNDING, false), (1.1 * ROUNDING, true)] {
        for under in [[foot - slip, 1.0 - slip], [foot + slip, 2.0 + slip]] {
            let footing = footing(&scatter, instance, Some(under));
            assert_eq!(scatter_ground::inspect(&footing).is_some(), wrong);
            assert_eq!(scatter_place::inspect(&footing, None).is_some(), wrong);
        }
    }
    assert!(scatter_ground::inspect(&footing(&scatter, instance, None)).unwrap().message.ends_with("over a hole"));
}
