mod comparing;
mod digests;
mod lists;
mod shapes;
mod texts;

use serde::Serialize;

fn text<T: Serialize + ?Sized>(value: &T) -> String {
    let mut text = String::new();
    super::write(value, &mut text).unwrap();
    text
}

fn digest<T: Serialize + ?Sized>(value: &T) -> u64 {
    let mut digest = super::Digest::new();
    digest.add(value).unwrap();
    digest.finish()
}

/// Declares types that can be written, read and compared.
macro_rules! data {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        $item
    )*};
}
use data;

/// Bytes that serde knows as bytes.
#[derive(Clone, Debug, PartialEq)]
struct Bytes(Vec<u8>);

impl Serialize for Bytes {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

impl<'de> serde::Deserialize<'de> for Bytes {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct OnlyBytes;

        impl serde::de::Visitor<'_> for OnlyBytes {
            type Value = Bytes;

            fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str("bytes")
            }

            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Bytes, E> {
                Ok(Bytes(bytes.to_vec()))
            }
        }

        deserializer.deserialize_bytes(OnlyBytes)
    }
}
