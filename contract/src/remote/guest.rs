//! The guest's side: a kit that serves calls. It trusts its host, and runs only where numbers are little-endian.

use std::cell::OnceCell;
use std::panic::RefUnwindSafe;

use bytemuck::{Pod, bytes_of_mut, cast_slice_mut};

use super::INTERFACE;
use super::encoding::{self, Encode};
use super::messages::{Call, Given, Listing, Plane, Question};
use super::values::put_paint;
use crate::climate::Quantity;
use crate::fault::FaultKind;
use crate::field::Field;
use crate::grid::Grid;
use crate::guard::Guard;
use crate::kit::{Area, Code, Earlier, Ground, Heights, Inset, KnobValue, Parts, Patch, Recipe};
use crate::outline::Outline;
use crate::position::Point;
use crate::seed::Seed;
use crate::toolbox::Noise;
use crate::units::Height;
use crate::version::Contract;
use crate::window::{BaseSource, Inland, Window};

const TRUSTED: &str = "the host calls only what the kit has listed";

/// A guest's one way out.
pub trait Host: Sync + RefUnwindSafe {
    /// Asks a question, and waits until `answer` is filled.
    fn ask(&self, question: &[u8], answer: &mut [u8]);
}

/// A kit that serves the calls of one chunk.
pub struct Guest<'a> {
    host: &'a dyn Host,
    base: &'a dyn BaseSource,
    recipe: Recipe,
    /// At the knobs of the first call, which are those of every later one.
    parts: Option<Parts>,
    /// The grids that calls have named, the latest last.
    windows: Vec<Window<'a>>,
}

/// Hands the host the message of a panic. The host then stops the guest.
pub fn tell_panic(host: &dyn Host, message: &str) {
    host.ask(&[&encoding::bytes(&Question::Panic), message.as_bytes()].concat(), &mut []);
}

impl<'a> Guest<'a> {
    /// A guest that has served no call.
    pub fn new(host: &'a impl Host, recipe: Recipe) -> Guest<'a> {
        Guest { host, base: host, recipe, parts: None, windows: Vec::new() }
    }

    /// Serves a call whose arguments are `length` bytes.
    ///
    /// # Panics
    /// If the kit does.
    pub fn serve(&mut self, length: u32) {
        let message = list(self.host, Question::Call, length as usize);
        let (mut message, mut reply) = (&message[..], encoding::bytes(&Question::Reply));
        match Call::take(&mut message).expect(TRUSTED) {
            Call::Describe => {
                (INTERFACE, self.recipe.description().clone()).put(&mut reply);
                self.host.ask(&reply, &mut []);
            }
            call => {
                self.set_up(message);
                self.run(call, reply);
            }
        }
    }

    fn set_up(&mut self, arguments: &[u8]) {
        if self.parts.is_some() {
            return;
        }
        let (values, forces_sites): (Vec<KnobValue>, _) = encoding::whole(arguments).expect(TRUSTED);
        for ((knob, _), value) in self.recipe.knobs().clone().iter().zip(values) {
            self.recipe = self.recipe.clone().with(&knob.name, value).expect(TRUSTED);
        }
        self.recipe.forces_sites = forces_sites;
        let Code::Compiled(kit) = &self.recipe.code else { panic!("a kit file cannot hold another") };
        self.parts = Some(Parts::compiled(kit, self.recipe.knobs()));
    }

    fn run(&mut self, call: Call, mut reply: Vec<u8>) {
        if let Some(grid) = call.grid() {
            self.turn_to(grid);
        }
        let parts = self.parts.as_ref().expect("it was set up");
        let metres = || self.given(Given::Metres);
        let mut field = match call {
            Call::Describe | Call::List => {
                listing(parts).put(&mut reply);
                return self.host.ask(&reply, &mut []);
            }
            Call::Feature(index, _, outline) => {
                self.on_patch(&parts.features[index].name, outline, index, &parts.features[index].fill)
            }
            Call::Shape(_, outline) => {
                let reshape = &parts.shape.as_ref().expect(TRUSTED).reshape;
                self.on_patch("shape", outline, parts.features.len(), &|patch| reshape(patch, &metres()))
            }
            Call::Pools(_, outline) => {
                let depth = &parts.pools.as_ref().expect(TRUSTED).depth;
                self.on_patch("pools", outline, parts.features.len(), &|patch| depth(patch, &metres()))
            }
            Call::Mask(index, _) => {
                let layer = &parts.layers[index];
                self.on_ground(&format!("layer `{}`", layer.name), &*layer.mask.as_ref().expect(TRUSTED).0)
            }
            Call::Paint(grid) => {
                let paint = self.on_ground("paint", &parts.paint);
                paint.assert_of(grid);
                put_paint(&paint, &mut reply);
                return self.host.ask(&reply, &mut []);
            }
            Call::LastPass(_) => return self.last_pass(&parts.last_pass.as_ref().expect(TRUSTED).rewrite, reply),
        };
        field.assert_of(self.window().grid);
        match field.even() {
            Some(mut value) => self.host.ask(&reply, bytes_of_mut(&mut value)),
            None => self.host.ask(&reply, cast_slice_mut(&mut field)),
        }
    }

    /// Makes a grid's window the latest. As in a host, a part of an earlier one shares its named patterns.
    fn turn_to(&mut self, grid: Grid) {
        if self.windows.last().is_none_or(|latest| latest.grid != grid) {
            let wider = self.windows.iter().find(|window| window.grid.holds(grid));
            self.windows.push(wider.map_or_else(|| Window::new(self.base, grid), |wider| wider.part(grid)));
        }
    }

    fn window(&self) -> &Window<'a> {
        self.windows.last().expect("the call named a grid")
    }

    fn given(&self, given: Given) -> Field {
        field(self.host, Question::Given(given), self.window().grid)
    }

    fn features(&self, count: usize) -> Features<'_> {
        Features { guest: self, values: (0..count).map(|_| OnceCell::new()).collect() }
    }

    /// Runs a part that comes after so many features.
    fn on_patch(&self, part: &str, outline: Outline, after: usize, fill: &dyn Fn(&Patch) -> Field) -> Field {
        let (area, inset) = (Area::new(self.window(), &self.recipe, part), Inset::new(self.window(), &outline));
        let features = &self.parts.as_ref().expect("it was set up").features;
        fill(&Patch { area, outline: &outline, inset: &inset, features, earlier: &self.features(after) })
    }

    fn on_ground<T>(&self, part: &str, show: &dyn Fn(&Ground) -> T) -> T {
        let features = &self.parts.as_ref().expect("it was set up").features;
        let (height, slope) = (self.given(Given::Metres), self.given(Given::Slope));
        let all = self.features(features.len() + 1);
        let (area, values) = (Area::new(self.window(), &self.recipe, part), |index| all.feature(index).expect(TRUSTED));
        show(&Ground { area, height: &height, slope: &slope, features, values: &values })
    }

    fn last_pass(&self, rewrite: &dyn Fn(&mut Heights), mut reply: Vec<u8>) {
        let (window, kit) = (self.window(), self.recipe.name());
        let [mut values, skirt] =
            [Given::Heights, Given::Skirt].map(|given| list(self.host, Question::Given(given), window.grid.len()));
        let guard = Guard::new(window, self.recipe.description().habitat);
        let spare_water = &|old: &Field, new: &Field| guard.spare_water(old, new);
        let area = Area::new(window, &self.recipe, "last pass");
        let mut heights = Heights { area, kit, skirt: &skirt, values: &mut values, spare_water, fault: None };
        rewrite(&mut heights);
        let fault = heights.fault.and_then(|fault| match fault.kind {
            FaultKind::NonFinite(value) | FaultKind::Overflow(value) => Some((fault.at, value)),
            _ => None,
        });
        fault.put(&mut reply);
        self.host.ask(&reply, cast_slice_mut(&mut values));
    }
}

fn listing(parts: &Parts) -> Listing {
    Listing {
        features: parts.features.iter().map(|it| (it.name.clone(), (it.role, it.taper))).collect(),
        layers: parts.layers.iter().map(|layer| (**layer).clone()).collect(),
        has_pools: parts.pools.is_some(),
        shape: parts.shape.as_ref().map(|shape| (shape.taper, shape.within_reach)),
        last_pass: parts.last_pass.as_ref().map(|pass| pass.apron),
    }
}

/// The values of features, each asked for when it is first read.
struct Features<'a> {
    guest: &'a Guest<'a>,
    values: Vec<OnceCell<Field>>,
}

impl Earlier for Features<'_> {
    fn feature(&self, index: usize) -> Option<&Field> {
        Some(self.values.get(index)?.get_or_init(|| self.guest.given(Given::Feature(index))))
    }
}

impl<H: Host> BaseSource for H {
    fn contract(&self) -> Contract {
        // A later contract has all that this one does.
        Contract::from_number(one::<u8>(self, Question::Contract).into()).unwrap_or(Contract::LATEST)
    }

    fn seed(&self) -> Seed {
        Seed(one(self, Question::Seed))
    }

    fn sea_level(&self) -> Option<Height> {
        Some(one(self, Question::SeaLevel)).filter(|&level: &Height| level != Height::MIN)
    }

    fn height_at(&self, point: Point) -> Height {
        one(self, Question::HeightAt(point))
    }

    fn water_distance_at(&self, point: Point) -> f32 {
        one(self, Question::WaterDistanceAt(point))
    }

    fn heights_on(&self, grid: Grid) -> Vec<Height> {
        list(self, Question::Base(Plane::Height, grid), grid.len())
    }

    fn inland_on(&self, grid: Grid) -> Option<Inland> {
        (one::<u8>(self, Question::IsInland(grid)) == 1).then(|| Inland {
            distance: field(self, Question::Base(Plane::WaterDistance, grid), grid),
            levels: list(self, Question::Base(Plane::WaterLevel, grid), grid.len()),
        })
    }

    fn slope_on(&self, grid: Grid) -> Field {
        field(self, Question::Base(Plane::Slope, grid), grid)
    }

    fn relief_on(&self, grid: Grid) -> Field {
        field(self, Question::Base(Plane::Relief, grid), grid)
    }

    fn quantity_on(&self, quantity: Quantity, grid: Grid) -> Option<Field> {
        (self.contract() >= Contract::Two).then(|| field(self, Question::Quantity(quantity, grid), grid))
    }

    fn noise_on(&self, noise: Noise, seed: Seed, grid: Grid) -> Field {
        if noise.is_ordinary() { field(self, Question::Noise(noise, seed, grid), grid) } else { noise.fill(seed, grid) }
    }
}

fn one<T: Pod>(host: &dyn Host, question: Question) -> T {
    let mut value = T::zeroed();
    host.ask(&encoding::bytes(&question), bytes_of_mut(&mut value));
    value
}

fn list<T: Pod>(host: &dyn Host, question: Question, len: usize) -> Vec<T> {
    let mut values = vec![T::zeroed(); len];
    host.ask(&encoding::bytes(&question), cast_slice_mut(&mut values));
    values
}

fn field(host: &dyn Host, question: Question, grid: Grid) -> Field {
    let mut field = Field::scratch(grid.len());
    host.ask(&encoding::bytes(&question), cast_slice_mut(&mut field));
    field.settled()
}
