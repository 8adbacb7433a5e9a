//! Keeps named parameters, and the fields bound to them, in step.

use motefx_effect::model::{Parameter, ParameterKind};
use motefx_effect::param::{Kind, Param, Record, walk};
use motefx_effect::{Effect, Path, limits};

use super::unique_name;

/// Calls `visitor` with the kind and the binding of every value under `record`.
pub fn for_each_binding(record: &mut dyn Record, mut visitor: impl FnMut(Kind, &mut Option<String>)) {
    walk(record, &Path::default(), &mut |_, info, param| match param {
        Param::Value(value) => visitor(info.kind, &mut value.parameter),
        Param::Settings(set) => set.0.iter_mut().for_each(|setting| visitor(setting.kind, &mut setting.parameter)),
        _ => {}
    });
}

/// A parameter that can multiply the field called `name`, unless there is no room for another.
pub fn for_field(parameters: &[Parameter], name: &str, kind: Kind) -> Option<Parameter> {
    let mut parameter = Parameter::default();
    parameter.name = unique_name(name, |name| parameters.iter().any(|other| other.name == name));
    let mut kinds = ParameterKind::VARIANTS.iter().filter_map(|variant| ParameterKind::from_tag(variant.tag));
    parameter.kind = kinds.find(|candidate| candidate.kind() == kind)?;
    (parameters.len() < limits::PARAMETERS).then_some(parameter)
}

/// Repairs an effect whose parameters were `before` until the last edit: names stay distinct, ranges hold their
/// defaults, and bindings follow a renamed parameter.
pub fn reconcile(before: &[Parameter], effect: &mut Effect) {
    let in_place = before.len() <= effect.parameters.len();
    for index in 0..effect.parameters.len() {
        let old = before.get(index).filter(|_| in_place);
        if !in_place || old == Some(&effect.parameters[index]) {
            continue;
        }
        let wanted = Some(effect.parameters[index].name.trim()).filter(|name| !name.is_empty()).unwrap_or("amount");
        let others = || effect.parameters.iter().enumerate().filter(|(other, _)| *other != index);
        let name = unique_name(wanted, |name| others().any(|(_, other)| other.name == name));
        if let Some(old) = old {
            for_each_binding(effect, |_, bound| {
                if bound.as_ref() == Some(&old.name) {
                    *bound = Some(name.clone());
                }
            });
        }
        let parameter = &mut effect.parameters[index];
        parameter.name = name;
        if let (ParameterKind::Number(new), Some(ParameterKind::Number(old))) =
            (&mut parameter.kind, old.map(|old| &old.kind))
        {
            // Whichever of the three was moved pushes the others along.
            if new.min != old.min {
                new.default = new.default.max(new.min);
            } else if new.max != old.max {
                new.default = new.default.min(new.max);
            }
            (new.min, new.max) = (new.min.min(new.default), new.max.max(new.default));
        }
    }
    unbind_strays(effect);
}

/// Clears every binding to a parameter that is gone or does not fit.
pub fn unbind_strays(effect: &mut Effect) {
    let parameters = effect.parameters.clone();
    for_each_binding(effect, |kind, bound| {
        bound.take_if(|name| !parameters.iter().any(|parameter| parameter.name == *name && parameter.kind.fits(kind)));
    });
}
