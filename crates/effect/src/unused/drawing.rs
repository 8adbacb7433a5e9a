//! Unused settings of looks, particle types and materials.

use super::{UnusedSettings, greatest};
use crate::model::{
    self, Emitter, Facing, Flipbook, Inherit, LightCarrier, Material, ModuleKind, Renderer, RowMode, SizeAxis, Sizing,
    TurnAxis, Twist,
};
use crate::param::{Needs, Param, Record};
use crate::{Asset, Path};

const NO_SIZE: &str = "this particle type has no size";
const NO_AXES: &str = "this particle type has no size along that axis";
const NO_ANGLE: &str = "this particle type does not turn";
const NO_TILT: &str = "this particle type does not tilt when it faces this way";
const NO_COLOR: &str = "nothing is drawn in the particle's colour";
const NOT_LAID_OVER: &str = "it needs a blend that covers or adds, with no decal, distortion or writing of depth";
const NO_TEXTURE: &str = "there is no texture";

/// Which of a particle's looks reach the picture.
#[derive(Clone, Copy, Default)]
struct Shown {
    color: bool,
    opacity: bool,
    size: bool,
    /// Whether the size at birth matters to how it moves.
    drags_by_size: bool,
    /// How many of the particle's own axes can be sized apart.
    axes: usize,
    rotation: bool,
    tilt: bool,
    turns_children: bool,
}

impl Shown {
    fn of(emitter: &Emitter) -> Self {
        let colored = Self { color: true, opacity: true, ..Self::default() };
        let sized = Self { size: true, ..colored };
        let tilt = matches!(emitter.renderer.facing(), Some(Facing::Plane | Facing::CameraTilted | Facing::OwnAxis));
        let mut shown = match &emitter.renderer {
            Renderer::None(_) => Self::default(),
            Renderer::Point(_) | Renderer::Line(_) => colored,
            Renderer::Ribbon(ribbon) if ribbon.twist != Twist::None => {
                Self { axes: 1, rotation: true, tilt: true, ..sized }
            }
            Renderer::Ribbon(_) | Renderer::Beam(_) => sized,
            Renderer::PointSprite(_) => Self { rotation: true, ..sized },
            Renderer::Billboard(_) => Self { axes: 2, rotation: true, tilt, ..sized },
            Renderer::Ring(_) => Self { axes: 3, rotation: true, tilt, ..sized },
            Renderer::Mesh(_) => Self { axes: 3, rotation: true, tilt: true, ..sized },
        };
        for module in emitter.active_modules() {
            if let ModuleKind::Trail(trail) = &module.kind {
                shown.size = true;
                shown.color |= trail.inherit_color;
                shown.opacity |= trail.inherit_color;
            } else if let ModuleKind::Drag(drag) = &module.kind {
                shown.drags_by_size |= drag.by_size;
            } else if let ModuleKind::SubEmitter(link) = &module.kind {
                let [_, rotation, scale] = link.inheritance().map(|inherit| inherit != Inherit::Never);
                let (turns, fades) = (rotation && !link.align, link.attach && link.follow_color);
                shown.size |= link.inherit_size || scale;
                shown.axes = if scale { 3 } else { shown.axes };
                shown.color |= link.inherit_color || fades;
                shown.opacity |= fades;
                (shown.rotation, shown.tilt) = (shown.rotation || turns, shown.tilt || turns);
                shown.turns_children |= turns;
            } else if let ModuleKind::Light(light) = &module.kind
                && light.follow == LightCarrier::Particles
            {
                shown.size |= light.inherit_size;
                shown.color |= light.inherit_color;
                shown.opacity |= light.inherit_color;
            }
        }
        shown
    }
}

pub(super) fn mark(unused: &mut UnusedSettings, emitter: &Emitter) {
    let shown = Shown::of(emitter);
    unused.mark(!shown.size && !shown.drags_by_size, "size", NO_SIZE);
    unused.mark(shown.axes == 0, "size_axes", "this particle type is not sized by axis");
    unused.mark(!shown.rotation, "rotation spin", NO_ANGLE);
    unused.mark(!shown.tilt, "tilt tumble orientation.order orientation.axis orientation.axis_spread", NO_TILT);
    let stands = emitter.renderer.facing() == Some(Facing::Axis);
    let is_aligned = matches!(&emitter.renderer, Renderer::Mesh(mesh) if mesh.align);
    let aims_motion = emitter.active_modules().any(|module| module.kind.uses_starting_axes());
    let has_base = aims_motion
        || stands
        || shown.turns_children
        || shown.tilt && !is_aligned && emitter.renderer.facing() != Some(Facing::CameraTilted);
    unused.mark(!has_base, "orientation.from", "this particle type takes its axes from elsewhere");
    unused.mark(!shown.color, "color", NO_COLOR);
    unused.mark(!shown.opacity, "opacity", NO_COLOR);
    unused.within(None, Path::default().key("renderer"), |unused| renderer(unused, &emitter.renderer));
    let has_trail = emitter.active_modules().any(|module| matches!(module.kind, ModuleKind::Trail(_)));
    for (index, module) in emitter.modules.iter().enumerate() {
        let is_unread =
            matches!(module.kind, ModuleKind::CustomData(_)) && emitter.renderer.material().is_none() && !has_trail;
        unused.within(Some(index), Path::default(), |unused| unused.mark_module(is_unread, "nothing is drawn"));
        unused.within(Some(index), Path::default(), |unused| appearance(unused, &module.kind, shown));
    }
}

fn appearance(unused: &mut UnusedSettings, module: &ModuleKind, shown: Shown) {
    use ModuleKind::*;
    unused.mark_module(matches!(module, SizeOverLife(_) | SizeBySpeed(_)) && !shown.size, NO_SIZE);
    unused.mark_module(matches!(module, ColorOverLife(_) | ColorBySpeed(_) | Palette(_)) && !shown.color, NO_COLOR);
    unused.mark_module(matches!(module, OpacityOverLife(_)) && !shown.opacity, NO_COLOR);
    if let RotationOverLife(model::RotationOverLife { about, .. })
    | SpinOverLife(model::SpinOverLife { about, .. })
    | SpinBySpeed(model::SpinBySpeed { about, .. }) = module
    {
        unused.mark_module(*about == TurnAxis::Axis && !shown.rotation, NO_ANGLE);
        unused.mark_chosen(*about != TurnAxis::Axis && !shown.tilt, "curve", NO_TILT, true);
    }
    if let SizeOverLife(sizer) = module {
        let axes_needed = match sizer.axis {
            SizeAxis::All => 0,
            SizeAxis::X => 1,
            SizeAxis::Y => 2,
            SizeAxis::Z => 3,
        };
        unused.mark_chosen(shown.size && shown.axes < axes_needed, "curve", NO_AXES, true);
    } else if let Trail(trail) = module {
        super::layers::mark_for_shape(unused, None);
        strip(unused, &trail.material);
    } else if let Light(light) = module {
        let on_emitter = light.follow == LightCarrier::Emitter;
        unused.mark(on_emitter, "count inherit_color inherit_size", "the light follows the emitter, and no particle");
    }
}

fn renderer(unused: &mut UnusedSettings, renderer: &Renderer) {
    super::layers::mark_for_shape(unused, Some(renderer));
    match renderer {
        Renderer::None(_) => {}
        Renderer::Point(point) => without_area(unused, &point.material),
        Renderer::Line(line) => without_area(unused, &line.material),
        Renderer::Mesh(mesh) => {
            unused.mark(mesh.solid, "half_resolution", NOT_LAID_OVER);
            material(unused, &mesh.material);
        }
        Renderer::PointSprite(sprite) => {
            unused.mark(sprite.sizing == Sizing::Pixels, "min_pixels max_pixels", "the size is already in pixels");
            material(unused, &sprite.material);
        }
        Renderer::Billboard(quad) => {
            unused.mark(!matches!(quad.facing, Facing::Axis | Facing::Plane), "axis", "it faces no axis or plane");
            unused.mark(quad.facing != Facing::Velocity, "stretch", "it does not face along its velocity");
            material(unused, &quad.material);
        }
        Renderer::Ring(ring) => {
            unused.mark(!matches!(ring.facing, Facing::Axis | Facing::Plane), "axis", "it faces no axis or plane");
            material(unused, &ring.material);
        }
        Renderer::Ribbon(ribbon) => {
            let twists = ribbon.twist != Twist::None;
            unused.mark(twists, "face_camera normal", "the ribbon twists with its particles");
            unused.mark(!twists, "pivot", "the ribbon does not twist");
            unused.mark(!twists && ribbon.face_camera, "normal", "the ribbon turns to the camera");
            unused.mark(true, "sort", "a ribbon is drawn in the order of birth");
            strip(unused, &ribbon.material);
        }
        Renderer::Beam(beam) => {
            unused.mark(greatest(&beam.jitter, 0) <= 0.0, "jitter_rate", "the beam has no jitter");
            strip(unused, &beam.material);
        }
    }
}

fn without_area(unused: &mut UnusedSettings, material: &Material) {
    const NO_AREA: &str = "points and lines have no area to texture";
    unused.mark_chosen(true, "texture", NO_AREA, material.texture != Asset::None);
    material.clone().visit(&mut |info, _| unused.mark(info.needs != Needs::Nothing, info.name, NO_AREA));
    super::layers::mark(unused, material);
}

fn has_image(material: &Material) -> bool {
    let mut images =
        material.lookups().map(|lookup| &lookup.texture).chain(material.mask.iter().map(|mask| &mask.texture));
    material.texture != Asset::None
        || material.graph.is_some()
        || material.file != Asset::None
        || images.any(|image| *image != Asset::None)
}

fn strip(unused: &mut UnusedSettings, shading: &Material) {
    unused.mark(!has_image(shading), "tile_length", NO_TEXTURE);
    material(unused, shading);
}

/// A part of a material that reads an image, as a mask does, can do nothing without one.
fn part_without_image(unused: &mut UnusedSettings, name: &'static str, part: &mut dyn Record) {
    let (mut is_blank, outer) = (false, unused.group.clone());
    part.visit(&mut |_, param| is_blank |= matches!(param, Param::Asset(Asset::None)));
    unused.group = outer.key(name);
    part.visit(&mut |info, param| unused.mark(is_blank && !matches!(param, Param::Asset(_)), info.name, NO_TEXTURE));
    unused.group = outer;
}

fn shared(unused: &mut UnusedSettings, material: &Material) {
    const SHARED: &str = "the shared material takes its place";
    material.clone().visit(&mut |info, _| match info.name {
        "file" | "sort" | "order" => {}
        // These are in every file, so they are no sign of a choice.
        name if info.always_saved => unused.mark_chosen(true, name, SHARED, false),
        name => unused.mark(true, name, SHARED),
    });
}

fn material(unused: &mut UnusedSettings, authored: &Material) {
    if authored.file != Asset::None {
        return shared(unused, authored);
    }
    let material = &authored.as_drawn(true);
    if let Some(graph) = &authored.graph {
        Material::REPLACED_BY_GRAPH.iter().for_each(|name| unused.mark(true, name, "the graph takes its place"));
        let is_chosen = authored.texture != Material::default().texture;
        unused.mark_chosen(material.texture != authored.texture, "texture", "the graph does not read it", is_chosen);
        unused.mark_chosen(graph.output().is_none(), "graph.nodes", "the graph has no output", true);
    }
    unused.mark(!has_image(material), "filter", NO_TEXTURE);
    unused.mark(!material.has_warped_texture(), "warp", NO_TEXTURE);
    material.clone().visit(&mut |info, param| {
        if info.needs == Needs::Texture && material.texture == Asset::None {
            unused.mark(true, info.name, NO_TEXTURE);
        } else if let Param::Optional(optional) = param
            && let Some(part) = optional.item(0)
        {
            part_without_image(unused, info.name, part);
        }
    });
    if let Some(flipbook) = material.flipbook.as_ref().filter(|_| material.texture != Asset::None) {
        frames(unused, flipbook);
    }
    super::layers::mark(unused, material);
    let distorts = material.distortion.parameter.is_none() && greatest(&material.distortion, 0) > 0.0;
    unused.mark(
        distorts,
        "blend intensity lighting gradient_map additive color_mode",
        "a material that distorts draws no colour",
    );
    unused.mark(distorts || !material.can_be_laid_over(), "half_resolution", NOT_LAID_OVER);
}

fn frames(unused: &mut UnusedSettings, flipbook: &Flipbook) {
    let by_speed = flipbook.speeds.is_some();
    unused.mark(by_speed, "flipbook.frame_rate", "the frames go by speed");
    unused.mark(flipbook.frame_rate > 0.0 && !by_speed, "flipbook.cycles", "the frame rate takes its place");
    let still = (by_speed || flipbook.frame_rate == 0.0) && flipbook.cycles == 0.0;
    unused.mark(still, "flipbook.blend_frames flipbook.speeds", "each particle keeps its first frame");
    unused.mark(flipbook.row_mode != RowMode::Given, "flipbook.row", "no given row is played");
}
