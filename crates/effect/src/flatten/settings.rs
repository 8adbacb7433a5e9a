//! Giving a part's parameters their values.

use crate::model::{Parameter, ParameterKind, Setting, Settings};
use crate::param::{Kind, Param, Record, walk};
use crate::{Channel, Components, Path};

/// Keeps the product of the settings of many nested parts finite.
const LARGEST: f32 = 1e15;

/// What a parameter of the kind `from` multiplies each component of a field of the kind `to` by.
fn spread(value: Components, from: Kind, to: Kind) -> Components {
    match (from, to) {
        (Kind::Number, Kind::Color) => [value[0], value[0], value[0], 1.0],
        (Kind::Number, _) => [value[0]; 4],
        _ => value,
    }
}

fn multiply(value: &mut Components, factor: Components) {
    for (component, factor) in value.iter_mut().zip(factor) {
        *component = (*component * factor).clamp(-LARGEST, LARGEST) + 0.0;
    }
}

impl Settings {
    /// The setting of the parameter called `name`.
    pub fn get(&self, name: &str) -> Option<&Setting> {
        self.0.iter().find(|setting| setting.name == name)
    }

    /// What multiplies a field of this kind that is bound to `parameter`: a constant, and perhaps an outer parameter.
    fn factor(&self, parameter: &Parameter, field: Kind) -> (Components, Option<String>) {
        let Some(Setting { kind, value, parameter: outer, .. }) = self.get(&parameter.name) else {
            return (spread(parameter.kind.default_value(), parameter.kind.kind(), field), None);
        };
        let mut value = *value;
        if let (ParameterKind::Number(range), None) = (&parameter.kind, outer) {
            value[0] = value[0].max(range.min).min(range.max);
        }
        (spread(value, *kind, field), outer.clone())
    }

    /// Rewrites whatever in `record` is bound to a part's `parameters`, so that it has these settings and is bound to
    /// the outer effect's parameters instead.
    pub fn apply(&self, parameters: &[Parameter], record: &mut dyn Record) {
        if parameters.is_empty() {
            return;
        }
        let find = |name: &Option<String>| parameters.iter().find(|known| Some(&known.name) == name.as_ref());
        walk(record, &Path::default(), &mut |_, info, param| match param {
            Param::Value(value) => {
                let Some(parameter) = find(&value.parameter) else { return };
                let factor;
                (factor, value.parameter) = self.factor(parameter, info.kind);
                let is_final = value.parameter.is_none();
                for channel in value.channels_mut() {
                    match channel {
                        Channel::Constant(constant) => {
                            multiply(constant, factor);
                            for component in constant.iter_mut().take(info.kind.components()).filter(|_| is_final) {
                                *component = component.clamp(info.limit[0] as f32, info.limit[1] as f32);
                            }
                        }
                        Channel::Keyed(track) => {
                            for key in &mut track.keys {
                                multiply(&mut key.value, factor);
                                key.slope_in.iter_mut().chain(&mut key.slope_out).for_each(|by| multiply(by, factor));
                            }
                        }
                    }
                }
            }
            Param::Settings(settings) => {
                for setting in &mut settings.0 {
                    let Some(parameter) = find(&setting.parameter) else { continue };
                    let kind = if setting.kind == Kind::Number { parameter.kind.kind() } else { setting.kind };
                    let factor;
                    (factor, setting.parameter) = self.factor(parameter, kind);
                    (setting.value, setting.kind) = (spread(setting.value, setting.kind, kind), kind);
                    multiply(&mut setting.value, factor);
                    setting.value[kind.components()..].fill(0.0);
                }
            }
            _ => {}
        });
    }
}
