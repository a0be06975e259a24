//! Lists the moves that consist of a set of cards.

use std::ops::{ControlFlow, Range};

use super::MoveVisitor;

/// Visits `prefix` followed by each choice of `count` numbers from `range`, in rising order.
pub fn visit_combinations(
    prefix: &mut Vec<u32>,
    range: Range<u32>,
    count: usize,
    visit: MoveVisitor,
) -> ControlFlow<()> {
    let Some(rest) = count.checked_sub(1) else { return visit(prefix) };
    for number in range.start..range.end.saturating_sub(rest as u32) {
        prefix.push(number);
        let flow = visit_combinations(prefix, number + 1..range.end, rest, visit);
        prefix.pop();
        flow?;
    }
    ControlFlow::Continue(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_choice_comes_once_after_the_prefix() {
        let mut all = Vec::new();
        let _ = visit_combinations(&mut vec![9], 1..4, 2, &mut |numbers| {
            all.push(numbers.to_vec());
            ControlFlow::Continue(())
        });
        assert_eq!(all, [[9, 1, 2], [9, 1, 3], [9, 2, 3]]);
    }
}
