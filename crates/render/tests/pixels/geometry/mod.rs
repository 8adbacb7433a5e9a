//! Rings, billboards' facings, strips, frames and lights against closed forms: from both simulators, and as triangles.

mod billboards;
mod custom_data;
mod frames;
mod lights;
mod mirrors;
mod rings;
mod strips;
mod unused;

use glam::{Vec2, Vec3};
use motefx_render::{AnyDrawData, AnyInstance, Canvas, Viewpoint};
use motefx_sim::Program;
use serde_json::{Value as Json, json};

use crate::gpu::SIMULATOR;
use crate::support::*;

impl Shot {
    fn draw_from_gpu(&self) -> Picture {
        let mut instance = SIMULATOR.instance(&Program::compile(&self.effect).unwrap()).unwrap();
        instance.seek(self.time);
        self.draw_any(&mut instance)
    }

    fn draw_any(&self, instance: &mut AnyInstance) -> Picture {
        let (mut data, mut canvas) = (AnyDrawData::new(), Canvas::new(&GPU.device, self.size).unwrap());
        data.fill([&mut *instance], &Viewpoint::orbit(&self.scene.camera, self.size).sort_view());
        assert_eq!(instance.fallback(), None);
        let mut stage = stage();
        stage.render_any(&mut canvas, &data, &self.scene).unwrap();
        let linear = stage.read_linear(&canvas).unwrap();
        Picture { width: self.size[0], linear, srgb: Vec::new(), warnings: Vec::new() }
    }

    fn every_way(&self) -> [(&'static str, Picture); 3] {
        [("the CPU", self.draw()), ("the GPU", self.draw_from_gpu()), ("triangles", self.draw_triangles())]
    }

    /// Holds each way of drawing it to `expected`, which is given a place in metres from the picture's middle.
    #[track_caller]
    fn assert_shows(&self, expected: impl Fn(Vec2) -> [f32; 3]) {
        self.every_way().iter().for_each(|(way, picture)| assert_picture(way, picture, &expected));
    }
}

/// A pixel passes if it lies among the colours within a seventh of a pixel of its middle, which allows for edges.
#[track_caller]
fn assert_picture(way: &str, picture: &Picture, expected: &dyn Fn(Vec2) -> [f32; 3]) {
    let mut lit = 0;
    for (x, y) in (0..SIDE * SIDE).map(|index| (index % SIDE, index / SIDE)) {
        let middle = Vec2::new(x as f32 - 31.5, 31.5 - y as f32) / 16.0;
        let near =
            [Vec2::ZERO, Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].map(|side| Vec3::from(expected(middle + side * 0.009)));
        let [least, most] = [Vec3::min, Vec3::max].map(|pick| near.into_iter().reduce(pick).unwrap());
        let found = Vec3::from(picture.at(x, y));
        assert!(
            found.clamp(least, most).abs_diff_eq(found, 0.02),
            "from {way}, {middle} is {found} and not {}",
            near[0]
        );
        lit += u32::from(near[0] != Vec3::ZERO);
    }
    assert!(lit > 20, "the closed form is all but black");
}

fn ramp(from: f32, to: f32) -> Json {
    json!([{ "t": 0, "value": from }, { "t": 1, "value": to }])
}

fn white_if(inside: bool) -> [f32; 3] {
    if inside { WHITE } else { BLACK }
}

/// What [`quarters`] holds there, if it repeats.
fn quarter(u: f32, v: f32) -> [f32; 3] {
    [[RED, GREEN], [BLUE, WHITE]][usize::from(v.rem_euclid(1.0) >= 0.5)][usize::from(u.rem_euclid(1.0) >= 0.5)]
}

fn light(srgb: f32) -> f32 {
    if srgb < 0.04045 { srgb / 12.92 } else { ((srgb + 0.055) / 1.055).powf(2.4) }
}
