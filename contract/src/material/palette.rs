//! The materials that one kit can paint with.

use std::sync::Arc;

use wyhash::v1::wyhash;

use super::{Asset, Cover, Material, MaterialName, Name};
use crate::fault::FaultKind;
use crate::fingerprint::{self, Fingerprint, Sink};
use crate::kit::Paint;
use crate::message::{excerpt, which_it_lacks};
use crate::surface::{SURFACES, Surface};

/// One for each surface, in their order, and then the kit's own.
pub(crate) struct Palette(Vec<Swatch>);

/// A material with its [id](Material::id), which is slow to work out.
#[derive(Clone, Debug)]
pub(crate) struct Swatch {
    pub id: u64,
    pub material: Arc<Material>,
}

/// A paint whose names have been looked up.
pub(crate) struct Resolved<'a> {
    pub paint: Paint,
    /// The material of the first coat.
    pub first: &'a Swatch,
    /// That of each other coat, unless it is only a colour.
    pub coats: Vec<Option<&'a Swatch>>,
}

impl Material {
    /// A hash of all that it is. Two kits may give one name to unlike materials, so a renderer should go by this.
    pub fn id(&self) -> u64 {
        wyhash(&fingerprint::bytes(self), 0)
    }
}

impl Palette {
    /// The plain materials and these. A later one takes the place of an earlier one of its name.
    pub(crate) fn new(own: impl IntoIterator<Item = Material>) -> Palette {
        let mut swatches: Vec<Swatch> = Vec::with_capacity(SURFACES);
        for material in Surface::ALL.iter().map(|&surface| Material::of(surface)).chain(own) {
            let swatch = Swatch::of(material);
            match swatches.iter_mut().find(|it| it.material.name == swatch.material.name) {
                Some(earlier) => *earlier = swatch,
                None => swatches.push(swatch),
            }
        }
        Palette(swatches)
    }

    pub(crate) fn materials(&self) -> impl ExactSizeIterator<Item = &Arc<Material>> {
        self.0.iter().map(|swatch| &swatch.material)
    }

    pub(crate) fn resolve(&self, paint: Paint) -> Result<Resolved<'_>, FaultKind> {
        let mut coats = Vec::with_capacity(paint.coats.len());
        for coat in &paint.coats {
            coats.push(coat.material.as_ref().map(|name| self.find(name)).transpose()?);
        }
        Ok(Resolved { first: self.find(&paint.material)?, coats, paint })
    }

    fn find(&self, name: &MaterialName) -> Result<&Swatch, FaultKind> {
        match &name.0 {
            Name::Plain(surface) => Ok(&self.0[*surface as usize]),
            Name::Own(name) => self.0.iter().find(|it| it.material.name == *name).ok_or_else(|| {
                FaultKind::Panic(format!(
                    "the paint has the material `{}`, {}; declare it with `Description::material`",
                    excerpt(name),
                    which_it_lacks(&mut self.0.iter().map(|it| &it.material.name))
                ))
            }),
        }
    }
}

impl Swatch {
    pub(crate) fn of(material: Material) -> Swatch {
        Swatch { id: material.id(), material: Arc::new(material) }
    }

    /// What materials are sorted by, which is the same wherever they meet.
    pub(crate) fn key(&self) -> (Surface, &str, u64) {
        (self.material.surface, &self.material.name, self.id)
    }
}

impl PartialEq for Swatch {
    fn eq(&self, other: &Swatch) -> bool {
        self.id == other.id
    }
}

impl Fingerprint for Asset {
    fn feed(&self, sink: Sink) {
        self.digest().feed(sink);
    }
}

impl Fingerprint for Cover {
    fn feed(&self, sink: Sink) {
        let Cover { kind, density, height, tint, drift_size, drift_share, depth } = self;
        (kind.name(), [density, drift_size, drift_share], height, tint, depth).feed(sink);
    }
}

impl Fingerprint for Material {
    fn feed(&self, sink: Sink) {
        let Material { name, surface, texture, scale, tint, cover, .. } = self;
        ((name, surface, texture.name()), self.images(), [scale, tint], cover).feed(sink);
    }
}
