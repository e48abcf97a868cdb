//! Finds the few bytes that give delimited text its shape, 64 bytes at a time.

use wide::u8x16;

const BLOCK: usize = 64;

/// The places of line ends and of two other bytes, in order.
pub(super) struct Marks<'t> {
    bytes: &'t [u8],
    wanted: [u8x16; 2],
    block_start: usize,
    /// A bit for each place in the block that is still to be given.
    bits: u64,
}

impl<'t> Marks<'t> {
    #[inline]
    pub fn new(bytes: &'t [u8], wanted: [u8; 2]) -> Self {
        let mut marks = Self { bytes, wanted: wanted.map(u8x16::splat), block_start: 0, bits: 0 };
        marks.load();
        marks
    }

    #[inline(always)]
    fn load(&mut self) {
        let rest = &self.bytes[self.block_start..];
        self.bits = match rest.first_chunk() {
            Some(block) => find(block, self.wanted),
            None => find_in_tail(rest, self.wanted),
        };
    }
}

#[inline(always)]
fn find(block: &[u8; BLOCK], [first, second]: [u8x16; 2]) -> u64 {
    let mut bits = 0;
    for (index, lane) in block.as_chunks::<16>().0.iter().enumerate() {
        let lane = u8x16::from_array(*lane);
        let line_ends = lane.simd_eq(u8x16::splat(b'\n')) | lane.simd_eq(u8x16::splat(b'\r'));
        bits |= u64::from((line_ends | lane.simd_eq(first) | lane.simd_eq(second)).to_bitmask()) << (16 * index);
    }
    bits
}

#[cold]
fn find_in_tail(tail: &[u8], wanted: [u8x16; 2]) -> u64 {
    // No UTF-8 text, and so no wanted byte, holds 0xFF.
    let mut block = [0xFF; BLOCK];
    block[..tail.len()].copy_from_slice(tail);
    find(&block, wanted)
}

impl Iterator for Marks<'_> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.bits == 0 {
            if self.block_start + BLOCK >= self.bytes.len() {
                return None;
            }
            self.block_start += BLOCK;
            self.load();
        }
        let place = self.block_start + self.bits.trailing_zeros() as usize;
        self.bits &= self.bits - 1;
        Some(place)
    }
}
