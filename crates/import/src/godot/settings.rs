//! What `project.godot` and the scene's environment say about how particles are shown.

use std::path::PathBuf;

use glam::Vec4;
use motefx_effect::model::{BlendSpace, ToneMapping};
use motefx_effect::{Color, Effect, decode_text};

use super::project::Scene;
use super::{Converter, Source, parse, values};
use crate::error::Result;
use crate::fields::Fields;
use crate::job::Job;

#[derive(Default)]
pub struct Settings {
    pub godot_3: bool,
    /// Whether the renderer is one that works in sRGB throughout.
    compatibility: bool,
    hdr_2d: bool,
    /// Whether 2D textures are sharp unless a node says otherwise.
    pub nearest: bool,
    /// Whether edges are smoothed, in 3D and in 2D.
    multisampled: [bool; 2],
    background: Option<Vec4>,
}

impl Settings {
    pub fn read(file: Option<PathBuf>, godot_3: bool, job: &mut Job) -> Self {
        let Some(file) = file else { return Self { godot_3, ..Self::default() } };
        job.inputs.insert(file.clone());
        let settings = motefx_assets::read_file(&file).and_then(|bytes| {
            let text = decode_text(&bytes).map_err(|problem| problem.to_string())?;
            let rendering = parse::settings(&text, "rendering");
            rendering.and_then(|rendering| Self::of(&rendering, godot_3)).map_err(|error| error.to_string())
        });
        settings.unwrap_or_else(|cause| {
            job.report.stand_in(format!("project.godot cannot be used: {cause}; Godot's defaults take its place"));
            Self { godot_3, ..Self::default() }
        })
    }

    fn of(rendering: &Fields, godot_3: bool) -> Result<Self> {
        let clear =
            if godot_3 { "environment/default_clear_color" } else { "environment/defaults/default_clear_color" };
        let has_samples = |key| rendering.whole(key, 0).map(|samples| samples > 0);
        let in_3d = has_samples(if godot_3 { "quality/filters/msaa" } else { "anti_aliasing/quality/msaa_3d" })?;
        Ok(Self {
            godot_3,
            multisampled: [in_3d, has_samples("anti_aliasing/quality/msaa_2d")?],
            compatibility: rendering.text("renderer/rendering_method")? == "gl_compatibility"
                || rendering.text("quality/driver/driver_name")? == "GLES2",
            hdr_2d: rendering.flag("viewport/hdr_2d", false)?,
            nearest: matches!(rendering.whole("textures/canvas_textures/default_texture_filter", 1)?, 0 | 3),
            background: rendering.has(clear).then(|| values::color(rendering, clear, Vec4::W)).transpose()?,
        })
    }

    /// Whether a shader's numbers are linear light. Otherwise they are shown as they are.
    pub fn is_linear(&self, two_d: bool) -> bool {
        !self.compatibility && (!two_d || self.hdr_2d)
    }

    /// Whether a process material's `color` is decoded from sRGB, which happens even where nothing encodes it again.
    pub fn decodes_process_color(&self) -> bool {
        !self.compatibility && !self.godot_3
    }
}

impl Converter<'_, '_> {
    pub(super) fn display(&mut self, scene: &Scene, sources: &[Source<'_>], effect: &mut Effect) -> Result<()> {
        let (display, two_d) = (&mut effect.display, sources.iter().all(|source| source.two_d));
        let linear = self.settings.is_linear(two_d);
        display.blend_space = if linear { BlendSpace::Linear } else { BlendSpace::Srgb };
        display.smooth_edges = self.settings.multisampled[usize::from(two_d)];
        if let Some(color) = self.settings.background {
            display.background = Color::from_components(color.with_w(1.0).into());
        }
        let world = scene.nodes.iter().find(|node| &*node.fields.class == "WorldEnvironment");
        let Some(Ok(environment)) = world.and_then(|world| self.project.resource(&world.fields, "environment")) else {
            return Ok(());
        };
        if environment.flag("glow_enabled", false)? {
            display.bloom = environment.number("glow_intensity", 0.3)?.clamp(0.0, 10.0);
            self.job.report.approximated("the environment's glow becomes bloom");
        }
        if !two_d {
            display.exposure = environment.number("tonemap_exposure", 1.0)?.clamp(0.0, 100.0);
            if environment.whole("tonemap_mode", 0)? != 0 {
                display.tone_mapping = ToneMapping::Filmic;
                self.job.report.nearly("the environment's tone mapping becomes filmic");
            }
        }
        Ok(())
    }
}
