//! Frames laid out on one image.

use image::{ImageBuffer, Pixel};

use crate::layout::{Layout, Place, check_size};

/// Cells of one size, filled row by row from the top left.
pub(crate) struct Grid {
    /// The width and height of a frame, without its padding.
    cell: [u32; 2],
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
        check_size(self.size())
    }

    /// Where each of this many frames goes.
    pub fn layout(&self, frames: u32) -> Layout {
        let place = |frame| Place { corner: self.corner(frame), offset: [0; 2], size: self.cell };
        Layout { size: self.size(), padding: self.padding, places: (0..frames).map(place).collect() }
    }

    /// The sheet, of pixels with four channels.
    pub fn arrange<P: Pixel>(&self, frames: &[ImageBuffer<P, Vec<P::Subpixel>>]) -> ImageBuffer<P, Vec<P::Subpixel>> {
        self.layout(frames.len() as u32).arrange(frames, None)
    }

    fn pitch(&self, axis: usize) -> u32 {
        self.cell[axis].saturating_add(self.padding.saturating_mul(2))
    }

    /// Where the top left pixel of a frame goes.
    fn corner(&self, frame: u32) -> [u32; 2] {
        let place = [frame % self.counts[0], frame / self.counts[0]];
        [0, 1].map(|axis| place[axis] * self.pitch(axis) + self.padding)
    }
}
