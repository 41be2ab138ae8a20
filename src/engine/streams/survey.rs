//! Remembers which nodes are in flight, and on which lanes.

use std::num::NonZeroU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};
use std::sync::{Arc, OnceLock};

use hashbrown::HashMap;

use super::lanes::{Axis, Band, find_bands, join_bands};
use super::lazy_array::LazyArray;
use crate::engine::hashlife::{Id, Padded};
use crate::engine::kernel::{Kernel, Workspace};
use crate::pattern::node::Rows;

/// A square with more bands than this is a wave and not some streams. It is advanced through its parts.
const MOST_BANDS: usize = u64::BITS as usize;
/// The counts of an `Arc`, the allocator's own, and an entry in a map that is doubling.
const LIST_OVERHEAD: usize = 120;
const SQUARES_PER_SIZE_CHECK: usize = 64;

/// The number of a list of bands. Few lists differ, so a thread stores each once.
#[derive(Clone, Copy)]
pub(super) struct Traffic(NonZeroU32);

/// A smaller square within the one that is being surveyed, and its corner.
#[derive(Clone, Copy)]
pub(super) struct PlacedTraffic {
    pub traffic: Traffic,
    pub x: i64,
    pub y: i64,
}

/// The traffic of the branches that have been looked at, which all threads share. It names nodes, so it is dropped
/// whenever the forest collects its garbage.
#[derive(Default)]
pub(super) struct Survey {
    /// By the number of the branch. Zero if it is unknown.
    traffic: LazyArray<AtomicU32>,
    lists: LazyArray<OnceLock<Arc<[Band]>>>,
    most_bytes: AtomicUsize,
    is_full: AtomicBool,
    counts: Padded<Counts>,
}

#[derive(Default)]
struct Counts {
    lists: AtomicU32,
    list_bytes: AtomicUsize,
    /// The different small squares that have had spaceships flying both ways.
    close_passes: AtomicUsize,
}

impl Survey {
    pub fn bytes(&self) -> usize {
        self.traffic.bytes() + self.lists.bytes() + self.counts.0.list_bytes.load(Relaxed)
    }

    pub fn limit_to(&self, bytes: usize) {
        self.most_bytes.store(bytes, Relaxed);
        self.is_full.store(false, Relaxed);
        self.check_size();
    }

    fn check_size(&self) {
        if self.bytes() > self.most_bytes.load(Relaxed) {
            self.is_full.store(true, Relaxed);
        }
    }

    pub fn is_full(&self) -> bool {
        self.is_full.load(Relaxed)
    }

    pub fn close_passes(&self) -> usize {
        self.counts.0.close_passes.load(Relaxed)
    }

    pub fn add_close_passes(&self, count: usize) {
        self.counts.0.close_passes.fetch_add(count, Relaxed);
    }

    #[inline(always)]
    pub fn known(&self, node: Id) -> Option<Traffic> {
        NonZeroU32::new(self.traffic.get(node).load(Acquire)).map(Traffic)
    }

    /// In order of axis and lane. A node that is not in flight has none.
    #[inline(always)]
    pub fn bands(&self, traffic: Traffic) -> &[Band] {
        self.lists.get(traffic.0.get()).get().expect("a list is stored before its number is")
    }

    /// There are none if the node is not in flight along this axis.
    pub fn bands_along(&self, traffic: Traffic, axis: Axis) -> &[Band] {
        let bands = self.bands(traffic);
        let start = bands.iter().take_while(|band| band.axis < axis).count();
        let count = bands[start..].iter().take_while(|band| band.axis == axis).count();
        &bands[start..start + count]
    }

    fn add_list(&self, list: Arc<[Band]>) -> Traffic {
        let number = NonZeroU32::MIN.saturating_add(self.counts.0.lists.fetch_add(1, Relaxed));
        self.counts.0.list_bytes.fetch_add(size_of_val(&*list) + LIST_OVERHEAD, Relaxed);
        self.lists.get(number.get()).get_or_init(|| list);
        Traffic(number)
    }
}

/// What one thread needs to add to a survey, which is always the same one.
pub(super) struct Surveyor {
    kernel: Arc<Kernel>,
    workspace: Box<Workspace>,
    numbers: HashMap<Arc<[Band]>, Traffic>,
    /// The list that is being made.
    found: Vec<Band>,
    recorded: usize,
}

impl Surveyor {
    pub fn new(kernel: Arc<Kernel>) -> Self {
        Self { kernel, workspace: Workspace::new(), numbers: HashMap::new(), found: Vec::new(), recorded: 0 }
    }

    pub fn record_window(&mut self, survey: &Survey, node: Id, leaves: [&Rows; 4]) -> Traffic {
        find_bands(&self.kernel, &mut self.workspace, leaves, &mut self.found);
        self.record_found(survey, node)
    }

    /// A square is in flight along the axes that suit all its parts.
    pub fn record_sum(&mut self, survey: &Survey, node: Id, parts: &[PlacedTraffic]) -> Traffic {
        self.found.clear();
        for axis in Axis::ALL {
            let start = self.found.len();
            for part in parts {
                let bands = survey.bands_along(part.traffic, axis);
                if bands.is_empty() {
                    self.found.truncate(start);
                    break;
                }
                self.found.extend(bands.iter().map(|band| band.placed_at(part.x, part.y)));
            }
        }
        join_bands(&mut self.found);
        if self.found.len() > MOST_BANDS {
            self.found.clear();
        }
        self.record_found(survey, node)
    }

    pub fn record_not_in_flight(&mut self, survey: &Survey, node: Id) -> Traffic {
        self.found.clear();
        self.record_found(survey, node)
    }

    fn record_found(&mut self, survey: &Survey, node: Id) -> Traffic {
        let traffic = self.numbers.get(self.found.as_slice()).copied().unwrap_or_else(|| {
            let list: Arc<[Band]> = self.found.as_slice().into();
            let traffic = survey.add_list(list.clone());
            self.numbers.insert(list, traffic);
            traffic
        });
        survey.traffic.get(node).store(traffic.0.get(), Release);
        self.recorded += 1;
        if self.recorded.is_multiple_of(SQUARES_PER_SIZE_CHECK) {
            survey.check_size();
        }
        traffic
    }
}
