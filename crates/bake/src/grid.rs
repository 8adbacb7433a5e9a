//! Frames laid out on one image.

use image::{ImageBuffer, Pixel};

/// The largest texture that desktop GPUs commonly take.
const LONGEST_SIDE: u32 = 16_384;

/// Cells of one size, filled row by row from the top left.
pub(crate) struct Grid {
    /// The width and height of a frame, without its padding.
    pub cell: [u32; 2],
    counts: [u32; 2],
    padding: u32,
}

impl Grid {
    /// Makes room for `frames`. Without `columns`, there are about as many across as down.
    pub fn new(frames: u32, columns: Option<u32>, cell: [u32; 2], padding: u32) -> Self {
        let square = f64::from(frames).sqrt().ceil() as u32;
        let without_gaps = (square..=square * 3 / 2).find(|&columns| frames.is_multiple_of(columns));
        let columns = columns.or(without_gaps).unwrap_or(square).max(1);
        Self { cell, counts: [columns, frames.div_ceil(columns)], padding }
    }

    /// The width and height of the whole sheet.
    pub fn size(&self) -> [u32; 2] {
        [0, 1].map(|axis| self.counts[axis].saturating_mul(self.pitch(axis)))
    }

    /// Fails if the sheet would be too large.
    pub fn check(&self) -> Result<(), String> {
        match self.size() {
            [width, height] if width.max(height) > LONGEST_SIDE => Err(format!(
                "the sheet would be {width}x{height}, over the limit of {LONGEST_SIDE} pixels a side; \
                 use fewer or smaller frames, or other columns"
            )),
            _ => Ok(()),
        }
    }

    /// The sheet, of pixels with four channels. Padding repeats each frame's edge, so that filtering never reaches a neighbour.
    pub fn arrange<P: Pixel>(&self, frames: &[ImageBuffer<P, Vec<P::Subpixel>>]) -> ImageBuffer<P, Vec<P::Subpixel>> {
        let [width, height] = self.size();
        let mut sheet = ImageBuffer::<P, _>::new(width, height);
        let (samples, padding): (&mut [P::Subpixel], _) = (&mut sheet, self.padding as usize);
        for (frame, index) in frames.iter().zip(0..) {
            let [left, top] = self.corner(index).map(|place| place as usize - padding);
            let rows: Vec<_> = frame.chunks(frame.width() as usize * 4).collect();
            for y in 0..rows.len() + 2 * padding {
                let row = rows[y.saturating_sub(padding).min(rows.len() - 1)];
                let padded = [&row[..4].repeat(padding), row, &row[row.len() - 4..].repeat(padding)].concat();
                samples[((top + y) * width as usize + left) * 4..][..padded.len()].copy_from_slice(&padded);
            }
        }
        sheet
    }

    fn pitch(&self, axis: usize) -> u32 {
        self.cell[axis].saturating_add(self.padding.saturating_mul(2))
    }

    /// Where the top left pixel of a frame goes.
    pub fn corner(&self, frame: u32) -> [u32; 2] {
        let place = [frame % self.counts[0], frame / self.counts[0]];
        [0, 1].map(|axis| place[axis] * self.pitch(axis) + self.padding)
    }
}
