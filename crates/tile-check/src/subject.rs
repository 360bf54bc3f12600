//! What the words of a name say that an image holds.

const HEIGHT_WORDS: &str = "dem dsm dtm elevation height heightfield";
/// The names of other kinds of map. The last few are the layers that come with ASTER, ALOS and Copernicus tiles.
const OTHER_WORDS: &str = "albedo alpha ao aspect biome blend color colour control curvature density deposit diffuse \
    flow hillshade hole index kit layer mask moisture normal occlusion ortho preview roughness satellite scatter \
    sediment slope splat texture thumb thumbnail visibility water wear weight wetness edm flm hem msk num stk wbm";
/// A word may have one of these after it.
const ENDINGS: [&str; 7] = ["", "s", "map", "maps", "mask", "alpha", "tex"];

/// From the least likely to hold heights to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Subject {
    /// `splat`, `height_mask`.
    OtherMap,
    /// `water_height`.
    OtherHeights,
    /// `island`, `grass`.
    Untold,
    /// `height`, `dem`.
    Heights,
}

impl Subject {
    /// The `shared` words are in the name of every set, and so tell nothing.
    pub(crate) fn of(name: &str, shared: &[String]) -> Subject {
        let is = |list: &str, word: &str| {
            list.split(' ').any(|stem| word.strip_prefix(stem).is_some_and(|ending| ENDINGS.contains(&ending)))
        };
        let words = words(name).into_iter().filter(|word| !shared.contains(word));
        words.fold(Subject::Untold, |before, word| match before {
            _ if is(OTHER_WORDS, &word) || is("heightmask", &word) => Subject::OtherMap,
            Subject::Untold if is(HEIGHT_WORDS, &word) => Subject::Heights,
            Subject::OtherMap if is(HEIGHT_WORDS, &word) => Subject::OtherHeights,
            _ => before,
        })
    }
}

/// In lower case. A capital after a small letter starts a new one.
pub(crate) fn words(name: &str) -> Vec<String> {
    let spaced = name.as_bytes().chunk_by(|a, b| !(a.is_ascii_lowercase() && b.is_ascii_uppercase()));
    let text = String::from_utf8_lossy(&spaced.collect::<Vec<_>>().join(&b' ')).to_lowercase();
    text.split(|c: char| !c.is_alphabetic()).map(String::from).collect()
}
