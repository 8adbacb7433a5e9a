//! What the shaders are told of a material: its numbers, its features, its images and its ramps, each declared once.
//!
//! After a change here or in `wgsl/`, run `scripts/generate`.

use motefx_effect::model::{Blend, ColorMode, DriverTarget, Faces, Facing, Material, Wrap};
use motefx_effect::{Asset, Color, Value};

use crate::Source::{self, Direction, Fixed, Length, Number, Scroll};
use crate::blocks::{
    driver_inputs, laid_out_alike, layer_code, layer_image, layer_targets, light_count, lookup_code, lookup_image,
    targets,
};
use crate::texture::{Image, Ramp};
use crate::{Content, DrawShape, Form, Surface};

pub(crate) const SHARE: [f32; 2] = [0.0, 1.0];

// C programs are built against this layout, and every batch copies it, so new numbers go in blocks.rs instead.
shading! {
    |surface, material|
    /// Multiplies the light.
    intensity: f32 = Number(&material.intensity, [0.0, 1e3]),
    /// The distance in front of solid things over which it fades, or 0.
    soft_distance: f32 = Length(&material.soft_distance),
    /// The distance from the camera within which it fades, or 0.
    near_fade: f32 = Number(&material.near_fade, [0.0, 1e6]),
    /// How much the scene's light shades it, from 0 to 1.
    lighting: f32 = Number(&material.lighting, SHARE),
    /// How far it shifts what is behind it.
    distortion: f32 = Length(&material.distortion),
    /// How much the mask acts, from 0 to 1.
    mask_strength: f32 = material.mask.as_ref().map_or(Source::ZERO, |mask| Number(&mask.strength, SHARE)),
    /// The range of alpha over which erosion fades.
    erosion_softness: f32 = material.erosion.as_ref().map_or(Source::ZERO, |erosion| Number(&erosion.softness, SHARE)),
    /// A billboard's height is `size * scale[1] / aspect`, and its width `size * scale[0]`.
    aspect: f32 = surface.aspect.map_or(Source::number(1.0), |aspect| Number(aspect, [1e-3, 1e3])),
    /// Seconds of velocity added to a billboard's height, or that a line reaches behind its particle.
    stretch: f32 = surface.stretch.map_or(Source::ZERO, |stretch| Number(stretch, [0.0, 100.0])),
    /// Added to the texture's coordinates after tiling.
    texture_offset: [f32; 2] = Scroll(material.scroll),
    /// Added to the mask's coordinates after tiling.
    mask_offset: [f32; 2] = material.mask.as_ref().map_or(Source::ZERO, |mask| Scroll(mask.scroll)),
    /// The unit normal of a strip that does not turn to the camera.
    normal: [f32; 3] = surface.normal.map_or(Source::ZERO, Direction),
    /// Multiplies the texture's coordinates.
    tiling: [f32; 2] = Fixed(material.tiling),
    /// Multiplies the mask's coordinates.
    mask_tiling: [f32; 2] = Fixed(material.mask.as_ref().map_or([1.0; 2], |mask| mask.tiling)),
    /// The place on a billboard or a twisting ribbon that sits on the particle, in widths and heights from its middle.
    pivot: [f32; 2] = Fixed(surface.pivot),
    /// The least and the most pixels of a sprite whose size is in metres, or shares of the view's height of a billboard.
    pixels: [f32; 2] = Fixed(surface.pixels),
    /// How many frames the flipbook plays, or 1.
    frames: f32 = Source::number(surface.frames() as f32),
    /// The frame that the last one blends into.
    frame_after_last: f32 = Source::number(if surface.flipbook_loops { 0.0 } else { (surface.frames() - 1) as f32 }),
    /// Multiplies the warp's coordinates.
    warp_tiling: [f32; 2] = material.warp.as_ref().map_or(Source::ZERO, |warp| Fixed(warp.tiling)),
    /// Added to the warp's coordinates after tiling.
    warp_offset: [f32; 2] = material.warp.as_ref().map_or(Source::ZERO, |warp| Scroll(warp.scroll)),
    /// The furthest that the warp moves the texture, in its widths and heights.
    warp_strength: f32 = material.warp.as_ref().map_or(Source::ZERO, |warp| Number(&warp.strength, [0.0, 10.0])),
    /// At 1 a particle's `random` over 65535 is added to the texture's U, and at -1 to its V. It is otherwise 0.
    particle_scroll: f32 = Source::ZERO,
}

features! {
    |surface, material|
    switches {
        /// Each particle has a detail.
        Detailed "DETAILED" = surface.has_details,
        /// Each record has a second detail, with its custom data.
        Extended "EXTENDED" = surface.is_extended(),
        /// Each particle shows its own region of the texture.
        Cropped "CROPPED" = surface.region().is_some(),
        /// The texture's U and V are swapped.
        Transposed "TRANSPOSED" = surface.region().is_some_and(|region| region.transpose),
        /// Each particle says which frame it blends into.
        Reordered "REORDERED" = surface.blends_out_of_order(),
        /// Each particle is a ring, which faces as a billboard of its shape does.
        Ring "RING" = surface.ring_segments > 0,
        /// It is a billboard whose corners are moved.
        Cornered "CORNERED" = surface.corners.is_some(),
        /// The detail's quaternion turns it from the view's axes.
        Tilted "TILTED" = surface.facing == Some(Facing::CameraTilted),
        /// It faces the camera's place, rather than lying parallel to the screen.
        TowardCamera "TOWARD_CAMERA" = surface.facing == Some(Facing::CameraPosition),
        /// It is a billboard with a least or a greatest size on the screen.
        ScreenLimited "SCREEN_LIMITED" = surface.facing.is_some() && surface.pixels != [0.0; 2],
        /// It is a ribbon whose edges turn with its particles.
        Twisted "TWISTED" = surface.twisted,
        /// It is a strip that follows a curve through its points.
        Smoothed "SMOOTHED" = surface.smoothing > 1,
        /// It adds light, and covers nothing.
        Additive "ADDITIVE" = blends(surface, Blend::Additive),
        /// It multiplies what is behind it.
        Multiplies "MULTIPLIES" = blends(surface, Blend::Multiply),
        /// It takes its light from what is behind it.
        Subtracts "SUBTRACTS" = blends(surface, Blend::Subtract),
        /// It lightens what is behind it, never past white.
        Screens "SCREENS" = blends(surface, Blend::Screen),
        /// It replaces what is behind it.
        Opaque "OPAQUE" = blends(surface, Blend::Opaque),
        /// Its texture can glow where it covers nothing.
        Premultiplied "PREMULTIPLIED" = blends(surface, Blend::Premultiplied) && is_textured(surface),
        /// It may cover less than its alpha says, and add the rest.
        PartlyAdditive "PARTLY_ADDITIVE" = can_act(&material.additive) || material.drives(DriverTarget::Additive),
        /// It shifts what is behind it, and so reads the scene's colour.
        Distorts "DISTORTS" = surface.distorts,
        /// It writes depth, except where it is clear.
        Solid "SOLID" = is_solid(surface),
        /// Solid things do not hide it.
        IgnoresDepth "IGNORES_DEPTH" = !material.depth_test,
        /// It is a mesh of which only the outside or only the inside is drawn.
        OneSided "ONE_SIDED" = surface.mesh.is_some() && surface.faces() != Faces::Both,
        /// Nothing is drawn where its alpha is too low.
        CutOff "CUT_OFF" = is_cut_off(material),
        /// Some of its fragments are to be discarded.
        Discards "DISCARDS" = is_cut_off(material)
            || is_solid(surface) && !blends(surface, Blend::Opaque)
            || surface.mesh.is_none() && surface.faces() != Faces::Both,
        /// It fades in front of solid things.
        Soft "SOFT" = can_act(&material.soft_distance) && surface.decal().is_none(),
        /// It reads the scene's depth, where there is one.
        ReadsSceneDepth "READS_SCENE_DEPTH" = can_act(&material.soft_distance)
            || material.graph_uses("scene_depth")
            || surface.decal().is_some()
            || has_fresnel(surface) && material.fresnel.as_ref().is_some_and(|own| can_act(&own.contact_distance)),
        /// It fades near the camera.
        NearFade "NEAR_FADE" = can_act(&material.near_fade),
        /// The scene's light shades it.
        Lit "LIT" = can_act(&material.lighting),
        /// Its texture is a sheet of frames.
        Flipbook "FLIPBOOK" = is_textured(surface) && material.flipbook.is_some(),
        /// Each frame fades into the next.
        BlendFrames "BLEND_FRAMES" = blends_frames(surface),
        /// Its fragments read their normal.
        NeedsNormal "NEEDS_NORMAL" = can_act(&material.lighting) || has_fresnel(surface) || ["normal", "front"].iter().any(|tag| material.graph_uses(tag)),
        /// It has extra rows, and is shaded by `layered.wgsl`.
        Layered "LAYERED" = is_layered(surface),
        /// Its texture is mirrored past its edges.
        Mirrored "MIRRORED" = is_textured(surface) && material.wrap == Wrap::Mirror,
        /// Each corner has a colour.
        CornerColors "CORNER_COLORS" = surface.shape.has_area() && material.corner_colors.is_some(),
        /// It is coloured by how far it turns from the camera.
        Fresnel "FRESNEL" = has_fresnel(surface),
        /// A noise moves its vertices.
        Displaced "DISPLACED" = surface.displacement().is_some(),
        /// That moves them only along their normals.
        DisplacedOutward "DISPLACED_OUTWARD" = surface.displacement().is_some_and(|own| own.outward),
        /// It is drawn as a box, and projected onto the scene.
        Decal "DECAL" = surface.decal().is_some(),
        /// Each quad is cut to a polygon round what its frame shows. [`LayerShader::trim`](crate::LayerShader::trim) sets it.
        Trimmed "TRIMMED" = false,
        /// That polygon has a hole in its middle.
        Hollow "HOLLOW" = false,
    }
    images {
        /// It has a texture.
        Textured "TEXTURED" "texture" = Some(texture(surface)),
        /// A second texture multiplies its alpha.
        Masked "MASKED" "mask" = material.mask.as_ref().map(|mask| Image::repeating_data(&mask.texture)),
        /// A second texture bends the first.
        Warped "WARPED" "warp" =
            material.warp.as_ref().filter(|_| material.has_warped_texture()).map(|warp| Image::repeating_data(&warp.texture)),
        /// A flow map or motion vectors move its texture, which is read twice.
        Flows "FLOWS" "flow" = flow_image(surface),
        /// Its first layer has a texture.
        Layer1Textured "LAYER1_TEXTURED" "layer1" = layer_image(surface, 0),
        /// Its second layer has a texture.
        Layer2Textured "LAYER2_TEXTURED" "layer2" = layer_image(surface, 1),
        /// Its third layer has a texture.
        Layer3Textured "LAYER3_TEXTURED" "layer3" = layer_image(surface, 2),
        /// Its fourth layer has a texture.
        Layer4Textured "LAYER4_TEXTURED" "layer4" = layer_image(surface, 3),
        /// Its dissolve has a texture.
        DissolveTextured "DISSOLVE_TEXTURED" "dissolve" =
            material.dissolve.as_ref().map(|own| lookup_image(surface, &own.lookup, Content::Data, false)),
        /// It has a normal map, or the positive half of six-way lighting.
        LightMapped "LIGHT_MAPPED" "light_map" = light_maps(surface)[0].map(|map| laid_out_alike(surface, map, Content::Data)),
        /// It has the negative half too.
        SixWay "SIX_WAY" "negative_map" = light_maps(surface)[1].map(|map| laid_out_alike(surface, map, Content::Data)),
    }
    ramps {
        /// Its texture is recoloured by brightness.
        GradientMapped "GRADIENT_MAPPED" = material.gradient_map.as_ref().map(|map| Ramp::light(&map.gradient)),
        /// Its texture is eaten away over life.
        Eroded "ERODED" = material.erosion.as_ref().map(|erosion| Ramp::plain(&erosion.curve)),
        /// It is a strip whose tint is read at each pixel.
        Tinted "TINTED" = surface.tint.map(Ramp::plain),
        /// It is a strip whose colour differs from edge to edge.
        TintedAcross "TINTED_ACROSS" = surface.across.map(|across| Ramp::plain(&across.profile())),
        /// It burns away over life.
        Dissolves "DISSOLVES" = material.dissolve.as_ref().map(|own| Ramp::plain(&own.curve)),
    }
    choices {
        "LAYER1" = layer_code(surface, 0),
        "LAYER2" = layer_code(surface, 1),
        "LAYER3" = layer_code(surface, 2),
        "LAYER4" = layer_code(surface, 3),
        "LAYER1_TARGETS" = layer_targets(material, 0),
        "LAYER2_TARGETS" = layer_targets(material, 1),
        "LAYER3_TARGETS" = layer_targets(material, 2),
        "LAYER4_TARGETS" = layer_targets(material, 3),
        "EARLIER_TARGETS" = targets(material, 0, None),
        "LATER_TARGETS" = targets(material, 8, None),
        "DRIVER_INPUTS" = driver_inputs(material),
        "DISSOLVE" = material.dissolve.as_ref().map_or(0, |own| lookup_code(&own.lookup)),
        "COLOR_MODE" = material.color_mode as u32,
        "FRESNEL_COMBINE" = material.fresnel.as_ref().map_or(0, |own| own.combine as u32),
        "FACES" = if surface.shape == DrawShape::Mesh { Faces::Both } else { surface.faces() } as u32,
        "LIGHTS" = light_count(surface),
    }
}

/// Judged as authored, so that a key or a parameter that leaves 0 compiles nothing in the middle of an effect.
pub(crate) fn can_act(value: &Value) -> bool {
    value.as_constant().is_none_or(|constant| constant[0] > 0.0)
}

pub(crate) fn is_textured(surface: &Surface<'_>) -> bool {
    surface.shape.has_area() && surface.material.texture != Asset::None
}

pub(crate) fn texture<'a>(surface: &Surface<'a>) -> Image<'a> {
    let material = surface.material;
    let content = if surface.distorts {
        Content::Data
    } else if material.blend == Blend::Premultiplied {
        Content::Premultiplied
    } else {
        Content::Straight
    };
    let grid = material.flipbook.as_ref().map_or([1; 2], |flipbook| [flipbook.columns, flipbook.rows]);
    Image {
        asset: &material.texture,
        form: Form { content, grid, frames: surface.frames() },
        repeats: surface.repeats(),
    }
}

fn blends(surface: &Surface<'_>, blend: Blend) -> bool {
    surface.material.blend == blend && !surface.distorts
}

fn is_solid(surface: &Surface<'_>) -> bool {
    surface.mesh.is_some_and(|mesh| mesh.solid) || surface.material.write_depth || blends(surface, Blend::Opaque)
}

fn is_cut_off(material: &Material) -> bool {
    can_act(&material.cutoff) || material.drives(DriverTarget::Cutoff)
}

fn has_fresnel(surface: &Surface<'_>) -> bool {
    surface.shape.has_area() && surface.material.fresnel.is_some()
}

fn blends_frames(surface: &Surface<'_>) -> bool {
    let fades = surface.material.flipbook.as_ref().is_some_and(|book| book.blend_frames);
    is_textured(surface) && fades || surface.motion_vectors().is_some()
}

/// The two readings of the texture serve either two frames or a flow.
fn flow_image<'a>(surface: &Surface<'a>) -> Option<Image<'a>> {
    let flow = surface.material.flow.as_ref().filter(|_| is_textured(surface) && !blends_frames(surface));
    let motion = surface.motion_vectors().map(|motion| laid_out_alike(surface, &motion.texture, Content::Data));
    motion.or(flow.map(|flow| Image::repeating_data(&flow.texture)))
}

/// Six-way lighting's two images, or else a normal map.
fn light_maps<'a>(surface: &Surface<'a>) -> [Option<&'a Asset>; 2] {
    let material = surface.material;
    let is_lit = is_textured(surface) && can_act(&material.lighting);
    match material
        .six_way
        .as_ref()
        .filter(|maps| is_lit && maps.positive != Asset::None && maps.negative != Asset::None)
    {
        Some(maps) => [Some(&maps.positive), Some(&maps.negative)],
        None => {
            let is_read = is_lit || is_textured(surface) && has_fresnel(surface);
            [material.normal_map.as_ref().filter(|_| is_read).map(|map| &map.texture), None]
        }
    }
}

pub(crate) fn is_layered(surface: &Surface<'_>) -> bool {
    let material = surface.material;
    let on_texture = material.offset != [0.0; 2]
        || material.wrap == Wrap::Mirror
        || flow_image(surface).is_some()
        || light_maps(surface)[0].is_some();
    let on_area = !material.layers.is_empty() || material.dissolve.is_some() || material.corner_colors.is_some();
    is_textured(surface) && on_texture
        || surface.shape.has_area() && on_area
        || has_fresnel(surface)
        || surface.displacement().is_some()
        || surface.decal().is_some()
        || can_act(&material.additive)
        || can_act(&material.cutoff)
        || material.base_color != Value::constant(Color::WHITE)
        || material.color_mode != ColorMode::Multiply
        || can_act(&material.lighting) && material.light_wrap != 0.5
        || light_count(surface) > 0
        || !material.drivers.is_empty()
        || material.graph.is_some()
}
