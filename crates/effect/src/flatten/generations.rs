//! Chains of sub-emitters.

use super::FlatEmitter;
use crate::problem::excerpt;
use crate::{Problem, limits};

/// Gives each emitter its generation. It fails on a cycle, or on too long a chain.
pub(super) fn count(emitters: &mut [FlatEmitter]) -> Result<(), Problem> {
    (0..emitters.len()).try_for_each(|root| descend(emitters, &mut vec![root]))
}

fn descend(emitters: &mut [FlatEmitter], chain: &mut Vec<usize>) -> Result<(), Problem> {
    let parent = chain[chain.len() - 1];
    for link in 0..emitters[parent].children.len() {
        let child = emitters[parent].children[link].1;
        let repeat = chain.iter().position(|&ancestor| ancestor == child);
        chain.push(child);
        if repeat.is_some() || chain.len() > limits::SUB_EMITTER_DEPTH + 1 {
            let names: Vec<_> =
                chain[repeat.unwrap_or(0)..].iter().map(|&at| excerpt(&emitters[at].emitter.name)).collect();
            let too_deep = format!("are nested deeper than the limit of {}", limits::SUB_EMITTER_DEPTH);
            let fault = if repeat.is_some() { "form a cycle" } else { &too_deep };
            let path = emitters[parent].place.key("modules");
            return Err(Problem::error(&path, format!("sub-emitters {fault}: {}", names.join(" -> "))));
        }
        // Each emitter is entered again only at a greater depth, which keeps a dense graph cheap.
        if emitters[child].generation < chain.len() - 1 {
            emitters[child].generation = chain.len() - 1;
            descend(emitters, chain)?;
        }
        chain.pop();
    }
    Ok(())
}
