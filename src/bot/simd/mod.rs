//! The two instruction sets that the hot loops run on: AVX2, and portable integers.
//!
//! A loop is written once, as a [`Job`] that is generic over [`Simd`], and [`Isa::run`] compiles it
//! for each set. Both do the same exact arithmetic, so they pick the same moves. Whatever a job
//! calls must be `#[inline(always)]`, or it is compiled without AVX2.

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx2;
mod portable;

use std::ops::{BitAnd, BitOr};

/// One register of 16-bit integers.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(32))]
pub struct Words(pub [i16; 16]);

/// Several bitboards, side by side.
pub trait Lanes: Copy + BitAnd<Output = Self> + BitOr<Output = Self> {
    const COUNT: usize;
    /// How many `u64` a value takes in memory.
    const WORDS: usize;

    fn splat(bits: u64) -> Self;
    fn load(words: &[u64]) -> Self;
    fn and_not(self, other: Self) -> Self;
    /// Bits may cross from lane to lane: mask the result.
    fn shift_up(self, bits: u32) -> Self;
    /// Bits may cross from lane to lane: mask the result.
    fn shift_down(self, bits: u32) -> Self;
    /// All ones in the lanes that are equal, zero in the others.
    fn equals(self, other: Self) -> Self;
    fn any(self) -> bool;
    /// Each lane's count of set bits, as a tally: only `plus` and `dot` can read it.
    fn count(self) -> Self;
    /// Adds tallies. One tally holds the sum of 31 counts, and `splat(1)` is the tally of one.
    fn plus(self, other: Self) -> Self;
    /// Adds a tally times its weight to running sums, which start as zeros.
    fn add_weighted(self, weight: i16, sums: [Self; 2]) -> [Self; 2];
    /// Writes each lane's sum.
    fn store(sums: [Self; 2], lanes: &mut [i32]);
}

pub trait Simd {
    /// The sums wrap around.
    fn add(a: Words, b: Words) -> Words;
    /// Clamps each word to `0..=ceiling`, which is under 2048, and takes a 128th of its square.
    fn screlu(a: Words, ceiling: i16) -> Words;
    /// `sums + values * factor`. The product is rounded first, as a processor without FMA does.
    fn add_scaled(sums: Floats, values: Floats, factor: f32) -> Floats;
}

pub type Floats = [f32; 8];

pub trait Job {
    type Output;

    fn run<S: Simd>(self) -> Self::Output;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Isa {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Detected),
}

impl Isa {
    /// The fastest set that this processor has.
    pub fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(detected) = avx2::Detected::check() {
            return Self::Avx2(detected);
        }
        Self::Portable
    }

    pub fn run<J: Job>(self, job: J) -> J::Output {
        match self {
            Self::Portable => job.run::<portable::Portable>(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(detected) => detected.run(job),
        }
    }

    /// Runs a job on the narrowest lanes that hold the given number of bits.
    pub fn run_on_lanes(self, _bits: usize, job: impl LaneJob) {
        match self {
            Self::Portable => job.run::<u64>(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(detected) => detected.run_on_lanes(_bits, job),
        }
    }
}

pub trait LaneJob {
    fn run<L: Lanes>(self);
}
