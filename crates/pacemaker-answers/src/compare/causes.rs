//! Finding the fewest differences that are enough for an effect, by trying.

use rustc_hash::FxHashMap;

/// Differences are numbers, the likelier causes first. One trial serves every effect that is asked about.
pub(crate) struct Causes<'a, T> {
    /// Gives the result of applying some differences, which are in order.
    run: &'a dyn Fn(&[usize]) -> Option<T>,
    total: usize,
    /// The differences below this are each tried alone.
    likely: usize,
    most_trials: usize,
    trials: FxHashMap<Vec<usize>, Option<T>>,
    found: Vec<Vec<usize>>,
}

/// Past this many, halving finds a single cause sooner.
pub(crate) const MOST_SINGLES: usize = 12;

type ObservedEffect<'a, T> = &'a dyn Fn(&T) -> bool;

impl<'a, T> Causes<'a, T> {
    pub(crate) fn new(run: &'a dyn Fn(&[usize]) -> Option<T>, total: usize, likely: usize, most_trials: usize) -> Self {
        Causes { run, total, likely, most_trials, trials: FxHashMap::default(), found: Vec::new() }
    }

    /// A set that was tried and has the effect. Empty if none was found.
    pub(crate) fn find(&mut self, effect: ObservedEffect<T>) -> Vec<usize> {
        let singles = (0..self.likely).filter(|_| self.likely <= MOST_SINGLES).map(|index| vec![index]);
        let guesses: Vec<Vec<usize>> = singles.chain(self.found.clone()).chain([(0..self.total).collect()]).collect();
        for guess in guesses {
            if self.suffices(&guess, effect) == Some(true)
                && let Some(causes) = self.narrow(&[], &guess, effect)
                && self.suffices(&causes, effect) == Some(true)
            {
                if !self.found.contains(&causes) {
                    self.found.push(causes.clone());
                }
                return causes;
            }
        }
        Vec::new()
    }

    /// Those of `suspects` that are needed beside `given`, which is not enough alone. This is Junker's QuickXplain.
    fn narrow(&mut self, given: &[usize], suspects: &[usize], effect: ObservedEffect<T>) -> Option<Vec<usize>> {
        if suspects.len() <= 1 {
            return Some(suspects.to_vec());
        }
        let (first, second) = suspects.split_at(suspects.len() / 2);
        let mut needed_of = |given: Vec<usize>, suspects: &[usize], is_news: bool| {
            if is_news && self.suffices(&given, effect)? {
                Some(Vec::new())
            } else {
                self.narrow(&given, suspects, effect)
            }
        };
        let of_second = needed_of([given, first].concat(), second, true)?;
        let of_first = needed_of([given, &of_second].concat(), first, !of_second.is_empty())?;
        Some([of_first, of_second].concat())
    }

    /// `None` once the trials are used up.
    fn suffices(&mut self, chosen: &[usize], effect: ObservedEffect<T>) -> Option<bool> {
        let mut chosen = chosen.to_vec();
        chosen.sort_unstable();
        if self.trials.len() >= self.most_trials && !self.trials.contains_key(&chosen) {
            return None;
        }
        Some(self.trials.entry(chosen).or_insert_with_key(|chosen| (self.run)(chosen)).as_ref().is_some_and(effect))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find(total: usize, most_trials: usize, effect: fn(&Vec<usize>) -> bool) -> Vec<usize> {
        Causes::new(&|chosen| Some(chosen.to_vec()), total, 0, most_trials).find(&effect)
    }

    #[test]
    fn causes_that_are_needed_together_are_found_among_many() {
        assert_eq!(find(1000, 60, |chosen| [3, 500, 999].iter().all(|cause| chosen.contains(cause))), [3, 500, 999]);
    }

    #[test]
    fn of_two_that_each_suffice_the_likelier_is_named() {
        assert_eq!(find(100, 60, |chosen| chosen.contains(&7) || chosen.contains(&90)), [7]);
    }

    #[test]
    fn nothing_is_named_when_the_trials_run_out() {
        assert!(find(1000, 4, |chosen| chosen.contains(&500)).is_empty());
    }
}
