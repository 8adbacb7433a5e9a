//! The bakes that are saved in an effect.

use std::path::{Path, PathBuf};

use motefx_assets::Loader;
use motefx_effect::model::{self, Bake, BakeAlpha, BakeDepth, BakeFormat, BakePivot};
use motefx_effect::param::Kind;
use motefx_effect::{Color, Effect, quoted};

use crate::output::{Files, is_own_picture};
use crate::progress::Progress;
use crate::{Alpha, Depth, Destination, Error, Format, Framing, Pivot, Settings, bake};

/// The rate of a bake that gives neither one nor a number of frames, unless it is of pixel art that has its own.
const USUAL_FRAME_RATE: f32 = 24.0;
/// The share of a bake's progress that drawing takes. Encoding takes the rest.
const DRAWING_SHARE: f32 = 0.9;

/// What several bakes wrote.
#[derive(Clone, Debug, Default)]
pub struct SavedBakes {
    /// Every file.
    pub files: Vec<PathBuf>,
    /// What the bakes decided that the user needs to know.
    pub notes: Vec<String>,
    /// What the frames could not keep.
    pub warnings: Vec<String>,
}

impl Settings {
    /// What a saved bake of `effect` says. Whatever its format has no use for is left out.
    pub fn of(bake: &Bake, effect: &Effect) -> Self {
        let format = match bake.format {
            BakeFormat::Sheet => Format::Sheet,
            BakeFormat::Sequence => Format::Sequence,
            BakeFormat::Gif => Format::Gif,
            BakeFormat::Apng => Format::Apng,
        };
        let (usual, is_sheet, is_still) = (Self::default(), format == Format::Sheet, !format.is_animation());
        let given = |count: u32| Some(count).filter(|&count| count > 0);
        let depth = match bake.depth {
            BakeDepth::Sixteen if is_still => Depth::Sixteen,
            BakeDepth::Exr if is_still => Depth::Exr,
            _ => Depth::Eight,
        };
        let rates = [bake.frame_rate, effect.pixel_art.as_ref().map_or(0.0, |art| art.frame_rate), USUAL_FRAME_RATE];
        let span = bake.span.as_ref().filter(|_| !bake.seamless);
        let Color([red, green, blue, alpha]) = bake.background;
        let trim = bake.trim && is_sheet && alpha == 0;
        Self {
            format,
            depth,
            frames: given(bake.frames).unwrap_or(usual.frames),
            frame_rate: rates.into_iter().find(|&rate| rate > 0.0 && bake.frames == 0).map(as_written),
            directions: bake.directions,
            columns: given(bake.columns).filter(|_| is_sheet && !trim),
            size: [given(bake.width).unwrap_or(usual.size[0]), given(bake.height).unwrap_or(usual.size[1])],
            fitted_sides: [bake.width == 0, bake.height == 0],
            start: span.map(|span| as_written(span.start)),
            end: span.map(|span| as_written(span.end)),
            looped: bake.seamless,
            framing: match bake.framing {
                model::Framing::Automatic => None,
                model::Framing::Fit => Some(Framing::Fit),
                model::Framing::Fill => Some(Framing::Saved),
            },
            camera: bake.camera.clone(),
            supersample: given(bake.supersample),
            padding: given(bake.padding).filter(|_| is_sheet),
            trim,
            pivot: match bake.pivot {
                BakePivot::Origin if is_sheet => Some(Pivot::Origin),
                BakePivot::Center if is_sheet => Some(Pivot::CENTER),
                BakePivot::Bottom if is_sheet => Some(Pivot::BOTTOM),
                BakePivot::Custom if is_sheet => Some(Pivot::At(bake.pivot_point)),
                _ => None,
            },
            normals: bake.normals && is_still,
            motion_vectors: bake.motion_vectors && is_still,
            alpha: match bake.alpha {
                BakeAlpha::Straight if is_still && depth != Depth::Exr => Some(Alpha::Straight),
                BakeAlpha::Premultiplied if is_still => Some(Alpha::Premultiplied),
                _ => None,
            },
            background: (alpha > 0).then_some(Color([red, green, blue, u8::MAX])),
            hdr: bake.hdr,
            ..usual
        }
    }
}

/// The decimal number that a file holds, so that a saved bake gives what the same options do.
fn as_written(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(number.into())
}

/// The file that a saved bake of the effect in `file` names: `FOLDER/EFFECT_NAME.png` or the like.
pub fn saved_path(bake: &Bake, settings: &Settings, file: &Path) -> Result<PathBuf, Error> {
    let folder = bake.folder.trim().replace('\\', "/");
    if folder.starts_with('/') || folder.contains(':') {
        return Err(Error::Failed(format!("the folder {} must be a path from the effect's own", quoted(&folder))));
    }
    let safe = |letter: char| if letter.is_alphanumeric() || letter == '-' { letter } else { '_' };
    let mut name = file.file_stem().unwrap_or_default().to_owned();
    name.push(if bake.name.trim().is_empty() { "" } else { "_" });
    name.push(bake.name.trim().chars().map(safe).collect::<String>());
    name.push(format!(".{}", settings.format.extensions(settings.depth)[0]));
    Ok(file.with_file_name(folder).join(name))
}

/// Does every bake that is saved in `effect`, which is the one in `file`, and writes all their files or none. It
/// replaces only what a bake wrote, unless `force` is set. `progress` is as for [`bake`].
pub fn bake_saved(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    loader: &mut Loader,
    effect: &Effect,
    file: &Path,
    force: bool,
    progress: &mut dyn FnMut(f32) -> bool,
) -> Result<SavedBakes, Error> {
    let (embedded, jobs) = saved_jobs(loader, effect, file, force)?;
    bake_all(device, queue, &embedded, &jobs, progress)
}

type Job = (Settings, Destination);

/// The effect with its assets embedded, and what each of its saved bakes says.
pub(crate) fn saved_jobs(
    loader: &mut Loader,
    effect: &Effect,
    file: &Path,
    force: bool,
) -> Result<(Effect, Vec<Job>), Error> {
    let embedded = loader.embed(effect).map_err(Error::failed)?;
    // Embedding only warns of a palette that cannot be read.
    embedded
        .pixel_art
        .iter()
        .try_for_each(|art| loader.load(&art.palette, Kind::Palette).map(drop))
        .map_err(Error::failed)?;
    let inputs: Vec<_> = loader.files(effect).into_iter().chain([file.to_owned()]).collect();
    let job = |bake: &Bake| {
        let settings = Settings::of(bake, &embedded);
        let path = saved_path(bake, &settings, file)?;
        Ok((settings, Destination { path, inputs: inputs.clone(), force }))
    };
    let jobs = embedded.bakes.iter().map(job).collect::<Result<_, Error>>()?;
    Ok((embedded, jobs))
}

/// Does several bakes of an effect whose assets are embedded, and writes all their files or none. It makes any folders
/// that they need. Nobody chose their names just now, so even the named files are replaced only if a bake wrote them.
pub fn bake_all(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    effect: &Effect,
    jobs: &[(Settings, Destination)],
    progress: &mut dyn FnMut(f32) -> bool,
) -> Result<SavedBakes, Error> {
    check_jobs(jobs)?;
    let (files, result) = draw_jobs(device, queue, effect, jobs, progress)?;
    files.write().map(|_| result)
}

fn about(to: &Destination, text: &str) -> String {
    format!("{}: {text}", to.path.file_name().unwrap_or_default().display())
}

/// Finds what would stop them, before any time is spent on drawing.
pub(crate) fn check_jobs(jobs: &[Job]) -> Result<(), Error> {
    // Some systems take two names that differ only in case for one.
    let stem = |to: &Destination| to.path.with_extension("").to_string_lossy().to_lowercase();
    for (index, (settings, to)) in jobs.iter().enumerate() {
        settings.check().map_err(|cause| Error::Failed(about(to, &cause)))?;
        if jobs[..index].iter().any(|(other, earlier)| other.format == settings.format && stem(earlier) == stem(to)) {
            return Err(Error::Failed(about(to, "two bakes would write it; give one another name")));
        }
        let is_taken = settings.format != Format::Sequence && to.path.symlink_metadata().is_ok();
        if is_taken && !to.force && !is_own_picture(&to.path) {
            return Err(Error::ForeignFile(to.path.clone()));
        }
        to.earlier_files(settings)?;
    }
    Ok(())
}

/// Their files, which are not written yet.
pub(crate) fn draw_jobs(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    effect: &Effect,
    jobs: &[Job],
    progress: &mut dyn FnMut(f32) -> bool,
) -> Result<(Files, SavedBakes), Error> {
    let (mut files, mut result) = (Files::default(), SavedBakes::default());
    for (index, (settings, to)) in jobs.iter().enumerate() {
        let mut report = |share: f32| progress((index as f32 + share) / jobs.len() as f32);
        let baked = bake(device, queue, effect, settings, &mut |share| report(share * DRAWING_SHARE));
        let baked = baked
            .map_err(|error| if let Error::Failed(cause) = error { Error::Failed(about(to, &cause)) } else { error })?;
        files.add(
            &baked,
            to,
            &mut Progress::new(&mut |share| report(DRAWING_SHARE + share * (1.0 - DRAWING_SHARE))),
        )?;
        result.notes.extend(baked.notes.iter().map(|note| about(to, note)));
        result.warnings.extend(baked.warnings.iter().map(|warning| about(to, warning)));
    }
    result.files = files.paths();
    Ok((files, result))
}
