//! Where each frame is on a sheet, and the packing of trimmed frames.

use image::{ImageBuffer, Pixel};

/// The largest texture that desktop GPUs commonly take.
const LONGEST_SIDE: u32 = 16_384;

/// The part of a frame that is kept, and where it goes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    /// Its top left pixel on the sheet.
    pub corner: [u32; 2],
    /// The same pixel in the frame.
    pub offset: [u32; 2],
    pub size: [u32; 2],
}

#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub size: [u32; 2],
    pub padding: u32,
    pub places: Vec<Place>,
}

pub(crate) fn check_size([width, height]: [u32; 2]) -> Result<(), String> {
    match width.max(height) > LONGEST_SIDE {
        true => Err(format!(
            "the sheet would be {width}x{height}, over the limit of {LONGEST_SIDE} pixels a side; \
             use fewer or smaller frames, or other columns"
        )),
        false => Ok(()),
    }
}

impl Layout {
    /// Keeps the box round the pixels of each frame that `shows`, or one pixel if there are none, and packs the boxes
    /// in rows, tallest first. Of several widths, it takes the one that gives the least area.
    pub fn trimmed<P: Pixel>(
        frames: &[ImageBuffer<P, Vec<P::Subpixel>>],
        padding: u32,
        shows: impl Fn(&[P::Subpixel]) -> bool,
    ) -> Result<Self, String> {
        let kept = |frame: &ImageBuffer<P, Vec<P::Subpixel>>| {
            let rows = frame.chunks(frame.width() as usize * 4).zip(0..).filter_map(|(row, y)| {
                Some([row.chunks(4).position(&shows)? as u32, y, row.chunks(4).rposition(&shows)? as u32, y])
            });
            let whole = rows.reduce(|a, b| [a[0].min(b[0]), a[1], a[2].max(b[2]), b[3]]);
            let [left, top, right, bottom] = whole.unwrap_or_default();
            Place { corner: [0; 2], offset: [left, top], size: [right - left + 1, bottom - top + 1] }
        };
        let places: Vec<_> = frames.iter().map(kept).collect();
        let padded = |place: &Place| place.size.map(|side| side + 2 * padding);
        let area: f64 = places.iter().map(padded).map(|[width, height]| f64::from(width) * f64::from(height)).sum();
        let widths = (0..16).map(|step| (area.sqrt() * (0.9 + 0.04 * f64::from(step))) as u32);
        let cost =
            |layout: &Self| (check_size(layout.size).is_err(), u64::from(layout.size[0]) * u64::from(layout.size[1]));
        let best = widths.map(|width| Self::in_rows(places.clone(), padding, width)).min_by_key(cost);
        best.ok_or("there are no frames".to_owned()).and_then(|best| check_size(best.size).map(|()| best))
    }

    fn in_rows(mut places: Vec<Place>, padding: u32, most_width: u32) -> Self {
        let mut order: Vec<&mut Place> = places.iter_mut().collect();
        order.sort_by_key(|place| std::cmp::Reverse(place.size[1]));
        let ([mut left, mut top], mut size) = ([0, 0], [0, 0]);
        for place in order {
            let [width, height] = place.size.map(|side| side + 2 * padding);
            if left > 0 && left + width > most_width {
                [left, top] = [0, size[1]];
            }
            place.corner = [left + padding, top + padding];
            left += width;
            size = [size[0].max(left), size[1].max(top + height)];
        }
        Self { size, padding, places }
    }

    /// The sheet, of pixels with four channels, which is `empty` or else clear between the frames. Padding repeats each
    /// frame's edge, so that filtering never reaches a neighbour.
    pub fn arrange<P: Pixel>(
        &self,
        frames: &[ImageBuffer<P, Vec<P::Subpixel>>],
        empty: Option<P>,
    ) -> ImageBuffer<P, Vec<P::Subpixel>> {
        let [width, height] = self.size;
        let mut sheet = empty
            .map_or_else(|| ImageBuffer::new(width, height), |empty| ImageBuffer::from_pixel(width, height, empty));
        let (samples, padding): (&mut [P::Subpixel], _) = (&mut sheet, self.padding as usize);
        for (frame, place) in frames.iter().zip(&self.places) {
            let [left, top] = place.corner.map(|place| place as usize - padding);
            let [[skipped_across, skipped_down], [across, down]] =
                [place.offset, place.size].map(|pair| pair.map(|n| n as usize));
            let rows = frame.chunks(frame.width() as usize * 4).skip(skipped_down).take(down);
            let rows: Vec<_> = rows.map(|row| &row[skipped_across * 4..][..across * 4]).collect();
            for y in 0..rows.len() + 2 * padding {
                let row = rows[y.saturating_sub(padding).min(rows.len() - 1)];
                let padded = [&row[..4].repeat(padding), row, &row[row.len() - 4..].repeat(padding)].concat();
                samples[((top + y) * width as usize + left) * 4..][..padded.len()].copy_from_slice(&padded);
            }
        }
        sheet
    }
}
