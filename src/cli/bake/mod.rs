//! `motefx bake`

mod video;

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use motefx_assets::Loader;
use motefx_bake::{
    Alpha, Container, Destination, Error, Format, Framing, Pivot, Settings, Sounds, VideoSettings, bake, bake_all,
    saved_path,
};
use motefx_effect::model::{Bake, PixelArt, PixelOutline};
use motefx_effect::param::Kind;
use motefx_effect::{Asset, Color, Effect, suggest};

use super::options::{Play, frame_rate, number_within, seconds};
use super::picture::{Picture, destination, open_gpu, size};
use super::source::Source;
use super::{Failure, print, warn};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Arguments {
    #[command(flatten)]
    play: Play,
    /// The file to write: .png, .exr, .gif, .apng, .mp4 or .webm. A sheet has OUT.atlas.json beside it, and a sequence is numbered OUT_000.png and on [default: do the bakes that are saved in the effect]
    #[arg(short, long, value_name = "OUT.png")]
    output: Option<PathBuf>,
    /// Do only the saved bake of this name. Other options take the place of its settings
    #[arg(long, value_name = "NAME")]
    saved: Option<String>,
    /// How many frames to draw from each direction
    #[arg(long, value_name = "N")]
    frames: Option<u32>,
    /// The frames in a second, in place of their number [default: that of pixel art, or 60 for a video]
    #[arg(long, value_name = "N", value_parser = frame_rate, conflicts_with = "frames")]
    fps: Option<f64>,
    /// Frames across the sheet [default: about as many as down, or a row for each direction]
    #[arg(long, value_name = "C")]
    columns: Option<u32>,
    /// The size of one frame [default: 256x256, for pixel art just enough, or 1280x720 for a video]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
    /// Make the effect seamless and bake one loop, so that the frame after the last is the first
    #[arg(long = "loop")]
    looped: bool,
    /// What to write [default: by the output's ending, and a sheet for .png]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// The time of the first frame [default: when the effect first shows, or is full; 0 with --end]
    #[arg(long, value_name = "T", value_parser = seconds)]
    start: Option<f64>,
    /// The time of the frame after the last [default: when the effect last shows, or one cycle later]
    #[arg(long, value_name = "T", value_parser = seconds, conflicts_with = "looped")]
    end: Option<f64>,
    /// Samples along each side of a pixel, from 1 to 4 [default: 2, or 1 for pixel art]
    #[arg(long, value_name = "N")]
    supersample: Option<u32>,
    /// Pixels round each frame of a sheet that repeat its edge [default: 0]
    #[arg(long, value_name = "N")]
    padding: Option<u32>,
    /// Cut the empty border off each frame of a sheet, and pack what is left
    #[arg(long)]
    trim: bool,
    /// Give the atlas a pivot: origin, center, bottom, or X,Y in shares of a frame from its top left
    #[arg(long, value_name = "PLACE", value_parser = pivot)]
    pivot: Option<Pivot>,
    /// How many sides to see the effect from, at equal angles [default: 1]
    #[arg(long, value_name = "N")]
    directions: Option<u32>,
    /// Also write the frames' normals, as OUT.normal.png
    #[arg(long)]
    normals: bool,
    /// Also write how each part of a frame moves by the next, as OUT.motion.png
    #[arg(long)]
    motion_vectors: bool,
    /// What the colour of a translucent pixel means [default: premultiplied for a sheet or a sequence that glows, else straight]
    #[arg(long, value_enum)]
    alpha: Option<Alpha>,
    /// Where the camera comes from [default: auto, or saved for an effect that is meant to fill the frame]
    #[arg(long, value_enum)]
    camera: Option<Framing>,
    /// Bake as pixel art, with this many pixels to a metre
    #[arg(long, value_name = "N", value_parser = |text: &str| number_within(text, 0.01, 4096.0))]
    pixels_per_metre: Option<f64>,
    /// The colours of pixel art: a .gpl or .hex file, an image, or builtin:NAME
    #[arg(long, value_name = "FILE")]
    palette: Option<PathBuf>,
    /// Give pixel art an outline of this colour, as '#rrggbb'
    #[arg(long, value_name = "COLOUR", value_parser = |text: &str| Color::from_hex(text).ok_or("expected '#rrggbb'"))]
    outline: Option<Color>,
    /// Leave the cues' sounds out of a video
    #[arg(long)]
    no_sound: bool,
    /// Replace an atlas, numbered frames or a saved bake's file that no bake wrote
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    picture: Picture,
}

fn pivot(text: &str) -> Result<Pivot, &'static str> {
    let share = |text: &str| number_within(text, -100.0, 100.0).ok().map(|share| share as f32);
    match text {
        "origin" => Some(Pivot::Origin),
        "center" | "centre" => Some(Pivot::CENTER),
        "bottom" => Some(Pivot::BOTTOM),
        _ => text.split_once(',').and_then(|(x, y)| Some(Pivot::At([share(x)?, share(y)?]))),
    }
    .ok_or("expected origin, center, bottom, or X,Y such as 0.5,1")
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let (source, program, mut playback) = arguments.play.open()?;
    let container = arguments.output.as_deref().and_then(Container::named_by);
    playback.backdrop = arguments.picture.backdrop(&source, container.is_some());
    let mut effect = program.effect().clone();
    let inputs = source.files().into_iter().chain(arguments.palette.clone()).collect();
    arguments.change_pixel_art(&mut effect)?;
    let named = |name: &String| {
        let advice = || suggest(name, effect.bakes.iter().map(|bake| bake.name.as_str()));
        let found = effect.bakes.iter().find(|bake| bake.name == *name);
        found.ok_or_else(|| Failure::usage(format!("the effect has no saved bake called {name:?}; {}", advice())))
    };
    let chosen = arguments.saved.as_ref().map(named).transpose()?;
    let settings_of = |bake, output| {
        let settings = Settings { playback: playback.clone(), ..arguments.settings(&effect, bake, output)? };
        settings.check().map_err(Failure::usage).map(|()| settings)
    };
    let to = Destination { inputs, force: arguments.force, ..Destination::new("") };
    if let Some((container, output)) = container.zip(arguments.output.clone()) {
        let sounds = if arguments.no_sound { Sounds::default() } else { source.sounds(&program) };
        let settings = VideoSettings { container, sounds, playback, ..arguments.video_settings(&effect)? };
        return video::write(&effect, &settings, &Destination { path: output, ..to });
    } else if let Some(output) = &arguments.output {
        return bake_to(
            &source,
            &effect,
            &settings_of(chosen, Some(output))?,
            Destination { path: output.clone(), ..to },
        );
    }

    let bakes = chosen.map_or(&effect.bakes[..], std::slice::from_ref);
    if bakes.is_empty() || motefx_presets::preset_in(&arguments.play.file).is_some() {
        return Err(Failure::usage("name the file to write with --output, or save a bake in the effect's own file"));
    }
    let job = |bake| {
        let settings = settings_of(Some(bake), None)?;
        let path = saved_path(bake, &settings, &arguments.play.file).map_err(failure)?;
        Ok((settings, Destination { path, ..to.clone() }))
    };
    let (jobs, gpu) = (bakes.iter().map(job).collect::<Result<Vec<_>, Failure>>()?, open_gpu()?);
    let done = bake_all(&gpu.device, &gpu.queue, &effect, &jobs, &mut progress("baking")).map_err(failure)?;
    report(&done.notes, &done.warnings);
    done.files.iter().try_for_each(|file| print(file.display()))
}

fn bake_to(source: &Source, effect: &Effect, settings: &Settings, to: Destination) -> Result<(), Failure> {
    destination(&to.path, (settings.format, settings.depth), &settings.outputs(&to.path), source)?;
    to.check(settings).map_err(failure)?;
    let gpu = open_gpu()?;
    let baked = bake(&gpu.device, &gpu.queue, effect, settings, &mut progress("drawing")).map_err(failure)?;
    report(&baked.notes, &baked.warnings);
    let written = baked.write(&to, &mut progress("writing")).map_err(failure)?;
    written.iter().try_for_each(|file| print(file.display()))
}

fn report(notes: &[String], warnings: &[String]) {
    notes.iter().for_each(|note| warn(format_args!("note: {note}")));
    warnings.iter().for_each(|warning| warn(format_args!("warning: {warning}")));
}

impl Arguments {
    fn change_pixel_art(&self, effect: &mut Effect) -> Result<(), Failure> {
        if let Some(pixels) = self.pixels_per_metre {
            let mut usual = PixelArt::default();
            // Steps that nobody chose must not repeat the frames that were asked for.
            usual.frame_rate = if self.frames.is_some() || self.fps.is_some() { 0.0 } else { usual.frame_rate };
            effect.pixel_art.get_or_insert(usual).pixels_per_metre = pixels as f32;
        }
        let Some(art) = &mut effect.pixel_art else {
            return match self.palette.is_some() || self.outline.is_some() {
                true => Err(Failure::usage("a palette and an outline are for pixel art; add --pixels-per-metre")),
                false => Ok(()),
            };
        };
        if self.supersample.is_some_and(|samples| samples != 1) {
            return Err(Failure::usage("pixel art is drawn at its true resolution; leave out --supersample"));
        }
        if let Some(color) = self.outline {
            art.outline.get_or_insert_with(PixelOutline::default).color = color;
        }
        if let Some(palette) = &self.palette {
            let mut loader = Loader::new(&[], ".");
            let builtin = palette.to_str().and_then(|name| name.strip_prefix("builtin:")).map(Asset::builtin);
            let named = builtin.map_or_else(|| loader.link(palette, Kind::Palette), Ok);
            art.palette = named.and_then(|named| loader.load(&named, Kind::Palette)).map_err(Failure::input)?;
        }
        Ok(())
    }

    /// The saved bake's settings, or else the usual ones, with the options in place of theirs.
    fn settings(&self, effect: &Effect, saved: Option<&Bake>, output: Option<&PathBuf>) -> Result<Settings, Failure> {
        let art = effect.pixel_art.as_ref();
        let own_rate = art.map(|art| f64::from(art.frame_rate)).filter(|&rate| rate > 0.0);
        if saved.is_none() && self.frames.is_none() && self.fps.or(own_rate).is_none() {
            return Err(Failure::usage("say how many frames to draw, with --frames or --fps"));
        }
        let usual = || Settings { frame_rate: own_rate, fitted_sides: [true; 2], ..Settings::default() };
        let mut base = saved.map_or_else(usual, |bake| Settings::of(bake, effect));
        // A saved format holds wherever the output's name allows it.
        let renamed = output.filter(|output| saved.is_none() || base.format.check_name(output, base.depth).is_err());
        let format =
            self.format.or(renamed.map(|output| Format::named_by(output).unwrap_or_default())).unwrap_or(base.format);
        if format != Format::Sheet {
            (base.columns, base.padding, base.trim, base.pivot) = (None, None, false, None);
        }
        // A GIF has no translucency, so it is drawn on the effect's own background unless told otherwise.
        let needs_background = saved.is_none() && format == Format::Gif && !art.is_some_and(|art| art.hard_alpha);
        let usual_name = Path::new("out").with_extension(base.format.extensions(base.depth)[0]);
        let depth = self.picture.depth(output.unwrap_or(&usual_name));
        Ok(Settings {
            format,
            depth: if self.picture.has_depth() || renamed.is_some() { depth } else { base.depth },
            frames: self.frames.unwrap_or(base.frames),
            frame_rate: self.fps.or(base.frame_rate).filter(|_| self.frames.is_none()),
            directions: self.directions.unwrap_or(base.directions),
            columns: self.columns.or(base.columns.filter(|_| !self.trim)),
            size: self.size.unwrap_or(base.size),
            fitted_sides: base.fitted_sides.map(|fitted| fitted && self.size.is_none()),
            start: self.start.or(base.start.filter(|_| !self.looped)),
            end: self.end.or(base.end.filter(|_| !self.looped)),
            looped: self.looped || base.looped && self.end.is_none(),
            framing: self.camera.or(base.framing),
            supersample: self.supersample.or(base.supersample),
            padding: self.padding.or(base.padding),
            trim: self.trim || base.trim && self.columns.is_none(),
            pivot: self.pivot.or(base.pivot),
            normals: self.normals || base.normals,
            motion_vectors: self.motion_vectors || base.motion_vectors,
            alpha: self.alpha.or(base.alpha),
            background: self
                .picture
                .background(base.background.or(needs_background.then_some(effect.display.background))),
            hdr: base.hdr && !self.picture.no_hdr,
            ..base
        })
    }
}

fn failure(error: Error) -> Failure {
    match error {
        Error::ForeignFile(_) => Failure::input(format!("{error}; choose another name, or add --force to replace it")),
        Error::Cancelled | Error::Failed(_) => Failure::input(error),
    }
}

/// Shows progress on a terminal. Ctrl+C cancels, which is safe since no file is replaced until all are ready.
fn progress(doing: &str) -> impl FnMut(f32) -> bool {
    let (is_terminal, mut shown) = (io::stderr().is_terminal(), None);
    move |share| {
        let percent = (share * 100.0) as u32;
        if is_terminal && shown.replace(percent) != Some(percent) {
            let line = if percent < 100 { format!("{doing} {percent}%") } else { String::new() };
            write!(io::stderr(), "{line:16}\r").ok();
        }
        true
    }
}
