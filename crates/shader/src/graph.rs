//! Compiles a material graph to a straight list of calls, which `language/graph.rs` prints.
//!
//! A call names only the type of a node, the results of earlier calls and places among the extra rows. So nothing from
//! a file reaches a shader, and graphs that differ only in their values share one.

use motefx_effect::graph::{Analysis, Graph, Input, Node};

use crate::blocks::laid_out_alike;
use crate::texture::{Image, Ramp};
use crate::{Content, Form, Source, Surface};

/// The slots of a graph's images, in order.
pub(crate) const SLOTS: [&str; motefx_effect::limits::GRAPH_IMAGES] =
    ["graph1", "graph2", "graph3", "graph4", "graph5", "graph6"];

/// The bodies of a graph's two functions. In them `%` declares four floats, `$` begins the name of a function and `@`
/// that of a constant.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Calls {
    pub(crate) fragment: String,
    /// It is empty if no vertex is moved.
    pub(crate) vertex: String,
}

/// A graph, with everything that it reads.
#[derive(Default)]
pub(crate) struct Compiled<'a> {
    pub(crate) calls: Calls,
    /// The source of each float of its extra rows.
    pub(crate) sources: Vec<Source<'a>>,
    pub(crate) images: Vec<Image<'a>>,
    pub(crate) ramps: Vec<Ramp>,
}

struct Compiler<'a, 'b> {
    surface: &'b Surface<'a>,
    graph: &'a Graph,
    analysis: Analysis,
    compiled: Compiled<'a>,
    /// How many floats of each row are taken.
    taken: Vec<usize>,
    /// The arguments that are not links, for each node that has been reached. Both stages share them.
    values: Vec<Option<Vec<String>>>,
    /// The stage in hand: whether it is the vertex stage, its calls, and the name of each node's result in it.
    moves: bool,
    body: String,
    results: Vec<Option<String>>,
    count: usize,
}

const PARTS: [&str; 5] = ["xyzw", "x", "xy", "xyz", "xyzw"];
const ANY: [f32; 2] = [-1e6, 1e6];

/// The graph of `surface`, unless it has none, no output or a fault.
pub(crate) fn compile<'a>(surface: &Surface<'a>) -> Option<Compiled<'a>> {
    let graph = surface.material.graph.as_ref()?;
    let (output, analysis, count) = (graph.output()?, graph.analyse(), graph.nodes.len());
    if !analysis.faults.is_empty() {
        return None;
    }
    let (compiled, taken, body, results) = Default::default();
    let values = vec![None; count];
    let mut compiler =
        Compiler { surface, graph, analysis, compiled, taken, values, moves: false, body, results, count };
    let [color, alpha, emission, distortion, offset, max_offset, tinted] = std::array::from_fn(|place| place);
    let call = "node_output(shading_, in_, sheet_";
    compiler.compiled.calls.fragment = compiler.stage(output, call, &[color, alpha, emission, distortion, tinted], "");
    if graph.result("offset").is_some() {
        compiler.moves = true;
        let inverse_scale = format!(", {}.x", compiler.store(Source::PerLength(1.0), 1, 1));
        compiler.compiled.calls.vertex =
            compiler.stage(output, "node_offset(view_", &[offset, max_offset], &inverse_scale);
    }
    Some(compiler.compiled)
}

impl<'a> Compiler<'a, '_> {
    /// The calls that lead to these inputs of the output, and then the one that takes them.
    fn stage(&mut self, output: usize, call: &str, inputs: &[usize], rest: &str) -> String {
        (self.results, self.count) = (vec![None; self.graph.nodes.len()], 0);
        let mut last = format!("\treturn ${call}");
        for &place in inputs {
            last = format!("{last}, {}", self.argument(output, place));
        }
        format!("{}{last}{rest});\n", std::mem::take(&mut self.body))
    }

    fn call(&mut self, call: &str) -> String {
        self.count += 1;
        self.body += &format!("\t%n{}_ = ${call};\n", self.count);
        format!("n{}_", self.count)
    }

    /// Puts a value in the first row that has `room` for it, and returns that row with the value's parts in front.
    fn store(&mut self, source: Source<'a>, room: usize, width: usize) -> String {
        let row = self.taken.iter().position(|taken| taken + room <= 4).unwrap_or_else(|| {
            self.taken.push(0);
            self.compiled.sources.extend([Source::ZERO; 4]);
            self.taken.len() - 1
        });
        let first = self.taken[row];
        self.taken[row] += room;
        self.compiled.sources[4 * row + first] = source;
        if let (Source::Fixed([_, second]), 2) = (source, width) {
            self.compiled.sources[4 * row + first + 1] = Source::number(second);
        }
        let parts = [0, 1, 2, 3].map(|part: usize| (first + part.min(width - 1)) as u8);
        format!("$shading_row(@GRAPH_ROW + {row}u).{}", letters(&parts))
    }

    /// Where an input's value is in the extra rows, or the slot of its image, or the row of its ramp.
    fn value(&mut self, node: &'a Node, place: usize) -> String {
        let (socket, input) = (node.node_type().sockets[place], &node.inputs()[place]);
        let source = match input {
            Input::Link(_) => {
                return socket.implied().map_or("$node_number(0.0)".into(), |field| format!("place_.{field}"));
            }
            Input::Image(asset) => return SLOTS[self.image(node, asset)].into(),
            Input::Ramp(profile) => {
                self.compiled.ramps.push(if socket.is_color() { Ramp::light(profile) } else { Ramp::plain(profile) });
                return format!("@GRAPH_RAMPS_ROW + {}u", 2 * (self.compiled.ramps.len() - 1));
            }
            Input::Flag(_) if !socket.is_passed() => return String::new(),
            Input::Flag(flag) => Source::number(f32::from(*flag)),
            Input::Color(color) => Source::Color(color),
            Input::Number(number) if socket.links => Source::Number(number, ANY),
            Input::Vector(vector) if socket.links => Source::Vector(vector),
            Input::Pair(pair) if socket.links => Source::Fixed(*pair),
            // The settings of these kinds are the ones that follow the emitter or the clock.
            Input::Number(length) => Source::Length(length),
            Input::Vector(point) => Source::Point(point),
            Input::Pair(speeds) => Source::Scroll(*speeds),
            Input::Fixed(speed) => Source::Scroll([-speed, 0.0]),
        };
        self.store(source, input.room(), input.width())
    }

    fn image(&mut self, node: &'a Node, asset: &'a motefx_effect::Asset) -> usize {
        let content = if is_on(node, "data") { Content::Data } else { Content::Straight };
        let image = match node.tag() {
            "sheet_texture" => laid_out_alike(self.surface, asset, content),
            _ => Image {
                asset,
                form: Form::whole(content),
                repeats: ["clamp_u", "clamp_v"].map(|name| !is_on(node, name)),
            },
        };
        let images = &mut self.compiled.images;
        images.iter().position(|known| *known == image).unwrap_or_else(|| {
            images.push(image);
            images.len() - 1
        })
    }

    fn argument(&mut self, index: usize, place: usize) -> String {
        let node = &self.graph.nodes[index];
        let (socket, input) = (node.node_type().sockets[place], &node.inputs()[place]);
        if let Some(wire) = self.analysis.wires[index][place] {
            return format!("{}.{}", self.result(wire.node), letters(&wire.parts[..PARTS[socket.width].len()]));
        }
        if self.values[index].is_none() {
            let linked = self.analysis.wires[index].clone();
            let own = |(place, wire): (usize, &Option<_>)| {
                if wire.is_some() { String::new() } else { self.value(node, place) }
            };
            self.values[index] = Some(linked.iter().enumerate().map(own).collect());
        }
        let value = self.values[index].as_ref().map_or("", |values| &values[place]);
        match input {
            Input::Image(_) | Input::Ramp(_) => value.into(),
            _ => format!("{value}.{}", PARTS[socket.width]),
        }
    }

    /// The name of a node's result, after the calls that work it out.
    fn result(&mut self, index: usize) -> String {
        if let Some(known) = &self.results[index] {
            return known.clone();
        }
        let node = &self.graph.nodes[index];
        let given: Vec<_> = (0..node.inputs().len()).map(|place| self.argument(index, place)).collect();
        let name = match node.tag() {
            "time" => {
                let known = self.values[index].take().unwrap_or_else(|| vec![self.store(Source::Time, 1, 1)]);
                self.values[index].insert(known)[0].clone()
            }
            "main_warp" => "bend_.xyyy".into(),
            tag if given.is_empty() => format!("place_.{tag}"),
            "phase" | "emitter_length" => self.call(&format!("node_number({})", given[0])),
            "emitter_point" => self.call(&format!("node_vector({})", given[0])),
            "gradient" | "curve" => self.call(&format!("ramp({}, {}, place_.random.z)", given[1], given[0])),
            "main_texture" => self.call(&format!("node_main_texture(shading_, in_, bend_, {})", given[0])),
            "texture" | "sheet_texture" => self.sample(node, &given[0], &given[1]),
            tag @ ("dot" | "length" | "distance" | "normalize") => {
                self.call(&format!("node_{tag}({}, {}u)", given.join(", "), self.analysis.working_widths[index]))
            }
            tag => self.call(&format!("node_{tag}({})", given.join(", "))),
        };
        self.results[index].insert(name).clone()
    }

    fn sample(&mut self, node: &Node, uv: &str, slot: &str) -> String {
        let call = if node.tag() == "sheet_texture" {
            let places = self.call(&format!("sheet_places(shading_, in_, bend_, {uv})"));
            let first = format!("$sample_{slot}({places}.xy, sheet_.frame, sheet_.frames)");
            format!("between_frames(sheet_, {first}, $sample_{slot}({places}.zw, sheet_.next_frame, sheet_.frames))")
        } else if self.moves {
            format!("sample_largest_{slot}({uv})")
        } else {
            format!("sample_{slot}({uv}, 0u, 1u)")
        };
        self.call(&if is_on(node, "data") { call } else { format!("straight(${call})") })
    }
}

fn is_on(node: &Node, flag: &str) -> bool {
    matches!(node.input(flag), Some(Input::Flag(true)))
}

fn letters(parts: &[u8]) -> String {
    parts.iter().map(|&part| char::from(b"xyzw"[usize::from(part)])).collect()
}
