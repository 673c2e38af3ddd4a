//! Working out an expression's value.

use std::borrow::Cow;
use std::cmp::Ordering;

use super::arithmetic::{calculate, combine_bits, prefix, undefined, whole};
use super::compare::{equal, order};
use super::functions::{call, contains, print};
use super::names::Variable;
use super::tree::{Access, Node, Operator, Step, Test};
use super::{Allowance, Evaluated};
use crate::wiring::value::{UNREADABLE, Value};

/// The values of the variables. One that no expression reads may be left empty.
#[derive(Clone, Copy)]
pub(in crate::wiring) struct Inputs<'a> {
    pub(in crate::wiring) message: &'a Value,
    pub(in crate::wiring) mapped: &'a Value,
    pub(in crate::wiring) acted: bool,
}

impl<'a> Inputs<'a> {
    pub(super) fn evaluate(self, node: &Node) -> Evaluated<Value> {
        match node {
            Node::Literal(value) => Ok(value.clone()),
            Node::Variable(_) => self.follow(node, &[]),
            Node::Steps(start, steps) => self.follow(start, steps),
            Node::Prefix(sign, operand) => prefix(*sign, self.evaluate(operand)?),
            Node::Row(first, rest) => rest
                .iter()
                .try_fold(self.evaluate(first)?, |left, (operator, right)| self.apply(left, *operator, right)),
            Node::If(parts) => self.evaluate(&parts[if truth("if", &self.evaluate(&parts[0])?)? { 1 } else { 2 }]),
            Node::Call(function, arguments) => match &arguments[..] {
                [whole, part] if function.text == "contains" => {
                    self.holds(whole, &self.evaluate(part)?).map(Value::Bool)
                }
                _ => self.call(&function.text, None, arguments),
            },
            Node::List(items) => Allowance::default().spend(Value::List(self.all(items)?)),
            Node::Map(entries) => {
                let values = self.all(entries.iter().map(|(_, value)| value))?;
                let keys = entries.iter().map(|(key, _)| Value::text(key));
                Allowance::default().spend(Value::Map(keys.zip(values).collect()))
            }
            Node::Text(pieces) => {
                let text = self.all(pieces)?.iter().map(print).collect::<Evaluated<_>>()?;
                Allowance::default().spend(Value::Text(text))
            }
        }
    }

    /// Stops as soon as the values together are too large.
    fn all<'n>(self, nodes: impl IntoIterator<Item = &'n Node>) -> Evaluated<Vec<Value>> {
        let mut allowance = Allowance::default();
        nodes.into_iter().map(|node| allowance.spend(self.evaluate(node)?)).collect()
    }

    fn call(self, name: &str, first: Option<Value>, others: &[Node]) -> Evaluated<Value> {
        let values = first.map(Ok).into_iter().chain(others.iter().map(|node| self.evaluate(node)));
        call(name, &values.collect::<Evaluated<Vec<_>>>()?)
    }

    fn apply(self, left: Value, operator: Operator, right: &Node) -> Evaluated<Value> {
        match operator {
            Operator::And | Operator::Or => {
                let is_settled = truth(operator.symbol(), &left)? == (operator == Operator::Or);
                if is_settled { Ok(left) } else { truth(operator.symbol(), &self.evaluate(right)?).map(Value::Bool) }
            }
            Operator::Fallback if left == Value::Nothing => self.evaluate(right),
            Operator::Fallback => Ok(left),
            Operator::Test(test) => self.test(&left, test, right).map(Value::Bool),
            Operator::Bits(operator) => combine_bits(operator, &left, &self.evaluate(right)?),
            Operator::Arithmetic(operator) => calculate(operator, &left, &self.evaluate(right)?),
            Operator::Range { .. } => Err("a range can be used only after `in`".into()),
        }
    }

    fn test(self, left: &Value, test: Test, right: &Node) -> Evaluated<bool> {
        let wanted = match test {
            Test::In | Test::NotIn => return Ok(self.holds(right, left)? == (test == Test::In)),
            Test::Equal | Test::NotEqual => return Ok(equal(left, &self.evaluate(right)?)? == (test == Test::Equal)),
            Test::Less => Ordering::is_lt,
            Test::AtMost => Ordering::is_le,
            Test::Greater => Ordering::is_gt,
            Test::AtLeast => Ordering::is_ge,
        };
        Ok(order(left, &self.evaluate(right)?)?.is_some_and(wanted))
    }

    /// The two ends of `node` if it is a range, and whether it includes the second.
    fn range(self, node: &Node) -> Evaluated<Option<(Value, Value, bool)>> {
        let Node::Row(first, rest) = node else { return Ok(None) };
        let [before @ .., (Operator::Range { is_inclusive }, end)] = &rest[..] else { return Ok(None) };
        let start = before.iter().try_fold(self.evaluate(first)?, |left, (it, right)| self.apply(left, *it, right))?;
        Ok(Some((start, self.evaluate(end)?, *is_inclusive)))
    }

    fn holds(self, whole: &Node, part: &Value) -> Evaluated<bool> {
        let Some((start, end, is_inclusive)) = self.range(whole)? else {
            return contains(&self.evaluate(whole)?, part);
        };
        let is_before_end = order(part, &end)?.is_some_and(|order| order.is_lt() || (is_inclusive && order.is_eq()));
        Ok(order(part, &start)?.is_some_and(Ordering::is_ge) && is_before_end)
    }

    /// A message is borrowed along the way, so only what is read of it is copied.
    fn follow(self, start: &Node, mut steps: &[Step]) -> Evaluated<Value> {
        let mut value: Cow<'a, Value> = match (start, steps) {
            (Node::Variable(name), _) if name.text == Variable::Message.name() => Cow::Borrowed(self.message),
            (Node::Variable(name), _) if name.text == Variable::Mapped.name() => Cow::Borrowed(self.mapped),
            (Node::Variable(_), _) => Cow::Owned(Value::Bool(self.acted)),
            // A range is no value, so `(1..9).contains(x)` cannot go step by step.
            (_, [Step { access: Access::Method(name, part), is_optional: false }, rest @ ..])
                if name.text == "contains" && part.len() == 1 =>
            {
                steps = rest;
                Cow::Owned(Value::Bool(self.holds(start, &self.evaluate(&part[0])?)?))
            }
            _ => Cow::Owned(self.evaluate(start)?),
        };
        for Step { is_optional, access } in steps {
            if *is_optional && *value == Value::Nothing {
                break;
            }
            value = match value {
                Cow::Borrowed(value) => self.step(value, access)?,
                Cow::Owned(value) => Cow::Owned(self.step(&value, access)?.into_owned()),
            };
        }
        Ok(readable(&value))
    }

    fn step<'v>(self, value: &'v Value, access: &Access) -> Evaluated<Cow<'v, Value>> {
        let key = match access {
            Access::Method(name, others) => {
                return self.call(&name.text, Some(readable(value)), others).map(Cow::Owned);
            }
            Access::Field(name) => Value::text(&name.text),
            Access::Index(index) => match (value.plain(), self.range(index)?) {
                (Value::Text(text), Some((start, end, is_inclusive))) => {
                    let ends = whole(&start)?.zip(whole(&end)?).ok_or_else(|| undefined("[..]", [&start, &end]))?;
                    let (start, end) = (ends.0, ends.1.saturating_add(is_inclusive.into()));
                    let start = if start < 0 { start + text.chars().count() as i128 } else { start };
                    let inside = (0..).zip(text.chars()).filter(|(at, _)| (start..end).contains(at));
                    return Ok(Cow::Owned(Value::Text(inside.map(|(_, character)| character).collect())));
                }
                _ => self.evaluate(index)?,
            },
        };
        let found = look_up(value.plain(), &key)?;
        if *found == Value::Skipped {
            return Err(format!("`{}` {UNREADABLE}", print(&key)?));
        }
        Ok(found)
    }
}

fn look_up<'v>(value: &'v Value, key: &Value) -> Evaluated<Cow<'v, Value>> {
    // A negative index counts from the end.
    let position = |index: i128, length: usize| {
        let position = usize::try_from(if index < 0 { index + length as i128 } else { index }).ok();
        position.filter(|&it| it < length).ok_or_else(|| format!("index {index} is out of bounds: there are {length}"))
    };
    match (value, whole(key)?) {
        (Value::Map(entries), index) => {
            let key = index.map_or(Cow::Borrowed(key), |index| Cow::Owned(Value::Whole(index)));
            let entry = entries.iter().find(|(known, _)| *known == *key).map(|(_, value)| Cow::Borrowed(value));
            entry.ok_or_else(|| format!("there is no field `{}`", print(&key).unwrap_or_else(|_| "…".to_owned())))
        }
        (Value::List(items), Some(index)) => Ok(Cow::Borrowed(&items[position(index, items.len())?])),
        (Value::Text(text), Some(index)) => {
            let character = text.chars().skip(position(index, text.chars().count())?).take(1);
            Ok(Cow::Owned(Value::Text(character.collect())))
        }
        (Value::Whole(bits), Some(index)) => Ok(Cow::Owned(Value::Bool(bits >> position(index, 64)? & 1 == 1))),
        _ => Err(match key.as_text() {
            Some(name) => format!("there is no field `{name}` in {}", value.kind()),
            None => undefined("[]", [value, key]),
        }),
    }
}

fn truth(asker: &str, value: &Value) -> Evaluated<bool> {
    let Value::Bool(value) = *value else { return Err(format!("`{asker}` needs a boolean, not {}", value.kind())) };
    Ok(value)
}

/// A part of a message as an expression sees it: `Some` is seen through, and there is one kind of float.
fn readable(value: &Value) -> Value {
    match value {
        Value::Some(inner) if *inner.plain() != Value::Nothing => readable(inner),
        &Value::Single(number) => Value::Float(widen(number)),
        Value::List(items) => Value::List(items.iter().map(readable).collect()),
        Value::Map(entries) => Value::Map(entries.iter().map(|(key, value)| (key.clone(), readable(value))).collect()),
        other => other.clone(),
    }
}

/// Goes by the digits, so that a field that holds `0.1_f32` equals `0.1`, as it does in Rust.
fn widen(number: f32) -> f64 {
    number.to_string().parse().ok().filter(|&wide: &f64| wide as f32 == number).unwrap_or(number.into())
}
