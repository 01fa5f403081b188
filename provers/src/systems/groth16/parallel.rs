//! Work on all cores, for code that is compiled once for each group. rayon's own iterators are
//! compiled anew for each closure, and would be a large part of this crate's build time.

use std::sync::Mutex;

use rayon::prelude::*;

const UNPOISONED: &str = "a task that panics ends the job";

fn run(tasks: usize, task: &(dyn Fn(usize) + Sync)) {
    (0..tasks).into_par_iter().with_max_len(1).for_each(task);
}

/// Each item is a task of its own, so it should take some microseconds at least.
pub(super) fn map<T: Send, U: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> U + Sync,
) -> Vec<U> {
    let mut slots = Vec::new();
    for item in items {
        slots.push(Mutex::new((Some(item), None)));
    }
    run(slots.len(), &|index| {
        let (item, result) = &mut *slots[index].lock().expect(UNPOISONED);
        *result = item.take().map(&work);
    });
    let mut results = Vec::with_capacity(slots.len());
    for slot in &mut slots {
        let (_, result) = slot.get_mut().expect(UNPOISONED);
        results.push(result.take().expect("each task has run"));
    }
    results
}

pub(super) fn join<A: Send, B: Send>(
    left: impl FnOnce() -> A + Send,
    right: impl FnOnce() -> B + Send,
) -> (A, B) {
    fn both(left: &mut (dyn FnMut() + Send), right: &mut (dyn FnMut() + Send)) {
        rayon::join(left, right);
    }
    let (mut left, mut right, mut a, mut b) = (Some(left), Some(right), None, None);
    both(&mut || a = left.take().map(|work| work()), &mut || {
        b = right.take().map(|work| work())
    });
    a.zip(b).expect("both have run")
}
