//! Reads settings with their defaults, and remembers which have been read.

use std::array::from_fn;
use std::cell::{Cell, RefCell};

use glam::Vec3;

use super::Random;
use super::container::Element;
use super::equations::{self, INPUTS};
use crate::report::plain;
use crate::span::Span;

/// Larger numbers are held to this, so that no product of a few overflows.
const LARGEST: f32 = 1e7;

pub struct Document {
    project: Element,
    /// That of the editor which saved it, such as 1.53. It is 0 in the oldest files.
    pub version: f32,
    /// The dynamic inputs, as they were saved.
    pub inputs: [f32; INPUTS],
    equations: Vec<String>,
    /// The first value that could not be read.
    pub fault: RefCell<Option<String>>,
    /// What reading has had to approximate, and the inputs that it has bound, since these were last taken.
    pub approximations: RefCell<Vec<&'static str>>,
    pub bound_inputs: Cell<[bool; INPUTS]>,
}

impl Document {
    pub fn new(project: Element) -> Self {
        let (fault, approximations, bound_inputs) = Default::default();
        let (version, inputs, equations) = Default::default();
        let document = Self { project, version, inputs, equations, fault, approximations, bound_inputs };
        let project = document.project();
        // It is free text, such as 1.53c, 1.6β3 or 1.80.2.
        let mut parts = project.at("ToolVersion").text().split(|letter: char| !letter.is_ascii_digit());
        let version = format!("0{}.{}0", parts.next().unwrap_or(""), parts.next().unwrap_or(""));
        let mut inputs = project.at("Dynamic/Inputs").children().map(|input| input.at("Input").number(0.0));
        let inputs = from_fn(move |_| inputs.next().unwrap_or(0.0));
        let equations = project.at("Dynamic/Equations").children().map(|it| it.at("Code").text().to_owned()).collect();
        Self { version: version.parse().unwrap_or(0.0), inputs, equations, ..document }
    }

    pub fn project(&self) -> Field<'_> {
        Field { element: Some(&self.project), document: self }
    }
}

/// A place in the tree. It may be absent, since Effekseer leaves out what has its default.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    element: Option<&'a Element>,
    pub document: &'a Document,
}

impl<'a> Field<'a> {
    /// What it holds at a path of names with `/` between them.
    pub fn at(self, path: &str) -> Self {
        let child = |element: &'a Element, name: &str| element.children.iter().find(|child| &*child.name == name);
        Self { element: self.element.and_then(|element| path.split('/').try_fold(element, child)), ..self }
    }

    /// Itself or, if it is absent, the place that another version has for it.
    pub fn or(self, other: Self) -> Self {
        if self.exists() {
            other.skip();
            self
        } else {
            other
        }
    }

    pub fn exists(self) -> bool {
        self.element.is_some()
    }

    pub fn name(self) -> &'a str {
        self.element.map_or("", |element| &element.name)
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let children = self.element.map_or(&[][..], |element| &element.children);
        children.iter().map(move |child| Self { element: Some(child), ..self })
    }

    /// Counts it as read, with all that it holds.
    pub fn skip(self) {
        self.element.inspect(|element| element.is_read.set(true));
    }

    pub fn skip_all(self, paths: &[&str]) {
        paths.iter().for_each(|path| self.at(path).skip());
    }

    /// The chosen one of the branches that a mode picks from. Files keep the others, which do nothing.
    pub fn branch(self, names: &[&str], chosen: usize) -> Self {
        let others = names.iter().filter(|&name| Some(name) != names.get(chosen));
        others.for_each(|name| self.at(name).skip());
        names.get(chosen).map_or(Self { element: None, ..self }, |name| self.at(name))
    }

    /// The same, where each branch is beside the mode and is named after it, as in `Outer` and `Outer_Fixed`.
    pub fn mode_beside(self, name: &str, suffixes: &[&str]) -> (usize, Self) {
        let names: Vec<String> = suffixes.iter().map(|suffix| format!("{name}_{suffix}")).collect();
        let mode = self.at(name).choice(0, suffixes.len());
        (mode, self.branch(&names.iter().map(String::as_str).collect::<Vec<_>>(), mode))
    }

    pub fn text(self) -> &'a str {
        self.skip();
        self.element.map_or("", |element| &element.text)
    }

    fn refuse(self, wanted: &str) {
        let message = || format!("{} is \"{}\", which is not {wanted}", plain(self.name()), plain(self.text()));
        self.document.fault.borrow_mut().get_or_insert_with(message);
    }

    fn bare_number(self, default: f32) -> f32 {
        // Early versions wrote the decimal comma of the computer's language.
        match (self.text(), self.text().replace(',', ".").parse::<f32>()) {
            ("", _) => default,
            (_, Ok(number)) if !number.is_nan() => number.clamp(-LARGEST, LARGEST),
            _ => {
                self.refuse("a number");
                default
            }
        }
    }

    pub fn number(self, default: f32) -> f32 {
        self.random(default).span.middle()
    }

    /// One of `count` modes. Any other is reported.
    pub fn choice(self, default: usize, count: usize) -> usize {
        let chosen = self.bare_number(default as f32);
        if (0.0..count as f32).contains(&chosen) {
            return chosen as usize;
        }
        self.element.inspect(|element| element.is_read.set(false));
        default
    }

    pub fn flag(self, default: bool) -> bool {
        match self.text().to_ascii_lowercase().as_str() {
            "" => default,
            "true" => true,
            "false" => false,
            _ => {
                self.refuse("True or False");
                default
            }
        }
    }

    fn span(self, default: f32) -> Span {
        let plain = self.at("Value").bare_number(self.bare_number(default));
        Span::new(self.at("Min").bare_number(plain), self.at("Max").bare_number(plain))
    }

    /// A number, or a range of them.
    pub fn random(self, default: f32) -> Random {
        self.solved([self.span(default)])[0]
    }

    /// Numbers or ranges along X, Y, Z and W.
    pub fn vector<const N: usize>(self, defaults: [f32; N]) -> [Random; N] {
        self.skip();
        self.solved(from_fn(|axis| self.at(["X", "Y", "Z", "W"][axis]).span(defaults[axis])))
    }

    pub fn numbers<const N: usize>(self, defaults: [f32; N]) -> [f32; N] {
        self.vector(defaults).map(|axis| axis.span.middle())
    }

    pub fn point(self, default: Vec3) -> Vec3 {
        self.numbers(default.to_array()).into()
    }

    fn solved<const N: usize>(self, given: [Span; N]) -> [Random; N] {
        let document = self.document;
        let code = |end: &str| {
            let index = self.at(end).or(self.at("DynamicEquation")).text().parse::<usize>().ok()?;
            document.equations.get(index).map(String::as_str)
        };
        let codes = [code("DynamicEquationMin"), code("DynamicEquationMax")];
        if codes == [None; 2] {
            return given.map(Random::from);
        }
        let Some(solved) = equations::solve(codes, given, document.inputs) else {
            self.approximate("a dynamic equation uses time, chance or a step, so its setting is used without it");
            return given.map(Random::from);
        };
        if solved.is_frozen {
            self.approximate("a dynamic equation does more than multiply by an input, so it keeps its saved result");
        }
        for (input, _) in solved.values.iter().filter_map(|value| value.bound) {
            document.bound_inputs.update(|bound| from_fn(|index| bound[index] || index == input));
        }
        solved.values.map(|value| Random { span: value.span.held_to(-LARGEST, LARGEST), ..value })
    }

    pub fn approximate(self, message: &'static str) {
        self.document.approximations.borrow_mut().push(message);
    }

    /// Adds the paths of the settings in it that nothing has read, up to more than a report names.
    pub fn list_unread(self, path: &str, found: &mut Vec<String>) {
        for child in self.children().filter(|child| child.element.is_some_and(|element| !element.is_read.get())) {
            if found.len() >= 100 {
                return;
            }
            let path = format!("{path}{}", plain(child.name()));
            child.list_unread(&format!("{path}/"), found);
            if child.element.is_some_and(|element| !element.text.is_empty()) {
                found.push(path);
            }
        }
    }
}
