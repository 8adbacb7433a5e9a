//! One node, and what each of its inputs is given.

use super::types::{NODE_TYPES, VARIANTS};
use super::{NodeType, Socket};
use crate::param::{Choice, Info, Param, Record, Sealed, Unit, Variant, field, number};
use crate::problem::excerpt;
use crate::{Asset, Profile, Value};

/// What one input of a node is given.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    /// Another node's result by its name, or parts of it as in `noise.x` or `photo.rgb`. Empty, it is given nothing.
    Link(String),
    /// A number, which can be keyed or bound.
    Number(Value),
    /// Two numbers.
    Pair([f32; 2]),
    /// Three numbers, which can be keyed or bound.
    Vector(Value),
    /// A colour, which can be keyed or bound. Nodes are given it in linear light.
    Color(Value),
    /// A speed that is a setting.
    Fixed(f32),
    /// A setting that is on or off.
    Flag(bool),
    /// An image.
    Image(Asset),
    /// A curve or a gradient.
    Ramp(Profile),
}

impl Input {
    /// A link to the node of this name, or to parts of its result.
    pub fn link(target: impl Into<String>) -> Self {
        Self::Link(target.into())
    }

    /// A number that never changes.
    pub fn number(value: f32) -> Self {
        Self::Number(Value::constant(value))
    }

    /// Whether it is given nothing.
    pub fn is_open(&self) -> bool {
        matches!(self, Self::Link(target) if target.is_empty())
    }

    /// The name of the node that it is linked to, and the letters of the parts that it takes.
    pub fn target(&self) -> Option<(&str, &str)> {
        let Self::Link(target) = self else { return None };
        (!target.is_empty()).then(|| target.split_once('.').unwrap_or((target, "")))
    }

    /// How many numbers it holds for the shader.
    pub fn width(&self) -> usize {
        match self {
            Self::Link(_) | Self::Image(_) | Self::Ramp(_) => 0,
            Self::Number(_) | Self::Fixed(_) | Self::Flag(_) => 1,
            Self::Pair(_) => 2,
            Self::Vector(_) => 3,
            Self::Color(_) => 4,
        }
    }

    /// How many floats it takes among the shader's values. A vector takes the room of a colour, and a speed two.
    pub fn room(&self) -> usize {
        if let Self::Fixed(_) = self { 2 } else { [0, 1, 2, 4, 4][self.width()] }
    }

    /// It as a parameter, with the description that fits it.
    pub fn as_param(&mut self, socket: &'static Socket) -> (&'static Info, Param<'_>) {
        let [plain, number, vector, color] = &socket.infos;
        match self {
            Self::Link(target) => (plain, Param::Text(target)),
            Self::Number(value) => (number, Param::Value(value)),
            Self::Pair(pair) => (plain, Param::Numbers(pair)),
            Self::Vector(value) => (vector, Param::Value(value)),
            Self::Color(value) => (color, Param::Value(value)),
            Self::Fixed(value) => (plain, Param::Numbers(std::slice::from_mut(value))),
            Self::Flag(flag) => (plain, Param::Flag(flag)),
            Self::Image(image) => (plain, Param::Asset(image)),
            Self::Ramp(profile) => (plain, Param::Profile(profile)),
        }
    }
}

/// One step of a [`Graph`](super::Graph).
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// What other nodes call it.
    pub name: String,
    /// Where the editor shows it.
    pub at: [f32; 2],
    /// Its place in `NODE_TYPES`.
    kind: usize,
    inputs: Vec<Input>,
}

impl Default for Node {
    fn default() -> Self {
        Self::of_kind(0, "")
    }
}

impl Node {
    /// A node of the type that is saved as `tag`, with its defaults.
    pub fn new(tag: &str, name: &str) -> Option<Self> {
        VARIANTS.iter().position(|variant| variant.tag == tag).map(|kind| Self::of_kind(kind, name))
    }

    fn of_kind(kind: usize, name: &str) -> Self {
        let inputs = NODE_TYPES[kind].sockets.iter().map(|socket| socket.initial()).collect();
        Self { name: name.to_owned(), at: [0.0; 2], kind, inputs }
    }

    /// What it does.
    pub fn node_type(&self) -> &'static NodeType {
        &NODE_TYPES[self.kind]
    }

    /// The value of its `"type"` key.
    pub fn tag(&self) -> &'static str {
        self.node_type().variant.tag
    }

    /// What a message calls it.
    pub fn label(&self) -> String {
        excerpt(if self.name.is_empty() { self.tag() } else { &self.name })
    }

    /// What it is given, in the order of its type's sockets.
    pub fn inputs(&self) -> &[Input] {
        &self.inputs
    }

    /// The same, to change.
    pub fn inputs_mut(&mut self) -> &mut [Input] {
        &mut self.inputs
    }

    /// What the input called `name` is given, if it has one of that name.
    pub fn input(&self, name: &str) -> Option<&Input> {
        self.place_of(name).map(|place| &self.inputs[place])
    }

    /// The same node with `input` given to the input called `name`, if it has one of that name.
    #[must_use]
    pub fn with(mut self, name: &str, input: Input) -> Self {
        if let Some(place) = self.place_of(name) {
            self.inputs[place] = input;
        }
        self
    }

    /// Whether `wanted` accepts its type, or that of a node that one of its open inputs stands for.
    pub(super) fn reads(&self, wanted: impl Fn(&str) -> bool) -> bool {
        let mut sockets = self.node_type().sockets.iter().zip(&self.inputs);
        wanted(self.tag()) || sockets.any(|(socket, input)| input.is_open() && socket.implied().is_some_and(&wanted))
    }

    fn place_of(&self, name: &str) -> Option<usize> {
        self.node_type().sockets.iter().position(|socket| socket.name() == name)
    }
}

impl Sealed for Node {}

impl Record for Node {
    fn doc(&self) -> &'static str {
        self.node_type().variant.doc
    }

    fn visit(&mut self, visitor: &mut dyn FnMut(&'static Info, Param<'_>)) {
        static NAME: Info = field().named("name", "What other nodes call it.");
        static AT: Info = number(Unit::NONE, -1e3, 1e3).internal().named("at", "Where the editor shows it.");
        visitor(&NAME, Param::Text(&mut self.name));
        for (socket, input) in self.node_type().sockets.iter().zip(&mut self.inputs) {
            let (info, param) = input.as_param(socket);
            visitor(info, param);
        }
        visitor(&AT, Param::Numbers(&mut self.at));
    }

    fn is_default(&self, name: &str) -> bool {
        crate::param::only_for_editing();
        match self.place_of(name) {
            Some(place) => self.inputs[place] == self.node_type().sockets[place].initial(),
            None => name == "name" && self.name.is_empty() || name == "at" && self.at == [0.0; 2],
        }
    }

    fn reset(&mut self, name: &str) {
        crate::param::only_for_editing();
        match self.place_of(name) {
            Some(place) => self.inputs[place] = self.node_type().sockets[place].initial(),
            None if name == "name" => self.name.clear(),
            None if name == "at" => self.at = [0.0; 2],
            None => {}
        }
    }

    fn reset_all(&mut self) {
        if let Some(fresh) = Self::new(self.tag(), "") {
            *self = fresh;
        }
    }

    fn as_choice(&mut self) -> Option<&mut dyn Choice> {
        Some(self)
    }

    fn as_node(&mut self) -> Option<&mut Node> {
        Some(self)
    }
}

impl Choice for Node {
    fn variants(&self) -> &'static [Variant] {
        VARIANTS
    }

    fn selected(&self) -> &'static str {
        self.tag()
    }

    fn select(&mut self, tag: &str) -> bool {
        tag == self.tag() || Self::new(tag, &self.name).map(|chosen| *self = Self { at: self.at, ..chosen }).is_some()
    }
}
