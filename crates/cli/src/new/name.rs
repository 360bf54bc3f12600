//! A name that suits a kit, a package and a crate at once.

use std::fmt;
use std::path::Path;

use seamkit_contract::message::printable;

use super::source::CRATES;
use crate::Error;

/// With a longer name, rustfmt would lay the templates out otherwise.
const LONGEST: usize = 30;

/// Names that cannot be had, and why.
const RESERVED: [(&str, &str); 5] = [
    ("in a map's legend it stands for no block", "none"),
    (
        "it is a Rust keyword",
        "abstract as async await become box break const continue crate do dyn else enum extern false final fn for gen \
         if impl in let loop macro match mod move mut override priv pub ref return self static struct super trait true \
         try type typeof unsafe unsized use virtual where while yield",
    ),
    ("Rust has a crate of that name", "alloc core proc_macro std test"),
    ("cargo keeps it for a folder of its own", "build deps examples incremental"),
    (
        "Windows keeps it for a device",
        "aux con nul prn com1 com2 com3 com4 com5 com6 com7 com8 com9 lpt1 lpt2 lpt3 lpt4 lpt5 lpt6 lpt7 lpt8 lpt9",
    ),
];

/// Words of lower-case letters and digits, joined by `-` or `_`.
#[derive(Debug)]
pub(super) struct Name(String);

impl Name {
    /// The last part of `folder`, if a new kit can have that name.
    pub(super) fn of(folder: &Path) -> Result<Name, Error> {
        let name = folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy();
        let Some(flaw) = flaw(&name) else { return Ok(Name(name.into())) };
        let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let plain = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
        let mut mends = [plain.clone(), format!("my-{plain}")].into_iter();
        let mend = mends.find(|mend| self::flaw(mend).is_none()).unwrap_or("my-kit".into());
        Err(Error::new(format!("`{}` cannot name a kit: {flaw}; try `{mend}`", printable(&name))))
    }

    /// `template` with `{{name}}`, `{{crate}}` and `{{type}}` filled in.
    pub(super) fn fill(&self, template: &str) -> String {
        let named = template.replace("{{name}}", &self.0);
        named.replace("{{crate}}", &self.0.replace('-', "_")).replace("{{type}}", &seamkit_pack::type_name(&self.0))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

fn flaw(name: &str) -> Option<String> {
    let is_word = |word: &str| !word.is_empty() && word.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9'));
    let as_crate = name.replace('-', "_");
    if !name.starts_with(|c: char| c.is_ascii_lowercase()) || !as_crate.split('_').all(is_word) {
        Some(
            "a name is lower-case letters and digits with one `-` or `_` between words, and starts with a letter"
                .into(),
        )
    } else if name.len() > LONGEST {
        Some(format!("it has {} characters, and the most is {LONGEST}", name.len()))
    } else if name == "seamkit" || CRATES.iter().any(|ours| ours.replace('-', "_") == as_crate) {
        Some("seamkit has a crate of that name".into())
    } else {
        RESERVED.iter().find(|(_, names)| names.split(' ').any(|taken| taken == as_crate)).map(|&(why, _)| why.into())
    }
}
