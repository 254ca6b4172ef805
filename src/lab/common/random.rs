//! Our own random numbers. They are not the referee's, so no arena game is ever trained on.

use rand::{Rng, SeedableRng};

pub type Random = rand_pcg::Pcg64Mcg;

/// An independent generator for each `stream` of a seed.
pub fn random_stream(seed: u64, stream: u64) -> Random {
    Random::seed_from_u64(Random::seed_from_u64(seed).random::<u64>().wrapping_add(stream))
}

/// FNV-1a, which is the same in every build.
pub fn checksum(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}
