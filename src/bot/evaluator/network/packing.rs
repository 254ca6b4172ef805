//! Weights as text that takes few characters, because CodinGame counts those and not bytes.
//!
//! Weights go in groups of 32. A group starts with 3 bits: `ZEROS`, or how many low bits are zero
//! in all its weights. Those are dropped, and 3 more bits give the width of a Rice code. Each
//! weight is then folded (0, -1, 1, -2, ...) and written as its high part in unary and that many
//! low bits. Every 15 bits become one CJK ideograph or, past the last of those, one Hangul
//! syllable: printable characters that CodinGame counts as one.

use std::ops::Range;

pub const GROUP: usize = 32;
pub const ZEROS: u32 = 7;
const CHAR_BITS: u32 = 15;
const IDEOGRAPHS: u32 = 0x3400;
const IDEOGRAPH_COUNT: u32 = 0x6c00;
const SYLLABLES: u32 = 0xac00;

/// Returns `count` weights, which fill whole groups. The `missing` ones are not in the text, and
/// zero.
pub fn unpack(text: &str, count: usize, missing: Range<usize>) -> Result<Vec<i16>, String> {
    let mut bits = BitReader { chars: text.chars(), buffer: 0, buffered: 0 };
    let mut weights = Vec::new();
    while weights.len() < count {
        let shift = if missing.contains(&weights.len()) { ZEROS } else { bits.read(3)? };
        let width = if shift == ZEROS { 0 } else { bits.read(3)? };
        for _ in 0..GROUP {
            weights.push(if shift == ZEROS { 0 } else { bits.read_weight(shift, width)? });
        }
    }
    #[cfg(feature = "lab")]
    if bits.chars.next().is_some() {
        return Err("this model has more weights than heads".into());
    }
    Ok(weights)
}

struct BitReader<'a> {
    chars: std::str::Chars<'a>,
    buffer: u32,
    buffered: u32,
}

impl BitReader<'_> {
    fn read(&mut self, count: u32) -> Result<u32, String> {
        if self.buffered < count {
            let next = self.chars.next().ok_or("this model's weights are cut off")?;
            let bits = match next as u32 {
                code @ SYLLABLES.. => code - SYLLABLES + IDEOGRAPH_COUNT,
                code if code.wrapping_sub(IDEOGRAPHS) < IDEOGRAPH_COUNT => code - IDEOGRAPHS,
                _ => u32::MAX,
            };
            if bits >> CHAR_BITS != 0 {
                return Err(format!("stray character {next:?} in this model"));
            }
            self.buffer |= bits << self.buffered;
            self.buffered += CHAR_BITS;
        }
        let value = self.buffer & ((1 << count) - 1);
        self.buffer >>= count;
        self.buffered -= count;
        Ok(value)
    }

    fn read_weight(&mut self, shift: u32, width: u32) -> Result<i16, String> {
        let mut high = 0;
        while self.read(1)? == 1 {
            high += 1;
        }
        let folded = high << width | i64::from(self.read(width)?);
        match ((folded / 2) ^ -(folded % 2)) << shift {
            #[cfg(feature = "lab")]
            weight if weight.abs() > super::model::MAX_WEIGHT.into() => {
                Err("a weight of this model is out of range".into())
            }
            weight => Ok(weight as i16),
        }
    }
}

#[cfg(feature = "lab")]
pub fn pack(weights: &[i16]) -> Vec<char> {
    let low_bits = |value: u32, count: u32| (0..count).map(move |bit| value >> bit & 1);
    let mut bits = Vec::new();
    for group in weights.chunks(GROUP) {
        let all_bits = group.iter().fold(0, |all, weight| all | weight);
        if all_bits == 0 {
            bits.extend(low_bits(ZEROS, 3));
            continue;
        }
        let shift = all_bits.trailing_zeros().min(ZEROS - 1);
        let folded = group.iter().map(|weight| ((weight >> shift) << 1 ^ weight >> 15) as u32);
        let length =
            |width: &u32| folded.clone().map(|value| (value >> width) + width).sum::<u32>();
        let width = (0..8).min_by_key(length).unwrap_or(0);
        bits.extend(low_bits(shift, 3).chain(low_bits(width, 3)));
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
