//! What effects take from the rest of the scene: its cameras, its light and its fog.

use std::cell::RefCell;

use godot::classes::camera_3d::ProjectionType;
use godot::classes::environment::{AmbientSource, FogMode};
use godot::classes::{
    Camera3D, DirectionalLight3D, EditorInterface, Engine, Environment, RenderingServer, Viewport, World3D,
};
use godot::prelude::*;
use motefx_sim::{View, Viewer};

use crate::place::{PIXELS_PER_METRE, from_canvas};

thread_local! {
    /// The viewports and the suns in the tree, with the root first.
    static WATCHED: RefCell<Vec<InstanceId>> = RefCell::default();
}

/// Notes the viewports and suns that are in the tree already.
pub fn note_all(root: &Gd<Node>) {
    note(root);
    for class in ["Viewport", "DirectionalLight3D"] {
        root.find_children_ex("*").type_(class).owned(false).done().iter_shared().for_each(|node| note(&node));
    }
}

pub fn shut_down() {
    WATCHED.take();
}

/// Notes a node if it is a viewport or a sun, since Godot lists neither.
pub fn note(node: &Gd<Node>) {
    let is_sun = node.clone().try_cast::<DirectionalLight3D>().is_ok();
    // The editor has hundreds of windows, and names its own camera.
    if is_sun || node.clone().try_cast::<Viewport>().is_ok() && !Engine::singleton().is_editor_hint() {
        WATCHED.with_borrow_mut(|watched| {
            watched.retain(|&id| id.lookup_validity() && id != node.instance_id());
            watched.push(node.instance_id());
        });
    }
}

fn watched<T: Inherits<Node>>() -> Vec<Gd<T>> {
    WATCHED.with_borrow(|watched| {
        let nodes = watched.iter().filter_map(|&id| Gd::<Node>::try_from_instance_id(id).ok());
        nodes.filter(|node| node.is_inside_tree()).filter_map(|node| node.try_cast().ok()).collect()
    })
}

/// Whether a viewport's 2D colours are linear light rather than sRGB.
pub fn has_linear_canvas(viewport: &Gd<Viewport>) -> bool {
    viewport.is_using_hdr_2d() && RenderingServer::singleton().get_rendering_device().is_some()
}

/// The cameras that look at a world.
#[derive(Default)]
pub struct Sight {
    /// It is empty where nothing is to be culled.
    pub viewers: Vec<Viewer>,
    /// The main camera, which particles are sorted for.
    pub camera: Option<Gd<Camera3D>>,
    pub view: View,
}

impl Sight {
    pub fn look_at_world(&mut self, world: &Gd<World3D>) {
        self.viewers.clear();
        self.camera = None;
        let mut can_cull = true;
        if Engine::singleton().is_editor_hint() {
            self.camera = EditorInterface::singleton().get_editor_viewport_3d().and_then(|view| view.get_camera_3d());
        }
        for viewport in watched::<Viewport>().iter().filter(|viewport| viewport.find_world_3d().as_ref() == Some(world))
        {
            let Some(camera) = viewport.get_camera_3d() else { continue };
            let place = camera.get_camera_transform();
            let viewer =
                viewer(place.origin, camera.get_camera_projection() * Projection::from(place.affine_inverse()));
            self.viewers.push(viewer.with_layers(camera.get_cull_mask()));
            self.camera.get_or_insert(camera);
            // A headset's eyes see more than its camera tells.
            can_cull &= !viewport.is_using_xr();
        }
        if !can_cull {
            self.viewers.clear();
        }
        if let Some(place) = self.camera.as_ref().map(|camera| camera.get_camera_transform()) {
            self.view = View::new(place.origin.to_array(), (-place.basis.col_c()).to_array());
            self.view.perspective =
                self.camera.as_ref().map(|camera| camera.get_projection() != ProjectionType::ORTHOGONAL);
        }
    }

    /// No viewport has a `CanvasLayer`'s canvas as its own, so nothing is culled there.
    pub fn look_at_canvas(&mut self, canvas: Rid) {
        self.viewers.clear();
        for viewport in watched::<Viewport>() {
            let (shown, to_screen) = (viewport.get_visible_rect(), viewport.get_canvas_transform());
            let shows_it = viewport.find_world_2d().is_some_and(|world| world.get_canvas() == canvas);
            if shows_it && to_screen.determinant().is_normal() {
                let to_canvas = to_screen.affine_inverse();
                let corners = [shown.position, Vector2::new(shown.position.x, shown.end().y)];
                let middle = to_canvas * shown.center();
                let reach = corners.map(|corner| (to_canvas * corner - middle).abs());
                let half = reach[0].coord_max(reach[1]) / PIXELS_PER_METRE;
                let middle = from_canvas(middle);
                let scale = Vector3::new(1.0 / half.x, 1.0 / half.y, 0.0);
                self.view.position = middle.to_array();
                self.viewers.push(viewer(middle, Transform3D::new(Basis::from_scale(scale), -middle * scale).into()));
            }
        }
    }
}

fn viewer(position: Vector3, clip_from_world: Projection) -> Viewer {
    Viewer::new(position.to_array(), clip_from_world.cols.map(|column| column.to_array()))
}

/// The shaders' uniforms for light and fog. One that is absent has the shader's default, which is the editor's.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Lighting {
    direction: Option<Vector3>,
    color: Option<Vector3>,
    ambient: Option<Vector3>,
    /// The density for each metre, and then the height and the density of height fog.
    fog_density: Option<Vector3>,
    /// Where depth fog begins and ends, its curve and its greatest share.
    fog_depth: Option<Vector4>,
}

impl Lighting {
    pub fn of(world: &Gd<World3D>, camera: Option<&Gd<Camera3D>>) -> Self {
        let mut lighting = Self::default();
        let environment = camera.and_then(|camera| camera.get_environment());
        if let Some(environment) = environment.or(world.get_environment()).or(world.get_fallback_environment()) {
            lighting.take_environment(&environment);
        }
        let suns = watched::<DirectionalLight3D>();
        let shines =
            |sun: &&Gd<DirectionalLight3D>| sun.is_visible_in_tree() && sun.get_world_3d().as_ref() == Some(world);
        if let Some(sun) = suns.iter().find(shines) {
            lighting.direction = Some(sun.get_global_transform().basis.col_c());
            lighting.color = Some(light(sun.get_color(), sun.get_param(godot::classes::light_3d::Param::ENERGY)));
        }
        lighting
    }

    fn take_environment(&mut self, environment: &Gd<Environment>) {
        if environment.get_ambient_source() == AmbientSource::COLOR {
            self.ambient = Some(light(environment.get_ambient_light_color(), environment.get_ambient_light_energy()));
            self.color = Some(Vector3::ZERO);
        } else if environment.get_ambient_source() == AmbientSource::DISABLED {
            (self.ambient, self.color) = (Some(Vector3::ZERO), Some(Vector3::ZERO));
        }
        let mut density = Vector3::ZERO;
        if environment.is_fog_enabled() {
            density = Vector3::new(0.0, environment.get_fog_height(), environment.get_fog_height_density());
            if environment.get_fog_mode() == FogMode::DEPTH {
                let (begin, end) = (environment.get_fog_depth_begin(), environment.get_fog_depth_end());
                self.fog_depth =
                    Some(Vector4::new(begin, end, environment.get_fog_depth_curve(), environment.get_fog_density()));
            } else {
                density.x = environment.get_fog_density();
            }
        }
        let has_volumes = || RenderingServer::singleton().get_current_rendering_method() == "forward_plus";
        if environment.is_volumetric_fog_enabled() && has_volumes() {
            density.x += environment.get_volumetric_fog_density();
        }
        self.fog_density = Some(density);
    }

    pub fn uniforms(&self) -> [(&'static str, Variant); 5] {
        fn value(value: Option<impl ToGodot>) -> Variant {
            value.map_or(Variant::nil(), |value| value.to_variant())
        }
        [
            ("light_direction", value(self.direction)),
            ("light_color", value(self.color)),
            ("ambient", value(self.ambient)),
            ("fog_density", value(self.fog_density)),
            ("fog_depth", value(self.fog_depth)),
        ]
    }
}

fn light(color: Color, energy: f32) -> Vector3 {
    let Color { r, g, b, .. } = color.srgb_to_linear();
    Vector3::new(r, g, b) * energy
}
