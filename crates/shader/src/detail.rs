//! Where things are among the details of a record that has several.

use crate::{DrawShape, Feature, Variant};

/// A row of four floats among a record's details. Each detail is two rows, and the first is an ordinary one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DetailRow {
    /// The custom data.
    Custom = 2,
    /// What U and V are multiplied by, and what is then added to them.
    Region = 3,
    /// The axis that a ribbon twists with, or the place, added radius and added height of a ring's middle circle. The
    /// last float is the frame to blend into.
    Form = 4,
    /// The radius and the height of a ring's inner circle, and those of its outer one.
    RingEdges = 5,
    /// The angles in degrees at which a ring starts and ends, and those over which it fades there.
    RingAngles = 6,
    /// The first of three: the sRGB colours of a ring's inner, middle and outer circles.
    RingColors = 7,
}

impl DetailRow {
    /// The most details that a record has.
    pub const MOST_DETAILS: usize = 5;

    /// The place of its first float.
    pub const fn float(self) -> usize {
        4 * self as usize
    }
}

impl Variant {
    /// How many details each record has. Those of one record lie together.
    pub fn details_per_record(self) -> usize {
        let has_any = |features: &[Feature]| features.iter().any(|&feature| self.has(feature));
        if self.has(Feature::Ring) {
            DetailRow::MOST_DETAILS
        } else if has_any(&[Feature::Twisted, Feature::Reordered]) {
            3
        } else if self.has(Feature::Extended) {
            2
        } else {
            has_any(&[Feature::Detailed, Feature::Tinted, Feature::TintedAcross]).into()
        }
    }

    /// Whether its base mesh is more than the plain quad or a trimmed one, so that the vertex shader needs the attributes.
    pub fn reads_base_vertices(self) -> bool {
        self.shape == DrawShape::Mesh
            || [Feature::Decal, Feature::Ring, Feature::Smoothed, Feature::Cornered]
                .iter()
                .any(|&feature| self.has(feature))
    }
}
