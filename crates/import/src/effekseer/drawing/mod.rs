//! What a node draws: sprites, rings, models, ribbons and tracks.

pub mod color;
mod layers;
pub mod material;
mod strips;
pub mod uv;

use motefx_effect::model::{
    Billboard, CornerColors, Corners, Emitter, Faces, Facing, Invisible, Material, MeshRenderer, Renderer, Ring, Sort,
};
use motefx_effect::{Profile, Value};

use self::color::{Tint, WHITE};
use super::Importer;
use super::animation::Animation;
use super::life::Life;
use super::motion::rotation::Shown;
use super::read::Field;

#[derive(Clone, Copy, PartialEq)]
pub enum Geometry {
    Nothing,
    Sprite,
    Ribbon,
    Ring,
    Model,
    Track,
}

pub struct Drawing<'a> {
    pub geometry: Geometry,
    pub facing: Facing,
    /// Whether it faces the camera and keeps its turn about Z.
    rolls: bool,
    node: Field<'a>,
    own: Field<'a>,
}

impl<'a> Drawing<'a> {
    pub fn read(node: Field<'a>) -> Self {
        use Geometry::*;
        let values = node.at("DrawingValues");
        let (kind, is_shown) = (values.at("Type").choice(2, 7), node.at("IsRendered").flag(true));
        let own = values.branch(&["None", "None", "Sprite", "Ribbon", "Ring", "Model", "Track"], kind);
        let geometry = [Nothing, Nothing, Sprite, Ribbon, Ring, Model, Track][if is_shown { kind } else { 0 }];
        let own = if geometry == Ribbon { own.or(values.at("Stripe")) } else { own };
        let billboard = own.at("Billboard").choice(if geometry == Sprite { 0 } else { 2 }, 5);
        let facing = [Facing::Camera, Facing::OwnAxis, Facing::Plane, Facing::Camera, Facing::Velocity][billboard];
        if geometry != Ribbon {
            values.at("Stripe").skip();
        }
        Self { geometry, facing, rolls: billboard == 3, node, own }
    }

    pub fn is_strip(&self) -> bool {
        matches!(self.geometry, Geometry::Ribbon | Geometry::Track)
    }

    pub fn shown_turn(&self, has_children: bool) -> Shown {
        let is_unturned = matches!(self.facing, Facing::Camera | Facing::Velocity) && self.geometry != Geometry::Model;
        match (self.rolls && self.geometry != Geometry::Model, has_children) {
            (true, true) => Shown::RollAndChildren,
            (true, false) => Shown::Roll,
            (false, false) if is_unturned || matches!(self.geometry, Geometry::Nothing | Geometry::Track) => {
                Shown::Nothing
            }
            (false, _) => Shown::All,
        }
    }

    /// How many axes of its scale show.
    pub fn scaled_axes(&self) -> usize {
        match self.geometry {
            Geometry::Nothing | Geometry::Ribbon | Geometry::Track => 1,
            Geometry::Sprite => 2,
            Geometry::Ring | Geometry::Model => 3,
        }
    }

    /// `size` is about how large its particles are.
    pub fn apply(&self, life: &Life, size: f32, emitter: &mut Emitter, importer: &mut Importer<'_, '_>) {
        let (values, own) = (self.node.at("DrawingValues"), self.own);
        if self.geometry == Geometry::Nothing {
            return self.node.skip_all(&["DrawingValues", "RendererCommonValues", layers::VALUES, "DepthValues"]);
        }
        let mut material = material::read(self, life, size, emitter, importer);
        self.order(&mut material);
        color::fades(self.node.at("RendererCommonValues"), life, emitter, &mut importer.job.report);
        let (facing, all) = (self.facing, values.at("ColorAll"));
        let axis = Value::constant(if facing == Facing::Plane { [0.0, 0.0, 1.0] } else { [0.0, 1.0, 0.0] });
        emitter.renderer = match self.geometry {
            Geometry::Nothing => Renderer::None(Invisible::default()),
            Geometry::Sprite => {
                Tint::read(all, own, "ColorAll", life).apply(emitter);
                Renderer::Billboard(sprite(own, make!(Billboard { material, facing, axis })))
            }
            Geometry::Ring => Renderer::Ring(ring(own, make!(Ring { material, facing, axis }), life)),
            Geometry::Model => {
                Tint::read(all, own, "Color", life).apply(emitter);
                material.faces = [Faces::Front, Faces::Back, Faces::Automatic][own.at("Culling").choice(0, 3)];
                if !matches!(facing, Facing::Plane | Facing::Velocity) {
                    importer.job.report.approximated("its model keeps its own angles, where it turned to the camera");
                }
                let (mesh, align) = (importer.model(own), facing == Facing::Velocity);
                Renderer::Mesh(make!(MeshRenderer { mesh, material, align }))
            }
            Geometry::Ribbon => Renderer::Ribbon(strips::ribbon(values, own, material, life, emitter)),
            Geometry::Track => Renderer::Ribbon(strips::track(values, own, material, life, emitter)),
        };
        // What the other kinds of geometry share lies beside the branches.
        let shared = |name: &str| name == "ColorAll" || name == "TextureUVType" || name.starts_with("Trail");
        values.children().filter(|field| shared(field.name())).for_each(Field::skip);
    }

    fn order(&self, material: &mut Material) {
        let depth = self.node.at("DepthValues");
        let by_age = [Sort::Newest, Sort::Oldest][self.own.at("RenderingOrder").choice(0, 2)];
        let (by_depth, priority) = (depth.at("ZSort").choice(0, 3), depth.at("DrawingPriority").number(0.0));
        if material::needs_order(material.blend) && !self.is_strip() {
            material.sort = if by_depth == 0 { by_age } else { Sort::Depth };
            if by_depth == 2 {
                depth.approximate("its furthest particles are drawn first, where its nearest were");
            }
        }
        material.order = priority;
        if depth.at("DepthOffset").number(0.0) != 0.0 {
            depth.approximate("it is drawn where it is, and not shifted towards the camera");
        }
        depth.skip_all(&["IsScaleChangedDependingOnDepthOffset", "IsDepthOffsetChangedDependingOnParticleScale"]);
        if depth.at("DepthClipping/Infinite").flag(true) {
            depth.at("DepthClipping").skip();
        }
    }
}

fn sprite(own: Field<'_>, mut sprite: Billboard) -> Billboard {
    const CORNERS: [(&str, [f32; 2]); 4] =
        [("UL", [-0.5, 0.5]), ("UR", [0.5, 0.5]), ("LL", [-0.5, -0.5]), ("LR", [0.5, -0.5])];
    let offsets = CORNERS.map(|(name, usual)| {
        let [x, y] = own.at(&format!("Position_Fixed_{name}")).numbers(usual);
        [x - usual[0], y - usual[1]]
    });
    if own.at("Position").choice(0, 2) == 1 {
        let [top_left, top_right, bottom_left, bottom_right] = offsets;
        if offsets.iter().all(|&[x, y]| (x - top_left[0]).abs() + (y - top_left[1]).abs() < 1e-5) {
            sprite.pivot = top_left.map(|offset| -offset);
        } else {
            sprite.corners = Some(make!(Corners { top_left, top_right, bottom_left, bottom_right }));
        }
    }
    let colors = CORNERS.map(|(name, _)| color::fixed(own.at(&format!("Color_Fixed_{name}")), WHITE));
    if own.at("Color").choice(0, 2) == 1 {
        tint_corners(colors, &mut sprite.material);
    }
    sprite
}

/// The colours are those of the top left, top right, bottom left and bottom right.
fn tint_corners(colors: [motefx_effect::Components; 4], material: &mut Material) {
    let [top_left, top_right, bottom_left, bottom_right] = colors.map(Value::constant);
    let corners = make!(CornerColors { top_left, top_right, bottom_left, bottom_right });
    material.corner_colors = (colors != [WHITE; 4]).then_some(corners);
}

fn ring(own: Field<'_>, mut ring: Ring, life: &Life) -> Ring {
    let circle = |name: &str, radius: f32| {
        let (mode, field) = own.mode_beside(name, &["Fixed", "PVA", "Easing"]);
        let animations = match mode {
            0 => Animation::fixed(field.at("Location"), [radius, 0.0]),
            1 => Animation::moving(field, "Location", [radius, 0.0]),
            _ => Animation::eased(field, [0.0; 2], life),
        };
        animations.map(|animation| animation.profile(life))
    };
    let number = |holder: Field<'_>, name: &str, default: f32| {
        let (mode, field) = holder.mode_beside(name, &["Fixed", "Random", "Easing"]);
        let [animation] =
            if mode < 2 { Animation::fixed(field, [default]) } else { Animation::eased(field, [default], life) };
        animation.band(life)
    };
    ring.segments = own.at("VertexCount").number(16.0) as u32;
    [ring.outer_radius, ring.outer_height] = circle("Outer", 2.0);
    [ring.inner_radius, ring.inner_height] = circle("Inner", 1.0);
    ring.middle = number(own, "CenterRatio", 0.5).profile();
    [ring.outer_color, ring.middle_color, ring.inner_color] = [("Outer", 0.0), ("Center", 1.0), ("Inner", 0.0)]
        .map(|(name, alpha)| Tint::beside(own, &format!("{name}Color"), [1.0, 1.0, 1.0, alpha], life).profile());

    let (width, shape) = (number(own, "ViewingAngle", 360.0), own.at("RingShape"));
    let crescent = shape.branch(&["Donut", "Crescent"], shape.at("Type").choice(0, 2));
    if shape.at("Type").choice(0, 2) == 1 {
        ring.start_angle = number(crescent, "StartingAngle", 0.0).profile();
        ring.end_angle = number(crescent, "EndingAngle", 360.0).profile();
        [ring.start_fade, ring.end_fade] =
            ["StartingFade", "EndingFade"].map(|name| Profile::flat(crescent.at(name).number(0.0)));
    } else if own.document.version < 1.5 && (width.changes() || width.at(0.0).low < 360.0) {
        [ring.start_angle, ring.end_angle] = [-0.5, 0.5].map(|side| {
            let mut angle = width.clone().profile();
            angle.tracks_mut().for_each(|track| *track = crate::curves::rescaled(track, side, 270.0));
            angle
        });
    }
    ring
}
