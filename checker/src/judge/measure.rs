//! What the judge measures, and the limits. `docs/judge.md` has the figures that lie on each side of them.

/// One number that the judge works out.
#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub struct Measure {
    /// Its name in every output. It never changes.
    pub id: &'static str,
    /// `m`, `%`, or nothing.
    pub unit: &'static str,
    /// What passes.
    pub limit: Limit,
    /// What it is, in a few words.
    pub summary: &'static str,
    /// What a failure looks like, and the mend.
    pub advice: &'static str,
}

/// The values of a [`Measure`] that pass.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Limit {
    /// Those under this.
    Below(f64),
    /// Those over this.
    Above(f64),
}

impl Measure {
    /// Curvature across a seam that lasts along a chunk's side, over the same on mid-chunk lines.
    pub const LINE: Measure = Measure {
        id: "line",
        unit: "",
        limit: Limit::Below(1.7),
        summary: "straight creases on seams, against mid-chunk lines",
        advice: "Seams show as straight grooves or ridges. Give each tall feature or shape `.fade(18.0)` and a mean \
                 near 0, and put large landforms down with `Patch::place`.",
    };
    /// Curvature across seams over curvature along them.
    pub const FOLD: Measure = Measure {
        id: "fold",
        unit: "",
        limit: Limit::Below(2.0),
        summary: "bending across seams, against along them",
        advice: "The ground folds where it meets the skirt. Give features over about half a metre tall `.fade(18.0)`, \
                 or put them down with `Patch::place`.",
    };
    /// The percentage of the border between blocks' paint that lies within 4 m of a chunk line. Chance is 23.
    pub const BORDER: Measure = Measure {
        id: "border",
        unit: "%",
        limit: Limit::Below(40.0),
        summary: "colour border within 4 m of a chunk line",
        advice: "Colours change along chunk lines. Set `blend = \"organic\"` in the world file. If it is set, a \
                 feature moves the ground right up to the seam and holds the paint there: give it `.fade(18.0)`.",
    };
    /// The root mean square of what kits add to the base, blurred by 3 m less blurred by 16 m.
    pub const RELIEF: Measure = Measure {
        id: "relief",
        unit: "m",
        limit: Limit::Above(0.05),
        summary: "landforms that kits add to the base",
        advice: "The land is hardly more than the base. Add a feature 10 to 60 m wide and a metre or more tall: \
                 noise with `.fade(18.0)`, or landforms with `Patch::place`. In a world, see that each kit stands at \
                 an elevation that suits it.",
    };
    /// The standard deviation of the slope, as rise over run, of what kits add to the base.
    pub const SLOPE: Measure = Measure {
        id: "slope",
        unit: "",
        limit: Limit::Above(0.025),
        summary: "variety of the slopes that kits add",
        advice: "Nothing is steeper than anything else. Set steep things among calm ground: banks, rocks with \
                 `Patch::place`, or steps with `profile::terrace`.",
    };
    /// The standard deviation of an sRGB channel, out of 255.
    pub const COLOUR: Measure = Measure {
        id: "colour",
        unit: "",
        limit: Limit::Above(3.0),
        summary: "variety of colour, in levels out of 255",
        advice: "The paint is nearly one colour. Add coats by slope, feature or noise with `Paint::over` and \
                 `Paint::tint`, and grain with `Paint::mottled`.",
    };
    /// The percentage of the border between unlike blocks that keeps to one chunk line for four chunks or more.
    pub const BOXY: Measure = Measure {
        id: "boxy",
        unit: "%",
        limit: Limit::Below(60.0),
        summary: "border of regions in straight runs of 4 chunks or more",
        advice: "Regions are boxes, or their borders run in steps. Draw them as a `[map]` with `contract = 2`, where the \
                 borders of large cells wind; or draw ragged borders with `cell = 1`.",
    };
    /// How much landforms differ in volume or in the room that they have, whichever is more: the gap between the
    /// quartiles over their sum.
    pub const VARIETY: Measure = Measure {
        id: "variety",
        unit: "",
        limit: Limit::Above(0.37),
        summary: "variety of the landforms' sizes, or of their spacing",
        advice: "Landforms of one size are spread evenly, like pimples. Give `Sites` a wide range of radii with many \
                 small and few large, let the height follow the radius, or gather them in groups under a broad noise.",
    };
    /// Every measure, in the order of a verdict's figures.
    pub const ALL: &[&Measure] = &[
        &Self::LINE,
        &Self::FOLD,
        &Self::BORDER,
        &Self::RELIEF,
        &Self::SLOPE,
        &Self::COLOUR,
        &Self::BOXY,
        &Self::VARIETY,
    ];
}

impl Limit {
    /// Whether this value passes.
    pub fn admits(self, value: f64) -> bool {
        match self {
            Limit::Below(limit) => value < limit,
            Limit::Above(limit) => value > limit,
        }
    }
}
