//! A particle's own scale.

use motefx_effect::Profile;
use motefx_effect::model::{Emitter, ModuleKind, SizeAxis, SizeOverLife};

use crate::effekseer::animation::Animation;
use crate::effekseer::life::Life;
use crate::effekseer::read::{Field, Random, vector_value};

/// One animation for all axes, or one for each of the first few.
pub struct Scale(Vec<Animation>);

impl Scale {
    /// Only the first `axes` matter: a flat quad has no depth.
    pub fn read(node: Field<'_>, axes: usize, life: &Life) -> Self {
        const MODES: [&str; 7] = ["Fixed", "PVA", "Easing", "SinglePVA", "SingleEasing", "FCurve", "SingleFCurve"];
        let values = node.at("ScalingValues");
        let mode = values.at("Type").choice(0, MODES.len());
        let field = values.branch(&MODES, mode);
        let mut each: Vec<Animation> = match mode {
            0 => Animation::fixed(field.at("Scale"), [1.0; 3]).into(),
            1 => Animation::moving(field, "Scale", [1.0; 3]).into(),
            2 => Animation::eased(field, [1.0; 3], life).into(),
            3 => Animation::moving(field, "Scale", [1.0]).into(),
            4 => Animation::eased(field, [1.0], life).into(),
            5 => Animation::keyed(field, ["X", "Y", "Z"], 1.0, life).into(),
            _ => Animation::keyed(field, ["S"], 1.0, life).into(),
        };
        each.truncate(axes.max(1));
        let is_random = each[0].draws().iter().any(|draw| draw.span.varies());
        if !is_random && each.iter().all(|axis| *axis == each[0]) {
            each.truncate(1);
        }
        Self(each)
    }

    pub fn is_even(&self) -> bool {
        self.0.len() == 1
    }

    /// The scale of every particle along every axis, if there is just one.
    pub fn constant(&self) -> Option<f32> {
        self.0[0].constant().filter(|_| self.is_even())
    }

    pub fn changes(&self) -> bool {
        self.0.iter().any(|axis| axis.steady().is_none())
    }

    /// Its mean along X.
    pub fn typical(&self, life: &Life) -> f32 {
        self.0[0].band(life).mean().middle().abs()
    }

    pub fn apply(&self, life: &Life, emitter: &mut Emitter) {
        let mut steady = [Random::exactly(1.0); 3];
        for (index, animation) in self.0.iter().enumerate() {
            // Only a module can mirror.
            if let Some(size) = animation.steady().filter(|size| size.span.low >= 0.0) {
                steady[index] = size;
                continue;
            }
            let axis = if self.is_even() { SizeAxis::All } else { [SizeAxis::X, SizeAxis::Y, SizeAxis::Z][index] };
            let mut module = make!(SizeOverLife { axis, curve: Profile::flat(1.0) });
            match animation {
                &Animation::Moving { start, velocity, acceleration } => {
                    (module.high, module.growth) = (start.into(), velocity.into());
                    module.acceleration = acceleration.into();
                }
                Animation::Eased { start, end, curve } => {
                    (module.low, module.high, module.curve) = ((*start).into(), (*end).into(), curve.clone().into());
                }
                Animation::Keyed { .. } => module.curve = animation.profile(life),
            }
            emitter.modules.push(ModuleKind::SizeOverLife(module).into());
        }
        if self.is_even() {
            emitter.size = steady[0].into();
        } else {
            emitter.size_axes = vector_value(steady);
        }
    }
}
