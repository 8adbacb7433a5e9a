//! Pixi's images, which are files or frames of a sprite sheet nearby.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::config::coordinates;
use motefx_effect::model::Playback;

use crate::error::{Found, Result};
use crate::fields::{Datum, Fields};
use crate::images::{self, Fit, MOST_FRAMES, Picture, Texture};
use crate::job::Job;
use crate::report::{Report, plain};

/// The images that a configuration names.
#[derive(Default)]
pub struct TextureSet<'a> {
    names: Vec<&'a str>,
    /// Without one, each particle keeps one of the images.
    animation: Option<Animation>,
}

struct Animation {
    /// At 0 or less it spans a life.
    frame_rate: f32,
    loops: bool,
}

impl<'a> TextureSet<'a> {
    pub fn read(kind: &str, config: &'a Fields, report: &mut Report) -> Result<Self> {
        let animation = match kind {
            "textureSingle" => return Ok(Self { names: vec![config.text("texture")?], animation: None }),
            "animatedSingle" => config.record("anim")?,
            "animatedRandom" => {
                let animations = config.records("anims")?;
                if animations.len() > 1 {
                    report.approximated("every particle plays the first of the animations");
                }
                animations.first().copied()
            }
            _ => None,
        };
        if kind == "textureOrdered" {
            report.nearly("images are picked at random, not in turn");
        }
        let (fields, mut names) = (animation.unwrap_or(config), Vec::new());
        for item in fields.list("textures")? {
            let (name, count) = match item {
                Datum::Text(name) => (&**name, 1),
                Datum::Record(held) => (held.text("texture")?, held.whole("count", 1)?.max(1) as usize),
                _ => return Err(fields.error("textures", "expected the names of images")),
            };
            if names.len() + count > MOST_FRAMES {
                report.left_out(format!("the images after the first {}", names.len()));
                break;
            }
            names.extend(std::iter::repeat_n(name, count));
        }
        let read = |fields: &Fields| {
            Ok(Animation { frame_rate: fields.number("framerate", 0.0)?, loops: fields.flag("loop", false)? })
        };
        Ok(Self { names, animation: animation.map(read).transpose()? })
    }

    pub fn texture(&self, lifetime: f32, job: &mut Job) -> Texture {
        let found = if self.names.is_empty() { likely(job) } else { self.named(lifetime, job) };
        job.or_stand_in(found)
    }

    fn named(&self, lifetime: f32, job: &mut Job) -> Found<Texture> {
        let (mut sheets, mut frames) = (None, Vec::new());
        for name in &self.names {
            frames.push(job.picture(name).or_else(|cause| {
                let sheets = sheets.get_or_insert_with(|| job.folder.as_deref().map(sheet_frames).unwrap_or_default());
                cut_out(sheets.get(*name).ok_or(cause)?, job)
                    .map_err(|cause| format!("the frame \"{}\" cannot be used: {cause}", plain(name)))
            })?);
        }
        let mut texture = job.images.sheet(&frames, Fit::Centred)?;
        match (&self.animation, &mut texture.sheet) {
            (Some(animation), Some(sheet)) if animation.frame_rate > 0.0 => {
                sheet.frame_rate = animation.frame_rate;
                if !animation.loops && animation.frame_rate * lifetime > frames.len() as f32 {
                    sheet.playback = Playback::Once;
                }
            }
            (Some(_), _) => {}
            (None, _) => texture.pick_at_random(),
        }
        Ok(texture)
    }
}

/// The game passes the images of a configuration that names none, so they can only be guessed.
fn likely(job: &mut Job) -> Found<Texture> {
    // The second is the name of the web editor's own image.
    for name in [format!("{}.png", job.name), "particle.png".into()] {
        if job.fallback.is_none()
            && let Ok(picture) = job.picture(&name)
        {
            job.report.assumed(format!("the file names no image, so \"{name}\" is used; sizes follow the image's"));
            return Ok(picture.texture());
        }
    }
    Err("the file names no image, and sizes follow the image's".into())
}

/// A frame of a sprite sheet.
struct Frame {
    fields: Rc<Fields>,
    sheet: PathBuf,
    image: PathBuf,
}

/// The frames of the sheets in `folder` and in the folders directly inside it.
fn sheet_frames(folder: &Path) -> HashMap<String, Frame> {
    const MOST_ENTRIES: usize = 500;
    const MOST_BYTES: u64 = 4 << 20;
    let list = |folder: &Path| {
        let entries = folder.read_dir().into_iter().flatten().flatten().take(MOST_ENTRIES);
        let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
        paths.sort();
        paths
    };
    let beside = list(folder);
    let files = beside.iter().cloned().chain(beside.iter().flat_map(|inner| list(inner)));
    let (mut frames, mut bytes) = (HashMap::new(), 0);
    for file in files.filter(|file| file.extension().is_some_and(|extension| extension == "json")).take(MOST_ENTRIES) {
        let size = file.metadata().map_or(0, |metadata| metadata.len());
        if bytes + size <= MOST_BYTES {
            bytes += size;
            for (name, frame) in read_sheet(&file).unwrap_or_default() {
                frames.entry(name).or_insert(frame);
            }
        }
    }
    frames
}

fn read_sheet(file: &Path) -> Option<Vec<(String, Frame)>> {
    let bytes = motefx_assets::read_file(file).ok()?;
    let sheet = Datum::parse_json(&motefx_effect::decode_text(&bytes).ok()?).ok()?;
    let sheet = sheet.as_record()?;
    let image = images::find(file.parent()?, sheet.record("meta").ok()??.text("image").ok()?)?;
    let frame = |name: &str, datum: &Datum| match datum {
        Datum::Record(fields) => {
            Some((name.to_owned(), Frame { fields: fields.clone(), sheet: file.into(), image: image.clone() }))
        }
        _ => None,
    };
    match sheet.get("frames")? {
        Datum::Record(named) => named.all().map(|(name, datum)| frame(name, datum)).collect(),
        Datum::List(list) => list.iter().map(|datum| frame(datum.as_record()?.text("filename").ok()?, datum)).collect(),
        _ => None,
    }
}

/// The frame as it was before it was trimmed, turned and packed.
fn cut_out(frame: &Frame, job: &mut Job) -> Found<Rc<Picture>> {
    job.inputs.insert(frame.sheet.clone());
    let area = |key| {
        let fields = frame.fields.record(key).ok()??;
        let ([x, y], width, height) = (coordinates(fields).ok()?, fields.number("w", 0.0), fields.number("h", 0.0));
        Some([x, y, width.ok()?, height.ok()?].map(|number| u32::from(number as u16)))
    };
    let [left, top, width, height] = area("frame").ok_or("its sheet does not say where it is")?;
    let [inset_x, inset_y, ..] = area("spriteSourceSize").unwrap_or_default();
    let size = area("sourceSize").map_or([width, height], |[.., width, height]| [width, height]);
    let (sheet, turned) = (job.images.open(&frame.image)?, frame.fields.flag("rotated", false) == Ok(true));
    job.images.paint(size, |x, y| match (x.wrapping_sub(inset_x), y.wrapping_sub(inset_y)) {
        (x, y) if x >= width || y >= height => [0; 4],
        (x, y) if turned => images::pixel(&sheet, left + height - 1 - y, top + x),
        (x, y) => images::pixel(&sheet, left + x, top + y),
    })
}
