//! What rewriting a WebAssembly module needs to know of it.

use std::collections::{BTreeMap, BTreeSet};

use wasmparser::{
    ConstExpr, DataKind, ElementItems, ElementKind, ExternalKind, FuncType, FunctionBody, GlobalType, KnownCustom,
    Name, Naming, Operator, Parser, Payload, Result, TypeRef, ValType,
};

/// A module as Rust's linker writes one: it has one table and one memory.
#[derive(Default)]
pub(super) struct Program<'a> {
    pub signatures: Vec<FuncType>,
    /// How many functions it imports. They have the first numbers.
    pub imported: u32,
    /// Its own.
    pub functions: Vec<Function<'a>>,
    /// The functions that are exported, or in the table.
    pub entries: Vec<u32>,
    pub names: Vec<Naming<'a>>,
    pub table_size: u64,
    /// The function at each place in the table.
    pub table: BTreeMap<u32, u32>,
    /// The aligned words that its memory starts with, by address.
    pub words: BTreeMap<u32, u32>,
    pub globals: Vec<GlobalType>,
}

pub(super) struct Function<'a> {
    pub signature: u32,
    pub body: FunctionBody<'a>,
}

impl<'a> Program<'a> {
    pub(super) fn read(wasm: &'a [u8]) -> Result<Program<'a>> {
        let (mut program, mut signatures) = (Program::default(), Vec::new());
        for payload in Parser::new(0).parse_all(wasm) {
            match payload? {
                Payload::TypeSection(types) => {
                    program.signatures = Result::from_iter(types.into_iter_err_on_gc_types())?;
                }
                Payload::ImportSection(imports) => {
                    for import in imports.into_imports() {
                        program.imported += u32::from(matches!(import?.ty, TypeRef::Func(_)));
                    }
                }
                Payload::FunctionSection(types) => signatures = Result::from_iter(types)?,
                Payload::TableSection(tables) => {
                    for table in tables {
                        program.table_size = table?.ty.initial;
                    }
                }
                Payload::GlobalSection(globals) => {
                    program.globals = globals.into_iter().map(|global| Ok(global?.ty)).collect::<Result<_>>()?;
                }
                Payload::ExportSection(exports) => {
                    let exports = Result::<Vec<_>>::from_iter(exports)?;
                    program
                        .entries
                        .extend(exports.iter().filter(|it| it.kind == ExternalKind::Func).map(|it| it.index));
                }
                Payload::ElementSection(elements) => {
                    for element in elements {
                        let element = element?;
                        let ElementItems::Functions(functions) = element.items else { continue };
                        let functions = Result::<Vec<_>>::from_iter(functions)?;
                        program.entries.extend(&functions);
                        if let ElementKind::Active { offset_expr, .. } = element.kind {
                            program.table.extend((offset(&offset_expr)?..).zip(functions));
                        }
                    }
                }
                Payload::DataSection(segments) => {
                    for segment in segments {
                        let segment = segment?;
                        let DataKind::Active { offset_expr, .. } = segment.kind else { continue };
                        let words = segment.data.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
                        program.words.extend((offset(&offset_expr)?..).step_by(4).zip(words));
                    }
                }
                Payload::CodeSectionEntry(body) => {
                    program.functions.push(Function { signature: signatures[program.functions.len()], body });
                }
                Payload::CustomSection(section) => {
                    let KnownCustom::Name(parts) = section.as_known() else { continue };
                    for part in parts {
                        if let Name::Function(names) = part? {
                            program.names = Result::from_iter(names)?;
                        }
                    }
                }
                _ => {}
            }
        }
        Ok(program)
    }

    /// One of its own, by its number.
    pub(super) fn function(&self, number: u32) -> &Function<'a> {
        &self.functions[(number - self.imported) as usize]
    }

    pub(super) fn parameters(&self, function: &Function) -> &[ValType] {
        self.signatures[function.signature as usize].params()
    }

    /// The numbers, rising, of its own functions that direct calls reach from `starts`. No call in `ends` is followed.
    pub(super) fn reached(&self, starts: &[u32], ends: &[u32]) -> Result<Vec<u32>> {
        let (mut reached, mut waiting) = (BTreeSet::new(), starts.to_vec());
        while let Some(number) = waiting.pop() {
            if number >= self.imported && reached.insert(number) && !ends.contains(&number) {
                waiting.extend(self.function(number).callees()?);
            }
        }
        Ok(Vec::from_iter(reached))
    }
}

impl Function<'_> {
    /// The number of the function of each direct call.
    pub(super) fn callees(&self) -> Result<Vec<u32>> {
        let mut callees = Vec::new();
        for operator in self.body.get_operators_reader()? {
            if let Operator::Call { function_index } | Operator::ReturnCall { function_index } = operator? {
                callees.push(function_index);
            }
        }
        Ok(callees)
    }
}

/// Where a segment starts.
fn offset(expression: &ConstExpr) -> Result<u32> {
    Ok(if let Operator::I32Const { value } = expression.get_operators_reader().read()? { value as u32 } else { 0 })
}
