//! Joins separate images into one flipbook.

use std::rc::Rc;

use motefx_effect::model::Flipbook;

use super::{Images, Picture, Texture, pixel};

/// The most images that one emitter may choose among or play through.
pub const MOST_FRAMES: usize = 256;

/// How an image that is smaller than the others takes up its cell.
#[derive(Clone, Copy)]
pub enum Fit {
    Centred,
    Stretched,
}

impl Images {
    /// A sheet that plays the frames once in a life. One frame stays a plain texture.
    pub fn sheet(&mut self, frames: &[Rc<Picture>], fit: Fit) -> Result<Texture, String> {
        match frames {
            [] => return Err("the file names no image".into()),
            [only] => return Ok(only.texture()),
            _ => {}
        }
        let sizes = frames.iter().map(|frame| frame.pixels.dimensions());
        let (width, height) = sizes.fold((1, 1), |cell, size| (cell.0.max(size.0), cell.1.max(size.1)));
        let count = frames.len() as u32;
        let columns = (count as f32).sqrt().ceil() as u32;
        let rows = count.div_ceil(columns);
        let picture = self.paint([columns * width, rows * height], |x, y| {
            let Some(frame) = frames.get((y / height * columns + x / width) as usize) else { return [0; 4] };
            let place = |at: u32, cell: u32, own: u32| match fit {
                Fit::Centred => (at % cell).wrapping_sub((cell - own) / 2),
                Fit::Stretched => at % cell * own / cell,
            };
            pixel(frame, place(x, width, frame.pixels.width()), place(y, height, frame.pixels.height()))
        });
        let picture = picture.map_err(|cause| format!("the images cannot be joined into one sheet: {cause}"))?;
        let sheet = Some(make!(Flipbook { columns, rows, frames: count }));
        Ok(Texture { asset: picture.asset.clone(), size: [width as f32, height as f32], sheet })
    }
}

impl Texture {
    /// Gives each particle one frame at random for all its life.
    pub fn pick_at_random(&mut self) {
        if let Some(sheet) = &mut self.sheet {
            (sheet.cycles, sheet.random_start) = (0.0, true);
        }
    }
}
