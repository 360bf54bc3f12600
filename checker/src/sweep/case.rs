//! One unit of the sweep, and its id.

use std::fmt;

use seamkit_contract::{Blend, ChunkPos, Contract, Knob, Pitch, Recipe, Registry};
use seamkit_world::{find_kit, set_knob};

use super::atlas::{Atlas, FARTHEST, LARGEST, Land, Place, SEA_LIMIT};
use super::scene::{Kind, Scene, Slot};
use super::setting::Setting;
use super::sides::Sides;
use super::trial;
use crate::checks::{asset, portable};
use crate::error::CheckError;
use crate::struck::Struck;
use crate::tally::Tally;

/// After the sea, with its number. An id that names none is of contract 1.
const CONTRACT: &str = "contract";
/// The blends that an id names, after that. One that names none has the straight blend.
const BLENDS: [(&str, Blend); 2] = [("organic", Blend::Organic), ("none", Blend::None)];
/// Likewise, after the blend. One that names none lies on noise.
const LANDS: [(&str, Land); 3] = [("vast", Land::Vast), ("level", Land::Level), ("cliff", Land::Cliff)];
/// Last, in an id whose kits' rare sites are made to appear.
const SITES: &str = "sites";

/// Something to build and check. It prints as an id that spells all of it out, and needs no quotes in a shell:
/// `x/0.5m/seed1/at-5_19/sea0/forest:default:2x2/reef:coral=1:1x1`, or `knob/forest/moss`.
/// Blocks of two pitches have both, as in `0.5m_4m`.
#[derive(Debug)]
pub(crate) enum Case {
    Scene(Scene),
    Knob(Recipe, Knob),
    /// A kit file, and any kit that is the same one compiled in.
    Portable(Recipe, Option<Recipe>),
    /// The images and models of a kit.
    Assets(Recipe),
    /// It has no id of its own, since each of its pairs has one.
    Sides(Sides),
}

impl Case {
    /// That of a kit file. A twin is the same kit if it describes itself in the same words.
    pub(super) fn portable(kit: &Recipe, twins: &Registry) -> Option<Case> {
        let twin = twins.iter().find(|twin| twin.sha256().is_none() && twin.description() == kit.description());
        kit.sha256().map(|_| Case::Portable(kit.clone(), twin.cloned()))
    }

    /// Runs it, unless one of its kits has been struck off. A scene has its own contract, whatever `only` says.
    pub(crate) fn run(&self, only: Option<Contract>, atlas: &Atlas, struck: &Struck) -> Tally {
        let (id, mut tally) = (self.to_string(), Tally::of_cases(1));
        match self {
            Case::Scene(scene) if scene.kits().any(|kit| struck.has(kit.name())) => return Tally::default(),
            Case::Knob(kit, _) | Case::Portable(kit, _) if struck.has(kit.name()) => return Tally::default(),
            Case::Scene(scene) => return tally.merge(scene.run(&id, atlas, struck)),
            Case::Sides(sides) => return tally.merge(sides.run(atlas, struck)),
            Case::Knob(kit, knob) => trial::run(kit, knob, &id, only, atlas, struck, &mut tally),
            Case::Assets(kit) => asset::run(kit, &id, only, atlas, &mut tally),
            Case::Portable(kit, twin) => portable::run(kit, twin.as_ref(), &id, only, atlas, struck, &mut tally),
        };
        tally
    }

    /// The base and the spot that it is built at, unless it goes from one to another.
    pub(crate) fn place(&self) -> Option<Place> {
        match self {
            Case::Scene(scene) => Some(scene.place),
            Case::Sides(sides) => Some(sides.place),
            Case::Knob(..) | Case::Portable(..) | Case::Assets(_) => None,
        }
    }

    /// `twins` are the kits that kit files have taken the place of.
    pub(crate) fn parse(id: &str, registry: &Registry, twins: &Registry) -> Result<Case, CheckError> {
        let reader = Reader { id, registry };
        match id.split('/').collect::<Vec<_>>()[..] {
            ["knob", kit, knob] => {
                let kit = find_kit(registry, kit)?;
                let found = trial::own_knobs(&kit).find(|own| own.name.eq_ignore_ascii_case(knob)).cloned();
                Ok(Case::Knob(kit, reader.part(knob, "one of the kit's own knobs", |_| found)?))
            }
            ["portable", kit] => {
                let found = Case::portable(&find_kit(registry, kit)?, twins);
                reader.part(kit, "a kit that comes from a kit file", |_| found)
            }
            ["assets", kit] => Ok(Case::Assets(find_kit(registry, kit)?)),
            ["rerun", _] => {
                Err(reader.refuse("it starts other processes, which only `seamkit check` and `assert_kit` do".into()))
            }
            ["chunk", _] | ["rerun"] => Err(reader.refuse("it is a case of a world, and no world is named".into())),
            [kind, pitch, seed, at, sea, ref slots @ ..] => {
                reader.scene(kind, pitch, [seed, at, sea], slots).map(Case::Scene)
            }
            _ => Err(reader.refuse("it has too few parts".into())),
        }
    }
}

/// Reads the parts of one id.
struct Reader<'a> {
    id: &'a str,
    registry: &'a Registry,
}

impl Reader<'_> {
    fn scene(&self, kind: &str, pitch: &str, place: [&str; 3], slots: &[&str]) -> Result<Scene, CheckError> {
        let kind = self.part(kind, "x, z, corner, lone, solid, purity or inner", |text| {
            Kind::ALL.into_iter().find(|it| it.name() == text)
        })?;
        let pitches =
            self.part(pitch, "0.5m, 1m, 2m or 4m, or for several blocks two of them, as in 1m_4m", |text| {
                let one = |text: &str| Pitch::from_metres(text.strip_suffix('m')?.parse().ok()?);
                let (first, second) =
                    text.split_once('_').filter(|_| kind.halves_before().len() > 1).unwrap_or((text, text));
                Some([one(first)?, one(second)?])
            })?;
        let (contract, slots) = match slots.first().filter(|part| part.starts_with(CONTRACT) && !part.contains(':')) {
            Some(part) => {
                let read = |text: &str| Contract::from_number(text[CONTRACT.len()..].parse().ok()?);
                (self.part(part, "contract1 or contract2", read)?, &slots[1..])
            }
            None => (Contract::One, slots),
        };
        let named = BLENDS.iter().find(|(name, _)| slots.first() == Some(name));
        let (blend, slots) = named.map_or((Blend::Straight, slots), |&(_, blend)| (blend, &slots[1..]));
        let named = LANDS.iter().find(|(name, _)| slots.first() == Some(name));
        let (land, slots) = named.map_or((Land::Noise, slots), |&(_, land)| (land, &slots[1..]));
        let (forces_sites, slots) = slots.strip_prefix(&[SITES]).map_or((false, slots), |slots| (true, slots));
        let blocks = kind.halves_before().len();
        if slots.len() != blocks {
            return Err(self.refuse(format!(
                "`{}` takes {blocks} of KIT:SETTING:SIZE, not {}",
                kind.name(),
                slots.len()
            )));
        }
        let slots: Vec<Slot> = slots.iter().map(|slot| self.slot(slot)).collect::<Result<_, _>>()?;
        if let Some(Slot { recipe, .. }) = slots.iter().find(|slot| slot.recipe.description().contract > contract) {
            let (kit, needed) = (recipe.name(), recipe.description().contract);
            return Err(self.refuse(format!("`{kit}` needs contract {needed}; put `{CONTRACT}{needed}` after the sea")));
        }
        Ok(Scene { kind, pitches, place: self.place(place, contract, land)?, blend, slots, forces_sites })
    }

    fn place(&self, [seed, at, sea]: [&str; 3], contract: Contract, land: Land) -> Result<Place, CheckError> {
        let within = |limit: i32, value: i32| (-limit..=limit).contains(&value);
        let seed = self.part(seed, "a seed such as seed1", |text| text.strip_prefix("seed")?.parse().ok())?;
        let at = self.part(at, "a chunk within 10,000 km, such as at3_-1", |text| {
            parse_pos(text.strip_prefix("at")?).filter(|at| within(FARTHEST, at.x) && within(FARTHEST, at.z))
        })?;
        let sea = self.part(sea, "dry, or a sea level such as sea0", |text| match text {
            "dry" => Some(None),
            _ => text.strip_prefix("sea")?.parse().ok().filter(|&level| within(SEA_LIMIT, level)).map(Some),
        })?;
        Ok(Place { contract, seed, sea, at, land })
    }

    fn slot(&self, text: &str) -> Result<Slot, CheckError> {
        let [kit, setting, size] =
            self.part(text, "KIT:SETTING:SIZE", |text| text.split(':').collect::<Vec<_>>().try_into().ok())?;
        let kit = find_kit(self.registry, kit)?;
        let mut setting =
            self.part(setting, "default, least, most, randomN, restyledN or KNOB=VALUE", Setting::parse)?;
        if let Setting::Only(name, value) = &mut setting {
            // A choice may be named `true` or `nan`, and so read as a value of another type.
            let options = kit.description().find_knob(name).map(super::setting::extremes).unwrap_or_default();
            if let Some(option) = options.into_iter().find(|it| it.to_string().eq_ignore_ascii_case(&value.to_string()))
            {
                *value = option;
            }
            set_knob(kit.clone(), name, value.clone())?;
        }
        let size = self.part(size, "a size from 1x1 to 4x4", |text| {
            let side = |text: &str| text.parse().ok().filter(|side| (1..=LARGEST).contains(side));
            text.split_once('x').and_then(|(x, z)| Some([side(x)?, side(z)?]))
        })?;
        Ok(Slot::new(&kit, setting, size))
    }

    fn part<'t, T>(
        &self,
        text: &'t str,
        wanted: &str,
        read: impl FnOnce(&'t str) -> Option<T>,
    ) -> Result<T, CheckError> {
        read(text).ok_or_else(|| self.refuse(format!("{text:?} should be {wanted}")))
    }

    fn refuse(&self, reason: String) -> CheckError {
        CheckError::Case { id: self.id.into(), reason }
    }
}

/// Reads `X_Z`.
pub(crate) fn parse_pos(text: &str) -> Option<ChunkPos> {
    let (x, z) = text.split_once('_')?;
    Some(ChunkPos::new(x.parse().ok()?, z.parse().ok()?))
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Case::Knob(kit, knob) => write!(f, "knob/{}/{}", kit.name(), knob.name),
            Case::Portable(kit, _) => write!(f, "portable/{}", kit.name()),
            Case::Assets(kit) => write!(f, "assets/{}", kit.name()),
            Case::Sides(_) => Ok(()),
            Case::Scene(Scene { kind, pitches: [first, second], place, blend, slots, forces_sites }) => {
                let Place { contract, seed, sea, at, land } = place;
                let sea = sea.map_or("dry".into(), |level| format!("sea{level}"));
                let pitch = if first == second { format!("{first}m") } else { format!("{first}m_{second}m") };
                write!(f, "{}/{pitch}/seed{seed}/at{}_{}/{sea}", kind.name(), at.x, at.z)?;
                [contract]
                    .iter()
                    .filter(|&&&it| it != Contract::One)
                    .try_for_each(|it| write!(f, "/{CONTRACT}{it}"))?;
                BLENDS.iter().filter(|named| named.1 == *blend).try_for_each(|(name, _)| write!(f, "/{name}"))?;
                LANDS.iter().filter(|named| named.1 == *land).try_for_each(|(name, _)| write!(f, "/{name}"))?;
                [SITES].iter().filter(|_| *forces_sites).try_for_each(|name| write!(f, "/{name}"))?;
                slots.iter().try_for_each(|Slot { setting, recipe, size: [x, z] }| {
                    write!(f, "/{}:{setting}:{x}x{z}", recipe.name())
                })
            }
        }
    }
}
