//! Sharing jobs out among threads, and keeping the memory of their lists.

/// The fewest instances for which waking other threads pays.
const FEWEST_INSTANCES: usize = 32;

/// How many of the `allowed` threads to use for work on this many instances.
pub fn threads_for(instances: usize, allowed: usize) -> usize {
    if cfg!(feature = "threads") && instances >= FEWEST_INSTANCES { allowed.clamp(1, 64) } else { 1 }
}

/// How many of `count` things to put in each job. The last jobs are shorter, so that threads finish together.
pub fn job_lengths(count: usize, threads: usize) -> impl Iterator<Item = usize> + Send {
    let mut left = count;
    std::iter::from_fn(move || {
        let mut length = left;
        if cfg!(feature = "threads") && threads > 1 {
            let longest = count.div_ceil(16 * threads);
            length = (left / (2 * threads)).clamp(longest.div_ceil(8), longest).min(left);
        }
        left -= length;
        (length > 0).then_some(length)
    })
}

/// Runs work that shares out jobs several times. A call from outside rayon's pool must wait for a thread to wake, and to be
/// woken in turn, so this makes one such call for all of it.
#[inline]
pub fn among_workers(threads: usize, work: impl FnOnce() + Send) {
    match threads {
        #[cfg(feature = "threads")]
        2.. => rayon::scope(|_| work()),
        _ => work(),
    }
}

/// Does two things, at once if there are threads for that.
#[inline]
pub fn side_by_side(threads: usize, first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
    match threads {
        #[cfg(feature = "threads")]
        2.. => _ = rayon::join(first, second),
        _ => _ = (first(), second()),
    }
}

/// Does every job. Each of the `workers` is what one thread needs for itself, and takes the next job when it is free.
pub fn share_out<W: Send, J>(workers: &mut [W], jobs: impl Iterator<Item = J> + Send, work: impl Fn(&mut W, J) + Sync) {
    match workers {
        #[cfg(feature = "threads")]
        [_, _, ..] => {
            use rayon::prelude::*;
            let jobs = std::sync::Mutex::new(jobs);
            let next = || jobs.lock().ok()?.next();
            workers
                .par_iter_mut()
                .with_max_len(1)
                .for_each(|own| std::iter::from_fn(next).for_each(|job| work(own, job)));
        }
        _ => jobs.for_each(|job| work(&mut workers[0], job)),
    }
}

/// An empty list in the same memory, whose items may borrow for another lifetime.
#[allow(clippy::unnecessary_filter_map, reason = "it changes the lifetime")]
pub fn recycle<Old, New>(list: Vec<Old>) -> Vec<New> {
    list.into_iter().filter_map(|_| None).collect()
}
