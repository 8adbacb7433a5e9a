//! What sets the randomness of one item apart from that of the others.

/// A hash of the ids and seeds of a part, and of the parts that it is in. Outside any part it is 0.
///
/// Groups do not count, so that moving an emitter into one does not change its particles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Salt(pub u32);

/// The 32-bit finaliser of MurmurHash3, as the simulator has it.
fn hash(bits: u32) -> u32 {
    let bits = (bits ^ (bits >> 16)).wrapping_mul(0x85eb_ca6b);
    let bits = (bits ^ (bits >> 13)).wrapping_mul(0xc2b2_ae35);
    bits ^ (bits >> 16)
}

impl Salt {
    /// The salt of the emitter or the part with this id and seed, inside this one.
    pub fn of(self, id: u32, seed: u32) -> Self {
        Self(hash(self.before_seed(id) ^ seed))
    }

    /// What an item's seed is combined with by exclusive or. So a seed can make up for a change of id or of part.
    pub fn before_seed(self, id: u32) -> u32 {
        hash((self.0 ^ id).wrapping_add(0x9e37_79b9))
    }
}
