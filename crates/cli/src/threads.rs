//! Shares one file among threads. Each maps a range of it into memory, then waits for its turn to write.

use std::io::Write;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Condvar, Mutex, PoisonError};

use fieldloom_engine::{Batch, Job, Ledger, Outlet, Run, Summary, WriteError};
use fieldloom_formats::{Input, ReadError, Start};

/// Small enough that a part and its output stay in a core's cache.
const PART_BYTES: u64 = 256 << 10;

/// Past this, the one thread that writes sets the pace and more threads only take memory.
const MOST_THREADS: usize = 16;

/// A file that each thread can open for itself.
pub struct SharedFile<'f> {
    pub length: u64,
    pub open: &'f (dyn Fn() -> Result<Input, ReadError> + Sync),
}

/// What the thread whose turn it is may touch.
struct Desk<'d, 'm, Rows, Rejects> {
    turn: u64,
    ledger: Ledger,
    outlet: &'d mut Outlet<'m, Rows, Rejects>,
    progress: &'d mut (dyn FnMut(u64, &Summary) + Send),
    error: Option<WriteError>,
}

struct Shared<'d, 'm, Rows, Rejects> {
    first_byte: u64,
    parts: u64,
    keeps_rejects: bool,
    next_part: AtomicU64,
    desk: Mutex<Desk<'d, 'm, Rows, Rejects>>,
    turn_ended: Condvar,
}

/// Writes the rest of a run, on all cores if the input is a file and the mapping allows it.
/// `progress` is told how many bytes have been read, and what has come of them.
pub fn write_all<Rows: Write + Send, Rejects: Write + Send>(
    mut run: Run<'_>,
    file: Option<SharedFile<'_>>,
    outlet: &mut Outlet<'_, Rows, Rejects>,
    progress: &mut (dyn FnMut(u64, &Summary) + Send),
) -> Result<Summary, WriteError> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
    let file = file.filter(|file| cores > 1 && file.length > 2 * PART_BYTES);
    let Some((file, ledger)) = file.and_then(|file| Some((file, run.divide()?))) else {
        outlet.drain(&mut run, |run| progress(run.bytes_read(), run.summary()))?;
        return Ok(run.summary().clone());
    };
    let shared = Shared {
        first_byte: ledger.bytes_read(),
        parts: file.length.saturating_sub(ledger.bytes_read()).div_ceil(PART_BYTES),
        keeps_rejects: outlet.keeps_rejects(),
        next_part: AtomicU64::new(0),
        desk: Mutex::new(Desk { turn: 0, ledger, outlet, progress, error: None }),
        turn_ended: Condvar::new(),
    };
    let job: &Job<'_> = run.job();
    std::thread::scope(|scope| {
        for _ in 1..cores {
            // A thread that cannot open the file leaves its share to the others.
            scope.spawn(|| (file.open)().and_then(|input| Run::open(job, input)).map(|mut run| shared.work(&mut run)));
        }
        shared.work(&mut run);
    });
    let desk = shared.desk.into_inner().unwrap_or_else(PoisonError::into_inner);
    desk.error.map_or_else(|| Ok(desk.ledger.summary().clone()), Err)
}

impl<Rows: Write, Rejects: Write> Shared<'_, '_, Rows, Rejects> {
    fn work(&self, run: &mut Run<'_>) {
        let mut batch = Batch::new(run.job().mapping(), self.keeps_rejects);
        loop {
            let index = self.next_part.fetch_add(1, Ordering::Relaxed);
            if index >= self.parts {
                return;
            }
            let start = self.first_byte + index * PART_BYTES;
            let end = if index + 1 == self.parts { u64::MAX } else { start + PART_BYTES };
            let mut part = run.part(Start::Near(start), end, |row| batch.add(row));

            let desk = self.desk.lock().unwrap_or_else(PoisonError::into_inner);
            let waited = self.turn_ended.wait_while(desk, |desk| desk.turn != index && desk.error.is_none());
            let mut desk = waited.unwrap_or_else(PoisonError::into_inner);
            if desk.error.is_some() {
                return;
            }
            if !desk.ledger.continues_with(&part) {
                batch.clear();
                part = run.part(desk.ledger.next_start(), end, |row| batch.add(row));
            }
            let (offset, stopped) = desk.ledger.accept(part);
            desk.error = desk.outlet.put(&mut batch, offset).err().or(stopped.map(WriteError::Input));
            let Desk { progress, ledger, .. } = &mut *desk;
            progress(ledger.bytes_read(), ledger.summary());
            desk.turn += 1;
            self.turn_ended.notify_all();
        }
    }
}
