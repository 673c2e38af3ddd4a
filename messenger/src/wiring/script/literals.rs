//! Reading numbers and quoted text.

use super::cursor::{Parsed, ScriptCursor};
use super::tree::Word;
use crate::wiring::value::Value;

impl ScriptCursor<'_> {
    /// Reads a number, which may start with `-`. A whole one is exact or a mistake.
    pub(super) fn number(&mut self) -> Parsed<Value> {
        let (at, is_negative) = (self.at(), self.take("-"));
        let prefixes = [("0x", 16), ("0X", 16), ("0o", 8), ("0O", 8), ("0b", 2), ("0B", 2)];
        let radix = prefixes.into_iter().find(|(prefix, _)| self.take(prefix)).map_or(10, |(_, radix)| radix);
        let (start, text) = (self.at(), self.rest());
        self.digits(radix)?;
        let is_float = radix == 10 && self.fraction_and_exponent()?;
        let digits = text[..self.at() - start].replace('_', "");
        let value = if is_float {
            let size = digits.parse::<f64>().ok().filter(|size| size.is_finite());
            size.map(|size| Value::Float(if is_negative { -size } else { size }))
        } else {
            u128::from_str_radix(&digits, radix).ok().and_then(|size| match is_negative {
                true => 0_i128.checked_sub_unsigned(size).map(Value::Whole),
                false => Some(size.try_into().map_or(Value::Huge(size), Value::Whole)),
            })
        };
        value.ok_or_else(|| Word { text: "this number is out of range".to_owned(), at })
    }

    fn digits(&mut self, radix: u32) -> Parsed<()> {
        let digits = self.take_while(|it| it.is_digit(radix) || it == '_');
        if digits.contains(|it| it != '_') { Ok(()) } else { Err(self.unexpected("a digit")) }
    }

    /// Says whether there was either. The points of `1..2` and `1.abs()` are no part of the number.
    fn fraction_and_exponent(&mut self) -> Parsed<bool> {
        let continues = |it: char| it == '.' || it == '_' || it.is_alphabetic();
        let has_point = self.rest().strip_prefix('.').is_some_and(|after| !after.starts_with(continues));
        if has_point {
            self.take(".");
            self.take_while(|it| it.is_ascii_digit() || it == '_');
        }
        let has_exponent = ["e+", "e-", "e", "E+", "E-", "E"].into_iter().any(|start| self.take(start));
        if has_exponent {
            self.digits(10)?;
        }
        Ok(has_point || has_exponent)
    }

    /// Reads `"text"`, `'c'` or `#"text with no escapes"#`, if one starts here.
    pub(super) fn quoted(&mut self) -> Parsed<Option<String>> {
        let at = self.at();
        let mistake = |text: &str| Word { text: text.to_owned(), at };
        let unclosed = || mistake("this text has no closing quote");
        if self.rest().trim_start_matches('#').starts_with('"') && self.rest().starts_with('#') {
            let end = format!("\"{}", self.take_while(|it| it == '#'));
            self.take("\"");
            let (text, _) = self.rest().split_once(&end).ok_or_else(unclosed)?;
            self.take(text);
            self.take(&end);
            return Ok(Some(text.to_owned()));
        }
        let Some(quote) = ["\"", "'"].into_iter().find(|quote| self.take(quote)) else { return Ok(None) };
        let mut text = String::new();
        loop {
            if quote == "\"" && self.take("\"\"") {
                text.push('"');
            } else if self.take(quote) {
                break;
            } else if self.take("\\\n") || self.take("\\\r\n") {
                self.take_while(|it| it == ' ' || it == '\t');
            } else if self.take("\\") {
                text.push(self.escape()?);
            } else {
                text.push(self.next_character().filter(|&it| it != '\n').ok_or_else(unclosed)?);
            }
        }
        if quote == "'" && text.chars().count() != 1 {
            return Err(mistake("single quotes hold one character, and text goes in double quotes"));
        }
        Ok(Some(text))
    }

    fn escape(&mut self) -> Parsed<char> {
        let at = self.at() - 1;
        let letter = self.next_character();
        let mut code = |digits| {
            let code = (0..digits).try_fold(0, |code, _| Some(code << 4 | self.next_character()?.to_digit(16)?));
            code.and_then(char::from_u32)
        };
        let character = match letter {
            Some('n') => Some('\n'),
            Some('r') => Some('\r'),
            Some('t') => Some('\t'),
            Some('x') => code(2),
            Some('u') => code(4),
            Some('U') => code(8),
            other => other.filter(|it| matches!(it, '\\' | '"' | '\'')),
        };
        character.ok_or_else(|| Word { text: r"this is no escape; for a backslash write `\\`".to_owned(), at })
    }

    /// Reads text between backticks as far as the next `${` or its end, and says whether a value follows.
    pub(super) fn text_piece(&mut self) -> Parsed<(String, bool)> {
        let mut text = String::new();
        loop {
            let escapes = [("``", "`"), ("\\${", "${"), ("\r\n", "\n")];
            if let Some((_, meant)) = escapes.into_iter().find(|(written, _)| self.take(written)) {
                text.push_str(meant);
            } else if let Some(end) = ["`", "${"].into_iter().find(|end| self.take(end)) {
                return Ok((text, end == "${"));
            } else {
                text.push(self.next_character().ok_or_else(|| self.unexpected("a closing backtick"))?);
            }
        }
    }
}
