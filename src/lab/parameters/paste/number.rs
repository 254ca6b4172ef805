//! Finds the numbers of a marked line, and writes a value in the place of one.
//!
//! Each rule lists what it accepts. All else is refused, as a wrong guess would play without a
//! word.

use super::language::{Language, Syntax};
use super::literal::{Literal, Type, PLAIN_INTEGER};
use super::tokens::{Edit, Token, TokenKind};

/// After one of these, a number starts an expression.
const OPENERS: &str = "= := <- => -> ( [ { , ; : ? ?? ?: || && += -= *= /=";
/// After one of these words, a number starts an expression too. Some are names of variables in
/// other languages.
const KEYWORDS: &str = "return yield if then else or and not in to case when";
/// Before one of these, a number ends an expression.
const CLOSERS: &str = ") ] } , ; : :: => -> if then else in";
/// Next to one of these, a number is an operand.
const OPERATORS: &str = "+ - * / +. -. *. /. < > <= >= == != ** ^ ^^ % // << >> & | ~ .. ` $";
/// These bind more tightly than a sign does: `-2 ** x` is `-(2 ** x)`.
const TIGHTER_THAN_SIGN: &str = "** ^ ^^ . `";
/// A whole number next to one of these must stay whole.
const INTEGER_OPERATORS: &str = "// % << >> & | ~ ^ ..";
/// A whole number that is an argument of one of these must stay whole.
const INTEGER_FUNCTIONS: &str = "range quot mod rem repeat take";

/// Why a number cannot be replaced.
#[derive(Debug, thiserror::Error)]
pub enum NumberError {
    #[error("`{0}` is no spelling of a number that we know; write a plain one, such as 4.0")]
    Spelling(String),
    #[error("its `-` may be a sign or a subtraction; write `(-{0})` or `x - {0}`")]
    Minus(String),
    #[error("its sign does not belong to the number alone; write `(-{0})`")]
    LooseSign(String),
    #[error("we cannot tell what `{0}` means in this place; give it a line such as `x = {0}`")]
    Place(String),
    #[error(
        "{value} does not fit an integer; write `{whole}.0` with a type for fractions, \
         or tune it as `:whole`"
    )]
    Fraction { value: f64, whole: String },
    #[error("{0} does not fit the integer's type; choose a wider one, or write a fraction")]
    Overflow(f64),
}

/// The code of a marked line.
pub struct CodeLine<'a> {
    pub language: &'a Language,
    pub tokens: Vec<Token<'a>>,
    /// The last token of the code before it, as an expression may go on from there.
    pub previous: Option<Token<'a>>,
}

impl<'a> CodeLine<'a> {
    /// The places among the tokens of all that may be a parameter's value.
    pub fn numbers(&self) -> Vec<usize> {
        let mut numbers = Vec::new();
        for (index, token) in self.tokens.iter().enumerate() {
            let is_value = match token.kind {
                TokenKind::Number => !self.is_subscript(index) && !self.is_length(index),
                TokenKind::Text => is_plain_number(inside_quotes(token)),
                TokenKind::Word | TokenKind::Symbol => false,
            };
            if is_value {
                numbers.push(index);
            }
        }
        numbers
    }

    pub fn replace(&self, index: usize, value: f64) -> Result<Edit, NumberError> {
        let token = self.tokens[index];
        if token.kind == TokenKind::Text {
            return self.replace_text(index, value);
        }
        let unsigned = token.text.trim_start_matches(['-', '+']);
        let literal = Literal::read(unsigned).ok_or(NumberError::Spelling(token.text.into()))?;
        let first = if self.has_sign(index)? { index - 1 } else { index };
        let mut text = self.spell(first, index, &literal, value)?;
        if self.needs_parentheses(first, index)? && value < 0.0 {
            text = format!("({text})");
        }
        Ok(Edit { span: self.tokens[first].start..token.end(), text })
    }

    /// A default in quotes, which the program parses: `getOrDefault("holes", "4.0")`.
    fn replace_text(&self, index: usize, value: f64) -> Result<Edit, NumberError> {
        let token = self.tokens[index];
        let old = inside_quotes(&token);
        let unknown_type = if self.language.has_typed_integers && !old.contains('.') {
            PLAIN_INTEGER
        } else {
            Type::Fraction
        };
        check_fits(value, self.nearest_type(index, index).unwrap_or(unknown_type), old)?;
        Ok(Edit { span: token.start + 1..token.end() - 1, text: value.to_string() })
    }

    fn before(&self, index: usize) -> Option<Token<'a>> {
        match index {
            0 => self.previous,
            _ => Some(self.tokens[index - 1]),
        }
    }

    fn after(&self, index: usize) -> Option<Token<'a>> {
        self.tokens.get(index + 1).copied()
    }

    /// Whether the next token is one of a list.
    fn is_before(&self, index: usize, list: &str) -> bool {
        self.after(index).is_some_and(|token| token.is_one_of(list))
    }

    /// Whether the previous token is one of a list.
    fn is_after(&self, index: usize, list: &str) -> bool {
        self.before(index).is_some_and(|token| token.is_one_of(list))
    }

    /// Whether no space parts a token from the one before it.
    fn is_attached(&self, index: usize) -> bool {
        index > 0 && self.tokens[index - 1].end() == self.tokens[index].start
    }

    /// The innermost bracket that is open at a token.
    fn open_bracket(&self, index: usize) -> Option<usize> {
        let mut open = Vec::new();
        for (at, token) in self.tokens[..index].iter().enumerate() {
            if token.is_one_of("( [ {") {
                open.push(at);
            } else if token.is_one_of(") ] }") {
                open.pop();
            }
        }
        open.pop()
    }

    fn is_digits(&self, index: usize) -> bool {
        self.tokens[index].text.chars().all(|digit| digit.is_ascii_digit())
    }

    /// As in `w[2]`, `w[i + 1]` and OCaml's `w.(2)`.
    fn is_subscript(&self, index: usize) -> bool {
        let Some(bracket) = self.open_bracket(index) else { return false };
        if !self.is_digits(index) || !self.is_attached(bracket) {
            return false;
        }
        let indexed = self.tokens[bracket - 1];
        match self.tokens[bracket].text {
            "[" => indexed.kind == TokenKind::Word || indexed.is_one_of("] )"),
            "(" => indexed.text == ".",
            _ => false,
        }
    }

    /// As in Rust's `[f64; 3]`, Go's `[3]float64` and C++'s `array<double, 3>`.
    fn is_length(&self, index: usize) -> bool {
        if self.language.syntax != Syntax::C || !self.is_digits(index) {
            return false;
        }
        let is_before_type =
            self.after(index + 1).is_some_and(|token| token.kind == TokenKind::Word);
        self.is_after(index, ";") && self.is_before(index, "]")
            || self.is_after(index, "[") && self.is_before(index, "]") && is_before_type
            || self.is_after(index, ",") && self.is_before(index, "> >>")
    }

    /// Whether the token before a number is its sign, and no subtraction.
    fn has_sign(&self, index: usize) -> Result<bool, NumberError> {
        let is_minus = index > 0 && self.is_after(index, "- -.");
        if !is_minus || self.language.syntax == Syntax::Lisp {
            return Ok(false);
        }
        let number = self.tokens[index].text;
        let minus = index - 1;
        let looks_like_sign = self.is_attached(index) && !self.is_attached(minus);
        let is_clear;
        let is_sign;
        if self.is_after(minus, KEYWORDS) {
            // The word may be a variable in this language, so only the spacing tells.
            is_sign = true;
            is_clear = looks_like_sign;
        } else if self.starts_expression(minus) || self.is_after(minus, OPERATORS) {
            is_sign = true;
            is_clear = true;
        } else {
            is_sign = false;
            is_clear =
                self.follows_value(minus) && !looks_like_sign && !self.may_follow_cast(minus);
        }
        if !is_clear {
            return Err(NumberError::Minus(number.into()));
        }
        if is_sign && (self.is_before(index, TIGHTER_THAN_SIGN) || self.is_after(minus, "~")) {
            return Err(NumberError::LooseSign(number.into()));
        }
        Ok(is_sign)
    }

    fn starts_expression(&self, index: usize) -> bool {
        let opens_ocaml_array =
            index >= 2 && self.is_after(index, "|") && self.is_after(index - 1, "[");
        let is_definition = index == 3 && self.is_after(1, "#") && self.is_after(2, "define");
        let cast = self.name_in_parentheses(index);
        self.before(index).is_none()
            || self.is_after(index, OPENERS)
            || self.is_after(index, KEYWORDS)
            || opens_ocaml_array
            || is_definition
            || cast.is_some_and(|name| Type::named(name).is_some())
    }

    fn follows_value(&self, index: usize) -> bool {
        let Some(before) = self.before(index) else { return false };
        before.kind != TokenKind::Symbol || before.is_one_of(") ] ++ --")
    }

    /// `(real) - 4` is a cast if `real` is a type, and else a subtraction.
    fn may_follow_cast(&self, index: usize) -> bool {
        self.name_in_parentheses(index).is_some()
    }

    /// The last word of what looks like a C cast just before a token.
    fn name_in_parentheses(&self, index: usize) -> Option<&'a str> {
        if self.language.syntax != Syntax::C || index < 3 || !self.is_after(index, ")") {
            return None;
        }
        let open = self.open_bracket(index - 1)?;
        let is_call = open > 0 && self.follows_value(open) && !self.starts_expression(open);
        let inside = &self.tokens[open + 1..index - 1];
        if is_call || !inside.iter().all(|token| token.kind == TokenKind::Word) {
            return None;
        }
        Some(inside.last()?.text)
    }

    fn ends_expression(&self, index: usize) -> bool {
        let closes_ocaml_array = self.is_before(index, "|") && self.is_before(index + 1, "]");
        self.after(index).is_none() || self.is_before(index, CLOSERS) || closes_ocaml_array
    }

    /// Whether a negative number needs parentheses to mean the same in the place of some tokens.
    fn needs_parentheses(&self, first: usize, last: usize) -> Result<bool, NumberError> {
        let syntax = self.language.syntax;
        if syntax == Syntax::Lisp {
            return Ok(false);
        }
        let applies_functions = matches!(syntax, Syntax::Haskell | Syntax::OCaml);
        let is_argument = applies_functions && self.follows_value(first);
        let is_known_before =
            self.starts_expression(first) || self.is_after(first, OPERATORS) || is_argument;
        let is_known_after = self.ends_expression(last)
            || self.is_before(last, OPERATORS)
            || self.is_before(last, ". as")
            || is_argument;
        if !is_known_before || !is_known_after {
            return Err(NumberError::Place(self.tokens[last].text.into()));
        }
        // In these languages `=-` would be one operator.
        let joins_operator =
            applies_functions && self.is_attached(first) && !self.is_after(first, "( [ { , ;");
        Ok(!self.starts_expression(first)
            || joins_operator
            || self.is_before(last, TIGHTER_THAN_SIGN))
    }

    /// The value in the literal's type, with its suffix.
    fn spell(
        &self,
        first: usize,
        last: usize,
        literal: &Literal,
        value: f64,
    ) -> Result<String, NumberError> {
        let old = self.tokens[last].text;
        let is_operand = self.is_after(first, OPERATORS) || self.is_before(last, OPERATORS);
        // An operand of a fraction is one too, whatever the result is stored in.
        if !is_operand || literal.own_type != Some(Type::Fraction) {
            check_fits(value, self.nearest_type(first, last).unwrap_or(Type::Fraction), old)?;
        }
        let mut text = value.to_string();
        match literal.own_type {
            Some(Type::Fraction) if value.fract() == 0.0 => text += ".0",
            Some(own_type) => check_fits(value, own_type, old)?,
            None if self.language.has_typed_integers => match self.declared_fraction(first, last) {
                // Java and C# take no double where a float is declared.
                Some("float") if value.fract() != 0.0 => text += "f",
                Some(_) if value.fract() != 0.0 => {}
                _ => check_fits(value, PLAIN_INTEGER, old)?,
            },
            None if self.is_used_as_integer(first, last) => check_fits(value, PLAIN_INTEGER, old)?,
            None => {}
        }
        Ok(text + literal.suffix)
    }

    /// The tokens before a place, back to the start of its statement.
    fn statement(&self, index: usize) -> &[Token<'a>] {
        let ends_statement =
            |&at: &usize| self.tokens[at].text == ";" && self.open_bracket(at).is_none();
        let start = (0..index).rev().find(ends_statement).map_or(0, |at| at + 1);
        &self.tokens[start..index]
    }

    /// The type that follows a number, as in `4 as u8`, or else the last one before it.
    fn nearest_type(&self, first: usize, last: usize) -> Option<Type> {
        if self.is_before(last, "as ::") {
            return Type::named(self.after(last + 1)?.text);
        }
        let statement = self.statement(first);
        let is_unsigned = statement.iter().any(|token| token.text == "unsigned");
        // The `char` of `char *text` says nothing of a number in that text.
        let is_text = self.tokens[first].kind == TokenKind::Text;
        let mut words = statement.iter().rev().filter(|token| !is_text || token.text != "char");
        let nearest = words.find_map(|token| Type::hinted_by(token.text))?;
        match nearest {
            Type::Integer { most, .. } if is_unsigned => Some(Type::Integer { least: 0.0, most }),
            _ => Some(nearest),
        }
    }

    /// The type's name if a whole number is all the value of a declared fraction: `double x = 4;`.
    fn declared_fraction(&self, first: usize, last: usize) -> Option<&'a str> {
        let is_in_call = self.open_bracket(first).is_some_and(|at| self.tokens[at].text != "{");
        let stands_alone = self.is_after(first, "= { ,") && self.ends_expression(last);
        if self.language.syntax != Syntax::C || is_in_call || !stands_alone {
            return None;
        }
        let mut declared = None;
        for token in self.statement(first) {
            match Type::named(token.text) {
                Some(Type::Fraction) => declared = Some(token.text),
                Some(Type::Integer { .. }) => return None,
                // A type in parentheses is that of a cast or of an argument.
                None if token.text == ")" => return None,
                None => {}
            }
        }
        declared
    }

    fn is_used_as_integer(&self, first: usize, last: usize) -> bool {
        let is_argument = self.open_bracket(first).is_some_and(|bracket| {
            self.is_after(bracket, INTEGER_FUNCTIONS) || self.is_before(bracket, INTEGER_FUNCTIONS)
        });
        is_argument
            || self.is_after(first, INTEGER_OPERATORS)
            || self.is_before(last, INTEGER_OPERATORS)
    }
}

fn check_fits(value: f64, place: Type, old: &str) -> Result<(), NumberError> {
    let Type::Integer { least, most } = place else { return Ok(()) };
    if value.fract() != 0.0 {
        let whole = old.parse::<f64>().unwrap_or(value).trunc().to_string();
        return Err(NumberError::Fraction { value, whole });
    }
    if !(least..=most).contains(&value) {
        return Err(NumberError::Overflow(value));
    }
    Ok(())
}

fn inside_quotes<'a>(token: &Token<'a>) -> &'a str {
    let (quote, rest) = token.text.split_at(1);
    rest.strip_suffix(quote).unwrap_or_default()
}

/// Digits with perhaps a sign, a point and an exponent.
pub fn is_plain_number(text: &str) -> bool {
    text.parse::<f64>().is_ok_and(f64::is_finite)
}
