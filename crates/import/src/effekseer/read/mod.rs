//! From the bytes of a file to its settings.

mod bytes;
mod container;
mod equations;
mod field;
mod random;

pub use bytes::Bytes;
pub use container::{SIGNATURE, read};
pub use equations::input_name;
pub use field::{Document, Field};
pub use random::{Random, vector_value};
