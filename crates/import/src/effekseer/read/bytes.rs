//! Little-endian numbers and tagged chunks, which all of Effekseer's binary files are made of.

/// What is left to read. Each method gives nothing if the data ends first.
pub struct Bytes<'a>(pub &'a [u8]);

impl<'a> Bytes<'a> {
    pub fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    pub fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.take(N)?.try_into().ok()
    }

    pub fn short(&mut self) -> Option<usize> {
        self.array().map(|bytes| u16::from_le_bytes(bytes).into())
    }

    pub fn whole(&mut self) -> Option<u32> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn floats<const N: usize>(&mut self) -> Option<[f32; N]> {
        let (words, _) = self.take(4 * N)?.as_chunks();
        Some(std::array::from_fn(|index| f32::from_le_bytes(words[index])))
    }

    /// The data of the first chunk with this tag.
    pub fn chunk(&mut self, tag: &[u8; 4]) -> Option<&'a [u8]> {
        loop {
            let (own, length) = (self.array::<4>()?, self.whole()?);
            let data = self.take(length as usize)?;
            if own == *tag {
                return Some(data);
            }
        }
    }
}
