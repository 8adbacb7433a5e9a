//! How an effect is turned into sprites. No export holds any of it.

use super::prelude::*;
use super::{Camera, Effect, Framing, Item, Part};

const SIDE: Info = number(Unit::PIXELS, 0.0, 1024.0).limit(0.0, limits::IMAGE_SIDE as f64);
const FRAME_RATE: Info = number(Unit::NONE, 0.0, 60.0).limit(0.0, 1000.0);

record! {
    /// Shows the effect as pixel art in the viewport, in renders and in bakes. An export leaves it out.
    pub struct PixelArt {
        /// How many pixels a metre covers.
        pixels_per_metre: f32 = 16.0 => number(Unit::PIXELS, 1.0, 128.0).limit(0.01, 4096.0).always_saved(),
        /// Moves each particle to whole pixels, so that it keeps its shape as it travels.
        snap: bool = true => field(),
        /// The only colours that are used: a built-in palette, a `.gpl` or `.hex` file, or an image.
        palette: Asset = Asset::None => field().kind(Kind::Palette),
        /// Makes every pixel either solid or clear.
        hard_alpha: bool = true => field(),
        /// With hard alpha, the least opacity, or brightness of added light, that makes a pixel solid.
        alpha_threshold: f32 = 0.35 => number(Unit::NONE, 0.01, 1.0).bounded(),
        /// How much of a fade, or of a colour that the palette lacks, is shown as a regular pattern.
        dither: f32 = 0.0 => FRACTION,
        /// A line one pixel wide round all that is solid.
        outline: Option<PixelOutline> = None => field(),
        /// How many times a second the picture changes. At 0 time runs smoothly.
        frame_rate: f32 = 12.0 => FRAME_RATE,
    }

    /// A line one pixel wide round pixel art.
    pub struct PixelOutline {
        /// The line's colour. With a palette, the nearest of its colours is used.
        color: Color = Color([0x14, 0x0f, 0x1f, 0xff]) => color(),
        /// Fills in the diagonal corners, for a heavier line.
        corners: bool = false => field(),
    }

    /// The settings of one bake.
    pub struct Bake {
        /// Tells it from the effect's other bakes, and follows the effect's name in its files.
        name: String = "sheet".into() => field().always_saved(),
        /// Where its files go, from the effect's own folder.
        folder: String = String::new() => field(),
        /// What is written.
        format: BakeFormat = BakeFormat::Sheet => field(),
        /// How many frames each direction has. At 0 the frame rate decides.
        frames: u32 = 0 => number(Unit::NONE, 0.0, 128.0).limit(0.0, 4096.0),
        /// The frames in a second, where their number is 0. At 0 it is the pixel art's rate, or else 24.
        frame_rate: f32 = 0.0 => FRAME_RATE,
        /// The width of one frame. At 0 it is 256 or, for pixel art, just enough.
        width: u32 = 0 => SIDE,
        /// The height of one frame. At 0 it is 256 or, for pixel art, just enough.
        height: u32 = 0 => SIDE,
        /// The frames across a sheet. At 0 it is about square, or has a row for each direction.
        columns: u32 = 0 => number(Unit::NONE, 0.0, 64.0).limit(0.0, 4096.0),
        /// Pixels round each frame of a sheet that repeat its edge.
        padding: u32 = 0 => number(Unit::PIXELS, 0.0, 64.0).bounded(),
        /// Cuts the empty border off each frame of a sheet, and packs what is left.
        trim: bool = false => field(),
        /// The point of each frame that the atlas tells an engine to place the sprite by.
        pivot: BakePivot = BakePivot::Origin => field(),
        /// A custom pivot, in shares of the frame from its top left.
        pivot_point: [f32; 2] = [0.5; 2] => number(Unit::NONE, 0.0, 1.0).limit(-100.0, 100.0),
        /// How many sides the effect is seen from, at equal angles.
        directions: u32 = 1 => number(Unit::NONE, 1.0, 16.0).limit(1.0, 64.0),
        /// Whether the frame holds all of the effect, or is the camera's own. Automatic goes by the display's setting.
        framing: Framing = Framing::Automatic => field(),
        /// Takes the place of the effect's saved camera.
        camera: Option<Camera> = None => field(),
        /// Bakes one loop, in which the frame after the last is the first.
        seamless: bool = false => field(),
        /// The time that is baked. Without one, the frames span what can be seen.
        span: Option<BakeSpan> = None => field(),
        /// The samples along each side of a pixel. At 0 there are 2, or 1 for pixel art.
        supersample: u32 = 0 => number(Unit::NONE, 0.0, 4.0).bounded(),
        /// What the colour of a translucent pixel means.
        alpha: BakeAlpha = BakeAlpha::Automatic => field(),
        /// How the pixels of a sheet or a sequence are stored.
        depth: BakeDepth = BakeDepth::Eight => field(),
        /// The colour behind the frames. If its alpha is 0, they are transparent.
        background: Color = Color([0; 4]) => color(),
        /// Applies the effect's bloom and tone mapping.
        hdr: bool = true => field(),
        /// Also writes the frames' normals, for an engine that lights sprites.
        normals: bool = false => field(),
        /// Also writes how each part of a frame moves by the next, for an engine that blends frames.
        motion_vectors: bool = false => field(),
    }

    /// A stretch of the effect's time.
    pub struct BakeSpan {
        /// The time of the first frame.
        start: f32 = 0.0 => TIME.always_saved(),
        /// The time of the frame after the last.
        end: f32 = 1.0 => TIME.always_saved(),
    }
}

choice! {
    /// What a bake writes.
    pub enum BakeFormat {
        /// One image, with a JSON atlas.
        Sheet = "sheet",
        /// A numbered image for each frame.
        Sequence = "sequence",
        /// An animated GIF.
        Gif = "gif",
        /// An animated PNG.
        Apng = "apng",
    }

    /// The point of a frame that an engine places a sprite by.
    pub enum BakePivot {
        /// Where the effect's origin is.
        Origin = "origin",
        /// The middle of the frame.
        Center = "center",
        /// The middle of the frame's lower edge.
        Bottom = "bottom",
        /// The bake's pivot point.
        Custom = "custom",
        /// The atlas gives none.
        None = "none",
    }

    /// What the colour of a translucent pixel means.
    pub enum BakeAlpha {
        /// Premultiplied if the effect adds light, and otherwise straight.
        Automatic = "auto",
        /// As in any PNG. Added light is approximated.
        Straight = "straight",
        /// Multiplied by alpha, which keeps added light exactly.
        Premultiplied = "premultiplied",
    }

    /// How a bake's pixels are stored.
    pub enum BakeDepth {
        /// A PNG with 8 bits a channel.
        Eight = "8",
        /// A PNG with 16 bits a channel.
        Sixteen = "16",
        /// An OpenEXR file of linear light.
        Exr = "exr",
    }
}

impl Effect {
    /// Removes its saved bakes and its pixel art settings, and those of its embedded parts.
    pub fn remove_bake_settings(&mut self) {
        (self.bakes, self.pixel_art) = (Vec::new(), None);
        self.for_each_item_mut(|item| {
            if let Item::Part(Part { file: Asset::Effect(part), .. }) = item {
                std::sync::Arc::make_mut(part).remove_bake_settings();
            }
        });
    }
}

impl PixelArt {
    /// The moment that is shown at `time`: the start of the step that it is in.
    pub fn stepped(&self, time: f64) -> f64 {
        let rate = f64::from(self.frame_rate);
        // A time that was meant to be on a step can be a rounding error short of it.
        if rate > 0.0 { (time * rate + 1e-3).floor() / rate } else { time }
    }
}
