//! What a particle's second and later details hold: its custom data, its region of the texture, and a ring's form.

use glam::Vec3;
use motefx_effect::Profile;
use motefx_effect::model::{Emitter, ModuleKind, Region, Ring};
use motefx_effect::param::Kind;
use motefx_shader::DetailRow;

use crate::values::fields::SIGNED;
use crate::values::{Columns, Curve, Fields, Kept};

/// Something that is added to one float of each particle's details, or to four if it is a colour.
#[derive(Clone, Debug)]
pub struct Term {
    /// Its place among the floats.
    pub float: usize,
    pub is_color: bool,
    /// Whether all the particles draw the same random numbers for it.
    pub is_shared: bool,
    pub factor: Option<Kept>,
    /// It is read over life. Without one, the factor multiplies minus the age in seconds.
    pub curve: Option<Curve>,
}

/// The details after the first.
#[derive(Clone, Debug, Default)]
pub struct Extras {
    pub terms: Vec<Term>,
    /// The shares of particles whose region is mirrored along U and V, and what that is drawn for.
    pub flip: [f32; 2],
    pub flip_purpose: u32,
    /// Whether all the particles have one region, as those of a ribbon must.
    pub shares_region: bool,
    /// The particle's own axis that a ribbon twists with.
    pub twist: Option<Vec3>,
    pub has_next_frame: bool,
}

impl Term {
    fn over_life(float: usize, profile: &Profile, fields: &mut Fields<'_>) -> Self {
        Self { float, is_color: false, is_shared: false, factor: None, curve: Some(Curve::new(profile, fields)) }
    }
}

/// The terms of an emitter's custom data modules.
pub fn custom_data(emitter: &Emitter, columns: &mut Columns, fields: &mut Fields<'_>) -> Vec<Term> {
    // Sums round by their order, so the order in the file must not reach them.
    let mut modules: Vec<_> = emitter.active_modules().collect();
    motefx_effect::sort_compactly(&mut modules, |a, b| a.id.cmp(&b.id));
    let mut terms = Vec::new();
    for module in modules {
        if let ModuleKind::CustomData(data) = &module.kind {
            fields.enter(module.id);
            let factor = columns.keep(&data.value, Kind::Number, SIGNED, false, fields.stream("value", 1));
            let float = DetailRow::Custom.float() + data.channel as usize;
            terms.push(Term { factor: Some(factor), ..Term::over_life(float, &data.curve, fields.stream("curve", 2)) });
        }
    }
    terms
}

impl Extras {
    pub fn add_region(&mut self, region: &Region, is_shared: bool, fields: &mut Fields<'_>) {
        let (first, known) = (DetailRow::Region.float(), self.terms.len());
        let curves =
            [("width", &region.width), ("height", &region.height), ("left", &region.left), ("top", &region.top)];
        for (index, (name, profile)) in curves.into_iter().enumerate() {
            self.terms.push(Term::over_life(first + index, profile, fields.stream(name, 30 + index as u32)));
        }
        let scrolls = [("scroll_u", &region.scroll_u), ("scroll_v", &region.scroll_v)];
        for (axis, (name, speed)) in scrolls.into_iter().enumerate() {
            let field = fields.stream(name, 34 + axis as u32).unless_zero(speed, SIGNED);
            let factor = field.map(|field| Kept { field, column: None });
            let term = Term { float: first + 2 + axis, is_color: false, is_shared, factor, curve: None };
            self.terms.extend(factor.map(|_| term));
        }
        self.terms[known..].iter_mut().for_each(|term| term.is_shared = is_shared);
        (self.flip, self.flip_purpose) = (region.flip, fields.stream("flip", 36).take_purpose());
        self.shares_region = is_shared;
    }

    /// Returns the furthest that the ring reaches, in sizes.
    pub fn add_ring(&mut self, ring: &Ring, fields: &mut Fields<'_>) -> f32 {
        use DetailRow::{Form, RingAngles, RingColors, RingEdges};
        let curves = [
            ("inner_radius", 10, &ring.inner_radius, RingEdges.float()),
            ("inner_height", 11, &ring.inner_height, RingEdges.float() + 1),
            ("outer_radius", 12, &ring.outer_radius, RingEdges.float() + 2),
            ("outer_height", 13, &ring.outer_height, RingEdges.float() + 3),
            ("middle", 14, &ring.middle, Form.float()),
            ("middle_radius", 15, &ring.middle_radius, Form.float() + 1),
            ("middle_height", 16, &ring.middle_height, Form.float() + 2),
            ("start_angle", 17, &ring.start_angle, RingAngles.float()),
            ("end_angle", 18, &ring.end_angle, RingAngles.float() + 1),
            ("start_fade", 19, &ring.start_fade, RingAngles.float() + 2),
            ("end_fade", 20, &ring.end_fade, RingAngles.float() + 3),
            ("inner_color", 21, &ring.inner_color, RingColors.float()),
            ("middle_color", 22, &ring.middle_color, RingColors.float() + 4),
            ("outer_color", 23, &ring.outer_color, RingColors.float() + 8),
        ];
        let mut most = [0.0; 14];
        for (&(name, stream, profile, float), most) in curves.iter().zip(&mut most) {
            let term = Term::over_life(float, profile, fields.stream(name, stream));
            *most = term.curve.as_ref().map_or(0.0, Curve::most);
            self.terms.push(Term { is_color: float >= RingColors.float(), ..term });
        }
        let [inner_radius, inner_height, outer_radius, outer_height, _, middle_radius, middle_height, ..] = most;
        let radius = inner_radius.max(outer_radius) + middle_radius;
        Vec3::new(radius, inner_height.max(outer_height) + middle_height, 0.0).length()
    }
}
