//! The kits of dry country stay dry wherever a map puts them.

use seamkit_contract::{BaseSettings, Chunk, Contract};

use crate::block::chunks_on;

fn chunks(kit: &str, moisture: f32) -> Vec<Chunk> {
    let mut settings = BaseSettings::new(5);
    (settings.contract, settings.land.scale, settings.land.mountains) = (Contract::Two, 0.1, 0.0);
    settings.land.moisture = moisture;
    chunks_on(settings, kit, 3)
}

/// The mean of green less red.
fn greenness(chunks: &[Chunk]) -> f32 {
    let colours: Vec<_> = chunks.iter().flat_map(|chunk| chunk.colours.iter()).collect();
    colours.iter().map(|it| f32::from(it.g) - f32::from(it.r)).sum::<f32>() / colours.len() as f32
}

#[test]
fn a_wet_climate_turns_no_desert_or_canyon_green() {
    for kit in ["desert", "canyon"] {
        let [usual, wet] = [0.5, 1.0].map(|moisture| greenness(&chunks(kit, moisture)));
        assert!(usual < -20.0 && wet < usual + 1.0, "`{kit}` has {usual}, and {wet} where it is wet");
    }
}
