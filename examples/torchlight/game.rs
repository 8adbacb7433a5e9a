//! The game's state. This is all that it takes to play effects; `painter` draws them.

use std::sync::Arc;

use glam::Vec3;
use glam::camera::rh::{proj::directx, view};
use motefx_effect::Effect;
use motefx_render::Viewpoint;
use motefx_sim::{Instance, Program, Transform};

use crate::Result;

pub struct Game {
    torch: Instance,
    heat: f32,
    explosion: Arc<Program>,
    /// Each with its place.
    explosions: Vec<(Instance, Vec3)>,
}

/// A game would ship what `motefx export` writes. This one makes the same from the library as it starts.
fn export(preset: &str, looping: bool) -> Result<String> {
    let mut effect = Effect::parse(motefx_presets::preset(preset).ok_or("no such preset")?)?.effect;
    effect.looping = looping;
    Ok(motefx_presets::loader(None).embed(&effect)?.to_json())
}

pub fn viewpoint([width, height]: [u32; 2]) -> Viewpoint {
    let view_from_world = view::look_at_mat4(Vec3::new(0.0, 4.0, 9.0), Vec3::new(0.0, 0.9, 0.0), Vec3::Y);
    let clip_from_view = directx::perspective(0.7, width.max(1) as f32 / height.max(1) as f32, 0.1, 100.0);
    Viewpoint::new(view_from_world.to_cols_array_2d(), clip_from_view.to_cols_array_2d(), [width, height])
}

/// It weaves in and out of the ring.
fn torch_place(seconds: f64) -> Vec3 {
    let angle = (seconds * 0.3 % std::f64::consts::TAU) as f32;
    Vec3::new(angle.sin(), 0.0, angle.cos()) * (3.0 + 1.1 * (angle * 3.0).sin())
}

impl Game {
    pub fn new() -> Result<Self> {
        let mut torch = Instance::new(&Program::load(export("torch", true)?.as_bytes())?)?;
        torch.teleport(Transform::at(torch_place(0.0).into()))?;
        let explosion = Program::load(export("explosion", false)?.as_bytes())?;
        Ok(Self { torch, heat: 1.0, explosion, explosions: Vec::new() })
    }

    pub fn title(&self) -> String {
        format!("Torchlight: click for an explosion; Up and Down set the heat ({:.1})", self.heat)
    }

    pub fn stoke(&mut self, change: f32) -> Result {
        self.heat = (self.heat + change).clamp(0.2, 2.0);
        Ok(self.torch.set_parameter("heat", &[self.heat])?)
    }

    /// Starts an explosion where a ray meets the ground.
    pub fn explode(&mut self, (origin, direction): ([f32; 3], [f32; 3])) -> Result {
        let distance = -origin[1] / direction[1];
        if (0.0..40.0).contains(&distance) {
            let place = Vec3::from(origin) + Vec3::from(direction) * distance + Vec3::Y * 0.4;
            let mut explosion = Instance::new(&self.explosion)?;
            explosion.set_seed(fastrand::u32(..));
            explosion.teleport(Transform { scale: 0.7, ..Transform::at(place.into()) })?;
            self.explosions.push((explosion, place));
        }
        Ok(())
    }

    pub fn advance(&mut self, seconds: f64) -> Result {
        self.torch.set_transform(Transform::at(torch_place(self.torch.time() + seconds).into()))?;
        self.torch.advance(seconds);
        self.explosions.retain_mut(|(explosion, _)| {
            explosion.advance(seconds);
            !explosion.is_finished()
        });
        Ok(())
    }

    pub fn effects(&self) -> impl Iterator<Item = &Instance> + Clone {
        self.explosions.iter().map(|(explosion, _)| explosion).chain([&self.torch])
    }

    /// The place and the strength of the torch's light, and of the latest explosion's.
    pub fn lights(&self) -> [[f32; 4]; 2] {
        let flame = Vec3::from(self.torch.emitter_transform(0).position) + Vec3::Y * 0.5;
        let flicker = 1.0 + 0.08 * (self.torch.time() * 23.0).sin() as f32;
        let flash = |(explosion, place): &(Instance, Vec3)| place.extend(30.0 * (-5.0 * explosion.time() as f32).exp());
        [flame.extend(3.0 * self.heat * flicker).into(), self.explosions.last().map(flash).unwrap_or_default().into()]
    }
}
