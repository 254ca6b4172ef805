//! The generator that the official referee draws blocks with, as `java.util.Random` specifies it.

const MULTIPLIER: u64 = 0x5_deec_e66d;
const MASK: u64 = (1 << 48) - 1;

pub struct JavaRandom(u64);

impl JavaRandom {
    pub fn new(seed: i32) -> Self {
        Self((i64::from(seed) as u64 ^ MULTIPLIER) & MASK)
    }

    fn next_31_bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_mul(MULTIPLIER).wrapping_add(11) & MASK;
        self.0 >> 17
    }

    /// `nextInt(bound)`.
    pub fn below(&mut self, bound: usize) -> usize {
        let bound = bound as u64;
        if bound.is_power_of_two() {
            return ((bound * self.next_31_bits()) >> 31) as usize;
        }
        loop {
            let bits = self.next_31_bits();
            // The last, incomplete run of values would favour small results.
            if bits - bits % bound + bound <= 1 << 31 {
                return (bits % bound) as usize;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::JavaRandom;

    #[test]
    fn seed_0_draws_what_java_draws() {
        let draws = |bound| {
            let mut random = JavaRandom::new(0);
            [(); 10].map(|()| random.below(bound))
        };
        assert_eq!(draws(3), [0, 1, 1, 2, 2, 2, 2, 0, 0, 2]);
        assert_eq!(draws(8), [5, 6, 1, 4, 5, 2, 4, 0, 4, 6]);
        assert_eq!(draws(41), [26, 23, 17, 30, 8, 31, 14, 31, 22, 27]);
    }
}
