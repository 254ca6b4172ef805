//! Plain integers: one lane, on any processor.

use super::{Floats, Lanes, Simd, Words};

pub struct Portable;

impl Simd for Portable {
    fn add(mut a: Words, b: Words) -> Words {
        for i in 0..16 {
            a.0[i] = a.0[i].wrapping_add(b.0[i]);
        }
        a
    }

    fn screlu(mut a: Words, ceiling: i16) -> Words {
        for word in &mut a.0 {
            let clamped = (*word).max(0).min(ceiling) as i32;
            *word = ((clamped * clamped + 64) >> 7) as i16;
        }
        a
    }

    fn add_scaled(mut sums: Floats, values: Floats, factor: f32) -> Floats {
        for i in 0..8 {
            sums[i] += values[i] * factor;
        }
        sums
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
    fn add_weighted(self, weight: i16, [sum, _]: [Self; 2]) -> [Self; 2] {
        [sum.wrapping_add(self.wrapping_mul(weight as u64)), 0]
    }

    #[inline(always)]
    fn store([sum, _]: [Self; 2], sums: &mut [i32]) {
        sums[0] = sum as i32;
    }
}
