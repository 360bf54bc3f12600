//! Puts like functions of a WebAssembly module side by side, which makes it a twentieth smaller once gzipped.
//!
//! Generic code is compiled into many near copies, and gzip finds a copy only within the last 32 KB. No instruction
//! changes but for the numbers of functions.

use std::convert::Infallible;

use seamkit_contract::math;
use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{CodeSectionReader, FunctionSectionReader, Parser};

use super::program::Program;

/// Functions are alike by the runs of so many bytes that they share. These three were tuned for the gzipped size.
const RUN: usize = 6;
/// A run that is in more functions than this is near at hand in any order.
const COMMON: usize = 1000;
/// A function's pull on those like it has halved so many bytes after it.
const REACH: f32 = 16_000.0;

/// The same module, with its functions in another order.
pub(super) fn reordered(wasm: &[u8]) -> Result<Vec<u8>, Error> {
    let program = Program::read(wasm)?;
    let order = by_likeness(&Vec::from_iter(program.functions.iter().map(|it| it.body.as_bytes())));
    let mut places = vec![0; order.len()];
    order.iter().enumerate().for_each(|(new, &old)| places[old] = new);
    rearranged(wasm, &program, order, &places)
}

/// The module with only those of its own functions that `order` lists. `places` says where in that list each of the old
/// ones is now found.
pub(super) fn rearranged(
    wasm: &[u8],
    program: &Program,
    order: Vec<usize>,
    places: &[usize],
) -> Result<Vec<u8>, Error> {
    let numbers = (0..program.imported).chain(places.iter().map(|&place| program.imported + place as u32)).collect();
    let mut module = Module::new();
    Renumbering { order, numbers, program }.parse_core_module(&mut module, Parser::new(0), wasm)?;
    Ok(module.finish())
}

/// The indices of `bodies`, each followed by the one most like those just before it.
fn by_likeness(bodies: &[&[u8]]) -> Vec<usize> {
    let key = |run: &[u8]| run.iter().fold(0, |key, &byte| key << 8 | u64::from(byte));
    let mut runs = Vec::new();
    for (index, body) in bodies.iter().enumerate() {
        runs.extend(body.windows(RUN).map(|run| (key(run), index)));
    }
    runs.sort_unstable();
    runs.dedup();
    let mut shared = vec![Vec::new(); bodies.len()];
    for holders in runs.chunk_by(|a, b| a.0 == b.0).filter(|holders| (2..=COMMON).contains(&holders.len())) {
        holders.iter().for_each(|&(_, index)| shared[index].push(holders));
    }
    // Between counting the runs that a function shares, and taking their share of its length.
    let weights = Vec::from_iter(bodies.iter().map(|body| math::pow(body.len() as f32, -0.65)));
    let (mut left, mut pulls, mut order) = (Vec::from_iter(0..bodies.len()), vec![0.0; bodies.len()], Vec::new());
    while let Some(at) = (0..left.len()).max_by(|&a, &b| f32::total_cmp(&pulls[left[a]], &pulls[left[b]])) {
        let next = left.swap_remove(at);
        let fade = REACH / (REACH + bodies[next].len() as f32);
        pulls.iter_mut().for_each(|pull| *pull *= fade);
        for holders in &shared[next] {
            holders.iter().for_each(|&(_, other)| pulls[other] += weights[other] / holders.len() as f32);
        }
        order.push(next);
    }
    order
}

struct Renumbering<'a> {
    /// The module's own functions, by their old places among them.
    order: Vec<usize>,
    /// The new number of every function. The imported ones come first, and keep theirs.
    numbers: Vec<u32>,
    program: &'a Program<'a>,
}

impl Reencode for Renumbering<'_> {
    type Error = Infallible;

    fn function_index(&mut self, old: u32) -> Result<u32, Error> {
        Ok(self.numbers[old as usize])
    }

    fn parse_function_section(&mut self, new: &mut FunctionSection, _: FunctionSectionReader) -> Result<(), Error> {
        self.order.iter().for_each(|&index| _ = new.function(self.program.functions[index].signature));
        Ok(())
    }

    fn parse_code_section(&mut self, new: &mut CodeSection, _: CodeSectionReader) -> Result<(), Error> {
        for index in self.order.clone() {
            self.parse_function_body(new, self.program.functions[index].body.clone())?;
        }
        Ok(())
    }

    /// Names and notes on the compiler are dropped.
    fn parse_custom_section(&mut self, _: &mut Module, _: wasmparser::CustomSectionReader) -> Result<(), Error> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn like_functions_become_neighbours_and_none_is_lost() {
        let bodies = ["walks the tree of u8", "sorts a slice of u8", "", "walks the tree of f32", "sorts a slice: f32"];
        let mut order = super::by_likeness(&bodies.map(str::as_bytes));
        let apart = |pair: [usize; 2]| pair.map(|body| order.iter().position(|&it| it == body).unwrap());
        assert_eq!([[0, 3], [1, 4]].map(apart).map(|[a, b]| a.abs_diff(b)), [1, 1]);
        order.sort_unstable();
        assert_eq!(order, [0, 1, 2, 3, 4]);
    }
}
