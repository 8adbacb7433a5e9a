//! Sorting for work that is done once, while loading.

use std::cmp::Ordering;

/// A stable sort that all its callers share the code of. The standard library's is copied for each one, at about 5 kB
/// a copy, and a web page downloads them all. It allocates, so it is not for an effect that is playing.
pub fn sort_compactly<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let mut sources = sorted_places(items.len(), &|a, b| compare(&items[a], &items[b]));
    // Each cycle of the permutation is followed once, and its places are marked as done.
    for start in 0..items.len() {
        let mut place = start;
        loop {
            let source = std::mem::replace(&mut sources[place], place);
            if source == start {
                break;
            }
            items.swap(place, source);
            place = source;
        }
    }
}

#[inline(never)]
fn sorted_places(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut places: Vec<_> = (0..count).collect();
    places.sort_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
    places
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_agrees_with_the_standard_stable_sort_on_every_short_list() {
        for (length, code) in (0..=6).flat_map(|length| (0..4usize.pow(length)).map(move |code| (length, code))) {
            let mut ours: Vec<_> = (0..length).map(|place| (code >> (2 * place) & 3, place)).collect();
            let mut standard = ours.clone();
            super::sort_compactly(&mut ours, |a, b| a.0.cmp(&b.0));
            standard.sort_by_key(|item| item.0);
            assert_eq!(ours, standard);
        }
    }
}
