//! The looks that a particle is born with.

use motefx_effect::model::Emitter;
use motefx_effect::param::Kind;

use super::prelude::*;

parameters! {
    /// `inherits` says whether a parent's size, and a parent's colour, multiply the particle's own.
    pub struct Looks(emitter: &Emitter, inherits: [bool; 2], columns: &mut Columns; fields) {
        size: Kept, stream 6 = columns.keep(&emitter.size, Kind::Number, POSITIVE, inherits[0], fields);
        size_axes: Kept, stream 7 = columns.keep(&emitter.size_axes, Kind::Vector, [0.0, 1e3], false, fields);
        rotation: Kept, stream 8 = columns.keep(&emitter.rotation, Kind::Number, SIGNED, false, fields);
        spin: Kept, stream 9 = columns.keep(&emitter.spin, Kind::Number, SIGNED, false, fields);
        tilt: Kept, stream 10 = columns.keep(&emitter.tilt, Kind::Vector, SIGNED, false, fields);
        tumble: Kept, stream 11 = columns.keep(&emitter.tumble, Kind::Vector, SIGNED, false, fields);
        color: Kept, stream 12 = columns.keep(&emitter.color, Kind::Color, SHARE, inherits[1], fields);
        opacity: Kept, stream 13 = columns.keep(&emitter.opacity, Kind::Number, SHARE, false, fields);
    }
}
