//! Gives each block an id that comes from its content and is unique in its document.

use std::collections::{HashMap, HashSet};

use shared::wire::BlockId;

use super::Block;

/// The origin of a block that was rendered anew.
pub const FRESH: u32 = u32::MAX;

/// `origins` holds, for each block, the index in `old` of the block that it copies.
pub fn assign(blocks: &mut [Block], origins: &[u32], old: &[Block]) {
    let mut is_kept = vec![false; old.len()];
    let mut nameless = Vec::new();
    for (index, &origin) in origins.iter().enumerate() {
        match is_kept.get_mut(origin as usize) {
            Some(is_kept @ false) => *is_kept = true,
            _ => nameless.push(index),
        }
    }

    // A block that was only rendered again takes its earlier id back.
    let mut freed: HashMap<u64, Vec<BlockId>> = HashMap::new();
    for (block, _) in old.iter().zip(is_kept).rev().filter(|(_, is_kept)| !is_kept) {
        freed.entry(identity(block)).or_default().push(block.id);
    }
    nameless.retain(|&index| {
        let block = &mut blocks[index];
        let id = freed.get_mut(&identity(block)).and_then(Vec::pop);
        block.id = id.unwrap_or(BlockId(0));
        id.is_none()
    });

    let mut wanted: Vec<u64> = nameless.iter().map(|&index| identity(&blocks[index])).collect();
    wanted.sort_unstable();
    let twins = old.iter().filter(|block| wanted.binary_search(&identity(block)).is_ok());
    let taken: HashSet<BlockId> = twins.map(|block| block.id).collect();
    let mut next_twin = vec![0; wanted.len()];
    for index in nameless {
        let identity = identity(&blocks[index]);
        let twin = &mut next_twin[wanted.partition_point(|&other| other < identity)];
        blocks[index].id = loop {
            let id = id_of_twin(identity, *twin);
            *twin += 1;
            if !taken.contains(&id) {
                break id;
            }
        };
    }
}

fn identity(block: &Block) -> u64 {
    if block.continues() { !block.content_hash() } else { block.content_hash() }
}

fn id_of_twin(identity: u64, twin: u64) -> BlockId {
    const ODD_STRIDE: u64 = 0x9E37_79B9_7F4A_7C15;
    const EXACT_IN_JAVASCRIPT: u64 = (1 << 53) - 1;
    BlockId(identity.wrapping_add(twin.wrapping_mul(ODD_STRIDE)) & EXACT_IN_JAVASCRIPT)
}
