//! Expressions.

use naga::{
    BinaryOperator, DerivativeAxis, Expression, Handle, Literal, MathFunction, ScalarKind, TypeInner, UnaryOperator,
};

use super::function::Body;
use super::{Dialect, Printer};

const COMPONENTS: [&str; 4] = ["x", "y", "z", "w"];

impl Body<'_> {
    /// For a place where nothing can bind more tightly, so that it needs no brackets of its own.
    pub fn whole_expression(&self, handle: Handle<Expression>) -> String {
        let text = self.expression(handle);
        let is_operation =
            matches!(self.function.expressions[handle], Expression::Binary { .. } | Expression::Select { .. });
        if is_operation && text.starts_with('(') { text[1..text.len() - 1].to_owned() } else { text }
    }

    pub fn call(&self, name: &str, arguments: impl IntoIterator<Item = Handle<Expression>>) -> String {
        let arguments: Vec<_> = arguments.into_iter().map(|argument| self.whole_expression(argument)).collect();
        format!("{name}({})", arguments.join(", "))
    }

    fn type_of(&self, handle: Handle<Expression>) -> &TypeInner {
        self.info[handle].ty.inner_with(&self.printer.module.types)
    }

    fn is_vector(&self, handle: Handle<Expression>) -> bool {
        matches!(self.type_of(handle), TypeInner::Vector { .. })
    }

    pub fn expression(&self, handle: Handle<Expression>) -> String {
        if let Some(name) = self.values.get(&handle) {
            return name.clone();
        }
        let (printer, module) = (self.printer, self.printer.module);
        let own_type = || printer.resolved_type(&self.info[handle].ty);
        match self.function.expressions[handle] {
            Expression::Override(constant) => format!("MFX_{}", module.overrides[constant].name.as_ref().unwrap()),
            Expression::FunctionArgument(index) => self.arguments[index as usize].clone(),
            Expression::LocalVariable(local) => self.locals[&local].clone(),
            Expression::Load { pointer } => self.expression(pointer),
            Expression::Compose { ref components, .. } => {
                assert!(self.is_vector(handle), "HLSL cannot construct a {}; set its fields", own_type());
                self.call(&own_type(), components.iter().copied())
            }
            Expression::Splat { value, .. } => printer.splat(&own_type(), &self.expression(value)),
            Expression::Swizzle { size, vector, pattern } => {
                let letters: String = pattern[..size as usize].iter().map(|&part| COMPONENTS[part as usize]).collect();
                format!("{}.{letters}", self.expression(vector))
            }
            Expression::AccessIndex { base, index } => self.member(base, index as usize),
            Expression::Unary { op, expr } => {
                let symbol = match op {
                    UnaryOperator::Negate => "-",
                    UnaryOperator::LogicalNot => "!",
                    UnaryOperator::BitwiseNot => "~",
                };
                format!("({symbol}{})", self.expression(expr))
            }
            Expression::Binary { op, left, right } => self.binary(op, left, right),
            Expression::Select { condition, accept, reject } if self.is_vector(condition) => {
                self.call(printer.either("mix", "lerp"), [reject, accept, condition])
            }
            Expression::Select { condition, accept, reject } => {
                let [condition, accept, reject] = [condition, accept, reject].map(|part| self.expression(part));
                format!("({condition} ? {accept} : {reject})")
            }
            Expression::Derivative { axis, expr, .. } => {
                let name = match axis {
                    DerivativeAxis::X => printer.either("dFdx", "ddx"),
                    DerivativeAxis::Y => printer.either("dFdy", "ddy"),
                    DerivativeAxis::Width => "fwidth",
                };
                self.call(name, [expr])
            }
            Expression::Math { fun: MathFunction::Saturate, arg, .. } if printer.dialect == Dialect::Glsl => {
                format!("clamp({}, 0.0, 1.0)", self.whole_expression(arg))
            }
            Expression::Math { fun, arg, arg1, arg2, arg3 } => {
                self.call(&printer.math(fun), [Some(arg), arg1, arg2, arg3].into_iter().flatten())
            }
            Expression::As { expr, convert: Some(_), .. } => self.call(&own_type(), [expr]),
            Expression::As { expr, kind: ScalarKind::Float, convert: None }
                if self.type_of(expr).scalar_kind() == Some(ScalarKind::Uint) =>
            {
                self.call(printer.either("uintBitsToFloat", "asfloat"), [expr])
            }
            ref other => printer.constant(other),
        }
    }

    fn member(&self, base: Handle<Expression>, index: usize) -> String {
        let text = self.expression(base);
        let inner = match self.type_of(base) {
            TypeInner::Pointer { base, .. } => &self.printer.module.types[*base].inner,
            inner => inner,
        };
        match inner {
            TypeInner::Struct { members, .. } => format!("{text}.{}", members[index].name.as_ref().unwrap()),
            TypeInner::Vector { .. } => format!("{text}.{}", COMPONENTS[index]),
            TypeInner::Matrix { .. } => {
                self.printer.either(format!("{text}[{index}]"), format!("transpose({text})[{index}]"))
            }
            other => panic!("the printer cannot index a {other:?}"),
        }
    }

    fn binary(&self, operator: BinaryOperator, left: Handle<Expression>, right: Handle<Expression>) -> String {
        let is_bool = self.type_of(left).scalar_kind() == Some(ScalarKind::Bool);
        let (symbol, on_vectors) = match operator {
            BinaryOperator::Add => ("+", None),
            BinaryOperator::Subtract => ("-", None),
            BinaryOperator::Multiply => ("*", None),
            BinaryOperator::Divide => ("/", None),
            BinaryOperator::Equal => ("==", Some("equal")),
            BinaryOperator::NotEqual => ("!=", Some("notEqual")),
            BinaryOperator::Less => ("<", Some("lessThan")),
            BinaryOperator::LessEqual => ("<=", Some("lessThanEqual")),
            BinaryOperator::Greater => (">", Some("greaterThan")),
            BinaryOperator::GreaterEqual => (">=", Some("greaterThanEqual")),
            BinaryOperator::And => (if is_bool { "&&" } else { "&" }, None),
            BinaryOperator::InclusiveOr => (if is_bool { "||" } else { "|" }, None),
            BinaryOperator::LogicalAnd => ("&&", None),
            BinaryOperator::LogicalOr => ("||", None),
            BinaryOperator::ShiftLeft => ("<<", None),
            BinaryOperator::ShiftRight => (">>", None),
            BinaryOperator::Modulo | BinaryOperator::ExclusiveOr => panic!("the printer has no {operator:?}"),
        };
        let has_matrix = [left, right].iter().any(|&side| matches!(self.type_of(side), TypeInner::Matrix { .. }));
        match (self.printer.dialect, on_vectors) {
            (Dialect::Glsl, Some(name)) if self.is_vector(left) => self.call(name, [left, right]),
            (Dialect::Hlsl, _) if has_matrix && symbol == "*" => self.call("mul", [left, right]),
            _ => format!("({} {symbol} {})", self.expression(left), self.expression(right)),
        }
    }
}

impl Printer<'_> {
    fn splat(self, ty: &str, value: &str) -> String {
        self.either(format!("{ty}({value})"), format!("(({ty}){value})"))
    }

    /// A constant is written out wherever it is used.
    fn constant(self, expression: &Expression) -> String {
        let global = |handle: Handle<Expression>| self.constant(&self.module.global_expressions[handle]);
        match *expression {
            Expression::Literal(Literal::F32(value)) if value < 0.0 => format!("({value:?})"),
            Expression::Literal(Literal::F32(value)) => format!("{value:?}"),
            Expression::Literal(Literal::U32(value)) => format!("{value}u"),
            Expression::Literal(Literal::I32(value)) => format!("({value})"),
            Expression::Literal(Literal::Bool(value)) => value.to_string(),
            Expression::ZeroValue(ty) => self.zero(ty),
            Expression::Constant(constant) => global(self.module.constants[constant].init),
            Expression::Compose { ty, ref components } => {
                let components: Vec<_> = components.iter().copied().map(global).collect();
                format!("{}({})", self.named_type(ty), components.join(", "))
            }
            ref other => panic!("the printer has no {other:?}"),
        }
    }

    fn math(self, function: MathFunction) -> String {
        use MathFunction::*;
        match function {
            Mix => self.either("mix", "lerp").into(),
            Atan2 => self.either("atan", "atan2").into(),
            Fract => self.either("fract", "frac").into(),
            InverseSqrt => self.either("inversesqrt", "rsqrt").into(),
            Abs | Min | Max | Clamp | Saturate | Sign | Floor | Ceil | Step | SmoothStep | Sin | Cos | Tan | Sqrt
            | Pow | Exp | Exp2 | Log | Log2 | Dot | Cross | Length | Distance | Normalize | Reflect => {
                format!("{function:?}").to_lowercase()
            }
            other => panic!("the printer has no {other:?}"),
        }
    }
}
