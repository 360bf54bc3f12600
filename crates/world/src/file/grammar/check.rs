//! Holds a part of a file to its form, by the same rules and in the same words for every table.

use std::fmt::Display;

use seamkit_contract::KnobValue;
use seamkit_contract::message::excerpt;
use toml::Spanned;
use toml::de::DeValue;

use super::read::{Read, field};
use super::{Form, Key, Rule, Table, TableKind};
use crate::file::names::{did_you_mean, suggest, unquote};
use crate::file::problem::Problem;
use crate::file::syntax::{Tree, WRONG_ENCODING, entries, number};

/// One value of a file.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    /// What messages call it.
    pub key: &'a str,
    pub tree: &'a Tree<'a>,
    /// The whole file.
    pub text: &'a str,
}

impl<'a> Node<'a> {
    /// Its value, if it is of this form.
    pub(crate) fn read<T: Read>(self, form: &Form) -> Result<T, Problem> {
        self.check(form)?;
        Ok(T::read(self.tree).expect("each key's type reads all that its form takes"))
    }

    fn check(self, form: &Form) -> Result<(), Problem> {
        self.refuse_lost_characters()?;
        let value = self.tree.get_ref();
        match form.alternatives().into_iter().find(|form| form.takes(value)).ok_or_else(|| self.refusal(form))? {
            Form::Table(table) => self.table(table),
            Form::List(item, _) => {
                value.as_array().into_iter().flatten().try_for_each(|tree| Node { tree, ..self }.check(item))
            }
            Form::Legend(entry) | Form::Kits(entry) => self.inner().try_for_each(|node| node.check(entry)),
            // Each knob has the last word, once the kit is known.
            Form::Knobs => self.inner().try_for_each(|node| {
                node.refuse_lost_characters()?;
                let refuse = || node.must_be("one number, true or false, or a name in quotes");
                KnobValue::read(node.tree).map(drop).ok_or_else(refuse)
            }),
            _ => Ok(()),
        }
    }

    fn table(self, table: &Table) -> Result<(), Problem> {
        let kind = kinds(table).map(|kinds| self.kind(table, kinds)).transpose()?;
        if let Some((key, _)) = entries(self.tree).into_iter().find(|(key, _)| table.key(key.get_ref()).is_none()) {
            let mut problem = unknown(&key, "keys here", table.keys().map(|key| key.name));
            let is_slip = did_you_mean(key.get_ref(), table.keys().map(|key| key.name)).is_some();
            let homes = table.keys().filter(|home| !(is_slip && matches!(home.form, Form::Knobs)));
            for home in homes.filter_map(|home| home_of(key.get_ref(), home)) {
                problem.help = problem.help.map(|help| format!("{home}; {help}"));
            }
            return Err(problem);
        }
        for node in self.inner() {
            let is_tables = node.tree.get_ref().get(0).is_some_and(|first| first.get_ref().is_table());
            if let Some(one) = node.key.strip_suffix('s').filter(|one| is_tables && table.key(one).is_some()) {
                let problem = Problem::at(node.tree.span(), format!("`{}` is not a list of tables", node.key));
                return Err(problem.help(format!("did you mean `{}`?", heading(table, one))));
            }
            table.key(node.key).filter(|key| !key.is_read_elsewhere).map_or(Ok(()), |key| node.check(&key.form))?;
        }
        let title = kind.map_or(table.title.into(), |kind| format!("this {}", kind.name));
        let of_kind = |name| kind.is_some_and(|kind| kind.required.contains(&name));
        if let Some(key) = table.keys().find(|key| (key.is_required || of_kind(key.name)) && !self.has(key.name)) {
            let problem = Problem::at(self.tree.span(), format!("{title} has no `{}`", key.name));
            return Err(problem.help(format!("add a line `{} = ...`. {}", key.name, key.help())));
        }
        let rules = table.rules.iter().chain(kind.map_or(&[][..], |kind| kind.rules));
        rules.into_iter().try_for_each(|rule| self.obeys(rule, table, &title))
    }

    /// The kind of a table, all of whose keys are that kind's.
    fn kind(self, table: &Table, kinds: &'static [TableKind]) -> Result<&'static TableKind, Problem> {
        let names = |is_listed: &dyn Fn(&TableKind) -> bool| {
            Vec::from_iter(kinds.iter().filter(|kind| is_listed(kind)).map(|kind| kind.name)).join(", ")
        };
        let Some((node, key)) = self.inner().find(|node| node.key == "kind").zip(table.key("kind")) else {
            let help = format!("add a line such as `kind = \"{}\"`; the kinds are {}", kinds[0].name, names(&|_| true));
            return Err(Problem::at(self.tree.span(), format!("{} has no `kind`", table.title)).help(help));
        };
        node.check(&key.form)?;
        let written: String = field("kind", self.tree).unwrap_or_default();
        let kind = kinds.iter().find(|kind| kind.name.eq_ignore_ascii_case(written.trim()));
        let kind = kind.expect("each choice of `kind` is a kind");
        let has = |kind: &TableKind, name: &str| name == "kind" || kind.keys().any(|key| key == name);
        let Some((key, _)) = entries(self.tree).into_iter().find(|(key, _)| !has(kind, key.get_ref())) else {
            return Ok(kind);
        };
        let (name, own, owners) = (key.get_ref(), kind.name, names(&|other| has(other, key.get_ref())));
        if owners.is_empty() {
            return Err(unknown(&key, &format!("keys of a {own}"), kind.keys()));
        }
        let message = format!("`{name}` is a key of another kind of {} ({owners}), not of a {own}", self.key);
        let help = format!("remove it, or change `kind`; a {own} has {}", Vec::from_iter(kind.keys()).join(", "));
        Err(Problem::at(key.span(), message).help(help))
    }

    fn obeys(self, rule: &Rule, table: &Table, title: &str) -> Result<(), Problem> {
        let given = |keys: &[&str]| Vec::from_iter(self.inner().filter(|node| keys.contains(&node.key)));
        let not_both = |keys: &[&str], help: &str| {
            let [earlier, later, ..] = given(keys)[..] else { return Ok(()) };
            let [one, other] = [earlier, later].map(|node| heading(table, node.key));
            let problem = Problem::at(later.tree.span(), format!("{title} has both `{one}` and `{other}`"));
            Err(problem.mark(earlier.tree.span(), "").help(help))
        };
        match *rule {
            Rule::OneOf { keys, help_for_none: Some(help), .. } if given(keys).is_empty() => {
                let message = format!("{title} has no `{}`", keys.join("` and no `"));
                Err(Problem::at(self.tree.span(), message).help(help))
            }
            Rule::OneOf { keys, help_for_both, .. } => not_both(keys, help_for_both),
            Rule::NotBoth { keys, help } => not_both(&keys, help),
            Rule::Needs { keys, needed, help } => match given(keys).first().filter(|_| !self.has(needed)) {
                Some(node) => {
                    Err(Problem::at(node.tree.span(), format!("`{}` goes with `{needed}`", node.key)).help(help))
                }
                None => Ok(()),
            },
            Rule::Only { key, form } => {
                self.inner().filter(|node| node.key == key).try_for_each(|node| node.check(form))
            }
            Rule::Kinds(_) => Ok(()),
        }
    }

    /// The values of a table, in the order of the file.
    fn inner(self) -> impl Iterator<Item = Node<'a>> {
        entries(self.tree).into_iter().map(move |(key, tree)| Node { key: key.into_inner(), tree, text: self.text })
    }

    fn has(self, key: &str) -> bool {
        self.tree.get_ref().get(key).is_some()
    }

    /// U+FFFD stands for bytes that could not be decoded, which are harmless only in a comment.
    fn refuse_lost_characters(self) -> Result<(), Problem> {
        let is_lost = [self.key, self.tree.get_ref().as_str().unwrap_or_default()].map(|it| it.contains('\u{fffd}'));
        if is_lost.contains(&true) { Err(self.must_be("text").help(WRONG_ENCODING)) } else { Ok(()) }
    }

    fn refusal(self, form: &Form) -> Problem {
        let (value, forms) = (self.tree.get_ref(), form.alternatives());
        let mut expected = form.to_string();
        if number(value).is_some_and(|number| !number.is_finite()) {
            expected = expected.replacen("a number", "a finite number", 1);
        }
        let names = forms.iter().flat_map(|form| if let Form::Choice(names) = form { *names } else { &[] }).copied();
        // A value that may stand in quotes was not refused for them.
        let may_be_quoted = forms.iter().any(|form| matches!(form, Form::Seed | Form::Colour));
        let mend = |text: &str| unquote(text).filter(|_| !may_be_quoted).or_else(|| did_you_mean(text.trim(), names));
        Problem { help: value.as_str().and_then(mend), ..self.must_be(expected) }
    }

    fn must_be(self, expected: impl Display) -> Problem {
        let written = match self.tree.get_ref() {
            DeValue::Table(_) => "a table".into(),
            // The start of a long list would not show what is wrong with it.
            DeValue::Array(items) if items.len() > 16 => format!("a list of {}", items.len()),
            _ => excerpt(self.text.get(self.tree.span()).unwrap_or_default()),
        };
        Problem::at(self.tree.span(), format!("`{}` is {written}, and must be {expected}", excerpt(self.key)))
    }
}

fn unknown<'a>(key: &Spanned<&str>, plural: &str, valid: impl Iterator<Item = &'a str>) -> Problem {
    let problem = Problem::at(key.span(), format!("unknown key `{}`", excerpt(key.get_ref())));
    problem.help(suggest(key.get_ref(), plural, valid))
}

fn kinds(table: &Table) -> Option<&'static [TableKind]> {
    table.rules.iter().find_map(|rule| if let Rule::Kinds(kinds) = rule { Some(*kinds) } else { None })
}

/// How to write an unknown key, if it means something inside the value of another.
fn home_of(name: &str, home: &Key) -> Option<String> {
    home.form.alternatives().into_iter().find_map(|form| match form {
        Form::Table(inner) => inner.key(name).map(|_| format!("it may belong under `[{}]`", home.name)),
        Form::List(Form::Table(inner), _) => kinds(inner)?
            .iter()
            .find(|kind| kind.name == name.trim_end_matches('s'))
            .map(|kind| format!("write `[[{}]]`, with `kind = \"{}\"`", home.name, kind.name)),
        Form::List(Form::Worded(Form::Table(inner), _), _) => {
            inner.key(name).map(|_| format!("it belongs in each of the `{}`", home.name))
        }
        Form::Knobs => Some(format!("a setting of the kit goes in `knobs = {{ {} = ... }}`", excerpt(name))),
        _ => None,
    })
}

/// A key as it is usually written: in brackets if it holds tables.
fn heading(table: &Table, name: &str) -> String {
    match table.key(name).map(|key| &key.form) {
        Some(Form::Table(_)) => format!("[{name}]"),
        Some(Form::List(Form::Table(_), _)) => format!("[[{name}]]"),
        _ => name.into(),
    }
}
