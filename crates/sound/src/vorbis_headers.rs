//! A Vorbis file's headers, measured before the decoder makes room for them. A few bytes can ask for terabytes.

use std::io::Cursor;

/// The most numbers that the codebooks may unpack to. Encoders write a few hundred thousand.
const MOST_NUMBERS: u64 = 1 << 23;

/// Bits, from the least significant of each byte.
struct Bits<'a>(&'a [u8], u64);

impl Bits<'_> {
    fn take(&mut self, count: u32) -> Option<u64> {
        let bit = |at: u64| Some(u64::from(self.0.get(usize::try_from(at / 8).ok()?)? >> (at % 8) & 1));
        let number = (0..u64::from(count)).map(|place| Some(bit(self.1 + place)? << place)).sum();
        self.1 += u64::from(count);
        number
    }
}

/// Whether they can be read, and are within the limit. All in the file count, since another stream may follow.
pub(crate) fn are_small(file: &[u8]) -> bool {
    let (mut reader, mut total) = (ogg::PacketReader::new(Cursor::new(file)), 0);
    std::iter::from_fn(|| reader.read_packet().ok()?).all(|packet| match packet.data.split_at_checked(7) {
        Some((b"\x03vorbis", comments)) => pass_comments(&mut Bits(comments, 0)).is_some(),
        Some((b"\x05vorbis", setup)) => measure(&mut Bits(setup, 0), &mut total).is_some(),
        _ => true,
    })
}

/// Goes past the vendor and each comment, to the bit that ends them.
fn pass_comments(bits: &mut Bits<'_>) -> Option<u64> {
    let vendor = bits.take(32)?;
    bits.1 += 8 * vendor;
    for _ in 0..bits.take(32)? {
        let length = bits.take(32)?;
        bits.1 += 8 * length;
    }
    bits.take(1)
}

/// Follows section 3.2.1 of the Vorbis I specification.
fn measure(bits: &mut Bits<'_>, total: &mut u64) -> Option<()> {
    for _ in 0..=bits.take(8)? {
        let (_sync, dimensions, entries) = (bits.take(24)?, bits.take(16)?.max(1), bits.take(24)?);
        *total = Some(*total + dimensions * entries).filter(|&total| total <= MOST_NUMBERS)?;
        if bits.take(1)? == 1 {
            let (_first_length, mut left) = (bits.take(5)?, entries);
            while left > 0 {
                left = left.checked_sub(bits.take(left.ilog2() + 1)?)?;
            }
        } else {
            let is_sparse = bits.take(1)? == 1;
            for _ in 0..entries {
                if !is_sparse || bits.take(1)? == 1 {
                    bits.1 += 5;
                }
            }
        }
        let values = match bits.take(4)? {
            0 => continue,
            1 => (1..)
                .take_while(|side: &u64| side.checked_pow(dimensions as u32).is_some_and(|all| all <= entries))
                .count() as u64,
            _ => dimensions * entries,
        };
        bits.1 += 64;
        let each = bits.take(4)? + 1;
        bits.1 += 1 + values * each;
    }
    Some(())
}
