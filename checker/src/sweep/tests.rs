//! The sweep covers what it says it does.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use seamkit_contract::KnobValue;

use super::countries::COUNTRIES;
use super::*;

static KITS: LazyLock<Registry> = LazyLock::new(seamkit_kits::bundled);
static ATLAS: LazyLock<Atlas> = LazyLock::new(Atlas::default);
static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let scenes = Contract::ALL.iter().flat_map(|&contract| plan(&KITS, &|_| true, 1, contract, &ATLAS));
    scenes.chain(trials(&KITS, &KITS, &|_| true, None)).collect()
});

/// The kits that work in contract 1, whose sweep most of these tests are about.
static FIRST: LazyLock<Vec<&Recipe>> =
    LazyLock::new(|| KITS.iter().filter(|kit| kit.description().contract == Contract::One).collect());

fn scenes(kinds: &[Kind]) -> impl Iterator<Item = &'static Scene> {
    scenes_in(Contract::One, kinds)
}

fn scenes_in(contract: Contract, kinds: &[Kind]) -> impl Iterator<Item = &'static Scene> {
    CASES.iter().filter_map(move |case| match case {
        Case::Scene(scene) if kinds.contains(&scene.kind) && scene.place.contract == contract => Some(scene),
        _ => None,
    })
}

fn is_even(scene: &&Scene) -> bool {
    scene.pitches[0] == scene.pitches[1]
}

fn holds(scene: &Scene, kit: &Recipe) -> bool {
    scene.slots.iter().any(|slot| slot.recipe.name() == kit.name())
}

/// Whether the ground where the blocks meet lies at the kit's elevations. A dry world holds no kit back.
fn suits(scene: &Scene, kit: &Recipe) -> bool {
    let height: f32 = scene.base(&ATLAS).height_at(scene.place.at.origin()).to_num();
    scene.place.sea.is_none_or(|sea| kit.description().elevation.contains(&(height - sea as f32)))
}

#[test]
fn pairs_axes_and_pitches_run_in_full_on_ground_that_suits_one_kit() {
    let key =
        |scene: &Scene| (scene.kind.name(), scene.pitches[0], [0, 1].map(|n| scene.slots[n].recipe.name().to_owned()));
    let kits = FIRST.len();
    assert_eq!(scenes(&AXES).filter(is_even).map(key).collect::<BTreeSet<_>>().len(), kits * kits * 2 * 4);
    assert!(scenes(&AXES).all(|scene| scene.slots.iter().any(|slot| suits(scene, &slot.recipe))));
}

#[test]
fn every_kit_has_a_seam_at_all_sixteen_pairs_of_pitches_and_a_corner_of_two() {
    for kit in FIRST.iter().copied() {
        let own = scenes(&AXES).filter(|scene| scene.slots[0].recipe.name() == kit.name() && suits(scene, kit));
        assert_eq!(own.map(|scene| scene.pitches).collect::<BTreeSet<_>>().len(), 16);
        assert!(scenes(&[Kind::Corner]).any(|scene| !is_even(&scene) && holds(scene, kit)));
    }
    assert!(Case::parse("lone/1m_4m/seed1/at0_0/dry/reef:default:1x1", &KITS, &KITS).is_err());
}

#[test]
fn every_kit_has_a_seam_at_every_seed_region_and_size() {
    for kit in FIRST.iter().copied() {
        let own: Vec<&Scene> = scenes(&AXES).filter(|scene| holds(scene, kit) && suits(scene, kit)).collect();
        let region = |Scene { place: Place { at, .. }, .. }: &&Scene| {
            (at.x.signum(), at.z.signum(), at.x.abs().min(at.z.abs()) > 156_000)
        };
        assert_eq!(own.iter().map(region).collect::<BTreeSet<_>>().len(), 9);
        assert_eq!(own.iter().map(|scene| scene.place.seed).collect::<BTreeSet<_>>(), SEEDS.into());
        assert!(own.iter().any(|scene| scene.place.sea.is_none()));
        let slots = own.iter().flat_map(|scene| &scene.slots).filter(|slot| slot.recipe.name() == kit.name());
        assert_eq!(slots.flat_map(|slot| slot.size).collect::<BTreeSet<_>>(), [1, 2, 3, 4].into());
    }
}

#[test]
fn every_land_kit_has_a_river_across_its_seam_on_both_axes_at_every_pitch() {
    for kit in FIRST.iter().copied().filter(|kit| kit.description().habitat == Habitat::Land) {
        let wet = |scene: &&Scene| {
            let (base, axis) = (scene.base(&ATLAS), usize::from(scene.kind == Kind::AlongZ));
            let mut seam = (0..64).map(|n| [0, 1].map(|it| if it == axis { 0.0 } else { n as f32 }));
            seam.any(|[x, z]| base.water_distance_at(scene.place.at.origin().offset(x, z)) < -1.0)
        };
        let own = scenes(&AXES).filter(|scene| holds(scene, kit) && suits(scene, kit)).filter(is_even).filter(wet);
        assert_eq!(own.map(|scene| (scene.kind.name(), scene.pitches[0])).collect::<BTreeSet<_>>().len(), 2 * 4);
    }
}

#[test]
fn every_pair_meets_under_both_blends_and_every_kit_at_an_organic_corner() {
    let key = |scene: &Scene| (scene.blend == Blend::Organic, [0, 1].map(|n| scene.slots[n].recipe.name().to_owned()));
    assert_eq!(scenes(&AXES).map(key).collect::<BTreeSet<_>>().len(), 2 * FIRST.len().pow(2));
    for kit in FIRST.iter().copied() {
        assert!(scenes(&[Kind::Corner]).any(|scene| scene.blend == Blend::Organic && holds(scene, kit)));
    }
}

#[test]
fn every_extreme_is_built_on_a_seam_alone_and_as_a_solid() {
    for (kit, kinds) in
        FIRST.iter().copied().flat_map(|kit| [&AXES[..], &[Kind::Lone], &[Kind::Solid]].map(|kinds| (kit, kinds)))
    {
        let slots = scenes(kinds).filter(|scene| suits(scene, kit)).flat_map(|scene| &scene.slots);
        let recipes: Vec<&Recipe> = slots.map(|slot| &slot.recipe).filter(|it| it.name() == kit.name()).collect();
        for (knob, _) in kit.knobs().iter() {
            let built = |value: &KnobValue| recipes.iter().any(|recipe| recipe.knobs().get(&knob.name) == Some(value));
            assert!(setting::extremes(knob).iter().all(built), "{} of {} in {kinds:?}", knob.name, kit.name());
        }
    }
}

#[test]
fn an_id_reads_back_as_the_same_case_and_needs_no_quotes() {
    // A catalogue's sides have no id: a finding there names the scene of its pair.
    for case in CASES.iter().filter(|case| !matches!(case, Case::Sides(_))) {
        let id = case.to_string();
        assert!(id.chars().all(|c| c.is_ascii_alphanumeric() || "/:=._-".contains(c)), "{id}");
        assert_eq!(format!("{:?}", Case::parse(&id, &KITS, &KITS).unwrap()), format!("{case:?}"));
    }
}

#[test]
fn naming_a_kit_picks_its_cases_and_a_deep_run_adds_more() {
    let ids = |cases: &[Case]| cases.iter().map(Case::to_string).collect::<BTreeSet<_>>();
    let [reef, deep] = [1, 2].map(|rounds| ids(&plan(&KITS, &|name| name == "reef", rounds, Contract::One, &ATLAS)));
    assert!(reef.is_subset(&ids(&CASES)) && reef.iter().all(|id| id.contains("/reef")));
    assert!(reef.iter().any(|id| id.contains("/forest:") && id.find("/forest:") < id.find("/reef:")));
    assert!(reef.is_subset(&deep) && deep.len() > reef.len() * 3 / 2);
}

#[test]
fn no_cut_of_an_id_panics() {
    let id = "corner/4m/seed1/at-156246_156246/sea-3/reef:coral=1:4x4/reef:most:4x4/forest:random3:1x2/reef:least:4x4";
    assert!(
        Case::parse(id, &KITS, &KITS)
            .unwrap()
            .run(None, &ATLAS, &Default::default())
            .report(&Default::default())
            .passed()
    );
    assert!((0..id.len()).all(|end| Case::parse(&id[..end], &KITS, &KITS).is_err()));
    for (from, to) in [("156246/", "156247/"), ("4m", "3m"), ("sea-3", "sea10001"), ("=1", "=2"), ("1x2", "0x2")] {
        assert!(Case::parse(&id.replace(from, to), &KITS, &KITS).is_err(), "{to}");
    }
}

#[test]
fn in_contract_2_every_kit_has_every_pitch_country_and_extreme_and_its_kin() {
    assert!(scenes(&Kind::ALL).flat_map(Scene::kits).all(|kit| kit.description().contract == Contract::One));
    for kit in KITS.iter() {
        let own = Vec::from_iter(scenes_in(Contract::Two, &AXES).filter(|scene| holds(scene, kit)));
        assert_eq!(own.iter().map(|scene| scene.pitches).collect::<BTreeSet<_>>().len(), 16);
        let country = |Scene { place, .. }: &&Scene| (place.seed, place.at.x.abs() > 150_000);
        assert_eq!(own.iter().map(country).collect::<BTreeSet<_>>().len(), COUNTRIES.len());
        let is_wet = |scene: &&Scene| {
            let seam = (0..64).map(|n| if scene.kind == Kind::AlongX { [0.0, n as f32] } else { [n as f32, 0.0] });
            seam.map(|[x, z]| scene.place.at.origin().offset(x, z))
                .any(|at| scene.base(&ATLAS).water_distance_at(at) < -1.0)
        };
        assert!(kit.description().habitat == Habitat::Sea || own.iter().any(is_wet), "{} has no river", kit.name());
        for (knob, _) in kit.knobs().iter() {
            let values = |scene: &Scene| {
                let alike = scene.kits().filter(|other| other.name() == kit.name());
                Vec::from_iter(alike.filter_map(|other| other.knobs().get(&knob.name).cloned()))
            };
            let ends = setting::extremes(knob);
            assert!(ends.iter().all(|end| own.iter().any(|scene| values(scene).contains(end))));
            let from_end_to_end = [ends[0].clone(), ends[ends.len() - 1].clone()];
            assert!(knob.geometry || own.iter().any(|scene| values(scene) == from_end_to_end));
        }
    }
}
