//! Finds the closures that only marked work can call.
//!
//! A `&dyn Fn` is called through the table, so following direct calls would keep every one in the core. But the code
//! that makes one names it. A closure that was marked wrongly still works, once the decoders are loaded.

use std::collections::BTreeSet;

use wasmparser::{Operator, Result};

use super::program::{Function, Program};

/// The most bytes of a function that is left in the core if it brings nothing else in. The compiler merges such ones
/// with others, which may be called in ways that are not seen here.
const SMALL: usize = 64;
/// The closures under these paths are the last argument of a function that only calls them. So the compiler passes
/// their places in the table, and makes no vtables.
const PASSED: [&str; 2] = ["seamkit_contract::field::Field::", "seamkit_contract::kit::area::Area::smooth::"];

struct Closures<'a> {
    program: &'a Program<'a>,
    all: BTreeSet<u32>,
    passed: BTreeSet<u32>,
}

/// The closures that nothing names but `marked` functions, and what only those reach.
pub(super) fn only_of(program: &Program, marked: &[u32]) -> Result<Vec<u32>> {
    let closures = Closures::of(program);
    let named = Result::<Vec<_>>::from_iter(program.functions.iter().map(|it| closures.named_by(it)))?;
    let known = BTreeSet::from_iter(named.iter().flatten().copied());
    let in_data = program.words.values().filter_map(|&address| closures.vtable(address)).flatten();
    let mut waiting = Vec::from_iter(program.entries.iter().copied().filter(|it| !known.contains(it)).chain(in_data));
    let mut live = BTreeSet::new();
    while let Some(number) = waiting.pop() {
        if number >= program.imported && live.insert(number) && !marked.contains(&number) {
            waiting.extend(program.function(number).callees()?);
            waiting.extend(&named[(number - program.imported) as usize]);
        }
    }
    let mut found = Vec::new();
    for &number in known.difference(&live).filter(|number| !marked.contains(number)) {
        let function = program.function(number);
        let is_gone = |callee: &u32| !live.contains(callee) && !known.contains(callee);
        if function.body.range().len() > SMALL || function.callees()?.iter().any(is_gone) {
            found.push(number);
        }
    }
    Ok(found)
}

impl<'a> Closures<'a> {
    fn of(program: &'a Program) -> Closures<'a> {
        let names = program.names.iter().map(|it| (it.index, format!("{:#}", rustc_demangle::demangle(it.name))));
        let all = Vec::from_iter(names.filter(|(_, name)| name.ends_with("{{closure}}")));
        let passed = all.iter().filter(|(_, name)| PASSED.iter().any(|path| name.starts_with(path)));
        Closures { program, all: all.iter().map(|it| it.0).collect(), passed: passed.map(|it| it.0).collect() }
    }

    /// The functions of the closures that a function may make. Any constant may be a vtable's address, and the last
    /// argument of a call may be a place in the table.
    fn named_by(&self, function: &Function) -> Result<Vec<u32>> {
        let (program, mut named, mut last) = (self.program, Vec::new(), None);
        for operator in function.body.get_operators_reader()? {
            match (operator?, last.take()) {
                (Operator::I32Const { value }, _) => {
                    named.extend(self.vtable(value as u32).into_iter().flatten());
                    last = program.table.get(&(value as u32)).filter(|it| self.passed.contains(it));
                }
                (Operator::Call { function_index } | Operator::ReturnCall { function_index }, Some(&closure)) => {
                    let is_own = function_index >= program.imported;
                    if is_own && calls_through_table(program.function(function_index), program.function(closure))? {
                        named.push(closure);
                    }
                }
                _ => {}
            }
        }
        Ok(named)
    }

    /// The `call_once` and the `call_mut` of a closure's vtable, if one lies at this address. A destructor, a size and an
    /// alignment come before them.
    fn vtable(&self, address: u32) -> Option<[u32; 2]> {
        let word = |n: u32| self.program.words.get(&address.checked_add(4 * n)?).copied();
        let methods = [*self.program.table.get(&word(3)?)?, *self.program.table.get(&word(4)?)?];
        let is_sound = word(2)?.is_power_of_two() && word(2)? <= 16 && word(1)?.is_multiple_of(word(2)?);
        (is_sound && self.all.contains(&methods[1]) && methods[0] >= self.program.imported).then_some(methods)
    }
}

/// Whether a function calls one with the signature of `callee` through the table.
fn calls_through_table(function: &Function, callee: &Function) -> Result<bool> {
    for operator in function.body.get_operators_reader()? {
        if let Operator::CallIndirect { type_index, .. } | Operator::ReturnCallIndirect { type_index, .. } = operator?
            && type_index == callee.signature
        {
            return Ok(true);
        }
    }
    Ok(false)
}
