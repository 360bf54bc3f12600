//! Finds where each value in a function's locals is still needed.

use wasmparser::{Operator, Result};

/// The writes of one local that can reach the same reads, with those reads. They can move to another local together.
#[derive(Default)]
pub(super) struct Lifetime {
    pub local: usize,
    /// The indices of its reads and writes among the operators, rising.
    pub uses: Vec<usize>,
    /// The moments at which it fills its local. Moment 0 is the function's start, and moment `n + 1` follows operator `n`.
    pub moments: Vec<usize>,
}

/// Those of all of a function's locals, unless it branches in a way that Rust's compiler does not.
pub(super) fn of(operators: &[Operator], locals: usize) -> Result<Option<Vec<Lifetime>>> {
    let Some(before) = moments_before(operators)? else { return Ok(None) };
    let mut uses = vec![Vec::new(); locals];
    for (index, operator) in operators.iter().enumerate() {
        local(&mut operator.clone()).into_iter().for_each(|local| uses[*local as usize].push(index));
    }
    // For each moment, the last local that was found to be filled then, and by which of its uses.
    let (mut filled, mut all) = (vec![None; operators.len() + 1], Vec::new());
    for (local, uses) in uses.iter().enumerate() {
        let is_read = |&nth: &usize| matches!(operators[uses[nth]], Operator::LocalGet { .. });
        let (reads, writes): (Vec<_>, Vec<_>) = (0..uses.len()).partition(is_read);
        let (mut groups, mut moments) = (Vec::from_iter(0..uses.len()), vec![Vec::new(); uses.len()]);
        let mut waiting = Vec::new();
        for nth in writes {
            filled[uses[nth] + 1] = Some((local, nth));
            moments[nth].push(uses[nth] + 1);
        }
        // Walk back from each read, as far as a write or the walk of another read.
        for nth in reads {
            waiting.extend_from_slice(&before[uses[nth]]);
            while let Some(moment) = waiting.pop() {
                match filled[moment] {
                    Some((filler, other)) if filler == local => {
                        let [one, other] = [leader(&groups, nth), leader(&groups, other)];
                        groups[one.max(other)] = one.min(other);
                    }
                    _ => {
                        filled[moment] = Some((local, nth));
                        moments[nth].push(moment);
                        if moment > 0 {
                            waiting.extend_from_slice(&before[moment - 1]);
                        }
                    }
                }
            }
        }
        let mut lifetimes = Vec::from_iter(uses.iter().map(|_| Lifetime { local, ..Lifetime::default() }));
        for (nth, moments) in moments.iter_mut().enumerate() {
            let lifetime = &mut lifetimes[leader(&groups, nth)];
            lifetime.uses.push(uses[nth]);
            lifetime.moments.append(moments);
        }
        all.extend(lifetimes.into_iter().filter(|lifetime| !lifetime.uses.is_empty()));
    }
    Ok(Some(all))
}

/// The local that an operator reads or writes.
pub(super) fn local<'a>(operator: &'a mut Operator) -> Option<&'a mut u32> {
    use Operator::{LocalGet, LocalSet, LocalTee};
    match operator {
        LocalGet { local_index } | LocalSet { local_index } | LocalTee { local_index } => Some(local_index),
        _ => None,
    }
}

fn leader(groups: &[usize], mut member: usize) -> usize {
    while groups[member] != member {
        member = groups[member];
    }
    member
}

/// For each operator, the moments that it can follow.
fn moments_before(operators: &[Operator]) -> Result<Option<Vec<Vec<usize>>>> {
    let mut before = Vec::from_iter((0..=operators.len()).map(|moment| vec![moment]));
    // Each open block: where it starts if it is a loop, and the moments that branch to it.
    let mut open = vec![(None, Vec::new())];
    for (index, operator) in operators.iter().enumerate() {
        let mut branch = |depth: u32| open.iter_mut().nth_back(depth as usize).map(|block| block.1.push(index + 1));
        match operator {
            Operator::Br { relative_depth } | Operator::BrIf { relative_depth } => _ = branch(*relative_depth),
            Operator::BrTable { targets } => {
                for depth in targets.targets().chain([Ok(targets.default())]) {
                    branch(depth?);
                }
            }
            Operator::Block { .. } => open.push((None, Vec::new())),
            Operator::Loop { .. } => open.push((Some(index), Vec::new())),
            Operator::End => {
                let (start, branches) = open.pop().unwrap_or_default();
                before[start.unwrap_or(index)].extend(branches);
            }
            Operator::If { .. } | Operator::Try { .. } | Operator::TryTable { .. } => return Ok(None),
            _ => {}
        }
        if matches!(operator, Operator::Br { .. } | Operator::BrTable { .. } | Operator::Return | Operator::Unreachable)
        {
            before[index + 1].clear();
        }
    }
    Ok(Some(before))
}

#[cfg(test)]
mod tests {
    use wasmparser::BlockType::Empty;
    use wasmparser::Operator::{self, Block, BrIf, End, If, Loop, Nop};

    const GET: Operator = Operator::LocalGet { local_index: 0 };
    const SET: Operator = Operator::LocalSet { local_index: 0 };
    const BRANCH: Operator = BrIf { relative_depth: 0 };

    /// The uses and the moments of each lifetime of local 0.
    fn found(operators: &[Operator]) -> Vec<[Vec<usize>; 2]> {
        let mut lifetimes = super::of(operators, 1).unwrap().unwrap();
        lifetimes.iter_mut().for_each(|lifetime| lifetime.moments.sort_unstable());
        Vec::from_iter(lifetimes.into_iter().map(|lifetime| [lifetime.uses, lifetime.moments]))
    }

    #[test]
    fn a_write_starts_a_new_lifetime() {
        let lifetimes = found(&[GET, Nop, SET, Nop, GET, SET, End]);
        assert_eq!(lifetimes, [[vec![0], vec![0]], [vec![2, 4], vec![3, 4]], [vec![5], vec![6]]]);
    }

    #[test]
    fn writes_that_reach_one_read_stay_together() {
        let lifetimes = found(&[SET, Block { blockty: Empty }, BRANCH, Nop, SET, End, GET, End]);
        assert_eq!(lifetimes, [[vec![0, 4, 6], vec![1, 2, 3, 5, 6]]]);
    }

    #[test]
    fn what_a_loop_reads_lasts_to_its_last_branch() {
        let lifetimes = found(&[SET, Loop { blockty: Empty }, GET, Nop, BRANCH, Nop, End, End]);
        assert_eq!(lifetimes, [[vec![0, 2], vec![1, 2, 3, 4, 5]]]);
    }

    #[test]
    fn other_branches_are_not_guessed_at() {
        assert!(super::of(&[If { blockty: Empty }, SET, End, GET, End], 1).unwrap().is_none());
    }
}
