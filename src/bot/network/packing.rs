//! Weights as text that takes few characters, because CodinGame counts those and not bytes.
//!
//! Weights go in groups of 64. A group starts with 4 bits: `ZEROS`, or the width of a Rice code.
//! Each weight is then folded (0, -1, 1, -2, ...) and written as its high part in unary and that
//! many low bits. Every 15 bits become one CJK ideograph or, past the last of those, one Hangul
//! syllable: printable characters that CodinGame counts as one.

use super::model::MAX_WEIGHT;

const GROUP: usize = 64;
const ZEROS: u32 = 15;
const CHAR_BITS: u32 = 15;
const IDEOGRAPHS: u32 = 0x3400;
const IDEOGRAPH_COUNT: u32 = 0x6c00;
const SYLLABLES: u32 = 0xac00;

/// Reads exactly `count` weights.
pub fn unpack(text: &str, count: usize) -> Result<Vec<i16>, String> {
    let mut bits = BitReader { chars: text.chars(), buffer: 0, buffered: 0 };
    let mut weights = Vec::with_capacity(count);
    while weights.len() < count {
        let width = bits.read(4)?;
        for _ in 0..GROUP {
            weights.push(if width == ZEROS { 0 } else { bits.read_weight(width)? });
        }
    }
    match bits.chars.next() {
        Some(_) => Err("there are more weights than the heads need".into()),
        None => Ok(weights),
    }
}

struct BitReader<'a> {
    chars: std::str::Chars<'a>,
    buffer: u32,
    buffered: u32,
}

impl BitReader<'_> {
    fn read(&mut self, count: u32) -> Result<u32, String> {
        if self.buffered < count {
            let next = self.chars.next().ok_or("the weights are cut off")?;
            let bits = match next as u32 {
                code @ SYLLABLES.. => code - SYLLABLES + IDEOGRAPH_COUNT,
                code if code.wrapping_sub(IDEOGRAPHS) < IDEOGRAPH_COUNT => code - IDEOGRAPHS,
                _ => u32::MAX,
            };
            if bits >> CHAR_BITS != 0 {
                return Err(format!("stray character {next:?} among the weights"));
            }
            self.buffer |= bits << self.buffered;
            self.buffered += CHAR_BITS;
        }
        let value = self.buffer & ((1 << count) - 1);
        self.buffer >>= count;
        self.buffered -= count;
        Ok(value)
    }

    fn read_weight(&mut self, width: u32) -> Result<i16, String> {
        let mut high = 0u64;
        while self.read(1)? == 1 {
            high += 1;
        }
        match high << width | u64::from(self.read(width)?) {
            folded if folded > 2 * MAX_WEIGHT as u64 => Err("a weight is out of range".into()),
            folded => Ok((folded / 2) as i16 ^ -((folded % 2) as i16)),
        }
    }
}

#[cfg(feature = "lab")]
pub fn pack(weights: &[i16]) -> Vec<char> {
    let low_bits = |value: u32, count: u32| (0..count).map(move |bit| value >> bit & 1);
    let mut bits = Vec::new();
    for group in weights.chunks(GROUP) {
        let folded = group.iter().map(|&weight| (weight << 1 ^ weight >> 15) as u32);
        if folded.clone().all(|value| value == 0) {
            bits.extend(low_bits(ZEROS, 4));
            continue;
        }
        let length =
            |width: &u32| folded.clone().map(|value| (value >> width) + width).sum::<u32>();
        let width = (0..ZEROS).min_by_key(length).unwrap_or(0);
        bits.extend(low_bits(width, 4));
        for value in folded {
            bits.extend((0..value >> width).map(|_| 1).chain([0]).chain(low_bits(value, width)));
        }
    }
    let code = |bits: &[u32]| match bits.iter().rev().fold(0, |code, bit| code << 1 | bit) {
        code @ ..IDEOGRAPH_COUNT => IDEOGRAPHS + code,
        code => SYLLABLES + code - IDEOGRAPH_COUNT,
    };
    bits.chunks(CHAR_BITS as usize).filter_map(|bits| char::from_u32(code(bits))).collect()
}
