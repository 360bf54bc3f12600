//! The steps that can be undone and redone.

use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// The most steps that are kept each way, and the most bytes of them.
const MOST_STEPS: usize = 200;
const MOST_BYTES: usize = 32 << 20;

/// The bytes of a world file at some moment.
#[derive(Clone, PartialEq)]
pub(crate) struct Version(pub Arc<[u8]>);

/// What an undo or a redo does: the changes that lead from one version to another. They can be made in any later
/// version too, so a step never takes back what an editor has done since.
#[derive(Clone, Deserialize, Serialize)]
pub(crate) struct Step {
    pub from: Version,
    pub to: Version,
}

#[derive(Clone, Copy)]
pub(crate) enum Way {
    Undo,
    Redo,
}

#[derive(Default, Deserialize, Serialize)]
pub(crate) struct History {
    /// The next step of each is its last.
    undo: Vec<Step>,
    redo: Vec<Step>,
    /// The drag that the last change was part of.
    #[serde(skip)]
    gesture: Option<u64>,
}

impl History {
    /// Notes a change. All those of one `gesture` are one step.
    pub(crate) fn record(&mut self, mut before: Version, after: Version, gesture: Option<u64>) {
        if before == after {
            return;
        }
        if let Some(last) = self.undo.pop_if(|last| gesture.is_some() && gesture == self.gesture && last.from == before)
        {
            before = last.to;
        }
        self.gesture = gesture.filter(|_| before != after);
        self.undo.extend((before != after).then_some(Step { from: after, to: before }));
        self.undo = latest(&self.undo, MOST_BYTES);
        self.redo.clear();
    }

    pub(crate) fn next(&self, way: Way) -> Option<&Step> {
        match way {
            Way::Undo => self.undo.last(),
            Way::Redo => self.redo.last(),
        }
    }

    /// Drops the next step, which has been taken. The step `back`, if it changed anything, leads the other way.
    pub(crate) fn advance(&mut self, way: Way, back: Option<Step>) {
        let (this, other) = match way {
            Way::Undo => (&mut self.undo, &mut self.redo),
            Way::Redo => (&mut self.redo, &mut self.undo),
        };
        this.pop();
        other.extend(back);
        self.gesture = None;
    }

    /// The versions before each change, latest first.
    pub(crate) fn earlier(&self) -> impl Iterator<Item = &[u8]> {
        self.undo.iter().rev().map(|step| &*step.to.0)
    }

    /// Its nearest steps, of about so many bytes each way.
    pub(crate) fn within(&self, bytes: usize) -> History {
        History { undo: latest(&self.undo, bytes), redo: latest(&self.redo, bytes), gesture: None }
    }
}

/// The last steps: one, and as many more as fit in so many bytes.
fn latest(steps: &[Step], most_bytes: usize) -> Vec<Step> {
    let mut bytes = 0;
    let fits = |step: &&Step| {
        bytes += step.from.0.len() + step.to.0.len();
        bytes <= most_bytes
    };
    let count = steps.iter().rev().take(MOST_STEPS).take_while(fits).count().max(1);
    steps[steps.len().saturating_sub(count)..].into()
}

impl From<&[u8]> for Version {
    fn from(bytes: &[u8]) -> Version {
        Version(bytes.into())
    }
}

/// As Base64, since a file need not be UTF-8.
impl Serialize for Version {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64_STANDARD.encode(&self.0))
    }
}

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Version, D::Error> {
        let bytes = BASE64_STANDARD.decode(String::deserialize(deserializer)?);
        bytes.map(|bytes| Version(bytes.into())).map_err(de::Error::custom)
    }
}
