//! Effects' lights as Godot's own, so that they light the game's scene.

use std::cell::Cell;

use godot::classes::gradient_texture_2d::Fill;
use godot::classes::rendering_server::{LightBakeMode, LightParam};
use godot::classes::{Gradient, GradientTexture2D, RenderingServer};
use godot::prelude::*;
use motefx_sim::Light;

use crate::place::PIXELS_PER_METRE;

/// The side of the texture that gives a canvas light its shape.
const GLOW_SIDE: i32 = 128;

thread_local! {
    /// Mobile and Compatibility light a mesh by at most eight omni lights.
    static LIMIT: Cell<usize> = const { Cell::new(8) };
}

/// Sets how many lights each list shows.
pub fn set_limit(lights: usize) {
    LIMIT.set(lights);
}

/// The omni lights of one scenario and one mask of visual layers.
pub struct SpatialLights {
    scenario: Rid,
    layers: u32,
    /// Each light, and its instance.
    pool: Vec<(Rid, Rid)>,
    shown: usize,
}

impl SpatialLights {
    pub fn new(scenario: Rid, layers: u32) -> Self {
        Self { scenario, layers, pool: Vec::new(), shown: 0 }
    }

    /// Shows the first of these, up to the limit, and no others.
    pub fn show(&mut self, lights: &[Light]) {
        let (mut server, count) = (RenderingServer::singleton(), lights.len().min(LIMIT.get()));
        while self.pool.len() < count {
            let light = server.omni_light_create();
            // With this, Godot's falloff is the editor's.
            server.light_set_param(light, LightParam::ATTENUATION, 2.0);
            server.light_set_bake_mode(light, LightBakeMode::DISABLED);
            let instance = server.instance_create2(light, self.scenario);
            server.instance_set_layer_mask(instance, self.layers);
            self.pool.push((light, instance));
        }
        for (index, &(_, instance)) in self.pool.iter().enumerate().take(count.max(self.shown)) {
            server.instance_set_visible(instance, index < count);
        }
        for (own, &(light, instance)) in lights[..count].iter().zip(&self.pool) {
            server.light_set_color(light, color_of(own));
            server.light_set_param(light, LightParam::ENERGY, own.intensity);
            server.light_set_param(light, LightParam::RANGE, own.range);
            server
                .instance_set_transform(instance, Transform3D::IDENTITY.translated(Vector3::from_array(own.position)));
        }
        self.shown = count;
    }
}

impl Drop for SpatialLights {
    fn drop(&mut self) {
        for id in self.pool.iter().flat_map(|&(light, instance)| [instance, light]) {
            RenderingServer::singleton().free_rid(id);
        }
    }
}

/// The point lights of one canvas.
#[derive(Default)]
pub struct CanvasLights {
    glow: Option<Gd<GradientTexture2D>>,
    pool: Vec<Rid>,
    shown: usize,
}

impl CanvasLights {
    /// Shows the first of these, up to the limit, and no others.
    pub fn show(&mut self, canvas: Rid, lights: &[Light]) {
        let (mut server, count) = (RenderingServer::singleton(), lights.len().min(LIMIT.get()));
        while self.pool.len() < count {
            let light = server.canvas_light_create();
            server.canvas_light_attach_to_canvas(light, canvas);
            server.canvas_light_set_texture(light, self.glow.get_or_insert_with(glow).get_rid());
            self.pool.push(light);
        }
        for (index, &light) in self.pool.iter().enumerate().take(count.max(self.shown)) {
            server.canvas_light_set_enabled(light, index < count);
        }
        for (own, &light) in lights[..count].iter().zip(&self.pool) {
            let place = Vector2::new(own.position[0], -own.position[1]) * PIXELS_PER_METRE;
            server.canvas_light_set_color(light, color_of(own));
            // A canvas has no distance to fall off by, so its middle is lit as a surface half the range away would be.
            server.canvas_light_set_energy(light, own.intensity / (0.25 * own.range * own.range).max(0.01));
            server.canvas_light_set_texture_scale(light, 2.0 * own.range * PIXELS_PER_METRE / GLOW_SIDE as f32);
            server.canvas_light_set_transform(light, Transform2D::IDENTITY.translated(place));
        }
        self.shown = count;
    }
}

impl Drop for CanvasLights {
    fn drop(&mut self) {
        self.pool.iter().for_each(|&light| RenderingServer::singleton().free_rid(light));
    }
}

fn color_of(light: &Light) -> Color {
    let [red, green, blue] = light.color;
    Color::from_rgb(red, green, blue).linear_to_srgb()
}

/// White in the middle, and clear at the edge.
fn glow() -> Gd<GradientTexture2D> {
    let offsets: PackedFloat32Array = (0..=8_u8).map(|step| f32::from(step) / 8.0).collect();
    let colors = offsets.as_slice().iter().map(|out| Color::WHITE.with_alpha((1.0 - out) * (1.0 - out))).collect();
    let (mut gradient, mut texture) = (Gradient::new_gd(), GradientTexture2D::new_gd());
    gradient.set_offsets(&offsets);
    gradient.set_colors(&colors);
    texture.set_gradient(&gradient);
    texture.set_width(GLOW_SIDE);
    texture.set_height(GLOW_SIDE);
    texture.set_fill(Fill::RADIAL);
    texture.set_fill_from(Vector2::splat(0.5));
    texture.set_fill_to(Vector2::new(1.0, 0.5));
    texture
}
