//! A picture of each imported effect, numbered as in the report.

use std::io::Cursor;

use font8x8::{BASIC_FONTS, LATIN_FONTS, UnicodeFonts};
use image::{ImageFormat, Rgba, RgbaImage, imageops};
use motefx_assets::Loader;
use motefx_bake::{THUMBNAIL_SIZE, ThumbnailRenderer};
use motefx_import::{Impact, Import};
use motefx_render::Gpu;
use motefx_sim::Program;

/// The most cells across and down one page.
const SIDE: u32 = 8;
const GAP: u32 = 2;
const CAPTION: u32 = 16;
const LETTER: u32 = 8;
const CELL: [u32; 2] = [THUMBNAIL_SIZE[0] + GAP, THUMBNAIL_SIZE[1] + CAPTION + GAP];

const GROUND: Rgba<u8> = Rgba([38, 40, 46, 255]);
const PLAIN: Rgba<u8> = Rgba([225, 227, 232, 255]);
const DIFFERENT: Rgba<u8> = Rgba([240, 190, 90, 255]);
const FAILED: Rgba<u8> = Rgba([250, 110, 100, 255]);

pub struct ContactSheet {
    renderer: ThumbnailRenderer,
    loader: Loader,
    total: u32,
    added: u32,
    page: RgbaImage,
    finished: Vec<Result<Vec<u8>, String>>,
}

impl ContactSheet {
    /// A sheet for `total` effects, or why nothing can be drawn here.
    pub fn new(total: usize) -> Result<Self, String> {
        let gpu = Gpu::new().map_err(|error| error.to_string())?;
        let renderer = ThumbnailRenderer::new(&gpu.device, &gpu.queue).map_err(|error| error.to_string())?;
        let loader = motefx_presets::loader(None);
        Ok(Self { renderer, loader, total: total as u32, added: 0, page: RgbaImage::default(), finished: Vec::new() })
    }

    /// Adds the next cell. One with no import is for a file that failed.
    pub fn add(&mut self, name: &str, import: Option<&Import>) {
        let place = self.added % (SIDE * SIDE);
        let count = (self.total - (self.added - place)).min(SIDE * SIDE);
        let columns = (count as f32).sqrt().ceil() as u32;
        if place == 0 {
            self.page = RgbaImage::from_pixel(columns * CELL[0], count.div_ceil(columns) * CELL[1], GROUND);
        }
        let (x, y) = (place % columns * CELL[0], place / columns * CELL[1]);
        match import.map(|import| self.picture(import)) {
            Some(Ok(picture)) => imageops::replace(&mut self.page, &picture, x.into(), y.into()),
            Some(Err(cause)) => {
                log::warn!("{name} cannot be drawn: {cause}");
                self.write("cannot be drawn here", [x + LETTER, y + LETTER], DIFFERENT);
            }
            None => self.write("failed", [x + LETTER, y + LETTER], FAILED),
        }
        self.added += 1;
        let color = import.map_or(FAILED, |import| if import.impact() == Impact::Visible { DIFFERENT } else { PLAIN });
        let caption = format!("{} {}", self.added, name.rsplit('/').next().unwrap_or(name));
        self.write(&caption, [x + GAP, y + THUMBNAIL_SIZE[1] + (CAPTION - LETTER) / 2], color);
        if place + 1 == count {
            let mut file = Cursor::new(Vec::new());
            let written = self.page.write_to(&mut file, ImageFormat::Png).map_err(|error| error.to_string());
            self.finished.push(written.map(|()| file.into_inner()));
        }
    }

    /// The PNG file of each page.
    pub fn pages(self) -> Result<Vec<Vec<u8>>, String> {
        self.finished.into_iter().collect()
    }

    fn picture(&mut self, import: &Import) -> Result<RgbaImage, Box<dyn std::error::Error>> {
        self.loader.refresh();
        let program = Program::compile(&self.loader.embed_lenient(&import.effect).0)?;
        let mut thumbnail = self.renderer.load(&program)?;
        self.renderer.draw(&mut thumbnail, 0.0)
    }

    /// Writes as much of a line as fits in a cell.
    fn write(&mut self, text: &str, [left, top]: [u32; 2], color: Rgba<u8>) {
        for (column, letter) in (0..THUMBNAIL_SIZE[0] / LETTER - 1).zip(text.chars()) {
            let rows = BASIC_FONTS.get(letter).or(LATIN_FONTS.get(letter)).or(BASIC_FONTS.get('?')).unwrap_or_default();
            for (x, y) in (0..LETTER * LETTER).map(|at| (at % LETTER, at / LETTER)) {
                if rows[y as usize] >> x & 1 == 1 {
                    self.page.put_pixel(left + column * LETTER + x, top + y, color);
                }
            }
        }
    }
}
