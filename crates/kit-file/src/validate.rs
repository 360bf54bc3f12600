//! What a kit's module may hold. Every host goes by this, so a file that one runs is run by all.

use seamkit_contract::message::excerpt;
use wasmparser::types::{EntityType, TypesRef};
use wasmparser::{BinaryReaderError, Parser, Payload, ValType, Validator, WasmFeatures};

use crate::error::KitFileError;
use crate::limits::{CODE_BYTES, ENTRIES, FUNCTION_BYTES, LOCALS, MEMORY_BYTES};
use crate::{ASK, SERVE};

/// WebAssembly 2 without references to the host's objects. It has no threads and no relaxed SIMD, whose results vary.
pub(crate) const FEATURES: WasmFeatures = WasmFeatures::WASM2.difference(WasmFeatures::GC_TYPES);
const PAGE: u64 = 64 << 10;

pub(crate) fn validate(module: &[u8]) -> Result<(), KitFileError> {
    let invalid = |error: BinaryReaderError| {
        KitFileError(format!("its code is not WebAssembly 2 ({}); pack it again", excerpt(error.message())))
    };
    for payload in Parser::new(0).parse_all(module) {
        if let Some(excess) = payload.and_then(excess).map_err(invalid)? {
            return Err(KitFileError(excess));
        }
    }
    let types = Validator::new_with_features(FEATURES).validate_all(module).map_err(invalid)?;
    flaw(types.as_ref()).map_or(Ok(()), |flaw| Err(KitFileError(flaw)))
}

/// What in a section passes a limit.
fn excess(payload: Payload) -> Result<Option<String>, BinaryReaderError> {
    let over = |count: u64, most: u64, what: &str, mend: &str| {
        (count > most).then(|| format!("it has {count} {what}, and a kit file may have {most}; {mend}"))
    };
    Ok(match payload {
        Payload::StartSection { .. } => Some("it has a start function, and a kit file may have none".into()),
        Payload::CodeSectionStart { size, .. } => {
            over(size.into(), CODE_BYTES as u64, "bytes of code", "use fewer crates in the kit")
        }
        Payload::CodeSectionEntry(body) => {
            let locals = body.get_locals_reader()?.into_iter().map(|locals| Ok(u64::from(locals?.0)));
            let mend = "mark what that calls `#[inline(never)]`";
            over(body.as_bytes().len() as u64, FUNCTION_BYTES as u64, "bytes in one function", mend).or(over(
                locals.sum::<Result<_, BinaryReaderError>>()?,
                LOCALS,
                "variables in one function",
                mend,
            ))
        }
        _ => None,
    })
}

fn flaw(types: TypesRef) -> Option<String> {
    let takes = |entity: EntityType, count: usize| match entity {
        EntityType::Func(id) => {
            let function = types[id].unwrap_func();
            function.params() == &[ValType::I32; 4][..count] && function.results().is_empty()
        }
        _ => false,
    };
    let imports = Vec::from_iter(types.core_imports()?);
    if let Some((module, name, _)) = imports.iter().find(|&&(module, name, it)| [module, name] != ASK || !takes(it, 4))
    {
        return Some(format!(
            "it imports `{}` from `{}`, and a kit reaches no file, network, clock or randomness; \
             remove the crate or the call that needs that",
            excerpt(name),
            excerpt(module)
        ));
    }
    let export = |wanted: &str| Some(types.core_exports()?.find(|(name, _)| *name == wanted)?.1);
    let serves = types.function_count() > 0 && imports.len() == 1 && export(SERVE).is_some_and(|it| takes(it, 1));
    let Some(EntityType::Memory(memory)) = export("memory").filter(|_| serves) else {
        return Some("it lacks the import or the exports of a kit; `seamkit pack` makes a module with them".into());
    };
    if memory.maximum.is_none_or(|pages| pages * PAGE > MEMORY_BYTES as u64) {
        return Some(format!("it does not limit its memory to {} MiB; pack it again", MEMORY_BYTES >> 20));
    }
    let entries = (0..types.table_count()).map(|index| types.table_at(index).maximum.unwrap_or(u64::MAX));
    let most = entries.chain([types.function_count(), types.global_count()].map(u64::from)).max()?;
    (types.table_count() > 1 || most > ENTRIES as u64).then(|| {
        format!(
            "it may have one table, and {ENTRIES} functions, globals and entries in that; use fewer crates in the kit"
        )
    })
}
