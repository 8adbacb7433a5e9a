//! Draws plain triangles as a simple engine would, to hold them to the shaders' pictures.

use glam::{Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};
use motefx_effect::Asset;
use motefx_effect::model::{Blend, Projection};
use motefx_render::Viewpoint;
use motefx_sim::{Lens, Triangles};
use serde_json::json;

use crate::support::*;

impl Shot {
    /// The shaders' picture, and that of the plain triangles.
    pub fn draw_both_ways(&self) -> [Picture; 2] {
        [self.draw(), self.draw_triangles()]
    }

    /// Over black, with the nearest texel and no depth buffer. Only `linear` is filled in.
    pub fn draw_triangles(&self) -> Picture {
        let (camera, [width, height]) = (&self.scene.camera, self.size);
        let viewpoint = Viewpoint::orbit(camera, self.size);
        let up = Mat4::from_cols_array_2d(&viewpoint.view_from_world).row(1).xyz().into();
        let lens = if camera.projection == Projection::Perspective {
            Lens::perspective(viewpoint.sort_view(), up, camera.field_of_view, height)
        } else {
            let metres = 2.0 * camera.distance * (camera.field_of_view.to_radians() / 2.0).tan();
            Lens::orthographic(viewpoint.sort_view(), up, metres, height)
        };
        let mut triangles = Triangles::new();
        triangles.fill(&self.data(), &lens).unwrap();

        let clip_from_world = Mat4::from_cols_array_2d(&viewpoint.clip_from_world());
        let mut linear = vec![[0.0; 4]; (width * height) as usize];
        for call in triangles.calls() {
            let image = call.texture.map(|index| match &call.program.textures()[index] {
                Asset::Image(file) => image::load_from_memory(file).unwrap().into_rgba8(),
                other => panic!("{other:?} is not embedded"),
            });
            for face in triangles.indices()[call.indices.start as usize..call.indices.end as usize].as_chunks::<3>().0 {
                let vertices = face.map(|index| triangles.vertices()[index as usize]);
                let clips = vertices.map(|vertex| clip_from_world * Vec3::from(vertex.position).extend(1.0));
                let [a, b, c] = clips.map(|clip| clip.xy() / clip.w);
                let area = (b - a).perp_dot(c - a);
                if area == 0.0 || call.solid && area < 0.0 {
                    continue;
                }
                for (index, pixel) in (0..).zip(&mut linear) {
                    // A little off its middle, so that no pixel is on an edge.
                    let at = Vec2::new((index % width) as f32 + 0.5013, (index / width) as f32 + 0.5029);
                    let at = (at / Vec2::new(width as f32, height as f32) - 0.5) * Vec2::new(2.0, -2.0);
                    let shares = [(b, c), (c, a), (a, b)].map(|(from, to)| (to - from).perp_dot(at - from) / area);
                    if shares.iter().all(|&share| share >= 0.0) {
                        let weights = [0, 1, 2].map(|corner| shares[corner] / clips[corner].w);
                        let sum: Vec4 = (0..3).map(|corner| Vec4::from(vertices[corner].color) * weights[corner]).sum();
                        let uv: Vec2 = (0..3).map(|corner| Vec2::from(vertices[corner].uv) * weights[corner]).sum();
                        let total = weights.iter().sum::<f32>();
                        let color = sum / total
                            * image.as_ref().map_or(Vec4::ONE, |image| texel(image, uv / total, call.repeats));
                        let kept = if call.blend == Blend::Additive { 1.0 } else { 1.0 - color.w };
                        *pixel = (color.xyz().extend(1.0) * color.w + Vec4::from(*pixel) * kept).into();
                    }
                }
            }
        }
        Picture { width, linear, srgb: Vec::new(), warnings: Vec::new() }
    }
}

fn texel(image: &image::RgbaImage, uv: Vec2, repeats: [bool; 2]) -> Vec4 {
    let [x, y] = [(0, image.width()), (1, image.height())].map(|(axis, side)| {
        let place = if repeats[axis] { uv[axis].rem_euclid(1.0) } else { uv[axis] };
        ((place * side as f32) as u32).min(side - 1)
    });
    let [red, green, blue, alpha] = image.get_pixel(x, y).0;
    Vec4::new(linear(red), linear(green), linear(blue), f32::from(alpha) / 255.0)
}

#[test]
fn plain_triangles_give_the_shaders_picture_of_every_shape() {
    let tint = json!([{ "t": 0, "color": "#ff2000" }, { "t": 1, "color": "#0040ff80" }]);
    let renderers = [
        json!({ "aspect": 2, "pivot": [0.3, -0.2] }),
        json!({ "facing": "velocity", "stretch": 0.7, "pivot": [0, 0.4] }),
        json!({ "facing": "axis", "axis": [1, 2, 0], "near_fade": 6 }),
        json!({ "facing": "plane", "axis": [1, 1, 1], "blend": "additive", "intensity": 0.2 }),
        json!({ "type": "point_sprite" }),
        json!({ "type": "mesh" }),
        json!({ "type": "beam", "segments": 3, "jitter": 0.3, "end": [0, 1.5, 0], "tint": tint }),
        json!({ "type": "ribbon", "face_camera": false, "normal": [0, 0, 1] }),
    ];
    for renderer in renderers {
        let mut emitter = json!({
            "emission": { "rate": 6 }, "speed": 1, "size": 0.5, "spin": 100, "tilt": [20, 30, 0], "opacity": 0.6,
            "color": { "min": "#ffc040", "max": "#40c0ff" },
        });
        if renderer["type"] == "ribbon" {
            // Where a ribbon twists, or changes colour on a bend, the way that it is cut into triangles shows.
            emitter["color"] = json!("#ffc040");
            emitter["launch"] = json!({ "aim": "given", "direction": [1, 1, 0] });
            (emitter["speed"], emitter["modules"]) =
                (json!(1.5), json!([{ "type": "gravity", "acceleration": [0, -2, 0] }]));
        }
        let mut shot = Shot::single(emitter, renderer.clone()).at(1.1).perspective().seen_from(25.0, 15.0);
        (shot.scene.camera.distance, shot.scene.camera.field_of_view) = (4.0, 45.0);
        let [shaded, plain] = shot.draw_both_ways();
        let differs = |&[x, y]: &[u32; 2]| !Vec3::from(shaded.at(x, y)).abs_diff_eq(plain.at(x, y).into(), 0.02);
        let (lit, wrong) = (shaded.lit().len(), shaded.lit().into_iter().chain(plain.lit()).filter(differs).count());
        assert!(lit > 100 && wrong <= 8, "{wrong} of {lit} pixels differ for {renderer}");
    }
}
