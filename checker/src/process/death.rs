//! A kit that ended a worker, as a finding.

use seamkit_contract::{Base, BaseSettings, Contract, KnobValue, Pitch, Point, Recipe, Registry};
use seamkit_report::seam_checks;
use seamkit_world::World;
use serde::{Deserialize, Serialize};

use super::watch::Call;
use crate::checks::{crash, hang};
use crate::tally::{Context, Tally};

/// The call in which a worker ended.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Death {
    pub(super) call: Call,
    /// How the process ended, unless the call hung.
    pub(super) status: Option<String>,
}

impl Death {
    pub(crate) fn kit(&self) -> &str {
        &self.call.kit
    }

    /// Whether it came while the kit was set up for a world file, which then cannot be loaded.
    pub(crate) fn is_outside_cases(&self) -> bool {
        self.call.setting.case.is_empty()
    }

    /// Its finding, in a check of these kits or of a world.
    pub(crate) fn tally(&self, registry: &Registry, world: Option<&World>) -> Tally {
        let Call { kit, stage, at: [x, z], setting } = &self.call;
        let find = |name: &str| {
            let mut placed = world.into_iter().flat_map(World::blocks).map(|(block, _)| block.recipe());
            let mut own = Registry::new();
            own.insert(placed.find(|kit| kit.name() == name).cloned().or_else(|| registry.get(name))?);
            own.get(name)
        };
        let turn = |recipe: Recipe, [knob, value]: &[String; 2]| {
            recipe.clone().with(knob, KnobValue::parse(value)).unwrap_or(recipe)
        };
        let unplaced = self.is_outside_cases().then(|| (kit.clone(), Vec::new(), Pitch::default().metres()));
        let blocks = setting.blocks.iter().chain(&unplaced).filter_map(|(name, knobs, pitch)| {
            Some((knobs.iter().fold(find(name)?, turn), Pitch::from_metres((*pitch).into())?))
        });
        let (kits, pitches): (Vec<_>, _) = blocks.unzip();
        let mut settings = BaseSettings::new(setting.seed);
        (settings.contract, settings.sea_level) =
            (Contract::from_number(setting.contract).unwrap_or_default(), setting.sea);
        let own = Base::new(settings).expect("a base had that sea");
        let context = Context {
            case: &setting.case,
            base: world.map_or(&own, World::base),
            kits: kits.iter().collect(),
            pitches,
        };

        let (at, mut tally) = (Point::new(*x, *z), Tally::of_cases(1));
        let (check, flaw) = match &self.status {
            Some(status) => {
                (&seam_checks::CRASH, crash::flaw(kit, stage, at, &format!("it ended the process ({status})")))
            }
            None => (&seam_checks::HANG, hang::flaw(kit, stage, at, hang::SECONDS)),
        };
        tally.note(check, &context, Some(flaw.blame(Some(kit)).part(stage)));
        tally
    }
}
