//! Colours, materials, textures and meshes.

use motefx_effect::model::{Blend, BlendSpace, Faces, Filter, Playback, Renderer};
use motefx_effect::{Asset, Color, Mesh, Value};
use motefx_import::{Impact, Import};

use super::scene::*;
use super::srgb;
use crate::support::*;

const COMPATIBILITY: &str = "renderer/rendering_method=\"gl_compatibility\"";
const ORANGE: &str = "color = Color(0.6, 0.3, 0.1, 1)";

fn color(import: &Import) -> [f32; 3] {
    let [red, green, blue, _] = aged(import, 0, 0.5)[0].1.color;
    [red, green, blue].map(|channel| channel * 255.0)
}

#[test]
fn each_colour_is_shown_as_godot_shows_it() {
    // The numbers are from Godot's own pictures.
    near(color(&solid(ORANGE).import()), [153.0, 77.0, 25.0], 1.5);
    near(color(&solid(ORANGE).cpu().import()), [203.0, 149.0, 89.0], 1.5);
    near(color(&solid(ORANGE).cpu().material("vertex_color_is_srgb = true").import()), [153.0, 77.0, 25.0], 1.5);
    near(color(&solid(ORANGE).cpu().import_in(COMPATIBILITY)), [153.0, 77.0, 25.0], 1.5);
    near(color(&flat(ORANGE).import()), [81.0, 19.0, 3.0], 1.5);
    near(color(&flat(ORANGE).import_in(COMPATIBILITY)), [153.0, 77.0, 25.0], 1.5);
    near(color(&flat(ORANGE).cpu().import()), [153.0, 77.0, 25.0], 1.5);
}

#[test]
fn a_ramp_is_light_in_3d_and_srgb_in_2d_and_a_texture_of_it_stops_at_white() {
    let ramp = |colors: &str| {
        resource("Gradient", "fade", colors)
            + &resource("GradientTexture1D", "ramp", "gradient = SubResource(\"fade\")")
    };
    let process = "color_ramp = SubResource(\"ramp\")";
    near(color(&solid(process).with(&ramp("")).import()), [255.0 * srgb(0.5); 3], 2.0);
    near(color(&flat(process).with(&ramp("")).import()), [127.5; 3], 1.0);
    let bright = solid(process).with(&ramp("colors = PackedColorArray(4, 4, 4, 1, 4, 4, 4, 1)")).import();
    assert_eq!(material(&bright, 0).intensity, Value::constant(1.0));
}

#[test]
fn hue_variation_on_the_cpu_needs_a_curve() {
    let process = exactly("hue_variation", 0.5) + "color = Color(1, 0, 0, 1);";
    near(color(&flat(&process).cpu().import()), [255.0, 0.0, 0.0], 1.0);
    // Half a turn gives twice the grey, less the colour.
    let curved = flat(&(process + "hue_variation_curve = SubResource(\"line\")")).cpu().with(&line(1.0, 1.0));
    near(color(&curved.import()), [0.0, 255.0 * 2.0 * 0.587, 255.0 * 2.0 * 0.114].map(|it: f32| it.min(255.0)), 1.5);
}

#[test]
fn the_projects_settings_are_followed() {
    let filter =
        |scene: Scene| material(&scene.import_in("textures/canvas_textures/default_texture_filter=0"), 0).filter;
    assert_eq!(filter(flat("")), Filter::Nearest);
    assert_eq!(filter(flat("").under("texture_filter = 2")), Filter::Smooth);
    assert_eq!(filter(solid("")), Filter::Smooth);
    assert_eq!(flat("").import_in("viewport/hdr_2d=true").effect.display.blend_space, BlendSpace::Linear);
    assert_eq!(solid("").import_in(COMPATIBILITY).effect.display.blend_space, BlendSpace::Srgb);
    let cleared = flat("").import_in("environment/defaults/default_clear_color=Color(1, 0, 0, 1)");
    assert_eq!(cleared.effect.display.background, Color([255, 0, 0, 255]));
    reports(&flat("").import_in("viewport/hdr_2d=("), "project.godot cannot be used: line 3");
}

#[test]
fn transparency_says_what_alpha_does() {
    let drawn = |settings: &str| {
        let scene = solid("").material(&format!("albedo_texture = ExtResource(\"spark\");{settings}"));
        Folder::new().with("spark.png", png(2, 2, [255, 255, 255, 9])).import(scene.text())
    };
    assert_eq!(material(&drawn(""), 0).blend, Blend::Opaque);
    assert_eq!(texture(&drawn("blend_mode = 1"))[(0, 0)][3], 255);
    assert_eq!(texture(&drawn("blend_mode = 1;transparency = 1"))[(0, 0)][3], 9);
    assert_eq!(material(&drawn("blend_mode = 2;transparency = 1"), 0).blend, Blend::Subtract);
    let cut = material(&drawn("transparency = 2;alpha_scissor_threshold = 0.25"), 0).clone();
    assert_eq!((cut.blend, cut.cutoff, cut.faces), (Blend::Opaque, Value::constant(0.25), Faces::Front));
    assert_eq!(material(&drawn("cull_mode = 1"), 0).faces, Faces::Back);
}

#[test]
fn a_flipbook_follows_its_offset_and_speed() {
    let sheet = |scene: Scene| {
        let scene = scene.with(&line(0.0, 1.0)).material("particles_animation = true;particles_anim_h_frames = 4");
        material(&scene.import(), 0).flipbook.clone().expect("it has a flipbook")
    };
    let offset = exactly("anim_offset", 0.25);
    let added = sheet(flat(&(offset.clone() + "anim_offset_curve = SubResource(\"curve\")")));
    let multiplied = sheet(flat(&(offset.clone() + "anim_offset_curve = SubResource(\"line\")")).cpu());
    near([added, multiplied].map(|it| it.curve.min.sample(0.5)[0]), [0.75, 0.125], 0.01);
    let held = sheet(flat(&(offset + &exactly("anim_speed", 2.0))));
    assert_eq!((held.first_frame, held.cycles, held.playback), (1, 2.0, Playback::Once));
}

#[test]
fn a_shader_gives_its_modes_and_the_image_that_it_shows() {
    let shader = "[ext_resource type=\"Shader\" path=\"res://glow.gdshader\" id=\"code\"];\
                  [ext_resource type=\"Texture2D\" path=\"res://grain.png\" id=\"grain\"];"
        .to_owned()
        + &resource(
            "ShaderMaterial",
            "shaded",
            "shader = ExtResource(\"code\");shader_parameter/a_noise = ExtResource(\"grain\");shader_parameter/picture = ExtResource(\"spark\")",
        );
    let code = "shader_type spatial;\n// blend_mul\nrender_mode blend_add, unshaded;\nvoid fragment() { ALPHA = 1.0; }";
    let folder = Folder::new().with("glow.gdshader", code).with("grain.png", png(3, 3, [0, 0, 0, 255]));
    let import = folder.import(solid("").with(&shader).node("material_override = SubResource(\"shaded\")").text());
    assert_eq!((material(&import, 0).blend, texture(&import).dimensions()), (Blend::Additive, (20, 10)));
    assert_eq!(import.impact(), Impact::ShaderCode);
}

#[test]
fn a_noise_texture_spans_its_ramp_and_a_seamless_one_tiles() {
    let made = |settings: &str| {
        let noise = resource("FastNoiseLite", "noise", "frequency = 0.03;fractal_type = 0")
            + &resource(
                "NoiseTexture2D",
                "cloud",
                &format!("width = 64;height = 32;noise = SubResource(\"noise\");{settings}"),
            );
        texture(&flat("").with(&noise).node("texture = SubResource(\"cloud\")").import())
    };
    let (plain, inverted) = (made(""), made("invert = true"));
    let levels = || plain.pixels().map(|pixel| pixel[0]);
    assert_eq!((plain.dimensions(), levels().min(), levels().max()), ((64, 32), Some(0), Some(255)));
    assert!(levels().zip(inverted.pixels()).all(|(level, other)| level.abs_diff(255 - other[0]) <= 1));
    let seam = |image: &image::RgbaImage| (0..32).map(|y| image[(0, y)][0].abs_diff(image[(63, y)][0])).max();
    assert!(seam(&made("seamless = true")) < Some(30) && seam(&plain) > Some(60));
}

fn mesh_of(class: &str, settings: &str) -> (std::sync::Arc<Mesh>, f32) {
    let scene = solid("").with(&resource(class, "shape", settings)).node("draw_pass_1 = SubResource(\"shape\")");
    let import = scene.import();
    let Some(Renderer::Mesh(drawn)) = import.effect.emitter(1).map(|it| &it.renderer) else {
        panic!("{:?}", import.report)
    };
    let Asset::Mesh(mesh) = &drawn.mesh else { panic!("{:?}", drawn.mesh) };
    (mesh.clone(), scene.particle().size)
}

/// It is negative if the mesh is inside out.
fn volume((mesh, size): (std::sync::Arc<Mesh>, f32)) -> f32 {
    let corners = |triangle: &[u32; 3]| triangle.map(|index| glam::Vec3::from(mesh.positions()[index as usize]) * size);
    mesh.indices().as_chunks().0.iter().map(corners).map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

#[test]
fn simple_meshes_have_their_own_volumes() {
    use std::f32::consts::PI;
    for (class, settings, wanted) in [
        ("PrismMesh", "size = Vector3(2, 3, 4);left_to_right = 0.1", 12.0),
        ("BoxMesh", "size = Vector3(2, 3, 4);flip_faces = true", -24.0),
        ("CylinderMesh", "top_radius = 0;bottom_radius = 1;radial_segments = 4", 4.0 / 3.0),
        ("CapsuleMesh", "", PI / 4.0 + PI / 6.0),
        ("TorusMesh", "", 2.0 * PI * PI * 0.75 / 16.0),
        ("SphereMesh", "is_hemisphere = true;height = 0.5", PI / 12.0),
    ] {
        near([volume(mesh_of(class, settings)) / wanted], [1.0], 0.06);
    }
}

#[test]
fn an_array_mesh_is_read_in_each_layout() {
    let list = |bytes: Vec<u8>| bytes.iter().map(u8::to_string).collect::<Vec<_>>().join(", ");
    let floats = |numbers: &[f32]| numbers.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<_>>();
    let shorts = |numbers: &[u16]| numbers.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<_>>();
    // One triangle that faces +Z, and so is clockwise from there.
    let (corners, forward) = ([[0.0, 0.0, 0.0], [0.0, 2.0, 0.0], [2.0, 0.0, 0.0]], shorts(&[32767, 32767]));
    let apart = [floats(corners.as_flattened()), forward.repeat(3)].concat();
    let mixed = corners.iter().flat_map(|corner| [floats(corner), forward.clone()].concat()).collect();
    let compressed = [shorts(&[0, 0, 0, 32767, 0, 65535, 0, 32767, 65535, 0, 0, 32767]), forward.repeat(3)].concat();
    for (format, data) in [((1_u64 << 35) + 3, apart), (3, mixed), ((1 << 35) + (1 << 29) + 3, compressed)] {
        let surface = format!(
            "_surfaces = [{{ \"aabb\": AABB(0, 0, 0, 2, 2, 0), \"format\": {format}, \"primitive\": 3, \"vertex_count\": 3, \
             \"vertex_data\": PackedByteArray({}) }}]",
            list(data)
        );
        let (mesh, size) = mesh_of("ArrayMesh", &surface);
        assert_eq!(
            (mesh.positions(), mesh.indices(), size),
            (&corners.map(|it| it.map(|part| part / 2.0))[..], &[0, 2, 1][..], 2.0)
        );
        near(mesh.normals()[0], [0.0, 0.0, 1.0], 0.01);
        let short = resource("ArrayMesh", "shape", &surface.replace("count\": 3", "count\": 4000000000"));
        reports(
            &solid("").with(&short).node("draw_pass_1 = SubResource(\"shape\")").import(),
            "fewer vertices than it says",
        );
    }
}

#[test]
fn every_draw_pass_shows_the_same_particles() {
    let process = "spread = 180;initial_velocity_max = 3;scale_min = 0.5;scale_max = 2";
    let scene = solid(process).with(&resource("BoxMesh", "box", "size = Vector3(3, 3, 3)"));
    let import = scene.node("amount = 5;draw_passes = 2;draw_pass_2 = SubResource(\"box\")").import();
    let sorted = |emitter| {
        let mut found: Vec<_> = aged(&import, emitter, 0.5).into_iter().map(|(_, it)| (it.position, it.size)).collect();
        found.sort_by(|a, b| a.1.total_cmp(&b.1));
        found
    };
    assert_eq!((sorted(1).len(), sorted(2).len()), (5, 5));
    for (quad, cube) in sorted(1).into_iter().zip(sorted(2)) {
        near(quad.0, cube.0, 1e-3);
        near([3.0 * quad.1], [cube.1], 1e-3);
    }
}
