//! Plain integers: one lane, on any processor.

use super::{Lanes, Simd, Words};
use std::array::from_fn;

pub struct Portable;

impl Simd for Portable {
    fn add(a: Words, b: Words) -> Words {
        Words(from_fn(|i| a.0[i] + b.0[i]))
    }

    fn saturating_add(a: Words, b: Words) -> Words {
        Words(from_fn(|i| a.0[i].saturating_add(b.0[i])))
    }

    fn clamp(a: Words, ceiling: i16) -> Words {
        Words(a.0.map(|word| word.clamp(0, ceiling)))
    }

    fn square(a: Words) -> Words {
        Words(a.0.map(|word| ((i32::from(word).pow(2) + 64) >> 7) as i16))
    }

    fn add_dots(sums: [i32; 8], [a, b]: [i16; 2], Words(words): Words) -> [i32; 8] {
        from_fn(|i| sums[i] + a as i32 * words[2 * i] as i32 + b as i32 * words[2 * i + 1] as i32)
    }
}

impl Lanes for u64 {
    const COUNT: usize = 1;
    const WORDS: usize = 1;

    fn splat(bits: u64) -> Self {
        bits
    }

    fn load(words: &[u64]) -> Self {
        words[0]
    }

    fn and_not(self, other: Self) -> Self {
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
    fn dot(tallies: &[Self], weights: &[i16], sums: &mut [i32]) {
        sums[0] =
            tallies.iter().zip(weights).map(|(&tally, &weight)| tally as i32 * weight as i32).sum();
    }
}
