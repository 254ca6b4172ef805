//! Plain integers: one lane, on any processor.

use super::{DenseWeights, Lanes, Simd, Units, CEILING, NEURONS};
use std::array::from_fn;

pub struct Portable;

impl Simd for Portable {
    type Narrow = u64;
    type Medium = u64;
    type Wide = u64;

    #[inline]
    fn add(a: &Units, b: &Units) -> Units {
        Units(from_fn(|i| a.0[i] + b.0[i]))
    }

    #[inline]
    fn pool(pool: &Units, units: &Units) -> Units {
        let square = |unit: i16| ((i32::from(unit.clamp(0, CEILING)).pow(2) + 64) >> 7) as i16;
        Units(from_fn(|i| pool.0[i].saturating_add(square(units.0[i]))))
    }

    #[inline]
    fn dense(units: &Units, weights: &DenseWeights) -> [i32; NEURONS] {
        let mut sums = [0; NEURONS];
        for (pair, weights) in units.0.chunks_exact(2).zip(weights) {
            for (sum, weight) in sums.iter_mut().zip(weights.chunks_exact(2)) {
                *sum += pair[0] as i32 * weight[0] as i32 + pair[1] as i32 * weight[1] as i32;
            }
        }
        sums
    }
}

impl Lanes for u64 {
    const COUNT: usize = 1;
    const WORDS: usize = 1;

    fn splat(layer: u64) -> Self {
        layer
    }

    fn load(words: &[u64]) -> Self {
        words[0]
    }

    fn without(self, other: Self) -> Self {
        self & !other
    }

    fn shift_up(self, bits: u32) -> Self {
        self.wrapping_shl(bits)
    }

    fn shift_down(self, bits: u32) -> Self {
        self.wrapping_shr(bits)
    }

    fn equals(self, other: Self) -> Self {
        u64::from(self == other).wrapping_neg()
    }

    fn any(self) -> bool {
        self != 0
    }

    fn count(self) -> Self {
        self.count_ones().into()
    }

    fn plus(self, other: Self) -> Self {
        self + other
    }

    #[inline]
    fn weigh(tallies: &[Self], weights: &[i16], sums: &mut [i32]) {
        sums[0] =
            tallies.iter().zip(weights).map(|(&tally, &weight)| tally as i32 * weight as i32).sum();
    }
}
