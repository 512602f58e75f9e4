//! Work on many states at once.

/// The results, in order. It uses every core.
#[cfg(not(target_family = "wasm"))]
pub fn parallel_map<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> U + Sync) -> Vec<U> {
    use std::sync::LazyLock;

    use rayon::prelude::*;

    /// As deep as the main thread's, so that what can be scheduled there can be here.
    const STACK_BYTES: usize = 8 << 20;
    static POOL: LazyLock<Option<rayon::ThreadPool>> =
        LazyLock::new(|| rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build().ok());

    if items.len() > 1
        && let Some(pool) = &*POOL
    {
        return pool.install(|| items.par_iter().map(&work).collect());
    }
    items.iter().map(work).collect()
}

/// The results, in order.
#[cfg(target_family = "wasm")]
pub fn parallel_map<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> U + Sync) -> Vec<U> {
    items.iter().map(work).collect()
}
