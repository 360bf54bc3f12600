//! A far view of 30 km over `continent.toml`, on one thread, as a game that keeps every mesh would have it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use seamkit::far::{FarPlace, FarSettings, StreamedTile};
use seamkit::{ChunkPos, StreamEvent, StreamJob, StreamSettings, Streamed, Streamer, Terrain, World};

use crate::run::Run;

/// The lowlands at the origin, and the highest range within sight of them.
const PLACES: [(&str, [f64; 2]); 2] = [("a range", [7000.0, -9300.0]), ("the lowlands", [0.0, 0.0])];
/// The flight's metres a second, its seconds, and its updates a second.
const FLIGHT: (f64, u32, u32) = (100.0, 100, 30);

struct Game {
    streamer: Streamer,
    chunks: BTreeMap<ChunkPos, Streamed>,
    tiles: BTreeMap<FarPlace, StreamedTile>,
}

pub fn view(run: &mut Run) {
    let name = "a far view of 30 km";
    if !run.wants(name) {
        return;
    }
    let yardstick = run.yardstick();
    let in_units = |seconds: f64| format!("{:.0} N", seconds / yardstick);
    for (place, [x, z]) in PLACES {
        let (start, mut game, mut coarse) = (Instant::now(), Game::new(), None);
        let ground = game.streamer.terrain().height(x, z).unwrap().unwrap();
        let mut eye = [x, ground + 2.0, z];
        while !game.streamer.is_settled() {
            game.update(eye);
            coarse = coarse.or((!game.tiles.is_empty()).then(|| start.elapsed().as_secs_f64()));
            game.work(4);
        }
        let (coarse, all) = (coarse.unwrap(), start.elapsed().as_secs_f64());
        run.row(format!("{name} from {place}, coarse (target: 2 s)"), coarse, in_units(coarse));
        let size = format!("{}, {} triangles (1,500,000), {} MB (400)", in_units(all), game.triangles(), megabytes());
        run.row(format!("{name} from {place}, final (target: 10 s)"), all, size);

        let ((speed, seconds, rate), start, mut updates) = (FLIGHT, Instant::now(), Vec::new());
        for _ in 0..seconds * rate {
            eye[0] += speed / f64::from(rate);
            let before = Instant::now();
            game.update(eye);
            updates.push(before.elapsed().as_secs_f64());
            game.work(usize::MAX);
        }
        let each = start.elapsed().as_secs_f64() / f64::from(seconds);
        let flight = format!("{name}, flying on from {place} at {speed} m/s");
        run.row(format!("{flight}, a second (target: 1 s)"), each, format!("{}, {} MB", in_units(each), megabytes()));
        updates.sort_by(f64::total_cmp);
        let slow = updates[updates.len() * 99 / 100];
        run.row(format!("{flight}, an update's 99th percentile"), slow, format!("{:.1} N", slow / yardstick));
    }
}

impl Game {
    fn new() -> Game {
        let text = include_str!("../../../examples/worlds/continent.toml");
        let terrain = Terrain::new(World::from_toml(text, "continent.toml", &seamkit::kits::bundled()).unwrap());
        // No chunk that is left behind is asked for again.
        terrain.set_cache_limit(32 << 20);
        let far = FarSettings::new(30_000.0);
        let settings = StreamSettings::new(far.chunk_distance()).with_far(far).with_own_threads();
        let streamer = Streamer::new(Arc::new(terrain), settings).unwrap();
        Game { streamer, chunks: BTreeMap::new(), tiles: BTreeMap::new() }
    }

    fn update(&mut self, eye: [f64; 3]) {
        for event in self.streamer.update(eye) {
            match event {
                StreamEvent::Load(it) | StreamEvent::Switch(it) => drop(self.chunks.insert(it.chunk.pos, it)),
                StreamEvent::LoadTile(it) | StreamEvent::JoinTile(it) => drop(self.tiles.insert(it.tile.place, it)),
                StreamEvent::Drop(pos) => drop(self.chunks.remove(&pos)),
                StreamEvent::DropTile(place) => drop(self.tiles.remove(&place)),
                other => panic!("nothing is edited or at fault, yet there is {other:?}"),
            }
        }
    }

    fn work(&mut self, jobs: usize) {
        self.streamer.take_jobs(jobs).into_iter().for_each(StreamJob::run);
    }

    fn triangles(&self) -> usize {
        let meshes = self.chunks.values().map(|it| &it.ground).chain(self.tiles.values().map(|it| &it.mesh.ground));
        meshes.map(|mesh| mesh.triangles().len()).sum()
    }
}

fn megabytes() -> usize {
    memory_stats::memory_stats().expect("the system tells").physical_mem / 1_000_000
}
