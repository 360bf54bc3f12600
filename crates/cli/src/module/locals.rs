//! Numbers a function's locals in the order that compresses best: by type, and then with the busiest first.

use std::cmp::Reverse;
use std::convert::Infallible;

use wasm_encoder::Function;
use wasm_encoder::reencode::{Error, Reencode};
use wasmparser::{FunctionBody, Operator};

/// The same function, which has so many parameters, with its other locals in that order.
pub(super) fn sorted(
    coder: &mut impl Reencode<Error = Infallible>,
    body: &FunctionBody,
    parameters: usize,
) -> Result<Function, Error> {
    let mut types = Vec::new();
    for group in body.get_locals_reader()? {
        let (count, kind) = group?;
        types.resize(types.len() + count as usize, coder.val_type(kind)?);
    }
    let mut operators = Result::<Vec<_>, _>::from_iter(body.get_operators_reader()?)?;
    let mut uses = vec![0_usize; parameters + types.len()];
    operators.iter_mut().filter_map(local).for_each(|index| uses[*index as usize] += 1);

    let mut order = Vec::from_iter(0..uses.len());
    order[parameters..].sort_by_key(|&old| (types[old - parameters], Reverse(uses[old])));
    let mut numbers = vec![0; order.len()];
    (0..).zip(&order).for_each(|(new, &old)| numbers[old] = new);
    operators.iter_mut().filter_map(local).for_each(|index| *index = numbers[*index as usize]);

    let mut function = Function::new_with_locals_types(order[parameters..].iter().map(|old| types[old - parameters]));
    for operator in operators {
        function.instruction(&coder.instruction(operator)?);
    }
    Ok(function)
}

fn local<'a>(operator: &'a mut Operator) -> Option<&'a mut u32> {
    match operator {
        Operator::LocalGet { local_index }
        | Operator::LocalSet { local_index }
        | Operator::LocalTee { local_index } => Some(local_index),
        _ => None,
    }
}
