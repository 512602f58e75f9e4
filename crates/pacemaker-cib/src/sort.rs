//! Sorting that bears comparisons which are not total orders.
//!
//! Several of Pacemaker's comparisons can contradict themselves, so the result depends on which pairs get
//! compared. The standard library may panic on those, and would compare other pairs than GLib's merge sort does.

use std::cmp::Ordering;

/// A stable top-down merge sort whose left half is never the longer one.
pub fn merge_sort<T: Copy>(items: &mut [T], compare: &mut dyn FnMut(T, T) -> Ordering) {
    if items.len() < 2 {
        return;
    }
    let middle = items.len() / 2;
    merge_sort(&mut items[..middle], compare);
    merge_sort(&mut items[middle..], compare);

    let left = items[..middle].to_vec();
    let (mut from_left, mut from_right) = (0, middle);
    while from_left < left.len() {
        let slot = from_left + from_right - middle;
        if from_right < items.len() && compare(left[from_left], items[from_right]).is_gt() {
            items[slot] = items[from_right];
            from_right += 1;
        } else {
            items[slot] = left[from_left];
            from_left += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_items_keep_their_order() {
        let mut items = [(2, 'a'), (1, 'b'), (2, 'c'), (1, 'd'), (0, 'e')];
        merge_sort(&mut items, &mut |a, b| a.0.cmp(&b.0));
        assert_eq!(items.map(|item| item.1), ['e', 'b', 'd', 'a', 'c']);
    }

    #[test]
    fn a_contradictory_comparison_loses_no_item() {
        let mut items: Vec<u32> = (0..50).collect();
        merge_sort(&mut items, &mut |a, b| if (a + 1) % 3 == b % 3 { Ordering::Less } else { Ordering::Greater });
        items.sort_unstable();
        assert_eq!(items, (0..50).collect::<Vec<_>>());
    }
}
