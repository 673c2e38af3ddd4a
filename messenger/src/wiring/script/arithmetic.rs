//! Operators on numbers. Whole numbers are exact or an error, and finite numbers give a finite one or an error.

use super::tree::{Arithmetic, Bits, Operator};
use super::{Allowance, Evaluated};
use crate::wiring::value::{Fraction, Quotient, Value};

const OVERFLOW: &str = "overflow: the result does not fit a whole number";
const BY_ZERO: &str = "division by zero";

pub(super) fn undefined<'a>(name: &str, values: impl IntoIterator<Item = &'a Value>) -> String {
    let kinds = values.into_iter().map(|value| match value {
        Value::Float(_) => "a float",
        Value::Huge(_) => "a number past `i128`",
        other => other.kind(),
    });
    format!("`{name}` is not defined for those types: {}", kinds.collect::<Vec<_>>().join(" and "))
}

pub(super) fn calculate(operator: Arithmetic, left: &Value, right: &Value) -> Evaluated<Value> {
    match (operator, left, right) {
        (Arithmetic::Add, Value::Text(left), Value::Text(right)) => {
            return Allowance::default().spend(Value::Text(format!("{left}{right}")));
        }
        (Arithmetic::Subtract, Value::Text(left), Value::Text(right)) => {
            return Ok(Value::Text(left.replace(right, "")));
        }
        _ => {}
    }
    if let (Some(a), Some(b)) = (left.as_quotient(), right.as_quotient()) {
        let whole = a.whole.and_then(|a| on_wholes(operator, a, b.whole?));
        let near = || Fraction::Near(on_floats(operator, a.fraction.to_float(), b.fraction.to_float()));
        let fraction = on_ratios(operator, a.fraction, b.fraction).unwrap_or_else(near);
        let is_plain = matches!((left, right), (Value::Whole(_), Value::Whole(_)));
        return match whole {
            Err(failure) if !fraction.to_float().is_finite() || (is_plain && failure == OVERFLOW) => {
                Err(failure.into())
            }
            _ => Ok(Value::quotient(Quotient { whole, fraction })),
        };
    }
    let symbol = Operator::Arithmetic(operator).symbol();
    if !matches!((left, right), (Value::Float(_), _) | (_, Value::Float(_))) {
        return Err(undefined(symbol, [left, right]));
    }
    let (a, b) = float(left)?.zip(float(right)?).ok_or_else(|| undefined(symbol, [left, right]))?;
    match on_floats(operator, a, b) {
        result if result.is_finite() || !a.is_finite() || !b.is_finite() => Ok(Value::Float(result)),
        _ if b == 0.0 => Err(BY_ZERO.into()),
        result => Err(format!("`{a:?} {symbol} {b:?}` gives {result}, which is no finite number")),
    }
}

/// Gives `None` for what is no number.
pub(super) fn float(value: &Value) -> Evaluated<Option<f64>> {
    Ok(value.checked_float()?)
}

/// Gives `None` for what is no whole number.
pub(super) fn whole(value: &Value) -> Evaluated<Option<i128>> {
    Ok(value.as_quotient().map(|it| it.whole).transpose()?)
}

fn on_wholes(operator: Arithmetic, a: i128, b: i128) -> Result<i128, &'static str> {
    let result = match operator {
        Arithmetic::Divide | Arithmetic::Remainder if b == 0 => return Err(BY_ZERO),
        Arithmetic::Power if b < 0 => return Err("a negative power does not give a whole number"),
        Arithmetic::Add => a.checked_add(b),
        Arithmetic::Subtract => a.checked_sub(b),
        Arithmetic::Multiply => a.checked_mul(b),
        Arithmetic::Divide => a.checked_div(b),
        Arithmetic::Remainder => a.checked_rem(b),
        Arithmetic::Power => b.try_into().ok().and_then(|power| a.checked_pow(power)),
    };
    result.ok_or(OVERFLOW)
}

fn on_ratios(operator: Arithmetic, left: Fraction, right: Fraction) -> Option<Fraction> {
    let (Fraction::Ratio(a, b), Fraction::Ratio(c, d)) = (left, right) else { return None };
    match operator {
        Arithmetic::Add | Arithmetic::Subtract | Arithmetic::Remainder => {
            Fraction::ratio(on_wholes(operator, a.checked_mul(d)?, c.checked_mul(b)?).ok()?, b.checked_mul(d)?)
        }
        Arithmetic::Multiply => Fraction::ratio(a.checked_mul(c)?, b.checked_mul(d)?),
        Arithmetic::Divide => Fraction::ratio(a.checked_mul(d)?, b.checked_mul(c)?),
        Arithmetic::Power => {
            let power = c.try_into().ok().filter(|_| d == 1)?;
            Fraction::ratio(a.checked_pow(power)?, b.checked_pow(power)?)
        }
    }
}

fn on_floats(operator: Arithmetic, a: f64, b: f64) -> f64 {
    match operator {
        Arithmetic::Add => a + b,
        Arithmetic::Subtract => a - b,
        Arithmetic::Multiply => a * b,
        Arithmetic::Divide => a / b,
        Arithmetic::Remainder => a % b,
        Arithmetic::Power => a.powf(b),
    }
}

pub(super) fn combine_bits(operator: Bits, left: &Value, right: &Value) -> Evaluated<Value> {
    if let (Bits::And | Bits::Or | Bits::Xor, &Value::Bool(a), &Value::Bool(b)) = (operator, left, right) {
        return Ok(Value::Bool(on_bits(operator, a.into(), b.into()) == Some(1)));
    }
    let undefined = || undefined(Operator::Bits(operator).symbol(), [left, right]);
    let (a, b) = whole(left)?.zip(whole(right)?).ok_or_else(undefined)?;
    Ok(Value::Whole(on_bits(operator, a, b).ok_or(OVERFLOW)?))
}

fn on_bits(operator: Bits, a: i128, b: i128) -> Option<i128> {
    let places = b.unsigned_abs().min(128) as u32;
    match operator {
        Bits::And => Some(a & b),
        Bits::Or => Some(a | b),
        Bits::Xor => Some(a ^ b),
        // A negative shift goes the other way.
        _ if (operator == Bits::Left) == (b >= 0) => a.checked_shl(places).filter(|shifted| shifted >> places == a),
        _ => Some(a >> places.min(127)),
    }
}

pub(super) fn prefix(sign: char, value: Value) -> Evaluated<Value> {
    match (sign, &value) {
        ('!', Value::Bool(value)) => Ok(Value::Bool(!value)),
        ('-', Value::Float(number)) => Ok(Value::Float(-number)),
        ('-', Value::Whole(_) | Value::Quotient(_)) => calculate(Arithmetic::Subtract, &Value::Whole(0), &value),
        ('+', _) if value.as_float().is_some() => Ok(value),
        _ => Err(undefined(&sign.to_string(), [&value])),
    }
}
