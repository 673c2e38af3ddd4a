//! What dividing whole numbers gives, before it is known whether a fraction is wanted.

/// One calculation, done both ways. Whatever uses it takes the result that it can hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::wiring) struct Quotient {
    /// With each division's remainder dropped, as in Rust. Only this way does `1 / (1 / 2)` divide by zero.
    pub(in crate::wiring) whole: Result<i128, &'static str>,
    pub(in crate::wiring) fraction: Fraction,
}

/// Exact for as long as it can be, so that `ceil(1 / 10 * 30)` is 3.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::wiring) enum Fraction {
    /// In lowest terms, and the second is positive.
    Ratio(i128, i128),
    Near(f64),
}

impl Fraction {
    /// Gives `None` if `below` is zero, or the signs cannot be turned.
    pub(in crate::wiring) fn ratio(above: i128, below: i128) -> Option<Self> {
        let (above, below) = (above.checked_mul(below.signum())?, below.checked_abs().filter(|&it| it > 0)?);
        let (mut divisor, mut rest) = (below, above.rem_euclid(below));
        while rest != 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        Some(Self::Ratio(above / divisor, below / divisor))
    }

    pub(in crate::wiring) fn to_float(self) -> f64 {
        match self {
            Self::Ratio(above, below) => above as f64 / below as f64,
            Self::Near(number) => number,
        }
    }
}
