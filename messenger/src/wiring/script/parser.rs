//! The grammar.

use super::cursor::{Parsed, ScriptCursor};
use super::precedence::{BitsJoin, rank};
use super::tree::{Access, Arithmetic, Node, Operator, Step, Word};
use crate::wiring::mistakes::shown;
use crate::wiring::value::Value;

const MAX_DEPTH: usize = 64;

/// Gives the tree, and the comments whose `//` could have been meant as an operator.
pub(super) fn parse(source: &str, bits: BitsJoin) -> Parsed<(Node, Vec<Word>)> {
    let mut parser = Parser { cursor: ScriptCursor::new(source), bits, depth: 0 };
    let tree = parser.expression()?;
    if !parser.cursor.rest().is_empty() {
        return Err(parser.cursor.unexpected("an operator"));
    }
    Ok((tree, parser.cursor.into_slashes()))
}

struct Parser<'a> {
    cursor: ScriptCursor<'a>,
    bits: BitsJoin,
    depth: usize,
}

impl Parser<'_> {
    fn deepen(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(Word {
                text: format!("it is too deep: the limit is {MAX_DEPTH} levels"),
                at: self.cursor.at(),
            });
        }
        Ok(())
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let depth = self.depth;
        self.deepen()?;
        read(self).inspect(|_| self.depth = depth)
    }

    fn expression(&mut self) -> Parsed<Node> {
        self.nested(|parser| parser.row(0))
    }

    /// Reads operands for as long as the operators between them have at least the rank `lowest`.
    fn row(&mut self, lowest: u8) -> Parsed<Node> {
        let (first, mut rest, depth) = (self.operand()?, Vec::new(), self.depth);
        while let Some((symbol, operator)) = Operator::ALL.into_iter().find(|(symbol, _)| self.cursor.sees(symbol)) {
            let rank = rank(operator, self.bits);
            if rank < lowest {
                break;
            }
            self.deepen()?;
            self.cursor.take(symbol);
            let groups_leftwards = operator != Operator::Arithmetic(Arithmetic::Power);
            rest.push((operator, self.row(rank + u8::from(groups_leftwards))?));
        }
        self.depth = depth;
        Ok(if rest.is_empty() { first } else { Node::Row(Box::new(first), rest) })
    }

    fn operand(&mut self) -> Parsed<Node> {
        self.cursor.skip();
        let rest = self.cursor.rest();
        let start = if rest.strip_prefix('-').unwrap_or(rest).starts_with(|it: char| it.is_ascii_digit()) {
            Node::Literal(self.cursor.number()?)
        } else if let Some(sign @ ('!' | '-' | '+')) = rest.chars().next() {
            self.cursor.next_character();
            return Ok(Node::Prefix(sign, Box::new(self.nested(Self::operand)?)));
        } else {
            self.value()?
        };
        let (mut steps, depth) = (Vec::new(), self.depth);
        while let Some(step) = self.step()? {
            self.deepen()?;
            steps.push(step);
        }
        self.depth = depth;
        Ok(if steps.is_empty() { start } else { Node::Steps(Box::new(start), steps) })
    }

    fn step(&mut self) -> Parsed<Option<Step>> {
        self.cursor.skip_after_value();
        let is_optional = (self.cursor.sees("?.") || self.cursor.sees("?[")) && self.cursor.take("?");
        let access = if self.cursor.eat("[") {
            self.cursor.skip();
            let at = self.cursor.at();
            match self.closed_by("]")? {
                Node::Literal(Value::Text(text)) => Access::Field(Word { text, at }),
                index => Access::Index(index),
            }
        } else if !self.cursor.sees("..") && self.cursor.eat(".") {
            let name = self.cursor.name().ok_or_else(|| self.cursor.unexpected("a field's name"))?;
            match self.arguments()? {
                Some(arguments) => Access::Method(name, arguments),
                None => Access::Field(name),
            }
        } else {
            return Ok(None);
        };
        Ok(Some(Step { is_optional, access }))
    }

    fn value(&mut self) -> Parsed<Node> {
        if let Some(text) = self.cursor.quoted()? {
            Ok(Node::Literal(Value::Text(text)))
        } else if self.cursor.eat("`") {
            self.text()
        } else if self.cursor.eat("(") {
            self.enclosed(")")
        } else if self.cursor.eat("[") {
            self.items("]", Self::expression).map(Node::List)
        } else if self.cursor.eat("#{") {
            self.map()
        } else if self.cursor.eat("if") {
            self.choice()
        } else {
            let name = self.cursor.name().ok_or_else(|| self.cursor.unexpected("a value"))?;
            if let Ok(value) = name.text.parse() {
                return Ok(Node::Literal(Value::Bool(value)));
            }
            Ok(match self.arguments()? {
                Some(arguments) => Node::Call(name, arguments),
                None => Node::Variable(name),
            })
        }
    }

    fn arguments(&mut self) -> Parsed<Option<Vec<Node>>> {
        self.cursor.skip_after_value();
        self.cursor.eat("(").then(|| self.items(")", Self::expression)).transpose()
    }

    fn closed_by(&mut self, end: &str) -> Parsed<Node> {
        let inside = self.expression()?;
        self.cursor.expect(end).map(|()| inside)
    }

    /// Brackets with nothing in them are `()`.
    fn enclosed(&mut self, end: &str) -> Parsed<Node> {
        if self.cursor.eat(end) { Ok(Node::Literal(Value::Nothing)) } else { self.closed_by(end) }
    }

    fn items<T>(&mut self, end: &str, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.cursor.eat(end) {
            items.push(item(self)?);
            if !self.cursor.eat(",") && !self.cursor.sees(end) {
                return Err(self.cursor.unexpected(&format!("`,` or `{end}`")));
            }
        }
        Ok(items)
    }

    fn map(&mut self) -> Parsed<Node> {
        let mut keys = Vec::new();
        let values = self.items("}", |parser| {
            let at = parser.cursor.at();
            let key = parser.cursor.quoted()?.or_else(|| parser.cursor.name().map(|name| name.text));
            let key = key.ok_or_else(|| parser.cursor.unexpected("a field's name"))?;
            if keys.contains(&key) {
                return Err(Word { text: format!("`{}` is given twice", shown(&key)), at });
            }
            keys.push(key);
            parser.cursor.expect(":")?;
            parser.expression()
        })?;
        Ok(Node::Map(keys.into_iter().zip(values).collect()))
    }

    fn choice(&mut self) -> Parsed<Node> {
        let (condition, then) = (self.closed_by("{")?, self.enclosed("}")?);
        self.cursor.skip_after_value();
        let otherwise = if !self.cursor.eat("else") {
            Node::Literal(Value::Nothing)
        } else if self.cursor.eat("if") {
            self.nested(Self::choice)?
        } else {
            self.cursor.expect("{")?;
            self.enclosed("}")?
        };
        Ok(Node::If(Box::new([condition, then, otherwise])))
    }

    fn text(&mut self) -> Parsed<Node> {
        // A line end just after the backtick only lets the text start on a line of its own.
        let _ = self.cursor.take("\n") || self.cursor.take("\r\n");
        let mut pieces = Vec::new();
        loop {
            let (text, has_value) = self.cursor.text_piece()?;
            pieces.push(Node::Literal(Value::Text(text)));
            if !has_value {
                return Ok(Node::Text(pieces));
            }
            pieces.push(self.closed_by("}")?);
        }
    }
}
