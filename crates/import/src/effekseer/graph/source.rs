//! The nodes and links of an `.efkmat` file.

use std::collections::HashMap;

use serde_json::Value as Json;

use crate::effekseer::read::Bytes;
use crate::error::Found;

const MOST_BYTES: usize = 4 << 20;

pub struct Source {
    nodes: HashMap<u64, Json>,
    /// For a node and one of its inputs, the node and the output that it is linked to.
    links: HashMap<(u64, String), (u64, String)>,
    pub output: u64,
    /// What custom data is when a node sets none.
    custom_data: Json,
    /// What the paths of its textures start with.
    pub folder: String,
}

impl Source {
    /// `written` is its path from the effect.
    pub fn read(file: &[u8], written: &str) -> Found<Self> {
        motefx_effect::check_lfs_pointer(file)?;
        // A version and an id lie between the signature and the chunks.
        let chunks = file.strip_prefix(b"EFKM").and_then(|rest| rest.get(12..)).ok_or("it is not an .efkmat file")?;
        let data = Bytes(chunks).chunk(b"DATA").ok_or("it is cut short, or holds no graph")?;
        if data.len() > MOST_BYTES {
            return Err(format!("its graph is over the limit of {} MiB", MOST_BYTES >> 20));
        }
        let text = String::from_utf8_lossy(data);
        let mut json: Json = serde_json::from_str(text.trim_end_matches('\0'))
            .map_err(|error| format!("its graph is damaged ({error})"))?;
        let id = |id: &Json| id.as_f64().map(|id| id as u64);
        let list = |name: &str| json[name].as_array().into_iter().flatten();
        let end = |link: &Json, side: &str| {
            Some((id(&link[format!("{side}GUID")])?, link[format!("{side}Pin")].as_str()?.to_owned()))
        };
        let links = list("Links").filter_map(|link| end(link, "Input").zip(end(link, "Output"))).collect();
        let nodes = list("Nodes").filter_map(|node| Some((id(&node["GUID"])?, node.clone()))).collect();
        let output = list("Nodes").find(|node| node["Type"] == "Output").and_then(|node| id(&node["GUID"]));
        let folder = written.rfind(['/', '\\']).map_or("", |end| &written[..=end]).to_owned();
        let custom_data = json.get_mut("CustomData").map(Json::take).unwrap_or_default();
        Ok(Self { nodes, links, output: output.ok_or("its graph has no output")?, custom_data, folder })
    }

    fn node(&self, id: u64) -> &Json {
        self.nodes.get(&id).unwrap_or(&Json::Null)
    }

    pub fn kind(&self, node: u64) -> &str {
        self.node(node)["Type"].as_str().unwrap_or("")
    }

    pub fn link(&self, node: u64, input: &str) -> Option<(u64, &str)> {
        self.links.get(&(node, input.to_owned())).map(|(from, output)| (*from, output.as_str()))
    }

    /// A node's properties are known by their order.
    pub fn numbers(&self, node: u64, property: usize) -> [f32; 4] {
        numbers(&self.node(node)["Props"][property])
    }

    pub fn text(&self, node: u64, property: usize) -> &str {
        self.node(node)["Props"][property]["Value"].as_str().unwrap_or("")
    }

    pub fn custom_data(&self, which: usize) -> [f32; 4] {
        numbers(&self.custom_data[which])
    }
}

fn numbers(property: &Json) -> [f32; 4] {
    let number =
        |value: &Json| value.as_f64().or(value.as_bool().map(f64::from)).map(|number| number.clamp(-1e6, 1e6) as f32);
    let single = number(&property["Value"]).unwrap_or(0.0);
    ["Value1", "Value2", "Value3", "Value4"].map(|name| number(&property[name]).unwrap_or(single))
}
