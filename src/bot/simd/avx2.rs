//! AVX2: 16, 8 or 4 lanes a register.
//!
//! The types that run AVX2 instructions are private, and reach other code only through
//! [`Detected`]. So their methods never run on a processor that lacks the instructions.

use super::{Floats, Job, LaneJob, Lanes, Simd, Words};
use std::arch::x86_64::*;
use std::mem::transmute;
use std::ops::{BitAnd, BitOr};

/// Proof that the processor has the instructions used here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Detected(());

impl Detected {
    pub fn check() -> Option<Self> {
        (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt")).then_some(Self(()))
    }

    pub fn run<J: Job>(self, job: J) -> J::Output {
        #[target_feature(enable = "avx2,popcnt")]
        fn run_with_avx2<J: Job>(job: J) -> J::Output {
            job.run::<Avx2>()
        }
        // SAFETY: `self` exists only if `check` found both features.
        unsafe { run_with_avx2(job) }
    }

    /// A function for each width: the compiler is much slower on one that holds all three.
    pub fn run_on_lanes(self, bits: usize, job: impl LaneJob) {
        match bits {
            0..=16 => self.run(OnLanes::<_, 16>(job)),
            17..=32 => self.run(OnLanes::<_, 32>(job)),
            _ => self.run(OnLanes::<_, 64>(job)),
        }
    }
}

struct OnLanes<J, const BITS: usize>(J);

impl<J: LaneJob, const BITS: usize> Job for OnLanes<J, BITS> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self) {
        self.0.run::<Register<BITS>>();
    }
}

/// Calls intrinsics that work on registers alone.
macro_rules! avx2 {
    ($instructions:expr) => {
        // SAFETY: they touch no memory, and only `Detected` leads here.
        unsafe { $instructions }
    };
}

/// Defines a conversion between a register and an array of its 32 bytes.
macro_rules! conversion {
    ($name:ident, $from:ty, $to:ty) => {
        #[inline(always)]
        fn $name(value: $from) -> $to {
            // SAFETY: `transmute` checks the sizes, and any bits are valid in either type.
            unsafe { transmute::<$from, $to>(value) }
        }
    };
}

conversion!(from_words, Words, __m256i);
conversion!(to_words, __m256i, Words);
conversion!(from_floats, Floats, __m256);
conversion!(to_floats, __m256, Floats);
conversion!(to_array, __m256i, [i32; 8]);

struct Avx2;

impl Simd for Avx2 {
    #[inline(always)]
    fn add(a: Words, b: Words) -> Words {
        to_words(avx2!(_mm256_add_epi16(from_words(a), from_words(b))))
    }

    #[inline(always)]
    fn screlu(a: Words, ceiling: i16) -> Words {
        to_words(avx2!({
            let positive = _mm256_max_epi16(from_words(a), _mm256_setzero_si256());
            let clamped = _mm256_min_epi16(positive, _mm256_set1_epi16(ceiling));
            // `mulhrs` divides the product by 2^15, and rounds.
            let scaled = _mm256_slli_epi16::<4>(clamped);
            _mm256_mulhrs_epi16(scaled, scaled)
        }))
    }

    #[inline(always)]
    fn add_scaled(sums: Floats, values: Floats, factor: f32) -> Floats {
        let scaled = avx2!(_mm256_mul_ps(from_floats(values), _mm256_set1_ps(factor)));
        to_floats(avx2!(_mm256_add_ps(from_floats(sums), scaled)))
    }
}

/// Lanes of `BITS` bits. A tally is spread over the bytes of its lane.
#[derive(Clone, Copy)]
struct Register<const BITS: usize>(__m256i);

impl<const BITS: usize> BitAnd for Register<BITS> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(avx2!(_mm256_and_si256(self.0, other.0)))
    }
}

impl<const BITS: usize> BitOr for Register<BITS> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(avx2!(_mm256_or_si256(self.0, other.0)))
    }
}

impl<const BITS: usize> Lanes for Register<BITS> {
    const COUNT: usize = 256 / BITS;
    const WORDS: usize = 4;

    #[inline(always)]
    fn splat(bits: u64) -> Self {
        Self(avx2!(match BITS {
            16 => _mm256_set1_epi16(bits as i16),
            32 => _mm256_set1_epi32(bits as i32),
            _ => _mm256_set1_epi64x(bits as i64),
        }))
    }

    #[inline(always)]
    fn load(words: &[u64]) -> Self {
        let words = &words[..4];
        // SAFETY: the slice has the 32 bytes that are read, and `loadu` needs no alignment.
        Self(unsafe { _mm256_loadu_si256(words.as_ptr().cast()) })
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        Self(avx2!(_mm256_andnot_si256(other.0, self.0)))
    }

    #[inline(always)]
    fn shift_up(self, bits: u32) -> Self {
        Self(avx2!(_mm256_sllv_epi64(self.0, _mm256_set1_epi64x(bits as i64))))
    }

    #[inline(always)]
    fn shift_down(self, bits: u32) -> Self {
        Self(avx2!(_mm256_srlv_epi64(self.0, _mm256_set1_epi64x(bits as i64))))
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        Self(avx2!(match BITS {
            16 => _mm256_cmpeq_epi16(self.0, other.0),
            32 => _mm256_cmpeq_epi32(self.0, other.0),
            _ => _mm256_cmpeq_epi64(self.0, other.0),
        }))
    }

    #[inline(always)]
    fn any(self) -> bool {
        avx2!(_mm256_testz_si256(self.0, self.0)) == 0
    }

    /// AVX2 has no population count, so each half of a byte looks its count up in a table.
    #[inline(always)]
    fn count(self) -> Self {
        const FIRST_8: i64 = i64::from_le_bytes([0, 1, 1, 2, 1, 2, 2, 3]);
        const LAST_8: i64 = i64::from_le_bytes([1, 2, 2, 3, 2, 3, 3, 4]);
        Self(avx2!({
            let table = _mm256_setr_epi64x(FIRST_8, LAST_8, FIRST_8, LAST_8);
            let low = _mm256_and_si256(self.0, _mm256_set1_epi8(15));
            let high = _mm256_and_si256(_mm256_srli_epi16::<4>(self.0), _mm256_set1_epi8(15));
            _mm256_add_epi8(_mm256_shuffle_epi8(table, low), _mm256_shuffle_epi8(table, high))
        }))
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self(avx2!(_mm256_add_epi8(self.0, other.0)))
    }

    #[inline(always)]
    fn add_weighted(self, weight: i16, [low, high]: [Self; 2]) -> [Self; 2] {
        // The weighted sums of the low and of the high 16 bits in every 32.
        avx2!({
            let counts = _mm256_maddubs_epi16(self.0, _mm256_set1_epi8(1));
            let weight = _mm256_set1_epi16(weight);
            if BITS == 16 {
                let first = _mm256_madd_epi16(_mm256_slli_epi32::<16>(counts), weight);
                let second = _mm256_madd_epi16(_mm256_srli_epi32::<16>(counts), weight);
                [Self(_mm256_add_epi32(low.0, first)), Self(_mm256_add_epi32(high.0, second))]
            } else {
                [Self(_mm256_add_epi32(low.0, _mm256_madd_epi16(counts, weight))), high]
            }
        })
    }

    #[inline(always)]
    fn store([low, high]: [Self; 2], sums: &mut [i32]) {
        let low = to_array(low.0);
        let high = to_array(high.0);
        for (lane, sum) in sums[..Self::COUNT].iter_mut().enumerate() {
            *sum = match BITS {
                16 => [low[lane / 2], high[lane / 2]][lane % 2],
                32 => low[lane],
                _ => low[2 * lane] + low[2 * lane + 1],
            };
        }
    }
}
