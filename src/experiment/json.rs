//! Wrappers that give values the form that they have in the JSON.

use serde::{Serialize, Serializer};

use crate::model::Number;

/// Writes an exact number: a whole one without a decimal point, and any other as the nearest float.
pub struct JsonNumber<'a>(pub &'a Number);

impl Serialize for JsonNumber<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        number(self.0, serializer)
    }
}

/// The same, for a field with `serialize_with`.
pub fn number<S: Serializer>(number: &Number, serializer: S) -> Result<S::Ok, S::Error> {
    match number.whole::<i64>() {
        Some(whole) => serializer.serialize_i64(whole),
        None => serializer.serialize_f64(number.to_f64()),
    }
}

/// The same, for a field that may have no value.
pub fn optional_number<S: Serializer>(
    number: &Option<Number>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    number.as_ref().map(JsonNumber).serialize(serializer)
}

/// Writes a count. One too large for 64 bits becomes a float, since few readers take more.
pub fn large_count<S: Serializer>(count: &Option<u128>, serializer: S) -> Result<S::Ok, S::Error> {
    let count = count.map(|count| Number::Exact(count.into()));
    optional_number(&count, serializer)
}

/// Writes an iterator of keys and values as an object, without collecting it first.
pub struct JsonObject<I>(pub I);

impl<K: Serialize, V: Serialize, I: Iterator<Item = (K, V)> + Clone> Serialize for JsonObject<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.clone())
    }
}
