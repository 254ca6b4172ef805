//! Whether the place of a number in a source can hold a value, and how to spell the value there.

use super::language::Syntax;
use super::literal::{Literal, Type, PLAIN_INTEGER};
use super::statement::CodeLine;
use super::tokens::Token;

/// A whole number next to one of these must stay whole.
const INTEGER_OPERATORS: &str = "// % << >> & | ~ ^ ..";
/// A whole number that is an argument of one of these must stay whole.
const INTEGER_FUNCTIONS: &str = "range quot mod rem repeat take";

#[derive(Debug, thiserror::Error)]
pub enum Misfit {
    #[error(
        "{0} does not fit an integer; write the number as in `4.0`, with a type for fractions, \
         or tune it as `:whole`"
    )]
    Fraction(f64),
    #[error("{0} does not fit this integer; give it a wider type and suffix, or write a fraction")]
    Overflow(f64),
}

/// The tokens of a number: its sign, if it has one, and its digits.
pub struct Place<'a> {
    pub line: &'a CodeLine<'a>,
    pub first: usize,
    pub last: usize,
    /// Whether it is part of a calculation, and not a whole expression.
    pub is_operand: bool,
}

impl Place<'_> {
    /// For a default in quotes, which the program parses: `getOrDefault("holes", "4.0")`.
    pub fn check_text(&self, old: &str, value: f64) -> Result<(), Misfit> {
        let is_integer = self.line.language.has_typed_integers && !old.contains('.');
        let by_spelling = if is_integer { PLAIN_INTEGER } else { Type::Fraction };
        // The `char` of `char *text` says nothing of a number in that text.
        let mut words = self.statement().into_iter().rev().filter(|token| token.text != "char");
        let named = words.find_map(|token| Type::hinted_by(token.text));
        check_fits(value, named.or(self.type_after()).unwrap_or(by_spelling))
    }

    /// The value in the literal's type, with its suffix.
    pub fn spell(&self, literal: &Literal, value: f64) -> Result<String, Misfit> {
        // An operand that is a fraction stays one, whatever the result is stored in.
        if !self.is_operand || literal.own_type != Some(Type::Fraction) {
            check_fits(value, self.nearest_type().unwrap_or(Type::Fraction))?;
        }
        let is_whole = value.fract() == 0.0;
        let mut text = value.to_string();
        match literal.own_type {
            Some(Type::Fraction) if is_whole => text += ".0",
            Some(own_type) => check_fits(value, own_type)?,
            None if self.line.language.has_typed_integers => match self.fraction_type() {
                // Java and C# take no double where a float is declared.
                Some("float") if !is_whole && self.line.language.syntax == Syntax::C => text += "f",
                Some(_) if !is_whole => {}
                _ => check_fits(value, PLAIN_INTEGER)?,
            },
            None if self.is_used_as_integer() => check_fits(value, PLAIN_INTEGER)?,
            None => {}
        }
        Ok(text + literal.suffix)
    }

    /// The tokens of its statement that come before it, without the earlier items of its lists.
    fn statement(&self) -> Vec<Token<'_>> {
        let mut tokens = Vec::new();
        let mut list_starts = Vec::new();
        for &token in &self.line.tokens[self.line.statement_start(self.first)..self.first] {
            tokens.push(token);
            if token.is_one_of("( [ {") {
                list_starts.push(tokens.len());
            } else if token.is_one_of(") ] }") {
                list_starts.pop();
            } else if let (",", Some(&start)) = (token.text, list_starts.last()) {
                tokens.truncate(start);
            }
        }
        tokens
    }

    /// The type that it is converted to at once, as in `4 as u8` and `4.toFloat()`.
    fn conversion(&self) -> Option<(Type, &str)> {
        if !self.line.is_before(self.last, "as :: .") {
            return None;
        }
        let word = self.line.after(self.last + 1)?.text;
        Some((Type::hinted_by(word)?, word))
    }

    /// The first type after it in its statement, as in `array([4], dtype=int)`.
    fn type_after(&self) -> Option<Type> {
        let mut rest = self.line.tokens[self.last..].iter().take_while(|token| token.text != ";");
        rest.find_map(|token| Type::hinted_by(token.text))
    }

    fn nearest_type(&self) -> Option<Type> {
        if let Some((converted, _)) = self.conversion() {
            return Some(converted);
        }
        let statement = self.statement();
        let before = statement.iter().rev().find_map(|token| Type::hinted_by(token.text));
        match before.or(self.type_after())? {
            Type::Integer { most, .. } if statement.iter().any(|word| word.text == "unsigned") => {
                Some(Type::Integer { least: 0.0, most })
            }
            nearest => Some(nearest),
        }
    }

    /// The name of the type, if a whole number surely becomes a fraction: `double x = 4;`.
    fn fraction_type(&self) -> Option<&str> {
        if let Some((Type::Fraction, name)) = self.conversion() {
            return Some(name);
        }
        if self.is_operand || self.is_argument() {
            return None;
        }
        let mut declared = None;
        for token in self.statement() {
            match Type::named(token.text) {
                Some(Type::Fraction) => declared = Some(token.text),
                Some(Type::Integer { .. }) => return None,
                None => {}
            }
        }
        declared
    }

    /// Whether it is given to a function, whose types we do not know. `float64(4)` is none.
    fn is_argument(&self) -> bool {
        let Some(bracket) = self.line.open_bracket(self.first) else { return false };
        let is_in_statement = bracket >= self.line.statement_start(self.first);
        let is_conversion = self.line.is_after(bracket, "double float float32 float64 Double >");
        is_in_statement && self.line.tokens[bracket].text == "(" && !is_conversion
    }

    fn is_used_as_integer(&self) -> bool {
        let Self { line, first, last, .. } = *self;
        let is_in_integer_call = line.open_bracket(first).is_some_and(|bracket| {
            line.is_after(bracket, INTEGER_FUNCTIONS)
                || line.is_before(bracket, INTEGER_FUNCTIONS)
                || line.is_after(bracket, "~")
        });
        is_in_integer_call
            || line.is_after(first, INTEGER_OPERATORS)
            || line.is_before(last, INTEGER_OPERATORS)
    }
}

fn check_fits(value: f64, place: Type) -> Result<(), Misfit> {
    match place {
        Type::Integer { .. } if value.fract() != 0.0 => Err(Misfit::Fraction(value)),
        Type::Integer { least, most } if value < least || value > most => {
            Err(Misfit::Overflow(value))
        }
        _ => Ok(()),
    }
}
