//! An effect's named parameters as Godot's values and properties.

use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyInfo, PropertyUsageFlags};
use motefx_sim::PlayError;
use motefx_sim::motefx_effect::model::{Parameter, ParameterKind};

use super::Player;

/// What the name of a parameter's property begins with.
pub const PREFIX: &str = "parameters/";

impl Player {
    /// A parameter that has its default is not saved with the scene, so that it goes on following the effect's file.
    pub fn properties(&self) -> Vec<PropertyInfo> {
        let listed = |parameter: &Parameter| {
            let is_changed = |value: &Variant| *value != default_value(parameter);
            property(parameter, self.parameters.get(&parameter.name).is_some_and(is_changed))
        };
        self.declared().iter().map(listed).collect()
    }

    /// The parameters that its effect declares.
    fn declared(&self) -> Vec<Parameter> {
        let program = self.file.as_ref().and_then(|file| file.program());
        program.map_or(Vec::new(), |program| program.effect().parameters.clone())
    }

    pub fn default_parameter(&self, name: &str) -> Option<Variant> {
        self.declared().iter().find(|parameter| parameter.name == name).map(default_value)
    }

    pub fn parameter(&self, name: &str) -> Option<Variant> {
        self.parameters.get(name).cloned().or_else(|| self.default_parameter(name))
    }

    /// It keeps a value that comes before its effect does.
    pub fn set_parameter(&mut self, name: &str, value: &Variant) {
        if self.parameters.get(name) == Some(value) {
            return;
        }
        match self.with_play(|play| play.set_parameter(name, &numbers(value))) {
            Some(Err(error)) => self.report(error),
            Some(Ok(())) | None => {
                self.parameters.insert(name.to_owned(), value.clone());
                self.show_change();
            }
        }
    }

    /// A value that is left from another effect is no mistake.
    pub(super) fn pass_parameters(&self) {
        for (name, value) in &self.parameters {
            match self.with_play(|play| play.set_parameter(name, &numbers(value))) {
                None | Some(Ok(()) | Err(PlayError::UnknownParameter(_))) => {}
                Some(Err(error)) => self.report(error),
            }
        }
    }
}

fn property(parameter: &Parameter, is_saved: bool) -> PropertyInfo {
    let name = format!("{PREFIX}{}", parameter.name);
    let property = match &parameter.kind {
        ParameterKind::Number(number) => {
            let hint_string = GString::from(&format!("{},{},0.001", number.min, number.max));
            PropertyInfo::new_export::<f32>(&name)
                .with_hint_info(PropertyHintInfo { hint: PropertyHint::RANGE, hint_string })
        }
        ParameterKind::Vector(_) => PropertyInfo::new_export::<Vector3>(&name),
        ParameterKind::Color(_) => PropertyInfo::new_export::<Color>(&name),
    };
    if is_saved { property } else { PropertyInfo { usage: PropertyUsageFlags::EDITOR, ..property } }
}

fn default_value(parameter: &Parameter) -> Variant {
    match &parameter.kind {
        ParameterKind::Number(number) => number.default.to_variant(),
        ParameterKind::Vector(vector) => Vector3::from_array(vector.default).to_variant(),
        ParameterKind::Color(color) => {
            let [red, green, blue, alpha] = color.default.0;
            Color::from_rgba8(red, green, blue, alpha).to_variant()
        }
    }
}

/// The numbers in a value. There are none if it is of a type that no parameter has.
fn numbers(value: &Variant) -> Vec<f32> {
    match value.get_type() {
        VariantType::INT => vec![value.to::<i64>() as f32],
        VariantType::FLOAT => vec![value.to::<f64>() as f32],
        VariantType::VECTOR2 => vec![value.to::<Vector2>().x, value.to::<Vector2>().y, 0.0],
        VariantType::VECTOR3 => value.to::<Vector3>().to_array().into(),
        VariantType::COLOR => {
            let Color { r, g, b, a } = value.to();
            vec![r, g, b, a]
        }
        _ => Vec::new(),
    }
}
