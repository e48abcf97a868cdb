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
    /// Which of the block's places hold the first wanted byte.
    firsts: u64,
}

impl<'t> Marks<'t> {
    #[inline]
    pub fn new(bytes: &'t [u8], wanted: [u8; 2]) -> Self {
        let mut marks = Self { bytes, wanted: wanted.map(u8x16::splat), block_start: 0, bits: 0, firsts: 0 };
        marks.load();
        marks
    }

    #[inline(always)]
    fn load(&mut self) {
        let rest = &self.bytes[self.block_start..];
        (self.bits, self.firsts) = match rest.first_chunk() {
            Some(block) => find(block, self.wanted),
            None => find_in_tail(rest, self.wanted),
        };
    }

    /// Moves to the next block that has a place to give, and says whether there is one.
    #[inline(always)]
    fn refill(&mut self) -> bool {
        while self.bits == 0 {
            if self.block_start + BLOCK >= self.bytes.len() {
                return false;
            }
            self.block_start += BLOCK;
            self.load();
        }
        true
    }

    /// The places that come next in one block, for as long as they hold the first wanted byte.
    /// Their number is known ahead, so that the loop over them has nothing to decide.
    #[inline(always)]
    pub fn run_of_firsts(&mut self) -> impl ExactSizeIterator<Item = usize> + use<> {
        self.refill();
        let others = self.bits & !self.firsts;
        let mut run = self.bits & !others & others.wrapping_sub(1);
        self.bits ^= run;
        let block_start = self.block_start;
        (0..run.count_ones()).map(move |_| {
            let place = block_start + run.trailing_zeros() as usize;
            run &= run.wrapping_sub(1);
            place
        })
    }

    /// Whether the block has no more places to give.
    #[inline(always)]
    pub fn is_between_blocks(&self) -> bool {
        self.bits == 0 && self.block_start + BLOCK < self.bytes.len()
    }
}

#[inline(always)]
fn find(block: &[u8; BLOCK], [first, second]: [u8x16; 2]) -> (u64, u64) {
    let (mut others, mut firsts) = (0, 0);
    for (index, lane) in block.as_chunks::<16>().0.iter().enumerate() {
        let lane = u8x16::from_array(*lane);
        let line_ends = lane.simd_eq(u8x16::splat(b'\n')) | lane.simd_eq(u8x16::splat(b'\r'));
        others |= u64::from((line_ends | lane.simd_eq(second)).to_bitmask()) << (16 * index);
        firsts |= u64::from(lane.simd_eq(first).to_bitmask()) << (16 * index);
    }
    (others | firsts, firsts)
}

#[cold]
fn find_in_tail(tail: &[u8], wanted: [u8x16; 2]) -> (u64, u64) {
    // No UTF-8 text, and so no wanted byte, holds 0xFF.
    let mut block = [0xFF; BLOCK];
    block[..tail.len()].copy_from_slice(tail);
    find(&block, wanted)
}

impl Iterator for Marks<'_> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if !self.refill() {
            return None;
        }
        let place = self.block_start + self.bits.trailing_zeros() as usize;
        self.bits &= self.bits - 1;
        Some(place)
    }
}
