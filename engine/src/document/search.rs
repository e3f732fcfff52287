//! Finds rendered text, whatever markup and line breaks lie inside it in the source.

use std::ops::Range;

use shared::wire::ByteRange;

use super::Document;

/// The text of some blocks, with one space for each run of whitespace.
pub struct Flowed {
    text: String,
    stretches: Vec<Stretch>,
}

/// From `flowed` on, the flowed text runs in step with a block's text from `offset` on.
struct Stretch {
    flowed: usize,
    block: usize,
    offset: usize,
}

impl Document {
    /// The source ranges whose rendered text is `wanted`. All runs of whitespace are equal.
    pub fn find_rendered(&self, wanted: &str) -> Vec<ByteRange> {
        self.find_flowed(self.flowed.get_or_init(|| self.flow(0..self.blocks().len())), wanted)
    }

    /// Like [`Document::find_rendered`], but only in the blocks that `near` touches.
    pub fn find_rendered_in(&self, wanted: &str, near: ByteRange) -> Vec<ByteRange> {
        self.find_flowed(&self.flow(self.blocks_over(near)), wanted)
    }

    fn flow(&self, blocks: Range<usize>) -> Flowed {
        let mut flowed = Flowed { text: String::new(), stretches: Vec::new() };
        for block in blocks {
            let text = self.blocks()[block].text();
            let mut in_step = None;
            for word in text.split_whitespace() {
                let offset = word.as_ptr().addr() - text.as_ptr().addr();
                if in_step != Some(offset) {
                    flowed.stretches.push(Stretch { flowed: flowed.text.len(), block, offset });
                }
                flowed.text.extend([word, " "]);
                in_step = Some(offset + word.len() + 1);
            }
        }
        flowed
    }

    fn find_flowed(&self, flowed: &Flowed, wanted: &str) -> Vec<ByteRange> {
        let wanted = wanted.split_whitespace().collect::<Vec<_>>().join(" ");
        if wanted.is_empty() {
            return Vec::new();
        }
        let place = |at: usize| {
            let stretch =
                &flowed.stretches[flowed.stretches.partition_point(|it| it.flowed <= at) - 1];
            (stretch.block, stretch.offset + at - stretch.flowed)
        };
        let source = |at: usize| {
            let (block, last) = place(at + wanted.len() - 1);
            self.source_between(place(at), (block, last + 1))
        };
        memchr::memmem::find_iter(flowed.text.as_bytes(), &wanted).filter_map(source).collect()
    }
}
