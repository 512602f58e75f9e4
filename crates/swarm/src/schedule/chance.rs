//! Swarm breaks ties at random. Here they are broken either by seeded dice, or in every way in turn.

use crate::schedule::symmetry::Classes;

/// A well-mixed hash of two numbers, after SplitMix64.
pub fn mix(a: u64, b: u64) -> u64 {
    let scramble = |mut x: u64| {
        x = (x ^ (x >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        x = (x ^ (x >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        x ^ (x >> 31)
    };
    scramble(scramble(a.wrapping_add(0x9E37_79B9_7F4A_7C15)).wrapping_add(b))
}

/// Its throws decide which outcome is shown, and a shared link must show the same on every platform and in every
/// release. So they are fixed here, and not left to a library.
#[derive(Clone, Debug)]
pub struct Dice {
    seed: u64,
    throws: u64,
}

impl Dice {
    pub fn new(seed: u64) -> Dice {
        Dice { seed, throws: 0 }
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.throws += 1;
        ((u128::from(mix(self.seed, self.throws)) * bound as u128) >> 64) as usize
    }

    /// Fills the first `places` with items drawn at random.
    pub fn draw<T>(&mut self, items: &mut [T], places: usize) {
        for place in 0..places.min(items.len().saturating_sub(1)) {
            items.swap(place, place + self.below(items.len() - place));
        }
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        self.draw(items, items.len());
    }
}

/// Runs through every sequence of choices that a computation can make, one for each time that it is repeated.
#[derive(Default)]
pub struct Odometer {
    wheels: Vec<Wheel>,
    next: usize,
}

struct Wheel {
    choice: usize,
    options: usize,
}

impl Odometer {
    pub fn below(&mut self, options: usize) -> usize {
        if options <= 1 {
            return 0;
        }
        if self.next == self.wheels.len() {
            self.wheels.push(Wheel { choice: 0, options });
        }
        self.next += 1;
        self.wheels[self.next - 1].choice
    }

    /// Moves on to the next sequence, if there is one.
    pub fn advance(&mut self) -> bool {
        self.next = 0;
        while let Some(wheel) = self.wheels.last_mut() {
            wheel.choice += 1;
            if wheel.choice < wheel.options {
                return true;
            }
            self.wheels.pop();
        }
        false
    }

    /// Fills the first `places` in some order. Items of one `kind` are not told apart.
    pub fn arrange<T>(&mut self, items: &mut [T], places: usize, kind: fn(&T) -> u64) {
        items.sort_by_key(kind);
        for place in 0..places.min(items.len()) {
            let rest = &mut items[place..];
            let kinds = || rest.chunk_by(|a, b| kind(a) == kind(b));
            let chosen: usize = kinds().take(self.below(kinds().count())).map(<[T]>::len).sum();
            rest[..=chosen].rotate_right(1);
        }
    }

    /// Brings some `count` of the items to the front, where their order does not matter. Items of one `kind` are not
    /// told apart.
    pub fn select<T>(&mut self, items: &mut [T], count: usize, kind: fn(&T) -> u64) {
        items.sort_by_key(kind);
        let (mut taken, mut start) = (0, 0);
        while taken < count && start < items.len() {
            let alike = items[start..].iter().take_while(|item| kind(item) == kind(&items[start])).count();
            let most = alike.min(count - taken);
            let fewest = (count - taken).saturating_sub(items.len() - start - alike).min(most);
            let from_these = fewest + self.below(most - fewest + 1);
            items[taken..start + from_these].rotate_right(from_these);
            taken += from_these;
            start += alike;
        }
    }
}

/// How everything is decided that Swarm leaves to chance.
pub enum Luck<'a> {
    /// Ties among nodes fall by dice, and all else comes in the order of the input.
    Shown(Dice),
    Drawn(Dice),
    Exhaustive(&'a mut Odometer, &'a Classes),
}

impl Luck<'_> {
    pub(super) fn below(&mut self, options: usize) -> usize {
        match self {
            Luck::Shown(_) => 0,
            Luck::Drawn(dice) => dice.below(options),
            Luck::Exhaustive(odometer, _) => odometer.below(options),
        }
    }

    pub(super) fn arrange<T>(&mut self, items: &mut [T], kind: fn(&T) -> u64) {
        match self {
            Luck::Shown(_) => {}
            Luck::Drawn(dice) => dice.shuffle(items),
            Luck::Exhaustive(odometer, _) => odometer.arrange(items, items.len(), kind),
        }
    }

    /// Brings some `count` of the items to the front.
    pub(super) fn select<T>(&mut self, items: &mut [T], count: usize, kind: fn(&T) -> u64) {
        match self {
            Luck::Shown(_) => {}
            Luck::Drawn(dice) => dice.draw(items, count),
            Luck::Exhaustive(odometer, _) => odometer.select(items, count, kind),
        }
    }
}

/// How the ties within one batch fall.
pub enum Chance<'a> {
    Random(&'a mut Dice),
    /// With a number for each node, equal for nodes that no later step can tell apart.
    Exhaustive(&'a mut Odometer, &'a [u64]),
}

#[cfg(test)]
mod tests {
    use super::*;

    fn every(mut run: impl FnMut(&mut Odometer, &mut [u8])) -> Vec<String> {
        let (mut odometer, mut seen) = (Odometer::default(), Vec::new());
        loop {
            let mut items = *b"abac";
            run(&mut odometer, &mut items);
            seen.push(String::from_utf8_lossy(&items[..2]).into_owned());
            if !odometer.advance() {
                seen.sort();
                return seen;
            }
        }
    }

    #[test]
    fn each_distinct_arrangement_comes_once() {
        let seen = every(|odometer, items| odometer.arrange(items, 2, |&item| item.into()));
        assert_eq!(seen, ["aa", "ab", "ac", "ba", "bc", "ca", "cb"]);
    }

    #[test]
    fn each_distinct_selection_comes_once() {
        assert_eq!(every(|odometer, items| odometer.select(items, 2, |&item| item.into())), ["aa", "ab", "ac", "bc"]);
    }
}
