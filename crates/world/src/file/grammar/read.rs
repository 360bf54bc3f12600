//! From a TOML tree to Rust's values, and the macros that state a table or a choice.

use std::marker::PhantomData;

use seamkit_contract::deferred::in_the_decoders;
use toml::Spanned;
use toml::de::DeValue;

use super::{Key, Table};
use crate::file::syntax::{Tree, entries, number, whole};

/// A type that a key's value is read into. This checks no range, and words no error: [`check`](super::check) does.
pub(crate) trait Read: Sized {
    /// The value of a key that is left out, unless that needs a default.
    const ABSENT: Option<fn() -> Self> = None;
    const IS_READ_ELSEWHERE: bool = false;

    fn read(tree: &Tree<'_>) -> Option<Self>;
}

/// A struct that [`table!`] has stated.
pub(crate) trait Keys {
    const TABLE: &'static Table;
}

/// The type of a key whose value another part of the parser takes from the tree.
pub(crate) type ReadElsewhere = PhantomData<()>;

/// A value that only some worlds have, so that the ES module keeps what reads it in its second file.
pub(crate) struct Deferred<T>(pub T);

/// A table whose keys the user chooses, in the order of the file.
pub(crate) struct Named<T>(pub Vec<(Spanned<String>, T)>);

/// A value that is written either as a table or in short.
pub(crate) enum ShortOrTable<S, T> {
    Short(S),
    Table(T),
}

/// States a table: the struct that it is read into, and its [`Table`].
///
/// After the struct's name come what messages call it and, if it has any, its rules. Each key is a field, under a
/// comment that is its help, with its form and then any default. A key is required unless it has a default or its type
/// can be [absent](Read::ABSENT). Wrap a type in `Spanned` to raise a problem at its value later. A last line
/// `..name: Type` takes in the keys of another table.
macro_rules! table {
    (
        $(#[$about:meta])*
        $vis:vis struct $name:ident($title:expr $(, $rules:expr)?) {
            $($(#[doc = $help:literal])+ $key_vis:vis $key:ident: $type:ty = $form:expr $(, default $default:expr)?;)*
            $(..$shared:ident: $shared_type:ty)?
        }
    ) => {
        $(#[$about])*
        $vis struct $name {
            $($key_vis $key: $type,)*
            $($vis $shared: $shared_type)?
        }

        const _: () = {
            use $crate::file::grammar::read::{Keys, Read, first, value_of};
            use $crate::file::grammar::{Key, Table};

            impl Keys for $name {
                const TABLE: &'static Table = &Table {
                    title: $title,
                    own_keys: &[$({
                        let default: Option<fn() -> String> = first!($(Some(|| $default.to_string()),)? None);
                        let is_required = <$type as Read>::ABSENT.is_none() && default.is_none();
                        Key {
                            name: stringify!($key),
                            form: $form,
                            is_required,
                            is_read_elsewhere: <$type as Read>::IS_READ_ELSEWHERE,
                            // An error quotes only the help of a required key. The rest is for the command's schema.
                            help: if is_required || !cfg!(target_family = "wasm") { concat!($($help),+) } else { "" },
                            default,
                        }
                    }),*],
                    shared_keys: first!($(Some(<$shared_type as Keys>::TABLE),)? None),
                    rules: first!($($rules,)? &[]),
                };
            }

            impl Read for $name {
                fn read(tree: &$crate::file::syntax::Tree<'_>) -> Option<$name> {
                    let mut keys = $name::TABLE.own_keys.iter();
                    Some($name { $($key: value_of(keys.next()?, tree)?,)* $($shared: Read::read(tree)?)? })
                }
            }
        };
    };
}

macro_rules! first {
    ($first:expr $(, $other:expr)?) => {
        $first
    };
}

/// States a choice: an enum with the name of each variant, and its `FORM`.
macro_rules! choice {
    ($(#[$about:meta])* $vis:vis enum $name:ident { $($variant:ident = $text:literal),+ $(,)? }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $vis enum $name {
            $($variant),+
        }

        impl $name {
            $vis const FORM: $crate::file::grammar::Form = $crate::file::grammar::Form::Choice(&[$($name::$variant.name()),+]);

            $vis const fn name(self) -> &'static str {
                match self {
                    $($name::$variant => $text),+
                }
            }
        }

        impl $crate::file::grammar::read::Read for $name {
            fn read(tree: &$crate::file::syntax::Tree<'_>) -> Option<$name> {
                $crate::file::grammar::read::named(tree, &[$($name::$variant),+], $name::name)
            }
        }
    };
}

pub(crate) use choice;
pub(crate) use first;
pub(crate) use table;

/// The value of a key, if it is there and can be read.
pub(crate) fn field<T: Read>(key: &str, table: &Tree<'_>) -> Option<T> {
    T::read(table.get_ref().get(key)?)
}

/// The value of one of a table's keys, or else its default, which takes the table's own place in the file.
pub(crate) fn value_of<T: Read>(key: &Key, table: &Tree<'_>) -> Option<T> {
    match (table.get_ref().get(key.name), T::ABSENT) {
        (Some(value), _) => T::read(value),
        (None, Some(absent)) => Some(absent()),
        (None, None) => T::read(&Tree::new(table.span(), DeValue::parse(&key.default()?).ok()?.into_inner())),
    }
}

/// The one of `all` whose name was written, in any letter case.
pub(crate) fn named<T: Copy>(tree: &Tree<'_>, all: &[T], name: fn(T) -> &'static str) -> Option<T> {
    let written = tree.get_ref().as_str()?.trim();
    all.iter().copied().find(|&it| name(it).eq_ignore_ascii_case(written))
}

/// A name as a default is written.
pub(crate) fn quoted(name: impl std::fmt::Display) -> String {
    format!("\"{name}\"")
}

impl Read for bool {
    fn read(tree: &Tree<'_>) -> Option<bool> {
        tree.get_ref().as_bool()
    }
}

impl Read for f64 {
    fn read(tree: &Tree<'_>) -> Option<f64> {
        number(tree.get_ref())
    }
}

impl Read for f32 {
    fn read(tree: &Tree<'_>) -> Option<f32> {
        f64::read(tree).map(|number| number as f32)
    }
}

impl Read for i32 {
    fn read(tree: &Tree<'_>) -> Option<i32> {
        whole(tree.get_ref())
    }
}

impl Read for u32 {
    fn read(tree: &Tree<'_>) -> Option<u32> {
        whole(tree.get_ref())
    }
}

impl Read for String {
    fn read(tree: &Tree<'_>) -> Option<String> {
        tree.get_ref().as_str().map(Into::into)
    }
}

impl Read for ReadElsewhere {
    const ABSENT: Option<fn() -> Self> = Some(|| PhantomData);
    const IS_READ_ELSEWHERE: bool = true;

    fn read(_: &Tree<'_>) -> Option<Self> {
        Some(PhantomData)
    }
}

impl<T: Read> Read for Option<T> {
    const ABSENT: Option<fn() -> Self> = Some(|| None);

    fn read(tree: &Tree<'_>) -> Option<Self> {
        T::read(tree).map(Some)
    }
}

impl<T: Read> Read for Deferred<T> {
    fn read(tree: &Tree<'_>) -> Option<Self> {
        in_the_decoders(|| T::read(tree).map(Deferred))
    }
}

impl<T: Read> Read for Spanned<T> {
    fn read(tree: &Tree<'_>) -> Option<Self> {
        Some(Spanned::new(tree.span(), T::read(tree)?))
    }
}

impl<T: Read> Read for Vec<T> {
    fn read(tree: &Tree<'_>) -> Option<Self> {
        tree.get_ref().as_array()?.iter().map(T::read).collect()
    }
}

impl<T: Read> Read for [T; 2] {
    fn read(tree: &Tree<'_>) -> Option<Self> {
        Vec::read(tree)?.try_into().ok()
    }
}

impl<T: Read> Read for Named<T> {
    fn read(tree: &Tree<'_>) -> Option<Self> {
        let entry = |(key, value): (Spanned<&str>, _)| {
            Some((Spanned::new(key.span(), key.into_inner().into()), T::read(value)?))
        };
        tree.get_ref().is_table().then(|| entries(tree).into_iter().map(entry).collect::<Option<_>>().map(Named))?
    }
}

impl<T> Default for Named<T> {
    fn default() -> Named<T> {
        Named(Vec::new())
    }
}

impl<S: Read, T: Read> Read for ShortOrTable<S, T> {
    fn read(tree: &Tree<'_>) -> Option<Self> {
        if tree.get_ref().is_table() { T::read(tree).map(Self::Table) } else { S::read(tree).map(Self::Short) }
    }
}
