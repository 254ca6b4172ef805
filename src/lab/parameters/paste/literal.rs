//! The spellings of a number, and the types that a spelling or a word gives it.

/// What a place in a source can hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    Fraction,
    Integer { least: f64, most: f64 },
}

const fn signed(bits: u32) -> Type {
    let limit = (1_u64 << (bits - 1)) as f64;
    Type::Integer { least: -limit, most: limit - 1.0 }
}

const fn unsigned(bits: u32) -> Type {
    Type::Integer { least: 0.0, most: ((1_u128 << bits) - 1) as f64 }
}

/// What an integer with no suffix holds in most typed languages.
pub const PLAIN_INTEGER: Type = signed(32);
/// `byte` and `char` are signed in some languages, and unsigned in others.
const SMALL_INTEGER: Type = unsigned(7);

impl Type {
    /// The type that a word names, such as `double` or `uint8_t`.
    pub fn named(word: &str) -> Option<Self> {
        let word = word.to_lowercase();
        Some(match word.strip_suffix("_t").unwrap_or(&word) {
            "float" | "double" | "f32" | "f64" | "float32" | "float64" => Self::Fraction,
            "byte" | "char" => SMALL_INTEGER,
            "i8" | "int8" | "sbyte" => signed(8),
            "i16" | "int16" | "short" => signed(16),
            "i32" | "int32" => signed(32),
            "i64" | "i128" | "isize" | "int64" | "int" | "integer" | "long" | "ll" => signed(64),
            "u8" | "uint8" | "ubyte" => unsigned(8),
            "u16" | "uint16" | "ushort" => unsigned(16),
            "u32" | "uint32" => unsigned(32),
            "u64" | "u128" | "usize" | "uint64" | "uint" | "ulong" | "unsigned" | "ull" => {
                unsigned(64)
            }
            "size" if word == "size_t" => unsigned(64),
            _ => return None,
        })
    }

    /// The type that a word names, or that a function as `parseInt`, `env_float` and
    /// `Int32Array` do converts
    /// to.
    pub fn hinted_by(word: &str) -> Option<Self> {
        if ["atoi", "atol", "stoi", "stol", "strtol", "to_i", "Atoi"].contains(&word) {
            return Some(signed(64));
        }
        if ["atof", "stod", "stof", "strtod", "to_f"].contains(&word) {
            return Some(Self::Fraction);
        }
        let word = word.trim_end_matches("Of").trim_end_matches("Array");
        let last_part = &word[word.rfind(char::is_uppercase).unwrap_or(0)..];
        let mut parts = last_part.split('_');
        let is_conversion =
            |part: &&str| ["int", "float", "double"].contains(&&*part.to_lowercase());
        Self::named(word).or_else(|| Self::named(parts.find(is_conversion)?))
    }
}

/// A number as a source spells it, without its sign.
pub struct Literal<'a> {
    /// It stays, as it gives the number its type.
    pub suffix: &'a str,
    /// `None` for a whole number with no suffix, whose type depends on the language and the place.
    pub own_type: Option<Type>,
}

impl<'a> Literal<'a> {
    /// `None` for a spelling that we do not know.
    pub fn read(text: &'a str) -> Option<Self> {
        let (digits, suffix) = text.split_at(digits_length(text));
        let plain = digits.replace(['_', '\''], "");
        let is_decimal = plain.parse::<f64>().is_ok();
        if !is_decimal && radix_of(text).is_none() {
            return None;
        }
        let has_point = is_decimal && plain.contains(['.', 'e', 'E']);
        let own_type = match suffix.trim_start_matches('_').to_lowercase().as_str() {
            "" if !has_point => return Some(Self { suffix, own_type: None }),
            "" | "f" | "d" | "m" | "f32" | "f64" => Type::Fraction,
            // C's long double.
            "l" if has_point => Type::Fraction,
            _ if has_point => return None,
            "l" | "ll" | "n" => signed(64),
            "u" => unsigned(32),
            "ul" | "ull" | "lu" | "llu" | "uz" => unsigned(64),
            rust if rust.starts_with(['i', 'u']) && !rust.contains("int") => Type::named(rust)?,
            _ => return None,
        };
        Some(Self { suffix, own_type: Some(own_type) })
    }
}

fn radix_of(text: &str) -> Option<u32> {
    match text.get(..2)?.to_lowercase().as_str() {
        "0x" => Some(16),
        "0o" => Some(8),
        "0b" => Some(2),
        _ => None,
    }
}

/// How much of a number comes before its suffix. A `_` between the two belongs to the suffix.
fn digits_length(text: &str) -> usize {
    let radix = radix_of(text);
    let skipped = if radix.is_some() { 2 } else { 0 };
    let is_digit = |letter: char| match radix {
        Some(radix) => letter.is_digit(radix) || "_'".contains(letter),
        None => letter.is_ascii_digit() || "_'.eE+-".contains(letter),
    };
    let suffix = text[skipped..].trim_start_matches(is_digit);
    text[..text.len() - suffix.len()].trim_end_matches('_').len()
}
