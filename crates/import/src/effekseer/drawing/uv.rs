//! The part of a texture that a particle shows.

use std::array::from_fn;

use motefx_effect::model::{Flipbook, Material, Playback, Region};

use crate::effekseer::animation::Animation;
use crate::effekseer::life::Life;
use crate::effekseer::read::{Field, Random};
use crate::effekseer::{FRAME_RATE, Importer};
use crate::images::Picture;

/// The size that rectangles are measured in when there is no texture.
const NO_TEXTURE: [f32; 2] = [128.0; 2];

/// A rectangle in widths and heights of the texture.
pub struct Placement<'a> {
    pub start: [Animation; 2],
    pub size: [Animation; 2],
    /// How fast `start` grows.
    pub speed: [Random; 2],
    /// The settings of a flipbook, of which the rectangle is the first frame.
    pub flipbook: Option<Field<'a>>,
}

impl<'a> Placement<'a> {
    pub fn read(holder: Field<'a>, picture: Option<&Picture>, life: &Life) -> Self {
        let pixels = picture.map_or(NO_TEXTURE, |picture| picture.texture().size);
        let mode = holder.at("UV").choice(0, 5);
        let outer = holder.branch(&["UVDefault", "UVFixed", "UVAnimation", "UVScroll", "UVFCurve"], mode);
        let field = if outer.at("AnimationParams").exists() { outer.at("AnimationParams") } else { outer };
        let [start, size] = [("Start", [0.0; 2]), ("Size", pixels)].map(|(name, whole)| {
            let own = match mode {
                0 => whole.map(|pixels| Animation::still(Random::exactly(pixels))),
                4 => Animation::keyed(field.at(name), ["X", "Y"], 0.0, life),
                _ => Animation::fixed(field.at(name), [0.0; 2]),
            };
            from_fn(|axis| own[axis].times(1.0 / pixels[axis]))
        });
        let speed = field.at("Speed").vector([0.0; 2]);
        let speed = from_fn(|axis| speed[axis].times(FRAME_RATE / pixels[axis]));
        Self { start, size, speed, flipbook: (mode == 2).then_some(field) }
    }

    /// Its start, size and speed, for what cannot vary them by particle or over life.
    pub fn means(&self, life: &Life, holder: Field<'_>) -> [[f32; 2]; 3] {
        let mean = |animation: &Animation| animation.band(life).mean().middle();
        if self.flipbook.inspect(|flipbook| flipbook.skip()).is_some() {
            holder.approximate("a flipbook of a layer or a material graph stays on its first frame");
        } else if self.start.iter().chain(&self.size).any(|animation| animation.steady().is_none()) {
            holder.approximate("the UV curves of a layer or a material graph are held at their means");
        }
        [self.start.each_ref().map(mean), self.size.each_ref().map(mean), self.speed.map(|speed| speed.span.middle())]
    }

    pub fn apply(
        &self,
        picture: Option<&Picture>,
        life: &Life,
        material: &mut Material,
        importer: &mut Importer<'_, '_>,
    ) {
        let Some(settings) = self.flipbook else {
            let [left, top] = self.start.each_ref().map(|start| start.profile(life));
            let [width, height] = self.size.each_ref().map(|size| size.profile(life));
            let [scroll_u, scroll_v] = self.speed.map(|speed| speed.times(-1.0).into());
            let region = make!(Region { left, top, width, height, scroll_u, scroll_v });
            material.region = Some(region).filter(|region| *region != Region::default() && picture.is_some());
            return;
        };
        let book = flipbook(settings);
        let Some(picture) = picture else { return };
        let (pixels, cells) = (picture.texture().size, [book.columns, book.rows].map(|cells| cells as f32));
        let in_pixels =
            |of: &[Animation; 2], axis: usize| of[axis].steady().unwrap_or_default().span.middle() * pixels[axis];
        let corner: [u32; 2] = from_fn(|axis| in_pixels(&self.start, axis).round() as u32);
        let size: [u32; 2] = from_fn(|axis| (in_pixels(&self.size, axis) * cells[axis]).round() as u32);
        if corner != [0; 2] || size.map(|side| side as f32) != pixels {
            match importer.job.images.crop(picture, corner, size) {
                Ok(sheet) => material.texture = sheet.texture().asset,
                Err(cause) => {
                    importer.job.report.approximated(format!("its flipbook covers the whole texture: {cause}"))
                }
            }
        }
        material.flipbook = Some(book);
    }
}

fn flipbook(settings: Field<'_>) -> Flipbook {
    let [columns, rows] =
        ["FrameCountX", "FrameCountY"].map(|name| settings.at(name).number(1.0).clamp(1.0, 4096.0) as u32);
    let playback = [Playback::Once, Playback::Loop, Playback::Bounce][settings.at("LoopType").choice(0, 3)];
    let mut book = make!(Flipbook { columns, rows, playback });
    let (length, first) = (settings.at("FrameLength"), settings.at("StartSheet").random(0.0).span);
    let is_still = length.at("Infinite").flag(false);
    (book.cycles, book.frame_rate) = match is_still {
        true => (0.0, 0.0),
        false => (book.cycles, FRAME_RATE / length.number(1.0).max(1.0)),
    };
    length.skip();
    let cells = (columns * rows) as f32;
    if first.high - first.low + 1.0 >= cells {
        book.random_start = cells > 1.0;
    } else if is_still && first.varies() {
        let place = |cell: f32| crate::curves::flat((cell / cells).clamp(0.0, 1.0));
        (book.cycles, book.curve) = (1.0, motefx_effect::Profile::between(place(first.low), place(first.high + 0.999)));
    } else {
        book.first_frame = first.middle().rem_euclid(cells) as u32;
        if first.varies() {
            settings.approximate("its flipbook starts in the middle of its range of first frames");
        }
    }
    book
}
