//! Numbers the locals of all functions by one rule, so that like code gets like bytes.
//!
//! The compiler packs values into as few locals as it can, so the same lines read other locals in each function. Here
//! the frame's address has one number everywhere, each type starts at a number of its own, and the most short-lived
//! values come first. An optimising engine does not look at these numbers.

use std::convert::Infallible;

use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, Function, MemArg, Module};
use wasmparser::{CodeSectionReader, FunctionBody, Operator, Parser, ValType};

use super::lifetimes::{self, Lifetime, local};
use super::program::Program;

/// Each type's first number, unless what comes before needs more room. They were tuned for the gzipped size.
const FIRST: [(ValType, usize); 5] =
    [(ValType::I32, 8), (ValType::F32, 32), (ValType::F64, 40), (ValType::I64, 54), (ValType::V128, 64)];

/// The same module, with other numbers for its locals and no hints of alignment.
pub(super) fn renumbered(wasm: &[u8]) -> Result<Vec<u8>, Error> {
    let mut module = Module::new();
    Renumbering(&Program::read(wasm)?).parse_core_module(&mut module, Parser::new(0), wasm)?;
    Ok(module.finish())
}

struct Renumbering<'a>(&'a Program<'a>);

impl Reencode for Renumbering<'_> {
    type Error = Infallible;

    /// Alignment is only a hint, which engines for x86-64 and aarch64 ignore. Zeros compress better.
    fn mem_arg(&mut self, old: wasmparser::MemArg) -> Result<MemArg, Error> {
        Ok(MemArg { offset: old.offset, align: 0, memory_index: old.memory })
    }

    fn parse_code_section(&mut self, new: &mut CodeSection, _: CodeSectionReader) -> Result<(), Error> {
        let program = self.0;
        for function in &program.functions {
            new.function(&self.function(&function.body, program.parameters(function))?);
        }
        Ok(())
    }
}

impl Renumbering<'_> {
    fn function(&mut self, body: &FunctionBody, parameters: &[ValType]) -> Result<Function, Error> {
        let mut types = parameters.to_vec();
        for group in body.get_locals_reader()? {
            let (count, kind) = group?;
            types.resize(types.len() + count as usize, kind);
        }
        let mut operators = Result::<Vec<_>, _>::from_iter(body.get_operators_reader()?)?;
        let are_numbers = types.iter().all(|kind| FIRST.iter().any(|first| first.0 == *kind));
        if are_numbers && let Some(lifetimes) = lifetimes::of(&operators, types.len())? {
            types = renumber(&mut operators, lifetimes, &types, parameters.len());
        }
        let mut function = Function::new_with_locals_types(self.val_types(types.split_off(parameters.len()))?);
        for operator in operators {
            function.instruction(&self.instruction(operator)?);
        }
        Ok(function)
    }
}

/// Takes and gives the types of a function's locals, of which so many are parameters.
fn renumber(operators: &mut [Operator], mut all: Vec<Lifetime>, old: &[ValType], parameters: usize) -> Vec<ValType> {
    all.retain(|lifetime| lifetime.local >= parameters || !lifetime.moments.contains(&0));
    // By the moments that each use takes. The 20, which was tuned, favours values with many uses.
    all.sort_by_key(|lifetime| (lifetime.moments.len() + 20) * 16 / lifetime.uses.len());
    let has_frame = matches!(operators, [Operator::GlobalGet { .. }, Operator::I32Const { .. }, ..]);
    let mut types = old[..parameters].to_vec();
    for (kind, first) in FIRST {
        // For each new local of this type, whether it is filled at each moment. The first `i32` is the frame's alone.
        let mut locals = Vec::from_iter((kind == ValType::I32).then(|| vec![true; operators.len() + 1]));
        let first = first.max(types.len());
        for lifetime in all.iter().filter(|lifetime| old[lifetime.local] == kind) {
            let is_frame = has_frame && kind == ValType::I32 && lifetime.uses[0] == 3;
            let is_free = |filled: &Vec<bool>| lifetime.moments.iter().all(|&moment| !filled[moment]);
            let nth = if is_frame { 0 } else { locals.iter().position(is_free).unwrap_or(locals.len()) };
            locals.resize_with(locals.len().max(nth + 1), || vec![false; operators.len() + 1]);
            lifetime.moments.iter().for_each(|&moment| locals[nth][moment] = true);
            for &index in &lifetime.uses {
                *local(&mut operators[index]).expect("a use names a local") = (first + nth) as u32;
            }
        }
        if !locals.is_empty() {
            // The gap repeats the last type, and so takes no bytes. Round counts make the declarations alike.
            types.resize(first, types[parameters..].last().copied().unwrap_or(kind));
            types.resize(first + locals.len().next_multiple_of(8), kind);
        }
    }
    types
}
