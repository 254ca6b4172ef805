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

/// The network works on so many of its units at a time: one cache line.
pub const UNITS: usize = 32;
/// How many neurons a head of the network has.
pub const NEURONS: usize = 24;

/// A unit is clamped to this before it is squared.
pub const CEILING: i16 = 511;

/// Aligned so that no load crosses a cache line.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub struct Units(pub [i16; UNITS]);

/// A dense layer's weights: for each pair of units, each neuron's two weights side by side.
pub type DenseWeights = [[i16; 2 * NEURONS]; UNITS / 2];

/// One layer each of several pits, side by side.
pub trait Lanes: Copy + BitAnd<Output = Self> + BitOr<Output = Self> {
    const COUNT: usize;
    /// How many `u64` a value takes in memory.
    const WORDS: usize;

    fn splat(layer: u64) -> Self;
    fn load(words: &[u64]) -> Self;
    fn without(self, other: Self) -> Self;
    /// Bits may cross from lane to lane: mask the result.
    fn shift_up(self, bits: u32) -> Self;
    /// Bits may cross from lane to lane: mask the result.
    fn shift_down(self, bits: u32) -> Self;
    /// All ones in the lanes that are equal, zero in the others.
    fn equals(self, other: Self) -> Self;
    fn any(self) -> bool;
    /// Each lane's count of set bits, as a tally: only `plus` and `weigh` can read it.
    fn count(self) -> Self;
    /// Adds tallies. One tally holds the sum of 31 counts, and `splat(1)` is the tally of one.
    fn plus(self, other: Self) -> Self;
    /// Writes each lane's weighted sum of tallies.
    fn weigh(tallies: &[Self], weights: &[i16], sums: &mut [i32]);
}

pub trait Simd {
    /// The lanes for layers of up to 16, 32 and 64 cells.
    type Narrow: Lanes;
    type Medium: Lanes;
    type Wide: Lanes;

    fn add(a: &Units, b: &Units) -> Units;
    /// Clamps each unit to `0..=CEILING`, and adds a 128th of its square to `pool`, which saturates.
    fn pool(pool: &Units, units: &Units) -> Units;
    fn dense(units: &Units, weights: &DenseWeights) -> [i32; NEURONS];
}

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

    /// Runs a job on the narrowest lanes that hold a layer of `cells`.
    pub fn run_on_lanes(self, cells: usize, job: impl LaneJob) {
        self.run(OnLanes(cells, job));
    }
}

pub trait LaneJob {
    fn run<L: Lanes>(self);
}

struct OnLanes<J>(usize, J);

impl<J: LaneJob> Job for OnLanes<J> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self) {
        match self.0 {
            0..=16 => self.1.run::<S::Narrow>(),
            17..=32 => self.1.run::<S::Medium>(),
            _ => self.1.run::<S::Wide>(),
        }
    }
}
