//! The bundled kits as kit files, beside the same kits compiled in. This needs Rust's wasm target.

use std::cell::LazyCell;
use std::fs;
use std::path::{Path, PathBuf};

use seamkit::check::Checker;
use seamkit::kits::bundled;
use seamkit::{Block, Contract, Pitch, Recipe, Registry, kit_file};
use seamkit_pack::KitCrate;

use crate::chunks::{WORLD, finish, world_of};
use crate::run::{Run, least_seconds};

/// The kits of a catalogue: each bundled kit of contract 1, under so many names.
const COPIES: usize = 10;

pub fn beside_compiled(run: &mut Run) {
    let files = LazyCell::new(pack_all);
    for (n, kit) in bundled().iter().enumerate() {
        let name = format!("a finished {} chunk from a kit file", kit.name());
        if run.wants(&name) {
            let mut seconds = |form: &str, kit: &Recipe| {
                run.seconds(&format!("{}-{form}", kit.name()), || {
                    let world = world_of(kit, kit.description().contract);
                    world.chunks().for_each(|pos| finish(&world, pos));
                })
            };
            let (compiled, packed) = (seconds("compiled", kit), seconds("packed", &kit_file::load(&files[n]).unwrap()));
            run.row(
                name,
                packed / f64::from(WORLD * WORLD),
                format!("{:.2} times the compiled kit", packed / compiled),
            );
        }
    }

    let name = "starting the largest kit file, which was loaded before";
    if run.wants(name) {
        let file = files.iter().max_by_key(|file| fs::metadata(file).unwrap().len()).unwrap();
        // The kit is dropped each time, so its code comes from the cache on disk.
        let seconds = run.seconds("start", || Block::new(kit_file::load(file).unwrap(), Pitch::Half, None).unwrap());
        let yardstick = run.yardstick();
        run.row(name, seconds, format!("{:.1} N", seconds / yardstick));
    }

    let load = |n: usize, _: &Recipe| kit_file::load(&files[n]).unwrap();
    catalogue(run, "the checker on a catalogue of 100 compiled kits", &|_, kit| kit.clone());
    catalogue(run, "the checker on a catalogue of 100 kit files", &load);
}

fn catalogue(run: &mut Run, name: &str, form: &dyn Fn(usize, &Recipe) -> Recipe) {
    if !run.wants(name) {
        return;
    }
    let mut kits = Registry::new();
    for (n, kit) in bundled().iter().enumerate().filter(|(_, kit)| kit.description().contract == Contract::One) {
        let kit = form(n, kit);
        (0..COPIES).for_each(|copy| drop(kits.insert(kit.clone().named(&format!("{}-{copy}", kit.name())).unwrap())));
    }
    let seconds =
        least_seconds(1, 1, || assert!(Checker::new().contract(Contract::One).kits(&kits, &[]).unwrap().passed()));
    let yardstick = run.yardstick();
    run.row(name, seconds, format!("{:.0} N", seconds / yardstick));
}

/// Packs the source of the bundled kits as it is, through a crate that takes it for its library.
fn pack_all() -> Vec<PathBuf> {
    let (folder, root) =
        (Path::new(env!("CARGO_TARGET_TMPDIR")).join("kits"), concat!(env!("CARGO_MANIFEST_DIR"), "/.."));
    let manifest = format!(
        "workspace = {{}}\npackage = {{ name = 'bundled', edition = '2024' }}\nlib.path = '{root}/kits/src/lib.rs'\n\
         [dependencies]\nseamkit = {{ path = '{root}', default-features = false }}\nseamkit-contract.path = '{root}/contract'\n"
    );
    fs::create_dir_all(&folder).and_then(|()| fs::write(folder.join("Cargo.toml"), manifest)).unwrap();
    let source = KitCrate::open(&folder).unwrap_or_else(|error| panic!("{error}"));
    let pack = |kit: &Recipe| {
        let (name, file) = (kit.name(), folder.join(kit.name()).with_extension("kit"));
        let packed =
            source.pack(Some(&(name[..1].to_uppercase() + &name[1..]))).unwrap_or_else(|error| panic!("{error}"));
        fs::write(&file, packed).unwrap();
        file
    };
    bundled().iter().map(pack).collect()
}
