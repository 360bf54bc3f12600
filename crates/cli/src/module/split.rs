//! Takes the code that only [marked](super::marks) functions reach out of the core.
//!
//! That code becomes a module of its own, which works in the core's memory, and has copies of the functions that both
//! call. It is a custom section of `decoders.wasm`. What is left of each marked function has `js/decoders.js` start
//! that module, and then calls its old body through a new place in the table.

use std::borrow::Cow;
use std::convert::Infallible;
use std::hash::{DefaultHasher, Hasher};

use wasm_encoder::reencode::{Error, Reencode, utils};
use wasm_encoder::{
    CodeSection, ConstExpr, CustomSection, ElementSection, Elements, EntityType, ExportKind, ExportSection, Function,
    FunctionSection, ImportSection, Module, Section, TableSection, TypeSection, ValType,
};
use wasmparser::{
    CodeSectionReader, ExportSectionReader, FunctionSectionReader, ImportSectionReader, Parser, Payload,
    TypeSectionReader,
};

use super::closures;
use super::fold::folded;
use super::locals::renumbered;
use super::marks::Marks;
use super::program::Program;
use super::reorder::reordered;

/// The package's two files, from the programs as they were linked.
pub(super) fn split(whole: &[u8], decoders: &[u8]) -> Result<[Vec<u8>; 2], Error> {
    let program = Program::read(whole)?;
    let marks = Marks::new();
    let mut marked = Vec::from_iter(program.names.iter().filter(|it| marks.cover(it.name)).map(|it| it.index));
    marked.extend(closures::only_of(&program, &marked)?);
    let kept = program.reached(&program.entries, &marked)?;
    marked.retain(|function| kept.binary_search(function).is_ok());
    // The two halves fit only each other, and a stale file in a cache must not pass for one.
    let mut hasher = DefaultHasher::new();
    hasher.write(whole);
    let build = hasher.finish() as i32;

    let mut core = Module::new();
    Core { half: Half::new(&program, kept, 1), marked: &marked, build }.parse_core_module(
        &mut core,
        Parser::new(0),
        whole,
    )?;
    let deferred = Half::new(&program, program.reached(&marked, &[])?, 0).deferred(whole, &marked)?;
    let mut decoders = compressible(decoders)?;
    CustomSection { name: format!("deferred {build}").into(), data: compressible(&deferred)?.into() }
        .append_to(&mut decoders);
    Ok([compressible(&core.finish())?, decoders])
}

fn compressible(wasm: &[u8]) -> Result<Vec<u8>, Error> {
    reordered(&folded(&renumbered(wasm)?)?)
}

/// Some of a program's functions, under new numbers.
struct Half<'a> {
    program: &'a Program<'a>,
    /// Their old numbers, rising.
    kept: Vec<u32>,
    /// The new number of the first.
    first: u32,
}

impl<'a> Half<'a> {
    fn new(program: &'a Program, kept: Vec<u32>, new_imports: u32) -> Half<'a> {
        Half { program, kept, first: program.imported + new_imports }
    }

    fn functions(&self) -> FunctionSection {
        let mut section = FunctionSection::new();
        self.kept.iter().for_each(|&old| _ = section.function(self.program.function(old).signature));
        section
    }

    /// A module that imports all of the core's state, and puts the `marked` functions at the end of its table.
    fn deferred(mut self, whole: &[u8], marked: &[u32]) -> Result<Vec<u8>, Error> {
        let (mut types, mut imports) = (TypeSection::new(), ImportSection::new());
        for payload in Parser::new(0).parse_all(whole) {
            match payload? {
                Payload::TypeSection(old) => self.parse_type_section(&mut types, old)?,
                Payload::ImportSection(old) => self.parse_import_section(&mut imports, old)?,
                Payload::TableSection(tables) => {
                    for table in tables {
                        let any_size = wasmparser::TableType { maximum: None, ..table?.ty };
                        imports.import("core", "table", self.table_type(any_size)?);
                    }
                }
                Payload::MemorySection(memories) => {
                    for memory in memories {
                        imports.import("core", "memory", self.memory_type(memory?)?);
                    }
                }
                _ => {}
            }
        }
        for (index, &global) in self.program.globals.iter().enumerate() {
            imports.import("core", &global_name(index), self.global_type(global)?);
        }
        let (mut elements, mut code) = (ElementSection::new(), CodeSection::new());
        let marked = Result::<Cow<_>, _>::from_iter(marked.iter().map(|&old| self.function_index(old)))?;
        elements.active(None, &ConstExpr::i32_const(self.program.table_size as i32), Elements::Functions(marked));
        for old in self.kept.clone() {
            self.parse_function_body(&mut code, self.program.function(old).body.clone())?;
        }
        let mut module = Module::new();
        module.section(&types).section(&imports).section(&self.functions()).section(&elements).section(&code);
        Ok(module.finish())
    }
}

impl Reencode for Half<'_> {
    type Error = Infallible;

    fn function_index(&mut self, old: u32) -> Result<u32, Error> {
        let place = || self.kept.binary_search(&old).expect("whatever is called is kept") as u32;
        Ok(if old < self.program.imported { old } else { self.first + place() })
    }
}

/// Rewrites the whole program into the core, whose last import is `link(build)`.
struct Core<'a> {
    half: Half<'a>,
    marked: &'a [u32],
    build: i32,
}

impl Core<'_> {
    /// What takes the place of the marked function of this rank.
    fn stub(&self, rank: usize) -> Function {
        let (program, mut stub) = (self.half.program, Function::new([]));
        let (old, mut code) = (program.function(self.marked[rank]), stub.instructions());
        code.i32_const(self.build).call(program.imported);
        (0..program.parameters(old).len() as u32).for_each(|parameter| _ = code.local_get(parameter));
        code.i32_const((program.table_size + rank as u64) as i32).call_indirect(0, old.signature).end();
        stub
    }
}

impl Reencode for Core<'_> {
    type Error = Infallible;

    fn function_index(&mut self, old: u32) -> Result<u32, Error> {
        self.half.function_index(old)
    }

    fn parse_type_section(&mut self, new: &mut TypeSection, old: TypeSectionReader) -> Result<(), Error> {
        utils::parse_type_section(self, new, old).map(|()| new.ty().function([ValType::I32], []))
    }

    fn parse_import_section(&mut self, new: &mut ImportSection, old: ImportSectionReader) -> Result<(), Error> {
        let link = EntityType::Function(self.half.program.signatures.len() as u32);
        utils::parse_import_section(self, new, old).map(|()| _ = new.import("decoders", "link", link))
    }

    fn parse_function_section(&mut self, new: &mut FunctionSection, _: FunctionSectionReader) -> Result<(), Error> {
        *new = self.half.functions();
        Ok(())
    }

    fn parse_table(&mut self, new: &mut TableSection, old: wasmparser::Table) -> Result<(), Error> {
        let size = old.ty.initial + self.marked.len() as u64;
        new.table(self.table_type(wasmparser::TableType { initial: size, maximum: Some(size), ..old.ty })?);
        Ok(())
    }

    fn parse_export_section(&mut self, new: &mut ExportSection, old: ExportSectionReader) -> Result<(), Error> {
        new.export("table", ExportKind::Table, 0);
        for index in 0..self.half.program.globals.len() {
            new.export(&global_name(index), ExportKind::Global, index as u32);
        }
        utils::parse_export_section(self, new, old)
    }

    fn parse_code_section(&mut self, new: &mut CodeSection, _: CodeSectionReader) -> Result<(), Error> {
        for old in self.half.kept.clone() {
            match self.marked.iter().position(|&marked| marked == old) {
                Some(rank) => _ = new.function(&self.stub(rank)),
                None => self.parse_function_body(new, self.half.program.function(old).body.clone())?,
            }
        }
        Ok(())
    }

    fn parse_custom_section(&mut self, _: &mut Module, _: wasmparser::CustomSectionReader) -> Result<(), Error> {
        Ok(())
    }
}

fn global_name(index: usize) -> String {
    format!("global{index}")
}
