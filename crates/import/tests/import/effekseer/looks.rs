//! Geometry, colours, fades and the part of a texture that shows.

use motefx_effect::model::{Blend, Combine, Facing, Playback, Renderer, Twist};
use motefx_effect::{Asset, Profile, Value};
use motefx_import::Impact;
use motefx_sim::Instance;

use super::*;

fn renderer(import: &Import) -> &Renderer {
    &named(import, "Node").renderer
}

fn at(profile: &Profile, t: f32) -> f32 {
    profile.min.sample(t)[0]
}

#[test]
fn colours_are_read_in_their_old_and_new_places() {
    let color = |settings: &str| only(&single(settings), 50).color;
    near(color("DrawingValues/Sprite/ColorAll_Fixed/G=51"), [1.0, 0.2, 1.0, 1.0], 0.01);
    near(color("DrawingValues/ColorAll/Fixed/G=51"), [1.0, 0.2, 1.0, 1.0], 0.01);
    near(
        color("DrawingValues/Sprite/ColorAll=2 DrawingValues/Sprite/ColorAll_Easing/End/A=0"),
        [1.0, 1.0, 1.0, 0.5],
        0.01,
    );
    // A third of a turn of hue is 84.
    near(
        color(&"@Type=1 @Random/ColorSpace=1 @Random/R=84".replace('@', "DrawingValues/ColorAll/")),
        [0.0, 1.0, 0.0, 1.0],
        0.01,
    );
    let keys = "@Key0/Value=0 @Key0/InterpolationType=1 @Key1/Frame=100 @Key1/Value=204";
    let keys = keys.replace('@', "DrawingValues/ColorAll/FCurve/FCurve/Keys/B/");
    near(color(&format!("DrawingValues/ColorAll/Type=3 {keys}")), [1.0, 1.0, 0.4, 1.0], 0.01);
}

#[test]
fn each_channel_of_a_random_colour_is_drawn_by_itself() {
    let random = "@Type=1 @Random/R=0~255 @Random/G=0~255 @Random/A=0~255".replace('@', "DrawingValues/ColorAll/");
    let all =
        drawn(&single(&format!("CommonValues/MaxGeneration/Value=800 CommonValues/GenerationTime=0.001 {random}")), 2);
    let in_corner = all.iter().filter(|it| it.color[0] > 0.5 && it.color[1] < 0.5 && it.color[3] > 0.5).count();
    near([in_corner as f32], [100.0], 30.0);
}

#[test]
fn fades_take_the_first_and_last_frames_or_follow_the_life() {
    let alpha = |kind: u32, frame: u32| {
        let fades = format!("@FadeInType=1 @FadeIn/Frame=20 @FadeOutType={kind} @FadeOut/Frame=40");
        only(&single(&fades.replace('@', "RendererCommonValues/")), frame).color[3]
    };
    near([alpha(1, 5), alpha(1, 50), alpha(1, 90), alpha(2, 90), alpha(2, 130)], [0.25, 1.0, 0.25, 1.0, 0.25], 0.01);
}

#[test]
fn a_sprite_keeps_its_facing_and_its_corners() {
    let facings =
        [0, 1, 2, 3, 4].map(|mode| renderer(&single(&format!("DrawingValues/Sprite/Billboard={mode}"))).facing());
    assert_eq!(facings, [Facing::Camera, Facing::OwnAxis, Facing::Plane, Facing::Camera, Facing::Velocity].map(Some));
    let roll = |mode: u32| {
        only(&single(&format!("DrawingValues/Sprite/Billboard={mode} RotationValues/Fixed/Rotation/Z=40")), 1).rotation
    };
    near([roll(0), roll(3)], [0.0, 40.0], 0.01);
    let Renderer::Billboard(wedge) =
        renderer(&single("DrawingValues/Sprite/Position=1 DrawingValues/Sprite/Position_Fixed_UL/X=0")).clone()
    else {
        panic!("it is no billboard")
    };
    assert_eq!(wedge.corners.map(|corners| (corners.top_left, corners.top_right)), Some(([0.5, 0.0], [0.0; 2])));
}

#[test]
fn a_ring_has_its_circles_and_its_arc() {
    let ring = |version: &str, settings: &str| {
        let settings = format!("DrawingValues/Type=4 {settings}").replace('@', "DrawingValues/Ring/");
        let Renderer::Ring(ring) = renderer(&imported(project_with(version, &node(&settings), ""))).clone() else {
            panic!("it is no ring")
        };
        ring
    };
    let cone = ring("1.62", "@Outer=1 @Outer_PVA/Velocity/X=0.04 @Outer_PVA/Location/Y=3 @Inner_Fixed/Location/X=0.5");
    near(
        [at(&cone.outer_radius, 0.5), at(&cone.outer_height, 0.5), at(&cone.inner_radius, 0.5)],
        [4.0, 3.0, 0.5],
        0.01,
    );
    assert_eq!((cone.segments, cone.outer_color.min.sample(0.0)[3], cone.facing), (16, 0.0, Facing::Plane));
    for arc in [
        ring("1.43", "@ViewingAngle_Fixed=60"),
        ring(
            "1.62",
            "@RingShape/Type=1 @RingShape/Crescent/StartingAngle_Fixed=240 @RingShape/Crescent/EndingAngle_Fixed=300",
        ),
    ] {
        near([at(&arc.start_angle, 0.0), at(&arc.end_angle, 0.0)], [240.0, 300.0], 0.01);
    }
}

#[test]
fn a_ribbon_lies_between_its_edges_and_a_track_has_three_widths() {
    let edges = "@Position=1 @Position_Fixed_L=1 @Position_Fixed_R=4".replace('@', "DrawingValues/Ribbon/");
    let import = single(&format!("DrawingValues/Type=3 CommonValues/MaxGeneration/Value=5 {edges}"));
    let Renderer::Ribbon(ribbon) = renderer(&import) else { panic!("it is no ribbon") };
    let width = at(&ribbon.strip.width, 0.5);
    near([-0.5, 0.5].map(|edge| (edge - ribbon.pivot) * width), [1.0, 4.0], 1e-3);
    let mut instance = Instance::new(&compile(&import.effect)).expect("it plays");
    instance.seek(0.5);
    assert!(ribbon.twist == Twist::Full && instance.bounds().is_some_and(|bounds| bounds.max[0] >= 3.99));

    let import =
        single("DrawingValues/Type=6 DrawingValues/Track/TrackSizeFor_Fixed=0 DrawingValues/TrailColorLeft/Fixed/A=0");
    let Renderer::Ribbon(track) = renderer(&import) else { panic!("it is no ribbon") };
    near([0.0, 0.5, 1.0].map(|t| at(&track.strip.width, t)), [1.0, 1.0, 0.0], 1e-3);
    let across = track.strip.across.as_ref().expect("it has colours across it");
    near(
        [across.ends.min.sample(1.0)[3], across.ends.min.sample(0.0)[3], across.middle.min.sample(1.0)[3]],
        [0.0, 1.0, 1.0],
        0.01,
    );
}

#[test]
fn rectangles_are_in_the_textures_pixels() {
    let with =
        |settings: &str| single(&format!("@ColorTexture=spark.png {settings}").replace('@', "RendererCommonValues/"));
    let import = with("@UV=3 @UVScroll/Start/X=5 @UVScroll/Size/X=10 @UVScroll/Size/Y=20 @UVScroll/Speed/Y=1");
    let region = material(&import, 0).region.as_ref().expect("it has a region");
    near(
        [&region.left, &region.top, &region.width, &region.height].map(|edge| at(edge, 0.0)),
        [0.25, 0.0, 0.5, 2.0],
        1e-4,
    );
    assert_eq!(region.scroll_v, Value::constant(-6.0));

    for place in ["@UVAnimation/", "@UVAnimation/AnimationParams/"] {
        let book = "#Start/X=4 #Size/X=4 #Size/Y=5 #FrameCountX=3 #FrameCountY=2 #FrameLength/Value=4 #LoopType=2 #StartSheet=1";
        let import = with(&format!("@UV=2 {}", book.replace('#', place)));
        let book = material(&import, 0).flipbook.as_ref().expect("it has a flipbook");
        assert_eq!(
            (book.columns, book.rows, book.frame_rate, book.playback, book.first_frame),
            (3, 2, 15.0, Playback::Bounce, 1)
        );
        assert_eq!(texture(&import).dimensions(), (12, 10));
    }
}

#[test]
fn blends_and_the_advanced_layers_are_kept() {
    let blends =
        [0, 1, 2, 3, 4].map(|mode| material(&single(&format!("RendererCommonValues/AlphaBlend={mode}")), 0).blend);
    assert_eq!(blends, [Blend::Opaque, Blend::Alpha, Blend::Additive, Blend::Subtract, Blend::Multiply]);
    let settings = "RendererCommonValues/ColorTexture=spark.png @EnableAlphaTexture=True @AlphaTextureParam/Texture=spark.png \
        @UVDistortionTextureParam/Enabled=True @UVDistortionTextureParam/Texture=spark.png @UVDistortionTextureParam/UVDistortionIntensity=0.2 \
        @BlendTextureParams/Enabled=True @BlendTextureParams/BlendTextureParam/Texture=spark.png @BlendTextureParams/BlendTextureParam/BlendType=2 \
        @FalloffParam/Enabled=True @FalloffParam/Pow=3 @SoftParticleParams/Distance=0.5 \
        @AlphaCutoffParam/Type=2 @AlphaCutoffParam/Easing/End=0.8";
    let import = single(&settings.replace('@', "AdvancedRendererCommonValuesValues/"));
    let material = material(&import, 0);
    assert_eq!(
        material.layers.iter().map(|layer| layer.combine).collect::<Vec<_>>(),
        [Combine::Multiply, Combine::Subtract]
    );
    assert!(matches!(material.layers[0].lookup.texture, Asset::Image(_)));
    assert_eq!(material.warp.as_ref().map(|warp| &warp.strength), Some(&Value::constant(0.2)));
    assert_eq!(material.fresnel.as_ref().map(|fresnel| &fresnel.power), Some(&Value::constant(3.0)));
    assert_eq!(material.dissolve.as_ref().map(|dissolve| at(&dissolve.curve, 0.5)), Some(0.4));
    assert_eq!((&material.soft_distance, import.impact()), (&Value::constant(0.5), Impact::Harmless));
}

#[test]
fn gpu_particles_are_an_emitter_that_the_node_starts() {
    let gpu = "@Enabled=True @Basic/EmitCount/Value=50 @Velocity/Spread=0 @Velocity/InitialSpeed=0.1 @RenderShape/ShapeSize=0.2";
    let import = single(&format!("DrawingValues/Type=0 {}", gpu.replace('@', "GpuParticles/")));
    let all = drawn(&import, 20);
    let furthest = all.iter().map(|particle| particle.position[2]).fold(0.0, f32::max);
    near([all.len() as f32, furthest, all[0].size], [50.0, 2.0, 0.2], 0.01);
}

#[test]
fn the_camera_stands_back_from_a_wide_ring() {
    let import = single("DrawingValues/Type=4 DrawingValues/Ring/Outer_Fixed/Location/X=10");
    let camera = import.effect.camera.expect("it has a camera");
    assert!(camera.distance * (camera.field_of_view / 2.0).to_radians().tan() >= 10.0, "{camera:?}");
}
