//! Finds the numbers of a marked line, and writes a value in the place of one.
//!
//! Each rule lists what it accepts. All else is refused, as a wrong guess would play without a
//! word.

use super::language::Syntax;
use super::literal::{Literal, Type};
use super::statement::CodeLine;
use super::tokens::{Edit, Token, TokenKind};
use super::typing::{Misfit, Place};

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
    #[error(transparent)]
    Misfit(#[from] Misfit),
}

impl<'a> CodeLine<'a> {
    /// The places among the tokens of all that may be a parameter's value.
    pub fn numbers(&self) -> Vec<usize> {
        let mut numbers = Vec::new();
        for (index, token) in self.tokens.iter().enumerate().skip(self.first) {
            let is_value = match token.kind {
                TokenKind::Number => {
                    !self.is_subscript(index)
                        && !self.is_length(index)
                        && !self.is_parser_argument(index)
                }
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
            self.place(index, index).check_text(inside_quotes(&token), value)?;
            return Ok(Edit { span: token.start + 1..token.end() - 1, text: value.to_string() });
        }
        let unsigned = token.text.trim_start_matches(['-', '+']);
        let literal = Literal::read(unsigned).ok_or(NumberError::Spelling(token.text.into()))?;
        let first = if self.has_sign(index)? { index - 1 } else { index };
        let mut text = self.place(first, index).spell(&literal, value)?;
        if self.needs_parentheses(first, index)? && value < 0.0 {
            text = format!("({text})");
        }
        Ok(Edit { span: self.tokens[first].start..token.end(), text })
    }

    fn place(&self, first: usize, last: usize) -> Place<'_> {
        let is_operand = !self.starts_expression(first)
            || self.is_before(last, OPERATORS) && !self.ends_expression(last);
        Place { line: self, first, last, is_operand }
    }

    /// As the 0 of `strtod(text, 0)` and the 10 of `parseInt(text, 10)`.
    fn is_parser_argument(&self, index: usize) -> bool {
        let parsers = "strtod strtof strtol stoi parseInt ParseFloat ParseInt";
        self.is_after(index, ",")
            && self.open_bracket(index).is_some_and(|bracket| self.is_after(bracket, parsers))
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
        let is_minus = index > self.first && self.is_after(index, "- -.");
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
        let is_definition = index == self.first + 3
            && self.is_after(index - 2, "#")
            && self.is_after(index - 1, "define");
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
        let joins_operator = self.language.joins_operators
            && self.is_attached(first)
            && !self.is_after(first, "( [ { , ;");
        Ok(!self.starts_expression(first)
            || joins_operator
            || self.is_before(last, TIGHTER_THAN_SIGN))
    }
}

fn inside_quotes<'a>(token: &Token<'a>) -> &'a str {
    let (quote, rest) = token.text.split_at(1);
    rest.strip_suffix(quote).unwrap_or_default()
}

/// Digits with perhaps a sign, a point and an exponent.
pub fn is_plain_number(text: &str) -> bool {
    text.parse::<f64>().is_ok_and(f64::is_finite)
}
