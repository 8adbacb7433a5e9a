//! The uniform and the overrides of setting.wgsl.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use half::f16;
use motefx_effect::model::ToneMapping;
use motefx_sim::Light;

use crate::color::linear_from_srgb;
use crate::viewpoint::half_tangent;
use crate::{Background, Scene, ViewMode, Viewpoint};

/// A parallel view that is this close to level sees the ground edge on.
const LEVEL_SINE: f32 = 0.01;

/// The parts of the stage's shaders that are compiled in. A software adapter would pay even for a branch not taken.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Switches {
    pub(super) image: bool,
    pub(super) sky: bool,
    pub(super) grid: bool,
    pub(super) floor: bool,
    pub(super) lights: bool,
    pub(super) bloom: bool,
    pub(super) filmic: bool,
    pub(super) overdraw: bool,
    pub(super) srgb: bool,
}

impl Switches {
    pub(super) fn new(scene: &Scene, setting: &Setting) -> Self {
        Self {
            image: setting.image_share[0] > 0.0,
            sky: setting.sky[0][3] > 0.0,
            grid: setting.grid_color[3] > 0.0,
            floor: scene.display.floor,
            lights: scene.display.floor && setting.lights[0][0][3] > 0.0,
            bloom: setting.bloom > 0.0,
            filmic: scene.mode == ViewMode::Shaded && scene.display.tone_mapping == ToneMapping::Filmic,
            overdraw: scene.mode == ViewMode::Overdraw,
            srgb: scene.blends_srgb(),
        }
    }

    pub(crate) fn overrides(self) -> [(&'static str, f64); 9] {
        let Self { image, sky, grid, floor, lights, bloom, filmic, overdraw, srgb } = self;
        [
            ("IMAGE", image),
            ("SKY", sky),
            ("GRID", grid),
            ("FLOOR", floor),
            ("LIGHTS", lights),
            ("BLOOM", bloom),
            ("FILMIC", filmic),
            ("OVERDRAW", overdraw),
            ("SRGB", srgb),
        ]
        .map(|(name, on)| (name, on.into()))
    }
}

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(crate) struct Setting {
    pub(crate) eye: [f32; 3],
    pub(crate) perspective: f32,
    pub(crate) right: [f32; 3],
    pub(crate) exposure: f32,
    pub(crate) up: [f32; 3],
    pub(crate) bloom: f32,
    pub(crate) forward: [f32; 3],
    forward_padding: f32,
    pub(crate) depth_encode: [f32; 4],
    pub(crate) background: [f32; 4],
    pub(crate) size: [f32; 2],
    pub(crate) image_share: [f32; 2],
    pub(crate) grid_across: [f32; 3],
    pub(crate) fade_radius: f32,
    pub(crate) grid_along: [f32; 3],
    pub(crate) pixel_scale: f32,
    pub(crate) focus: [f32; 3],
    focus_padding: f32,
    pub(crate) grid_color: [f32; 4],
    pub(crate) floor_color: [f32; 4],
    pub(crate) figure: [f32; 3],
    figure_padding: f32,
    /// Overhead, at the horizon, and below it.
    pub(crate) sky: [[f32; 4]; 3],
    /// The most important lights, which shine on the floor.
    pub(crate) lights: [[[f32; 4]; 2]; 8],
}

impl Setting {
    pub(super) fn new(scene: &Scene, viewpoint: &Viewpoint, image_size: Option<[u32; 2]>) -> Self {
        let mut setting = Self { exposure: 1.0, figure: scene.figure_position, ..Self::default() };
        setting.set_camera(scene, viewpoint);
        if scene.mode == ViewMode::Shaded {
            setting.exposure = scene.display.exposure;
            setting.bloom = scene.display.bloom;
        }
        if scene.mode != ViewMode::Overdraw {
            setting.set_colors(scene, image_size.filter(|_| scene.background == Background::Image));
        }
        setting
    }

    pub(super) fn lit_by(mut self, lights: &[Light]) -> Self {
        self.lights.iter_mut().zip(lights).for_each(|(rows, light)| *rows = light.rows());
        self
    }

    fn set_camera(&mut self, scene: &Scene, viewpoint: &Viewpoint) {
        let [[x_scale, ..], [_, y_scale, ..], [_, _, z_scale, w_scale], [_, _, z_offset, w_offset]] =
            viewpoint.clip_from_view;
        self.eye = viewpoint.position();
        self.right = viewpoint.right().map(|part| part / x_scale);
        self.up = viewpoint.up().map(|part| part / y_scale);
        self.forward = viewpoint.forward();
        self.perspective = viewpoint.is_perspective().into();
        self.depth_encode = [-z_scale, -w_scale, z_offset, w_offset];
        self.size = viewpoint.extent().into();
        self.pixel_scale = viewpoint.pixel_scale;

        let [x, y, z] = self.forward.map(f32::abs);
        let edge_on = !viewpoint.is_perspective() && y < LEVEL_SINE;
        self.grid_across = if edge_on && x > z { Vec3::Z } else { Vec3::X }.into();
        self.grid_along = if edge_on { Vec3::Y } else { Vec3::Z }.into();
        let camera = &scene.camera;
        let half_height = camera.distance * half_tangent(camera);
        self.focus = camera.target;
        self.fade_radius = if edge_on { f32::MAX } else { 9.0 * half_height + 5.0 * camera.target[1].abs() };
    }

    fn set_colors(&mut self, scene: &Scene, image_size: Option<[u32; 2]>) {
        let [red, green, blue, _] = scene.display.background.0.map(|channel| f32::from(channel) / 255.0);
        let mut background = Vec3::new(red, green, blue);
        if scene.background.is_sky() {
            let colors = scene.background.sky().colors;
            self.sky = colors.map(|[red, green, blue]| [red, green, blue, 1.0]);
            background = colors[2].map(motefx_shader::srgb_from_linear).into();
        }
        let contrast = if background.dot(Vec3::new(0.3, 0.6, 0.1)) < 0.5 { Vec3::ONE } else { Vec3::ZERO };
        let stored = |channel| if scene.blends_srgb() { channel } else { linear_from_srgb(channel) };
        let shade = |share| background.lerp(contrast, share).map(stored).extend(1.0).to_array();
        if scene.background != Background::Transparent {
            // Exact in the scene's texture, so that it can be taken out again whatever the exposure.
            self.background = shade(0.0).map(|channel| f16::from_f32(channel).to_f32());
            self.floor_color = shade(if scene.background.is_sky() { 0.025 } else { 0.09 });
        }
        if scene.grid {
            self.grid_color = shade(if contrast == Vec3::ZERO { 0.45 } else { 0.28 });
        }
        if let Some(size) = image_size {
            let enlargement = Vec2::from(self.size) / Vec2::from(size.map(|side| side as f32));
            self.image_share = (enlargement / enlargement.max_element()).into();
        }
    }
}
