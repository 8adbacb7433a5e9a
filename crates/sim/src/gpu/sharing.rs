//! Kernels that serve many instances in one dispatch.
//!
//! Such instances each have a part of every buffer, and a layer of workgroups along Z. Kernels are written for one
//! instance, so the form for many is made from their text: `values` becomes that layer's, and each index into a buffer
//! is moved to the instance's part.

use super::{Kernel, Layout, Task};

/// The words before each job's values: where the instance's parts of bindings 2 to 7 begin, in words, and two spare.
pub const JOB_HEADER_WORDS: usize = 8;

const HEADER_MEMBERS: [&str; 6] = ["low.x", "low.y", "low.z", "low.w", "high.x", "high.y"];

impl Layout {
    /// Writes the kernel of a task, for instances that share their buffers. Binding 0 is a storage buffer of jobs.
    pub fn shared_kernel(&self, task: Task) -> Kernel {
        self.kernel_with(task, |body, function| {
            let stores: Vec<_> = body.lines().filter_map(declared_store).collect();
            let (mut starts, mut finding) = (String::new(), String::new());
            for (name, member, words) in &stores {
                starts += &format!("var<private> start_of_{name}: u32;\n");
                finding += &format!("    start_of_{name} = jobs[job_number].{member} / {words}u;\n");
            }
            format!(
                "struct Job {{ low: vec4u, high: vec4u, own: Values }}\n\
                 @group(0) @binding(0) var<storage, read> jobs: array<Job>;\n\
                 var<private> job_number: u32;\n{starts}{}\n@compute @workgroup_size(GROUP_THREADS)\n\
                 fn main(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) group: vec3u) {{\n    \
                 job_number = group.z;\n{finding}    {function}(thread_number(id));\n}}\n",
                for_many(body, &|word| stores.iter().any(|store| store.0 == word))
            )
        })
    }
}

/// The name of the buffer that a line declares at one of bindings 2 to 7, its member of the header, and the words in
/// each of its elements.
fn declared_store(line: &str) -> Option<(&str, &'static str, u32)> {
    let (binding, rest) = line.strip_prefix("@group(0) @binding(")?.split_once(") var<storage, read_write> ")?;
    let (name, kind) = rest.split_once(':')?;
    let member = HEADER_MEMBERS.get(binding.parse::<usize>().ok()?.checked_sub(2)?)?;
    Some((name, member, if kind.contains("vec4") { 4 } else { 1 }))
}

fn for_many(body: &str, is_store: &dyn Fn(&str) -> bool) -> String {
    let in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    // For each open bracket, whether it is a store's.
    let (mut out, mut open) = (String::new(), Vec::new());
    for line in body.lines().filter_map(|line| line.split("//").next()) {
        // Each piece is a word, which may be empty, and the sign after it.
        for piece in line.split_inclusive(|letter| !in_word(letter)) {
            let (word, sign) = piece.split_at(piece.find(|letter| !in_word(letter)).unwrap_or(piece.len()));
            let is_global = !out.ends_with('.');
            out += if is_global && word == "values" { "jobs[job_number].own" } else { word };
            if sign == "]" && open.pop() == Some(true) {
                out.push(')');
            }
            out += sign;
            if sign == "[" {
                open.push(is_global && is_store(word));
                if open.last() == Some(&true) {
                    out.extend(["start_of_", word, " + ("]);
                }
            }
        }
        out.push('\n');
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_values_and_the_indices_of_stores_change() {
        let line = "pool[a[1] | pool[2u]] = values.pool[3] + own.values + old_pool[4]; // values[";
        assert_eq!(
            for_many(line, &|word| word == "pool"),
            "pool[start_of_pool + (a[1] | pool[start_of_pool + (2u)])] = \
             jobs[job_number].own.pool[3] + own.values + old_pool[4]; \n"
        );
    }
}
