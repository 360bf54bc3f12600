//! A farm and a town look like themselves in contract 2.

use seamkit_contract::{BaseSettings, Chunk, Contract, Elevation, ElevationGrid, Point, Surface};

use crate::block::chunks_on;

fn on_a_plain(kit: &str, moisture: f32) -> Vec<Chunk> {
    let mut settings = BaseSettings::new(5);
    (settings.contract, settings.land.scale, settings.land.moisture) = (Contract::Two, 0.1, moisture);
    let plain = ElevationGrid::new(Point::new(-512.0, -512.0), 1024.0, 2, [30.0, 34.0, 32.0, 36.0]).unwrap();
    settings.elevation = Elevation::Grid(plain);
    chunks_on(settings, kit, 3)
}

#[test]
fn a_wet_climate_takes_no_level_fields_for_woods() {
    let crops = |chunk: &Chunk| -> usize {
        let sown = chunk.materials().filter(|it| ["wheat", "greens", "ploughland"].contains(&&*it.material().name));
        sown.map(|it| (0..chunk.heights.len()).filter(|&index| it.at(index) > 127).count()).sum()
    };
    let [usual, wet] = [0.4, 1.0].map(|moisture| on_a_plain("farm", moisture).iter().map(crops).sum::<usize>());
    assert!(usual > 10_000 && 10 * wet > 7 * usual, "{usual} vertices are sown, and {wet} where it is wet");
}

#[test]
fn a_town_has_dark_lanes_between_its_lots() {
    let lanes = |chunk: &Chunk| {
        let is_lane = |&at: &usize| chunk.surfaces[at].dominant() == Surface::Gravel && chunk.colours[at].r < 125;
        (0..chunk.heights.len()).filter(|&at| !chunk.is_wet(at)).filter(is_lane).count()
    };
    let vertices: usize = on_a_plain("city", 0.5).iter().map(lanes).sum();
    assert!(vertices > 2000, "{vertices}");
}
