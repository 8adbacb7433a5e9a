//! Prints a graph's calls. The languages differ only in how they begin a function, a variable and a name.

use super::Language;
use crate::graph::SLOTS;
use crate::{Content, LayerShader, Texels};

/// What a language needs for a graph.
#[derive(Debug)]
pub(super) struct Syntax {
    /// The first lines of `painted` and of `graph_offset`, up to the name of the variable that holds their `Place`.
    pub(super) heads: [&'static str; 2],
    /// What takes the place of `%`, `$` and `@` in the calls.
    pub(super) marks: [&'static str; 3],
    /// `graph_offset` for a layer that has none.
    pub(super) no_offset: &'static str,
}

impl LayerShader {
    /// `painted`, which takes the place of a layered material's own, and what it calls.
    pub(super) fn graph_fragment(&self, language: &Language) -> String {
        let mut text = String::from(language.sources.pixel_nodes);
        for (slot, index, _) in self.graph_images() {
            text += &(language.sample_image)(slot, index);
        }
        text + &print(language, 0, "fragment_.front, fragment_.scene_distance", &self.graph.fragment)
    }

    /// `graph_offset`, which every shape's last step calls.
    pub(super) fn graph_vertex(&self, language: &Language) -> String {
        if self.graph.vertex.is_empty() {
            return language.graph.no_offset.into();
        }
        let mut text = String::new();
        for (slot, index, is_color) in self.graph_images() {
            text += &(language.sample_largest)(&format!("largest_{slot}"), index, is_color);
        }
        text + &print(language, 1, "true, 1e6", &self.graph.vertex)
    }

    /// Each slot that the calls name, with its place among the textures and whether it holds colour.
    fn graph_images(&self) -> impl Iterator<Item = (&'static str, Option<usize>, bool)> {
        let is_named = |slot: &&str| self.graph.fragment.contains(slot) || self.graph.vertex.contains(slot);
        SLOTS.into_iter().filter(is_named).map(|slot| {
            let index = self.textures.iter().position(|texture| texture.slot == slot);
            let is_color =
                |at: usize| matches!(self.textures[at].texels, Texels::Image(_, form) if form.content != Content::Data);
            (slot, index, index.is_some_and(is_color))
        })
    }
}

fn print(language: &Language, stage: usize, known: &str, calls: &str) -> String {
    let Syntax { heads, marks, .. } = &language.graph;
    let text = format!("{} place_ = $place_at(view_, in_, {known});\n{calls}}}\n", heads[stage]);
    ["%", "$", "@"].into_iter().zip(marks).fold(text, |text, (mark, own)| text.replace(mark, own))
}
