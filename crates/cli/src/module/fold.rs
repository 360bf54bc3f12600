//! Keeps one copy of functions of a WebAssembly module that are the same.
//!
//! Generic code is often compiled to the same instructions for several types. Each keeps its own place in the table,
//! so pointers to functions compare as they did.

use std::collections::BTreeMap;

use wasm_encoder::reencode::Error;

use super::program::Program;
use super::reorder::rearranged;

/// The same module, in which no two functions have the same signature and body.
pub(super) fn folded(wasm: &[u8]) -> Result<Vec<u8>, Error> {
    let program = Program::read(wasm)?;
    let (mut seen, mut kept, mut places) = (BTreeMap::new(), Vec::new(), Vec::new());
    for (index, function) in program.functions.iter().enumerate() {
        places.push(*seen.entry((function.signature, function.body.as_bytes())).or_insert_with(|| {
            kept.push(index);
            kept.len() - 1
        }));
    }
    if kept.len() == places.len() {
        return Ok(wasm.to_vec());
    }
    // The callers of two copies may now be the same too.
    folded(&rearranged(wasm, &program, kept, &places)?)
}

#[cfg(test)]
mod tests {
    use wasm_encoder::{
        CodeSection, ExportKind, ExportSection, Function, FunctionSection, Module, TypeSection, ValType,
    };

    use super::*;

    #[test]
    fn copies_and_then_their_callers_become_one_but_not_across_signatures() {
        let (mut types, mut functions) = (TypeSection::new(), FunctionSection::new());
        let (mut exports, mut code) = (ExportSection::new(), CodeSection::new());
        types.ty().function([], []);
        types.ty().function([ValType::I32], []);
        let signatures_and_callees = [(0, None), (0, None), (1, None), (0, Some(0)), (0, Some(1)), (0, Some(4))];
        for (index, (signature, callee)) in (0..).zip(signatures_and_callees) {
            let mut body = Function::new([]);
            callee.into_iter().for_each(|callee| _ = body.instructions().call(callee));
            body.instructions().end();
            functions.function(signature);
            exports.export(&format!("f{index}"), ExportKind::Func, index);
            code.function(&body);
        }
        let mut module = Module::new();
        module.section(&types).section(&functions).section(&exports).section(&code);

        let wasm = folded(&module.finish()).unwrap();
        let program = Program::read(&wasm).unwrap();
        assert_eq!(program.entries, [0, 0, 1, 2, 2, 3]);
        let callees = Vec::from_iter(program.functions.iter().map(|it| it.callees().unwrap()));
        assert_eq!(callees, [vec![], vec![], vec![0], vec![2]]);
    }
}
