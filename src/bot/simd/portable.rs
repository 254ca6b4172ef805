//! Plain integers: one lane, on any processor.

use super::{Lanes, Simd, Words};

pub struct Portable;

impl Simd for Portable {
    fn add(a: Words, b: Words) -> Words {
        each(a, b, |a, b| a + b)
    }

    fn saturating_add(a: Words, b: Words) -> Words {
        each(a, b, i16::saturating_add)
    }

    fn clamp(a: Words, ceiling: i16) -> Words {
        each(a, a, |a, _| a.max(0).min(ceiling))
    }

    fn square(a: Words) -> Words {
        each(a, a, |a, b| ((a as i32 * b as i32 + 64) >> 7) as i16)
    }

    fn add_dots(mut sums: [i32; 8], [a, b]: [i16; 2], Words(words): Words) -> [i32; 8] {
        for i in 0..8 {
            sums[i] += a as i32 * words[2 * i] as i32 + b as i32 * words[2 * i + 1] as i32;
        }
        sums
    }
}

fn each(mut a: Words, b: Words, operation: impl Fn(i16, i16) -> i16) -> Words {
    for i in 0..16 {
        a.0[i] = operation(a.0[i], b.0[i]);
    }
    a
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
        sums[0] = 0;
        for i in 0..tallies.len() {
            sums[0] += tallies[i] as i32 * weights[i] as i32;
        }
    }
}
