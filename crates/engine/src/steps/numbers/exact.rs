//! Arithmetic that fails where `Decimal`'s own would round in silence.

use rust_decimal::Decimal;

use crate::{Fault, Value};

/// `mantissa` with `scale` decimal places, if it fits once any trailing zeros in the way are dropped.
pub(super) fn fitted(mut mantissa: i128, mut scale: u32) -> Option<Decimal> {
    loop {
        match Decimal::try_from_i128_with_scale(mantissa, scale) {
            Ok(number) => return Some(number),
            Err(_) if scale > 0 && mantissa % 10 == 0 => (mantissa, scale) = (mantissa / 10, scale - 1),
            Err(_) => return None,
        }
    }
}

pub(super) fn add(left: Decimal, right: Decimal) -> Result<Decimal, Fault> {
    exactly(left, right, |left, right| {
        let scale = left.scale().max(right.scale());
        let aligned = |number: Decimal| number.mantissa().checked_mul(10_i128.pow(scale - number.scale()));
        fitted(aligned(left)?.checked_add(aligned(right)?)?, scale)
    })
}

pub(super) fn multiply(left: Decimal, right: Decimal) -> Result<Decimal, Fault> {
    exactly(left, right, |left, right| {
        fitted(left.mantissa().checked_mul(right.mantissa())?, left.scale() + right.scale())
    })
}

/// The quotient keeps the dividend's places, less the divisor's, and takes more only if it needs them.
pub(super) fn divide(left: Decimal, right: Decimal) -> Result<Decimal, Fault> {
    if right.is_zero() {
        return Err(Fault::new(Value::Number(left), "cannot be divided by zero"));
    }
    let quotient = left.checked_div(right).filter(|quotient| quotient.is_zero() == left.is_zero());
    let mut quotient = quotient.ok_or_else(|| too_long(left, right))?.normalize();
    quotient.rescale(quotient.scale().max(left.scale().saturating_sub(right.scale())));
    Ok(quotient)
}

fn exactly(
    left: Decimal,
    right: Decimal,
    operation: fn(Decimal, Decimal) -> Option<Decimal>,
) -> Result<Decimal, Fault> {
    operation(left, right)
        .or_else(|| operation(left.normalize(), right.normalize()))
        .ok_or_else(|| too_long(left, right))
}

fn too_long(left: Decimal, right: Decimal) -> Fault {
    Fault::new(Value::Number(left), "gives a result of more than 28 digits")
        .detail(format!("the other number is {right}; `round` long decimals first"))
}
