//! The interface between host and guest, with the real guest compiled in and no WebAssembly between them.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use proptest::prelude::*;
use scoped_tls_hkt::scoped_thread_local;
use seamkit_contract::prelude::*;
use seamkit_contract::remote::{self, Answer, Guest, Host, Instance, Program};
use seamkit_contract::{Base, BaseSettings, ChunkPos, FaultKind, Habitat, Pitch, Recipe, with_every_site};
use seamkit_kit_file::{from_bytes, seal};

use crate::block::chunk;
use crate::format::{config, damage};
use crate::wat_kit::SOUND;

scoped_thread_local!(static mut ANSWER: for<'a> &'a mut Answer<'a>);

static BASE: LazyLock<Base> = LazyLock::new(|| Base::from_seed(1));
static LAND: LazyLock<Base> = LazyLock::new(|| {
    let mut settings = BaseSettings::new(1);
    (settings.contract, settings.land.scale) = (Contract::Two, 0.1);
    Base::new(settings).unwrap()
});
/// The tags of the questions that carry a reply and a panic's message.
const REPLY: u8 = 1;
const PANIC: u8 = 2;
/// That of the base's height at a point. The next is that of its distance to water.
const HEIGHT_AT: u8 = 5;
/// That of a noise, whose size, octaves, gain and warp follow it.
const NOISE: u8 = 10;

/// Changes a question on its way to the host.
type Meddle = Arc<dyn Fn(&mut Vec<u8>) + Send + Sync>;

struct Direct;
struct Loopback(Recipe, Meddle);
struct Running(Guest<'static>, Meddle);

impl Host for Direct {
    fn ask(&self, question: &[u8], room: &mut [u8]) {
        ANSWER.with(|answer| answer(question, room)).unwrap_or_else(|failure| resume_unwind(Box::new(failure)));
    }
}

impl Program for Loopback {
    fn start(&self) -> Result<Box<dyn Instance>, FaultKind> {
        Ok(Box::new(Running(Guest::new(&Direct, self.0.clone()), self.1.clone())))
    }
}

impl Instance for Running {
    /// A panic of the host's passes on, and so shows as one. The guest's own is a crash.
    fn call(&mut self, length: u32, answer: &mut Answer) -> Result<(), FaultKind> {
        let mut is_answering = false;
        let mut meddled = |question: &[u8], room: &mut [u8]| {
            let mut question = question.to_vec();
            (self.1)(&mut question);
            is_answering = true;
            let answered = answer(&question, room);
            is_answering = false;
            answered
        };
        let served = catch_unwind(AssertUnwindSafe(|| ANSWER.set(&mut meddled, || self.0.serve(length))));
        served.map_err(|panic| match panic.downcast() {
            Ok(failure) => *failure,
            Err(panic) if is_answering => resume_unwind(panic),
            Err(_) => FaultKind::Crash("the guest panicked".into()),
        })
    }
}

fn through(kit: &Recipe, meddle: impl Fn(&mut Vec<u8>) + Send + Sync + 'static) -> Recipe {
    let program = Arc::new(Loopback(kit.clone(), Arc::new(meddle)));
    remote::recipe(remote::describe(&Loopback(kit.clone(), Arc::new(|_| {}))).unwrap(), program, "").unwrap()
}

/// It has what no bundled kit has, a last pass, and reads all that a kit can.
struct Everything;

impl Kit for Everything {
    fn describe(&self) -> Description {
        // Only a renderer reads what is in a file.
        let moss = Material::new("moss", Surface::Grass).cover(Cover::new(CoverKind::Fern, 2.0).in_water(0.0..=1.0));
        Description::new("everything", "")
            .knob(Knob::switch("broken", false, ""))
            .material(moss.colour_image(asset!("Cargo.toml")).height_image(asset!("src/limits.rs")))
            .material(Material::new("ice", Surface::Snow).texture(Texture::Ice).scale(3.0).tint(0.5))
            .model(OwnModel::new("palm", [asset!("src/limits.rs"), asset!("src/error.rs")]))
    }

    fn features(&self, _: &Knobs) -> Vec<Feature> {
        let sites = Sites::new(50.0, 5.0..=20.0).chance(0.2).dry();
        vec![
            Feature::new("first", |patch| patch.base_slope() + patch.relief() + patch.water_distance() * 0.01)
                .fade(9.0),
            Feature::new("sites", move |patch| {
                patch.place(sites.clone(), |site| {
                    let top = site.base() * 0.1;
                    move |spot| top * (1.0 - spot.r)
                })
            }),
            // The host works out the first, and the guest the second.
            Feature::new("noises", |patch| {
                let noise = Noise::new(30.0).octaves(3).warp(9.0);
                patch.noise(noise.ridged()) + patch.noise(noise.gain(-0.5))
            }),
            Feature::new("lie", |patch| {
                let gullies = patch.gullies(Gullies::new(12.0).octaves(2)) + patch.world_noise(Noise::new(20.0));
                gullies + &patch.downhill()[0] - &patch.downhill()[1] + patch.curvature() * 9.0
            }),
            Feature::new("climate", |patch| match patch.contract() {
                Contract::One => patch.constant(0.0),
                _ => patch.flow() + patch.moisture() + patch.temperature() * 0.1 + patch.coast_distance() * 0.001,
            }),
            Feature::new("smooth", |patch| {
                patch.smooth(|it| it.curvature() * 9.0 + it.water_distance() * 0.01 + it.relief())
            }),
            Feature::new("steep", |patch| {
                patch.steepness(|it| {
                    it.steepness(|it| it.base() + it.noise(Noise::new(9.0)) + it.gullies(Gullies::new(80.0)))
                }) + patch.feature("first")
            }),
        ]
    }

    fn paint(&self, _: &Knobs, ground: &Ground) -> Paint {
        Paint::new(Surface::Grass, rgb(0x208020))
            .over(
                Surface::Rock,
                rgb(0xe0e0e0),
                (ground.feature("steep") + ground.slope() + ground.pool_depth() + ground.water_depth()) * 0.2,
            )
            .swap("moss", ground.noise(Noise::new(20.0)))
            .over("ice", rgb(0xc0e0f0), ground.noise(Noise::new(30.0)))
    }

    fn scatter(&self, _: &Knobs) -> Vec<Layer> {
        vec![
            Layer::new("trees", Model::Palm, 200.0, 3.0)
                .own_model("palm")
                .mask(|ground| ground.altitude().ramp(0.0, 9.0)),
        ]
    }

    fn pools(&self, _: &Knobs) -> Option<Pools> {
        Some(Pools::new(|patch, _| patch.feature("sites").clone()))
    }

    fn shape(&self, _: &Knobs) -> Option<Shape> {
        Some(Shape::new(|_, height| height.map(|metres| profile::terrace(metres, 2.0, 0.3))).within_reach())
    }

    fn last_pass(&self, knobs: &Knobs) -> Option<LastPass> {
        let lift = if knobs.switch("broken") { f32::INFINITY } else { 0.25 };
        Some(LastPass::new(2, move |heights| heights.set_under_skirt(&(heights.metres() + lift))))
    }
}

/// Where a block of 3 by 3 starts whose middle chunk suits.
fn place(suits: impl Fn(ChunkPos) -> bool) -> ChunkPos {
    (0..).map(|n| ChunkPos::new(n % 20, n / 20)).find(|&pos| suits(pos)).unwrap().offset(-1, -1)
}

#[test]
fn every_kit_gives_the_same_chunks_through_it() {
    let everything = Recipe::new(Everything).unwrap();
    let (kits, river) = (seamkit_kits::bundled(), place(|pos| !BASE.rivers(pos).is_empty()));
    let mut settings = BaseSettings::new(1);
    settings.sea_level = Some(40.0);
    let (flooded, early) = (Base::new(settings).unwrap(), [river, ChunkPos::new(-2, -2)]);
    let sea = [place(|pos| LAND.rough_altitude(pos) < -6.0)];
    let shore = [place(|pos| LAND.rough_altitude(pos) > 1.0 && LAND.rough_altitude(pos.offset(1, 0)) < 0.0)];
    let land = [place(|pos| LAND.rough_altitude(pos) > 8.0 && !LAND.rivers(pos).is_empty())];
    let cases = kits.iter().chain([&everything]).flat_map(|kit| Contract::ALL.iter().map(move |&it| (kit, it)));
    for (kit, contract) in cases.filter(|(kit, contract)| kit.description().contract <= *contract) {
        let (base, places) = match (contract, kit.description().habitat) {
            (Contract::One, Habitat::Sea) => (&flooded, &early[..]),
            (Contract::One, _) => (&*BASE, &early[..]),
            (_, Habitat::Sea) => (&*LAND, &sea[..]),
            (_, Habitat::Shore) => (&*LAND, &shore[..]),
            _ => (&*LAND, &land[..]),
        };
        let (remote, mut has_moved) = (through(kit, |_| {}), false);
        for (n, &at) in (0..9).flat_map(|n| places.iter().map(move |at| (n, at))) {
            let form = |kit: &Recipe| if n % 3 == 1 { with_every_site(kit.clone()) } else { kit.clone() };
            let [ours, theirs] =
                [kit, &remote].map(|kit| chunk(base, &form(kit), Pitch::ALL[n as usize % 4], at, n).unwrap());
            assert!(ours == theirs, "{} in chunk {n} from {at} of contract {contract}", kit.name());
            has_moved |= ours.heights != ours.base;
        }
        assert!(has_moved, "{} in contract {contract}", kit.name());
    }
    let shown = chunk(&BASE, &through(&everything, |_| {}), Pitch::Two, ChunkPos::new(-2, -2), 4).unwrap();
    assert!(everything.description().materials.iter().all(|own| shown.materials().any(|it| **it.material() == *own)));
    let broken = |kit: Recipe| chunk(&BASE, &kit.with("broken", true).unwrap(), Pitch::Four, ChunkPos::new(0, 0), 0);
    assert_eq!(broken(through(&everything, |_| {})).unwrap_err(), broken(everything).unwrap_err());
}

#[test]
fn a_kit_file_holds_each_asset_once_and_gives_it_back() {
    let description = Everything.describe();
    let (file, twice) = (seal(&SOUND.module(), &description), description.models[0].variants[0].bytes());
    assert_eq!(file.windows(twice.len()).filter(|&it| it == twice).count(), 1);
    let read = from_bytes(&file).unwrap();
    assert!(*read.description() == description && read.description().models[0].variants[1].name() == "src/error.rs");

    let stored = remote::write_description(&description);
    let last = description.models[0].variants[1].bytes().len() + "src/error.rs".len() + 9;
    assert!([1, last].iter().all(|cut| remote::read_description(&stored[..stored.len() - cut]).is_none()));
    assert!(remote::read_description(&[&stored, &stored[stored.len() - last..]].concat()).is_none());
}

proptest! {
    #![proptest_config(config(1500))]

    /// Most of a long reply is samples, so half of the damage goes to its head.
    #[test]
    fn no_damage_to_a_question_or_a_reply_panics_the_host(victim in 0_usize..110, damage in damage(), cut in 0_usize..40) {
        let asked = AtomicUsize::new(0);
        let meddle = move |question: &mut Vec<u8>| {
            if question.len() == 1 || asked.fetch_add(1, Ordering::Relaxed) != victim {
                return;
            }
            let len = if question[0] == REPLY && cut % 2 == 0 { question.len().min(32) } else { question.len() };
            damage.iter().for_each(|(place, byte)| question[place.index(len)] = *byte);
            question.truncate(question.len() - usize::from(cut == 0));
            question.iter_mut().take(1).filter(|tag| **tag == PANIC).for_each(|tag| *tag = u8::MAX);
        };
        let kit = through(&Recipe::new(Everything).unwrap(), meddle);
        if let Err(fault) = chunk(if cut % 4 < 2 { &BASE } else { &LAND }, &kit, Pitch::Four, ChunkPos::new(-2, -2), 1) {
            let is_the_kits = |why: &str| why.starts_with("layer `") || why.starts_with("the paint has the material");
            prop_assert!(!matches!(&fault.kind, FaultKind::Panic(why) if !is_the_kits(why)), "{fault}");
        }
    }
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn a_guest_may_ask_about_any_point(x in any::<i64>(), z in any::<i64>(), shift in 0..64_u32, tag in HEIGHT_AT..=HEIGHT_AT + 1) {
        let meddle = move |question: &mut Vec<u8>| {
            if question[0] == HEIGHT_AT {
                *question = [&[tag][..], &(x >> shift).to_le_bytes(), &(z >> shift).to_le_bytes()].concat();
            }
        };
        let kit = with_every_site(through(&Recipe::new(Everything).unwrap(), meddle));
        let built = chunk(&BASE, &kit, Pitch::Four, ChunkPos::new(-2, -2), 4);
        prop_assert!(built.is_ok(), "{}", built.unwrap_err());
    }

    /// The bits of a NaN from the host would differ by platform, out of the checker's sight.
    #[test]
    fn the_host_gives_a_finite_noise_or_none(size in 0..=20, octaves in any::<u32>(), gain in -1.0..3.0_f32, warp in 0.0..1.2_f32) {
        let (size, asked) = ((1 << size) as f32, Arc::new(AtomicUsize::new(0)));
        let count = asked.clone();
        let meddle = move |question: &mut Vec<u8>| {
            if question[0] == NOISE {
                count.fetch_add(1, Ordering::Relaxed);
                let words = [size.to_bits(), octaves, gain.to_bits(), (warp * size).to_bits()];
                question[1..17].copy_from_slice(words.map(u32::to_le_bytes).as_flattened());
            }
        };
        let built = chunk(&BASE, &through(&Recipe::new(Everything).unwrap(), meddle), Pitch::Four, ChunkPos::new(-2, -2), 4);
        prop_assert!(asked.load(Ordering::Relaxed) > 0);
        match built {
            Ok(_) => prop_assert!(size <= 65_536.0 && (0.0..=2.0).contains(&gain) && warp <= 1.0),
            Err(fault) => prop_assert!(matches!(&fault.kind, FaultKind::Crash(why) if why.contains("has no answer")), "{fault}"),
        }
    }
}

#[test]
fn a_guest_of_a_newer_interface_is_not_described() {
    let newer = |question: &mut Vec<u8>| question.iter_mut().skip(1).take(1).for_each(|version| *version += 1);
    let failure = remote::describe(&Loopback(Recipe::new(Everything).unwrap(), Arc::new(newer))).unwrap_err();
    assert!(matches!(failure, FaultKind::Crash(why) if why.contains("install the newer seamkit")));
}
