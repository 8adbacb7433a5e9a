//! Values of one to four numbers, which Effekseer widens and narrows wherever they meet.

use motefx_assets::graph::GraphBuilder;
use motefx_effect::Value;
use motefx_effect::graph::Input;

/// One number of a value.
#[derive(Clone, PartialEq)]
pub enum Part {
    Constant(f32),
    /// A node, how many numbers it gives, and which of them this is.
    Of(String, usize, usize),
}

#[derive(Clone)]
pub struct Term(pub Vec<Part>);

impl Term {
    pub fn constant(numbers: &[f32]) -> Self {
        Self(numbers.iter().map(|&number| Part::Constant(number)).collect())
    }

    pub fn width(&self) -> usize {
        self.0.len()
    }

    /// One number fills every place. Anything else is cut short, or padded with zeros.
    pub fn resized(&self, width: usize) -> Self {
        let filler = if let [only] = &self.0[..] { only.clone() } else { Part::Constant(0.0) };
        Self((0..width).map(|index| self.0.get(index).unwrap_or(&filler).clone()).collect())
    }

    pub fn picked(&self, places: impl IntoIterator<Item = usize>) -> Self {
        let whole = self.resized(4);
        let picked: Vec<Part> = places.into_iter().map(|place| whole.0[place].clone()).collect();
        if picked.is_empty() { Self::constant(&[0.0]) } else { Self(picked) }
    }

    pub fn then(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self.0.truncate(4);
        self
    }
}

#[derive(Default)]
pub struct Builder {
    pub graph: GraphBuilder,
    pub nodes: usize,
}

impl Builder {
    pub fn with_inputs(&mut self, tag: &str, inputs: Vec<Input>, width: usize) -> Term {
        self.nodes += 1;
        let link = if inputs.is_empty() { self.graph.input(tag) } else { self.graph.node(tag, inputs) };
        let name = link.target().map_or("", |(name, _)| name);
        Term((0..width).map(|index| Part::Of(name.to_owned(), width, index)).collect())
    }

    /// A node that gives `width` numbers.
    pub fn node(&mut self, tag: &str, terms: &[&Term], width: usize) -> Term {
        let inputs = terms.iter().map(|term| self.input(term)).collect();
        self.with_inputs(tag, inputs, width)
    }

    /// A node that works on each number by itself.
    pub fn each(&mut self, tag: &str, terms: &[&Term]) -> Term {
        let width = terms.iter().map(|term| term.width()).max().unwrap_or(1);
        let terms: Vec<Term> =
            terms.iter().map(|term| term.resized(if term.width() == 1 { 1 } else { width })).collect();
        self.node(tag, &terms.iter().collect::<Vec<_>>(), width)
    }

    /// `offset + factor * term`, with no node for what changes nothing.
    pub fn scaled(&mut self, term: &Term, factor: &Term, offset: &Term) -> Term {
        let is = |term: &Term, number: f32| term.0.iter().all(|part| *part == Part::Constant(number));
        let product = if is(factor, 1.0) { term.clone() } else { self.each("multiply", &[term, factor]) };
        if is(offset, 0.0) { product } else { self.each("add", &[&product, offset]) }
    }

    pub fn input(&mut self, term: &Term) -> Input {
        use Part::{Constant, Of};
        match &term.0[..] {
            &[Constant(number)] => Input::number(number),
            &[Constant(x), Constant(y)] => Input::Pair([x, y]),
            &[Constant(x), Constant(y), Constant(z)] => Input::Vector(Value::constant([x, y, z])),
            parts @ [Of(name, width, _), ..]
                if parts.iter().all(|part| matches!(part, Of(other, ..) if other == name)) =>
            {
                let letter = |part: &Part| if let Of(_, _, index) = part { ['x', 'y', 'z', 'w'][*index] } else { 'x' };
                let letters: String = parts.iter().map(letter).collect();
                Input::link(if letters == "xyzw"[..*width] { name.clone() } else { format!("{name}.{letters}") })
            }
            parts => {
                let singles: Vec<Term> = parts.iter().map(|part| Term(vec![part.clone()])).collect();
                let (tag, width) = if parts.len() == 2 { ("pair", 2) } else { ("combine", 4) };
                let joined = self.node(tag, &singles.iter().collect::<Vec<_>>(), width);
                self.input(&joined.resized(parts.len()))
            }
        }
    }
}
