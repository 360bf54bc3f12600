//! Making a module stoppable in a browser, which cannot interrupt WebAssembly.
//!
//! Each function and each turn of a loop counts down. At zero the module asks its host an empty question, and the host
//! looks at its clock.

use wasm_encoder::{
    BlockType, CodeSection, ConstExpr, Encode, GlobalType, InstructionSink, Module, RawSection, ValType,
};
use wasmparser::{BinaryReaderError, FunctionBody, Operator, Parser, Payload};

use crate::format::Contents;

/// The steps between two questions.
const STEPS: i32 = 1 << 16;
/// The steps that an instruction counts for if it may go through all of the memory or the table.
const BULK: i32 = 1 << 10;
const GLOBAL_SECTION: u8 = 6;

/// The module of a kit file, which asks the empty question every so often. It computes the same.
pub fn metered(contents: &Contents) -> Vec<u8> {
    rewrite(contents.module).expect("the module was found valid")
}

fn rewrite(old: &[u8]) -> Result<Vec<u8>, BinaryReaderError> {
    let (mut new, mut code, mut functions) = (Module::new(), CodeSection::new(), 0);
    // The counter comes after the module's own globals, so no valid code of its own can name it.
    let (mut counter, mut globals) = (0, &old[..0]);
    for payload in Parser::new(0).parse_all(old) {
        match payload? {
            Payload::GlobalSection(section) => {
                (counter, globals) = (section.count(), &old[section.original_position()..section.range().end]);
            }
            Payload::CodeSectionStart { count, .. } => functions = count,
            Payload::CodeSectionEntry(body) => {
                if code.raw(&counted(old, &body, counter)?).len() == functions {
                    new.section(&code);
                }
            }
            other => {
                // Every kit has exports, and they come straight after the globals.
                if matches!(other, Payload::ExportSection(_)) {
                    new.section(&RawSection { id: GLOBAL_SECTION, data: &with_counter(counter, globals) });
                }
                if let Some((id, range)) = other.as_section() {
                    new.section(&RawSection { id, data: &old[range] });
                }
            }
        }
    }
    Ok(new.finish())
}

fn with_counter(count: u32, globals: &[u8]) -> Vec<u8> {
    let mut section = Vec::new();
    (count + 1).encode(&mut section);
    section.extend_from_slice(globals);
    GlobalType { val_type: ValType::I32, mutable: true, shared: false }.encode(&mut section);
    ConstExpr::i32_const(STEPS).encode(&mut section);
    section
}

fn counted(module: &[u8], body: &FunctionBody, counter: u32) -> Result<Vec<u8>, BinaryReaderError> {
    let mut operators = body.get_operators_reader()?;
    let mut new = module[body.range().start..operators.original_position()].to_vec();
    count(&mut new, counter, 1);
    while !operators.eof() {
        let (operator, start) = operators.read_with_offset()?;
        new.extend_from_slice(&module[start..operators.original_position()]);
        match operator {
            Operator::Loop { .. } => count(&mut new, counter, 1),
            Operator::MemoryCopy { .. }
            | Operator::MemoryFill { .. }
            | Operator::MemoryInit { .. }
            | Operator::MemoryGrow { .. }
            | Operator::TableCopy { .. }
            | Operator::TableFill { .. }
            | Operator::TableInit { .. }
            | Operator::TableGrow { .. } => count(&mut new, counter, BULK),
            _ => {}
        }
    }
    Ok(new)
}

fn count(code: &mut Vec<u8>, counter: u32, steps: i32) {
    let mut code = InstructionSink::new(code);
    code.global_get(counter).i32_const(steps).i32_sub().global_set(counter);
    code.global_get(counter).i32_const(0).i32_lt_s().if_(BlockType::Empty);
    code.i32_const(STEPS).global_set(counter);
    // The one import is the first function.
    code.i32_const(0).i32_const(0).i32_const(0).i32_const(0).call(0).end();
}
